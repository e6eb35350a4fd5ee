//! What the host gives a vertex shader.

use crate::{Scalar, Type};

/// One attribute of a mesh or of an instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VertexInput {
    pub location: u32,
    /// Its usual name.
    pub name: &'static str,
    /// Its type in the host's buffer.
    pub ty: Type,
    pub is_per_instance: bool,
    /// The sizes of vector that may read it. Vulkan drops or fills in components, but a narrower
    /// type is more likely a hope for texture coordinates.
    readable_rows: &'static [u8],
}

/// Every input, by location.
pub const VERTEX_INPUTS: [VertexInput; 6] = [
    VertexInput::of_mesh(0, "position", &[3, 2, 4]),
    NORMAL,
    DIRECTION,
    VertexInput::of_mesh(3, "material", &[1]),
    VertexInput::of_instance(4, "placement", &[4, 3]),
    VertexInput::of_instance(5, "texel", &[3, 2]),
];
pub(crate) const NORMAL: VertexInput = VertexInput::of_mesh(1, "normal", &[3, 4]);
pub(crate) const DIRECTION: VertexInput = VertexInput::of_mesh(2, "direction", &[3]);

impl VertexInput {
    /// The first of `readable_rows` is its own size.
    const fn of_mesh(location: u32, name: &'static str, readable_rows: &'static [u8]) -> Self {
        Self {
            location,
            name,
            ty: Type::vector(Scalar::Float, readable_rows[0]),
            is_per_instance: false,
            readable_rows,
        }
    }

    const fn of_instance(location: u32, name: &'static str, readable_rows: &'static [u8]) -> Self {
        Self {
            is_per_instance: true,
            ..Self::of_mesh(location, name, readable_rows)
        }
    }

    pub(crate) fn is_readable_as(&self, ty: Type) -> bool {
        ty == Type::vector(Scalar::Float, ty.rows) && self.readable_rows.contains(&ty.rows)
    }
}
