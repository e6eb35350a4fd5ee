//! Changing a file of the user's where it is.

use std::fs::File;
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;

use anyhow::{Context, Result, ensure};

use super::interrupt::Writing;

/// Gives a small file new contents. It stays the same file, with all its names, its owner and its rights.
pub fn rewrite(path: &Path, bytes: &[u8]) -> Result<()> {
    let _writing = Writing::begin();
    let attempt = || {
        let mut file = File::options().write(true).open(path)?;
        let old = file.metadata()?;
        ensure!(!old.permissions().readonly(), "it is read-only");
        // It grows first, so that a full disk shows while the old contents are whole.
        let growth = bytes.get(old.len() as usize..).unwrap_or_default();
        file.seek(SeekFrom::End(0))?;
        if let Err(error) = file.write_all(growth).and_then(|()| file.sync_all()) {
            file.set_len(old.len())?;
            return Err(error.into());
        }
        file.rewind()?;
        file.write_all(bytes)?;
        file.set_len(bytes.len() as u64)?;
        Ok(file.sync_all()?)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}
