//! Names that a user gives: the kinds of files, and messages about what may be mistyped.

use std::path::Path;

/// "There is no `name`", with the nearest known name, or all of them if none is near.
pub fn unknown(what: &str, name: &str, known: impl IntoIterator<Item = impl AsRef<str>>) -> String {
    let known: Vec<String> = known
        .into_iter()
        .map(|name| name.as_ref().to_owned())
        .collect();
    let advice = match nearest(name, &known) {
        None => "there are none".to_owned(),
        Some(nearest) if is_typo_of(name, nearest) => format!("did you mean `{nearest}`?"),
        Some(only) if known.len() == 1 => format!("the only one is `{only}`"),
        Some(nearest) => format!("the nearest is `{nearest}`, of {}", known.join(", ")),
    };
    format!("unknown {what} `{name}`: {advice}")
}

/// Whether `name` is a slip of the fingers away from `known`.
pub fn is_typo_of(name: &str, known: &str) -> bool {
    distance(name, known) <= (known.len() / 4).min(2)
}

fn nearest<'a>(name: &str, known: &'a [String]) -> Option<&'a String> {
    known.iter().min_by_key(|known| distance(name, known))
}

fn distance(a: &str, b: &str) -> usize {
    strsim::osa_distance(&a.to_lowercase(), &b.to_lowercase())
}

/// Whether `path` ends in one of `known`, in any letter case.
pub fn has_extension(path: &Path, known: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    known.iter().any(|it| extension.eq_ignore_ascii_case(it))
}
