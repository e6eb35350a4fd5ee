//! Runs one pass of a capture again, with a probe in place of one of its shaders.

use std::any::Any;
use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use anyhow::{Result, ensure};
use vkmarble_glsl::probe::{Aim, Cell, PROBE_BUFFER, Probe, Region, Watch};
use vkmarble_glsl::{Diagnostics, Shader, Stage};

use super::capture::{Capture, Run, Subject};
use crate::gpu::{self, Buffer, BufferUse, Commands, Label, Occlusion, Pipeline, Rect, Resource};
use crate::render::build::spec_of;
use crate::render::context::Gpu;
use crate::render::pass::{
    BoundPass, GpuDraw, GpuPass, GpuWork, Output, Pipelines, Resources, Scratch, Shapes,
};
use crate::render::readback;
use crate::scene::{Round, hash_of};

/// Probes and pipelines that are kept for the next request.
const REMEMBERED: usize = 32;
/// A larger pass is probed in parts, so that the buffer stays within what any device allows.
const MOST_POINTS: usize = 1 << 21;
/// A pass with a probe may take this many times as long as one without.
const ALLOWANCE: u32 = 12;

pub struct Debugger {
    pub(super) gpu: Gpu,
    /// In both lists, the most recent is the first.
    probes: VecDeque<(ProbeKey, Arc<dyn Any + Send + Sync>)>,
    pipelines: VecDeque<(u64, Arc<Pipeline>)>,
}

#[derive(PartialEq)]
pub(super) enum Kind {
    Trace,
    Watch(Watch),
    Nan,
    Count,
}

struct ProbeKey(Arc<Shader>, Kind);

/// How a draw with a probe stands among the others of its pass.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placing {
    /// It does all that the real one did.
    InPlace,
    Alone,
    /// After all the real ones, so that their depths leave only its visible fragments.
    Overlaid,
}

/// One run of a probe.
#[derive(Clone, Copy)]
pub(super) struct Replay<'a> {
    pub subject: Subject<'a>,
    pub probe: &'a dyn Probe,
    pub placing: Placing,
    pub aim: Aim,
    /// At least this much of the pass runs.
    pub extent: Region,
}

pub(super) struct Findings {
    buffer: Arc<Buffer>,
    /// With what the pass wrote this time.
    pub resources: Resources,
}

impl PartialEq for ProbeKey {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) && self.1 == other.1
    }
}

impl<'a> Replay<'a> {
    pub fn new(
        subject: Subject<'a>,
        probe: &'a dyn Probe,
        placing: Placing,
        region: Region,
    ) -> Self {
        Self {
            subject,
            probe,
            placing,
            aim: Aim {
                region,
                ..Aim::default()
            },
            extent: region,
        }
    }
}

impl Findings {
    pub fn cells(&self) -> &[Cell] {
        bytemuck::cast_slice(self.buffer.bytes())
    }
}

impl Debugger {
    /// Costs nothing until it is asked something.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            gpu: gpu.clone(),
            probes: VecDeque::new(),
            pipelines: VecDeque::new(),
        }
    }

    /// The probe of this kind for the subject's shader. `make` is called only if it is new.
    pub(super) fn probe<T: Any + Send + Sync>(
        &mut self,
        subject: Subject,
        kind: Kind,
        make: impl FnOnce(&Shader) -> Result<T, Diagnostics>,
    ) -> Result<Arc<T>> {
        let shader = subject.shader();
        let key = ProbeKey(shader.clone(), kind);
        let probe = recall(&mut self.probes, key, || {
            Ok(Arc::new(make(shader)?) as Arc<_>)
        })?;
        Ok(probe.downcast().expect("each kind has one type"))
    }

    pub(super) fn replay(&mut self, capture: &Capture, replay: Replay) -> Result<Findings> {
        let Replay { subject, probe, .. } = replay;
        ensure!(
            self.gpu.device.can_store_in(subject.stage),
            "on this device only a compute shader can write to memory, which a look inside {} takes",
            subject.shader().path.display()
        );
        let bytes = size_of::<Cell>() * probe.cells(replay.aim.region);
        let buffer = Arc::new(Buffer::new(
            &self.gpu.device,
            "probe",
            bytes,
            BufferUse::Storage,
        )?);
        let passes = self.passes(replay)?;
        let mut resources = self.with_new_outputs(capture, subject.run)?;
        resources.insert(PROBE_BUFFER.into(), Resource::Buffer(buffer.clone()));
        let bound = self.bind(&passes, &resources, replay.extent)?;
        self.submit(capture, subject.run, &bound, replay.extent, |recording| {
            recording.clear(&resources[PROBE_BUFFER]);
            recording.update_uniforms(&buffer, bytemuck::cast_slice(&replay.aim.cells()));
            if subject.stage == Stage::Compute {
                restore_outputs(recording, capture, subject.run, &resources);
            }
        })?;
        Ok(Findings {
            buffer: readback::buffer(&self.gpu, &buffer)?,
            resources,
        })
    }

    /// The draws that leave a mark on a pixel, in order. The last is the one seen there.
    pub(super) fn draws_at(
        &self,
        capture: &Capture,
        run: &Run,
        pixel: Region,
    ) -> Result<Vec<usize>> {
        let occlusion = Occlusion::new(&self.gpu.device, run.pass.draws().len())?;
        let resources = self.with_new_outputs(capture, run)?;
        let mut bound = self.bind(std::slice::from_ref(&run.pass), &resources, pixel)?;
        bound[0].occlusion = Some(occlusion.clone());
        self.submit(capture, run, &bound, pixel, |recording| {
            recording.reset_occlusion(&occlusion)
        })?;
        let passed = occlusion.passed()?.into_iter().enumerate();
        Ok(passed.filter(|it| it.1).map(|it| it.0).collect())
    }

    fn with_new_outputs(&self, capture: &Capture, run: &Run) -> Result<Resources> {
        let mut resources = capture.resources.clone();
        for output in &run.pass.outputs {
            let storage = output.storage_for(capture.size);
            let resource =
                storage.create(&self.gpu.device, &format!("{} (probed)", output.name))?;
            resources.insert(output.name.clone(), resource);
        }
        Ok(resources)
    }

    fn bind(
        &self,
        passes: &[Arc<GpuPass>],
        resources: &Resources,
        Region { min, size }: Region,
    ) -> Result<Vec<BoundPass>> {
        let scratch = &mut Scratch::new(&self.gpu.device);
        let bind = |pass| {
            let mut bound = BoundPass::new(&self.gpu.device, pass, resources, scratch)?;
            bound.area = Some(Rect {
                min: [min[0], min[1]],
                max: [min[0] + size[0], min[1] + size[1]],
            });
            Ok(bound)
        };
        passes.iter().map(bind).collect()
    }

    fn submit(
        &self,
        capture: &Capture,
        run: &Run,
        passes: &[BoundPass],
        extent: Region,
        prepare: impl FnOnce(&mut gpu::Recording),
    ) -> Result<()> {
        let limit = self.gpu.limit(extent.volume() * passes.len()) * ALLOWANCE;
        let label = Label::new(&format!("probe of {}", run.pass.label.as_str()));
        Commands::new(&self.gpu.device, "probe")?.run(&label, limit, |recording| {
            prepare(recording);
            for pass in passes {
                let parts = parts_with(run, extent, pass.parts());
                let round = Round {
                    index: run.iteration,
                    count: run.rounds,
                };
                pass.record(recording, &capture.inputs(), round, parts);
            }
            Ok(())
        })
    }

    /// No barrier can stand between two draws that write the probe's buffer. So where a draw has
    /// several meshes, the pass runs once for each.
    fn passes(&mut self, replay: Replay) -> Result<Vec<Arc<GpuPass>>> {
        let pass = &replay.subject.run.pass;
        let with_work = |work| {
            Arc::new(GpuPass {
                label: pass.label.clone(),
                place: pass.place.clone(),
                outputs: pass.outputs.clone(),
                work,
            })
        };
        let pipeline = self.pipeline(replay)?;
        match pass.work {
            GpuWork::Upload(_) => Ok(Vec::new()),
            GpuWork::Dispatch { ref dispatch, .. } => {
                let dispatch = dispatch.clone();
                Ok(vec![with_work(GpuWork::Dispatch { dispatch, pipeline })])
            }
            GpuWork::Draws {
                ref draws,
                ref targets,
                background,
            } => {
                let parts = draws[replay.subject.draw].shapes.parts.iter().enumerate();
                let parts = parts.filter(|(_, (_, instances))| !instances.is_empty());
                let work = |(part, _)| GpuWork::Draws {
                    draws: arrange(replay, &pipeline, part),
                    targets: targets.clone(),
                    background,
                };
                Ok(parts.map(work).map(with_work).collect())
            }
        }
    }

    fn pipeline(&mut self, replay: Replay) -> Result<Arc<Pipeline>> {
        let (subject, probed) = (replay.subject, &**replay.probe.shader());
        let (device, name) = (&self.gpu.device, format!("probe of {}", subject.name()));
        let Some((GpuDraw { draw, .. }, targets)) =
            subject.gpu_draw().zip(subject.run.pass.targets())
        else {
            let make = || Pipeline::compute(device, &name, probed);
            return recall(&mut self.pipelines, hash_of(&probed.spirv), make);
        };
        let mut spec = spec_of(draw, targets);
        if replay.placing == Placing::Overlaid {
            spec.blend = gpu::Blend::Keep;
        }
        let shaders = (draw.shaders.each_ref()).map(|it| match it.stage == subject.stage {
            true => probed,
            false => &**it,
        });
        let key = hash_of((shaders.map(|it| &it.spirv), &spec));
        let make = || Pipeline::graphics(device, &name, shaders, &spec);
        recall(&mut self.pipelines, key, make)
    }
}

/// `whole`, cut up so that a probe's buffer can hold each piece.
pub(super) fn pieces(whole: Region) -> Vec<Region> {
    let axis = (0..3).rfind(|&axis| whole.size[axis] > 1);
    let Some(axis) = axis.filter(|_| whole.volume() > MOST_POINTS) else {
        return vec![whole];
    };
    let (mut first, mut second) = (whole, whole);
    first.size[axis] /= 2;
    second.size[axis] -= first.size[axis];
    second.min[axis] += first.size[axis];
    [pieces(first), pieces(second)].concat()
}

fn recall<K: PartialEq, T: Clone>(
    list: &mut VecDeque<(K, T)>,
    key: K,
    make: impl FnOnce() -> Result<T>,
) -> Result<T> {
    let position = list.iter().position(|(old, _)| *old == key);
    let thing = match position.and_then(|index| list.remove(index)) {
        Some((_, thing)) => thing,
        None => make()?,
    };
    list.push_front((key, thing.clone()));
    list.truncate(REMEMBERED);
    Ok(thing)
}

/// The pass's draws, with `pipeline` for one part of the subject.
fn arrange(replay: Replay, pipeline: &Arc<Pipeline>, part: usize) -> Vec<GpuDraw> {
    let Subject { run, draw, .. } = replay.subject;
    let all = run.pass.draws();
    let some = |real: &GpuDraw, parts: Range<usize>| GpuDraw {
        draw: real.draw.clone(),
        label: None,
        pipelines: real.pipelines.clone(),
        shapes: Shapes {
            parts: real.shapes.parts[parts].to_vec(),
            ..real.shapes.clone()
        },
    };
    let whole = |draws: &[GpuDraw]| {
        Vec::from_iter(draws.iter().map(|it| some(it, 0..it.shapes.parts.len())))
    };
    let real = &all[draw];
    let probed = GpuDraw {
        pipelines: Pipelines::new(pipeline.clone(), None),
        ..some(real, part..part + 1)
    };
    // Stores must not happen twice, and with no depth nothing is hidden.
    let has_stores = run.pass.outputs.iter().any(Output::is_stored_into);
    let has_depth = run.pass.targets().is_some_and(|it| it.has_depth);
    let (mut draws, after) = match replay.placing {
        Placing::InPlace if !has_stores => {
            let (mut before, mut after) = (whole(&all[..draw]), whole(&all[draw + 1..]));
            before.push(some(real, 0..part));
            after.insert(0, some(real, part + 1..real.shapes.parts.len()));
            (before, after)
        }
        Placing::Overlaid if !has_stores && has_depth => (whole(all), Vec::new()),
        _ => (Vec::new(), Vec::new()),
    };
    draws.push(probed);
    draws.extend(after);
    draws.retain(|it| !it.shapes.parts.is_empty());
    draws
}

/// Gives the new outputs of a dispatch what the real ones held before its run. If no copy of that
/// was kept, what they hold now must do.
fn restore_outputs(recording: &mut gpu::Recording, capture: &Capture, run: &Run, new: &Resources) {
    for output in &run.pass.outputs {
        let earlier = &capture.resources[output.previous.as_ref().unwrap_or(&output.name)];
        match run.starts_clear {
            true => recording.clear(&new[&output.name]),
            false => recording.copy(earlier, &new[&output.name]),
        }
    }
}

/// Those of `all` the parts of a pass that `extent` lies in.
fn parts_with(run: &Run, extent: Region, all: Range<u32>) -> Range<u32> {
    let GpuWork::Dispatch { dispatch, .. } = &run.pass.work else {
        return all;
    };
    let (size, groups) = (dispatch.workgroup().size, dispatch.groups_for(run.grid));
    let part = |point: [u32; 3]| match groups {
        [_, 1, 1] => point[0] / size[0],
        [_, rows, _] => point[1] / size[1] + point[2] / size[2] * rows,
    };
    let last = [0, 1, 2].map(|axis| extent.min[axis] + extent.size[axis] - 1);
    match all.len() {
        1 => all,
        _ => part(extent.min)..part(last) + 1,
    }
}
