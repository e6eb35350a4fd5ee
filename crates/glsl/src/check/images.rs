//! Samplers and storage images.

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{Dim, ImageFormat, Op, Word};

use super::Subject;
use crate::spirv::{Module, Variable};
use crate::{
    Diagnostic, Interface, Sampler, Scalar, Shape, Stage, StorageImage, TexelFormat, limits,
};

const FORMATS: [(ImageFormat, TexelFormat); 16] = [
    (ImageFormat::R8, TexelFormat::R8),
    (ImageFormat::Rg8, TexelFormat::Rg8),
    (ImageFormat::Rgba8, TexelFormat::Rgba8),
    (ImageFormat::R16, TexelFormat::R16),
    (ImageFormat::Rg16, TexelFormat::Rg16),
    (ImageFormat::Rgba16, TexelFormat::Rgba16),
    (ImageFormat::R16f, TexelFormat::R16f),
    (ImageFormat::Rg16f, TexelFormat::Rg16f),
    (ImageFormat::Rgba16f, TexelFormat::Rgba16f),
    (ImageFormat::R32f, TexelFormat::R32f),
    (ImageFormat::Rg32f, TexelFormat::Rg32f),
    (ImageFormat::Rgba32f, TexelFormat::Rgba32f),
    (ImageFormat::R32ui, TexelFormat::R32ui),
    (ImageFormat::R32i, TexelFormat::R32i),
    (ImageFormat::Rgba32ui, TexelFormat::Rgba32ui),
    (ImageFormat::Rgba32i, TexelFormat::Rgba32i),
];

enum Image {
    Sampled {
        shape: Shape,
        scalar: Scalar,
        is_shadow: bool,
    },
    Storage(Shape, ImageFormat),
}

pub fn add(
    subject: &Subject,
    variable: Variable,
    interface: &mut Interface,
) -> Result<(), Diagnostic> {
    let error = |problem: &str| subject.error(variable, problem);
    let image = classify(subject.module, variable.ty).ok_or_else(|| {
        error(
            "has a type that the host cannot bind; use one sampler2D, sampler3D, samplerCube or \
             sampler2DShadow, or in a compute shader image2D, image3D or imageCube",
        )
    })?;
    let binding = subject.free_binding(variable, interface)?;
    let name = subject.name(variable).to_owned();
    let used = subject.module.is_used(variable.id);
    let place = subject.place(variable);
    match image {
        // As in OpenGL, it need not name an image.
        Image::Sampled { .. } if !used && subject.unit.is_unbound(&name) => {}
        Image::Sampled { .. } if interface.samplers.len() == limits::SAMPLERS => {
            return Err(error(&format!(
                "exceeds the limit of {} samplers; remove one",
                limits::SAMPLERS
            )));
        }
        Image::Sampled {
            shape,
            scalar,
            is_shadow,
        } => interface.samplers.push(Sampler {
            name,
            binding,
            shape,
            scalar,
            is_shadow,
            used,
            place,
        }),
        Image::Storage(..) if subject.stage == Stage::Vertex => {
            return Err(error(
                "is a storage image, which a vertex shader may not have; use a sampler",
            ));
        }
        Image::Storage(..) if interface.storage_images.len() == limits::STORAGE_IMAGES => {
            return Err(error(&format!(
                "exceeds the limit of {} storage images; remove one",
                limits::STORAGE_IMAGES
            )));
        }
        Image::Storage(shape, format) => {
            let &(_, format) = FORMATS
                .iter()
                .find(|(known, _)| *known == format)
                .ok_or_else(|| {
                    let names = FORMATS.map(|(_, format)| format!("{format:?}").to_lowercase());
                    error(&format!(
                        "needs one of these formats in its `layout`: {}",
                        names.join(", ")
                    ))
                })?;
            let is_atomic = |&(_, instruction): &(usize, &Instruction)| {
                instruction.class.opcode == Op::ImageTexelPointer
                    && instruction.operands[0] == IdRef(variable.id)
            };
            if format.scalar() == Scalar::Float
                && let Some((index, _)) = subject
                    .module
                    .instructions
                    .iter()
                    .enumerate()
                    .find(is_atomic)
            {
                let message = "atomic functions need an image whose format is `r32ui` or `r32i`";
                return Err(Diagnostic::error(
                    &subject.place_of_instruction(index),
                    message,
                ));
            }
            let mut loads = [Op::ImageRead, Op::ImageTexelPointer].into_iter();
            interface.storage_images.push(StorageImage {
                reads: loads.any(|op| subject.module.all(op).next().is_some()),
                name,
                binding,
                shape,
                format,
                used,
                place,
            });
        }
    }
    Ok(())
}

fn classify(module: &Module, ty: Word) -> Option<Image> {
    const NO: Operand = LiteralBit32(0);
    const FOR_STORAGE: u32 = 2;
    let is_sampler = module.op(ty) == Op::TypeSampledImage;
    let image = if is_sampler {
        module.definition(ty).operands[0].unwrap_id_ref()
    } else {
        ty
    };
    let [
        IdRef(texel),
        Operand::Dim(dim),
        depth,
        arrayed,
        multisampled,
        LiteralBit32(usage),
        Operand::ImageFormat(format),
    ] = &module.definition(image).operands[..]
    else {
        return None;
    };
    let is_shadow = *depth != NO;
    if [arrayed, multisampled] != [&NO; 2] || (is_shadow && *dim != Dim::Dim2D) {
        return None;
    }
    let shape = match dim {
        Dim::Dim2D => Shape::D2,
        Dim::Dim3D => Shape::D3,
        Dim::DimCube => Shape::Cube,
        _ => return None,
    };
    if is_sampler {
        let scalar = module.plain_type(*texel)?.scalar;
        Some(Image::Sampled {
            shape,
            scalar,
            is_shadow,
        })
    } else {
        (*usage == FOR_STORAGE).then_some(Image::Storage(shape, *format))
    }
}
