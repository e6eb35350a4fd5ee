//! The numbers of a cell's corners, edges and faces.
//!
//! Corner `x + 2y + 4z` is at (x, y, z). Face `2 * axis + side` is square to `axis`. Edge
//! `4 * axis + u + 2v` runs along `axis`, at (u, v) on the two axes that follow it.

/// For each face, a bit for each of its edges.
pub const FACE_EDGES: [u16; 6] = {
    let mut edges = [0; 6];
    let mut face = 0;
    while face < 6 {
        let (axis, side) = (face / 2, face % 2);
        let as_u = 0b0101 << side << (4 * ((axis + 2) % 3));
        let as_v = 0b0011 << (2 * side) << (4 * ((axis + 1) % 3));
        edges[face] = as_u | as_v;
        face += 1;
    }
    edges
};

/// The two axes that follow `axis`, which make a right-handed frame with it.
pub const fn across(axis: usize) -> [usize; 2] {
    [(axis + 1) % 3, (axis + 2) % 3]
}

/// The edge along `axis` that ends at `corner`.
pub const fn edge_at(corner: usize, axis: usize) -> usize {
    let [u, v] = across(axis);
    4 * axis + (corner >> u & 1) + 2 * (corner >> v & 1)
}
