//! Barriers, written as "this use, then that use".

use std::sync::Arc;

use ash::vk;

use super::image::everything;
use super::{Buffer, Image, Recording};

/// One way of using a buffer or an image. It implies a pipeline stage, an access and a layout.
#[derive(Clone, Copy)]
pub enum Access {
    /// Not used yet.
    Nothing,
    /// A swapchain image whose semaphore the submission waits for.
    Acquired,
    CopySource,
    /// Written by a copy, a blit, a clear or an update.
    CopyDestination,
    ColorAttachment,
    DepthAttachment,
    Sampled,
    ComputeStorage,
    Uniforms,
    Geometry,
    HostRead,
    Present,
}

impl Access {
    pub(super) fn stages(self) -> vk::PipelineStageFlags2 {
        type Stage = vk::PipelineStageFlags2;
        match self {
            Self::Nothing | Self::Present => Stage::NONE,
            Self::Acquired | Self::CopySource | Self::CopyDestination => Stage::ALL_TRANSFER,
            Self::ColorAttachment => Stage::COLOR_ATTACHMENT_OUTPUT,
            Self::DepthAttachment => Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
            Self::Sampled => Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER,
            Self::ComputeStorage => Stage::COMPUTE_SHADER,
            Self::Uniforms => Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER,
            Self::Geometry => Stage::VERTEX_INPUT,
            Self::HostRead => Stage::HOST,
        }
    }

    fn flags(self) -> vk::AccessFlags2 {
        type Flag = vk::AccessFlags2;
        match self {
            Self::Nothing | Self::Acquired | Self::Present => Flag::NONE,
            Self::CopySource => Flag::TRANSFER_READ,
            Self::CopyDestination => Flag::TRANSFER_WRITE,
            Self::ColorAttachment => Flag::COLOR_ATTACHMENT_READ | Flag::COLOR_ATTACHMENT_WRITE,
            Self::DepthAttachment => {
                Flag::DEPTH_STENCIL_ATTACHMENT_READ | Flag::DEPTH_STENCIL_ATTACHMENT_WRITE
            }
            Self::Sampled => Flag::SHADER_READ,
            Self::ComputeStorage => Flag::SHADER_READ | Flag::SHADER_WRITE,
            Self::Uniforms => Flag::UNIFORM_READ,
            Self::Geometry => Flag::VERTEX_ATTRIBUTE_READ | Flag::INDEX_READ,
            Self::HostRead => Flag::HOST_READ,
        }
    }

    pub(super) fn layout(self) -> vk::ImageLayout {
        match self {
            Self::CopySource => vk::ImageLayout::TRANSFER_SRC_OPTIMAL,
            Self::CopyDestination => vk::ImageLayout::TRANSFER_DST_OPTIMAL,
            Self::ColorAttachment => vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL,
            Self::DepthAttachment => vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Self::Sampled => vk::ImageLayout::SHADER_READ_ONLY_OPTIMAL,
            Self::ComputeStorage => vk::ImageLayout::GENERAL,
            Self::Present => vk::ImageLayout::PRESENT_SRC_KHR,
            Self::Nothing | Self::Acquired | Self::Uniforms | Self::Geometry | Self::HostRead => {
                vk::ImageLayout::UNDEFINED
            }
        }
    }
}

impl Recording<'_> {
    /// Makes the use `next` wait for the use `last`, and keeps the image's contents.
    pub fn transition(&mut self, image: &Arc<Image>, last: Access, next: Access) {
        self.image_barrier(image, between(image, last, next));
    }

    /// The same for a use that replaces the contents, which the GPU may then throw away.
    pub fn discard(&mut self, image: &Arc<Image>, last: Access, next: Access) {
        self.image_barrier(
            image,
            between(image, last, next).old_layout(vk::ImageLayout::UNDEFINED),
        );
    }

    pub(super) fn transition_level(
        &mut self,
        image: &Arc<Image>,
        level: u32,
        last: Access,
        next: Access,
    ) {
        let range = everything(image.desc.format)
            .base_mip_level(level)
            .level_count(1);
        self.image_barrier(image, between(image, last, next).subresource_range(range));
    }

    pub(super) fn buffer_barrier(&mut self, buffer: &Arc<Buffer>, last: Access, next: Access) {
        let barriers = [vk::BufferMemoryBarrier2::default()
            .src_stage_mask(last.stages())
            .src_access_mask(last.flags())
            .dst_stage_mask(next.stages())
            .dst_access_mask(next.flags())
            .buffer(self.hold(buffer).handle.raw)
            .size(vk::WHOLE_SIZE)];
        self.barrier(&vk::DependencyInfo::default().buffer_memory_barriers(&barriers));
    }

    fn image_barrier(&mut self, image: &Arc<Image>, barrier: vk::ImageMemoryBarrier2) {
        self.hold(image);
        self.barrier(&vk::DependencyInfo::default().image_memory_barriers(&[barrier]));
    }

    fn barrier(&mut self, dependency: &vk::DependencyInfo) {
        // SAFETY: the buffer is recording, outside a pass, and holds what `dependency` names.
        unsafe { self.device().cmd_pipeline_barrier2(self.raw(), dependency) }
    }
}

fn between(image: &Image, last: Access, next: Access) -> vk::ImageMemoryBarrier2<'static> {
    vk::ImageMemoryBarrier2::default()
        .src_stage_mask(last.stages())
        .src_access_mask(last.flags())
        .old_layout(last.layout())
        .dst_stage_mask(next.stages())
        .dst_access_mask(next.flags())
        .new_layout(next.layout())
        .image(image.raw)
        .subresource_range(everything(image.desc.format))
}
