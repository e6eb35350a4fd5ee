//! Vulkan's names for texel formats.

use ash::vk;

use super::Adapter;
use crate::texels::{Format, TexelFormat};

pub(super) fn on_device(format: Format, adapter: &Adapter) -> vk::Format {
    let as_depth = vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT;
    if format == Format::Depth && !adapter.supports(preferred(format), as_depth) {
        // Vulkan promises this one wherever the other is missing.
        return vk::Format::X8_D24_UNORM_PACK32;
    }
    preferred(format)
}

pub(super) fn preferred(format: Format) -> vk::Format {
    match format {
        Format::Linear(format) | Format::Grey(format) => linear(format),
        Format::LinearBgra => vk::Format::B8G8R8A8_UNORM,
        Format::SrgbRgba => vk::Format::R8G8B8A8_SRGB,
        Format::SrgbBgra => vk::Format::B8G8R8A8_SRGB,
        Format::Depth => vk::Format::D32_SFLOAT,
    }
}

/// What a shader finds in each channel.
pub(super) fn swizzle(format: Format) -> vk::ComponentMapping {
    let (plain, red) = (vk::ComponentMapping::default(), vk::ComponentSwizzle::R);
    match format {
        Format::Grey(_) => plain.g(red).b(red),
        _ => plain,
    }
}

fn linear(format: TexelFormat) -> vk::Format {
    match format {
        TexelFormat::R8 => vk::Format::R8_UNORM,
        TexelFormat::Rg8 => vk::Format::R8G8_UNORM,
        TexelFormat::Rgba8 => vk::Format::R8G8B8A8_UNORM,
        TexelFormat::R16 => vk::Format::R16_UNORM,
        TexelFormat::Rg16 => vk::Format::R16G16_UNORM,
        TexelFormat::Rgba16 => vk::Format::R16G16B16A16_UNORM,
        TexelFormat::R16f => vk::Format::R16_SFLOAT,
        TexelFormat::Rg16f => vk::Format::R16G16_SFLOAT,
        TexelFormat::Rgba16f => vk::Format::R16G16B16A16_SFLOAT,
        TexelFormat::R32f => vk::Format::R32_SFLOAT,
        TexelFormat::Rg32f => vk::Format::R32G32_SFLOAT,
        TexelFormat::Rgba32f => vk::Format::R32G32B32A32_SFLOAT,
        TexelFormat::R32ui => vk::Format::R32_UINT,
        TexelFormat::R32i => vk::Format::R32_SINT,
        TexelFormat::Rgba32ui => vk::Format::R32G32B32A32_UINT,
        TexelFormat::Rgba32i => vk::Format::R32G32B32A32_SINT,
    }
}
