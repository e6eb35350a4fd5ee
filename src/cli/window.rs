//! `vkmarble [SCENE]`.

use std::io::{self, Write};
use std::panic::resume_unwind;
use std::process::Command;
use std::{env, thread};

use anyhow::Result;
use clap::{Args, value_parser};

use super::options::{DeviceOptions, PictureOptions, SceneArgument, ValueOptions};
use crate::app::{Display, Opening, WindowChoices};
use crate::export;
use crate::gpu::{NoNewDevice, PresentMode, load_drivers};
use crate::render::{
    BuildRequest, Builder, DEFAULT_SIZE, FrameTimer, GpuChoices, Player, Renderer,
};
use crate::scene::{Loader, Source, Timeline};

#[derive(Args)]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArgument,
    /// Start with the overlay hidden; Tab shows it
    #[arg(long)]
    no_overlay: bool,
    /// When a finished picture reaches the screen
    #[arg(long, value_name = "MODE", default_value = "fifo")]
    present_mode: PresentMode,
    /// Draw N frames, then exit
    #[arg(long, value_name = "N", value_parser = value_parser!(u64).range(1..))]
    frames: Option<u64>,
    #[command(flatten)]
    values: ValueOptions,
    #[command(flatten)]
    picture: PictureOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let source = self.values.source(&self.scene.path)?;
        let outcome = self.device.validating(|gpu| {
            // The display, the drivers and the scene each take a while, and none needs another.
            thread::scope(|scope| {
                let _drivers = scope.spawn(load_drivers);
                let loading = scope.spawn(|| self.values.checked_loader(&source));
                let loader = || loading.join().unwrap_or_else(|panic| resume_unwind(panic));
                match Display::connect() {
                    Ok(display) => self.open(display, source.clone(), loader, gpu),
                    Err(reason) => {
                        say!("{reason}, so the picture goes to a file");
                        self.render_instead(&source, loader()?, &gpu)
                    }
                }
            })
        });
        match outcome {
            Err(error) if error.is::<NoNewDevice>() => {
                say!("{error:#}. Starting again, with your choices");
                start_again()
            }
            outcome => outcome,
        }
    }

    fn open(
        &self,
        display: Display,
        source: Source,
        loader: impl FnOnce() -> Result<Loader>,
        gpu: GpuChoices,
    ) -> Result<()> {
        let (camera, time) = (self.picture.camera()?, self.values.time()?);
        let prepare = move || {
            let loader = loader()?;
            match source.is_on_disk() {
                true => say!("watching {source}: save any file of the scene to see the change"),
                false => say!(
                    "this is the built-in scene. To edit a copy: vkmarble new FOLDER --from {}",
                    source.name()
                ),
            }
            Ok(Opening {
                source,
                loader,
                choices: self.values.choices(),
                camera,
                time,
                keeps_choices: self.frames.is_none(),
            })
        };
        let window = WindowChoices {
            gpu,
            picture: self.picture.spec(),
            size: self.picture.size,
            present_modes: vec![self.present_mode],
            shows_overlay: !self.no_overlay,
        };
        display.edit(prepare, window, self.frames)
    }

    fn render_instead(&self, source: &Source, mut loader: Loader, gpu: &GpuChoices) -> Result<()> {
        let (scene, choices) = (
            self.values.load(&mut loader, source)?,
            self.values.choices(),
        );
        let (gpu, timeline) = (gpu.open()?, Timeline::from(self.values.time()?));
        let request = BuildRequest::new(&scene, &choices, timeline.moment(0));
        let builder = Builder::new(&gpu, self.picture.spec())?;
        let mut player = Player::new(builder, &request, self.picture.camera()?)?;
        let mut renderer = Renderer::new(&gpu, "scene", &FrameTimer::off())?;
        let size = self.picture.size.unwrap_or(DEFAULT_SIZE);
        let picture = player.render_to_host(&mut renderer, size, timeline, 0)?;
        Ok(writeln!(
            io::stdout(),
            "{}",
            export::new_picture(&source.name(), picture)?.display()
        )?)
    }
}

/// The new process restores what was not saved, as any launch does.
fn start_again() -> Result<()> {
    let mut command = Command::new(env::current_exe()?);
    command.args(env::args_os().skip(1));
    #[cfg(unix)]
    return Err(std::os::unix::process::CommandExt::exec(&mut command).into());
    #[cfg(not(unix))]
    std::process::exit(command.status()?.code().unwrap_or(1))
}
