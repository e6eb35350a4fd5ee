//! File names with a frame number in them, such as `f%04d.png`.

use std::path::{Path, PathBuf};

use crate::scene::WrongChoice;

/// A path, cut at its `%d`.
pub struct Pattern<'a> {
    before: &'a str,
    digits: usize,
    after: &'a str,
}

impl<'a> Pattern<'a> {
    pub fn parse(path: &'a Path) -> Result<Self, WrongChoice> {
        let text = path.to_str().unwrap_or_default();
        let mut found = text.match_indices('%').filter_map(|(at, _)| {
            let (width, after) = text[at + 1..].split_once('d')?;
            let is_width = width.len() <= 2 && width.bytes().all(|digit| digit.is_ascii_digit());
            is_width.then(|| Self {
                before: &text[..at],
                digits: width.parse().unwrap_or(0),
                after,
            })
        });
        found.next_back().ok_or_else(|| {
            WrongChoice(
                "with --frames, the output needs a place for the number, as in -o 'f%04d.png'"
                    .into(),
            )
        })
    }

    pub fn path(&self, frame: u32) -> PathBuf {
        format!(
            "{}{frame:0digits$}{}",
            self.before,
            self.after,
            digits = self.digits
        )
        .into()
    }
}
