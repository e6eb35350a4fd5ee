//! What is pending, at the top right: restored choices, and exports under way.

use egui::{Align2, Area, Frame, Id, Order, Ui};

use super::panels::MARGIN;
use crate::app::session::Session;

const WIDTH: f32 = 140.0;

pub fn show(ui: &Ui, session: &mut Session) {
    if session.restored.is_none() && session.exports.is_empty() {
        return;
    }
    let area = Area::new(Id::unique("status"))
        .order(Order::Foreground)
        .anchor(Align2::RIGHT_TOP, [-MARGIN, MARGIN]);
    area.show(ui.ctx(), |ui| {
        Frame::window(ui.style()).show(ui, |ui| {
            ui.set_width(WIDTH);
            contents(ui, session);
        });
    });
}

fn contents(ui: &mut Ui, session: &mut Session) {
    if let Some(restored) = &session.restored {
        ui.label("Unsaved choices from last time are back.")
            .on_hover_text(restored.names().join(", "));
        if ui.button("Discard them").clicked() {
            session.discard_restored();
        }
    }
    for export in &session.exports {
        ui.label(format!("Exporting {export}…"));
    }
    if session.is_quitting {
        ui.strong("The window closes when that is done. Escape cancels it.");
    }
}
