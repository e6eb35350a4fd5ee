//! File names with a frame number in them, such as `f%04d.png`.

use std::collections::BTreeSet;
use std::fs;
use std::ops::Range;
use std::path::{Path, PathBuf, is_separator};

use crate::output::target_of;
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

    /// The frames whose names are on disk, or are where a link among those leads. It may give more.
    pub fn present(&self) -> BTreeSet<u32> {
        // The number may be in the name of a folder.
        let name_at = self.before.rfind(is_separator).map_or(0, |at| at + 1);
        let (folder, prefix) = self.before.split_at(name_at);
        let suffix = self.after.split(is_separator).next().unwrap_or_default();
        // By the lengths alone, since the file system may ignore letter case.
        let frame_of = |path: &Path| {
            let name = path.file_name()?.to_str()?;
            name.get(prefix.len()..name.len().checked_sub(suffix.len())?)?
                .parse::<u32>()
                .ok()
        };
        let entries = fs::read_dir(Path::new(".").join(folder))
            .into_iter()
            .flatten()
            .flatten();
        let mut frames = BTreeSet::new();
        for path in entries.map(|entry| entry.path()) {
            if let Some(frame) = frame_of(&path) {
                frames.insert(frame);
                frames.extend(frame_of(&target_of(&path)));
            }
        }
        frames
    }

    /// How many folders these frames go to.
    pub fn folder_count(&self, frames: &Range<u32>) -> usize {
        match self.after.contains(is_separator) {
            true => frames.len(),
            false => 1,
        }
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
