//! Finding the changes that give no event: on a network or WSL folder, through another name of a
//! file, or after a folder far above it has been replaced.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

/// A file's length and the time of its last change, if it exists.
type Stamp = Option<(u64, SystemTime)>;

/// The files of one load, as they were just before it read them.
#[derive(Default)]
pub struct Stamps(HashMap<PathBuf, Stamp>);

impl Stamps {
    pub fn add(&mut self, file: &Path) {
        self.0.entry(file.to_owned()).or_insert_with(|| stamp(file));
    }

    pub fn has_empty_file(&self) -> bool {
        self.0.values().flatten().any(|&(length, _)| length == 0)
    }

    pub fn are_stale(&self) -> bool {
        self.0.iter().any(|(file, old)| stamp(file) != *old)
    }
}

fn stamp(file: &Path) -> Stamp {
    let metadata = fs::metadata(file).ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}
