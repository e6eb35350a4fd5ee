//! A mesh, its vertices, and the points behind them.

use std::hash::Hash;
use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3, Vec4};
use hashbrown::HashMap;

use crate::edges::Edges;

/// The most triangles that a mesh may have.
pub const MAX_TRIANGLES: u64 = 20_000_000;

/// What a vertex shader gets, by location.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec3,
    /// The surface's own normal. At a hard edge, each side has its own copy of the vertex.
    pub normal: Vec3,
    /// The unit vector to displace along. All copies of a point share it, so they move together.
    pub direction: Vec3,
    /// The index of a contour's material, and 0 on any other mesh.
    pub material: f32,
}

impl Vertex {
    /// A vertex that is on no hard edge.
    pub fn smooth(position: Vec3, normal: Vec3) -> Self {
        Self {
            position,
            normal,
            direction: normal,
            material: 0.0,
        }
    }
}

/// Triangles that are counter-clockwise seen from outside.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<[u32; 3]>,
    /// None, or one for each vertex. As in glTF, v points down.
    pub uvs: Vec<Vec2>,
    /// None, or one for each vertex: linear red, green, blue and alpha, from 0 to 1.
    pub colors: Vec<Vec4>,
    /// They follow one another and hold every triangle. With none, the mesh is one unnamed part.
    pub parts: Vec<Part>,
}

/// Triangles that a model's file set apart. Several ranges of one name are one part.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub name: String,
    pub triangles: Range<u32>,
}

impl Mesh {
    #[inline]
    pub(crate) fn corners(&self, triangle: [u32; 3]) -> [Vec3; 3] {
        triangle.map(|vertex| self.vertices[vertex as usize].position)
    }

    #[inline]
    pub(crate) fn corner_uvs(&self, triangle: [u32; 3]) -> [Vec2; 3] {
        triangle.map(|vertex| self.uvs[vertex as usize])
    }

    /// Of one of its triangles.
    pub fn area(&self, triangle: [u32; 3]) -> f64 {
        let [a, b, c] = self.corners(triangle).map(|corner| corner.as_dvec3());
        (b - a).cross(c - a).length() / 2.0
    }

    /// Removes the triangles with no area. The vertices stay, and so does each part, even if empty.
    pub fn drop_degenerate_triangles(&mut self) {
        let (mut kept, mut kept_before) = (Vec::new(), vec![0]);
        for &triangle in &self.triangles {
            if self.area(triangle) > 0.0 {
                kept.push(triangle);
            }
            kept_before.push(kept.len() as u32);
        }
        for Part { triangles, .. } in &mut self.parts {
            *triangles = kept_before[triangles.start as usize]..kept_before[triangles.end as usize];
        }
        self.triangles = kept;
    }

    pub(crate) fn total_area(&self) -> f64 {
        self.triangles.iter().map(|&each| self.area(each)).sum()
    }

    /// The diagonal of the box around it.
    pub(crate) fn size(&self) -> f32 {
        let (low, high) = bounds(self.vertices.iter().map(|vertex| vertex.position));
        low.distance(high)
    }

    /// Negative where the texture is mirrored.
    pub(crate) fn uv_area(&self, triangle: [u32; 3]) -> f64 {
        let [a, b, c] = self.corner_uvs(triangle).map(|uv| uv.as_dvec2());
        (c - a).perp_dot(b - a) / 2.0
    }

    /// For each vertex, the number of its point. Points are numbered in order of first use.
    pub(crate) fn point_numbers(&self) -> Vec<u32> {
        // Two sheets that only touch have different directions there, and stay apart.
        numbered(self.vertices.iter().map(|vertex| {
            [vertex.position, vertex.direction]
                .map(|vector| (vector + 0.0).to_array().map(f32::to_bits))
        }))
    }

    /// Which triangles are neighbours, across seams and hard edges too.
    pub(crate) fn edges(&self) -> Edges {
        let point_of = self.point_numbers();
        let points = |triangle: &[u32; 3]| triangle.map(|vertex| point_of[vertex as usize]);
        let welded: Vec<[u32; 3]> = self.triangles.iter().map(points).collect();
        Edges::of(&welded, point_of.len())
    }

    /// Adds a mesh that has the same attributes, and parts if this one has.
    pub(crate) fn append(&mut self, other: Mesh) {
        let (first_vertex, first) = (self.vertices.len() as u32, self.triangles.len() as u32);
        let moved = |triangle: [u32; 3]| triangle.map(|vertex| first_vertex + vertex);
        (self.triangles).extend(other.triangles.into_iter().map(moved));
        self.parts.extend(other.parts.into_iter().map(|part| Part {
            triangles: first + part.triangles.start..first + part.triangles.end,
            ..part
        }));
        self.vertices.reserve_exact(other.vertices.len());
        self.vertices.extend(other.vertices);
        self.uvs.extend(other.uvs);
        self.colors.extend(other.colors);
    }
}

/// Gives equal keys one number, in order of first use.
pub fn numbered<K: Hash + Eq>(keys: impl ExactSizeIterator<Item = K>) -> Vec<u32> {
    let mut numbers = HashMap::with_capacity(keys.len());
    keys.map(|key| {
        let next = numbers.len() as u32;
        *numbers.entry(key).or_insert(next)
    })
    .collect()
}

/// The lowest and the highest corner of the box around some points.
pub fn bounds(points: impl Iterator<Item = Vec3>) -> (Vec3, Vec3) {
    points.fold((Vec3::MAX, Vec3::MIN), |(low, high), point| {
        (low.min(point), high.max(point))
    })
}
