//! Loops that cannot end once they have begun, such as a `for` that counts the wrong variable.
//!
//! Only certain cases are refused. The renderer's time limit is there for the rest.

use std::collections::HashSet;

use rspirv::dr::Instruction;
use rspirv::spirv::{Op, StorageClass, Word};

use super::Subject;
use crate::Diagnostic;
use crate::spirv::{DISCARDS, Module, ids};

pub fn check(subject: &Subject) -> Result<(), Diagnostic> {
    let module = subject.module;
    let can_discard = module.can_discard();
    let is_loop =
        |(_, instruction): &(usize, &Instruction)| instruction.class.opcode == Op::LoopMerge;
    for (start, instruction) in module.instructions.iter().enumerate().filter(is_loop) {
        // shaderc writes a loop's blocks together, with the block that follows it last.
        let after = instruction.operands[0].unwrap_id_ref();
        let rest = &module.instructions[start + 1..];
        let length = rest.iter().position(|later| later.result_id == Some(after));
        if length.is_some_and(|length| is_endless(module, &rest[..length], after, can_discard)) {
            let message = "this loop never ends: nothing in it changes its condition, or leaves it";
            return Err(Diagnostic::error(
                &subject.place_of_instruction(start),
                message,
            ));
        }
    }
    Ok(())
}

fn is_endless(module: &Module, body: &[Instruction], after: Word, can_discard: bool) -> bool {
    let mut exits = body
        .iter()
        .filter(|instruction| match instruction.class.opcode {
            op if matches!(op, Op::Return | Op::ReturnValue) || DISCARDS.contains(&op) => true,
            Op::FunctionCall => can_discard,
            _ => ids(instruction).any(|id| id == after),
        });
    let condition = match (exits.next(), exits.next()) {
        (None, _) => return true,
        (Some(exit), None) if exit.class.opcode == Op::BranchConditional => {
            exit.operands[0].unwrap_id_ref()
        }
        _ => return false,
    };

    // Anything but reading through a pointer may write through it.
    let writers = body
        .iter()
        .filter(|instruction| !matches!(instruction.class.opcode, Op::Load | Op::AccessChain));
    let pointers = writers
        .flat_map(ids)
        .filter(|&id| module.storage_class(id).is_some());
    let mut changing: HashSet<Word> = pointers
        .map(|pointer| module.variable_behind(pointer))
        .collect();
    let has_call = body
        .iter()
        .any(|instruction| instruction.class.opcode == Op::FunctionCall);
    let changes_elsewhere = |id| match module.storage_class(id) {
        Some(StorageClass::Private | StorageClass::Output) => has_call,
        class => matches!(
            class,
            Some(StorageClass::Workgroup | StorageClass::StorageBuffer | StorageClass::Image)
        ),
    };
    for instruction in body {
        let is_unforeseen = matches!(
            instruction.class.opcode,
            Op::Phi | Op::ImageRead | Op::FunctionCall
        );
        if is_unforeseen
            || ids(instruction).any(|id| changing.contains(&id) || changes_elsewhere(id))
        {
            changing.extend(instruction.result_id);
        }
    }
    // `do … while (false)` runs once, on purpose.
    !changing.contains(&condition) && module.op(condition) != Op::ConstantFalse
}
