//! Drawing a built scene offscreen. The window, `render` and `profile` all come through here.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::state::{SceneState, Scope};
use super::uploads::Uploads;
use crate::gpu::{Image, ImageUse, Label};
use crate::profile::Invocations;
use crate::render::context::Gpu;
use crate::render::pass::{GpuScene, PassInputs, Quality, Scratch};
use crate::render::readback;
use crate::render::submissions::Submissions;
use crate::render::timer::FrameTimer;
use crate::scene::{Camera, Moment, Pace, Values};
use crate::texels::{ImageDesc, Texels};

/// Everything that one picture depends on, but for the frames before it.
#[derive(Clone, Copy)]
pub struct FrameInputs<'a> {
    pub built: &'a GpuScene,
    pub values: &'a Values,
    pub camera: Camera,
    pub moment: Moment,
    pub size: [u32; 2],
    pub quality: Quality,
}

/// Draws into a picture of its own, with two frames in flight. They share all their images:
/// barriers order them on the GPU.
pub struct Renderer {
    submissions: Submissions,
    gpu: Gpu,
    label: Label,
    picture: Option<Arc<Image>>,
    scratch: Scratch,
    uploads: Uploads,
    /// Invocations and pixels in the last frame.
    texel_count: usize,
    /// Counting slows a frame, so timed frames never do it.
    pub(super) counts_invocations: bool,
}

impl<'a> FrameInputs<'a> {
    pub(super) fn for_passes(&self) -> PassInputs<'a> {
        PassInputs {
            scene: &self.built.scene,
            values: self.values,
            camera: self.camera,
            moment: self.moment,
            size: self.size,
            quality: self.quality,
            pixel: None,
        }
    }
}

impl Renderer {
    /// Its frames carry timers if `timer` is on.
    pub fn new(gpu: &Gpu, name: &str, timer: &FrameTimer) -> Result<Self> {
        Ok(Self {
            submissions: Submissions::new(gpu, name, timer)?,
            gpu: gpu.clone(),
            label: Label::new(name),
            picture: None,
            scratch: Scratch::new(&gpu.device),
            uploads: Uploads::default(),
            texel_count: 0,
            counts_invocations: false,
        })
    }

    /// Submits a frame, and does not wait for it. At a new moment, `state` moves on.
    pub fn draw(
        &mut self,
        inputs: &FrameInputs,
        state: &mut SceneState,
        timer: &mut FrameTimer,
    ) -> Result<()> {
        self.submit(inputs, state, timer, Scope::All)
    }

    pub(super) fn submit(
        &mut self,
        inputs: &FrameInputs,
        state: &mut SceneState,
        timer: &mut FrameTimer,
        scope: Scope,
    ) -> Result<()> {
        let picture = self.picture_for(inputs)?;
        state.bind(inputs.built, &picture, &inputs.moment, &mut self.scratch)?;
        state.stage(&mut self.uploads, &inputs.moment, scope)?;
        self.texel_count = state.texel_count();

        let mut recording = self.submissions.begin(timer, self.limit())?;
        recording.reserve_spans(state.span_count());
        recording.counted(&self.label, self.counts_invocations, |recording| {
            state.step(recording, inputs.moment.index);
            state.draw(recording, &inputs.for_passes(), scope);
        });
        recording.submit()?;
        self.picture = Some(picture);
        Ok(())
    }

    /// Says what the inputs that start from now on do when they are not ready.
    pub fn set_pace(&mut self, pace: Pace) {
        self.uploads.pace = pace;
    }

    /// Whether the last picture has an input that was not ready, and so needs drawing again.
    pub fn is_late(&self) -> bool {
        self.uploads.is_late
    }

    /// The last picture drawn.
    pub fn picture(&self) -> Option<&Arc<Image>> {
        self.picture.as_ref()
    }

    /// Drops the last picture, so that it is never shown.
    pub fn forget_picture(&mut self) {
        self.picture = None;
        self.uploads.clear();
        self.submissions.last_gpu_time = None;
    }

    /// Waits for the last picture, and copies it to the host.
    pub fn read_back(&mut self, timer: &mut FrameTimer) -> Result<Texels> {
        self.finish(timer)?;
        let picture = self.picture().context("nothing has been drawn yet")?;
        Ok(readback::image(&self.gpu, picture, 0..1)?.into_texels())
    }

    /// Waits up to `limit` for the frames in flight, and says whether they are done.
    pub fn poll(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<bool> {
        self.submissions.poll(timer, limit)
    }

    /// Waits for the frames in flight.
    pub fn finish(&mut self, timer: &mut FrameTimer) -> Result<()> {
        self.submissions.finish(timer, self.limit())
    }

    /// The GPU's milliseconds for a frame that has finished since the last call.
    pub fn take_gpu_time(&mut self) -> Option<f64> {
        self.submissions.last_gpu_time.take()
    }

    pub(super) fn last_invocations(&self) -> Option<Invocations> {
        self.submissions.last_invocations
    }

    /// How long a frame may take.
    pub fn limit(&self) -> Duration {
        self.gpu.limit(self.texel_count)
    }

    fn picture_for(&self, inputs: &FrameInputs) -> Result<Arc<Image>> {
        let desc = ImageDesc::flat(inputs.size, inputs.built.picture_format);
        match self.picture().filter(|picture| picture.desc == desc) {
            Some(picture) => Ok(picture.clone()),
            None => Image::new(&self.gpu.device, "picture", desc, ImageUse::Picture),
        }
    }
}
