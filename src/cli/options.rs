//! The options that mean the same in every command that has them.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use clap::Args;
use vkmarble_glsl::Define;

use super::values;
use crate::gpu::{DeviceChoice, MessageLog, Severity, Validation};
use crate::render::{GpuChoices, PictureSpec};
use crate::scene::{
    CLOCK, CameraChoices, Choices, DEFAULT_SCENE, Form, Literal, Loader, STUDIO_VIEW, Scene,
    Source, StandIn, Timeline, WrongChoice,
};

#[derive(Args)]
pub struct SceneArgument {
    /// A built-in scene, a folder, a scene.toml, a fragment shader, or a Shadertoy export
    #[arg(value_name = "SCENE", default_value = DEFAULT_SCENE)]
    pub path: PathBuf,
}

#[derive(Args)]
#[command(next_help_heading = "Scene")]
pub struct ValueOptions {
    /// Set a parameter: a number, a choice, a vector as 1,2,3, or a colour as #rrggbb
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::assignment)]
    set: Vec<(String, Literal)>,
    /// Define a macro in every shader, in place of any #define of it [default value: 1]
    #[arg(short = 'D', long = "define", value_name = "NAME[=VALUE]")]
    pub defines: Vec<Define>,
    /// Start from one of the scene's presets
    #[arg(long, value_name = "NAME")]
    preset: Option<String>,
    /// Show one of the scene's views
    #[arg(long, value_name = "NAME")]
    view: Option<String>,
    /// Draw this model in place of the first draw's mesh: glTF, GLB, OBJ, STL or PLY. Or a sphere, cube, plane or torus
    #[arg(long, value_name = "FILE")]
    mesh: Option<PathBuf>,
    /// Light the studio with this equirectangular picture, such as an .hdr or an .exr
    #[arg(long, value_name = "FILE")]
    environment: Option<PathBuf>,
    /// Give this sound to every audio image: Ogg Vorbis, MP3, AAC, FLAC or WAV
    #[arg(long, value_name = "FILE")]
    audio: Option<PathBuf>,
    /// Attach a picture, a sound or a video to a channel of another tool's shader
    #[arg(long, value_name = "N=FILE", value_parser = values::channel)]
    channel: Vec<(u32, PathBuf)>,
    /// Start the clock here [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = values::time, allow_negative_numbers = true)]
    time: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Scene")]
pub struct FrameOptions {
    /// Give frame K, at the time --time + K / --fps, after running the frames before it [default: 0]
    #[arg(long, value_name = "K", group = "numbered")]
    pub frame: Option<u32>,
    /// Frames a second [default: 30]
    #[arg(long, value_name = "N", value_parser = values::rate, requires = "numbered")]
    fps: Option<f64>,
}

#[derive(Args)]
#[command(next_help_heading = "Picture")]
pub struct PictureOptions {
    /// In pixels [default: 1280x720]
    #[arg(long, value_name = "WxH", value_parser = values::picture_size)]
    pub size: Option<[u32; 2]>,
    /// Turn the model about the fixed X, then Y, then Z axis, in degrees
    #[arg(long, value_name = "X,Y,Z", value_parser = values::angles, allow_hyphen_values = true)]
    rotate: Option<[f32; 3]>,
    /// The point of the model that the camera looks at [default: the origin]
    #[arg(long, value_name = "X,Y,Z", value_parser = values::point, allow_hyphen_values = true)]
    target: Option<[f32; 3]>,
    /// From the camera to its target
    #[arg(long, value_name = "D", allow_negative_numbers = true)]
    distance: Option<f32>,
    /// The vertical field of view [default: 45]
    #[arg(long, value_name = "DEGREES", allow_negative_numbers = true)]
    fov: Option<f32>,
    /// Keep turning the model about its own Y axis
    #[arg(long, value_name = "DEGREES_PER_SECOND", allow_negative_numbers = true)]
    spin: Option<f32>,
    /// Samples a pixel; 1 turns MSAA off [default: 4]
    #[arg(long, value_name = "N", value_parser = values::samples)]
    msaa: Option<u32>,
}

#[derive(Args)]
#[command(next_help_heading = "Device")]
pub struct DeviceOptions {
    /// A number from `vkmarble devices`, or part of a name [default: the fastest kind]
    #[arg(long, value_name = "INDEX_OR_NAME")]
    device: Option<DeviceChoice>,
    /// Turn on the validation layer. An error from it makes the exit status 1
    #[arg(long, value_name = "MODE", num_args = 0..=1, require_equals = true, default_missing_value = "sync")]
    validate: Option<Validation>,
    /// Leave out a barrier on purpose, to see that the layer reports it
    #[arg(long, requires = "validate")]
    plant_hazard: bool,
    /// Take a frame or a bake for endless after this long for each million pixels [default: 5]
    #[arg(long, value_name = "SECONDS", value_parser = values::seconds)]
    timeout: Option<Duration>,
}

impl ValueOptions {
    pub fn source(&self, scene: &Path) -> Result<Source> {
        let model = self.mesh.as_deref().map(|text| StandIn {
            form: Form::find(text),
            view: self.view.clone(),
        });
        Ok(Source {
            model,
            channels: self.channel.iter().cloned().collect(),
            defines: self.defines.clone(),
            audio: self.audio.clone(),
            studio: self.view.as_deref() == Some(STUDIO_VIEW),
            environment: self.environment.clone(),
            ..Source::find(scene)?
        })
    }

    pub fn choices(&self) -> Choices {
        let values = self
            .set
            .iter()
            .filter(|(name, _)| name != CLOCK)
            .cloned()
            .collect();
        Choices {
            preset: self.preset.clone(),
            view: self.view.clone(),
            values,
            ..Choices::default()
        }
    }

    /// `--time`, which `--set time=…` also means.
    pub fn time(&self) -> Result<f64> {
        match self.set.iter().rfind(|(name, _)| name == CLOCK) {
            Some((_, Literal(text))) => {
                Ok(values::time(text)
                    .map_err(|error| WrongChoice(format!("`{CLOCK}`: {error}")))?)
            }
            None => Ok(self.time.unwrap_or(0.0)),
        }
    }

    /// Loads a scene that these options fit, and prints its warnings.
    pub fn load(&self, loader: &mut Loader, source: &Source) -> Result<Arc<Scene>> {
        let scene = loader.load(source, &|_| {})?;
        scene.warnings.iter().for_each(|warning| say!("{warning}"));
        scene.check(&self.choices())?;
        Ok(Arc::new(scene))
    }

    /// A loader that has read a scene that is about to be watched, if these options fit that. One
    /// that does not load passes, because the user may be about to mend it.
    pub fn checked_loader(&self, source: &Source) -> Result<Loader> {
        let mut loader = Loader::new();
        if let Ok(scene) = loader.load(source, &|_| {}) {
            scene.check(&self.choices())?;
        }
        Ok(loader)
    }
}

impl FrameOptions {
    /// Frame 0 is at `start`. A lone picture has the window's usual step of time.
    pub fn timeline(&self, start: f64, is_animation: bool) -> Timeline {
        let default = (is_animation || self.frame.is_some()).then_some(30.0);
        let rate = self.fps.or(default);
        rate.map_or(Timeline::from(start), |rate| Timeline { start, rate })
    }
}

impl PictureOptions {
    pub fn spec(&self) -> PictureSpec {
        let default = PictureSpec::default();
        PictureSpec {
            samples: self.msaa.unwrap_or(default.samples),
            ..default
        }
    }

    pub fn camera(&self) -> Result<CameraChoices> {
        let camera = CameraChoices {
            rotate: self.rotate,
            target: self.target,
            distance: self.distance,
            fov: self.fov,
            spin: self.spin,
            turn: None,
        };
        camera
            .check()
            .map_err(|error| WrongChoice(error.to_string()))?;
        Ok(camera)
    }
}

impl DeviceOptions {
    /// Runs `work`, and then sums up what the validation layer said. By then `work` has destroyed
    /// its device, so leaks count too.
    pub fn validating(&self, work: impl FnOnce(GpuChoices) -> Result<()>) -> Result<()> {
        let log = self.validate.map(MessageLog::new);
        let timeout = self.timeout.unwrap_or(GpuChoices::default().timeout);
        work(GpuChoices {
            device: self.device.clone(),
            log: log.clone(),
            plants_hazard: self.plant_hazard,
            timeout,
        })?;
        if let Some(log) = log {
            say!("{log}");
            ensure!(
                log.count(Severity::Error) == 0,
                "the validation layer found errors"
            );
        }
        Ok(())
    }
}
