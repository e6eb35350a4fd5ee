//! The grid of densities, and where it lies.

use glam::{UVec3, Vec3, Vec3A};

use super::error::{ContourError, MAX_SIDE};
use super::quadric::Bounds;

/// Voxels with x fastest, then y (up), then z.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub size: [u32; 3],
    /// 1, 2 or 4 values a voxel: the density, negative inside, then the material's index.
    pub channels: usize,
    pub values: &'a [f32],
}

impl Field<'_> {
    pub(super) fn check(&self) -> Result<(), ContourError> {
        if !self.size.iter().all(|side| (1..=MAX_SIDE).contains(side)) {
            return Err(ContourError::Size(self.size));
        }
        if ![1, 2, 4].contains(&self.channels) {
            return Err(ContourError::Channels(self.channels));
        }
        let voxels: u64 = self.size.map(u64::from).iter().product();
        let (expected, found) = (voxels * self.channels as u64, self.values.len());
        if expected != found as u64 {
            return Err(ContourError::Length { expected, found });
        }
        Ok(())
    }

    /// How far apart neighbouring voxels are in `values`, along each axis.
    pub(super) fn strides(&self) -> [usize; 3] {
        let row = self.channels * self.size[0] as usize;
        [self.channels, row, row * self.size[1] as usize]
    }

    /// Where the density of a lattice point is in `values`. The point must not be in the padding.
    #[inline(always)]
    pub(super) fn index(&self, point: UVec3) -> usize {
        let ([x, y, z], voxel) = (self.strides(), (point - 1).as_usizevec3());
        voxel.x * x + voxel.y * y + voxel.z * z
    }

    /// The densities `reach` voxels before a point on each axis, and after it. Past a wall, the
    /// point's own stands in.
    #[inline(always)]
    pub(super) fn neighbours(&self, point: UVec3, reach: u32) -> [Vec3A; 2] {
        let on = |axis| self.neighbours_on(axis, point, reach);
        let [x, y, z] = [on(0), on(1), on(2)];
        [Vec3A::new(x[0], y[0], z[0]), Vec3A::new(x[1], y[1], z[1])]
    }

    #[inline(always)]
    pub(super) fn neighbours_on(&self, axis: usize, point: UVec3, reach: u32) -> [f32; 2] {
        let (index, step) = (self.index(point), self.strides()[axis] * reach as usize);
        let (has_before, has_after) = (point[axis] > reach, point[axis] + reach <= self.size[axis]);
        [
            self.values[index - step * usize::from(has_before)],
            self.values[index + step * usize::from(has_after)],
        ]
    }

    /// The material of the voxel at `index`: the nearest of 0 to 255.
    pub(super) fn material(&self, index: usize) -> u8 {
        match self.channels {
            1 => 0,
            _ => (self.values[index + 1] + 0.5) as u8,
        }
    }

    /// The walls, which stand half a voxel beyond the outermost voxels' centres.
    pub(super) fn walls(&self) -> Bounds {
        Bounds {
            min: Vec3A::splat(0.5),
            max: UVec3::from(self.size).as_vec3a() + 0.5,
        }
    }

    pub(super) fn to_model(self, lattice: Vec3) -> Vec3 {
        let size = UVec3::from(self.size).as_vec3();
        (2.0 * lattice - 1.0 - size) / size.max_element()
    }
}
