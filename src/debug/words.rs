//! How the reports write places, steps and numbers.

use vkmarble_glsl::probe::{Step, StepKind};
use vkmarble_glsl::{Line, harmless};

/// A line's code, cut so that it leaves room for what stands beside it.
pub fn excerpt(line: &Line) -> String {
    const MOST_CHARACTERS: usize = 80;
    let text = line.text().split("//").next().unwrap_or_default().trim();
    match text.char_indices().nth(MOST_CHARACTERS) {
        Some((cut, _)) => harmless(&text[..cut]) + "…",
        None => harmless(text),
    }
}

/// Such as `marble.frag:31`.
pub fn short_place(line: &Line) -> String {
    let name = line.file.path.file_name().unwrap_or_default();
    format!("{}:{}", harmless(&name.to_string_lossy()), line.number)
}

/// As `--pixel` takes it.
pub fn coordinates([x, y, z]: [u32; 3]) -> String {
    match z {
        0 => format!("{x},{y}"),
        _ => format!("{x},{y},{z}"),
    }
}

/// Such as `d = 0.25`, with floats to this many significant digits.
pub fn in_words(step: &Step, digits: usize) -> String {
    let name = &step.name;
    match (step.kind, &step.value) {
        (_, None) => name.clone(),
        (StepKind::Condition, Some(value)) => value.to_string(),
        (StepKind::Return, Some(value)) => format!("return {value:.digits$}"),
        (_, Some(value)) => format!("{name} = {value:.digits$}"),
    }
}
