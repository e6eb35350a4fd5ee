//! The course of a profiling run: which scene each frame draws, and when to stop.

use std::time::{Duration, Instant};

use anyhow::Result;

use super::{FrameInputs, FrameTimer, GpuScene, Quality, Renderer};
use crate::profile::{MIN_COMPARED_FRAMES, ROUND_FRAMES, Side, side_of};
use crate::scene::{Camera, Moment, Values};

/// Frames that are drawn and not counted. They pay for first draws and cold caches.
const WARM_UP_FRAMES: usize = 2 * ROUND_FRAMES;

/// The clock steps as at this rate, whatever the real one, so that each run draws the same frames.
const CLOCK_RATE: f64 = 60.0;

/// A scene to time.
pub struct Subject {
    pub built: GpuScene,
    pub values: Values,
    pub camera: Camera,
}

/// How long a run goes on after its warm-up.
#[derive(Clone, Copy)]
pub enum Length {
    Frames(usize),
    /// Until this much time has passed, or until [`Length::most_frames`].
    Time(Duration),
}

impl Length {
    /// How many frames a meter needs room for.
    pub fn most_frames(self) -> usize {
        match self {
            Self::Frames(frames) => frames,
            Self::Time(_) => 30_000,
        }
    }
}

/// A profiling run.
pub struct ProfileRun {
    pub subject: Subject,
    /// A second scene, whose frames alternate with the first's.
    pub other: Option<Subject>,
    /// From the first frame's start to the second's.
    pub first_frame: Option<Duration>,
    length: Length,
    start_time: f64,
    drawn: usize,
    since: Instant,
}

impl Subject {
    /// The scene at `moment`, in full quality.
    pub fn inputs(&self, size: [u32; 2], moment: Moment) -> FrameInputs<'_> {
        FrameInputs {
            built: &self.built,
            values: &self.values,
            camera: self.camera,
            moment,
            size,
            quality: Quality::Full,
        }
    }
}

impl ProfileRun {
    /// A run whose clock starts at `start_time` seconds.
    pub fn new(subject: Subject, other: Option<Subject>, length: Length, start_time: f64) -> Self {
        Self {
            subject,
            other,
            first_frame: None,
            length,
            start_time,
            drawn: 0,
            since: Instant::now(),
        }
    }

    /// Begins the next frame on `meter` and says what to draw, or `None` at the end of the run.
    pub fn next_frame(
        &mut self,
        size: [u32; 2],
        timer: &mut FrameTimer,
    ) -> Option<FrameInputs<'_>> {
        match self.drawn {
            0 => self.since = Instant::now(),
            1 => self.first_frame = Some(self.since.elapsed()),
            WARM_UP_FRAMES => {
                timer.recorder.clear();
                self.since = Instant::now();
            }
            _ => {}
        }
        let counted = self.drawn.checked_sub(WARM_UP_FRAMES);
        if counted.is_some_and(|counted| self.is_enough(counted)) {
            timer.rest();
            return None;
        }
        let frame = counted.unwrap_or(self.drawn);
        self.drawn += 1;
        timer.begin_frame();
        let (subject, step) = match &self.other {
            // Both scenes draw the same moment throughout a round.
            Some(other) => (
                if side_of(frame) == Side::Other {
                    other
                } else {
                    &self.subject
                },
                frame / ROUND_FRAMES,
            ),
            None => (&self.subject, frame),
        };
        Some(subject.inputs(
            size,
            Moment::of_frame(step as u32, CLOCK_RATE, self.start_time),
        ))
    }

    /// Draws every frame with no window.
    pub fn run_headless(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        timer: &mut FrameTimer,
    ) -> Result<()> {
        while let Some(inputs) = self.next_frame(size, timer) {
            renderer.draw(&inputs, timer)?;
            // Or the cost of the first draw would show only once the frames in flight ran out.
            if self.drawn == 1 {
                renderer.finish(timer)?;
            }
            timer.end_work();
        }
        renderer.finish(timer)
    }

    fn is_enough(&self, frames: usize) -> bool {
        let is_late = matches!(self.length, Length::Time(time) if self.since.elapsed() >= time);
        frames >= self.length.most_frames()
            || (is_late && frames >= MIN_COMPARED_FRAMES && frames.is_multiple_of(ROUND_FRAMES))
    }
}
