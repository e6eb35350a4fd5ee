//! Every step of the one invocation that made a pixel or a texel.

use anyhow::{Result, bail};
use vkmarble_glsl::probe::{Region, Trace, Tracer, Value, Visit};
use vkmarble_glsl::{Place, Stage};

use super::capture::{Capture, Found, Subject, Target};
use super::debugger::{Debugger, Findings, Kind, Placing, Replay};
use crate::gpu::Resource;
use crate::render::pass::Storage;
use crate::render::readback;
use crate::scene::{Blend, WrongChoice};
use crate::texels::{ImageDesc, Texels, encode_srgba, srgb_to_linear};

#[derive(Clone, Default)]
pub struct PixelTrace {
    /// The draw, or what a dispatch fills, and where its code starts. `None` if nothing is drawn there.
    pub subject: Option<(String, Place)>,
    pub trace: Trace,
    /// What the user's code wrote.
    pub output: Option<Value>,
    /// What the pixel has. For the picture, it is linear.
    pub color: Option<Value>,
    /// Blending or MSAA has mixed the output with others.
    pub is_mixed: bool,
    pub is_discarded: bool,
    /// The other draws that leave a mark on the pixel.
    pub others: Vec<String>,
    /// For a compute shader, the one that was traced.
    pub invocation: Option<[u32; 3]>,
}

impl Debugger {
    /// `pixel` counts from the top left. A buffer has its elements along x.
    pub fn trace(
        &mut self,
        capture: &Capture,
        target: &Target,
        pixel: [u32; 3],
    ) -> Result<PixelTrace> {
        let found = capture.find(target)?;
        check_inside(capture, &found, pixel)?;
        let point = match found.is_canvas {
            true => found.run.upright(pixel),
            false => pixel,
        };
        let mut traced = match found.run.subjects().next() {
            Some(subject) if subject.stage == Stage::Compute => {
                self.trace_dispatch(capture, subject, point)?
            }
            _ => self.trace_draws(capture, &found, point)?,
        };
        if found.is_canvas {
            traced.color = traced.color.map(|color| {
                let [r, g, b, _] = rgba(&color).map(|it| srgb_to_linear(it.clamp(0.0, 1.0)));
                [r, g, b, 1.0].into()
            });
        }
        Ok(traced)
    }

    fn trace_draws(
        &mut self,
        capture: &Capture,
        found: &Found,
        point: [u32; 3],
    ) -> Result<PixelTrace> {
        let (run, region) = (found.run, Region::point(point));
        let subjects = Vec::from_iter(run.subjects());
        let mut seen = match found.draw {
            Some(draw) => vec![draw],
            None if subjects.len() == 1 => vec![0],
            None => self.draws_at(capture, run, region)?,
        };
        // Where nothing is left, a draw may yet have something to tell: that it discarded.
        let tried = match seen.pop() {
            Some(top) => vec![subjects[top]],
            None => subjects.iter().rev().copied().collect(),
        };
        let placing = found.draw.map_or(Placing::InPlace, |_| Placing::Alone);
        let mut traced = PixelTrace {
            others: seen
                .iter()
                .map(|&it| subjects[it].name().to_owned())
                .collect(),
            ..PixelTrace::default()
        };
        for &subject in &tried {
            let tracer = self.probe(subject, Kind::Trace, Tracer::new)?;
            if tried.len() > 1 && !tracer.can_discard {
                continue;
            }
            let replay = Replay::new(subject, &*tracer, placing, region);
            let nearest = |visits: Vec<Visit>| {
                let order = |a: &Visit, b: &Visit| {
                    (a.is_discarded.cmp(&b.is_discarded)).then(a.depth.total_cmp(&b.depth))
                };
                visits.into_iter().rev().min_by(order)
            };
            let Some((visit, findings)) = self.follow(capture, &tracer, replay, nearest)? else {
                continue;
            };
            traced.describe(subject, tracer.trace(findings.cells(), &visit));
            traced.is_discarded = visit.is_discarded;
            if !visit.is_discarded {
                traced.color = visit.outputs.get(found.output).cloned();
                let toys = visit
                    .outputs
                    .last()
                    .filter(|_| subject.shader().is_shadertoy);
                traced.output = toys.or(traced.color.as_ref()).cloned();
            }
            let is_opaque = subject
                .gpu_draw()
                .is_some_and(|it| it.draw.blend == Blend::Opaque);
            let is_whole = is_opaque && run.pass.samples() == 1 && traced.output.is_some();
            if placing == Placing::InPlace && !is_whole {
                let name = &run.pass.outputs[found.output].name;
                traced.mix(self.texel(&findings.resources[name], point)?);
            }
            return Ok(traced);
        }
        if placing == Placing::InPlace {
            let name = &run.pass.outputs[found.output].name;
            traced.mix(self.texel(&capture.resources[name], point)?);
        }
        Ok(traced)
    }

    /// Runs a tracer on a pixel. If several fragments logged, it runs again for the chosen one.
    pub(super) fn follow(
        &mut self,
        capture: &Capture,
        tracer: &Tracer,
        mut replay: Replay,
        choose: impl Fn(Vec<Visit>) -> Option<Visit>,
    ) -> Result<Option<(Visit, Findings)>> {
        let findings = self.replay(capture, replay)?;
        let visits = tracer.visits(findings.cells());
        let is_alone = visits.array_windows().all(|[a, b]| a.key == b.key);
        let Some(visit) = choose(visits) else {
            return Ok(None);
        };
        if is_alone {
            return Ok(Some((visit, findings)));
        }
        replay.aim.choice = visit.key;
        let findings = self.replay(capture, replay)?;
        Ok(choose(tracer.visits(findings.cells())).map(|visit| (visit, findings)))
    }

    /// Most shaders store to the texel with their own number, so that invocation is tried first.
    fn trace_dispatch(
        &mut self,
        capture: &Capture,
        subject: Subject,
        texel: [u32; 3],
    ) -> Result<PixelTrace> {
        let tracer = self.probe(subject, Kind::Trace, Tracer::new)?;
        let mut run = |invocation, extent| {
            let mut replay = Replay::new(
                subject,
                &*tracer,
                Placing::InPlace,
                Region::point(invocation),
            );
            (replay.aim.texel, replay.extent) = (texel, extent);
            let findings = self.replay(capture, replay)?;
            anyhow::Ok((tracer.visits(findings.cells()), findings))
        };
        let mut invocation = [0, 1, 2].map(|axis| texel[axis].min(subject.run.grid[axis] - 1));
        let (mut visits, mut findings) = run(invocation, Region::point(invocation))?;
        let is_image = subject.run.pass.outputs[0].format().is_some();
        if is_image
            && !visits
                .iter()
                .any(|it| it.point == invocation && it.has_stored)
        {
            let (all, _) = run(invocation, subject.run.whole())?;
            if let Some(writer) = all.iter().rfind(|it| it.has_stored) {
                invocation = writer.point;
                (visits, findings) = run(invocation, subject.run.whole())?;
            }
        }
        let mut traced = PixelTrace::default();
        if let Some(visit) = visits.iter().find(|it| it.point == invocation) {
            traced.describe(subject, tracer.trace(findings.cells(), visit));
            traced.output = visit.outputs.first().filter(|_| visit.has_stored).cloned();
            traced.color = traced.output.clone();
            traced.invocation = Some(invocation);
        }
        Ok(traced)
    }

    /// As an image of one texel.
    fn texel(&self, resource: &Resource, [x, y, _]: [u32; 3]) -> Result<Texels> {
        let Some(image) = resource.image() else {
            bail!("a draw fills only images");
        };
        let (download, format) = (readback::image(&self.gpu, image, 0..1)?, image.desc.format);
        let index = y as usize * image.size()[0] as usize + x as usize;
        let bytes = &download.bytes()[index * format.texel_bytes()..][..format.texel_bytes()];
        Ok(Texels {
            desc: ImageDesc::flat([1, 1], format),
            bytes: bytes.to_vec(),
        })
    }
}

impl PixelTrace {
    fn describe(&mut self, subject: Subject, trace: Trace) {
        let place = subject.shader().interface.main_place.clone();
        self.subject = Some((subject.name().to_owned(), place));
        self.trace = trace;
    }

    /// Takes the pixel's colour in place of the output, unless that is all that the pixel has.
    fn mix(&mut self, pixel: Texels) {
        let (format, color) = (pixel.desc.format, pixel.values().next().unwrap_or_default());
        let is_same = |output: [f32; 4]| {
            let levels = [output, color].map(encode_srgba);
            (0..format.channels().min(3)).all(|channel| match format.is_float() {
                true => (output[channel] - color[channel]).abs() <= 1e-3 * color[channel].abs(),
                false => levels[0][channel].abs_diff(levels[1][channel]) <= 1,
            })
        };
        if !self.color.as_ref().map(rgba).is_some_and(is_same) {
            self.is_mixed = self.output.is_some();
            self.color = Some(color.into());
        }
    }
}

fn rgba(value: &Value) -> [f32; 4] {
    let numbers = value.numbers();
    std::array::from_fn(|index| numbers.get(index).map_or(0.0, |&it| it as f32))
}

fn check_inside(capture: &Capture, found: &Found, pixel: [u32; 3]) -> Result<(), WrongChoice> {
    let output = &found.run.pass.outputs[found.output];
    let (size, sides) = match output.storage_for(capture.size) {
        Storage::Image(desc, _) => (desc.size, desc.sides()),
        Storage::Buffer { .. } => (found.run.grid, format!("{} invocations", found.run.grid[0])),
    };
    if (0..3).all(|axis| pixel[axis] < size[axis]) {
        return Ok(());
    }
    let what = match found.run.image().filter(|_| !found.is_canvas) {
        Some(_) => format!("`{}`", output.name),
        None => "the picture".to_owned(),
    };
    let axes = if pixel[2] > 0 || size[2] > 1 { 3 } else { 2 };
    let [pixel, last] = [pixel, size.map(|side| side - 1)]
        .map(|point| Vec::from_iter(point[..axes].iter().map(u32::to_string)).join(","));
    Err(WrongChoice(format!(
        "{pixel} is outside {what}, which is {sides}: it runs from 0,0 at the top left to {last}"
    )))
}
