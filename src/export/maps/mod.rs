//! A material's texture maps, once the GPU has baked them.

mod encoding;
mod padding;
mod sheet;
mod tiling;

pub use encoding::Map;
pub use sheet::Maps;
pub use tiling::overlap;
