//! Moving the camera as its view allows: level if it is a turntable, and never into the ground.

use glam::{EulerRot, Quat, Vec2, Vec3, Vec3Swizzles};

use crate::scene::{Camera, HeightMap, Turning};

const ZOOM_A_NOTCH: f32 = 0.9;

/// Short of straight down, where yaw and roll are the same thing.
const MAX_PITCH: f32 = 89f32.to_radians();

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

/// A camera that has no roll.
#[derive(Clone, Copy)]
struct Orbit {
    yaw: f32,
    pitch: f32,
}

impl Orbit {
    fn of(camera: &Camera) -> Self {
        let (_roll, pitch, yaw) = camera.rotation.to_euler(EulerRot::ZXY);
        Self { yaw, pitch }
    }

    fn over(self, camera: Camera) -> Camera {
        let pitch = self.pitch.clamp(-MAX_PITCH, MAX_PITCH);
        Camera {
            rotation: Quat::from_rotation_x(pitch) * Quat::from_rotation_y(self.yaw),
            ..camera
        }
    }
}

pub fn turn(camera: Camera, by: Turn, ground: Option<&HeightMap>) -> Camera {
    match camera.turning {
        Turning::Fixed => camera,
        Turning::Trackball => Camera {
            rotation: (by.trackball * camera.rotation).normalize(),
            ..camera
        },
        Turning::Turntable => {
            let mut orbit = Orbit::of(&camera);
            orbit.yaw += by.turntable.x;
            let camera = lift(orbit.over(camera), ground);
            tilt(camera, by.turntable.y, ground)
        }
    }
}

/// `notches` are toward the model.
pub fn zoom(mut camera: Camera, notches: f32, ground: Option<&HeightMap>) -> Camera {
    // The command line may have put the camera nearer than the view lets it come.
    let nearest = camera.min_distance.min(camera.distance);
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

/// Raises the eye until it is clear of the ground, and brings it no nearer to the origin.
pub fn lift(mut camera: Camera, ground: Option<&HeightMap>) -> Camera {
    let Some(ground) = ground else { return camera };
    let farthest = *Camera::DISTANCES.end();
    // A round may end over other ground, or farther out, where the near plane needs more room.
    while let Some(floor) = floor_above(&camera, ground) {
        let eye = eye_of(&camera);
        let across = eye.xz().length();
        let height = floor + STEP * camera.distance;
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
    let angle = (pitch + angle).clamp(-MAX_PITCH, MAX_PITCH) - pitch;
    let tilted = |share: f32| {
        let pitch = pitch + share * angle;
        Orbit { yaw, pitch }.over(camera)
    };
    let Some(ground) = ground.filter(|_| angle < 0.0) else {
        return lift(tilted(1.0), ground);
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
    if eye.y >= ground.highest() + reach {
        return None;
    }
    let height = if camera.spin == 0.0 {
        ground.highest_near(eye.xz(), reach)
    } else {
        ground.highest_around(eye.xz(), reach)
    };
    Some(height + reach).filter(|&floor| floor > eye.y)
}

/// In model space, before any spin.
fn eye_of(camera: &Camera) -> Vec3 {
    camera.rotation.inverse() * camera.eye()
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;
    use glam::{Vec4, Vec4Swizzles, vec2};

    use super::*;
    use crate::scene::Ground;
    use crate::texels::{Format, ImageDesc, TexelFormat, Texels};

    const SIDE: usize = 24;

    struct Terrain {
        values: Vec<f32>,
        ground: Ground,
        map: HeightMap,
    }

    impl Terrain {
        fn new(values: Vec<f32>, size: f32, scale: f32) -> Self {
            let ground = Ground {
                image: String::new(),
                size,
                scale,
                clearance: 0.0,
            };
            let image = Texels {
                desc: ImageDesc::flat([SIDE as u32; 2], Format::Linear(TexelFormat::R32f)),
                bytes: bytemuck::cast_slice(&values).to_vec(),
            };
            let map = HeightMap::new(&ground, &image);
            Self {
                values,
                ground,
                map,
            }
        }

        /// Spikes of any height, which may bury the origin or lie far below it.
        fn random(rng: &mut Rng) -> Self {
            let base = between(rng, -1.0, 0.5);
            let values = (0..SIDE * SIDE).map(|_| base + rng.f32().powi(6)).collect();
            Self::new(values, between(rng, 0.5, 12.0), between(rng, 0.05, 3.0))
        }

        /// Whether a point is under the surface that a sampler's filtering gives.
        fn buries(&self, point: Vec3) -> bool {
            let uv = point.xz() / self.ground.size + 0.5;
            let at = (uv * SIDE as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.001));
            let value = |x, y| self.values[(at.y as usize + y) * SIDE + at.x as usize + x];
            let row = |y| value(0, y) + (value(1, y) - value(0, y)) * at.x.fract();
            let height = (row(0) + (row(1) - row(0)) * at.y.fract()) * self.ground.scale;
            uv.min_element() >= 0.0 && uv.max_element() <= 1.0 && point.y < height
        }

        /// The eye and the corners of a wide near plane are in the open.
        #[track_caller]
        fn assert_clear(&self, camera: &Camera, time: f64) {
            let to_model = (camera.view() * camera.model(time)).inverse();
            let from_clip = camera.projection(3.5).inverse();
            assert!(!self.buries(to_model.w_axis.xyz()), "{camera:?}");
            for [x, y] in [[-1.0, -1.0], [1.0, -1.0], [-1.0, 1.0], [1.0, 1.0]] {
                let corner = to_model * from_clip * Vec4::new(x, y, 0.0, 1.0);
                assert!(!self.buries(corner.xyz() / corner.w), "{camera:?}");
            }
        }
    }

    fn between(rng: &mut Rng, low: f32, high: f32) -> f32 {
        low + (high - low) * rng.f32()
    }

    fn turntable() -> Camera {
        Camera {
            turning: Turning::Turntable,
            ..Camera::default()
        }
    }

    fn drag(yaw: f32, pitch: f32) -> Turn {
        Turn {
            trackball: Quat::from_rotation_z(1.0),
            turntable: vec2(yaw, pitch),
        }
    }

    #[test]
    fn no_mix_of_moves_and_grounds_rolls_the_horizon_or_buries_the_eye() {
        for seed in 0..200 {
            let rng = &mut Rng::with_seed(seed);
            let mut terrain = Terrain::random(rng);
            let mut camera = turntable();
            camera.spin = if seed % 4 == 0 { 30.0 } else { 0.0 };
            camera = lift(camera, Some(&terrain.map));
            for _ in 0..100 {
                camera = match rng.u8(..10) {
                    0 => {
                        terrain = Terrain::random(rng);
                        lift(camera, Some(&terrain.map))
                    }
                    1..5 => zoom(camera, between(rng, -8.0, 16.0), Some(&terrain.map)),
                    _ => {
                        let by = drag(between(rng, -2.0, 2.0), between(rng, -2.0, 1.5));
                        turn(camera, by, Some(&terrain.map))
                    }
                };
                let up = camera.rotation * Vec3::Y;
                assert!(up.x.abs() < 1e-5 && up.y > 0.0, "seed {seed}: {up}");
                assert!(Camera::DISTANCES.contains(&camera.distance));
                terrain.assert_clear(&camera, 12.0 * rng.f64());
            }
        }
    }

    #[test]
    fn zooming_and_tilting_stop_just_above_the_ground() {
        let plain = Terrain::new(vec![0.3; SIDE * SIDE], 2.0, 1.0);
        let zoomed = zoom(turntable(), 1000.0, Some(&plain.map));
        assert_eq!(zoomed.rotation, turntable().rotation);
        assert!((0.3..0.32).contains(&eye_of(&zoomed).y));
        let tilted = turn(turntable(), drag(0.0, -3.0), Some(&plain.map));
        assert_eq!(tilted.distance, turntable().distance);
        assert!((0.3..0.38).contains(&eye_of(&tilted).y));
        assert!(zoom(zoomed, -1.0, Some(&plain.map)).distance > zoomed.distance);
    }

    #[test]
    fn a_camera_that_is_down_on_the_ground_still_zooms_in() {
        let plain = Terrain::new(vec![0.3; SIDE * SIDE], 2.0, 1.0);
        let tilted = turn(turntable(), drag(0.0, -3.0), Some(&plain.map));
        let zoomed = zoom(tilted, 1000.0, Some(&plain.map));
        assert!((0.6..0.7).contains(&zoomed.distance), "{zoomed:?}");
    }

    #[test]
    fn one_long_zoom_does_not_jump_a_wall() {
        let wall = |index| if index / SIDE == 20 { 5.0 } else { -1.0 };
        let terrain = Terrain::new((0..SIDE * SIDE).map(wall).collect(), 2.0, 1.0);
        assert!(eye_of(&zoom(turntable(), 1000.0, Some(&terrain.map))).z > 0.75);
    }

    #[test]
    fn a_camera_in_the_open_is_left_exactly_as_it_is() {
        let plain = Terrain::new(vec![0.3; SIDE * SIDE], 2.0, 1.0);
        let mut camera = turntable();
        camera.rotation = Quat::from_rotation_z(0.2) * camera.rotation;
        assert_eq!(lift(camera, Some(&plain.map)), camera);
    }

    #[test]
    fn a_drag_and_its_reverse_cancel() {
        let there = turn(turntable(), drag(2.5, -1.2), None);
        let back = turn(there, drag(-2.5, 1.2), None);
        assert!(back.rotation.angle_between(turntable().rotation) < 1e-3);
    }

    #[test]
    fn heights_that_are_wild_leave_a_usable_camera() {
        for value in [f32::NAN, f32::INFINITY, f32::MAX, f32::MIN, 1e6] {
            let terrain = Terrain::new(vec![value; SIDE * SIDE], 2.0, 1.0);
            let ground = Some(&terrain.map);
            let camera = zoom(turn(turntable(), drag(1.0, -1.0), ground), 5.0, ground);
            assert!(camera.rotation.is_normalized(), "{value}");
            assert!(Camera::DISTANCES.contains(&camera.distance), "{value}");
        }
    }

    #[test]
    fn a_view_may_fix_the_rotation_and_limit_the_zoom() {
        let camera = Camera {
            turning: Turning::Fixed,
            min_distance: 1.2,
            ..Camera::default()
        };
        assert_eq!(turn(camera, drag(1.0, 1.0), None), camera);
        assert_eq!(zoom(camera, 100.0, None).distance, 1.2);
    }
}
