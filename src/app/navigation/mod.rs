//! Moving the camera as its view allows: level if it is a turntable, and never into the ground.

use glam::{Quat, Vec2, Vec3, Vec3Swizzles, vec3};

use crate::scene::{Camera, HeightMap, Orbit, Turning};

const ZOOM_A_NOTCH: f32 = 0.9;

/// Where zooming in stops, in a view that does not say.
const NEAREST: f32 = 0.01;

/// Speeds for a view that has none: distances a second, and eye heights a second.
const FLYING_SPEED: f32 = 0.6;
const WALKING_SPEED: f32 = 4.0;

/// The most looks at the ground in one move.
const MOST_STEPS: u32 = 2000;

/// A zoom that meets the ground at a shallower pitch glides on over it. Otherwise a camera that
/// had been tilted down to the ground could not zoom in at all.
const MAX_GLIDE_PITCH: f32 = 30f32.to_radians();

/// How far the eye moves between two looks at the ground, as a share of its distance. It is less
/// than `Camera::near_reach`, so that no ridge is thin enough to be stepped over.
const STEP: f32 = 0.005;

/// A drag or an arrow key, as each way of turning reads it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Turn {
    /// About the camera's axes.
    pub trackball: Quat,
    /// In radians: x is the yaw, and y the pitch.
    pub turntable: Vec2,
}

/// What the user asks of the camera.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Move {
    Turn(Turn),
    /// Notches toward the model.
    Zoom(f32),
    /// How far the pointer has dragged the model, right and up, in halves of the picture's height.
    Pan(Vec2),
    /// Seconds of travel to the right, up and back.
    Travel(Vec3),
    /// To this field of view.
    Fov(f32),
    /// Whether to keep the horizon level from now on.
    Level(bool),
}

impl Move {
    /// `time` is the clock's, which says how far the model has spun.
    pub fn apply(self, camera: Camera, ground: Option<&HeightMap>, time: f64) -> Camera {
        match self {
            Self::Turn(by) => turn(camera, by, ground),
            Self::Zoom(notches) if camera.walks() => {
                Self::Fov(camera.fov * ZOOM_A_NOTCH.powf(notches)).apply(camera, ground, time)
            }
            Self::Zoom(notches) => zoom(camera, notches, ground),
            Self::Pan(by) if camera.walks() => look(camera, by * Vec2::new(1.0, -1.0)),
            Self::Pan(by) => {
                let by = -by * camera.distance * camera.half_height();
                slide(camera, camera.spun(time).inverse() * by.extend(0.0), ground)
            }
            Self::Travel(seconds) => slide(camera, stride(&camera, seconds, time), ground),
            Self::Fov(degrees) => {
                let fov = degrees.clamp(*Camera::FOVS.start(), *Camera::FOVS.end());
                lift(Camera { fov, ..camera }, ground)
            }
            Self::Level(true) => Camera {
                turning: Turning::Turntable,
                ..Orbit::of(&camera).over(camera)
            },
            Self::Level(false) => Camera {
                turning: Turning::Trackball,
                ..camera
            },
        }
    }
}

fn turn(camera: Camera, by: Turn, ground: Option<&HeightMap>) -> Camera {
    match camera.turning {
        Turning::Fixed => camera,
        Turning::Walk => look(camera, by.turntable),
        Turning::Trackball => {
            let rotation = (by.trackball * camera.rotation).normalize();
            keep_out(Camera { rotation, ..camera })
        }
        Turning::Turntable => {
            let mut orbit = Orbit::of(&camera);
            orbit.yaw += by.turntable.x;
            let camera = lift(orbit.over(camera), ground);
            lift(tilt(camera, by.turntable.y, ground), ground)
        }
    }
}

/// Turns a walker's head, more slowly in a narrower view.
fn look(camera: Camera, by: Vec2) -> Camera {
    let Orbit { yaw, pitch } = Orbit::of(&camera);
    let by = by * camera.fov.to_radians();
    let (yaw, pitch) = (yaw + by.x, pitch + by.y);
    Orbit { yaw, pitch }.over(camera)
}

/// How far `seconds` of travel go, in model space.
fn stride(camera: &Camera, seconds: Vec3, time: f64) -> Vec3 {
    let to_model = camera.spun(time).inverse();
    let flat = seconds.with_y(0.0);
    let (usual, way) = match camera.turning {
        Turning::Trackball => (FLYING_SPEED, to_model * seconds),
        Turning::Turntable => (FLYING_SPEED, to_model * flat + seconds.y * Vec3::Y),
        // As over a map: ahead is up the picture.
        Turning::Fixed => (FLYING_SPEED, to_model * vec3(flat.x, -flat.z, 0.0)),
        Turning::Walk => {
            let right = to_model * Vec3::X;
            let back = right.cross(Vec3::Y);
            (WALKING_SPEED, flat.x * right + flat.z * back)
        }
    };
    way * camera.speed.unwrap_or(usual * camera.distance)
}

/// Moves the eye and the target together, and over any ground that is in the way.
fn slide(mut camera: Camera, by: Vec3, ground: Option<&HeightMap>) -> Camera {
    let steps = ((by.length() / (STEP * camera.distance)).ceil() as u32).min(MOST_STEPS);
    for _ in 0..steps {
        let limit = Vec3::splat(Camera::REACH);
        camera.target = (camera.target + by / steps as f32).clamp(-limit, limit);
        camera = keep_out(camera);
        if let Some(floor) = ground.and_then(|ground| floor_above(&camera, ground)) {
            camera.target.y = (camera.target.y + floor - eye_of(&camera).y).min(Camera::REACH);
        }
    }
    lift(camera, ground)
}

/// Pushes the eye out to the view's `min_distance` from the origin.
fn keep_out(mut camera: Camera) -> Camera {
    let eye = eye_of(&camera);
    // The command line may have put the camera nearer than the view lets it come.
    let radius = camera.min_distance.unwrap_or(0.0).min(camera.distance);
    if camera.target != Vec3::ZERO && eye.length() < radius {
        camera.target += eye.normalize_or(Vec3::Y) * radius - eye;
    }
    camera
}

/// `notches` are toward the model.
fn zoom(mut camera: Camera, notches: f32, ground: Option<&HeightMap>) -> Camera {
    let nearest = camera.min_distance.unwrap_or(NEAREST).min(camera.distance);
    let distance = camera.distance * ZOOM_A_NOTCH.powf(notches);
    let distance = distance.clamp(nearest, *Camera::DISTANCES.end());
    if ground.is_none() || distance >= camera.distance {
        return lift(Camera { distance, ..camera }, ground);
    }
    let ratio = distance / camera.distance;
    let steps = (-ratio.ln() / STEP).ceil();
    for _ in 0..steps as u32 {
        let mut nearer = camera;
        nearer.distance = (camera.distance * ratio.powf(steps.recip())).max(distance);
        let lifted = lift(nearer, ground);
        if lifted != nearer && Orbit::of(&lifted).pitch > MAX_GLIDE_PITCH {
            break;
        }
        camera = lifted;
    }
    camera
}

/// Raises the eye until it is clear of the ground, and brings it no nearer to its target.
pub fn lift(camera: Camera, ground: Option<&HeightMap>) -> Camera {
    let mut camera = keep_out(camera);
    let Some(ground) = ground else { return camera };
    if camera.walks() {
        return ground.stand(camera);
    }
    let farthest = *Camera::DISTANCES.end();
    // A round may end over other ground, or farther out, where the near plane needs more room.
    for _ in 0..MOST_STEPS {
        let Some(floor) = floor_above(&camera, ground) else {
            break;
        };
        let across = (eye_of(&camera) - camera.target).xz().length();
        let height = floor - camera.target.y + STEP * camera.distance;
        camera.distance = height.hypot(across).clamp(camera.distance, farthest);
        let mut orbit = Orbit::of(&camera);
        orbit.pitch = (height / camera.distance).clamp(-1.0, 1.0).asin();
        camera = orbit.over(camera);
        if camera.distance == farthest {
            break;
        }
    }
    camera
}

/// Tilting down stops before the ground.
fn tilt(camera: Camera, angle: f32, ground: Option<&HeightMap>) -> Camera {
    let Orbit { yaw, pitch } = Orbit::of(&camera);
    let angle = (pitch + angle).clamp(-Orbit::MAX_PITCH, Orbit::MAX_PITCH) - pitch;
    let tilted = |share: f32| {
        let pitch = pitch + share * angle;
        Orbit { yaw, pitch }.over(camera)
    };
    let Some(ground) = ground.filter(|_| angle < 0.0) else {
        return tilted(1.0);
    };
    let steps = (-angle / STEP).ceil() as u32;
    (1..=steps)
        .map(|step| tilted(step as f32 / steps as f32))
        .take_while(|camera| floor_above(camera, ground).is_none())
        .last()
        .unwrap_or(camera)
}

/// The height that the eye needs for its near plane to clear the ground, if it is below that.
fn floor_above(camera: &Camera, ground: &HeightMap) -> Option<f32> {
    let (eye, reach) = (eye_of(camera), camera.near_reach());
    if camera.walks() || eye.y >= ground.highest() + reach {
        return None;
    }
    let height = if camera.spin == 0.0 {
        ground.highest_near(eye.xz(), reach)
    } else {
        let centre = camera.target.xz();
        ground.highest_around(eye.xz() - centre, reach + centre.length())
    };
    Some(height + reach).filter(|&floor| floor > eye.y)
}

/// In model space, before any spin.
fn eye_of(camera: &Camera) -> Vec3 {
    camera.rotation.inverse() * camera.eye(0.0)
}

#[cfg(test)]
mod tests;
