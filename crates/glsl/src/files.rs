//! Where source text comes from.

use std::io;
use std::path::{Path, PathBuf};

/// The compiler's view of the file system.
pub trait Files: Sync {
    /// Every compile, cached or not, calls this for each file that its result depends on.
    fn read(&self, path: &Path) -> io::Result<Vec<u8>>;

    /// Where `<vkmarble/NAME>` lives.
    fn library(&self, name: &str) -> PathBuf;

    /// A form of `path` that is equal for all names of one file.
    fn identity(&self, path: &Path) -> PathBuf;
}

/// Text in the encoding that its BOM names, else in UTF-8 if it can be, else in Latin-1.
pub fn decode(bytes: &[u8]) -> String {
    let without_bom = match str::from_utf8(bytes) {
        Ok(_) => encoding_rs::UTF_8,
        Err(_) => encoding_rs::WINDOWS_1252,
    };
    without_bom.decode(bytes).0.into_owned()
}
