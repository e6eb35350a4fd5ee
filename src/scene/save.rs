//! Writing the user's values into `scene.toml`, with its comments and layout kept.

use std::fs;
use std::io::Write;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, Item, Table, TableLike};
use vkmarble_glsl::Scalar;

use super::{Choices, Parameter, Recipe, Scene, Value, VolumeChoices};

use crate::output;
use crate::texels::Shape;

/// Where in the manifest the values go.
#[derive(Clone, Debug)]
pub enum SaveAs {
    Values,
    Preset(String),
}

/// Changes `manifest` so that it gives what `scene` shows with `choices`.
pub fn save(manifest: &Path, scene: &Scene, choices: &Choices, target: &SaveAs) -> Result<()> {
    edit(manifest, |root| {
        // A preset has no place for these, so they go to their images either way.
        for (name, volume) in &choices.volumes {
            write_volume(root, scene, name, volume)?;
        }
        let table = match target {
            SaveAs::Values => table_in(root, "values")?,
            SaveAs::Preset(name) => {
                let presets = table_in(root, "preset")?;
                // A preset gets its header even if it sets nothing.
                presets.entry(name).or_insert_with(toml_edit::table);
                table_in(presets, name)?
            }
        };
        let preset = choices
            .preset
            .as_ref()
            .and_then(|name| scene.presets.get(name));
        for (parameter, value) in scene.parameters.iter().zip(scene.values(choices).iter()) {
            // The file may have newer edits than `scene`, so only what the user chose is written.
            let is_chosen = choices.values.contains_key(&parameter.name)
                || preset.is_some_and(|preset| preset.contains_key(&parameter.name));
            if !is_chosen && matches!(target, SaveAs::Values) {
                continue;
            }
            let written = table
                .get(&parameter.name)
                .and_then(|item| parse_item(parameter, item));
            let unwritten = match target {
                SaveAs::Values => parameter.default,
                SaveAs::Preset(_) => parameter.base(),
            };
            if !parameter.is_clock() && *value != written.unwrap_or(unwritten) {
                set(table, &parameter.name, to_toml(parameter, value)?);
            }
        }
        Ok(())
    })
}

/// Applies `change` to the file as it is now, and keeps its byte-order mark and line ends.
pub fn edit(manifest: &Path, change: impl FnOnce(&mut Table) -> Result<()>) -> Result<()> {
    let edited = || {
        let text = String::from_utf8(fs::read(manifest)?)
            .context("it is not UTF-8, and rewriting it would damage it. Save it as UTF-8 first")?;
        let body = text.trim_start_matches('\u{feff}');
        let mut document: DocumentMut = body.replace("\r\n", "\n").parse()?;
        change(&mut document)?;
        let line_end = if body.contains("\r\n") { "\r\n" } else { "\n" };
        anyhow::Ok(
            text[..text.len() - body.len()].to_owned()
                + &document.to_string().replace('\n', line_end),
        )
    };
    let text = edited().with_context(|| format!("cannot save to {}", manifest.display()))?;
    output::replace(manifest, |file| {
        file.write_all(text.as_bytes())?;
        file.flush()?;
        // Unlike a picture, this cannot be made again after a power cut.
        Ok(file.get_ref().0.sync_all()?)
    })
}

/// The table under `key`. A new one gets no header until it has a key of its own.
pub fn table_in<'a>(parent: &'a mut dyn TableLike, key: &str) -> Result<&'a mut dyn TableLike> {
    let mut implicit = Table::new();
    implicit.set_implicit(true);
    let item = parent.entry(key).or_insert(Item::Table(implicit));
    item.as_table_like_mut()
        .with_context(|| format!("`{key}` is not a table"))
}

/// Sets a key, and keeps the spaces and the comment around its old value.
pub fn set(table: &mut dyn TableLike, key: &str, mut value: toml_edit::Value) {
    match table.get_mut(key).and_then(Item::as_value_mut) {
        Some(old) => {
            *value.decor_mut() = old.decor().clone();
            *old = value;
        }
        None => drop(table.insert(key, Item::Value(value))),
    }
}

fn write_volume(root: &mut Table, scene: &Scene, name: &str, volume: &VolumeChoices) -> Result<()> {
    let Some(image) = scene.images.get(name) else {
        return Ok(());
    };
    if !matches!(image.recipe, Recipe::Perlin(_)) {
        return Ok(());
    }
    let axes = if image.desc.shape == Shape::D2 { 2 } else { 3 };
    let table = table_in(table_in(root, "image")?, name)?;
    ensure!(
        table.contains_key("perlin"),
        "the file no longer has the Perlin image `{name}`"
    );
    if let Some(size) = volume.size {
        set(
            table,
            "size",
            size[..axes].iter().map(|&side| i64::from(side)).collect(),
        );
    }
    let perlin = table_in(table, "perlin")?;
    if let Some(scales) = volume.scale {
        let scales = &scales[..axes];
        let is_uniform = scales.iter().all(|&scale| scale == scales[0]);
        set(
            perlin,
            "scale",
            if is_uniform {
                scales[0].into()
            } else {
                scales.iter().copied().collect()
            },
        );
    }
    if let Some(octaves) = volume.octaves {
        set(perlin, "octaves", i64::from(octaves).into());
    }
    Ok(())
}

fn parse_item(parameter: &Parameter, item: &Item) -> Option<Value> {
    let value: toml::Value = item
        .as_value()?
        .clone()
        .decorated("", "")
        .to_string()
        .parse()
        .ok()?;
    parameter.parse(&(&value).into()).ok()
}

fn to_toml(parameter: &Parameter, value: &Value) -> Result<toml_edit::Value> {
    if let Some(choice) = parameter.choice(value.0[0]) {
        return Ok(choice.into());
    }
    let component = |text: &str| match parameter.ty.scalar {
        // Through an f64, since a long run of digits would be too large an integer for TOML.
        Scalar::Float => anyhow::Ok(text.parse::<f64>()?.into()),
        Scalar::Int | Scalar::Uint | Scalar::Bool => Ok(text.parse::<toml_edit::Value>()?),
    };
    let mut components = parameter
        .literal(value)
        .0
        .split(',')
        .map(component)
        .collect::<Result<Vec<_>>>()?;
    Ok(if components.len() == 1 {
        components.remove(0)
    } else {
        components.into_iter().collect()
    })
}
