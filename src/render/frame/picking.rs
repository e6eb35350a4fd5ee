//! Finding the point under a click, by drawing that one pixel again with its position as its colour.
//!
//! The draw's own vertex shader runs, so this is right for a displaced or projected mesh too.

use anyhow::Result;
use vkmarble_glsl::Stage;

use super::renderer::FrameInputs;
use crate::gpu::Pipeline;
use crate::render::build::spec_of;
use crate::render::context::Gpu;
use crate::render::pass::{GpuDraw, OneOff, PassInputs, Pipelines, Resources, Snapshot, Targets};
use crate::scene::{Blend, Extent, Literal, Loader};
use crate::texels::{Format, TexelFormat};

/// The value of each `@pick` parameter whose surface covers `pixel`. It moves no state.
pub fn pick(
    gpu: &Gpu,
    inputs: &FrameInputs,
    snapshot: &Snapshot,
    pixel: [u32; 2],
) -> Result<Vec<(String, Literal)>> {
    let inputs = PassInputs {
        pixel: Some(pixel),
        ..inputs.for_passes()
    };
    let passes = snapshot.groups.iter().flat_map(|group| &group.passes);
    // An image with a size of its own, such as a shadow map, does not show the camera's view.
    let in_view = passes.filter(|pass| pass.outputs[0].extent != Extent::Fixed);
    let mut picked = Vec::new();
    for parameter in inputs
        .scene
        .parameters
        .iter()
        .filter(|it| it.hints.is_picked)
    {
        let draws = in_view.clone().flat_map(|pass| pass.draws());
        let draws = draws
            .filter(|each| each.draw.blend == Blend::Opaque && each.draw.reads(&parameter.name))
            .map(|draw| as_positions(gpu, draw))
            .collect::<Result<Vec<_>>>()?;
        if !draws.is_empty()
            && let Some(point) = point_at(gpu, &inputs, draws, &snapshot.resources)?
        {
            picked.push((parameter.name.clone(), parameter.picked(point)));
        }
    }
    Ok(picked)
}

fn targets() -> Targets {
    Targets::for_data(&[Format::Linear(TexelFormat::Rgba32f)], true)
}

fn point_at(
    gpu: &Gpu,
    inputs: &PassInputs,
    draws: Vec<GpuDraw>,
    resources: &Resources,
) -> Result<Option<[f32; 3]>> {
    let mut pass = OneOff::new(gpu, "pick", draws, targets(), [1, 1], resources)?;
    pass.draw(inputs, gpu.timeout)?;
    let [x, y, z, coverage]: [f32; 4] = bytemuck::pod_read_unaligned(pass.read(0)?.bytes());
    Ok(Some([x, y, z]).filter(|point| coverage > 0.0 && point.iter().all(|c| c.is_finite())))
}

/// `draw`, with a fragment shader that writes the position.
fn as_positions(gpu: &Gpu, draw: &GpuDraw) -> Result<GpuDraw> {
    let cached = &draw.pipelines.picking;
    let pipeline = match cached.get() {
        Some(pipeline) => pipeline,
        None => {
            let vertex = &draw.draw.shaders[0];
            let fragment = Loader::embedded_shader("overlay/pick.frag", Stage::Fragment)?;
            vkmarble_glsl::link(vertex, &fragment)?;
            let name = format!("pick {}", draw.draw.name);
            let spec = spec_of(&draw.draw, &targets());
            let made = Pipeline::graphics(&gpu.device, &name, [vertex, &fragment], &spec)?;
            cached.get_or_init(|| made)
        }
    };
    Ok(GpuDraw {
        draw: draw.draw.clone(),
        label: None,
        pipelines: Pipelines::new(pipeline.clone(), None),
        shapes: draw.shapes.clone(),
    })
}
