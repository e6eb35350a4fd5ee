//! Seeing inside a frame's shaders, by running a pass again with a probe in it.
//!
//! A [`Capture`] names a frame that has been drawn. A [`Debugger`] runs its passes into images and
//! buffers of its own, so the scene's state stays as it is.

mod capture;
mod costs;
mod debugger;
mod map;
mod nans;
mod tracing;
mod watching;

pub use capture::{Capture, Target};
pub use costs::{Costs, FunctionCost, LineCost};
pub use debugger::Debugger;
pub use map::Map;
pub use nans::{Nan, Passage};
pub use tracing::PixelTrace;
pub use watching::Watched;
