//! A scene's meshes, and the draws that show them.

use std::sync::Arc;

use indexmap::IndexMap;
use serde::Deserialize;
use toml::Spanned;
use vkmarble_glsl::{Diagnostic, Shader, Stage};

use super::loader::Reading;
use super::manifest::{Document, DrawEntry, MeshEntry};
use super::{Camera, Loaded, frame, refuse, unknown};
use crate::mesh::Primitive;

pub const MAX_DRAWS: usize = 64;

/// One mesh, drawn with one pair of shaders.
#[derive(Clone, Debug)]
pub struct Draw {
    pub name: String,
    pub mesh: String,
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
    pub fn is_in(&self, view: &str) -> bool {
        self.views
            .as_ref()
            .is_none_or(|views| views.iter().any(|name| name == view))
    }

    pub fn reads_mouse(&self) -> bool {
        self.shaders.iter().any(|shader| frame::reads_mouse(shader))
    }
}

pub fn load_mesh(entry: &Spanned<MeshEntry>, document: &Document) -> Loaded<Primitive> {
    let MeshEntry {
        torus,
        sphere,
        grid,
        screen,
    } = entry.get_ref();
    let (primitive, place) = match (torus, sphere, grid, screen) {
        (Some(torus), None, None, None) => {
            (Primitive::Torus(*torus.get_ref()), document.place(torus))
        }
        (None, Some(sphere), None, None) => {
            (Primitive::Sphere(*sphere.get_ref()), document.place(sphere))
        }
        (None, None, Some(grid), None) => (Primitive::Grid(*grid.get_ref()), document.place(grid)),
        (None, None, None, Some(screen)) => match screen.get_ref() {
            toml::Value::Boolean(true) => (Primitive::Screen, document.place(screen)),
            toml::Value::Table(keys) if keys.is_empty() => {
                (Primitive::Screen, document.place(screen))
            }
            _ => {
                return refuse(
                    &document.place(screen),
                    "a screen has no settings: write `screen = {}`",
                );
            }
        },
        _ => {
            return refuse(
                &document.place(entry),
                "a mesh needs exactly one of `torus`, `sphere`, `grid` and `screen`",
            );
        }
    };
    primitive
        .check()
        .map_err(|error| Diagnostic::error(&place, error.to_string()))?;
    Ok(primitive)
}

/// Loads a draw whose `fragment` shader is compiled already.
pub fn load(
    entry: &DrawEntry,
    fragment: Arc<Shader>,
    meshes: &IndexMap<String, Primitive>,
    views: &IndexMap<String, Camera>,
    reading: &mut Reading,
) -> Loaded<Draw> {
    let mesh = entry.mesh.get_ref();
    let Some(primitive) = meshes.get(mesh) else {
        return refuse(
            &reading.document.place(&entry.mesh),
            unknown("mesh", mesh, meshes.keys()),
        );
    };
    if let Some(view) = entry
        .views
        .iter()
        .flatten()
        .find(|view| !views.contains_key(view.get_ref()))
    {
        return refuse(
            &reading.document.place(view),
            unknown("view", view.get_ref(), views.keys()),
        );
    }
    let vertex = match (&entry.vertex, primitive) {
        (Some(path), _) => reading.shader(path, Stage::Vertex)?,
        (None, Primitive::Screen) => reading.stock_vertex_shader("screen.vert")?,
        (None, _) => reading.stock_vertex_shader("surface.vert")?,
    };
    vkmarble_glsl::check_vertex_inputs(&vertex)?;
    vkmarble_glsl::link(&vertex, &fragment)?;
    Ok(Draw {
        name: entry.name.clone().unwrap_or_else(|| mesh.clone()),
        mesh: mesh.clone(),
        shaders: [vertex, fragment],
        cull: entry.cull.unwrap_or(if primitive.is_closed() {
            Cull::Back
        } else {
            Cull::None
        }),
        blend: entry.blend,
        views: entry
            .views
            .as_ref()
            .map(|views| views.iter().map(|view| view.get_ref().clone()).collect()),
    })
}
