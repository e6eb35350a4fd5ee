//! How much memory the images and buffers of a scene's frames may take.

use vkmarble_glsl::{Diagnostic, Diagnostics};

use super::gpu_scene::GpuGroup;
use super::storage::PICTURE;

/// A software driver grants any amount, and the system then kills the program.
const MAX_STATE_BYTES: u64 = 4 << 30;

/// Refuses `groups` if what they write, beside a `picture` of this size, is too much.
pub fn check_budget(groups: &[GpuGroup], picture: [u32; 2]) -> Result<(), Diagnostics> {
    let mut bytes = 0;
    for pass in groups.iter().flat_map(|group| &group.passes) {
        let multisampled = Some(pass.samples()).filter(|&samples| samples > 1);
        for output in pass.outputs.iter().filter(|output| output.name != PICTURE) {
            let copies = output.names().count() as u64 + u64::from(multisampled.unwrap_or(0));
            bytes += copies * output.storage_for(picture).byte_len() as u64;
            if bytes > MAX_STATE_BYTES {
                let message = format!(
                    "with `{}`, the images and buffers that frames fill would take {} MiB, and the limit is {} MiB",
                    output.name,
                    bytes.div_ceil(1 << 20),
                    MAX_STATE_BYTES >> 20
                );
                return Err(Diagnostic::error(&pass.place, message).into());
            }
        }
    }
    Ok(())
}
