//! Exports from the window, which name their own files.

use std::fmt;

use anyhow::Result;

use crate::export::FileKind;
use crate::output;
use crate::render::{BuildRequest, Builder, Product};

/// What can be written to the current folder.
#[derive(Clone)]
pub enum Exportable {
    /// By its name.
    Item(String, FileKind),
    /// With the side of its maps.
    View(Product, u32),
}

impl Exportable {
    /// Writes it under a name that is not taken, and describes what it wrote.
    pub(super) fn write(&self, builder: &mut Builder, request: &BuildRequest) -> Result<String> {
        let scene = request.scene.source.name();
        match *self {
            Self::Item(ref name, kind) => {
                let plain_name = name.replace(|c: char| !c.is_alphanumeric(), "_");
                let path = output::unused_name(&format!("{scene}-{plain_name}"), kind.extension());
                builder.export(request, name, &path)
            }
            Self::View(product, side) => {
                let path = match product {
                    Product::Model => output::unused_name(&scene, FileKind::Glb.extension()),
                    Product::Maps => output::unused_name(&format!("{scene}-maps"), ""),
                    Product::Tile => output::unused_name(&format!("{scene}-tile"), ""),
                };
                let mut written = builder.export_view(request, product, [side; 2], &path)?;
                let notes = written.notes.iter().map(|note| format!("note: {note}"));
                written.lines.extend(notes);
                Ok(written.lines.join("\n"))
            }
        }
    }
}

impl fmt::Display for Exportable {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Item(name, kind) => write!(f, "{name} as .{}", kind.extension()),
            Self::View(Product::Model, _) => f.write_str("the view as .glb"),
            Self::View(Product::Maps, _) => f.write_str("the maps"),
            Self::View(Product::Tile, _) => f.write_str("the tiling maps"),
        }
    }
}
