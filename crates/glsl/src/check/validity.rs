//! Code that shaderc accepts and Vulkan does not.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{
    BuiltIn, ExecutionMode, ImageOperands, LoopControl, Op, SelectionControl, StorageClass, Word,
};

use super::Subject;
use crate::spirv::{Module, ids};
use crate::{Diagnostic, Stage, limits};

pub fn check(subject: &Subject) -> Result<(), Diagnostic> {
    for (index, instruction) in subject.module.instructions.iter().enumerate() {
        if let Some(message) = misuse(subject, instruction) {
            return Err(Diagnostic::error(
                &subject.place_of_instruction(index),
                message,
            ));
        }
    }
    check_scopes(subject)?;
    check_depth_is_written(subject)
}

/// shaderc takes a global with a qualifier such as `precise` for a local of `main`.
fn check_scopes(subject: &Subject) -> Result<(), Diagnostic> {
    let module = subject.module;
    for function in &module.functions {
        let code = &module.instructions[function.clone()];
        let own: HashSet<_> = code
            .iter()
            .filter_map(|instruction| instruction.result_id)
            .collect();
        let is_foreign = |id: &Word| {
            !own.contains(id)
                && module.op(*id) == Op::Variable
                && module.storage_class(*id) == Some(StorageClass::Function)
        };
        if let Some(id) = code.iter().flat_map(ids).find(is_foreign) {
            let variable = module.variable(module.definition(id));
            return Err(subject.error(
                variable,
                "has a qualifier that shaderc mishandles on a global variable; remove it",
            ));
        }
    }
    Ok(())
}

fn check_depth_is_written(subject: &Subject) -> Result<(), Diagnostic> {
    let replacing = Operand::ExecutionMode(ExecutionMode::DepthReplacing);
    let is_written = subject
        .module
        .all(Op::ExecutionMode)
        .any(|mode| mode.operands.contains(&replacing));
    if is_written || !subject.module.uses_built_in(BuiltIn::FragDepth) {
        return Ok(());
    }
    let place = subject.unit.place_of_word(|word| word == "gl_FragDepth");
    Err(Diagnostic::error(
        &place,
        "`gl_FragDepth` is read but never written; read `gl_FragCoord.z`",
    ))
}

fn misuse(subject: &Subject, instruction: &Instruction) -> Option<String> {
    let module = subject.module;
    let count = instruction.operands.len();
    match instruction.class.opcode {
        Op::FunctionCall if count - 1 > limits::FUNCTION_PARAMETERS => Some(format!(
            "this call has more than {} arguments; pass a struct",
            limits::FUNCTION_PARAMETERS
        )),
        Op::Switch if count / 2 - 1 > limits::SWITCH_CASES => Some(format!(
            "this `switch` has more than {} cases; split it up",
            limits::SWITCH_CASES
        )),
        Op::ImageQueryLod if subject.stage != Stage::Fragment => {
            Some("only a fragment shader has the derivatives that `textureQueryLod` needs".into())
        }
        Op::ExtInst if is_printf_without_format(module, instruction) => {
            Some("`debugPrintfEXT` needs a format string as its first argument".into())
        }
        _ if instruction.operands.iter().any(is_contradictory) => {
            Some("these attributes contradict each other; keep one".into())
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

fn is_contradictory(operand: &Operand) -> bool {
    match operand {
        Operand::LoopControl(hints) => {
            hints.contains(LoopControl::UNROLL | LoopControl::DONT_UNROLL)
        }
        Operand::SelectionControl(hints) => {
            hints.contains(SelectionControl::FLATTEN | SelectionControl::DONT_FLATTEN)
        }
        _ => false,
    }
}
