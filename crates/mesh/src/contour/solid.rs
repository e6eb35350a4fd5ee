//! Which lattice points are solid, as runs along x. This is the only pass over the whole field.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::{UVec3, Vec4};
use rayon::prelude::*;

use super::error::ContourError;
use super::field::Field;
use super::job::Job;
use crate::mesh::MAX_TRIANGLES;

/// The lattice points `start..end` of a row are solid, and those on either side are not.
#[derive(Clone, Copy)]
pub struct Run {
    pub start: u16,
    pub end: u16,
}

/// The rows of one z, from the floor up.
pub struct Slice {
    pub runs: Vec<Run>,
    /// Where each row starts in `runs`, and where the last one ends.
    pub rows: Vec<u32>,
}

pub struct Solid {
    pub slices: Vec<Slice>,
}

impl Solid {
    pub fn scan(job: &Job) -> Result<Self, ContourError> {
        let runs = AtomicU64::new(0);
        let scan = |z| {
            job.proceed()?;
            let slice = Slice::scan(job.field, z)?;
            let count = slice.runs.len() as u64;
            if runs.fetch_add(count, Ordering::Relaxed) + count > MAX_TRIANGLES {
                return Err(ContourError::TooManyTriangles);
            }
            Ok(slice)
        };
        // Errors are looked at in order, so that the NaN reported is always the first.
        let slices: Vec<_> = (0..job.field.size[2]).into_par_iter().map(scan).collect();
        let slices = slices.into_iter().collect::<Result<_, _>>()?;
        Ok(Self { slices })
    }

    /// The runs of a row of the lattice. The padding has none.
    pub fn row(&self, y: u32, z: u32) -> &[Run] {
        match self.slices.get((z as usize).wrapping_sub(1)) {
            Some(slice) if (1..slice.rows.len()).contains(&(y as usize)) => {
                slice.row(y as usize - 1)
            }
            _ => &[],
        }
    }

    /// Whether all the lowest voxels are solid, in a field that is `width` wide.
    pub fn covers_floor(&self, width: u32) -> bool {
        let is_full = |run: &Run| u32::from(run.end - run.start) == width;
        (self.slices.iter()).all(|slice| slice.row(0).iter().any(is_full))
    }

    pub fn contains(&self, point: UVec3) -> bool {
        let runs = self.row(point.y, point.z);
        let passed = runs.partition_point(|run| u32::from(run.end) <= point.x);
        runs.get(passed)
            .is_some_and(|run| u32::from(run.start) <= point.x)
    }
}

impl Slice {
    pub fn row(&self, y: usize) -> &[Run] {
        &self.runs[self.rows[y] as usize..self.rows[y + 1] as usize]
    }

    fn scan(field: &Field, z: u32) -> Result<Self, ContourError> {
        let [_, row_length, slice_length] = field.strides();
        let values = &field.values[z as usize * slice_length..][..slice_length];
        let mut runs = Vec::new();
        let mut rows = Vec::with_capacity(field.size[1] as usize + 1);
        rows.push(0);
        for (y, row) in (0..).zip(values.chunks_exact(row_length)) {
            match field.channels {
                1 => scan_row::<1>(row, &mut runs),
                2 => scan_row::<2>(row, &mut runs),
                _ => scan_row::<4>(row, &mut runs),
            }
            .map_err(|x| ContourError::NotANumber { voxel: [x, y, z] })?;
            rows.push(runs.len() as u32);
        }
        Ok(Self { runs, rows })
    }
}

/// Appends a row's runs, or gives the x of its first NaN.
fn scan_row<const CHANNELS: usize>(row: &[f32], runs: &mut Vec<Run>) -> Result<(), u32> {
    const WORD: usize = u32::BITS as usize;
    let mut start = None;
    for (word, values) in row.chunks(WORD * CHANNELS).enumerate() {
        let first = word * WORD;
        let bits = solid_bits::<CHANNELS>(values).map_err(|x| first as u32 + x)?;
        let mut changes = bits ^ (bits << 1 | u32::from(start.is_some()));
        while changes != 0 {
            let end = (first as u32 + changes.trailing_zeros() + 1) as u16;
            changes &= changes - 1;
            match start.take() {
                Some(start) => runs.push(Run { start, end }),
                None => start = Some(end),
            }
        }
    }
    let end = (row.len() / CHANNELS + 1) as u16;
    runs.extend(start.map(|start| Run { start, end }));
    Ok(())
}

/// A bit for each of up to 32 voxels, set where it is solid; or the first of them with a NaN.
#[inline]
fn solid_bits<const CHANNELS: usize>(values: &[f32]) -> Result<u32, u32> {
    let (mut bits, mut sum) = (0, Vec4::ZERO);
    if values.len() == 32 * CHANNELS {
        for (group, four) in values.chunks_exact(4 * CHANNELS).enumerate() {
            let channel = |c: usize| {
                Vec4::new(
                    four[c],
                    four[CHANNELS + c],
                    four[2 * CHANNELS + c],
                    four[3 * CHANNELS + c],
                )
            };
            bits |= channel(0).cmplt(Vec4::ZERO).bitmask() << (4 * group);
            sum += channel(0) + channel(1 % CHANNELS);
        }
        // One NaN makes the sum NaN. So may infinities, which the loop below lets through.
        if !sum.is_nan() {
            return Ok(bits);
        }
    }
    for (x, voxel) in (0..).zip(values.chunks_exact(CHANNELS)) {
        if voxel.iter().take(2).any(|value| value.is_nan()) {
            return Err(x);
        }
        bits |= u32::from(voxel[0] < 0.0) << x;
    }
    Ok(bits)
}
