//! Bakes one job, in tiles whose working data stays in the cache.

use std::ops::Range;

use fearless_simd::prelude::*;

use super::Volume;
use super::axis::Coordinate;
use super::band::{Band, Crossing};
use super::block::Block;
use super::jobs::Job;
use super::octave::Octave;
use super::span::Span;

/// Keeps the spans in the first-level cache.
const MAX_TILE_WIDTH: usize = 256;
const MAX_TILE_HEIGHT: usize = 512;
/// Keeps the lattice lines in the second-level cache.
const LATTICE_BYTES: usize = 384 << 10;

/// Cuts the job's rows into tiles, and takes each tile through all the job's slices.
#[inline(always)]
pub fn bake_job<S: Simd>(simd: S, volume: &Volume, job: Job) {
    let width = volume.size[0] as usize;
    let [scale_x, scale_y, scale_z] = volume.scale;
    let octaves = volume.octaves as usize;
    let tile_width = even_step(width, MAX_TILE_WIDTH).next_multiple_of(Block::<S>::LEN);
    let row_bytes = tile_width / Block::<S>::LEN * Octave::<S>::BYTES_PER_EDGE;
    let affordable_rows =
        (LATTICE_BYTES / row_bytes) as f64 / Band::lattice_rows_per_row(scale_y, octaves);
    let tile_height = even_step(
        job.rows.len(),
        (affordable_rows as usize).clamp(1, MAX_TILE_HEIGHT),
    );

    let mut tile = Tile::new(simd, volume);
    // Right to left, because the last block of a row spills into the start of the next row.
    for xs in steps(0..width, tile_width).rev() {
        tile.set_columns(xs.clone(), scale_x);
        for ys in steps(job.rows.clone(), tile_height) {
            let band = Band::new(ys.clone(), scale_y, octaves);
            tile.set_band(&band);
            let start = (ys.start - job.rows.start) * width + xs.start;
            let end = (ys.end - job.rows.start) * width;
            let slices = job.bytes.chunks_exact_mut(job.rows.len() * width);
            for (z, slice) in job.slices.clone().zip(slices) {
                let z = Coordinate::of_voxel(z, scale_z);
                tile.bake_slice(z, &band, width, &mut slice[start..end]);
            }
        }
    }
}

/// The step that cuts `len` into the fewest equal parts of at most `limit`.
fn even_step(len: usize, limit: usize) -> usize {
    len.div_ceil(len.div_ceil(limit))
}

fn steps(range: Range<usize>, step: usize) -> impl DoubleEndedIterator<Item = Range<usize>> {
    let end = range.end;
    range
        .step_by(step)
        .map(move |start| start..end.min(start + step))
}

struct Tile<S: Simd> {
    simd: S,
    octaves: Vec<Octave<S>>,
    /// For each block across the tile: a span for each octave, and then a flat one.
    spans: Vec<Span<S>>,
}

impl<S: Simd> Tile<S> {
    #[inline(always)]
    fn new(simd: S, volume: &Volume) -> Self {
        let octaves = (0..volume.octaves as usize).map(|index| Octave::new(volume, index));
        Self {
            simd,
            octaves: octaves.collect(),
            spans: Vec::new(),
        }
    }

    #[inline(always)]
    fn set_columns(&mut self, xs: Range<usize>, scale: f64) {
        for octave in &mut self.octaves {
            octave.set_columns(self.simd, xs.clone(), scale);
        }
        let blocks = xs.len().div_ceil(Block::<S>::LEN);
        self.spans
            .resize(blocks * (self.octaves.len() + 1), Span::flat(self.simd));
    }

    #[inline(always)]
    fn set_band(&mut self, band: &Band) {
        for (octave, lattice_rows) in self.octaves.iter_mut().zip(&band.lattice_rows) {
            octave.set_lattice_rows(self.simd, lattice_rows);
        }
    }

    /// Fills the tile in one slice. `bytes` runs from its first voxel to the end of its last row.
    #[inline(always)]
    fn bake_slice(&mut self, z: Coordinate, band: &Band, row_len: usize, bytes: &mut [u8]) {
        for octave in &mut self.octaves {
            octave.set_slice(z);
        }
        let octaves = self.octaves.len();
        for (y, row) in band.rows.iter().enumerate() {
            for crossing in &band.crossings[row.crossings.clone()] {
                self.cross(crossing);
            }
            let fades = &band.fades[y * octaves..][..octaves];
            let mut spans = self.spans.as_slice();
            let mut offset = y * row_len;
            while let Some((of_block, rest)) = spans.split_at_checked(octaves + 1) {
                let block = Span::sum(self.simd, of_block, row.t, fades);
                store::<S>(block.to_bytes(), &mut bytes[offset..]);
                spans = rest;
                offset += Block::<S>::LEN;
            }
        }
    }

    #[inline(always)]
    fn cross(&mut self, crossing: &Crossing) {
        let simd = self.simd;
        let octave = &self.octaves[crossing.octave];
        let stride = self.octaves.len() + 1;
        let (mut block, mut index) = (0, crossing.octave);
        while let Some([span, parent]) = self.spans.get_mut(index..index + 2) {
            let near = if crossing.is_adjacent {
                span.far
            } else {
                octave.edge(simd, crossing.far_row - 1, block)
            };
            let far = octave.edge(simd, crossing.far_row, block);
            *span = Span::between(simd, near, far, parent, crossing.start_in_parent);
            block += 1;
            index += stride;
        }
    }
}

/// Writes as much of the block as fits.
#[inline(always)]
fn store<S: Simd>(block: S::u8s, bytes: &mut [u8]) {
    match bytes.get_mut(..S::u8s::LEN) {
        Some(whole) => block.store_slice(whole),
        None => bytes.copy_from_slice(&block.to_array().as_ref()[..bytes.len()]),
    }
}
