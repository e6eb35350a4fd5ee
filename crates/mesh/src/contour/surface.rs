//! The mesh while it is being made.

use glam::Vec3A;
use rayon::prelude::*;

use super::cluster::Cluster;
use super::crossing;
use super::field::Field;
use crate::mesh::{Mesh, Vertex};

/// A mesh on the lattice, whose vertices still know what they stand for.
pub struct Surface {
    pub clusters: Vec<Cluster>,
    pub triangles: Vec<[u32; 3]>,
}

impl Surface {
    /// Keeps the clusters that are still in use, in the order that the triangles need them.
    pub fn into_mesh(mut self, field: &Field) -> Mesh {
        let mut used = Vec::new();
        let mut numbers = vec![None; self.clusters.len()];
        for corner in self.triangles.as_flattened_mut() {
            *corner = *numbers[*corner as usize].get_or_insert_with(|| {
                used.push(&self.clusters[*corner as usize]);
                used.len() as u32 - 1
            });
        }
        let walls = field.walls();
        let vertex = |cluster: &Cluster| {
            // The two sides of a very thin sheet can settle on one point, which a format without
            // indices would weld. Their normals part them.
            let nudge = Vec3A::from(cluster.normal()) * (crossing::MARGIN / 4.0);
            let position = field.to_model(walls.nearest(cluster.position + nudge).into());
            Vertex {
                material: f32::from(cluster.material()),
                ..Vertex::smooth(position, cluster.normal())
            }
        };
        self.triangles.shrink_to_fit();
        Mesh {
            vertices: used.into_par_iter().map(vertex).collect(),
            triangles: self.triangles,
            ..Mesh::default()
        }
    }
}
