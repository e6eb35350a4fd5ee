//! Moving the user's choices into the manifest.

use std::path::Path;

use anyhow::{Context, Result};

use super::Session;
use crate::scene::{self, SaveAs};

impl Session {
    /// Writes the choices to the scene's manifest. With a `folder`, the scene moves there first.
    pub fn save(&mut self, target: SaveAs, folder: Option<&Path>) -> Result<()> {
        let scene = &self
            .shown
            .as_ref()
            .context("there is no scene to save yet")?
            .built
            .scene;
        let moved = folder
            .map(|folder| scene.move_to_folder(folder))
            .transpose()?;
        scene::save(
            &moved.as_ref().unwrap_or(&self.source).manifest,
            scene,
            &self.choices,
            &target,
        )?;
        if let Some(source) = moved {
            self.live.open(source.clone());
            self.source = source;
        }
        self.saved = Some((self.choices.clone(), target));
        Ok(())
    }

    /// Lets the file speak for what was saved to it, so that later edits of the file show.
    pub(super) fn forget_saved_choices(&mut self) {
        let Some((saved, target)) = self.saved.take() else {
            return;
        };
        self.choices
            .values
            .retain(|name, literal| saved.values.get(name) != Some(literal));
        self.choices
            .volumes
            .retain(|name, volume| saved.volumes.get(name) != Some(volume));
        if self.choices.preset == saved.preset {
            self.choices.preset = match target {
                SaveAs::Preset(name) => Some(name),
                SaveAs::Values => None,
            };
        }
    }
}
