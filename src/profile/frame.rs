//! What is kept of one frame. All of it has a fixed size, so recording never allocates.

use arrayvec::ArrayVec;

/// Names a frame, so that GPU results which arrive later can find it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct FrameId(pub(super) usize);

/// What the host was blocked on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wait {
    /// The GPU, to finish an earlier frame.
    Fence,
    /// The swapchain, to hand over an image.
    Acquire,
    /// The swapchain, to take an image back.
    Present,
}

/// A named part of a submission, such as a draw.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Span<'a> {
    /// Becomes the series `gpu:NAME`.
    pub name: &'a str,
    /// In ms on the GPU's clock.
    pub start: f64,
    /// In ms. NaN means that the device could not measure it.
    pub duration: f64,
}

/// A stretch of time, and what it was spent on.
#[derive(Clone, Copy, Debug)]
pub(super) struct Slice<T> {
    pub tag: T,
    pub start: f64,
    pub duration: f64,
}

/// The total of any number of slices, and the first `KEPT` of them for the trace.
#[derive(Clone, Debug)]
pub(super) struct Slices<T, const KEPT: usize> {
    /// `None` until something is measured, and for good once any slice is missing.
    pub total: Option<f64>,
    pub has_missing: bool,
    pub kept: ArrayVec<Slice<T>, KEPT>,
}

impl<T, const KEPT: usize> Slices<T, KEPT> {
    pub const EMPTY: Self = Self {
        total: None,
        has_missing: false,
        kept: ArrayVec::new_const(),
    };

    pub fn add(&mut self, tag: T, start: f64, duration: f64) {
        if self.has_missing || duration.is_nan() {
            *self = Self {
                has_missing: true,
                ..Self::EMPTY
            };
            return;
        }
        *self.total.get_or_insert(0.0) += duration;
        if !self.kept.is_full() {
            self.kept.push(Slice {
                tag,
                start,
                duration,
            });
        }
    }
}

const KEPT_WAITS: usize = 6;
const KEPT_SUBMISSIONS: usize = 3;

/// One span name's share of a frame. Each slice is tagged with the index of its submission.
pub(super) type SpanSlices = Slices<usize, KEPT_SUBMISSIONS>;

/// Host times count from the recorder's first frame; `submissions` are on the GPU's clock.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    pub id: FrameId,
    pub start: f64,
    /// Until the next frame's start.
    pub duration: Option<f64>,
    pub cpu: Option<f64>,
    pub waits: Slices<Wait, KEPT_WAITS>,
    /// Each is tagged with the host's time when it was submitted.
    pub submissions: Slices<f64, KEPT_SUBMISSIONS>,
}

impl Frame {
    pub fn new(id: FrameId, start: f64) -> Self {
        Self {
            id,
            start,
            duration: None,
            cpu: None,
            waits: Slices::EMPTY,
            submissions: Slices::EMPTY,
        }
    }

    /// Unknown until the work has ended. After that, a frame without waits truly waited zero.
    pub fn wait(&self) -> Option<f64> {
        self.cpu.map(|_| self.waits.total.unwrap_or(0.0))
    }

    pub fn waited_for(&self, kind: Wait) -> f64 {
        let waits = self.waits.kept.iter().filter(|wait| wait.tag == kind);
        waits.map(|wait| wait.duration).sum()
    }

    pub fn gpu(&self) -> Option<f64> {
        self.submissions.total
    }
}
