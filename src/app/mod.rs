//! The window. This is the only module that knows winit and egui.

mod clock;
mod controls;
mod host;
mod navigation;
mod overlay;
mod profiling;
mod screen;
mod session;
mod stopwatch;
mod studio;

pub use host::Display;
pub use profiling::Finished;
pub use screen::WindowChoices;
pub use session::Opening;
