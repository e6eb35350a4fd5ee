//! A thread that the program waits for, but not for ever.

use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::Duration;

use anyhow::{Context, Result};

/// How long to wait for work that cannot be cancelled.
const QUIT_LIMIT: Duration = Duration::from_secs(2);

/// Tells a thread's owner that there is something to receive.
pub type Wake = Arc<dyn Fn() + Send + Sync>;

/// Its drop waits for the thread, which its owner must have told to end.
pub struct Thread {
    /// Closes when the thread ends.
    ended: Receiver<()>,
}

impl Thread {
    pub fn spawn(name: &str, run: impl FnOnce() + Send + 'static) -> Result<Self> {
        let (alive, ended) = mpsc::channel();
        let thread = std::thread::Builder::new().name(name.into());
        let spawned = thread.spawn(move || {
            run();
            drop::<Sender<()>>(alive);
        });
        spawned.with_context(|| format!("starting the {name}'s thread"))?;
        Ok(Self { ended })
    }
}

impl Drop for Thread {
    fn drop(&mut self) {
        let _ = self.ended.recv_timeout(QUIT_LIMIT);
    }
}
