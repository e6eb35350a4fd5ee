//! Odd fields, bad arguments and cancelling.

use std::sync::atomic::{AtomicUsize, Ordering};

use glam::Vec3;
use vkmarble_mesh::Mesh;
use vkmarble_mesh::contour::{ContourError, Field, MAX_SIDE, Settings, contour};

use crate::support::{Grid, ball, shells, volume};

#[test]
fn an_empty_field_gives_an_empty_mesh() {
    for density in [1.0, 0.0, -0.0, f32::INFINITY] {
        let grid = Grid::new([40, 5, 6], |_| density);
        assert_eq!(grid.try_mesh(&[0.3], false), Ok(Mesh::default()));
    }
}

#[test]
fn a_full_field_gives_the_box() {
    for size in [[1; 3], [32; 3], [31, 1, 33], [70, 9, 20], [1, MAX_SIDE, 2]] {
        for tolerance in [0.0, 0.05] {
            let mesh = Grid::new(size, |_| -1.0).mesh_with(&[tolerance], false);
            let voxels = f64::from(size.iter().product::<u32>());
            assert_eq!(shells(&mesh), [2]);
            assert!((volume(&mesh) / voxels - 1.0).abs() < 0.02, "{size:?}");
        }
    }
}

#[test]
fn the_mesh_is_centred_and_its_longest_side_spans_two() {
    let mesh = Grid::new([10, 40, 20], |_| -1.0).try_mesh(&[0.0], false);
    let positions = mesh.unwrap().vertices.into_iter().map(|v| v.position);
    let reach = Vec3::new(0.25, 1.0, 0.5);
    let [min, max] = [Vec3::min, Vec3::max].map(|pick| positions.clone().reduce(pick).unwrap());
    assert!(min.abs_diff_eq(-reach, 1e-6) && max.abs_diff_eq(reach, 1e-6));
}

#[test]
fn the_first_nan_is_named_wherever_it_is() {
    for (x, channel) in [(0, 0), (31, 0), (33, 1), (69, 0), (69, 1)] {
        let mut grid = Grid::with_channels([70, 4, 9], |_| [1.0, 0.0]);
        grid.values[2 * (x + 70 * (2 + 4 * 3)) + channel] = f32::NAN;
        grid.values[2 * 70 * 4 * 8] = f32::NAN;
        let error = grid.try_mesh(&[0.3], false).unwrap_err().to_string();
        assert!(error.starts_with(&format!("voxel [{x}, 2, 3] is NaN")));
    }
}

#[test]
fn the_third_and_fourth_channels_are_ignored() {
    let density = |point| ball(point, [30.0, 9.0, 9.0], 8.0);
    let one = Grid::new([67, 20, 20], density);
    let four = Grid::with_channels(one.size, |p| [density(p), 0.0, f32::NAN, -1.0]);
    assert_eq!(one.mesh(0.1), four.mesh(0.1));
}

#[test]
fn bad_arguments_are_refused() {
    let refusal = |size, channels, tolerance: &[f32]| {
        let values = &[-1.0; 8];
        let field = Field {
            size,
            channels,
            values,
        };
        let settings = Settings {
            tolerance: tolerance.to_vec(),
            keep_floating: None,
        };
        contour(&field, &settings, &|| false).unwrap_err()
    };
    for size in [[0, 2, 2], [1, 1, MAX_SIDE + 1], [u32::MAX; 3]] {
        assert_eq!(refusal(size, 1, &[0.0]), ContourError::Size(size));
    }
    assert_eq!(refusal([2; 3], 3, &[0.0]), ContourError::Channels(3));
    let (expected, found) = (16, 8);
    let length = ContourError::Length { expected, found };
    assert_eq!(refusal([2; 3], 2, &[0.0]), length);
    for tolerance in [&[][..], &[-0.1], &[0.1, f32::NAN], &[f32::INFINITY]] {
        assert_eq!(refusal([2; 3], 1, tolerance), ContourError::Tolerance);
    }
}

#[test]
fn a_field_with_too_much_surface_is_refused() {
    let grid = Grid {
        size: [8192, 70, 70],
        channels: 1,
        values: [-1.0, 1.0].repeat(4096 * 70 * 70),
    };
    let refusal = grid.try_mesh(&[0.3], false);
    assert_eq!(refusal, Err(ContourError::TooManyTriangles));
}

#[test]
fn it_can_be_cancelled_at_every_check() {
    let grid = Grid::new([70, 20, 6], |p| p.y - 10.0 + (0.3 * p.x).sin());
    let settings = Settings {
        tolerance: vec![0.3],
        keep_floating: None,
    };
    let cancelled_after = |allowed| {
        let checks = AtomicUsize::new(0);
        let is_cancelled = || checks.fetch_add(1, Ordering::Relaxed) >= allowed;
        let result = contour(&grid.field(), &settings, &is_cancelled);
        (result.err(), checks.into_inner())
    };
    let (error, checks) = cancelled_after(usize::MAX);
    assert!(error.is_none() && checks > 10);
    for allowed in 0..checks {
        assert_eq!(cancelled_after(allowed).0, Some(ContourError::Cancelled));
    }
}
