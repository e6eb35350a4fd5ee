//! The frames in which a normal map is read: MikkTSpace (Mikkelsen, 2008).

use bevy_mikktspace::{Geometry, TangentSpace, generate_tangents};
use glam::{Vec3, Vec4};

use crate::mesh::Mesh;
use crate::split::Split;

/// MikkTSpace's time grows as the square of the triangles around a vertex. So it sees the tip of a
/// fine cone as several vertices, each with a wedge of so many.
const WEDGE: u32 = 128;

impl Mesh {
    /// A tangent for each vertex of the split, as glTF has them: `xyz` points to the right in the
    /// texture, and `cross(normal, xyz) * w` points up in it. `xyz` is always a unit vector at a
    /// right angle to the normal. Where the UVs give it no direction, it is any such vector.
    pub fn tangents(&self) -> (Split, Vec<Vec4>) {
        let mut frames = Frames::new(self);
        if !frames.faces.is_empty() {
            // Its error has no cases.
            _ = generate_tangents(&mut frames);
        }
        // A corner that has no frame borrows one from another triangle at its vertex.
        let mut of_vertex = vec![Vec4::ZERO; self.vertices.len()];
        let corners = self.triangles.as_flattened().iter();
        for (&vertex, &frame) in corners.zip(frames.found.as_flattened()) {
            if frame != Vec4::ZERO {
                of_vertex[vertex as usize] = frame;
            }
        }
        let of_triangle = |triangle: usize| {
            std::array::from_fn(|corner| match frames.found.get(triangle) {
                Some(found) if found[corner] != Vec4::ZERO => found[corner],
                _ => of_vertex[self.triangles[triangle][corner] as usize],
            })
        };
        let (split, mut tangents) =
            Split::by_corner(self.triangles.clone(), self.vertices.len(), of_triangle);
        for (tangent, &source) in tangents.iter_mut().zip(&split.sources) {
            *tangent = orthonormal(*tangent, self.vertices[source as usize].normal);
        }
        (split, tangents)
    }
}

/// The nearest tangent that glTF allows beside `normal`.
pub fn orthonormal(tangent: Vec4, normal: Vec3) -> Vec4 {
    let normal = normal.normalize_or(Vec3::Y);
    let across = tangent.truncate().reject_from_normalized(normal);
    let across = match across.length_squared() {
        0.01..=f32::MAX => across.normalize(),
        _ => normal.any_orthonormal_vector(),
    };
    across.extend(if tangent.w < 0.0 { -1.0 } else { 1.0 })
}

struct Frames<'a> {
    mesh: &'a Mesh,
    /// The triangles that can have a frame, with the wedge of each corner.
    faces: Vec<(u32, [u32; 3])>,
    /// For each corner of the mesh, or zero.
    found: Vec<[Vec4; 3]>,
}

impl<'a> Frames<'a> {
    fn new(mesh: &'a Mesh) -> Self {
        let triangles = match mesh.uvs.is_empty() {
            true => &[],
            false => &*mesh.triangles,
        };
        let is_sound = |triangle: [u32; 3]| {
            let [a, b, c] = mesh.corners(triangle);
            (b - a).cross(c - a).length().is_normal() && mesh.uv_area(triangle).is_normal()
        };
        let mut uses = vec![0; mesh.vertices.len()];
        let mut wedge = |vertex: u32| {
            uses[vertex as usize] += 1;
            uses[vertex as usize] / WEDGE
        };
        let sound = (0..).zip(triangles).filter(|(_, each)| is_sound(**each));
        Self {
            mesh,
            faces: sound
                .map(|(index, triangle)| (index, triangle.map(&mut wedge)))
                .collect(),
            found: vec![[Vec4::ZERO; 3]; triangles.len()],
        }
    }

    fn vertex(&self, face: usize, corner: usize) -> usize {
        self.mesh.triangles[self.faces[face].0 as usize][corner] as usize
    }
}

impl Geometry for Frames<'_> {
    fn num_faces(&self) -> usize {
        self.faces.len()
    }

    fn num_vertices_of_face(&self, _: usize) -> usize {
        3
    }

    fn position(&self, face: usize, corner: usize) -> [f32; 3] {
        self.mesh.vertices[self.vertex(face, corner)]
            .position
            .into()
    }

    /// Corners are one vertex if all their numbers are equal, so the last bits name the wedge.
    fn normal(&self, face: usize, corner: usize) -> [f32; 3] {
        let Vec3 { x, y, z } = self.mesh.vertices[self.vertex(face, corner)].normal;
        let wedge = self.faces[face].1[corner];
        let marked = |part: f32, bits: u32| f32::from_bits(part.to_bits() ^ bits);
        [marked(x, wedge & 0x1ff), marked(y, wedge >> 9), z]
    }

    /// MikkTSpace has v up.
    fn tex_coord(&self, face: usize, corner: usize) -> [f32; 2] {
        let uv = self.mesh.uvs[self.vertex(face, corner)];
        [uv.x, -uv.y]
    }

    fn set_tangent(&mut self, space: Option<TangentSpace>, face: usize, corner: usize) {
        let frame = space.map(|space| Vec4::from(space.tangent_encoded()));
        let frame = frame.filter(|frame| frame.truncate().is_normalized());
        self.found[self.faces[face].0 as usize][corner] = frame.unwrap_or_default();
    }
}
