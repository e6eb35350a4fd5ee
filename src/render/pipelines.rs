//! The fixed state that a draw asks of its pipeline.

use std::mem::offset_of;

use super::Gpu;
use crate::gpu::{self, Attribute, GraphicsSpec, Stream};
use crate::mesh::{Instance, Vertex};
use crate::scene::{Blend, Cull, Draw};

const POSITION: Attribute = Attribute::Vec3(offset_of!(Vertex, position) as u32);
const NORMAL: Attribute = Attribute::Vec3(offset_of!(Vertex, normal) as u32);
const DIRECTION: Attribute = Attribute::Vec3(offset_of!(Vertex, direction) as u32);
const MATERIAL: Attribute = Attribute::Float(offset_of!(Vertex, material) as u32);

const VERTICES: Stream = Stream {
    element_bytes: size_of::<Vertex>(),
    attributes: &[POSITION, NORMAL, DIRECTION, MATERIAL],
};
const WELDED_VERTICES: Stream = Stream {
    attributes: &[POSITION, DIRECTION, DIRECTION, MATERIAL],
    ..VERTICES
};
const INSTANCES: Stream = Stream {
    element_bytes: size_of::<Instance>(),
    attributes: &[
        Attribute::Vec4(offset_of!(Instance, placement) as u32),
        Attribute::Vec3(offset_of!(Instance, texel) as u32),
    ],
};

pub fn spec_of(draw: &Draw, gpu: &Gpu, samples: u32) -> GraphicsSpec<'static> {
    GraphicsSpec {
        streams: match draw.instances {
            Some(_) => &[VERTICES, INSTANCES],
            None if draw.is_welded => &[WELDED_VERTICES],
            None => &[VERTICES],
        },
        color: gpu.color,
        has_depth: true,
        samples,
        cull: match draw.cull {
            Cull::None => gpu::Cull::None,
            Cull::Back => gpu::Cull::Back,
            Cull::Front => gpu::Cull::Front,
        },
        blend: match draw.blend {
            Blend::Opaque if gpu.is_transparent => gpu::Blend::ReplacePremultiplying,
            Blend::Opaque => gpu::Blend::Replace,
            Blend::Alpha => gpu::Blend::Over,
            Blend::Add => gpu::Blend::Add,
        },
    }
}
