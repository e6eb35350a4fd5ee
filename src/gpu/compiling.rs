//! The time limit on the driver's own compile, which is far longer than that on running a shader.
//!
//! Most drivers compile when a pipeline is made. Lavapipe does half of it then, and half on the queue
//! at the pipeline's first use. That half is over when the first vertex or invocation reports in.

use std::sync::{Arc, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail};
use parking_lot::Mutex;

use super::trouble::SlowCompile;

/// A compile may take this many times as long as a frame.
const ALLOWANCE: u32 = 12;

/// Time passes in steps of at most this, so that a spell suspended by Ctrl+Z counts as only one.
const LONGEST_STEP: Duration = Duration::from_millis(300);

/// The time spent making pipelines, and when the last of them was done.
static MAKING_PIPELINES: Mutex<(Duration, Option<Instant>)> = Mutex::new((Duration::ZERO, None));

/// How long drivers have taken to make this process's pipelines, in all. Of those that were made
/// side by side, the overlap counts once.
pub fn time_in_driver() -> Duration {
    MAKING_PIPELINES.lock().0
}

fn count_time_since(start: Instant) {
    let (total, last_end) = &mut *MAKING_PIPELINES.lock();
    let now = Instant::now();
    *total += now - last_end.replace(now).map_or(start, |end| end.max(start));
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
                let start = Instant::now();
                let made = make();
                count_time_since(start);
                made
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
