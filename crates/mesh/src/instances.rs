//! Copies of meshes, listed in an image.

use anyhow::{Result, ensure};
use bytemuck::{Pod, Zeroable};

/// The most instances in one list.
pub const MAX_INSTANCES: usize = 1 << 22;

/// What a vertex shader gets for each instance.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Instance {
    /// The texel's value: x, y, z, and the number of the mesh, from 1.
    pub placement: [f32; 4],
    /// Where the texel is.
    pub texel: [f32; 3],
}

impl Instance {
    /// An instance for each texel that is not empty, in the image's order.
    pub fn gather(
        values: impl Iterator<Item = [f32; 4]>,
        size: [u32; 3],
        mesh_count: usize,
    ) -> Result<Vec<Self>> {
        let [width, height, _] = size.map(|side| side as usize);
        let mut instances = Vec::new();
        for (index, [x, y, z, k]) in values.enumerate().filter(|(_, [.., k])| k.round() != 0.0) {
            let texel = [
                index % width,
                index / width % height,
                index / width / height,
            ];
            ensure!(
                (1.0..=mesh_count as f32).contains(&k.round()),
                "the texel {texel:?} asks for mesh {k}, but 0 is empty and the meshes go from 1 to {mesh_count}"
            );
            ensure!(
                [x, y, z].iter().all(|c| c.is_finite()),
                "the texel {texel:?} has the position ({x}, {y}, {z})"
            );
            ensure!(
                instances.len() < MAX_INSTANCES,
                "there are more than {MAX_INSTANCES} instances"
            );
            instances.push(Self {
                placement: [x, y, z, k.round()],
                texel: texel.map(|at| at as f32),
            });
        }
        Ok(instances)
    }

    /// The index of its mesh, from 0.
    pub fn mesh(&self) -> usize {
        self.placement[3] as usize - 1
    }
}
