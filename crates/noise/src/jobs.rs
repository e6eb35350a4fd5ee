//! Shares a bake among threads, in jobs of some whole slices or some rows of one slice.

use fearless_simd::dispatch;
use rayon::prelude::*;

use super::grid::Grid;
use super::simd_level::SimdLevel;
use super::tiling;
use super::volume::{Volume, VolumeError};

/// Less than this is baked sooner than another thread wakes.
const MIN_JOB_VOXELS: usize = 1 << 16;
/// A few jobs a thread even out the load. Each more repeats the set-up of every tile.
const JOBS_PER_THREAD: usize = 4;

impl Volume {
    /// Bakes the volume into a new buffer, on the current rayon pool.
    pub fn bake(&self) -> Result<Vec<u8>, VolumeError> {
        let len = self.byte_len()?;
        let mut bytes = Vec::new();
        bytes
            .try_reserve_exact(len)
            .map_err(|_| VolumeError::OutOfMemory { bytes: len as u64 })?;
        bytes.resize(len, 0);
        self.bake_into(&mut bytes)?;
        Ok(bytes)
    }

    /// Bakes the volume into exactly [`byte_len`](Self::byte_len) bytes, on the current rayon pool.
    ///
    /// `bytes` is never read, so it may be write-combined GPU memory. An error leaves it untouched.
    pub fn bake_into(&self, bytes: &mut [u8]) -> Result<(), VolumeError> {
        let (expected, actual) = (self.byte_len()?, bytes.len());
        if actual != expected {
            return Err(VolumeError::BufferLength { expected, actual });
        }
        self.bake_slices_into(0, bytes)
    }

    /// Bakes as many whole z slices as `bytes` holds, from `first_slice` on.
    ///
    /// ```
    /// # use vkmarble_noise::Volume;
    /// let volume = Volume { size: [16, 16, 8], scale: [0.1; 3], octaves: 3 };
    /// let mut last_two = [0; 2 * 16 * 16];
    /// volume.bake_slices_into(6, &mut last_two)?;
    /// assert!(volume.bake()?.ends_with(&last_two));
    /// # Ok::<(), vkmarble_noise::VolumeError>(())
    /// ```
    pub fn bake_slices_into(&self, first_slice: u32, bytes: &mut [u8]) -> Result<(), VolumeError> {
        self.bake_slices_with(SimdLevel::best(), first_slice, bytes)
    }

    /// [`bake_slices_into`](Self::bake_slices_into) with a chosen instruction set, for tests and
    /// benchmarks.
    pub fn bake_slices_with(
        &self,
        level: SimdLevel,
        first_slice: u32,
        bytes: &mut [u8],
    ) -> Result<(), VolumeError> {
        let depth = self.size[2];
        let slice_len = self.checked_voxels()? / u64::from(depth);
        let actual = bytes.len();
        if !(actual as u64).is_multiple_of(slice_len) {
            return Err(VolumeError::PartialSlice { slice_len, actual });
        }
        let count = actual as u64 / slice_len;
        if u64::from(first_slice) + count > u64::from(depth) {
            return Err(VolumeError::SliceRange {
                first: first_slice,
                count,
                depth,
            });
        }
        if count > 0 {
            bake(self, level, first_slice as usize, bytes);
        }
        Ok(())
    }
}

/// Bakes one or more whole slices of a volume that has passed its checks.
fn bake(volume: &Volume, level: SimdLevel, first_slice: usize, bytes: &mut [u8]) {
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
