//! A scene's views: where the camera starts, and how the user may move it.

use super::camera::Camera;
use super::ground::Ground;

/// The view in which the studio lights a scene's materials.
pub const STUDIO_VIEW: &str = "studio";

/// What a scene with no views calls its only one, once that needs a name.
pub const OWN_VIEW: &str = "main";

/// A named camera.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub camera: Camera,
    pub ground: Option<Ground>,
    /// In one model unit, for an export.
    pub metres: Option<f64>,
}
