//! The editing window: it draws when something changes, and otherwise sleeps.

use std::mem;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use winit::event::WindowEvent;
use winit::window::Window;

use super::controls::{self, Action, Controls};
use super::host::{Activity, Display, Next};
use super::overlay::{Overlay, Panels};
use super::screen::{Screen, WindowChoices};
use super::session::{Opening, Session, Version};
use crate::export;
use crate::gpu::{Stalled, is_device_lost};
use crate::live::Update;
use crate::render::{Builder, Meter, Quality, Shot};
use crate::scene::{Camera, Moment};

/// The longest that the window's thread waits for the GPU without looking at its events.
const POLL: Duration = Duration::from_millis(50);

/// How often a hidden window checks whether it is back.
const WHILE_HIDDEN: Duration = Duration::from_millis(250);

/// A scene whose full frames take this many milliseconds gets previews while it is being moved,
/// and until it has been left alone for `SETTLING`.
const SLUGGISH: f64 = 60.0;
const SETTLING: Duration = Duration::from_millis(200);
const GRAPHED_FRAMES: usize = 240;

impl Display {
    /// Opens the editing window. With `frames`, it draws that many without a pause, and closes.
    pub fn studio(
        self,
        opening: Opening,
        choices: WindowChoices,
        frames: Option<u64>,
    ) -> Result<()> {
        let proxy = self.proxy();
        self.run(
            choices.attributes(&title(&opening.source.name(), false)),
            |window| {
                let meter = Meter::new(GRAPHED_FRAMES);
                let screen = Screen::new(window.clone(), &choices, &meter)?;
                // The loop is gone only if the program is ending.
                let tell = move |update| drop(proxy.send_event(update));
                Ok(Studio {
                    session: Session::new(opening, Builder::with_previews(&screen.gpu)?, tell)?,
                    screen: Some(screen),
                    overlay: Overlay::new(&window, choices.shows_overlay),
                    panels: Panels::new(choices.gpu.log.clone()),
                    controls: Controls::default(),
                    phase: Phase::Idle,
                    haste: Haste::Until(Instant::now()),
                    drawn: None,
                    size: window.inner_size().into(),
                    wants_screenshot: false,
                    frames_left: frames,
                    title: String::new(),
                    meter,
                    choices,
                    window,
                })
            },
        )
    }
}

struct Studio {
    /// `None` only while a lost device is being replaced.
    screen: Option<Screen>,
    session: Session,
    overlay: Overlay,
    panels: Panels,
    controls: Controls,
    meter: Meter,
    phase: Phase,
    haste: Haste,
    /// What the last picture shows.
    drawn: Option<Look>,
    size: [u32; 2],
    wants_screenshot: bool,
    frames_left: Option<u64>,
    title: String,
    choices: WindowChoices,
    window: Arc<Window>,
}

#[derive(Clone, Copy)]
enum Phase {
    Idle,
    /// A picture is on its way, and is presented once it is done.
    Drawing {
        since: Instant,
    },
    /// A picture has been given up on, and the GPU is still busy with it.
    Stuck,
}

/// A spell of previews.
#[derive(Clone, Copy)]
enum Haste {
    /// Its end is set when this frame is done.
    Begun,
    Until(Instant),
}

impl Haste {
    fn lasts(self) -> bool {
        !matches!(self, Self::Until(end) if end <= Instant::now())
    }
}

/// All that a picture depends on.
#[derive(Clone, Copy, PartialEq)]
struct Look {
    revision: u64,
    camera: Camera,
    moment: Moment,
    size: [u32; 2],
    quality: Quality,
}

impl Activity for Studio {
    fn draw(&mut self) -> Result<Next> {
        let Some(mut screen) = self.screen.take() else {
            return Ok(Next::Wait);
        };
        let outcome = self.advance(&mut screen);
        self.screen = Some(screen);
        outcome.or_else(|error| self.recover(error))
    }

    fn hear(&mut self, event: &WindowEvent) -> Result<Next> {
        if let WindowEvent::DroppedFile(path) = event {
            self.session.open_dropped(path);
            return Ok(Next::Draw);
        }
        let mut needs_frame = self
            .screen
            .as_mut()
            .is_some_and(|screen| screen.hear(event));
        let heard = self
            .overlay
            .hear(&self.window, event, self.controls.pointer);
        needs_frame |= heard.needs_frame;
        let Some(action) = self.controls.hear(event, self.size, heard.is_taken) else {
            return Ok(if needs_frame { Next::Draw } else { Next::Wait });
        };
        match action {
            Action::Turn(by) => controls::turn(&mut self.session.camera, by),
            Action::Zoom(notches) => controls::zoom(&mut self.session.camera, notches),
            Action::Point => {}
            Action::Click(pixel) => self.session.pick(self.size, pixel),
            Action::View(index) => self.session.choose_view(index),
            Action::ResetView => self.session.reset_view(),
            Action::Pause => self.session.clock.is_paused ^= true,
            Action::Hold => self.session.toggle_hold(),
            Action::Save => {
                self.overlay.is_visible |= self.panels.saving.save_values(&mut self.session)
            }
            Action::ToggleOverlay => self.overlay.is_visible ^= true,
            Action::Screenshot => self.wants_screenshot = true,
            Action::FullScreen => self.screen.iter().for_each(Screen::toggle_full_screen),
            Action::Quit => return Ok(Next::Quit),
        }
        Ok(Next::Draw)
    }

    fn update(&mut self, update: Update) -> Result<Next> {
        match update {
            // With a number of frames to draw, nobody is there to mend the scene.
            Update::LoadFailed(error) | Update::RequestFailed(error)
                if self.frames_left.is_some()
                    && (self.session.shown.is_none() || self.session.is_draft()) =>
            {
                return Err(error);
            }
            update => self
                .session
                .update(update)
                .into_iter()
                .for_each(|outcome| self.panels.announce(outcome)),
        }
        self.update_title();
        Ok(Next::Draw)
    }
}

impl Studio {
    /// Takes the current frame as far as it can go without a long wait.
    fn advance(&mut self, screen: &mut Screen) -> Result<Next> {
        if let Phase::Idle = self.phase
            && let Some(next) = self.begin_frame(screen)?
        {
            return Ok(next);
        }
        if !matches!(self.phase, Phase::Idle) {
            let is_done = screen.held_renderer.poll(&mut self.meter, POLL)?
                && screen.renderer.poll(&mut self.meter, POLL)?;
            match (self.phase, is_done) {
                (Phase::Drawing { since }, false) if since.elapsed() > screen.renderer.limit() => {
                    bail!(Stalled(screen.renderer.limit()))
                }
                (_, false) => return Ok(Next::Draw),
                (Phase::Stuck, true) => {
                    screen.renderer.forget_picture();
                    self.phase = Phase::Idle;
                    return Ok(Next::Draw);
                }
                (_, true) => self.phase = Phase::Idle,
            }
            self.drawn
                .iter()
                .for_each(|look| self.session.prove(look.revision));
        }
        self.end_frame(screen)
    }

    /// Runs the overlay, and submits the scene if it has changed. `Some` means: there is no frame.
    fn begin_frame(&mut self, screen: &mut Screen) -> Result<Option<Next>> {
        let session = &mut self.session;
        if session.shown.is_none() && session.problem.is_none() {
            return Ok(Some(Next::Wait));
        }
        let size = if screen.is_hidden() && self.frames_left.is_none() {
            None
        } else {
            screen.fit()?
        };
        let Some(size) = size else {
            self.meter.rest();
            return Ok(Some(Next::DrawAt(Instant::now() + WHILE_HIDDEN)));
        };
        self.size = size;
        self.meter.begin_frame();
        session.clock.tick(session.follows_clock());
        self.overlay
            .run(&self.window, &mut screen.presenter.painter, |ui| {
                self.panels.show(ui, session, &self.meter.recorder)
            })?;
        session.commit();

        let is_timing = self.is_timing();
        let session = &mut self.session;
        let Some(shown) = &session.shown else {
            screen.renderer.forget_picture();
            return Ok(None);
        };
        let reads_mouse = session
            .held
            .iter()
            .chain([shown])
            .any(|version| version.built.reads_mouse);
        let moment = Moment {
            mouse: if reads_mouse {
                self.controls.mouse
            } else {
                Default::default()
            },
            ..session.clock.moment
        };
        let is_changing = self
            .drawn
            .is_some_and(|last| (last.camera, last.revision) != (session.camera, session.revision));
        if is_changing && session.stopwatch.now().is_some_and(|time| time > SLUGGISH) {
            self.haste = Haste::Begun;
        }
        let is_hurried =
            mem::take(&mut session.wants_preview) || self.haste.lasts() || shown.built.is_draft;
        let is_preview = is_hurried
            && shown.built.has_preview
            && !self.wants_screenshot
            && self.frames_left.is_none();
        let quality = if is_preview {
            Quality::Preview
        } else {
            Quality::Full
        };
        let look = Look {
            revision: session.revision,
            camera: session.camera,
            moment,
            size,
            quality,
        };
        let last = self.drawn.replace(look);
        if last == Some(look) && !is_timing {
            return Ok(None);
        }

        if let Some(held) = session.held.as_ref().filter(|_| last != Some(look)) {
            screen.held_renderer.draw(
                &Look {
                    quality: Quality::Full,
                    ..look
                }
                .of(held),
                &mut self.meter,
            )?;
        }
        screen.renderer.draw(&look.of(shown), &mut self.meter)?;
        session.stopwatch.count_frame();
        // A present cannot be given a time limit, so it never waits on a picture that may not end:
        // one with new shaders or values, or any on a software driver, whose presents block.
        if screen.gpu.device.is_software() || last.is_none_or(|last| last.revision != look.revision)
        {
            self.phase = Phase::Drawing {
                since: Instant::now(),
            };
        }
        Ok(None)
    }

    /// Presents the picture, and decides when the next frame is due.
    fn end_frame(&mut self, screen: &mut Screen) -> Result<Next> {
        let is_preview = self
            .drawn
            .is_some_and(|look| look.quality == Quality::Preview);
        if let Some(time) = screen.renderer.take_gpu_time().filter(|_| !is_preview) {
            self.session.stopwatch.record(time);
        }
        let wipe = self.session.held.as_ref().map(|_| self.session.wipe);
        let is_presented = screen.present(wipe, self.overlay.layer(), &mut self.meter)?;
        let started = self.meter.end_work();
        if !is_preview && !self.session.is_draft() && mem::take(&mut self.wants_screenshot) {
            let saved = (screen.renderer.read_back(&mut self.meter))
                .and_then(|picture| export::new_picture(&self.session.source.name(), picture));
            self.panels
                .announce(saved.map(|path| format!("saved {}", path.display())));
            return Ok(Next::Draw);
        }
        if let Some(left) = self
            .frames_left
            .as_mut()
            .filter(|_| is_presented && !self.session.is_draft())
        {
            *left = left.saturating_sub(1);
            if *left == 0 {
                screen.presenter.finish(&mut self.meter)?;
                return Ok(Next::Quit);
            }
        }

        let has_changed = self.drawn.is_some_and(|look| {
            look.revision != self.session.revision || look.camera != self.session.camera
        });
        if let Haste::Begun = self.haste {
            self.haste = Haste::Until(Instant::now() + SETTLING);
        }
        let is_unfinished = (is_preview && !self.haste.lasts() && !self.session.is_draft())
            || !is_presented
            || screen.presenter.is_stale()
            || (self.frames_left.is_some() && !self.session.is_draft());
        if self.controls.end_frame()
            || is_unfinished
            || (has_changed && self.session.shown.is_some())
        {
            return Ok(Next::Draw);
        }
        if self.is_timing() || (self.session.follows_clock() && !self.session.clock.is_paused) {
            return Ok(Next::DrawAt(started + screen.frame_interval()));
        }
        self.meter.rest();
        let full_frame = match self.haste {
            Haste::Until(end) if is_preview && !self.session.is_draft() => Some(end),
            _ => None,
        };
        Ok(self
            .overlay
            .next_frame()
            .into_iter()
            .chain(full_frame)
            .min()
            .map_or(Next::Wait, Next::DrawAt))
    }

    /// Whether frames are wanted for their timings alone.
    fn is_timing(&self) -> bool {
        let is_watched = self.overlay.is_visible
            && (self.panels.shows_graphs || self.session.stopwatch.wants_frame());
        self.session.shown.is_some()
            && !self.session.is_draft()
            && !self.haste.lasts()
            && (is_watched || self.frames_left.is_some())
    }

    /// Survives a shader that never ends, whether we gave up on it or the driver did.
    fn recover(&mut self, error: anyhow::Error) -> Result<Next> {
        let is_lost = is_device_lost(&error);
        let has_culprit = self.session.shown.is_some() || matches!(self.phase, Phase::Stuck);
        if !(is_lost || error.is::<Stalled>()) || !has_culprit || self.frames_left.is_some() {
            return Err(error);
        }
        self.drawn = None;
        if is_lost {
            // The window can have only one surface, so the old one goes first.
            self.screen = None;
            let screen = self.screen.insert(Screen::new(
                self.window.clone(),
                &self.choices,
                &self.meter,
            )?);
            self.overlay.forget_uploads();
            self.session
                .fall_back(error, Some(Builder::with_previews(&screen.gpu)?));
            self.phase = Phase::Idle;
        } else {
            self.session.fall_back(error, None);
            self.phase = Phase::Stuck;
        }
        self.update_title();
        Ok(Next::Draw)
    }

    /// The title tells of a problem even when the overlay is hidden or cannot be drawn.
    fn update_title(&mut self) {
        let title = title(&self.session.source.name(), self.session.problem.is_some());
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}

impl Look {
    fn of(self, version: &Version) -> Shot<'_> {
        let Self {
            camera,
            moment,
            size,
            quality,
            ..
        } = self;
        Shot {
            built: &version.built,
            values: &version.values,
            camera,
            moment,
            size,
            quality,
        }
    }
}

fn title(scene: &str, has_problem: bool) -> String {
    format!(
        "vkmarble: {scene}{}",
        if has_problem {
            " (error: see the terminal)"
        } else {
            ""
        }
    )
}
