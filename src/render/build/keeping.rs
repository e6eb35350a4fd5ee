//! Which bakes and contours are kept on [disk](super::disk), and in what form.

use std::collections::HashMap;
use std::time::Duration;

use anyhow::Result;

use super::cache::Key;
use super::disk::{Disk, MAX_ENTRY_BYTES};
use super::plan::Plan;
use super::uploads;
use crate::gpu::{Resource, is_device_trouble};
use crate::mesh::{Mesh, Vertex};
use crate::render::context::Gpu;
use crate::render::pass::{Resources, Storage};
use crate::render::readback;
use crate::scene::Group;
use crate::texels::Format;

/// About what it takes to load an image from the system's file cache.
const LOAD_TIME: Duration = Duration::from_millis(3);
const LOAD_TIME_A_MEBIBYTE: Duration = Duration::from_millis(1);

pub struct Keeper {
    gpu: Gpu,
    disk: Disk,
    /// By name, the latest that is worth keeping. It is written when there is nothing else to do.
    unwritten: HashMap<String, (Key, Made)>,
}

enum Made {
    Bake(Resources),
    Contour(Mesh),
}

impl Keeper {
    pub fn new(gpu: &Gpu) -> Option<Self> {
        Some(Self {
            disk: Disk::open(&gpu.device.adapter)?,
            gpu: gpu.clone(),
            unwritten: HashMap::new(),
        })
    }

    /// Keeps it if it is made of images, and would load sooner than it was made.
    pub fn offer_bake(&mut self, name: &str, key: Key, made: &Resources, took: Duration) {
        let bytes = |resource: &Resource| {
            let desc = resource.image()?.desc;
            (desc.format != Format::Depth).then(|| desc.byte_len())
        };
        let bytes: Option<usize> = made.values().map(bytes).sum();
        let is_worth_it = bytes.is_some_and(|bytes| {
            bytes <= MAX_ENTRY_BYTES
                && took > LOAD_TIME + LOAD_TIME_A_MEBIBYTE * (bytes >> 20) as u32
        });
        match is_worth_it {
            true => self
                .unwritten
                .insert(name.into(), (key, Made::Bake(made.clone()))),
            false => self.unwritten.remove(name),
        };
    }

    pub fn has_unwritten(&self) -> bool {
        !self.unwritten.is_empty()
    }

    /// Writes one of those that were offered. It fails only for trouble with the device.
    pub fn write_next(&mut self) -> Result<()> {
        let name = self.unwritten.keys().next().cloned();
        match name.and_then(|name| self.unwritten.remove(&name)) {
            Some((key, Made::Bake(made))) => {
                for (name, image) in made
                    .iter()
                    .filter_map(|(name, it)| Some((name, it.image()?)))
                {
                    if let Some(texels) =
                        unless_trouble(readback::image(&self.gpu, image, 0..u32::MAX))?
                    {
                        self.disk.store(Key::of((key, name)), texels.bytes());
                    }
                }
            }
            Some((key, Made::Contour(mesh))) => {
                self.disk.store(
                    Key::of((key, "vertices")),
                    bytemuck::cast_slice(&mesh.vertices),
                );
                self.disk.store(
                    Key::of((key, "triangles")),
                    bytemuck::cast_slice(&mesh.triangles),
                );
            }
            None => {}
        }
        Ok(())
    }

    /// What `group` wrote when it had this key. It fails only for trouble with the device.
    pub fn bake(&self, plan: &Plan, group: &Group, key: Key) -> Result<Option<Resources>> {
        let mut made = Resources::new();
        for output in group.passes.iter().flat_map(|pass| plan.outputs(pass)) {
            let entry = self.disk.find(Key::of((key, &output.name)));
            let (Some(entry), Storage::Image(..)) = (entry, output.storage) else {
                return Ok(None);
            };
            let load = || {
                let resource = output.storage.create(&self.gpu.device, &output.name)?;
                if let Some(image) = resource.image() {
                    uploads::image(&self.gpu, &output.name, image, |bytes| {
                        Ok(entry.read_into(bytes)?)
                    })?;
                }
                Ok(resource)
            };
            match unless_trouble(load())? {
                Some(resource) => made.insert(output.name, resource),
                None => return Ok(None),
            };
        }
        Ok(Some(made))
    }

    /// The contour that has this key, or else what `make` gives, which is then kept.
    pub fn contour(
        &mut self,
        name: &str,
        key: Key,
        make: impl FnOnce() -> Result<Mesh>,
    ) -> Result<Mesh> {
        let vertices = self.list::<Vertex>(Key::of((key, "vertices")));
        if let Some((vertices, triangles)) = vertices.zip(self.list(Key::of((key, "triangles")))) {
            return Ok(Mesh {
                vertices,
                triangles,
                ..Mesh::default()
            });
        }
        let mesh = make()?;
        if size_of_val(&*mesh.vertices) <= MAX_ENTRY_BYTES {
            self.unwritten
                .insert(format!("mesh {name}"), (key, Made::Contour(mesh.clone())));
        }
        Ok(mesh)
    }

    fn list<T: bytemuck::Pod>(&self, key: Key) -> Option<Vec<T>> {
        let entry = self.disk.find(key)?;
        let mut items = vec![T::zeroed(); entry.len / size_of::<T>()];
        entry.read_into(bytemuck::cast_slice_mut(&mut items)).ok()?;
        Some(items)
    }
}

fn unless_trouble<T>(result: Result<T>) -> Result<Option<T>> {
    match result {
        Err(error) if is_device_trouble(&error) => Err(error),
        result => Ok(result.ok()),
    }
}
