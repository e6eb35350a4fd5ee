//! Putting neighbours next to each other in memory.
//!
//! A driver runs the vertex shader again for a vertex that it has not met lately. In the order in
//! which the triangles were cut, that is nearly every time.

use glam::Vec3;

use crate::mesh::Mesh;

/// Sorts the triangles along a Z-order curve, and numbers the vertices as they are first used.
pub fn by_place(mut mesh: Mesh) -> Mesh {
    let old = std::mem::take(&mut mesh.vertices);
    (mesh.triangles).sort_by_cached_key(|triangle| z_order(old[triangle[0] as usize].position));
    let mut numbers = vec![None; old.len()];
    for vertex in mesh.triangles.as_flattened_mut() {
        *vertex = *numbers[*vertex as usize].get_or_insert_with(|| {
            mesh.vertices.push(old[*vertex as usize]);
            mesh.vertices.len() as u32 - 1
        });
    }
    mesh
}

/// Interleaves the bits of the three coordinates, each from −1 to 1.
fn z_order(position: Vec3) -> u32 {
    let cell = ((position + 1.0) * 127.5).as_uvec3();
    (0..8u32).fold(0, |code, bit| {
        let bits = (cell >> bit) & 1u32;
        code | (bits.x | bits.y << 1 | bits.z << 2) << (3 * bit)
    })
}
