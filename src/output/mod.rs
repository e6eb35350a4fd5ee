//! Writing files so that neither a failure nor a wrong name costs an old one.

mod claims;
mod interrupt;
mod kind;
mod rewrite;

use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use csv::QuoteStyle;
use tempfile::NamedTempFile;

pub use claims::{Clash, Output, Outputs, target_of};
use claims::{failure, replaceable};
use interrupt::{Interruptible, Writing};
pub use interrupt::{cancel_writes, catch_interrupts, check_interrupts};
pub use kind::{FileKind, WrongExtension};
pub use rewrite::rewrite;

/// What `replace` and `create_numbered` give their caller to write to.
pub type Writer<'a> = BufWriter<Interruptible<'a>>;

/// Writes a command's result, in the way of [`replace`].
pub fn write(output: &Output, write: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
    replace(output.path(), write)
}

/// The same for a file that another program writes, by the name that `write` is given. `write` must
/// ask [`check_interrupts`] often.
pub fn write_by_name(output: &Output, write: impl FnOnce(&Path) -> Result<()>) -> Result<()> {
    replace_with(output.path(), |target| {
        let draft = draft_beside(target, |_| Ok(()))?;
        write(draft.path())?;
        Ok(draft)
    })
}

/// Writes a file beside `path`, and then renames it into place. It is for the program's own
/// files: anything else goes through [`write()`].
pub fn replace(path: &Path, write: impl FnOnce(&mut Writer) -> Result<()>) -> Result<()> {
    replace_with(path, |target| draft_beside(target, write))
}

fn replace_with(path: &Path, draft: impl FnOnce(&Path) -> Result<NamedTempFile>) -> Result<()> {
    let _writing = Writing::begin();
    let attempt = || {
        // A link stays a link: it is its target that is replaced.
        let target = target_of(path);
        let old = replaceable(&target)?;
        let draft = draft(&target)?;
        if let Some(old) = old {
            draft.as_file().set_permissions(old.permissions())?;
        }
        // Closed first, or a watcher would take the rename and the close for two saves.
        draft
            .into_temp_path()
            .persist(&target)
            .map_err(|refusal| refusal.error)?;
        anyhow::Ok(())
    };
    attempt().with_context(|| failure(path))
}

/// `STEM.EXTENSION`, or `STEM-2.EXTENSION` and so on if the current folder has that.
pub fn unused_name(stem: &str, extension: &str) -> PathBuf {
    let dot = if extension.is_empty() { "" } else { "." };
    let (mut path, mut number) = (PathBuf::from(format!("{stem}{dot}{extension}")), 1);
    while path.symlink_metadata().is_ok() {
        number += 1;
        path = format!("{stem}-{number}{dot}{extension}").into();
    }
    path
}

/// Writes a file under an [`unused_name`].
pub fn create_numbered(
    stem: &str,
    extension: &str,
    write: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<PathBuf> {
    let _writing = Writing::begin();
    let attempt = || {
        let mut draft = draft_beside(Path::new("./draft"), write)?;
        loop {
            let path = unused_name(stem, extension);
            match draft.persist_noclobber(&path) {
                Ok(_) => return anyhow::Ok(path),
                Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => {
                    draft = taken.file
                }
                Err(failure) => return Err(failure.error.into()),
            }
        }
    };
    attempt().with_context(|| format!("cannot write {stem}.{extension} in the current folder"))
}

/// A hidden file in the folder of `path`, which goes when it is dropped.
pub fn draft_beside(
    path: &Path,
    write: impl FnOnce(&mut Writer) -> Result<()>,
) -> Result<NamedTempFile> {
    let folder = path.parent().unwrap_or(Path::new(""));
    // Made as an ordinary file, since a temporary one could be read by its owner alone.
    let draft = tempfile::Builder::new()
        .prefix(".vkmarble-")
        .make_in(folder, |path| File::create_new(path))?;
    let mut writer = BufWriter::with_capacity(1 << 16, Interruptible(draft.as_file()));
    write(&mut writer)?;
    writer.flush()?;
    drop(writer);
    Ok(draft)
}

/// A CSV writer that keeps each of `names` in one cell, whichever separator a spreadsheet splits at.
pub fn csv_writer<W: Write>(out: W, names: &[String]) -> csv::Writer<W> {
    let could_split = names.iter().any(|name| name.contains([';', '\t']));
    let quoting = if could_split {
        QuoteStyle::NonNumeric
    } else {
        QuoteStyle::Necessary
    };
    csv::WriterBuilder::new()
        .quote_style(quoting)
        .from_writer(out)
}
