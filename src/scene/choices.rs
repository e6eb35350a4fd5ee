//! What the user has chosen over a scene's files.

use indexmap::IndexMap;
use serde::{Deserialize, Serialize};

use super::literal::Literal;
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
