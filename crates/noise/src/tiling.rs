//! Cuts one job into tiles whose working data stays in the cache.

use std::ops::Range;

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::axis::Coordinate;
use super::band::Band;
use super::block::Block;
use super::grid::Grid;
use super::octave::Octave;
use super::pack::MAX_VECTORS;
use super::span::Span;
use super::tile::Tile;

/// Keeps a tile's spans in the first-level cache.
const SPAN_BYTES: usize = 24 << 10;
/// Keeps a tile's lattice lines in the second-level cache.
const LATTICE_BYTES: usize = 384 << 10;
/// The plans for this many rows are made at a time, and shared by the tiles across.
const PLANNED_ROWS: usize = 512;

/// Bakes a job in the widest blocks that fit in a row.
#[inline(always)]
pub fn bake_job<S: Simd>(simd: S, grid: &Grid, bytes: &mut [u8]) {
    match grid.width / S::f32s::LEN {
        0 | 1 => bake_tiles::<S, 1>(simd, grid, bytes),
        2 | 3 => bake_tiles::<S, 2>(simd, grid, bytes),
        _ => bake_tiles::<S, MAX_VECTORS>(simd, grid, bytes),
    }
}

/// Takes each tile in turn through all the job's slices.
#[inline(always)]
fn bake_tiles<S: Simd, const V: usize>(simd: S, grid: &Grid, bytes: &mut [u8]) {
    let [scale_x, scale_y, scale_z] = grid.scale;
    let octaves = grid.octaves;

    let block_starts = block_starts(grid.width, Block::<S, V>::LEN);
    let most_blocks = SPAN_BYTES / ((octaves + 1) * size_of::<[Span<S>; V]>());
    let blocks = even_step(block_starts.len(), most_blocks.max(1));
    let lattice_rows = LATTICE_BYTES / (blocks * Octave::<S, V>::BYTES_PER_EDGE);
    let tile_height = (lattice_rows as f64 / Band::lattice_rows_per_row(scale_y, octaves)) as usize;

    let mut tile = Tile::<S, V>::new(simd, grid);
    for planned in even_parts(grid.rows.clone(), PLANNED_ROWS) {
        let mut bands = Vec::new();
        for ys in even_parts(planned, tile_height.max(1)) {
            bands.push(Band::new(ys, scale_y, octaves, Tile::<S, V>::LONGEST_RUN));
        }
        for block_starts in block_starts.chunks(blocks) {
            tile.set_columns(block_starts, scale_x);
            for band in &bands {
                tile.set_band(band);
                for z in grid.slices.clone() {
                    let bytes = &mut bytes[grid.offset(band.first_y, z)..];
                    tile.bake_slice(Coordinate::of_voxel(z, scale_z), band, bytes);
                }
            }
        }
    }
}

/// The first x of each block in a row. The last block overlaps its neighbour to end with the row.
fn block_starts(width: usize, block_len: usize) -> SmallVec<[usize; 8]> {
    let last = width.saturating_sub(block_len);
    (0..width).step_by(block_len).map(|x| x.min(last)).collect()
}

/// The step that cuts `len` into the fewest equal parts of at most `limit`.
fn even_step(len: usize, limit: usize) -> usize {
    len.div_ceil(len.div_ceil(limit))
}

fn even_parts(range: Range<usize>, limit: usize) -> impl Iterator<Item = Range<usize>> {
    let (end, step) = (range.end, even_step(range.len(), limit));
    range
        .step_by(step)
        .map(move |start| start..end.min(start + step))
}
