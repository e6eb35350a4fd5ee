//! Keeping a command's outputs apart from its inputs, and from each other.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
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

    /// Checks that `path` has the extension of one of `kinds`, is not in use by any name, and can
    /// be written, so that no work is done for nothing.
    pub fn claim(&mut self, path: &Path, kinds: &[FileKind]) -> Result<Output> {
        let output = self.reserve(path, kinds)?;
        check_writable(&target_of(path)).with_context(|| failure(path))?;
        Ok(output)
    }

    /// The same for a file whose folders the command makes if they are missing.
    pub fn claim_with_folders(&mut self, path: &Path, kinds: &[FileKind]) -> Result<Output> {
        let output = self.reserve(path, kinds)?;
        let is_missing = |it: &&Path| !it.as_os_str().is_empty() && it.symlink_metadata().is_err();
        let first_new = path.ancestors().take_while(is_missing).last();
        check_writable(&target_of(first_new.unwrap_or(path))).with_context(|| failure(path))?;
        Ok(output)
    }

    fn reserve(&mut self, path: &Path, kinds: &[FileKind]) -> Result<Output> {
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

/// What an error in writing `path` starts with.
pub(super) fn failure(path: &Path) -> String {
    format!("cannot write {}", path.display())
}

/// The file at `target`, if there is one. It is an error if a new one may not take its place.
pub(super) fn replaceable(target: &Path) -> Result<Option<fs::Metadata>> {
    let old = fs::metadata(target).ok();
    if let Some(old) = &old {
        ensure!(old.is_file(), "it exists, and is not a plain file");
        ensure!(!old.permissions().readonly(), "it is read-only");
    }
    Ok(old)
}

fn check_writable(target: &Path) -> Result<()> {
    replaceable(target)?;
    let folder = target.parent().unwrap_or(target);
    ensure!(
        folder.try_exists()? && folder.is_dir(),
        "there is no folder {}",
        folder.strip_prefix(".").unwrap_or(folder).display()
    );
    // Only trying tells of every right and mount. The file has no name, so nothing is left of it.
    tempfile::tempfile_in(folder)?;
    Ok(())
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
