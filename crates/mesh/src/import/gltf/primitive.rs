//! Adding the triangles of a glTF primitive to the soup, once for each place where it stands.

use std::rc::Rc;

use anyhow::{Context, Result, ensure};
use draco_gltf::{
    AccessorIndex, Document, Import, KHR_DRACO_MESH_COMPRESSION, PrimitiveIndex, PrimitiveMode,
    PrimitiveRef,
};
use glam::{DAffine3, DMat3, DVec3};

use super::json::explain;
use super::numbers::Numbers;
use crate::import::polygon::strip;
use crate::import::soup::{Corner, NO_NORMAL, Soup};

const POSITION: &str = "POSITION";
const NORMAL: &str = "NORMAL";

pub struct Primitives<'a> {
    file: &'a Import,
    /// The positions and the normals that were read last. Thousands of primitives may share them.
    recent: [Option<(AccessorIndex, Rc<Numbers>)>; 2],
}

struct Geometry {
    positions: Rc<Numbers>,
    normals: Option<Rc<Numbers>>,
    triangles: Vec<[u32; 3]>,
}

/// What the accessors announce, or `None` for points and lines.
pub fn triangle_count(document: &Document, primitive: PrimitiveRef) -> Option<u64> {
    let corners = attribute(primitive, POSITION)
        .map(|positions| primitive.indices().unwrap_or(positions))
        .and_then(|accessor| document.accessor(accessor)?.count())
        .unwrap_or(0);
    match PrimitiveMode::from_gltf(primitive.mode())? {
        PrimitiveMode::Triangles => Some(corners / 3),
        PrimitiveMode::TriangleStrip | PrimitiveMode::TriangleFan => {
            Some(corners.saturating_sub(2))
        }
        _ => None,
    }
}

fn attribute(primitive: PrimitiveRef, name: &str) -> Option<AccessorIndex> {
    let mut attributes = primitive.attribute_indices();
    attributes.find_map(|(semantic, accessor)| (semantic == name).then_some(accessor))
}

impl<'a> Primitives<'a> {
    pub fn new(file: &'a Import) -> Self {
        Self {
            file,
            recent: [None, None],
        }
    }

    pub fn add(
        &mut self,
        primitive: PrimitiveRef,
        places: &[DAffine3],
        soup: &mut Soup,
    ) -> Result<()> {
        if triangle_count(self.file.document(), primitive).is_none() {
            return Ok(());
        }
        let geometry = match primitive.extension(KHR_DRACO_MESH_COMPRESSION) {
            Some(_) => self.decompress(primitive)?,
            None => self.read(primitive)?,
        };
        geometry.map_or(Ok(()), |geometry| geometry.add(places, soup))
    }

    /// A primitive without positions is not drawn.
    fn read(&mut self, primitive: PrimitiveRef) -> Result<Option<Geometry>> {
        let file = self.file;
        let mut vectors = |slot: usize, name: &str| {
            let Some(accessor) = attribute(primitive, name) else {
                return anyhow::Ok(None);
            };
            let recent = &mut self.recent[slot];
            if recent.as_ref().is_none_or(|recent| recent.0 != accessor) {
                *recent = Some((accessor, Rc::new(Numbers::read(file, accessor.0, 3)?)));
            }
            Ok(recent.as_ref().map(|recent| recent.1.clone()))
        };
        let Some(positions) = vectors(0, POSITION)? else {
            return Ok(None);
        };
        // Normals that cannot be read, such as an accessor of zeros with no buffer, are computed.
        let normals = vectors(1, NORMAL).ok().flatten();
        let indices = primitive
            .indices()
            .map(|accessor| Numbers::read(file, accessor.0, 1));
        let mode = PrimitiveMode::from_gltf(primitive.mode()).context("its mode is unknown")?;
        Geometry::new(mode, positions, normals, indices.transpose()?).map(Some)
    }

    fn decompress(&self, primitive: PrimitiveRef) -> Result<Option<Geometry>> {
        let index = PrimitiveIndex::new(primitive.mesh_index(), primitive.primitive_index());
        let packed = self.file.read_primitive(index).map_err(explain)?;
        let vectors = |name: &str| {
            let found = packed
                .attributes()
                .iter()
                .find(|each| each.semantic() == name);
            found
                .map(|found| Numbers::of_attribute(found, 3).map(Rc::new))
                .transpose()
        };
        let Some(positions) = vectors(POSITION)? else {
            return Ok(None);
        };
        let indices = packed.indices().map(Numbers::of_indices).transpose()?;
        Geometry::new(packed.mode(), positions, vectors(NORMAL)?, indices).map(Some)
    }
}

impl Geometry {
    fn new(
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

    fn add(mut self, places: &[DAffine3], soup: &mut Soup) -> Result<()> {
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
            let for_normals = cofactors(place.matrix3) * if is_mirrored { -1.0 } else { 1.0 };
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

/// The inverse transpose times the determinant, which exists even for a scale of zero.
fn cofactors(matrix: DMat3) -> DMat3 {
    let (x, y, z) = (matrix.x_axis, matrix.y_axis, matrix.z_axis);
    DMat3::from_cols(y.cross(z), z.cross(x), x.cross(y))
}
