//! The line between the held version and the current one.

use egui::{Align2, Area, Color32, CursorIcon, FontId, Sense, Stroke, Ui, pos2, vec2};

use crate::app::edit::Edit;

const GRIP_WIDTH: f32 = 20.0;

/// `share` is the part of the window's width on the left of the line.
pub fn show(ui: &Ui, mut share: f32, edits: &mut Vec<Edit>) {
    let window = ui.ctx().content_rect();
    let x = window.left() + share * window.width();
    let area = Area::new(egui::Id::unique("wipe"))
        .fixed_pos(pos2(x - GRIP_WIDTH / 2.0, window.top()))
        .constrain(false);
    area.show(ui.ctx(), |ui| {
        let (_, grip) = ui.allocate_exact_size(vec2(GRIP_WIDTH, window.height()), Sense::drag());
        if let Some(pointer) = grip
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal)
            .interact_pointer_pos()
        {
            share = ((pointer.x - window.left()) / window.width()).clamp(0.0, 1.0);
            edits.push(Edit::Wipe(share));
        }
        let (painter, x) = (
            ui.ctx().layer_painter(ui.layer_id()),
            window.left() + share * window.width(),
        );
        let (outline, middle) = (Stroke::new(1.0, Color32::BLACK), pos2(x, window.center().y));
        painter.vline(x, window.y_range(), Stroke::new(3.0, Color32::BLACK));
        painter.vline(x, window.y_range(), Stroke::new(1.0, Color32::WHITE));
        painter.circle(middle, GRIP_WIDTH / 3.0, Color32::WHITE, outline);
        for (side, align, text) in [
            (-1.0, Align2::RIGHT_TOP, "held"),
            (1.0, Align2::LEFT_TOP, "current"),
        ] {
            let label =
                painter.layout_no_wrap(text.into(), FontId::proportional(13.0), Color32::WHITE);
            let place = align.anchor_size(pos2(x + side * 10.0, window.top() + 10.0), label.size());
            painter.rect_filled(place.expand(3.0), 3.0, Color32::from_black_alpha(180));
            painter.galley(place.min, label, Color32::WHITE);
        }
    });
}
