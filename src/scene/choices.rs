//! What the user has chosen over a scene's files, and the values that result.

use std::ops::Deref;
use std::sync::Arc;

use indexmap::IndexMap;
use vkmarble_glsl::Shader;

use super::{Literal, Moment, Scene, Value, unknown};
use crate::noise::Volume;

/// Choices from the command line and the overlay. They refer to the scene by names alone, so they
/// survive its reloads, and one that stops fitting waits until it fits again.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    pub preset: Option<String>,
    pub view: Option<String>,
    pub values: IndexMap<String, Literal>,
    /// By the name of a Perlin image.
    pub volumes: IndexMap<String, VolumeChoices>,
}

/// The settings of a Perlin image that the user has changed.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct VolumeChoices {
    pub size: Option<[u32; 3]>,
    pub scale: Option<[f64; 3]>,
    pub octaves: Option<u32>,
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

    /// Weakest first: `@default`, `[values]`, the preset, and the user's own value.
    pub fn values(&self, choices: &Choices) -> Values {
        let preset = choices
            .preset
            .as_ref()
            .and_then(|name| self.presets.get(name));
        let values = self.parameters.iter().map(|parameter| {
            let own = choices
                .values
                .get(&parameter.name)
                .and_then(|literal| parameter.parse(literal).ok());
            own.or_else(|| preset?.get(&parameter.name).copied())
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
    ) -> [u8; 128] {
        let mut bytes = [0; 128];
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
