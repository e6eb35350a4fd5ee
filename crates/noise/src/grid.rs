//! A job's voxels as the bake sees them: rows along x, stacked along y, in slices along z.

use std::ops::Range;

use super::volume::Volume;

/// Below this height, starting each slice costs more than baking its rows.
const SHORT_SLICE: u32 = 32;

/// Which of the volume's axes the bake calls y and z.
#[derive(Clone, Copy)]
pub enum Orientation {
    Upright,
    /// y and z trade places, so that a low, deep volume has long slices too.
    Transposed,
}

pub struct Grid {
    pub orientation: Orientation,
    pub width: usize,
    /// The rows and slices of the whole volume.
    pub height: usize,
    depth: usize,
    pub rows: Range<usize>,
    pub slices: Range<usize>,
    pub scale: [f64; 3],
    pub octaves: usize,
    /// The bytes from one row to the next.
    pub row_stride: usize,
    slice_stride: usize,
}

impl Grid {
    /// The voxels at `ys` and `zs` of a volume, which lie one after the other in memory.
    pub fn new(volume: &Volume, ys: Range<usize>, zs: Range<usize>) -> Self {
        let [width, height, depth] = volume.size;
        let upright = Self {
            orientation: Orientation::Upright,
            width: width as usize,
            height: height as usize,
            depth: depth as usize,
            row_stride: width as usize,
            slice_stride: width as usize * ys.len(),
            rows: ys,
            slices: zs,
            scale: volume.scale,
            octaves: volume.octaves as usize,
        };
        // The orientation affects rounding, so it depends on the whole volume and not on the job.
        if height < SHORT_SLICE && depth > 2 * height {
            upright.transposed()
        } else {
            upright
        }
    }

    fn transposed(self) -> Self {
        let [x, y, z] = self.scale;
        Self {
            orientation: Orientation::Transposed,
            height: self.depth,
            depth: self.height,
            rows: self.slices,
            slices: self.rows,
            scale: [x, z, y],
            row_stride: self.slice_stride,
            slice_stride: self.row_stride,
            ..self
        }
    }

    /// Where a row begins in the job's bytes.
    pub fn offset(&self, y: usize, z: usize) -> usize {
        (y - self.rows.start) * self.row_stride + (z - self.slices.start) * self.slice_stride
    }
}
