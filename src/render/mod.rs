//! A scene on the GPU.
//!
//! A [`Builder`] turns a [`Scene`](crate::scene::Scene) into a [`GpuScene`]. A [`Renderer`] draws
//! that offscreen, and the picture is then read back or handed to a [`Presenter`].
//!
//! ```
//! use std::sync::Arc;
//! use vkmarble::render::{Builder, GpuChoices, FrameTimer, BuildRequest, Quality, Renderer, FrameInputs};
//! use vkmarble::scene::{Choices, Loader, Moment, Source};
//!
//! let scene = Arc::new(Loader::new().load(&Source::default(), &|_| {})?);
//! let choices = Choices { preset: Some("verde".into()), ..Choices::default() };
//! let (gpu, moment) = (GpuChoices::default().open()?, Moment::at(0.0));
//! let built = Builder::new(&gpu)?.build(&BuildRequest::new(&scene, &choices, moment))?;
//!
//! let picture = Renderer::new(&gpu, "example", &FrameTimer::off())?.render_to_host(&FrameInputs {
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
mod context;
mod dispatch;
mod exporting;
mod frames;
mod modeller;
mod order;
mod painter;
mod picking;
mod pipelines;
mod presenter;
mod renderer;
mod run;
mod target;
mod timer;

pub use builder::Builder;
pub use built::GpuScene;
pub use context::{Gpu, GpuChoices};
pub use exporting::{Item, Sort};
pub use order::{BuildRequest, Cancelled};
pub use painter::{Batch, OverlayMesh, OverlayRenderer, OverlayVertex};
pub use picking::pick;
pub use presenter::Presenter;
pub use renderer::{FrameInputs, Quality, Renderer};
pub use run::{Length, ProfileRun, Subject};
pub use timer::FrameTimer;

/// The longest side of a picture.
pub const MAX_PICTURE_SIDE: u32 = 16_384;
/// The most pixels in a picture.
pub const MAX_PICTURE_PIXELS: u64 = 1 << 26;
/// The size of a picture, unless the user names one.
pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];
