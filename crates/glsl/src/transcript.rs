//! All that a compile asked of the file system. The same answers would give the same shader.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

use crate::Files;

#[derive(Default)]
pub struct Transcript(Vec<Exchange>);

/// A question, and its answer.
enum Exchange {
    Read(PathBuf, Result<Vec<u8>, io::ErrorKind>),
    Library(String, PathBuf),
    Identity(PathBuf, PathBuf),
}

impl Transcript {
    /// Runs `work` on `files`, and notes what it asks.
    pub fn record<T>(files: &dyn Files, work: impl FnOnce(&dyn Files) -> T) -> (T, Self) {
        let recorder = Recorder {
            files,
            transcript: Mutex::default(),
        };
        let result = work(&recorder);
        (
            result,
            recorder
                .transcript
                .into_inner()
                .expect("a push does not panic"),
        )
    }

    /// Asks every question again, as far as the answers are the same.
    pub fn still_holds(&self, files: &dyn Files) -> bool {
        self.0.iter().all(|exchange| match exchange {
            Exchange::Read(path, bytes) => files.read(path).map_err(|error| error.kind()) == *bytes,
            Exchange::Library(name, path) => files.library(name) == *path,
            Exchange::Identity(path, identity) => files.identity(path) == *identity,
        })
    }
}

struct Recorder<'a> {
    files: &'a dyn Files,
    transcript: Mutex<Transcript>,
}

impl Recorder<'_> {
    fn note(&self, exchange: Exchange) {
        self.transcript
            .lock()
            .expect("a push does not panic")
            .0
            .push(exchange);
    }
}

impl Files for Recorder<'_> {
    fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let bytes = self.files.read(path);
        self.note(Exchange::Read(
            path.to_owned(),
            bytes.as_ref().cloned().map_err(io::Error::kind),
        ));
        bytes
    }

    fn library(&self, name: &str) -> PathBuf {
        let path = self.files.library(name);
        self.note(Exchange::Library(name.to_owned(), path.clone()));
        path
    }

    fn identity(&self, path: &Path) -> PathBuf {
        let identity = self.files.identity(path);
        self.note(Exchange::Identity(path.to_owned(), identity.clone()));
        identity
    }
}
