//! The images that a window shows, and the semaphores that order their use.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::{khr, vk};

use super::access::Access;
use super::{Adapter, Device, Image, Semaphore, Surface, format};
use crate::texels::{Format, ImageDesc, TexelFormat};

/// When a finished picture reaches the screen.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum PresentMode {
    /// At each refresh, in order (vsync)
    Fifo,
    /// Like fifo, but a late picture is shown at once
    FifoRelaxed,
    /// The newest picture at each refresh
    Mailbox,
    /// At once, with tearing
    Immediate,
}

impl PresentMode {
    /// The modes that `surface` has on `device`.
    pub fn offered(device: &Device, surface: &Surface) -> Result<Vec<Self>> {
        // SAFETY: a query on objects of one instance.
        let offered = unsafe {
            surface
                .calls
                .get_physical_device_surface_present_modes(device.adapter.raw, surface.raw)
        }
        .context("asking for the window's present modes")?;
        let all = <Self as clap::ValueEnum>::value_variants().iter().copied();
        Ok(all.filter(|mode| offered.contains(&mode.raw())).collect())
    }

    fn raw(self) -> vk::PresentModeKHR {
        match self {
            Self::Fifo => vk::PresentModeKHR::FIFO,
            Self::FifoRelaxed => vk::PresentModeKHR::FIFO_RELAXED,
            Self::Mailbox => vk::PresentModeKHR::MAILBOX,
            Self::Immediate => vk::PresentModeKHR::IMMEDIATE,
        }
    }
}

impl std::fmt::Display for PresentMode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        clap::ValueEnum::to_possible_value(self)
            .map_or(Ok(()), |value| f.write_str(value.get_name()))
    }
}

impl Surface {
    /// The format of the window's images. Pictures arrive already encoded to sRGB, so a plain
    /// format serves, and lets the overlay blend as it was designed to.
    pub fn format(&self, adapter: &Adapter) -> Result<Format> {
        // SAFETY: a query on objects of one instance.
        let offered = unsafe {
            self.calls
                .get_physical_device_surface_formats(adapter.raw, self.raw)
        }
        .context("asking for the window's formats")?;
        let is_offered = |format: &Format| {
            offered.contains(&vk::SurfaceFormatKHR {
                format: format::preferred(*format),
                color_space: vk::ColorSpaceKHR::SRGB_NONLINEAR,
            })
        };
        [
            Format::LinearBgra,
            Format::Linear(TexelFormat::Rgba8),
            Format::SrgbBgra,
            Format::SrgbRgba,
        ]
        .into_iter()
        .find(is_offered)
        .context("the window offers no format with eight bits a channel")
    }
}

/// The answer to a request for an image.
pub enum Acquired {
    Image(Slot),
    /// The window system has all the images, as it may while the window is covered.
    NotYet,
}

/// A swapchain image, to draw into and then present.
#[derive(Clone)]
pub struct Slot {
    index: u32,
    pub image: Arc<Image>,
    /// Signal this when the image is drawn. Each image has its own, because only getting the
    /// image back proves that its last presentation is done with the semaphore.
    pub drawn: Arc<Semaphore>,
}

/// A `VkSwapchainKHR`.
pub struct Swapchain {
    slots: Vec<Slot>,
    handle: Arc<Handle>,
    /// The window has changed, and a new swapchain should be made.
    pub is_stale: bool,
}

/// Apart from `Swapchain`, so that each of its images can keep it alive.
struct Handle {
    raw: vk::SwapchainKHR,
    calls: khr::swapchain::Device,
    device: Arc<Device>,
    _surface: Arc<Surface>,
}

impl Swapchain {
    /// A swapchain to replace `old`, or `None` while the window has no area. `window_size` counts
    /// only where the window system leaves the size to us, as Wayland does.
    pub fn new(
        device: &Arc<Device>,
        surface: &Arc<Surface>,
        window_size: [u32; 2],
        mode: PresentMode,
        old: Option<Self>,
    ) -> Result<Option<Self>> {
        let format = surface.format(&device.adapter)?;
        // SAFETY: a query on objects of one instance.
        let can = unsafe {
            surface
                .calls
                .get_physical_device_surface_capabilities(device.adapter.raw, surface.raw)
        }
        .context("asking for the window's size")?;
        let (least, most) = (can.min_image_extent, can.max_image_extent);
        let extent = match can.current_extent.width {
            u32::MAX => vk::Extent2D {
                width: window_size[0].max(least.width).min(most.width),
                height: window_size[1].max(least.height).min(most.height),
            },
            _ => can.current_extent,
        };
        if window_size.contains(&0) || extent.width == 0 || extent.height == 0 {
            return Ok(None);
        }

        let usage = vk::ImageUsageFlags::TRANSFER_DST | vk::ImageUsageFlags::COLOR_ATTACHMENT;
        ensure!(
            can.supported_usage_flags.contains(usage),
            "the window's images cannot be copied to"
        );
        // The lowest bit is OPAQUE, wherever that is offered.
        let alpha = 1 << can.supported_composite_alpha.as_raw().trailing_zeros();
        let most_images = if can.max_image_count == 0 {
            u32::MAX
        } else {
            can.max_image_count
        };
        let info = vk::SwapchainCreateInfoKHR::default()
            .surface(surface.raw)
            .min_image_count(can.min_image_count.max(3).min(most_images))
            .image_format(format::preferred(format))
            .image_color_space(vk::ColorSpaceKHR::SRGB_NONLINEAR)
            .image_extent(extent)
            .image_array_layers(1)
            .image_usage(usage)
            .pre_transform(can.current_transform)
            .composite_alpha(vk::CompositeAlphaFlagsKHR::from_raw(alpha))
            .present_mode(mode.raw())
            .clipped(true)
            .old_swapchain(
                old.as_ref()
                    .map_or_else(vk::SwapchainKHR::null, |old| old.handle.raw),
            );
        let calls = khr::swapchain::Device::new(&device.adapter.instance.raw, &device.raw);
        // SAFETY: every choice in `info` is one that the surface has just offered.
        let raw =
            unsafe { calls.create_swapchain(&info, None) }.context("creating the swapchain")?;
        device.name(raw, "swapchain");
        let handle = Arc::new(Handle {
            raw,
            calls,
            device: device.clone(),
            _surface: surface.clone(),
        });

        // SAFETY: a query on the new swapchain.
        let images = unsafe { handle.calls.get_swapchain_images(raw) }
            .context("listing the swapchain's images")?;
        let desc = ImageDesc::flat([extent.width, extent.height], format);
        let slots = (0..).zip(images).map(|(index, image)| {
            let name = format!("window image {index}");
            device.name(image, &name);
            let image = Arc::new(Image::viewing(
                device,
                &name,
                image,
                desc,
                Access::Present,
                handle.clone(),
            )?);
            Ok(Slot {
                index,
                image,
                drawn: Semaphore::new(device, &name)?,
            })
        });
        Ok(Some(Self {
            slots: slots.collect::<Result<_>>()?,
            handle,
            is_stale: false,
        }))
    }

    pub fn desc(&self) -> ImageDesc {
        self.slots[0].image.desc
    }

    /// Asks for an image, which may be written once `acquired` is signalled.
    pub fn acquire(&mut self, acquired: &Semaphore, limit: Duration) -> Result<Acquired> {
        let (Handle { raw, calls, .. }, limit) = (&*self.handle, limit.as_nanos() as u64);
        // SAFETY: `&mut self` excludes other threads, and callers pass a semaphore that is idle.
        match unsafe { calls.acquire_next_image(*raw, limit, acquired.0.raw, vk::Fence::null()) } {
            Ok((index, is_suboptimal)) => {
                self.is_stale |= is_suboptimal;
                return Ok(Acquired::Image(self.slots[index as usize].clone()));
            }
            Err(vk::Result::TIMEOUT | vk::Result::NOT_READY) => {}
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.is_stale = true,
            Err(error) => return Err(error).context("asking the window for an image"),
        }
        Ok(Acquired::NotYet)
    }

    /// Shows the image of `slot`, once its `drawn` is signalled.
    pub fn present(&mut self, slot: Slot) -> Result<()> {
        let (waits, swapchains, indices) = ([slot.drawn.0.raw], [self.handle.raw], [slot.index]);
        let info = vk::PresentInfoKHR::default()
            .wait_semaphores(&waits)
            .swapchains(&swapchains)
            .image_indices(&indices);
        let device = &self.handle.device;
        let queue = device
            .present_queue
            .as_ref()
            .unwrap_or(&device.queue)
            .lock();
        // SAFETY: the slot came from `acquire`, its drawing is submitted, and the queue is locked.
        match unsafe { self.handle.calls.queue_present(*queue, &info) } {
            Ok(is_suboptimal) => self.is_stale |= is_suboptimal,
            Err(vk::Result::ERROR_OUT_OF_DATE_KHR) => self.is_stale = true,
            Err(error) => return Err(error).context("showing the picture"),
        }
        Ok(())
    }
}

impl Drop for Swapchain {
    fn drop(&mut self) {
        // No fence tells when a presentation is over, so the whole queue has to drain.
        if !self.handle.device.drain() {
            std::mem::forget(std::mem::take(&mut self.slots));
        }
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        // SAFETY: the queue has drained, and no image of the swapchain is held any longer.
        unsafe { self.calls.destroy_swapchain(self.raw, None) }
    }
}
