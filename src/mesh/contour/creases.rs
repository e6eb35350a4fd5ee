//! Makes sharp edges look sharp, without opening the mesh.
//!
//! A vertex on a crease has one normal for two faces, and large triangles would smear it across
//! both. So each further face gets its own vertex, a hair's breadth from the crease, and a strip
//! of thin triangles fills the gap.

use std::collections::HashMap;

use glam::Vec3A;
use rayon::prelude::*;

use super::Surface;
use super::cluster::Cluster;
use super::quadric::Bounds;
use super::rings::Ring;

/// The cosine of the least angle between two triangles that makes a crease: 55°.
const CREASE: f32 = 0.57;
/// In voxels. Where both triangles are narrower than this, a smeared normal cannot be seen.
const WIDE: f32 = 3.0;
/// In voxels. The normal of a narrower triangle says little about the surface.
const SLIVER: f32 = 0.25;
/// The width of the strips, in voxels.
const STRIP: f32 = 1.0 / 32.0;

/// The triangles around a vertex from one crease to the next.
struct Face {
    vertex: u32,
    /// The vertex's neighbours, from one crease's far end to the other's.
    rim: Vec<u32>,
}

pub fn sharpen(surface: &mut Surface, rings: &[Ring], walls: Bounds) {
    let clusters = &surface.clusters;
    let faces_of = |(vertex, ring)| faces_around(vertex as u32, ring, clusters);
    let faces: Vec<Face> = rings
        .par_iter()
        .enumerate()
        .flat_map_iter(faces_of)
        .collect();

    // A triangle's corner is named by its vertex and the next. It has a new vertex, and each of
    // its two sides may be a crease.
    let mut corners = HashMap::new();
    let mut is_split = vec![false; rings.len()];
    for face in faces {
        let (old, clusters) = (face.vertex as usize, &mut surface.clusters);
        let (normal, inwards) = face.normal_and_inwards(clusters);
        // The first face keeps the vertex that is on the crease.
        if !std::mem::replace(&mut is_split[old], true) {
            clusters[old] = clusters[old].copy_at(clusters[old].position, normal);
            continue;
        }
        let position = walls.nearest(clusters[old].position + STRIP * inwards);
        let new = clusters.len() as u32;
        clusters.push(clusters[old].copy_at(position, normal));
        for (index, side) in face.rim.windows(2).enumerate() {
            let creases = [index == 0, index + 2 == face.rim.len()];
            corners.insert([face.vertex, side[0]], (new, creases));
        }
    }

    let mut strips = Vec::new();
    for triangle in &mut surface.triangles {
        if !triangle.iter().any(|&vertex| is_split[vertex as usize]) {
            continue;
        }
        let old = *triangle;
        let corner = |at: usize| {
            let name = [old[at], old[(at + 1) % 3]];
            corners.get(&name).copied().unwrap_or((old[at], [false; 2]))
        };
        for (from, to) in [(0, 1), (1, 2), (2, 0)] {
            let ((new_from, [leaves_on_crease, _]), (new_to, [_, arrives_on_crease])) =
                (corner(from), corner(to));
            triangle[from] = new_from;
            if arrives_on_crease {
                strips.push([old[from], old[to], new_to]);
            }
            if leaves_on_crease {
                strips.push([old[from], new_to, new_from]);
            }
        }
    }
    surface.triangles.append(&mut strips);
}

/// Nothing, unless at least two creases meet at the vertex.
fn faces_around(vertex: u32, ring: &Ring, clusters: &[Cluster]) -> Vec<Face> {
    let ring = ring.neighbours();
    let neighbour = |index: usize| ring[index % ring.len()];
    let spoke =
        |index| clusters[neighbour(index) as usize].position - clusters[vertex as usize].position;
    let is_crease = |&index: &usize| {
        let edge = spoke(index);
        // Each is as long as the edge times its triangle's width.
        let (before, after) = (spoke(index - 1).cross(edge), edge.cross(spoke(index + 1)));
        let (one, other) = (before.length(), after.length());
        before.dot(after) < CREASE * one * other
            && one.max(other) > WIDE * edge.length()
            && one.min(other) > SLIVER * edge.length()
    };
    let creases: Vec<usize> = (1..=ring.len()).filter(is_crease).collect();
    let [first, _, ..] = creases[..] else {
        return Vec::new();
    };
    let ends = creases[1..].iter().copied().chain([first + ring.len()]);
    let face = |(&start, end): (&usize, usize)| Face {
        vertex,
        rim: (start..=end).map(neighbour).collect(),
    };
    creases.iter().zip(ends).map(face).collect()
}

impl Face {
    fn normal_and_inwards(&self, clusters: &[Cluster]) -> (Vec3A, Vec3A) {
        let old = &clusters[self.vertex as usize];
        let spoke = |index: usize| clusters[self.rim[index] as usize].position - old.position;
        let triangle = |index: usize| spoke(index).cross(spoke(index + 1));
        let last = self.rim.len() - 1;
        let normal: Vec3A = (0..last).map(triangle).sum();
        // Into the face from both creases, even where it wraps round an inner corner.
        let inwards = triangle(0).cross(spoke(0)).normalize_or_zero()
            + spoke(last).cross(triangle(last - 1)).normalize_or_zero();
        (normal, inwards.normalize_or_zero())
    }
}
