//! The solid points of a brick, as bits.

use glam::UVec3;

use super::solid::Solid;

/// Cells along a side of a brick.
pub const SIDE: u32 = 32;
const POINTS: usize = SIDE as usize + 1;
const FULL_ROW: u64 = (1 << POINTS) - 1;

/// By z and y, a bit for each solid point along x. The points on a brick's sides are also in its
/// neighbours.
#[derive(Clone)]
pub struct Signs([[u64; POINTS]; POINTS]);

impl Signs {
    /// The signs of `count` bricks in a line along x, whose first row is at `y` and `z`.
    pub fn of_line(solid: &Solid, y: u32, z: u32, count: u32) -> Vec<Self> {
        let mut line = vec![Self([[0; POINTS]; POINTS]); count as usize];
        for (k, z) in (z..=z + SIDE).enumerate() {
            for (j, y) in (y..=y + SIDE).enumerate() {
                for run in solid.row(y, z) {
                    let (start, end) = (u32::from(run.start), u32::from(run.end));
                    for brick in (start - 1) / SIDE..(end - 1) / SIDE + 1 {
                        let from =
                            |x: u32| FULL_ROW << x.saturating_sub(brick * SIDE).min(SIDE + 1);
                        line[brick as usize].0[k][j] |= from(start) & !from(end) & FULL_ROW;
                    }
                }
            }
        }
        line
    }

    pub fn hold_surface(&self) -> bool {
        let rows = self.0.as_flattened();
        !matches!(rows[0], 0 | FULL_ROW) || rows.iter().any(|&row| row != rows[0])
    }

    /// Visits each cell with both kinds of corner, with a bit for each solid one.
    #[inline(always)]
    pub fn for_each_crossed_cell(&self, mut visit: impl FnMut(UVec3, u8)) {
        for (z, slices) in (0..).zip(self.0.windows(2)) {
            for (y, (near, far)) in (0..).zip(slices[0].windows(2).zip(slices[1].windows(2))) {
                let rows = [near[0], near[1], far[0], far[1]];
                let any = rows[0] | rows[1] | rows[2] | rows[3];
                let all = rows[0] & rows[1] & rows[2] & rows[3];
                for x in set_bits((any | any >> 1) & !(all & all >> 1) & FULL_ROW >> 1) {
                    let mask = (0..4).fold(0, |mask, row| mask | (rows[row] >> x & 3) << (2 * row));
                    visit(UVec3::new(x, y, z), mask as u8);
                }
            }
        }
    }

    /// Visits each edge along `AXIS` with one solid end, with whether that is its start.
    #[inline(always)]
    pub fn for_each_crossed_edge<const AXIS: usize>(&self, mut visit: impl FnMut(UVec3, bool)) {
        let step = UVec3::AXES[AXIS];
        for z in 0..SIDE + 1 - step.z {
            for y in 0..SIDE + 1 - step.y {
                let row = self.0[z as usize][y as usize];
                let next = self.0[(z + step.z) as usize][(y + step.y) as usize] >> step.x;
                for x in set_bits((row ^ next) & FULL_ROW >> step.x) {
                    visit(UVec3::new(x, y, z), row >> x & 1 == 1);
                }
            }
        }
    }
}

#[inline(always)]
fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
