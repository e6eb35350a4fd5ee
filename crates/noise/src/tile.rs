//! Bakes a rectangle of a few slices at once, walking down its rows.

use std::hint::black_box;
use std::iter::zip;
use std::ops::Range;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::band::{Band, Crossing, MAX_RUN, Method};
use super::block::Block;
use super::curve::{Curve, Expansion};
use super::grid::Grid;
use super::octave::Octave;
use super::parts::even_parts;
use super::span::{self, Span, Weights};

/// How many rows ahead the output is fetched into the cache, if rows are long.
const PREFETCH_ROWS: usize = 12;

/// The working data for a few blocks across and one band of rows down.
pub struct Tile<'a, S: Simd, const V: usize> {
    simd: S,
    grid: &'a Grid,
    block_starts: &'a [usize],
    octaves: Vec<Octave<S, V>>,
    /// The most strips that are walked together. A strip is one block in one slice.
    most_strips: usize,
    /// For each octave a span for each strip, and then as many flat ones.
    spans: Vec<[Span<S>; V]>,
    /// Where each strip of the walk begins, on the band's first row.
    offsets: SmallVec<[usize; 16]>,
}

impl<'a, S: Simd, const V: usize> Tile<'a, S, V> {
    /// The sums of a run must fit in registers. AVX-512 has 32, and the other x86 levels 16.
    pub const LONGEST_RUN: usize = {
        let rows = if S::f32s::LEN == 16 { 20 } else { 12 } / V;
        if rows < MAX_RUN { rows } else { MAX_RUN }
    };

    #[inline(always)]
    pub fn new(simd: S, grid: &'a Grid, most_strips: usize, most_slices: usize) -> Self {
        Self {
            simd,
            grid,
            block_starts: &[],
            octaves: (0..grid.octaves)
                .map(|index| Octave::new(grid, index, most_slices))
                .collect(),
            most_strips,
            spans: vec![[Span::flat(simd); V]; (grid.octaves + 1) * most_strips],
            offsets: SmallVec::new(),
        }
    }

    #[inline(always)]
    pub fn set_columns(&mut self, block_starts: &'a [usize]) {
        self.block_starts = block_starts;
        for octave in &mut self.octaves {
            octave.set_columns(self.simd, block_starts, self.grid.scale[0]);
        }
    }

    #[inline(always)]
    pub fn set_band(&mut self, band: &Band) {
        for (octave, lattice_rows) in self.octaves.iter_mut().zip(&band.lattice_rows) {
            octave.set_lattice_rows(self.simd, lattice_rows);
        }
    }

    /// Fills the tile in a slab: some slices that lie in the same cell of every octave.
    #[inline(always)]
    pub fn bake_slab(&mut self, slices: Range<usize>, band: &Band, bytes: &mut [u8]) {
        for octave in &mut self.octaves {
            octave.set_slab(self.simd, slices.clone(), self.grid.scale[2]);
        }
        let most_blocks = self.most_strips / slices.len();
        for blocks in even_parts(0..self.block_starts.len(), most_blocks) {
            self.offsets.clear();
            for x in &self.block_starts[blocks.clone()] {
                for z in slices.clone() {
                    self.offsets.push(self.grid.offset(band.first_y, z) + x);
                }
            }
            self.walk(blocks, band, bytes);
        }
    }

    /// Not inlined, so that the hot loops have the registers to themselves. `vectorize` restores
    /// the instruction set.
    #[inline(never)]
    fn walk(&mut self, blocks: Range<usize>, band: &Band, bytes: &mut [u8]) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let mut row = 0;
                for run in &band.runs {
                    for crossing in &band.crossings[run.crossings.clone()] {
                        self.cross(blocks.clone(), crossing);
                    }
                    let bytes = &mut bytes[row * self.grid.row_stride..];
                    match run.method {
                        Method::Spans { first_weight } => {
                            self.bake_run(run.rows, &band.weights[first_weight..], bytes);
                        }
                        Method::Curve {
                            first_expansion,
                            skipped,
                            len,
                        } => {
                            let expansions = &band.expansions[first_expansion..];
                            self.bake_curve(len, skipped..skipped + run.rows, expansions, bytes);
                        }
                    }
                    row += run.rows;
                }
            },
        );
    }

    /// Replaces one octave's spans with those of the cell that it enters.
    #[inline(always)]
    fn cross(&mut self, blocks: Range<usize>, crossing: &Crossing) {
        let octave = &self.octaves[crossing.octave];
        let strips = self.most_strips;
        let (spans, parents) = self.spans[crossing.octave * strips..].split_at_mut(strips);
        let (parents, start) = (&parents[..strips], crossing.start_in_parent);
        if !crossing.is_adjacent {
            octave.edges(
                blocks.clone(),
                crossing.far_row - 1,
                #[inline(always)]
                |strip, v, edge| spans[strip][v].far = edge,
            );
        }
        octave.edges(
            blocks,
            crossing.far_row,
            #[inline(always)]
            |strip, v, edge| {
                let span = &mut spans[strip][v];
                *span = Span::between(span.far, edge, &parents[strip][v], start);
            },
        );
    }

    #[inline(always)]
    fn bake_run(&self, rows: usize, weights: &[Weights], bytes: &mut [u8]) {
        // `min` lets the compiler drop the arms that this level never takes.
        match rows.min(Self::LONGEST_RUN) {
            1 => self.bake_rows::<1>(weights, bytes),
            2 => self.bake_rows::<2>(weights, bytes),
            3 => self.bake_rows::<3>(weights, bytes),
            4 => self.bake_rows::<4>(weights, bytes),
            5 => self.bake_rows::<5>(weights, bytes),
            6 => self.bake_rows::<6>(weights, bytes),
            7 => self.bake_rows::<7>(weights, bytes),
            8 => self.bake_rows::<8>(weights, bytes),
            9 => self.bake_rows::<9>(weights, bytes),
            _ => self.bake_rows::<MAX_RUN>(weights, bytes),
        }
    }

    #[inline(always)]
    fn bake_rows<const ROWS: usize>(&self, weights: &[Weights], bytes: &mut [u8]) {
        let Grid {
            width,
            row_stride,
            octaves,
            ..
        } = *self.grid;
        let (spans, strips) = (self.spans.as_slice(), self.most_strips);
        let ahead = PREFETCH_ROWS * row_stride;
        let weights = &weights.as_chunks::<ROWS>().0[..octaves];
        for (strip, &offset) in self.offsets.iter().enumerate() {
            let sums = span::sum(self.simd, &spans[strip..], strips, weights);
            for (row, sum) in sums.iter().enumerate() {
                write(*sum, &mut bytes[row * row_stride + offset..], width, ahead);
            }
        }
    }

    /// Bakes the `wanted` rows of a curve of `len`. `bytes` begins with the first of them.
    #[inline(never)]
    fn bake_curve(
        &self,
        len: usize,
        wanted: Range<usize>,
        expansions: &[Expansion],
        bytes: &mut [u8],
    ) {
        self.simd.vectorize(
            #[inline(always)]
            || {
                let Grid {
                    width,
                    row_stride,
                    octaves,
                    ..
                } = *self.grid;
                let (simd, expansions) = (self.simd, &expansions[..octaves]);
                let last_start = (wanted.len() - 1) * row_stride;
                for (strip, &offset) in self.offsets.iter().enumerate() {
                    let curve =
                        Curve::new(simd, &self.spans[strip..], self.most_strips, expansions);
                    // The terms are best read from memory. In registers they would spill at every row.
                    let curve = black_box(&curve);
                    let bytes = &mut bytes[offset..];
                    let mut distance = S::f32s::splat(simd, (len - 1) as f32 / 2.0);
                    // The start of a row above the wanted ones wraps around, to lie past the last.
                    let [mut before, mut after] = [0, len - 1]
                        .map(|row| row.wrapping_sub(wanted.start).wrapping_mul(row_stride));
                    for _ in 0..len.div_ceil(2) {
                        for (sum, start) in zip(curve.rows_at(distance), [before, after]) {
                            if start <= last_start {
                                write(sum, &mut bytes[start..], width, len * row_stride);
                            }
                        }
                        distance -= 1.0;
                        before = before.wrapping_add(row_stride);
                        after = after.wrapping_sub(row_stride);
                    }
                }
            },
        );
    }
}

/// Stores a block, and fetches the output that lies `ahead` of it into the cache if rows are long.
#[inline(always)]
fn write<S: Simd, const V: usize>(sum: Block<S, V>, voxels: &mut [u8], width: usize, ahead: usize) {
    if V > 2 {
        prefetch(voxels.as_ptr().wrapping_add(ahead));
    }
    sum.store(voxels, width);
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
