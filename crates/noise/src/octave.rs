//! The second step: blending along z, between two planes of lattice lines.

use std::iter::zip;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::axis::{Coordinate, FREQUENCIES, SideWeights};
use super::grid::{Grid, Orientation};
use super::lattice::GRADIENT_GAIN;
use super::line::{Column, Line, LineSeed};

/// The byte value of zero noise, and also the number of levels to one unit of noise.
pub const MID_LEVEL: f32 = 127.5;

/// From this many cells a slice on, lines are too rarely used again to be worth storing.
const SPARSE_SLICES: f64 = 1.5;

/// One octave's noise where a slice meets a whole y, and its slope along y, in levels of a byte.
#[derive(Clone, Copy)]
pub struct Edge<S: Simd> {
    pub value: S::f32s,
    pub slope: S::f32s,
}

impl<S: Simd> Edge<S> {
    /// Blends the lines in the planes before and behind a slice.
    #[inline(always)]
    pub fn between(
        near: &Line<S>,
        far: &Line<S>,
        [to_near, to_far]: [SideWeights<f32>; 2],
    ) -> Self {
        let value = near
            .slope_z
            .mul_add(to_near.slope, near.value * to_near.value);
        let value = far.value.mul_add(to_far.value, value);
        Self {
            value: far.slope_z.mul_add(to_far.slope, value),
            slope: far
                .slope_y
                .mul_add(to_far.value, near.slope_y * to_near.value),
        }
    }
}

/// What one octave knows about a tile.
pub struct Octave<S: Simd, const V: usize> {
    index: usize,
    strength: f64,
    orientation: Orientation,
    /// Whether lines are stored for later slices, or made as needed. The bytes are the same.
    keeps_lines: bool,
    /// One for each block across the tile.
    columns: SmallVec<[Column<S, V>; 1]>,
    /// For each lattice row and block.
    seeds: Vec<LineSeed<S>>,
    /// An even and an odd plane: a line for each seed if lines are kept, or else for one row of seeds.
    planes: [Vec<[Line<S>; V]>; 2],
    /// The z of those two planes.
    kept_planes: [Option<i64>; 2],
    cell_z: i64,
    pub weights_z: [SideWeights<f32>; 2],
}

impl<S: Simd, const V: usize> Octave<S, V> {
    /// The most memory used for each lattice row and block.
    pub const BYTES_PER_EDGE: usize = size_of::<LineSeed<S>>() + 2 * V * size_of::<Line<S>>();

    pub fn new(grid: &Grid, index: usize) -> Self {
        let share = (1_u64 << index) as f64;
        let total = ((1_u64 << grid.octaves) - 1) as f64;
        let cells_per_slice = grid.scale[2].abs() * FREQUENCIES[index];
        Self {
            index,
            strength: f64::from(MID_LEVEL) * share / total / GRADIENT_GAIN,
            orientation: grid.orientation,
            keeps_lines: grid.slices.len() > 1 && cells_per_slice < SPARSE_SLICES,
            columns: SmallVec::new(),
            seeds: Vec::new(),
            planes: Default::default(),
            kept_planes: [None; 2],
            cell_z: 0,
            weights_z: [SideWeights {
                value: 0.0,
                slope: 0.0,
            }; 2],
        }
    }

    #[inline(always)]
    pub fn set_columns(&mut self, simd: S, block_starts: &[usize], scale: f64) {
        self.columns.clear();
        self.columns.reserve_exact(block_starts.len());
        for &x in block_starts {
            self.columns.push(Column::new(simd, x, scale, self.index));
        }
    }

    #[inline(always)]
    pub fn set_lattice_rows(&mut self, simd: S, lattice_rows: &[i64]) {
        let edges = lattice_rows.len() * self.columns.len();
        self.seeds.clear();
        self.seeds.reserve_exact(edges);
        for &y in lattice_rows {
            for column in &self.columns {
                self.seeds.push(column.seed(self.orientation, y));
            }
        }
        self.kept_planes = [None; 2];
        let lines = if self.keeps_lines {
            edges
        } else {
            self.columns.len()
        };
        for plane in &mut self.planes {
            plane.reserve_exact(lines.saturating_sub(plane.len()));
            plane.resize(lines, [Line::zero(simd); V]);
        }
    }

    #[inline(always)]
    pub fn set_slice(&mut self, simd: S, z: Coordinate) {
        let z = z.in_octave(self.index);
        self.cell_z = z.cell;
        self.weights_z = z.weights(self.strength);
        if self.keeps_lines {
            for plane in z.cell..z.cell + 2 {
                if self.kept_planes[parity(plane)].replace(plane) != Some(plane) {
                    self.fill_plane(simd, plane, 0);
                }
            }
        }
    }

    /// The lines across the tile at one of the lattice rows, before and behind the current slice.
    #[inline(always)]
    pub fn lines(
        &mut self,
        simd: S,
        lattice_row: usize,
    ) -> impl Iterator<Item = (&[Line<S>; V], &[Line<S>; V])> {
        let (blocks, near, far) = (self.columns.len(), self.cell_z, self.cell_z + 1);
        let mut first = lattice_row * blocks;
        if !self.keeps_lines {
            self.fill_plane(simd, near, first);
            self.fill_plane(simd, far, first);
            first = 0;
        }
        let row = |z| &self.planes[parity(z)][first..][..blocks];
        zip(row(near), row(far))
    }

    /// Not inlined, to leave the callers their registers. `vectorize` restores the instruction set.
    #[inline(never)]
    fn fill_plane(&mut self, simd: S, z: i64, first_seed: usize) {
        simd.vectorize(
            #[inline(always)]
            || {
                let columns = self.columns.iter().cycle();
                let seeds = zip(&self.seeds[first_seed..], columns);
                for (lines, (seed, column)) in zip(&mut self.planes[parity(z)], seeds) {
                    column.blend(self.orientation, seed, z, lines);
                }
            },
        );
    }
}

#[inline(always)]
fn parity(z: i64) -> usize {
    (z & 1) as usize
}
