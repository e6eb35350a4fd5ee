//! Where water goes on a height map, worked out here and not by the shaders under test.

use super::*;

/// Steepest descent among eight neighbours.
pub struct Drainage {
    /// The texel that each drains to. An outlet or a pit drains to itself.
    pub below: Vec<usize>,
    is_outlet: Vec<bool>,
    /// The texels that drain through each.
    pub areas: Vec<f32>,
    /// Of the longest stream that reaches each.
    lengths: Vec<f32>,
    /// From the highest texel to the lowest.
    order: Vec<usize>,
}

impl Drainage {
    /// Water leaves at the edge, and where `is_still` says.
    pub fn of(ground: &Grid<f32>, is_still: impl Fn(usize) -> bool) -> Self {
        let (width, heights) = (ground.width, &ground.texels);
        let all = 0..heights.len();
        let is_inner = |step: usize, side: usize| (1..side - 1).contains(&step);
        let is_edge =
            |it: usize| !is_inner(it % width, width) || !is_inner(it / width, ground.rows());
        let is_outlet = Vec::from_iter(all.clone().map(|it| is_edge(it) || is_still(it)));
        let mut order = Vec::from_iter(all.clone());
        order.sort_unstable_by_key(|&it| !heights[it].to_bits());
        let (mut below, mut areas) = (Vec::from_iter(all), vec![1.0; heights.len()]);
        let mut lengths = vec![0f32; heights.len()];
        for &here in order.iter().filter(|&&it| !is_outlet[it]) {
            let (mut steepest, mut step) = (0.0, 0.0);
            for index in [0, 1, 2, 3, 5, 6, 7, 8] {
                let there = here + index / 3 * width + index % 3 - width - 1;
                let away = if index % 2 == 0 { SQRT_2 } else { 1.0 };
                let slope = (heights[here] - heights[there]) / away;
                if slope > steepest {
                    (steepest, step, below[here]) = (slope, away, there);
                }
            }
            if steepest > 0.0 {
                areas[below[here]] += areas[here];
                lengths[below[here]] = lengths[below[here]].max(lengths[here] + step);
            }
        }
        Self {
            below,
            is_outlet,
            areas,
            lengths,
            order,
        }
    }

    fn land(&self) -> impl Iterator<Item = usize> {
        (0..self.below.len()).filter(|&it| !self.is_outlet[it])
    }

    pub fn pits(&self) -> usize {
        self.land().filter(|&it| self.below[it] == it).count()
    }

    /// The part of the land whose water reaches an outlet.
    pub fn drained(&self) -> f32 {
        let mut drains = self.is_outlet.clone();
        for &here in self.order.iter().rev() {
            drains[here] = drains[self.below[here]];
        }
        share(self.land().map(|it| drains[it]))
    }

    /// The h of Hack's law, length ∝ areaʰ, by least squares.
    pub fn hack_exponent(&self) -> f32 {
        let streams = self.land().filter(|&it| self.areas[it] >= 50.0);
        let points =
            Vec::from_iter(streams.map(|it| vec2(self.areas[it].ln(), self.lengths[it].ln())));
        let centre = Vec2::from([0, 1].map(|axis| mean(points.iter().map(|point| point[axis]))));
        let moment = |axis: usize| {
            mean(
                points
                    .iter()
                    .map(|it| (it.x - centre.x) * (it[axis] - centre[axis])),
            )
        };
        moment(1) / moment(0)
    }
}
