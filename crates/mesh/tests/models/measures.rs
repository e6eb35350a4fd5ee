//! Measures of a mesh that owe nothing to the importer.

use std::collections::HashMap;

use glam::{Vec2, Vec3, Vec4};
use vkmarble_mesh::{Mesh, Model};

fn bits(vector: Vec3) -> [u32; 3] {
    (vector + 0.0).to_array().map(f32::to_bits)
}

pub fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    let position = |vertex: u32| mesh.vertices[vertex as usize].position;
    mesh.triangles
        .iter()
        .map(move |triangle| triangle.map(position))
}

pub fn corner_uvs(mesh: &Mesh) -> impl Iterator<Item = [Vec2; 3]> {
    (mesh.triangles.iter()).map(|triangle| triangle.map(|vertex| mesh.uvs[vertex as usize]))
}

/// The name of each part, and how many triangles it has.
pub fn parts(mesh: &Mesh) -> Vec<(&str, usize)> {
    (mesh
        .parts
        .iter()
        .map(|part| (&*part.name, part.triangles.len())))
    .collect()
}

pub fn extents(mesh: &Mesh) -> Vec3 {
    let positions = || mesh.vertices.iter().map(|vertex| vertex.position);
    positions().fold(Vec3::MIN, Vec3::max) - positions().fold(Vec3::MAX, Vec3::min)
}

/// The area when the mesh is scaled to `width` along X.
pub fn area(mesh: &Mesh, width: f32) -> f64 {
    let areas = corners(mesh).map(|[a, b, c]| f64::from((b - a).cross(c - a).length()) / 2.0);
    areas.sum::<f64>() * f64::from(width / extents(mesh).x).powi(2)
}

/// The same for the volume, which is negative if the mesh is inside out.
pub fn volume(mesh: &Mesh, width: f32) -> f64 {
    let cones = corners(mesh).map(|[a, b, c]| f64::from((b - a).cross(c - a).dot(a)) / 6.0);
    cones.sum::<f64>() * f64::from(width / extents(mesh).x).powi(3)
}

/// Edges that no other triangle runs back along, bit for bit.
pub fn open_edges(mesh: &Mesh) -> usize {
    let mut balance = HashMap::<_, i32>::new();
    for [a, b, c] in corners(mesh).map(|corners| corners.map(bits)) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            *balance.entry((from.min(to), from.max(to))).or_default() += from.cmp(&to) as i32;
        }
    }
    balance.values().filter(|&&balance| balance != 0).count()
}

#[track_caller]
pub fn assert_near(found: f64, expected: f64) {
    assert!(
        (found - expected).abs() <= 1e-3 * expected.abs(),
        "{found} is not {expected}"
    );
}

/// What holds for every imported mesh.
#[track_caller]
pub fn assert_sound(mesh: &Mesh) {
    let mut directions = HashMap::new();
    for vertex in &mesh.vertices {
        assert!(vertex.position.length() < 1.0001, "{vertex:?}");
        assert!(
            vertex.normal.is_normalized() && vertex.direction.is_normalized(),
            "{vertex:?}"
        );
        let shared = *directions
            .entry(bits(vertex.position))
            .or_insert(vertex.direction);
        assert_eq!(vertex.direction, shared, "at {}", vertex.position);
    }
    for count in [mesh.uvs.len(), mesh.colors.len()] {
        assert!(count == 0 || count == mesh.vertices.len());
    }
    assert!(mesh.uvs.iter().all(|uv| uv.is_finite()));
    let is_color = |color: &Vec4| *color == color.clamp(Vec4::ZERO, Vec4::ONE);
    assert!(mesh.colors.iter().all(is_color));
    let mut start = 0;
    for part in &mesh.parts {
        assert!(
            part.triangles.start == start && !part.triangles.is_empty(),
            "{part:?}"
        );
        start = part.triangles.end;
    }
    assert!(mesh.parts.is_empty() || start as usize == mesh.triangles.len());
    let count = mesh.vertices.len() as u32;
    assert!(
        mesh.triangles
            .as_flattened()
            .iter()
            .all(|&vertex| vertex < count)
    );
}

/// Every vertex has the normal of its triangle.
#[track_caller]
pub fn assert_faceted(mesh: &Mesh) {
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(corners(mesh)) {
        let face = (b - a).cross(c - a).normalize();
        for normal in triangle.map(|vertex| mesh.vertices[vertex as usize].normal) {
            assert!(normal.dot(face) > 0.999, "{normal} on a face of {face}");
        }
    }
}

/// A closed box of 4 × 2 × 1 with hard edges, in the middle of the unit sphere and touching it.
#[track_caller]
pub fn assert_brick(
    Model {
        mesh, is_closed, ..
    }: &Model,
) {
    assert_eq!((mesh.triangles.len(), *is_closed), (12, true));
    let corner = Vec3::new(4.0, 2.0, 1.0).normalize();
    for vertex in &mesh.vertices {
        assert!(
            vertex.position.abs().abs_diff_eq(corner, 1e-3),
            "{vertex:?}"
        );
    }
    assert_near(volume(mesh, 4.0), 8.0);
    assert_faceted(mesh);
}
