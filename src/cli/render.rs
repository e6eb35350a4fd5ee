//! `vkmarble render`.

use std::io::{self, Write};
use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::thread;

use anyhow::Result;
use clap::Args;

use super::options::{DeviceOptions, FrameOptions, PictureOptions, SceneArgument, ValueOptions};
use super::pattern::Pattern;
use super::{progress, values};
use crate::export::{self, Alpha, FileKind, Output, Outputs};
use crate::gpu::is_device_trouble;
use crate::live::{Explained, Live};
use crate::render::{
    BuildRequest, Builder, Cancelled, DEFAULT_SIZE, FrameTimer, Gpu, GpuChoices, PictureSpec,
    Player, Renderer,
};
use crate::scene::{Loader, Scene, Source, Timeline, WrongChoice};
use crate::texels::Texels;

const PNG: &[FileKind] = &[FileKind::Png];

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArgument,
    /// The PNG to write. With --frames, a pattern such as 'f%04d.png'
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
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

impl Arguments {
    pub fn run(self) -> Result<()> {
        FileKind::of(&self.output, PNG)?;
        let (source, time) = (self.values.source(&self.scene.path)?, self.values.time()?);
        self.picture.camera()?;
        let timeline = self.frame.timeline(time, self.frames.is_some());
        let index = self.frame.frame.unwrap_or(0);
        self.device.validating(|gpu| {
            if self.watch {
                return self.watch(source, &gpu, timeline, index);
            }
            let scene = self.values.load(&mut Loader::new(), &source)?;
            match self.frames.clone() {
                None => {
                    let output = claim(&scene, &self.output)?;
                    self.render(
                        &scene,
                        &gpu,
                        timeline,
                        index..=index,
                        |_| Ok(output.clone()),
                    )
                }
                Some(frames) => {
                    let pattern = Pattern::parse(&self.output)?;
                    // Only a name that is there can clash, so the length of the range costs nothing.
                    let mut outputs = Outputs::sparing(&scene.files);
                    for frame in pattern.present().range(frames.clone()) {
                        outputs.claim(&pattern.path(*frame), PNG)?;
                    }
                    let claim = |frame| claim(&scene, &pattern.path(frame));
                    self.render(&scene, &gpu, timeline, frames.start..=frames.end - 1, claim)
                }
            }
        })
    }

    /// Draws each picture while the one before it is being encoded.
    fn render(
        &self,
        scene: &Arc<Scene>,
        gpu: &GpuChoices,
        timeline: Timeline,
        frames: RangeInclusive<u32>,
        output_of: impl Fn(u32) -> Result<Output>,
    ) -> Result<()> {
        let progress = match u64::from(frames.end() - frames.start()) + 1 {
            1 => progress::spinner("rendering"),
            count => progress::bar("rendering", count),
        };
        let (gpu, choices) = (gpu.open()?, self.values.choices());
        let request = BuildRequest::new(scene, &choices, timeline.moment(*frames.start()));
        let mut player = Player::new(self.builder(&gpu)?, &request, self.picture.camera()?)?;
        let mut renderer = Renderer::new(&gpu, "scene", &FrameTimer::off())?;
        let (to_encoder, drawn) = mpsc::sync_channel::<(Texels, Output)>(1);
        thread::scope(|scope| {
            let encoder = scope.spawn(|| {
                drawn.into_iter().try_for_each(|(picture, output)| {
                    self.write(&output, picture)?;
                    progress.inc(1);
                    progress.suspend(|| announce(output.path()))
                })
            });
            for frame in frames {
                let output = output_of(frame)?;
                let picture = player.render_to_host(&mut renderer, self.size(), timeline, frame)?;
                // It has hung up only if it has failed, and joining it gives the reason.
                if to_encoder.send((picture, output)).is_err() {
                    break;
                }
            }
            drop(to_encoder);
            encoder
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn watch(
        &self,
        source: Source,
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
            claim(&scene, &self.output)?;
        }
        let gpu = gpu.open()?;
        let mut renderer = Renderer::new(&gpu, "scene", &FrameTimer::off())?;
        let (mut builder, camera) = (self.builder(&gpu)?, self.picture.camera()?);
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
                let output = claim(&scene, &self.output)?;
                let request = BuildRequest {
                    is_cancelled: &is_outdated,
                    ..BuildRequest::new(&scene, &choices, timeline.moment(index))
                };
                let mut player = Player::new(&mut builder, &request, camera)?;
                load.reload.report(&player.built);
                let picture = player.render_to_host(&mut renderer, self.size(), timeline, index)?;
                self.write(&output, picture)?;
                announce(&self.output)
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
        let picture = PictureSpec {
            is_transparent: self.transparent,
            ..self.picture.spec()
        };
        Builder::new(gpu, picture)
    }

    fn size(&self) -> [u32; 2] {
        self.picture.size.unwrap_or(DEFAULT_SIZE)
    }

    fn write(&self, output: &Output, picture: Texels) -> Result<()> {
        export::picture(
            output,
            picture,
            if self.transparent {
                Alpha::Premultiplied
            } else {
                Alpha::Ignored
            },
        )
    }
}

fn claim(scene: &Scene, path: &Path) -> Result<Output> {
    Outputs::sparing(&scene.files).claim(path, PNG)
}

fn announce(path: &Path) -> Result<()> {
    Ok(writeln!(io::stdout(), "{}", path.display())?)
}
