//! Triangle meshes, made on the CPU.

pub mod contour;
mod edges;
mod flow;
mod import;
mod instances;
mod points;
mod primitive;
mod sphere;
mod subdivide;
mod treatment;
mod two_sided;

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

pub use import::{MODEL_EXTENSIONS, Model, import};
pub use instances::Instance;
pub use primitive::{Grid, Primitive, Sphere, Torus};
pub use treatment::Treatment;

/// The most triangles that a mesh may have.
pub const MAX_TRIANGLES: u64 = 20_000_000;

/// What a vertex shader gets, by location.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    /// The surface's own normal. At a hard edge, each side has its own copy of the vertex.
    pub normal: Vec3,
    /// The unit vector to displace along. All copies of a point share it, so they move together.
    pub direction: Vec3,
    /// The index of a contour's material, and 0 on any other mesh.
    pub material: f32,
}

impl Vertex {
    /// A vertex that is on no hard edge.
    pub fn smooth(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            direction: normal,
            material: 0.0,
        }
    }
}

/// Triangles that are counter-clockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
}
