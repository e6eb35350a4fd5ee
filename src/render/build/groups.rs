//! From one group of passes to the pipelines and meshes that it takes to run it.

use std::sync::Arc;

use anyhow::Result;
use vkmarble_glsl::{Diagnostic, Diagnostics};

use super::jitter::{is_jittered, jittered};
use super::keeping::Keeper;
use super::meshes::MeshBuilder;
use super::pipelines::PipelineBuilder;
use super::plan::Plan;
use super::request::BuildRequest;
use crate::gpu::{Device, Label};
use crate::profile::Cost;
use crate::render::context::Gpu;
use crate::render::pass::{
    GpuDraw, GpuGroup, GpuPass, GpuWork, Output, Resources, Storage, Targets, workgroups,
};
use crate::scene::{Cadence, Group, Pass, Recipe, Repeat, Scene, Work};
use crate::texels::srgb_to_linear;

pub struct GroupBuilder {
    device: Arc<Device>,
    pub meshes: MeshBuilder,
    pipelines: PipelineBuilder,
}

/// One build, under way.
pub struct BuildContext<'a> {
    pub request: &'a BuildRequest<'a>,
    pub plan: &'a Plan<'a>,
    pub is_for_window: bool,
    pub baked: Resources,
    pub costs: Vec<Cost>,
}

impl GroupBuilder {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            device: gpu.device.clone(),
            meshes: MeshBuilder::new(gpu),
            pipelines: PipelineBuilder::new(&gpu.device),
        }
    }

    pub fn forget_all_but(&mut self, scene: &Scene) {
        self.meshes.forget_all_but(scene);
        self.pipelines.forget_all_but(scene);
    }

    pub fn build<'a>(
        &mut self,
        group: &'a Group,
        context: &mut BuildContext<'a>,
        mut keeper: Option<&mut Keeper>,
    ) -> Result<GpuGroup> {
        let mut passes = Vec::new();
        for pass in &group.passes {
            let outputs = context.plan.outputs(pass);
            self.check(pass, &outputs).map_err(|error| {
                Diagnostics::from(Diagnostic::error(&pass.place, error.to_string()))
            })?;
            let work = match &pass.work {
                Work::Dispatch(dispatch) => GpuWork::Dispatch {
                    dispatch: dispatch.clone(),
                    pipeline: (self.pipelines).for_dispatch(
                        &pass.writes[0],
                        dispatch,
                        &mut context.costs,
                    )?,
                },
                Work::Draws(_) => self.draws(group, pass, context, keeper.as_deref_mut())?,
                Work::Upload => match context.plan.image(&pass.writes[0]).recipe {
                    Recipe::Input(input) => GpuWork::Upload(input),
                    _ => unreachable!("the host's other images are bakes"),
                },
            };
            passes.push(Arc::new(GpuPass {
                label: Label::new(&pass.name),
                place: pass.place.clone(),
                outputs,
                work,
            }));
        }
        let names = Vec::from_iter(group.passes.iter().map(|pass| pass.name.as_str()));
        Ok(GpuGroup {
            label: Label::new(&names.join("+")),
            passes,
            repeat: group.repeat(),
            cadence: group.cadence,
            feeds_history: group.feeds_history,
        })
    }

    /// Finds now what the device would refuse in a frame, while the last good scene still shows.
    fn check(&self, pass: &Pass, outputs: &[Output]) -> Result<()> {
        let device = &self.device;
        for output in outputs.iter().filter(|_| !pass.writes.is_empty()) {
            output.storage.check(device, &output.name)?;
        }
        if let Work::Dispatch(dispatch) = &pass.work {
            let texels = match outputs[0].storage {
                Storage::Image(desc, _) => desc.size,
                Storage::Buffer { .. } => [1; 3],
            };
            workgroups(device, dispatch, texels)?;
        }
        Ok(())
    }

    fn draws<'a>(
        &mut self,
        group: &Group,
        pass: &'a Pass,
        context: &mut BuildContext<'a>,
        mut keeper: Option<&mut Keeper>,
    ) -> Result<GpuWork> {
        let BuildContext { plan, request, .. } = *context;
        let mut targets = Targets::of(plan, pass, plan.picture);
        let is_jittered = plan.picture.supersample > 1 && is_jittered(plan.scene, group, pass);
        if is_jittered {
            targets.samples = 1;
        }
        // A preview must leave no trace in later frames.
        let has_preview = context.is_for_window
            && self.device.driver.compiles_at_first_draw
            && targets.samples > 1
            && group.cadence == Cadence::EveryDraw
            && !group.feeds_history;

        let mut draws = Vec::new();
        for draw in plan.draws(pass) {
            let costs = &mut context.costs;
            let is_timed = pass.repeat == Repeat::ONCE && !draw.meshes.is_empty();
            let shaded = match is_jittered {
                true => jittered(plan.scene, draw)?,
                false => draw.clone(),
            };
            draws.push(GpuDraw {
                label: is_timed.then(|| Label::new(&draw.name)),
                shapes: self.meshes.shapes(
                    draw,
                    request,
                    plan,
                    &context.baked,
                    keeper.as_deref_mut(),
                    costs,
                )?,
                pipelines: self
                    .pipelines
                    .for_draw(&shaded, &targets, has_preview, costs)?,
                draw: shaded,
            });
        }
        let [r, g, b] = plan.scene.background.map(srgb_to_linear);
        let is_clear = plan.picture.is_transparent || !pass.writes.is_empty();
        Ok(GpuWork::Draws {
            draws,
            targets,
            background: if is_clear { [0.0; 4] } else { [r, g, b, 1.0] },
        })
    }
}
