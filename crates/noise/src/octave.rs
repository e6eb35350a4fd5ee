//! The second step: blending along z, between two planes of lattice lines.

use std::iter::zip;
use std::ops::Range;
use std::slice;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::axis::{Coordinate, FREQUENCIES, SideWeights};
use super::grid::{Grid, Orientation};
use super::lattice::GRADIENT_GAIN;
use super::line::{Column, Line, LineSeed};

/// The byte value of zero noise, and also the number of levels to one unit of noise.
pub const MID_LEVEL: f32 = 127.5;

/// The most slices that are baked together.
pub const MAX_SLAB: usize = 10;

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
    /// Whether lines are stored for later slabs, or made as needed. The bytes are the same.
    keeps_lines: bool,
    /// One for each block across the tile.
    columns: SmallVec<[Column<S, V>; 1]>,
    /// For each lattice row and block.
    seeds: Vec<LineSeed<S>>,
    /// An even and an odd plane, with a line for each seed. They are empty unless lines are kept.
    planes: [Vec<[Line<S>; V]>; 2],
    /// The z of those two planes.
    kept_planes: [Option<i64>; 2],
    cell_z: i64,
    /// For each slice of the slab.
    weights_z: SmallVec<[[SideWeights<f32>; 2]; MAX_SLAB]>,
}

impl<S: Simd, const V: usize> Octave<S, V> {
    /// From this many cells a slice on, lines are too rarely used again to be worth storing. With
    /// shuffles of 64 bytes they are cheaper to make.
    const SPARSE_SLICES: f64 = if S::u8s::LEN == 64 { 1.0 } else { 1.5 };

    /// The most memory used for each lattice row and block.
    pub fn bytes_per_edge(grid: &Grid, most_slices: usize) -> usize {
        let planes = match Self::has_thick_slabs(grid, most_slices) {
            true => 0,
            false => 2,
        };
        size_of::<LineSeed<S>>() + planes * V * size_of::<Line<S>>()
    }

    /// Whether making lines for each slab costs no more than storing them. It always costs more
    /// without shuffles of 64 bytes.
    fn has_thick_slabs(grid: &Grid, most_slices: usize) -> bool {
        const THICK_SLAB: usize = 5;
        S::u8s::LEN == 64
            && most_slices >= THICK_SLAB
            && grid.scale[2].abs() * THICK_SLAB as f64 <= 1.0
    }

    pub fn new(grid: &Grid, index: usize, most_slices: usize) -> Self {
        let share = (1_u64 << index) as f64;
        let total = ((1_u64 << grid.octaves) - 1) as f64;
        let cells_per_slice = grid.scale[2].abs() * FREQUENCIES[index];
        Self {
            index,
            strength: f64::from(MID_LEVEL) * share / total / GRADIENT_GAIN,
            orientation: grid.orientation,
            keeps_lines: grid.slices.len() > 1
                && !Self::has_thick_slabs(grid, most_slices)
                && cells_per_slice < Self::SPARSE_SLICES,
            columns: SmallVec::new(),
            seeds: Vec::new(),
            planes: Default::default(),
            kept_planes: [None; 2],
            cell_z: 0,
            weights_z: SmallVec::new(),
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
        if self.keeps_lines {
            for plane in &mut self.planes {
                plane.reserve_exact(edges.saturating_sub(plane.len()));
                plane.resize(edges, [Line::zero(simd); V]);
            }
        }
    }

    /// Moves to a slab: some slices that lie in one cell.
    #[inline(always)]
    pub fn set_slab(&mut self, simd: S, slices: Range<usize>, scale: f64) {
        self.weights_z.clear();
        for z in slices {
            let z = Coordinate::of_voxel(z, scale).in_octave(self.index);
            self.cell_z = z.cell;
            self.weights_z.push(z.weights(self.strength));
        }
        if self.keeps_lines {
            for plane in self.cell_z..self.cell_z + 2 {
                if self.kept_planes[parity(plane)].replace(plane) != Some(plane) {
                    self.fill_plane(simd, plane);
                }
            }
        }
    }

    /// Calls `visit(strip, vector, edge)` for all the edges of `blocks` at one of the lattice rows.
    ///
    /// A strip is one block in one slice. They are numbered by block, and within it by slice.
    #[inline(always)]
    pub fn edges(
        &self,
        blocks: Range<usize>,
        lattice_row: usize,
        mut visit: impl FnMut(usize, usize, Edge<S>),
    ) {
        let (near_z, far_z) = (self.cell_z, self.cell_z + 1);
        let weights_z = self.weights_z.as_slice();
        let first = lattice_row * self.columns.len() + blocks.start;
        let seeds = first..first + blocks.len();
        if self.keeps_lines {
            let near = &self.planes[parity(near_z)][seeds.clone()];
            let far = &self.planes[parity(far_z)][seeds];
            blend([near, far], weights_z, 0, &mut visit);
        } else {
            let seeds = zip(&self.columns[blocks], &self.seeds[seeds]);
            for (block, (column, seed)) in seeds.enumerate() {
                let near = column.lines(seed.gradients(self.orientation, near_z));
                let far = column.lines(seed.gradients(self.orientation, far_z));
                let planes = [slice::from_ref(&near), slice::from_ref(&far)];
                blend(planes, weights_z, block, &mut visit);
            }
        }
    }

    /// Not inlined, to leave the callers their registers. `vectorize` restores the instruction set.
    #[inline(never)]
    fn fill_plane(&mut self, simd: S, z: i64) {
        simd.vectorize(
            #[inline(always)]
            || {
                let orientation = self.orientation;
                let seeds = zip(&self.seeds, self.columns.iter().cycle());
                for (lines, (seed, column)) in zip(&mut self.planes[parity(z)], seeds) {
                    *lines = column.lines(seed.gradients(orientation, z));
                }
            },
        );
    }
}

/// Blends the lines of some blocks for each slice of a slab. A slice's weights stay in registers.
#[inline(always)]
fn blend<S: Simd, const V: usize>(
    [near, far]: [&[[Line<S>; V]]; 2],
    slices: &[[SideWeights<f32>; 2]],
    first_block: usize,
    visit: &mut impl FnMut(usize, usize, Edge<S>),
) {
    for (slice, &weights) in slices.iter().enumerate() {
        let mut strip = first_block * slices.len() + slice;
        for (near, far) in zip(near, far) {
            for v in 0..V {
                visit(strip, v, Edge::between(&near[v], &far[v], weights));
            }
            strip += slices.len();
        }
    }
}

#[inline(always)]
fn parity(z: i64) -> usize {
    (z & 1) as usize
}
