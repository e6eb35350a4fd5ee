//! The second step: blending along z, between two planes of lattice lines.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Volume;
use super::axis::{Coordinate, SideWeights};
use super::block::Block;
use super::lattice::{GRADIENT_GAIN, Hashes};
use super::line::{Column, Line};

/// The byte value of zero noise, and also the number of levels to one unit of noise.
pub const MID_LEVEL: f32 = 127.5;

/// One octave's noise where a slice meets a whole y, and its slope along y, in levels of a byte.
#[derive(Clone, Copy)]
pub struct Edge<S: Simd> {
    pub value: Block<S>,
    pub slope: Block<S>,
}

/// What one octave knows about a tile. It is reused by all the slices in one cell along z.
pub struct Octave<S: Simd> {
    index: usize,
    strength: f64,
    /// One for each block across the tile.
    columns: Vec<Column<S>>,
    /// For each lattice row and block, the hashes of x and y on both sides of the cell.
    hashes: Vec<[Hashes<S>; 2]>,
    /// For each lattice row and block, the lines on the near and the far side of `cell_z`.
    planes: [Vec<Line<S>>; 2],
    cell_z: Option<i64>,
    weights_z: [SideWeights<f32>; 2],
}

impl<S: Simd> Octave<S> {
    /// The memory kept for each lattice row and block.
    pub const BYTES_PER_EDGE: usize = 2 * (size_of::<Hashes<S>>() + size_of::<Line<S>>());

    pub fn new(volume: &Volume, index: usize) -> Self {
        let share = (1_u64 << index) as f64;
        let total = ((1_u64 << volume.octaves) - 1) as f64;
        Self {
            index,
            strength: f64::from(MID_LEVEL) * share / total / GRADIENT_GAIN,
            columns: Vec::new(),
            hashes: Vec::new(),
            planes: [Vec::new(), Vec::new()],
            cell_z: None,
            weights_z: [SideWeights {
                value: 0.0,
                slope: 0.0,
            }; 2],
        }
    }

    #[inline(always)]
    pub fn set_columns(&mut self, simd: S, xs: Range<usize>, scale: f64) {
        self.columns.clear();
        self.columns
            .reserve_exact(xs.len().div_ceil(Block::<S>::LEN));
        for x in xs.step_by(Block::<S>::LEN) {
            self.columns.push(Column::new(simd, x, scale, self.index));
        }
    }

    #[inline(always)]
    pub fn set_lattice_rows(&mut self, simd: S, lattice_rows: &[i64]) {
        let edges = lattice_rows.len() * self.columns.len();
        self.hashes.clear();
        self.hashes.reserve_exact(edges);
        for &y in lattice_rows {
            for Column {
                hashes: [near, far],
                ..
            } in &self.columns
            {
                self.hashes.push([near.with_y(y), far.with_y(y)]);
            }
        }
        let zero = Block::splat(simd, 0.0);
        for plane in &mut self.planes {
            plane.reserve_exact(edges.saturating_sub(plane.len()));
            plane.resize(
                edges,
                Line {
                    value: zero,
                    slope_y: zero,
                    slope_z: zero,
                },
            );
        }
        self.cell_z = None;
    }

    #[inline(always)]
    pub fn set_slice(&mut self, z: Coordinate) {
        let z = z.in_octave(self.index);
        self.weights_z = z.weights(self.strength);
        let stale_sides = match self.cell_z.replace(z.cell) {
            Some(previous) if previous == z.cell => return,
            Some(previous) if previous + 1 == z.cell => {
                self.planes.swap(0, 1);
                1..2
            }
            _ => 0..2,
        };
        for side in stale_sides {
            self.fill_plane(side, z.cell + side as i64);
        }
    }

    #[inline(always)]
    fn fill_plane(&mut self, side: usize, z: i64) {
        let blocks = self.columns.len();
        let rows = self.planes[side].chunks_exact_mut(blocks);
        for (lines, hashes) in rows.zip(self.hashes.chunks_exact(blocks)) {
            for ((line, [near, far]), column) in lines.iter_mut().zip(hashes).zip(&self.columns) {
                *line = column.line(near.gradients(z), far.gradients(z));
            }
        }
    }

    /// The edge of the current slice at one of the lattice rows.
    #[inline(always)]
    pub fn edge(&self, simd: S, lattice_row: usize, block: usize) -> Edge<S> {
        let index = lattice_row * self.columns.len() + block;
        let (near, far) = (&self.planes[0][index], &self.planes[1][index]);
        let [to_near, to_far] = self.weights_z;
        let near_value = Block::splat(simd, to_near.value);
        let far_value = Block::splat(simd, to_far.value);
        let value = near.value.mul_add(near_value, far.value * far_value);
        let value = near
            .slope_z
            .mul_add(Block::splat(simd, to_near.slope), value);
        Edge {
            value: far.slope_z.mul_add(Block::splat(simd, to_far.slope), value),
            slope: near.slope_y.mul_add(near_value, far.slope_y * far_value),
        }
    }
}
