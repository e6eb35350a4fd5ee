//! The camera, which looks down the world's Z axis at its target while the model turns.

use std::ops::RangeInclusive;

use anyhow::{Result, ensure};
use glam::{EulerRot, Mat4, Quat, Vec3, Vec3Swizzles};
use serde::{Deserialize, Serialize};

/// The camera's distance over the near plane's. Depth is then as fine at any zoom.
const DISTANCE_OVER_NEAR: f32 = 100.0;

/// The widest picture whose near plane is kept out of the ground.
const WIDEST_ASPECT: f32 = 4.0;

/// What a drag does.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Turning {
    /// It turns the model any way at all.
    Trackball,
    /// It turns the model about its Y axis, and tilts it. The horizon stays level.
    Turntable,
    /// Nothing.
    Fixed,
    /// It turns the head of someone who stands on the ground. The horizon stays level.
    Walk,
}

/// How the model is seen.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera {
    /// The model's orientation.
    pub rotation: Quat,
    /// The point of the model that it looks at and turns about. For a walker, the eye itself.
    pub target: Vec3,
    /// From the eye to the target. For a walker, from the eye down to the ground.
    pub distance: f32,
    /// The vertical field of view, in degrees.
    pub fov: f32,
    /// Degrees a second about the model's own Y axis.
    pub spin: f32,
    pub turning: Turning,
    /// How near to the target, and to the origin, the user may come.
    pub min_distance: Option<f32>,
    /// Model units a second, in place of a speed that suits the distance.
    pub speed: Option<f32>,
    /// How far the picture is moved to the right, in halves of its width.
    pub shift: f32,
}

/// What a view or the command line says about the camera.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CameraChoices {
    /// Degrees about the fixed X, then Y, then Z axis. For a walker: down, right, and unused.
    pub rotate: Option<[f32; 3]>,
    pub target: Option<[f32; 3]>,
    pub distance: Option<f32>,
    pub fov: Option<f32>,
    pub spin: Option<f32>,
    /// It neither starts nor ends a walk.
    pub turn: Option<Turning>,
}

/// A rotation that has no roll, in radians.
#[derive(Clone, Copy)]
pub struct Orbit {
    pub yaw: f32,
    pub pitch: f32,
}

impl Orbit {
    /// Short of straight down, where yaw and roll are the same thing.
    pub const MAX_PITCH: f32 = 89f32.to_radians();

    pub fn of(camera: &Camera) -> Self {
        let (_roll, pitch, yaw) = camera.rotation.to_euler(EulerRot::ZXY);
        Self { yaw, pitch }
    }

    /// `camera`, with this rotation.
    pub fn over(self, camera: Camera) -> Camera {
        let pitch = self.pitch.clamp(-Self::MAX_PITCH, Self::MAX_PITCH);
        Camera {
            rotation: Quat::from_rotation_x(pitch) * Quat::from_rotation_y(self.yaw),
            ..camera
        }
    }
}

impl Camera {
    /// From the nearest to the farthest that it may be.
    pub const DISTANCES: RangeInclusive<f32> = 0.0001..=10_000.0;
    /// From the narrowest to the widest.
    pub const FOVS: RangeInclusive<f32> = 1.0..=150.0;
    /// How far the target may be from the origin along each axis.
    pub const REACH: f32 = 10_000.0;

    pub fn walks(&self) -> bool {
        self.turning == Turning::Walk
    }

    /// Its position in world space, after `time` seconds of spinning.
    pub fn eye(&self, time: f64) -> Vec3 {
        let behind = if self.walks() { 0.0 } else { self.distance };
        self.spun(time) * self.target + Vec3::Z * behind
    }

    /// The model's orientation after `time` seconds of spinning.
    pub fn spun(&self, time: f64) -> Quat {
        let degrees = (f64::from(self.spin) * time).rem_euclid(360.0) as f32;
        self.rotation * Quat::from_rotation_y(degrees.to_radians())
    }

    /// Model space to world space.
    pub fn model(&self, time: f64) -> Mat4 {
        Mat4::from_quat(self.spun(time))
    }

    /// World space to eye space.
    pub fn view(&self, time: f64) -> Mat4 {
        Mat4::from_translation(-self.eye(time))
    }

    /// Eye space to Vulkan's clip space. `aspect` is the width over the height.
    pub fn projection(&self, aspect: f32) -> Mat4 {
        let far = (self.distance + self.target.length()) * 10.0 + 100.0;
        let fov = self.fov.to_radians();
        let mut matrix = glam::camera::rh::proj::vulkan::perspective(fov, aspect, self.near(), far);
        matrix.z_axis.x -= self.shift;
        matrix
    }

    /// Half the picture's height, one unit in front of the eye.
    pub fn half_height(&self) -> f32 {
        (0.5 * self.fov.to_radians()).tan()
    }

    /// How far the near plane's corners are from the eye, at most.
    pub fn near_reach(&self) -> f32 {
        match self.walks() {
            // As far as it can be, since that decides how fine the depth is on the horizon.
            true => 0.5 * self.distance,
            false => self.near() * self.corner_over_near(),
        }
    }

    fn near(&self) -> f32 {
        match self.walks() {
            true => self.near_reach() / self.corner_over_near(),
            false => self.distance / DISTANCE_OVER_NEAR,
        }
    }

    fn corner_over_near(&self) -> f32 {
        let half_height = self.half_height();
        Vec3::new(WIDEST_ASPECT * half_height, half_height, 1.0).length()
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self {
            rotation: Quat::from_rotation_x(50f32.to_radians()),
            target: Vec3::ZERO,
            distance: 2.8,
            fov: 45.0,
            spin: 0.0,
            turning: Turning::Trackball,
            min_distance: None,
            speed: None,
            shift: 0.0,
        }
    }
}

impl CameraChoices {
    /// What makes `to` of `from`, in numbers that are short and still finer than a pixel.
    pub fn between(from: &Camera, to: &Camera) -> Self {
        let has_turned = from.rotation != to.rotation;
        let has_moved = from.target != to.target;
        let (has_turned, has_moved, angles, target) = match to.walks() {
            // A walker's start and heading may both come from the ground, so they go together.
            true => {
                let has_left = has_turned || from.target.xz() != to.target.xz();
                let Orbit { yaw, pitch } = Orbit::of(to);
                let angles = [pitch, yaw, 0.0].map(f64::from);
                (has_left, has_left, angles, to.target.with_y(0.0))
            }
            false => {
                let rotation = to.rotation.as_dquat().normalize();
                let angles = rotation.to_euler(EulerRot::XYZEx).into();
                (has_turned, has_moved, angles, to.target)
            }
        };
        let decimals = 4 - to.distance.log10().floor() as i32;
        let length = |length: f32| rounded(length.into(), decimals);
        Self {
            rotate: has_turned.then(|| angles.map(|angle| rounded(angle.to_degrees(), 3))),
            target: has_moved.then(|| target.to_array().map(length)),
            distance: (from.distance != to.distance).then(|| length(to.distance)),
            fov: (from.fov != to.fov).then(|| rounded(to.fov.into(), 3)),
            spin: (from.spin != to.spin).then_some(to.spin),
            turn: (from.turning != to.turning).then_some(to.turning),
        }
    }

    /// Says what is wrong with the numbers, if anything.
    pub fn check(&self) -> Result<()> {
        for (name, value, range) in [
            ("distance", self.distance, Camera::DISTANCES),
            ("field of view", self.fov, Camera::FOVS),
        ] {
            ensure!(
                value.is_none_or(|value| range.contains(&value)),
                "the {name} must be from {} to {}",
                range.start(),
                range.end()
            );
        }
        let mut angles = self.rotate.iter().flatten().chain(&self.spin);
        ensure!(
            angles.all(|angle| angle.is_finite()),
            "an angle must be a finite number"
        );
        let mut coordinates = self.target.iter().flatten();
        ensure!(
            coordinates.all(|coordinate| coordinate.abs() <= Camera::REACH),
            "the target's coordinates must be from -{0} to {0}",
            Camera::REACH
        );
        Ok(())
    }

    /// `camera`, changed wherever these say anything.
    pub fn over(&self, camera: Camera) -> Camera {
        let rotation = self.rotate.map(|degrees| {
            let [x, y, z] = degrees.map(f32::to_radians);
            match camera.walks() {
                true => Orbit { yaw: y, pitch: x }.over(camera).rotation,
                false => Quat::from_euler(EulerRot::XYZEx, x, y, z),
            }
        });
        Camera {
            rotation: rotation.unwrap_or(camera.rotation),
            target: self.target.map_or(camera.target, Vec3::from),
            distance: self.distance.unwrap_or(camera.distance),
            fov: self.fov.unwrap_or(camera.fov),
            spin: self.spin.unwrap_or(camera.spin),
            turning: match self.turn {
                Some(turn) if turn != Turning::Walk && !camera.walks() => turn,
                _ => camera.turning,
            },
            ..camera
        }
    }
}

fn rounded(number: f64, decimals: i32) -> f32 {
    let scale = 10f64.powi(decimals);
    // Adding zero takes the sign off a negative zero.
    ((number * scale).round() / scale + 0.0) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_choices_between_two_cameras_give_the_second_ones_picture() {
        let mut rng = fastrand::Rng::with_seed(1);
        for case in 0..2000 {
            let mut any = |most: f32| most * (2.0 * rng.f32() - 1.0);
            let from = Camera {
                turning: [Turning::Trackball, Turning::Walk][case % 2],
                ..Camera::default()
            };
            // Half are at the quarter turn where two of the axes line up.
            let yaw = [any(180.0), 90.0 + any(0.01)][case / 2 % 2];
            let distance = 10f32.powf(any(2.0));
            let wanted = CameraChoices {
                rotate: Some([any(180.0), yaw, any(180.0)]),
                target: Some([any(9.0 * distance), 0.0, any(9.0 * distance)]),
                distance: Some(distance),
                fov: Some(60.0 + any(40.0)),
                ..CameraChoices::default()
            };
            let to = wanted.over(from);
            let got = CameraChoices::between(&from, &to).over(from);
            let point = to.target + to.rotation.inverse() * (distance * Vec3::new(0.3, 0.2, -1.0));
            let [wanted, got] = [to, got].map(|it| {
                (it.projection(1.0) * it.view(0.0) * it.model(0.0)).project_point3(point)
            });
            assert!(wanted.xy().distance(got.xy()) < 1e-3, "{to:?}");
        }
    }
}
