//! Storage buffers.

use rspirv::spirv::{Decoration, Op};

use super::Subject;
use crate::spirv::Variable;
use crate::{Diagnostic, Interface, Stage, StorageBuffer, limits};

pub fn add(
    subject: &Subject,
    variable: Variable,
    interface: &mut Interface,
) -> Result<(), Diagnostic> {
    let module = subject.module;
    let last = module.members(variable.ty).last();
    let Some((member, array)) = last.filter(|&(_, ty)| module.op(ty) == Op::TypeRuntimeArray)
    else {
        let problem =
            "must be one block that ends in an array with no length, as in `{ vec4 items[]; }`";
        return Err(subject.error(variable, problem));
    };
    let binding = subject.free_binding(variable, interface)?;
    if interface.buffers.len() == limits::STORAGE_BUFFERS {
        let problem = format!(
            "exceeds the limit of {} buffers; remove one",
            limits::STORAGE_BUFFERS
        );
        return Err(subject.error(variable, problem));
    }
    let name = subject.name(variable).to_owned();
    let first_write = module.writes_to(variable.id).next();
    if let Some(index) = first_write
        && subject.stage != Stage::Compute
    {
        let message =
            format!("this writes to the buffer `{name}`, which only a compute shader may do");
        return Err(Diagnostic::error(
            &subject.place_of_instruction(index),
            message,
        ));
    }
    interface.buffers.push(StorageBuffer {
        name,
        binding,
        header_bytes: module
            .number(variable.ty, Some(member), Decoration::Offset)
            .unwrap_or(0),
        stride: module
            .number(array, None, Decoration::ArrayStride)
            .unwrap_or(0),
        used: module.is_used(variable.id),
        writes: first_write.is_some(),
        reads: module.is_loaded(variable.id),
        place: subject.place(variable),
    });
    Ok(())
}
