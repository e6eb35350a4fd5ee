//! The first step: blending along x, on a line of the lattice (whole y and z).

use fearless_simd::prelude::*;

use super::axis::{Coordinate, SideWeights};
use super::block::{Block, MAX_LEN};
use super::grid::Orientation;
use super::lattice::{Axis, Gradients, Hashes};
use super::pack;

/// One octave's view of a block's x coordinates: the near and far side of each voxel's cell.
pub struct Column<S: Simd, const V: usize> {
    hashes: [Hashes<S>; 2],
    weights: [SideWeights<Block<S, V>>; 2],
}

/// As much of the hashing for a column and a whole y as is the same in every plane.
pub struct LineSeed<S: Simd> {
    hashes: [Hashes<S>; 2],
    y: i64,
}

/// The noise on a lattice line, and its slopes away from the line, for one vector of voxels.
#[derive(Clone, Copy)]
pub struct Line<S: Simd> {
    pub value: S::f32s,
    pub slope_y: S::f32s,
    pub slope_z: S::f32s,
}

impl<S: Simd> Line<S> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self {
            value: zero,
            slope_y: zero,
            slope_z: zero,
        }
    }
}

impl<S: Simd, const V: usize> Column<S, V> {
    #[inline(always)]
    pub fn new(simd: S, first_x: usize, scale: f64, octave: usize) -> Self {
        // Plain arrays, so that the compiler vectorises the loop.
        let mut cells = [0; MAX_LEN];
        let mut values = [[0.0; MAX_LEN]; 2];
        let mut slopes = [[0.0; MAX_LEN]; 2];
        for slot in 0..Block::<S, V>::LEN {
            let voxel = pack::voxel_of::<S, V>(slot / S::f32s::LEN, slot % S::f32s::LEN);
            let x = Coordinate::of_voxel(first_x + voxel, scale).in_octave(octave);
            let [near, far] = x.weights(1.0);
            cells[slot] = x.cell as u8;
            [values[0][slot], values[1][slot]] = [near.value, far.value];
            [slopes[0][slot], slopes[1][slot]] = [near.slope, far.slope];
        }
        let weights = [
            SideWeights {
                value: Block::load(simd, &values[0]),
                slope: Block::load(simd, &slopes[0]),
            },
            SideWeights {
                value: Block::load(simd, &values[1]),
                slope: Block::load(simd, &slopes[1]),
            },
        ];
        let cells = cells.as_slice();
        let hashes = [Hashes::of_x(simd, cells, 0), Hashes::of_x(simd, cells, 1)];
        Self { hashes, weights }
    }

    #[inline(always)]
    pub fn seed(&self, orientation: Orientation, y: i64) -> LineSeed<S> {
        let [near, far] = self.hashes;
        let hashes = match orientation {
            Orientation::Upright => [near.with_y(y), far.with_y(y)],
            // This y is the volume's z, which the hash takes last.
            Orientation::Transposed => [near, far],
        };
        LineSeed { hashes, y }
    }

    /// Blends the gradients on either side of each voxel.
    #[inline(always)]
    pub fn lines(&self, [near, far]: [Gradients<S>; 2]) -> [Line<S>; V] {
        let [to_near, to_far] = &self.weights;
        let mut lines = [Line::zero(to_near.value.0[0].token()); V];
        for (v, line) in lines.iter_mut().enumerate() {
            line.value = near.along(Axis::X, v).mul_add(
                to_near.slope.0[v],
                far.along(Axis::X, v) * to_far.slope.0[v],
            );
            line.slope_y = near.along(Axis::Y, v).mul_add(
                to_near.value.0[v],
                far.along(Axis::Y, v) * to_far.value.0[v],
            );
            line.slope_z = near.along(Axis::Z, v).mul_add(
                to_near.value.0[v],
                far.along(Axis::Z, v) * to_far.value.0[v],
            );
        }
        lines
    }
}

impl<S: Simd> LineSeed<S> {
    /// The gradients at the lattice points on either side of each voxel, in the plane `z`.
    #[inline(always)]
    pub fn gradients(&self, orientation: Orientation, z: i64) -> [Gradients<S>; 2] {
        let [near, far] = self.hashes;
        match orientation {
            Orientation::Upright => [near.gradients(z), far.gradients(z)],
            Orientation::Transposed => [
                near.with_y(z).transposed_gradients(self.y),
                far.with_y(z).transposed_gradients(self.y),
            ],
        }
    }
}
