//! Whether a mesh's UVs give each place on it a place of its own in the texture.

use std::fmt;

use glam::Vec2;

use super::coverage::Coverage;
use crate::mesh::Mesh;

/// The share of a model that may be at fault. Few models that were made by hand have no sliver wrong.
const FORGIVEN: f64 = 0.0025;

/// Exporters round, so a UV may be this far outside the square.
const MARGIN: f32 = 1e-3;

/// A triangle has no room if it has less than this share of what its size would give it.
const LEAST_DENSITY: f64 = 1e-4;

/// The share of the square that all triangles together must cover.
const LEAST_COVER: f64 = 0.005;

/// Overlaps are looked for at so many points along each side of the square.
const SAMPLES: f64 = 1024.0;

/// Why a material cannot be baked into a mesh's own UVs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UvFault {
    Missing,
    OutsideSquare,
    Degenerate,
    Overlapping,
}

/// What follows the model's name.
impl fmt::Display for UvFault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Missing => "has no UVs",
            Self::OutsideSquare => "has UVs outside the square from 0 to 1",
            Self::Degenerate => "has faces that its UVs give no room",
            Self::Overlapping => "has UVs that overlap",
        })
    }
}

impl Mesh {
    /// `None` if a texture can be baked into its UVs.
    pub fn uv_fault(&self) -> Option<UvFault> {
        if self.uvs.is_empty() {
            return Some(UvFault::Missing);
        }
        let area_where = |is_counted: &dyn Fn([u32; 3]) -> bool| -> f64 {
            let counted = self.triangles.iter().filter(|&&each| is_counted(each));
            counted.map(|&triangle| self.area(triangle)).sum()
        };
        let surface = self.total_area();
        let is_inside = |triangle: [u32; 3]| {
            let is_in_square = |uv: &Vec2| uv.abs_diff_eq(Vec2::splat(0.5), 0.5 + MARGIN);
            self.corner_uvs(triangle).iter().all(is_in_square)
        };
        if area_where(&|triangle| !is_inside(triangle)) > FORGIVEN * surface {
            return Some(UvFault::OutsideSquare);
        }

        let inside = || (self.triangles.iter().copied()).filter(|&triangle| is_inside(triangle));
        let cover: f64 = inside().map(|triangle| self.uv_area(triangle).abs()).sum();
        let is_cramped = |triangle| {
            self.uv_area(triangle).abs() * surface < LEAST_DENSITY * cover * self.area(triangle)
        };
        if cover < LEAST_COVER || area_where(&is_cramped) > FORGIVEN * surface {
            return Some(UvFault::Degenerate);
        }
        // More than fills the square, which also bounds the samples that are visited.
        let overlaps = cover > 1.01
            || overlap(inside().map(|triangle| self.corner_uvs(triangle))) > FORGIVEN * cover;
        overlaps.then_some(UvFault::Overlapping)
    }
}

/// The area in which a triangle lies on an earlier one.
fn overlap(triangles: impl Iterator<Item = [Vec2; 3]>) -> f64 {
    let mut coverage = Coverage::default();
    let again = triangles.map(|uvs| coverage.add(uvs.map(|uv| uv.as_dvec2() * SAMPLES - 0.5)));
    again.sum::<u64>() as f64 / (SAMPLES * SAMPLES)
}
