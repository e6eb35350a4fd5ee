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
        #[cfg(target_os = "linux")]
        if device.driver.shades_on_cpu {
            ask_for_huge_pages(&allocation);
        }
        Ok(Self {
            allocation,
            device: device.clone(),
        })
    }

    /// For the host to read. The allocator insists on coherent memory, which on recent Intel GPUs
    /// is uncached and far slower to read, so any cached kind goes first.
    pub fn for_reading(
        device: &Arc<Device>,
        name: &str,
        mut requirements: vk::MemoryRequirements,
    ) -> Result<Self> {
        type Flags = vk::MemoryPropertyFlags;
        let adapter = &device.adapter;
        // SAFETY: a query on a device of this instance.
        let offered =
            unsafe { (adapter.instance.raw).get_physical_device_memory_properties(adapter.raw) };
        let types_with = |flags| {
            let types = (0..).zip(offered.memory_types_as_slice());
            let fitting = types.filter(|(_, it)| it.property_flags.contains(flags));
            requirements.memory_type_bits & fitting.fold(0, |bits, (index, _)| bits | 1u32 << index)
        };
        let cached = types_with(Flags::HOST_VISIBLE | Flags::HOST_CACHED);
        let mut location = MemoryLocation::GpuToCpu;
        if cached != 0 && cached & types_with(Flags::HOST_COHERENT) == 0 {
            // An invalidation covers whole atoms, which must be this buffer's own.
            let atom = adapter.limits.non_coherent_atom_size;
            requirements.size = requirements.size.next_multiple_of(atom);
            requirements.alignment = requirements.alignment.max(atom);
            (requirements.memory_type_bits, location) = (cached, MemoryLocation::Unknown);
        }
        Self::new(device, name, requirements, location, Tiling::Linear)
    }

    /// What the GPU has written, or nothing if the host cannot see it.
    pub fn bytes(&self) -> Option<&[u8]> {
        let (allocation, bytes) = (&self.allocation, self.allocation.mapped_slice()?);
        if !(allocation.memory_properties()).contains(vk::MemoryPropertyFlags::HOST_COHERENT) {
            // SAFETY: the memory is mapped, and `for_reading` has aligned the range. The call fails
            // only for want of memory, and then the bytes are stale but still there.
            let _ = unsafe {
                let range = vk::MappedMemoryRange::default()
                    .memory(allocation.memory())
                    .offset(allocation.offset())
                    .size(allocation.size());
                self.device.raw.invalidate_mapped_memory_ranges(&[range])
            };
        }
        Some(bytes)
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

/// A software driver's memory is the process's own, and faulting it in 4 KiB at a time takes longer
/// than filling it.
#[cfg(target_os = "linux")]
fn ask_for_huge_pages(allocation: &Allocation) {
    const HUGE_PAGE: usize = 2 << 20;
    let Some(start) = allocation.mapped_ptr().map(|it| it.as_ptr()) else {
        return;
    };
    let skipped = start.align_offset(HUGE_PAGE);
    let len = (allocation.size() as usize).saturating_sub(skipped) / HUGE_PAGE * HUGE_PAGE;
    if len > 0 {
        // SAFETY: the range is within the mapping, and this advice changes none of its bytes.
        unsafe { libc::madvise(start.byte_add(skipped), len, libc::MADV_HUGEPAGE) };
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
