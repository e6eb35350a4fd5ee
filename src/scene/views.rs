//! A scene's views: where the camera starts, and how the user may move it.

use super::camera::Camera;
use super::ground::Ground;

/// A named camera.
#[derive(Clone, Debug, Default)]
pub struct View {
    pub camera: Camera,
    pub ground: Option<Ground>,
    /// In one model unit, for an export.
    pub metres: Option<f64>,
}
