//! The source of a traced pixel, with its values beside each line.

use std::path::PathBuf;

use egui::{Color32, Rect, RichText, ScrollArea, Shape, Slider, TextWrapMode, Ui, vec2};
use vkmarble_glsl::probe::{Step, StepKind};
use vkmarble_glsl::{Line, SourceFile, harmless};

use super::notes::{Dial, Note, Notes, Turns};
use crate::debug::{NAN_COLOR, in_words};
use crate::render::{Costs, LineCost, PixelTrace};

const ROW_HEIGHT: f32 = 18.0;
/// Of a line that is brought into view.
const LINES_ABOVE: u32 = 2;
const DIGITS: usize = 4;
/// A minified shader is one enormous line.
const MOST_CHARACTERS: usize = 160;
const MOST_VALUES: usize = 48;

const VALUE: Color32 = Color32::from_rgb(130, 205, 255);
const TINT: [u8; 3] = [235, 90, 30];

#[derive(Default)]
pub struct SourceView {
    notes: Notes,
    turns: Turns,
    file: PathBuf,
    /// A line of `file` to bring into view.
    wanted_line: Option<u32>,
    /// The value that is shown over the picture.
    watched: Option<Step>,
}

impl SourceView {
    pub fn follow(&mut self, traced: &PixelTrace) {
        self.notes = Notes::new(&traced.trace, &self.turns);
        if let Some((_, place)) = &traced.subject
            && self.notes.files.iter().all(|it| it.path != self.file)
        {
            (self.file, self.wanted_line) = (place.path.clone(), Some(place.line));
        }
        // A save may have moved its line.
        if let Some((step, _)) = self.watched() {
            self.watched = Some(step.clone());
        }
    }

    pub fn go_to(&mut self, line: &Line) {
        (self.file, self.wanted_line) = (line.file.path.clone(), Some(line.number));
    }

    /// With the number of its assignment in the chosen rounds, or 0 for its last.
    pub fn watched(&self) -> Option<(&Step, u32)> {
        let old = self.watched.as_ref()?;
        let namesakes = self.notes.steps().filter(|(it, _)| {
            (&it.pattern, &it.function, &it.line.file.path)
                == (&old.pattern, &old.function, &old.line.file.path)
        });
        // Unless its file has changed, a value that this pixel lacks is still where it was.
        let candidates =
            namesakes.filter(|(it, _)| it.line == old.line || it.line.file != old.line.file);
        let distance = |it: &Step| {
            (
                it.line.text() != old.line.text(),
                it.line.number.abs_diff(old.line.number),
            )
        };
        let nearest = candidates.min_by_key(|(it, _)| distance(it));
        Some(nearest.map_or((old, 0), |(step, number)| (step, *number)))
    }

    pub fn stop_watching(&mut self) {
        self.watched = None;
    }

    pub fn show(&mut self, ui: &mut Ui, traced: &PixelTrace, costs: Option<&Costs>) {
        let files = self.notes.files.clone();
        if files.len() > 1 {
            ui.horizontal_wrapped(|ui| {
                for file in &files {
                    let name =
                        harmless(&file.path.file_name().unwrap_or_default().to_string_lossy());
                    ui.selectable_value(&mut self.file, file.path.clone(), name);
                }
            });
        }
        let Some(index) = files.iter().position(|it| it.path == self.file) else {
            return;
        };
        let file = &files[index];
        let lines = costs.map_or(&[][..], |costs| &costs.lines);
        let dearest = lines.first().map_or(1.0, |it| it.share);
        let spacing = ui.spacing_mut();
        (spacing.item_spacing.y, spacing.button_padding.y) = (0.0, 0.0);
        spacing.interact_size.y = ROW_HEIGHT;
        ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
        let mut area = ScrollArea::both().id_salt(&self.file).auto_shrink(false);
        if let Some(line) = self.wanted_line.take() {
            area = area
                .vertical_scroll_offset(line.saturating_sub(LINES_ABOVE + 1) as f32 * ROW_HEIGHT);
        }
        let mut row = Row {
            watched: self.watched().map(|(step, _)| step),
            clicked: None,
            turned: None,
        };
        area.show_rows(ui, ROW_HEIGHT, file.line_count() as usize, |ui, rows| {
            for number in rows.map(|row| row as u32 + 1) {
                // Costs follow a save later than values do.
                let is_it = |it: &&LineCost| it.line.number == number && it.line.file == *file;
                let cost = lines.iter().find(is_it);
                tint(ui, cost.map_or(0.0, |it| it.share / dearest));
                ui.horizontal(|ui| row.show(ui, file, number, self.notes.at(index, number), cost));
            }
        });
        let (clicked, turned) = (row.clicked, row.turned);
        if let Some(step) = clicked {
            self.watched = step;
        }
        if let Some(dial) = turned {
            match dial.turn < dial.last {
                true => self.turns.insert(dial.knob, dial.turn),
                false => self.turns.remove(&dial.knob),
            };
            self.follow(traced);
            ui.ctx().request_repaint();
        }
    }
}

/// Shows rows, and gathers what the user did in them.
struct Row<'a> {
    watched: Option<&'a Step>,
    /// What to watch from now on.
    clicked: Option<Option<Step>>,
    turned: Option<Dial>,
}

impl Row<'_> {
    fn show(
        &mut self,
        ui: &mut Ui,
        file: &SourceFile,
        number: u32,
        note: Option<&Note>,
        cost: Option<&LineCost>,
    ) {
        let share = cost
            .map(|it| 100.0 * it.share)
            .filter(|&share| share >= 0.5);
        let share = share.map_or(String::new(), |share| format!("{share:.0}%"));
        let margin = ui.label(
            RichText::new(format!("{share:>4} {number:>4}"))
                .monospace()
                .weak(),
        );
        if let Some(cost) = cost {
            let (runs, share) = (cost.runs, 100.0 * cost.share);
            margin.on_hover_text(format!(
                "It runs {runs:.2} times a pixel, for an estimated {share:.1}% of the work."
            ));
        }
        let text = String::from_iter(
            file.line(number)
                .replace('\t', "    ")
                .chars()
                .take(MOST_CHARACTERS),
        );
        let code = RichText::new(harmless(text.trim_end())).monospace();
        let Some(note) = note else {
            ui.label(code.weak());
            return;
        };
        ui.label(code.color(Color32::from_gray(235)));
        for dial in &note.dials {
            let mut turn = dial.turn;
            let slider =
                Slider::new(&mut turn, dial.first..=dial.last).prefix(format!("{} ", dial.noun));
            if ui.add(slider).changed() {
                let knob = dial.knob.clone();
                self.turned = Some(Dial {
                    knob,
                    turn,
                    ..*dial
                });
            }
        }
        let steps = note
            .steps
            .iter()
            .filter(|(it, _)| it.kind != StepKind::Jump);
        steps
            .take(MOST_VALUES)
            .for_each(|(step, _)| self.value(ui, step));
    }

    fn value(&mut self, ui: &mut Ui, step: &Step) {
        let [r, g, b, _] = NAN_COLOR;
        let is_finite = step.value.as_ref().is_none_or(|value| value.is_finite());
        let color = if is_finite {
            VALUE
        } else {
            Color32::from_rgb(r, g, b)
        };
        let is_watched = self.watched.is_some_and(|it| std::ptr::eq(it, step));
        let text = RichText::new(in_words(step, DIGITS))
            .monospace()
            .color(color);
        let label = ui.selectable_label(is_watched, text).on_hover_ui(|ui| {
            ui.monospace(in_words(step, 9));
            ui.weak("Click to see it over the picture.");
        });
        if label.clicked() {
            self.clicked = Some((!is_watched).then(|| step.clone()));
        }
    }
}

/// Of the next row. `heat` is from 0 to 1.
fn tint(ui: &Ui, heat: f64) {
    let corner = egui::pos2(ui.clip_rect().left(), ui.cursor().top());
    let row = Rect::from_min_size(corner, vec2(ui.clip_rect().width(), ROW_HEIGHT));
    let ([r, g, b], alpha) = (TINT, (110.0 * heat) as u8);
    let color = Color32::from_rgba_unmultiplied(r, g, b, alpha);
    ui.painter().add(Shape::rect_filled(row, 0.0, color));
}
