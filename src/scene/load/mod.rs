//! From a scene's files to a [`Scene`](super::Scene): a file for each kind of table.

mod buffers;
mod draws;
mod exports;
mod images;
mod inputs;
mod ladders;
mod loader;
mod meshes;
mod parameters;
mod part;
mod preset;
mod reading;
mod runs;
mod stores;
mod studio;
mod targets;
mod views;
mod wiring;

pub use exports::Unfolding;
pub use loader::Loader;
pub use part::{CheckedPart, Part};
