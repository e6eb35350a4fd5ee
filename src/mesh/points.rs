//! Telling which vertices are copies of one point.

use hashbrown::HashMap;

use super::Mesh;

impl Mesh {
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
