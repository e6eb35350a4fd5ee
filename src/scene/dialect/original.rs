//! A file as its author wrote it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use vkmarble_glsl::{Diagnostic, Files, Lexeme, Place};

use super::uniforms::{self, Uniform};
use crate::scene::errors::Loaded;
use crate::scene::files::SceneFiles;
use crate::scene::source::Source;

const MAX_BYTES: usize = 8 << 20;

pub struct Original<'a> {
    pub path: PathBuf,
    /// Its lines end in `\n`.
    pub text: String,
    /// The text as GLSL, without comments. Includes and macros are as they were written.
    pub lexemes: Vec<Lexeme>,
    pub uniforms: Vec<Uniform>,
    /// The files of `--channel`.
    pub channels: &'a BTreeMap<u32, PathBuf>,
    pub source: &'a Source,
    pub files: &'a SceneFiles<'a>,
}

impl<'a> Original<'a> {
    pub fn read(path: &Path, source: &'a Source, files: &'a SceneFiles<'a>) -> Loaded<Self> {
        let failed = |why| Diagnostic::unplaced(format!("cannot read {}: {why}", path.display()));
        let bytes = files.read(path).map_err(|why| failed(why.to_string()))?;
        if bytes.len() > MAX_BYTES {
            let why = format!("it is over the limit of {} MiB", MAX_BYTES >> 20);
            return Err(failed(why).into());
        }
        let text = vkmarble_glsl::decode(&bytes);
        let lexemes = vkmarble_glsl::lexemes(&text);
        Ok(Self {
            path: path.to_owned(),
            uniforms: uniforms::declared_in(&lexemes),
            lexemes,
            text: vkmarble_glsl::normalize_line_ends(&text),
            channels: &source.channels,
            source,
            files,
        })
    }

    pub fn folder(&self) -> &Path {
        self.path.parent().unwrap_or(Path::new(""))
    }

    /// Its file's name, in a form that `#include` can quote.
    pub fn name(&self) -> String {
        let name = self.path.file_name().unwrap_or_default().to_string_lossy();
        name.replace(|c: char| c == '"' || c.is_control(), "_")
    }

    /// Whether the code has these lexemes in a row.
    pub fn has(&self, wanted: &[&str]) -> bool {
        has(&self.lexemes, wanted)
    }

    /// Whether it has a uniform of any of these names.
    pub fn declares(&self, names: &[&str]) -> bool {
        self.uniforms.iter().any(|it| names.contains(&&*it.name))
    }

    /// Whether `name` stands anywhere but in its declaration.
    pub fn uses(&self, name: &str) -> bool {
        let mut mentions = self.lexemes.iter().filter(|it| &*it.text == name);
        mentions.nth(1).is_some()
    }

    /// The uniforms that it uses, or all if an included file might.
    pub fn uniforms_in_use(&self) -> impl Iterator<Item = &Uniform> {
        let has_includes = self.has(&["#", "include"]);
        let uniforms = self.uniforms.iter();
        uniforms.filter(move |it| has_includes || self.uses(&it.name))
    }

    /// `line` is counted from 1.
    pub fn place(&self, line: u32) -> Place {
        let source = self.text.lines().nth((line as usize).saturating_sub(1));
        Place {
            path: self.path.clone(),
            line,
            source: source.unwrap_or_default().to_owned(),
        }
    }
}

/// Whether `lexemes` has these in a row.
pub fn has(lexemes: &[Lexeme], wanted: &[&str]) -> bool {
    let mut runs = lexemes.windows(wanted.len());
    runs.any(|run| run.iter().map(|it| &*it.text).eq(wanted.iter().copied()))
}
