//! Errors and warnings, printed in the `path:line:` form that editors can jump to.

use std::fmt;
use std::path::PathBuf;

/// A minified shader is one enormous line, so only this many characters of a line are shown.
const SHOWN_CHARACTERS: usize = 200;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub path: PathBuf,
    /// Counted from 1.
    pub line: u32,
    /// The text of that line.
    pub source: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Severity {
    Error,
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    pub place: Option<Place>,
    pub notes: Vec<(Place, String)>,
}

impl Diagnostic {
    pub fn error(place: &Place, message: impl Into<String>) -> Self {
        Self {
            place: Some(place.clone()),
            ..Self::unplaced(message)
        }
    }

    pub fn warning(place: &Place, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(place, message)
        }
    }

    /// An error that belongs to no line.
    pub fn unplaced(message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            message: message.into(),
            place: None,
            notes: Vec::new(),
        }
    }

    /// Adds a second place that helps to explain the first.
    #[must_use]
    pub fn note(mut self, place: &Place, message: impl Into<String>) -> Self {
        self.notes.push((place.clone(), message.into()));
        self
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let label = match self.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        write_entry(f, self.place.as_ref(), label, &self.message)?;
        self.notes.iter().try_for_each(|(place, message)| {
            writeln!(f)?;
            write_entry(f, Some(place), "note", message)
        })
    }
}

fn write_entry(
    f: &mut fmt::Formatter<'_>,
    place: Option<&Place>,
    label: &str,
    message: &str,
) -> fmt::Result {
    let message = message.lines().map(harmless).collect::<Vec<_>>().join("\n");
    let Some(place) = place else {
        return write!(f, "{label}: {message}");
    };
    let path = harmless(&place.path.to_string_lossy());
    write!(f, "{path}:{}: {label}: {message}", place.line)?;
    let source = place.source.trim_ascii();
    match source.char_indices().nth(SHOWN_CHARACTERS) {
        Some((cut, _)) => write!(f, "\n    {}…", harmless(&source[..cut])),
        None if source.is_empty() => Ok(()),
        None => write!(f, "\n    {}", harmless(source)),
    }
}

/// Replaces the characters that would command a terminal or reverse the text's direction.
pub fn harmless(text: &str) -> String {
    let replace = |character: char| match character {
        '\t' => ' ',
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if character.is_control() => char::REPLACEMENT_CHARACTER,
        _ => character,
    };
    text.chars().map(replace).collect()
}

/// Why a shader was refused. The first entry is an error.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{}", .0.iter().map(Diagnostic::to_string).collect::<Vec<_>>().join("\n"))]
pub struct Diagnostics(pub Vec<Diagnostic>);

impl Diagnostics {
    /// Succeeds if there are no `errors`.
    pub(crate) fn unless_empty(errors: impl IntoIterator<Item = Diagnostic>) -> Result<(), Self> {
        let errors: Vec<_> = errors
            .into_iter()
            .take(crate::limits::DIAGNOSTICS)
            .collect();
        if errors.is_empty() {
            Ok(())
        } else {
            Err(Self(errors))
        }
    }
}

impl From<Diagnostic> for Diagnostics {
    fn from(diagnostic: Diagnostic) -> Self {
        Self(vec![diagnostic])
    }
}
