//! A window, as Vulkan knows it.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::{khr, vk};
use raw_window_handle::{HasDisplayHandle, HasWindowHandle};

use super::Instance;

/// Any library's window.
pub trait WindowHandles: HasDisplayHandle + HasWindowHandle + Send + Sync {}

impl<T: HasDisplayHandle + HasWindowHandle + Send + Sync> WindowHandles for T {}

/// A `VkSurfaceKHR`.
pub struct Surface {
    pub(super) raw: vk::SurfaceKHR,
    pub(super) calls: khr::surface::Instance,
    _instance: Arc<Instance>,
    _window: Arc<dyn WindowHandles>,
}

impl Surface {
    pub fn new(instance: &Arc<Instance>, window: Arc<dyn WindowHandles>) -> Result<Arc<Self>> {
        // SAFETY: the surface holds the window and the instance, so both outlive it.
        let raw = unsafe { create(instance, &*window) }.context("creating the window's surface")?;
        let calls = khr::surface::Instance::new(&instance.entry, &instance.raw);
        Ok(Arc::new(Self {
            raw,
            calls,
            _instance: instance.clone(),
            _window: window,
        }))
    }

    pub(super) fn is_reachable_from(&self, adapter: vk::PhysicalDevice, family: u32) -> bool {
        // SAFETY: a query on objects of one instance.
        unsafe {
            self.calls
                .get_physical_device_surface_support(adapter, family, self.raw)
        }
        .unwrap_or(false)
    }
}

/// # Safety
/// The window and the instance must outlive the surface.
unsafe fn create(instance: &Instance, window: &dyn WindowHandles) -> Result<vk::SurfaceKHR> {
    let (display, handle) = (
        window.display_handle()?.as_raw(),
        window.window_handle()?.as_raw(),
    );
    // The layer that ash-window makes keeps the scale of the display that the window opened on.
    #[cfg(target_os = "macos")]
    if let raw_window_handle::RawWindowHandle::AppKit(handle) = handle {
        let calls = ash::ext::metal_surface::Instance::new(&instance.entry, &instance.raw);
        // SAFETY: the view is live, and holds its layer.
        return unsafe {
            let layer = raw_window_metal::Layer::from_ns_view(handle.ns_view);
            let info = vk::MetalSurfaceCreateInfoEXT::default().layer(layer.as_ptr().as_ptr());
            Ok(calls.create_metal_surface(&info, None)?)
        };
    }
    // SAFETY: the caller's promise.
    Ok(unsafe {
        ash_window::create_surface(&instance.entry, &instance.raw, display, handle, None)
    }?)
}

impl Drop for Surface {
    fn drop(&mut self) {
        // SAFETY: every swapchain holds an `Arc` of its surface, so none is left.
        unsafe { self.calls.destroy_surface(self.raw, None) }
    }
}
