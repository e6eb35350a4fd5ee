//! A cubic field that owns its values, and meshes in its coordinates.

use glam::{UVec3, Vec3};
use rayon::prelude::*;
use vkmarble::mesh::Mesh;
use vkmarble::mesh::contour::{Field, Settings, contour};

pub struct Volume {
    pub side: u32,
    pub channels: usize,
    pub values: Vec<f32>,
}

/// Triangles with their corners in voxels. Voxel (i, j, k) is at (i, j, k).
pub struct Triangles(pub Vec<[Vec3; 3]>);

impl Volume {
    /// Samples a density over -1..1.
    pub fn of(side: u32, density: impl Fn(Vec3) -> f32 + Sync) -> Self {
        let sample = |index| {
            let voxel = voxel_at(index, side).as_vec3();
            density((2.0 * voxel + 1.0) / side as f32 - 1.0)
        };
        Self {
            side,
            channels: 1,
            values: (0..side.pow(3)).into_par_iter().map(sample).collect(),
        }
    }

    pub fn density(&self, voxel: UVec3) -> f32 {
        let index = voxel.x + self.side * (voxel.y + self.side * voxel.z);
        self.values[index as usize * self.channels]
    }

    pub fn contour(&self, settings: &Settings) -> Mesh {
        let field = Field {
            size: [self.side; 3],
            channels: self.channels,
            values: &self.values,
        };
        contour(&field, settings, &|| false)
            .expect("the field has a mesh")
            .mesh
    }

    pub fn triangles_of(&self, mesh: &Mesh) -> Triangles {
        let corner = |index: u32| {
            (mesh.vertices[index as usize].position + 1.0) * self.side as f32 / 2.0 - 0.5
        };
        Triangles(mesh.triangles.iter().map(|t| t.map(corner)).collect())
    }

    /// The caps at the walls are flat, and would flatter any figure that counted them.
    pub fn is_clear_of_walls(&self, point: Vec3) -> bool {
        point.min_element() > 1.0 && point.max_element() < self.side as f32 - 2.0
    }

    pub fn count_clear_of_walls(&self, triangles: &Triangles) -> usize {
        let centres = triangles.0.iter().map(|&[a, b, c]| (a + b + c) / 3.0);
        centres.filter(|&p| self.is_clear_of_walls(p)).count()
    }
}

pub fn voxel_at(index: u32, side: u32) -> UVec3 {
    UVec3::new(index % side, index / side % side, index / side / side)
}
