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

/// UTF-8, or the encoding that a BOM names. A byte that fits neither becomes U+FFFD.
pub fn decode(bytes: &[u8]) -> String {
    encoding_rs::UTF_8.decode(bytes).0.into_owned()
}

/// `text` with `\n` in place of each CRLF and each lone CR.
pub fn normalize_line_ends(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}
