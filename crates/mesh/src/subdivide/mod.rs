//! Cutting large triangles into small ones, so that a vertex shader can bend them.

mod flats;
mod order;
mod refiner;

use glam::Vec3;

use crate::mesh::{Mesh, Part};
use crate::split::Picker;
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
        let mut part_of = vec![0; self.triangles.len()];
        for (number, Part { triangles, .. }) in (0..).zip(&self.parts) {
            part_of[triangles.start as usize..triangles.end as usize].fill(number);
        }
        let (large, mut all): (Vec<Member>, Vec<Member>) = (self.triangles.iter().copied())
            .zip(part_of)
            .partition(|(triangle, _)| is_large(triangle));
        let (large, parts) = large.into_iter().unzip();
        let (refined, parts) = refine(
            self.pick(&mut Picker::new(self.vertices.len()), large),
            parts,
        );

        let mut joined = self.clone();
        joined.triangles.clear();
        joined.append(refined);
        let mut added: Vec<Member> = joined.triangles.iter().copied().zip(parts).collect();
        added.sort_by_cached_key(|&(triangle, _)| order::z_order(joined.corners(triangle)[0]));
        all.extend(added);
        all.sort_by_key(|&(_, part)| part);

        let start = |number: u32| all.partition_point(|&(_, part)| part < number) as u32;
        let parts = (0..).zip(&self.parts).map(|(number, part)| Part {
            name: part.name.clone(),
            triangles: start(number)..start(number + 1),
        });
        let triangles = all.iter().map(|&(triangle, _)| triangle).collect();
        Mesh {
            parts: parts.collect(),
            ..joined.pick(&mut Picker::new(joined.vertices.len()), triangles)
        }
    }
}

/// A triangle and the number of its part.
type Member = ([u32; 3], u32);

/// Takes and returns a mesh, and the part of each of its triangles.
fn refine(coarse: Mesh, parts: Vec<u32>) -> (Mesh, Vec<u32>) {
    let sizes: Vec<Size> = (coarse.triangles.iter())
        .map(|&triangle| Size::of(coarse.corners(triangle)))
        .collect();
    // A short edge may also belong to a small triangle, which is not here, so it must stay.
    let twins = flats::interior_twins(&coarse, |edge, twin| {
        sizes[edge / 3].sides[edge % 3] > TARGET_EDGE && parts[edge / 3] == parts[twin / 3]
    });
    let added = |target: f32| -> f64 {
        let each = sizes.iter().zip(twins.as_chunks().0);
        each.map(|(size, twins)| size.added(twins, target)).sum()
    };
    let mut target = TARGET_EDGE;
    while added(target) > BUDGET as f64 {
        target *= 1.15;
    }

    let mut refiner = Refiner::new(coarse, parts, twins, target);
    refiner.split_borders();
    refiner.split_interiors(sizes.len() + 2 * BUDGET);
    refiner.finish()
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
