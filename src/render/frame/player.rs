//! Playing a scene frame by frame, as the commands do: with set values, and no user.

use std::borrow::BorrowMut;
use std::mem;

use anyhow::{Context, Result};

use super::renderer::{FrameInputs, Renderer};
use super::state::{SceneState, Scope};
use super::supersampling::{Mean, grid};
use crate::profile::{Cost, Invocations};
use crate::render::build::{BuildRequest, Builder};
use crate::render::pass::{GpuScene, Quality, Snapshot};
use crate::render::timer::FrameTimer;
use crate::scene::{CameraChoices, Moment, Timeline, Values};
use crate::texels::Texels;

/// A built scene with its state. It owns its builder, or borrows one.
pub struct Player<B = Builder> {
    pub builder: B,
    pub built: GpuScene,
    /// What the first build took.
    pub first_costs: Vec<Cost>,
    /// The image or buffer that is wanted in place of the picture.
    subject: Option<String>,
    built_at: Moment,
    values: Values,
    camera: CameraChoices,
    state: SceneState,
}

impl<B: BorrowMut<Builder>> Player<B> {
    /// Builds what `request` asks for.
    pub fn new(mut builder: B, request: &BuildRequest, camera: CameraChoices) -> Result<Self> {
        let built = builder.borrow_mut().build(request)?;
        let subject = request.also.filter(|_| !request.wants_picture);
        Ok(Self {
            builder,
            first_costs: built.costs.clone(),
            subject: subject.map(str::to_owned),
            built_at: request.moment,
            values: built.scene.values(&built.choices),
            built,
            camera,
            state: SceneState::default(),
        })
    }

    /// Submits the frame at `moment`, with all the work that it takes.
    pub fn draw(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        moment: Moment,
        timer: &mut FrameTimer,
    ) -> Result<()> {
        self.submit(renderer, size, moment, timer, Scope::All, Quality::Full)
    }

    /// Draws the frame `index` of `timeline`, after any earlier ones that it depends on.
    pub fn play_to(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        timeline: Timeline,
        index: u32,
    ) -> Result<()> {
        let timer = &mut FrameTimer::off();
        self.play_up_to(renderer, size, timeline, index)?;
        self.draw(renderer, size, timeline.moment(index), timer)?;
        renderer.finish(timer).with_context(|| self.built.failure())
    }

    /// Runs what the frame `index` depends on in the frames before it.
    fn play_up_to(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        timeline: Timeline,
        index: u32,
    ) -> Result<()> {
        let timer = &mut FrameTimer::off();
        if self.state.last_index().is_some_and(|last| last > index) {
            self.rewind();
        }
        let last = self.state.last_index();
        let next = last.map_or(0, |last| last.saturating_add(1));
        if self.built.has_history() {
            for earlier in next..index {
                let moment = timeline.moment(earlier);
                self.submit(renderer, size, moment, timer, Scope::History, Quality::Full)?;
            }
        } else {
            self.state.skip(index.saturating_sub(next));
        }
        Ok(())
    }

    /// Like [`play_to`](Self::play_to), and reads the picture back. It supersamples if its builder is to.
    pub fn render_to_host(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        timeline: Timeline,
        index: u32,
    ) -> Result<Texels> {
        let (timer, side) = (
            &mut FrameTimer::off(),
            self.builder.borrow().picture.supersample,
        );
        if side <= 1 {
            self.play_to(renderer, size, timeline, index)?;
            return renderer.read_back(timer);
        }
        let moment = timeline.moment(index);
        self.play_up_to(renderer, size, timeline, index)?;
        self.submit(renderer, size, moment, timer, Scope::History, Quality::Full)?;
        let mut mean = Mean::new(size, side * side);
        for shift in grid(side) {
            let sample = Quality::Sample(shift);
            self.submit(renderer, size, moment, timer, Scope::Picture, sample)?;
            let picture = renderer.read_back(timer);
            mean.add(&picture.with_context(|| self.built.failure())?);
        }
        Ok(mean.into_texels())
    }

    /// Forgets every frame so far.
    pub fn rewind(&mut self) {
        self.state = SceneState::default();
    }

    /// The images and buffers of the latest frame.
    pub fn snapshot(&self) -> Option<Snapshot> {
        self.state.snapshot()
    }

    /// What the latest frame was drawn with, given its size and its moment, and what it left.
    pub(crate) fn latest(&self, size: [u32; 2], moment: Moment) -> (FrameInputs<'_>, &SceneState) {
        let inputs = inputs_of(&self.built, &self.values, &self.camera, size, moment);
        (inputs, &self.state)
    }

    /// Draws a first frame only to count its shaders' runs, if the device can.
    pub fn count_invocations(
        &mut self,
        size: [u32; 2],
        moment: Moment,
    ) -> Result<Option<Invocations>> {
        let timer = &mut FrameTimer::new(1);
        let mut renderer = Renderer::new(&self.builder.borrow().gpu, "counting", timer)?;
        renderer.counts_invocations = true;
        self.rewind();
        self.draw(&mut renderer, size, moment, timer)?;
        renderer.finish(timer)?;
        Ok(renderer.last_invocations())
    }

    fn submit(
        &mut self,
        renderer: &mut Renderer,
        size: [u32; 2],
        moment: Moment,
        timer: &mut FrameTimer,
        scope: Scope,
        quality: Quality,
    ) -> Result<()> {
        if self.built.meshes_follow_clock && mem::replace(&mut self.built_at, moment) != moment {
            // Or the bake would wait behind the last frame, and count that as its own time.
            renderer.finish(timer)?;
            let request = BuildRequest {
                also: self.subject.as_deref(),
                wants_picture: self.subject.is_none(),
                ..BuildRequest::new(&self.built.scene, &self.built.choices, moment)
            };
            self.built = self.builder.borrow_mut().build_timed(&request, timer)?;
        }
        let inputs = inputs_of(&self.built, &self.values, &self.camera, size, moment);
        let inputs = FrameInputs { quality, ..inputs };
        renderer
            .submit(&inputs, &mut self.state, timer, scope)
            .with_context(|| self.built.failure())
    }
}

fn inputs_of<'a>(
    built: &'a GpuScene,
    values: &'a Values,
    camera: &CameraChoices,
    size: [u32; 2],
    moment: Moment,
) -> FrameInputs<'a> {
    FrameInputs {
        built,
        values,
        camera: built.start(camera),
        moment,
        size,
        quality: Quality::Full,
    }
}
