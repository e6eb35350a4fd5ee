//! What a scene remembers from frame to frame, kept apart from the build so that edits leave it be.

use std::collections::HashMap;
use std::mem;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::uploads::Uploads;
use crate::gpu::{Image, Recording, Resource};
use crate::render::pass::{
    BoundPass, GpuGroup, GpuPass, GpuScene, GpuWork, PICTURE, PassInputs, Scratch, Snapshot,
    Storage, check_budget,
};
use crate::scene::{Cadence, Moment, Round, Source};

/// The passes of a longer loop are timed together, since each timestamp costs a little.
const MOST_TIMED_ROUNDS: u32 = 32;

/// The images and buffers that a scene's frames fill.
///
/// It moves on when it is drawn at a new [`Moment::index`], and never otherwise.
#[derive(Default)]
pub struct SceneState {
    /// By name, also for the passes that the current view leaves out.
    kept: HashMap<String, Kept>,
    /// The numbers of each pass's runs in the latest step, by the name of its first output.
    runs: HashMap<String, Range<u32>>,
    /// The scene and the restart of the clock that this is the state of.
    origin: Option<(Source, u32)>,
    last_index: Option<u32>,
    /// Frames that the next step counts as run.
    skipped: u32,
    bound: Option<Bound>,
    /// New resources, each with what to copy to it. The others start at zero.
    unfilled: Vec<(Resource, Option<Resource>)>,
}

/// Which passes of a frame to run.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Scope {
    All,
    /// Only those that later frames depend on.
    History,
    /// Only the others, which can run again for each sample.
    Picture,
}

#[derive(Clone)]
struct Kept {
    storage: Storage,
    resource: Resource,
    /// It is another state's, to be copied before it is used.
    is_borrowed: bool,
}

struct Bound {
    snapshot: Snapshot,
    picture: Arc<Image>,
    /// For each of the snapshot's groups.
    passes: Vec<Vec<Scheduled>>,
}

/// A pass, and what the frame that is being recorded asks of it.
struct Scheduled {
    pass: BoundPass,
    is_due: bool,
    first_iteration: u32,
}

impl Scope {
    fn has(self, group: &GpuGroup) -> bool {
        self == Self::All || group.feeds_history == (self == Self::History)
    }
}

impl SceneState {
    /// A state that goes its own way from where this one is when it is first drawn.
    pub fn fork(&self) -> Self {
        let mut kept = self.kept.clone();
        kept.values_mut().for_each(|each| each.is_borrowed = true);
        Self {
            kept,
            runs: self.runs.clone(),
            origin: self.origin.clone(),
            last_index: self.last_index,
            ..Self::default()
        }
    }

    /// `None` before the first frame.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.bound.as_ref().map(|bound| bound.snapshot.clone())
    }

    /// The index of the latest frame.
    pub(super) fn last_index(&self) -> Option<u32> {
        self.last_index
    }

    /// The number of the latest run of a pass that goes on from frame to frame.
    pub(crate) fn last_iteration(&self, pass: &GpuPass) -> u32 {
        let runs = self.runs.get(&pass.outputs[0].name);
        runs.map_or(0, |runs| runs.end.wrapping_sub(1))
    }

    /// Passes over frames that no later one depends on, except to count its runs.
    pub(super) fn skip(&mut self, frames: u32) {
        self.skipped = frames;
    }

    /// Invocations and pixels in one frame.
    pub(super) fn texel_count(&self) -> usize {
        let count = |(group, passes): (&GpuGroup, &[Scheduled])| {
            let in_a_round: usize = passes.iter().map(|each| each.pass.texel_count).sum();
            in_a_round.saturating_mul(group.repeat.rounds() as usize)
        };
        self.groups().map(count).fold(0, usize::saturating_add)
    }

    /// At least as many as a frame has timed spans.
    pub(super) fn span_count(&self) -> usize {
        let count = |(group, passes): (&GpuGroup, &[Scheduled])| {
            let draws: usize = group.passes.iter().map(|pass| pass.draws().len()).sum();
            match is_timed_as_one(group) {
                true => draws + 1,
                false => draws + passes.len() * group.repeat.rounds() as usize,
            }
        };
        self.groups().map(count).sum()
    }

    /// Gets ready to draw `built` into `picture`. An image or a buffer that keeps its name, its size
    /// and its format keeps its contents. After a failure, all is as it was.
    pub(super) fn bind(
        &mut self,
        built: &GpuScene,
        picture: &Arc<Image>,
        moment: &Moment,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let source = &built.scene.source;
        let goes_on = self.origin.as_ref().is_some_and(|(old, restarts)| {
            old.is_same_scene(source) && *restarts == moment.restarts
        });
        let is_bound = self.bound.as_ref().is_some_and(|bound| {
            Arc::ptr_eq(&bound.snapshot.groups, &built.groups)
                && Arc::ptr_eq(&bound.picture, picture)
        });
        if goes_on && is_bound {
            return Ok(());
        }
        check_budget(&built.groups, picture.size())?;
        let mut next = Self::default();
        if goes_on {
            next.kept = self.kept.clone();
            next.kept
                .retain(|name, _| built.scene.resolve(name).is_some());
            next.runs = self.runs.clone();
            next.last_index = self.last_index;
            next.unfilled = self.unfilled.clone();
        }
        next.origin = Some((source.clone(), moment.restarts));
        next.skipped = self.skipped;
        next.allocate(built, picture, scratch)?;
        *self = next;
        Ok(())
    }

    fn allocate(
        &mut self,
        built: &GpuScene,
        picture: &Arc<Image>,
        scratch: &mut Scratch,
    ) -> Result<()> {
        let mut resources = built.baked.clone();
        resources.insert(PICTURE.into(), Resource::Image(picture.clone()));
        for pass in built.groups.iter().flat_map(|group| &group.passes) {
            let mut is_new = false;
            for output in pass.outputs.iter().filter(|output| output.name != PICTURE) {
                let storage = output.storage_for(picture.size());
                for name in output.names() {
                    let has_contents = self
                        .keep(built, name, storage)
                        .map_err(|it| pass.blame(&it))?;
                    is_new |= !has_contents && *name == output.name;
                    resources.insert(name.clone(), self.kept[name].resource.clone());
                }
            }
            let runs = self.runs.entry(pass.outputs[0].name.clone()).or_default();
            if is_new {
                *runs = 0..0;
            }
        }
        let mut schedule = |pass: &Arc<GpuPass>| {
            let bound = BoundPass::new(&built.device, pass, &resources, scratch);
            Ok(Scheduled {
                pass: bound.map_err(|error| pass.blame(&error))?,
                is_due: false,
                first_iteration: 0,
            })
        };
        let groups = built.groups.iter();
        let passes = groups.map(|group| group.passes.iter().map(&mut schedule).collect());
        self.bound = Some(Bound {
            passes: passes.collect::<Result<_>>()?,
            picture: picture.clone(),
            snapshot: Snapshot {
                groups: built.groups.clone(),
                resources: Arc::new(resources),
                device: built.device.clone(),
            },
        });
        Ok(())
    }

    /// Sees that `name` is kept as `storage`, and says whether it has its old contents.
    fn keep(&mut self, built: &GpuScene, name: &str, storage: Storage) -> Result<bool> {
        let old = self.kept.get(name);
        if old.is_some_and(|old| old.storage == storage && !old.is_borrowed) {
            return Ok(true);
        }
        let old = old.filter(|old| old.storage.holds_the_same_as(storage));
        let contents = old.map(|old| old.resource.clone());
        let has_contents = contents.is_some();
        let resource = storage.create(&built.device, name)?;
        self.unfilled.push((resource.clone(), contents));
        let kept = Kept {
            storage,
            resource,
            is_borrowed: false,
        };
        self.kept.insert(name.to_owned(), kept);
        Ok(has_contents)
    }

    /// Gets the texels of the inputs that the frame at `moment` reads.
    pub(super) fn stage(
        &mut self,
        uploads: &mut Uploads,
        moment: &Moment,
        scope: Scope,
    ) -> Result<()> {
        let Some(Bound {
            snapshot, passes, ..
        }) = &mut self.bound
        else {
            return Ok(());
        };
        uploads.is_late = false;
        for (group, passes) in snapshot.groups.iter().zip(passes) {
            // An upload reads nothing, so it is alone in its group.
            let bound = &mut passes[0].pass;
            if let GpuWork::Upload(input) = &bound.pass.work
                && scope.has(group)
            {
                let staged = uploads.stage(&snapshot.device, &bound.pass, input, moment);
                bound.staged = Some(staged.map_err(|error| bound.pass.blame(&error))?);
            }
        }
        uploads.forget_unused();
        Ok(())
    }

    /// Moves on to the frame `index` unless it is there, and decides which passes are due.
    pub(super) fn step(&mut self, recording: &mut Recording, index: u32) {
        for (resource, contents) in self.unfilled.drain(..) {
            match contents {
                Some(contents) => recording.copy(&contents, &resource),
                None => recording.clear(&resource),
            }
        }
        let is_new_frame = self.last_index.replace(index) != Some(index);
        let skipped = mem::take(&mut self.skipped);
        let Some(bound) = &mut self.bound else { return };
        for (group, passes) in bound.snapshot.groups.iter().zip(&mut bound.passes) {
            for scheduled in passes {
                let name = &scheduled.pass.pass.outputs[0].name;
                let runs = self.runs.get_mut(name).expect("`allocate` lists each pass");
                // What has never run does so even while the clock stands, or it would show nothing.
                let steps = is_new_frame || *runs == (0..0);
                if steps {
                    let rounds = group.repeat.rounds();
                    let first = runs.end.wrapping_add(skipped.wrapping_mul(rounds));
                    *runs = first..first.wrapping_add(rounds);
                }
                // Before any pass, so that `previous_` is the last frame's for every reader.
                if steps && !group.repeat.restarts() {
                    scheduled.pass.keep_previous(recording);
                }
                scheduled.is_due = steps || group.cadence == Cadence::EveryDraw;
                scheduled.first_iteration = if group.repeat.restarts() {
                    0
                } else {
                    runs.start
                };
            }
        }
    }

    /// Records the passes that are due.
    pub(super) fn draw(&self, recording: &mut Recording, inputs: &PassInputs, scope: Scope) {
        for (group, passes) in self.groups() {
            if !scope.has(group) || !passes.iter().any(|each| each.is_due) {
                continue;
            }
            let record = |recording: &mut Recording| record_group(recording, group, passes, inputs);
            // The picture's time is its draws' own.
            match is_timed_as_one(group) && !passes[0].pass.is_picture() {
                true => recording.timed(&group.label, record),
                false => record(recording),
            }
        }
    }

    fn groups(&self) -> impl Iterator<Item = (&GpuGroup, &[Scheduled])> {
        self.bound.iter().flat_map(|bound| {
            let passes = bound.passes.iter().map(Vec::as_slice);
            bound.snapshot.groups.iter().zip(passes)
        })
    }
}

fn is_timed_as_one(group: &GpuGroup) -> bool {
    group.passes.len() == 1 || group.repeat.rounds() > MOST_TIMED_ROUNDS
}

fn record_group(
    recording: &mut Recording,
    group: &GpuGroup,
    passes: &[Scheduled],
    inputs: &PassInputs,
) {
    let due = || passes.iter().filter(|each| each.is_due);
    let restarts = group.repeat.restarts();
    for Scheduled { pass, .. } in due() {
        // A shader may skip texels. Unless it remembers, those must not show an earlier frame.
        let is_dispatch = matches!(pass.pass.work, GpuWork::Dispatch { .. });
        let may_skip = is_dispatch && group.cadence == Cadence::EveryDraw;
        if restarts || may_skip {
            pass.clear(recording);
        }
    }
    for round in 0..group.repeat.rounds() {
        if round > 0 || restarts {
            due().for_each(|each| each.pass.keep_previous(recording));
        }
        for scheduled in due() {
            let pass = &scheduled.pass;
            let round = Round {
                index: scheduled.first_iteration.wrapping_add(round),
                count: group.repeat.rounds(),
            };
            let record =
                |recording: &mut Recording| pass.record(recording, inputs, round, pass.parts());
            match is_timed_as_one(group) {
                true => record(recording),
                false => recording.timed(&pass.pass.label, record),
            }
        }
    }
}
