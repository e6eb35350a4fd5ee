//! The course of a profiling run: which scene each frame draws, and when to stop.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::player::Player;
use super::renderer::Renderer;
use crate::profile::{MIN_COMPARED_FRAMES, ROUND_FRAMES, Side, side_of};
use crate::render::timer::FrameTimer;
use crate::scene::Timeline;

/// Frames that are drawn and not counted. They pay for first draws and cold caches.
const WARM_UP_FRAMES: usize = 2 * ROUND_FRAMES;

/// How long a GPU is kept busy before those, for its clocks to rise.
const RAMP: Duration = Duration::from_millis(500);

/// How long a run goes on after its warm-up.
#[derive(Clone, Copy)]
pub enum Length {
    Frames(usize),
    /// Until this much time has passed, or until [`Length::most_frames`].
    Time(Duration),
}

impl Length {
    /// How many frames a timer needs room for.
    pub fn most_frames(self) -> usize {
        match self {
            Self::Frames(frames) => frames,
            Self::Time(_) => 30_000,
        }
    }
}

/// A profiling run.
pub struct ProfileRun {
    pub subject: Player,
    /// A second scene, whose frames alternate with the first's.
    pub other: Option<Player>,
    /// From the first frame's start to its end.
    pub first_frame: Option<Duration>,
    length: Length,
    /// The clock steps evenly, whatever the real rate, so that each run draws the same frames.
    timeline: Timeline,
    drawn: usize,
    is_ramping: bool,
    since: Instant,
}

impl ProfileRun {
    /// A run whose clock starts at `start_time` seconds.
    pub fn new(subject: Player, other: Option<Player>, length: Length, start_time: f64) -> Self {
        Self {
            is_ramping: subject.builder.gpu.device.driver.ramps_clocks,
            subject,
            other,
            first_frame: None,
            length,
            timeline: Timeline::from(start_time),
            drawn: 0,
            since: Instant::now(),
        }
    }

    /// Whether the host makes meshes for each frame, which the GPU's times leave out.
    pub fn has_host_work(&self) -> bool {
        let mut players = self.other.iter().chain([&self.subject]);
        players.any(|player| player.built.meshes_follow_clock)
    }

    /// Begins the next frame on `timer` and submits it, or gives `false` at the end of the run.
    pub fn draw_next(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        timer: &mut FrameTimer,
    ) -> Result<bool> {
        if self.is_ramping
            && self
                .first_frame
                .is_some_and(|first| self.since.elapsed() > first + RAMP)
        {
            // The count of those frames varies, so they must leave no trace in the state.
            self.other
                .iter_mut()
                .chain([&mut self.subject])
                .for_each(Player::rewind);
            (self.is_ramping, self.drawn) = (false, 0);
        }
        let counted = self
            .drawn
            .checked_sub(WARM_UP_FRAMES)
            .filter(|_| !self.is_ramping);
        if counted == Some(0) {
            timer.recorder.clear();
        }
        if self.drawn == 0 || counted == Some(0) {
            self.since = Instant::now();
        }
        if counted.is_some_and(|counted| self.is_enough(counted)) {
            timer.rest();
            renderer
                .finish(timer)
                .with_context(|| self.subject.built.failure())?;
            return Ok(false);
        }
        let frame = counted.unwrap_or(self.drawn);
        // The first frame is timed by itself. In a comparison, a frame in flight would put its wait
        // on the next, which may be the other scene's.
        let runs_alone = self.drawn == 0 || self.other.is_some() || self.has_host_work();
        let (player, index) = match &mut self.other {
            // Each pair of frames has one of each scene, at the same moment.
            Some(other) if side_of(frame) == Side::Other => (other, frame / 2),
            Some(_) => (&mut self.subject, frame / 2),
            None => (&mut self.subject, frame),
        };
        timer.begin_frame();
        player.draw(renderer, size, self.timeline.moment(index as u32), timer)?;
        if runs_alone {
            renderer
                .finish(timer)
                .with_context(|| player.built.failure())?;
        }
        self.first_frame.get_or_insert_with(|| self.since.elapsed());
        self.drawn += 1;
        Ok(true)
    }

    fn is_enough(&self, frames: usize) -> bool {
        let is_late = matches!(self.length, Length::Time(time) if self.since.elapsed() >= time);
        frames >= self.length.most_frames()
            || (is_late && frames >= MIN_COMPARED_FRAMES && frames.is_multiple_of(ROUND_FRAMES))
    }
}
