//! The triangles of one primitive, and adding them to the soup.

use std::rc::Rc;

use anyhow::{Result, ensure};
use draco_gltf::PrimitiveMode;
use glam::{DAffine2, DAffine3, DMat3, DVec3, DVec4};
use rayon::prelude::*;

use super::nodes::Place;
use super::numbers::Numbers;
use super::pose::Blend;
use crate::import::attribute::{Many, NONE};
use crate::import::parts::Label;
use crate::import::polygon::strip;
use crate::import::soup::{Corner, Soup};

/// Fewer items are not worth handing to another core.
const BATCH: usize = 1 << 14;

pub struct Geometry<'a> {
    pub positions: Rc<Numbers<'a>>,
    pub normals: Option<Rc<Numbers<'a>>>,
    pub uvs: Option<Rc<Numbers<'a>>>,
    pub uv_transform: DAffine2,
    pub colors: Option<Rc<Numbers<'a>>>,
    pub triangles: Vec<[u32; 3]>,
}

pub fn triangles(
    mode: PrimitiveMode,
    vertex_count: usize,
    indices: Option<Numbers>,
) -> Result<Vec<[u32; 3]>> {
    let count = indices.as_ref().map_or(vertex_count, Numbers::count);
    let vertices = |corners: [usize; 3]| match &indices {
        Some(indices) => corners.map(|corner| indices.index(corner)),
        None => corners.map(|corner| corner as u32),
    };
    let triangles: Vec<[u32; 3]> = match mode {
        PrimitiveMode::TriangleStrip => strip(count).map(vertices).collect(),
        PrimitiveMode::TriangleFan => (2..count).map(|c| vertices([0, c - 1, c])).collect(),
        _ => ((0..count / 3).into_par_iter().with_min_len(BATCH))
            .map(|t| vertices([3 * t, 3 * t + 1, 3 * t + 2]))
            .collect(),
    };
    if let Some(highest) = triangles.as_flattened().iter().copied().max() {
        ensure!(
            (highest as usize) < vertex_count,
            "vertex index {highest} is out of range: it has {vertex_count}, numbered from 0"
        );
    }
    Ok(triangles)
}

impl Geometry<'_> {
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

    pub fn add(mut self, places: &[Place], material: Rc<str>, soup: &mut Soup) -> Result<()> {
        // A few triangles may draw on a long list of vertices, of which only theirs are copied.
        let corners = self.triangles.as_flattened_mut();
        let vertices: Vec<u32> = match corners.len() < self.positions.count() {
            true => (0..)
                .zip(corners)
                .map(|(new, old)| std::mem::replace(old, new))
                .collect(),
            false => (0..self.positions.count() as u32).collect(),
        };
        if vertices.is_empty() {
            return Ok(());
        }
        let first = self.add_paint(&vertices, soup);
        for place in places {
            soup.begin_part(&Label {
                name: place.name.clone(),
                serial: place.node,
                material: material.clone(),
            });
            for transform in &place.transforms {
                self.add_copy(&vertices, first, transform, soup)?;
            }
        }
        Ok(())
    }

    /// Adds the UVs and the colours, which all copies share. Returns the indices of the first.
    fn add_paint(&self, vertices: &[u32], soup: &mut Soup) -> Corner {
        let (mut first, given) = (Corner::bare(NONE), &mut soup.attributes);
        if let Some(uvs) = self.uvs.as_deref() {
            let transform = self.uv_transform;
            let uv = |vertex| transform.transform_point2(uvs.get(vertex).into());
            first.uv = given.uvs.add_all(each(vertices).map(uv));
        }
        if let Some(colors) = self.colors.as_deref() {
            let color = |vertex| match colors.width() {
                3 => DVec3::from(colors.get(vertex)).extend(1.0),
                _ => DVec4::from(colors.get(vertex)),
            };
            let colors = each(vertices).map(|vertex| color(vertex).as_vec4());
            first.color = (given.colors).add_all(colors.map(|it| it.map(|part| part.min(1.0))));
        }
        first
    }

    fn add_copy(
        &self,
        vertices: &[u32],
        mut first: Corner,
        transform: &DAffine3,
        soup: &mut Soup,
    ) -> Result<()> {
        let (positions, for_normals) = (&*self.positions, for_normals(transform.matrix3));
        let position = |vertex| transform.transform_point3(positions.get(vertex).into());
        first.position = soup.position_count();
        soup.add_positions(each(vertices).map(position))?;
        if let Some(normals) = self.normals.as_deref() {
            let normal = |vertex| for_normals * DVec3::from(normals.get(vertex));
            first.normal = soup.attributes.normals.add_all(each(vertices).map(normal));
        }
        let is_mirrored = transform.matrix3.determinant() < 0.0;
        let wound = |&[a, b, c]: &[u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
        let triangles = self.triangles.par_iter().with_min_len(BATCH);
        soup.add_triangles(first, triangles.map(wound))
    }
}

fn each(vertices: &[u32]) -> impl Many<usize> {
    (vertices.par_iter().with_min_len(BATCH)).map(|&vertex| vertex as usize)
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
