//! Feeds a [`Recorder`] as frames are drawn.

use std::time::Instant;

use crate::gpu::Measurements;
use crate::profile::{FrameId, Recorder, Span, Wait};

/// Times frames, or does nothing.
pub struct FrameTimer {
    pub recorder: Recorder,
    is_on: bool,
    frame: Option<FrameId>,
    frame_start: Instant,
}

impl FrameTimer {
    /// Keeps the timings of the last `frames` frames.
    pub fn new(frames: usize) -> Self {
        Self {
            recorder: Recorder::new(frames),
            is_on: true,
            frame: None,
            frame_start: Instant::now(),
        }
    }

    /// A timer whose frames carry no timers.
    pub fn off() -> Self {
        Self {
            is_on: false,
            ..Self::new(1)
        }
    }

    /// Whether it records.
    pub fn is_on(&self) -> bool {
        self.is_on
    }

    /// Starts a frame now, which ends the one before.
    pub fn begin_frame(&mut self) {
        self.frame_start = Instant::now();
        self.frame = self
            .is_on
            .then(|| self.recorder.begin_frame(self.frame_start));
    }

    /// The host has nothing more to do for this frame. Gives the time at which the frame began.
    pub fn end_work(&mut self) -> Instant {
        if self.frame.take().is_some() {
            self.recorder.end_work(Instant::now());
        }
        self.frame_start
    }

    /// No frame follows at once, so the time from now on is not the last frame's.
    pub fn rest(&mut self) {
        self.recorder.close(Instant::now());
    }

    pub(super) fn frame(&self) -> Option<FrameId> {
        self.frame
    }

    /// Counts the time that `block` takes as waiting.
    pub(super) fn waiting<T>(&mut self, kind: Wait, block: impl FnOnce() -> T) -> T {
        let start = Instant::now();
        let result = block();
        if self.frame.is_some() {
            self.recorder.wait(kind, start, Instant::now());
        }
        result
    }

    pub(super) fn absorb(&mut self, frame: FrameId, measured: &Measurements) {
        let spans = measured.spans.iter().map(|(label, span)| Span {
            name: label.as_str(),
            start: span.start,
            duration: span.duration,
        });
        self.recorder.gpu_submission(
            frame,
            measured.submitted,
            measured.whole.start,
            measured.whole.duration,
            spans,
        );
    }
}
