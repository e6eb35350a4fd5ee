//! Moves the point within its pixel that a fragment shader shades, for supersampling.

use std::collections::HashSet;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use super::editor::Editor;
use super::{Module, Variable, id_at, ids};

/// Their second operand is a place in the image, from 0 to 1.
const LOOKUPS: [Op; 6] = [
    Op::ImageSampleImplicitLod,
    Op::ImageSampleExplicitLod,
    Op::ImageSampleDrefImplicitLod,
    Op::ImageSampleDrefExplicitLod,
    Op::ImageGather,
    Op::ImageDrefGather,
];

/// How a fragment shader takes part in supersampling.
pub struct Jitter<'a> {
    /// Where the block at binding 0 has a `vec4`: the shift in pixels, and then as a share of the size.
    pub offset: u32,
    /// The shader's y runs against that of the images that it samples.
    pub is_upside_down: bool,
    /// The bindings of the images that were drawn with the same shift.
    pub shifted_images: &'a [u32],
}

#[derive(Clone, Copy)]
enum Unit {
    Pixel,
    Picture,
}

/// The host's shift, as a shader reads it.
struct Shift {
    block: Word,
    float: Word,
    vec2: Word,
}

/// Adds the shift to `gl_FragCoord`, and takes it off each lookup in a shifted image, whose texels
/// have it already. Gives nothing if the shader has neither.
pub fn add(module: &Module, jitter: &Jitter) -> Option<Module> {
    let frag_coord = module.globals().find(|variable| {
        let built_in = module.decoration(variable.id, None, Decoration::BuiltIn);
        built_in == Some(&BuiltIn::FragCoord.into()) && module.is_used(variable.id)
    });
    let samplers = shifted_samplers(module, jitter.shifted_images);
    if frag_coord.is_none() && samplers.is_empty() {
        return None;
    }

    let mut editor = Editor::new(module);
    let shift = Shift::declare(&mut editor, jitter.offset);
    let copy = frag_coord.map(|real| (real, editor.global(StorageClass::Private, real.ty)));
    let (main, old_main) = (module.main(), editor.new_id());
    for old in module.code() {
        let mut new = old.clone();
        if old.result_id == Some(main) {
            new.result_id = Some(old_main);
        } else if LOOKUPS.contains(&old.class.opcode)
            && ids(module.definition(id_at(old, 0))).any(|id| samplers.contains(&id))
        {
            let place = id_at(old, 1);
            let ty = module.type_of(place);
            let by = shift.load(&mut editor, Unit::Picture, ty, [-1.0, -1.0]);
            new.operands[1] = IdRef(editor.compute(Op::FAdd, ty, &[place, by]));
        } else if let Some((real, copy)) = copy {
            redirect(&mut editor, &mut new, real, copy);
        }
        editor.push(new);
    }
    editor.function(main, &[], |editor, _| {
        if let Some((real, copy)) = copy {
            let signs = [1.0, if jitter.is_upside_down { -1.0 } else { 1.0 }];
            let centre = editor.compute(Op::Load, real.ty, &[real.id]);
            let by = shift.load(editor, Unit::Pixel, real.ty, signs);
            let point = editor.compute(Op::FAdd, real.ty, &[centre, by]);
            editor.store(copy, point);
        }
        editor.call(old_main, &[]);
    });
    Some(editor.finish())
}

/// The variables at `bindings`, and the parameters that any call passes one of them as.
fn shifted_samplers(module: &Module, bindings: &[u32]) -> HashSet<Word> {
    let is_shifted = |id: &Word| {
        let binding = module.number(*id, None, Decoration::Binding);
        binding.is_some_and(|binding| bindings.contains(&binding))
    };
    let mut found: HashSet<Word> = module
        .globals()
        .map(|it| it.id)
        .filter(is_shifted)
        .collect();
    let mut known = 0;
    while known < found.len() {
        known = found.len();
        for call in module.all(Op::FunctionCall) {
            let parameters = module.function(id_at(call, 0)).iter();
            let parameters = parameters.filter(|it| it.class.opcode == Op::FunctionParameter);
            for (argument, parameter) in ids(call).skip(1).zip(parameters) {
                if found.contains(&argument) {
                    found.extend(parameter.result_id);
                }
            }
        }
    }
    found
}

/// Makes an instruction that reads the input `real` read the private `copy`.
fn redirect(editor: &mut Editor, instruction: &mut Instruction, real: Variable, copy: Word) {
    if instruction.operands.first() != Some(&IdRef(real.id)) {
        return;
    }
    instruction.operands[0] = IdRef(copy);
    if instruction.class.opcode == Op::AccessChain {
        let float = editor.module.component(real.ty);
        instruction.result_type = Some(editor.pointer_type(StorageClass::Private, float));
    }
}

impl Shift {
    /// A second view of the host's block, since the shader's own may be any part of it, or missing.
    fn declare(editor: &mut Editor, offset: u32) -> Self {
        let float = editor.declare(Op::TypeFloat, None, vec![LiteralBit32(32)]);
        let vec2 = editor.vector_type(float, 2);
        let ty = editor.block_type(&[(vec2, offset), (vec2, offset + 8)]);
        let block = editor.global(StorageClass::Uniform, ty);
        editor.decorate(block, None, Decoration::DescriptorSet, Some(0));
        editor.decorate(block, None, Decoration::Binding, Some(0));
        Self { block, float, vec2 }
    }

    /// As the vector type `ty`, whose other components are zero.
    fn load(&self, editor: &mut Editor, unit: Unit, ty: Word, signs: [f32; 2]) -> Word {
        let pointer = editor.pointer_type(StorageClass::Uniform, self.vec2);
        let member = editor.uint(unit as u32);
        let address = editor.compute(Op::AccessChain, pointer, &[self.block, member]);
        let shift = editor.compute(Op::Load, self.vec2, &[address]);
        let signs = signs.map(|sign| editor.constant(self.float, sign.to_bits()));
        let signs = editor.compute(Op::CompositeConstruct, self.vec2, &signs);
        let signed = editor.compute(Op::FMul, self.vec2, &[shift, signs]);
        match editor.module.elements(ty) {
            Some((_, rows @ 3..)) => {
                let mut parts = vec![editor.constant(self.float, 0); rows as usize - 1];
                parts[0] = signed;
                editor.compute(Op::CompositeConstruct, ty, &parts)
            }
            _ => signed,
        }
    }
}
