//! A control for each push constant, chosen by its type and its hints.

use egui::{
    Button, CollapsingHeader, ComboBox, DragValue, Grid, Label, Slider, SliderClamping, Ui,
};
use indexmap::IndexMap;
use vkmarble_glsl::Scalar;

use super::color;
use crate::app::edit::Edit;
use crate::scene::{Choices, Parameter, Scene, Value};

const NAME_WIDTH: f32 = 112.0;
const CONTROL_WIDTH: f32 = 146.0;
const NUMBER_WIDTH: f32 = 44.0;

/// Those with no `@group` come first. If there are none, the first group starts unfolded.
pub fn show(ui: &mut Ui, scene: &Scene, choices: &Choices, edits: &mut Vec<Edit>) {
    let values = scene.values(choices);
    let mut groups: IndexMap<Option<&String>, Vec<_>> = IndexMap::new();
    for (parameter, &value) in scene.parameters.iter().zip(values.iter()) {
        if !parameter.is_clock() {
            let group = groups.entry(parameter.hints.group.as_ref());
            group.or_default().push((parameter, value));
        }
    }
    groups.sort_by_key(|name, _| name.is_some());
    for (index, (name, members)) in groups.into_iter().enumerate() {
        let grid = Grid::new("parameters")
            .min_col_width(0.0)
            .spacing([4.0, 3.0]);
        let rows = |ui: &mut Ui| {
            grid.show(ui, |ui| {
                for &(parameter, value) in &members {
                    row(ui, parameter, value, choices, edits);
                }
            });
        };
        let Some(name) = name else {
            rows(ui);
            continue;
        };
        let is_changed = members
            .iter()
            .any(|(it, _)| choices.values.contains_key(&it.name));
        let title = format!("{name}{}", if is_changed { " *" } else { "" });
        CollapsingHeader::new(egui::RichText::new(title).italics())
            .id_salt(name)
            .default_open(index == 0)
            .show_unindented(ui, rows);
    }
}

fn row(ui: &mut Ui, parameter: &Parameter, old: Value, choices: &Choices, edits: &mut Vec<Edit>) {
    let name = &parameter.name;
    let tooltip = format!("{} {name}\n{}", parameter.ty, parameter.hints.description);
    cell(ui, NAME_WIDTH, |ui| {
        let label = Label::new(name).truncate().show_tooltip_when_elided(false);
        ui.add(label).on_hover_text(tooltip.trim_end());
    });
    let mut value = old;
    cell(ui, CONTROL_WIDTH, |ui| {
        ui.push_id(name, |ui| control(ui, parameter, &mut value));
    });
    if value != old {
        edits.push(Edit::Value(name.clone(), Some(parameter.literal(&value))));
    }
    let reset = Button::new("⟲").small().frame(false);
    let reset = ui.add_enabled(choices.values.contains_key(name), reset);
    if reset.on_hover_text("Reset").clicked() {
        edits.push(Edit::Value(name.clone(), None));
    }
    ui.end_row();
}

fn cell(ui: &mut Ui, width: f32, contents: impl FnOnce(&mut Ui)) {
    ui.horizontal(|ui| {
        ui.set_width(width);
        ui.spacing_mut().item_spacing.x = 4.0;
        contents(ui);
    });
}

fn control(ui: &mut Ui, parameter: &Parameter, value: &mut Value) {
    let components = &mut value.0[..parameter.components()];
    match (&parameter.hints, parameter.ty.scalar, components) {
        (hints, ..) if hints.is_color => color::show(ui, parameter, value, CONTROL_WIDTH),
        (hints, _, [chosen]) if !hints.choices.is_empty() => {
            ComboBox::from_id_salt("choice")
                .width(CONTROL_WIDTH)
                .selected_text(parameter.choice(*chosen).unwrap_or_default())
                .show_ui(ui, |ui| {
                    for (index, name) in (0u32..).zip(&hints.choices) {
                        ui.selectable_value(chosen, index.into(), name);
                    }
                });
        }
        (_, Scalar::Bool, components) => {
            for component in components {
                let mut is_on = *component != 0.0;
                ui.checkbox(&mut is_on, "");
                *component = u8::from(is_on).into();
            }
        }
        (_, _, [single]) => {
            ui.spacing_mut().slider_width = CONTROL_WIDTH - NUMBER_WIDTH - 4.0;
            let [low, high] = range(parameter);
            let slider = Slider::new(single, low..=high)
                .clamping(SliderClamping::Never)
                .show_value(false);
            ui.add(if parameter.ty.scalar == Scalar::Float {
                slider
            } else {
                slider.integer()
            });
            number(ui, parameter, single, NUMBER_WIDTH);
        }
        (_, _, components) => {
            let width = (CONTROL_WIDTH + 4.0) / components.len() as f32 - 4.0;
            components
                .iter_mut()
                .for_each(|component| number(ui, parameter, component, width));
        }
    }
}

/// A number to drag or to type. It may leave the slider's range, but not its type's.
fn number(ui: &mut Ui, parameter: &Parameter, component: &mut f64, width: f32) {
    let [low, high] = range(parameter);
    let mut edited = *component;
    let number = DragValue::new(&mut edited)
        .speed((high - low) / 200.0)
        .custom_formatter(|value, _| short(value));
    ui.spacing_mut().interact_size.x = width;
    if ui.add(number).changed() && edited.is_finite() {
        *component = match parameter.ty.scalar {
            Scalar::Float => edited.clamp(f32::MIN.into(), f32::MAX.into()),
            Scalar::Int => (edited.round() as i32).into(),
            Scalar::Uint | Scalar::Bool => (edited.round() as u32).into(),
        };
    }
}

/// Four significant digits at most, but every digit of a whole number.
fn short(value: f64) -> String {
    let rounded = if value.abs() >= 1000.0 {
        value.round()
    } else {
        format!("{value:.3e}").parse().unwrap_or(value)
    };
    rounded.to_string()
}

/// The hint's range, or else one around the file's value.
fn range(parameter: &Parameter) -> [f64; 2] {
    parameter.hints.range.unwrap_or_else(|| {
        let base = parameter.base().0;
        let least = if parameter.ty.scalar == Scalar::Float {
            1.0
        } else {
            10.0
        };
        let reach = base.iter().fold(least, |reach: f64, component| {
            reach.max(2.0 * component.abs())
        });
        [
            if base.iter().any(|&component| component < 0.0) {
                -reach
            } else {
                0.0
            },
            reach,
        ]
    })
}
