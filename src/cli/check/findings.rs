//! What a file turns out to be, and what it declares.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use anyhow::Result;
use indexmap::IndexMap;
use vkmarble_glsl::{Diagnostic, Diagnostics};

use crate::cli::options::ValueOptions;
use crate::scene::{Loader, Parameter, Part, Scene, Source, Value};

/// Of a file with no errors.
pub struct Findings {
    pub name: String,
    /// `None` for a scene with a manifest of its own.
    pub read_as: Option<String>,
    pub parameters: Vec<(Parameter, Value)>,
    /// The scene's presets, views and so on.
    pub names: IndexMap<&'static str, Vec<String>>,
    pub warnings: Vec<Diagnostic>,
}

impl Findings {
    /// A shader that does not work alone may need what its scene gives it, so that has the last word.
    pub fn of(path: &Path, options: &ValueOptions, loader: &mut Loader) -> Result<Self> {
        match Self::alone(path, options, loader) {
            Err(error) if error.is::<Diagnostics>() => {
                Self::within_scene(path, options, loader).unwrap_or(Err(error))
            }
            outcome => outcome,
        }
    }

    fn alone(path: &Path, options: &ValueOptions, loader: &mut Loader) -> Result<Self> {
        let Some(part) = Part::of(path) else {
            let scene = loader.load(&options.source(path)?, &|_| {})?;
            return Self::of_scene(&scene, options);
        };
        let checked = part.check(path, &options.defines)?;
        let parameters = checked.parameters.iter();
        Ok(Self {
            name: path.display().to_string(),
            read_as: Some(part.name().into()),
            parameters: parameters.map(|it| (it.clone(), it.base())).collect(),
            names: IndexMap::new(),
            warnings: checked.warnings,
        })
    }

    /// `None` unless the nearest scene above `path` reads it.
    fn within_scene(
        path: &Path,
        options: &ValueOptions,
        loader: &mut Loader,
    ) -> Option<Result<Self>> {
        let real = fs::canonicalize(path).ok()?;
        let source = options.source(&scene_above(path, &real)?).ok()?;
        let is_real = |other: &Path| fs::canonicalize(other).is_ok_and(|other| other == real);
        if is_real(&source.manifest) {
            return None;
        }
        let is_read = AtomicBool::new(false);
        let scene = loader.load(&source, &|read| {
            _ = is_read.fetch_or(is_real(read), Relaxed)
        });
        is_read.into_inner().then(|| {
            Ok(Self {
                name: path.display().to_string(),
                read_as: Some(format!("a part of {source}")),
                ..Self::of_scene(&scene?, options)?
            })
        })
    }

    fn of_scene(scene: &Scene, options: &ValueOptions) -> Result<Self> {
        let choices = options.choices();
        scene.check(&choices)?;
        let values = scene.values(&choices);
        let draws = scene.draws.iter().filter(|draw| !draw.meshes.is_empty());
        let names = [
            ("presets", scene.presets.keys().cloned().collect()),
            ("views", scene.views.keys().cloned().collect()),
            ("images", scene.images.keys().cloned().collect()),
            ("buffers", scene.buffers.keys().cloned().collect()),
            ("meshes", scene.meshes.keys().cloned().collect()),
            ("instances", scene.instances.keys().cloned().collect()),
            ("draws", draws.map(|draw| draw.name.clone()).collect()),
        ];
        let plain = match scene.source.is_built_in_material() {
            true => "a built-in material",
            false => "a fragment shader, in the default scene",
        };
        let read_as = scene.dialect.unwrap_or(plain).to_owned();
        let parameters = scene.parameters.iter().cloned();
        Ok(Self {
            name: scene.source.to_string(),
            read_as: scene.source.fragment.is_some().then_some(read_as),
            parameters: parameters.zip(values.iter().copied()).collect(),
            names: names.into(),
            warnings: scene.warnings.clone(),
        })
    }
}

/// The folders as the user wrote them come first, so that errors keep short paths.
fn scene_above(path: &Path, real: &Path) -> Option<PathBuf> {
    let folders = path.ancestors().skip(1).chain(real.ancestors().skip(1));
    let mut manifests = folders.map(|folder| Source::folder(folder).manifest);
    manifests.find(|manifest| manifest.is_file())
}
