//! What a shader expects of the host and of the other stage.
//!
//! Throughout, `used` means that `main`, or a function that it calls, mentions the item.

use std::fmt;
use std::ops::Range;

use crate::Place;

/// Varyings are sorted by location, images and buffers by binding, and members are in declaration order.
#[derive(Clone, Debug, PartialEq)]
pub struct Interface {
    pub inputs: Vec<Varying>,
    pub outputs: Vec<Varying>,
    pub samplers: Vec<Sampler>,
    pub storage_images: Vec<StorageImage>,
    pub buffers: Vec<StorageBuffer>,
    pub frame: Option<FrameBlock>,
    pub push_constants: Vec<Member>,
    /// The numbers and vectors that are declared `uniform` outside any block.
    pub loose_uniforms: Vec<Member>,
    pub workgroup: Option<Workgroup>,
    /// A vertex shader whose `gl_Position` depends on the normal, and which ignores the direction.
    pub displaces_along_normal: bool,
    /// A fragment shader that may leave a pixel as it was.
    pub can_discard: bool,
    /// Where `main` is, for errors that concern the shader as a whole.
    pub main_place: Place,
}

impl Interface {
    /// The push constants and the loose uniforms.
    pub fn parameters(&self) -> impl Iterator<Item = &Member> {
        self.push_constants.iter().chain(&self.loose_uniforms)
    }

    /// The binding, name and place of each image and buffer.
    pub(crate) fn bindings(&self) -> impl Iterator<Item = (u32, &str, &Place)> {
        let samplers = self
            .samplers
            .iter()
            .map(|it| (it.binding, &*it.name, &it.place));
        let images = self
            .storage_images
            .iter()
            .map(|it| (it.binding, &*it.name, &it.place));
        let buffers = self
            .buffers
            .iter()
            .map(|it| (it.binding, &*it.name, &it.place));
        samplers.chain(images).chain(buffers)
    }
}

/// An `in` or `out` variable or block.
#[derive(Clone, Debug, PartialEq)]
pub struct Varying {
    pub name: String,
    pub location: u32,
    pub component: u32,
    /// It was written with no location.
    pub is_matched_by_name: bool,
    /// The type spelled out without member names, so that types which match are equal.
    pub signature: String,
    /// `None` for an array, a struct or a block.
    pub ty: Option<Type>,
    pub used: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sampler {
    pub name: String,
    pub binding: u32,
    pub shape: Shape,
    /// `Int` for an `isampler`, and `Uint` for a `usampler`.
    pub scalar: Scalar,
    /// It is a `sampler2DShadow`.
    pub is_shadow: bool,
    pub used: bool,
    pub place: Place,
}

#[derive(Clone, Debug, PartialEq)]
pub struct StorageImage {
    pub name: String,
    pub binding: u32,
    pub shape: Shape,
    pub format: TexelFormat,
    /// The shader has an `imageLoad` or an atomic function on an image.
    pub reads: bool,
    pub used: bool,
    pub place: Place,
}

/// A `buffer` block, which ends in an array with no length.
#[derive(Clone, Debug, PartialEq)]
pub struct StorageBuffer {
    /// The name of the block, not of its instance.
    pub name: String,
    pub binding: u32,
    /// The offset of the array.
    pub header_bytes: u32,
    /// Bytes from one of its elements to the next.
    pub stride: u32,
    pub used: bool,
    /// The shader stores into it, or changes it with an atomic function.
    pub writes: bool,
    /// The shader loads from it, or changes it with an atomic function.
    pub reads: bool,
    pub place: Place,
}

/// The uniform block at binding 0.
#[derive(Clone, Debug, PartialEq)]
pub struct FrameBlock {
    /// The name of the block, not of its instance.
    pub name: String,
    pub members: Vec<Member>,
    pub place: Place,
}

/// A push constant, a loose uniform, or a member of the frame block.
#[derive(Clone, Debug, PartialEq)]
pub struct Member {
    pub name: String,
    pub ty: Type,
    pub offset: u32,
    pub used: bool,
    /// The comment after the member, else the lines of comment above it, joined by spaces.
    pub comment: String,
    /// The components that a loose uniform is declared with, between commas.
    pub initializer: Option<String>,
    pub place: Place,
}

impl Member {
    /// The bytes of its block that the member occupies.
    pub fn bytes(&self) -> Range<u32> {
        self.offset..self.offset.saturating_add(self.ty.size())
    }

    pub(crate) fn overlaps(&self, other: &Self) -> bool {
        self.offset < other.bytes().end && other.offset < self.bytes().end
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct Workgroup {
    pub size: [u32; 3],
    pub shared_bytes: u32,
    /// The shader reads `gl_NumWorkGroups`, so it would notice a dispatch split into parts.
    pub counts_groups: bool,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shape {
    D2,
    D3,
    Cube,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TexelFormat {
    R8,
    Rg8,
    Rgba8,
    R16,
    Rg16,
    Rgba16,
    R16f,
    Rg16f,
    Rgba16f,
    R32f,
    Rg32f,
    Rgba32f,
    R32ui,
    R32i,
    Rgba32ui,
    Rgba32i,
}

impl TexelFormat {
    /// What a shader reads and writes each channel as.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::R32ui | Self::Rgba32ui => Scalar::Uint,
            Self::R32i | Self::Rgba32i => Scalar::Int,
            _ => Scalar::Float,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scalar {
    Float,
    Int,
    Uint,
    Bool,
}

/// A scalar, a vector (`rows > 1`) or a matrix (`columns > 1`).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Type {
    pub scalar: Scalar,
    pub rows: u8,
    pub columns: u8,
}

impl Type {
    pub const VEC4: Self = Self::vector(Scalar::Float, 4);

    /// With one row, a scalar.
    pub const fn vector(scalar: Scalar, rows: u8) -> Self {
        Self {
            scalar,
            rows,
            columns: 1,
        }
    }

    /// Bytes in a block, where std140 gives each column of a matrix the room of a `vec4`.
    pub const fn size(self) -> u32 {
        match self.columns {
            1 => 4 * self.rows as u32,
            columns => 16 * columns as u32,
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, prefix) = match self.scalar {
            Scalar::Float => ("float", ""),
            Scalar::Int => ("int", "i"),
            Scalar::Uint => ("uint", "u"),
            Scalar::Bool => ("bool", "b"),
        };
        f.pad(&match (self.columns, self.rows) {
            (1, 1) => name.to_owned(),
            (1, rows) => format!("{prefix}vec{rows}"),
            (columns, rows) if columns == rows => format!("mat{rows}"),
            (columns, rows) => format!("mat{columns}x{rows}"),
        })
    }
}
