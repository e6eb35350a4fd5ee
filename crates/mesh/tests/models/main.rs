//! Importing, subdividing and exporting meshes, without a GPU.

mod damage;
mod exports;
mod formats;
mod gltf;
mod measures;
mod poses;
mod subdivision;
mod support;
mod surfaces;
