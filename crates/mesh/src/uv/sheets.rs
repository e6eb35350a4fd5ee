//! Large islands, made by projection along an axis.
//!
//! The library flattens an island by solving for all its vertices at once, which takes minutes for
//! a large one. So it is left only the triangles that no large sheet takes.

use glam::{DVec3, Vec2, Vec3};

use super::coverage::Coverage;
use crate::edges::Edges;
use crate::mesh::Mesh;

/// cos 65°. A triangle that is steeper to the axis would be squeezed too much.
const FACING: f32 = 0.42;

/// cos 80°. Such a triangle is still taken if the surface around it is not steep, to leave no hole.
const BARELY_FACING: f32 = 0.17;

/// Overlaps are looked for at so many points of the surface: several for each texel of a large map.
const SAMPLES: f64 = 16e6;

/// However long and thin a model is, it spans no more of those points.
const MOST_SAMPLES_ACROSS: f64 = 16_384.0;

/// In the model's size. A triangle that is thinner faces no way that f32 could tell.
const LEAST_HEIGHT: f32 = 1e-6;

/// Joined triangles that face one way and do not hide one another.
pub struct Sheet {
    pub triangles: Vec<u32>,
    right: Vec3,
    up: Vec3,
}

impl Sheet {
    fn facing(axis: Vec3) -> Self {
        let right = axis.any_orthonormal_vector();
        Self {
            triangles: Vec::new(),
            right,
            up: axis.cross(right),
        }
    }

    /// Where a triangle's corners lie in the plane, counter-clockwise.
    pub fn places(&self, mesh: &Mesh, triangle: u32) -> [Vec2; 3] {
        let corners = mesh.corners(mesh.triangles[triangle as usize]);
        corners.map(|corner| Vec2::new(corner.dot(self.right), corner.dot(self.up)))
    }

    /// Enlarges it to the area of its surface, so that it gets its share of the texels.
    fn restore_area(&mut self, mesh: &Mesh) {
        let (mut surface, mut shadow) = (0.0, 0.0);
        for &triangle in &self.triangles {
            let [a, b, c] = self.places(mesh, triangle).map(|place| place.as_dvec2());
            surface += mesh.area(mesh.triangles[triangle as usize]);
            shadow += (b - a).perp_dot(c - a).abs() / 2.0;
        }
        let scale = (surface / shadow).sqrt() as f32;
        (self.right, self.up) = (self.right * scale, self.up * scale);
    }
}

/// The sheets of at least `least` triangles.
pub fn find(mesh: &Mesh, edges: &Edges, least: usize) -> Vec<Sheet> {
    let (area, size) = (mesh.total_area(), mesh.size());
    let sample_scale = ((SAMPLES / area).sqrt()).min(MOST_SAMPLES_ACROSS / f64::from(size));
    let normal = |&triangle: &[u32; 3]| {
        let [a, b, c] = mesh.corners(triangle).map(DVec3::from);
        let longest = a.distance(b).max(b.distance(c)).max(c.distance(a));
        let across = (b - a).cross(c - a);
        let has_shape = across.length() > f64::from(LEAST_HEIGHT * size) * longest;
        has_shape.then(|| across.normalize().as_vec3())
    };
    let normals: Vec<Option<Vec3>> = mesh.triangles.iter().map(normal).collect();

    let (mut sheets, mut is_taken) = (Vec::new(), vec![false; normals.len()]);
    for axis in axes(mesh, &normals) {
        let is_facing = |triangle: usize| normals[triangle].is_some_and(|it| it.dot(axis) > FACING);
        let may_join = |triangle: usize| {
            let around = mesh.triangles[triangle].map(|it| mesh.vertices[it as usize].direction);
            is_facing(triangle)
                || normals[triangle].is_none_or(|normal| {
                    normal.dot(axis) > BARELY_FACING
                        && around.iter().sum::<Vec3>().dot(axis) > 3.0 * FACING
                })
        };
        let mut is_tried = is_taken.clone();
        for seed in (0..normals.len()).filter(|&seed| is_facing(seed)) {
            let (mut sheet, mut coverage) = (Sheet::facing(axis), Coverage::default());
            let mut offer = |sheet: &mut Sheet, triangle: usize| {
                if is_tried[triangle] || !may_join(triangle) {
                    return;
                }
                let places = sheet.places(mesh, triangle as u32);
                let samples = places.map(|place| place.as_dvec2() * sample_scale);
                if !coverage.meets(samples) {
                    coverage.add(samples);
                    is_tried[triangle] = true;
                    sheet.triangles.push(triangle as u32);
                }
            };
            offer(&mut sheet, seed);
            let mut grown = 0;
            while let Some(&triangle) = sheet.triangles.get(grown) {
                for neighbour in edges.neighbours(triangle as usize) {
                    offer(&mut sheet, neighbour);
                }
                grown += 1;
            }
            if sheet.triangles.len() >= least {
                for &triangle in &sheet.triangles {
                    is_taken[triangle as usize] = true;
                }
                sheet.restore_area(mesh);
                sheets.push(sheet);
            }
        }
    }
    sheets
}

/// The six directions, with those first that most of the surface faces squarely.
fn axes(mesh: &Mesh, normals: &[Option<Vec3>]) -> [Vec3; 6] {
    let axes = [Vec3::AXES, Vec3::AXES.map(|axis| -axis)].concat();
    let mut areas = [0.0; 6];
    for (&triangle, normal) in mesh.triangles.iter().zip(normals) {
        let normal = normal.unwrap_or_default();
        let nearest = normal.abs().max_position();
        areas[nearest + 3 * usize::from(normal[nearest] < 0.0)] += mesh.area(triangle);
    }
    let mut order = [0, 1, 2, 3, 4, 5];
    order.sort_by(|&a, &b| areas[b].total_cmp(&areas[a]));
    order.map(|index| axes[index])
}
