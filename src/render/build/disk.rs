//! Bytes that were slow to make, kept on disk by their key from one launch to the next.
//!
//! Nothing here fails: what cannot be read is made again, and what cannot be written is not kept.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, io};

use super::cache::Key;
use crate::gpu::Adapter;
use crate::scene::hash_of;

/// Past this, the entries that were used longest ago go.
const MAX_BYTES: u64 = 1 << 30;
pub const MAX_ENTRY_BYTES: usize = 256 << 20;

/// Small enough to stay in the processor's cache between the checksum and the copy.
const CHUNK_BYTES: usize = 256 << 10;

/// An entry is a CRC-32 of its bytes, and then those.
const CHECKSUM_BYTES: u64 = 4;

#[derive(Clone)]
pub struct Disk {
    folder: PathBuf,
    /// Another build of the program, device or driver might make other bytes.
    maker: u64,
}

/// An open entry. Another process may replace or remove its file meanwhile.
pub struct Entry {
    file: File,
    pub len: usize,
}

impl Disk {
    pub fn open(adapter: &Adapter) -> Option<Self> {
        let program = env::current_exe().and_then(fs::metadata).ok()?;
        let build = (program.len(), program.modified().ok());
        Some(Self {
            folder: crate::folders::cache()?.join("bakes"),
            maker: hash_of((build, &adapter.name, &adapter.driver)),
        })
    }

    pub fn find(&self, key: Key) -> Option<Entry> {
        let file = File::options()
            .read(true)
            .write(true)
            .open(self.path(key))
            .ok()?;
        let len = file.metadata().ok()?.len().checked_sub(CHECKSUM_BYTES)? as usize;
        let _ = file.set_modified(SystemTime::now());
        (len <= MAX_ENTRY_BYTES).then_some(Entry { file, len })
    }

    /// The entry appears whole or not at all, so two processes may do this at once.
    pub fn store(&self, key: Key, bytes: &[u8]) {
        let attempt = || {
            fs::create_dir_all(&self.folder)?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            file.write_all(&crc32fast::hash(bytes).to_le_bytes())?;
            file.write_all(bytes)?;
            file.persist(self.path(key))?;
            self.trim()
        };
        let _ = attempt();
    }

    fn trim(&self) -> io::Result<()> {
        let mut entries = Vec::new();
        for entry in fs::read_dir(&self.folder)?.flatten() {
            if let Ok(metadata) = entry.metadata() {
                entries.push((metadata.modified()?, metadata.len(), entry.path()));
            }
        }
        entries.sort();
        let mut total = 0;
        for (_, bytes, path) in entries.into_iter().rev() {
            total += bytes;
            if total > MAX_BYTES {
                let _ = fs::remove_file(path);
            }
        }
        Ok(())
    }

    fn path(&self, key: Key) -> PathBuf {
        self.folder
            .join(format!("{:016x}", hash_of((self.maker, key))))
    }
}

impl Entry {
    /// It is an error if the entry is damaged, or has another length. `bytes` is only written to,
    /// since reading a GPU's upload memory is slow.
    pub fn read_into(mut self, bytes: &mut [u8]) -> io::Result<()> {
        let (mut stored, mut checksum) = ([0; CHECKSUM_BYTES as usize], crc32fast::Hasher::new());
        self.file.read_exact(&mut stored)?;
        let mut buffer = vec![0; CHUNK_BYTES];
        for chunk in bytes.chunks_mut(CHUNK_BYTES) {
            let read = &mut buffer[..chunk.len()];
            self.file.read_exact(read)?;
            checksum.update(read);
            chunk.copy_from_slice(read);
        }
        match bytes.len() == self.len && checksum.finalize().to_le_bytes() == stored {
            true => Ok(()),
            false => Err(io::ErrorKind::InvalidData.into()),
        }
    }
}
