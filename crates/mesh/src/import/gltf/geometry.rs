//! The triangles of one primitive, and adding them to the soup.

use std::rc::Rc;

use anyhow::{Result, ensure};
use draco_gltf::PrimitiveMode;
use glam::{DAffine3, DMat3, DVec3};

use super::numbers::Numbers;
use super::pose::Blend;
use crate::import::polygon::strip;
use crate::import::soup::{Corner, NO_NORMAL, Soup};

pub struct Geometry {
    pub positions: Rc<Numbers>,
    pub normals: Option<Rc<Numbers>>,
    triangles: Vec<[u32; 3]>,
}

impl Geometry {
    pub fn new(
        mode: PrimitiveMode,
        positions: Rc<Numbers>,
        normals: Option<Rc<Numbers>>,
        indices: Option<Numbers>,
    ) -> Result<Self> {
        let vertex_count = positions.count();
        let count = indices.as_ref().map_or(vertex_count, Numbers::count);
        let vertices = |corners: [usize; 3]| match &indices {
            Some(indices) => corners.map(|corner| indices.get::<1>(corner)[0] as u32),
            None => corners.map(|corner| corner as u32),
        };
        let triangles: Vec<[u32; 3]> = match mode {
            PrimitiveMode::TriangleStrip => strip(count).map(vertices).collect(),
            PrimitiveMode::TriangleFan => (2..count).map(|c| vertices([0, c - 1, c])).collect(),
            _ => (0..count / 3)
                .map(|t| vertices([3 * t, 3 * t + 1, 3 * t + 2]))
                .collect(),
        };
        if let Some(&highest) = triangles.as_flattened().iter().max() {
            ensure!(
                (highest as usize) < vertex_count,
                "vertex index {highest} is out of range: it has {vertex_count}, numbered from 0"
            );
        }
        Ok(Self {
            normals: normals.filter(|normals| normals.count() == vertex_count),
            positions,
            triangles,
        })
    }

    /// Moves each vertex into the world by its own transform.
    pub fn skin(&mut self, blend: &Blend) {
        let transformed = |vectors: &Numbers, by: fn(DAffine3, DVec3) -> DVec3| {
            let each = vectors.vectors().enumerate();
            let moved = each.map(|(vertex, vector)| by(blend.transform(vertex), vector));
            Rc::new(Numbers::of_vectors(moved))
        };
        self.positions = transformed(&self.positions, |by, point| by.transform_point3(point));
        if let Some(normals) = &mut self.normals {
            *normals = transformed(normals, |by, normal| for_normals(by.matrix3) * normal);
        }
        for triangle in &mut self.triangles {
            if blend.transform(triangle[0] as usize).matrix3.determinant() < 0.0 {
                triangle.swap(1, 2);
            }
        }
    }

    pub fn add(mut self, places: &[DAffine3], soup: &mut Soup) -> Result<()> {
        // A few triangles may draw on a long list of vertices, of which only theirs are copied.
        let corners = self.triangles.as_flattened_mut();
        let vertices: Vec<u32> = match corners.len() < self.positions.count() {
            true => (0..)
                .zip(corners)
                .map(|(new, old)| std::mem::replace(old, new))
                .collect(),
            false => (0..self.positions.count() as u32).collect(),
        };
        for place in places.iter().take_while(|_| !vertices.is_empty()) {
            let (first_position, first_normal) = (soup.position_count(), soup.normal_count());
            let is_mirrored = place.matrix3.determinant() < 0.0;
            let for_normals = for_normals(place.matrix3);
            for &vertex in &vertices {
                let position = self.positions.get(vertex as usize).into();
                soup.add_position(place.transform_point3(position))?;
                if let Some(normals) = &self.normals {
                    soup.add_normal(for_normals * DVec3::from(normals.get(vertex as usize)));
                }
            }
            for &[a, b, c] in &self.triangles {
                let wound = if is_mirrored { [a, c, b] } else { [a, b, c] };
                soup.add_triangle(wound.map(|vertex| {
                    Corner {
                        position: first_position + vertex,
                        normal: self
                            .normals
                            .as_ref()
                            .map_or(NO_NORMAL, |_| first_normal + vertex),
                    }
                }))?;
            }
        }
        Ok(())
    }
}

/// The inverse transpose times the determinant's size, which exists even for a scale of zero.
fn for_normals(matrix: DMat3) -> DMat3 {
    let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
    let sign = if matrix.determinant() < 0.0 {
        -1.0
    } else {
        1.0
    };
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y)) * sign
}
