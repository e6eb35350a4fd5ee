//! Hides a divisor of zero from the driver's compiler.
//!
//! Lavapipe takes a division by a zero that it can see for undefined, and drops all that depends on
//! it. Here each divisor, where it is zero, is swapped for a zero that is read at run time. Any other
//! constant folds as before.

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralExtInstInteger};
use rspirv::spirv::{GlslStd450Op, Op, Word};

use super::editor::Editor;
use super::{Module, id_at, ids};

/// An operand that makes its instruction divide by zero when it has a certain value.
pub struct Divisor {
    operand: usize,
    /// That value, unless it is zero.
    pole: Option<Word>,
}

impl Divisor {
    pub fn of(module: &Module, instruction: &Instruction) -> Option<Self> {
        const SMOOTH_STEP: u32 = GlslStd450Op::SmoothStep as u32;
        let (operand, pole) = match (instruction.class.opcode, &instruction.operands[..]) {
            (Op::FDiv | Op::FMod | Op::SDiv | Op::SMod | Op::UDiv | Op::UMod, _) => (1, None),
            (
                Op::ExtInst,
                &[
                    IdRef(set),
                    LiteralExtInstInteger(SMOOTH_STEP),
                    IdRef(low),
                    ..,
                ],
            ) if set == module.glsl_functions() => (3, Some(low)),
            _ => return None,
        };
        let value = numbers(module, id_at(instruction, operand));
        let known_pole = pole.map_or(Some(vec![0; 4]), |pole| numbers(module, pole));
        // Without the sign, since −0 is a zero.
        let differ = |(a, b): (&u32, &u32)| a != b && (a | b) << 1 != 0;
        match (value, known_pole) {
            (Some(value), Some(pole)) if value.iter().zip(&pole).all(differ) => None,
            _ => Some(Self { operand, pole }),
        }
    }

    /// `zero` is a `uint` whose value the driver cannot know.
    pub fn hide(&self, editor: &mut Editor, instruction: &mut Instruction, zero: Word) {
        let module = editor.module;
        let value = id_at(instruction, self.operand);
        let ty = module.type_of(value);
        let (mut uint, mut bool, mut zero) = (editor.uint_type(), editor.bool_type(), zero);
        if let Some((_, rows)) = module.elements(ty) {
            uint = editor.vector_type(uint, rows);
            bool = editor.vector_type(bool, rows);
            zero = editor.compute(Op::CompositeConstruct, uint, &vec![zero; rows as usize]);
        }
        let (equal, hidden) = if module.op(module.component(ty)) == Op::TypeFloat {
            let bits = editor.compute(Op::Bitcast, uint, &[value]);
            let bits = editor.compute(Op::BitwiseOr, uint, &[bits, zero]);
            (Op::FOrdEqual, editor.compute(Op::Bitcast, ty, &[bits]))
        } else {
            (
                Op::IEqual,
                editor.compute(Op::BitwiseOr, ty, &[value, zero]),
            )
        };
        let pole = self.pole.unwrap_or_else(|| editor.null(ty));
        let is_at_pole = editor.compute(equal, bool, &[value, pole]);
        let chosen = editor.compute(Op::Select, ty, &[is_at_pole, hidden, value]);
        instruction.operands[self.operand] = IdRef(chosen);
    }
}

/// The bits of a constant scalar or vector.
fn numbers(module: &Module, id: Word) -> Option<Vec<u32>> {
    match module.op(id) {
        Op::ConstantComposite | Op::CompositeConstruct => ids(module.definition(id))
            .map(|part| module.constant(part))
            .collect(),
        _ => Some(vec![module.constant(id)?]),
    }
}
