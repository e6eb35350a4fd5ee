//! The first step: blending along x, on a line of the lattice (whole y and z).

use fearless_simd::prelude::*;

use super::axis::{Coordinate, SideWeights};
use super::block::Block;
use super::lattice::{Axis, Gradients, Hashes};

/// One octave's view of a block's x coordinates: the near and far side of each voxel's cell.
pub struct Column<S: Simd> {
    pub hashes: [Hashes<S>; 2],
    weights: [SideWeights<Block<S>>; 2],
}

/// The noise on a lattice line, and its slopes away from the line.
#[derive(Clone, Copy)]
pub struct Line<S: Simd> {
    pub value: Block<S>,
    pub slope_y: Block<S>,
    pub slope_z: Block<S>,
}

impl<S: Simd> Column<S> {
    #[inline(always)]
    pub fn new(simd: S, first_x: usize, scale: f64, octave: usize) -> Self {
        let zero = Block::splat(simd, 0.0);
        let mut weights = [SideWeights {
            value: zero,
            slope: zero,
        }; 2];
        let mut cells = S::u8s::splat(simd, 0);
        for voxel in 0..Block::<S>::LEN {
            let x = Coordinate::of_voxel(first_x + voxel, scale).in_octave(octave);
            cells[voxel] = x.cell as u8;
            for (block, side) in weights.iter_mut().zip(x.weights(1.0)) {
                block.value.set(voxel, side.value);
                block.slope.set(voxel, side.slope);
            }
        }
        let cells = cells.as_slice();
        let hashes = [Hashes::of_x(simd, cells, 0), Hashes::of_x(simd, cells, 1)];
        Self { hashes, weights }
    }

    /// Blends the gradients at the lattice points on either side of each voxel.
    #[inline(always)]
    pub fn line(&self, near: Gradients<S>, far: Gradients<S>) -> Line<S> {
        let [to_near, to_far] = &self.weights;
        Line {
            value: near
                .along(Axis::X)
                .mul_add(to_near.slope, far.along(Axis::X) * to_far.slope),
            slope_y: near
                .along(Axis::Y)
                .mul_add(to_near.value, far.along(Axis::Y) * to_far.value),
            slope_z: near
                .along(Axis::Z)
                .mul_add(to_near.value, far.along(Axis::Z) * to_far.value),
        }
    }
}
