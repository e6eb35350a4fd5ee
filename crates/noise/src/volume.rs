//! The public description of a volume, and its checks.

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

    pub(crate) fn checked_voxels(&self) -> Result<u64, VolumeError> {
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

/// A [`Volume`] outside the limits, or a buffer that does not fit it.
#[derive(Clone, Copy, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum VolumeError {
    /// A side is zero or above [`Volume::MAX_SIDE`].
    #[error(
        "the volume's size is {}x{}x{}, but each side must be from 1 to {}",
        size[0], size[1], size[2], Volume::MAX_SIDE
    )]
    Side { size: [u32; 3] },

    /// The sides multiply to more than [`Volume::MAX_VOXELS`].
    #[error(
        "the volume has {voxels} voxels, but the limit is {} ({} GiB)",
        Volume::MAX_VOXELS, Volume::MAX_VOXELS >> 30
    )]
    TooManyVoxels { voxels: u64 },

    /// A scale is not a number, or is further from zero than [`Volume::MAX_SCALE`].
    #[error(
        "the noise scale is {scale:?}, but it must be a number from -{0} to {0}",
        Volume::MAX_SCALE
    )]
    Scale { scale: f64 },

    /// The number of octaves is zero or above [`Volume::MAX_OCTAVES`].
    #[error(
        "the noise has {octaves} octaves, but it must have from 1 to {}",
        Volume::MAX_OCTAVES
    )]
    Octaves { octaves: u32 },

    /// This machine cannot hold the whole volume.
    #[error("there is not enough memory for a volume of {bytes} bytes: choose a smaller size")]
    OutOfMemory { bytes: u64 },

    /// The buffer for a whole volume has another length.
    #[error("the buffer holds {actual} bytes, but the volume needs exactly {expected}")]
    BufferLength { expected: usize, actual: usize },

    /// The buffer for some slices ends in the middle of one.
    #[error("the buffer holds {actual} bytes, but it must hold whole slices of {slice_len} bytes")]
    PartialSlice { slice_len: u64, actual: usize },

    /// The slices asked for run past the last one.
    #[error("cannot bake {count} slices starting at slice {first}: the volume has only {depth}")]
    SliceRange { first: u32, count: u64, depth: u32 },
}
