//! Images whose texels the host supplies for each frame: sound, video and the keyboard.

mod analyser;
mod ffmpeg;
mod projector;
mod sound;
mod supplier;
mod video;

pub use analyser::{Audio, Totals};
pub use projector::Pace;
pub use sound::Sound;
pub use supplier::{Input, Supplier};
pub use video::{Video, VideoKeys};
