//! Keeping a command's outputs apart from its inputs, and from each other.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use file_id::{FileId, get_file_id};

use super::FileKind;

/// As many as Linux follows.
const MAX_LINKS: usize = 40;

/// A path that may be written. Only [`Outputs::claim`] gives one.
#[derive(Clone, Debug)]
pub struct Output(PathBuf);

/// The files that one command reads, and those that it has said it will write.
#[derive(Default)]
pub struct Outputs(HashMap<Identity, Use>);

/// An output that would destroy an input or another output.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {}: {taken}. Name another file", .path.display())]
pub struct Clash {
    path: PathBuf,
    taken: Use,
}

#[derive(Clone, Debug, thiserror::Error)]
enum Use {
    #[error("the scene reads that file, as {}", .0.display())]
    Input(PathBuf),
    #[error("the command also writes that file, as {}", .0.display())]
    Output(PathBuf),
}

/// The same for all the names of a file.
#[derive(PartialEq, Eq, Hash)]
enum Identity {
    Existing(FileId),
    Missing(PathBuf),
}

impl Output {
    /// As the user wrote it.
    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Outputs {
    /// Outputs that may be none of `inputs`.
    pub fn sparing<'a>(inputs: impl IntoIterator<Item = &'a PathBuf>) -> Self {
        let used = |path: &PathBuf| (Identity::of(path), Use::Input(path.clone()));
        Self(inputs.into_iter().map(used).collect())
    }

    /// Checks that `path` has the extension of one of `kinds`, and is not in use by any name.
    pub fn claim(&mut self, path: &Path, kinds: &[FileKind]) -> Result<Output> {
        let (identity, path) = (Identity::of(path), path.to_owned());
        if let Some(taken) = self.0.get(&identity).cloned() {
            return Err(Clash { path, taken }.into());
        }
        FileKind::of(&path, kinds)?;
        self.0.insert(identity, Use::Output(path.clone()));
        Ok(Output(path))
    }
}

impl Identity {
    fn of(path: &Path) -> Self {
        get_file_id(path).map_or_else(|_| Self::Missing(target_of(path)), Self::Existing)
    }
}

/// Where `path` leads, through any links, whether or not a file is there yet.
pub fn target_of(path: &Path) -> PathBuf {
    let mut path = Path::new(".").join(path);
    for _ in 0..MAX_LINKS {
        let Ok(link) = fs::read_link(&path) else {
            break;
        };
        path.pop();
        path.push(link);
    }
    match (path.parent().map(fs::canonicalize), path.file_name()) {
        (Some(Ok(folder)), Some(name)) => folder.join(name),
        _ => path,
    }
}
