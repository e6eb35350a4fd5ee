//! Seeing inside the picture's shaders. It asks its questions only while some part of it is open.

mod layer;
mod notes;
mod source;

use anyhow::Result;
use egui::{Align2, Id, RichText, Ui, vec2};
use vkmarble_glsl::probe::Watch;

use super::layout::MARGIN;
use crate::debug::short_place;
use crate::live::{Finding, Question};
use crate::plural::counted;
use crate::render::{Costs, Nan, PixelTrace, Target};
use layer::Layer;
use source::SourceView;

/// Of the source's window when it opens, in points.
const SOURCE_SIZE: [f32; 2] = [940.0, 290.0];
const MOST_NAN_LINES: usize = 5;

#[derive(Default)]
pub struct Inspector {
    /// Its section of the panel is open.
    pub is_open: bool,
    /// The pixel whose source is open, and the draw that the user chose there.
    traced: Option<(Target, [u32; 2])>,
    /// The pixel under the pointer, if its value is wanted.
    peeked: Option<[u32; 2]>,
    shows_heat: bool,
    marks_nans: bool,
    source: SourceView,
    answers: Answers,
}

/// The latest of each kind. A failure is its message.
#[derive(Default)]
struct Answers {
    trace: Option<Result<PixelTrace, String>>,
    peek: Option<String>,
    watch: Option<Result<(String, Layer), String>>,
    nans: Option<Result<(Vec<Nan>, Layer), String>>,
    costs: Option<Result<(Costs, Layer, f32), String>>,
}

impl Inspector {
    /// Opens the source for a pixel.
    pub fn trace(&mut self, pixel: [u32; 2]) {
        self.traced = Some((Target::default(), pixel));
    }

    /// The most urgent first.
    pub fn questions(&self) -> Vec<Question> {
        let watch = self.source.watched().map(|(step, number)| {
            let watch = Watch {
                file: step.line.file.path.clone(),
                line: step.line.number,
                name: Some(step.pattern.to_string()),
            };
            Question::Watch(watch, number)
        });
        let peeked = self
            .peeked
            .filter(|&it| self.traced.as_ref().is_none_or(|traced| traced.1 != it));
        let questions = [
            (self.traced.clone()).map(|(target, pixel)| Question::Trace(target, pixel)),
            watch,
            peeked.map(Question::Peek),
            (self.is_open || self.marks_nans).then_some(Question::Nans),
            (self.traced.is_some() || self.shows_heat).then_some(Question::Costs),
        ];
        questions.into_iter().flatten().collect()
    }

    pub fn on_answer(&mut self, question: &Question, finding: Result<Finding>) {
        let answers = &mut self.answers;
        match (question, finding.map_err(|error| format!("{error:#}"))) {
            (Question::Peek(_), Ok(Finding::Trace(traced))) => {
                answers.peek = Some(summary(&traced))
            }
            (_, Ok(Finding::Trace(traced))) => {
                self.source.follow(&traced);
                answers.peek = Some(summary(&traced));
                answers.trace = Some(Ok(traced));
            }
            (_, Ok(Finding::Watch(range, colors))) => {
                answers.watch = Some(Ok((range, Layer::new(colors))))
            }
            (_, Ok(Finding::Nans(nans, marks))) => {
                answers.nans = Some(Ok((nans, Layer::new(marks))))
            }
            (_, Ok(Finding::Costs(costs, colors, most))) => {
                answers.costs = Some(Ok((costs, Layer::new(colors), most)))
            }
            (Question::Peek(_), Err(message)) => answers.peek = Some(message),
            (Question::Trace(..), Err(message)) => answers.trace = Some(Err(message)),
            (Question::Watch(..), Err(message)) => answers.watch = Some(Err(message)),
            (Question::Nans, Err(message)) => answers.nans = Some(Err(message)),
            (Question::Costs, Err(message)) => answers.costs = Some(Err(message)),
        }
    }

    /// Its section of the panel.
    pub fn section(&mut self, ui: &mut Ui) {
        ui.weak("Point at a pixel for its value. Ctrl+click opens its source.");
        let mut chosen = None;
        match &self.answers.nans {
            None => drop(ui.label("Counting NaNs…")),
            Some(Err(message)) => drop(ui.label(message)),
            Some(Ok((nans, _))) => {
                let pixels = counted(nans.iter().map(|nan| nan.pixels).sum(), "pixel");
                ui.checkbox(
                    &mut self.marks_nans,
                    format!("Mark NaN or infinity: {pixels}"),
                );
                for nan in nans.iter().take(MOST_NAN_LINES) {
                    let text = format!(
                        "{}: {}",
                        short_place(&nan.origin.line),
                        counted(nan.pixels, "pixel")
                    );
                    if ui.link(text).on_hover_text("Trace one of them").clicked() {
                        chosen = Some((nan.example, nan.origin.line.clone()));
                    }
                }
            }
        }
        if let Some(([x, y, _], line)) = chosen {
            self.trace([x, y]);
            self.source.go_to(&line);
        }
        self.heat_switch(ui);
    }

    /// All that is outside the panel.
    pub fn show(&mut self, ui: &Ui) {
        self.show_source(ui);
        // With Ctrl alone it waits for a move, or each Ctrl+S would cost a compile.
        let (is_ctrl, moves) =
            ui.input(|it| (it.modifiers.command, it.pointer.delta() != vec2(0.0, 0.0)));
        let is_wanted = self.is_open || (is_ctrl && (moves || self.peeked.is_some()));
        self.peeked = layer::hovered_pixel(ui).filter(|_| is_wanted);
        self.forget_unwanted();

        let answers = &mut self.answers;
        match (&mut answers.watch, &mut answers.costs) {
            (_, Some(Ok((_, heat, _)))) if self.shows_heat => heat.paint(ui),
            (Some(Ok((_, values))), _) => values.paint(ui),
            _ => {}
        }
        if let Some(Ok((_, marks))) = answers.nans.as_mut().filter(|_| self.marks_nans) {
            marks.paint(ui);
        }
        if let Some((_, pixel)) = self.traced {
            layer::ring(ui, pixel);
        }
        if let Some(([x, y], text)) = self.peeked.zip(answers.peek.as_ref()) {
            layer::caption(ui, [x, y], format!("{x},{y}: {text}"));
        }
    }

    fn forget_unwanted(&mut self) {
        let answers = &mut self.answers;
        answers.trace.take_if(|_| self.traced.is_none());
        answers.peek.take_if(|_| self.peeked.is_none());
        answers.watch.take_if(|_| self.source.watched().is_none());
        answers.nans.take_if(|_| !self.is_open && !self.marks_nans);
        answers
            .costs
            .take_if(|_| self.traced.is_none() && !self.shows_heat);
    }

    fn heat_switch(&mut self, ui: &mut Ui) {
        let text = match self.answers.costs.as_ref().filter(|_| self.shows_heat) {
            Some(Ok((.., most))) => format!("Heat map, up to the work of {most:.0} additions"),
            Some(Err(message)) => format!("Heat map: {message}"),
            None => "Heat map".to_owned(),
        };
        if ui.checkbox(&mut self.shows_heat, text).changed() {
            self.source.stop_watching();
        }
    }

    /// It opens in the half of the window that the pixel is not in.
    fn show_source(&mut self, ui: &Ui) {
        let Some((_, [x, y])) = self.traced.clone().filter(|_| self.answers.trace.is_some()) else {
            return;
        };
        let room = ui.ctx().content_rect().shrink(MARGIN);
        let corner = match layer::centre_of(ui, [x, y]).y < room.center().y {
            true => Align2::RIGHT_BOTTOM,
            false => Align2::RIGHT_TOP,
        };
        let mut is_open = true;
        egui::Window::new(RichText::new(format!("Pixel {x},{y}")).size(14.0))
            .id(Id::unique("source"))
            .open(&mut is_open)
            .pivot(corner)
            .default_pos(corner.pos_in_rect(&room))
            .default_size(egui::Vec2::from(SOURCE_SIZE).min(room.size() * vec2(0.96, 0.42)))
            .show(ui.ctx(), |ui| self.source_contents(ui));
        if !is_open {
            (self.traced, self.source) = (None, SourceView::default());
        }
    }

    fn source_contents(&mut self, ui: &mut Ui) {
        ui.horizontal_wrapped(|ui| {
            self.heat_switch(ui);
            ui.separator();
            self.describe_pixel(ui);
        });
        let watched = self.source.watched().map(|(step, _)| step.line.clone());
        if let Some(Ok(traced)) = &self.answers.trace {
            let costs = self.answers.costs.as_ref().and_then(|it| it.as_ref().ok());
            self.source.show(ui, traced, costs.map(|(costs, ..)| costs));
        }
        self.shows_heat &= watched.is_some() || self.source.watched().is_none();
    }

    fn describe_pixel(&mut self, ui: &mut Ui) {
        let (Some(traced), Some((target, _))) = (&self.answers.trace, &mut self.traced) else {
            return;
        };
        match (traced, &self.answers.watch) {
            (Err(message), _) | (_, Some(Err(message) | Ok((message, _)))) => ui.label(message),
            (Ok(traced), None) => ui.monospace(summary(traced)),
        };
        if target.draw.is_some() && ui.link("the draw on top").clicked() {
            target.draw = None;
        }
        let Ok(traced) = traced else { return };
        for other in &traced.others {
            if ui.link(format!("`{other}`, drawn earlier")).clicked() {
                target.draw = Some(other.clone());
            }
        }
        if traced.trace.left_out > 0 {
            ui.weak(format!(
                "{} are left out",
                counted(traced.trace.left_out.into(), "step")
            ));
        }
    }
}

fn summary(traced: &PixelTrace) -> String {
    match &traced.output {
        Some(output) => output.to_string(),
        None if traced.is_discarded => "discarded".to_owned(),
        None => "nothing is drawn".to_owned(),
    }
}
