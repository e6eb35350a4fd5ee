//! What a shader keeps of its source, so that a probe can name its lines.

use std::fmt;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use crate::harmless;

/// A file as the compiler read it.
#[derive(Debug, PartialEq)]
pub struct SourceFile {
    pub path: PathBuf,
    text: String,
    lines: Vec<Range<usize>>,
}

/// A line of a [`SourceFile`]. It displays as `path:number`.
#[derive(Clone, Debug)]
pub struct Line {
    pub file: Arc<SourceFile>,
    /// Counted from 1.
    pub number: u32,
}

#[derive(Debug, PartialEq)]
pub(crate) struct Listing {
    /// The shader's own file is the first.
    pub files: Vec<Arc<SourceFile>>,
    /// The files from this one on came with a wrapper.
    pub first_wrapper_file: usize,
    /// The text that shaderc was given.
    pub glsl: String,
    /// For each line of that, the file and the line that it came from.
    pub origins: Vec<(usize, u32)>,
    /// shaderc's output, with its line numbers.
    pub spirv: Vec<u32>,
}

impl SourceFile {
    /// The lines of `text` end in `\n`.
    pub(crate) fn new(path: PathBuf, text: String) -> Self {
        let mut start = 0;
        let span = |line: &str| {
            let span = start..start + line.len();
            start = span.end + 1;
            span
        };
        let lines = text.split_terminator('\n').map(span).collect();
        Self { path, text, lines }
    }

    pub fn line_count(&self) -> u32 {
        self.lines.len() as u32
    }

    /// Counted from 1. A line that it does not have is empty.
    pub fn line(&self, number: u32) -> &str {
        let span = self.lines.get((number as usize).wrapping_sub(1));
        span.map_or("", |span| &self.text[span.clone()])
    }
}

impl Line {
    pub fn text(&self) -> &str {
        self.file.line(self.number)
    }
}

impl PartialEq for Line {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number && self.file.path == other.file.path
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = harmless(&self.file.path.to_string_lossy());
        write!(f, "{path}:{}", self.number)
    }
}
