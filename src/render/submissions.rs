//! Submissions in flight: the host records one while the GPU runs the other.

use std::time::Duration;

use anyhow::Result;

use super::context::Gpu;
use super::timer::FrameTimer;
use crate::gpu::{Commands, Recording, Stalled};
use crate::profile::{FrameId, Invocations, Wait};

pub const IN_FLIGHT: usize = 2;

pub struct Submissions {
    /// The oldest first, each with the frame that it last recorded.
    slots: [(Commands, Option<FrameId>); IN_FLIGHT],
    /// How long the GPU took over the last submission that it finished, in milliseconds.
    pub last_gpu_time: Option<f64>,
    /// What that submission counted.
    pub last_invocations: Option<Invocations>,
}

impl Submissions {
    pub fn new(gpu: &Gpu, name: &str, timer: &FrameTimer) -> Result<Self> {
        let make = if timer.is_on() {
            Commands::measured
        } else {
            Commands::new
        };
        let slot =
            |index: usize| anyhow::Ok((make(&gpu.device, &format!("{name} {index}"))?, None));
        Ok(Self {
            slots: [slot(0)?, slot(1)?],
            last_gpu_time: None,
            last_invocations: None,
        })
    }

    /// Like `make_room`, but running out of time is no error.
    pub fn has_room(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<bool> {
        self.poll_slot(0, timer, limit)
    }

    /// Waits up to `limit` until the next frame can be recorded.
    pub fn make_room(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<()> {
        if self.has_room(timer, limit)? {
            Ok(())
        } else {
            Err(Stalled(limit).into())
        }
    }

    pub fn begin(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<Recording<'_>> {
        self.make_room(timer, limit)?;
        self.slots.rotate_left(1);
        let [.., (commands, frame)] = &mut self.slots;
        *frame = timer.frame();
        commands.begin(limit)
    }

    /// Waits up to `limit` for each frame in flight, and says whether all are done.
    pub fn poll(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<bool> {
        for slot in 0..IN_FLIGHT {
            if !self.poll_slot(slot, timer, limit)? {
                return Ok(false);
            }
        }
        Ok(true)
    }

    /// Like `poll`, but running out of time is the error [`Stalled`].
    pub fn finish(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<()> {
        if self.poll(timer, limit)? {
            Ok(())
        } else {
            Err(Stalled(limit).into())
        }
    }

    fn poll_slot(&mut self, slot: usize, timer: &mut FrameTimer, limit: Duration) -> Result<bool> {
        let (commands, frame) = &mut self.slots[slot];
        if !commands.is_pending() {
            return Ok(true);
        }
        let is_done = timer.waiting(Wait::Fence, || commands.wait(limit))?;
        if is_done && let Some(measured) = commands.retire()? {
            self.last_gpu_time = Some(measured.whole.duration).filter(|it| !it.is_nan());
            self.last_invocations = measured
                .invocations
                .map(|[vertex, fragment]| Invocations { vertex, fragment });
            if let Some(frame) = *frame {
                timer.absorb(frame, measured);
            }
        }
        Ok(is_done)
    }
}
