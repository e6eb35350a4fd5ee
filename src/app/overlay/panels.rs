//! The overlay's layout, and its small parts: presets, the clock and the keys.

use std::mem;
use std::sync::Arc;

use anyhow::Result;
use egui::{CollapsingHeader, ComboBox, DragValue, Grid, Slider, SliderClamping, Ui};

use super::exports::Exports;
use super::images::Images;
use super::inspector::Inspector;
use super::layout::panel;
use super::messages::{self, Notice};
use super::saving::Saving;
use super::{graphs, parameters, status, subject, wipe};
use crate::app::clock::Clock;
use crate::app::controls::KEYS;
use crate::app::edit::Edit;
use crate::app::state::EditorState;
use crate::gpu::MessageLog;
use crate::profile::Recorder;
use crate::scene::{Choices, Parameter, Scene};

/// What the overlay remembers between frames.
pub struct Panels {
    pub saving: Saving,
    /// The graphs are open, and need frames to show.
    pub shows_graphs: bool,
    pub images: Images,
    pub inspector: Inspector,
    /// The middle of the room beside the panel, from -1 to 1.
    pub shift: f32,
    exports: Exports,
    notice: Option<Notice>,
    log: Option<Arc<MessageLog>>,
}

impl Panels {
    pub fn new(log: Option<Arc<MessageLog>>) -> Self {
        Self {
            saving: Saving::default(),
            shows_graphs: false,
            images: Images::default(),
            inspector: Inspector::default(),
            shift: 0.0,
            exports: Exports::default(),
            notice: None,
            log,
        }
    }

    /// Tells the user how something went, here and in the terminal.
    pub fn announce(&mut self, outcome: Result<String>) {
        self.notice = Some(Notice::announce(outcome));
    }

    /// Gives what the user did.
    pub fn show(&mut self, ui: &mut Ui, state: &EditorState, recorder: &Recorder) -> Vec<Edit> {
        let mut edits = Vec::new();
        if state.held.is_some() {
            wipe::show(ui, state.wipe, &mut edits);
        }
        self.shows_graphs = false;
        self.inspector.is_open = false;
        if let Some(shown) = &state.shown {
            let mark = if state.has_unsaved_changes() {
                " (unsaved)"
            } else {
                ""
            };
            self.shift = panel(ui, &(state.source.name() + mark), |ui| {
                self.sections(ui, state, &shown.built.scene, recorder, &mut edits)
            });
        }
        self.inspector.show(ui);
        status::show(ui, state, &mut edits);
        if let Some(text) = state.message() {
            messages::problem(ui, text);
        }
        edits
    }

    fn sections(
        &mut self,
        ui: &mut Ui,
        state: &EditorState,
        scene: &Scene,
        recorder: &Recorder,
        edits: &mut Vec<Edit>,
    ) {
        let choices = &state.choices;
        graphs::before_and_after(ui, &state.stopwatch);
        presets(ui, scene, choices, edits);
        subject::views(ui, scene, choices, edits);
        if scene.takes_any_shape(choices) {
            subject::shapes(ui, scene, edits);
        }
        if state.follows_clock() {
            clock(ui, &state.clock, edits);
        }
        if !scene.parameters.iter().all(Parameter::is_clock) {
            CollapsingHeader::new("Parameters")
                .default_open(true)
                .show_unindented(ui, |ui| parameters::show(ui, scene, choices, edits));
        }
        let mut viewed = None;
        if !scene.images.is_empty() {
            CollapsingHeader::new("Images").show_unindented(ui, |ui| {
                viewed = self.images.show(ui, scene, choices, edits)
            });
        }
        if viewed != state.viewed {
            edits.push(Edit::Inspect(viewed));
        }
        let unfold = mem::take(&mut self.saving.wishes_to_open).then_some(true);
        CollapsingHeader::new("Save")
            .open(unfold)
            .show_unindented(ui, |ui| self.saving.show(ui, scene, &state.source, edits));
        CollapsingHeader::new("Export")
            .show_unindented(ui, |ui| self.exports.show(ui, scene, choices, edits));
        if scene.follows_camera() {
            CollapsingHeader::new("Camera")
                .show_unindented(ui, |ui| subject::camera(ui, state, edits));
        }
        self.shows_graphs = CollapsingHeader::new("Timings")
            .show_unindented(ui, |ui| graphs::show(ui, recorder))
            .body_returned
            .is_some();
        self.inspector.is_open = CollapsingHeader::new("Values, NaNs and heat")
            .show_unindented(ui, |ui| self.inspector.section(ui))
            .body_returned
            .is_some();
        if let Some(log) = &self.log {
            messages::validation(ui, log);
        }
        CollapsingHeader::new("Keys")
            .default_open(true)
            .show_unindented(ui, |ui| keys(ui, state.reads_keyboard()));
        if let Some(notice) = &self.notice {
            notice.show(ui);
        }
    }
}

fn presets(ui: &mut Ui, scene: &Scene, choices: &Choices, edits: &mut Vec<Edit>) {
    if !scene.presets.is_empty() {
        ComboBox::from_label("preset")
            .selected_text(choices.preset.as_deref().unwrap_or("none"))
            .show_ui(ui, |ui| {
                for name in [None].into_iter().chain(scene.presets.keys().map(Some)) {
                    let is_chosen = choices.preset.as_ref() == name;
                    let label = name.map_or("none", String::as_str);
                    if ui.selectable_label(is_chosen, label).clicked() {
                        edits.push(Edit::Preset(name.cloned()));
                    }
                }
            });
    }
}

fn clock(ui: &mut Ui, clock: &Clock, edits: &mut Vec<Edit>) {
    const SCRUBBED_SECONDS: f64 = 60.0;
    ui.horizontal(|ui| {
        if ui
            .button("⏮")
            .on_hover_text("Start again (Backspace)")
            .clicked()
        {
            edits.push(Edit::RestartClock);
        }
        let button = ui.button(if clock.is_paused { "⏵" } else { "⏸" });
        if button.on_hover_text("Pause or play (Space)").clicked() {
            edits.push(Edit::Pause(!clock.is_paused));
        }
        // The slider spans the minute that the clock is in, and stops just short of the next.
        let mut time = clock.moment.time;
        let start = (time / SCRUBBED_SECONDS).floor() * SCRUBBED_SECONDS;
        ui.spacing_mut().slider_width = 130.0;
        let slider = Slider::new(&mut time, start..=start + SCRUBBED_SECONDS - 0.01)
            .clamping(SliderClamping::Never)
            .show_value(false);
        let scrubber = ui.add(slider).on_hover_text("Drag to scrub");
        let number = ui.add(
            DragValue::new(&mut time)
                .speed(0.05)
                .fixed_decimals(2)
                .range(-1e9..=1e9)
                .clamp_existing_to_range(false)
                .suffix(" s"),
        );
        if time != clock.moment.time {
            edits.push(Edit::Time(time));
        }
        if !clock.is_paused && (scrubber.dragged() || number.dragged() || number.has_focus()) {
            edits.push(Edit::Pause(true));
        }
    });
}

fn keys(ui: &mut Ui, are_lent: bool) {
    if are_lent {
        ui.strong(
            "The scene reads the keyboard. Hold Ctrl for these keys, except F12, F11 and Escape.",
        );
    }
    Grid::new("keys")
        .spacing([12.0, 0.0])
        .min_row_height(15.0)
        .show(ui, |ui| {
            for (key, action) in KEYS {
                ui.label(key);
                ui.weak(action);
                ui.end_row();
            }
        });
}
