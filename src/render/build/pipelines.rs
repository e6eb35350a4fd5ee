//! The pipelines of a scene's draws and dispatches.

use std::mem::offset_of;
use std::sync::Arc;

use anyhow::Result;
use arrayvec::ArrayVec;
use vkmarble_glsl::{Diagnostic, Diagnostics, Scalar, VERTEX_INPUTS};

use super::cache::{Cache, Key};
use super::details::Detail;
use super::plan::{PictureSpec, Plan};
use crate::gpu::{self, Attribute, Device, GraphicsSpec, Pipeline, Stream};
use crate::mesh::{Instance, Vertex};
use crate::profile::{Cost, CostKind};
use crate::render::pass::{Output, Pipelines, Targets};
use crate::scene::{Blend, Cull, Dispatch, Draw, Pass, Scene};
use crate::texels::Format;

/// Makes pipelines, and keeps the last of each name.
pub struct PipelineBuilder {
    device: Arc<Device>,
    graphics: Cache<Pipelines>,
    compute: Cache<Arc<Pipeline>>,
}

impl Targets {
    pub(super) fn of<'a>(plan: &Plan<'a>, pass: &'a Pass, picture: PictureSpec) -> Self {
        let (shown, outputs) = (Vec::from_iter(plan.draws(pass)), plan.outputs(pass));
        let attached = outputs.iter().filter(|output| !output.is_stored_into());
        let formats = Vec::from_iter(attached.filter_map(Output::format));
        let colors = ArrayVec::from_iter(formats.iter().copied().filter(|&it| it != Format::Depth));
        let is_screen = |draw: &&Draw| {
            let mut meshes = draw.meshes.iter();
            meshes.all(|(name, _)| plan.scene.meshes[name].is_screen())
        };
        let is_one_screen =
            shown.len() <= 1 && shown.iter().all(|it| it.count == 1 && is_screen(it));
        // MSAA smooths the edges of triangles, and a screen has none in sight. Whole numbers, depths
        // and other data have no meaningful average.
        let can_average = !colors.is_empty()
            && colors.iter().all(|it| it.scalar() == Scalar::Float)
            && (pass.writes.iter()).all(|name| plan.scene.images[name].takes_msaa);
        let has_edges = can_average && !shown.iter().all(is_screen);
        Self {
            colors,
            has_depth: formats.contains(&Format::Depth) || !is_one_screen,
            samples: if has_edges { picture.samples } else { 1 },
            is_transparent: picture.is_transparent && pass.writes.is_empty(),
        }
    }
}

impl PipelineBuilder {
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            device: device.clone(),
            graphics: Cache::new(),
            compute: Cache::new(),
        }
    }

    pub fn forget_all_but(&mut self, scene: &Scene) {
        let has_draw = |name: &str| scene.draws.iter().any(|draw| draw.name == name);
        self.graphics.retain(has_draw);
        self.compute.retain(|name| scene.resolve(name).is_some());
    }

    pub fn for_draw(
        &mut self,
        draw: &Draw,
        targets: &Targets,
        has_preview: bool,
        costs: &mut Vec<Cost>,
    ) -> Result<Pipelines> {
        let spec = spec_of(draw, targets);
        let shaders = draw.shaders.each_ref().map(|shader| &**shader);
        let key = Key::of((
            shaders.map(|shader| &shader.spirv),
            &spec,
            has_preview,
            draw.has_own_vertex_shader,
        ));
        let make = || {
            // Only a lone screen goes without depths.
            let is_alone = !targets.has_depth && draw.blend == Blend::Opaque;
            // Decoding a colour only for the GPU to encode it again costs more than a cheap shader.
            let stored = targets.colors.first().and_then(|format| format.as_stored());
            let undecoded = stored
                .filter(|_| is_alone)
                .and_then(|_| shaders[1].undecoded());
            let mut spec = spec.clone();
            if undecoded.is_some() {
                spec.colors = stored.into_iter().collect();
            }
            let shaders = [shaders[0], undecoded.as_ref().unwrap_or(shaders[1])];
            let with_samples = |samples| {
                let spec = GraphicsSpec {
                    samples,
                    ..spec.clone()
                };
                Pipeline::start_graphics(&self.device, &draw.name, shaders, &spec)
            };
            let full = with_samples(spec.samples)?;
            let preview = has_preview.then(|| with_samples(1)).transpose()?;
            let is_stock = !draw.has_own_vertex_shader && shaders[0].is_prebuilt;
            Ok(Pipelines {
                covers: is_alone
                    && is_stock
                    && draw.cull == Cull::None
                    && !shaders[1].interface.can_discard,
                writes_srgb: undecoded.is_some(),
                ..Pipelines::new(full.finish()?, preview.map(|it| it.finish()).transpose()?)
            })
        };
        self.graphics.get_or_make(&draw.name, key, || {
            Cost::of(costs, CostKind::Pipeline, &draw.name, make)
        })
    }

    pub fn for_dispatch(
        &mut self,
        name: &str,
        dispatch: &Dispatch,
        costs: &mut Vec<Cost>,
    ) -> Result<Arc<Pipeline>> {
        let workgroup = dispatch.workgroup();
        let adapter = &self.device.adapter;
        if let Err(error) = adapter.check_workgroup(workgroup.size, workgroup.shared_bytes) {
            let error = Diagnostic::error(&workgroup.place, error.to_string());
            return Err(Diagnostics::from(error).into());
        }
        let key = Key::of(&dispatch.shader.spirv);
        self.compute.get_or_make(name, key, || {
            Cost::of(costs, CostKind::Pipeline, name, || {
                Pipeline::compute(&self.device, name, &dispatch.shader)
            })
        })
    }
}

/// The fixed state that `draw` asks of its pipeline.
pub fn spec_of(draw: &Draw, targets: &Targets) -> GraphicsSpec {
    GraphicsSpec {
        streams: streams_of(draw),
        topology: gpu::Topology::Triangles,
        colors: targets.colors.clone(),
        has_depth: targets.has_depth,
        samples: targets.samples,
        cull: match draw.cull {
            Cull::None => gpu::Cull::None,
            Cull::Back => gpu::Cull::Back,
            Cull::Front => gpu::Cull::Front,
        },
        blend: match draw.blend {
            Blend::Opaque if targets.is_transparent => gpu::Blend::ReplacePremultiplying,
            Blend::Opaque => gpu::Blend::Replace,
            Blend::Alpha => gpu::Blend::Over,
            Blend::Add => gpu::Blend::Add,
        },
    }
}

fn streams_of(draw: &Draw) -> Vec<Stream> {
    let normal = match draw.is_welded {
        true => offset_of!(Vertex, direction),
        false => offset_of!(Vertex, normal),
    };
    let offsets: [usize; VERTEX_INPUTS.len()] = [
        offset_of!(Vertex, position),
        normal,
        offset_of!(Vertex, direction),
        offset_of!(Vertex, material),
        offset_of!(Instance, placement),
        offset_of!(Instance, texel),
        offset_of!(Detail, uv),
        offset_of!(Detail, tangent),
        offset_of!(Detail, color),
        offset_of!(Vertex, normal),
        offset_of!(Detail, uv),
        offset_of!(Detail, color),
        offset_of!(Detail, atlas),
        offset_of!(Detail, atlas_tangent),
    ];
    let mut streams = vec![
        Stream::of::<Vertex>(),
        Stream::of::<Instance>(),
        Stream::of::<Detail>(),
    ];
    for (input, offset) in VERTEX_INPUTS.iter().zip(offsets) {
        let attribute = Attribute::floats(input.location, input.ty.rows, offset);
        streams[input.stream as usize].attributes.push(attribute);
    }
    streams
}
