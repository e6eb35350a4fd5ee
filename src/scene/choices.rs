//! What the user has chosen over a scene's files, and the values that result.

use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};
use vkmarble_glsl::{PUSH_CONSTANT_BYTES, Shader};

use super::{Literal, Moment, Preset, Scene, Value, unknown};
use crate::noise::Volume;

/// Choices from the command line and the overlay. They refer to the scene by names alone, so they
/// survive its reloads, and one that stops fitting waits until it fits again.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Choices {
    pub preset: Option<String>,
    pub view: Option<String>,
    pub values: IndexMap<String, Literal>,
    /// By the name of a Perlin image.
    pub volumes: IndexMap<String, VolumeChoices>,
}

/// The settings of a Perlin image that the user has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct VolumeChoices {
    pub size: Option<[u32; 3]>,
    pub scale: Option<[f64; 3]>,
    pub octaves: Option<u32>,
}

impl Choices {
    /// Takes up each choice in which `new` differs from `old`, and leaves the others.
    pub fn follow(&mut self, old: &Self, new: &Self) {
        if new.preset != old.preset {
            self.preset = new.preset.clone();
        }
        if new.view != old.view {
            self.view = new.view.clone();
        }
        follow_entries(&mut self.values, &old.values, &new.values);
        follow_entries(&mut self.volumes, &old.volumes, &new.volumes);
    }

    /// Drops each choice that is the same in `other`.
    pub fn forget(&mut self, other: &Self) {
        self.preset
            .take_if(|name| other.preset.as_ref() == Some(name));
        self.view.take_if(|name| other.view.as_ref() == Some(name));
        self.values
            .retain(|name, literal| other.values.get(name) != Some(literal));
        self.volumes
            .retain(|name, volume| other.volumes.get(name) != Some(volume));
    }
}

fn follow_entries<T: Clone + PartialEq>(
    own: &mut IndexMap<String, T>,
    old: &IndexMap<String, T>,
    new: &IndexMap<String, T>,
) {
    own.retain(|name, _| new.contains_key(name) || !old.contains_key(name));
    for (name, value) in new {
        if old.get(name) != Some(value) {
            own.insert(name.clone(), value.clone());
        }
    }
}

impl VolumeChoices {
    /// `volume`, changed wherever these say anything.
    pub fn over(&self, volume: Volume) -> Volume {
        Volume {
            size: self.size.unwrap_or(volume.size),
            scale: self.scale.unwrap_or(volume.scale),
            octaves: self.octaves.unwrap_or(volume.octaves),
        }
    }

    /// Takes up each setting in which `new` differs from `old`.
    pub fn follow(&mut self, old: Volume, new: Volume) {
        self.size = (new.size != old.size).then_some(new.size).or(self.size);
        self.scale = (new.scale != old.scale).then_some(new.scale).or(self.scale);
        self.octaves = (new.octaves != old.octaves)
            .then_some(new.octaves)
            .or(self.octaves);
    }
}

/// A choice that does not fit the scene.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct WrongChoice(pub String);

/// A value for each of a scene's parameters, in their order.
#[derive(Clone, Debug, PartialEq)]
pub struct Values(Arc<[Value]>);

impl Deref for Values {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl Scene {
    /// Finds the first choice that does not fit.
    pub fn check(&self, choices: &Choices) -> Result<(), WrongChoice> {
        if let Some(name) = choices
            .preset
            .as_ref()
            .filter(|name| !self.presets.contains_key(*name))
        {
            return Err(WrongChoice(unknown("preset", name, self.presets.keys())));
        }
        if let Some(name) = choices
            .view
            .as_ref()
            .filter(|name| !self.views.contains_key(*name))
        {
            return Err(WrongChoice(unknown("view", name, self.views.keys())));
        }
        for (name, literal) in &choices.values {
            let parameter = self
                .parameters
                .iter()
                .find(|parameter| parameter.name == *name);
            let names = self.parameters.iter().map(|parameter| &parameter.name);
            let parameter =
                parameter.ok_or_else(|| WrongChoice(unknown("parameter", name, names)))?;
            parameter
                .parse(literal)
                .map_err(|error| WrongChoice(error.to_string()))?;
        }
        Ok(())
    }

    /// The chosen preset, if the scene has it.
    pub fn preset(&self, choices: &Choices) -> Option<&Preset> {
        self.presets.get(choices.preset.as_ref()?)
    }

    /// What the preset, and over it the user, say about the Perlin image `name`.
    pub fn volume(&self, name: &str, choices: &Choices) -> VolumeChoices {
        let preset = self.preset(choices);
        let weak = preset.and_then(|preset| preset.volumes.get(name));
        let weak = weak.copied().unwrap_or_default();
        let own = choices.volumes.get(name).copied().unwrap_or_default();
        VolumeChoices {
            size: own.size.or(weak.size),
            scale: own.scale.or(weak.scale),
            octaves: own.octaves.or(weak.octaves),
        }
    }

    /// Weakest first: `@default`, `[values]`, the preset, and the user's own value.
    pub fn values(&self, choices: &Choices) -> Values {
        let preset = self.preset(choices);
        let values = self.parameters.iter().map(|parameter| {
            let own = choices
                .values
                .get(&parameter.name)
                .and_then(|literal| parameter.parse(literal).ok());
            own.or_else(|| preset?.values.get(&parameter.name).copied())
                .unwrap_or(parameter.base())
        });
        Values(values.collect())
    }

    /// The push constants of `shaders`. Members that they never read stay 0, so the bytes change
    /// only when the shaders' result may.
    pub fn push_constants<'a>(
        &self,
        shaders: impl IntoIterator<Item = &'a Arc<Shader>>,
        values: &Values,
        moment: &Moment,
    ) -> [u8; PUSH_CONSTANT_BYTES] {
        let mut bytes = [0; PUSH_CONSTANT_BYTES];
        let members = shaders
            .into_iter()
            .flat_map(|shader| &shader.interface.push_constants);
        for member in members.filter(|member| member.used) {
            let mut all = self.parameters.iter().zip(values.iter());
            let Some((parameter, value)) = all.find(|(parameter, _)| parameter.name == member.name)
            else {
                continue;
            };
            let clock = Value([moment.shader_time().into(); 4]);
            parameter.pack(
                if parameter.is_clock() { &clock } else { value },
                &mut bytes[member.offset as usize..],
            );
        }
        bytes
    }

    /// Whether the parameter `name` is the clock.
    pub fn is_clock(&self, name: &str) -> bool {
        self.parameters
            .iter()
            .any(|parameter| parameter.is_clock() && parameter.name == name)
    }

    /// Whether what `shader` makes changes with the clock.
    pub fn follows_clock(&self, shader: &Shader) -> bool {
        super::frame::reads_clock(shader)
            || shader
                .interface
                .push_constants
                .iter()
                .any(|member| member.used && self.is_clock(&member.name))
    }
}
