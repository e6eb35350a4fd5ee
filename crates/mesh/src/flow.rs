//! Evening out the directions, so that small features ride on a displacement and do not burst.
//!
//! Along its own normals, a groove narrower than the displacement turns inside out. So each point
//! follows the normals of all the surface around it, which are summed and blurred on a grid.

use glam::{UVec3, Vec3, Vec3A};
use rayon::prelude::*;

use crate::mesh::Mesh;

/// Grid points along each axis.
const SIDE: usize = 32;

/// The grid reaches beyond the unit sphere, to leave room for the blur.
const SPACING: f32 = 2.7 / (SIDE - 1) as f32;

/// These make about a Gaussian of deviation 0.13, which is the size of a usual displacement.
const BLURS: usize = 4;

/// A point's own direction decides only where the normals around it cancel.
const OWN_WEIGHT: f32 = 0.002;

impl Mesh {
    /// For a mesh of small triangles within the unit sphere. Copies of a point still agree.
    pub fn even_out_directions(&mut self) {
        let mut grid = vec![Vec3A::ZERO; SIDE.pow(3)];
        for &triangle in &self.triangles {
            let [a, b, c] = self.corners(triangle);
            let area = Vec3A::from((b - a).cross(c - a) / (2.0 * SPACING * SPACING));
            for (index, weight) in around((a + b + c) / 3.0) {
                grid[index] += area * weight;
            }
        }
        for stride in [1, SIDE, SIDE * SIDE].repeat(BLURS) {
            grid = blurred(&grid, stride);
        }
        self.vertices.par_iter_mut().for_each(|vertex| {
            let shares = around(vertex.position).map(|(index, weight)| grid[index] * weight);
            let flow = Vec3::from(shares.iter().sum::<Vec3A>()) + OWN_WEIGHT * vertex.direction;
            vertex.direction = flow.normalize_or(vertex.direction);
        });
    }
}

/// The eight grid points around a position, with their trilinear weights.
#[inline]
fn around(position: Vec3) -> [(usize, f32); 8] {
    let last = (SIDE - 1) as f32;
    let place = (position / SPACING + last / 2.0).clamp(Vec3::ZERO, Vec3::splat(last - 1.0));
    let UVec3 { x, y, z } = place.as_uvec3();
    let high = place - place.as_uvec3().as_vec3();
    let sides = [1.0 - high, high];
    std::array::from_fn(|corner| {
        let [i, j, k] = [corner & 1, corner >> 1 & 1, corner >> 2];
        let index = x as usize + i + SIDE * (y as usize + j + SIDE * (z as usize + k));
        (index, sides[i].x * sides[j].y * sides[k].z)
    })
}

/// Along one axis. What spills from the end of a row into the next is too faint to matter.
fn blurred(grid: &[Vec3A], stride: usize) -> Vec<Vec3A> {
    let at = |index: usize| grid.get(index).copied().unwrap_or_default();
    (0..grid.len())
        .map(|index| (at(index.wrapping_sub(stride)) + 2.0 * at(index) + at(index + stride)) / 4.0)
        .collect()
}
