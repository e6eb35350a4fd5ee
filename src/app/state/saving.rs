//! Moving the user's choices into the manifest, and keeping those that are not there yet.

use std::path::Path;

use anyhow::{Context, Result};

use super::EditorState;
use super::unsaved::{self, UnsavedFile};
use crate::scene::{self, CameraChoices, Choices, SaveAs, Source};

impl EditorState {
    /// Writes the choices to the scene's manifest. With a `folder`, the scene moves there first.
    pub(super) fn save(&mut self, target: SaveAs, folder: Option<&Path>) -> Result<String> {
        let shown = self.shown.as_ref();
        let built = shown
            .context("there is no scene to save yet")?
            .built
            .clone();
        let scene = &built.scene;
        let mut source = match folder {
            Some(folder) => scene.move_to_folder(folder)?,
            None => self.source.clone(),
        };
        let moves = CameraChoices::between(&built.start(&CameraChoices::default()), &self.camera);
        // Another view may be on its way, and the camera is still this one's.
        let choices = Choices {
            view: built.view.clone(),
            ..self.choices.clone()
        };
        scene::save(&source, scene, &choices, &moves, &target)?;
        if let SaveAs::Values = target {
            source.model = None;
            source.environment = None;
            self.opening_camera.1 = CameraChoices::default();
            // The window may have opened with choices, and the file's own look is about to go.
            (self.history).extend_back(|look| look.choices = Choices::default());
            for look in self.history.others_mut() {
                scene.pin(&mut look.choices, &self.choices);
            }
        }
        self.unsaved.edit(|unsaved| {
            unsaved.choices.forget(&self.choices);
            unsaved.model.take_if(|_| source.model.is_none());
            unsaved
                .environment
                .take_if(|_| source.environment.is_none());
        });
        if source != self.source {
            self.without_a_step(|state| {
                state.open(source.clone());
                state.follow_source(source);
            });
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
            self.keep_camera();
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
            self.keep_camera();
            self.unsaved = UnsavedFile::open(&source);
            // A model may have been dropped before its scene was shown.
            self.unsaved
                .edit(|unsaved| unsaved.follow(&Source::default(), &source));
            let unsaved = self.unsaved.contents.under(&Choices::default(), &source);
            let mut with_model = source.clone();
            self.restored = unsaved.restore(&mut self.choices, &mut with_model);
            self.restored_camera = self.restored.as_ref().and_then(|it| it.camera.clone());
            self.kept = self.choices.clone();
            if with_model != source {
                self.open(with_model);
            }
        } else {
            self.unsaved
                .edit(|unsaved| unsaved.follow(&self.source, &source));
        }
        self.source = source;
    }

    /// Undoes what was restored from the last launch.
    pub(super) fn discard_restored(&mut self) {
        let Some(restored) = self.restored.take() else {
            return;
        };
        self.choices.forget(&restored.choices);
        let mut source = self.source.clone();
        source
            .model
            .take_if(|it| Some(&*it) == restored.model.as_ref());
        (source.environment).take_if(|it| Some(&*it) == restored.environment.as_ref());
        source.studio &= self.choices.view.is_some();
        self.follow_source(source);
        self.reset_view();
        // With these choices the scene may never have built.
        self.open(self.source.clone());
    }
}
