//! From files to one plain text for shaderc.
//!
//! shaderc has a preprocessor, but it forgets comments, ignores `#pragma once`, and would have to
//! start before a prebuilt shader could be recognised. With ours, each token knows the line on
//! which it was written.

mod comments;
mod declarations;
mod define;
mod expression;
mod extensions;
mod lexeme;
mod lexer;
mod locals;
mod macros;
mod material;
mod names;
mod opengl;
mod output;
mod preprocessor;
mod shadertoy;
mod sources;
mod specialization;
mod statement;
mod token;
mod wrapper;

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use crate::listing::Listing;
use crate::{Diagnostic, Files, Place, Stage};
use declarations::Declaration;
pub use define::Define;
pub use lexeme::{Lexeme, lexemes};
pub use material::{MaterialFunction, STUDIO_WRAPPER};
pub use opengl::{FIRST_OPEN_LOCATION, INITIAL_PREFIX, LOOSE_BLOCK};
use preprocessor::Preprocessor;
pub use shadertoy::WRAPPER as SHADERTOY_WRAPPER;
use sources::Sources;
use token::{Origin, Token};

/// A shader with everything that it includes.
pub struct Unit {
    /// The text for shaderc.
    pub glsl: String,
    pub is_shadertoy: bool,
    pub material: MaterialFunction,
    sources: Sources,
    /// The files of `sources` from this one on came with a wrapper.
    first_wrapper_file: usize,
    tokens: Vec<Token>,
    globals: Vec<Declaration>,
    /// The images and buffers that were given no binding.
    unbound: HashSet<Rc<str>>,
    /// Where each line of `glsl` came from.
    lines: Vec<Origin>,
}

/// What the source says about a member of a block, and SPIR-V does not.
pub struct MemberSource {
    pub is_bool: bool,
    pub comment: String,
    pub place: Place,
}

impl Unit {
    /// With a `wrapper`, that file has the `main`. A material with no `main` gets the studio's.
    pub fn load(
        path: &Path,
        wrapper: Option<&Path>,
        stage: Stage,
        defines: &[Define],
        files: &dyn Files,
        unrepeated: &[PathBuf],
    ) -> Result<Self, Diagnostic> {
        let mut sources = Sources::default();
        let mut program = Preprocessor::new(&mut sources, files, unrepeated)
            .with(defines)
            .run(path)?;
        let first_wrapper_file = sources.files().count();

        let tab = match stage {
            Stage::Fragment => shadertoy::Tab::find(&mut program),
            _ => Ok(None),
        };
        let tab = tab.map_err(|fault| sources.error(fault))?;
        if let Some(tab) = &tab {
            let wrapper = Preprocessor::new(&mut sources, files, unrepeated)
                .with_flags(&tab.wishes(&program.tokens))
                .run(&files.library(shadertoy::WRAPPER))?;
            program.take_extensions(&wrapper);
            program.tokens = tab.wrap(program.tokens, wrapper.tokens);
        }
        let material = match stage {
            Stage::Fragment if tab.is_none() => MaterialFunction::find(&program),
            _ => Ok(MaterialFunction::Absent),
        };
        let material = material.map_err(|fault| sources.error(fault))?;
        let studio =
            || (material == MaterialFunction::Alone).then(|| files.library(STUDIO_WRAPPER));
        if let Some(path) = wrapper.map(Path::to_owned).or_else(studio) {
            let mut flags = wrapper::flags(&program.tokens);
            flags.extend((material != MaterialFunction::Absent).then(|| material::MACRO.into()));
            let wrapper = Preprocessor::new(&mut sources, files, unrepeated)
                .with_flags(&flags)
                .run(&path)?;
            program.take_extensions(&wrapper);
            program.tokens = wrapper::wrap(&program.tokens, &wrapper.tokens, stage);
        }
        let tokens = opengl::without_precision(specialization::freeze(&program.tokens));
        let globals = declarations::parse(&tokens);

        let rewritten = opengl::rewrite(&names::modernize(&tokens), stage);
        let (glsl, lines) = print(program.directives, &locals::mark(&rewritten.tokens));
        Ok(Self {
            glsl,
            is_shadertoy: tab.is_some(),
            material,
            sources,
            first_wrapper_file,
            tokens,
            globals,
            unbound: rewritten.unbound,
            lines,
        })
    }

    /// The place behind a line of [`glsl`](Self::glsl), counted from 1.
    pub fn place_of_line(&self, line: u32) -> Place {
        let index = (line as usize).clamp(1, self.lines.len()) - 1;
        self.sources.place(self.lines[index])
    }

    /// `spirv` is what shaderc made of it.
    pub(crate) fn listing(&self, spirv: &[u32]) -> Listing {
        Listing {
            files: self.sources.files().cloned().collect(),
            first_wrapper_file: self.first_wrapper_file,
            glsl: self.glsl.clone(),
            origins: self.lines.iter().map(|it| (it.file, it.line)).collect(),
            spirv: spirv.to_vec(),
        }
    }

    /// Adds what a `#line` calls the diagnostic's place.
    pub fn with_line_note(&self, diagnostic: Diagnostic) -> Diagnostic {
        self.sources.with_line_note(diagnostic)
    }

    /// Where a global variable, a block or a function is declared.
    pub fn global_place(&self, name: &str) -> Option<Place> {
        self.global(name)
            .map(|global| self.sources.place(global.name.origin))
    }

    /// The user's entry point, else the top of the file.
    pub fn main_place(&self) -> Place {
        let name = match self.material {
            _ if self.is_shadertoy => shadertoy::ENTRY_POINT,
            MaterialFunction::Alone => material::ENTRY_POINT,
            MaterialFunction::Absent | MaterialFunction::BesideMain => "main",
        };
        self.global_place(name)
            .unwrap_or_else(|| self.sources.place(Origin::START))
    }

    /// The first token that satisfies `is_wanted`, else the entry point.
    pub fn place_of_word(&self, is_wanted: impl Fn(&str) -> bool) -> Place {
        match self.tokens.iter().find(|token| is_wanted(&token.text)) {
            Some(token) => self.sources.place(token.origin),
            None => self.main_place(),
        }
    }

    pub fn member(&self, block: &str, name: &str) -> Option<MemberSource> {
        let blocks = self.globals.iter().filter(|global| global.name.is(block));
        let mut members = blocks.flat_map(|block| &block.members);
        let member = match block {
            LOOSE_BLOCK => self.global(name)?,
            _ => members.find(|member| member.name.is(name))?,
        };
        let origin = member.name.origin;
        Some(MemberSource {
            is_bool: &*member.ty == "bool" || member.ty.starts_with("bvec"),
            comment: comments::of(self.sources.tokens(origin.file), origin.index),
            place: self.sources.place(origin),
        })
    }

    /// Whether an image or a buffer was written with no binding.
    pub fn is_unbound(&self, name: &str) -> bool {
        self.unbound.contains(name)
    }

    /// The last declaration, since a function's prototype comes before its body.
    fn global(&self, name: &str) -> Option<&Declaration> {
        self.globals.iter().rfind(|global| global.name.is(name))
    }
}

/// Starts a new line wherever the source did, so that a line number identifies a place.
fn print(directives: Vec<(Origin, String)>, tokens: &[Token]) -> (String, Vec<Origin>) {
    let mut glsl = String::new();
    let mut lines = Vec::new();
    for (origin, directive) in directives {
        glsl.extend([&directive, "\n"]);
        lines.push(origin);
    }
    for line in tokens.chunk_by(|a, b| a.origin.shares_line_with(b.origin)) {
        glsl.extend([&token::spelled(line), "\n"]);
        lines.push(line[0].origin);
    }
    (glsl, lines)
}
