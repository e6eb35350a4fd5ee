//! From a scene's files to a [`Scene`].

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use indexmap::IndexMap;
use toml::Spanned;
use vkmarble_glsl::{Compiler, Diagnostic, Diagnostics, Files, Shader, Stage};

use super::assets::{Asset, Assets};
use super::draws::{self, MAX_DRAWS};
use super::files::{BeforeRead, SceneFiles};
use super::manifest::{Document, Manifest};
use super::picture::Declared;
use super::{
    Loaded, MeshRecipe, Recipe, Scene, Source, buffers, builtin, frame, images, meshes, parameters,
    picture, refuse, unknown, views, wiring,
};
use crate::mesh::{self, Model, Primitive};
use crate::profile::{Cost, CostKind};
use crate::texels::Texels;

const DEFAULT_BACKGROUND: [f32; 3] = [0.16, 0.17, 0.19];

/// Loads scenes, and remembers enough that a second load redoes only what changed.
pub struct Loader {
    compiler: Compiler,
    builtin_root: PathBuf,
    pictures: Assets<(PathBuf, Declared), Texels>,
    models: Assets<PathBuf, Model>,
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
            compiler: Compiler::new(builtin::PREBUILT),
            builtin_root: builtin::root(),
            pictures: Assets::new(),
            models: Assets::new(),
            costs: Vec::new(),
        }
    }

    /// Starts the compiler now, so that the first edit does not wait for that.
    pub fn warm_up(&mut self) {
        self.compiler.warm_up();
    }

    /// Loads and checks a scene. `before_read` hears of every file that the outcome depends on.
    pub fn load(&mut self, source: &Source, before_read: BeforeRead) -> Result<Scene, Diagnostics> {
        self.costs.clear();

        let own_folder = source
            .fragment
            .as_deref()
            .and_then(Path::parent)
            .unwrap_or(source.base());
        let files = SceneFiles::new(own_folder, &self.builtin_root, before_read);
        let document = Document::read(&source.manifest, &files)?;
        let mut scene = Reading {
            loader: self,
            files: &files,
            document: &document,
            source,
        }
        .scene(&document.parse()?)?;
        scene.files.extend(files.into_read());
        self.pictures.forget_unused();
        self.models.forget_unused();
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

/// One load, under way.
pub struct Reading<'a> {
    loader: &'a mut Loader,
    files: &'a SceneFiles<'a>,
    source: &'a Source,
    pub document: &'a Document,
}

impl Reading<'_> {
    fn scene(&mut self, manifest: &Manifest) -> Loaded<Scene> {
        let document = self.document;
        let mut scene = Scene {
            source: self.source.clone(),
            background: DEFAULT_BACKGROUND,
            images: images::load(&manifest.image, self)?,
            buffers: buffers::load(&manifest.buffer, self)?,
            meshes: IndexMap::new(),
            instances: IndexMap::new(),
            draws: Vec::new(),
            groups: Vec::new(),
            views: IndexMap::new(),
            parameters: Vec::new(),
            presets: IndexMap::new(),
            warnings: Vec::new(),
            files: BTreeSet::new(),
        };
        if let Some(written) = &manifest.background {
            scene.background = parameters::background(written.get_ref(), &document.place(written))?;
        }
        let replaced = self
            .source
            .model
            .as_ref()
            .and_then(|model| manifest.first_shape(model.view.as_ref()));
        if self.source.model.is_some() && replaced.is_none() {
            return refuse(
                &document.start(),
                "a model takes the place of the first draw's `mesh`, and this scene has none but a screen",
            );
        }
        for (name, entry) in &manifest.mesh {
            let model = self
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
                        .extend(own.map(|own| self.source.base().join(own.get_ref())));
                    MeshRecipe::File(self.model(&model.path).map_err(Diagnostic::unplaced)?)
                }
                None => meshes::load(entry, &scene.images, self)?,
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
        self.add_draws(manifest, &mut scene)?;
        self.add_parameters(manifest, &mut scene)?;
        scene.groups = wiring::groups(&scene, &document.start())?;
        Ok(scene)
    }

    fn add_draws(&mut self, manifest: &Manifest, scene: &mut Scene) -> Loaded<()> {
        if manifest.draw.len() + manifest.image.len() + manifest.buffer.len() + manifest.mesh.len()
            == 0
        {
            return refuse(
                &self.document.start(),
                "the scene is empty: it needs a [[draw]] with a `mesh` and a `fragment` shader",
            );
        }
        if let Some(entry) = manifest.draw.get(MAX_DRAWS) {
            return refuse(
                &self.document.place(entry),
                format!("a scene may have at most {MAX_DRAWS} draws"),
            );
        }
        for spanned in &manifest.draw {
            let entry = spanned.get_ref();
            let fragment = match self
                .source
                .fragment
                .as_ref()
                .filter(|_| scene.draws.is_empty())
            {
                Some(bare) => {
                    let shader = self.compile(bare, Stage::Fragment)?;
                    if let Some(mesh) = entry.mesh.as_ref().filter(|_| shader.is_shadertoy) {
                        scene.meshes.insert(
                            mesh.get_ref().clone(),
                            MeshRecipe::Primitive(Primitive::Screen),
                        );
                    }
                    Some(shader)
                }
                None => match &entry.fragment {
                    Some(path) => Some(self.shader(path, Stage::Fragment)?),
                    None => None,
                },
            };
            let mut draw = draws::load(spanned, fragment, scene, self)?;
            if scene.draws.iter().any(|other| other.name == draw.name) {
                match entry.name {
                    Some(_) => {
                        return refuse(
                            &self.document.place(spanned),
                            format!(
                                "two draws are named `{}`, and timings need to tell them apart",
                                draw.name
                            ),
                        );
                    }
                    None => draw.name = format!("{} {}", draw.name, scene.draws.len() + 1),
                }
            }
            scene.draws.push(draw);
        }
        for (name, entry) in &manifest.image {
            if let Some(path) = &entry.get_ref().fragment {
                let draw = draws::full_screen(name, path, scene, self)?;
                scene.draws.push(draw);
            }
        }
        Ok(())
    }

    fn add_parameters(&mut self, manifest: &Manifest, scene: &mut Scene) -> Loaded<()> {
        let shaders = || {
            let images = scene
                .images
                .values()
                .filter_map(|image| match &image.recipe {
                    Recipe::Compute(dispatch) => Some(dispatch),
                    _ => None,
                });
            let buffers = scene.buffers.values().map(|buffer| &buffer.dispatch);
            let draws = scene.draws.iter().flat_map(|draw| &draw.shaders);
            draws.chain(images.chain(buffers).map(|dispatch| &dispatch.shader))
        };
        for warning in shaders().flat_map(|shader| &shader.warnings) {
            if !scene.warnings.contains(warning) {
                scene.warnings.push(warning.clone());
            }
        }
        scene.parameters = parameters::gather(shaders())?;

        // A bare shader borrows the default scene's manifest, and owes its values nothing.
        let is_borrowed = self.source.fragment.is_some();
        let mut leftovers = IndexMap::new();
        let saved =
            match parameters::assignments(&manifest.values, &scene.parameters, self.document, None)
            {
                Err(_) if is_borrowed => IndexMap::new(),
                saved => saved?,
            };
        for parameter in &mut scene.parameters {
            parameter.saved = saved.get(&parameter.name).copied();
        }
        for (name, table) in &manifest.preset {
            match super::preset::load(table, scene, self.document, &mut leftovers) {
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

    /// Compiles a shader that the manifest names.
    pub fn shader(&mut self, path: &Spanned<PathBuf>, stage: Stage) -> Loaded<Arc<Shader>> {
        self.compile(&self.source.base().join(path.get_ref()), stage)
            .map_err(|mut errors| {
                // A file that cannot be read has no line of its own to blame.
                for error in &mut errors.0 {
                    error.place.get_or_insert_with(|| self.document.place(path));
                }
                errors
            })
    }

    /// Compiles a shader of the library.
    pub fn stock_shader(&mut self, name: &str, stage: Stage) -> Loaded<Arc<Shader>> {
        self.compile(&self.files.library(name), stage)
    }

    fn compile(&mut self, path: &Path, stage: Stage) -> Loaded<Arc<Shader>> {
        let Loader {
            compiler, costs, ..
        } = &mut *self.loader;
        let (start, compilations) = (Instant::now(), compiler.compilations());
        let shader = compiler.compile(path, stage, self.files)?;
        if compiler.compilations() > compilations {
            costs.push(Cost {
                kind: CostKind::Compile,
                name: path.display().to_string(),
                duration: start.elapsed(),
            });
        }
        frame::check(&shader)?;
        Ok(shader)
    }

    /// Decodes an image file that the manifest names.
    pub fn picture(
        &mut self,
        written: &Spanned<PathBuf>,
        declared: Declared,
    ) -> Loaded<Arc<Asset<Texels>>> {
        let path = self.source.base().join(written.get_ref());
        let picture = self
            .loader
            .pictures
            .get((path.clone(), declared), self.files, |read| {
                picture::decode(&path, read(&path)?, declared)
            });
        picture.or_else(|error| {
            refuse(
                &self.document.place(written),
                format!("cannot read {}: {error}", path.display()),
            )
        })
    }

    /// Imports a model that the manifest names.
    pub fn named_model(&mut self, written: &Spanned<PathBuf>) -> Loaded<Arc<Asset<Model>>> {
        self.model(&self.source.base().join(written.get_ref()))
            .or_else(|message| refuse(&self.document.place(written), message))
    }

    fn model(&mut self, path: &Path) -> Result<Arc<Asset<Model>>, String> {
        let Loader { models, costs, .. } = &mut *self.loader;
        let name = path.display().to_string();
        let model = models.get(path.to_owned(), self.files, |read| {
            Cost::of(costs, CostKind::Mesh, &name, || mesh::import(path, read))
        });
        model.map_err(|error| format!("cannot load {name}: {error:#}"))
    }
}
