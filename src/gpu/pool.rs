//! Command pools, which the device lends and takes back.
//!
//! None is destroyed before its device. A pool whose fence has signalled may legally go at once, but
//! with `--validate=gpu` or `printf`, validation layer 1.4.341 can still read its buffer at the next
//! submission, and crash.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::prelude::VkResult;
use ash::vk;

use super::device::{Device, RawPool};

/// A pool on loan. Drop it only when the GPU is done with its buffer.
pub(super) struct Pool {
    pub raw: RawPool,
    pub device: Arc<Device>,
}

impl Pool {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let spare = device.spare_pools.lock().pop();
        let raw = spare
            .map_or_else(|| RawPool::new(device), Ok)
            .with_context(|| format!("creating the command buffer of `{name}`"))?;
        device.name(raw.pool, name);
        device.name(raw.buffer, name);
        Ok(Self {
            raw,
            device: device.clone(),
        })
    }

    /// Starts its buffer afresh. The GPU must be done with that, and no other thread may use it.
    pub fn begin(&self) -> VkResult<()> {
        let (device, RawPool { pool, buffer }) = (&self.device.raw, self.raw);
        let info = vk::CommandBufferBeginInfo::default()
            .flags(vk::CommandBufferUsageFlags::ONE_TIME_SUBMIT);
        // SAFETY: a pool is lent to one `Commands`, which waits for the GPU before it begins.
        unsafe {
            device.reset_command_pool(pool, vk::CommandPoolResetFlags::empty())?;
            device.begin_command_buffer(buffer, &info)
        }
    }
}

impl Drop for Pool {
    fn drop(&mut self) {
        self.device.spare_pools.lock().push(self.raw);
    }
}

impl RawPool {
    fn new(device: &Device) -> VkResult<Self> {
        let info = vk::CommandPoolCreateInfo::default()
            .flags(vk::CommandPoolCreateFlags::TRANSIENT)
            .queue_family_index(device.family.index);
        // SAFETY: the device has a queue of this family.
        let pool = unsafe { device.raw.create_command_pool(&info, None) }?;
        let info = vk::CommandBufferAllocateInfo::default()
            .command_pool(pool)
            .command_buffer_count(1);
        // SAFETY: nothing else uses the new pool, which frees the buffer when it goes.
        let buffer = unsafe {
            let buffers = device.raw.allocate_command_buffers(&info);
            buffers.inspect_err(|_| device.raw.destroy_command_pool(pool, None))?[0]
        };
        Ok(Self { pool, buffer })
    }
}
