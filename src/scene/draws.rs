//! A scene's draws.

use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use vkmarble_glsl::{Shader, Stage, Type};

use super::loader::Reading;
use super::manifest::DrawEntry;
use super::{Loaded, MeshRecipe, Scene, find, frame, refuse};
use crate::mesh::Treatment;

pub const MAX_DRAWS: usize = 64;

/// A mesh, or a list of instances, drawn with one pair of shaders.
#[derive(Clone, Debug)]
pub struct Draw {
    pub name: String,
    /// One mesh, or each that the instances may be.
    pub meshes: Vec<(String, Treatment)>,
    pub instances: Option<String>,
    /// The vertex shader gets the direction in place of the normal, so that it opens no cracks.
    pub is_welded: bool,
    /// The vertex shader is the scene's, and not a stock one.
    pub has_own_vertex_shader: bool,
    /// The vertex shader and the fragment shader.
    pub shaders: [Arc<Shader>; 2],
    pub cull: Cull,
    pub blend: Blend,
    /// `None` means every view.
    views: Option<Vec<String>>,
}

/// The faces that a draw leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cull {
    None,
    Back,
    Front,
}

/// How a draw joins what was drawn before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    #[default]
    Opaque,
    Alpha,
    Add,
}

impl Draw {
    /// Whether `view` shows it.
    pub fn is_in(&self, view: &str) -> bool {
        self.views
            .as_ref()
            .is_none_or(|views| views.iter().any(|name| name == view))
    }

    /// Whether either shader uses the parameter, and does not just declare it.
    pub fn reads(&self, parameter: &str) -> bool {
        let mut members = self
            .shaders
            .iter()
            .flat_map(|shader| &shader.interface.push_constants);
        members.any(|member| member.used && member.name == parameter)
    }

    /// Whether it must be drawn again when the pointer moves.
    pub fn reads_mouse(&self) -> bool {
        self.shaders.iter().any(|shader| frame::reads_mouse(shader))
    }
}

/// Loads a draw whose `fragment` shader is compiled already.
pub fn load(
    spanned: &Spanned<DrawEntry>,
    fragment: Arc<Shader>,
    scene: &Scene,
    reading: &mut Reading,
) -> Loaded<Draw> {
    let (entry, document) = (spanned.get_ref(), reading.document);
    let (subject, names) = match (&entry.mesh, &entry.instances) {
        (Some(mesh), None) => (mesh, vec![find("mesh", mesh, &scene.meshes, document)?.0]),
        (None, Some(list)) => (
            list,
            find("instances", list, &scene.instances, document)?
                .1
                .meshes
                .clone(),
        ),
        _ => {
            return refuse(
                &document.place(spanned),
                "a draw needs exactly one of `mesh` and `instances`",
            );
        }
    };
    let recipes = || names.iter().map(|name| &scene.meshes[name]);
    let is_instanced = entry.instances.is_some();
    let vertex = match &entry.vertex {
        Some(path) => reading.shader(path, Stage::Vertex)?,
        None if is_instanced => reading.stock_vertex_shader("instance.vert")?,
        None if recipes().all(MeshRecipe::is_screen) => {
            reading.stock_vertex_shader("screen.vert")?
        }
        None => reading.stock_vertex_shader("surface.vert")?,
    };
    vkmarble_glsl::check_outputs(&fragment, &[Type::VEC4])?;
    vkmarble_glsl::check_vertex_inputs(&vertex, is_instanced)?;
    vkmarble_glsl::link(&vertex, &fragment)?;

    let treatment = |recipe: &MeshRecipe| {
        let model = match recipe {
            MeshRecipe::File(model) => Some(&model.contents),
            _ => None,
        };
        let is_subdivided = model.is_some()
            && entry
                .subdivide
                .unwrap_or(entry.vertex.is_some() && !is_instanced);
        Treatment {
            is_subdivided,
            // A welded draw is lit by its directions, so those must keep their detail.
            is_evened: is_subdivided && !vertex.interface.displaces_along_normal,
            is_two_sided: entry.cull.is_none() && model.is_some_and(|model| !model.is_closed),
            is_standing: is_instanced,
        }
    };
    let is_sheet = |recipe: &MeshRecipe| matches!(recipe, MeshRecipe::Primitive(primitive) if !primitive.is_closed());
    let views = entry.views.as_ref().map(|views| {
        views
            .iter()
            .map(|view| Ok(find("view", view, &scene.views, document)?.0))
            .collect::<Loaded<_>>()
    });
    Ok(Draw {
        name: entry.name.as_ref().unwrap_or(subject.get_ref()).clone(),
        meshes: names
            .iter()
            .cloned()
            .zip(recipes().map(treatment))
            .collect(),
        instances: is_instanced.then(|| subject.get_ref().clone()),
        is_welded: !is_instanced && vertex.interface.displaces_along_normal,
        has_own_vertex_shader: entry.vertex.is_some(),
        shaders: [vertex, fragment],
        cull: entry.cull.unwrap_or(if recipes().any(is_sheet) {
            Cull::None
        } else {
            Cull::Back
        }),
        blend: entry.blend,
        views: views.transpose()?,
    })
}
