//! Where the NaNs and infinities of a pass's output arise, in it or in the passes before it.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use vkmarble_glsl::probe::{NanFinder, Operation, Origin, Region, StepKind, Tracer, Value, Visit};

use super::capture::{Capture, Run, Subject, Target};
use super::debugger::{Debugger, Kind, Placing, Replay, pieces};
use super::map::Map;
use crate::scene::ReadKind;

/// Finding the operands takes a run for each line, so only the worst get them.
const MOST_EXPLAINED: usize = 20;

/// A line whose NaNs or infinities reach an output.
#[derive(Clone)]
pub struct Nan {
    pub origin: Origin,
    /// What its pass fills, unless that is the picture.
    pub image: Option<String>,
    /// Of that image.
    pub pixels: u64,
    pub example: [u32; 3],
    /// At that pixel.
    pub operands: Vec<Value>,
    pub result: Option<Value>,
    pub passage: Passage,
}

/// Whether a line made a NaN, or only read one.
#[derive(Clone, PartialEq)]
pub enum Passage {
    Made,
    /// Another pass made it, whose lines are listed too.
    Relayed,
    /// An earlier frame or round left it in this image or buffer.
    Inherited(String),
}

impl Debugger {
    /// The commonest first, and each pass before those that it reads.
    pub fn nans(&mut self, capture: &Capture, target: &Target) -> Result<Vec<Nan>> {
        let found = capture.find(target)?;
        let subjects = found.run.subjects();
        let subjects = subjects.filter(|it| found.draw.is_none_or(|draw| draw == it.draw));
        let mut visited = HashSet::from([found.run.pass.outputs[0].name.clone()]);
        let mut nans = Vec::new();
        for subject in subjects {
            nans.extend(self.nans_behind(capture, subject, found.is_canvas, &mut visited)?);
        }
        Ok(nans)
    }

    /// The pixels of the picture that have one, and the lines of its own pass that they come from.
    pub fn nan_pixels(&mut self, capture: &Capture) -> Result<(Map<bool>, Vec<Nan>)> {
        let run = capture.find(&Target::default())?.run;
        let (mut map, mut nans) = (Map::new([run.grid[0], run.grid[1]]), Vec::new());
        for subject in run.subjects() {
            let mark = |point| *map.at_mut(run.upright(point)) = true;
            nans.extend(self.survey(capture, subject, mark)?);
        }
        for nan in &mut nans {
            (nan.image, nan.example) = (None, run.upright(nan.example));
        }
        Ok((map, nans))
    }

    fn nans_behind(
        &mut self,
        capture: &Capture,
        subject: Subject,
        is_canvas: bool,
        visited: &mut HashSet<String>,
    ) -> Result<Vec<Nan>> {
        let mut nans = self.survey(capture, subject, |_| {})?;
        self.explain(capture, subject, &mut nans)?;
        let mut earlier = Vec::new();
        for nan in &mut nans {
            if is_canvas {
                (nan.image, nan.example) = (None, subject.run.upright(nan.example));
            }
            for (source, is_past) in sources(capture, subject, &nan.origin.operation) {
                let Some((run, _)) = capture.writer_of(source) else {
                    continue;
                };
                if is_past {
                    nan.passage = Passage::Inherited(source.to_owned());
                    continue;
                }
                if visited.insert(run.pass.outputs[0].name.clone()) {
                    for subject in run.subjects() {
                        earlier.extend(self.nans_behind(capture, subject, false, visited)?);
                    }
                }
                if earlier.iter().any(|it| it.image.as_deref() == run.image()) {
                    nan.passage = Passage::Relayed;
                    break;
                }
            }
        }
        nans.append(&mut earlier);
        Ok(nans)
    }

    /// One for each line of the subject's own shader.
    fn survey(
        &mut self,
        capture: &Capture,
        subject: Subject,
        mut on_nan: impl FnMut([u32; 3]),
    ) -> Result<Vec<Nan>> {
        let finder = self.probe(subject, Kind::Nan, NanFinder::new)?;
        let mut tally = BTreeMap::new();
        for piece in pieces(subject.run.whole()) {
            let replay = Replay::new(subject, &*finder, Placing::Overlaid, piece);
            let findings = self.replay(capture, replay)?;
            for (point, reading) in piece.points().zip(finder.readings(findings.cells())) {
                if let Some(origin) = reading {
                    tally.entry(origin).or_insert((0, point)).0 += 1;
                    on_nan(point);
                }
            }
        }
        let mut tally = Vec::from_iter(tally);
        tally.sort_by_key(|&(_, (pixels, _))| std::cmp::Reverse(pixels));
        let mut nans = Vec::<Nan>::new();
        for (origin, (pixels, example)) in tally {
            let origin = &finder.origins[origin];
            match nans.iter_mut().find(|it| it.origin.line == origin.line) {
                Some(nan) => nan.pixels += pixels,
                None => nans.push(Nan {
                    origin: origin.clone(),
                    image: subject.run.image().map(str::to_owned),
                    pixels,
                    example,
                    operands: Vec::new(),
                    result: None,
                    passage: Passage::Made,
                }),
            }
        }
        nans.sort_by_key(|nan| std::cmp::Reverse(nan.pixels));
        Ok(nans)
    }

    /// Gives each its operands.
    fn explain(&mut self, capture: &Capture, subject: Subject, nans: &mut [Nan]) -> Result<()> {
        let origins = Vec::from_iter(nans.iter().take(MOST_EXPLAINED).map(|it| &it.origin));
        if origins.is_empty() {
            return Ok(());
        }
        let tracer = Tracer::of_origins(subject.shader(), &origins)?;
        for (number, nan) in nans.iter_mut().take(MOST_EXPLAINED).enumerate() {
            let replay = Replay::new(subject, &tracer, Placing::Alone, Region::point(nan.example));
            let busiest = |visits: Vec<Visit>| visits.into_iter().max_by_key(|it| it.cells);
            let Some((visit, findings)) = self.follow(capture, &tracer, replay, busiest)? else {
                continue;
            };
            let (trace, name) = (tracer.trace(findings.cells(), &visit), number.to_string());
            let mut steps = trace.steps();
            steps.retain(|step| step.name == name);
            let mut cases = Vec::from_iter(
                steps
                    .split_inclusive(|it| it.kind == StepKind::Return)
                    .map(|case| Vec::from_iter(case.iter().filter_map(|step| step.value.clone()))),
            );
            // In a loop, a line also passes on what it has made before.
            cases.sort_by_key(|values| !values.iter().rev().skip(1).all(Value::is_finite));
            nan.operands = cases.into_iter().next().unwrap_or_default();
            nan.result = nan.operands.pop();
        }
        Ok(())
    }
}

/// The images and buffers that an operation may have read, and whether it got their earlier contents.
fn sources<'a>(
    capture: &Capture,
    subject: Subject<'a>,
    operation: &'a Operation,
) -> Vec<(&'a str, bool)> {
    let samplers = subject.shader().interface.samplers.iter();
    let names = match operation {
        Operation::Read(Some(name)) => vec![name.as_str()],
        Operation::Read(None) => samplers.filter(|it| it.used).map(|it| &*it.name).collect(),
        _ => Vec::new(),
    };
    let Run { pass, .. } = subject.run;
    let is_own = |name| pass.outputs.iter().any(|it| it.name == name);
    let resolved = names.into_iter().filter_map(|it| capture.scene.resolve(it));
    resolved
        .map(|(name, kind)| (name, kind == ReadKind::Previous || is_own(name)))
        .collect()
}
