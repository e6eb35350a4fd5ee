//! Writing the user's choices into `scene.toml`.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use toml_edit::{DocumentMut, InlineTable, Item, Table, TableLike};
use vkmarble_glsl::Scalar;

use super::editing::{edit, set, table_in};
use super::manifest::Manifest;
use super::preset::IMAGES;
use super::views::OWN_VIEW;
use super::{
    Camera, CameraChoices, Choices, Form, Parameter, Recipe, Scene, Source, StandIn, Up, Value,
    VolumeChoices,
};
use crate::noise::Volume;
use crate::texels::Shape;

/// Where in the manifest the values go.
#[derive(Clone, Debug)]
pub enum SaveAs {
    /// The scene's own look, with its model and its camera. Every preset keeps the look that it had.
    Values,
    /// A whole look, which no later change to the scene's own alters.
    Preset(String),
}

/// Changes the manifest of `source` so that it gives what `scene` shows with `choices`, and
/// with `camera` over the chosen view.
pub fn save(
    source: &Source,
    scene: &Scene,
    choices: &Choices,
    camera: &CameraChoices,
    target: &SaveAs,
) -> Result<()> {
    edit(&source.manifest, |root| match target {
        SaveAs::Preset(name) => save_preset(root, name, scene, choices),
        SaveAs::Values => {
            save_values(root, scene, choices)?;
            save_volumes(root, scene, choices)?;
            save_camera(root, scene, choices, camera)?;
            if let Some(path) = &source.environment {
                set(root, "environment", path_from(source.base(), path)?);
            }
            let model = source.model.as_ref();
            model.map_or(Ok(()), |model| save_model(root, model, source.base()))
        }
    })
}

impl Scene {
    /// Whether `choices` hold a value or a Perlin setting that the files do not.
    pub fn is_changed_by(&self, choices: &Choices) -> bool {
        let in_files = Choices {
            preset: choices.preset.clone(),
            ..Choices::default()
        };
        let volume = |name, own, choices| self.volume(name, choices).over(own);
        self.values(choices) != self.values(&in_files)
            || volumes(self)
                .any(|(name, own, _)| volume(name, own, choices) != volume(name, own, &in_files))
    }

    /// Makes `choices` keep their look once `saved` are the scene's own, as each preset does.
    pub fn pin(&self, choices: &mut Choices, saved: &Choices) {
        if self.preset(choices).is_some() {
            return;
        }
        for (parameter, value) in self.parameters.iter().zip(self.values(saved).iter()) {
            if *value != parameter.base() {
                let own = choices.values.entry(parameter.name.clone());
                own.or_insert(parameter.literal(&parameter.base()));
            }
        }
        for (name, own, _) in volumes(self) {
            let new = self.volume(name, saved).over(own);
            if new != own {
                let pinned = choices.volumes.entry(name.clone()).or_default();
                pinned.follow(new, pinned.over(own));
            }
        }
    }
}

fn save_preset(root: &mut Table, name: &str, scene: &Scene, choices: &Choices) -> Result<()> {
    let presets = table_in(root, "preset")?;
    // A preset gets its header even if it sets nothing.
    presets.entry(name).or_insert_with(toml_edit::table);
    let preset = table_in(presets, name)?;
    for (parameter, value) in scene.parameters.iter().zip(scene.values(choices).iter()) {
        if !parameter.is_clock() && read(preset, parameter) != Some(*value) {
            set(preset, &parameter.name, to_toml(parameter, value)?);
        }
    }
    for (name, own, axes) in volumes(scene) {
        let volume = scene.volume(name, choices).over(own);
        for (key, value) in settings(&volume, axes) {
            set(volume_in(preset, name)?, key, value);
        }
    }
    Ok(())
}

fn save_values(root: &mut Table, scene: &Scene, choices: &Choices) -> Result<()> {
    for (parameter, value) in scene.parameters.iter().zip(scene.values(choices).iter()) {
        let name = &parameter.name;
        // The file may have newer edits than `scene`, so only what the user chose is written.
        let is_chosen = choices.values.contains_key(name)
            || scene
                .preset(choices)
                .is_some_and(|preset| preset.values.contains_key(name));
        let table = table_in(root, "values")?;
        let old = read(table, parameter).unwrap_or(parameter.default);
        if !is_chosen || parameter.is_clock() || *value == old {
            continue;
        }
        set(table, name, to_toml(parameter, value)?);
        for preset in presets_in(root).filter(|preset| !preset.contains_key(name)) {
            set(preset, name, to_toml(parameter, &old)?);
        }
    }
    Ok(())
}

fn save_volumes(root: &mut Table, scene: &Scene, choices: &Choices) -> Result<()> {
    for (name, own, axes) in volumes(scene) {
        let chosen = scene.volume(name, choices);
        if chosen == VolumeChoices::default() {
            continue;
        }
        let new_settings = settings(&chosen.over(own), axes);
        for ((key, old), (_, new)) in settings(&own, axes).into_iter().zip(new_settings) {
            if old.to_string() == new.to_string() {
                continue;
            }
            let image = table_in(table_in(root, "image")?, name)?;
            ensure!(
                image.contains_key("perlin"),
                "the file no longer has the Perlin image `{name}`"
            );
            match key {
                "size" => set(image, key, new),
                _ => set(table_in(image, "perlin")?, key, new),
            }
            for preset in presets_in(root) {
                let volume = volume_in(preset, name)?;
                volume.entry(key).or_insert(Item::Value(old.clone()));
            }
        }
    }
    Ok(())
}

/// Writes only the keys in which `camera` differs from the view.
fn save_camera(
    root: &mut Table,
    scene: &Scene,
    choices: &Choices,
    camera: &CameraChoices,
) -> Result<()> {
    if *camera == CameraChoices::default() || !scene.follows_camera() {
        return Ok(());
    }
    let (name, own) = match scene.view(choices) {
        Some((name, view)) => (name.as_str(), view.camera),
        None => (OWN_VIEW, Camera::default()),
    };
    let views = table_in(root, "view")?;
    // The default is the first view, which the file may have had no need to name so far.
    let first = scene.view_names().next().filter(|_| views.is_empty());
    for name in first.into_iter().chain([name]) {
        views.entry(name).or_insert_with(toml_edit::table);
    }
    let view = table_in(views, name)?;
    // By its shortest text, or it would gain digits as an f64.
    let number = |number: f32| number.to_string().parse().unwrap_or(f64::from(number));
    for (key, numbers) in [("rotate", camera.rotate), ("target", camera.target)] {
        if let Some(numbers) = numbers {
            set(view, key, numbers.into_iter().map(number).collect());
        }
    }
    let is_too_near = |distance: &f32| own.min_distance.is_some_and(|least| *distance < least);
    for (key, value) in [
        (
            if own.walks() {
                "eye_height"
            } else {
                "distance"
            },
            camera.distance,
        ),
        ("min_distance", camera.distance.filter(is_too_near)),
        ("fov", camera.fov),
        ("spin", camera.spin),
    ] {
        if let Some(value) = value {
            set(view, key, number(value).into());
        }
    }
    if let Some(turn) = camera.turn {
        set(
            view,
            "turn",
            toml::Value::try_from(turn)?.to_string().parse()?,
        );
    }
    Ok(())
}

/// `path` as the manifest in `base` names it.
fn path_from(base: &Path, path: &Path) -> Result<toml_edit::Value> {
    // The file's own name may be a link, whose extension is the one that tells its format.
    let real = |folder: &Path| fs::canonicalize(folder.join("."));
    let folder = real(path.parent().unwrap_or(Path::new("")))?;
    let folder = pathdiff::diff_paths(&folder, real(base)?).unwrap_or(folder);
    let path = folder.join(path.file_name().unwrap_or_default());
    let text = path.to_str();
    Ok(text
        .with_context(|| format!("the path {} is not UTF-8", path.display()))?
        .into())
}

fn save_model(root: &mut Table, model: &StandIn, base: &Path) -> Result<()> {
    let manifest: Manifest = toml::from_str(&DocumentMut::from(root.clone()).to_string())?;
    let name = manifest
        .first_shape(model.view.as_ref())
        .context("the file no longer has a mesh for the model to replace")?;
    let (key, value) = match &model.form {
        Form::Stock { shape } => (shape.key(), InlineTable::new().into()),
        Form::Model { path, .. } => ("file", path_from(base, path)?),
    };
    let meshes = table_in(root, "mesh")?;
    let mesh = table_in(meshes, name)?;
    match key == "file" && mesh.contains_key(key) {
        true => set(mesh, key, value),
        false => replace_shape(meshes, name, key, value)?,
    }
    let mesh = table_in(meshes, name)?;
    match model.form {
        Form::Model { up: Up::Z, .. } => set(mesh, "up", "z".into()),
        _ => drop(mesh.remove("up")),
    }
    Ok(())
}

fn replace_shape(
    meshes: &mut dyn TableLike,
    name: &str,
    key: &str,
    value: toml_edit::Value,
) -> Result<()> {
    let old = meshes.get(name).and_then(Item::as_table);
    let old = old.map(|old| DocumentMut::from(old.clone()).to_string());
    let mesh = table_in(meshes, name)?;
    mesh.clear();
    set(mesh, key, value);
    // The old shape stays as a comment, where TOML has room for one.
    if let (Some(old), Some(mut key)) = (old, mesh.key_mut(key)) {
        let lines = old.lines().filter(|line| !line.trim().is_empty());
        let comment = |line: &str| match line.trim_start().starts_with('#') {
            true => format!("{line}\n"),
            false => format!("# {line}\n"),
        };
        (key.leaf_decor_mut()).set_prefix(String::from_iter(lines.map(comment)));
    }
    Ok(())
}

fn presets_in(root: &mut Table) -> impl Iterator<Item = &mut dyn TableLike> {
    let presets = root.get_mut("preset").and_then(Item::as_table_like_mut);
    presets
        .into_iter()
        .flat_map(|presets| presets.iter_mut())
        .filter_map(|(_, preset)| preset.as_table_like_mut())
}

/// A preset's settings for the Perlin image `name`.
fn volume_in<'a>(preset: &'a mut dyn TableLike, name: &str) -> Result<&'a mut dyn TableLike> {
    let mut dotted = InlineTable::new();
    dotted.set_dotted(true);
    preset.entry(IMAGES).or_insert(Item::Value(dotted.into()));
    let images = table_in(preset, IMAGES)?;
    images
        .entry(name)
        .or_insert(Item::Value(InlineTable::new().into()));
    table_in(images, name)
}

/// Each Perlin image's name, settings and number of axes.
fn volumes(scene: &Scene) -> impl Iterator<Item = (&String, Volume, usize)> {
    scene.images.iter().filter_map(|(name, image)| {
        let Recipe::Perlin(volume) = image.recipe else {
            return None;
        };
        let axes = if image.desc.shape == Shape::D2 { 2 } else { 3 };
        Some((name, volume, axes))
    })
}

fn settings(volume: &Volume, axes: usize) -> [(&'static str, toml_edit::Value); 3] {
    let size = volume.size[..axes].iter().map(|&side| i64::from(side));
    let scales = &volume.scale[..axes];
    let scale = match scales.iter().all(|&scale| scale == scales[0]) {
        true => scales[0].into(),
        false => scales.iter().copied().collect(),
    };
    let octaves = i64::from(volume.octaves).into();
    [
        ("size", size.collect()),
        ("scale", scale),
        ("octaves", octaves),
    ]
}

fn read(table: &dyn TableLike, parameter: &Parameter) -> Option<Value> {
    let written = table.get(&parameter.name)?.as_value()?.clone();
    let value: toml::Value = written.decorated("", "").to_string().parse().ok()?;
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
