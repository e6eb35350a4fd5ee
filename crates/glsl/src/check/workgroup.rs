//! What a compute shader asks of the device.

use rspirv::dr::Operand;
use rspirv::spirv::{BuiltIn, ExecutionMode, StorageClass};

use super::Subject;
use crate::Workgroup;
use crate::spirv::{Module, literal};

pub fn reflect(subject: &Subject) -> Workgroup {
    let module = subject.module;
    let shared = module
        .globals()
        .filter(|variable| variable.class == StorageClass::Workgroup);
    let shared_bytes = shared
        .map(|variable| module.size(variable.ty))
        .fold(0, u64::saturating_add);
    Workgroup {
        size: size(module).unwrap_or([1; 3]),
        shared_bytes: shared_bytes.try_into().unwrap_or(u32::MAX),
        counts_groups: module.uses_built_in(BuiltIn::NumWorkgroups),
        place: subject
            .unit
            .place_of_word(|word| word.starts_with("local_size_")),
    }
}

fn size(module: &Module) -> Option<[u32; 3]> {
    let value =
        |operand: &Operand| literal(operand).or_else(|| module.constant(operand.id_ref_any()?));
    module
        .instructions
        .iter()
        .find_map(|instruction| match &instruction.operands[..] {
            [
                _,
                Operand::ExecutionMode(ExecutionMode::LocalSize | ExecutionMode::LocalSizeId),
                x,
                y,
                z,
            ] => Some([value(x)?, value(y)?, value(z)?]),
            _ => None,
        })
}
