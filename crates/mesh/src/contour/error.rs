//! The limits, and why a field may give no mesh.

use crate::mesh::MAX_TRIANGLES;

/// The most voxels along a side. Beyond it, `f32` positions could not keep vertices apart.
pub const MAX_SIDE: u32 = 8192;

/// Why a field gave no mesh.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ContourError {
    #[error("the contour was cancelled")]
    Cancelled,
    #[error(
        "voxel {voxel:?} is NaN; look in its shader for 0 / 0, normalize() of a zero vector, \
         or sqrt() or pow() of a negative number"
    )]
    NotANumber { voxel: [u32; 3] },
    #[error(
        "the surface needs more than {MAX_TRIANGLES} triangles; use a smaller image, \
         a smoother density or a larger tolerance"
    )]
    TooManyTriangles,
    #[error("a field of {0:?} voxels cannot be contoured; each side must be 1 to {MAX_SIDE}")]
    Size([u32; 3]),
    #[error("a field has 1, 2 or 4 channels, not {0}")]
    Channels(usize),
    #[error("the field's size and channels call for {expected} values, but it has {found}")]
    Length { expected: u64, found: usize },
    #[error("tolerance must be one or more finite numbers of voxels, none of them negative")]
    Tolerance,
}
