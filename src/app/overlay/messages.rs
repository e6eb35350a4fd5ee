//! What the overlay has to tell: errors, outcomes, and the validation layer's messages.

use anyhow::Result;
use egui::{Align2, Area, CollapsingHeader, Color32, Frame, RichText, ScrollArea, Stroke, Ui};

use super::layout::MARGIN;
use crate::gpu::{MessageLog, Severity};
use crate::live::Explained;

const RED: Color32 = Color32::from_rgb(255, 130, 120);
const YELLOW: Color32 = Color32::from_rgb(240, 200, 100);
const GREEN: Color32 = Color32::from_rgb(140, 210, 140);

/// The terminal has the rest.
const MOST_LINES: usize = 24;

/// How something that the user asked for went.
pub struct Notice(RichText);

impl Notice {
    /// Tells the terminal too.
    pub fn announce(outcome: Result<String>) -> Self {
        let (text, color) = outcome.map_or_else(
            |error| (Explained(&error).to_string(), RED),
            |text| (text, GREEN),
        );
        say!("{text}");
        Self(RichText::new(text).color(color))
    }

    pub fn show(&self, ui: &mut Ui) {
        ui.label(self.0.clone());
    }
}

/// An error along the bottom of the window, over the last good picture.
pub fn problem(ui: &Ui, text: &str) {
    let window = ui.ctx().content_rect().size();
    let frame = Frame::window(ui.style())
        .fill(Color32::from_rgb(44, 18, 18))
        .stroke(Stroke::new(1.0, RED))
        .inner_margin(MARGIN);
    let area = Area::new(egui::Id::unique("problem"))
        .order(egui::Order::Foreground)
        .anchor(Align2::LEFT_BOTTOM, [MARGIN, -MARGIN]);
    area.default_size(window).show(ui.ctx(), |ui| {
        frame.show(ui, |ui| {
            ui.set_width((window.x - 4.0 * MARGIN - 2.0).max(0.0));
            ScrollArea::vertical()
                .max_height(window.y / 3.0)
                .min_scrolled_height(window.y / 3.0)
                .show(ui, |ui| {
                    for line in text.lines().take(MOST_LINES) {
                        let is_source = line.starts_with(char::is_whitespace);
                        ui.label(RichText::new(line).monospace().color(if is_source {
                            Color32::WHITE
                        } else {
                            RED
                        }));
                    }
                });
        });
    });
}

/// The layer's messages, a line for each id.
pub fn validation(ui: &mut Ui, log: &MessageLog) {
    let (errors, warnings) = (log.count(Severity::Error), log.count(Severity::Warning));
    let color = if errors > 0 {
        RED
    } else if warnings > 0 {
        YELLOW
    } else {
        GREEN
    };
    let title =
        RichText::new(format!("Validation: {errors} errors, {warnings} warnings")).color(color);
    CollapsingHeader::new(title)
        .id_salt("validation")
        .default_open(true)
        .show_unindented(ui, |ui| {
            for group in log.groups() {
                let color = if group.severity == Severity::Error {
                    RED
                } else {
                    YELLOW
                };
                ui.colored_label(color, format!("{} × {}", group.count, group.id))
                    .on_hover_text(group.first_text);
            }
        });
}
