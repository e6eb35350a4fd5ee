//! Giving a surface its vertices: one direction for each point, and a normal for each of its sides.

use glam::Vec3;
use hashbrown::HashMap;

use super::faces::{Face, directions, faces};
use super::soup::Surface;
use crate::edges::{Edges, next, previous};
use crate::mesh::{Mesh, Vertex};

/// cos 40.9°. An edge that bends more is hard. Rounding would make some of a regular solid's edges
/// hard and some soft if they lay on this angle, so it is midway between those of a nine-sided
/// prism (40°) and of an icosahedron (41.8°).
const CREASE_COSINE: f32 = 0.7559;

const UNSET: u32 = u32::MAX;

/// A mesh whose corners have vertices if the file gave them normals. That needs no edges.
pub struct Shading {
    vertices: Vertices,
    triangles: Vec<[u32; 3]>,
    /// None if every corner has its vertex.
    faces: Vec<Face>,
}

impl Shading {
    pub fn begin(surface: &Surface) -> Self {
        let mut vertices = Vertices::new(directions(surface));
        let mut triangles = Vec::with_capacity(surface.triangles.len());
        let normals = &surface.attributes.normals;
        triangles.extend((0..normals.triangle_count()).map(|triangle| {
            let (given, points) = (
                normals.of(triangle, Vec3::ZERO),
                surface.triangles[triangle],
            );
            // The winding is taken as repaired, so it says which side is out.
            let [a, b, c] = surface.corners(triangle);
            let is_inward = (b - a).cross(c - b).dot(given[0] + given[1] + given[2]) < 0.0;
            let mut vertex = |corner: usize| match given[corner] {
                Vec3::ZERO => UNSET,
                normal if is_inward => vertices.add(surface, points[corner], -normal),
                normal => vertices.add(surface, points[corner], normal),
            };
            [vertex(0), vertex(1), vertex(2)]
        }));
        triangles.resize(surface.triangles.len(), [UNSET; 3]);
        let faces = match triangles.as_flattened().contains(&UNSET) {
            true => faces(surface).collect(),
            false => Vec::new(),
        };
        Self {
            vertices,
            triangles,
            faces,
        }
    }

    /// Computes the other corners' normals.
    pub fn finish(mut self, surface: &Surface, edges: &Edges) -> Mesh {
        let (points, faces) = (surface.triangles.as_flattened(), &self.faces);
        let indices = self.triangles.as_flattened_mut();
        let mut fan = Vec::new();
        for corner in 0..3 * faces.len() {
            if indices[corner] == UNSET {
                smooth_fan(corner, points, faces, edges, &mut fan);
                // Weighing by area keeps a large flat face flat beside a narrow bevel.
                let weighed = fan.iter().map(|&corner| {
                    let face = &faces[corner / 3];
                    face.normal * (face.area * face.angles[corner % 3])
                });
                let normal = weighed.sum::<Vec3>().normalize_or_zero();
                let index = self.vertices.add(surface, points[corner], normal);
                for &corner in &fan {
                    if indices[corner] == UNSET {
                        indices[corner] = index;
                    }
                }
            }
        }
        Mesh {
            vertices: self.vertices.list,
            triangles: self.triangles,
            ..Mesh::default()
        }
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
struct Vertices {
    directions: Vec<Vec3>,
    list: Vec<Vertex>,
    /// Most points have one vertex, which is found without hashing.
    firsts: Vec<u32>,
    others: HashMap<(u32, [u32; 3]), u32>,
}

impl Vertices {
    fn new(directions: Vec<Vec3>) -> Self {
        Self {
            list: Vec::with_capacity(directions.len()),
            firsts: vec![UNSET; directions.len()],
            others: HashMap::default(),
            directions,
        }
    }

    /// The point's direction stands in for a normal of zero.
    #[inline]
    fn add(&mut self, surface: &Surface, point: u32, normal: Vec3) -> u32 {
        let first = self.firsts[point as usize];
        match self.list.get(first as usize) {
            Some(vertex) if vertex.normal == normal => first,
            _ => self.find_or_add(surface, point, normal),
        }
    }

    fn find_or_add(&mut self, surface: &Surface, point: u32, normal: Vec3) -> u32 {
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
                position: surface.points[point as usize],
                normal,
                direction,
                material: 0.0,
            });
        }
        *index
    }
}
