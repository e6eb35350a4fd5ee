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
            Self::ShaderRead | Self::ShaderWrite | Self::Uniforms => {
                Stage::VERTEX_SHADER | Stage::FRAGMENT_SHADER | Stage::COMPUTE_SHADER
            }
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
        self == next && !self.writes()
    }

    /// What a barrier from this to `next` orders, and why it must.
    pub fn reason_before(self, next: Self) -> String {
        let hazard = match (self.writes(), next.writes()) {
            (true, false) => "the read must see the write",
            (false, true) => "the write must wait for the read",
            (true, true) => "the writes must land in order",
            (false, false) => "the reads need it in different states",
        };
        format!("{} → {}, since {hazard}", self.in_words(), next.in_words())
    }

    fn writes(self) -> bool {
        matches!(
            self,
            Self::CopyDestination
                | Self::ColorAttachment
                | Self::DepthAttachment
                | Self::DepthResolve
                | Self::ShaderWrite
        )
    }

    fn in_words(self) -> &'static str {
        match self {
            Self::Acquired => "given by the window",
            Self::CopySource => "copied from",
            Self::CopyDestination => "copied to or cleared",
            Self::ColorAttachment => "drawn into",
            Self::DepthAttachment => "depth-tested",
            Self::DepthResolve => "resolved as depth",
            Self::ShaderRead => "read by shaders",
            Self::ShaderWrite => "stored into by a shader",
            Self::Uniforms => "read as uniforms",
            Self::Geometry => "read as vertices",
            Self::HostRead => "read by the host",
            Self::Present => "shown",
        }
    }
}
