//! What a build needs, with a hash of all that each part is made from. No device is asked.

use std::collections::{HashMap, HashSet};

use anyhow::{Result, ensure};

use super::cache::Key;
use super::request::BuildRequest;
use crate::gpu::{Adapter, ImageUse, Writer};
use crate::render::pass::{Output, Storage};
use crate::scene::{
    Cadence, Draw, Extent, Ground, Group, Image, Input, Ladder, MeshRecipe, PREVIOUS, Pass, Recipe,
    Scene, Values, Work,
};
use crate::texels::Format;

/// What the last pass draws into.
#[derive(Clone, Copy)]
pub struct PictureSpec {
    /// sRGB, in the window's order of channels if there is a window. Floats are not clamped.
    pub format: Format,
    /// Samples a pixel, in every pass that has edges to smooth.
    pub samples: u32,
    /// [`Player`](crate::render::Player) averages this many samples along each side of a pixel.
    pub supersample: u32,
    /// Leave the background clear, with colours multiplied by their alpha.
    pub is_transparent: bool,
    /// Keep what a [`Debugger`](crate::render::Debugger) needs to run any pass again as it ran:
    /// the bakes' passes, and the earlier contents of what a shader changes in place.
    pub is_probed: bool,
}

impl Default for PictureSpec {
    fn default() -> Self {
        Self {
            format: Format::SrgbRgba,
            // Every device can draw with this many.
            samples: 4,
            supersample: 1,
            is_transparent: false,
            is_probed: false,
        }
    }
}

impl PictureSpec {
    /// Says why the device cannot draw it, if so.
    pub(super) fn check(&self, adapter: &Adapter) -> Result<()> {
        let offered = adapter.sample_counts();
        ensure!(
            offered.contains(&self.samples),
            "{} cannot draw with --msaa {}: it has {offered:?}",
            adapter.name,
            self.samples
        );
        Ok(())
    }
}

/// The groups that a request needs, each after those that it reads.
pub struct Plan<'a> {
    pub scene: &'a Scene,
    pub groups: Vec<(&'a Group, Key)>,
    pub values: Values,
    pub ground: Option<&'a Ground>,
    /// The bakes that need not run, since all that reads them is there already.
    pub spared: HashSet<&'a str>,
    request: &'a BuildRequest<'a>,
    pub picture: PictureSpec,
    drafts: &'a [&'a str],
    /// By the name of an image or a buffer.
    keys: HashMap<&'a str, Key>,
}

impl<'a> Plan<'a> {
    /// The images named in `drafts` are coarse. That of `ground` is made too.
    pub fn new(
        request: &'a BuildRequest<'a>,
        picture: PictureSpec,
        drafts: &'a [&'a str],
        ground: Option<&'a Ground>,
    ) -> Self {
        let scene = &**request.scene;
        let mut plan = Self {
            scene,
            groups: Vec::new(),
            values: scene.values(request.choices),
            ground,
            spared: HashSet::new(),
            request,
            picture,
            drafts,
            keys: HashMap::new(),
        };
        let wanted = request
            .also
            .into_iter()
            .chain(ground.map(|it| it.image.as_str()));
        for group in scene.groups_behind(request.choices, request.wants_picture, wanted) {
            let passes = group.passes.iter();
            let passes = Vec::from_iter(passes.map(|pass| plan.pass_key(pass, group.cadence)));
            let key = Key::of((passes, group.repeat(), group.cadence));
            for name in group.writes() {
                plan.keys.insert(name, Key::of((key, name)));
            }
            plan.groups.push((group, key));
        }
        plan
    }

    /// The image `name`, with the user's settings, and coarse if it is a draft.
    pub fn image(&self, name: &str) -> Image {
        let volume = self.scene.volume(name, self.request.choices);
        let mut image = self.scene.images[name].with_volume(Some(&volume));
        if self.drafts.contains(&name) {
            image.make_draft();
        }
        image
    }

    /// The sizes at which the image or buffer `name` is baked, if there are several.
    pub fn ladder(&self, name: &str) -> Option<Ladder> {
        let is_image = self.scene.images.contains_key(name);
        is_image.then(|| self.image(name).ladder).flatten()
    }

    /// The inputs that the groups fill images from.
    pub fn inputs(&self) -> Vec<Input> {
        let names = self.groups.iter().flat_map(|(group, _)| group.writes());
        let input = |name| match &self.scene.images.get::<String>(name)?.recipe {
            Recipe::Input(input) => Some(input.clone()),
            _ => None,
        };
        names.filter_map(input).collect()
    }

    /// The draws of `pass` that the view shows.
    pub fn draws(&self, pass: &'a Pass) -> impl Iterator<Item = &'a Draw> + use<'a> {
        self.scene.draws_of(pass, self.request.choices)
    }

    pub fn outputs(&self, pass: &Pass) -> Vec<Output> {
        if pass.writes.is_empty() {
            return vec![Output::picture(self.picture.format)];
        }
        let writer = |name: &str| match pass.work {
            Work::Upload => Writer::Copy,
            Work::Dispatch(_) => Writer::Stores,
            Work::Draws(_) if self.scene.is_stored_into(name) => Writer::Stores,
            Work::Draws(_) => Writer::Draws,
        };
        let output = |name: &String| {
            let (storage, extent) = match self.scene.buffers.get(name) {
                Some(buffer) => {
                    let (bytes, count) = (buffer.byte_len(), buffer.count);
                    (Storage::Buffer { bytes, count }, Extent::Fixed)
                }
                None => {
                    let image = self.image(name);
                    let purpose = ImageUse::Sampled(image.sampling, writer(name));
                    (Storage::Image(image.desc, purpose), image.extent)
                }
            };
            let has_previous =
                self.scene.has_previous(name) || (self.picture.is_probed && pass.works_in_place());
            Output {
                name: name.clone(),
                previous: has_previous.then(|| format!("{PREVIOUS}{name}")),
                storage,
                extent,
            }
        };
        pass.writes.iter().map(output).collect()
    }

    /// Of the mesh `name`, before any treatment.
    pub fn mesh_key(&self, name: &str) -> Key {
        // Floats have no hash, but their text has.
        match &self.scene.meshes[name] {
            MeshRecipe::Primitive(primitive) => Key::of(format!("{primitive:?}")),
            MeshRecipe::File(model) => Key::of(model.hash),
            MeshRecipe::Contour { image, settings } => {
                Key::of((self.keys[image.as_str()], format!("{settings:?}")))
            }
        }
    }

    pub fn ground_key(&self, ground: &Ground) -> Key {
        Key::of((self.keys[ground.image.as_str()], format!("{ground:?}")))
    }

    pub fn instances_key(&self, name: &str) -> Key {
        let list = &self.scene.instances[name];
        Key::of((self.keys[list.image.as_str()], list.meshes.len()))
    }

    fn pass_key(&self, pass: &'a Pass, cadence: Cadence) -> Key {
        let mut keys = vec![Key::of(self.outputs(pass))];
        let mut shaders = Vec::new();
        match &pass.work {
            Work::Upload => keys.push(match self.image(&pass.writes[0]).recipe {
                Recipe::Perlin(volume) => Key::of((volume.scale.map(f64::to_bits), volume.octaves)),
                Recipe::File(picture) => Key::of(picture.hash),
                Recipe::Input(input) => {
                    let moment = &self.request.moment;
                    let is_baked = cadence == Cadence::OnChange;
                    Key::of((
                        input,
                        is_baked.then_some((moment.time.to_bits(), moment.keys)),
                    ))
                }
                Recipe::Compute(_) | Recipe::Drawn => unreachable!("the GPU fills these"),
            }),
            Work::Dispatch(dispatch) => {
                keys.push(Key::of((dispatch.invocations, dispatch.clears)));
                keys.push(Key::of(self.ladder(&pass.writes[0])));
                shaders.push(&dispatch.shader);
            }
            Work::Draws(_) => {
                for draw in self.draws(pass) {
                    keys.push(Key::of((draw.cull, draw.blend, draw.count)));
                    keys.extend(draw.instances.iter().map(|name| self.instances_key(name)));
                    for (name, treatment) in &draw.meshes {
                        keys.push(Key::of((self.mesh_key(name), treatment)));
                    }
                    shaders.extend(&draw.shaders);
                }
            }
        }
        // What has no key yet is in this group, or is read as it was in the last frame.
        let reads = self.scene.reads_of(pass, self.request.choices);
        keys.extend(reads.filter_map(|read| self.keys.get(read.name.as_str())));
        for shader in shaders {
            keys.push(Key::of(&shader.spirv));
            // A frame gives its passes their values afresh. A bake has them baked in.
            if cadence == Cadence::OnChange {
                let moment = &self.request.moment;
                let constants = self.scene.push_constants([shader], &self.values, moment);
                let uniforms = self.scene.loose_uniforms(shader, &self.values, moment);
                let clock = (moment.time.to_bits(), moment.index, moment.delta.to_bits());
                let follows_clock = self.scene.follows_clock(shader);
                keys.push(Key::of((
                    constants,
                    uniforms,
                    follows_clock.then_some(clock),
                )));
            }
        }
        Key::of(keys)
    }
}
