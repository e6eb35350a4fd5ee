//! Putting neighbours next to each other in memory.
//!
//! A driver runs the vertex shader again for a vertex that it has not met lately. In the order in
//! which the triangles were cut, that is nearly every time.

use glam::Vec3;

use crate::mesh::{Mesh, Vertex};

/// Sorts the triangles along a Z-order curve.
pub fn sort_by_place(mesh: &mut Mesh) {
    let place = |triangle: &[u32; 3]| z_order(mesh.vertices[triangle[0] as usize].position);
    mesh.triangles.sort_by_cached_key(place);
}

/// Adds triangles to `mesh`, and those of `vertices` that they use, in the order of first use.
pub fn append(mesh: &mut Mesh, vertices: &[Vertex], triangles: &[[u32; 3]]) {
    let mut numbers = vec![None; vertices.len()];
    let mut renumber = |old: u32| {
        *numbers[old as usize].get_or_insert_with(|| {
            mesh.vertices.push(vertices[old as usize]);
            mesh.vertices.len() as u32 - 1
        })
    };
    (mesh.triangles).extend(triangles.iter().map(|triangle| triangle.map(&mut renumber)));
}

/// Interleaves the bits of the three coordinates, each from −1 to 1.
fn z_order(position: Vec3) -> u32 {
    let cell = ((position + 1.0) * 127.5).as_uvec3();
    (0..8u32).fold(0, |code, bit| {
        let bits = (cell >> bit) & 1u32;
        code | (bits.x | bits.y << 1 | bits.z << 2) << (3 * bit)
    })
}
