//! Buffers, on the GPU or mapped for the host.

use std::ffi::c_void;
use std::ptr::NonNull;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;

use super::access::Access;
use super::device::Device;
use super::memory::{Memory, Tiling, check_size};
use super::owned::Owned;

/// What a buffer is for, which decides where it lives.
#[derive(Clone, Copy)]
pub enum BufferUse {
    /// Vertices and indices, copied to the GPU once.
    Geometry,
    /// Vertices and indices that the host writes for each frame.
    StreamedGeometry,
    Uniforms,
    /// A compute shader fills it, and any shader reads it.
    Storage,
    /// A shader's large constants, which the host writes once.
    Tables,
    /// The words in which a shader reports to the host.
    Status,
    /// The host writes it, and the GPU copies from it.
    Upload,
    /// The GPU copies to it, and the host reads it.
    Download,
}

/// A `VkBuffer` with its memory.
pub struct Buffer {
    pub(super) handle: Owned<vk::Buffer>,
    memory: Memory,
    /// Its access between submissions.
    pub(super) rest: Access,
    pub(super) name: String,
    pub size: usize,
}

impl Buffer {
    pub fn new(device: &Arc<Device>, name: &str, size: usize, purpose: BufferUse) -> Result<Self> {
        type Usage = vk::BufferUsageFlags;
        let geometry = Usage::VERTEX_BUFFER | Usage::INDEX_BUFFER;
        let (usage, location) = match purpose {
            BufferUse::Geometry => (geometry | Usage::TRANSFER_DST, MemoryLocation::GpuOnly),
            BufferUse::StreamedGeometry => (geometry, MemoryLocation::CpuToGpu),
            BufferUse::Uniforms => (
                Usage::UNIFORM_BUFFER | Usage::TRANSFER_DST,
                MemoryLocation::GpuOnly,
            ),
            BufferUse::Storage => (
                Usage::STORAGE_BUFFER | Usage::TRANSFER_SRC | Usage::TRANSFER_DST,
                MemoryLocation::GpuOnly,
            ),
            BufferUse::Tables => (Usage::STORAGE_BUFFER, MemoryLocation::CpuToGpu),
            BufferUse::Status => (
                Usage::UNIFORM_BUFFER | Usage::SHADER_DEVICE_ADDRESS,
                MemoryLocation::GpuToCpu,
            ),
            BufferUse::Upload => (Usage::TRANSFER_SRC, MemoryLocation::CpuToGpu),
            BufferUse::Download => (Usage::TRANSFER_DST, MemoryLocation::GpuToCpu),
        };
        let rest = match purpose {
            BufferUse::Geometry | BufferUse::StreamedGeometry => Access::Geometry,
            BufferUse::Uniforms | BufferUse::Status => Access::Uniforms,
            BufferUse::Storage | BufferUse::Tables => Access::ShaderRead,
            BufferUse::Upload => Access::CopySource,
            BufferUse::Download => Access::HostRead,
        };
        Self::check(device, name, size, purpose)?;
        let info = vk::BufferCreateInfo::default()
            .size(size.max(1) as u64)
            .usage(usage);
        // SAFETY: the size is above 0 and within the device's limit.
        let handle = Owned::new(device, name, unsafe {
            device.raw.create_buffer(&info, None)
        })?;
        // SAFETY: a query on the new buffer.
        let requirements = unsafe { device.raw.get_buffer_memory_requirements(handle.raw) };
        let memory = match purpose {
            BufferUse::Download => Memory::for_reading(device, name, requirements)?,
            _ => Memory::new(device, name, requirements, location, Tiling::Linear)?,
        };
        let allocation = &memory.allocation;
        // SAFETY: the memory meets the buffer's requirements, and is dropped after it.
        unsafe {
            device
                .raw
                .bind_buffer_memory(handle.raw, allocation.memory(), allocation.offset())
        }
        .with_context(|| format!("binding the memory of `{name}`"))?;
        Ok(Self {
            handle,
            memory,
            rest,
            name: name.to_owned(),
            size,
        })
    }

    /// Says why the device cannot make such a buffer, if so.
    pub fn check(device: &Device, name: &str, size: usize, purpose: BufferUse) -> Result<()> {
        let most = device.adapter.limits.max_storage_buffer_range as usize;
        ensure!(
            size <= most || !matches!(purpose, BufferUse::Storage),
            "`{name}` takes {} MiB, and this device lets a shader reach only {} MiB of a buffer: lower its `count`",
            size.div_ceil(1 << 20),
            most >> 20
        );
        check_size(device, name, size as u64)
    }

    /// The contents of a buffer that the host can see, or nothing for one that it cannot.
    pub fn bytes(&self) -> &[u8] {
        self.memory.bytes().map_or(&[], |bytes| &bytes[..self.size])
    }

    /// The same for writing. `&mut` proves that no `Commands` hold the buffer. What the host writes is
    /// in coherent memory, and needs no flush.
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        self.memory
            .allocation
            .mapped_slice_mut()
            .map_or(&mut [], |bytes| &mut bytes[..self.size])
    }

    /// Where the host sees it, for contents that the GPU may be changing.
    pub(super) fn mapping(&self) -> Option<NonNull<c_void>> {
        self.memory.allocation.mapped_ptr()
    }

    /// Writes `parts`, one after the other, from the start of a buffer that the host can see.
    pub fn write(&mut self, parts: &[&[u8]]) {
        let mut rest = self.bytes_mut();
        for part in parts {
            let (here, after) = rest.split_at_mut(part.len());
            here.copy_from_slice(part);
            rest = after;
        }
    }
}
