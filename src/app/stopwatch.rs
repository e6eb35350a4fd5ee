//! The GPU time of the scene, before and after its last reload.

use std::collections::VecDeque;

/// The median of this many frames outvotes a first draw, which may include compiling.
const FRAMES: usize = 5;

/// A scene whose frames take this many milliseconds is not drawn again just to be timed.
const SLOW: f64 = 100.0;

/// Times are in milliseconds.
#[derive(Default)]
pub struct Stopwatch {
    pub before: Option<f64>,
    recent: VecDeque<f64>,
    /// Frames to draw yet, although nothing in them changes.
    owed: usize,
}

impl Stopwatch {
    /// The scene has been replaced.
    pub fn lap(&mut self) {
        self.before = self.now().or(self.before);
        self.restart();
    }

    /// The recent frames were of something else.
    pub fn restart(&mut self) {
        self.recent.clear();
        // One more, because a frame's time arrives after it.
        self.owed = FRAMES + 1;
    }

    pub fn record(&mut self, time: f64) {
        if self.recent.len() == FRAMES {
            self.recent.pop_front();
        }
        self.recent.push_back(time);
        if self.recent.len() == FRAMES || self.now().is_some_and(|now| now > SLOW) {
            self.owed = 0;
        }
    }

    /// `None` until there is a frame that is not a first draw.
    pub fn now(&self) -> Option<f64> {
        let mut sorted = [f64::INFINITY; FRAMES];
        sorted
            .iter_mut()
            .zip(&self.recent)
            .for_each(|(slot, time)| *slot = *time);
        sorted.sort_unstable_by(f64::total_cmp);
        (self.recent.len() > 1).then(|| sorted[(self.recent.len() - 1) / 2])
    }

    pub fn wants_frame(&self) -> bool {
        self.owed > 0
    }

    pub fn count_frame(&mut self) {
        self.owed = self.owed.saturating_sub(1);
    }
}
