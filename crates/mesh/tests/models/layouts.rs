//! Measures of a layout of UVs that owe nothing to the code that made it.

use std::collections::HashMap;

use glam::Vec2;
use vkmarble_mesh::Mesh;

use crate::measures::{corner_uvs, corners};

/// Positive where the texture is not mirrored.
pub fn uv_area([a, b, c]: [Vec2; 3]) -> f32 {
    (c - a).perp_dot(b - a) / 2.0
}

pub fn cover(mesh: &Mesh) -> f32 {
    corner_uvs(mesh).map(uv_area).sum()
}

/// The most texels that a triangle has for its size, over the fewest.
pub fn unevenness(mesh: &Mesh) -> f32 {
    let areas = corners(mesh).map(|[a, b, c]| (b - a).cross(c - a).length());
    let densities: Vec<f32> = (corner_uvs(mesh).zip(areas))
        .map(|(uvs, area)| uv_area(uvs) / area)
        .collect();
    assert!(densities.iter().all(|&density| density > 0.0));
    let highest = densities.iter().copied().fold(0.0, f32::max);
    highest / densities.into_iter().fold(f32::MAX, f32::min)
}

/// The least distance between two islands.
pub fn narrowest_gap(mesh: &Mesh) -> f32 {
    let bits = |uv: Vec2| uv.to_array().map(f32::to_bits);
    let (mut neighbours, mut edges) = (HashMap::<_, Vec<_>>::new(), HashMap::new());
    for [a, b, c] in corner_uvs(mesh).filter(|&uvs| uv_area(uvs) != 0.0) {
        for (from, to) in [(a, b), (b, c), (c, a)] {
            neighbours.entry(bits(from)).or_default().push(bits(to));
            if edges.remove(&(bits(to), bits(from))).is_none() {
                edges.insert((bits(from), bits(to)), (from, to));
            }
        }
    }
    let mut islands = HashMap::new();
    for (island, &seed) in neighbours.keys().enumerate() {
        let mut pending = vec![seed];
        while let Some(point) = pending.pop() {
            if *islands.entry(point).or_insert(usize::MAX) == usize::MAX {
                islands.insert(point, island);
                pending.extend(&neighbours[&point]);
            }
        }
    }
    let rims = edges.into_values();
    let rims: Vec<_> = rims.map(|(a, b)| (islands[&bits(a)], a, b)).collect();
    let mut narrowest = f32::MAX;
    for &(island, point, _) in &rims {
        for &(_, a, b) in rims.iter().filter(|rim| rim.0 != island) {
            let along = ((point - a).dot(b - a) / a.distance_squared(b)).clamp(0.0, 1.0);
            narrowest = narrowest.min(point.distance(a.lerp(b, along)));
        }
    }
    narrowest
}
