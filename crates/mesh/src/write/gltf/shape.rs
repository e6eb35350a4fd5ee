//! A mesh as glTF primitives.

use std::borrow::Cow;
use std::rc::Rc;

use anyhow::{Result, ensure};
use glam::{Vec3, Vec4};
use serde_json::{Value, json};

use super::binary::Binary;
use super::material::fraction;
use crate::mesh::{Mesh, bounds};
use crate::split::{Picker, Split};
use crate::uv::orthonormal;
use crate::write::groups::Group;

#[derive(Clone, Debug)]
pub struct Shape<'a> {
    /// Viewers multiply the base colour by its `colors`, if it has any.
    pub mesh: Cow<'a, Mesh>,
    /// One for each vertex.
    pub tangents: Option<Vec<Vec4>>,
    /// An index of the document's materials.
    pub material: usize,
}

/// One part of a shape.
pub struct Piece<'a> {
    pub name: &'a str,
    /// One for each material. They share their vertices, so no gap opens between them.
    pub primitives: Vec<Value>,
}

impl Shape<'_> {
    pub(super) fn add<'a>(
        &'a self,
        groups: Vec<Group<'a>>,
        binary: &mut Binary<'a>,
    ) -> Result<Vec<Piece<'a>>> {
        self.check()?;
        let mut picker = Picker::new(self.mesh.vertices.len());
        let piece = |Group { name, by_material }| {
            let all = by_material.values().flatten().copied().collect();
            let Split { sources, triangles } = picker.pick(all);
            let attributes = self.add_attributes(sources.into(), binary);
            let mut triangles = triangles.into_iter();
            let primitives = by_material.into_iter().map(|(material, list)| {
                let indices = binary.add_indices(triangles.by_ref().take(list.len()).collect());
                json!({ "attributes": attributes, "indices": indices, "material": material })
            });
            let primitives = primitives.collect();
            Piece { name, primitives }
        };
        Ok(groups.into_iter().map(piece).collect())
    }

    fn check(&self) -> Result<()> {
        let Mesh { vertices, uvs, .. } = &*self.mesh;
        let tangents = self.tangents.as_ref().map_or(0, Vec::len);
        ensure!(
            [uvs.len(), self.mesh.colors.len(), tangents]
                .iter()
                .all(|&count| count == 0 || count == vertices.len()),
            "its UVs, colours or tangents are not one for each vertex"
        );
        ensure!(
            vertices.iter().all(|vertex| vertex.position.is_finite())
                && uvs.iter().all(|uv| uv.is_finite()),
            "a vertex has a position or a UV that is NaN or infinite"
        );
        Ok(())
    }

    fn add_attributes<'a>(&'a self, sources: Rc<[u32]>, binary: &mut Binary<'a>) -> Value {
        let mesh = &*self.mesh;
        let each = || {
            let sources = sources.clone();
            (0..sources.len()).map(move |index| sources[index] as usize)
        };
        let position = |vertex: usize| mesh.vertices[vertex].position;
        let normal = |vertex: usize| mesh.vertices[vertex].normal.normalize_or(Vec3::Y);

        let (low, high) = bounds(each().map(position));
        let positions = each().map(position).map(Vec3::into);
        let mut attributes = json!({
            "POSITION": binary.add_attribute(positions, Some([low.to_array(), high.to_array()])),
            "NORMAL": binary.add_attribute(each().map(normal).map(|it| it.to_array()), None),
        });
        if let Some(tangents) = self.tangents.as_ref().filter(|list| !list.is_empty()) {
            let items = each().map(move |at| orthonormal(tangents[at], normal(at)).to_array());
            attributes["TANGENT"] = binary.add_attribute(items, None).into();
        }
        if !mesh.uvs.is_empty() {
            let items = each().map(|vertex| mesh.uvs[vertex].to_array());
            attributes["TEXCOORD_0"] = binary.add_attribute(items, None).into();
        }
        if !mesh.colors.is_empty() {
            let items = each().map(|vertex| mesh.colors[vertex].map(fraction).to_array());
            attributes["COLOR_0"] = binary.add_attribute(items, None).into();
        }
        attributes
    }
}
