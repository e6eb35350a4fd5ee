//! The outcome of `check` as JSON.

use std::io::{self, Write};
use std::path::Path;

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;
use serde_json::json;
use vkmarble_glsl::{Diagnostic, Diagnostics, Place, Severity};

use super::findings::Findings;
use crate::scene::{Parameter, Value};

/// Raised when a key changes its meaning or goes away.
const FORMAT: u32 = 1;

/// One file of the command line.
#[derive(Default, Serialize)]
pub struct Entry {
    file: String,
    ok: bool,
    read_as: Option<String>,
    diagnostics: Vec<Message>,
    parameters: Vec<ParameterEntry>,
    #[serde(flatten)]
    names: IndexMap<&'static str, Vec<String>>,
}

#[derive(Serialize)]
struct Message {
    file: Option<String>,
    line: Option<u32>,
    severity: &'static str,
    message: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<Message>,
}

#[derive(Serialize)]
struct ParameterEntry {
    name: String,
    r#type: String,
    /// As `--set` takes it. The clock has none.
    value: Option<String>,
    description: String,
    range: Option<[f64; 2]>,
    choices: Vec<String>,
    is_color: bool,
}

pub fn write(mut out: impl Write, entries: &[Entry]) -> io::Result<()> {
    serde_json::to_writer_pretty(&mut out, &json!({"format": FORMAT, "files": entries}))?;
    writeln!(out)
}

impl Entry {
    pub fn new(path: &Path, outcome: &Result<Findings>) -> Self {
        let file = path.display().to_string();
        match outcome {
            Ok(findings) => Self {
                file,
                ok: true,
                read_as: findings.read_as.clone(),
                diagnostics: findings.warnings.iter().map(Message::of).collect(),
                parameters: findings.parameters.iter().map(ParameterEntry::of).collect(),
                names: findings.names.clone(),
            },
            Err(error) => Self {
                file,
                diagnostics: match error.downcast_ref() {
                    Some(Diagnostics(all)) => all.iter().map(Message::of).collect(),
                    None => vec![Message::new(None, "error", &format!("{error:#}"))],
                },
                ..Self::default()
            },
        }
    }
}

impl Message {
    fn new(place: Option<&Place>, severity: &'static str, message: &str) -> Self {
        Self {
            file: place.map(|place| place.path.display().to_string()),
            line: place.map(|place| place.line),
            severity,
            message: message.to_owned(),
            notes: Vec::new(),
        }
    }

    fn of(diagnostic: &Diagnostic) -> Self {
        let severity = match diagnostic.severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
        };
        let note = |(place, text): &(Place, String)| Self::new(Some(place), "note", text);
        Self {
            notes: diagnostic.notes.iter().map(note).collect(),
            ..Self::new(diagnostic.place.as_ref(), severity, &diagnostic.message)
        }
    }
}

impl ParameterEntry {
    fn of((parameter, value): &(Parameter, Value)) -> Self {
        let hints = parameter.hints.clone();
        Self {
            name: parameter.name.clone(),
            r#type: parameter.ty.to_string(),
            value: (!parameter.is_clock()).then(|| parameter.literal(value).0),
            description: hints.description,
            range: hints.range,
            choices: hints.choices,
            is_color: hints.is_color,
        }
    }
}
