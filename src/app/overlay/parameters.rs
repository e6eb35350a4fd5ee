//! A control for each push constant, chosen by its type and its hints.

use egui::{Button, ComboBox, DragValue, Grid, Label, Slider, SliderClamping, Ui};
use vkmarble_glsl::Scalar;

use crate::app::edit::Edit;
use crate::scene::{Choices, Parameter, Scene, Value};

const NAME_WIDTH: f32 = 112.0;
const CONTROL_WIDTH: f32 = 146.0;
const NUMBER_WIDTH: f32 = 44.0;

pub fn show(ui: &mut Ui, scene: &Scene, choices: &Choices, edits: &mut Vec<Edit>) {
    let values = scene.values(choices);
    Grid::new("parameters")
        .min_col_width(0.0)
        .spacing([4.0, 3.0])
        .show(ui, |ui| {
            for (parameter, &old) in scene
                .parameters
                .iter()
                .zip(values.iter())
                .filter(|(parameter, _)| !parameter.is_clock())
            {
                let tooltip = format!(
                    "{} {}\n{}",
                    parameter.ty, parameter.name, parameter.hints.description
                );
                cell(ui, NAME_WIDTH, |ui| {
                    drop(
                        ui.add(
                            Label::new(&parameter.name)
                                .truncate()
                                .show_tooltip_when_elided(false),
                        )
                        .on_hover_text(tooltip.trim_end()),
                    )
                });
                let mut value = old;
                cell(ui, CONTROL_WIDTH, |ui| {
                    drop(ui.push_id(&parameter.name, |ui| control(ui, parameter, &mut value)))
                });
                if value != old {
                    let literal = parameter.literal(&value);
                    edits.push(Edit::Value(parameter.name.clone(), Some(literal)));
                }
                let is_changed = choices.values.contains_key(&parameter.name);
                if ui
                    .add_enabled(is_changed, Button::new("⟲").small().frame(false))
                    .on_hover_text("Reset")
                    .clicked()
                {
                    edits.push(Edit::Value(parameter.name.clone(), None));
                }
                ui.end_row();
            }
        });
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
        (hints, _, components) if hints.is_color => color(ui, components),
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

fn color(ui: &mut Ui, components: &mut [f64]) {
    let mut srgba = [u8::MAX; 4];
    srgba
        .iter_mut()
        .zip(&*components)
        .for_each(|(byte, component)| *byte = (component * 255.0).round() as u8);
    ui.spacing_mut().interact_size.x = CONTROL_WIDTH;
    let response = match srgba
        .first_chunk_mut::<3>()
        .filter(|_| components.len() == 3)
    {
        Some(srgb) => ui.color_edit_button_srgb(srgb),
        None => ui.color_edit_button_srgba_unmultiplied(&mut srgba),
    };
    if response.changed() {
        // Three decimals tell all 256 levels apart, and read well in a saved file.
        components
            .iter_mut()
            .zip(srgba)
            .for_each(|(component, byte)| *component = (f64::from(byte) / 0.255).round() / 1000.0);
    }
}
