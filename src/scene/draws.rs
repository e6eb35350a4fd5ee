//! A scene's draws.

use std::path::PathBuf;
use std::sync::Arc;

use serde::Deserialize;
use toml::Spanned;
use vkmarble_glsl::{Place, Scalar, Shader, Stage, Type};

use super::loader::Reading;
use super::manifest::{Document, DrawEntry, Names};
use super::{Loaded, MeshRecipe, Recipe, Scene, find, refuse, runs, unknown};
use crate::mesh::Treatment;
use crate::texels::Format;

pub const MAX_DRAWS: usize = 64;
const MAX_COPIES: u32 = 1 << 24;

/// Every Vulkan device has this many colour attachments.
const MAX_COLOR_TARGETS: usize = 4;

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
    /// The vertex shader and the fragment shader.
    pub shaders: [Arc<Shader>; 2],
    pub cull: Cull,
    pub blend: Blend,
    /// `None` means every view.
    views: Option<Vec<String>>,
    pub place: Place,
}

/// The faces that a draw leaves out.
#[derive(Clone, Copy, Debug, PartialEq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Cull {
    None,
    Back,
    Front,
}

/// How a draw joins what was drawn before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Hash, Deserialize)]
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
}

/// The draw that fills the image `name` with the full-screen shader at `path`.
pub fn full_screen(
    name: &str,
    path: &Spanned<PathBuf>,
    scene: &Scene,
    reading: &mut Reading,
) -> Loaded<Draw> {
    let is_taken = scene.draws.iter().any(|draw| draw.name == name);
    let draw = Draw {
        name: format!("{name}{}", if is_taken { " pass" } else { "" }),
        meshes: Vec::new(),
        instances: None,
        count: 1,
        into: vec![name.to_owned()],
        is_welded: false,
        has_own_vertex_shader: false,
        shaders: [
            reading.stock_shader("screen.vert", Stage::Vertex)?,
            reading.shader(path, Stage::Fragment)?,
        ],
        cull: Cull::None,
        blend: Blend::Opaque,
        views: None,
        place: reading.document.place(path),
    };
    check_shaders(&draw, scene)?;
    Ok(draw)
}

/// Loads a draw whose `fragment` shader, if it has one, is compiled already.
pub fn load(
    spanned: &Spanned<DrawEntry>,
    fragment: Option<Arc<Shader>>,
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
        None if is_instanced => reading.stock_shader("instance.vert", Stage::Vertex)?,
        None if recipes().all(MeshRecipe::is_screen) => {
            reading.stock_shader("screen.vert", Stage::Vertex)?
        }
        None => reading.stock_shader("surface.vert", Stage::Vertex)?,
    };
    let into = entry
        .into
        .as_ref()
        .map(|into| targets(into, scene, document));
    let into = into.transpose()?.unwrap_or_default();
    let fragment = match fragment {
        Some(fragment) => fragment,
        None if outputs_for(&into, scene).is_empty() => {
            reading.stock_shader("depth.frag", Stage::Fragment)?
        }
        None => {
            return refuse(
                &document.place(spanned),
                "this table needs the key `fragment`",
            );
        }
    };
    let count = match &entry.count {
        None => 1,
        Some(count) if is_instanced => {
            let message = "`count` is for a `mesh`: instances have one copy for each texel";
            return refuse(&document.place(count), message);
        }
        Some(count) => runs::within("count", count, 1..=MAX_COPIES, document)?,
    };

    let treatment = |recipe: &MeshRecipe| {
        let model = match recipe {
            MeshRecipe::File(model) => Some(&model.contents),
            _ => None,
        };
        let is_subdivided = model.is_some()
            && entry
                .subdivide
                .unwrap_or(entry.vertex.is_some() && !is_instanced && count == 1);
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
    let draw = Draw {
        count,
        into,
        place: document.place(spanned),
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
    };
    check_shaders(&draw, scene)?;
    Ok(draw)
}

fn check_shaders(draw: &Draw, scene: &Scene) -> Loaded<()> {
    let [vertex, fragment] = &draw.shaders;
    let outputs = outputs_for(&draw.into, scene);
    vkmarble_glsl::check_outputs(fragment, &outputs)?;
    vkmarble_glsl::check_vertex_inputs(vertex, draw.instances.is_some())?;
    vkmarble_glsl::link(vertex, fragment)?;
    if draw.blend == Blend::Opaque {
        return Ok(());
    }
    if outputs.iter().any(|output| output.scalar != Scalar::Float) {
        return refuse(
            &draw.place,
            "whole numbers cannot be blended: remove `blend`",
        );
    }
    // Blending weighs each output by its alpha.
    vkmarble_glsl::check_outputs(fragment, &vec![Type::VEC4; outputs.len()])
}

/// What a fragment shader must write, to fill these images.
fn outputs_for(into: &[String], scene: &Scene) -> Vec<Type> {
    if into.is_empty() {
        return vec![Type::VEC4];
    }
    let formats = into.iter().map(|name| scene.images[name].desc.format);
    let colors = formats.filter(|&format| format != Format::Depth);
    let output = |format: Format| Type::vector(format.scalar(), format.channels() as u8);
    colors.map(output).collect()
}

/// The names in an `into`, if draws can fill those images together.
fn targets(written: &Spanned<Names>, scene: &Scene, document: &Document) -> Loaded<Vec<String>> {
    let names = match written.get_ref() {
        Names::One(name) => vec![name.clone()],
        Names::Each(names) => names.clone(),
    };
    let place = document.place(written);
    let mut depths = 0;
    for (index, name) in names.iter().enumerate() {
        let Some(image) = scene.images.get(name) else {
            return refuse(&place, unknown("image", name, scene.images.keys()));
        };
        let first = &scene.images[&names[0]];
        depths += usize::from(image.desc.format == Format::Depth);
        let problem = if !matches!(image.recipe, Recipe::Drawn) {
            "is filled by its `perlin`, `compute` or `file`, so nothing can be drawn into it"
        } else if names[..index].contains(name) {
            "is in the list twice"
        } else if (image.extent, image.desc.size) != (first.extent, first.desc.size) {
            "must have the same `size` or `scale` as the first in the list"
        } else if image.repeat != first.repeat {
            "must have the same `steps` or `iterations` as the first in the list"
        } else if depths > 1 || index + 1 - depths > MAX_COLOR_TARGETS {
            "is one too many: a draw fills up to four images, and one of depths"
        } else {
            continue;
        };
        return refuse(&place, format!("the image `{name}` {problem}"));
    }
    Ok(names)
}
