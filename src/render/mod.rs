//! A scene on the GPU.
//!
//! A [`Builder`] turns a [`Scene`](crate::scene::Scene) into a [`Built`] one. A [`Renderer`] draws
//! that offscreen, and the picture is then read back or handed to a [`Presenter`].
//!
//! ```
//! use std::sync::Arc;
//! use vkmarble::render::{Builder, GpuChoices, Meter, Order, Quality, Renderer, Shot};
//! use vkmarble::scene::{Choices, Loader, Moment, Source};
//!
//! let scene = Arc::new(Loader::new().load(&Source::default(), &|_| {})?);
//! let choices = Choices { preset: Some("verde".into()), ..Choices::default() };
//! let (gpu, moment) = (GpuChoices::default().open()?, Moment::at(0.0));
//! let built = Builder::new(&gpu)?.build(&Order::new(&scene, &choices, moment))?;
//!
//! let picture = Renderer::new(&gpu, "example", &Meter::off())?.photograph(&Shot {
//!     built: &built,
//!     values: &scene.values(&choices),
//!     camera: built.camera,
//!     moment,
//!     size: [64, 48],
//!     quality: Quality::Full,
//! })?;
//! assert_eq!(picture.into_srgba().len(), 64 * 48 * 4);
//! # Ok::<(), anyhow::Error>(())
//! ```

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
#[cfg(test)]
mod preview_tests;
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
