//! The values that a scene's parameters have, with the user's choices.

use std::ops::Deref;
use std::sync::Arc;

use arrayvec::ArrayVec;
use vkmarble_glsl::{LOOSE_UNIFORM_BYTES, Member, PUSH_CONSTANT_BYTES, Shader};

use super::{Choices, Moment, Preset, Scene, Value, VolumeChoices, WrongChoice, unknown};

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
        self.pack(members, values, moment, &mut bytes);
        bytes
    }

    /// The same for the block of a shader's loose uniforms.
    pub fn loose_uniforms(
        &self,
        shader: &Shader,
        values: &Values,
        moment: &Moment,
    ) -> ArrayVec<u8, LOOSE_UNIFORM_BYTES> {
        let members = &shader.interface.loose_uniforms;
        let used = members.iter().rfind(|member| member.used);
        let mut bytes =
            ArrayVec::from_iter((0..used.map_or(0, |last| last.bytes().end)).map(|_| 0));
        self.pack(members.iter(), values, moment, &mut bytes);
        bytes
    }

    fn pack<'a>(
        &self,
        members: impl Iterator<Item = &'a Member>,
        values: &Values,
        moment: &Moment,
        bytes: &mut [u8],
    ) {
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
                .parameters()
                .any(|member| member.used && self.is_clock(&member.name))
    }
}
