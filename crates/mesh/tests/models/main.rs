//! Importing, subdividing, unwrapping and exporting meshes, without a GPU.

mod attributes;
mod damage;
mod documents;
mod exports;
mod formats;
mod gltf;
mod layouts;
mod measures;
mod poses;
mod stock;
mod subdivision;
mod support;
mod surfaces;
mod tangents;
mod uvs;
