//! What the tools that draw one OpenGL fragment shader over a canvas have in common.
//!
//! The shader fills an image whose rows run upward, as OpenGL's do, so nothing in it needs turning
//! over. A second pass shows that image.

use std::path::PathBuf;

use toml_edit::{Table, value};
use vkmarble_glsl::{Diagnostic, Lexeme};

use super::media::{self, Kind, Look};
use super::original::Original;
use super::stand_in::StandIn;
use super::translation::Translation;
use super::uniforms::Uniform;
use crate::scene::errors::Loaded;

const PICTURES: [&str; 5] = ["png", "jpg", "jpeg", "exr", "ktx2"];

/// The host's block, under names that the shader does not use.
const FRAME: &str = "#define Frame vkmarble_Frame
#define frame vkmarble_frame
#include <vkmarble/frame.glsl>
#undef Frame
#undef frame
";

/// What only a shader that was written for a scene has.
const OUR_WORDS: [&str; 5] = [
    "vkmarble",
    "push_constant",
    "model_position",
    "eye_position",
    "eye_normal",
];

/// The passes of one shader, as they are added.
pub struct Canvas<'a> {
    original: &'a Original<'a>,
    pub translation: &'a mut Translation,
    /// The image that is shown.
    pub picture: String,
    /// What every pass starts with.
    pub prelude: String,
    version: String,
}

/// Whether it has a `main`, and needs nothing of a scene.
pub fn fits(original: &Original) -> bool {
    original.has(&["main", "("]) && !OUR_WORDS.iter().any(|word| original.has(&[word]))
}

/// Whether it leaves its output undeclared, as the oldest versions of GLSL do.
pub fn has_old_output(original: &Original) -> bool {
    (original.has(&["gl_FragColor"]) || original.has(&["gl_FragData"]))
        && !original.has(&["location"])
}

impl<'a> Canvas<'a> {
    /// `version` is what the tool takes a shader for that names none.
    pub fn new(
        original: &'a Original<'a>,
        translation: &'a mut Translation,
        version: &str,
        prelude: &str,
    ) -> Self {
        let lines = original.lexemes.chunk_by(|a, b| a.line == b.line);
        let mut lines = lines.map(|line| Vec::from_iter(line.iter().map(|it| &*it.text)));
        let written = lines.find_map(|line| match line[..] {
            ["#", "version", number]
            | ["#", "version", number, "core" | "compatibility" | "es"]
                if number.len() == 3 =>
            {
                Some(line[2..].join(" "))
            }
            _ => None,
        });
        let mut prelude = format!("{FRAME}\n{prelude}");
        let is_output = |[out, _, _, end]: &[Lexeme; 4]| &*out.text == "out" && &*end.text == ";";
        if !original.lexemes.array_windows().any(is_output) && !original.has(&["gl_FragData"]) {
            prelude += "// A shader that writes no colour is black.\n\
                        vec4 vkmarble_black = gl_FragColor = vec4(0);\n";
        }
        Self {
            original,
            picture: translation.free_name("canvas"),
            translation,
            prelude,
            version: written.unwrap_or(version.to_owned()),
        }
    }

    /// Adds the image `name`, which the shader fills with `macros` defined.
    pub fn add_pass(&mut self, name: &str, format: &str, macros: &str) -> &mut Table {
        let (original, version) = (self.original, &self.version);
        let code = (self.translation).keep(&original.name(), original, original.text.clone());
        let prelude = self.translation.add("prelude.glsl", self.prelude.clone());
        let shader =
            format!("#version {version}\n#include \"{prelude}\"\n{macros}#include \"{code}\"\n");
        let shader = self.translation.add(&format!("{name}.frag"), shader);
        let image = self.translation.image(name);
        image["fragment"] = value(shader);
        image["format"] = value(format);
        image["flip"] = value(true);
        image
    }

    /// Adds the pass that makes the picture, and the one that shows it.
    pub fn add_picture(&mut self, macros: &str) -> &mut Table {
        let picture = self.picture.clone();
        self.translation.show("show", &picture);
        self.add_pass(&picture, "rgba8", macros)
    }

    /// The picture in `media/` that has one of these names.
    pub fn find_picture(&self, stems: &[&str]) -> Option<PathBuf> {
        let names = stems
            .iter()
            .flat_map(|stem| PICTURES.map(|it| format!("{stem}.{it}")));
        names
            .into_iter()
            .find_map(|name| media::find(self.original, &name))
    }

    /// Adds the image that `sampler` reads: `file`, or else `stand_in`.
    pub fn add_texture(
        &mut self,
        sampler: &Uniform,
        file: Option<PathBuf>,
        stand_in: StandIn,
        look: Look,
    ) -> Loaded<()> {
        let name = &sampler.name;
        let Some(path) = file else {
            let message = format!("media/{name}.png is missing, so a stand-in takes its place");
            self.translation.warn(message);
            stand_in.add(self.translation, name, look);
            return Ok(());
        };
        let kind = Kind::read_by(sampler).filter(|&kind| kind != Kind::Picture);
        let file = (&*path, kind.unwrap_or(Kind::of(&path)));
        match media::add(self.translation, self.original, name, file, look) {
            Ok(_) => Ok(()),
            Err(error) => {
                let message = format!("cannot read {}: {error}", path.display());
                Err(Diagnostic::unplaced(message).into())
            }
        }
    }

    /// For a tool that has no numbered textures.
    pub fn refuse_channels(&self) -> Loaded<()> {
        if self.original.channels.is_empty() {
            return Ok(());
        }
        let message = format!("--channel means nothing to {}", self.translation.dialect);
        Err(Diagnostic::unplaced(message).into())
    }
}
