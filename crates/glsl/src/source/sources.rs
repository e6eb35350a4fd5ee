//! The files that one shader has read.

use std::collections::BTreeMap;
use std::path::Path;
use std::rc::Rc;
use std::sync::Arc;

use super::lexer;
use super::token::{Fault, Origin, Token};
use crate::listing::SourceFile;
use crate::{Diagnostic, Place, decode, limits, normalize_line_ends};

#[derive(Default)]
pub struct Sources {
    files: Vec<Lexed>,
    bytes: usize,
    /// The numbering that each `#line` starts, by its file and true line.
    renumberings: BTreeMap<(usize, u32), Numbering>,
}

/// What `__LINE__` and `__FILE__` give.
#[derive(Clone, Default)]
pub struct Numbering {
    /// From the true line.
    pub offset: i32,
    pub file: i32,
    /// With its quotes.
    pub name: Option<Rc<str>>,
}

impl Numbering {
    pub fn line(&self, true_line: u32) -> i32 {
        self.offset.wrapping_add_unsigned(true_line)
    }
}

struct Lexed {
    source: Arc<SourceFile>,
    tokens: Rc<[Token]>,
}

impl Sources {
    /// Adds a file, and returns its number.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<usize, Diagnostic> {
        self.bytes += bytes.len();
        if self.bytes > limits::SOURCE_BYTES {
            let message = format!(
                "the shader and its includes exceed {} bytes; put large data in an image",
                limits::SOURCE_BYTES
            );
            return Err(Diagnostic::error(&top_of(path), message));
        }
        let text = normalize_line_ends(&decode(bytes));
        let file = self.files.len();
        let lexed = lexer::lex(&text, file);
        self.files.push(Lexed {
            source: Arc::new(SourceFile::new(path.to_owned(), text)),
            tokens: Rc::default(),
        });
        self.files[file].tokens = lexed.map_err(|fault| self.error(fault))?.into();
        Ok(file)
    }

    pub fn path(&self, origin: Origin) -> &Path {
        &self.files[origin.file].source.path
    }

    pub fn files(&self) -> impl Iterator<Item = &Arc<SourceFile>> {
        self.files.iter().map(|file| &file.source)
    }

    /// All tokens of the file, as written.
    pub fn tokens(&self, file: usize) -> &Rc<[Token]> {
        &self.files[file].tokens
    }

    pub fn place(&self, origin: Origin) -> Place {
        let file = &self.files[origin.file].source;
        Place {
            path: file.path.clone(),
            line: origin.line,
            source: file.line(origin.line).to_owned(),
        }
    }

    pub fn error(&self, fault: Fault) -> Diagnostic {
        self.with_line_note(Diagnostic::error(&self.place(fault.origin), fault.message))
    }

    pub fn renumber(&mut self, directive: Origin, numbering: Numbering) {
        self.renumberings
            .insert((directive.file, directive.line), numbering);
    }

    /// A diagnostic keeps its true place, to which an editor can jump. A note gives `#line`'s.
    pub fn with_line_note(&self, diagnostic: Diagnostic) -> Diagnostic {
        match (diagnostic.place.as_ref()).and_then(|place| self.line_note(place)) {
            Some((directive, message)) => diagnostic.note(&directive, message),
            None => diagnostic,
        }
    }

    fn line_note(&self, place: &Place) -> Option<(Place, String)> {
        let file = self.files().position(|file| file.path == place.path)?;
        let mut above = self.renumberings.range((file, 0)..(file, place.line));
        let (&(_, line), numbering) = above.next_back()?;
        let directive = self.place(Origin {
            file,
            line,
            index: 0,
        });
        let name = match (&numbering.name, numbering.file) {
            (Some(name), _) => format!(" of {name}"),
            (None, 0) => String::new(),
            (None, number) => format!(" of source {number}"),
        };
        let message = format!("that is line {}{name}", numbering.line(place.line));
        Some((directive, message))
    }
}

/// The place for an error about a file that has no text to show.
pub fn top_of(path: &Path) -> Place {
    Place {
        path: path.to_owned(),
        line: 1,
        source: String::new(),
    }
}
