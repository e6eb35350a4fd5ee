//! The fields to mesh. The mesher's constants were not chosen on `coral` or `wheel`.

use std::f32::consts::TAU;
use std::fs;
use std::path::Path;
use std::process::Command;

use glam::{Quat, Vec2, Vec3, Vec3Swizzles};
use toml_edit::{Array, DocumentMut, Value};

use crate::volume::Volume;

/// The snow scene's field, baked as a cube, and the scene's tolerances.
pub fn terrain(side: u32) -> (Volume, Vec<f32>) {
    let folder = tempfile::tempdir().unwrap();
    let vkmarble = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_vkmarble"));
        let output = command
            .args(arguments)
            .current_dir(&folder)
            .output()
            .unwrap();
        assert!(
            output.status.success(),
            "{}",
            String::from_utf8_lossy(&output.stderr)
        );
    };
    vkmarble(&["new", "cube", "--from", "snow"]);
    let tolerance = resize(&folder.path().join("cube/scene.toml"), side);
    vkmarble(&["export", "./cube", "field", "-o", "field.raw"]);
    let bytes = fs::read(folder.path().join("field.raw")).unwrap();
    let values: Vec<f32> = bytes
        .as_chunks()
        .0
        .iter()
        .map(|&four| f32::from_le_bytes(four))
        .collect();
    let channels = values.len() / side.pow(3) as usize;
    (
        Volume {
            side,
            channels,
            values,
        },
        tolerance,
    )
}

/// Sets the size of a scene's field, and gives its terrain's tolerances.
fn resize(path: &Path, side: u32) -> Vec<f32> {
    let mut scene: DocumentMut = fs::read_to_string(path).unwrap().parse().unwrap();
    scene["image"]["field"]["size"] = toml_edit::value(Array::from_iter([i64::from(side); 3]));
    fs::write(path, scene.to_string()).unwrap();
    let figure = |value: &Value| value.as_float().expect("a tolerance with a decimal point") as f32;
    match scene["mesh"]["terrain"]["contour"]["tolerance"]
        .as_value()
        .unwrap()
    {
        Value::Array(figures) => figures.iter().map(figure).collect(),
        one => vec![figure(one)],
    }
}

/// A warped gyroid cut to a ball: saddles everywhere, many handles, and no true distance.
pub fn coral(point: Vec3) -> f32 {
    let warped = 9.0 * point + 0.8 * (4.0 * point.yzx()).map(f32::sin);
    let gyroid = warped.map(f32::sin).dot(warped.yzx().map(f32::cos));
    (0.1 * (gyroid + 0.4)).max(point.length() - 0.93)
}

/// A tilted gear wheel: flats, cylinders and a torus, which meet at sharp edges.
pub fn wheel(point: Vec3) -> f32 {
    let point = Quat::from_axis_angle(Vec3::new(0.8, 0.0, 0.6), 0.5) * point;
    let (radius, angle, height) = (point.xz().length(), point.z.atan2(point.x), point.y.abs());
    let repeated = |count: f32| {
        let sector = TAU / count;
        radius * Vec2::from_angle(angle.rem_euclid(sector) - sector / 2.0)
    };
    let tooth =
        ((repeated(18.0) - Vec2::new(0.78, 0.0)).abs() - Vec2::new(0.12, 0.06)).max_element();
    let hole = (repeated(6.0) - Vec2::new(0.44, 0.0)).length() - 0.13;
    let disc = (radius - 0.76).min(tooth).max(height - 0.14).max(-hole);
    let hub = (radius - 0.22).max(height - 0.6);
    let rings = Vec2::new(radius - 0.67, height - 0.15).length() - 0.06;
    let keyway = point.xz().abs().max_element() - 0.09;
    disc.min(hub).min(rings).max(-keyway)
}
