//! Physical devices: what each can do, and which one to use.

use std::convert::Infallible;
use std::ffi::CStr;
use std::str::FromStr;
use std::sync::Arc;
use std::{env, fmt};

use anyhow::{Result, anyhow, bail};
use ash::{khr, vk};

use super::instance::{INSTALL_DRIVER, version_text};
use super::{Instance, Surface};

/// A `VkPhysicalDevice`.
#[derive(Clone)]
pub struct Adapter {
    pub(super) instance: Arc<Instance>,
    pub(super) raw: vk::PhysicalDevice,
    pub(super) limits: vk::PhysicalDeviceLimits,
    pub(super) max_allocation: u64,
    api_version: u32,
    pub index: usize,
    pub name: String,
    pub driver: String,
    pub kind: Kind,
}

/// The kinds of device, best first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    Discrete,
    Integrated,
    Virtual,
    Software,
}

/// A device that the user asked for.
#[derive(Clone, Debug)]
pub enum DeviceChoice {
    Index(usize),
    /// Part of the name, in any letter case.
    Name(String),
}

pub(super) struct QueueFamily {
    pub index: u32,
    pub queue_count: u32,
    pub timestamp_bits: u32,
}

impl Adapter {
    /// Every device, in the loader's order.
    pub fn all(instance: &Arc<Instance>) -> Result<Vec<Self>> {
        // SAFETY: a query on a live instance.
        let found = unsafe { instance.raw.enumerate_physical_devices() }.unwrap_or_default();
        if found.is_empty() {
            bail!("no Vulkan driver found a device. {INSTALL_DRIVER}");
        }
        Ok(found
            .into_iter()
            .enumerate()
            .map(|(index, raw)| Self::new(instance, index, raw))
            .collect())
    }

    /// The best device that will do, among those that match `choice`.
    pub fn choose(
        instance: &Arc<Instance>,
        choice: Option<&DeviceChoice>,
        surface: Option<&Surface>,
    ) -> Result<Self> {
        let all = Self::all(instance)?;
        let mut candidates: Vec<&Self> = all
            .iter()
            .filter(|adapter| choice.is_none_or(|choice| choice.matches(adapter)))
            .collect();
        if let Some(choice) = choice.filter(|_| candidates.is_empty()) {
            let listed: Vec<_> = all
                .iter()
                .map(|a| format!("{}: {}", a.index, a.name))
                .collect();
            bail!(
                "there is no device {choice}. The devices are {}",
                listed.join("; ")
            );
        }
        candidates.sort_by_key(|adapter| adapter.kind);
        let mut refusals = Vec::new();
        for adapter in candidates {
            match adapter.check(surface) {
                Ok(()) => return Ok(adapter.clone()),
                Err(reason) => refusals.push(format!("{}: {reason}", adapter.name)),
            }
        }
        bail!(
            "no device will do ({}). {INSTALL_DRIVER}",
            refusals.join("; ")
        )
    }

    fn new(instance: &Arc<Instance>, index: usize, raw: vk::PhysicalDevice) -> Self {
        // SAFETY: a query on a device of this instance.
        let basic = unsafe { instance.raw.get_physical_device_properties(raw) };
        let mut v11 = vk::PhysicalDeviceVulkan11Properties::default();
        let mut v12 = vk::PhysicalDeviceVulkan12Properties::default();
        if basic.api_version >= vk::API_VERSION_1_2 {
            let mut all = vk::PhysicalDeviceProperties2::default()
                .push_next(&mut v11)
                .push_next(&mut v12);
            // SAFETY: the device's version has both structures.
            unsafe { instance.raw.get_physical_device_properties2(raw, &mut all) };
        }
        let text = |name: Result<&CStr, _>| name.unwrap_or_default().to_string_lossy().into_owned();
        Self {
            instance: instance.clone(),
            raw,
            limits: basic.limits,
            max_allocation: v11.max_memory_allocation_size,
            api_version: basic.api_version,
            index,
            name: text(basic.device_name_as_c_str()),
            driver: format!(
                "{} {}",
                text(v12.driver_name_as_c_str()),
                text(v12.driver_info_as_c_str())
            ),
            kind: match basic.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => Kind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => Kind::Integrated,
                vk::PhysicalDeviceType::CPU => Kind::Software,
                _ => Kind::Virtual,
            },
        }
    }

    /// Says why the device will not do, if so.
    pub fn check(&self, surface: Option<&Surface>) -> Result<()> {
        // Every feature that `Device::new` requires is a mandatory part of Vulkan 1.3.
        if self.api_version < vk::API_VERSION_1_3 {
            let advice = match env::var_os("ENABLE_VULKAN_RENDERDOC_CAPTURE") {
                Some(_) => {
                    "RenderDoc offers no more on a driver without bufferDeviceAddressCaptureReplay"
                }
                None => "update its driver",
            };
            bail!(
                "it has Vulkan {}, and 1.3 is needed: {advice}",
                self.vulkan_version()
            );
        }
        if surface.is_some() && !self.has_extension(khr::swapchain::NAME) {
            bail!("it cannot draw in a window");
        }
        self.queue_family(surface).map(drop)
    }

    pub fn vulkan_version(&self) -> String {
        version_text(self.api_version)
    }

    /// The numbers of samples a pixel that it can draw with, in rising order.
    pub fn sample_counts(&self) -> Vec<u32> {
        let both = self.limits.framebuffer_color_sample_counts
            & self.limits.framebuffer_depth_sample_counts;
        (0..7)
            .map(|bit| 1 << bit)
            .filter(|count| both.as_raw() & count != 0)
            .collect()
    }

    /// Says why a compute shader's workgroup does not fit, if so.
    pub fn check_workgroup(&self, size: [u32; 3], shared_bytes: u32) -> Result<()> {
        let sides = self.limits.max_compute_work_group_size;
        let invocations = self.limits.max_compute_work_group_invocations;
        let product = size
            .iter()
            .fold(1u32, |product, &side| product.saturating_mul(side));
        if product > invocations || size.iter().zip(sides).any(|(&side, most)| side > most) {
            bail!(
                "a workgroup of {size:?} is too large: the device takes {invocations} invocations, and at most {sides:?}"
            );
        }
        let most = self.limits.max_compute_shared_memory_size;
        if shared_bytes > most {
            bail!("{shared_bytes} bytes of shared variables are too many: the device takes {most}");
        }
        Ok(())
    }

    /// Says why a dispatch cannot have this many workgroups along its axes, if so.
    pub fn check_group_count(&self, groups: [u32; 3]) -> Result<()> {
        let most = self.limits.max_compute_work_group_count;
        if (0..3).any(|axis| groups[axis] > most[axis]) {
            bail!(
                "that takes {groups:?} workgroups, and the device runs at most {most:?}: make the shader's `local_size` larger"
            );
        }
        Ok(())
    }

    /// The one queue family that does everything.
    pub(super) fn queue_family(&self, surface: Option<&Surface>) -> Result<QueueFamily> {
        // SAFETY: a query on a device of this instance.
        let families = unsafe {
            self.instance
                .raw
                .get_physical_device_queue_family_properties(self.raw)
        };
        (0..)
            .zip(families)
            .filter(|(_, family)| {
                family
                    .queue_flags
                    .contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
            })
            .find(|&(index, _)| {
                surface.is_none_or(|surface| surface.is_reachable_from(self.raw, index))
            })
            .map(|(index, family)| QueueFamily {
                index,
                queue_count: family.queue_count,
                timestamp_bits: family.timestamp_valid_bits,
            })
            .ok_or_else(|| anyhow!("it has no queue that can draw, compute and present here"))
    }

    pub(super) fn has_extension(&self, name: &CStr) -> bool {
        // SAFETY: a query on a device of this instance.
        let extensions = unsafe {
            self.instance
                .raw
                .enumerate_device_extension_properties(self.raw)
        };
        extensions
            .unwrap_or_default()
            .iter()
            .any(|e| e.extension_name_as_c_str() == Ok(name))
    }

    pub(super) fn supports(&self, format: vk::Format, features: vk::FormatFeatureFlags) -> bool {
        // SAFETY: a query on a device of this instance.
        let properties = unsafe {
            self.instance
                .raw
                .get_physical_device_format_properties(self.raw, format)
        };
        properties.optimal_tiling_features.contains(features)
    }
}

impl DeviceChoice {
    fn matches(&self, adapter: &Adapter) -> bool {
        match self {
            Self::Index(index) => adapter.index == *index,
            Self::Name(part) => adapter.name.to_lowercase().contains(&part.to_lowercase()),
        }
    }
}

impl FromStr for DeviceChoice {
    type Err = Infallible;

    fn from_str(text: &str) -> Result<Self, Infallible> {
        // A number as large as 4090 is part of a name.
        Ok(text.parse::<u8>().map_or_else(
            |_| Self::Name(text.to_owned()),
            |index| Self::Index(index.into()),
        ))
    }
}

impl fmt::Display for DeviceChoice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Index(index) => write!(f, "number {index}"),
            Self::Name(name) => write!(f, "named `{name}`"),
        }
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Discrete => "discrete GPU",
            Self::Integrated => "integrated GPU",
            Self::Virtual => "virtual GPU",
            Self::Software => "software, on the CPU",
        })
    }
}
