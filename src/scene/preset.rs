//! Named looks: values for parameters, and settings for Perlin images.

use indexmap::IndexMap;

use super::choices::VolumeChoices;
use super::parameter::Value;

/// Values for some parameters, by name.
pub type Assignments = IndexMap<String, Value>;

/// The key under which a preset has its images' settings.
pub const IMAGES: &str = "image";

/// A `[preset.NAME]` of the manifest.
#[derive(Clone, Debug, Default)]
pub struct Preset {
    pub values: Assignments,
    /// By the name of a Perlin image.
    pub volumes: IndexMap<String, VolumeChoices>,
}
