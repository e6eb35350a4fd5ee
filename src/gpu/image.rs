//! Images, each with its view and, if shaders read it, its sampler.

use std::any::Any;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow, ensure};
use ash::vk;
use gpu_allocator::MemoryLocation;

use super::access::Access;
use super::device::Device;
use super::memory::{Memory, Tiling, check_size};
use super::owned::Owned;
use super::{format, sampler};
use crate::texels::{Filter, Format, ImageDesc, Sampling, Shape};

/// What an image is for.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum ImageUse {
    Sampled(Sampling, Writer),
    /// A finished picture: drawn or resolved into, then copied.
    Picture,
    /// Multisampled colour, or depth, which matters only during a pass.
    Scratch {
        samples: u32,
    },
}

/// What fills a sampled image.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Writer {
    Copy,
    /// With `imageStore` or atomic functions.
    Stores,
    Draws,
}

/// A `VkImage`.
pub struct Image {
    // Fields drop in this order: a view before its image.
    pub(super) view: Owned<vk::ImageView>,
    /// Of the first mip level alone, if there are several. Shaders and draws write through it.
    top_view: Option<Owned<vk::ImageView>>,
    /// Of an sRGB picture, without the curve.
    pub(super) stored_view: Option<Owned<vk::ImageView>>,
    pub(super) sampler: Option<Owned<vk::Sampler>>,
    /// For a depth image: one that compares.
    pub(super) shadow_sampler: Option<Owned<vk::Sampler>>,
    pub(super) raw: vk::Image,
    /// The handle and its memory, or the swapchain that has them.
    _owner: Arc<dyn Any + Send + Sync>,
    pub(super) mip_levels: u32,
    /// Its access between submissions.
    pub(super) rest: Access,
    pub(super) name: String,
    pub desc: ImageDesc,
}

impl Image {
    /// Its contents are undefined, so the first command with it must replace them all.
    pub fn new(
        device: &Arc<Device>,
        name: &str,
        desc: ImageDesc,
        purpose: ImageUse,
    ) -> Result<Arc<Self>> {
        Self::check(device, name, desc, purpose)?;
        let mut info = create_info(device, desc, purpose);
        // Told which formats its views have, a GPU can still compress it.
        let stored = stored_format(desc, purpose);
        let formats = Vec::from_iter(
            [desc.format]
                .into_iter()
                .chain(stored)
                .map(format::preferred),
        );
        let mut list = vk::ImageFormatListCreateInfo::default().view_formats(&formats);
        if stored.is_some() {
            info = info.push_next(&mut list);
        }
        // SAFETY: the device has just said that it supports this image.
        let handle = Owned::new(device, name, unsafe {
            device.raw.create_image(&info, None)
        })?;
        // SAFETY: a query on the new image.
        let requirements = unsafe { device.raw.get_image_memory_requirements(handle.raw) };
        let location = MemoryLocation::GpuOnly;
        let memory = Memory::new(device, name, requirements, location, Tiling::Optimal)?;
        let allocation = &memory.allocation;
        // SAFETY: the memory meets the image's requirements, and is dropped after it.
        unsafe {
            device
                .raw
                .bind_image_memory(handle.raw, allocation.memory(), allocation.offset())
        }
        .with_context(|| format!("binding the memory of `{name}`"))?;

        let rest = match purpose {
            ImageUse::Sampled(..) => Access::ShaderRead,
            ImageUse::Picture => Access::CopySource,
            ImageUse::Scratch { .. } if desc.format == Format::Depth => Access::DepthAttachment,
            ImageUse::Scratch { .. } => Access::ColorAttachment,
        };
        let raw = handle.raw;
        let mut image = Self::viewing(device, name, raw, desc, rest, Arc::new((handle, memory)))?;
        image.mip_levels = info.mip_levels;
        if info.mip_levels > 1 {
            image.top_view = Some(view(device, name, raw, desc, 1)?);
        }
        if let Some(format) = stored {
            image.stored_view = Some(view(device, name, raw, ImageDesc { format, ..desc }, 1)?);
        }
        if let ImageUse::Sampled(mut sampling, _) = purpose {
            let make = |sampling, compares| {
                sampler::new(device, name, sampling, info.mip_levels, compares)
            };
            // Any device may filter the results of comparisons, even if not the depths themselves.
            let is_depth = desc.format == Format::Depth;
            image.shadow_sampler = is_depth.then(|| make(sampling, true)).transpose()?;
            if sampling.filter != Filter::Nearest && !can_filter(device, desc.format) {
                if !is_depth {
                    say!(
                        "warning: this device cannot filter `{name}` as {:?}, so it will look stepped. A 16-bit float format always works",
                        info.format
                    );
                }
                sampling.filter = Filter::Nearest;
            }
            image.sampler = Some(make(sampling, false)?);
        }
        Ok(Arc::new(image))
    }

    /// Says why the device cannot make such an image, if so.
    pub fn check(device: &Device, name: &str, desc: ImageDesc, purpose: ImageUse) -> Result<()> {
        let (adapter, info) = (&device.adapter, create_info(device, desc, purpose));
        let samples = u64::from(info.samples.as_raw());
        check_size(
            device,
            name,
            (desc.byte_len() as u64).saturating_mul(samples),
        )?;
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
        // The stand-in for 32-bit depth has other bytes, which the host could not read.
        let is_exact = info.format == format::preferred(desc.format)
            || matches!(purpose, ImageUse::Scratch { .. });
        let supported = supported.ok();
        let most = supported
            .filter(|it| is_exact && it.sample_counts.contains(info.samples))
            .ok_or_else(|| {
                anyhow!(
                    "the device cannot make `{name}` as {:?}: use another format",
                    info.format
                )
            })?
            .max_extent;
        let [wanted, mut most] =
            [info.extent, most].map(|extent| [extent.width, extent.height, extent.depth]);
        let limits = &adapter.limits;
        let as_attachment =
            vk::ImageUsageFlags::COLOR_ATTACHMENT | vk::ImageUsageFlags::DEPTH_STENCIL_ATTACHMENT;
        if info.usage.intersects(as_attachment) {
            most[0] = most[0].min(limits.max_framebuffer_width);
            most[1] = most[1].min(limits.max_framebuffer_height);
        }
        ensure!(
            (0..3).all(|axis| (1..=most[axis]).contains(&wanted[axis])),
            "`{name}` is {wanted:?}, and the device takes at most {most:?}: make it smaller"
        );
        Ok(())
    }

    /// Gives a view to `raw`, which lives as long as `owner` does.
    pub(super) fn viewing(
        device: &Arc<Device>,
        name: &str,
        raw: vk::Image,
        desc: ImageDesc,
        rest: Access,
        owner: Arc<dyn Any + Send + Sync>,
    ) -> Result<Self> {
        Ok(Self {
            view: view(device, name, raw, desc, vk::REMAINING_MIP_LEVELS)?,
            top_view: None,
            stored_view: None,
            sampler: None,
            shadow_sampler: None,
            raw,
            _owner: owner,
            mip_levels: 1,
            rest,
            name: name.to_owned(),
            desc,
        })
    }

    /// Width and height.
    pub fn size(&self) -> [u32; 2] {
        [self.desc.size[0], self.desc.size[1]]
    }

    pub(super) fn top_view(&self) -> vk::ImageView {
        self.top_view.as_ref().unwrap_or(&self.view).raw
    }

    /// All its levels and layers.
    pub(super) fn everything(&self) -> vk::ImageSubresourceRange {
        everything(self.desc.format)
    }

    /// All the layers of one mip level.
    pub(super) fn level(&self, level: u32) -> vk::ImageSubresourceLayers {
        vk::ImageSubresourceLayers::default()
            .aspect_mask(self.everything().aspect_mask)
            .mip_level(level)
            .layer_count(layers_of(self.desc))
    }

    /// Of one mip level.
    pub(super) fn extent(&self, level: u32) -> vk::Extent3D {
        extent_of(self.desc, level)
    }
}

/// A volume's slices lie along z, and a cube's are layers.
fn layers_of(desc: ImageDesc) -> u32 {
    match desc.shape {
        Shape::Cube => desc.size[2],
        Shape::D2 | Shape::D3 => 1,
    }
}

fn extent_of(desc: ImageDesc, level: u32) -> vk::Extent3D {
    let [width, height, slices] = desc.size;
    let halved = |side: u32| (side >> level).max(side.min(1));
    vk::Extent3D {
        width: halved(width),
        height: halved(height),
        depth: halved(slices / layers_of(desc)),
    }
}

fn everything(format: Format) -> vk::ImageSubresourceRange {
    vk::ImageSubresourceRange::default()
        .aspect_mask(match format {
            Format::Depth => vk::ImageAspectFlags::DEPTH,
            _ => vk::ImageAspectFlags::COLOR,
        })
        .level_count(vk::REMAINING_MIP_LEVELS)
        .layer_count(vk::REMAINING_ARRAY_LAYERS)
}

fn can_filter(device: &Device, format: Format) -> bool {
    let filter = vk::FormatFeatureFlags::SAMPLED_IMAGE_FILTER_LINEAR;
    (device.adapter).supports(format::on_device(format, &device.adapter), filter)
}

/// The format of its second view, if it has one.
fn stored_format(desc: ImageDesc, purpose: ImageUse) -> Option<Format> {
    desc.format
        .as_stored()
        .filter(|_| purpose == ImageUse::Picture)
}

fn create_info(
    device: &Device,
    desc: ImageDesc,
    purpose: ImageUse,
) -> vk::ImageCreateInfo<'static> {
    type Usage = vk::ImageUsageFlags;
    let attachment = match desc.format {
        Format::Depth => Usage::DEPTH_STENCIL_ATTACHMENT,
        _ => Usage::COLOR_ATTACHMENT,
    };
    let sampled = Usage::SAMPLED | Usage::TRANSFER_DST | Usage::TRANSFER_SRC;
    let (usage, samples) = match purpose {
        ImageUse::Sampled(_, Writer::Copy) => (sampled, 1),
        ImageUse::Sampled(_, Writer::Stores) => (sampled | Usage::STORAGE, 1),
        ImageUse::Sampled(_, Writer::Draws) => (sampled | attachment, 1),
        ImageUse::Picture => (attachment | Usage::TRANSFER_SRC, 1),
        ImageUse::Scratch { samples } => (attachment | Usage::TRANSIENT_ATTACHMENT, samples),
    };
    let extent = extent_of(desc, 0);
    let is_mipmapped = matches!(purpose, ImageUse::Sampled(it, _) if it.filter == Filter::Mipmap);
    let mip_levels = match is_mipmapped && can_filter(device, desc.format) {
        true => {
            extent
                .width
                .max(extent.height)
                .max(extent.depth)
                .max(1)
                .ilog2()
                + 1
        }
        false => 1,
    };
    let (kind, flags) = match desc.shape {
        Shape::D2 if stored_format(desc, purpose).is_some() => {
            (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::MUTABLE_FORMAT)
        }
        Shape::D2 => (vk::ImageType::TYPE_2D, vk::ImageCreateFlags::empty()),
        Shape::D3 => (vk::ImageType::TYPE_3D, vk::ImageCreateFlags::empty()),
        Shape::Cube => (
            vk::ImageType::TYPE_2D,
            vk::ImageCreateFlags::CUBE_COMPATIBLE,
        ),
    };
    vk::ImageCreateInfo::default()
        .flags(flags)
        .image_type(kind)
        .format(format::on_device(desc.format, &device.adapter))
        .extent(extent)
        .mip_levels(mip_levels)
        .array_layers(layers_of(desc))
        .samples(vk::SampleCountFlags::from_raw(samples))
        .usage(usage)
}

fn view(
    device: &Arc<Device>,
    name: &str,
    image: vk::Image,
    desc: ImageDesc,
    levels: u32,
) -> Result<Owned<vk::ImageView>> {
    let info = vk::ImageViewCreateInfo::default()
        .image(image)
        .view_type(match desc.shape {
            Shape::D2 => vk::ImageViewType::TYPE_2D,
            Shape::D3 => vk::ImageViewType::TYPE_3D,
            Shape::Cube => vk::ImageViewType::CUBE,
        })
        .format(format::on_device(desc.format, &device.adapter))
        .components(format::swizzle(desc.format))
        .subresource_range(everything(desc.format).level_count(levels));
    // SAFETY: the image has memory, and the view has its shape and format.
    Owned::new(device, name, unsafe {
        device.raw.create_image_view(&info, None)
    })
}
