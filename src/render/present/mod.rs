//! From finished pictures to the window.

mod overlay;
mod presenter;

pub use overlay::{Batch, OverlayMesh, OverlayRenderer, OverlayVertex};
pub use presenter::Presenter;
