//! What passes both shaderc and the validator, and would still harm a driver or this crate.

use std::collections::HashMap;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, ImageOperands, Op, Word};

use super::Subject;
use crate::spirv::{Module, ids};
use crate::{Diagnostic, Stage, limits};

#[derive(Clone, Copy, Default)]
struct Extent {
    elements: u64,
    depth: usize,
}

/// We and the driver walk types and constants recursively, and each level may double the work.
pub fn check_types(subject: &Subject) -> Result<(), Diagnostic> {
    let Subject { module, unit, .. } = subject;
    let mut extents: HashMap<Word, Extent> = HashMap::new();
    for instruction in &module.instructions {
        let id = instruction.result_id.unwrap_or_default();
        let op = instruction.class.opcode;
        let copies = match op {
            Op::TypeStruct | Op::TypeRuntimeArray => 1,
            // A vector or a matrix is one element.
            Op::ConstantComposite
                if instruction
                    .result_type
                    .is_some_and(|ty| extents.contains_key(&ty)) =>
            {
                1
            }
            Op::TypeArray => module.elements(id).map_or(1, |(_, length)| length),
            _ => continue,
        };
        let mut extent = Extent::default();
        for part in ids(instruction).take(if op == Op::TypeArray { 1 } else { usize::MAX }) {
            let part = extents.get(&part).copied().unwrap_or_default();
            extent.elements = extent.elements.saturating_add(part.elements.max(1));
            extent.depth = extent.depth.max(part.depth + 1);
        }
        extent.elements = extent.elements.saturating_mul(copies.into());
        extents.insert(id, extent);

        // A buffer may hold a long array, and `cost` limits the other variables.
        let may_be_long = module.elements(id).is_some() || module.has(id, None, Decoration::Block);
        let message = if extent.depth > limits::STRUCT_DEPTH {
            format!(
                "structs and arrays nest more than {} deep",
                limits::STRUCT_DEPTH
            )
        } else if extent.elements > limits::ELEMENTS && !may_be_long {
            format!(
                "a struct or a constant has more than {} elements; use a buffer or an image",
                limits::ELEMENTS
            )
        } else {
            continue;
        };
        let place = unit.global_place(module.name(id, None));
        return Err(Diagnostic::error(
            &place.unwrap_or_else(|| unit.main_place()),
            message,
        ));
    }
    Ok(())
}

pub fn check(subject: &Subject) -> Result<(), Diagnostic> {
    for (index, instruction) in subject.module.instructions.iter().enumerate() {
        if let Some(message) = misuse(subject, instruction) {
            return Err(Diagnostic::error(
                &subject.place_of_instruction(index),
                message,
            ));
        }
    }
    Ok(())
}

fn misuse(subject: &Subject, instruction: &Instruction) -> Option<String> {
    let module = subject.module;
    match instruction.class.opcode {
        // This one crashes the validator.
        Op::ImageQueryLod if subject.stage != Stage::Fragment => {
            Some("only a fragment shader has the derivatives that `textureQueryLod` needs".into())
        }
        Op::ExtInst if is_printf_without_format(module, instruction) => {
            Some("`debugPrintfEXT` needs a format string as its first argument".into())
        }
        _ if !texel_offsets_fit(module, instruction) => {
            let (least, most) = limits::TEXEL_OFFSETS.into_inner();
            Some(format!(
                "a texel offset must be from {least} to {most}; add it to the coordinates instead"
            ))
        }
        _ => None,
    }
}

fn texel_offsets_fit(module: &Module, instruction: &Instruction) -> bool {
    let has_offset = instruction.operands.iter().any(
        |operand| matches!(operand, Operand::ImageOperands(flags) if flags.contains(ImageOperands::CONST_OFFSET)),
    );
    // Whatever could follow the offset takes a capability that is refused.
    let offset = ids(instruction).last().filter(|_| has_offset);
    let components = offset
        .into_iter()
        .flat_map(|offset| ids(module.definition(offset)));
    components
        .filter_map(|id| module.constant(id))
        .all(|bits| limits::TEXEL_OFFSETS.contains(&bits.cast_signed()))
}

fn is_printf_without_format(module: &Module, instruction: &Instruction) -> bool {
    let mut operands = ids(instruction).map(|id| module.definition(id));
    let is_printf = operands
        .next()
        .is_some_and(|set| set.operands[0] == "NonSemantic.DebugPrintf".into());
    is_printf
        && operands
            .next()
            .is_none_or(|format| format.class.opcode != Op::String)
}
