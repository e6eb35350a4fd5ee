//! Making a scene's pipelines only to ask the driver about them.

use std::sync::Arc;

use anyhow::Result;
use vkmarble_glsl::Shader;

use super::pipelines::PipelineBuilder;
use super::plan::{PictureSpec, Plan};
use super::request::BuildRequest;
use crate::gpu::Pipeline;
use crate::profile::PipelineStatistics;
use crate::render::context::Gpu;
use crate::render::pass::Targets;
use crate::scene::Work;

/// Of every draw and compute pass that the view needs, bakes too. Nothing is run, so `gpu` may have
/// no hardware. It must come from [`open_for_statistics`](crate::render::GpuChoices::open_for_statistics).
pub fn pipeline_statistics(
    gpu: &Gpu,
    picture: PictureSpec,
    request: &BuildRequest,
) -> Result<Vec<PipelineStatistics>> {
    picture.check(&gpu.device.adapter)?;
    let plan = Plan::new(request, picture, &[], None);
    let (mut builder, costs) = (PipelineBuilder::new(&gpu.device), &mut Vec::new());
    let mut all = Vec::new();
    for pass in plan.groups.iter().flat_map(|(group, _)| &group.passes) {
        if let Work::Dispatch(dispatch) = &pass.work {
            let pipeline = builder.for_dispatch(&pass.writes[0], dispatch, costs)?;
            let shaders = std::slice::from_ref(&dispatch.shader);
            all.push(describe(&pass.name, shaders, &pipeline)?);
        }
        for draw in plan.draws(pass) {
            let targets = Targets::of(&plan, pass, picture);
            let pipeline = builder.for_draw(draw, &targets, false, costs)?.full;
            all.push(describe(&draw.name, &draw.shaders, &pipeline)?);
        }
    }
    Ok(all)
}

fn describe(
    name: &str,
    shaders: &[Arc<Shader>],
    pipeline: &Pipeline,
) -> Result<PipelineStatistics> {
    let paths = shaders.iter().map(|it| it.path.display().to_string());
    Ok(PipelineStatistics {
        name: name.to_owned(),
        shaders: paths.collect(),
        executables: pipeline.executables()?,
    })
}
