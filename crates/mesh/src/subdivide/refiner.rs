//! Halving long edges, and flipping edges within flat faces to keep the triangles well shaped.
//!
//! Halving alone makes three slivers of every sliver. With Delaunay flips (Lawson, 1977), a flat
//! face forgets how the file had cut it, and a thin strip becomes a ladder.
//!
//! An edge is *interior* if it is within a flat face, and otherwise a *border*. Each side of a
//! border halves it by itself. Both get the same vertices, since those depend on its ends alone.

use std::collections::BinaryHeap;

use glam::{DVec3, Vec3};
use hashbrown::HashMap;

use super::flats;
use crate::edges::{next, previous};
use crate::mesh::{Mesh, Vertex};

/// Rounding could make flips go round in circles, so each call may make only so many.
const FLIPS_PER_EDGE: usize = 64;

pub struct Refiner {
    /// Its triangles are in `corners` meanwhile.
    mesh: Mesh,
    /// The part of each triangle.
    parts: Vec<u32>,
    /// The vertex at each corner, numbered as in [`crate::edges`].
    corners: Vec<u32>,
    /// The other side of each interior edge.
    twins: Vec<Option<u32>>,
    target: f32,
    /// The vertex in the middle of each border that has been halved.
    middles: HashMap<[u32; 2], u32>,
    /// Edges of triangles that have changed, which may need a flip.
    unchecked: Vec<usize>,
    /// Interior edges that were too long when last seen, with the bits of their length first.
    long: BinaryHeap<(u32, usize)>,
}

impl Refiner {
    pub fn new(mut mesh: Mesh, parts: Vec<u32>, twins: Vec<Option<u32>>, target: f32) -> Self {
        Self {
            corners: std::mem::take(&mut mesh.triangles).into_flattened(),
            mesh,
            parts,
            twins,
            target,
            middles: HashMap::default(),
            unchecked: Vec::new(),
            long: BinaryHeap::new(),
        }
    }

    /// Halves all borders in rounds, until none is too long.
    pub fn split_borders(&mut self) {
        loop {
            let count = self.corners.len();
            for edge in 0..count {
                if self.twins[edge].is_none() && self.is_long(edge) {
                    let ends = [self.corners[edge], self.corners[next(edge)]];
                    let key = [ends[0].min(ends[1]), ends[0].max(ends[1])];
                    let known = self.middles.get(&key).copied();
                    let middle = known.unwrap_or_else(|| self.add_middle(edge));
                    self.middles.insert(key, middle);
                    self.split(edge, middle);
                }
            }
            if self.corners.len() == count {
                return;
            }
            self.flip_unchecked();
        }
    }

    /// Halves interior edges, the longest first, until none is too long or the limit is reached.
    pub fn split_interiors(&mut self, max_triangles: usize) {
        self.long.clear();
        self.unchecked = (0..self.corners.len())
            .filter(|&edge| self.is_long(edge))
            .collect();
        self.flip_unchecked();
        while let Some((length, edge)) = self.long.pop()
            && self.corners.len() / 3 < max_triangles
        {
            let Some(twin) = self.twin(edge) else {
                continue;
            };
            let has_area = [edge, twin]
                .iter()
                .any(|&side| flats::normal(self.positions(side)).is_some());
            if self.length(edge).to_bits() == length && has_area {
                let middle = self.add_middle(edge);
                let (rest, twin_rest) = (self.split(edge, middle), self.split(twin, middle));
                self.join(edge, Some(twin_rest));
                self.join(twin, Some(rest));
                self.flip_unchecked();
            }
        }
    }

    /// The mesh, and the part of each triangle.
    pub fn finish(mut self) -> (Mesh, Vec<u32>) {
        self.mesh.triangles = self.corners.as_chunks().0.to_vec();
        (self.mesh, self.parts)
    }

    fn add_middle(&mut self, edge: usize) -> u32 {
        let [a, b] = self.ends(edge);
        // No result may depend on which end is which.
        let between = |a: Vec3, b: Vec3| (a + b).normalize_or(Vec3::Y);
        self.mesh.vertices.push(Vertex {
            position: a.position.midpoint(b.position),
            normal: between(a.normal, b.normal),
            direction: between(a.direction, b.direction),
            material: a.material.min(b.material),
        });
        let [a, b] = [edge, next(edge)].map(|end| self.corners[end] as usize);
        let Mesh { uvs, colors, .. } = &mut self.mesh;
        uvs.extend(uvs.get(a).map(|uv| uv / 2.0 + uvs[b] / 2.0));
        colors.extend(colors.get(a).map(|color| color.midpoint(colors[b])));
        self.mesh.vertices.len() as u32 - 1
    }

    /// Cuts a triangle from `middle` to the far corner. `edge` becomes its own first half, and the
    /// second half is returned.
    fn split(&mut self, edge: usize, middle: u32) -> usize {
        let (after, before, rest) = (next(edge), previous(edge), self.corners.len());
        self.corners
            .extend([middle, self.corners[after], self.corners[before]]);
        self.twins.extend([None; 3]);
        self.parts.push(self.parts[edge / 3]);
        self.corners[after] = middle;
        self.join(rest + 1, self.twin(after));
        self.join(rest + 2, Some(after));
        self.unchecked.extend([edge, after, before, rest, rest + 1]);
        rest
    }

    fn flip_unchecked(&mut self) {
        let mut allowance = FLIPS_PER_EDGE * self.unchecked.len();
        while let Some(edge) = self.unchecked.pop() {
            let Some(twin) = self.twin(edge) else {
                continue;
            };
            if allowance > 0 && self.should_flip(edge, twin) {
                allowance -= 1;
                self.flip(edge, twin);
            } else if self.is_long(edge) {
                self.long.push((self.length(edge).to_bits(), edge));
            }
        }
    }

    /// Whether the two angles that face the edge add up to more than 180°.
    fn should_flip(&self, edge: usize, twin: usize) -> bool {
        let cosine = |edge: usize| {
            let [a, b, far] = self.positions(edge);
            let (to_a, to_b) = (a - far, b - far);
            to_a.dot(to_b) / (to_a.length_squared() * to_b.length_squared()).sqrt()
        };
        cosine(edge) + cosine(twin) < -1e-9
    }

    /// Replaces an edge by the other diagonal of its two triangles.
    fn flip(&mut self, edge: usize, twin: usize) {
        let (after, twin_after) = (next(edge), next(twin));
        let (outside, twin_outside) = (self.twin(after), self.twin(twin_after));
        self.corners[after] = self.corners[previous(twin)];
        self.corners[twin_after] = self.corners[previous(edge)];
        self.join(edge, twin_outside);
        self.join(twin, outside);
        self.join(after, Some(twin_after));
        self.unchecked
            .extend([edge, twin, previous(edge), previous(twin), after]);
    }

    fn join(&mut self, edge: usize, twin: Option<usize>) {
        self.twins[edge] = twin.map(|twin| twin as u32);
        if let Some(twin) = twin {
            self.twins[twin] = Some(edge as u32);
        }
    }

    fn twin(&self, edge: usize) -> Option<usize> {
        self.twins[edge].map(|twin| twin as usize)
    }

    fn ends(&self, edge: usize) -> [&Vertex; 2] {
        [edge, next(edge)].map(|end| &self.mesh.vertices[self.corners[end] as usize])
    }

    /// The ends of an edge, and the far corner of its triangle.
    fn positions(&self, edge: usize) -> [DVec3; 3] {
        [edge, next(edge), previous(edge)].map(|corner| {
            self.mesh.vertices[self.corners[corner] as usize]
                .position
                .as_dvec3()
        })
    }

    fn length(&self, edge: usize) -> f32 {
        let [a, b] = self.ends(edge);
        a.position.distance(b.position)
    }

    fn is_long(&self, edge: usize) -> bool {
        self.length(edge) > self.target
    }
}
