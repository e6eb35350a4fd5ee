//! What is pending, at the top right: restored choices, and exports under way.

use egui::{Align2, Area, Frame, Id, Order, Ui};

use super::panels::MARGIN;
use crate::app::state::EditorState;

const WIDTH: f32 = 140.0;

pub fn show(ui: &Ui, state: &mut EditorState) {
    if state.restored.is_none() && state.exports.is_empty() {
        return;
    }
    let area = Area::new(Id::unique("status"))
        .order(Order::Foreground)
        .anchor(Align2::RIGHT_TOP, [-MARGIN, MARGIN]);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            contents(ui, state);
        });
    });
}

fn contents(ui: &mut Ui, state: &mut EditorState) {
    if let Some(restored) = &state.restored {
        ui.label("Unsaved choices from last time are back.")
            .on_hover_text(restored.names().join(", "));
        if ui.button("Discard them").clicked() {
            state.discard_restored();
        }
    }
    for export in &state.exports {
        ui.label(format!("Exporting {export}…"));
    }
    if state.is_quitting {
        ui.strong("The window closes when that is done. Escape cancels it.");
    }
}
