//! From a scene's files to a [`Scene`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use indexmap::IndexMap;
use vkmarble_glsl::{Compiler, Diagnostic, Diagnostics, MaterialFunction, Shader, Stage};

use super::reading::{Caches, Reading};
use super::{buffers, draws, images, meshes, parameters, preset, stores, studio, views, wiring};
use crate::profile::Cost;
use crate::scene::dialect::{self, Home};
use crate::scene::errors::{Loaded, refuse};
use crate::scene::files::{BeforeRead, SceneFiles};
use crate::scene::manifest::{Document, ImageEntry, Manifest};
use crate::scene::spanned::Spanned;
use crate::scene::{Form, MeshRecipe, Scene, Source, builtin, unknown};

const DEFAULT_BACKGROUND: [f32; 3] = [0.16, 0.17, 0.19];

/// Loads scenes, and remembers enough that a second load redoes only what changed.
pub struct Loader {
    pub(super) caches: Caches,
    pub(super) builtin_root: PathBuf,
    /// What the last load compiled and imported.
    pub costs: Vec<Cost>,
}

impl Default for Loader {
    fn default() -> Self {
        Self::new()
    }
}

impl Loader {
    /// It does not start the compiler, which the built-in scenes never need.
    pub fn new() -> Self {
        Self {
            caches: Caches::new(),
            builtin_root: builtin::root(),
            costs: Vec::new(),
        }
    }

    /// Starts the compiler now, so that the first edit does not wait for that.
    pub fn warm_up(&mut self) {
        self.caches.compiler.warm_up();
    }

    /// Loads and checks a scene. `before_read` hears of every file that the outcome depends on.
    pub fn load(&mut self, source: &Source, before_read: BeforeRead) -> Result<Scene, Diagnostics> {
        self.costs.clear();
        self.caches.compiler.define(&source.defines);

        let own_folder = source.own_folder();
        let mut files = SceneFiles::new(own_folder, &self.builtin_root, before_read);
        let translation = dialect::translate(source, &files, Home::Memory)?;
        let mut translated = source.clone();
        if let Some(translation) = &translation {
            files.in_memory = translation.in_memory();
            translated.manifest = own_folder.join(translation.manifest_name());
            translated.fragment = None;
        }
        let document = Document::read(&translated.manifest, &files)?;
        let mut reading = Reading {
            caches: &mut self.caches,
            costs: &mut self.costs,
            files: &files,
            document: &document,
            source: &translated,
        };
        let mut scene = read_scene(&document.parse()?, &mut reading)?;
        scene.source = source.clone();
        if let Some(translation) = translation {
            scene.dialect = Some(translation.dialect);
            scene.warnings.extend(translation.warnings);
        }
        scene.files.extend(files.into_read());
        self.caches.forget_unused();
        Ok(scene)
    }

    /// A shader that the program itself draws with. It is always the embedded copy.
    pub fn embedded_shader(path: &str, stage: Stage) -> Result<Arc<Shader>, Diagnostics> {
        let root = Path::new(builtin::EMBEDDED);
        Compiler::new(builtin::PREBUILT).compile(
            &root.join(path),
            stage,
            &SceneFiles::new(root, root, &|_| {}),
        )
    }
}

fn read_scene(manifest: &Manifest, reading: &mut Reading) -> Loaded<Scene> {
    let document = reading.document;
    reading.preload(manifest);
    let mut scene = Scene {
        source: reading.source.clone(),
        dialect: None,
        background: DEFAULT_BACKGROUND,
        images: images::load(&manifest.image, reading)?,
        buffers: buffers::load(&manifest.buffer, reading)?,
        meshes: IndexMap::new(),
        instances: IndexMap::new(),
        draws: Vec::new(),
        groups: Vec::new(),
        views: IndexMap::new(),
        offers_studio: false,
        parameters: Vec::new(),
        presets: IndexMap::new(),
        warnings: Vec::new(),
        files: BTreeSet::new(),
    };
    if let Some(written) = &manifest.background {
        scene.background = parameters::background(written.get_ref(), &document.place(written))?;
    }
    let replaced = reading
        .source
        .model
        .as_ref()
        .and_then(|model| manifest.first_shape(model.view.as_ref()));
    if reading.source.model.is_some() && replaced.is_none() {
        return refuse(
            &document.start(),
            "a model takes the place of the first draw's `mesh`, and this scene has none but a screen",
        );
    }
    for (name, entry) in &manifest.mesh {
        let model = reading
            .source
            .model
            .as_ref()
            .filter(|_| replaced == Some(name));
        let recipe = match model {
            Some(model) => {
                // Set aside for now, it is still the scene's.
                let own = entry.get_ref().file.as_ref();
                scene
                    .files
                    .extend(own.map(|own| reading.source.base().join(own.get_ref())));
                match &model.form {
                    Form::Stock { shape } => MeshRecipe::Primitive(shape.primitive()),
                    Form::Model { path, up } => {
                        MeshRecipe::File(reading.model(path, *up).map_err(Diagnostic::unplaced)?)
                    }
                }
            }
            None => meshes::load(entry, &scene.images, reading)?,
        };
        scene.meshes.insert(name.clone(), recipe);
    }
    for (name, entry) in &manifest.instances {
        let instances = meshes::load_instances(entry, &scene, document)?;
        scene.instances.insert(name.clone(), instances);
    }
    for (name, entry) in &manifest.view {
        let view = views::load(entry, &scene.images, document)?;
        scene.views.insert(name.clone(), view);
    }
    let is_audio = |entry: &Spanned<ImageEntry>| entry.get_ref().audio.is_some();
    if reading.source.audio.is_some() && !manifest.image.values().any(is_audio) {
        let message = "--audio does nothing, since the scene has no image with `audio`";
        (scene.warnings).push(Diagnostic::warning(&document.start(), message));
    }
    draws::add_all(manifest, &mut scene, reading)?;
    studio::add(manifest, &mut scene, reading)?;
    stores::check(&scene)?;
    add_parameters(manifest, &mut scene, reading)?;
    scene.groups = wiring::groups(&scene, &document.start())?;
    Ok(scene)
}

fn add_parameters(manifest: &Manifest, scene: &mut Scene, reading: &Reading) -> Loaded<()> {
    let warnings = scene.shaders().flat_map(|shader| shader.warnings.clone());
    for warning in Vec::from_iter(warnings) {
        if !scene.warnings.contains(&warning) {
            scene.warnings.push(warning);
        }
    }
    scene.parameters = parameters::gather(scene.shaders())?;

    // A bare shader borrows the default scene's manifest, and owes its values nothing.
    let is_borrowed = reading.source.fragment.is_some();
    let mut leftovers = IndexMap::new();
    let saved = match parameters::assignments(
        &manifest.values,
        &scene.parameters,
        reading.document,
        None,
    ) {
        Err(_) if is_borrowed => IndexMap::new(),
        saved => saved?,
    };
    for parameter in &mut scene.parameters {
        parameter.saved = saved.get(&parameter.name).copied();
    }
    // The marble's presets would mean nothing to another material, though some names might match.
    if is_borrowed
        && scene
            .draws
            .iter()
            .any(|draw| draw.material() == MaterialFunction::Alone)
    {
        return Ok(());
    }
    for (name, table) in &manifest.preset {
        match preset::load(table, scene, reading.document, &mut leftovers) {
            Ok(preset) if is_borrowed && preset.values.is_empty() => {}
            Err(_) if is_borrowed => {}
            preset => drop(scene.presets.insert(name.clone(), preset?)),
        }
    }
    for (name, place) in leftovers.iter().filter(|_| !is_borrowed) {
        let known = scene.parameters.iter().map(|parameter| &parameter.name);
        scene.warnings.push(Diagnostic::warning(
            place,
            unknown("parameter", name, known),
        ));
    }
    Ok(())
}
