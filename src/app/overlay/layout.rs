//! Where the overlay's parts are.

use egui::{RichText, ScrollArea, Ui};

/// The panel's width, and its distance from the window's edges, in points.
const WIDTH: f32 = 290.0;
pub const MARGIN: f32 = 8.0;

/// The floating panel at the top left.
pub fn panel(ui: &Ui, title: &str, contents: impl FnOnce(&mut Ui)) {
    let height = ui.ctx().content_rect().height() - 2.0 * MARGIN;
    egui::Window::new(RichText::new(title).size(14.0))
        .id(egui::Id::unique("panel"))
        .default_pos([MARGIN; 2])
        .resizable(false)
        .default_size([WIDTH, height])
        // Both, or egui keeps the room that the smallest window left it.
        .min_height(height)
        .max_height(height)
        .show(ui.ctx(), |ui| {
            ui.set_width(WIDTH);
            ScrollArea::vertical()
                .auto_shrink([false, true])
                .show(ui, contents);
        });
}
