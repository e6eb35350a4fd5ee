//! Reading where a draw's vertex shader puts each vertex.

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::baker::{Baker, Copies, Program};
use crate::gpu::Topology;
use crate::mesh::{Mesh, Vertex};
use crate::render::build::Detail;
use crate::scene::Draw;
use crate::texels::{Format, TexelFormat};

const WIDTH: u32 = 4096;
const VECTORS: Format = Format::Linear(TexelFormat::Rgba32f);

/// A vertex as it is drawn. It may be anything, NaN included.
#[derive(Clone, Copy)]
pub struct Captured {
    pub position: Vec3,
    pub normal: Vec3,
}

impl Baker<'_> {
    /// `None` for a draw that leaves its mesh as it is.
    pub fn capture_program(&mut self, draw: &Draw) -> Result<Option<Program>> {
        if draw.moved_by.is_none() {
            return Ok(None);
        }
        let shaders = self.loader.capturing(self.request.scene, draw)?;
        self.program(draw, shaders, Topology::Points, [VECTORS; 2])
            .map(Some)
    }

    /// Each vertex of the first copy, then each of the second, and so on.
    pub fn capture(
        &self,
        program: &Program,
        vertices: &[Vertex],
        details: &[Detail],
        copies: &Copies,
    ) -> Result<Vec<Captured>> {
        let count = vertices.len() as u32;
        let three_from = |first: u32| [0, 1, 2].map(|corner| (first + corner).min(count - 1));
        let points = Mesh {
            vertices: vertices.to_vec(),
            triangles: (0..count).step_by(3).map(three_from).collect(),
            ..Mesh::default()
        };
        let atlas = Vec2::new(copies.range.start as f32, count as f32);
        let details = Vec::from_iter(details.iter().map(|&detail| Detail { atlas, ..detail }));
        let slots = count * copies.range.len() as u32;
        let mut captured = Vec::new();
        let size = [WIDTH, slots.div_ceil(WIDTH)];
        self.run(program, (&points, &details), copies, size, |band| {
            let [positions, normals] = band
                .each_ref()
                .map(|it| bytemuck::cast_slice::<_, [f32; 4]>(it.bytes()));
            captured.extend(
                positions
                    .iter()
                    .zip(normals)
                    .map(|(position, normal)| Captured {
                        position: if position[3] == 1.0 {
                            Vec3::from_slice(position)
                        } else {
                            Vec3::NAN
                        },
                        normal: Vec3::from_slice(normal),
                    }),
            );
        })?;
        captured.truncate(slots as usize);
        Ok(captured)
    }
}

/// `mesh` with its vertices where they were found. A shader hides a triangle by giving it a NaN.
pub fn moved(mesh: &Mesh, captured: &[Captured]) -> Mesh {
    let mut moved = mesh.clone();
    for (vertex, found) in moved.vertices.iter_mut().zip(captured) {
        if found.position.is_finite() {
            vertex.position = found.position;
            vertex.normal = found.normal.normalize_or(vertex.normal);
        }
    }
    let is_shown = |&vertex: &u32| captured[vertex as usize].position.is_finite();
    for triangle in moved
        .triangles
        .iter_mut()
        .filter(|it| !it.iter().all(is_shown))
    {
        *triangle = [triangle[0]; 3];
    }
    moved
}
