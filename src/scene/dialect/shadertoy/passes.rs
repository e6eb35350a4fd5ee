//! From a toy's tabs to passes.
//!
//! A buffer is stored as the site stores it, with its bottom row first. So `texture`, `texelFetch`
//! and mip levels need no help, and only the Image tab is turned over.

use std::collections::HashMap;

use toml_edit::value;
use vkmarble_glsl::Diagnostic;

use super::catalog::stand_in_for;
use super::toy::{CHANNELS, Channel, Feed, Role, Tab, Toy};
use crate::scene::dialect::media::{self, Attached, Kind, Look};
use crate::scene::dialect::original::{Original, has};
use crate::scene::dialect::stand_in::StandIn;
use crate::scene::dialect::translation::Translation;
use crate::scene::errors::Loaded;
use crate::scene::passes::PREVIOUS;
use crate::texels::{Filter, Sampling, Shape, Wrap};

const CUBE_SIDE: u32 = 1024;

/// Above those that a pasted shader is likely to use for itself.
const FIRST_BINDING: usize = 60;

struct Writer<'a> {
    toy: &'a Toy,
    original: &'a Original<'a>,
    translation: &'a mut Translation,
    /// What each tab fills.
    outputs: Vec<String>,
    /// An image has one sampler, so a feed has an image for each way that it is read.
    images: HashMap<Channel, Attached>,
    /// For the channels that have nothing attached.
    black: Option<String>,
}

pub fn write(mut toy: Toy, original: &Original, translation: &mut Translation) -> Loaded<()> {
    attach_options(&mut toy, original)?;
    for code in toy.tabs.iter().map(|tab| &tab.code).chain(&toy.common) {
        translation.avoid(&code.lexemes);
    }
    let outputs = toy.tabs.iter().map(|tab| match tab.role {
        // As `image`, it would have the name of the draw that shows it.
        Role::Image => translation.free_name("image_tab"),
        _ => translation.free_name(&tab.name),
    });
    let mut writer = Writer {
        toy: &toy,
        original,
        outputs: outputs.collect(),
        translation,
        images: HashMap::new(),
        black: None,
    };
    (0..toy.tabs.len()).try_for_each(|index| writer.add_pass(index))
}

/// `--channel` is for the Image tab.
fn attach_options(toy: &mut Toy, original: &Original) -> Loaded<()> {
    let image = toy.tabs.last_mut().expect("a toy has an Image tab");
    for (&number, path) in original.channels {
        let Some(channel) = image.channels.get_mut(number as usize) else {
            let message = format!("--channel {number}: Shadertoy's channels are 0 to 3");
            return Err(Diagnostic::unplaced(message).into());
        };
        let (kind, look) = match channel.as_ref().map(|old| (&old.feed, old.look)) {
            Some((Feed::File(_, Kind::Cube) | Feed::Missing(_, Kind::Cube), look)) => {
                (Kind::Cube, look)
            }
            Some((Feed::Empty(Kind::Cube), look)) => (Kind::Cube, look),
            Some((_, look)) => (Kind::of(path), look),
            None => (Kind::of(path), Look::USUAL),
        };
        let feed = Feed::File(path.clone(), kind);
        *channel = Some(Channel { feed, look });
    }
    Ok(())
}

impl Writer<'_> {
    fn add_pass(&mut self, index: usize) -> Loaded<()> {
        let (tab, output) = (&self.toy.tabs[index], self.outputs[index].clone());
        let is_shown_directly = tab.role == Role::Image && self.first_sampling(index).is_none();
        let mut shader = format!("#version {}\n#define HW_PERFORMANCE 1\n", version(tab));
        if tab.role == Role::Cube {
            shader += "#define SHADERTOY_CUBE\n";
            shader += &format!("#define iResolution vec3({CUBE_SIDE}, {CUBE_SIDE}, 1)\n");
        } else if !is_shown_directly {
            shader += "#define SHADERTOY_BUFFER\n";
        }
        shader += &self.channels(index)?;
        for code in self.toy.common.iter().chain([&tab.code]) {
            shader += &format!("#include \"{}\"\n", code.file);
        }
        let shader = self.translation.add(&format!("{}.frag", tab.name), shader);
        if is_shown_directly {
            self.translation.draw(&tab.name, &shader);
            return Ok(());
        }

        let sampling = self.first_sampling(index).unwrap_or(Sampling {
            wrap: Wrap::Clamp,
            filter: Filter::Nearest,
        });
        if tab.role == Role::Cube {
            let faces = format!("{output}_faces");
            self.add_drawn(&faces, &shader, "rgba16f");
            self.translation.image(&faces)["size"] = media::size(&[CUBE_SIDE, 6 * CUBE_SIDE]);
            self.translation.image(&faces).remove("flip");
            self.add_copy(index, &output);
        } else if self.mentions(tab, "discard") {
            // A pixel that is discarded keeps what it had.
            let keep = copying(&format!("{PREVIOUS}{output}"));
            let keep = self.translation.add(&format!("{output}_kept.frag"), keep);
            self.add_drawn(&output, &keep, "rgba32f");
            let name = format!("{output} tab");
            self.translation.draw(&name, &shader)["into"] = value(&output);
        } else {
            self.add_drawn(&output, &shader, "rgba32f");
        }
        media::set_sampling(self.translation.image(&output), sampling);
        if tab.role == Role::Image {
            self.translation.show(&tab.name, &output);
        }
        Ok(())
    }

    /// How the first channel that reads this tab samples it.
    fn first_sampling(&self, index: usize) -> Option<Sampling> {
        let mut channels = self.toy.tabs.iter().flat_map(|it| &it.channels).flatten();
        let first = channels.find(|channel| channel.feed == Feed::Tab(index));
        first.map(|channel| channel.look.sampling)
    }

    fn mentions(&self, tab: &Tab, word: &str) -> bool {
        let mut codes = self.toy.common.iter().chain([&tab.code]);
        codes.any(|code| has(&code.lexemes, &[word]))
    }

    fn add_drawn(&mut self, name: &str, shader: &str, format: &str) {
        let image = self.translation.image(name);
        image["fragment"] = value(shader);
        image["format"] = value(format);
        image["msaa"] = value(false);
        image["flip"] = value(true);
    }

    /// Adds the image `name`, with what this tab has drawn.
    fn add_copy(&mut self, index: usize, name: &str) {
        let output = &self.outputs[index];
        if self.toy.tabs[index].role == Role::Cube {
            let shader = folding(&format!("{output}_faces"), name);
            let shader = self.translation.add(&format!("{name}.comp"), shader);
            let image = self.translation.image(name);
            image["compute"] = value(shader);
            image["size"] = media::size(&[CUBE_SIDE; 2]);
        } else {
            let shader = (self.translation).add(&format!("{name}.frag"), copying(output));
            self.add_drawn(name, &shader, "rgba32f");
        }
    }

    /// The GLSL that gives a tab its channels.
    fn channels(&mut self, index: usize) -> Loaded<String> {
        let tab = &self.toy.tabs[index];
        // An include, or a macro that pastes names together, may read any of them.
        let may_read_any = self.mentions(tab, "include") || self.mentions(tab, "iChannel");
        let (mut glsl, mut declared) = (String::new(), Vec::new());
        let mut sizes = [(); CHANNELS].map(|()| "vec3(0)".to_owned());
        for (number, channel) in tab.channels.iter().enumerate() {
            let image = match channel {
                Some(channel) => self.read(channel, index)?,
                None if may_read_any || self.mentions(tab, &format!("iChannel{number}")) => {
                    self.black()
                }
                None => continue,
            };
            let (name, binding) = (&image.name, FIRST_BINDING + number);
            if !declared.contains(name) {
                let sampler = image.sampler();
                glsl += &format!("layout(binding = {binding}) uniform {sampler} {name};\n");
                declared.push(name.clone());
            }
            glsl += &format!("#define iChannel{number} {name}\n");
            if channel.is_some() {
                let depth = if image.shape == Shape::D3 { "" } else { ", 1" };
                sizes[number] = format!("vec3(textureSize({name}, 0){depth})");
            }
        }
        if !declared.is_empty() && (may_read_any || self.mentions(tab, "iChannelResolution")) {
            let sizes = sizes.join(",\n    ");
            glsl += &format!("vec3 iChannelResolution[4] = vec3[](\n    {sizes});\n");
        }
        Ok(glsl)
    }

    fn black(&mut self) -> Attached {
        let name = self.black.get_or_insert_with(|| {
            let name = self.translation.free_name("unattached");
            media::add_black(self.translation, &name);
            name
        });
        Attached {
            name: name.clone(),
            shape: Shape::D2,
        }
    }

    /// What the tab `reader` samples. It sees this frame of the tabs before it, and the last of the rest.
    fn read(&mut self, channel: &Channel, reader: usize) -> Loaded<Attached> {
        let mut channel = channel.clone();
        if let Feed::Tab(_) | Feed::Keyboard = channel.feed {
            channel.look = Look {
                sampling: channel.look.sampling,
                ..Look::USUAL
            };
        }
        if !self.images.contains_key(&channel) {
            let image = self.add_image(&channel)?;
            self.images.insert(channel.clone(), image);
        }
        let mut image = self.images[&channel].clone();
        if matches!(channel.feed, Feed::Tab(writer) if writer >= reader) {
            image.name.insert_str(0, PREVIOUS);
        }
        Ok(image)
    }

    fn add_image(&mut self, &Channel { ref feed, look }: &Channel) -> Loaded<Attached> {
        let stand_in = match feed {
            Feed::Tab(index) => return Ok(self.add_view_of(*index, look.sampling)),
            Feed::Keyboard => return Ok(self.add_input("keyboard", look)),
            Feed::Missing(_, Kind::Sound) | Feed::Live(_, Kind::Sound)
                if self.original.source.audio.is_some() =>
            {
                return Ok(self.add_input("audio", look));
            }
            Feed::File(path, kind) => {
                let name = format!("{kind:?}_file").to_lowercase();
                let name = self.translation.free_name(&name);
                let added = media::add(self.translation, self.original, &name, (path, *kind), look);
                let shape = added.map_err(|error| {
                    Diagnostic::unplaced(format!("cannot read {}: {error}", path.display()))
                })?;
                return Ok(Attached { name, shape });
            }
            Feed::Missing(file, kind) => {
                let message = format!("{file} is missing, so a stand-in takes its place");
                self.translation.warn(message);
                stand_in_for(media::file_name(file), *kind)
            }
            Feed::Live(what, kind) => {
                (self.translation).warn(format!("a stand-in takes the place of {what}"));
                StandIn::any(*kind)
            }
            Feed::Empty(kind) => StandIn::zeros(*kind),
        };
        let name = self.translation.free_name(stand_in.name);
        let shape = stand_in.add(self.translation, &name, look);
        Ok(Attached { name, shape })
    }

    /// An image that the host fills, with no file of its own.
    fn add_input(&mut self, key: &str, look: Look) -> Attached {
        let name = self.translation.free_name(key);
        let image = self.translation.image(&name);
        image[key] = value(true);
        media::set_sampling(image, look.sampling);
        let shape = Shape::D2;
        Attached { name, shape }
    }

    /// The tab's own image, or a copy of it with this sampler.
    fn add_view_of(&mut self, index: usize, sampling: Sampling) -> Attached {
        let mut name = self.outputs[index].clone();
        if self.first_sampling(index) != Some(sampling) {
            let wanted = format!("{name}_{:?}_{:?}", sampling.filter, sampling.wrap);
            name = self.translation.free_name(&wanted.to_lowercase());
            self.add_copy(index, &name);
            media::set_sampling(self.translation.image(&name), sampling);
        }
        let shape = match self.toy.tabs[index].role {
            Role::Cube => Shape::Cube,
            Role::Buffer | Role::Image => Shape::D2,
        };
        Attached { name, shape }
    }
}

/// The site's, unless a pasted shader names its own.
fn version(tab: &Tab) -> String {
    let mut lines = tab.code.lexemes.chunk_by(|a, b| a.line == b.line);
    match lines.next() {
        Some([hash, name, own @ ..]) if (&*hash.text, &*name.text) == ("#", "version") => {
            Vec::from_iter(own.iter().map(|it| &*it.text)).join(" ")
        }
        _ => "300 es".to_owned(),
    }
}

fn copying(image: &str) -> String {
    format!(
        "layout(binding = 1) uniform sampler2D {image};
layout(location = 0) out vec4 color;

void main() {{
    color = texelFetch({image}, ivec2(gl_FragCoord.xy), 0);
}}
"
    )
}

fn folding(faces: &str, cube: &str) -> String {
    format!(
        "// Folds a column of six faces into a cube.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly imageCube {cube};
layout(binding = 2) uniform sampler2D {faces};

void main() {{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    imageStore({cube}, texel, texelFetch({faces}, ivec2(texel.x, texel.y + {CUBE_SIDE} * texel.z), 0));
}}
"
    )
}
