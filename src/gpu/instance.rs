//! The connection to the Vulkan loader, its layers and its drivers.

use std::ffi::{CStr, c_char};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anyhow::{Context, Result, anyhow, bail};
use ash::{ext, khr, vk};
use raw_window_handle::RawDisplayHandle;

use super::validation::{self, Validation};
use super::{MessageLog, loader, messages};

pub(super) const INSTALL_DRIVER: &str = "Install your GPU's Vulkan driver, or Mesa's software one: \
    on Debian and Ubuntu, the packages libvulkan1 and mesa-vulkan-drivers.";

/// What to tell a user who lacks the validation layer.
pub const INSTALL_LAYER: &str = "Install the Vulkan SDK or, on Debian and Ubuntu, the package \
    vulkan-validationlayers.";

static OPEN_INSTANCES: AtomicUsize = AtomicUsize::new(0);

/// Whether any instance has yet to be destroyed, as when work that never ends was left running.
pub fn is_driver_in_use() -> bool {
    OPEN_INSTANCES.load(Ordering::SeqCst) > 0
}

/// A `VkInstance`, with the messenger that hears its validation layer.
pub struct Instance {
    pub(super) entry: ash::Entry,
    pub(super) raw: ash::Instance,
    pub(super) has_debug_utils: bool,
    pub(super) log: Option<Arc<MessageLog>>,
    messenger: vk::DebugUtilsMessengerEXT,
}

/// An installed layer.
pub struct Layer {
    pub name: String,
    pub version: String,
    pub is_validation: bool,
}

impl Instance {
    /// Loads Vulkan. With a `log`, the validation layer is on and reports to it. With a
    /// `display`, the instance can make surfaces there.
    pub fn new(
        log: Option<Arc<MessageLog>>,
        display: Option<RawDisplayHandle>,
    ) -> Result<Arc<Self>> {
        let entry = loader::load()
            .map_err(|error| anyhow!("cannot load Vulkan ({error}). {INSTALL_DRIVER}"))?;
        let validation = log.as_ref().map(|log| log.validation);

        let mut layers = Vec::new();
        let mut offered = extensions_of(&entry, None)?;
        if validation.is_some() {
            if !layers_of(&entry)?.iter().any(|layer| layer.is_validation) {
                bail!("--validate needs the layer VK_LAYER_KHRONOS_validation. {INSTALL_LAYER}");
            }
            layers.push(validation::LAYER.as_ptr());
            offered.extend(extensions_of(&entry, Some(validation::LAYER))?);
        }

        let mut extensions: Vec<*const c_char> = Vec::new();
        let is_offered = |name: &CStr| {
            offered
                .iter()
                .any(|e| e.extension_name_as_c_str() == Ok(name))
        };
        let mut enable_if_offered = |name: &'static CStr| {
            extensions.extend(is_offered(name).then_some(name.as_ptr()));
            is_offered(name)
        };
        // Names and labels serve RenderDoc too, so they are on even without validation.
        let has_debug_utils = enable_if_offered(ext::debug_utils::NAME);
        let has_portability = enable_if_offered(khr::portability_enumeration::NAME);
        // A loader older than this extension refuses its name, and the layer reads the settings
        // whether or not it is enabled.
        let has_layer_settings = validation.is_some() && is_offered(ext::layer_settings::NAME);
        let has_layer_features = validation.is_some()
            && !has_layer_settings
            && enable_if_offered(ext::validation_features::NAME);
        if let Some(display) = display {
            let for_windows = ash_window::enumerate_required_extensions(display)
                .context("Vulkan cannot draw on this kind of display")?;
            extensions.extend(for_windows);
        }

        let application = vk::ApplicationInfo::default()
            .application_name(c"vkmarble")
            .api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default()
            .application_info(&application)
            .enabled_layer_names(&layers)
            .enabled_extension_names(&extensions);
        if has_portability {
            // Without this flag the loader hides MoltenVK.
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }

        let settings = validation
            .map(Validation::layer_settings)
            .unwrap_or_default();
        let mut settings = vk::LayerSettingsCreateInfoEXT::default().settings(&settings);
        if has_layer_settings {
            info = info.push_next(&mut settings);
        }
        let features = validation
            .map(Validation::layer_features)
            .unwrap_or_default();
        let mut features =
            vk::ValidationFeaturesEXT::default().enabled_validation_features(features);
        if has_layer_features {
            info = info.push_next(&mut features);
        }

        // SAFETY: everything that `info` points to lives until the call returns.
        let raw = unsafe { entry.create_instance(&info, None) }.map_err(|error| match error {
            vk::Result::ERROR_LAYER_NOT_PRESENT => {
                anyhow!("the validation layer is listed but does not load. {INSTALL_LAYER}")
            }
            error => anyhow!("no Vulkan driver could be started ({error:?}). {INSTALL_DRIVER}"),
        })?;
        OPEN_INSTANCES.fetch_add(1, Ordering::SeqCst);
        let messenger = vk::DebugUtilsMessengerEXT::null();
        let mut instance = Self {
            entry,
            raw,
            has_debug_utils,
            log,
            messenger,
        };
        if let Some(log) = &instance.log {
            let info = messages::messenger_info(log);
            // SAFETY: the instance holds `log` for as long as the messenger exists.
            instance.messenger = unsafe {
                instance
                    .debug_utils()
                    .create_debug_utils_messenger(&info, None)
            }
            .context("listening to the validation layer")?;
        }
        Ok(Arc::new(instance))
    }

    /// The layers that are installed, whether or not they are on.
    pub fn layers(&self) -> Result<Vec<Layer>> {
        layers_of(&self.entry)
    }

    fn debug_utils(&self) -> ext::debug_utils::Instance {
        ext::debug_utils::Instance::new(&self.entry, &self.raw)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: every child object holds an `Arc` of the instance, so none is left.
        unsafe {
            if self.messenger != vk::DebugUtilsMessengerEXT::null() {
                self.debug_utils()
                    .destroy_debug_utils_messenger(self.messenger, None);
            }
            self.raw.destroy_instance(None);
        }
        OPEN_INSTANCES.fetch_sub(1, Ordering::SeqCst);
    }
}

fn extensions_of(entry: &ash::Entry, layer: Option<&CStr>) -> Result<Vec<vk::ExtensionProperties>> {
    // SAFETY: a query, which has no preconditions.
    unsafe { entry.enumerate_instance_extension_properties(layer) }
        .context("listing Vulkan's extensions")
}

fn layers_of(entry: &ash::Entry) -> Result<Vec<Layer>> {
    // SAFETY: a query, which has no preconditions.
    let layers =
        unsafe { entry.enumerate_instance_layer_properties() }.context("listing layers")?;
    let describe = |layer: &vk::LayerProperties| {
        let name = layer.layer_name_as_c_str().unwrap_or_default();
        Layer {
            name: name.to_string_lossy().into_owned(),
            version: version_text(layer.spec_version),
            is_validation: name == validation::LAYER,
        }
    };
    Ok(layers.iter().map(describe).collect())
}

pub(super) fn version_text(version: u32) -> String {
    let (major, minor) = (
        vk::api_version_major(version),
        vk::api_version_minor(version),
    );
    format!("{major}.{minor}.{}", vk::api_version_patch(version))
}
