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
            marks_start: false,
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
        let at = (uv * SIDE as f32 - 0.5).clamp(Vec2::ZERO, Vec2::splat(SIDE as f32 - 1.000_01));
        let value = |x, y| self.values[(at.y as usize + y) * SIDE + at.x as usize + x];
        let row = |y| value(0, y) + (value(1, y) - value(0, y)) * at.x.fract();
        let height = (row(0) + (row(1) - row(0)) * at.y.fract()) * self.ground.scale;
        uv.min_element() >= 0.0 && uv.max_element() <= 1.0 && point.y < height
    }

    /// The eye and the corners of a wide near plane are in the open.
    #[track_caller]
    fn assert_clear(&self, camera: &Camera, time: f64) {
        let to_model = (camera.view(time) * camera.model(time)).inverse();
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

fn slide_at_random(rng: &mut Rng) -> Move {
    let by = Vec3::from_array([(); 3].map(|()| between(rng, -0.5, 0.5)));
    match rng.bool() {
        true => Move::Pan(by.xy()),
        false => Move::Travel(by),
    }
}

fn walker(eye_height: f32) -> Camera {
    Camera {
        turning: Turning::Walk,
        distance: eye_height,
        ..Camera::default()
    }
}

#[test]
fn a_walker_stays_level_in_the_square_and_out_of_any_ground() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let mut terrain = Terrain::random(rng);
        let mut camera = walker(between(rng, 0.002, 0.1));
        camera.speed = Some(1.0);
        for _ in 0..50 {
            let by = match rng.u8(..6) {
                0 => {
                    terrain = Terrain::random(rng);
                    camera = lift(camera, Some(&terrain.map));
                    continue;
                }
                1 => Move::Zoom(between(rng, -8.0, 8.0)),
                2 => Move::Turn(drag(between(rng, -2.0, 2.0), between(rng, -2.0, 2.0))),
                _ => slide_at_random(rng),
            };
            camera = lift(camera, Some(&terrain.map));
            camera = by.apply(camera, Some(&terrain.map), 0.0);
            let up = camera.rotation * Vec3::Y;
            assert!(up.x.abs() < 1e-5 && up.y > 0.0, "seed {seed}: {up}");
            assert!(camera.target.xz().abs().max_element() <= 0.5 * terrain.ground.size);
            terrain.assert_clear(&camera, 0.0);
        }
    }
}

#[test]
fn a_walker_climbs_a_slope_at_eye_height_and_at_one_speed_wherever_it_looks() {
    // The height is 0.3 x.
    let slope = |index| 0.3 * ((index % SIDE) as f32 + 0.5 - 0.5 * SIDE as f32) * 2.0 / SIDE as f32;
    let terrain = Terrain::new((0..SIDE * SIDE).map(slope).collect(), 2.0, 1.0);
    for pitch in [-1.2, 0.0, 1.2] {
        let yaw = 90f32.to_radians();
        let mut camera = Orbit { yaw, pitch }.over(walker(0.003));
        for second in 1..=20 {
            camera = Move::Travel(Vec3::NEG_Z).apply(camera, Some(&terrain.map), 0.0);
            let x = second as f32 * 0.012;
            let wanted = vec3(x, 0.3 * x + 0.003, 0.0);
            assert!(eye_of(&camera).distance(wanted) < 1e-4, "{camera:?}");
        }
    }
}

#[test]
fn a_pan_keeps_the_target_under_the_pointer_even_as_the_model_spins() {
    let camera = Camera {
        spin: 30.0,
        fov: 70.0,
        ..Camera::default()
    };
    let panned = Move::Pan(vec2(0.5, -0.25)).apply(camera, None, 2.0);
    let origin = (panned.projection(1.0) * panned.view(2.0)).project_point3(Vec3::ZERO);
    assert!(origin.xy().distance(vec2(0.5, 0.25)) < 1e-4, "{origin}");
}

#[test]
fn a_flight_goes_round_the_least_distance_and_not_through_it() {
    let mut camera = Camera {
        min_distance: Some(1.2),
        ..turntable()
    };
    for _ in 0..50 {
        camera = Move::Travel(vec3(0.01, 0.0, -0.1)).apply(camera, None, 0.0);
        assert!(eye_of(&camera).length() > 1.199);
    }
    assert!(camera.eye(0.0).z < 0.0);
}

#[test]
fn no_mix_of_moves_and_grounds_rolls_the_horizon_or_buries_the_eye() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut terrain = Terrain::random(rng);
        let mut camera = turntable();
        camera.spin = if seed % 4 == 0 { 30.0 } else { 0.0 };
        camera.fov = between(rng, 20.0, 100.0);
        camera = lift(camera, Some(&terrain.map));
        for _ in 0..100 {
            camera = match rng.u8(..13) {
                0 => {
                    terrain = Terrain::random(rng);
                    lift(camera, Some(&terrain.map))
                }
                10.. => slide_at_random(rng).apply(camera, Some(&terrain.map), 3.0),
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
        min_distance: Some(1.2),
        ..Camera::default()
    };
    assert_eq!(turn(camera, drag(1.0, 1.0), None), camera);
    assert_eq!(zoom(camera, 100.0, None).distance, 1.2);
}
