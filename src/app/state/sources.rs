//! The choices that take a new load: other files, another shape, and the studio's view.

use std::path::Path;
use std::time::Instant;

use super::EditorState;
use crate::scene::{Form, STUDIO_VIEW, Source, StandIn, is_environment, is_model};

impl EditorState {
    /// Shows a dropped model, lights the studio with a dropped picture, or opens a dropped scene.
    pub fn open_dropped(&mut self, path: &Path) {
        let mut source = self.opened.clone();
        if is_model(path) {
            source.model = Some(self.stand_in(Form::model(path).upright()));
        } else if is_environment(path) {
            source.environment = Some(path.to_owned());
            if self.offers_studio() {
                self.choices.view = Some(STUDIO_VIEW.into());
                source.studio = true;
            }
        } else {
            match Source::find(path) {
                Ok(other) => source = other,
                Err(error) => return self.complain(&error, false),
            }
        }
        self.open(source);
    }

    /// Shows the view with this place in the list, if there is one.
    pub fn choose_numbered_view(&mut self, index: usize) {
        let scene = self.shown.as_ref().map(|shown| &shown.built.scene);
        if let Some(name) = scene.and_then(|scene| scene.view_names().nth(index)) {
            self.choose_view(name.to_owned());
        }
    }

    pub(super) fn choose_view(&mut self, name: String) {
        // Left on, the studio would slow down every reload.
        let studio = name == STUDIO_VIEW && self.offers_studio();
        self.choices.view = Some(name);
        self.change_source(|source| source.studio = studio);
    }

    /// `None` is the scene's own.
    pub(super) fn choose_shape(&mut self, form: Option<Form>) {
        let model = form.map(|form| self.stand_in(form));
        self.change_source(|source| source.model = model);
    }

    pub(super) fn change_source(&mut self, change: impl FnOnce(&mut Source)) {
        let mut source = self.opened.clone();
        change(&mut source);
        if source != self.opened {
            self.open(source);
        }
    }

    pub(super) fn open(&mut self, source: Source) {
        self.opened = source.clone();
        self.live.open(source, Some(Instant::now()));
    }

    fn stand_in(&self, form: Form) -> StandIn {
        let view = self.choices.view.clone();
        StandIn { form, view }
    }

    fn offers_studio(&self) -> bool {
        (self.shown.as_ref()).is_some_and(|shown| shown.built.scene.offers_studio)
    }
}
