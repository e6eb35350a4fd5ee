//! What the user can do in the overlay. Its panels return these, and the state applies them.

use std::path::PathBuf;

use super::navigation::Move;
use crate::live::Exportable;
use crate::scene::{Form, Literal, SaveAs, VolumeChoices};

pub enum Edit {
    /// A parameter's name and value. `None` resets it.
    Value(String, Option<Literal>),
    /// A Perlin image's name and settings. `None` resets them.
    Volume(String, Option<VolumeChoices>),
    Preset(Option<String>),
    View(String),
    /// `None` is the scene's own.
    Shape(Option<Form>),
    Camera(Move),
    /// The image, and the slice of it, that the viewer is open on.
    Inspect(Option<(String, u32)>),
    Wipe(f32),
    Time(f64),
    Pause(bool),
    RestartClock,
    /// With a folder, the scene moves there first.
    Save(SaveAs, Option<PathBuf>),
    Export(Exportable),
    DiscardRestored,
}
