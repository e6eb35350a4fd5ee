//! What the host gives a vertex shader.

use crate::{Scalar, Type};

/// The buffers that inputs come from, in the order of their bindings.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum VertexStream {
    Vertex,
    Instance,
    /// For each vertex too, but made only for a shader that reads it.
    Detail,
}

/// One attribute of a mesh or of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexInput {
    pub location: u32,
    /// Its usual name.
    pub name: &'static str,
    /// Its type in the host's buffer.
    pub ty: Type,
    pub stream: VertexStream,
    /// The sizes of vector that may read it. Vulkan drops or fills in components, but a narrower
    /// type is more likely a hope for texture coordinates.
    readable_rows: &'static [u8],
}

/// Every input, by location.
pub const VERTEX_INPUTS: [VertexInput; 14] = [
    VertexInput::new(0, "position", VertexStream::Vertex, &[3, 2, 4]),
    NORMAL,
    DIRECTION,
    VertexInput::new(3, "material", VertexStream::Vertex, &[1]),
    VertexInput::new(4, "placement", VertexStream::Instance, &[4, 3]),
    VertexInput::new(5, "texel", VertexStream::Instance, &[3, 2]),
    VertexInput::new(6, "uv", VertexStream::Detail, &[2]),
    VertexInput::new(7, "tangent", VertexStream::Detail, &[4, 3]),
    VertexInput::new(8, "color", VertexStream::Detail, &[4, 3]),
    VertexInput::new(9, "mesh_normal", VertexStream::Vertex, &[3]),
    VertexInput::new(10, "mesh_uv", VertexStream::Detail, &[2]),
    VertexInput::new(11, "mesh_color", VertexStream::Detail, &[4]),
    VertexInput::new(12, "atlas", VertexStream::Detail, &[2]),
    VertexInput::new(13, "atlas_tangent", VertexStream::Detail, &[4]),
];
pub(crate) const NORMAL: VertexInput = VertexInput::new(1, "normal", VertexStream::Vertex, &[3, 4]);
pub(crate) const DIRECTION: VertexInput =
    VertexInput::new(2, "direction", VertexStream::Vertex, &[3]);

/// Those that users' shaders read. The rest are for wrappers, since two variables may not share one.
pub(crate) const USERS_INPUTS: &[VertexInput] = VERTEX_INPUTS.split_at(9).0;

impl VertexInput {
    /// The first of `readable_rows` is its own size.
    const fn new(
        location: u32,
        name: &'static str,
        stream: VertexStream,
        readable_rows: &'static [u8],
    ) -> Self {
        Self {
            location,
            name,
            ty: Type::vector(Scalar::Float, readable_rows[0]),
            stream,
            readable_rows,
        }
    }

    pub(crate) fn is_readable_as(&self, ty: Type) -> bool {
        ty == Type::vector(Scalar::Float, ty.rows) && self.readable_rows.contains(&ty.rows)
    }
}
