//! Why a volume cannot be baked.

use super::Volume;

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
