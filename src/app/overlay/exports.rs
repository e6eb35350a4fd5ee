//! A button for each file that the view, or a part of the scene, can be written to.

use egui::{ComboBox, Grid, Ui};

use crate::app::edit::Edit;
use crate::live::Exportable;
use crate::render::{DEFAULT_MAP_SIZE, Item, MAP_SIDES, Product};
use crate::scene::{Choices, Scene};

const SMALLEST_SIDE: u32 = 256;

const PRODUCTS: [(Product, &str, &str); 3] = [
    (
        Product::Model,
        "glb",
        "Write all that the view draws to a new file, with its textures",
    ),
    (
        Product::Maps,
        "maps",
        "Bake the material to a new folder, for its mesh's UVs",
    ),
    (
        Product::Tile,
        "tiling maps",
        "Bake the material to a new folder, as a square that repeats",
    ),
];

pub struct Exports {
    /// Of the maps.
    side: u32,
}

impl Default for Exports {
    fn default() -> Self {
        let [side, _] = DEFAULT_MAP_SIZE;
        Self { side }
    }
}

impl Exports {
    pub fn show(&mut self, ui: &mut Ui, scene: &Scene, choices: &Choices, edits: &mut Vec<Edit>) {
        self.products(ui, scene, choices, edits);
        Grid::new("exports").show(ui, |ui| {
            for item in Item::all(scene) {
                ui.label(&item.name);
                for &kind in item.kinds {
                    let button = ui.button(kind.extension());
                    if button
                        .on_hover_text("Write a new file in the current folder")
                        .clicked()
                    {
                        edits.push(Edit::Export(Exportable::Item(item.name.clone(), kind)));
                    }
                }
                ui.end_row();
            }
        });
    }

    fn products(&mut self, ui: &mut Ui, scene: &Scene, choices: &Choices, edits: &mut Vec<Edit>) {
        let offered = Vec::from_iter(
            PRODUCTS
                .iter()
                .filter(|it| it.0.draws(scene, choices).is_ok()),
        );
        if offered.is_empty() {
            return;
        }
        ui.horizontal(|ui| {
            ui.label("view");
            for &(product, label, tooltip) in offered {
                if ui.button(label).on_hover_text(tooltip).clicked() {
                    edits.push(Edit::Export(Exportable::View(product, self.side)));
                }
            }
            let sides = ComboBox::from_id_salt("side").width(0.0);
            let sides = sides
                .selected_text(self.side.to_string())
                .show_ui(ui, |ui| {
                    for power in SMALLEST_SIDE.ilog2()..=MAP_SIDES.end().ilog2() {
                        let side: u32 = 1 << power;
                        ui.selectable_value(&mut self.side, side, side.to_string());
                    }
                });
            sides
                .response
                .on_hover_text("Texels along a side of the maps");
        });
    }
}
