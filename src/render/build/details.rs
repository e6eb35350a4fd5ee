//! The vertex inputs that few shaders read, in a stream of their own.

use std::borrow::Cow;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};
use vkmarble_glsl::{Shader, VertexStream};

use crate::mesh::Mesh;

/// What a vertex shader gets beside a [`Vertex`](crate::mesh::Vertex).
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Detail {
    pub tangent: Vec4,
    pub color: Vec4,
    /// These two are set only for an export.
    pub atlas_tangent: Vec4,
    pub atlas: Vec2,
    pub uv: Vec2,
}

/// How much of that a shader needs. Tangents take long to work out.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Details {
    None,
    WithoutTangents,
    All,
}

impl Details {
    pub fn read_by(shader: &Shader) -> Self {
        let details = || {
            shader
                .vertex_inputs()
                .filter(|it| it.stream == VertexStream::Detail)
        };
        match details().next() {
            None => Self::None,
            Some(_) if details().any(|input| input.name == "tangent") => Self::All,
            Some(_) => Self::WithoutTangents,
        }
    }

    /// Tangents may split some vertices of `mesh`.
    pub fn of(self, mesh: Cow<'_, Mesh>) -> (Cow<'_, Mesh>, Vec<Detail>) {
        let (mesh, tangents) = match self {
            Self::None => return (mesh, Vec::new()),
            Self::WithoutTangents => (mesh, Vec::new()),
            Self::All => {
                let (split, tangents) = mesh.tangents();
                (Cow::Owned(mesh.split(&split)), tangents)
            }
        };
        let detail = |index| Detail {
            uv: mesh.uvs.get(index).copied().unwrap_or_default(),
            color: mesh.colors.get(index).copied().unwrap_or(Vec4::ONE),
            tangent: tangents.get(index).copied().unwrap_or_default(),
            ..Detail::zeroed()
        };
        let details = (0..mesh.vertices.len()).map(detail).collect();
        (mesh, details)
    }

    /// What follows a mesh's name.
    pub fn suffix(self) -> &'static str {
        match self {
            Self::None => "",
            Self::WithoutTangents => " with UVs",
            Self::All => " with tangents",
        }
    }
}
