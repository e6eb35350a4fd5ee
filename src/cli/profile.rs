//! `vkmarble profile`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use clap::{Args, value_parser};

use super::options::{DeviceOptions, PictureOptions, SceneArgument, ValueOptions};
use crate::app::{Display, Finished, WindowChoices};
use crate::gpu::{Kind, PresentMode, Severity};
use crate::output::{self, FileKind, Output, Outputs};
use crate::profile::{
    self, Against, Cost, CostKind, DeviceInfo, GpuMemory, Invocations, MIN_COMPARED_FRAMES,
    PictureDifference, Report, Setup, ValidationCounts,
};
use crate::render::{
    BuildRequest, Builder, DEFAULT_SIZE, FrameTimer, Gpu, GpuChoices, Length, ProfileRun, Renderer,
    Subject,
};
use crate::scene::{Loader, Moment, Scene, WrongChoice};

const DEFAULT_FRAMES: usize = 300;
const MAX_FRAMES: i64 = 1_000_000;

/// With its start and its warm-up, a comparison then ends within about five seconds.
const DEFAULT_COMPARISON: Duration = Duration::from_millis(3500);

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArgument,
    /// Frames to time, after a warm-up [default: 300; with --against, as many as fit in 3.5 s]
    #[arg(long, value_name = "N", value_parser = value_parser!(u32).range(1..=MAX_FRAMES))]
    frames: Option<u32>,
    /// Alternate with another scene or shader, and say which is faster
    #[arg(long, value_name = "OTHER")]
    against: Option<PathBuf>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    /// Write a row for each frame
    #[arg(long, value_name = "FILE.csv")]
    csv: Option<PathBuf>,
    /// Write a Chrome trace, which Perfetto opens
    #[arg(long, value_name = "FILE.json")]
    trace: Option<PathBuf>,
    /// Open no window, even if there is a display
    #[arg(long, conflicts_with_all = ["overlay", "present_mode"])]
    headless: bool,
    /// Draw the live graphs, and time them too
    #[arg(long, overrides_with = "no_overlay")]
    overlay: bool,
    /// Draw the scene alone, which is the default
    #[arg(long)]
    no_overlay: bool,
    /// When a finished picture reaches the screen [default: one without vsync]
    #[arg(long, value_name = "MODE")]
    present_mode: Option<PresentMode>,
    #[command(flatten)]
    values: ValueOptions,
    #[command(flatten)]
    picture: PictureOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let length = self.length()?;
        let mut loader = Loader::new();
        let scene = self
            .values
            .load(&mut loader, &self.values.source(&self.scene.path)?)?;
        let compiles = loader.costs.clone();
        let other = self
            .against
            .as_deref()
            .map(|other| self.values.load(&mut loader, &self.values.source(other)?))
            .transpose()?;
        let mut outputs =
            Outputs::sparing(other.iter().chain([&scene]).flat_map(|scene| &scene.files));
        let mut claim = |path: &Option<PathBuf>, kind| {
            path.as_ref()
                .map(|path| outputs.claim(path, &[kind]))
                .transpose()
        };
        let csv = claim(&self.csv, FileKind::Csv)?;
        let trace = claim(&self.trace, FileKind::Json)?;
        let prepare = |gpu: &Gpu| {
            let other = other
                .as_ref()
                .map(|other| self.subject(gpu, other))
                .transpose()?;
            Ok(ProfileRun::new(
                self.subject(gpu, &scene)?,
                other,
                length,
                self.values.time()?,
            ))
        };

        self.device.validating(self.picture.msaa, |gpu| {
            let mut timer = FrameTimer::new(length.most_frames());
            let progress = super::progress::spinner("profiling");
            let finished = self.draw(&gpu, &mut timer, prepare)?;
            drop(progress);
            let against = finished
                .run
                .other
                .as_ref()
                .map(|other| self.compare(&finished, other, &timer))
                .transpose()?;
            let first = finished
                .run
                .subject
                .inputs(finished.size, Moment::at(self.values.time()?));
            let invocations = Renderer::count_invocations(&finished.gpu, &first)?;
            let setup = setup(finished, compiles, invocations, &gpu);
            self.write(&Report::new(setup, &timer.recorder, against), csv, trace)
        })
    }

    fn length(&self) -> Result<Length, WrongChoice> {
        match (self.frames.map(|frames| frames as usize), &self.against) {
            (Some(frames), Some(_)) if frames < MIN_COMPARED_FRAMES => Err(WrongChoice(format!(
                "--against needs at least {MIN_COMPARED_FRAMES} frames"
            ))),
            (Some(frames), _) => Ok(Length::Frames(frames)),
            (None, Some(_)) => Ok(Length::Time(DEFAULT_COMPARISON)),
            (None, None) => Ok(Length::Frames(DEFAULT_FRAMES)),
        }
    }

    fn subject(&self, gpu: &Gpu, scene: &Arc<Scene>) -> Result<Subject> {
        let choices = self.values.choices();
        let built = Builder::new(gpu)?.build(&BuildRequest::new(
            scene,
            &choices,
            Moment::at(self.values.time()?),
        ))?;
        Ok(Subject {
            values: scene.values(&choices),
            camera: self.picture.camera()?.over(built.camera),
            built,
        })
    }

    fn draw(
        &self,
        gpu: &GpuChoices,
        timer: &mut FrameTimer,
        prepare: impl FnOnce(&Gpu) -> Result<ProfileRun>,
    ) -> Result<Finished> {
        if let Some(display) = (!self.headless).then(Display::connect).and_then(Result::ok) {
            let without_vsync = vec![
                PresentMode::Immediate,
                PresentMode::Mailbox,
                PresentMode::Fifo,
            ];
            let present_modes = self.present_mode.map_or(without_vsync, |mode| vec![mode]);
            let window = WindowChoices {
                gpu: gpu.clone(),
                size: self.picture.size,
                present_modes,
                shows_overlay: self.overlay,
            };
            return display.profile(&window, timer, prepare);
        }
        let (gpu, size) = (gpu.open()?, self.picture.size.unwrap_or(DEFAULT_SIZE));
        let (mut run, mut renderer) = (prepare(&gpu)?, Renderer::new(&gpu, "scene", timer)?);
        run.run_headless(&mut renderer, size, timer)
            .with_context(|| run.subject.built.failure())?;
        Ok(Finished {
            memory: gpu.device.memory(),
            run,
            gpu,
            size,
            present_mode: None,
        })
    }

    fn compare(&self, finished: &Finished, other: &Subject, timer: &FrameTimer) -> Result<Against> {
        let (mut renderer, moment) = (
            Renderer::new(&finished.gpu, "comparison", &FrameTimer::off())?,
            Moment::at(self.values.time()?),
        );
        let mut picture = |subject: &Subject| {
            renderer
                .render_to_host(&subject.inputs(finished.size, moment))
                .map(|picture| picture.into_srgba())
        };
        Ok(Against {
            other: other.built.scene.source.to_string(),
            ratio: profile::compare(&timer.recorder.gpu_times())
                .context("cannot compare the GPU times")?,
            invocations: Renderer::count_invocations(
                &finished.gpu,
                &other.inputs(finished.size, moment),
            )?,
            pictures: PictureDifference::between(
                &picture(&finished.run.subject)?,
                &picture(other)?,
            ),
        })
    }

    fn write(&self, report: &Report, csv: Option<Output>, trace: Option<Output>) -> Result<()> {
        // The report comes first, so that a file that cannot be written does not cost the run.
        let printed = match self.json {
            true => report.write_json(io::stdout().lock()),
            false => write!(io::stdout(), "{report}"),
        };
        if let Some(csv) = csv {
            output::write(&csv, |file| Ok(report.write_csv(file)?))?;
        }
        if let Some(trace) = trace {
            output::write(&trace, |file| Ok(report.write_trace(file)?))?;
        }
        Ok(printed?)
    }
}

fn setup(
    finished: Finished,
    compiles: Vec<Cost>,
    invocations: Option<Invocations>,
    choices: &GpuChoices,
) -> Setup {
    let Finished {
        run,
        gpu,
        size,
        present_mode,
        memory: (used, reserved),
    } = finished;
    let (adapter, built) = (&gpu.device.adapter, &run.subject.built);
    let opening = Cost {
        kind: CostKind::Device,
        name: adapter.name.clone(),
        duration: gpu.took_to_open,
    };
    let first_frame = run.first_frame.map(|duration| Cost {
        kind: CostKind::FirstFrame,
        name: built.scene.source.name(),
        duration,
    });
    let count = |severity| choices.log.as_ref().map_or(0, |log| log.count(severity));
    Setup {
        scene: built.scene.source.to_string(),
        device: DeviceInfo {
            name: adapter.name.clone(),
            driver: adapter.driver.clone(),
            is_software: adapter.kind == Kind::Software,
        },
        size,
        samples: built.samples,
        present_mode: present_mode.map(|mode| mode.to_string()),
        validation: ValidationCounts {
            enabled: choices.log.is_some(),
            errors: count(Severity::Error),
            warnings: count(Severity::Warning),
        },
        gpu_memory: GpuMemory { used, reserved },
        invocations,
        costs: [opening]
            .into_iter()
            .chain(compiles)
            .chain(built.costs.iter().cloned())
            .chain(first_frame)
            .collect(),
    }
}
