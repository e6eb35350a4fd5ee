//! The plan for walking down a tile's rows. Every slice follows the same plan.

use std::ops::Range;

use super::axis::Coordinate;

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

/// One row of voxels.
pub struct Row {
    /// The crossings made on reaching the row, the coarsest octave first.
    pub crossings: Range<usize>,
    /// The fraction in the finest octave.
    pub t: f32,
}

/// One octave's `fade(t)` and `fade(t) * t` on one row.
pub struct Fades {
    pub fade: f32,
    pub fade_t: f32,
}

pub struct Band {
    pub rows: Vec<Row>,
    pub crossings: Vec<Crossing>,
    /// For each row and octave.
    pub fades: Vec<Fades>,
    /// For each octave, the whole y values that the rows lie between, in the order of use.
    pub lattice_rows: Vec<Vec<i64>>,
}

impl Band {
    /// How many lattice rows, over all octaves, each further row of voxels brings in.
    pub fn lattice_rows_per_row(scale: f64, octaves: usize) -> f64 {
        // Walking backwards, no cell is adjacent to the last in the sense of `Crossing`.
        let finest = scale.abs() * if scale < 0.0 { 2.0 } else { 1.0 };
        (0..octaves)
            .map(|octave| (finest / (1_u64 << octave) as f64).min(2.0))
            .sum()
    }

    #[inline(always)]
    pub fn new(ys: Range<usize>, scale: f64, octaves: usize) -> Self {
        let mut band = Self {
            rows: Vec::with_capacity(ys.len()),
            crossings: Vec::with_capacity(ys.len() + octaves),
            fades: Vec::with_capacity(ys.len() * octaves),
            lattice_rows: vec![Vec::new(); octaves],
        };
        let mut previous = None;
        for y in ys {
            let y = Coordinate::of_voxel(y, scale);
            band.push_row(y, previous);
            previous = Some(y);
        }
        band
    }

    #[inline(always)]
    fn push_row(&mut self, y: Coordinate, previous: Option<Coordinate>) {
        let first_crossing = self.crossings.len();
        for (octave, lattice_rows) in self.lattice_rows.iter_mut().enumerate().rev() {
            let cell = y.in_octave(octave).cell;
            if previous.is_some_and(|previous| previous.in_octave(octave).cell == cell) {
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
        for octave in 0..self.lattice_rows.len() {
            let y = y.in_octave(octave);
            self.fades.push(Fades {
                fade: y.fade() as f32,
                fade_t: (y.fade() * y.fraction()) as f32,
            });
        }
        self.rows.push(Row {
            crossings: first_crossing..self.crossings.len(),
            t: y.fraction() as f32,
        });
    }
}
