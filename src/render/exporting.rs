//! Writing a part of a scene to a file.

use std::io::Write;
use std::ops::Range;
use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use super::build::{BuildRequest, Builder, instances_of, mesh_of};
use super::frame::{Player, Renderer};
use super::pass::{GpuScene, Resources, Snapshot};
use super::readback;
use super::timer::FrameTimer;
use crate::export::{self, Displacement, FileKind, Output, Outputs};
use crate::gpu::Resource;
use crate::scene::{CameraChoices, DEFAULT_SIZE, Scene, WrongChoice, unknown};
use crate::texels::Texels;

/// Something that can be exported.
#[derive(Clone, Debug, PartialEq)]
pub struct Item {
    pub name: String,
    pub sort: Sort,
    /// The files that can hold it.
    pub kinds: &'static [FileKind],
}

/// The part of a scene that an item is from.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Sort {
    Image,
    Buffer,
    Mesh,
    Instances,
}

impl Item {
    /// The images, the buffers, the meshes, and then the lists of instances.
    pub fn all(scene: &Scene) -> impl Iterator<Item = Self> {
        let item = |name: &String, sort, kinds| Self {
            name: name.clone(),
            sort,
            kinds,
        };
        let images = scene
            .images
            .iter()
            .map(move |(name, image)| item(name, Sort::Image, FileKind::for_image(image.desc)));
        let buffers =
            (scene.buffers.keys()).map(move |name| item(name, Sort::Buffer, &[FileKind::Raw]));
        let meshes = scene
            .meshes
            .keys()
            .map(move |name| item(name, Sort::Mesh, FileKind::FOR_MESH));
        let lists = scene
            .instances
            .keys()
            .map(move |name| item(name, Sort::Instances, &[FileKind::Csv]));
        images.chain(buffers).chain(meshes).chain(lists)
    }

    /// The item `name`, and `path` as its output, if the one may be written to the other.
    pub fn claim(scene: &Scene, name: &str, path: &Path) -> Result<(Self, Output)> {
        let item = Self::find(scene, name, path)?;
        let output = Outputs::sparing(&scene.files).claim(path, item.kinds)?;
        if let Some(displacement) = item.displacement(scene) {
            displacement.check()?;
        }
        Ok((item, output))
    }

    /// What the scene's shaders do to it, if it is a mesh, that a file will not show.
    pub fn displacement<'a>(&'a self, scene: &'a Scene) -> Option<Displacement<'a>> {
        Displacement::of(scene, &self.name).filter(|_| self.sort == Sort::Mesh)
    }

    /// Among namesakes, the extension of `path` decides.
    fn find(scene: &Scene, name: &str, path: &Path) -> Result<Self> {
        let named = || Self::all(scene).filter(|item| item.name == name);
        let kinds: Vec<FileKind> = named().flat_map(|item| item.kinds).copied().collect();
        let known = Self::all(scene).map(|item| item.name);
        let kind = (!kinds.is_empty())
            .then(|| FileKind::of(path, &kinds))
            .transpose()?;
        let found = named().find(|item| kind.is_some_and(|kind| item.kinds.contains(&kind)));
        Ok(found.ok_or_else(|| {
            WrongChoice(unknown("image, buffer, mesh or instance list", name, known))
        })?)
    }
}

impl Builder {
    /// Writes the item `name` to `path`, and gives a line that describes the file.
    pub fn export(&mut self, request: &BuildRequest, name: &str, path: &Path) -> Result<String> {
        let (item, output) = Item::claim(request.scene, name, path)?;
        self.export_claimed(request, &item, &output, DEFAULT_SIZE)
    }

    /// The same after [`Item::claim`]. Any frames that it takes have a picture of `size`.
    pub fn export_claimed(
        &mut self,
        request: &BuildRequest,
        item: &Item,
        output: &Output,
        size: [u32; 2],
    ) -> Result<String> {
        let (scene, name) = (request.scene, item.name.as_str());
        let description = match item.sort {
            Sort::Image | Sort::Buffer => match self.resource(request, name, size)? {
                Resource::Image(image) => {
                    let mut texels = readback::image(&self.gpu, &image, 0..u32::MAX)?.into_texels();
                    if scene.images[name].is_flipped {
                        texels.flip();
                    }
                    export::image(output, texels, scene.images[name].content)?
                }
                Resource::Buffer(buffer) => {
                    let bytes = readback::buffer(&self.gpu, &buffer)?;
                    crate::output::write(output, |file| Ok(file.write_all(bytes.bytes())?))?;
                    let buffer = &scene.buffers[name];
                    format!(
                        "{} elements of {} bytes, from byte {}",
                        buffer.count, buffer.stride, buffer.header_bytes
                    )
                }
            },
            Sort::Mesh => {
                let built = self.build_only(request, scene.meshes[name].image())?;
                let mesh = mesh_of(&self.gpu, request, &built.baked, name)?;
                export::mesh(output, &mesh)?;
                format!(
                    "{} triangles, {} vertices{}",
                    mesh.triangles.len(),
                    mesh.vertices.len(),
                    item.displacement(scene).map_or("", |_| ", undisplaced")
                )
            }
            Sort::Instances => {
                let list = &scene.instances[name];
                let built = self.build_only(request, Some(&list.image))?;
                let instances = instances_of(&self.gpu, scene, &built.baked, name)?;
                export::instances(output, &instances, &list.meshes)?;
                format!("{} instances", instances.len())
            }
        };
        Ok(format!("{}: {description}", output.path().display()))
    }

    /// Makes the image `name`, and reads back those of `slices` that it has.
    pub fn read_image(
        &mut self,
        request: &BuildRequest,
        name: &str,
        slices: Range<u32>,
    ) -> Result<Texels> {
        ensure!(
            request.scene.images.contains_key(name),
            "the scene has no image `{name}`"
        );
        let resource = self.resource(request, name, DEFAULT_SIZE)?;
        let image = resource.image().context("it is not an image")?;
        Ok(readback::image(&self.gpu, image, slices)?.into_texels())
    }

    fn resource(&mut self, request: &BuildRequest, name: &str, size: [u32; 2]) -> Result<Resource> {
        Ok(self.resources_with(request, name, size)?[name].clone())
    }

    /// What shaders mean by `name`, with all else that was made on the way. `size` is the picture's.
    pub(super) fn resources_with(
        &mut self,
        request: &BuildRequest,
        name: &str,
        size: [u32; 2],
    ) -> Result<Resources> {
        let (subject, _) = request
            .scene
            .resolve(name)
            .context("the scene has no such image")?;
        let is_usable = |snapshot: &&Snapshot| {
            !request.scene.is_baked(subject) && Arc::ptr_eq(&snapshot.device, &self.gpu.device)
        };
        let snapshot = request.snapshot.filter(is_usable);
        if let Some(resource) = snapshot.and_then(|it| it.resources.get(name)) {
            return Ok(Resources::from([(name.to_owned(), resource.clone())]));
        }
        let request = BuildRequest {
            wants_picture: false,
            also: Some(subject),
            ..*request
        };
        let mut player = Player::new(self, &request, CameraChoices::default())?;
        let mut resources = player.built.baked.clone();
        if !resources.contains_key(subject) {
            let timer = &mut FrameTimer::off();
            let mut renderer = Renderer::new(&player.builder.gpu, name, timer)?;
            match request.timeline {
                Some(timeline) => {
                    player.play_to(&mut renderer, size, timeline, request.moment.index)?
                }
                None => player.draw(&mut renderer, size, request.moment, timer)?,
            }
            renderer
                .finish(timer)
                .with_context(|| player.built.failure())?;
            let snapshot = player.snapshot().context("no frame was drawn")?;
            resources.extend(Resources::clone(&snapshot.resources));
        }
        ensure!(
            resources.contains_key(name),
            "only a frame can read `{name}`"
        );
        Ok(resources)
    }

    fn build_only(&mut self, request: &BuildRequest, name: Option<&str>) -> Result<GpuScene> {
        self.build(&BuildRequest {
            wants_picture: false,
            also: name,
            ..*request
        })
    }
}
