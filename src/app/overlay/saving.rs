//! Saving the values, or a preset, to `scene.toml`.

use std::mem;
use std::path::Path;

use egui::{Button, TextEdit, Ui};

use super::messages::Notice;
use crate::app::state::EditorState;
use crate::scene::{SaveAs, Scene};

#[derive(Default)]
pub struct Saving {
    preset: String,
    /// Where to put a scene that has no manifest of its own.
    folder: Option<String>,
    outcome: Option<Notice>,
    wishes_to_open: bool,
}

impl Saving {
    /// Saves the values if it can. `true` means that the user has to look at the overlay: to name
    /// a folder, or to read why it failed.
    pub fn save_values(&mut self, state: &mut EditorState) -> bool {
        self.wishes_to_open =
            !(state.source.has_own_manifest() && self.save(state, SaveAs::Values));
        self.wishes_to_open
    }

    pub fn take_wish_to_open(&mut self) -> bool {
        mem::take(&mut self.wishes_to_open)
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, state: &mut EditorState) {
        if state.source.has_own_manifest() {
            self.folder = None;
        } else {
            ui.label(
                "This scene has no scene.toml of its own. Saving first makes a folder with one:",
            );
            ui.text_edit_singleline(
                self.folder
                    .get_or_insert_with(|| format!("my-{}", state.source.name())),
            );
        }
        let can_save = self
            .folder
            .as_ref()
            .is_none_or(|folder| !folder.trim().is_empty());
        let label = if self.folder.is_some() {
            "Make the folder and save"
        } else {
            "Save the values"
        };
        if ui.add_enabled(can_save, Button::new(label)).clicked() {
            self.save(state, SaveAs::Values);
        }
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.preset)
                    .hint_text("name")
                    .desired_width(120.0),
            );
            let name = self.preset.trim().to_owned();
            let label = if scene.presets.contains_key(&name) {
                "Replace the preset"
            } else {
                "Save as a preset"
            };
            if ui
                .add_enabled(can_save && !name.is_empty(), Button::new(label))
                .clicked()
            {
                self.save(state, SaveAs::Preset(name));
            }
        });
        if let Some(outcome) = &self.outcome {
            outcome.show(ui);
        }
    }

    /// Says whether it worked.
    fn save(&mut self, state: &mut EditorState, target: SaveAs) -> bool {
        self.folder.take_if(|_| state.source.has_own_manifest());
        let saved = state.save(
            target,
            self.folder
                .as_deref()
                .map(|folder| Path::new(folder.trim())),
        );
        let is_saved = saved.is_ok();

        self.outcome = Some(Notice::announce(
            saved.map(|()| format!("saved {}", state.source)),
        ));
        is_saved
    }
}
