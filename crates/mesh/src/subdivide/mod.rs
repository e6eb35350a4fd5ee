//! Cutting large triangles into small ones, so that a vertex shader can bend them.

mod flats;
mod order;
mod refiner;

use glam::Vec3;

use crate::mesh::Mesh;
use refiner::Refiner;

/// The longest edge that is left whole, in a model that fits the unit sphere.
const TARGET_EDGE: f32 = 0.03;

/// About the most triangles that are added. A software driver still animates so many.
const BUDGET: usize = 150_000;

/// Triangles that come of an area of one target edge squared, as measured.
const TRIANGLES_PER_SQUARE: f32 = 4.5;

impl Mesh {
    /// The same surface with short edges, and no vertex in the middle of another triangle's edge.
    pub fn subdivided(&self) -> Mesh {
        let is_large = |triangle: &[u32; 3]| Size::of(self.corners(*triangle)).exceeds(TARGET_EDGE);
        if !self.triangles.iter().any(is_large) {
            return self.clone();
        }
        let (large, small): (Vec<_>, Vec<_>) = self.triangles.iter().copied().partition(is_large);
        let mut coarse = Mesh::default();
        order::append(&mut coarse, &self.vertices, &large);
        let refined = refine(coarse);

        let mut mesh = Mesh::default();
        order::append(&mut mesh, &self.vertices, &small);
        order::append(&mut mesh, &refined.vertices, &refined.triangles);
        mesh
    }
}

fn refine(coarse: Mesh) -> Mesh {
    let sizes: Vec<Size> = (coarse.triangles.iter())
        .map(|&triangle| Size::of(coarse.corners(triangle)))
        .collect();
    // A short edge may also belong to a small triangle, which is not here, so it must stay.
    let twins = flats::interior_twins(&coarse, |edge| {
        sizes[edge / 3].sides[edge % 3] > TARGET_EDGE
    });
    let added = |target: f32| -> f64 {
        let each = sizes.iter().zip(twins.as_chunks().0);
        each.map(|(size, twins)| size.added(twins, target)).sum()
    };
    let mut target = TARGET_EDGE;
    while added(target) > BUDGET as f64 {
        target *= 1.15;
    }

    let mut refiner = Refiner::new(coarse, twins, target);
    refiner.split_borders();
    refiner.split_interiors(sizes.len() + 2 * BUDGET);
    let mut refined = refiner.into_mesh();
    order::sort_by_place(&mut refined);
    refined
}

struct Size {
    sides: [f32; 3],
    area: f32,
}

impl Size {
    fn of([a, b, c]: [Vec3; 3]) -> Self {
        Self {
            sides: [a - b, b - c, c - a].map(Vec3::length),
            area: (b - a).cross(c - a).length() / 2.0,
        }
    }

    fn exceeds(&self, target: f32) -> bool {
        self.area.is_finite() && self.sides.iter().any(|&side| side > target)
    }

    /// A wide triangle gains triangles by its area, and a thin one by the cuts in its borders.
    fn added(&self, twins: &[Option<u32>; 3], target: f32) -> f64 {
        if !self.exceeds(target) {
            return 0.0;
        }
        let borders = self
            .sides
            .iter()
            .zip(twins)
            .filter(|(_, twin)| twin.is_none());
        let cuts = borders
            .map(|(side, _)| u64::from((side / target).ceil() as u32).next_power_of_two() - 1);
        let by_area = TRIANGLES_PER_SQUARE * self.area / (target * target);
        f64::from(by_area).max(cuts.sum::<u64>() as f64)
    }
}
