//! Stopwatches that the benchmarks share. Times are in milliseconds.

use std::thread;
use std::time::{Duration, Instant};

use crate::support::Window;

/// From `act` until a patch of the model, clear of the overlay, looks different on the X server.
/// The window is 640 × 480.
pub fn time_to_change(window: &Window, act: impl FnOnce()) -> f64 {
    let patch = || window.look_at([392, 332], [16, 16]).unwrap();
    let before = patch();
    time_until(act, || patch() != before)
}

/// From `act` until `is_done`, which is asked every millisecond.
pub fn time_until(act: impl FnOnce(), mut is_done: impl FnMut() -> bool) -> f64 {
    milliseconds(|| {
        let start = Instant::now();
        act();
        while !is_done() {
            assert!(
                start.elapsed() < Duration::from_secs(60),
                "nothing happened"
            );
            thread::sleep(Duration::from_millis(1));
        }
    })
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64() * 1e3
}

/// By nearest rank.
pub fn percentile(times: &[f64], percent: usize) -> f64 {
    let mut sorted = times.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted[(times.len() * percent).div_ceil(100) - 1]
}
