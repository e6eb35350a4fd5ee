//! A scene on the GPU.
//!
//! A [`Builder`] turns a [`Scene`](crate::scene::Scene) into a [`GpuScene`]. A [`Renderer`] draws
//! that offscreen, and keeps what must be remembered in a [`SceneState`]. The picture is then read
//! back, or handed to a [`Presenter`]. A [`Player`] holds a scene and its state for you:
//!
//! ```
//! use std::sync::Arc;
//! use vkmarble::render::{BuildRequest, Builder, FrameTimer, GpuChoices, PictureSpec, Player, Renderer};
//! use vkmarble::scene::{CameraChoices, Choices, Loader, Source, Timeline};
//!
//! let scene = Arc::new(Loader::new().load(&Source::default(), &|_| {})?);
//! let choices = Choices { preset: Some("verde".into()), ..Choices::default() };
//! let (gpu, timeline) = (GpuChoices::default().open()?, Timeline::from(0.0));
//! let builder = Builder::new(&gpu, PictureSpec::default())?;
//! let request = BuildRequest::new(&scene, &choices, timeline.moment(0));
//! let mut player = Player::new(builder, &request, CameraChoices::default())?;
//!
//! let mut renderer = Renderer::new(&gpu, "example", &FrameTimer::off())?;
//! let picture = player.render_to_host(&mut renderer, [64, 48], timeline, 0)?;
//! assert_eq!(picture.into_srgba().len(), 64 * 48 * 4);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod baking;
mod build;
mod context;
mod exporting;
mod frame;
mod pass;
mod present;
mod probing;
pub(crate) mod readback;
mod submissions;
mod timer;

pub use baking::{DEFAULT_MAP_SIZE, MAP_SIDES, Product, Written};
pub use build::{BuildRequest, Builder, Cancelled, PictureSpec, pipeline_statistics};
pub use context::{Gpu, GpuChoices, OpeningGpu};
pub use exporting::{Item, Sort};
pub use frame::{FrameInputs, Length, Player, ProfileRun, Renderer, SceneState, pick};
pub use pass::{GpuScene, Quality, Snapshot};
pub use present::{Batch, OverlayMesh, OverlayRenderer, OverlayVertex, Presenter};
pub use probing::{
    Capture, Costs, Debugger, FunctionCost, LineCost, Map, Nan, Passage, PixelTrace, Target,
    Watched,
};
pub use timer::FrameTimer;

pub use crate::scene::DEFAULT_SIZE;

/// The longest side of a picture.
pub const MAX_PICTURE_SIDE: u32 = 16_384;
/// The most pixels in a picture.
pub const MAX_PICTURE_PIXELS: u64 = 1 << 26;
