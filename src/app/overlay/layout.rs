//! Where the overlay's parts are.

use egui::{Rangef, RichText, ScrollArea, Ui};

/// The panel's width, and its distance from the window's edges, in points.
const WIDTH: f32 = 290.0;
pub const MARGIN: f32 = 8.0;

/// The floating panel at the top left. Gives the middle of the room beside it, from -1 to 1.
pub fn panel(ui: &Ui, title: &str, contents: impl FnOnce(&mut Ui)) -> f32 {
    let window = ui.ctx().content_rect();
    let height = window.height() - 2.0 * MARGIN;
    let shown = egui::Window::new(RichText::new(title).size(14.0))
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
    let open = shown.filter(|shown| shown.inner.is_some());
    open.map_or(0.0, |open| {
        middle_beside(open.response.rect.x_range(), window.width())
    })
}

/// Where there is less room than the panel takes, the model would only leave the window.
fn middle_beside(panel: Rangef, width: f32) -> f32 {
    let (left, right) = (panel.min, width - panel.max);
    match left.max(right) >= panel.span() {
        true if right >= left => panel.max / width,
        true => panel.min / width - 1.0,
        false => 0.0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_model_goes_to_the_wider_side_if_that_has_room() {
        for (left, right, middle) in [(0.0, 250.0, 0.25), (700.0, 950.0, -0.3), (0.0, 600.0, 0.0)] {
            assert!((middle_beside(Rangef::new(left, right), 1000.0) - middle).abs() < 1e-6);
        }
    }
}
