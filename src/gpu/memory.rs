//! A piece of device memory that frees itself.

use std::mem;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;
use gpu_allocator::vulkan::{Allocation, AllocationCreateDesc, AllocationScheme};

use super::Device;

/// Buffers and images may not share a page of memory, so the allocator must know which it has.
#[derive(PartialEq)]
pub(super) enum Tiling {
    Linear,
    Optimal,
}

pub(super) struct Memory {
    pub allocation: Allocation,
    device: Arc<Device>,
}

impl Memory {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        requirements: vk::MemoryRequirements,
        location: MemoryLocation,
        tiling: Tiling,
    ) -> Result<Self> {
        check_size(device, name, requirements.size)?;
        let request = AllocationCreateDesc {
            name,
            requirements,
            location,
            linear: tiling == Tiling::Linear,
            allocation_scheme: AllocationScheme::GpuAllocatorManaged,
        };
        let allocation = (device.allocator.lock().allocate(&request)).with_context(|| {
            format!(
                "finding {} MiB of GPU memory for `{name}`",
                requirements.size >> 20
            )
        })?;
        Ok(Self {
            allocation,
            device: device.clone(),
        })
    }
}

impl Drop for Memory {
    fn drop(&mut self) {
        // Freeing fails only for an allocation of another allocator.
        let _ = self
            .device
            .allocator
            .lock()
            .free(mem::take(&mut self.allocation));
    }
}

pub(super) fn check_size(device: &Device, name: &str, bytes: u64) -> Result<()> {
    let most = device.adapter.max_allocation;
    ensure!(
        bytes <= most,
        "`{name}` needs {} MiB in one piece, and the device allows {} MiB: make it smaller",
        bytes.div_ceil(1 << 20),
        most >> 20
    );
    Ok(())
}
