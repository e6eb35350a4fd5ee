//! `vkmarble render`.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::Result;
use clap::{Args, value_parser};
use indexmap::IndexMap;
use indicatif::ProgressBar;

use super::golden::Golden;
use super::options::{DeviceOptions, FrameOptions, PictureOptions, SceneArgument, ValueOptions};
use super::pattern::Pattern;
use super::probing::{Showing, ShownValue};
use super::{progress, values};
use crate::export::{self, Alpha, Container, FileKind, Output, Outputs, Video};
use crate::gpu::is_device_trouble;
use crate::live::{Explained, Live};
use crate::render::{
    BuildRequest, Builder, Cancelled, DEFAULT_SIZE, FrameTimer, Gpu, GpuChoices, OpeningGpu,
    PictureSpec, Player, Renderer,
};
use crate::scene::{Input, Loader, Scene, Source, Timeline, WrongChoice};
use crate::texels::{Format, TexelFormat, Texels};

/// Devices place a vertex to a sixteenth of a pixel at least.
const MAX_SUPERSAMPLE: i64 = 16;

/// Nine hours at 30 a second. A video has no file until its end, so a slip must not fill the disk first.
const MAX_VIDEO_FRAMES: usize = 1_000_000;

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArgument,
    /// A .png or an .exr. With --frames, an .mp4, a .webm, a .gif, or a pattern such as 'f%04d.png'
    #[arg(short, long, value_name = "FILE", required_unless_present = "expect")]
    output: Option<PathBuf>,
    /// Average N x N samples a pixel, in place of MSAA
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = value_parser!(u32).range(1..=MAX_SUPERSAMPLE))]
    supersample: u32,
    /// Fail if the picture differs from this one by more than drivers do. It gives the default size
    #[arg(long, value_name = "GOLDEN.png", conflicts_with_all = ["frames", "watch"])]
    expect: Option<PathBuf>,
    /// The mean difference that --expect allows, out of 255
    #[arg(long, value_name = "LEVELS", default_value_t = 2.0, value_parser = values::levels, requires = "expect")]
    tolerance: f64,
    /// Draw the value that this line assigns or returns, in place of the picture, and print its range
    #[arg(long, value_name = "FILE:LINE[:NAME]", conflicts_with = "supersample")]
    show: Option<ShownValue>,
    /// Leave the background clear
    #[arg(long)]
    transparent: bool,
    /// Render again on every save, until interrupted
    #[arg(long, conflicts_with = "frames")]
    watch: bool,
    /// Render frames A to just before B. Frame k shows the time --time + k / --fps
    #[arg(long, value_name = "A..B", value_parser = values::frames, group = "numbered")]
    frames: Option<Range<u32>>,
    #[command(flatten)]
    frame: FrameOptions,
    #[command(flatten)]
    values: ValueOptions,
    #[command(flatten)]
    picture: PictureOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

/// A scene that is ready to draw.
struct Job {
    player: Player,
    renderer: Renderer,
    showing: Option<Showing>,
    timeline: Timeline,
    size: [u32; 2],
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let (source, time) = (self.values.source(&self.scene.path)?, self.values.time()?);
        self.picture.camera()?;
        let timeline = self.frame.timeline(time, self.frames.is_some());
        let container = self.kind()?.and_then(Container::of);
        if let Some(container) = container {
            self.check_video(container, timeline)?;
        }
        let index = self.frame.frame.unwrap_or(0);
        self.device.validating(|gpu| {
            if let Some(path) = self.output.as_ref().filter(|_| self.watch) {
                return self.watch(source, path, &gpu, timeline, index);
            }
            let gpu = gpu.start_opening();
            let scene = self.values.load(&mut Loader::new(), &source)?;
            let start = |first, size| self.start(&scene, gpu, timeline, first, size);
            let Some((frames, path)) = self.frames.clone().zip(self.output.as_ref()) else {
                return self.render_one(&scene, index, |size| start(index, size));
            };
            let start = || start(frames.start, self.size());
            match container {
                Some(container) => {
                    let output = claim(&scene, path)?;
                    self.render_video(start()?, frames, container, &output)
                }
                None => {
                    let pattern = Pattern::parse(path)?;
                    // Only a name that is there can clash, so the length of the range costs nothing.
                    let mut outputs = Outputs::sparing(&scene.files);
                    for frame in pattern.present().range(frames.clone()) {
                        outputs.claim(&pattern.path(*frame), FileKind::FOR_RENDER)?;
                    }
                    // This ends at the first folder that is missing.
                    for frame in frames.clone().take(pattern.folder_count(&frames)) {
                        claim(&scene, &pattern.path(frame))?;
                    }
                    self.render_numbered(start()?, frames, &scene, &pattern)
                }
            }
        })
    }

    fn kind(&self) -> Result<Option<FileKind>> {
        let kind = |path: &PathBuf| FileKind::of(path, FileKind::FOR_RENDER);
        Ok(self.output.as_ref().map(kind).transpose()?)
    }

    fn check_video(&self, container: Container, timeline: Timeline) -> Result<(), WrongChoice> {
        let Some(frames) = &self.frames else {
            let message = "a video needs --frames, such as --frames 300 for ten seconds";
            return Err(WrongChoice(message.into()));
        };
        if frames.len() > MAX_VIDEO_FRAMES {
            let message = format!("a video has at most {MAX_VIDEO_FRAMES} frames: split the range");
            return Err(WrongChoice(message));
        }
        let fits = container.check(timeline.rate, self.alpha());
        fits.map_err(|error| WrongChoice(error.to_string()))
    }

    fn start(
        &self,
        scene: &Arc<Scene>,
        gpu: OpeningGpu,
        timeline: Timeline,
        first: u32,
        size: [u32; 2],
    ) -> Result<Job> {
        let _progress = progress::spinner("building");
        let (gpu, choices) = (gpu.wait()?, self.values.choices());
        let request = BuildRequest::new(scene, &choices, timeline.moment(first));
        Ok(Job {
            player: Player::new(self.builder(&gpu)?, &request, self.picture.camera()?)?,
            renderer: Renderer::new(&gpu, "scene", &FrameTimer::off())?,
            showing: self.showing(&gpu)?,
            timeline,
            size,
        })
    }

    fn render_one(
        &self,
        scene: &Scene,
        index: u32,
        start: impl FnOnce([u32; 2]) -> Result<Job>,
    ) -> Result<()> {
        let mut outputs = Outputs::sparing(scene.files.iter().chain(&self.expect));
        let claim = |path: &PathBuf| outputs.claim(path, FileKind::FOR_RENDER);
        let output = self.output.as_ref().map(claim).transpose()?;
        let golden = self.expect.as_deref().map(Golden::read).transpose()?;
        let size = self.picture.size.or(golden.as_ref().map(|it| it.size));
        let mut job = start(size.unwrap_or(DEFAULT_SIZE))?;
        let progress = progress::spinner("rendering");
        let picture = job.draw(index)?;
        drop(progress);
        let compared = golden.map(|golden| (golden, picture.clone()));
        if let Some(output) = output {
            export::picture(&output, picture, self.alpha())?;
            announce(output.path())?;
        }
        compared.map_or(Ok(()), |(golden, picture)| {
            golden.check(picture, self.alpha(), self.tolerance)
        })
    }

    fn render_numbered(
        &self,
        job: Job,
        frames: Range<u32>,
        scene: &Scene,
        pattern: &Pattern,
    ) -> Result<()> {
        job.draw_while_encoding(frames.clone(), |pictures, progress| {
            for (frame, picture) in frames.zip(pictures) {
                let output = claim(scene, &pattern.path(frame))?;
                export::picture(&output, picture, self.alpha())?;
                progress.suspend(|| announce(output.path()))?;
            }
            Ok(())
        })
    }

    fn render_video(
        &self,
        job: Job,
        frames: Range<u32>,
        container: Container,
        output: &Output,
    ) -> Result<()> {
        let sounds = job.player.built.inputs.iter().filter_map(Input::sound);
        let sounds = IndexMap::<_, _>::from_iter(sounds.map(|it| (it.hash, it.clone())));
        let video = Video {
            container,
            size: job.size,
            timeline: Timeline {
                start: job.timeline.moment(frames.start).time,
                ..job.timeline
            },
            frame_count: frames.end - frames.start,
            alpha: self.alpha(),
            sounds: sounds.into_values().collect(),
        };
        if container.needs_full_chroma(job.size) {
            say!("note: at an odd size an .mp4 is 4:4:4, which some players lack");
        }
        job.draw_while_encoding(frames, |pictures, _| video.write(output, pictures))?;
        announce(output.path())
    }

    fn watch(
        &self,
        source: Source,
        path: &Path,
        gpu: &GpuChoices,
        timeline: Timeline,
        index: u32,
    ) -> Result<()> {
        if !source.is_on_disk() {
            return Err(WrongChoice(
                "the built-in scene has no files to watch: copy it with `vkmarble new FOLDER`"
                    .into(),
            )
            .into());
        }
        let (mut loader, choices) = (Loader::new(), self.values.choices());
        // One that does not load passes, because the user may be about to mend it.
        if let Ok(scene) = loader.load(&source, &|_| {}) {
            scene.check(&choices)?;
            claim(&scene, path)?;
        }
        let gpu = gpu.open()?;
        let mut renderer = Renderer::new(&gpu, "scene", &FrameTimer::off())?;
        let (mut builder, camera) = (self.builder(&gpu)?, self.picture.camera()?);
        let (mut showing, size) = (self.showing(&gpu)?, self.size());
        say!("watching {source}: Ctrl+C stops");
        let loads = Arc::new(AtomicUsize::new(0));
        let counter = loads.clone();
        let live = Live::start(
            source,
            loader,
            Arc::new(move || _ = counter.fetch_add(1, SeqCst)),
        )?;
        for (load, number) in live.loads.iter().zip(1..) {
            // Of the saves that come during a picture, only the newest is drawn.
            let is_outdated = || loads.load(SeqCst) > number;
            if is_outdated() {
                continue;
            }
            let drawn = load.scene.and_then(|scene| {
                // Any save may make the scene read the output.
                let output = claim(&scene, path)?;
                let request = BuildRequest {
                    is_cancelled: &is_outdated,
                    ..BuildRequest::new(&scene, &choices, timeline.moment(index))
                };
                let mut player = Player::new(&mut builder, &request, camera)?;
                load.reload.report(&player.built);
                let picture = match &mut showing {
                    Some(it) => {
                        it.render_to_host(&mut player, &mut renderer, size, timeline, index)
                    }
                    None => player.render_to_host(&mut renderer, size, timeline, index),
                }?;
                export::picture(&output, picture, self.alpha())?;
                announce(path)
            });
            match drawn {
                Err(error) if error.is::<Cancelled>() => {}
                Err(error) if is_device_trouble(&error) => return Err(error),
                Err(error) => say!("{}", Explained(&error)),
                Ok(()) => {}
            }
        }
        Ok(())
    }

    fn builder(&self, gpu: &Gpu) -> Result<Builder> {
        let mut picture = PictureSpec {
            is_transparent: self.transparent,
            supersample: self.supersample,
            is_probed: self.show.is_some(),
            ..self.picture.spec()
        };
        if self.kind()? == Some(FileKind::Exr) {
            picture.format = Format::Linear(TexelFormat::Rgba32f);
        }
        Builder::new(gpu, picture)
    }

    fn showing(&self, gpu: &Gpu) -> Result<Option<Showing>> {
        let is_raw = self.kind()? == Some(FileKind::Exr);
        Ok(self.show.clone().map(|it| Showing::new(gpu, it, is_raw)))
    }

    fn size(&self) -> [u32; 2] {
        self.picture.size.unwrap_or(DEFAULT_SIZE)
    }

    fn alpha(&self) -> Alpha {
        match self.transparent {
            true => Alpha::Premultiplied,
            false => Alpha::Ignored,
        }
    }
}

impl Job {
    fn draw(&mut self, frame: u32) -> Result<Texels> {
        let (player, renderer) = (&mut self.player, &mut self.renderer);
        match &mut self.showing {
            Some(it) => it.render_to_host(player, renderer, self.size, self.timeline, frame),
            None => player.render_to_host(renderer, self.size, self.timeline, frame),
        }
    }

    /// Draws each picture while `encode` is busy with the one before it.
    fn draw_while_encoding(
        mut self,
        frames: Range<u32>,
        encode: impl FnOnce(mpsc::IntoIter<Texels>, &ProgressBar) -> Result<()> + Send,
    ) -> Result<()> {
        let progress = progress::bar("rendering", frames.len() as u64);
        let (to_encoder, pictures) = mpsc::sync_channel(1);
        thread::scope(|scope| {
            let encoder = scope.spawn(|| encode(pictures.into_iter(), &progress));
            for frame in frames {
                // It has ended only if it has failed, and joining it gives the reason.
                if encoder.is_finished() || to_encoder.send(self.draw(frame)?).is_err() {
                    break;
                }
                progress.inc(1);
            }
            drop(to_encoder);
            encoder
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

fn claim(scene: &Scene, path: &Path) -> Result<Output> {
    Outputs::sparing(&scene.files).claim(path, FileKind::FOR_RENDER)
}

fn announce(path: &Path) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", path.display())?)
}
