//! Writing shapes, their materials and the nodes that place them as one GLB.
//!
//! ```
//! use std::borrow::Cow;
//! use vkmarble_mesh::write::gltf::{Document, Material, Node, Shape};
//! use vkmarble_mesh::{Cube, Primitive};
//!
//! let mesh = Cow::Owned(Primitive::Cube(Cube::default()).mesh()?);
//! let document = Document {
//!     materials: vec![Material { roughness: 0.3, ..Material::default() }],
//!     meshes: vec![Shape { mesh, tangents: None, material: 0 }],
//!     nodes: vec![Node { name: "cube".into(), shape: Some(0), ..Node::default() }],
//! };
//! let mut file = Vec::new();
//! document.write(&mut file)?;
//! assert!(file.starts_with(b"glTF"));
//! # Ok::<(), anyhow::Error>(())
//! ```

mod binary;
mod json;
mod material;
mod node;
mod shape;

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::io::Write;

use anyhow::{Context, Result, ensure};
use serde_json::{Value, json};

use super::groups::{contour_material, groups, material_name};
use crate::mesh::Mesh;
use binary::Binary;
use json::pruned;
use material::Textures;
pub use material::{AlphaMode, Material, Wrap};
pub use node::Node;
pub use shape::Shape;

#[derive(Clone, Debug, Default)]
pub struct Document<'a> {
    pub materials: Vec<Material>,
    pub meshes: Vec<Shape<'a>>,
    pub nodes: Vec<Node>,
}

/// A mesh alone, with a plain material for each of a contour's.
pub fn glb(file: &mut impl Write, mesh: &Mesh) -> Result<()> {
    let triangles = mesh.triangles.iter();
    let used: BTreeSet<usize> = (triangles.map(|&each| contour_material(mesh, each))).collect();
    let plain = |&number: &usize| Material {
        name: material_name(number),
        ..Material::default()
    };
    let document = Document {
        materials: used.iter().map(plain).collect(),
        meshes: vec![Shape {
            mesh: Cow::Borrowed(mesh),
            tangents: None,
            material: 0,
        }],
        nodes: vec![Node {
            shape: Some(0),
            ..Node::default()
        }],
    };
    let used = Vec::from_iter(used);
    document.write_with(file, |_, triangle| {
        let number = contour_material(mesh, triangle);
        used.partition_point(|&lower| lower < number)
    })
}

impl Document<'_> {
    /// Nothing is written if the document is wrong or too large.
    pub fn write(&self, file: &mut impl Write) -> Result<()> {
        self.write_with(file, |shape, _| shape.material)
    }

    fn write_with(
        &self,
        file: &mut impl Write,
        material_of: impl Fn(&Shape, [u32; 3]) -> usize,
    ) -> Result<()> {
        let (mut binary, mut textures) = (Binary::default(), Textures::default());
        let materials: Vec<Value> = (self.materials.iter())
            .map(|material| material.json(&mut textures, &mut binary))
            .collect();

        let mut shapes = Vec::new();
        for (index, shape) in self.meshes.iter().enumerate() {
            let groups = groups(&shape.mesh, |triangle| material_of(shape, triangle));
            let add = || {
                for &number in groups.iter().flat_map(|group| group.by_material.keys()) {
                    let material = self.materials.get(number).context("it has no material")?;
                    ensure!(
                        !material.has_textures() || !shape.mesh.uvs.is_empty(),
                        "it has textures, but no UVs"
                    );
                }
                shape.add(groups, &mut binary)
            };
            shapes.push(add().with_context(|| format!("mesh {index}"))?);
        }
        let tree = node::Tree::of(&self.nodes, shapes)?;

        let extensions = materials
            .iter()
            .filter_map(|it| it["extensions"].as_object());
        let extensions: BTreeSet<&String> = extensions.flat_map(|each| each.keys()).collect();
        let mut root = json!({
            "asset": { "version": "2.0", "generator": "vkmarble" },
            "scene": 0,
            "scenes": [pruned(json!({ "nodes": tree.roots }))],
            "extensionsUsed": extensions,
        });
        root["nodes"] = tree.nodes.into();
        root["meshes"] = tree.meshes.into();
        root["materials"] = materials.into();
        textures.describe(&mut root);
        binary.describe(&mut root);
        binary.write(file, serde_json::to_vec(&pruned(root))?)
    }
}
