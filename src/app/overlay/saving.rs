//! Saving the values, or a preset, to `scene.toml`.

use std::path::PathBuf;

use anyhow::Result;
use egui::{Button, TextEdit, Ui};

use super::messages::Notice;
use crate::app::edit::Edit;
use crate::scene::{SaveAs, Scene, Source};

#[derive(Default)]
pub struct Saving {
    preset: String,
    /// Where to put a scene that has no manifest of its own.
    folder: Option<String>,
    outcome: Option<Notice>,
    pub wishes_to_open: bool,
}

impl Saving {
    pub fn announce(&mut self, outcome: Result<String>) {
        self.outcome = Some(Notice::announce(outcome));
    }

    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, source: &Source, edits: &mut Vec<Edit>) {
        if source.has_own_manifest() {
            self.folder = None;
        } else {
            ui.label(
                "This scene has no scene.toml of its own. Saving first makes a folder with one:",
            );
            ui.text_edit_singleline(
                self.folder
                    .get_or_insert_with(|| format!("my-{}", source.name())),
            );
        }
        let folder = self.folder.as_deref().map(str::trim);
        let can_save = folder != Some("");
        let folder = folder.map(PathBuf::from);
        let label = if self.folder.is_some() {
            "Make the folder and save"
        } else {
            "Save the values and the camera"
        };
        if ui.add_enabled(can_save, Button::new(label)).clicked() {
            edits.push(Edit::Save(SaveAs::Values, folder.clone()));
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
                edits.push(Edit::Save(SaveAs::Preset(name), folder));
            }
        });
        if let Some(outcome) = &self.outcome {
            outcome.show(ui);
        }
    }
}
