//! A scene as data: `scene.toml` and its shaders, loaded and checked without a GPU.
//!
//! ```
//! use vkmarble::scene::{Choices, Loader, Source};
//!
//! let scene = Loader::new().load(&Source::default(), &|_| {})?;
//! for (parameter, value) in scene.parameters.iter().zip(scene.values(&Choices::default()).iter()) {
//!     println!("{} = {}", parameter.name, parameter.literal(value));
//! }
//! # Ok::<(), anyhow::Error>(())
//! ```

mod assets;
mod builtin;
mod camera;
mod choices;
mod draws;
mod editing;
mod files;
mod frame;
mod ground;
mod hints;
mod images;
mod loader;
mod manifest;
mod meshes;
mod names;
mod parameter;
mod parameters;
mod picture;
mod preset;
mod save;
mod scaffold;
mod source;
mod views;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;
use vkmarble_glsl::{Diagnostic, Place, Shader};

pub use assets::hash_of;
pub use builtin::DEFAULT_SCENE;
pub use camera::{Camera, CameraChoices, Turning};
pub use choices::{Choices, Values, VolumeChoices, WrongChoice};
pub use draws::{Blend, Cull, Draw};
pub use frame::{FrameUniforms, Moment};
pub use ground::{Ground, HeightMap};
pub use images::{Image, Recipe};
pub use loader::Loader;
pub use meshes::{Instances, MeshRecipe};
pub use names::unknown;
pub use parameter::{CLOCK, Literal, Parameter, Value};
pub use parameters::Assignments;
pub use preset::Preset;
pub use save::{SaveAs, save};
pub use scaffold::make_folder;
pub use source::{Source, StandIn, is_model};
pub use views::View;

/// A scene whose parts are known to fit each other, so that Vulkan may be given any of them.
#[derive(Clone, Debug)]
pub struct Scene {
    pub source: Source,
    /// sRGB.
    pub background: [f32; 3],
    /// Each comes after the images that it samples.
    pub images: IndexMap<String, Image>,
    pub meshes: IndexMap<String, MeshRecipe>,
    pub instances: IndexMap<String, Instances>,
    pub draws: Vec<Draw>,
    /// The first is the default. A scene may have none.
    pub views: IndexMap<String, View>,
    pub parameters: Vec<Parameter>,
    pub presets: IndexMap<String, Preset>,
    pub warnings: Vec<Diagnostic>,
    /// Every file on disk that it is made from.
    pub files: BTreeSet<PathBuf>,
}

impl Scene {
    /// The draws of the chosen view, in order, each with its place in `draws`.
    pub fn draws_in(&self, choices: &Choices) -> impl Iterator<Item = (usize, &Draw)> {
        let view = self.view(choices).map(|(name, _)| name);
        self.draws
            .iter()
            .enumerate()
            .filter(move |(_, draw)| view.is_none_or(|view| draw.is_in(view)))
    }

    /// The chosen view, or else the first.
    pub fn view(&self, choices: &Choices) -> Option<(&String, &View)> {
        let chosen = choices
            .view
            .as_ref()
            .and_then(|name| self.views.get_key_value(name));
        chosen.or(self.views.first())
    }

    /// The images that a draw samples, and those that its meshes and instances come from.
    pub fn images_of<'a>(&'a self, draw: &'a Draw) -> impl Iterator<Item = &'a str> {
        let sampled = sampled_by(&draw.shaders).into_iter().map(|(_, name)| name);
        let contoured = draw
            .meshes
            .iter()
            .filter_map(|(name, _)| self.meshes[name].image());
        sampled.chain(contoured).chain(
            draw.instances
                .iter()
                .map(|name| self.instances[name].image.as_str()),
        )
    }

    /// The images that `wanted` are made from, with those themselves, in the order to bake them.
    pub fn images_behind<'a>(
        &'a self,
        wanted: impl IntoIterator<Item = &'a str>,
    ) -> Vec<(&'a str, &'a Image)> {
        let mut wanted: Vec<&str> = wanted.into_iter().collect();
        let mut found = Vec::new();
        for (name, image) in self.images.iter().rev() {
            if wanted.contains(&name.as_str()) {
                wanted.extend(image.sources());
                found.push((name.as_str(), image));
            }
        }
        found.reverse();
        found
    }
}

/// The images that `shaders` really sample, each with its binding, once.
pub fn sampled_by<'a>(shaders: impl IntoIterator<Item = &'a Arc<Shader>>) -> Vec<(u32, &'a str)> {
    let samplers = shaders
        .into_iter()
        .flat_map(|shader| &shader.interface.samplers);
    let mut used: Vec<_> = samplers
        .filter(|sampler| sampler.used)
        .map(|sampler| (sampler.binding, sampler.name.as_str()))
        .collect();
    used.sort_unstable();
    used.dedup();
    used
}

type Loaded<T> = Result<T, vkmarble_glsl::Diagnostics>;

fn refuse<T>(place: &Place, message: impl Into<String>) -> Loaded<T> {
    Err(Diagnostic::error(place, message).into())
}

/// Looks up a name that the manifest uses.
fn find<'a, T>(
    what: &str,
    name: &Spanned<String>,
    known: &'a IndexMap<String, T>,
    document: &manifest::Document,
) -> Loaded<(String, &'a T)> {
    match known.get(name.get_ref()) {
        Some(found) => Ok((name.get_ref().clone(), found)),
        None => refuse(
            &document.place(name),
            unknown(what, name.get_ref(), known.keys()),
        ),
    }
}
