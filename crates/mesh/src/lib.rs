//! Triangle meshes, made on the CPU.
//!
//! A mesh comes from a [`Primitive`], from a file through [`import`], or from a density field
//! through [`contour`].
//!
//! ```
//! let obj = b"v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nf 1 2 3 4\n";
//! let model = vkmarble_mesh::import("square.obj".as_ref(), &|_| Ok(obj.to_vec()))?;
//! assert_eq!((model.mesh.triangles.len(), model.is_closed), (2, false));
//! assert!(model.mesh.subdivided().triangles.len() > 1000);
//! # Ok::<(), anyhow::Error>(())
//! ```
//!
//! ```
//! use vkmarble_mesh::contour::{Field, Settings, contour};
//!
//! // Solid everywhere, so the surface is the volume's walls.
//! let field = Field { size: [8; 3], channels: 1, values: &[-1.0; 512] };
//! let settings = Settings { tolerance: vec![0.1], keep_floating: None };
//! let mesh = contour(&field, &settings, &|| false)?.mesh;
//! assert_eq!(mesh.vertices.len(), mesh.triangles.len() / 2 + 2); // Closed, with no handles.
//! # Ok::<(), anyhow::Error>(())
//! ```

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
pub mod write;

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
