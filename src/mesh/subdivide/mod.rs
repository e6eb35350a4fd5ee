//! Cutting large triangles into small ones, so that a vertex shader can bend them.

mod order;
mod refiner;

use glam::Vec3;

use super::Mesh;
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
        let Some(target) = self.affordable_edge() else {
            return self.clone();
        };
        let mut refiner = Refiner::new(self, target);
        refiner.split_borders();
        refiner.split_interiors(self.triangles.len() + 2 * BUDGET);
        order::by_place(refiner.into_mesh())
    }

    /// The shortest target that the budget allows, or `None` if no edge is longer than that.
    fn affordable_edge(&self) -> Option<f32> {
        let mut large: Vec<Size> = (self.triangles.iter())
            .map(|triangle| triangle.map(|vertex| self.vertices[vertex as usize].position))
            .filter(|&[a, b, c]| {
                let sides = [a - b, b - c, c - a].map(Vec3::length_squared);
                sides
                    .iter()
                    .any(|&squared| squared > TARGET_EDGE * TARGET_EDGE)
            })
            .map(Size::of)
            .filter(|size| size.area.is_finite())
            .collect();
        let mut target = TARGET_EDGE;
        while large.iter().map(|size| size.added(target)).sum::<f64>() > BUDGET as f64 {
            target *= 1.15;
            large.retain(|size| size.sides.iter().any(|&side| side > target));
        }
        (!large.is_empty()).then_some(target)
    }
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

    /// A wide triangle gains triangles by its area, and a thin one by the cuts in its sides.
    fn added(&self, target: f32) -> f64 {
        let cuts = |side: &f32| (side / target).max(1.0).log2().ceil().exp2() - 1.0;
        let by_area = TRIANGLES_PER_SQUARE * self.area / (target * target);
        by_area.max(self.sides.iter().map(cuts).sum()).into()
    }
}
