//! Moves large constant tables into a buffer of words.
//!
//! shaderc copies a table into a variable wherever it is indexed, and a driver then compiles a store
//! for every element of every copy. Lavapipe 22 takes most of a minute over four copies of 512.

use std::collections::HashMap;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::IdRef;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::editor::Editor;
use super::{Module, id_at, ids};

struct Lookups<'a> {
    editor: Editor<'a>,
    buffer: Word,
    words: Vec<u32>,
    /// The first word of each constant.
    starts: HashMap<Word, u32>,
    /// For each pointer into a table, the id of its place in the buffer.
    offsets: HashMap<Word, Word>,
}

/// Gives the new module and the contents of the buffer, if there is a table.
pub fn extract(module: &Module, binding: u32) -> Option<(Module, Vec<u32>)> {
    let tables = module.tables();
    if tables.is_empty() {
        return None;
    }
    let mut lookups = Lookups::new(module, binding);
    for instruction in module.code() {
        let id = instruction.result_id.unwrap_or_default();
        let pointer = ids(instruction).next().unwrap_or_default();
        let (table, offset) = (tables.get(&pointer), lookups.offsets.get(&pointer).copied());
        match (instruction.class.opcode, table, offset) {
            (Op::Variable, ..) if tables.contains_key(&id) => {
                let mut uninitialized = instruction.clone();
                uninitialized.operands.truncate(1);
                lookups.editor.push(uninitialized);
            }
            (Op::Store, Some(_), _) => {}
            (Op::Load, Some(&constant), _) => lookups.editor.replace(instruction, constant),
            (Op::AccessChain, Some(&constant), _) => {
                let start = lookups.start_of(constant);
                lookups.follow(instruction, start);
            }
            (Op::AccessChain, _, Some(offset)) => lookups.follow(instruction, offset),
            (Op::Load, _, Some(offset)) => {
                let value = lookups.load(module.type_of(id), offset, 0);
                lookups.editor.replace(instruction, value);
            }
            _ => lookups.editor.push(instruction.clone()),
        }
    }
    Some((lookups.editor.finish(), lookups.words))
}

impl<'a> Lookups<'a> {
    fn new(module: &'a Module, binding: u32) -> Self {
        let mut editor = Editor::new(module);
        let uint = editor.uint_type();
        let array = editor.declare_another(Op::TypeRuntimeArray, None, vec![IdRef(uint)]);
        editor.decorate(array, None, Decoration::ArrayStride, Some(4));
        let block = editor.block_type(&[(array, 0)]);
        editor.decorate(block, Some(0), Decoration::NonWritable, None);
        let buffer = editor.host_buffer(StorageClass::StorageBuffer, block, binding);
        Self {
            editor,
            buffer,
            words: Vec::new(),
            starts: HashMap::new(),
            offsets: HashMap::new(),
        }
    }

    fn start_of(&mut self, constant: Word) -> Word {
        let start = *self.starts.entry(constant).or_insert_with(|| {
            let start = self.words.len() as u32;
            flatten(self.editor.module, constant, &mut self.words);
            start
        });
        self.editor.uint(start)
    }

    /// Turns an access chain into arithmetic. Its indices have been clamped.
    fn follow(&mut self, chain: &Instruction, mut offset: Word) {
        let editor = &mut self.editor;
        let (module, uint) = (editor.module, editor.uint_type());
        let mut ty = module.pointee(module.type_of(id_at(chain, 0)));
        for index in ids(chain).skip(1) {
            let known = module.constant(index);
            let part = module.part(ty, known.unwrap_or(0));
            let step = match known {
                Some(index) => editor.uint(scalars_before(module, ty, index)),
                None => {
                    let stride = editor.uint(module.scalars(part));
                    editor.compute(Op::IMul, uint, &[index, stride])
                }
            };
            offset = editor.compute(Op::IAdd, uint, &[offset, step]);
            ty = part;
        }
        let id = chain.result_id.unwrap_or_default();
        editor.drop_result(id);
        self.offsets.insert(id, offset);
    }

    /// Reads a value from `skipped` words after `offset`.
    fn load(&mut self, ty: Word, offset: Word, skipped: u32) -> Word {
        let module = self.editor.module;
        let count = module
            .elements(ty)
            .map_or(module.members(ty).count() as u32, |(_, length)| length);
        if count > 0 {
            let parts: Vec<Word> = (0..count)
                .map(|index| {
                    self.load(
                        module.part(ty, index),
                        offset,
                        skipped + scalars_before(module, ty, index),
                    )
                })
                .collect();
            return self.editor.compute(Op::CompositeConstruct, ty, &parts);
        }
        let editor = &mut self.editor;
        let (uint, zero, skipped) = (editor.uint_type(), editor.uint(0), editor.uint(skipped));
        let pointer_type = editor.pointer_type(StorageClass::StorageBuffer, uint);
        let index = editor.compute(Op::IAdd, uint, &[offset, skipped]);
        let pointer = editor.compute(Op::AccessChain, pointer_type, &[self.buffer, zero, index]);
        let word = editor.compute(Op::Load, uint, &[pointer]);
        match module.op(ty) {
            Op::TypeBool => editor.compute(Op::INotEqual, ty, &[word, zero]),
            _ if ty == uint => word,
            _ => editor.compute(Op::Bitcast, ty, &[word]),
        }
    }
}

fn scalars_before(module: &Module, ty: Word, index: u32) -> u32 {
    match module.elements(ty) {
        Some((element, _)) => index * module.scalars(element),
        None => module
            .members(ty)
            .take(index as usize)
            .map(|(_, member)| module.scalars(member))
            .sum(),
    }
}

fn flatten(module: &Module, constant: Word, words: &mut Vec<u32>) {
    match module.op(constant) {
        Op::ConstantComposite => {
            ids(module.definition(constant)).for_each(|part| flatten(module, part, words))
        }
        Op::ConstantTrue => words.push(1),
        Op::Constant => words.extend(module.constant(constant)),
        _ => words.resize(
            words.len() + module.scalars(module.type_of(constant)) as usize,
            0,
        ),
    }
}
