//! The ways in which commands use a buffer or an image.

use ash::vk;

/// One way of using a buffer or an image. It implies pipeline stages, accesses and a layout.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Access {
    /// A swapchain image whose semaphore the submission waits for.
    Acquired,
    CopySource,
    /// Written by a copy, a blit, a clear or an update.
    CopyDestination,
    ColorAttachment,
    DepthAttachment,
    /// Either side of a depth resolve, which Vulkan counts as colour output.
    DepthResolve,
    /// A sampled image, or a storage buffer that is only read.
    ShaderRead,
    /// The storage image or buffer that a shader fills.
    ShaderWrite,
    Uniforms,
    Geometry,
    HostRead,
    Present,
}

impl Access {
    pub fn stages(self) -> vk::PipelineStageFlags2 {
        type Stage = vk::PipelineStageFlags2;
        match self {
            Self::Present => Stage::NONE,
            Self::Acquired | Self::CopySource | Self::CopyDestination => Stage::ALL_TRANSFER,
            Self::ColorAttachment => Stage::COLOR_ATTACHMENT_OUTPUT,
            Self::DepthAttachment => Stage::EARLY_FRAGMENT_TESTS | Stage::LATE_FRAGMENT_TESTS,
            Self::DepthResolve => Self::DepthAttachment.stages() | Self::ColorAttachment.stages(),
            Self::ShaderRead | Self::Uniforms => {
                Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER
            }
            Self::ShaderWrite => Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER,
            Self::Geometry => Stage::VERTEX_INPUT,
            Self::HostRead => Stage::HOST,
        }
    }

    pub fn flags(self) -> vk::AccessFlags2 {
        type Flag = vk::AccessFlags2;
        match self {
            Self::Acquired | Self::Present => Flag::NONE,
            Self::CopySource => Flag::TRANSFER_READ,
            Self::CopyDestination => Flag::TRANSFER_WRITE,
            Self::ColorAttachment => Flag::COLOR_ATTACHMENT_READ | Flag::COLOR_ATTACHMENT_WRITE,
            Self::DepthAttachment => {
                Flag::DEPTH_STENCIL_ATTACHMENT_READ | Flag::DEPTH_STENCIL_ATTACHMENT_WRITE
            }
            Self::DepthResolve => Self::DepthAttachment.flags() | Self::ColorAttachment.flags(),
            Self::ShaderRead => Flag::SHADER_READ,
            Self::ShaderWrite => Flag::SHADER_READ | Flag::SHADER_WRITE,
            Self::Uniforms => Flag::UNIFORM_READ,
            Self::Geometry => Flag::VERTEX_ATTRIBUTE_READ | Flag::INDEX_READ,
            Self::HostRead => Flag::HOST_READ,
        }
    }

    pub fn layout(self) -> vk::ImageLayout {
        type Layout = vk::ImageLayout;
        match self {
            Self::CopySource => Layout::TRANSFER_SRC_OPTIMAL,
            Self::CopyDestination => Layout::TRANSFER_DST_OPTIMAL,
            Self::ColorAttachment => Layout::COLOR_ATTACHMENT_OPTIMAL,
            Self::DepthAttachment | Self::DepthResolve => Layout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL,
            Self::ShaderRead => Layout::SHADER_READ_ONLY_OPTIMAL,
            Self::ShaderWrite => Layout::GENERAL,
            Self::Present => Layout::PRESENT_SRC_KHR,
            Self::Acquired | Self::Uniforms | Self::Geometry | Self::HostRead => Layout::UNDEFINED,
        }
    }

    /// Two reads of the same kind may overlap. Anything else needs a barrier between.
    pub fn can_overlap(self, next: Self) -> bool {
        let writes = matches!(
            self,
            Self::CopyDestination
                | Self::ColorAttachment
                | Self::DepthAttachment
                | Self::DepthResolve
                | Self::ShaderWrite
        );
        self == next && !writes
    }
}
