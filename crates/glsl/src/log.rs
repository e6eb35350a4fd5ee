//! shaderc's log, as diagnostics at the user's own files and lines.

use crate::backend::UNIT_NAME;
use crate::source::{INITIAL_PREFIX, Unit};
use crate::spirv::OWN_PREFIX;
use crate::{Diagnostic, Diagnostics, Place, Severity, limits};

/// The log of a failed compile: errors first, and at least one of them.
pub fn errors(log: &str, unit: &Unit) -> Diagnostics {
    let mut entries = entries(log, unit, Severity::Error);
    if entries.is_empty() {
        let message = format!("the shader does not compile: {}", log.trim());
        entries.push(Diagnostic::error(&unit.main_place(), message));
    }
    entries.extend(warnings(log, unit));
    Diagnostics(entries)
}

pub fn warnings(log: &str, unit: &Unit) -> Vec<Diagnostic> {
    entries(log, unit, Severity::Warning)
}

/// An entry reads `unit:LINE: error: TEXT`, or `unit: error: TEXT` if it comes from the linker.
fn entries(log: &str, unit: &Unit, severity: Severity) -> Vec<Diagnostic> {
    let label = match severity {
        Severity::Error => " error: ",
        Severity::Warning => " warning: ",
    };
    let mut entries: Vec<Diagnostic> = Vec::new();
    for entry in log.lines().take(limits::LOG_LINES) {
        let Some((position, text)) = entry.split_once(label) else {
            continue;
        };
        let line = position
            .trim_start_matches(&*UNIT_NAME.to_string_lossy())
            .trim_matches(':')
            .parse();
        let place = match line {
            Ok(line) => unit.place_of_line(line),
            Err(_) => place_of_link_error(log, unit),
        };
        // Later complaints about a line are nearly always echoes of the first.
        let is_echo = entries
            .iter()
            .any(|seen| seen.place.as_ref() == Some(&place));
        if !is_echo && !text.contains("compilation terminated") {
            entries.push(unit.with_line_note(Diagnostic {
                severity,
                ..Diagnostic::error(&place, reworded(text))
            }));
        }
        if entries.len() == limits::DIAGNOSTICS {
            break;
        }
    }
    entries
}

/// The linker gives no line, but names the function at fault, as in `blur(vf2;`.
fn place_of_link_error(log: &str, unit: &Unit) -> Place {
    if log.contains("one push_constant block") {
        return unit.place_of_word(|word| word == "push_constant");
    }
    log.split_whitespace()
        .filter_map(|word| word.split_once('('))
        .find_map(|(function, _)| unit.global_place(function.trim_start_matches(OWN_PREFIX)))
        .unwrap_or_else(|| unit.main_place())
}

fn reworded(text: &str) -> String {
    let text = text.replace(OWN_PREFIX, "").replace(INITIAL_PREFIX, "");
    let text = text.trim_start_matches("'' :").trim().trim_end_matches(':');
    if text.contains("Missing entry point") {
        "the shader has no `void main()`; add one".into()
    } else if text.contains("memory exhausted") {
        "the code nests too deeply for the compiler; split it up".into()
    } else {
        text.into()
    }
}
