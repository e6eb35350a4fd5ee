//! Bakes a rectangle of one slice, walking down its rows.

use std::iter::zip;

use fearless_simd::prelude::*;

use super::axis::Coordinate;
use super::band::{Band, Crossing, MAX_RUN};
use super::grid::Grid;
use super::octave::{Edge, Octave};
use super::pack::MAX_VECTORS;
use super::span::{self, Span};

/// How many rows ahead the output is fetched into the cache, if rows are long.
const PREFETCH_ROWS: usize = 12;

/// The working data for a few blocks across and one band of rows down.
pub struct Tile<'a, S: Simd, const V: usize> {
    simd: S,
    grid: &'a Grid,
    block_starts: &'a [usize],
    octaves: Vec<Octave<S, V>>,
    /// For each block: a span for each octave, and then a flat one.
    spans: Vec<[Span<S>; V]>,
}

impl<'a, S: Simd, const V: usize> Tile<'a, S, V> {
    /// The sums of a run must fit in registers. AVX-512 has 32, and the other x86 levels 16.
    pub const LONGEST_RUN: usize = {
        let rows = if S::f32s::LEN == 16 { 20 } else { 12 } / V;
        if rows < MAX_RUN { rows } else { MAX_RUN }
    };

    pub fn new(simd: S, grid: &'a Grid) -> Self {
        Self {
            simd,
            grid,
            block_starts: &[],
            octaves: (0..grid.octaves)
                .map(|index| Octave::new(grid, index))
                .collect(),
            spans: Vec::new(),
        }
    }

    #[inline(always)]
    pub fn set_columns(&mut self, block_starts: &'a [usize], scale: f64) {
        self.block_starts = block_starts;
        for octave in &mut self.octaves {
            octave.set_columns(self.simd, block_starts, scale);
        }
        let spans = block_starts.len() * (self.octaves.len() + 1);
        self.spans.resize(spans, [Span::flat(self.simd); V]);
    }

    #[inline(always)]
    pub fn set_band(&mut self, band: &Band) {
        for (octave, lattice_rows) in self.octaves.iter_mut().zip(&band.lattice_rows) {
            octave.set_lattice_rows(self.simd, lattice_rows);
        }
    }

    /// Fills the tile in the slice at `z`. `bytes` begins with the band's first row.
    #[inline(always)]
    pub fn bake_slice(&mut self, z: Coordinate, band: &Band, bytes: &mut [u8]) {
        for octave in &mut self.octaves {
            octave.set_slice(self.simd, z);
        }
        self.walk(band, bytes);
    }

    /// Not inlined, so that the hot loops have the registers to themselves. `vectorize` restores
    /// the instruction set.
    #[inline(never)]
    fn walk(&mut self, band: &Band, bytes: &mut [u8]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut row = 0;
                for run in &band.runs {
                    for crossing in &band.crossings[run.crossings.clone()] {
                        self.cross(crossing);
                    }
                    let bytes = &mut bytes[row * self.grid.row_stride..];
                    // `min` lets the compiler drop the arms that this level never takes.
                    match run.rows.min(Self::LONGEST_RUN) {
                        1 => self.bake_run::<1>(band, row, bytes),
                        2 => self.bake_run::<2>(band, row, bytes),
                        3 => self.bake_run::<3>(band, row, bytes),
                        4 => self.bake_run::<4>(band, row, bytes),
                        5 => self.bake_run::<5>(band, row, bytes),
                        6 => self.bake_run::<6>(band, row, bytes),
                        7 => self.bake_run::<7>(band, row, bytes),
                        8 => self.bake_run::<8>(band, row, bytes),
                        9 => self.bake_run::<9>(band, row, bytes),
                        _ => self.bake_run::<MAX_RUN>(band, row, bytes),
                    }
                    row += run.rows;
                }
            },
        );
    }

    /// Replaces one octave's spans with those of the cell that it enters.
    #[inline(always)]
    fn cross(&mut self, crossing: &Crossing) {
        let stride = self.octaves.len() + 1;
        let octave = &mut self.octaves[crossing.octave];
        let weights = octave.weights_z;
        if !crossing.is_adjacent {
            let lines = octave.lines(self.simd, crossing.far_row - 1);
            for (spans, (near, far)) in zip(self.spans.chunks_exact_mut(stride), lines) {
                for (v, span) in spans[crossing.octave].iter_mut().enumerate() {
                    span.far = Edge::between(&near[v], &far[v], weights);
                }
            }
        }
        let lines = octave.lines(self.simd, crossing.far_row);
        let mut at = crossing.octave;
        for (near, far) in lines {
            let [spans, parents] = self.spans[at..]
                .first_chunk_mut()
                .expect("the flat spans follow the coarsest octave's");
            for (v, span) in spans.iter_mut().enumerate() {
                let edge = Edge::between(&near[v], &far[v], weights);
                *span = Span::between(span.far, edge, &parents[v], crossing.start_in_parent);
            }
            at += stride;
        }
    }

    #[inline(always)]
    fn bake_run<const ROWS: usize>(&self, band: &Band, first_row: usize, bytes: &mut [u8]) {
        let Grid {
            width, row_stride, ..
        } = *self.grid;
        let (mut spans, octaves) = (self.spans.as_slice(), self.octaves.len());
        let weights = &band.weights[first_row * octaves..].as_chunks::<ROWS>().0[..octaves];
        for &x in self.block_starts {
            let of_block;
            (of_block, spans) = spans.split_at(octaves + 1);
            let sums = span::sum(self.simd, &of_block[..octaves], weights);
            for (row, sum) in sums.iter().enumerate() {
                let voxels = &mut bytes[row * row_stride + x..];
                if V == MAX_VECTORS {
                    prefetch(voxels.as_ptr().wrapping_add(PREFETCH_ROWS * row_stride));
                }
                sum.store(voxels, width);
            }
        }
    }
}

/// Hints that `address` is about to be written. The processor ignores it on write-combined memory.
#[inline(always)]
fn prefetch(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        // SAFETY: every x86-64 processor has SSE, and a prefetch cannot fault at any address.
        unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = address;
}
