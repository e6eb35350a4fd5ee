//! Undo and redo, and whether anything is unsaved.

use std::sync::Arc;

use super::EditorState;
use super::look::Look;
use crate::app::history::History;
use crate::scene::{Choices, Scene};

impl EditorState {
    /// What the user changes from now on is a new step to undo.
    pub fn begin_gesture(&mut self) {
        self.history.begin_gesture();
    }

    pub fn undo(&mut self) {
        self.go_to(History::undo);
    }

    pub fn redo(&mut self) {
        self.go_to(History::redo);
    }

    /// Whether the picture has anything, other than its camera, that the files cannot give.
    pub fn has_unsaved_changes(&self) -> bool {
        let stands_in = self.source.model.is_some() || self.source.environment.is_some();
        let mut scenes = self.shown.iter().map(|shown| &shown.built.scene);
        let is_changed = |scene: &Arc<Scene>| scene.is_changed_by(&self.choices);
        stands_in || (!self.has_just_saved() && scenes.any(is_changed))
    }

    /// Whether the choices are in files that have not loaded yet, as when a shader is broken.
    pub fn has_just_saved(&self) -> bool {
        (self.saved.as_ref()).is_some_and(|(saved, _)| *saved == self.choices)
    }

    pub(super) fn record_step(&mut self) {
        self.history.record(self.look());
    }

    /// Makes a change that is not the user's to undo.
    pub(super) fn without_a_step(&mut self, change: impl FnOnce(&mut Self)) {
        self.record_step();
        change(self);
        self.history.amend(self.look());
    }

    pub(super) fn look(&self) -> Look {
        // A scene that is on its way has no part in this one's history.
        let is_same = self.opened.is_same_scene(&self.source);
        let source = if is_same { &self.opened } else { &self.source };
        Look::of(&self.choices, source)
    }

    fn go_to(&mut self, step: fn(&mut History<Look>) -> Option<Look>) {
        let Some(look) = step(&mut self.history) else {
            return;
        };
        self.choices = Choices {
            view: self.choices.view.take(),
            ..look.choices
        };
        self.change_source(|source| {
            source.model = look.model;
            source.environment = look.environment;
        });
    }
}
