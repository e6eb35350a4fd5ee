//! A mistake made on purpose, to show that the validation layer is awake.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use ash::vk;

use super::{Buffer, BufferUse, Commands, Device, Label};

/// Writes one buffer three times with no barrier between, which is two write-after-write hazards.
/// Nothing reads the buffer, so no harm follows.
pub fn plant_hazard(device: &Arc<Device>, limit: Duration) -> Result<()> {
    const NAME: &str = "planted hazard";
    let buffer = Arc::new(Buffer::new(device, NAME, 256, BufferUse::Download)?);
    Commands::new(device, NAME)?.run(&Label::new(NAME), limit, |recording| {
        let buffer = recording.hold(&buffer).handle.raw;
        for value in 0..3 {
            // SAFETY: the buffer is held. The race decides only which value it ends with.
            unsafe {
                recording.device().cmd_fill_buffer(
                    recording.raw(),
                    buffer,
                    0,
                    vk::WHOLE_SIZE,
                    value,
                )
            }
        }
        Ok(())
    })
}
