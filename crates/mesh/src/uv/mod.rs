//! What a mesh needs to be baked into textures: UVs that do not overlap, and tangents.

mod coverage;
mod fault;
mod islands;
mod pack;
mod sheets;
mod tangents;
mod unwrap;

pub use fault::UvFault;
pub(crate) use tangents::orthonormal;
