//! fast-surface-nets and meshopt at their best: one channel, a shape known at compile time, and
//! buffers that are used again.

use fast_surface_nets::ndshape::ConstShape3u32;
use fast_surface_nets::{SurfaceNetsBuffer, surface_nets};
use glam::{UVec3, Vec3};
use meshopt::{SimplifyOptions, VertexDataAdapter};

use crate::volume::{Triangles, Volume, voxel_at};

pub const SIDE: u32 = 256;
const PADDED: u32 = SIDE + 2;
const SHAPE: ConstShape3u32<PADDED, PADDED, PADDED> = ConstShape3u32;

pub struct Peers {
    /// The densities with a layer of air around them, which makes the same caps at the walls.
    padded: Vec<f32>,
    net: SurfaceNetsBuffer,
}

impl Peers {
    pub fn new(volume: &Volume) -> Self {
        let density = |index| {
            let point = voxel_at(index, PADDED);
            let nearest = point.clamp(UVec3::ONE, UVec3::splat(SIDE));
            let density = volume.density(nearest - 1);
            if point == nearest {
                density
            } else {
                density.abs()
            }
        };
        Self {
            padded: (0..PADDED.pow(3)).map(density).collect(),
            net: SurfaceNetsBuffer::default(),
        }
    }

    pub fn surface_nets(&mut self) {
        surface_nets(&self.padded, &SHAPE, [0; 3], [SIDE + 1; 3], &mut self.net);
    }

    /// The indices of the last net, simplified to this many triangles.
    pub fn simplify(&self, triangles: usize) -> Vec<u32> {
        let bytes = bytemuck::cast_slice(&self.net.positions);
        let vertices = VertexDataAdapter::new(bytes, size_of::<[f32; 3]>(), 0).unwrap();
        let (indices, options) = (&self.net.indices, SimplifyOptions::None);
        meshopt::simplify(indices, &vertices, 3 * triangles, f32::MAX, options, None)
    }

    pub fn uniform(&self) -> Triangles {
        self.triangles_of(&self.net.indices)
    }

    pub fn triangles_of(&self, indices: &[u32]) -> Triangles {
        let corner = |index: u32| Vec3::from(self.net.positions[index as usize]) - 1.0;
        let (triangles, _) = indices.as_chunks::<3>();
        Triangles(triangles.iter().map(|t| t.map(corner)).collect())
    }
}
