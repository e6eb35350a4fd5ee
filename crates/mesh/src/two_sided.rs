//! Giving a sheet a back.

use super::{Mesh, Vertex};

impl Mesh {
    /// Adds each triangle again, facing the other way. With back faces culled, any shader then
    /// lights both sides. Directions are kept, so the two sides move as one.
    pub fn two_sided(&self) -> Mesh {
        let backs = self.vertices.iter().map(|&front| Vertex {
            normal: -front.normal,
            ..front
        });
        let first_back = self.vertices.len() as u32;
        let reversed = |&[a, b, c]: &[u32; 3]| [a, c, b].map(|front| first_back + front);
        let fronts = self.triangles.iter();
        Mesh {
            vertices: self.vertices.iter().copied().chain(backs).collect(),
            triangles: fronts
                .clone()
                .copied()
                .chain(fronts.map(reversed))
                .collect(),
        }
    }
}
