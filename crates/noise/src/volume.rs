//! The public description of a volume, and its checks.

use super::{SimdLevel, VolumeError, jobs};

/// A box of voxels filled with Perlin noise, one byte each: x runs fastest, then y, then z.
///
/// Voxel (x, y, z) samples the noise `v` at `(x, y, z) * scale` and stores
/// `floor((v * 0.5 + 0.5) * 255)`, clamped to a byte. The bytes depend neither on the number of
/// threads nor on how the volume is cut into slices.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Volume {
    /// The number of voxels along x, y and z.
    pub size: [u32; 3],
    /// The step from one voxel to the next along each axis, in cells of the finest octave.
    pub scale: [f64; 3],
    /// The number of octaves. Each is twice as coarse and twice as strong as the one before.
    pub octaves: u32,
}

impl Volume {
    /// The longest side.
    pub const MAX_SIDE: u32 = 1 << 16;
    /// The most voxels in all: 4 GiB.
    pub const MAX_VOXELS: u64 = 1 << 32;
    /// The most octaves.
    pub const MAX_OCTAVES: u32 = 32;
    /// The largest magnitude of a scale. Far beyond it, f64 loses the position within a cell.
    pub const MAX_SCALE: f64 = 1e6;

    /// The number of bytes in the baked volume, or the limit that the volume breaks.
    pub fn byte_len(&self) -> Result<usize, VolumeError> {
        let bytes = self.checked_voxels()?;
        usize::try_from(bytes).map_err(|_| VolumeError::OutOfMemory { bytes })
    }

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
            jobs::bake(self, level, first_slice as usize, bytes);
        }
        Ok(())
    }

    fn checked_voxels(&self) -> Result<u64, VolumeError> {
        let Self {
            size,
            scale,
            octaves,
        } = *self;
        if !size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(VolumeError::Side { size });
        }
        let voxels = size.into_iter().map(u64::from).product();
        if voxels > Self::MAX_VOXELS {
            return Err(VolumeError::TooManyVoxels { voxels });
        }
        let scales = -Self::MAX_SCALE..=Self::MAX_SCALE;
        if let Some(scale) = scale.into_iter().find(|scale| !scales.contains(scale)) {
            return Err(VolumeError::Scale { scale });
        }
        if !(1..=Self::MAX_OCTAVES).contains(&octaves) {
            return Err(VolumeError::Octaves { octaves });
        }
        Ok(voxels)
    }
}

/// The textbook volume.
impl Default for Volume {
    fn default() -> Self {
        Self {
            size: [256; 3],
            scale: [0.1; 3],
            octaves: 3,
        }
    }
}
