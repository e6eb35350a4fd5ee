//! What the inspector paints over the picture, behind the panels.

use egui::{
    Align2, Color32, ColorImage, FontId, Pos2, Rect, Stroke, TextureHandle, TextureOptions, Ui,
    pos2, vec2,
};

use crate::render::Map;

/// Colours that cover the whole picture. They go to the device only if they are shown.
pub struct Layer {
    colors: Map<[u8; 4]>,
    texture: Option<TextureHandle>,
}

impl Layer {
    pub fn new(colors: Map<[u8; 4]>) -> Self {
        Self {
            colors,
            texture: None,
        }
    }

    pub fn paint(&mut self, ui: &Ui) {
        let texture = self.texture.get_or_insert_with(|| {
            let most = ui.input(|input| input.max_texture_side) as u32;
            let size = self.colors.size.map(|side| side.min(most));
            let color = |&[r, g, b, a]: &[u8; 4], _| Color32::from_rgba_unmultiplied(r, g, b, a);
            let pixels = self.colors.stretched(size, color).cells;
            let image = ColorImage::new(size.map(|side| side as usize), pixels);
            ui.ctx()
                .load_texture("layer", image, TextureOptions::NEAREST)
        });
        let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
        (ui.painter()).image(
            texture.id(),
            ui.ctx().viewport_rect(),
            whole,
            Color32::WHITE,
        );
    }
}

/// The pixel under the pointer, unless a panel is there.
pub fn hovered_pixel(ui: &Ui) -> Option<[u32; 2]> {
    let point = ui.input(|input| input.pointer.hover_pos())?;
    let layer = ui.ctx().layer_id_at(point);
    let is_free = layer.is_none_or(|layer| layer.order == egui::Order::Background);
    let scaled = point * ui.ctx().pixels_per_point();
    let window = ui.ctx().viewport_rect();
    let is_inside = window.contains(point) && point.x < window.max.x && point.y < window.max.y;
    (is_free && is_inside).then_some([scaled.x as u32, scaled.y as u32])
}

pub fn centre_of(ui: &Ui, [x, y]: [u32; 2]) -> Pos2 {
    pos2(x as f32 + 0.5, y as f32 + 0.5) / ui.ctx().pixels_per_point()
}

pub fn ring(ui: &Ui, pixel: [u32; 2]) {
    for (width, color) in [(3.0, Color32::BLACK), (1.0, Color32::WHITE)] {
        (ui.painter()).circle_stroke(centre_of(ui, pixel), 6.0, Stroke::new(width, color));
    }
}

/// Beside a pixel, on the side that has more room.
pub fn caption(ui: &Ui, pixel: [u32; 2], text: String) {
    let (painter, point) = (ui.painter(), centre_of(ui, pixel));
    let label = painter.layout_no_wrap(text, FontId::monospace(12.0), Color32::WHITE);
    let (align, side) = match point.x < ui.ctx().viewport_rect().center().x {
        true => (Align2::LEFT_CENTER, 1.0),
        false => (Align2::RIGHT_CENTER, -1.0),
    };
    let place = align.anchor_size(point + vec2(side * 22.0, 0.0), label.size());
    painter.rect_filled(place.expand(3.0), 3.0, Color32::from_black_alpha(200));
    painter.galley(place.min, label, Color32::WHITE);
}
