//! The plan for walking down a tile's rows. Every slice follows the same plan.

use std::ops::Range;

use smallvec::{SmallVec, smallvec};

use super::axis::{Coordinate, FREQUENCIES, run_length};
use super::curve::{self, Expansion};
use super::grid::Grid;
use super::span::Weights;

/// The most rows that are summed at once from the spans.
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

/// Some rows of voxels that lie in the same cell of every octave.
pub struct Run {
    /// The crossings made on reaching the first row, the coarsest octave first.
    pub crossings: Range<usize>,
    pub rows: usize,
    pub method: Method,
}

/// How the rows of a run are summed.
pub enum Method {
    /// From the spans, with the band's weights from this one on.
    Spans { first_weight: usize },
    /// From a curve of `len` rows, of which the first `skipped` lie above the band.
    Curve {
        first_expansion: usize,
        skipped: usize,
        len: usize,
    },
}

pub struct Band {
    pub first_y: usize,
    pub runs: Vec<Run>,
    pub crossings: Vec<Crossing>,
    /// For each run of spans, and within it for each octave and row.
    pub weights: Vec<Weights>,
    /// For each curve and octave.
    pub expansions: Vec<Expansion>,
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
    pub fn new(grid: &Grid, ys: Range<usize>, longest_run: usize) -> Self {
        let (scale, octaves) = (grid.scale[1], grid.octaves);
        let mut band = Self {
            first_y: ys.start,
            runs: Vec::with_capacity(ys.len()),
            crossings: Vec::with_capacity(ys.len() + octaves),
            weights: Vec::with_capacity(ys.len() * octaves),
            expansions: Vec::new(),
            lattice_rows: smallvec![SmallVec::new(); octaves],
        };
        let mut previous_cell = None;
        let mut y = ys.start;
        while y < ys.end {
            let first = Coordinate::of_voxel(y, scale);
            let crossings = band.push_crossings(previous_cell.replace(first.cell), first.cell);
            let (rows, method);
            if let Some(curve) = curve::rows_around(y, grid.height, scale, octaves) {
                rows = curve.end.min(ys.end) - y;
                method = Method::Curve {
                    first_expansion: band.expansions.len(),
                    skipped: y - curve.start,
                    len: curve.len(),
                };
                for octave in 0..octaves {
                    band.expansions.push(Expansion::new(&curve, scale, octave));
                }
            } else {
                // A curve may begin at the next multiple.
                let end = ys.end.min((y + 1).next_multiple_of(curve::MAX_ROWS));
                rows = run_length(y..end, scale, longest_run);
                method = Method::Spans {
                    first_weight: band.weights.len(),
                };
                for octave in 0..octaves {
                    band.weights.extend((y..y + rows).map(
                        #[inline(always)]
                        |y| Weights::at(Coordinate::of_voxel(y, scale).in_octave(octave)),
                    ));
                }
            }
            band.runs.push(Run {
                crossings,
                rows,
                method,
            });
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
