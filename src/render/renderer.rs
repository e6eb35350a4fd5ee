//! Drawing a built scene offscreen. The window, `render` and `profile` all come through here.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::frames::Frames;
use super::target::Target;
use super::{FrameTimer, Gpu, GpuScene};
use crate::gpu::{Buffer, BufferUse, Image, Label};
use crate::profile::Invocations;
use crate::scene::{Camera, FrameUniforms, Moment, Values};
use crate::texels::{Texels, srgb_to_linear};

/// Everything that one picture depends on.
#[derive(Clone, Copy)]
pub struct FrameInputs<'a> {
    pub built: &'a GpuScene,
    pub values: &'a Values,
    pub camera: Camera,
    pub moment: Moment,
    pub size: [u32; 2],
    pub quality: Quality,
}

/// How well a picture is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// Without MSAA.
    Preview,
    Full,
}

/// Draws pictures into targets of its own, with two frames in flight.
pub struct Renderer {
    frames: Frames,
    gpu: Gpu,
    label: Label,
    /// One for each sample count in use, the latest last.
    targets: Vec<Target>,
    counts_invocations: bool,
}

impl Renderer {
    /// Its frames carry timers if `meter` is on.
    pub fn new(gpu: &Gpu, name: &str, timer: &FrameTimer) -> Result<Self> {
        Ok(Self {
            frames: Frames::new(gpu, name, timer)?,
            gpu: gpu.clone(),
            label: Label::new(name),
            targets: Vec::new(),
            counts_invocations: false,
        })
    }

    /// Submits a frame, and does not wait for it.
    pub fn draw(&mut self, inputs: &FrameInputs, timer: &mut FrameTimer) -> Result<()> {
        let FrameInputs {
            built,
            values,
            camera,
            moment,
            size,
            quality,
        } = *inputs;
        let is_preview = quality != Quality::Full && built.has_preview;
        self.choose_target(size, if is_preview { 1 } else { built.samples })?;
        let (scene, limit, target) = (
            &built.scene,
            self.limit(),
            &self.targets[self.targets.len() - 1],
        );
        let [r, g, b] = scene.background.map(srgb_to_linear);
        let background = if self.gpu.is_transparent {
            [0.0; 4]
        } else {
            [r, g, b, 1.0]
        };

        let mut recording = self.frames.begin(timer, limit)?;
        recording.update_uniforms(
            &built.frame_uniforms,
            bytemuck::bytes_of(&FrameUniforms::new(size, &camera, &moment)),
        );
        recording.counted(&self.label, self.counts_invocations, |recording| {
            target.pass(recording, background, |pass| {
                for draw in &built.draws {
                    let shaders = &scene.draws[draw.index].shaders;
                    let pipeline = draw.pipelines.for_quality(quality);
                    let constants = scene.push_constants(shaders, values, &moment);
                    pass.timed(&draw.label, |pass| draw.record(pass, pipeline, &constants));
                }
            });
        });
        recording.submit()
    }

    /// Draws a frame, and reads it back.
    pub fn render_to_host(&mut self, inputs: &FrameInputs) -> Result<Texels> {
        let timer = &mut FrameTimer::off();
        self.draw(inputs, timer)
            .and_then(|()| self.read_back(timer))
            .with_context(|| inputs.built.failure())
    }

    /// Draws a frame only to count its shaders' runs, if the device can. Counting slows a frame,
    /// so timed frames never do it.
    pub fn count_invocations(gpu: &Gpu, inputs: &FrameInputs) -> Result<Option<Invocations>> {
        let timer = &mut FrameTimer::new(1);
        let mut renderer = Self {
            counts_invocations: true,
            ..Self::new(gpu, "counting", timer)?
        };
        renderer.draw(inputs, timer)?;
        renderer.finish(timer)?;
        Ok(renderer.frames.last_invocations)
    }

    /// The last picture drawn.
    pub fn picture(&self) -> Option<&Arc<Image>> {
        self.targets.last().map(|target| &target.picture)
    }

    /// Drops the last picture, so that it is never shown.
    pub fn forget_picture(&mut self) {
        self.targets.clear();
        self.frames.last_gpu_time = None;
    }

    /// Waits for the last picture, and copies it to the host.
    pub fn read_back(&mut self, timer: &mut FrameTimer) -> Result<Texels> {
        let (picture, limit) = (
            self.picture()
                .context("nothing has been drawn yet")?
                .clone(),
            self.limit(),
        );
        let buffer = Arc::new(Buffer::new(
            &self.gpu.device,
            "read-back",
            picture.desc.byte_len(),
            BufferUse::Download,
        )?);
        let mut recording = self.frames.begin(timer, limit)?;
        recording.labelled(&Label::new("read back"), |recording| {
            recording.download_image(&picture, 0..1, &buffer)
        });
        recording.submit()?;
        self.finish(timer)?;
        self.frames.last_gpu_time = None;
        Ok(Texels {
            desc: picture.desc,
            bytes: buffer.bytes().to_vec(),
        })
    }

    /// Waits up to `limit` for the frames in flight, and says whether they are done.
    pub fn poll(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<bool> {
        self.frames.poll(timer, limit)
    }

    /// Waits for the frames in flight.
    pub fn finish(&mut self, timer: &mut FrameTimer) -> Result<()> {
        self.frames.finish(timer, self.limit())
    }

    /// The GPU's milliseconds for a frame that has finished since the last call.
    pub fn take_gpu_time(&mut self) -> Option<f64> {
        self.frames.last_gpu_time.take()
    }

    /// How long a frame may take.
    pub fn limit(&self) -> Duration {
        self.gpu.limit(
            self.picture()
                .map_or(0, |picture| picture.desc.texel_count()),
        )
    }

    fn choose_target(&mut self, size: [u32; 2], samples: u32) -> Result<()> {
        self.targets.retain(|target| target.picture.size() == size);
        let target = match self
            .targets
            .iter()
            .position(|target| target.samples == samples)
        {
            Some(index) => self.targets.remove(index),
            None => Target::new(&self.gpu, size, samples)?,
        };
        self.targets.push(target);
        Ok(())
    }
}
