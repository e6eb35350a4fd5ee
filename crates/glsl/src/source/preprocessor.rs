//! The `#` directives.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use super::macros::Macros;
use super::sources::{Sources, top_of};
use super::token::{Fault, Kind, Origin, Token, spelled};
use super::{expression, extensions, lexer};
use crate::{Diagnostic, Files, limits};

/// Older versions are compiled as this one, which has `layout(binding)` and takes their code.
const DEFAULT_VERSION: u32 = 450;
const VERSIONS: [u32; 17] = [
    100, 110, 120, 130, 140, 150, 300, 310, 320, 330, 400, 410, 420, 430, 440, 450, 460,
];

pub struct Program {
    /// The `#version` and `#extension` lines, which are all that is left for shaderc to see.
    pub directives: Vec<(Origin, String)>,
    pub tokens: Vec<Token>,
}

pub struct Preprocessor<'a> {
    sources: &'a mut Sources,
    files: &'a dyn Files,
    macros: Macros,
    /// The identities of the files being read, and the `#include` that led to each but the first.
    open: Vec<(PathBuf, Option<Origin>)>,
    included: HashSet<PathBuf>,
    /// Code waits here until the macros are about to change, as a call may span lines.
    unexpanded: Vec<Token>,
    program: Program,
    has_version: bool,
}

/// An `#if` whose `#endif` is still to come.
struct Conditional {
    origin: Origin,
    branch: Branch,
    has_else: bool,
}

#[derive(Clone, Copy, PartialEq)]
enum Branch {
    Active,
    /// No branch has been taken yet.
    Waiting,
    /// A branch has been taken, or the whole `#if` is in skipped code.
    Done,
}

impl<'a> Preprocessor<'a> {
    pub fn new(sources: &'a mut Sources, files: &'a dyn Files) -> Self {
        let version = (Origin::START, format!("#version {DEFAULT_VERSION}"));
        Self {
            sources,
            files,
            macros: Macros::new(DEFAULT_VERSION),
            open: Vec::new(),
            included: HashSet::new(),
            unexpanded: Vec::new(),
            program: Program {
                directives: vec![version],
                tokens: Vec::new(),
            },
            has_version: false,
        }
    }

    pub fn run(mut self, path: &Path) -> Result<Program, Diagnostic> {
        let error = |message: String| Diagnostic::error(&top_of(path), message);
        let bytes = self.files.read(path);
        let bytes = bytes.map_err(|cause| {
            Diagnostic::unplaced(format!("cannot read {}: {cause}", path.display()))
        })?;
        self.open.push((self.files.identity(path), None));
        self.file(path, &bytes)?;
        self.flush().map_err(|fault| self.sources.error(fault))?;
        if self.program.tokens.is_empty() {
            return Err(error(
                "the shader is empty; it needs a `void main()`".into(),
            ));
        }
        Ok(self.program)
    }

    fn file(&mut self, path: &Path, bytes: &[u8]) -> Result<(), Diagnostic> {
        let tokens = self.sources.add(path, bytes)?;
        let mut conditionals = Vec::new();
        for line in tokens.split(|token| token.kind == Kind::Newline) {
            let code = line.iter().filter(|token| token.kind != Kind::Comment);
            let line: Vec<Token> = code.cloned().collect();
            match &line[..] {
                [hash, name, rest @ ..]
                    if hash.is("#") && name.is("include") && is_active(&conditionals) =>
                {
                    self.include(name.origin, rest)?;
                }
                _ => self
                    .line(&line, &mut conditionals)
                    .map_err(|fault| self.sources.error(fault))?,
            }
        }
        match conditionals.pop() {
            Some(open) => Err(self
                .sources
                .error(open.origin.fault("this `#if` has no `#endif`"))),
            None => Ok(()),
        }
    }

    fn line(&mut self, line: &[Token], conditionals: &mut Vec<Conditional>) -> Result<(), Fault> {
        let is_active = is_active(conditionals);
        match line {
            [hash] if hash.is("#") => {}
            [hash, name, rest @ ..] if hash.is("#") => match &*name.text {
                "if" | "ifdef" | "ifndef" => {
                    let branch = if is_active {
                        self.branch(name, rest)?
                    } else {
                        Branch::Done
                    };
                    conditionals.push(Conditional {
                        origin: name.origin,
                        branch,
                        has_else: false,
                    });
                }
                "elif" | "else" => {
                    let open = conditionals.last_mut().filter(|open| !open.has_else);
                    let open = open.ok_or_else(|| unmatched(name))?;
                    open.has_else = name.is("else");
                    open.branch = match open.branch {
                        Branch::Waiting => self.branch(name, rest)?,
                        Branch::Active | Branch::Done => Branch::Done,
                    };
                }
                "endif" => {
                    conditionals.pop().ok_or_else(|| unmatched(name))?;
                }
                _ if is_active => self.directive(name, rest)?,
                _ => {}
            },
            _ if is_active => {
                lexer::check_characters(line)?;
                self.unexpanded.extend_from_slice(line);
            }
            _ => {}
        }
        Ok(())
    }

    fn branch(&mut self, name: &Token, rest: &[Token]) -> Result<Branch, Fault> {
        lexer::check_characters(rest)?;
        let is_taken = match &*name.text {
            "else" => true,
            "ifdef" => self.macros.is_defined(macro_name(name, rest)?),
            "ifndef" => !self.macros.is_defined(macro_name(name, rest)?),
            _ => {
                let condition = self.macros.expand_condition(rest)?;
                // A name that is no macro counts as 0.
                let value = expression::evaluate(&condition, &|_| Some(0));
                value.ok_or_else(|| {
                    name.origin
                        .fault("cannot evaluate this condition as an integer")
                })? != 0
            }
        };
        Ok(if is_taken {
            Branch::Active
        } else {
            Branch::Waiting
        })
    }

    fn directive(&mut self, name: &Token, rest: &[Token]) -> Result<(), Fault> {
        match &*name.text {
            // Every file is included once anyway, and errors always give true line numbers.
            "pragma" | "line" => return Ok(()),
            "error" => return Err(name.origin.fault(format!("#error {}", spelled(rest)))),
            _ => {}
        }
        lexer::check_characters(std::slice::from_ref(name))?;
        lexer::check_characters(rest)?;
        self.flush()?;
        match &*name.text {
            "define" => self.macros.define(macro_name(name, rest)?, &rest[1..])?,
            "undef" => self.macros.undefine(macro_name(name, rest)?),
            "version" => self.version(name.origin, rest)?,
            "extension" => {
                let directive = extensions::directive(name.origin, rest)?;
                self.program
                    .directives
                    .extend(directive.map(|text| (name.origin, text)));
            }
            other => {
                return Err(name
                    .origin
                    .fault(format!("there is no directive `#{other}`")));
            }
        }
        Ok(())
    }

    fn version(&mut self, origin: Origin, rest: &[Token]) -> Result<(), Fault> {
        if std::mem::replace(&mut self.has_version, true) || !self.program.tokens.is_empty() {
            return Err(origin.fault("`#version` must come once, before any code"));
        }
        let is_profile = |token: &Token| matches!(&*token.text, "core" | "compatibility" | "es");
        let version = match rest {
            [number] => number.text.parse().ok(),
            [number, profile] if is_profile(profile) => number.text.parse().ok(),
            _ => None,
        };
        let version = (version.filter(|version| VERSIONS.contains(version)))
            .ok_or_else(|| origin.fault("this is no version of GLSL; write `#version 450`"))?
            .max(DEFAULT_VERSION);
        self.macros.predefine("__VERSION__", version);
        self.program.directives[0] = (origin, format!("#version {version}"));
        Ok(())
    }

    fn include(&mut self, origin: Origin, rest: &[Token]) -> Result<(), Diagnostic> {
        let error = |message: String| self.sources.error(origin.fault(message));
        let path = self
            .resolve(origin, rest)
            .map_err(|fault| self.sources.error(fault))?;
        let identity = self.files.identity(&path);
        if let Some(start) = self.open.iter().position(|(open, _)| *open == identity) {
            return Err(self.cycle(start, origin, &path));
        }
        if self.open.len() > limits::INCLUDE_DEPTH {
            return Err(error(format!(
                "includes nest more than {} deep",
                limits::INCLUDE_DEPTH
            )));
        }
        if self.included.insert(identity.clone()) {
            let bytes = self.files.read(&path);
            let bytes = bytes
                .map_err(|cause| error(format!("cannot include {}: {cause}", path.display())))?;
            self.open.push((identity, Some(origin)));
            self.file(&path, &bytes)?;
            self.open.pop();
        }
        Ok(())
    }

    fn resolve(&self, origin: Origin, rest: &[Token]) -> Result<PathBuf, Fault> {
        if let [quoted] = rest
            && quoted.kind == Kind::String
        {
            let name = &quoted.text[1..quoted.text.len() - 1];
            return Ok(self
                .sources
                .path(origin)
                .parent()
                .unwrap_or(Path::new(""))
                .join(name));
        }
        let text: String = rest.iter().map(|token| &*token.text).collect();
        if let Some(name) = text
            .strip_prefix("<vkmarble/")
            .and_then(|text| text.strip_suffix('>'))
        {
            return Ok(self.files.library(name));
        }
        lexer::check_characters(rest)?;
        Err(origin.fault(
            "write `#include \"file.glsl\"` for a file of your own, \
             or `#include <vkmarble/file.glsl>` for the library",
        ))
    }

    /// The error for an `#include` at `origin` of `self.open[start]`.
    fn cycle(&self, start: usize, origin: Origin, path: &Path) -> Diagnostic {
        let steps = self.open[start + 1..]
            .iter()
            .filter_map(|&(_, origin)| origin);
        let paths = steps
            .clone()
            .chain([origin])
            .map(|step| self.sources.path(step))
            .chain([path]);
        let chain: Vec<_> = paths.map(|path| path.to_string_lossy()).collect();
        let message = format!(
            "include cycle: {}; remove one of these includes",
            chain.join(" -> ")
        );
        steps.fold(self.sources.error(origin.fault(message)), |error, step| {
            error.note(&self.sources.place(step), "the cycle passes through here")
        })
    }

    fn flush(&mut self) -> Result<(), Fault> {
        let expanded = self.macros.expand(std::mem::take(&mut self.unexpanded))?;
        // Printed at the start of a line, it would be a directive that we never saw.
        if let Some(hash) = expanded.iter().find(|token| token.text.starts_with('#')) {
            return Err(hash
                .origin
                .fault("a `#` must be the first thing on its line"));
        }
        self.program.tokens.extend(expanded);
        match self.program.tokens.get(limits::TOKENS) {
            Some(token) => Err(token.origin.fault(format!(
                "the shader passes {} tokens here, after includes and macros; shorten it",
                limits::TOKENS
            ))),
            None => Ok(()),
        }
    }
}

fn is_active(conditionals: &[Conditional]) -> bool {
    conditionals
        .last()
        .is_none_or(|open| open.branch == Branch::Active)
}

fn unmatched(directive: &Token) -> Fault {
    directive
        .origin
        .fault(format!("this `#{}` has no `#if`", directive.text))
}

fn macro_name<'t>(directive: &Token, rest: &'t [Token]) -> Result<&'t Token, Fault> {
    let name = rest.first().filter(|token| token.kind == Kind::Word);
    name.ok_or_else(|| {
        directive
            .origin
            .fault(format!("`#{}` needs a name", directive.text))
    })
}
