//! What is pending, at the top right: restored choices, and exports under way.

use egui::{Align2, Area, Frame, Id, Order, Ui};

use super::layout::MARGIN;
use crate::app::edit::Edit;
use crate::app::state::EditorState;

const WIDTH: f32 = 140.0;

pub fn show(ui: &Ui, state: &EditorState, edits: &mut Vec<Edit>) {
    if state.restored.is_none() && state.exports.is_empty() {
        return;
    }
    let area = Area::new(Id::unique("status"))
        .order(Order::Foreground)
        .anchor(Align2::RIGHT_TOP, [-MARGIN, MARGIN]);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            contents(ui, state, edits);
        });
    });
}

fn contents(ui: &mut Ui, state: &EditorState, edits: &mut Vec<Edit>) {
    if let Some(restored) = &state.restored {
        ui.label("Unsaved choices from last time are back.")
            .on_hover_text(restored.names().join(", "));
        if ui.button("Discard them").clicked() {
            edits.push(Edit::DiscardRestored);
        }
    }
    for export in &state.exports {
        ui.label(format!("Exporting {}…", export.what));
    }
    if state.is_quitting {
        ui.strong("The window closes when that is done. Escape cancels it.");
    }
}
