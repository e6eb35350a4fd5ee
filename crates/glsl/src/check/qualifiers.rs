//! Qualifiers that shaderc lets through on the wrong kind of variable.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::Subject;
use crate::Diagnostic;

/// Where a qualifier belongs, for SPIR-V and in words.
type Home = (&'static [StorageClass], &'static str);

const VARYINGS: Home = (
    &[StorageClass::Input, StorageClass::Output],
    "inputs and outputs",
);
const UNIFORMS: Home = (
    &[
        StorageClass::Uniform,
        StorageClass::UniformConstant,
        StorageClass::StorageBuffer,
    ],
    "uniforms",
);
const IMAGES: Home = (
    &[StorageClass::UniformConstant, StorageClass::StorageBuffer],
    "images and buffers",
);

const QUALIFIERS: [(Decoration, &str, Home); 14] = [
    (Decoration::Flat, "flat", VARYINGS),
    (Decoration::NoPerspective, "noperspective", VARYINGS),
    (Decoration::Centroid, "centroid", VARYINGS),
    (Decoration::Sample, "sample", VARYINGS),
    (Decoration::Invariant, "invariant", VARYINGS),
    (Decoration::Location, "location", VARYINGS),
    (Decoration::Component, "component", VARYINGS),
    (Decoration::DescriptorSet, "set", UNIFORMS),
    (Decoration::Binding, "binding", UNIFORMS),
    (Decoration::Coherent, "coherent", IMAGES),
    (Decoration::Volatile, "volatile", IMAGES),
    (Decoration::Restrict, "restrict", IMAGES),
    (Decoration::NonWritable, "readonly", IMAGES),
    (Decoration::NonReadable, "writeonly", IMAGES),
];

pub fn check(subject: &Subject) -> Result<(), Diagnostic> {
    let Subject { module, unit, .. } = subject;
    for decorate in module.all(Op::Decorate) {
        if let [Operand::IdRef(id), Operand::Decoration(decoration), ..] = decorate.operands[..]
            && let Some((_, qualifier, (classes, home))) =
                QUALIFIERS.iter().find(|(known, ..)| *known == decoration)
            && !module
                .storage_class(id)
                .is_some_and(|class| classes.contains(&class))
            // This is how shaderc marks its own copy of a constant table.
            && !(decoration == Decoration::NonWritable && module.op(id) == Op::Variable)
        {
            let place = unit.global_place(module.name(id, None));
            let place = place.unwrap_or_else(|| unit.place_of_word(|word| word == *qualifier));
            let message = format!("`{qualifier}` is only for {home}; remove it");
            return Err(Diagnostic::error(&place, message));
        }
    }
    Ok(())
}
