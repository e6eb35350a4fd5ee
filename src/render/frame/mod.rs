//! Frames: the state that outlives one, and recording each.

mod picking;
mod player;
mod renderer;
mod run;
mod state;
mod supersampling;
mod uploads;

pub use picking::pick;
pub use player::Player;
pub use renderer::{FrameInputs, Renderer};
pub use run::{Length, ProfileRun};
pub use state::SceneState;
