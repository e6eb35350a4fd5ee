//! Making a draw's triangles: its meshes, and its instances.

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, bail, ensure};

use super::bakery::{BakedImages, Bakery};
use super::built::{Geometry, Shapes};
use super::cache::{Cache, Key};
use super::{BuildRequest, Cancelled};
use crate::gpu::Buffer;
use crate::mesh::contour::{self, Contour, ContourError, Field};
use crate::mesh::{Instance, Mesh};
use crate::profile::{Cost, CostKind};
use crate::scene::{Draw, MeshRecipe, Scene};

/// A buffer of instances, sorted by mesh, and the range of each mesh in it.
type Placed = (Arc<Buffer>, Vec<Range<u32>>);

pub struct Modeller {
    /// By the mesh's name and its treatment.
    meshes: Cache<Geometry>,
    instances: Cache<Placed>,
}

/// What meshes and instances are made from.
pub struct Materials<'a> {
    pub order: &'a BuildRequest<'a>,
    pub images: &'a BakedImages<'a>,
    pub bakery: &'a mut Bakery,
}

impl Modeller {
    pub fn new() -> Self {
        Self {
            meshes: Cache::new(),
            instances: Cache::new(),
        }
    }

    pub fn forget_all_but(&mut self, scene: &Scene) {
        let meshes = || scene.draws.iter().flat_map(|draw| &draw.meshes);
        self.meshes
            .retain(|kept| meshes().any(|(name, treatment)| format!("{name}{treatment}") == kept));
        self.instances
            .retain(|name| scene.instances.contains_key(name));
    }

    /// Adds the key of each thing that it uses to `keys`.
    pub fn shapes(
        &mut self,
        draw: &Draw,
        materials: &mut Materials,
        costs: &mut Vec<Cost>,
        keys: &mut Vec<Key>,
    ) -> Result<Shapes> {
        let mut geometries = Vec::new();
        for (name, treatment) in &draw.meshes {
            let (treated, key) = (
                format!("{name}{treatment}"),
                Key::of((materials.key_of(name), treatment)),
            );
            keys.push(key);
            geometries.push(self.meshes.get_or_make(&treated, key, || {
                Cost::of(costs, CostKind::Mesh, &treated, || {
                    let mesh = treatment.apply(materials.mesh(name)?);
                    materials.upload(&treated, &mesh)
                })
            })?);
        }
        let Some(name) = &draw.instances else {
            return Ok(Shapes {
                parts: geometries
                    .into_iter()
                    .map(|geometry| (geometry, 0..1))
                    .collect(),
                instances: None,
            });
        };
        let list = &materials.order.scene.instances[name];
        let key = Key::of((materials.images[list.image.as_str()].key, list.meshes.len()));
        keys.push(key);
        let (buffer, ranges) = self.instances.get_or_make(name, key, || {
            Cost::of(costs, CostKind::Mesh, name, || materials.place(name))
        })?;
        Ok(Shapes {
            parts: geometries.into_iter().zip(ranges).collect(),
            instances: Some(buffer),
        })
    }
}

impl<'a> Materials<'a> {
    /// The mesh `name`, before any treatment.
    pub fn mesh(&mut self, name: &str) -> Result<Cow<'a, Mesh>> {
        let made = match &self.order.scene.meshes[name] {
            MeshRecipe::Primitive(primitive) => primitive.mesh(),
            MeshRecipe::File(model) => return Ok(Cow::Borrowed(&model.contents.mesh)),
            MeshRecipe::Contour { image, settings } => self.contour(image, settings),
        };
        made.map(Cow::Owned)
            .with_context(|| format!("cannot make the mesh `{name}`"))
    }

    /// The list `name`, in the order of its image's texels.
    pub fn instances(&mut self, name: &str) -> Result<Vec<Instance>> {
        let list = &self.order.scene.instances[name];
        let texels = self
            .bakery
            .read(&self.images[list.image.as_str()].image, 0..u32::MAX)?;
        Instance::gather(texels.values(), texels.desc.size, list.meshes.len())
            .with_context(|| format!("cannot place `{name}` from the image `{}`", list.image))
    }

    fn key_of(&self, name: &str) -> Key {
        // Floats have no hash, but their text has.
        match &self.order.scene.meshes[name] {
            MeshRecipe::Primitive(primitive) => Key::of(format!("{primitive:?}")),
            MeshRecipe::File(model) => Key::of(model.hash),
            MeshRecipe::Contour { image, settings } => {
                Key::of((self.images[image.as_str()].key, format!("{settings:?}")))
            }
        }
    }

    fn contour(&mut self, image: &str, settings: &contour::Settings) -> Result<Mesh> {
        let (desc, buffer) = self
            .bakery
            .download(&self.images[image].image, 0..u32::MAX)?;
        let values = desc.format.floats(buffer.bytes());
        let field = Field {
            size: desc.size,
            channels: desc.format.channels(),
            values: &values,
        };
        let Contour {
            mesh,
            removed_parts,
        } = match contour::contour(&field, settings, &self.order.patience()) {
            Err(ContourError::Cancelled) => bail!(Cancelled),
            made => made?,
        };
        if removed_parts > 0 && settings.keep_floating.is_none() {
            let plural = if removed_parts == 1 { "" } else { "s" };
            say!(
                "note: removed {removed_parts} floating part{plural} from the terrain in `{image}`; \
                 `keep_floating = true` keeps such parts"
            );
        }
        ensure!(
            !mesh.triangles.is_empty(),
            "the image `{image}` has no solid in it: the density must be negative inside"
        );
        Ok(mesh)
    }

    fn upload(&mut self, name: &str, mesh: &Mesh) -> Result<Geometry> {
        let vertices: &[u8] = bytemuck::cast_slice(&mesh.vertices);
        Ok(Geometry {
            buffer: self
                .bakery
                .upload_geometry(name, &[vertices, bytemuck::cast_slice(&mesh.triangles)])?,
            indices_at: vertices.len(),
            index_count: 3 * mesh.triangles.len() as u32,
        })
    }

    fn place(&mut self, name: &str) -> Result<Placed> {
        let mut instances = self.instances(name)?;
        instances.sort_by_key(Instance::mesh);
        let start_of = |mesh| instances.partition_point(|instance| instance.mesh() < mesh) as u32;
        let ranges = (0..self.order.scene.instances[name].meshes.len())
            .map(|mesh| start_of(mesh)..start_of(mesh + 1));
        Ok((
            self.bakery
                .upload_geometry(name, &[bytemuck::cast_slice(&instances)])?,
            ranges.collect(),
        ))
    }
}
