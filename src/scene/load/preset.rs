//! Reading the `[preset.NAME]` tables.

use indexmap::IndexMap;
use serde::Deserialize;
use vkmarble_glsl::{Diagnostic, Place};

use super::parameters;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::manifest::{Document, Named, Numbers};
use crate::scene::preset::IMAGES;
use crate::scene::spanned::Spanned;
use crate::scene::{Preset, Recipe, Scene, VolumeChoices};

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct VolumeEntry {
    size: Option<Numbers<u32>>,
    scale: Option<Numbers<f64>>,
    octaves: Option<u32>,
}

/// Names that no shader declares go to `leftovers`. Images that are gone get a warning.
pub fn load(
    table: &Named<toml::Value>,
    scene: &mut Scene,
    document: &Document,
    leftovers: &mut IndexMap<String, Place>,
) -> Loaded<Preset> {
    let mut table = table.clone();
    let mut volumes = IndexMap::new();
    // No parameter's value is a table, so one may still be called `image`.
    if let Some(images) = table.get(IMAGES).filter(|item| item.get_ref().is_table()) {
        volumes = load_volumes(images, scene, &document.place(images))?;
        table.shift_remove(IMAGES);
    }
    let values = parameters::assignments(&table, &scene.parameters, document, Some(leftovers))?;
    Ok(Preset { values, volumes })
}

fn load_volumes(
    written: &Spanned<toml::Value>,
    scene: &mut Scene,
    place: &Place,
) -> Loaded<IndexMap<String, VolumeChoices>> {
    let entries: IndexMap<String, VolumeEntry> = match written.get_ref().clone().try_into() {
        Ok(entries) => entries,
        Err(error) => return refuse(place, error.message()),
    };
    let mut volumes = IndexMap::new();
    for (name, entry) in entries {
        let Some(Recipe::Perlin(own)) = scene.images.get(&name).map(|image| &image.recipe) else {
            let message = format!("the scene has no Perlin image `{name}`");
            scene.warnings.push(Diagnostic::warning(place, message));
            continue;
        };
        let volume = VolumeChoices {
            size: for_each_axis(entry.size, own.size, place)?,
            scale: for_each_axis(entry.scale, own.scale, place)?,
            octaves: entry.octaves,
        };
        if let Err(error) = volume.over(*own).byte_len() {
            return refuse(place, error.to_string());
        }
        volumes.insert(name, volume);
    }
    Ok(volumes)
}

fn for_each_axis<T: Copy>(
    written: Option<Numbers<T>>,
    own: [T; 3],
    place: &Place,
) -> Loaded<Option<[T; 3]>> {
    Ok(match written {
        None => None,
        Some(Numbers::One(all)) => Some([all; 3]),
        Some(Numbers::Each(each)) => match each[..] {
            [x, y] => Some([x, y, own[2]]),
            [x, y, z] => Some([x, y, z]),
            _ => return refuse(place, "give one number, or one for each axis"),
        },
    })
}
