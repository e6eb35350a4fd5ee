//! A button for each file that a part of the scene can be written to.

use egui::{Grid, Ui};

use crate::app::edit::Edit;
use crate::render::Item;
use crate::scene::Scene;

pub fn show(ui: &mut Ui, scene: &Scene, edits: &mut Vec<Edit>) {
    Grid::new("exports").show(ui, |ui| {
        for item in Item::all(scene) {
            ui.label(&item.name);
            for kind in item.kinds {
                if ui
                    .button(kind.extension())
                    .on_hover_text("Write a new file in the current folder")
                    .clicked()
                {
                    edits.push(Edit::Export(item.name.clone(), *kind));
                }
            }
            ui.end_row();
        }
    });
}
