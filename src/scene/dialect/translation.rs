//! The scene that a dialect writes: a manifest, and the files that it names.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use indexmap::IndexMap;
use toml_edit::{ArrayOfTables, DocumentMut, InlineTable, Item, Table, value};
use vkmarble_glsl::{Diagnostic, Lexeme, Severity, harmless};

use super::original::Original;
use crate::scene::draws::Draw;
use crate::scene::manifest::MANIFEST;
use crate::scene::passes::PREVIOUS;

/// Where the scene's files will be.
#[derive(Clone)]
pub enum Home {
    /// They seem to lie beside the original, as `toy.json#Image.glsl`.
    Memory,
    /// In a folder of their own. `originals` leads from there to the author's files, and is empty
    /// or ends in `/`.
    Folder { originals: String },
}

/// One of the author's own shader files.
pub struct Kept {
    pub text: String,
    /// It differs from the file on disk.
    pub is_edited: bool,
}

pub struct Translation {
    pub dialect: &'static str,
    pub warnings: Vec<Diagnostic>,
    /// The files that are new, by their paths from the scene's folder.
    pub made: IndexMap<String, Vec<u8>>,
    /// The same for the author's shaders.
    pub kept: IndexMap<String, Kept>,
    /// The same for the pictures and sounds that a folder needs a copy of.
    pub media: IndexMap<String, PathBuf>,
    home: Home,
    /// The original's folder, and its name there.
    folder: PathBuf,
    name: String,
    heading: String,
    manifest: DocumentMut,
    /// What no image may be called.
    taken: HashSet<Rc<str>>,
}

impl Translation {
    pub(super) fn new(dialect: &'static str, original: &Original, home: Home) -> Self {
        let mut translation = Self {
            dialect,
            warnings: Vec::new(),
            made: IndexMap::new(),
            kept: IndexMap::new(),
            media: IndexMap::new(),
            home,
            folder: original.folder().to_owned(),
            name: original.name(),
            heading: String::new(),
            manifest: DocumentMut::new(),
            taken: HashSet::new(),
        };
        translation.comment(&format!("Made from {}, {dialect}.", original.name()));
        translation.avoid(&original.lexemes);
        translation.manifest["format"] = value(1);
        translation.manifest["background"] = value("#000000");
        translation
    }

    /// The manifest's path from the scene's folder.
    pub fn manifest_name(&self) -> String {
        self.path_of(MANIFEST)
    }

    pub fn manifest_text(&self) -> String {
        format!("{}{}", self.heading, self.manifest)
    }

    /// The files that the loader cannot find on disk.
    pub fn in_memory(&self) -> HashMap<PathBuf, Vec<u8>> {
        let manifest = (self.manifest_name(), self.manifest_text().into_bytes());
        let kept = self.kept.iter();
        let kept = kept.map(|(name, kept)| (name.clone(), kept.text.clone().into_bytes()));
        let all = self.made.clone().into_iter().chain(kept).chain([manifest]);
        all.map(|(name, bytes)| (self.folder.join(name), bytes))
            .collect()
    }

    /// Adds to the comment at the top of the manifest.
    pub(super) fn comment(&mut self, text: &str) {
        for line in text.lines() {
            self.heading += format!("# {}", harmless(line)).trim_end();
            self.heading += "\n";
        }
    }

    /// Says it once.
    pub(super) fn warn(&mut self, message: impl Into<String>) {
        let warning = Diagnostic {
            severity: Severity::Warning,
            ..Diagnostic::unplaced(message)
        };
        if !self.warnings.contains(&warning) {
            self.warnings.push(warning);
        }
    }

    /// Adds a new file, and gives what the manifest and an `#include` call it.
    pub(super) fn add(&mut self, name: &str, contents: impl Into<Vec<u8>>) -> String {
        let path = self.path_of(name);
        self.made.insert(path.clone(), contents.into());
        path
    }

    /// The same for the author's shader that is at `path` from the original's folder. `text` is
    /// what to compile: keep its lines, and errors will name them.
    pub(super) fn keep(&mut self, path: &str, original: &Original, text: String) -> String {
        let path = match &self.home {
            Home::Memory => path.to_owned(),
            Home::Folder { originals } => format!("{originals}{path}"),
        };
        let is_edited = text != original.text;
        self.kept.insert(path.clone(), Kept { text, is_edited });
        path
    }

    /// What the manifest calls a picture or a sound that is on disk.
    pub(super) fn medium(&mut self, path: &Path) -> String {
        if let Home::Memory = self.home {
            let near = path.strip_prefix(&self.folder).map(Path::to_owned);
            let path = near.unwrap_or_else(|_| std::path::absolute(path).unwrap_or_default());
            return path.to_string_lossy().into_owned();
        }
        let mut name = harmless(&path.file_name().unwrap_or_default().to_string_lossy());
        while (self.media.get(&format!("media/{name}"))).is_some_and(|other| other != path) {
            name.insert(0, '_');
        }
        self.media.insert(format!("media/{name}"), path.to_owned());
        format!("media/{name}")
    }

    /// Keeps the names of later images apart from those in this code.
    pub(super) fn avoid(&mut self, code: &[Lexeme]) {
        self.taken.extend(code.iter().map(|it| it.text.clone()));
    }

    /// `wanted`, with a number if the author or another image has that name.
    pub(super) fn free_name(&mut self, wanted: &str) -> String {
        let is_taken = |name: &str| {
            self.taken.contains(name) || self.taken.contains(&*format!("{PREVIOUS}{name}"))
        };
        let (mut name, mut number) = (wanted.to_owned(), 1);
        while is_taken(&name) {
            number += 1;
            name = format!("{wanted}_{number}");
        }
        self.taken.insert(name.as_str().into());
        name
    }

    /// The table `[image.NAME]`.
    pub(super) fn image(&mut self, name: &str) -> &mut Table {
        table_in(table_in(&mut self.manifest, "image"), name)
    }

    /// Adds a `[[draw]]` that fills the picture with this shader.
    pub(super) fn draw(&mut self, name: &str, fragment: &str) -> &mut Table {
        let mesh = table_in(table_in(&mut self.manifest, "mesh"), "screen");
        mesh["screen"] = value(InlineTable::new());
        let draws = self.manifest.entry("draw");
        let draws = draws.or_insert(Item::ArrayOfTables(ArrayOfTables::new()));
        let draws = draws.as_array_of_tables_mut().expect("only this adds it");
        let keys = [("name", name), ("mesh", "screen"), ("fragment", fragment)];
        draws.push(Table::from_iter(keys));
        draws.iter_mut().last().expect("it has just been added")
    }

    /// Adds a draw that shows an image whose rows run upward, with its colours as they are.
    pub(super) fn show(&mut self, name: &str, image: &str) {
        let shader = self.add("show.frag", showing_shader(image));
        self.draw(name, &shader);
    }

    fn path_of(&self, name: &str) -> String {
        match self.home {
            Home::Memory => format!("{}#{name}", self.name),
            Home::Folder { .. } => name.to_owned(),
        }
    }
}

/// The image that a draw shows, if [`Translation::show`] wrote its shader.
pub fn shown_image(draw: &Draw) -> Option<&str> {
    let shader = &draw.shaders[1];
    let (image, file) = (shader.interface.samplers.first()?, shader.files().next()?);
    let lines = (1..=file.line_count()).map(|number| file.line(number));
    lines
        .eq(showing_shader(&image.name).lines())
        .then_some(&*image.name)
}

fn showing_shader(image: &str) -> String {
    format!(
        "layout(binding = 1) uniform sampler2D {image};

void mainImage(out vec4 color, in vec2 pixel) {{
    color = texelFetch({image}, ivec2(pixel), 0);
}}
"
    )
}

fn table_in<'a>(parent: &'a mut Table, key: &str) -> &'a mut Table {
    let item = parent.entry(key).or_insert_with(toml_edit::table);
    let table = item.as_table_mut().expect("only this adds it");
    table.set_implicit(true);
    table
}
