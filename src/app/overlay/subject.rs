//! What is shown, and from where: the view, the shape and the camera.

use egui::{ComboBox, Slider, Ui};

use crate::app::edit::Edit;
use crate::app::navigation::Move;
use crate::app::state::EditorState;
use crate::scene::{Camera, Choices, Form, Scene, StockShape, Turning, Up};

pub fn views(ui: &mut Ui, scene: &Scene, choices: &Choices, edits: &mut Vec<Edit>) {
    let chosen = scene.view(choices).map(|(name, _)| name.as_str());
    let Some(current) = chosen.or(scene.view_names().next()) else {
        return;
    };
    ComboBox::from_label("view")
        .selected_text(current)
        .show_ui(ui, |ui| {
            for name in scene.view_names() {
                if ui.selectable_label(name == current, name).clicked() {
                    edits.push(Edit::View(name.to_owned()));
                }
            }
        });
}

pub fn shapes(ui: &mut Ui, scene: &Scene, edits: &mut Vec<Edit>) {
    let current = scene.source.model.as_ref().map(|model| &model.form);
    let stock = StockShape::ALL.map(|shape| (shape.name(), Some(Form::Stock { shape })));
    ui.horizontal(|ui| {
        ui.spacing_mut().item_spacing.x = 1.0;
        ui.weak("shape ")
            .on_hover_text("It takes the place of the view's first mesh. So does a dropped model.");
        for (name, form) in [("own", None)].into_iter().chain(stock) {
            if ui
                .selectable_label(current == form.as_ref(), name)
                .clicked()
            {
                edits.push(Edit::Shape(form));
            }
        }
    });
    if let Some(Form::Model { path, up }) = current {
        let mut is_z = *up == Up::Z;
        if ui
            .checkbox(&mut is_z, "the model's file has Z up")
            .changed()
        {
            let (path, up) = (path.clone(), if is_z { Up::Z } else { Up::Y });
            edits.push(Edit::Shape(Some(Form::Model { path, up })));
        }
    }
}

pub fn camera(ui: &mut Ui, state: &EditorState, edits: &mut Vec<Edit>) {
    let Camera {
        mut fov, turning, ..
    } = state.camera;
    let slider = Slider::new(&mut fov, Camera::FOVS).suffix("°");
    ui.add(
        slider
            .clamping(egui::SliderClamping::Edits)
            .text("field of view"),
    );
    if fov != state.camera.fov && fov.is_finite() {
        edits.push(Edit::Camera(Move::Fov(fov)));
    }
    if matches!(turning, Turning::Trackball | Turning::Turntable) && state.ground().is_none() {
        let mut is_level = turning == Turning::Turntable;
        if ui
            .checkbox(&mut is_level, "keep the horizon level")
            .changed()
        {
            edits.push(Edit::Camera(Move::Level(is_level)));
        }
    }
}
