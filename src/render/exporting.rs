//! Writing a part of a scene to a file.

use std::path::Path;

use anyhow::Result;

use super::{BuildRequest, Builder};
use crate::export::{self, Displacement, FileKind, Output, Outputs};
use crate::scene::{Scene, WrongChoice, unknown};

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
    Mesh,
    Instances,
}

impl Item {
    /// The images, then the meshes, then the lists of instances.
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
        let meshes = scene
            .meshes
            .keys()
            .map(move |name| item(name, Sort::Mesh, FileKind::FOR_MESH));
        let lists = scene
            .instances
            .keys()
            .map(move |name| item(name, Sort::Instances, &[FileKind::Csv]));
        images.chain(meshes).chain(lists)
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
        Ok(found
            .ok_or_else(|| WrongChoice(unknown("image, mesh or instance list", name, known)))?)
    }
}

impl Builder {
    /// Writes the item `name` to `path`, and gives a line that describes the file.
    pub fn export(&mut self, order: &BuildRequest, name: &str, path: &Path) -> Result<String> {
        let scene = order.scene;
        let (item, output) = Item::claim(scene, name, path)?;
        let description = match item.sort {
            Sort::Image => {
                let texels = self.read_image(order, name, 0..u32::MAX)?;
                export::image(&output, texels, scene.images[name].content)?
            }
            Sort::Mesh => self.with_materials(order, scene.meshes[name].image(), |materials| {
                let mesh = materials.mesh(name)?;
                export::mesh(&output, &mesh)?;
                Ok(format!(
                    "{} triangles, {} vertices{}",
                    mesh.triangles.len(),
                    mesh.vertices.len(),
                    item.displacement(scene).map_or("", |_| ", undisplaced")
                ))
            })?,
            Sort::Instances => {
                let list = &scene.instances[name];
                let instances = self.with_materials(order, Some(&list.image), |materials| {
                    materials.instances(name)
                })?;
                export::instances(&output, &instances, &list.meshes)?;
                format!("{} instances", instances.len())
            }
        };
        Ok(format!("{}: {description}", path.display()))
    }
}
