//! A scene on the GPU.
//!
//! A [`Builder`] turns a [`Scene`](crate::scene::Scene) into a [`Built`] one. A [`Renderer`] draws
//! that offscreen, and the picture is then read back or handed to a [`Presenter`].

mod bakery;
mod builder;
mod built;
mod cache;
mod dispatch;
mod frames;
mod meter;
mod opening;
mod painter;
mod presenter;
mod renderer;
mod target;
mod trial;

pub use builder::{Builder, Cancelled, Order};
pub use built::Built;
pub use meter::Meter;
pub use opening::{Gpu, GpuChoices};
pub use painter::{Batch, Layer, OverlayVertex, Painter};
pub use presenter::Presenter;
pub use renderer::{Quality, Renderer, Shot};
pub use trial::{Length, Subject, Trial};

/// The longest side of a picture.
pub const MAX_PICTURE_SIDE: u32 = 16_384;
/// The most pixels in a picture.
pub const MAX_PICTURE_PIXELS: u64 = 1 << 26;
/// The size of a picture, unless the user names one.
pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];
