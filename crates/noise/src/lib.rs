//! A volume of Perlin noise, baked on the CPU to one byte a voxel.
//!
//! The noise is Ken Perlin's improved noise (2002), summed over octaves. [`Volume`] says what to
//! bake and does it, with the processor's widest SIMD and the current rayon pool.
//!
//! ```
//! use vkmarble_noise::Volume;
//!
//! let volume = Volume { size: [64, 32, 16], scale: [0.1; 3], octaves: 3 };
//! let bytes = volume.bake()?;
//! assert_eq!(bytes.len(), 64 * 32 * 16);
//! assert_eq!(bytes[0], 127); // The noise is zero at the origin.
//! # Ok::<(), vkmarble_noise::VolumeError>(())
//! ```

// On a regular grid the eight corners of a cell can be blended one axis at a time, and many voxels
// reuse the result of each step. To follow a bake, read `jobs`, `tiling` and `tile`, and then the
// three steps: `line` blends along x, `octave` along z, and `span` or `curve` along y.

mod axis;
mod band;
mod block;
mod curve;
mod grid;
mod jobs;
mod lattice;
mod line;
mod octave;
mod pack;
mod parts;
mod simd_level;
mod span;
mod table;
mod tile;
mod tiling;
mod volume;

pub use simd_level::SimdLevel;
pub use volume::{Volume, VolumeError};
