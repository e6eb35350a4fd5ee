//! The `#` directives.

use std::collections::hash_map::Entry;
use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::define::Define;
use super::macros::Macros;
use super::output::Output;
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
    /// As they are at its end.
    pub macros: Macros,
}

impl Program {
    /// Enables what `other` does. Its first directive is its `#version`.
    pub fn take_extensions(&mut self, other: &Self) {
        self.directives.extend_from_slice(&other.directives[1..]);
    }
}

pub struct Preprocessor<'a> {
    /// Files that do not come a second time between declarations, and those that have come once.
    unrepeated: &'a [PathBuf],
    finished: HashSet<usize>,
    sources: &'a mut Sources,
    files: &'a dyn Files,
    macros: Macros,
    /// The number of each file that has been read, by its identity and by its other names.
    numbers: HashMap<PathBuf, usize>,
    /// The `#include`s that led to the current file, the outermost first.
    chain: Vec<Origin>,
    /// The library's files, and those with `#pragma once`.
    once: HashSet<usize>,
    /// Files, and the macros under which they would only repeat their declarations. Without this,
    /// includes in the shape of stacked diamonds would take exponential time.
    settled: HashSet<(usize, u64)>,
    included_tokens: usize,
    /// Code waits here until the macros are about to change, as a call may span lines.
    unexpanded: Vec<Token>,
    output: Output,
    directives: Vec<(Origin, String)>,
    /// What followed `#version`. An included file may say the same again.
    version: Option<String>,
    /// It is below the one that it is compiled as.
    is_old: bool,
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
    pub fn new(sources: &'a mut Sources, files: &'a dyn Files, unrepeated: &'a [PathBuf]) -> Self {
        let version = (Origin::START, format!("#version {DEFAULT_VERSION}"));
        Self {
            unrepeated,
            finished: HashSet::new(),
            sources,
            files,
            macros: Macros::new(DEFAULT_VERSION),
            numbers: HashMap::new(),
            chain: Vec::new(),
            once: HashSet::new(),
            settled: HashSet::new(),
            included_tokens: 0,
            unexpanded: Vec::new(),
            output: Output::default(),
            directives: vec![version],
            version: None,
            is_old: false,
        }
    }

    pub fn with(mut self, defines: &[Define]) -> Self {
        for define in defines {
            self.macros.impose(&define.name, &define.value);
        }
        self
    }

    pub fn run(mut self, path: &Path) -> Result<Program, Diagnostic> {
        let error = |message: String| Diagnostic::error(&top_of(path), message);
        let bytes = self.files.read(path);
        let bytes = bytes.map_err(|cause| {
            Diagnostic::unplaced(format!("cannot read {}: {cause}", path.display()))
        })?;
        let file = self.sources.add(path, &bytes)?;
        self.numbers.insert(self.files.identity(path), file);
        self.file(file)?;
        if self.output.tokens.is_empty() {
            return Err(error(
                "the shader is empty; it needs a `void main()`".into(),
            ));
        }
        Ok(Program {
            directives: self.directives,
            tokens: self.output.tokens,
            macros: self.macros,
        })
    }

    /// Defines each of these as 1.
    pub fn with_flags(mut self, names: &[String]) -> Self {
        for name in names {
            self.macros.predefine(name, 1);
        }
        self
    }

    fn file(&mut self, file: usize) -> Result<(), Diagnostic> {
        let tokens = Rc::clone(self.sources.tokens(file));
        let outer_numbering = std::mem::take(&mut self.macros.numbering);
        let mut conditionals = Vec::new();
        for line in tokens.split_inclusive(|token| token.kind == Kind::Newline) {
            let end = line[line.len() - 1].origin;
            let is_code = |token: &&Token| !matches!(token.kind, Kind::Comment | Kind::Newline);
            let code = line.iter().filter(is_code);
            let line: Vec<Token> = code.cloned().collect();
            match &line[..] {
                [hash, name, rest @ ..]
                    if hash.is("#") && name.is("include") && is_active(&conditionals) =>
                {
                    self.include(name.origin, rest)?;
                }
                _ => self
                    .line(&line, end, &mut conditionals)
                    .map_err(|fault| self.sources.error(fault))?,
            }
        }
        if let Some(open) = conditionals.pop() {
            let fault = open.origin.fault("this `#if` has no `#endif`");
            return Err(self.sources.error(fault));
        }
        self.flush().map_err(|fault| self.sources.error(fault))?;
        self.macros.numbering = outer_numbering;
        Ok(())
    }

    fn line(
        &mut self,
        line: &[Token],
        end: Origin,
        conditionals: &mut Vec<Conditional>,
    ) -> Result<(), Fault> {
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
                "line" if is_active => self.renumber(name.origin, end, rest)?,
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
                let value = expression::evaluate(&condition);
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
            "pragma" => {
                if spelled(rest) == "once" {
                    self.once.insert(name.origin.file);
                }
                return Ok(());
            }
            "error" => return Err(name.origin.fault(format!("#error {}", spelled(rest)))),
            _ => {}
        }
        lexer::check_characters(std::slice::from_ref(name))?;
        lexer::check_characters(rest)?;
        self.flush()?;
        match &*name.text {
            "define" => self.macros.define(macro_name(name, rest)?, &rest[1..])?,
            "undef" => self.macros.undefine(&macro_name(name, rest)?.text),
            "version" => self.version(name.origin, rest)?,
            "extension" => {
                let directive = extensions::directive(name.origin, rest, self.is_old)?;
                self.directives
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

    /// `#line`, which a comment may stretch from `origin` to the line of `end`.
    fn renumber(&mut self, origin: Origin, end: Origin, rest: &[Token]) -> Result<(), Fault> {
        self.flush()?;
        let rest = self.macros.expand(rest.to_vec())?;
        let malformed = || origin.fault("write `#line 12`, `#line 12 3` or `#line 12 \"name\"`");
        let (line, source) = expression::evaluate_first(&rest)
            .filter(|&(line, _)| line >= 0 && rest.iter().all(|token| token.kind != Kind::Word))
            .ok_or_else(malformed)?;
        let numbering = &mut self.macros.numbering;
        numbering.offset = line.wrapping_sub_unsigned(end.line + 1);
        match source {
            [] => {}
            [name] if name.kind == Kind::String => numbering.name = Some(Rc::clone(&name.text)),
            number => {
                numbering.file = expression::evaluate(number).ok_or_else(malformed)?;
                numbering.name = None;
            }
        }
        self.sources.renumber(origin, numbering.clone());
        Ok(())
    }

    fn version(&mut self, origin: Origin, rest: &[Token]) -> Result<(), Fault> {
        let earlier = self.version.replace(spelled(rest));
        if earlier == self.version {
            return Ok(());
        }
        if earlier.is_some() || !self.output.tokens.is_empty() {
            return Err(origin.fault("`#version` must come once, before any code"));
        }
        let is_profile = |token: &Token| matches!(&*token.text, "core" | "compatibility" | "es");
        let version = match rest {
            [number] => number.text.parse().ok(),
            [number, profile] if is_profile(profile) => number.text.parse().ok(),
            _ => None,
        };
        let version = (version.filter(|version| VERSIONS.contains(version)))
            .ok_or_else(|| origin.fault("this is no version of GLSL; write `#version 450`"))?;
        self.macros.predefine("__VERSION__", version);
        if matches!(version, 100 | 300 | 310 | 320) {
            self.macros.predefine("GL_ES", 1);
        }
        self.is_old = version < DEFAULT_VERSION;
        let version = version.max(DEFAULT_VERSION);
        self.directives[0] = (origin, format!("#version {version}"));
        Ok(())
    }

    fn include(&mut self, origin: Origin, rest: &[Token]) -> Result<(), Diagnostic> {
        let path = self.flush().and_then(|()| self.resolve(origin, rest));
        let path = path.map_err(|fault| self.sources.error(fault))?;
        let file = self.load(origin, path)?;
        let before = self.state(file);
        if self.once.contains(&file) || before.is_some_and(|state| self.settled.contains(&state)) {
            return Ok(());
        }
        let path = self.sources.path(Origin { file, ..origin });
        if self.finished.contains(&file)
            && self.output.is_between_declarations()
            && self.unrepeated.iter().any(|unrepeated| unrepeated == path)
        {
            return Ok(());
        }
        if rest[0].is("<") {
            self.once.insert(file);
        }
        self.chain.push(origin);
        self.included_tokens += self.sources.tokens(file).len();
        if self.chain.len() > limits::INCLUDE_DEPTH
            || self.included_tokens > limits::INCLUDED_TOKENS
        {
            return Err(self.runaway(origin));
        }
        self.file(file)?;
        self.chain.pop();
        self.finished.insert(file);
        if self.state(file) == before {
            self.settled.extend(before);
        }
        Ok(())
    }

    /// All that decides what an include of `file` does, if we are between global declarations.
    fn state(&self, file: usize) -> Option<(usize, u64)> {
        (self.output.is_between_declarations()).then_some((file, self.macros.fingerprint))
    }

    /// The file's number. It is read only the first time.
    fn load(&mut self, origin: Origin, path: PathBuf) -> Result<usize, Diagnostic> {
        if let Some(&file) = self.numbers.get(&path) {
            return Ok(file);
        }
        let file = match self.numbers.entry(self.files.identity(&path)) {
            Entry::Occupied(known) => *known.get(),
            Entry::Vacant(unknown) => {
                let bytes = self.files.read(&path).map_err(|cause| {
                    let message = format!("cannot include {}: {cause}", path.display());
                    self.sources.error(origin.fault(message))
                })?;
                *unknown.insert(self.sources.add(&path, &bytes)?)
            }
        };
        self.numbers.insert(path, file);
        Ok(file)
    }

    fn resolve(&self, origin: Origin, rest: &[Token]) -> Result<PathBuf, Fault> {
        // glslViewer reads only as far as the closing quote, so a `;` after it is common.
        if let [quoted] | [quoted, _] = rest
            && rest[1..].iter().all(|end| end.is(";"))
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

    /// Why the includes have passed a limit at `origin`. A guard would have ended a cycle by now.
    fn runaway(&self, origin: Origin) -> Diagnostic {
        let cycle = self.chain.iter().enumerate().find_map(|(end, step)| {
            let start = self.chain[..end].iter().position(|other| other == step)?;
            Some(&self.chain[start..end])
        });
        let Some(steps) = cycle else {
            let message = format!(
                "includes nest more than {} deep, or repeat more than {} tokens; use `#pragma once`",
                limits::INCLUDE_DEPTH,
                limits::INCLUDED_TOKENS
            );
            return self.sources.error(origin.fault(message));
        };
        let paths = steps.iter().chain(steps.first());
        let paths: Vec<_> = paths
            .map(|&step| self.sources.path(step).to_string_lossy())
            .collect();
        let message = format!(
            "include cycle: {}; remove one of these includes, or add `#pragma once`",
            paths.join(" -> ")
        );
        let (earlier, last) = steps.split_at(steps.len() - 1);
        let error = self.sources.error(last[0].fault(message));
        earlier.iter().fold(error, |error, &step| {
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
        for token in expanded {
            self.output.push(token)?;
        }
        match self.output.tokens.get(limits::TOKENS) {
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
