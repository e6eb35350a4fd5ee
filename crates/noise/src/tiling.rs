//! Cuts one job into tiles whose working data stays in the cache.

use fearless_simd::prelude::*;
use smallvec::SmallVec;

use super::axis;
use super::band::Band;
use super::block::Block;
use super::grid::Grid;
use super::octave::{MAX_SLAB, Octave};
use super::pack::MAX_VECTORS;
use super::parts::{even_parts, even_step};
use super::span::Span;
use super::tile::Tile;

/// Keeps the spans of a walk in the first-level cache.
const SPAN_BYTES: usize = 24 << 10;
/// Keeps a tile's lattice lines in the second-level cache.
const LATTICE_BYTES: usize = 384 << 10;
/// More strips save little, and their slices compete for the same sets of the cache.
const ENOUGH_STRIPS: usize = 16;
/// The plans for this many rows are made at a time, and shared by the tiles across.
const PLANNED_ROWS: usize = 512;

/// Bakes a job in the blocks that cover a row at the least cost.
#[inline(always)]
pub fn bake_job<S: Simd>(simd: S, grid: &Grid, bytes: &mut [u8]) {
    let lanes = S::f32s::LEN;
    // With sixteen registers, blocks of three vectors are slower than those that overlap.
    let fitting =
        (1..=(grid.width / lanes).min(MAX_VECTORS)).filter(|&vectors| vectors != 3 || lanes == 16);
    // Hashing, packing and storing a block cost about two vectors, however wide it is.
    let cost = |vectors: &usize| grid.width.div_ceil(vectors * lanes) * (vectors + 2);
    match fitting.rev().min_by_key(cost) {
        None | Some(1) => bake_tiles::<S, 1>(simd, grid, bytes),
        Some(2) => bake_tiles::<S, 2>(simd, grid, bytes),
        Some(3) if S::f32s::LEN == 16 => bake_tiles::<S, 3>(simd, grid, bytes),
        Some(_) => bake_tiles::<S, MAX_VECTORS>(simd, grid, bytes),
    }
}

/// Takes each tile in turn through all the job's slices, a slab at a time.
#[inline(always)]
fn bake_tiles<S: Simd, const V: usize>(simd: S, grid: &Grid, bytes: &mut [u8]) {
    let [_, scale_y, scale_z] = grid.scale;
    let octaves = grid.octaves;

    let block_starts = block_starts(grid.width, Block::<S, V>::LEN);
    // With shuffles of 64 bytes, making lines for a whole slab beats reading stored ones, even if
    // its spans then outgrow the cache a little.
    let wants_whole_slabs = S::u8s::LEN == 64
        && grid.slices.len() >= MAX_SLAB
        && scale_z.abs() * (MAX_SLAB - 2) as f64 <= 1.0;
    let (span_bytes, least_slices) = match wants_whole_slabs {
        true => (2 * SPAN_BYTES, MAX_SLAB),
        false => (SPAN_BYTES, 2),
    };
    let most_strips = (span_bytes / (octaves * size_of::<[Span<S>; V]>())).max(1);
    let blocks = even_step(block_starts.len(), most_strips);
    // A narrow tile makes up its strips with more slices. A wide one still gains from two.
    let most_slices = (most_strips.min(ENOUGH_STRIPS) / blocks)
        .clamp(least_slices, MAX_SLAB)
        .min(most_strips)
        .min(grid.slices.len());
    let most_strips = most_strips.min(blocks * most_slices);
    let lattice_rows = LATTICE_BYTES / (blocks * Octave::<S, V>::bytes_per_edge(grid, most_slices));
    let tile_height = (lattice_rows as f64 / Band::lattice_rows_per_row(scale_y, octaves)) as usize;

    let mut tile = Tile::<S, V>::new(simd, grid, most_strips, most_slices);
    for planned in even_parts(grid.rows.clone(), PLANNED_ROWS) {
        let mut bands = Vec::new();
        for ys in even_parts(planned, tile_height.max(1)) {
            bands.push(Band::new(grid, ys, Tile::<S, V>::LONGEST_RUN));
        }
        for block_starts in block_starts.chunks(blocks) {
            tile.set_columns(block_starts);
            for band in &bands {
                tile.set_band(band);
                let mut slices = grid.slices.clone();
                while !slices.is_empty() {
                    let len = axis::run_length(slices.clone(), scale_z, most_slices);
                    tile.bake_slab(slices.start..slices.start + len, band, bytes);
                    slices.start += len;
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
