//! The files that one shader has read.

use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::lexer;
use super::token::{Fault, Origin, Token};
use crate::{Diagnostic, Place, decode, limits};

#[derive(Default)]
pub struct Sources {
    files: Vec<SourceFile>,
    bytes: usize,
}

struct SourceFile {
    path: PathBuf,
    text: String,
    tokens: Rc<[Token]>,
}

impl Sources {
    /// Adds a file, and returns its tokens.
    pub fn add(&mut self, path: &Path, bytes: &[u8]) -> Result<Rc<[Token]>, Diagnostic> {
        self.bytes += bytes.len();
        if self.bytes > limits::SOURCE_BYTES {
            let message = format!(
                "the shader and its includes exceed {} bytes; put large data in an image",
                limits::SOURCE_BYTES
            );
            return Err(Diagnostic::error(&top_of(path), message));
        }
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        let file = self.files.len();
        let lexed = lexer::lex(&text, file);
        self.files.push(SourceFile {
            path: path.to_owned(),
            text,
            tokens: Rc::default(),
        });
        self.files[file].tokens = lexed.map_err(|fault| self.error(fault))?.into();
        Ok(Rc::clone(&self.files[file].tokens))
    }

    pub fn path(&self, origin: Origin) -> &Path {
        &self.files[origin.file].path
    }

    /// All tokens of the file, as written.
    pub fn tokens(&self, origin: Origin) -> &[Token] {
        &self.files[origin.file].tokens
    }

    pub fn place(&self, origin: Origin) -> Place {
        let file = &self.files[origin.file];
        let source = file.text.lines().nth(origin.line as usize - 1);
        Place {
            path: file.path.clone(),
            line: origin.line,
            source: source.unwrap_or_default().to_owned(),
        }
    }

    pub fn error(&self, fault: Fault) -> Diagnostic {
        Diagnostic::error(&self.place(fault.origin), fault.message)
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
