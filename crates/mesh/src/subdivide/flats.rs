//! Finding the flat faces of a mesh, within which triangles may be cut anew.
//!
//! UVs and colours must be linear across a face, or a new cut would move them.

use glam::{DVec3, Vec4};

use crate::edges::next;
use crate::mesh::Mesh;

/// How far a corner may be from the plane of its face. Text files round that much.
const FLATNESS: f64 = 2e-5;

/// A triangle that is thinner has no shape to speak of in f32.
const LEAST_HEIGHT: f64 = 1e-6;

/// How far a new cut may move a UV, a fifth of a texel of 2048, and a colour.
const UV_TOLERANCE: f32 = 1e-4;
const COLOR_TOLERANCE: f32 = 1e-3;

pub fn normal([a, b, c]: [DVec3; 3]) -> Option<DVec3> {
    let across = (b - a).cross(c - a);
    let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
    (across.length() > LEAST_HEIGHT * longest).then(|| across.normalize())
}

/// For each edge that lies within a flat face and that `is_free`, the edge on its other side.
pub fn interior_twins(mesh: &Mesh, is_free: impl Fn(usize, usize) -> bool) -> Vec<Option<u32>> {
    let edges = mesh.edges();
    // At a seam the two sides have vertices of their own, and must keep them.
    let starts = mesh.triangles.as_flattened();
    let joined = |edge: usize| {
        edges.twin(edge).filter(|&twin| {
            starts[edge] == starts[next(twin)]
                && starts[twin] == starts[next(edge)]
                && is_free(edge, twin)
        })
    };
    let faces = faces(mesh, joined);
    (0..starts.len())
        .map(|edge| joined(edge).filter(|twin| faces[twin / 3] == faces[edge / 3]))
        .map(|twin| twin.map(|twin| twin as u32))
        .collect()
}

/// Names each triangle's face by the largest triangle in it. All are compared with that one's
/// plane, since comparing neighbours would take a finely cut cylinder for flat.
fn faces(mesh: &Mesh, joined: impl Fn(usize) -> Option<usize>) -> Vec<Option<usize>> {
    let corners = |triangle: usize| mesh.corners(mesh.triangles[triangle]).map(DVec3::from);
    let mut seeds: Vec<usize> = (0..mesh.triangles.len()).collect();
    seeds.sort_by_cached_key(|&triangle| {
        let [a, b, c] = corners(triangle);
        (b - a).cross(c - a).length_squared().to_bits()
    });

    let (mut faces, mut pending) = (vec![None; seeds.len()], Vec::new());
    for seed in seeds.into_iter().rev() {
        if *faces[seed].get_or_insert(seed) != seed {
            continue;
        }
        let Some(up) = normal(corners(seed)) else {
            continue;
        };
        let level = up.dot(corners(seed)[0]);
        let is_in_plane = |corners: [DVec3; 3]| {
            corners
                .iter()
                .all(|&corner| (up.dot(corner) - level).abs() < FLATNESS)
                && normal(corners).is_some_and(|normal| normal.dot(up) > 0.99)
        };
        pending.push(seed);
        while let Some(triangle) = pending.pop() {
            for twin in (3 * triangle..3 * triangle + 3).filter_map(&joined) {
                if faces[twin / 3].is_none()
                    && is_in_plane(corners(twin / 3))
                    && continues(mesh, seed, twin / 3)
                {
                    faces[twin / 3] = Some(seed);
                    pending.push(twin / 3);
                }
            }
        }
    }
    faces
}

/// Whether a triangle has the UVs and colours that those of `seed` lead to.
fn continues(mesh: &Mesh, seed: usize, triangle: usize) -> bool {
    if mesh.uvs.is_empty() && mesh.colors.is_empty() {
        return true;
    }
    let seed = mesh.triangles[seed];
    let [a, b, c] = mesh.corners(seed).map(DVec3::from);
    let across = (b - a).cross(c - a);
    mesh.triangles[triangle].into_iter().all(|vertex| {
        let at = mesh.vertices[vertex as usize].position.as_dvec3();
        let weight = |p: DVec3, q: DVec3| (p - at).cross(q - at).dot(across) / across.dot(across);
        let (towards_b, towards_c) = (weight(c, a) as f32, weight(a, b) as f32);
        let agrees = |value: &dyn Fn(usize) -> Vec4, tolerance: f32| {
            let [a, b, c] = seed.map(|corner| value(corner as usize));
            (a + (b - a) * towards_b + (c - a) * towards_c)
                .abs_diff_eq(value(vertex as usize), tolerance)
        };
        let uv = |vertex: usize| mesh.uvs[vertex].extend(0.0).extend(0.0);
        (mesh.uvs.is_empty() || agrees(&uv, UV_TOLERANCE))
            && (mesh.colors.is_empty() || agrees(&|vertex| mesh.colors[vertex], COLOR_TOLERANCE))
    })
}
