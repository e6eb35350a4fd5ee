//! Finding how a vertex shader places each copy of a mesh, from where it puts four of its vertices.

use anyhow::Result;
use glam::{Mat3, Quat, Vec3};

use super::baker::{Baker, Copies, Program};
use super::capture::Captured;
use crate::mesh::Vertex;
use crate::render::build::Detail;

/// A mesh thinner than this part of its length counts as flat.
const FLATNESS: f32 = 1e-3;

/// What takes a mesh to one of its copies.
#[derive(Clone, Copy, Debug)]
pub struct Pose {
    /// Among the copies.
    pub index: u32,
    pub scale: Vec3,
    pub rotation: Quat,
    pub translation: Vec3,
}

impl Baker<'_> {
    /// It leaves out the copies that the shader shrinks to nothing, or makes NaN.
    pub fn poses(
        &self,
        program: &Program,
        vertices: &[Vertex],
        details: &[Detail],
        copies: &Copies,
    ) -> Result<Vec<Pose>> {
        let probes = far_apart(vertices);
        let corners = probes.map(|index| vertices[index].position);
        let captured = self.capture(
            program,
            &probes.map(|it| vertices[it]),
            &probes.map(|it| details[it]),
            copies,
        )?;
        let edges = edges_of(corners, false);
        let is_flat = edges.determinant().abs() < FLATNESS * edges.x_axis.length().powi(3);
        let from_edges = edges_of(corners, is_flat).inverse();
        let pose = |(index, found): (u32, &[Captured; 4])| {
            let found = found.map(|it| it.position);
            let matrix = edges_of(found, is_flat) * from_edges;
            let (scale, rotation) = scale_and_rotation(matrix)?;
            let translation = found[0] - rotation * (scale * corners[0]);
            Some(Pose {
                index,
                scale,
                rotation,
                translation,
            })
        };
        Ok((0..).zip(captured.as_chunks().0).filter_map(pose).collect())
    }
}

/// The corners of a large tetrahedron.
fn far_apart(vertices: &[Vertex]) -> [usize; 4] {
    let at = |index: usize| vertices[index].position;
    let farthest = |measure: &dyn Fn(Vec3) -> f32| {
        let all = 0..vertices.len();
        all.max_by(|&a, &b| measure(at(a)).total_cmp(&measure(at(b))))
            .unwrap_or_default()
    };
    let first = farthest(&|point| point.distance(at(0)));
    let second = farthest(&|point| point.distance(at(first)));
    let line = at(second) - at(first);
    let third = farthest(&|point| line.cross(point - at(first)).length());
    let normal = line.cross(at(third) - at(first));
    let fourth = farthest(&|point| normal.dot(point - at(first)).abs());
    [first, second, third, fourth]
}

/// From the first corner. A flat mesh gets a third edge that grows as the others do.
fn edges_of([origin, a, b, c]: [Vec3; 4], is_flat: bool) -> Mat3 {
    let normal = (a - origin).cross(b - origin);
    let third = if is_flat {
        normal / normal.length().sqrt()
    } else {
        c - origin
    };
    Mat3::from_cols(a - origin, b - origin, third)
}

/// glTF's nodes cannot shear, so any of that is lost.
fn scale_and_rotation(matrix: Mat3) -> Option<(Vec3, Quat)> {
    let up = matrix.y_axis.try_normalize()?;
    let back = matrix.z_axis.reject_from_normalized(up).try_normalize()?;
    let right = up.cross(back);
    let scale = Vec3::new(
        matrix.x_axis.dot(right),
        matrix.y_axis.dot(up),
        matrix.z_axis.dot(back),
    );
    let rotation = Quat::from_mat3(&Mat3::from_cols(right, up, back)).normalize();
    (scale.is_finite() && scale.x != 0.0).then_some((scale, rotation))
}
