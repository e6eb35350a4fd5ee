//! The test that keeps merged vertices manifold (after Schaefer, Ju and Warren, "Manifold Dual
//! Contouring").

use super::cube::{FACE_EDGES, edge_at};

/// How a connected piece of surface meets the sides of its cell in the octree.
#[derive(Clone, Copy, Default)]
pub struct Outline {
    /// A bit for each edge of the cell that the piece crosses.
    edges: u32,
    /// A bit for each edge that it crosses again, and above them for each face on which it may
    /// meet one patch twice.
    flaws: u32,
    /// The sum over its patches of 4 less their corners. With its own corners, that is four times
    /// its Euler characteristic.
    curvature: i32,
}

const FIRST_FACE: usize = 12;

/// For each of a cell's children, the bits of the edges and faces that are also the cell's.
const OUTER: [u32; 8] = {
    let mut outer = [0; 8];
    let mut index = 0;
    while index < 8 * 3 {
        let (octant, axis) = (index / 3, index % 3);
        let face = 2 * axis + (octant >> axis & 1);
        outer[octant] |= 1 << edge_at(octant, axis) | 1 << (FIRST_FACE + face);
        index += 1;
    }
    outer
};

impl Outline {
    pub fn of_patch(edges: u16, ambiguous_faces: u8) -> Self {
        Self {
            edges: edges.into(),
            flaws: u32::from(ambiguous_faces) << FIRST_FACE,
            curvature: 4 - edges.count_ones() as i32,
        }
    }

    /// Adds a piece from the child cell at corner `octant`.
    #[inline]
    pub fn add(&mut self, child: Self, octant: usize) {
        self.flaws |= (child.flaws | self.edges & child.edges) & OUTER[octant];
        self.edges |= child.edges & OUTER[octant];
        self.curvature += child.curvature;
    }

    /// Whether the piece is a disc that crosses no edge or face of its cell twice. Two such pieces
    /// meet at most once, so every edge of the mesh keeps exactly two triangles.
    #[inline]
    pub fn can_be_a_vertex(&self) -> bool {
        let edges = self.edges as u16;
        let is_disc = self.curvature + edges.count_ones() as i32 == 4;
        let crosses_a_face_twice = FACE_EDGES.iter().any(|face| face & !edges == 0);
        is_disc && edges != 0 && self.flaws == 0 && !crosses_a_face_twice
    }
}
