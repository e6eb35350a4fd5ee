//! A Vulkan handle that has a name and destroys itself.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::prelude::VkResult;
use ash::vk;

use super::Device;

/// To be destroyed, on a driver that blocks on its queue.
const NEED_AN_IDLE_QUEUE: [vk::ObjectType; 3] = [
    vk::ObjectType::PIPELINE,
    vk::ObjectType::IMAGE_VIEW,
    vk::ObjectType::SAMPLER,
];

/// A handle that its device destroys with one call.
pub(super) trait Destroy: vk::Handle + Copy + Send + 'static {
    /// # Safety
    /// The handle must belong to `device`, and be out of use by both the host and the GPU.
    unsafe fn destroy(self, device: &ash::Device);
}

macro_rules! destroyed_by {
    ($($handle:ident => $call:ident,)*) => {$(
        impl Destroy for vk::$handle {
            unsafe fn destroy(self, device: &ash::Device) {
                // SAFETY: the caller's promise.
                unsafe { device.$call(self, None) }
            }
        }
    )*};
}

destroyed_by! {
    Buffer => destroy_buffer,
    DescriptorPool => destroy_descriptor_pool,
    DescriptorSetLayout => destroy_descriptor_set_layout,
    Event => destroy_event,
    Fence => destroy_fence,
    Image => destroy_image,
    ImageView => destroy_image_view,
    Pipeline => destroy_pipeline,
    PipelineLayout => destroy_pipeline_layout,
    QueryPool => destroy_query_pool,
    Sampler => destroy_sampler,
    Semaphore => destroy_semaphore,
    ShaderModule => destroy_shader_module,
}

pub(super) struct Owned<H: Destroy> {
    pub raw: H,
    pub device: Arc<Device>,
}

impl<H: Destroy> Owned<H> {
    /// Takes over what a `create_*` call on `device` returned.
    pub fn new(device: &Arc<Device>, name: &str, created: VkResult<H>) -> Result<Self> {
        let raw = created.with_context(|| format!("creating the {:?} of `{name}`", H::TYPE))?;
        device.name(raw, name);
        Ok(Self {
            raw,
            device: device.clone(),
        })
    }
}

impl<H: Destroy> Drop for Owned<H> {
    fn drop(&mut self) {
        if self.device.is_abandoned() {
            return;
        }
        let (raw, device) = (self.raw, &self.device);
        // SAFETY: this is the only owner, and `Commands` keeps it alive while the GPU uses it.
        let destroy = move |device: &ash::Device| unsafe { raw.destroy(device) };
        match device.driver.blocks_on_queue && NEED_AN_IDLE_QUEUE.contains(&H::TYPE) {
            true => device.disposal.dispose(&device.raw, Box::new(destroy)),
            false => destroy(&device.raw),
        }
    }
}
