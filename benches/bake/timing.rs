//! How both sides are timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

pub const TURN: Duration = Duration::from_millis(30);

/// The shortest of as many runs as fit in `budget`. Other load can only make a run longer.
pub fn shortest_run(budget: Duration, mut run: impl FnMut()) -> Duration {
    let began = Instant::now();
    let mut shortest = Duration::MAX;
    loop {
        let start = Instant::now();
        run();
        shortest = shortest.min(start.elapsed());
        if began.elapsed() >= budget {
            return shortest;
        }
    }
}

/// Memory that is already touched, and aligned as a mapped GPU buffer is.
pub struct Buffer<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Clone + From<u8>> Buffer<T> {
    const ALIGN: usize = 64;

    pub fn new(len: usize) -> Self {
        Self {
            storage: vec![T::from(1); len + Self::ALIGN],
            len,
        }
    }

    pub fn get(&mut self) -> &mut [T] {
        let start = self.storage.as_ptr().align_offset(Self::ALIGN);
        black_box(&mut self.storage[start..][..self.len])
    }
}
