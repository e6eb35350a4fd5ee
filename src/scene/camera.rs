//! The camera, which stays on the Z axis while the model turns.

use anyhow::{Result, ensure};
use glam::{EulerRot, Mat4, Quat, Vec3};
use serde::Deserialize;

const FIELD_OF_VIEW_DEGREES: f32 = 45.0;

/// The camera's distance over the near plane's. Depth is then as fine at any zoom.
const DISTANCE_OVER_NEAR: f32 = 100.0;

/// What a drag does.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Turning {
    /// It turns the model any way at all.
    Trackball,
    /// It turns the model about its Y axis, and tilts it. The horizon stays level.
    Turntable,
    /// Nothing.
    Fixed,
}

/// How the model is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The model's orientation.
    pub rotation: Quat,
    pub distance: f32,
    /// Degrees a second about the model's own Y axis.
    pub spin: f32,
    pub turning: Turning,
    /// Where zooming in stops.
    pub min_distance: f32,
}

/// What a view or the command line says about the camera.
#[derive(Clone, Copy, Debug, Default)]
pub struct CameraChoices {
    /// Degrees about the fixed X, then Y, then Z axis.
    pub rotate: Option<[f32; 3]>,
    pub distance: Option<f32>,
    pub spin: Option<f32>,
}

impl Camera {
    /// From the nearest to the farthest that it may be.
    pub const DISTANCES: std::ops::RangeInclusive<f32> = 0.01..=10_000.0;

    /// Its position in world space.
    pub fn eye(&self) -> Vec3 {
        Vec3::Z * self.distance
    }

    /// Model space to world space, after `time` seconds of spinning.
    pub fn model(&self, time: f64) -> Mat4 {
        let spun = (f64::from(self.spin) * time).rem_euclid(360.0) as f32;
        Mat4::from_quat(self.rotation * Quat::from_rotation_y(spun.to_radians()))
    }

    /// World space to eye space.
    pub fn view(&self) -> Mat4 {
        Mat4::from_translation(-self.eye())
    }

    /// Eye space to Vulkan's clip space. `aspect` is the width over the height.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        let near = self.distance / DISTANCE_OVER_NEAR;
        let far = self.distance * 10.0 + 100.0;
        glam::camera::rh::proj::vulkan::perspective(
            FIELD_OF_VIEW_DEGREES.to_radians(),
            aspect,
            near,
            far,
        )
    }

    /// How far the near plane's corners are from the eye, at most, in a picture up to 4:1.
    pub fn near_reach(&self) -> f32 {
        2.0 * self.distance / DISTANCE_OVER_NEAR
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            rotation: Quat::from_rotation_x(50f32.to_radians()),
            distance: 2.8,
            spin: 0.0,
            turning: Turning::Trackball,
            min_distance: *Self::DISTANCES.start(),
        }
    }
}

impl CameraChoices {
    /// Says what is wrong with the numbers, if anything.
    pub fn check(&self) -> Result<()> {
        let (least, most) = Camera::DISTANCES.into_inner();
        ensure!(
            self.distance.is_none_or(|d| Camera::DISTANCES.contains(&d)),
            "the distance must be from {least} to {most}"
        );
        ensure!(
            self.rotate
                .iter()
                .flatten()
                .chain(&self.spin)
                .all(|angle| angle.is_finite()),
            "an angle must be a finite number"
        );
        Ok(())
    }

    /// `camera`, changed wherever these say anything.
    pub fn over(&self, camera: Camera) -> Camera {
        let rotation = self.rotate.map(|degrees| {
            let [x, y, z] = degrees.map(f32::to_radians);
            Quat::from_euler(EulerRot::XYZEx, x, y, z)
        });
        Camera {
            rotation: rotation.unwrap_or(camera.rotation),
            distance: self.distance.unwrap_or(camera.distance),
            spin: self.spin.unwrap_or(camera.spin),
            ..camera
        }
    }
}
