//! The plan for walking down a tile's rows. Every slice follows the same plan.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::axis::{Coordinate, FREQUENCIES};

/// The most rows that are summed at once.
pub const MAX_RUN: usize = 10;

/// An octave moving into another cell along y.
pub struct Crossing {
    pub octave: usize,
    /// The cell's far side, as an index into the octave's lattice rows. The near side is one less.
    pub far_row: usize,
    /// Whether the near side is the far side of the cell just left.
    pub is_adjacent: bool,
    /// Where the cell begins within the next coarser octave's cell: 0 or 0.5.
    pub start_in_parent: f32,
}

/// A few rows of voxels that lie in the same cell of every octave.
pub struct Run {
    /// The crossings made on reaching the first row, the coarsest octave first.
    pub crossings: Range<usize>,
    pub rows: usize,
}

/// One octave's `t`, `fade(t)` and `fade(t) * t` on one row.
pub struct Weights {
    pub t: f32,
    pub fade: f32,
    pub fade_t: f32,
}

impl Weights {
    #[inline(always)]
    fn at(y: Coordinate) -> Self {
        Self {
            t: y.fraction() as f32,
            fade: y.fade() as f32,
            fade_t: (y.fade() * y.fraction()) as f32,
        }
    }
}

pub struct Band {
    pub first_y: usize,
    pub runs: Vec<Run>,
    pub crossings: Vec<Crossing>,
    /// For each run, and within it for each octave and row.
    pub weights: Vec<Weights>,
    /// For each octave, the whole y values that the rows lie between, in the order of use.
    pub lattice_rows: SmallVec<[SmallVec<[i64; 8]>; 4]>,
}

impl Band {
    /// How many lattice rows, over all octaves, each further row of voxels brings in.
    pub fn lattice_rows_per_row(scale: f64, octaves: usize) -> f64 {
        // Walking backwards, no cell is adjacent to the last in the sense of `Crossing`.
        let finest = scale.abs() * if scale < 0.0 { 2.0 } else { 1.0 };
        FREQUENCIES[..octaves]
            .iter()
            .map(|frequency| (finest * frequency).min(2.0))
            .sum()
    }

    #[inline(always)]
    pub fn new(ys: Range<usize>, scale: f64, octaves: usize, longest_run: usize) -> Self {
        let mut band = Self {
            first_y: ys.start,
            runs: Vec::with_capacity(ys.len()),
            crossings: Vec::with_capacity(ys.len() + octaves),
            weights: Vec::with_capacity(ys.len() * octaves),
            lattice_rows: smallvec![SmallVec::new(); octaves],
        };
        let mut previous_cell = None;
        let mut y = ys.start;
        while y < ys.end {
            let first = Coordinate::of_voxel(y, scale);
            let crossings = band.push_crossings(previous_cell.replace(first.cell), first.cell);
            let most_rows = (longest_run + 2).min(ys.end - y);
            let mut rows = 1;
            while rows < most_rows && Coordinate::of_voxel(y + rows, scale).cell == first.cell {
                rows += 1;
            }
            // A run of one row is slow, so leave two for the next.
            rows = if rows == longest_run + 1 {
                rows.div_ceil(2)
            } else {
                rows.min(longest_run)
            };

            for octave in 0..octaves {
                band.weights.extend((y..y + rows).map(
                    #[inline(always)]
                    |y| Weights::at(Coordinate::of_voxel(y, scale).in_octave(octave)),
                ));
            }
            band.runs.push(Run { crossings, rows });
            y += rows;
        }
        band
    }

    /// Records the move between two cells of the finest octave.
    #[inline(always)]
    fn push_crossings(&mut self, from: Option<i64>, to: i64) -> Range<usize> {
        let first = self.crossings.len();
        for (octave, lattice_rows) in self.lattice_rows.iter_mut().enumerate().rev() {
            let cell = to >> octave;
            if from.is_some_and(|from| from >> octave == cell) {
                continue;
            }
            let is_adjacent = lattice_rows.last() == Some(&cell);
            if !is_adjacent {
                lattice_rows.push(cell);
            }
            lattice_rows.push(cell + 1);
            self.crossings.push(Crossing {
                octave,
                far_row: lattice_rows.len() - 1,
                is_adjacent,
                start_in_parent: (cell & 1) as f32 * 0.5,
            });
        }
        first..self.crossings.len()
    }
}
