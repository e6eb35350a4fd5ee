//! Commands in words, noted as they are recorded. Nothing is worked out unless someone listens.

use std::mem;
use std::sync::Arc;

use parking_lot::Mutex;

use crate::profile::Command;

/// Where a recording's commands are noted. By default that is nowhere.
#[derive(Clone, Default)]
pub(super) struct Journal(Option<Arc<Mutex<Pages>>>);

#[derive(Default)]
struct Pages {
    commands: Vec<Command>,
    /// For the next barrier.
    reasons: Vec<String>,
    depth: usize,
}

impl Journal {
    /// One that keeps what it is told.
    pub fn listening() -> Self {
        Self(Some(Arc::default()))
    }

    pub fn into_commands(self) -> Vec<Command> {
        let commands = self.0.map(|pages| mem::take(&mut pages.lock().commands));
        commands.unwrap_or_default()
    }

    pub fn note(&self, call: &'static str, words: impl FnOnce() -> String) {
        self.write(|pages| pages.push(call, words(), Vec::new()));
    }

    /// The commands from here to [`close`](Self::close) belong to this one.
    pub fn open(&self, call: &'static str, words: impl FnOnce() -> String) {
        self.note(call, words);
        self.write(|pages| pages.depth += 1);
    }

    pub fn close(&self, call: &'static str) {
        self.write(|pages| pages.depth -= 1);
        self.note(call, String::new);
    }

    pub fn add_reason(&self, reason: impl FnOnce() -> String) {
        self.write(|pages| pages.reasons.push(reason()));
    }

    /// With the reasons that were added since the last.
    pub fn note_barrier(&self) {
        self.write(|pages| {
            let reasons = mem::take(&mut pages.reasons);
            pages.push("vkCmdPipelineBarrier2", String::new(), reasons);
        });
    }

    fn write(&self, write: impl FnOnce(&mut Pages)) {
        if let Some(pages) = &self.0 {
            write(&mut pages.lock());
        }
    }
}

impl Pages {
    fn push(&mut self, call: &'static str, words: String, reasons: Vec<String>) {
        self.commands.push(Command {
            depth: self.depth,
            call,
            words,
            reasons,
        });
    }
}
