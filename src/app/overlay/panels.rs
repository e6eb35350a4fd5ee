//! The overlay's layout, and its small parts: presets, views, the clock and the keys.

use std::sync::Arc;

use anyhow::Result;
use egui::{
    CollapsingHeader, ComboBox, DragValue, Grid, RichText, ScrollArea, Slider, SliderClamping, Ui,
};

use super::images::Images;
use super::messages::{self, Notice};
use super::saving::Saving;
use super::{exports, graphs, parameters, status, wipe};
use crate::app::clock::Clock;
use crate::app::controls::KEYS;
use crate::app::state::EditorState;
use crate::gpu::MessageLog;
use crate::profile::Recorder;
use crate::scene::{Choices, Scene};

/// The panel's width, and its distance from the window's edges, in points.
pub const WIDTH: f32 = 290.0;
pub const MARGIN: f32 = 8.0;

/// What the overlay remembers between frames.
pub struct Panels {
    pub saving: Saving,
    /// The graphs are open, and need frames to show.
    pub shows_graphs: bool,
    images: Images,
    notice: Option<Notice>,
    log: Option<Arc<MessageLog>>,
}

impl Panels {
    pub fn new(log: Option<Arc<MessageLog>>) -> Self {
        Self {
            saving: Saving::default(),
            shows_graphs: false,
            images: Images::default(),
            notice: None,
            log,
        }
    }

    /// Tells the user how something went, here and in the terminal.
    pub fn announce(&mut self, outcome: Result<String>) {
        self.notice = Some(Notice::announce(outcome));
    }

    pub fn show(&mut self, ui: &mut Ui, state: &mut EditorState, recorder: &Recorder) {
        if state.held.is_some() {
            wipe::show(ui, &mut state.wipe);
        }
        self.shows_graphs = false;
        if let Some(built) = state.shown.as_ref().map(|shown| shown.built.clone()) {
            panel(ui, &state.source.name(), |ui| {
                self.sections(ui, state, &built.scene, recorder)
            });
        }
        status::show(ui, state);
        if let Some(problem) = &state.problem {
            messages::problem(ui, &problem.text);
        }
    }

    fn sections(
        &mut self,
        ui: &mut Ui,
        state: &mut EditorState,
        scene: &Scene,
        recorder: &Recorder,
    ) {
        graphs::before_and_after(ui, &state.stopwatch);
        presets_and_views(ui, scene, &mut state.choices);
        if state.follows_clock() {
            clock(ui, &mut state.clock);
        }
        if scene
            .parameters
            .iter()
            .any(|parameter| !parameter.is_clock())
        {
            CollapsingHeader::new("Parameters")
                .default_open(true)
                .show_unindented(ui, |ui| parameters::show(ui, scene, &mut state.choices));
        }
        state.viewed = None;
        if !scene.images.is_empty() {
            CollapsingHeader::new("Images")
                .show_unindented(ui, |ui| self.images.show(ui, scene, state));
        }
        let unfold = self.saving.take_wish_to_open().then_some(true);
        CollapsingHeader::new("Save")
            .open(unfold)
            .show_unindented(ui, |ui| self.saving.show(ui, scene, state));
        CollapsingHeader::new("Export").show_unindented(ui, |ui| exports::show(ui, scene, state));
        self.shows_graphs = CollapsingHeader::new("Timings")
            .show_unindented(ui, |ui| graphs::show(ui, recorder))
            .body_returned
            .is_some();
        if let Some(log) = &self.log {
            messages::validation(ui, log);
        }
        CollapsingHeader::new("Keys")
            .default_open(true)
            .show_unindented(ui, keys);
        if let Some(notice) = &self.notice {
            notice.show(ui);
        }
    }
}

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

fn presets_and_views(ui: &mut Ui, scene: &Scene, choices: &mut Choices) {
    if !scene.presets.is_empty() {
        ComboBox::from_label("preset")
            .selected_text(choices.preset.as_deref().unwrap_or("none"))
            .show_ui(ui, |ui| {
                for name in [None].into_iter().chain(scene.presets.keys().map(Some)) {
                    if ui
                        .selectable_label(
                            choices.preset.as_ref() == name,
                            name.map_or("none", String::as_str),
                        )
                        .clicked()
                    {
                        // The user's own values are stronger, and would hide the preset's.
                        if let Some(preset) = name.map(|name| &scene.presets[name]) {
                            choices
                                .values
                                .retain(|name, _| !preset.values.contains_key(name));
                            choices
                                .volumes
                                .retain(|name, _| !preset.volumes.contains_key(name));
                        }
                        choices.preset = name.cloned();
                    }
                }
            });
    }
    if let Some((current, _)) = scene.view(choices) {
        ComboBox::from_label("view")
            .selected_text(current)
            .show_ui(ui, |ui| {
                for name in scene.views.keys() {
                    if ui.selectable_label(name == current, name).clicked() {
                        choices.view = Some(name.clone());
                    }
                }
            });
    }
}

fn clock(ui: &mut Ui, clock: &mut Clock) {
    const SCRUBBED_SECONDS: f64 = 60.0;
    ui.horizontal(|ui| {
        if ui.button("⏮").on_hover_text("Back to 0").clicked() {
            clock.restart();
        }
        clock.is_paused ^= ui
            .button(if clock.is_paused { "⏵" } else { "⏸" })
            .on_hover_text("Pause or play (Space)")
            .clicked();
        // The slider spans the minute that the clock is in, and stops just short of the next.
        let time = &mut clock.moment.time;
        let start = (*time / SCRUBBED_SECONDS).floor() * SCRUBBED_SECONDS;
        ui.spacing_mut().slider_width = 130.0;
        let slider = Slider::new(time, start..=start + SCRUBBED_SECONDS - 0.01)
            .clamping(SliderClamping::Never)
            .show_value(false);
        let scrubber = ui.add(slider).on_hover_text("Drag to scrub");
        let number = ui.add(
            DragValue::new(time)
                .speed(0.05)
                .fixed_decimals(2)
                .range(-1e9..=1e9)
                .clamp_existing_to_range(false)
                .suffix(" s"),
        );
        clock.is_paused |= scrubber.dragged() || number.dragged() || number.has_focus();
    });
}

fn keys(ui: &mut Ui) {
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
