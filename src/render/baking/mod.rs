//! Taking a view out of the tool: its geometry as the vertex shaders leave it, and its materials
//! as textures. The shaders are the scene's own, wrapped by those in `shaders/export`.

mod baker;
mod capture;
mod copies;
mod files;
mod model;
mod surface;

pub use files::{DEFAULT_MAP_SIZE, MAP_SIDES, Product, Written};
