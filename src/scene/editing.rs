//! Changing a manifest with its comments, layout, encoding and line ends kept.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use toml_edit::{DocumentMut, Item, Table, TableLike, Value};

use crate::output;

/// Applies `change` to the file as it is now.
pub fn edit(manifest: &Path, change: impl FnOnce(&mut Table) -> Result<()>) -> Result<()> {
    let edited = || {
        let bytes = fs::read(manifest)?;
        let encoding = Encoding::of(&bytes);
        let text = encoding
            .decode(&bytes)
            .context("it is not UTF-8, and rewriting it would damage it. Save it as UTF-8 first")?;
        let body = text.trim_start_matches('\u{feff}');
        let mark = &text[..text.len() - body.len()];
        let mut document: DocumentMut = vkmarble_glsl::normalize_line_ends(body).parse()?;
        change(&mut document)?;
        let body = with_line_ends_of(body, &document.to_string());
        anyhow::Ok(encoding.encode(&format!("{mark}{body}")))
    };
    let bytes = edited().with_context(|| format!("cannot save to {}", manifest.display()))?;
    output::rewrite(manifest, &bytes)
}

/// The table under `key`. A new one gets no header until it has a key of its own.
pub fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let item = parent.entry(key).or_insert(Item::Table(implicit));
    item.as_table_like_mut()
        .with_context(|| format!("`{key}` is not a table"))
}

/// Sets a key, and keeps the spaces and the comments around and inside its old value.
pub fn set(table: &mut dyn TableLike, key: &str, value: Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => overwrite(old, value),
        None => drop(table.insert(key, Item::Value(value))),
    }
}

fn overwrite(old: &mut Value, mut new: Value) {
    match (&mut *old, &new) {
        (Value::Array(items), Value::Array(new_items)) if items.len() == new_items.len() => {
            for (item, new_item) in items.iter_mut().zip(new_items) {
                overwrite(item, new_item.clone());
            }
        }
        // One number that stands for all.
        (Value::Array(items), Value::Float(_)) => {
            for item in items.iter_mut() {
                overwrite(item, new.clone());
            }
        }
        _ => {
            *new.decor_mut() = old.decor().clone();
            *old = new;
        }
    }
}

#[derive(Clone, Copy)]
enum Encoding {
    Utf8,
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    fn of(bytes: &[u8]) -> Self {
        match bytes {
            [0xff, 0xfe, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }

    /// A byte-order mark stays, as the first character.
    fn decode(self, bytes: &[u8]) -> Option<String> {
        let unit = match self {
            Self::Utf8 => return String::from_utf8(bytes.to_vec()).ok(),
            Self::Utf16Le => u16::from_le_bytes,
            Self::Utf16Be => u16::from_be_bytes,
        };
        let units = bytes.as_chunks().0.iter().copied().map(unit);
        char::decode_utf16(units).collect::<Result<_, _>>().ok()
    }

    fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf16Le => text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            Self::Utf16Be => text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
        }
    }
}

/// Ends each line of `new` as it ended in `old`, and a line that is new as the one before it.
fn with_line_ends_of(old: &str, new: &str) -> String {
    let old_lines = split_lines(old);
    let new_lines: Vec<&str> = new.lines().collect();
    let key = |line: &'_ str| line.split('=').next().unwrap_or_default().to_owned();
    let mut end = old_lines.first().map_or("\n", |&(_, end)| end);
    let mut old_lines = old_lines.into_iter().peekable();
    let mut text = String::new();
    for (index, line) in new_lines.iter().enumerate() {
        while let Some(&(old_line, old_end)) = old_lines.peek() {
            let old_key = key(old_line);
            let comes_in = new_lines[index..]
                .iter()
                .position(|new| key(new) == old_key);
            if comes_in.is_some_and(|distance| distance > 0) {
                break;
            }
            // It is this line, or else it is gone.
            end = old_end;
            old_lines.next();
            if comes_in.is_some() {
                break;
            }
        }
        text += line;
        text += end;
    }
    text
}

/// The lines that have an end, each with that end.
fn split_lines(mut text: &str) -> Vec<(&str, &str)> {
    let mut lines = Vec::new();
    while let Some(at) = text.find(['\r', '\n']) {
        let length = if text[at..].starts_with("\r\n") { 2 } else { 1 };
        lines.push((&text[..at], &text[at..at + length]));
        text = &text[at + length..];
    }
    lines
}
