//! A scene on the GPU.
//!
//! A [`Builder`] turns a [`Scene`](crate::scene::Scene) into a [`Built`] one. A [`Renderer`] draws
//! that offscreen, and the picture is then read back or handed to a [`Presenter`].

mod bakery;
mod builder;
mod built;
mod cache;
mod dispatch;
mod exporting;
mod frames;
mod meter;
mod modeller;
mod opening;
mod order;
mod painter;
mod picking;
mod pipelines;
mod presenter;
mod renderer;
mod target;
mod trial;

pub use builder::Builder;
pub use built::Built;
pub use exporting::{Item, Sort};
pub use meter::Meter;
pub use opening::{Gpu, GpuChoices};
pub use order::{Cancelled, Order};
pub use painter::{Batch, Layer, OverlayVertex, Painter};
pub use picking::pick;
pub use presenter::Presenter;
pub use renderer::{Quality, Renderer, Shot};
pub use trial::{Length, Subject, Trial};

/// The longest side of a picture.
pub const MAX_PICTURE_SIDE: u32 = 16_384;
/// The most pixels in a picture.
pub const MAX_PICTURE_PIXELS: u64 = 1 << 26;
/// The size of a picture, unless the user names one.
pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];
