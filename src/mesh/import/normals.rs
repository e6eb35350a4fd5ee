//! Giving a surface its vertices: one direction for each point, and a normal for each of its sides.

use std::f32::consts::{FRAC_PI_2, PI};

use glam::{Vec3, Vec4};
use hashbrown::HashMap;

use super::soup::Surface;
use crate::mesh::edges::{Edges, next, previous};
use crate::mesh::{Mesh, Vertex};

/// cos 40°. An edge that bends more is hard, as those of an icosahedron (41.8°) just are.
const CREASE_COSINE: f32 = 0.766;

/// Normals whose mean is shorter than this have cancelled, as on a sheet modelled twice.
const CANCELLED: f32 = 0.02;

const UNSET: u32 = u32::MAX;

struct Face {
    /// Zero if there is no area.
    normal: Vec3,
    area: f32,
    angles: [f32; 3],
}

pub fn mesh(surface: &Surface, edges: &Edges) -> Mesh {
    let faces: Vec<Face> = (0..surface.triangles.len())
        .map(|triangle| Face::new(surface.corners(triangle)))
        .collect();
    let points = surface.triangles.as_flattened();
    let mut vertices = Vertices::new(surface, directions(surface, &faces));
    let mut triangles = vec![[UNSET; 3]; faces.len()];
    let indices = triangles.as_flattened_mut();

    for (triangle, face) in faces.iter().enumerate() {
        let given = surface.normals.of(triangle);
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
    }
}

/// The mean of the normals around each point, weighed by angle so that it does not depend on how
/// the faces are cut (Thürmer and Wüthrich, 1998).
fn directions(surface: &Surface, faces: &[Face]) -> Vec<Vec3> {
    let mut sums = vec![Vec4::ZERO; surface.points.len()];
    let mut firsts = vec![Vec3::ZERO; surface.points.len()];
    for (points, face) in surface.triangles.iter().zip(faces) {
        for (&point, angle) in points.iter().zip(face.angles) {
            if sums[point as usize].w == 0.0 {
                firsts[point as usize] = face.normal;
            }
            sums[point as usize] += face.normal.extend(1.0) * angle;
        }
    }
    for (first, sum) in firsts.iter_mut().zip(sums) {
        let has_cancelled = sum.truncate().length() <= CANCELLED * sum.w;
        *first = if has_cancelled {
            *first
        } else {
            sum.truncate()
        }
        .normalize_or(Vec3::Y);
    }
    firsts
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

impl Face {
    fn new([a, b, c]: [Vec3; 3]) -> Self {
        let (ab, bc, ca) = (b - a, c - b, a - c);
        let across = ab.cross(bc);
        let length = across.length();
        let normal = across.normalize_or_zero();
        Self {
            normal,
            area: length / 2.0,
            angles: match normal == Vec3::ZERO {
                true => [0.0; 3],
                false => [ca.dot(ab), ab.dot(bc), bc.dot(ca)].map(|dot| angle(length, -dot)),
            },
        }
    }
}

/// `atan2` for a positive sine, within 0.3°, which is enough for a weight and several times faster.
/// It is exact at multiples of 45°.
fn angle(sine: f32, cosine: f32) -> f32 {
    let ratio = sine.min(cosine.abs()) / sine.max(cosine.abs());
    let least = ratio * (PI / 4.0 + 0.273 * (1.0 - ratio));
    let acute = if sine > cosine.abs() {
        FRAC_PI_2 - least
    } else {
        least
    };
    if cosine < 0.0 { PI - acute } else { acute }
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
