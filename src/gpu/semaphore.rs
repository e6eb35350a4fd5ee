//! Semaphores, which order work between a queue and the window system.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::device::Device;
use super::owned::Owned;

/// A binary `VkSemaphore`.
pub struct Semaphore(pub(super) Owned<vk::Semaphore>);

impl Semaphore {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Arc<Self>> {
        // SAFETY: a semaphore has no requirements.
        let created = unsafe { device.raw.create_semaphore(&Default::default(), None) };
        Ok(Arc::new(Self(Owned::new(device, name, created)?)))
    }
}
