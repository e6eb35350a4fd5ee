//! The files that a manifest names: shaders, pictures and models.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use vkmarble_glsl::{Compiler, Files, Shader, Stage};

use super::inputs::Media;
use crate::mesh::{self, Model};
use crate::profile::{Cost, CostKind};
use crate::scene::assets::{Asset, Assets};
use crate::scene::errors::{Loaded, refuse};
use crate::scene::files::SceneFiles;
use crate::scene::manifest::{Document, Manifest};
use crate::scene::picture::{self, Declared};
use crate::scene::spanned::Spanned;
use crate::scene::{Source, Up, builtin, frame};
use crate::texels::Texels;

/// What one load leaves for the next.
pub struct Caches {
    pub compiler: Compiler,
    pub media: Media,
    pictures: Assets<(PathBuf, Declared), Texels>,
    models: Assets<(PathBuf, Up), Model>,
}

/// One load, under way.
pub struct Reading<'a> {
    pub caches: &'a mut Caches,
    pub costs: &'a mut Vec<Cost>,
    pub files: &'a SceneFiles<'a>,
    pub source: &'a Source,
    pub document: &'a Document,
}

impl Caches {
    pub fn new() -> Self {
        Self {
            compiler: Compiler::new(builtin::PREBUILT),
            media: Media::new(),
            pictures: Assets::new(),
            models: Assets::new(),
        }
    }

    pub fn forget_unused(&mut self) {
        self.media.forget_unused();
        self.pictures.forget_unused();
        self.models.forget_unused();
    }
}

impl Reading<'_> {
    /// Reads the manifest's shaders side by side, which for a large scene is most of its launch.
    pub fn preload(&mut self, manifest: &Manifest) {
        let images = manifest.image.values().map(Spanned::get_ref);
        let draws = manifest.draw.iter().map(Spanned::get_ref);
        let written = (images.map(|it| (&it.compute, Stage::Compute))).chain(
            draws.flat_map(|it| [(&it.vertex, Stage::Vertex), (&it.fragment, Stage::Fragment)]),
        );
        let base = self.source.base();
        let shaders =
            written.filter_map(|(path, stage)| Some((base.join(path.as_ref()?.get_ref()), stage)));
        (self.caches.compiler).preload(&Vec::from_iter(shaders), self.files);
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

    pub fn compile(&mut self, path: &Path, stage: Stage) -> Loaded<Arc<Shader>> {
        self.compile_wrapped(path, None, stage)
    }

    /// The vertex shader `wrapper` around the one that moves a draw's mesh, or else alone.
    pub fn vertex_wrapper(
        &mut self,
        wrapper: &Path,
        moved_by: Option<&Path>,
    ) -> Loaded<Arc<Shader>> {
        match moved_by {
            Some(own) => self.compile_wrapped(own, Some(wrapper), Stage::Vertex),
            None => self.compile(wrapper, Stage::Vertex),
        }
    }

    pub fn compile_wrapped(
        &mut self,
        path: &Path,
        wrapper: Option<&Path>,
        stage: Stage,
    ) -> Loaded<Arc<Shader>> {
        let compiler = &mut self.caches.compiler;
        let (start, compilations) = (Instant::now(), compiler.compilations());
        let shader = compiler.compile_wrapped(path, wrapper, stage, self.files)?;
        if compiler.compilations() > compilations {
            self.costs.push(Cost {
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
        self.picture_at(&path, declared)
            .or_else(|message| refuse(&self.document.place(written), message))
    }

    pub fn picture_at(
        &mut self,
        path: &Path,
        declared: Declared,
    ) -> Result<Arc<Asset<Texels>>, String> {
        let picture = self
            .caches
            .pictures
            .get((path.to_owned(), declared), self.files, |read| {
                picture::decode(path, read(path)?, declared)
            });
        picture.map_err(|error| format!("cannot read {}: {error}", path.display()))
    }

    /// Imports a model that the manifest names.
    pub fn named_model(&mut self, written: &Spanned<PathBuf>, up: Up) -> Loaded<Arc<Asset<Model>>> {
        self.model(&self.source.base().join(written.get_ref()), up)
            .or_else(|message| refuse(&self.document.place(written), message))
    }

    pub fn model(&mut self, path: &Path, up: Up) -> Result<Arc<Asset<Model>>, String> {
        let name = path.display().to_string();
        let model = self
            .caches
            .models
            .get((path.to_owned(), up), self.files, |read| {
                Cost::of(self.costs, CostKind::Mesh, &name, || {
                    mesh::import(path, read).map(|model| up.raise(model))
                })
            });
        model.map_err(|error| format!("cannot load {name}: {error:#}"))
    }
}
