//! Shares a bake among threads, in jobs of some whole slices or some rows of one slice.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::grid::Grid;
use super::{SimdLevel, Volume, tiling};

/// Less than this is baked sooner than another thread wakes.
const MIN_JOB_VOXELS: usize = 1 << 16;
/// A few jobs a thread even out the load. Each more repeats the set-up of every tile.
const JOBS_PER_THREAD: usize = 4;

/// Bakes one or more whole slices of a volume that has passed its checks.
pub fn bake(volume: &Volume, level: SimdLevel, first_slice: usize, bytes: &mut [u8]) {
    let [width, height, _] = volume.size.map(|side| side as usize);
    let slice_len = width * height;
    let depth = bytes.len() / slice_len;
    let run = |z: usize, y: usize, bytes: &mut [u8]| {
        let ys = y..y + height.min(bytes.len() / width);
        let zs = z..z + bytes.len().div_ceil(slice_len);
        let grid = Grid::new(volume, ys, zs);
        dispatch!(level.level, simd => tiling::bake_job(simd, &grid, bytes));
    };

    let jobs = job_count(bytes.len());
    if jobs == 1 {
        run(first_slice, 0, bytes);
    } else if jobs <= depth {
        let slices = depth.div_ceil(jobs);
        chunks(bytes, slices * slice_len)
            .for_each(|(index, slab)| run(first_slice + index * slices, 0, slab));
    } else {
        let rows = height.div_ceil(jobs.div_ceil(depth));
        chunks(bytes, slice_len).for_each(|(z, slice)| {
            chunks(slice, rows * width)
                .for_each(|(index, strip)| run(first_slice + z, index * rows, strip));
        });
    }
}

fn job_count(voxels: usize) -> usize {
    let most = voxels / MIN_JOB_VOXELS;
    if most < 2 {
        return 1;
    }
    match rayon::current_num_threads() {
        1 => 1,
        threads => most.min(threads * JOBS_PER_THREAD),
    }
}

/// Numbered chunks, each of which any idle thread may take.
fn chunks(bytes: &mut [u8], len: usize) -> impl ParallelIterator<Item = (usize, &mut [u8])> {
    bytes.par_chunks_mut(len).with_max_len(1).enumerate()
}
