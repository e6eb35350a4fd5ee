//! What the validation layer is asked to check.
//!
//! Current layers read `VK_EXT_layer_settings`, and older ones `VK_EXT_validation_features`, so
//! each mode is spelled in both.

use std::ffi::CStr;

use ash::vk;

pub(super) const LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

/// The checks that `--validate` turns on. Every mode includes the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Validation {
    /// The rules of the API, and synchronization hazards
    Sync,
    /// Also advice on legal but unwise use
    BestPractices,
    /// Also checks inside running shaders
    Gpu,
    /// Also print what shaders pass to debugPrintfEXT
    Printf,
}

impl Validation {
    pub(super) fn layer_features(self) -> &'static [vk::ValidationFeatureEnableEXT] {
        type Feature = vk::ValidationFeatureEnableEXT;
        const SYNC: Feature = Feature::SYNCHRONIZATION_VALIDATION;
        match self {
            Self::Sync => &[SYNC],
            Self::BestPractices => &[SYNC, Feature::BEST_PRACTICES],
            Self::Gpu => &[SYNC, Feature::GPU_ASSISTED],
            Self::Printf => &[SYNC, Feature::DEBUG_PRINTF],
        }
    }

    pub(super) fn layer_settings(self) -> Vec<vk::LayerSettingEXT<'static>> {
        let further = match self {
            Self::Sync => None,
            Self::BestPractices => Some(c"validate_best_practices"),
            Self::Gpu => Some(c"gpuav_enable"),
            Self::Printf => Some(c"printf_enable"),
        };
        let mut settings = vec![
            switch(c"validate_sync", true),
            // Without this, the layer does not count what shaders read and write.
            switch(c"syncval_shader_accesses_heuristic", true),
            // The log groups repeats itself, and needs them all to count them.
            switch(c"enable_message_limit", false),
        ];
        settings.extend(further.map(|name| switch(name, true)));
        settings
    }
}

fn switch(name: &'static CStr, is_on: bool) -> vk::LayerSettingEXT<'static> {
    let value: &'static vk::Bool32 = if is_on { &vk::TRUE } else { &vk::FALSE };
    let mut setting = vk::LayerSettingEXT::default()
        .layer_name(LAYER)
        .setting_name(name)
        .ty(vk::LayerSettingTypeEXT::BOOL32)
        .values(bytemuck::bytes_of(value));
    // ash counts the bytes, where Vulkan wants the values counted.
    setting.value_count = 1;
    setting
}
