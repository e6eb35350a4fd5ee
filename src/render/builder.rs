//! From a scene to its GPU objects: images, then meshes and instances, then draws.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use vkmarble_glsl::Shader;

use super::bakery::{BakedImages, Bakery, Job, plan};
use super::built::{GpuDraw, GpuScene, Pipelines};
use super::cache::{Cache, Key};
use super::modeller::{Materials, Modeller};
use super::pipelines::spec_of;
use super::{BuildRequest, Gpu};
use crate::gpu::{Bindings, Buffer, BufferUse, GraphicsSpec, Label, Pipeline, Resource};
use crate::profile::{Cost, CostKind};
use crate::scene::{Camera, Draw, FrameUniforms, Ground, HeightMap, sampled_by};
use crate::texels::Texels;

/// A draft before a build quicker than this would only flicker.
const WORTH_A_DRAFT: Duration = Duration::from_millis(100);

/// Builds scenes, and reuses from the last build whatever is made from the same things.
pub struct Builder {
    // First, so that it is dropped first: its commands may be using the rest.
    bakery: Bakery,
    pub gpu: Gpu,
    makes_previews: bool,
    reads_ground: bool,
    drafts_pay: bool,
    frame_uniforms: Arc<Buffer>,
    modeller: Modeller,
    pipelines: Cache<Pipelines>,
    height_maps: Cache<Arc<HeightMap>>,
}

impl Builder {
    /// A builder with nothing made yet.
    pub fn new(gpu: &Gpu) -> Result<Self> {
        let frame_uniforms = Buffer::new(
            &gpu.device,
            "frame uniforms",
            size_of::<FrameUniforms>(),
            BufferUse::Uniforms,
        )?;
        Ok(Self {
            bakery: Bakery::new(gpu)?,
            gpu: gpu.clone(),
            makes_previews: false,
            reads_ground: false,
            drafts_pay: gpu.device.driver.shades_on_cpu,
            frame_uniforms: Arc::new(frame_uniforms),
            modeller: Modeller::new(),
            pipelines: Cache::new(),
            height_maps: Cache::new(),
        })
    }

    /// A builder for a window. A software driver compiles a pipeline at its first draw, and takes
    /// twice as long with MSAA, so there each draw also gets pipelines for previews.
    pub fn with_previews(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            makes_previews: gpu.device.driver.compiles_at_first_draw,
            reads_ground: true,
            ..Self::new(gpu)?
        })
    }

    /// Whether a build can begin without the risk of blocking. It waits up to `limit` for that.
    pub fn is_ready(&mut self, limit: Duration) -> bool {
        // An error is for the build to report.
        !self.gpu.device.driver.blocks_on_queue
            || self.bakery.commands.is_queue_clear(limit).unwrap_or(true)
    }

    /// Builds what the chosen view shows.
    pub fn build(&mut self, order: &BuildRequest) -> Result<GpuScene> {
        let (start, jobs) = (Instant::now(), self.jobs_of(order, &[]));
        let could_draft = !self.bakery.draftable(&jobs).is_empty();
        let built = self.assemble(order, &jobs);
        if could_draft {
            self.drafts_pay = built.is_err() || start.elapsed() > WORTH_A_DRAFT;
        }
        built
    }

    /// Builds it with coarse images, if the scene allows that and the full build would be slow.
    pub fn draft(&mut self, order: &BuildRequest) -> Result<Option<GpuScene>> {
        let drafts = self.bakery.draftable(&self.jobs_of(order, &[]));
        if drafts.is_empty() || !self.drafts_pay {
            return Ok(None);
        }
        let built = self.assemble(order, &self.jobs_of(order, &drafts))?;
        Ok(Some(GpuScene {
            is_draft: true,
            ..built
        }))
    }

    /// Bakes the image `name`, and reads back those of `slices` that it has.
    pub fn read_image(
        &mut self,
        order: &BuildRequest,
        name: &str,
        slices: Range<u32>,
    ) -> Result<Texels> {
        self.with_materials(order, Some(name), |materials| {
            let baked = materials
                .images
                .get(name)
                .with_context(|| format!("the scene has no image `{name}`"))?;
            materials.bakery.read(&baked.image, slices)
        })
    }

    /// Bakes `image`, for `make` to use.
    pub(super) fn with_materials<T>(
        &mut self,
        order: &BuildRequest,
        image: Option<&str>,
        make: impl FnOnce(&mut Materials) -> Result<T>,
    ) -> Result<T> {
        let images = self
            .bakery
            .bake(order, &plan(order, image, &[]), &mut Vec::new())?;
        make(&mut Materials {
            order,
            images: &images,
            bakery: &mut self.bakery,
        })
    }

    fn assemble(&mut self, order: &BuildRequest, jobs: &[Job]) -> Result<GpuScene> {
        let (scene, mut costs) = (order.scene, Vec::new());
        self.modeller.forget_all_but(scene);
        self.pipelines
            .retain(|name| scene.draws.iter().any(|draw| draw.name == name));
        let images = self.bakery.bake(order, jobs, &mut costs)?;

        let shown: Vec<(usize, &Draw)> = scene.draws_in(order.choices).collect();
        // MSAA smooths the edges of triangles, and a screen has none in sight.
        let mut meshes = shown.iter().flat_map(|(_, draw)| &draw.meshes);
        let has_edges = meshes.any(|(name, _)| !scene.meshes[name].is_screen());
        let samples = if has_edges { self.gpu.samples } else { 1 };

        let (mut draws, mut keys) = (Vec::new(), Vec::new());
        for &(index, draw) in &shown {
            let mut resources = vec![(0, Resource::Uniforms(self.frame_uniforms.clone()))];
            for (binding, name) in sampled_by(&draw.shaders) {
                resources.push((binding, Resource::Sampled(images[name].image.clone())));
                keys.push(images[name].key);
            }
            let bindings = Bindings::for_drawing(&self.gpu.device, &draw.name, resources)?;
            let materials = &mut Materials {
                order,
                images: &images,
                bakery: &mut self.bakery,
            };
            let shapes = self
                .modeller
                .shapes(draw, materials, &mut costs, &mut keys)?;
            let (pipelines, key) = self.pipelines(draw, &bindings, samples, &mut costs)?;
            keys.push(key);
            draws.push(GpuDraw {
                index,
                label: Label::new(&draw.name),
                pipelines,
                bindings,
                shapes,
            });
        }

        let view = scene.view(order.choices);

        Ok(GpuScene {
            scene: scene.clone(),
            choices: order.choices.clone(),
            view: view.map(|(name, _)| name.clone()),
            camera: view.map_or_else(Camera::default, |(_, view)| view.camera),
            ground: self.height_map(order, &images)?,
            draws_follow_clock: shown
                .iter()
                .flat_map(|(_, draw)| &draw.shaders)
                .any(|shader| scene.follows_clock(shader)),
            images_follow_clock: jobs
                .iter()
                .filter_map(|job| job.image.shader())
                .any(|shader| scene.follows_clock(shader)),
            reads_mouse: shown.iter().any(|(_, draw)| draw.reads_mouse()),
            has_preview: self.has_preview(samples),
            has_new_pipelines: costs.iter().any(|cost| cost.kind == CostKind::Pipeline),
            is_draft: false,
            costs,
            draws,
            samples,
            frame_uniforms: self.frame_uniforms.clone(),
            device: self.gpu.device.clone(),
            key: Key::of(keys),
        })
    }

    fn jobs_of<'a>(&self, order: &BuildRequest<'a>, drafts: &[&str]) -> Vec<Job<'a>> {
        let drawn = order
            .scene
            .draws_in(order.choices)
            .flat_map(|(_, draw)| order.scene.images_of(draw));
        let ground = self.ground_of(order).map(|ground| ground.image.as_str());
        plan(order, drawn.chain(ground), drafts)
    }

    fn ground_of<'a>(&self, order: &BuildRequest<'a>) -> Option<&'a Ground> {
        let (_, view) = order.scene.view(order.choices)?;
        view.ground.as_ref().filter(|_| self.reads_ground)
    }

    fn height_map(
        &mut self,
        order: &BuildRequest,
        images: &BakedImages,
    ) -> Result<Option<Arc<HeightMap>>> {
        let Some(ground) = self.ground_of(order) else {
            return Ok(None);
        };
        let baked = &images[ground.image.as_str()];
        let settings = [ground.size, ground.scale, ground.clearance].map(f32::to_bits);
        let map = self
            .height_maps
            .get_or_make("ground", Key::of((baked.key, settings)), || {
                let texels = self.bakery.read(&baked.image, 0..1)?;
                Ok(Arc::new(HeightMap::new(ground, &texels)))
            });
        map.map(Some)
    }

    fn has_preview(&self, samples: u32) -> bool {
        self.makes_previews && samples > 1
    }

    fn pipelines(
        &mut self,
        draw: &Draw,
        bindings: &Bindings,
        samples: u32,
        costs: &mut Vec<Cost>,
    ) -> Result<(Pipelines, Key)> {
        let spec = spec_of(draw, &self.gpu, samples);
        let shaders = draw.shaders.each_ref().map(|shader| &**shader);
        let key = Key::of((shaders.map(|shader| &shader.spirv), spec));
        let make = |shaders: [&Shader; 2], samples| {
            Pipeline::graphics(
                &draw.name,
                bindings,
                shaders,
                &GraphicsSpec { samples, ..spec },
            )
        };
        let has_preview = self.has_preview(samples);
        let pipelines = self.pipelines.get_or_make(&draw.name, key, || {
            Cost::of(costs, CostKind::Pipeline, &draw.name, || {
                Ok(Pipelines {
                    full: make(shaders, samples)?,
                    preview: has_preview.then(|| make(shaders, 1)).transpose()?,
                    picking: Arc::default(),
                })
            })
        })?;
        Ok((pipelines, key))
    }
}
