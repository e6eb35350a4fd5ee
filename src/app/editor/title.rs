//! The window's title. It tells of a problem even when the overlay is hidden or cannot be drawn.

use std::sync::{Arc, Weak};

use super::Editor;
use crate::render::GpuScene;
use crate::scene::{Choices, Source};

/// A title, and all that it was made from. Most frames only compare these, and allocate nothing.
#[derive(Default)]
pub struct Title {
    text: String,
    source: Source,
    choices: Choices,
    built: Weak<GpuScene>,
    has_just_saved: bool,
    trouble: &'static str,
}

impl Editor {
    pub(super) fn update_title(&mut self) {
        let (state, old) = (&self.state, &self.title);
        let trouble = match (state.recovery.is_waiting(), state.message()) {
            (true, _) => " (error: waiting for the GPU to finish or be reset)",
            (_, Some(_)) => " (error: see the terminal)",
            (_, None) => "",
        };
        let built = (state.shown.as_ref()).map_or(Weak::new(), |it| Arc::downgrade(&it.built));
        if !old.text.is_empty()
            && old.built.ptr_eq(&built)
            && old.has_just_saved == state.has_just_saved()
            && (&old.source, &old.choices, old.trouble) == (&state.source, &state.choices, trouble)
        {
            return;
        }
        let mark = if state.has_unsaved_changes() { "*" } else { "" };
        let text = format!("vkmarble: {}{mark}{trouble}", state.source.name());
        if text != old.text {
            self.window.set_title(&text);
        }
        self.title = Title {
            text,
            source: state.source.clone(),
            choices: state.choices.clone(),
            built,
            has_just_saved: state.has_just_saved(),
            trouble,
        };
    }
}
