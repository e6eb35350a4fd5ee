//! Images, each with its view and, if shaders read it, its sampler.

use std::any::Any;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;

use super::memory::{Memory, Tiling, check_size};
use super::owned::Owned;
use super::{Device, format};
use crate::texels::{Format, ImageDesc, Shape, Wrap};

/// What an image is for.
#[derive(Clone, Copy, PartialEq)]
pub enum ImageUse {
    /// The host fills it, and shaders sample it.
    Uploaded(Wrap),
    /// The same with a chain of smaller copies if it is 2D, so that it does not shimmer from afar.
    Mipmapped(Wrap),
    /// A compute shader fills it, and other shaders sample it.
    Computed(Wrap),
    /// A finished picture: drawn or resolved into, then copied.
    Picture,
    /// Multisampled colour, or depth, which matters only during a pass.
    Scratch { samples: u32 },
}

/// A `VkImage`.
pub struct Image {
    // Fields drop in this order: a view before its image.
    pub(super) view: Owned<vk::ImageView>,
    pub(super) sampler: Option<Owned<vk::Sampler>>,
    pub(super) raw: vk::Image,
    /// The handle and its memory, or the swapchain that has them.
    _owner: Arc<dyn Any + Send + Sync>,
    pub(super) mip_levels: u32,
    pub desc: ImageDesc,
}

impl Image {
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        desc: ImageDesc,
        purpose: ImageUse,
    ) -> Result<Arc<Self>> {
        let adapter = &device.adapter;
        let format = format::on_device(desc.format, adapter);
        let can_filter =
            adapter.supports(format, vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR);
        let [width, height, slices] = desc.size;
        let mip_levels = match purpose {
            ImageUse::Mipmapped(_) if can_filter && desc.shape == Shape::D2 => {
                width.max(height).max(1).ilog2() + 1
            }
            _ => 1,
        };
        let samples = match purpose {
            ImageUse::Scratch { samples } => samples,
            _ => 1,
        };
        let (kind, depth, layers, flags) = match desc.shape {
            Shape::D2 => (vk::ImageType::TYPE_2D, 1, 1, vk::ImageCreateFlags::empty()),
            Shape::D3 => (
                vk::ImageType::TYPE_3D,
                slices,
                1,
                vk::ImageCreateFlags::empty(),
            ),
            Shape::Cube => (
                vk::ImageType::TYPE_2D,
                1,
                slices,
                vk::ImageCreateFlags::CUBE_COMPATIBLE,
            ),
        };
        let info = vk::ImageCreateInfo::default()
            .flags(flags)
            .image_type(kind)
            .format(format)
            .extent(vk::Extent3D {
                width,
                height,
                depth,
            })
            .mip_levels(mip_levels)
            .array_layers(layers)
            .samples(vk::SampleCountFlags::from_raw(samples))
            .usage(purpose.usage(desc.format));
        check_size(
            device,
            name,
            (desc.byte_len() as u64).saturating_mul(samples.into()),
        )?;
        check_support(device, name, &info)?;

        // SAFETY: the device has just said that it supports this image.
        let handle = Owned::new(device, name, unsafe {
            device.raw.create_image(&info, None)
        })?;
        // SAFETY: a query on the new image.
        let requirements = unsafe { device.raw.get_image_memory_requirements(handle.raw) };
        let memory = Memory::new(
            device,
            name,
            requirements,
            MemoryLocation::GpuOnly,
            Tiling::Optimal,
        )?;
        let allocation = &memory.allocation;
        // SAFETY: the memory meets the image's requirements, and is dropped after it.
        unsafe {
            device
                .raw
                .bind_image_memory(handle.raw, allocation.memory(), allocation.offset())
        }
        .with_context(|| format!("binding the memory of `{name}`"))?;

        let mut image = Self::viewing(device, name, handle.raw, desc, Arc::new((handle, memory)))?;
        image.mip_levels = mip_levels;
        if let ImageUse::Uploaded(wrap) | ImageUse::Mipmapped(wrap) | ImageUse::Computed(wrap) =
            purpose
        {
            if !can_filter {
                say!(
                    "warning: this device cannot filter `{name}` as {format:?}, so it will look stepped. A 16-bit float format always works"
                );
            }
            image.sampler = Some(sampler(device, name, wrap, can_filter, mip_levels)?);
        }
        Ok(Arc::new(image))
    }

    /// Gives a view to `raw`, which lives as long as `owner` does.
    pub(super) fn viewing(
        device: &Arc<Device>,
        name: &str,
        raw: vk::Image,
        desc: ImageDesc,
        owner: Arc<dyn Any + Send + Sync>,
    ) -> Result<Self> {
        let info = vk::ImageViewCreateInfo::default()
            .image(raw)
            .view_type(match desc.shape {
                Shape::D2 => vk::ImageViewType::TYPE_2D,
                Shape::D3 => vk::ImageViewType::TYPE_3D,
                Shape::Cube => vk::ImageViewType::CUBE,
            })
            .format(format::on_device(desc.format, &device.adapter))
            .components(format::swizzle(desc.format))
            .subresource_range(everything(desc.format));
        // SAFETY: the image has memory, and the view has its shape and format.
        let view = Owned::new(device, name, unsafe {
            device.raw.create_image_view(&info, None)
        })?;
        Ok(Self {
            view,
            sampler: None,
            raw,
            _owner: owner,
            mip_levels: 1,
            desc,
        })
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.desc.size[0], self.desc.size[1]]
    }
}

impl ImageUse {
    fn usage(self, format: Format) -> vk::ImageUsageFlags {
        type Usage = vk::ImageUsageFlags;
        let sampled = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC;
        match self {
            Self::Uploaded(_) | Self::Mipmapped(_) => sampled,
            Self::Computed(_) => sampled | Usage::STORAGE,
            Self::Picture => Usage::COLOR_ATTACHMENT | Usage::TRANSFER_SRC,
            Self::Scratch { .. } if format == Format::Depth => {
                Usage::DEPTH_STENCIL_ATTACHMENT | Usage::TRANSIENT_ATTACHMENT
            }
            Self::Scratch { .. } => Usage::COLOR_ATTACHMENT | Usage::TRANSIENT_ATTACHMENT,
        }
    }
}

/// Every level and layer of an image.
pub(super) fn everything(format: Format) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(match format {
            Format::Depth => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        })
        .level_count(vk::REMAINING_MIP_LEVELS)
        .layer_count(vk::REMAINING_ARRAY_LAYERS)
}

fn check_support(device: &Device, name: &str, info: &vk::ImageCreateInfo) -> Result<()> {
    let adapter = &device.adapter;
    // SAFETY: a query on a device of this instance.
    let supported = unsafe {
        adapter
            .instance
            .raw
            .get_physical_device_image_format_properties(
                adapter.raw,
                info.format,
                info.image_type,
                info.tiling,
                info.usage,
                info.flags,
            )
    };
    let most = supported
        .map_err(|_| {
            anyhow!(
                "the device cannot make `{name}` as {:?}: use another format",
                info.format
            )
        })?
        .max_extent;
    let [wanted, most] =
        [info.extent, most].map(|extent| [extent.width, extent.height, extent.depth]);
    ensure!(
        wanted
            .iter()
            .zip(most)
            .all(|(side, most)| (1..=most).contains(side)),
        "`{name}` is {wanted:?}, and the device takes at most {most:?}: make it smaller"
    );
    Ok(())
}

fn sampler(
    device: &Arc<Device>,
    name: &str,
    wrap: Wrap,
    can_filter: bool,
    mip_levels: u32,
) -> Result<Owned<vk::Sampler>> {
    let filter = if can_filter {
        vk::Filter::LINEAR
    } else {
        vk::Filter::NEAREST
    };
    // A software driver compiles the sampler into the shader, and leaves out what it does not need.
    let between_levels = if mip_levels > 1 {
        vk::SamplerMipmapMode::LINEAR
    } else {
        vk::SamplerMipmapMode::NEAREST
    };
    let address = match wrap {
        Wrap::Repeat => vk::SamplerAddressMode::REPEAT,
        Wrap::Mirror => vk::SamplerAddressMode::MIRRORED_REPEAT,
        Wrap::Clamp => vk::SamplerAddressMode::CLAMP_TO_EDGE,
    };
    let info = vk::SamplerCreateInfo::default()
        .mag_filter(filter)
        .min_filter(filter)
        .mipmap_mode(between_levels)
        .max_lod((mip_levels - 1) as f32)
        .address_mode_u(address)
        .address_mode_v(address)
        .address_mode_w(address);
    // SAFETY: the sampler uses no optional feature.
    Owned::new(device, name, unsafe {
        device.raw.create_sampler(&info, None)
    })
}
