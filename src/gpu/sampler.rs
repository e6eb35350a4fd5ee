//! Samplers: how a shader reads between an image's texels, and beyond its edges.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;

use super::device::Device;
use super::owned::Owned;
use crate::texels::{Filter, Sampling, Wrap};

/// One that `compares` gives 1 where a depth is no farther than the image's, as a shadow map needs.
pub(super) fn new(
    device: &Arc<Device>,
    name: &str,
    sampling: Sampling,
    mip_levels: u32,
    compares: bool,
) -> Result<Owned<vk::Sampler>> {
    let filter = match sampling.filter {
        Filter::Nearest => vk::Filter::NEAREST,
        Filter::Linear | Filter::Mipmap => vk::Filter::LINEAR,
    };
    // A software driver compiles the sampler into the shader, and leaves out what it does not need.
    let between_levels = match mip_levels {
        1 => vk::SamplerMipmapMode::NEAREST,
        _ => vk::SamplerMipmapMode::LINEAR,
    };
    let address = match sampling.wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    };
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(between_levels)
        .max_lod((mip_levels - 1) as f32)
        .compare_enable(compares)
        .compare_op(vk::CompareOp::LESS_OR_EQUAL)
        .address_mode_u(address)
        .address_mode_v(address)
        .address_mode_w(address);
    // SAFETY: the sampler uses no optional feature.
    Owned::new(device, name, unsafe {
        device.raw.create_sampler(&info, None)
    })
}
