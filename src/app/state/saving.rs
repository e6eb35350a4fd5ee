//! Moving the user's choices into the manifest, and keeping those that are not there yet.

use std::path::{self, Path};

use anyhow::{Context, Result};

use super::EditorState;
use super::unsaved::{self, UnsavedFile};
use crate::scene::{self, Choices, SaveAs, Source, StandIn};

impl EditorState {
    /// Writes the choices to the scene's manifest. With a `folder`, the scene moves there first.
    pub(super) fn save(&mut self, target: SaveAs, folder: Option<&Path>) -> Result<String> {
        let shown = self.shown.as_ref();
        let scene = &shown.context("there is no scene to save yet")?.built.scene;
        let mut source = match folder {
            Some(folder) => scene.move_to_folder(folder)?,
            None => self.source.clone(),
        };
        scene::save(&source, scene, &self.choices, &target)?;
        if let SaveAs::Values = target {
            source.model = None;
        }
        self.unsaved.edit(|unsaved| {
            unsaved.choices.forget(&self.choices);
            unsaved.model.take_if(|_| source.model.is_none());
        });
        if source != self.source {
            self.open(source.clone());
            self.follow_source(source);
        }
        self.restored = None;
        self.saved = Some((self.choices.clone(), target));
        Ok(format!("saved {}", self.source))
    }

    /// Lets the file speak for what was saved to it, so that later edits of the file show.
    pub(super) fn forget_saved_choices(&mut self) {
        let Some((mut saved, target)) = self.saved.take() else {
            return;
        };
        let has_same_preset = self.choices.preset == saved.preset;
        saved.view = None;
        self.choices.forget(&saved);
        if let (SaveAs::Preset(name), true) = (target, has_same_preset) {
            self.choices.preset = Some(name);
        }
    }

    /// Keeps each choice that has changed since the last call, for the next launch.
    pub(super) fn keep_choices(&mut self) {
        if self.choices != self.kept {
            self.unsaved
                .edit(|unsaved| unsaved.choices.follow(&self.kept, &self.choices));
            self.kept = self.choices.clone();
        }
    }

    /// The window now shows `source`: another model, or another scene with unsaved choices of its own.
    pub(super) fn follow_source(&mut self, source: Source) {
        if source == self.source {
            return;
        }
        if self.unsaved.is_kept() && unsaved::file_name(&source) != unsaved::file_name(&self.source)
        {
            self.keep_choices();
            self.unsaved = UnsavedFile::open(&source);
            let unsaved = self.unsaved.contents.under(&Choices::default(), &source);
            let mut with_model = source.clone();
            self.restored = unsaved.restore(&mut self.choices, &mut with_model);
            self.kept = self.choices.clone();
            if with_model != source {
                self.open(with_model);
            }
        }
        if let Some(model) = &source.model {
            let model = path::absolute(&model.path).map(|path| StandIn {
                path,
                ..model.clone()
            });
            self.unsaved.edit(|unsaved| unsaved.model = model.ok());
        }
        self.source = source;
    }

    /// Undoes what was restored from the last launch.
    pub(super) fn discard_restored(&mut self) {
        let Some(restored) = self.restored.take() else {
            return;
        };
        self.choices.forget(&restored.choices);
        if self.source.model == restored.model {
            self.unsaved.edit(|unsaved| unsaved.model = None);
            self.source.model = None;
        }
        // With these choices the scene may never have built.
        self.open(self.source.clone());
    }
}
