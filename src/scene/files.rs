//! Reading a scene's files, from disk or from the program itself.

use std::collections::{BTreeSet, HashMap};
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};
use std::{fs, io};

use parking_lot::Mutex;
use vkmarble_glsl::{Files, SHADERTOY_WRAPPER};

use super::builtin::{self, EMBEDDED, LIBRARY};

/// The folder in which a scene may keep its own copy of the library.
pub const LIBRARY_COPY: &str = "vkmarble";

/// In the library. It declares the host's block.
const FRAME: &str = "frame.glsl";

const MAX_TEXT_BYTES: u64 = 64 << 20;
const MAX_ASSET_BYTES: u64 = 2 << 30;

/// The coarsest clock of a common file system. Two saves this close may get the same time.
const FILE_CLOCK_TICK: Duration = Duration::from_secs(2);

/// A file's length and the time of its last change.
#[derive(Clone, Copy, PartialEq)]
pub struct Stamp(u64, SystemTime);

/// Is told of each file on disk just before it is read, whether or not it exists.
pub type BeforeRead<'a> = &'a (dyn Fn(&Path) + Sync);

pub struct SceneFiles<'a> {
    /// Where to look for the library's files, in order.
    libraries: [PathBuf; 2],
    /// Whether to pass over the scene's copy of [`FRAME`].
    has_builtin_frame: bool,
    before_read: BeforeRead<'a>,
    read: Mutex<BTreeSet<PathBuf>>,
    /// The files of a translation. They hide any on disk.
    pub in_memory: HashMap<PathBuf, Vec<u8>>,
}

impl<'a> SceneFiles<'a> {
    pub fn new(folder: &Path, builtin_root: &Path, before_read: BeforeRead<'a>) -> Self {
        Self {
            libraries: [folder.join(LIBRARY_COPY), builtin_root.join(LIBRARY)],
            has_builtin_frame: false,
            before_read,
            read: Mutex::default(),
            in_memory: HashMap::new(),
        }
    }

    /// The same files, for shaders that come with the library's file `name`. If that is built in,
    /// they need this program's `frame` block, and the scene's copy may be older.
    pub fn beside<'b>(&self, name: &str, before_read: BeforeRead<'b>) -> SceneFiles<'b> {
        SceneFiles {
            libraries: self.libraries.clone(),
            has_builtin_frame: self.library(name).starts_with(&self.libraries[1]),
            before_read,
            read: Mutex::default(),
            in_memory: self.in_memory.clone(),
        }
    }

    /// Every file on disk that has been asked for.
    pub fn into_read(self) -> BTreeSet<PathBuf> {
        self.read.into_inner()
    }

    /// Counts `path` among the scene's files.
    pub fn announce(&self, path: &Path) {
        self.read.lock().insert(path.to_owned());
        (self.before_read)(path);
    }

    /// `None` if a later change to the file might leave its stamp the same.
    pub fn stamp(&self, path: &Path) -> Option<Stamp> {
        if path.starts_with(EMBEDDED) || self.in_memory.contains_key(path) {
            return None;
        }
        self.announce(path);
        let metadata = fs::metadata(path).ok()?;
        let changed = metadata.modified().ok()?;
        (changed.elapsed().ok()? > FILE_CLOCK_TICK).then_some(Stamp(metadata.len(), changed))
    }

    /// Reads a picture or a model.
    pub fn read_large(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_up_to(MAX_ASSET_BYTES, path)
    }

    fn read_up_to(&self, limit: u64, path: &Path) -> io::Result<Vec<u8>> {
        if let Ok(path) = path.strip_prefix(EMBEDDED) {
            return builtin::file(path)
                .map(<[u8]>::to_vec)
                .ok_or(io::ErrorKind::NotFound.into());
        }
        if let Some(bytes) = self.in_memory.get(path) {
            return Ok(bytes.clone());
        }
        self.announce(path);
        // Reading a pipe or a device might never end.
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() {
            return Err(io::Error::other("it is not a file"));
        }
        if metadata.len() > limit {
            return Err(io::Error::other(format!(
                "it is over the limit of {} MiB",
                limit >> 20
            )));
        }
        fs::read(path)
    }
}

impl Files for SceneFiles<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        self.read_up_to(MAX_TEXT_BYTES, path)
    }

    fn library(&self, name: &str) -> PathBuf {
        let [copy, builtin] = self.libraries.each_ref().map(|library| library.join(name));
        // A translation is written for this program's wrapper, and a copy may be older.
        if name == SHADERTOY_WRAPPER && !self.in_memory.is_empty() {
            return builtin;
        }
        if name == FRAME && self.has_builtin_frame {
            return builtin;
        }
        // A copy may be made later, but only in a folder that is the user's.
        if !copy.starts_with(EMBEDDED) {
            self.announce(&copy);
        }
        if copy.is_file() { copy } else { builtin }
    }

    fn identity(&self, path: &Path) -> PathBuf {
        fs::canonicalize(path).unwrap_or_else(|_| builtin::without_parents(path))
    }
}
