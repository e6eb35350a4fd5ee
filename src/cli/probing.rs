//! What `debug`, `render --show` and `profile --lines` share: a scene that is ready for probes.

use std::borrow::BorrowMut;
use std::io::{self, Write};
use std::path::PathBuf;
use std::str::FromStr;
use std::sync::Arc;

use anyhow::{Context, Result};
use vkmarble_glsl::probe::Watch;

use super::options::{PictureOptions, ValueOptions};
use crate::debug::Shown;
use crate::render::{
    BuildRequest, Builder, Capture, Debugger, FrameTimer, Gpu, PictureSpec, Player, Renderer,
};
use crate::scene::{Scene, Timeline, WrongChoice, unknown};
use crate::texels::Texels;

/// A scene that is played for the debugger.
pub struct Probing {
    pub debugger: Debugger,
    pub player: Player,
    renderer: Renderer,
    size: [u32; 2],
    timeline: Timeline,
}

/// Which frames of a scene are meant.
pub struct Frames<'a> {
    pub values: &'a ValueOptions,
    pub picture: &'a PictureOptions,
    pub size: [u32; 2],
    pub timeline: Timeline,
    /// An image or a buffer to make in place of the picture.
    pub image: Option<&'a str>,
}

/// `FILE:LINE[:NAME]`.
#[derive(Clone)]
pub struct ShownValue {
    file: PathBuf,
    line: u32,
    name: Option<String>,
}

/// Draws a value in place of the picture.
pub struct Showing {
    value: ShownValue,
    debugger: Debugger,
    /// The numbers themselves are wanted, and not false colours.
    is_raw: bool,
}

impl Frames<'_> {
    /// Builds the scene as it is in the frame `first`.
    pub fn start(&self, gpu: &Gpu, scene: &Arc<Scene>, first: u32) -> Result<Probing> {
        check_image(scene, self.image)?;
        let choices = self.values.choices();
        let request = BuildRequest {
            wants_picture: self.image.is_none(),
            also: self.image,
            ..BuildRequest::new(scene, &choices, self.timeline.moment(first))
        };
        let picture = PictureSpec {
            is_probed: true,
            ..self.picture.spec()
        };
        Ok(Probing {
            debugger: Debugger::new(gpu),
            player: Player::new(
                Builder::new(gpu, picture)?,
                &request,
                self.picture.camera()?,
            )?,
            renderer: Renderer::new(gpu, "scene", &FrameTimer::off())?,
            size: self.size,
            timeline: self.timeline,
        })
    }
}

pub fn check_image(scene: &Scene, image: Option<&str>) -> Result<(), WrongChoice> {
    let names = || scene.images.keys().chain(scene.buffers.keys());
    match image.filter(|name| !names().any(|it| it == name)) {
        Some(name) => Err(WrongChoice(unknown("image or buffer", name, names()))),
        None => Ok(()),
    }
}

impl Probing {
    pub fn capture(&mut self, frame: u32) -> Result<Capture> {
        let (player, renderer) = (&mut self.player, &mut self.renderer);
        Capture::play(player, renderer, self.size, self.timeline, frame)
    }
}

impl FromStr for ShownValue {
    type Err = anyhow::Error;

    /// From the right, since a path may have a colon too.
    fn from_str(text: &str) -> Result<Self> {
        let place = |text: &str, name: Option<&str>| {
            let (file, line) = text.rsplit_once(':').filter(|(file, _)| !file.is_empty())?;
            Some(Self {
                file: file.into(),
                line: line.trim().parse().ok().filter(|&line| line > 0)?,
                name: name.map(|name| name.trim().to_owned()),
            })
        };
        let named = || {
            text.rsplit_once(':')
                .and_then(|(rest, name)| place(rest, Some(name)))
        };
        (place(text, None).or_else(named))
            .context("write it as FILE:LINE or FILE:LINE:NAME, such as marble.frag:32:wave")
    }
}

impl Showing {
    pub fn new(gpu: &Gpu, value: ShownValue, is_raw: bool) -> Self {
        Self {
            value,
            debugger: Debugger::new(gpu),
            is_raw,
        }
    }

    /// Like [`Player::render_to_host`]. It prints the value's range.
    pub fn render_to_host(
        &mut self,
        player: &mut Player<impl BorrowMut<Builder>>,
        renderer: &mut Renderer,
        size: [u32; 2],
        timeline: Timeline,
        index: u32,
    ) -> Result<Texels> {
        let capture = Capture::play(player, renderer, size, timeline, index)?;
        let watch = Watch {
            file: capture.find_file(&self.value.file)?,
            line: self.value.line,
            name: self.value.name.clone(),
        };
        let shown = Shown::new(self.debugger.watch(&capture, &watch, 0)?);
        writeln!(io::stdout(), "{shown}")?;
        Ok(match self.is_raw {
            true => shown.floats(size).into(),
            false => shown.colors(size).into(),
        })
    }
}
