//! Moving a primitive's vertices by its morph targets, and then by its skin.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use glam::{DAffine3, DMat4, DVec3};

use super::numbers::Numbers;

/// The shape that a node gives its mesh.
#[derive(Clone, Default)]
pub struct Pose {
    /// The morph targets that have a weight, by their index.
    pub weights: Rc<[(usize, f64)]>,
    /// For each joint of its skin, the transform from the mesh to the world.
    pub joints: Option<Rc<[DAffine3]>>,
}

impl Pose {
    /// Whether both have their weights from the same place, and the same skin.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        let skin = |pose: &Self| pose.joints.as_ref().map(Rc::as_ptr);
        Rc::ptr_eq(&self.weights, &other.weights) && skin(self) == skin(other)
    }
}

/// Adds `weight` times a target's `offsets` to positions or normals.
pub fn morph(vectors: &mut [DVec3], offsets: &Numbers, weight: f64) {
    for (vertex, vector) in vectors.iter_mut().enumerate() {
        *vector += weight * DVec3::from(offsets.get(vertex));
    }
}

/// Linear blend skinning: each vertex has the weighted mean of its joints' transforms.
pub struct Blend<'a> {
    joints: &'a [DAffine3],
    /// For each vertex. The last element of a matrix is then the sum of the weights.
    sums: Vec<DMat4>,
}

impl<'a> Blend<'a> {
    pub fn new(joints: &'a [DAffine3], vertex_count: usize) -> Self {
        let sums = vec![DMat4::ZERO; vertex_count];
        Self { joints, sums }
    }

    /// Takes a pair of `JOINTS_n` and `WEIGHTS_n`.
    pub fn add(&mut self, indices: &Numbers, weights: &Numbers) -> Result<()> {
        for (vertex, sum) in self.sums.iter_mut().enumerate() {
            let (indices, weights) = (indices.get::<4>(vertex), weights.get::<4>(vertex));
            // Beside a weight of zero, exporters leave any index.
            for slot in (0..4).filter(|&slot| weights[slot] != 0.0) {
                let (index, count) = (indices[slot], self.joints.len());
                let joint = self.joints.get(index as usize).with_context(|| {
                    format!("joint index {index} is out of range: its skin has {count}")
                })?;
                ensure!(weights[slot].is_finite(), "a weight is NaN or infinite");
                *sum += DMat4::from(*joint) * weights[slot];
            }
        }
        Ok(())
    }

    /// A vertex with no weight follows the skin's first joint.
    pub fn transform(&self, vertex: usize) -> DAffine3 {
        let sum = self.sums[vertex];
        match sum.w_axis.w > 0.0 {
            true => DAffine3::from_mat4(sum / sum.w_axis.w),
            false => self.joints.first().copied().unwrap_or_default(),
        }
    }
}
