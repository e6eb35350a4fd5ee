//! Fitting a model into the unit sphere.

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};

/// Where a model was in its file: at `centre + radius * position`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Placement {
    pub centre: DVec3,
    pub radius: f64,
}

/// The move and the scaling that put a model in the unit sphere.
pub struct Fit {
    centre: DVec3,
    scale: f64,
}

impl Fit {
    pub fn of(positions: &[DVec3]) -> Result<Self> {
        let (low, high) = positions
            .iter()
            .fold((DVec3::MAX, DVec3::MIN), |(low, high), &position| {
                (low.min(position), high.max(position))
            });
        let size = (high - low).max_element();
        ensure!(size > 0.0, "all its vertices are at one point");
        ensure!(size.is_normal(), "its size, {size:e}, cannot be scaled");
        let centre = low + (high - low) / 2.0;
        // Scaled before it is squared, which could otherwise overflow or vanish.
        let shrink = size.recip();
        let farthest = positions
            .iter()
            .map(|&position| ((position - centre) * shrink).length_squared())
            .fold(0.0, f64::max);
        Ok(Self {
            centre,
            scale: shrink / farthest.sqrt(),
        })
    }

    pub fn apply(&self, position: DVec3) -> Vec3 {
        ((position - self.centre) * self.scale).as_vec3()
    }

    pub fn placement(&self) -> Placement {
        Placement {
            centre: self.centre,
            radius: self.scale.recip(),
        }
    }
}
