//! The errors that mean that a device is stuck or lost.

use std::time::Duration;

use ash::vk;

/// The GPU did not finish in the time allowed.
#[derive(Debug, thiserror::Error)]
#[error(
    "the GPU cannot finish this within {0:.1?}. A shader may have a loop that never ends; if it is only slow, raise --timeout"
)]
pub struct Stalled(pub Duration);

/// The driver did not finish compiling in the time allowed.
#[derive(Debug, thiserror::Error)]
#[error(
    "the driver cannot compile {files} within {limit:.1?}. Simplify the shader, or raise --timeout"
)]
pub struct SlowCompile {
    pub(super) files: String,
    pub(super) limit: Duration,
    /// The compile goes on, and nothing else on the queue can run.
    pub(super) holds_queue: bool,
}

/// Some drivers give no new device to a process that has lost one.
#[derive(Debug, thiserror::Error)]
#[error("the GPU was lost, and its driver opens no new device")]
pub struct NoNewDevice;

/// Whether the driver gave up on the device, as it does when a shader runs for too long.
pub fn is_device_lost(error: &anyhow::Error) -> bool {
    error.root_cause().downcast_ref() == Some(&vk::Result::ERROR_DEVICE_LOST)
}

/// Whether the device is lost, or busy with work that may never end.
pub fn is_device_trouble(error: &anyhow::Error) -> bool {
    let is_compiling = error
        .downcast_ref()
        .is_some_and(|slow: &SlowCompile| slow.holds_queue);
    is_device_lost(error) || error.is::<Stalled>() || is_compiling
}
