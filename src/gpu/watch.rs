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
    first_uses: Vec<Arc<FirstUse>>,
    /// The marks in this recording. Each is new, since a layer mistakes one that is used again.
    checkpoints: Vec<Arc<Owned<vk::Event>>>,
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
            self.first_uses.push(FirstUse::new(program, reached));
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
