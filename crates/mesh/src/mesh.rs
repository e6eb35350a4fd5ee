//! A mesh, its vertices, and the points behind them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;
use hashbrown::HashMap;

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

impl Mesh {
    #[inline]
    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize].position)
    }

    /// For each vertex, the number of its point. Points are numbered in order of first use.
    pub(crate) fn point_numbers(&self) -> Vec<u32> {
        let mut numbers = HashMap::with_capacity(self.vertices.len());
        self.vertices
            .iter()
            .map(|vertex| {
                // Two sheets that only touch have different directions there, and stay apart.
                let key = [vertex.position, vertex.direction]
                    .map(|vector| (vector + 0.0).to_array().map(f32::to_bits));
                let next = numbers.len() as u32;
                *numbers.entry(key).or_insert(next)
            })
            .collect()
    }
}
