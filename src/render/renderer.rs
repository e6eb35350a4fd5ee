//! Drawing a built scene offscreen. The window, `render` and `profile` all come through here.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::frames::Frames;
use super::target::Target;
use super::{Built, Gpu, Meter};
use crate::gpu::{Buffer, BufferUse, Image, Label};
use crate::profile::Invocations;
use crate::scene::{Camera, FrameUniforms, Moment, Values};
use crate::texels::{Texels, srgb_to_linear};

/// Everything that one picture depends on.
#[derive(Clone, Copy)]
pub struct Shot<'a> {
    pub built: &'a Built,
    pub values: &'a Values,
    pub camera: Camera,
    pub moment: Moment,
    pub size: [u32; 2],
    pub quality: Quality,
}

/// How well a picture is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// The first preview after an edit. Where GLSL leaves a result undefined, it may differ from the rest.
    Glimpse,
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
    pub fn new(gpu: &Gpu, name: &str, meter: &Meter) -> Result<Self> {
        Ok(Self {
            frames: Frames::new(gpu, name, meter)?,
            gpu: gpu.clone(),
            label: Label::new(name),
            targets: Vec::new(),
            counts_invocations: false,
        })
    }

    /// Submits a frame, and does not wait for it.
    pub fn draw(&mut self, shot: &Shot, meter: &mut Meter) -> Result<()> {
        let Shot {
            built,
            values,
            camera,
            moment,
            size,
            quality,
        } = *shot;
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

        let mut recording = self.frames.begin(meter, limit)?;
        recording.update_uniforms(
            &built.frame_uniforms,
            bytemuck::bytes_of(&FrameUniforms::new(size, &camera, &moment)),
        );
        recording.counted(&self.label, self.counts_invocations, |recording| {
            target.pass(recording, background, |pass| {
                for draw in &built.draws {
                    let shaders = &scene.draws[draw.index].shaders;
                    let parameters = || scene.timeless_push_constants(shaders, values);
                    let pipeline = draw.pipelines.for_quality(quality, parameters);
                    let constants = scene.push_constants(shaders, values, &moment);
                    pass.timed(&draw.label, |pass| draw.record(pass, pipeline, &constants));
                }
            });
        });
        recording.submit()
    }

    /// Draws a frame, and reads it back.
    pub fn photograph(&mut self, shot: &Shot) -> Result<Texels> {
        let meter = &mut Meter::off();
        self.draw(shot, meter)
            .and_then(|()| self.read_back(meter))
            .with_context(|| shot.built.failure())
    }

    /// Draws a frame only to count its shaders' runs, if the device can. Counting slows a frame,
    /// so timed frames never do it.
    pub fn count_invocations(gpu: &Gpu, shot: &Shot) -> Result<Option<Invocations>> {
        let meter = &mut Meter::new(1);
        let mut renderer = Self {
            counts_invocations: true,
            ..Self::new(gpu, "counting", meter)?
        };
        renderer.draw(shot, meter)?;
        renderer.finish(meter)?;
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
    pub fn read_back(&mut self, meter: &mut Meter) -> Result<Texels> {
        let (picture, limit) = (
            self.picture()
                .context("nothing has been drawn yet")?
                .clone(),
            self.limit(),
        );
        let buffer = Arc::new(Buffer::new(
            &self.gpu.device,
            "read-back",
            picture.layout.byte_len(),
            BufferUse::Download,
        )?);
        let mut recording = self.frames.begin(meter, limit)?;
        recording.labelled(&Label::new("read back"), |recording| {
            recording.download_image(&picture, 0..1, &buffer)
        });
        recording.submit()?;
        self.finish(meter)?;
        self.frames.last_gpu_time = None;
        Ok(Texels {
            layout: picture.layout,
            bytes: buffer.bytes().to_vec(),
        })
    }

    /// Waits up to `limit` for the frames in flight, and says whether they are done.
    pub fn poll(&mut self, meter: &mut Meter, limit: Duration) -> Result<bool> {
        self.frames.poll(meter, limit)
    }

    /// Waits for the frames in flight.
    pub fn finish(&mut self, meter: &mut Meter) -> Result<()> {
        self.frames.finish(meter, self.limit())
    }

    /// The GPU's milliseconds for a frame that has finished since the last call.
    pub fn take_gpu_time(&mut self) -> Option<f64> {
        self.frames.last_gpu_time.take()
    }

    /// How long a frame may take.
    pub fn limit(&self) -> Duration {
        self.gpu.limit(
            self.picture()
                .map_or(0, |picture| picture.layout.texel_count()),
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
