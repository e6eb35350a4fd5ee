//! `vkmarble profile`.

use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use clap::{Args, value_parser};

use super::inspection::{self, Inspection, Inspections};
use super::lines::{Counted, LineOptions};
use super::options::{DeviceOptions, PictureOptions, SceneArgument, ValueOptions};
use super::probing::{Frames, check_image};
use super::values;
use crate::app::{Display, Finished, WindowChoices};
use crate::gpu::{PresentMode, Severity};
use crate::output::{self, FileKind, Output, Outputs};
use crate::profile::{
    self, Against, Basis, Cost, CostKind, GpuMemory, Invocations, MIN_COMPARED_FRAMES,
    PictureDifference, Ratio, Report, Setup, ValidationCounts,
};
use crate::render::{
    BuildRequest, Builder, DEFAULT_SIZE, FrameTimer, Gpu, GpuChoices, Length, PictureSpec, Player,
    ProfileRun, Renderer, pipeline_statistics,
};
use crate::scene::{Loader, Moment, Scene, Timeline, WrongChoice};
use crate::texels::Texels;

const DEFAULT_FRAMES: usize = 300;
const MAX_FRAMES: i64 = 1_000_000;

/// With its start and its warm-up, a comparison then ends within about five seconds.
const DEFAULT_COMPARISON: Duration = Duration::from_millis(3500);

const TIMING_OPTIONS: [&str; 5] = ["fail_above", "csv", "trace", "overlay", "present_mode"];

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
    /// Fail if the whole interval of this scene's time over the other's lies above RATIO
    #[arg(long, value_name = "RATIO", value_parser = values::ratio, requires = "against")]
    fail_above: Option<f64>,
    /// In place of times, give the driver's statistics of each shader, or AMD's for a chip such as navi21
    #[arg(long, value_name = "GPU", require_equals = true, conflicts_with_all = TIMING_OPTIONS)]
    registers: Option<Option<String>>,
    /// In place of times, list one frame's Vulkan commands, with the reason for each barrier
    #[arg(long, conflicts_with_all = TIMING_OPTIONS)]
    commands: bool,
    #[command(flatten)]
    lines: LineOptions,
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
        if let Some(Some(chip)) = &self.registers {
            // SAFETY: nothing before this starts a thread.
            unsafe { inspection::offer_amd_chip(chip) }?;
        }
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
        if self.registers.is_some() || self.commands {
            return self
                .device
                .validating(|gpu| self.inspect(&gpu, &scene, other.as_ref()));
        }
        let mut outputs =
            Outputs::sparing(other.iter().chain([&scene]).flat_map(|scene| &scene.files));
        let mut claim = |path: &Option<PathBuf>, kind| {
            path.as_ref()
                .map(|path| outputs.claim(path, &[kind]))
                .transpose()
        };
        let csv = claim(&self.csv, FileKind::Csv)?;
        let trace = claim(&self.trace, FileKind::Json)?;
        check_image(&scene, self.lines.image())?;
        let heat = claim(&self.lines.heat, FileKind::Png)?;
        let prepare = |gpu: &Gpu, picture| {
            let other = other
                .as_ref()
                .map(|other| self.player(gpu, picture, other))
                .transpose()?;
            Ok(ProfileRun::new(
                self.player(gpu, picture, &scene)?,
                other,
                length,
                self.values.time()?,
            ))
        };

        self.device.validating(|gpu| {
            let mut timer = FrameTimer::new(length.most_frames());
            let progress = super::progress::spinner("profiling");
            let mut finished = self.draw(&gpu, &mut timer, prepare)?;
            drop(progress);
            let against = self.compare(&mut finished, &timer)?;
            let first = Moment::at(self.values.time()?);
            // The times are reported even if a count fails.
            let invocations = (finished.run.subject).count_invocations(finished.size, first);
            let counted = self.count_lines(&finished, &scene);
            let known = invocations.as_ref().ok().cloned().flatten();
            let setup = setup(finished, compiles, known, &gpu);
            let ratio = against.as_ref().map(|against| against.ratio);
            let report = Report::new(setup, &timer.recorder, against);
            let lines = counted.as_ref().ok().and_then(Option::as_ref);
            self.write(&report, lines, [csv, trace, heat])?;
            invocations?;
            counted?;
            if let Some((Ratio { ratio, low, high }, most)) = ratio.zip(self.fail_above) {
                ensure!(
                    low <= most,
                    "the scene takes {ratio:.3} times as long as the other ({low:.3} to {high:.3}), which is above {most}"
                );
            }
            Ok(())
        })
    }

    fn inspect(
        &self,
        choices: &GpuChoices,
        scene: &Arc<Scene>,
        other: Option<&Arc<Scene>>,
    ) -> Result<()> {
        let is_amd_chip = matches!(self.registers, Some(Some(_)));
        if is_amd_chip && self.commands {
            let message = "a chip that is not there can draw no frame: give --commands by itself";
            return Err(WrongChoice(message.into()).into());
        }
        let gpu = match self.registers {
            Some(_) => inspection::open_compiler(choices, is_amd_chip)?,
            None => choices.open()?,
        };
        let (picture, size) = (
            self.picture.spec(),
            self.picture.size.unwrap_or(DEFAULT_SIZE),
        );
        let (choices, timeline) = (self.values.choices(), Timeline::from(self.values.time()?));
        let inspect = |scene: &Arc<Scene>| {
            let request = BuildRequest::new(scene, &choices, timeline.moment(0));
            let registers = |_| pipeline_statistics(&gpu, picture, &request);
            let commands =
                || inspection::commands_of(self.player(&gpu, picture, scene)?, size, timeline);
            anyhow::Ok(Inspection {
                scene: scene.source.to_string(),
                registers: self.registers.as_ref().map(registers).transpose()?,
                commands: self.commands.then(commands).transpose()?,
            })
        };
        let found = Inspections::new(gpu.info(), inspect(scene)?, other.map(inspect).transpose()?);
        match self.json {
            true => Ok(found.write_json(io::stdout().lock())?),
            false => Ok(found.write_text(io::stdout().lock())?),
        }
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

    fn player(&self, gpu: &Gpu, picture: PictureSpec, scene: &Arc<Scene>) -> Result<Player> {
        let choices = self.values.choices();
        let request = BuildRequest::new(scene, &choices, Moment::at(self.values.time()?));
        Player::new(
            Builder::new(gpu, picture)?,
            &request,
            self.picture.camera()?,
        )
    }

    fn draw(
        &self,
        gpu: &GpuChoices,
        timer: &mut FrameTimer,
        prepare: impl FnOnce(&Gpu, PictureSpec) -> Result<ProfileRun>,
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
                picture: self.picture.spec(),
                size: self.picture.size,
                present_modes,
                shows_overlay: self.overlay,
            };
            return display.profile(&window, timer, prepare);
        }
        let (gpu, size) = (gpu.open()?, self.picture.size.unwrap_or(DEFAULT_SIZE));
        let mut run = prepare(&gpu, self.picture.spec())?;
        let mut renderer = Renderer::new(&gpu, "scene", timer)?;
        while run.draw_next(&mut renderer, size, timer)? {
            timer.end_work();
        }
        Ok(Finished {
            memory: gpu.device.memory(),
            run,
            gpu,
            size,
            present_mode: None,
        })
    }

    fn compare(&self, finished: &mut Finished, timer: &FrameTimer) -> Result<Option<Against>> {
        let Finished { run, gpu, size, .. } = finished;
        let (basis, times) = match run.has_host_work() {
            true => (Basis::Frame, timer.recorder.frame_times()),
            false => (Basis::Gpu, timer.recorder.gpu_times()),
        };
        let Some(other) = &mut run.other else {
            return Ok(None);
        };
        let timeline = Timeline::from(self.values.time()?);
        let mut renderer = Renderer::new(gpu, "comparison", &FrameTimer::off())?;
        let mut picture = |player: &mut Player| {
            let picture = player.render_to_host(&mut renderer, *size, timeline, 0);
            picture.map(Texels::into_srgba)
        };
        Ok(Some(Against {
            other: other.built.scene.source.to_string(),
            basis,
            ratio: profile::compare(&times).context("cannot compare the GPU times")?,
            pictures: PictureDifference::between(&picture(&mut run.subject)?, &picture(other)?),
            invocations: other.count_invocations(*size, timeline.moment(0))?,
        }))
    }

    fn count_lines(&self, finished: &Finished, scene: &Arc<Scene>) -> Result<Option<Counted>> {
        let frames = Frames {
            values: &self.values,
            picture: &self.picture,
            size: finished.size,
            timeline: Timeline::from(self.values.time()?),
            image: self.lines.image(),
        };
        self.lines.count(&finished.gpu, scene, &frames)
    }

    fn write(
        &self,
        report: &Report,
        counted: Option<&Counted>,
        [csv, trace, heat]: [Option<Output>; 3],
    ) -> Result<()> {
        // The report comes first, so that a file that cannot be written does not cost the run.
        let printed = match (self.json, counted.and_then(Counted::tables)) {
            (true, _) => {
                report.write_json_with(counted.and_then(Counted::json), io::stdout().lock())
            }
            (false, Some(tables)) => write!(io::stdout(), "{report}{tables}"),
            (false, None) => write!(io::stdout(), "{report}"),
        };
        if let Some((counted, heat)) = counted.zip(heat) {
            counted.write_heat(&heat)?;
        }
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
        device: gpu.info(),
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
            .chain(run.subject.first_costs.clone())
            .chain(first_frame)
            .collect(),
    }
}
