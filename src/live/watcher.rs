//! Hearing of changes to files, however an editor saves them.
//!
//! Many editors replace a file instead of writing to it, which ends a watch on the file itself. So
//! folders are watched, and their events are filtered by name.

use std::collections::HashSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, mem};

use anyhow::{Context, Result};
use notify::event::{AccessKind, AccessMode, CreateKind, Flag, ModifyKind, RenameMode};
use notify::{
    Event, EventKind, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher as _, WatcherKind,
};
use parking_lot::Mutex;

use crate::scene::is_model;

/// Links that lead to links are followed this far, as a guard against cycles.
const MAX_LINKS: usize = 40;

/// What has happened to a watched file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Change {
    /// It is whole, and can be read now.
    Saved,
    /// It is being written, or is gone: probably the first half of a save.
    Partial,
    /// A model is open for writing, and word will come when it is closed.
    Streaming,
}

/// What the event handler shares with its owner. All paths are absolute, with no link before
/// their last part, since that is how events name them.
#[derive(Default)]
struct Interest {
    /// The files, and the folders and links on the way to them.
    paths: HashSet<PathBuf>,
    /// The same for the load before, which count until this one has named all of its own.
    previous: HashSet<PathBuf>,
    /// A folder may have been replaced, which leaves its watch on the old one.
    folders_changed: bool,
}

pub struct Watcher {
    backend: RecommendedWatcher,
    interest: Arc<Mutex<Interest>>,
    folders: HashSet<PathBuf>,
    /// The files of this load as it names them. It names an include once for each shader.
    added: HashSet<PathBuf>,
}

impl Watcher {
    pub fn new(on_change: impl Fn(Change) + Send + 'static) -> Result<Self> {
        let interest = Arc::<Mutex<Interest>>::default();
        let shared = interest.clone();
        let handler = move |event: notify::Result<Event>| {
            // An error may have ended a watch, so it counts as the need to look at everything again.
            let event =
                event.unwrap_or_else(|_| Event::new(EventKind::Other).set_flag(Flag::Rescan));
            let change = shared.lock().judge(&event);
            if let Some(change) = change {
                on_change(change);
            }
        };
        // Reads are left out, or loading the scene would look like a change to it.
        let config = notify::Config::default()
            .with_event_kinds(EventKindMask::CORE | EventKindMask::ACCESS_CLOSE);
        let backend = RecommendedWatcher::new(handler, config).context("cannot watch files")?;
        Ok(Self {
            backend,
            interest,
            folders: HashSet::new(),
            added: HashSet::new(),
        })
    }

    /// A change gave no event, so a watch may be on a folder that has been moved away.
    pub fn renew(&mut self) {
        self.interest.lock().folders_changed = true;
    }

    /// Starts a new list of files, for one load.
    pub fn begin(&mut self) {
        self.added.clear();
        let mut interest = self.interest.lock();
        interest.previous = mem::take(&mut interest.paths);
        let are_stale = mem::take(&mut interest.folders_changed);
        drop(interest);
        if are_stale {
            self.unwatch_unless(|_| false);
        }
    }

    /// Watches `file`, which need not exist yet. Call it before reading, so that no save can fall
    /// between the two.
    pub fn add(&mut self, file: &Path) -> Result<()> {
        if !self.added.insert(file.to_owned()) {
            return Ok(());
        }
        let mut trail = Trail::default();
        // The folder above the file's own is the one that sees that folder being replaced, and so
        // on for each that a relative path names.
        let levels = if file.is_relative() {
            file.iter().count().max(2)
        } else {
            2
        };
        // The working folder may be gone for now.
        let Ok(file) = std::path::absolute(file) else {
            return Ok(());
        };
        let file = trail.follow(&file);
        self.interest.lock().paths.extend(trail.steps);
        let nearest = file
            .ancestors()
            .skip(1)
            .filter(|folder| folder.is_dir())
            .take(levels);
        for (rank, folder) in nearest
            .chain(trail.links.iter().filter_map(|link| link.parent()))
            .enumerate()
        {
            if !self.folders.contains(folder) {
                match self.backend.watch(folder, RecursiveMode::NonRecursive) {
                    Ok(()) => drop(self.folders.insert(folder.to_owned())),
                    // The others are not the user's to read, perhaps, and matter less.
                    Err(error) if rank == 0 && folder.is_dir() => {
                        return Err(error)
                            .with_context(|| format!("cannot watch {}", folder.display()));
                    }
                    Err(_) => {}
                }
            }
        }
        Ok(())
    }

    /// Forgets the files that this load did not name.
    pub fn end(&mut self) {
        let mut interest = self.interest.lock();
        interest.previous.clear();
        let paths = interest.paths.clone();
        drop(interest);
        self.unwatch_unless(|folder| paths.contains(folder));
    }

    // The backend answers on the thread that runs the handler, so `interest` must not be locked.
    fn unwatch_unless(&mut self, is_wanted: impl Fn(&Path) -> bool) {
        for folder in self.folders.extract_if(|folder| !is_wanted(folder)) {
            // A deleted folder has lost its watch already.
            let _ = self.backend.unwatch(&folder);
        }
    }
}

impl Interest {
    fn judge(&mut self, event: &Event) -> Option<Change> {
        if event.need_rescan() {
            self.folders_changed = true;
            return Some(Change::Partial);
        }
        let path = event
            .paths
            .iter()
            .rfind(|path| self.paths.contains(*path) || self.previous.contains(*path))?;
        let is_above_a_file = self
            .paths
            .iter()
            .chain(&self.previous)
            .any(|other| other.parent() == Some(path));
        // Only inotify says when a writer closes a file. Elsewhere any write to a text may be the
        // last. A model comes in many writes, and half of an OBJ would load.
        let tells_of_closing = RecommendedWatcher::kind() == WatcherKind::Inotify;
        let written = match (is_model(path), tells_of_closing) {
            (true, true) => Change::Streaming,
            (false, false) => Change::Saved,
            _ => Change::Partial,
        };
        let change = match event.kind {
            EventKind::Access(AccessKind::Close(AccessMode::Write)) => Change::Saved,
            EventKind::Access(_) => return None,
            // inotify reports both halves of a rename on their own too.
            EventKind::Modify(ModifyKind::Name(RenameMode::Both)) if tells_of_closing => {
                return None;
            }
            EventKind::Modify(ModifyKind::Name(RenameMode::From)) | EventKind::Remove(_) => {
                Change::Partial
            }
            EventKind::Modify(ModifyKind::Name(_)) | EventKind::Create(CreateKind::Folder) => {
                Change::Saved
            }
            EventKind::Create(_) if path.is_symlink() => Change::Saved,
            // A folder is "modified" by whatever happens to any file in it.
            EventKind::Modify(_) if is_above_a_file => return None,
            EventKind::Modify(ModifyKind::Metadata(_)) => Change::Partial,
            _ => written,
        };
        self.folders_changed |= is_above_a_file;
        Some(change)
    }
}

/// The way to a file, through any symbolic links.
#[derive(Default)]
struct Trail {
    /// Every folder, link and file passed.
    steps: Vec<PathBuf>,
    links: Vec<PathBuf>,
}

impl Trail {
    /// Like `fs::canonicalize`, but it notes the way, and goes on where a part does not exist.
    fn follow(&mut self, path: &Path) -> PathBuf {
        let mut reached = PathBuf::new();
        for part in path {
            if part == ".." {
                reached.pop();
                continue;
            }
            let next = reached.join(part);
            self.steps.push(next.clone());
            reached = match fs::read_link(&next) {
                Ok(target) if self.links.len() < MAX_LINKS => {
                    self.links.push(next);
                    self.follow(&reached.join(target))
                }
                _ => {
                    let real = fs::canonicalize(&next).ok();
                    let spelled = real.and_then(|real| spelled_like(&next, &real));
                    self.steps.extend(spelled.clone());
                    spelled.unwrap_or(next)
                }
            };
        }
        reached
    }
}

/// Where letter case does not matter, events spell a name as the disk does. The root of a `subst`
/// or mapped drive has no name, though its `real` path ends in one.
fn spelled_like(path: &Path, real: &Path) -> Option<PathBuf> {
    let name = path.file_name().and(real.file_name())?;
    Some(path.with_file_name(name))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_takes_the_disks_spelling_and_a_root_gains_none() {
        let spelled = |path: &str, real: &str| spelled_like(path.as_ref(), real.as_ref());
        assert_eq!(spelled("/a/stone", "/b/Stone"), Some("/a/Stone".into()));
        assert_eq!(spelled("/", "/projects/stone"), None);
    }
}
