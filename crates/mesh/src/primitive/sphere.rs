//! A sphere without poles: an icosahedron whose faces are cut into equal triangles.

use std::collections::HashMap;
use std::f32::consts::GOLDEN_RATIO;

use glam::{Vec2, Vec3, vec2, vec3};

use super::sides::Side;
use crate::mesh::{Mesh, Vertex};

pub fn mesh(radius: f32, divisions: u32) -> Mesh {
    let corners = corners();
    let mut mesh = Mesh::default();
    // A point is a weighted sum of corners, which names it exactly in both faces that share it.
    let mut on_edges: HashMap<[(usize, u32); 3], u32> = HashMap::new();
    for [a, b, c] in faces(&corners) {
        let mut point = |row: u32, column: u32| {
            let mut weights = [(a, divisions - row), (b, row - column), (c, column)]
                .map(|term| if term.1 == 0 { (0, 0) } else { term });
            weights.sort_unstable();
            let mut add = || {
                let normal = weights
                    .iter()
                    .map(|&(corner, weight)| corners[corner] * weight as f32)
                    .sum::<Vec3>()
                    .normalize();
                mesh.vertices.push(Vertex::smooth(normal * radius, normal));
                mesh.vertices.len() as u32 - 1
            };
            if weights[0].1 == 0 {
                *on_edges.entry(weights).or_insert_with(add)
            } else {
                add()
            }
        };
        let mut above = vec![point(0, 0)];
        for row in 1..=divisions {
            let below: Vec<u32> = (0..=row).map(|column| point(row, column)).collect();
            for (column, &top) in above.iter().enumerate() {
                mesh.triangles.push([top, below[column], below[column + 1]]);
                mesh.triangles.extend(
                    above
                        .get(column + 1)
                        .map(|&next| [top, below[column + 1], next]),
                );
            }
            above = below;
        }
    }
    add_uvs(&mut mesh);
    mesh
}

/// Each triangle goes to the side of a cube that it faces, by Lambert's equal-area projection.
fn add_uvs(mesh: &mut Mesh) {
    let sides = Side::all();
    let project = |triangle: &[u32; 3]| {
        let normals = triangle.map(|vertex| mesh.vertices[vertex as usize].normal);
        // The bias settles ties alike all along a seam, whatever the rounding.
        let facing = normals.iter().sum::<Vec3>() * vec3(1.0, 1.0001, 1.0002);
        let is_faced = |side: &Side| side.outward.dot(facing) == facing.abs().max_element();
        let side = sides
            .iter()
            .find(|side| is_faced(side))
            .unwrap_or(&sides[0]);
        let place = |normal: Vec3| {
            vec2(normal.dot(side.right), normal.dot(side.down))
                / (1.0 + normal.dot(side.outward)).sqrt()
        };
        (side, normals.map(place))
    };
    let projected: Vec<(&Side, [Vec2; 3])> = mesh.triangles.iter().map(project).collect();
    let places = projected.iter().flat_map(|(_, places)| places);
    let reach = places.map(|it| it.abs().max_element()).fold(0.0, f32::max);
    mesh.uvs = mesh.cut_seams(|triangle| {
        let (side, places) = projected[triangle];
        places.map(|place| side.uv(place / reach))
    });
}

/// The corners of three golden rectangles at right angles. Neighbours are 2 apart.
fn corners() -> Vec<Vec3> {
    let rectangle =
        [-1.0, 1.0].map(|short| [-GOLDEN_RATIO, GOLDEN_RATIO].map(|long| (short, long)));
    let turns = |&(short, long): &(f32, f32)| {
        [
            vec3(0.0, short, long),
            vec3(short, long, 0.0),
            vec3(long, 0.0, short),
        ]
    };
    rectangle.as_flattened().iter().flat_map(turns).collect()
}

/// Every three mutual neighbours, in the order that faces outward.
fn faces(corners: &[Vec3]) -> Vec<[usize; 3]> {
    let are_neighbours = |a: usize, b: usize| corners[a].distance(corners[b]) < 2.5;
    let mut faces = Vec::new();
    for a in 0..corners.len() {
        for b in (0..a).filter(|&b| are_neighbours(a, b)) {
            for c in (0..b).filter(|&c| are_neighbours(a, c) && are_neighbours(b, c)) {
                let is_outward = corners[a].cross(corners[b]).dot(corners[c]) > 0.0;
                faces.push(if is_outward { [a, b, c] } else { [a, c, b] });
            }
        }
    }
    faces
}
