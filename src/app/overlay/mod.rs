//! The overlay. `surface` connects egui to the window and to Vulkan, and the rest are its panels.

mod color;
mod exports;
mod graphs;
mod images;
mod inspector;
mod layout;
mod messages;
mod panels;
mod parameters;
mod saving;
mod status;
mod subject;
mod surface;
mod wipe;

pub use graphs::graphs_alone;
pub use panels::Panels;
pub use surface::{EventResponse, Overlay};
