//! A viewer for the scene's images, with the settings of those that are Perlin volumes.

use egui::{
    Color32, ColorImage, ComboBox, DragValue, Grid, Image, Rect, Slider, SliderClamping,
    TextureHandle, Ui, pos2,
};

use crate::app::edit::Edit;
use crate::noise::Volume;
use crate::scene::{Choices, Extent, Recipe, Scene};
use crate::texels::{Content, Shape, Texels, encode_srgba};

const VIEWER_SIDE: f32 = 200.0;
const CUBE_FACES: [&str; 6] = ["+X", "-X", "+Y", "-Y", "+Z", "-Z"];

/// A drag stops here, at 1 GiB. The manifest can ask for more.
const LARGEST_DRAGGED_SIDE: u32 = 1024;

#[derive(Default)]
pub struct Images {
    chosen: String,
    slice: u32,
    /// One that has arrived since the last layout.
    pub slice_to_show: Option<Texels>,
    /// The last slice that arrived, and the range of its values.
    shown: Option<(TextureHandle, [f32; 2])>,
}

impl Images {
    /// Gives the image and the slice that it wants to see.
    pub fn show(
        &mut self,
        ui: &mut Ui,
        scene: &Scene,
        choices: &Choices,
        edits: &mut Vec<Edit>,
    ) -> Option<(String, u32)> {
        let chosen = scene.images.get_key_value(&self.chosen);
        let (name, in_file) = chosen.or(scene.images.first())?;
        let image = in_file.with_volume(Some(&scene.volume(name, choices)));
        let ([width, height, slices], shape) = (image.desc.size, image.desc.shape);
        ui.horizontal(|ui| {
            ComboBox::from_id_salt("image")
                .selected_text(name)
                .show_ui(ui, |ui| {
                    for name in scene.images.keys() {
                        if ui
                            .selectable_value(&mut self.chosen, name.clone(), name)
                            .changed()
                        {
                            self.shown = None;
                        }
                    }
                });
            ui.weak(match (image.extent, shape) {
                (Extent::Scaled(scale), _) => format!("{scale} × the picture"),
                (_, Shape::D2) => format!("{width} × {height}"),
                _ => format!("{width} × {height} × {slices}"),
            });
        });

        if let Recipe::Perlin(old) = image.recipe {
            let mut volume = old;
            settings(ui, &mut volume, if shape == Shape::D2 { 2 } else { 3 });
            let own = choices.volumes.get(name);
            if volume != old {
                let mut own = own.copied().unwrap_or_default();
                own.follow(old, volume);
                edits.push(Edit::Volume(name.clone(), Some(own)));
            }
            if own.is_some() && ui.button("Reset").clicked() {
                edits.push(Edit::Volume(name.clone(), None));
            }
        }

        self.slice = self.slice.min(slices - 1);
        if slices > 1 {
            let label = if shape == Shape::Cube {
                format!("face {}", CUBE_FACES[self.slice as usize])
            } else {
                "slice".into()
            };
            ui.add(Slider::new(&mut self.slice, 0..=slices - 1).text(label));
        }
        if let Some(texels) = self.slice_to_show.take() {
            let range = texels.range();
            let colors = to_colors(&texels, image.content, range);
            let texture = ui.ctx().load_texture("slice", colors, Default::default());
            self.shown = Some((texture, range));
        }
        if let Some((texture, [low, high])) = &self.shown {
            let size = texture.resolution_vec2();
            let top = f32::from(image.is_flipped);
            let corners = Rect::from_min_max(pos2(0.0, top), pos2(1.0, 1.0 - top));
            ui.add(Image::new((texture.id(), size * VIEWER_SIDE / size.max_elem())).uv(corners));
            ui.weak(format!("values from {low:.3} to {high:.3}"));
        }
        Some((name.clone(), self.slice))
    }
}

fn settings(ui: &mut Ui, volume: &mut Volume, axes: usize) {
    Grid::new("volume").show(ui, |ui| {
        ui.label("size");
        ui.horizontal(|ui| {
            for side in &mut volume.size[..axes] {
                ui.add(
                    DragValue::new(side)
                        .range(1..=LARGEST_DRAGGED_SIDE)
                        .clamp_existing_to_range(false)
                        .update_while_editing(false),
                );
            }
        });
        ui.end_row();
        ui.label("scale");
        ui.horizontal(|ui| {
            for scale in &mut volume.scale[..axes] {
                ui.add(
                    DragValue::new(scale)
                        .speed(0.005)
                        .range(0.0..=Volume::MAX_SCALE)
                        .clamp_existing_to_range(false),
                );
            }
        });
        ui.end_row();
        ui.label("octaves");
        ui.add(Slider::new(&mut volume.octaves, 1..=12).clamping(SliderClamping::Edits));
        ui.end_row();
    });
}

/// One channel shows as grey. Data beyond 0..1 is squeezed into it, but bright light is clipped, or
/// one spark would darken all the rest.
fn to_colors(texels: &Texels, content: Content, [low, high]: [f32; 2]) -> ColorImage {
    let (low, high) = (low.min(0.0), high.max(1.0));
    let color = |texel: [f32; 4]| {
        let [r, g, b, _] = match content {
            Content::Color if low == 0.0 => encode_srgba(texel),
            _ => texel.map(|value| ((value - low) / (high - low) * 255.0).round() as u8),
        };
        match texels.desc.format.channels() {
            1 => Color32::from_gray(r),
            _ => Color32::from_rgb(r, g, b),
        }
    };
    let [width, height, _] = texels.desc.size.map(|side| side as usize);
    ColorImage::new([width, height], texels.values().map(color).collect())
}
