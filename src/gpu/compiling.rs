//! The time limit on the driver's own compile, which is far longer than that on running a shader.
//!
//! Most drivers compile when a pipeline is made. Lavapipe does half of it then, and half on the queue
//! at the pipeline's first use. That half is over when the first vertex or invocation reports in.

use std::sync::{Arc, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use ash::vk;
use parking_lot::Mutex;

use super::Device;
use super::owned::Owned;
use super::program::Program;

/// A compile may take this many times as long as a frame.
const ALLOWANCE: u32 = 12;

/// Time passes in steps of at most this, so that a spell suspended by Ctrl+Z counts as only one.
const LONGEST_STEP: Duration = Duration::from_millis(300);

/// The driver did not finish compiling in the time allowed.
#[derive(Debug, thiserror::Error)]
#[error(
    "the driver cannot compile {files} within {limit:.1?}. Simplify the shader, or raise --timeout"
)]
pub struct SlowCompile {
    files: String,
    limit: Duration,
    /// The compile goes on, and nothing else on the queue can run.
    pub(super) holds_queue: bool,
}

/// What a device knows of its driver's compiles.
pub(super) struct Compiles {
    limit: Duration,
    /// The oldest first. Each ends when its submission is retired.
    first_uses: Mutex<Vec<Weak<FirstUse>>>,
}

/// A place in a submission where a pipeline is bound that has never run.
pub(super) struct FirstUse {
    program: Arc<Program>,
    /// Set when the queue is done with the earlier passes and dispatches.
    reached: Arc<Owned<vk::Event>>,
    stopwatch: Mutex<Stopwatch>,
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

    /// Runs `make` on a thread. A driver cannot be interrupted, so past the limit it is left to
    /// finish alone.
    pub fn within_limit<T: Send + 'static>(
        &self,
        files: String,
        make: impl FnOnce() -> Result<T> + Send + 'static,
    ) -> Result<T> {
        // A driver's compiler recurses, and expects a main thread's stack.
        const STACK_BYTES: usize = 8 << 20;
        let (finished, has_finished) = mpsc::channel::<()>();
        let worker = thread::Builder::new()
            .name("pipeline".into())
            .stack_size(STACK_BYTES)
            .spawn(move || {
                let _finished = finished;
                make()
            })
            .context("starting a thread for the driver's compile")?;
        let mut stopwatch = Stopwatch::default();
        while stopwatch.read() <= self.limit {
            if has_finished.recv_timeout(LONGEST_STEP) == Err(mpsc::RecvTimeoutError::Disconnected)
            {
                return worker
                    .join()
                    .unwrap_or_else(|panic| std::panic::resume_unwind(panic));
            }
        }
        bail!(SlowCompile {
            files,
            limit: self.limit,
            holds_queue: false
        })
    }
}

impl FirstUse {
    pub fn new(program: &Arc<Program>, reached: &Arc<Owned<vk::Event>>) -> Arc<Self> {
        let first_use = Arc::new(Self {
            program: program.clone(),
            reached: reached.clone(),
            stopwatch: Mutex::default(),
        });
        let mut all = reached.device.compiles.first_uses.lock();
        all.retain(|old| old.strong_count() > 0);
        all.push(Arc::downgrade(&first_use));
        first_use
    }

    fn is_compiling(&self) -> bool {
        // SAFETY: a query on an event of this device.
        let is_reached = unsafe { self.reached.device.raw.get_event_status(self.reached.raw) };
        is_reached == Ok(true) && self.program.is_unstarted()
    }
}

impl Device {
    /// Whether the queue is held up by a compile, and not by a shader. A wait should not count that
    /// time, and should ask often. Past the limit, this is the error [`SlowCompile`].
    pub fn is_compiling(&self) -> Result<bool> {
        let first_uses: Vec<_> = self
            .compiles
            .first_uses
            .lock()
            .iter()
            .filter_map(Weak::upgrade)
            .collect();
        let Some(first_use) = first_uses.iter().find(|it| it.is_compiling()) else {
            return Ok(false);
        };
        let limit = self.compiles.limit;
        if first_use.stopwatch.lock().read() > limit {
            bail!(SlowCompile {
                files: first_use.program.files(),
                limit,
                holds_queue: true
            });
        }
        Ok(true)
    }
}
