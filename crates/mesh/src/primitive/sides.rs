//! The six sides of a cube, and their places in a texture. The sphere has them too.

use glam::{Vec2, Vec3, vec2};

/// The space between two islands: 64 texels of 2048, and a little for rounding.
const GAP: f32 = 1.0 / 32.0 + 1e-6;

/// A side as it is seen from outside.
#[derive(Clone, Copy)]
pub struct Side {
    pub outward: Vec3,
    pub right: Vec3,
    pub down: Vec3,
    /// Its column and row in the texture.
    cell: Vec2,
}

impl Side {
    /// Left, front and right, and below them back, top and bottom.
    pub fn all() -> [Self; 6] {
        let side = |outward: Vec3, down: Vec3, column, row| Self {
            outward,
            right: outward.cross(down),
            down,
            cell: vec2(column, row),
        };
        [
            side(Vec3::NEG_X, Vec3::NEG_Y, 0.0, 0.0),
            side(Vec3::Z, Vec3::NEG_Y, 1.0, 0.0),
            side(Vec3::X, Vec3::NEG_Y, 2.0, 0.0),
            side(Vec3::NEG_Z, Vec3::NEG_Y, 0.0, 1.0),
            side(Vec3::Y, Vec3::Z, 1.0, 1.0),
            side(Vec3::NEG_Y, Vec3::NEG_Z, 2.0, 1.0),
        ]
    }

    /// The UV of a place on the side, which goes from −1 to 1 to the right and down.
    pub fn uv(&self, place: Vec2) -> Vec2 {
        (self.cell + 0.5) / vec2(3.0, 2.0) + place * (1.0 / 3.0 - GAP) / 2.0
    }
}
