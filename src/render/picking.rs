//! Finding the point under a click, by drawing that one pixel again with its position as its colour.
//!
//! The draw's own vertex shader runs, so this is right for a displaced or projected mesh too.

use std::sync::Arc;

use anyhow::Result;
use vkmarble_glsl::Stage;

use super::built::GpuDraw;
use super::pipelines::spec_of;
use super::target::Target;
use super::{FrameInputs, Gpu};
use crate::gpu::{self, Buffer, BufferUse, Commands, GraphicsSpec, Label, Pipeline};
use crate::scene::{Blend, Draw, FrameUniforms, Literal, Loader};
use crate::texels::{Format, TexelFormat};

const POINT: Format = Format::Linear(TexelFormat::Rgba32f);

/// The value of each `@pick` parameter whose surface covers `pixel`.
pub fn pick(gpu: &Gpu, inputs: &FrameInputs, pixel: [u32; 2]) -> Result<Vec<(String, Literal)>> {
    let (scene, mut picked) = (&inputs.built.scene, Vec::new());
    for parameter in scene
        .parameters
        .iter()
        .filter(|parameter| parameter.hints.is_picked)
    {
        let all = inputs
            .built
            .draws
            .iter()
            .map(|built| (built, &scene.draws[built.index]));
        let draws: Vec<_> = all
            .filter(|(_, draw)| draw.blend == Blend::Opaque && draw.reads(&parameter.name))
            .collect();
        if !draws.is_empty()
            && let Some(point) = point_at(gpu, inputs, &draws, pixel)?
        {
            picked.push((parameter.name.clone(), parameter.picked(point)));
        }
    }
    Ok(picked)
}

fn point_at(
    gpu: &Gpu,
    inputs: &FrameInputs,
    draws: &[(&GpuDraw, &Draw)],
    pixel: [u32; 2],
) -> Result<Option<[f32; 3]>> {
    let pipelines = draws
        .iter()
        .map(|(built, draw)| pipeline(gpu, built, draw))
        .collect::<Result<Vec<_>>>()?;
    let target = Target::new(
        &Gpu {
            color: POINT,
            ..gpu.clone()
        },
        [1, 1],
        1,
    )?;
    let buffer = Arc::new(Buffer::new(
        &gpu.device,
        "pick",
        POINT.texel_bytes(),
        BufferUse::Download,
    )?);
    Commands::new(&gpu.device, "pick")?.run(&Label::new("pick"), gpu.timeout, |recording| {
        let uniforms = FrameUniforms::new(inputs.size, &inputs.camera, &inputs.moment);
        recording.update_uniforms(&inputs.built.frame_uniforms, bytemuck::bytes_of(&uniforms));
        target.pass(recording, [0.0; 4], |pass| {
            pass.set_viewport(inputs.size, pixel);
            for ((built, draw), pipeline) in draws.iter().zip(&pipelines) {
                built.record(
                    pass,
                    pipeline,
                    &inputs.built.scene.push_constants(
                        &draw.shaders,
                        inputs.values,
                        &inputs.moment,
                    ),
                );
            }
        });
        recording.download_image(&target.picture, 0..1, &buffer);
    })?;
    let [x, y, z, coverage]: [f32; 4] = bytemuck::pod_read_unaligned(buffer.bytes());
    Ok(Some([x, y, z]).filter(|point| coverage > 0.0 && point.iter().all(|c| c.is_finite())))
}

fn pipeline(gpu: &Gpu, built: &GpuDraw, draw: &Draw) -> Result<Arc<Pipeline>> {
    if let Some(pipeline) = built.pipelines.picking.get() {
        return Ok(pipeline.clone());
    }
    let (vertex, fragment) = (
        &draw.shaders[0],
        Loader::embedded_shader("overlay/pick.frag", Stage::Fragment)?,
    );
    vkmarble_glsl::link(vertex, &fragment)?;
    let spec = GraphicsSpec {
        color: POINT,
        blend: gpu::Blend::Replace,
        ..spec_of(draw, gpu, 1)
    };
    let made = Pipeline::graphics(
        &format!("pick {}", draw.name),
        &built.bindings,
        [vertex, &fragment],
        &spec,
    )?;
    Ok(built.pipelines.picking.get_or_init(|| made).clone())
}
