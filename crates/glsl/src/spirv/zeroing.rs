//! Starts every variable at zero, as WebGL does.
//!
//! SPIR-V gathers a function's variables at its top, so `source::locals` marks the declarations
//! that a loop may come back to.

use std::collections::{HashMap, HashSet};

use rspirv::dr::Operand::IdRef;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::editor::Editor;
use super::{Module, Variable, id_at, ids, unset};

/// Begins the name of a variable that is never written, and is there to be copied as a zero.
pub const ZERO_PREFIX: &str = "vkmarble_zero_";

/// More numbers than this are cleared by a loop. A driver would compile a store for each.
const MOST_STORES: u32 = 64;

struct Zeroing<'a> {
    editor: Editor<'a>,
    /// The function that clears a large variable, for each class and type.
    clearers: HashMap<(StorageClass, Word), Word>,
}

impl Module {
    pub fn is_zero_marker(&self, id: Word) -> bool {
        self.name(id, None).starts_with(ZERO_PREFIX)
    }
}

pub fn add(module: &Module) -> Module {
    let mut zeroing = Zeroing {
        editor: Editor::new(module),
        clearers: HashMap::new(),
    };
    zeroing.initialize_shared();
    let unset = unset::variables(module);
    // shaderc makes a variable for each argument. That of an `out` parameter is cleared for each call.
    let arguments: HashSet<Word> = module.all(Op::FunctionCall).flat_map(ids).collect();
    let is_marked = |value| {
        module.op(value) == Op::Load && module.is_zero_marker(id_at(module.definition(value), 0))
    };
    let main = module.main();
    let mut waiting: Vec<Word> = Vec::new();
    for instruction in module.code() {
        let id = instruction.result_id.unwrap_or_default();
        match instruction.class.opcode {
            Op::Function if id == main => waiting.extend(module.globals().map(|it| it.id)),
            Op::Variable if !arguments.contains(&id) && !module.is_zero_marker(id) => {
                waiting.push(id)
            }
            Op::Function | Op::FunctionParameter | Op::Label | Op::Variable => {}
            op => {
                if op == Op::FunctionCall {
                    waiting.extend(ids(instruction));
                }
                for variable in waiting.drain(..).filter(|id| unset.contains(id)) {
                    zeroing.clear(variable);
                }
            }
        }
        match instruction.class.opcode {
            Op::Load if is_marked(id) => zeroing.editor.drop_result(id),
            Op::Store if is_marked(id_at(instruction, 1)) => zeroing.clear(id_at(instruction, 0)),
            // This is what a function returns when it falls off its end.
            Op::Undef => {
                let zero = zeroing.editor.null(module.type_of(id));
                zeroing.editor.replace(instruction, zero);
            }
            _ => zeroing.editor.push(instruction.clone()),
        }
    }
    zeroing.editor.finish()
}

impl Zeroing<'_> {
    fn initialize_shared(&mut self) {
        let editor = &mut self.editor;
        let module = editor.module;
        for variable in module
            .globals()
            .filter(|it| it.class == StorageClass::Workgroup)
        {
            // It is declared again, because it must follow its initializer.
            let mut declaration = module.definition(variable.id).clone();
            declaration.operands = vec![variable.class.into(), IdRef(editor.null(variable.ty))];
            editor
                .declarations
                .retain(|it| it.result_id != Some(variable.id));
            editor.declarations.push(declaration);
        }
    }

    fn clear(&mut self, variable: Word) {
        let editor = &mut self.editor;
        let module = editor.module;
        let Variable { id, class, ty } = module.variable(module.definition(variable));
        if module.has(ty, Some(0), Decoration::BuiltIn) {
            // Of `gl_PerVertex`, only the position matters.
            let first = editor.uint(0);
            clear_part(editor, class, id, first, module.part(ty, 0));
        } else if module.scalars(ty) <= MOST_STORES {
            clear_whole(editor, class, id, ty);
        } else {
            let clearer = *self.clearers.entry((class, ty)).or_insert_with(|| {
                let clearer = editor.new_id();
                editor.function(clearer, &[module.type_of(id)], |editor, parameters| {
                    clear_whole(editor, class, parameters[0], ty);
                });
                clearer
            });
            editor.call(clearer, &[id]);
        }
    }
}

fn clear_whole(editor: &mut Editor, class: StorageClass, pointer: Word, ty: Word) {
    let module = editor.module;
    if module.scalars(ty) <= MOST_STORES {
        let zero = editor.null(ty);
        editor.store(pointer, zero);
    } else if let Some((element, length)) = module.elements(ty) {
        let length = editor.uint(length);
        editor.repeat(length, |editor, index| {
            clear_part(editor, class, pointer, index, element)
        });
    } else {
        for (member, member_type) in module.members(ty) {
            let index = editor.uint(member);
            clear_part(editor, class, pointer, index, member_type);
        }
    }
}

fn clear_part(editor: &mut Editor, class: StorageClass, whole: Word, index: Word, ty: Word) {
    let pointer_type = editor.pointer_type(class, ty);
    let pointer = editor.compute(Op::AccessChain, pointer_type, &[whole, index]);
    clear_whole(editor, class, pointer, ty);
}
