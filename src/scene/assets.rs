//! Pictures and models, which are decoded once and then kept while their files stay the same.

use std::cell::RefCell;
use std::collections::HashMap;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher, Hash};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use super::files::{SceneFiles, Stamp};

/// How a decoder gets at its files.
pub type Read<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

/// What some files hold.
#[derive(Debug)]
pub struct Asset<T> {
    pub contents: T,
    /// Of the files' bytes.
    pub hash: u64,
}

pub struct Assets<Name, T>(HashMap<Name, Entry<T>>);

struct Entry<T> {
    asset: Arc<Asset<T>>,
    files: Vec<Seen>,
}

/// A file, as it was when it was read.
struct Seen {
    path: PathBuf,
    stamp: Option<Stamp>,
    hash: u64,
}

impl<Name: Hash + Eq, T> Assets<Name, T> {
    pub fn new() -> Self {
        Self(HashMap::new())
    }

    pub fn get(
        &mut self,
        name: Name,
        files: &SceneFiles,
        decode: impl FnOnce(Read) -> Result<T>,
    ) -> Result<Arc<Asset<T>>> {
        if let Some(entry) = self.0.get_mut(&name)
            && entry.files.iter_mut().all(|seen| seen.is_current(files))
        {
            return Ok(entry.asset.clone());
        }
        let read = RefCell::new(Vec::new());
        let contents = decode(&|path| {
            let (seen, bytes) = Seen::read(path, files)?;
            read.borrow_mut().push(seen);
            Ok(bytes)
        })?;
        let files = read.into_inner();
        let hashes: Vec<u64> = files.iter().map(|seen| seen.hash).collect();
        let asset = Arc::new(Asset {
            contents,
            hash: hash_of((&name, hashes)),
        });
        self.0.insert(
            name,
            Entry {
                asset: asset.clone(),
                files,
            },
        );
        Ok(asset)
    }

    /// Forgets those that no scene has any longer.
    pub fn forget_unused(&mut self) {
        self.0
            .retain(|_, entry| Arc::strong_count(&entry.asset) > 1);
    }
}

impl Seen {
    fn read(path: &Path, files: &SceneFiles) -> io::Result<(Self, Vec<u8>)> {
        let (stamp, bytes) = (files.stamp(path), files.read_large(path)?);
        Ok((
            Self {
                path: path.to_owned(),
                stamp,
                hash: hash_of(&bytes),
            },
            bytes,
        ))
    }

    /// Reads the file only if its stamp leaves a doubt, so that a large model does not slow down
    /// the reload of a shader.
    fn is_current(&mut self, files: &SceneFiles) -> bool {
        if self.stamp.is_some() && self.stamp == files.stamp(&self.path) {
            return true;
        }
        let again = Self::read(&self.path, files)
            .ok()
            .filter(|(again, _)| again.hash == self.hash);
        again.map(|(again, _)| *self = again).is_some()
    }
}

/// The same for equal values, throughout a run.
pub fn hash_of(value: impl Hash) -> u64 {
    BuildHasherDefault::<DefaultHasher>::new().hash_one(value)
}
