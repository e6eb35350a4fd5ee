//! Putting neighbours next to each other in memory.
//!
//! A driver runs the vertex shader again for a vertex that it has not met lately. In the order in
//! which the triangles were cut, that is nearly every time.

use glam::Vec3;

/// The place along a Z-order curve. It interleaves the bits of the three coordinates, each from −1 to 1.
pub fn z_order(position: Vec3) -> u32 {
    let cell = ((position + 1.0) * 127.5).as_uvec3();
    (0..8u32).fold(0, |code, bit| {
        let bits = (cell >> bit) & 1u32;
        code | (bits.x | bits.y << 1 | bits.z << 2) << (3 * bit)
    })
}
