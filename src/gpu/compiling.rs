//! The time limit on the driver's own compile, which is far longer than that on running a shader.
//!
//! Most drivers compile when a pipeline is made. Lavapipe does half of it then, and half on the queue
//! at the pipeline's first use. That half is over when the first vertex or invocation reports in.

use std::panic::resume_unwind;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Arc, Weak};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;

use super::trouble::SlowCompile;

/// A compile may take this many times as long as a frame.
const ALLOWANCE: u32 = 12;

/// Time passes in steps of at most this, so that a spell suspended by Ctrl+Z counts as only one.
const LONGEST_STEP: Duration = Duration::from_millis(300);

static WAITED: Mutex<Duration> = Mutex::new(Duration::ZERO);

/// How long this process has waited for drivers to make its pipelines, in all.
pub fn time_in_driver() -> Duration {
    *WAITED.lock()
}

/// A compile that runs on a thread of its own.
pub struct Compiling<T> {
    thread: JoinHandle<Result<T>>,
    /// Closes when the thread ends.
    has_finished: Receiver<()>,
    files: String,
    limit: Duration,
}

impl<T> Compiling<T> {
    /// A driver cannot be interrupted, so past the limit it is left to finish alone.
    pub fn finish(self) -> Result<T> {
        let (start, mut stopwatch) = (Instant::now(), Stopwatch::default());
        while stopwatch.read() <= self.limit {
            if self.has_finished.recv_timeout(LONGEST_STEP) == Err(RecvTimeoutError::Disconnected) {
                *WAITED.lock() += start.elapsed();
                return self
                    .thread
                    .join()
                    .unwrap_or_else(|panic| resume_unwind(panic));
            }
        }
        bail!(SlowCompile {
            files: self.files,
            limit: self.limit,
            holds_queue: false
        })
    }
}

/// What a device knows of its driver's compiles.
pub(super) struct Compiles {
    limit: Duration,
    /// The oldest first. Each ends when its submission is retired.
    first_uses: Mutex<Vec<(Weak<dyn FirstUse>, Stopwatch)>>,
}

/// A place in a submission where a pipeline is bound that has never run.
pub(super) trait FirstUse: Send + Sync {
    /// Whether the queue has reached it, and its shaders have yet to start.
    fn is_compiling(&self) -> bool;

    /// Those of the shaders, for a message.
    fn files(&self) -> String;
}

#[derive(Default)]
struct Stopwatch {
    last_read: Option<Instant>,
    elapsed: Duration,
}

impl Stopwatch {
    /// Starts at the first call.
    fn read(&mut self) -> Duration {
        if let Some(last) = self.last_read.replace(Instant::now()) {
            self.elapsed += last.elapsed().min(LONGEST_STEP);
        }
        self.elapsed
    }
}

impl Compiles {
    pub fn new(timeout: Duration) -> Self {
        Self {
            limit: timeout.saturating_mul(ALLOWANCE),
            first_uses: Mutex::default(),
        }
    }

    pub fn start<T: Send + 'static>(
        &self,
        files: String,
        make: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<Compiling<T>> {
        // A driver's compiler recurses, and expects a main thread's stack.
        const STACK_BYTES: usize = 8 << 20;
        let (finished, has_finished) = mpsc::channel::<()>();
        let thread = thread::Builder::new()
            .name("pipeline".into())
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let _finished = finished;
                make()
            })
            .context("starting a thread for the driver's compile")?;
        Ok(Compiling {
            thread,
            has_finished,
            files,
            limit: self.limit,
        })
    }

    pub fn expect(&self, first_use: &Arc<dyn FirstUse>) {
        let mut all = self.first_uses.lock();
        all.retain(|(old, _)| old.strong_count() > 0);
        all.push((Arc::downgrade(first_use), Stopwatch::default()));
    }

    pub fn is_compiling(&self) -> Result<bool> {
        for (first_use, stopwatch) in self.first_uses.lock().iter_mut() {
            let Some(first_use) = first_use.upgrade().filter(|it| it.is_compiling()) else {
                continue;
            };
            if stopwatch.read() > self.limit {
                bail!(SlowCompile {
                    files: first_use.files(),
                    limit: self.limit,
                    holds_queue: true
                });
            }
            return Ok(true);
        }
        Ok(false)
    }
}
