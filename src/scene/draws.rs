//! A scene's draws.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use vkmarble_glsl::{MaterialFunction, Place, Shader, StorageImage};

use crate::mesh::Treatment;

/// A mesh, or a list of instances, drawn with one pair of shaders.
#[derive(Clone, Debug)]
pub struct Draw {
    pub name: String,
    /// One mesh, or each that the instances may be. An image's own fragment shader has none.
    pub meshes: Vec<(String, Treatment)>,
    pub instances: Option<String>,
    /// Copies of the mesh.
    pub count: u32,
    /// The images that it fills. None means the picture.
    pub into: Vec<String>,
    /// The vertex shader gets the direction in place of the normal, so that it opens no cracks.
    pub is_welded: bool,
    /// The vertex shader is the scene's, and not a stock one.
    pub has_own_vertex_shader: bool,
    /// The vertex shader that a wrapper has to call. The stock one for a surface moves nothing.
    pub moved_by: Option<PathBuf>,
    /// The studio lights its material.
    pub is_in_studio: bool,
    /// An export of the view has it.
    pub is_exported: bool,
    /// The vertex shader and the fragment shader.
    pub shaders: [Arc<Shader>; 2],
    pub cull: Cull,
    pub blend: Blend,
    /// `None` means every view.
    pub(super) views: Option<Vec<String>>,
    pub place: Place,
}

/// The faces that a draw leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Cull {
    None,
    Back,
    Front,
}

/// How a draw joins what was drawn before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Blend {
    #[default]
    Opaque,
    Alpha,
    Add,
}

impl Draw {
    /// The images that its fragment shader stores into.
    pub fn stores(&self) -> &[StorageImage] {
        &self.shaders[1].interface.storage_images
    }

    /// Whether its fragment shader defines `material`.
    pub fn material(&self) -> MaterialFunction {
        self.shaders[1].material
    }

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
            .flat_map(|shader| shader.interface.parameters());
        members.any(|member| member.used && member.name == parameter)
    }
}
