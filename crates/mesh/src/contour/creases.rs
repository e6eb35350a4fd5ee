//! Makes sharp edges look sharp, without opening the mesh.
//!
//! A vertex on a crease has one normal for two faces, and large triangles would smear it across
//! both. So each further face gets its own vertex, a hair's breadth from the crease, and a strip
//! of thin triangles fills the gap.

use std::collections::HashMap;

use glam::Vec3A;
use rayon::prelude::*;
use smallvec::SmallVec;

use super::cluster::Cluster;
use super::quadric::Bounds;
use super::rings::Ring;
use super::surface::Surface;

/// Cosines of the least angle between two triangles that makes a crease: 55°, or 36.4° beside a flat.
/// They avoid the angles of common shapes, whose creases rounding would make partly hard: 54.7° at a
/// cube's cut corner, 36° in a ten-sided prism and 36.9° at a slope of 3 in 4.
const CREASE: f32 = 0.57;
const CREASE_BESIDE_FLAT: f32 = 0.8045;
/// The cosine of the most that a flat bends from one triangle to the next: 1°.
const FLAT: f32 = 0.99985;
/// In voxels. Over a shorter triangle, a smeared normal cannot be seen.
const LONG: f32 = 3.0;
/// In voxels. Ground with no flat and no triangle this long is just rough, and is shaded smooth.
const VERY_LONG: f32 = 8.0;
/// In voxels. The normal of a narrower triangle says little about the surface.
const SLIVER: f32 = 0.25;
/// 1 less the cosine of 6°. On a smooth curve, one large triangle may lean this far from a vertex.
const LEAST_STRAYING: f32 = 0.0055;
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
            // An edge may be a crease at only one of its ends.
            if arrives_on_crease {
                let start = if leaves_on_crease {
                    old[from]
                } else {
                    new_from
                };
                strips.push([start, old[to], new_to]);
            }
            if leaves_on_crease {
                strips.push([old[from], new_to, new_from]);
            }
        }
    }
    surface.triangles.append(&mut strips);
}

/// Nothing, if the vertex's normal suits all its large triangles.
fn faces_around(vertex: u32, ring: &Ring, clusters: &[Cluster]) -> Vec<Face> {
    let (ring, centre) = (ring.neighbours(), &clusters[vertex as usize]);
    let neighbour = |index: usize| ring[index % ring.len()];
    let spoke = |index| clusters[neighbour(index) as usize].position - centre.position;
    let face = |start: usize, end: usize| Face {
        vertex,
        rim: (start..=end).map(neighbour).collect(),
    };

    // Only large triangles count, as a crease that runs across the grid is full of small chips.
    let mut large = SmallVec::<[(usize, Vec3A); 12]>::new();
    let (mut normal_sum, mut area_sum, mut longest) = (Vec3A::ZERO, 0.0, 0.0_f32);
    for index in 0..ring.len() {
        let (from, to) = (spoke(index), spoke(index + 1));
        let (normal, length) = (from.cross(to), from.length().max(to.length()));
        let area = normal.length();
        (normal_sum, area_sum) = (normal_sum + normal, area_sum + area);
        if length > LONG && area > SLIVER * length {
            large.push((index, normal / area));
            longest = longest.max(length);
        }
    }
    let turns = || {
        let previous = large.last().into_iter().chain(&large);
        (large.iter().zip(previous)).map(|(this, last)| (this.0, this.1.dot(last.1)))
    };
    let limit = match (
        turns().any(|(_, cosine)| cosine > FLAT),
        longest > VERY_LONG,
    ) {
        (true, _) => CREASE_BESIDE_FLAT,
        (false, true) => CREASE,
        (false, false) => f32::MIN,
    };
    let creases: Vec<usize> = turns()
        .filter(|turn| turn.1 < limit)
        .map(|turn| turn.0)
        .collect();
    if let [first, _, ..] = creases[..] {
        let ends = creases[1..].iter().copied().chain([first + ring.len()]);
        return creases
            .iter()
            .zip(ends)
            .map(|(&start, end)| face(start, end))
            .collect();
    }

    // Beside a crease, a vertex has some of the other face's normal. It then strays further from
    // its triangles' mean than they do themselves.
    let spread = 1.0 - normal_sum.length() / area_sum;
    let straying = 1.0 - normal_sum.normalize_or_zero().dot(centre.normal().into());
    match !large.is_empty() && straying > spread + LEAST_STRAYING {
        true => vec![face(0, ring.len())],
        false => Vec::new(),
    }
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
