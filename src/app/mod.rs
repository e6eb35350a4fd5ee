//! The window. This is the only module that knows winit and egui.

mod clock;
mod controls;
mod edit;
mod editor;
mod event_loop;
mod history;
mod keyboard;
mod navigation;
mod overlay;
mod playback;
mod profiling;
mod recovery;
mod state;
mod stopwatch;
mod travel;
mod window_renderer;

pub use event_loop::Display;
pub use profiling::Finished;
pub use state::Opening;
pub use window_renderer::WindowChoices;
