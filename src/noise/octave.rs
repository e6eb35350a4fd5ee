//! The second step: blending along z, between two planes of lattice lines.

use fearless_simd::prelude::*;

use smallvec::SmallVec;

use super::axis::{Coordinate, FREQUENCIES, SideWeights};
use super::block::Block;
use super::grid::{Grid, Orientation};
use super::lattice::GRADIENT_GAIN;
use super::line::{Column, Line, LineSeed};

/// The byte value of zero noise, and also the number of levels to one unit of noise.
pub const MID_LEVEL: f32 = 127.5;

/// From this many cells a slice on, lines are too rarely used again to be worth storing.
const SPARSE_SLICES: f64 = 1.5;

/// One octave's noise where a slice meets a whole y, and its slope along y, in levels of a byte.
#[derive(Clone, Copy)]
pub struct Edge<S: Simd, const V: usize> {
    pub value: Block<S, V>,
    pub slope: Block<S, V>,
}

impl<S: Simd, const V: usize> Edge<S, V> {
    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        let zero = Block::splat(simd, 0.0);
        Self {
            value: zero,
            slope: zero,
        }
    }
}

/// What one octave knows about a tile.
pub struct Octave<S: Simd, const V: usize> {
    index: usize,
    strength: f64,
    orientation: Orientation,
    keeps_lines: bool,
    /// One for each block across the tile.
    columns: SmallVec<[Column<S, V>; 1]>,
    /// For each lattice row and block.
    seeds: Vec<LineSeed<S>>,
    /// For each seed, if lines are kept: its line in an even and in an odd plane.
    lines: Vec<[Line<S, V>; 2]>,
    /// The z of those two planes.
    kept_planes: [Option<i64>; 2],
    cell_z: i64,
    weights_z: [SideWeights<f32>; 2],
}

impl<S: Simd, const V: usize> Octave<S, V> {
    /// The most memory used for each lattice row and block.
    pub const BYTES_PER_EDGE: usize = size_of::<LineSeed<S>>() + 2 * size_of::<Line<S, V>>();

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
            lines: Vec::new(),
            kept_planes: [None; 2],
            cell_z: 0,
            weights_z: [SideWeights {
                value: 0.0,
                slope: 0.0,
            }; 2],
        }
    }

    /// Whether lines are stored for later slices, or made as needed. The bytes are the same.
    #[inline(always)]
    pub fn keeps_lines(&self) -> bool {
        self.keeps_lines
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
            self.lines
                .reserve_exact(edges.saturating_sub(self.lines.len()));
            while self.lines.len() < edges {
                self.lines.push([Line::zero(simd); 2]);
            }
        }
    }

    #[inline(always)]
    pub fn set_slice(&mut self, z: Coordinate) {
        let z = z.in_octave(self.index);
        self.cell_z = z.cell;
        self.weights_z = z.weights(self.strength);
        if self.keeps_lines {
            for plane in z.cell..z.cell + 2 {
                self.keep_plane(plane);
            }
        }
    }

    #[inline(always)]
    fn keep_plane(&mut self, z: i64) {
        if self.kept_planes[parity(z)].replace(z) == Some(z) {
            return;
        }
        let columns = self.columns.iter().cycle();
        for ((lines, seed), column) in self.lines.iter_mut().zip(&self.seeds).zip(columns) {
            lines[parity(z)] = column.line(self.orientation, seed, z);
        }
    }

    /// The edge of the current slice at one of the lattice rows.
    ///
    /// `KEEPS_LINES` is [`keeps_lines`](Self::keeps_lines), decided outside the caller's loop.
    #[inline(always)]
    pub fn edge<const KEEPS_LINES: bool>(
        &self,
        simd: S,
        lattice_row: usize,
        block: usize,
    ) -> Edge<S, V> {
        let index = lattice_row * self.columns.len() + block;
        let mut edge = Edge::zero(simd);
        // One side at a time: both lines at once would not fit in the registers.
        for (side, weights) in self.weights_z.iter().enumerate() {
            let z = self.cell_z + side as i64;
            let line = if KEEPS_LINES {
                self.lines[index][parity(z)]
            } else {
                self.columns[block].line(self.orientation, &self.seeds[index], z)
            };
            let value_weight = Block::splat(simd, weights.value);
            let slope_weight = Block::splat(simd, weights.slope);
            edge.value = line.value.mul_add(value_weight, edge.value);
            edge.value = line.slope_z.mul_add(slope_weight, edge.value);
            edge.slope = line.slope_y.mul_add(value_weight, edge.slope);
        }
        edge
    }
}

#[inline(always)]
fn parity(z: i64) -> usize {
    (z & 1) as usize
}
