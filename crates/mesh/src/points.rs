//! The points behind a mesh's vertices.

use glam::Vec3;
use hashbrown::HashMap;

use super::Mesh;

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
