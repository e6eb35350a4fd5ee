//! Filling images and buffers on the GPU, and reading images back.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Context, Result, anyhow};
use vkmarble_glsl::{Diagnostic, Diagnostics, Shader};

use super::cache::{Cache, Key};
use super::dispatch::Dispatch;
use super::{BuildRequest, Gpu};
use crate::gpu::{
    Access, Bindings, Buffer, BufferUse, Commands, Image, ImageUse, Label, Pipeline, Resource,
};

use crate::profile::{Cost, CostKind};
use crate::scene::{self, Recipe, sampled_by};
use crate::texels::{ImageDesc, Texels};

/// An image that is ready to sample.
pub struct Baked {
    pub image: Arc<Image>,
    pub key: Key,
}

/// Images by name.
pub type BakedImages<'a> = HashMap<&'a str, Baked>;

/// An image to bake, with everything that decides its texels.
pub struct Job<'a> {
    name: &'a str,
    pub image: scene::Image,
    constants: [u8; 128],
    key: Key,
}

pub struct Bakery {
    pub commands: Commands,
    gpu: Gpu,
    images: Cache<Arc<Image>>,
    pipelines: Cache<Arc<Pipeline>>,
}

/// The jobs that lead to `wanted`, each after its sources. Those named in `drafts` are coarse.
pub fn plan<'a>(
    order: &BuildRequest<'a>,
    wanted: impl IntoIterator<Item = &'a str>,
    drafts: &[&str],
) -> Vec<Job<'a>> {
    let (scene, mut jobs) = (order.scene, Vec::<Job>::new());
    let values = scene.values(order.choices);
    for (name, image) in scene.images_behind(wanted) {
        let mut image = image.with_volume(Some(&scene.volume(name, order.choices)));
        if drafts.contains(&name) {
            image.make_draft();
        }
        let constants = scene.push_constants(image.shader(), &values, &order.moment);
        let recipe = match &image.recipe {
            Recipe::Perlin(volume) => Key::of((volume.scale.map(f64::to_bits), volume.octaves)),
            Recipe::File(picture) => Key::of(picture.hash),
            Recipe::Compute(shader) => {
                let key_of = |source| {
                    jobs.iter()
                        .find(|job| job.name == source)
                        .map(|job| job.key)
                };
                Key::of((
                    &shader.spirv,
                    constants,
                    Vec::from_iter(image.sources().map(key_of)),
                ))
            }
        };
        let key = Key::of((recipe, image.desc, image.wrap));
        jobs.push(Job {
            name,
            image,
            constants,
            key,
        });
    }
    jobs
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

    /// The images among `jobs` that need baking, and have a draft.
    pub fn draftable<'a>(&self, jobs: &[Job<'a>]) -> Vec<&'a str> {
        let is_draftable =
            |job: &&Job| job.image.draft.is_some() && self.images.get(job.name, job.key).is_none();
        jobs.iter()
            .filter(is_draftable)
            .map(|job| job.name)
            .collect()
    }

    /// Does those of `jobs` whose ingredients have changed.
    pub fn bake<'a>(
        &mut self,
        order: &BuildRequest,
        jobs: &[Job<'a>],
        costs: &mut Vec<Cost>,
    ) -> Result<BakedImages<'a>> {
        self.images
            .retain(|name| order.scene.images.contains_key(name));
        self.pipelines
            .retain(|name| order.scene.images.contains_key(name));
        let mut baked = BakedImages::new();
        for job in jobs {
            let Job { name, key, .. } = *job;
            let made = match self.images.get(name, key) {
                Some(made) => made,
                None => Cost::of(costs, CostKind::Bake, name, || {
                    self.make(job, &baked, order)
                })
                .with_context(|| format!("cannot bake the image `{name}`"))?,
            };
            let image = self.images.get_or_make(name, key, || Ok(made))?;
            baked.insert(name, Baked { image, key });
        }
        Ok(baked)
    }

    /// Copies `parts`, one after the other, to a new buffer of geometry.
    pub fn upload_geometry(&mut self, name: &str, parts: &[&[u8]]) -> Result<Arc<Buffer>> {
        let (device, size) = (
            &self.gpu.device,
            parts.iter().map(|part| part.len()).sum::<usize>().max(1),
        );
        let buffer = Arc::new(Buffer::new(device, name, size, BufferUse::Geometry)?);
        let mut staging = Buffer::new(
            device,
            &format!("{name} (staging)"),
            size,
            BufferUse::Upload,
        )?;
        staging.write(parts);
        self.commands.run(
            &Label::new(&format!("upload {name}")),
            self.gpu.limit(size / 16),
            |recording| recording.upload_geometry(&Arc::new(staging), &buffer),
        )?;
        Ok(buffer)
    }

    /// Reads back those of `slices` that the image has, or else its last.
    pub fn read(&mut self, image: &Arc<Image>, slices: Range<u32>) -> Result<Texels> {
        let (desc, buffer) = self.download(image, slices)?;
        Ok(Texels {
            desc,
            bytes: buffer.bytes().to_vec(),
        })
    }

    /// The same, but the texels stay in the buffer that they came in.
    pub fn download(
        &mut self,
        image: &Arc<Image>,
        slices: Range<u32>,
    ) -> Result<(ImageDesc, Arc<Buffer>)> {
        let [width, height, count] = image.desc.size;
        let slices = slices.start.min(count - 1)..slices.end.min(count);
        let desc = ImageDesc {
            size: [width, height, slices.len() as u32],
            ..image.desc
        };
        let buffer = Arc::new(Buffer::new(
            &self.gpu.device,
            "read-back",
            desc.byte_len(),
            BufferUse::Download,
        )?);
        self.commands.run(
            &Label::new("read back"),
            self.gpu.limit(desc.texel_count()),
            |recording| {
                recording.transition(image, Access::Sampled, Access::CopySource);
                recording.download_image(image, slices, &buffer);
                recording.transition(image, Access::CopySource, Access::Sampled);
            },
        )?;
        Ok((desc, buffer))
    }

    fn make(
        &mut self,
        job: &Job,
        sources: &BakedImages,
        order: &BuildRequest,
    ) -> Result<Arc<Image>> {
        let Job {
            name,
            image,
            constants,
            ..
        } = job;
        match &image.recipe {
            // Straight into the staging buffer: a second buffer would cost more than the bake.
            Recipe::Perlin(volume) => {
                self.upload(name, image.desc, ImageUse::Uploaded(image.wrap), |bytes| {
                    Ok(volume.bake_into(bytes)?)
                })
            }
            Recipe::File(picture) => {
                self.upload(name, image.desc, ImageUse::Mipmapped(image.wrap), |bytes| {
                    bytes.copy_from_slice(&picture.contents.bytes);
                    Ok(())
                })
            }
            Recipe::Compute(shader) => self.compute(name, image, shader, constants, sources, order),
        }
    }

    fn upload(
        &mut self,
        name: &str,
        desc: ImageDesc,
        purpose: ImageUse,
        fill: impl FnOnce(&mut [u8]) -> Result<()>,
    ) -> Result<Arc<Image>> {
        let image = Image::new(&self.gpu.device, name, desc, purpose)?;
        let mut staging = Buffer::new(
            &self.gpu.device,
            &format!("{name} (staging)"),
            desc.byte_len(),
            BufferUse::Upload,
        )?;
        fill(staging.bytes_mut())?;
        let limit = self.gpu.limit(desc.texel_count());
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
        sources: &BakedImages,
        order: &BuildRequest,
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

        let image = Image::new(device, name, wanted.desc, ImageUse::Computed(wanted.wrap))?;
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
        dispatch.run(&mut self.commands, &self.gpu, &order.patience())?;
        Ok(image)
    }
}
