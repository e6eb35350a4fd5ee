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
mod buffers;
mod builtin;
mod camera;
mod choices;
mod dialect;
mod draws;
mod editing;
mod editor_files;
mod errors;
mod files;
mod frame;
mod ground;
mod hints;
mod images;
mod inputs;
mod keys;
mod ladder;
mod literal;
mod load;
mod manifest;
mod meshes;
mod names;
mod needs;
mod parameter;
mod passes;
mod picture;
mod preset;
mod save;
mod scaffold;
mod schedule;
mod source;
mod spanned;
mod stand_in;
mod values;
mod viewing;
mod views;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use indexmap::IndexMap;
use vkmarble_glsl::{Diagnostic, Shader};

pub use assets::{Asset, hash_of};
pub use buffers::Buffer;
pub use builtin::DEFAULT_SCENE;
pub use camera::{Camera, CameraChoices, Orbit, Turning};
pub use choices::{Choices, VolumeChoices, WrongChoice};
pub use dialect::shown_image;
pub use draws::{Blend, Cull, Draw};
pub use frame::{FrameUniforms, Moment, Round, Timeline, reads_mouse};
pub use ground::{Ground, HeightMap};
pub use images::{DEFAULT_SIZE, Extent, Image, Recipe};
pub use inputs::{Audio, Input, Pace, Sound, Supplier};
pub use keys::{KeySet, Keys};
pub use ladder::{Ladder, Rung, halved};
pub use literal::Literal;
pub use load::{CheckedPart, Loader, Part, Unfolding};
pub use meshes::{Instances, MeshRecipe};
pub use names::{is_typo_of, unknown};
pub use parameter::{CLOCK, Parameter, Value};
pub use passes::{
    Cadence, Dispatch, Group, PREVIOUS, Pass, Read, ReadKind, Repeat, Work, names_used_by,
};
pub use preset::{Assignments, Preset};
pub use save::{SaveAs, save};
pub use scaffold::{copy_to_folder, is_built_in, make_folder};
pub use source::{Source, is_environment, is_model};
pub use stand_in::{Form, StandIn, StockShape, Up};
pub use values::Values;
pub use views::{STUDIO_VIEW, View};

/// A scene whose parts are known to fit each other, so that Vulkan may be given any of them.
#[derive(Clone, Debug)]
pub struct Scene {
    pub source: Source,
    /// What kind of file it is a translation of, in words.
    pub dialect: Option<&'static str>,
    /// sRGB.
    pub background: [f32; 3],
    pub images: IndexMap<String, Image>,
    pub buffers: IndexMap<String, Buffer>,
    pub meshes: IndexMap<String, MeshRecipe>,
    pub instances: IndexMap<String, Instances>,
    pub draws: Vec<Draw>,
    /// Every pass, each after those that it reads.
    pub groups: Vec<Group>,
    /// The first is the default. A scene may have none.
    pub views: IndexMap<String, View>,
    /// With [`Source::studio`], it has one more view, in which the studio lights its materials.
    pub offers_studio: bool,
    pub parameters: Vec<Parameter>,
    pub presets: IndexMap<String, Preset>,
    pub warnings: Vec<Diagnostic>,
    /// Every file on disk that it is made from.
    pub files: BTreeSet<PathBuf>,
}

impl Scene {
    /// The chosen view, or else the first.
    pub fn view(&self, choices: &Choices) -> Option<(&String, &View)> {
        let chosen = choices
            .view
            .as_ref()
            .and_then(|name| self.views.get_key_value(name));
        chosen.or(self.views.first())
    }

    /// Those of the draws, and then those that fill images and buffers.
    pub fn shaders(&self) -> impl Iterator<Item = &Arc<Shader>> {
        let images = self
            .images
            .values()
            .filter_map(|image| match &image.recipe {
                Recipe::Compute(dispatch) => Some(dispatch),
                _ => None,
            });
        let buffers = self.buffers.values().map(|buffer| &buffer.dispatch);
        let draws = self.draws.iter().flat_map(|draw| &draw.shaders);
        draws.chain(images.chain(buffers).map(|dispatch| &dispatch.shader))
    }

    /// The image or buffer that a shader means by `name`, and which of its contents.
    pub fn resolve<'a>(&self, name: &'a str) -> Option<(&'a str, ReadKind)> {
        let exists =
            |name: &&str| self.images.contains_key(*name) || self.buffers.contains_key(*name);
        let current = Some(name).filter(exists).zip(Some(ReadKind::Current));
        current.or(name
            .strip_prefix(PREVIOUS)
            .filter(exists)
            .zip(Some(ReadKind::Previous)))
    }

    /// Whether a fragment shader stores into the image `name`.
    pub fn is_stored_into(&self, name: &str) -> bool {
        let mut stores = self.draws.iter().flat_map(Draw::stores);
        stores.any(|store| store.name == name)
    }

    /// Whether any shader reads the earlier contents of the image or buffer `name`.
    pub fn has_previous(&self, name: &str) -> bool {
        let passes = self.groups.iter().flat_map(|group| &group.passes);
        let mut reads = passes.flat_map(|pass| &pass.reads);
        reads.any(|read| read.kind == ReadKind::Previous && read.name == name)
    }

    /// Whether the image or buffer `name` is made once, and not in each frame.
    pub fn is_baked(&self, name: &str) -> bool {
        let mut bakes = self
            .groups
            .iter()
            .filter(|it| it.cadence == Cadence::OnChange);
        bakes.any(|group| group.writes().any(|written| written == name))
    }

    /// Whether the host needs the texels of the image `name`.
    fn is_read_back(&self, name: &str) -> bool {
        self.meshes.values().any(|mesh| mesh.image() == Some(name))
            || self.instances.values().any(|list| list.image == name)
            || (self.views.values().flat_map(|view| &view.ground)).any(|it| it.image == name)
    }
}
