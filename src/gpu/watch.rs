//! What a command buffer learns from its shaders: whether they have started, and how their loops ended.

use std::sync::Arc;

use ash::vk;

use super::Device;
use super::compiling::FirstUse;
use super::owned::Owned;
use super::program::{LoopCut, Program};

#[derive(Default)]
pub(super) struct Watch {
    programs: Vec<Arc<Program>>,
    first_uses: Vec<Arc<dyn FirstUse>>,
    /// The marks in this recording. Each is new, since a layer mistakes one that is used again.
    checkpoints: Vec<Arc<Owned<vk::Event>>>,
}

/// A program that has never run, at its place in a submission.
struct Bound {
    program: Arc<Program>,
    /// Set when the queue is done with the earlier passes and dispatches.
    reached: Arc<Owned<vk::Event>>,
}

impl FirstUse for Bound {
    fn is_compiling(&self) -> bool {
        // SAFETY: a query on an event of this device.
        let is_reached = unsafe { self.reached.device.raw.get_event_status(self.reached.raw) };
        is_reached == Ok(true) && self.program.is_unstarted()
    }

    fn files(&self) -> String {
        self.program.files()
    }
}

impl Watch {
    /// Records a mark that shows when the queue has come this far. `commands` is outside a pass.
    pub fn checkpoint(&mut self, device: &Arc<Device>, commands: vk::CommandBuffer) {
        if !device.driver.workarounds.reports_start {
            return;
        }
        // SAFETY: an event has no requirements.
        let event = unsafe { device.raw.create_event(&Default::default(), None) };
        // Without the mark, only the blame for a hang is less sure.
        if let Ok(event) = Owned::new(device, "checkpoint", event) {
            let stage = vk::PipelineStageFlags::BOTTOM_OF_PIPE;
            // SAFETY: the buffer is recording, and the event is kept until it has run.
            unsafe { device.raw.cmd_set_event(commands, event.raw, stage) };
            self.checkpoints.push(event.into());
        }
    }

    pub fn add(&mut self, program: &Arc<Program>) {
        if let Some(reached) = self.checkpoints.last()
            && program.is_unstarted()
        {
            let first_use: Arc<dyn FirstUse> = Arc::new(Bound {
                program: program.clone(),
                reached: reached.clone(),
            });
            reached.device.compiles.expect(&first_use);
            self.first_uses.push(first_use);
        }
        self.programs.push(program.clone());
    }

    /// Called when the submission is done.
    pub fn retire(&mut self) -> Result<(), LoopCut> {
        self.checkpoints.clear();
        self.first_uses.clear();
        let mut outcome = Ok(());
        for program in self.programs.drain(..) {
            outcome = outcome.and(program.retire());
        }
        outcome
    }
}
