//! Giving a surface its vertices: one direction for each point, and a normal for each of its sides.

use glam::Vec3;
use hashbrown::HashMap;

use super::faces::{Face, Faces};
use super::soup::Surface;
use crate::edges::{Edges, next, previous};
use crate::mesh::{Mesh, Vertex};

/// cos 40.9°. An edge that bends more is hard. Rounding would make some of a regular solid's edges
/// hard and some soft if they lay on this angle, so it is midway between those of a nine-sided
/// prism (40°) and of an icosahedron (41.8°).
const CREASE_COSINE: f32 = 0.7559;

const UNSET: u32 = u32::MAX;

pub fn mesh(surface: &Surface, edges: &Edges, faces: Faces) -> Mesh {
    let mut vertices = Vertices::new(surface, faces.directions);
    let (points, faces) = (surface.triangles.as_flattened(), faces.each);
    let mut triangles = vec![[UNSET; 3]; faces.len()];
    let indices = triangles.as_flattened_mut();

    for (triangle, face) in faces.iter().enumerate() {
        let given = surface.attributes.normals.of(triangle, Vec3::ZERO);
        // The winding has been repaired, so it says which side is out.
        let side = face.normal.dot(given.iter().sum()).signum();
        for (corner, normal) in (3 * triangle..).zip(given) {
            if normal != Vec3::ZERO {
                indices[corner] = vertices.add(points[corner], normal * side);
            }
        }
    }

    let mut fan = Vec::new();
    for corner in 0..indices.len() {
        if indices[corner] == UNSET {
            smooth_fan(corner, points, &faces, edges, &mut fan);
            // Weighing by area keeps a large flat face flat beside a narrow bevel.
            let weighed = fan.iter().map(|&corner| {
                let face = &faces[corner / 3];
                face.normal * (face.area * face.angles[corner % 3])
            });
            let index = vertices.add(points[corner], weighed.sum::<Vec3>().normalize_or_zero());
            for &corner in &fan {
                if indices[corner] == UNSET {
                    indices[corner] = index;
                }
            }
        }
    }
    Mesh {
        vertices: vertices.list,
        triangles,
        ..Mesh::default()
    }
}

/// Lists the corners at the same point that `start` reaches without crossing a hard edge.
fn smooth_fan(start: usize, points: &[u32], faces: &[Face], edges: &Edges, fan: &mut Vec<usize>) {
    let across = |edge: usize| {
        edges.twin(edge).filter(|&twin| {
            points[edge] != points[twin]
                && faces[edge / 3].normal.dot(faces[twin / 3].normal) > CREASE_COSINE
        })
    };
    fan.clear();
    fan.push(start);
    let mut corner = start;
    while let Some(twin) = across(corner) {
        corner = next(twin);
        if corner == start {
            return;
        }
        fan.push(corner);
    }
    corner = start;
    while let Some(twin) = across(previous(corner)) {
        corner = twin;
        fan.push(corner);
    }
}

/// Vertices without repeats.
struct Vertices<'a> {
    points: &'a [Vec3],
    directions: Vec<Vec3>,
    list: Vec<Vertex>,
    /// Most points have one vertex, which is found without hashing.
    firsts: Vec<u32>,
    others: HashMap<(u32, [u32; 3]), u32>,
}

impl<'a> Vertices<'a> {
    fn new(surface: &'a Surface, directions: Vec<Vec3>) -> Self {
        Self {
            points: &surface.points,
            list: Vec::with_capacity(directions.len()),
            firsts: vec![UNSET; directions.len()],
            others: HashMap::default(),
            directions,
        }
    }

    /// The point's direction stands in for a normal of zero.
    #[inline]
    fn add(&mut self, point: u32, normal: Vec3) -> u32 {
        let direction = self.directions[point as usize];
        let normal = if normal == Vec3::ZERO {
            direction
        } else {
            normal
        };
        let first = &mut self.firsts[point as usize];
        let index = match self.list.get(*first as usize) {
            None => first,
            Some(vertex) if vertex.normal == normal => first,
            Some(_) => {
                // Adding 0 turns −0 into 0.
                let bits = (normal + 0.0).to_array().map(f32::to_bits);
                self.others.entry((point, bits)).or_insert(UNSET)
            }
        };
        if *index == UNSET {
            *index = self.list.len() as u32;
            self.list.push(Vertex {
                position: self.points[point as usize],
                normal,
                direction,
                material: 0.0,
            });
        }
        *index
    }
}
