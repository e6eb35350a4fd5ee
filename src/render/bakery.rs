//! Filling images and buffers on the GPU, and reading images back.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use vkmarble_glsl::{Diagnostic, Diagnostics, Shader};

use super::builder::costing;
use super::built::Geometry;
use super::cache::{Cache, Key};
use super::dispatch::Dispatch;
use super::{Gpu, Order};
use crate::gpu::{
    Access, Bindings, Buffer, BufferUse, Commands, Image, ImageUse, Label, Pipeline, Resource,
};
use crate::mesh::Mesh;
use crate::profile::{Cost, CostKind};
use crate::scene::{self, Recipe, sampled_by};
use crate::texels::{Layout, Texels};

/// An image that is ready to sample.
pub struct Baked {
    pub image: Arc<Image>,
    pub key: Key,
}

pub struct Bakery {
    commands: Commands,
    gpu: Gpu,
    images: Cache<Arc<Image>>,
    pipelines: Cache<Arc<Pipeline>>,
}

impl Bakery {
    pub fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            commands: Commands::new(&gpu.device, "bakes")?,
            gpu: gpu.clone(),
            images: Cache::new(),
            pipelines: Cache::new(),
        })
    }

    /// Bakes those of `needed` whose ingredients have changed. Each comes after its sources.
    pub fn bake<'a>(
        &mut self,
        order: &Order,
        needed: &[(&'a str, &scene::Image)],
        costs: &mut Vec<Cost>,
    ) -> Result<HashMap<&'a str, Baked>> {
        let scene = order.scene;
        self.images.retain(|name| scene.images.contains_key(name));
        self.pipelines
            .retain(|name| scene.images.contains_key(name));
        let values = scene.values(order.choices);

        let mut baked: HashMap<&str, Baked> = HashMap::new();
        for &(name, image) in needed {
            let image = image.with_volume(order.choices.volumes.get(name));
            let constants = scene.push_constants(image.shader(), &values, &order.moment);
            let recipe = match &image.recipe {
                Recipe::Perlin(volume) => Key::of((volume.scale.map(f64::to_bits), volume.octaves)),
                Recipe::File(_, hash) => Key::of(hash),
                Recipe::Compute(shader) => {
                    let sources: Vec<Key> =
                        image.sources().map(|source| baked[source].key).collect();
                    Key::of((&shader.spirv, constants, sources))
                }
            };
            let key = Key::of((recipe, image.layout, image.wrap));
            let made = match self.images.get(name, key) {
                Some(made) => made,
                None => costing(costs, CostKind::Bake, name, || match &image.recipe {
                    // Straight into the staging buffer: a second buffer would cost more than the bake.
                    Recipe::Perlin(volume) => self.upload(
                        name,
                        image.layout,
                        ImageUse::Uploaded(image.wrap),
                        |bytes| Ok(volume.bake_into(bytes)?),
                    ),
                    Recipe::File(texels, _) => self.upload(
                        name,
                        image.layout,
                        ImageUse::Mipmapped(image.wrap),
                        |bytes| {
                            bytes.copy_from_slice(&texels.bytes);
                            Ok(())
                        },
                    ),
                    Recipe::Compute(shader) => {
                        self.compute(name, &image, shader, &constants, &baked, order)
                    }
                })
                .with_context(|| format!("cannot bake the image `{name}`"))?,
            };
            baked.insert(
                name,
                Baked {
                    image: self.images.get_or_make(name, key, || Ok(made))?,
                    key,
                },
            );
        }
        Ok(baked)
    }

    pub fn upload_mesh(&mut self, name: &str, mesh: &Mesh) -> Result<Geometry> {
        let (vertices, indices): (&[u8], &[u8]) = (
            bytemuck::cast_slice(&mesh.vertices),
            bytemuck::cast_slice(&mesh.triangles),
        );
        let size = vertices.len() + indices.len();
        let buffer = Arc::new(Buffer::new(
            &self.gpu.device,
            name,
            size,
            BufferUse::Geometry,
        )?);
        let mut staging = Buffer::new(
            &self.gpu.device,
            &format!("{name} (staging)"),
            size,
            BufferUse::Upload,
        )?;
        staging.write(&[vertices, indices]);
        let limit = self.gpu.limit(mesh.triangles.len());
        self.commands
            .run(&Label::new(&format!("upload {name}")), limit, |recording| {
                recording.upload_geometry(&Arc::new(staging), &buffer)
            })?;
        Ok(Geometry {
            buffer,
            indices_at: vertices.len(),
            index_count: 3 * mesh.triangles.len() as u32,
        })
    }

    /// Reads back those of `slices` that the image has, or else its last.
    pub fn read(&mut self, image: &Arc<Image>, slices: Range<u32>) -> Result<Texels> {
        let [width, height, count] = image.layout.size;
        let slices = slices.start.min(count - 1)..slices.end.min(count);
        let layout = Layout {
            size: [width, height, slices.len() as u32],
            ..image.layout
        };
        let buffer = Arc::new(Buffer::new(
            &self.gpu.device,
            "read-back",
            layout.byte_len(),
            BufferUse::Download,
        )?);
        self.commands.run(
            &Label::new("read back"),
            self.gpu.limit(layout.texel_count()),
            |recording| {
                recording.transition(image, Access::Sampled, Access::CopySource);
                recording.download_image(image, slices, &buffer);
                recording.transition(image, Access::CopySource, Access::Sampled);
            },
        )?;
        Ok(Texels {
            layout,
            bytes: buffer.bytes().to_vec(),
        })
    }

    fn upload(
        &mut self,
        name: &str,
        layout: Layout,
        purpose: ImageUse,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Arc<Image>> {
        let image = Image::new(&self.gpu.device, name, layout, purpose)?;
        let mut staging = Buffer::new(
            &self.gpu.device,
            &format!("{name} (staging)"),
            layout.byte_len(),
            BufferUse::Upload,
        )?;
        fill(staging.bytes_mut())?;
        let limit = self.gpu.limit(layout.texel_count());
        self.commands
            .run(&Label::new(&format!("upload {name}")), limit, |recording| {
                recording.upload_image(&Arc::new(staging), &image)
            })?;
        Ok(image)
    }

    fn compute(
        &mut self,
        name: &str,
        wanted: &scene::Image,
        shader: &Arc<Shader>,
        constants: &[u8],
        sources: &HashMap<&str, Baked>,
        order: &Order,
    ) -> Result<Arc<Image>> {
        let device = &self.gpu.device;
        let workgroup = shader
            .interface
            .workgroup
            .as_ref()
            .ok_or_else(|| anyhow!("its shader has no workgroup size"))?;
        (device
            .adapter
            .check_workgroup(workgroup.size, workgroup.shared_bytes))
        .map_err(|error| {
            Diagnostics::from(Diagnostic::error(&workgroup.place, error.to_string()))
        })?;

        let image = Image::new(device, name, wanted.layout, ImageUse::Computed(wanted.wrap))?;
        let written = shader
            .interface
            .storage_images
            .iter()
            .map(|target| (target.binding, Resource::Storage(image.clone())));
        let read = sampled_by([shader])
            .into_iter()
            .map(|(binding, source)| (binding, Resource::Sampled(sources[source].image.clone())));
        let bindings = Bindings::for_computing(device, name, written.chain(read).collect())?;
        let pipeline = self
            .pipelines
            .get_or_make(name, Key::of(&shader.spirv), || {
                Pipeline::compute(name, &bindings, shader)
            })?;

        let dispatch = Dispatch {
            label: Label::new(&format!("bake {name}")),
            image: &image,
            pipeline,
            bindings,
            constants,
            workgroup,
        };
        dispatch.run(&mut self.commands, &self.gpu, order.is_cancelled)?;
        Ok(image)
    }
}
