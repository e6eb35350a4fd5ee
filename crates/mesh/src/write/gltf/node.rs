//! The nodes that place shapes.

use anyhow::{Context, Result, ensure};
use glam::{DVec3, Quat, Vec4};
use serde_json::{Value, json};

use super::json::{pruned, push};
use super::shape::Piece;

#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub name: String,
    /// An index of the document's meshes. A node without one only groups its children.
    pub shape: Option<usize>,
    pub translation: DVec3,
    pub rotation: Quat,
    pub scale: DVec3,
    /// The index of an earlier node.
    pub parent: Option<usize>,
}

impl Default for Node {
    fn default() -> Self {
        Self {
            name: String::new(),
            shape: None,
            translation: DVec3::ZERO,
            rotation: Quat::IDENTITY,
            scale: DVec3::ONE,
            parent: None,
        }
    }
}

impl Node {
    fn json(&self, index: usize, shape_count: usize) -> Result<Value> {
        ensure!(
            self.parent.is_none_or(|parent| parent < index),
            "its parent does not come before it"
        );
        ensure!(
            self.shape.is_none_or(|shape| shape < shape_count),
            "its mesh is not in the document"
        );
        // Readers keep these in f32.
        ensure!(
            self.translation.as_vec3().is_finite() && self.scale.as_vec3().is_finite(),
            "its place or scale is NaN or too large for glTF"
        );
        let rotation = Vec4::from(self.rotation).normalize_or(Vec4::W);
        Ok(pruned(json!({
            "name": self.name,
            "translation": (self.translation != DVec3::ZERO).then_some(self.translation.to_array()),
            "rotation": (rotation != Vec4::W).then_some(rotation.to_array()),
            "scale": (self.scale != DVec3::ONE).then_some(self.scale.to_array()),
        })))
    }
}

/// glTF's lists.
#[derive(Default)]
pub struct Tree {
    pub nodes: Vec<Value>,
    pub meshes: Vec<Value>,
    pub roots: Vec<usize>,
}

impl Tree {
    /// A shape that is placed once gets a child node for each part, which editors show by name.
    pub fn of(nodes: &[Node], shapes: Vec<Vec<Piece>>) -> Result<Self> {
        let mut tree = Self::default();
        let mut children = vec![Vec::new(); nodes.len()];
        let mut users = vec![Vec::new(); shapes.len()];
        for (index, node) in nodes.iter().enumerate() {
            let json = node.json(index, shapes.len());
            (tree.nodes).push(json.with_context(|| format!("node {index}"))?);
            let siblings = node.parent.map_or(&mut tree.roots, |it| &mut children[it]);
            siblings.push(index);
            if let Some(shape) = node.shape {
                users[shape].push(index);
            }
        }
        for (pieces, users) in shapes.into_iter().zip(users) {
            match (&*pieces, &*users) {
                ([], _) => {}
                ([_, _, ..], &[user]) => {
                    for piece in pieces {
                        let mesh = tree.add_mesh(piece.name, piece.primitives);
                        let child = pruned(json!({ "name": piece.name, "mesh": mesh }));
                        children[user].push(push(&mut tree.nodes, child));
                    }
                }
                ([first, others @ ..], _) => {
                    let name = if others.is_empty() { first.name } else { "" };
                    let primitives = pieces.into_iter().flat_map(|piece| piece.primitives);
                    let mesh = tree.add_mesh(name, primitives.collect());
                    for user in users {
                        tree.nodes[user]["mesh"] = mesh.into();
                    }
                }
            }
        }
        for (node, children) in tree.nodes.iter_mut().zip(children) {
            if !children.is_empty() {
                node["children"] = children.into();
            }
        }
        Ok(tree)
    }

    fn add_mesh(&mut self, name: &str, primitives: Vec<Value>) -> usize {
        let mut mesh = pruned(json!({ "name": name }));
        mesh["primitives"] = primitives.into();
        push(&mut self.meshes, mesh)
    }
}
