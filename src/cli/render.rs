//! `vkmarble render`.

use std::io::{self, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::{Arc, mpsc};
use std::{iter, thread};

use anyhow::Result;
use clap::Args;

use super::options::{DeviceOptions, PictureOptions, SceneArgument, ValueOptions};
use super::pattern::Pattern;
use super::{progress, values};
use crate::export::{self, Alpha, FileKind, Output, Outputs};
use crate::gpu::is_device_trouble;
use crate::live::{Explained, Live};
use crate::render::{
    BuildRequest, Builder, Cancelled, DEFAULT_SIZE, FrameInputs, FrameTimer, Gpu, GpuChoices,
    GpuScene, Quality, Renderer,
};
use crate::scene::{CameraChoices, Choices, Loader, Moment, Scene, Source, WrongChoice};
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
    #[arg(long, value_name = "A..B", value_parser = values::frames)]
    frames: Option<Range<u32>>,
    /// Frames a second
    #[arg(long, value_name = "N", value_parser = values::rate, default_value = "30", requires = "frames")]
    fps: f64,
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
        self.device.validating(self.picture.msaa, |gpu| {
            if self.watch {
                return self.watch(source, &gpu, Moment::at(time));
            }
            let scene = self.values.load(&mut Loader::new(), &source)?;
            match self.frames.clone() {
                None => {
                    let output = claim(&scene, &self.output)?;
                    self.render(&scene, &gpu, iter::once((Moment::at(time), Ok(output))))
                }
                Some(frames) => {
                    let pattern = Pattern::parse(&self.output)?;
                    // Only a name that is there can clash, so the length of the range costs nothing.
                    let mut outputs = Outputs::sparing(&scene.files);
                    for frame in pattern.present().range(frames.clone()) {
                        outputs.claim(&pattern.path(*frame), PNG)?;
                    }
                    self.render(
                        &scene,
                        &gpu,
                        frames.map(|frame| {
                            let output = claim(&scene, &pattern.path(frame));
                            (Moment::of_frame(frame, self.fps, time), output)
                        }),
                    )
                }
            }
        })
    }

    /// Draws each picture while the one before it is being encoded.
    fn render(
        &self,
        scene: &Arc<Scene>,
        gpu: &GpuChoices,
        pictures: impl ExactSizeIterator<Item = (Moment, Result<Output>)>,
    ) -> Result<()> {
        let progress = match pictures.len() {
            1 => progress::spinner("rendering"),
            count => progress::bar("rendering", count as u64),
        };
        let (gpu, choices) = (self.open(gpu)?, self.values.choices());
        let mut builder = Builder::new(&gpu)?;
        let mut photographer = Photographer::new(&gpu, &self.picture, choices.clone())?;
        let (to_encoder, drawn) = mpsc::sync_channel::<(Texels, Output)>(1);
        thread::scope(|scope| {
            let encoder = scope.spawn(|| {
                drawn.into_iter().try_for_each(|(picture, output)| {
                    self.write(&output, picture)?;
                    progress.inc(1);
                    progress.suspend(|| announce(output.path()))
                })
            });
            for (moment, output) in pictures {
                let output = output?;
                let built = builder.build(&BuildRequest::new(scene, &choices, moment))?;
                // It has hung up only if it has failed, and joining it gives the reason.
                if to_encoder
                    .send((photographer.take(&built, moment)?, output))
                    .is_err()
                {
                    break;
                }
            }
            drop(to_encoder);
            encoder
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }

    fn watch(&self, source: Source, gpu: &GpuChoices, moment: Moment) -> Result<()> {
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
        let gpu = self.open(gpu)?;
        let mut photographer = Photographer::new(&gpu, &self.picture, choices.clone())?;
        let mut builder = Builder::new(&gpu)?;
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
                let built = builder.build(&BuildRequest {
                    is_cancelled: &is_outdated,
                    ..BuildRequest::new(&scene, &choices, moment)
                })?;
                load.reload.report(&built);
                self.write(&output, photographer.take(&built, moment)?)?;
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

    fn open(&self, gpu: &GpuChoices) -> Result<Gpu> {
        Ok(Gpu {
            is_transparent: self.transparent,
            ..gpu.open()?
        })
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

/// Takes pictures with no window, as the command line frames them.
pub struct Photographer {
    renderer: Renderer,
    choices: Choices,
    camera: CameraChoices,
    size: [u32; 2],
}

impl Photographer {
    pub fn new(gpu: &Gpu, picture: &PictureOptions, choices: Choices) -> Result<Self> {
        let renderer = Renderer::new(gpu, "scene", &FrameTimer::off())?;
        Ok(Self {
            renderer,
            choices,
            camera: picture.camera()?,
            size: picture.size.unwrap_or(DEFAULT_SIZE),
        })
    }

    pub fn take(&mut self, built: &GpuScene, moment: Moment) -> Result<Texels> {
        let (values, camera) = (
            built.scene.values(&self.choices),
            self.camera.over(built.camera),
        );
        self.renderer.render_to_host(&FrameInputs {
            built,
            values: &values,
            camera,
            moment,
            size: self.size,
            quality: Quality::Full,
        })
    }
}
