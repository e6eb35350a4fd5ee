//! Rows and columns of quads.

use crate::mesh::{Mesh, Vertex};

/// The two triangles of a cell, by the column and the row that each corner adds to the cell's.
pub const QUAD: [[(u32, u32); 3]; 2] = [[(0, 0), (0, 1), (1, 1)], [(0, 0), (1, 1), (1, 0)]];

/// Each column of each row.
pub fn pairs([columns, rows]: [u32; 2]) -> impl Iterator<Item = (u32, u32)> {
    (0..rows).flat_map(move |v| (0..columns).map(move |u| (u, v)))
}

/// With as many cells as points, the last cell joins the first point.
pub fn mesh(points: [u32; 2], cells: [u32; 2], vertex: impl Fn(u32, u32) -> Vertex) -> Mesh {
    let index = |u: u32, v: u32| v % points[1] * points[0] + u % points[0];
    let quad = |(u, v)| QUAD.map(|corners| corners.map(|(du, dv)| index(u + du, v + dv)));
    Mesh {
        vertices: pairs(points).map(|(u, v)| vertex(u, v)).collect(),
        triangles: pairs(cells).flat_map(quad).collect(),
        ..Mesh::default()
    }
}
