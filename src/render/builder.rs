//! From a scene to its GPU objects: images, then meshes, then draws.

use std::mem::{self, offset_of};
use std::ops::Range;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use super::Gpu;
use super::bakery::Bakery;
use super::built::{Built, BuiltDraw, Geometry, Pipelines};
use super::cache::{Cache, Key};
use crate::gpu::{
    self, Attribute, Bindings, Buffer, BufferUse, GraphicsSpec, Label, Pipeline, Resource,
};
use crate::mesh::{Primitive, Vertex};
use crate::profile::{Cost, CostKind};
use crate::scene::{Blend, Camera, Choices, Cull, Draw, FrameUniforms, Moment, Scene, sampled_by};
use crate::texels::Texels;

const ATTRIBUTES: [Attribute; 2] = [
    Attribute::Vec3(offset_of!(Vertex, position) as u32),
    Attribute::Vec3(offset_of!(Vertex, normal) as u32),
];

/// What to build.
pub struct Order<'a> {
    pub scene: &'a Arc<Scene>,
    pub choices: &'a Choices,
    pub moment: Moment,
    /// Asked between the pieces of a long bake. `true` ends the build with [`Cancelled`].
    pub is_cancelled: &'a dyn Fn() -> bool,
}

impl<'a> Order<'a> {
    /// An order that runs to its end.
    pub fn new(scene: &'a Arc<Scene>, choices: &'a Choices, moment: Moment) -> Self {
        Self {
            scene,
            choices,
            moment,
            is_cancelled: &|| false,
        }
    }
}

/// The build was given up for a newer one.
#[derive(Debug, thiserror::Error)]
#[error("the build was cancelled")]
pub struct Cancelled;

/// Builds scenes, and reuses from the last build whatever is made from the same things.
pub struct Builder {
    // First, so that it is dropped first: its commands may be using the rest.
    bakery: Bakery,
    gpu: Gpu,
    makes_previews: bool,
    frame_uniforms: Arc<Buffer>,
    meshes: Cache<Geometry>,
    pipelines: Cache<Pipelines>,
    costs: Vec<Cost>,
}

impl Builder {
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
            frame_uniforms: Arc::new(frame_uniforms),
            meshes: Cache::new(),
            pipelines: Cache::new(),
            costs: Vec::new(),
        })
    }

    /// A builder for a window. A software driver compiles a pipeline at its first draw, and takes
    /// twice as long with MSAA, so there each draw also gets a pipeline without.
    pub fn with_previews(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            makes_previews: gpu.device.is_software(),
            ..Self::new(gpu)?
        })
    }

    /// Builds what the chosen view shows.
    pub fn build(&mut self, order: &Order) -> Result<Built> {
        let scene = order.scene;
        self.costs.clear();
        self.meshes.retain(|name| scene.meshes.contains_key(name));
        self.pipelines
            .retain(|name| scene.draws.iter().any(|draw| draw.name == name));

        let shown: Vec<(usize, &Draw)> = scene.draws_in(order.choices).collect();
        let shaders = || shown.iter().flat_map(|(_, draw)| &draw.shaders);
        let sampled = sampled_by(shaders());
        let needed = scene.images_behind(sampled.iter().map(|&(_, name)| name));
        let images = self.bakery.bake(order, &needed, &mut self.costs)?;

        // MSAA smooths the edges of triangles, and a screen has none in sight.
        let has_edges = shown
            .iter()
            .any(|(_, draw)| scene.meshes[&draw.mesh] != Primitive::Screen);
        let samples = if has_edges { self.gpu.samples } else { 1 };
        let (mut draws, mut keys) = (Vec::new(), Vec::new());
        for &(index, draw) in &shown {
            let mut resources = vec![(0, Resource::Uniforms(self.frame_uniforms.clone()))];
            for (binding, name) in sampled_by(&draw.shaders) {
                resources.push((binding, Resource::Sampled(images[name].image.clone())));
                keys.push(images[name].key);
            }
            let bindings = Bindings::for_drawing(&self.gpu.device, &draw.name, resources)?;
            let (geometry, geometry_key) = self.geometry(&draw.mesh, &scene.meshes[&draw.mesh])?;
            let (pipelines, pipelines_key) = self.pipelines(draw, &bindings, samples)?;
            keys.extend([geometry_key, pipelines_key]);
            draws.push(BuiltDraw {
                index,
                label: Label::new(&draw.name),
                pipelines,
                bindings,
                geometry,
            });
        }

        let is_new = |draw: &BuiltDraw| {
            self.costs
                .iter()
                .any(|cost| cost.kind == CostKind::Pipeline && cost.name == draw.label.as_str())
        };
        let view = scene.view(order.choices);
        Ok(Built {
            scene: scene.clone(),
            view: view.map(|(name, _)| name.clone()),
            camera: view.map_or_else(Camera::default, |(_, camera)| *camera),
            draws_follow_clock: shaders().any(|shader| scene.follows_clock(shader)),
            images_follow_clock: needed
                .iter()
                .filter_map(|(_, image)| image.shader())
                .any(|shader| scene.follows_clock(shader)),
            reads_mouse: shown.iter().any(|(_, draw)| draw.reads_mouse()),
            wants_preview: draws
                .iter()
                .any(|draw| draw.pipelines.preview.is_some() && is_new(draw)),
            costs: mem::take(&mut self.costs),
            draws,
            samples,
            frame_uniforms: self.frame_uniforms.clone(),
            key: Key::of(keys),
        })
    }

    /// Bakes the image `name`, and reads back those of `slices` that it has.
    pub fn read_image(&mut self, order: &Order, name: &str, slices: Range<u32>) -> Result<Texels> {
        let images =
            self.bakery
                .bake(order, &order.scene.images_behind([name]), &mut Vec::new())?;
        let baked = images
            .get(name)
            .with_context(|| format!("the scene has no image `{name}`"))?;
        self.bakery.read(&baked.image, slices)
    }

    fn geometry(&mut self, name: &str, primitive: &Primitive) -> Result<(Geometry, Key)> {
        // Floats have no hash, but their text has.
        let key = Key::of(format!("{primitive:?}"));
        let geometry = self.meshes.get_or_make(name, key, || {
            costing(&mut self.costs, CostKind::Mesh, name, || {
                self.bakery.upload_mesh(name, &primitive.mesh()?)
            })
        })?;
        Ok((geometry, key))
    }

    fn pipelines(
        &mut self,
        draw: &Draw,
        bindings: &Bindings,
        samples: u32,
    ) -> Result<(Pipelines, Key)> {
        let spec = GraphicsSpec {
            attributes: &ATTRIBUTES,
            vertex_bytes: size_of::<Vertex>() as u32,
            color: self.gpu.color,
            has_depth: true,
            samples,
            cull: match draw.cull {
                Cull::None => gpu::Cull::None,
                Cull::Back => gpu::Cull::Back,
                Cull::Front => gpu::Cull::Front,
            },
            blend: match draw.blend {
                Blend::Opaque if self.gpu.is_transparent => gpu::Blend::ReplacePremultiplying,
                Blend::Opaque => gpu::Blend::Replace,
                Blend::Alpha => gpu::Blend::Over,
                Blend::Add => gpu::Blend::Add,
            },
        };
        let shaders = draw.shaders.each_ref().map(|shader| &**shader);
        let key = Key::of((shaders.map(|shader| &shader.spirv), spec));
        let with_samples = |samples| {
            Pipeline::graphics(
                &draw.name,
                bindings,
                shaders,
                &GraphicsSpec { samples, ..spec },
            )
        };
        let pipelines = self.pipelines.get_or_make(&draw.name, key, || {
            costing(&mut self.costs, CostKind::Pipeline, &draw.name, || {
                let preview = (self.makes_previews && samples > 1)
                    .then(|| with_samples(1))
                    .transpose()?;
                Ok(Pipelines {
                    full: with_samples(samples)?,
                    preview,
                })
            })
        })?;
        Ok((pipelines, key))
    }
}

/// Runs `work`, and adds the time that it took to `costs`.
pub(super) fn costing<T>(
    costs: &mut Vec<Cost>,
    kind: CostKind,
    name: &str,
    work: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let start = Instant::now();
    let made = work()?;
    costs.push(Cost {
        kind,
        name: name.to_owned(),
        duration: start.elapsed(),
    });
    Ok(made)
}
