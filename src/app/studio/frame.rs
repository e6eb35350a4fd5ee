//! One frame of the editing window: whether to draw, how well, and when the next is due.

use std::mem;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::Studio;
use crate::app::host::Next;
use crate::app::screen::Screen;
use crate::app::session::Version;
use crate::export;
use crate::gpu::Stalled;
use crate::render::{FrameInputs, Quality};
use crate::scene::{Camera, Moment};

/// The longest that the window's thread waits for the GPU without looking at its events.
const POLL: Duration = Duration::from_millis(50);

/// How often a hidden window checks whether it is back.
const WHILE_HIDDEN: Duration = Duration::from_millis(250);

/// A scene whose full frames take this many milliseconds gets previews while it is being moved,
/// and until it has been left alone for `SETTLING`.
const SLUGGISH: f64 = 60.0;
const SETTLING: Duration = Duration::from_millis(200);

#[derive(Clone, Copy)]
pub enum Phase {
    Idle,
    /// A picture is on its way, and is presented once it is done.
    Drawing,
    /// A picture has been given up on, and the GPU is still busy with it.
    Stuck,
}

/// A spell of previews.
#[derive(Clone, Copy)]
pub enum Haste {
    /// Its end is set when this frame is done.
    Begun,
    Until(Instant),
}

/// All that a picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct Look {
    revision: u64,
    camera: Camera,
    moment: Moment,
    size: [u32; 2],
    quality: Quality,
}

impl Studio {
    /// Takes the current frame as far as it can go without a long wait.
    pub(super) fn advance(&mut self, screen: &mut Screen) -> Result<Next> {
        if let Phase::Idle = self.phase {
            if self.session.shown.is_none() && self.session.problem.is_none() {
                return Ok(Next::Wait);
            }
            if !screen.is_ready(POLL)? {
                self.submitted = None;
                return self.count_wait(screen).map(|()| Next::Draw);
            }
            self.held_up = Duration::ZERO;
            let is_hidden = screen.is_hidden() && self.frames_left.is_none();
            let Some(size) = (if is_hidden { None } else { screen.fit()? }) else {
                self.timer.rest();
                return Ok(Next::DrawAt(Instant::now() + WHILE_HIDDEN));
            };
            self.size = size;
            self.begin_frame(screen)?;
        }
        if !matches!(self.phase, Phase::Idle) && !self.wait_for_picture(screen)? {
            return Ok(Next::Draw);
        }
        self.end_frame(screen)
    }

    /// Runs the overlay, and submits the scene if it has changed.
    fn begin_frame(&mut self, screen: &mut Screen) -> Result<()> {
        self.timer.begin_frame();
        self.session.clock.tick(self.session.follows_clock());
        self.run_overlay();

        let (last, look) = (self.drawn, self.look());
        self.drawn = look;
        // This frame shows all that has been asked for, but the end of a click takes another.
        self.is_frame_owed = self.controls.spend_click();
        self.submitted = self
            .session
            .shown
            .clone()
            .filter(|_| last != look || self.is_timing());
        match (&self.submitted, look) {
            (Some(shown), Some(look)) => {
                if let Some(held) = self.session.held.as_ref().filter(|_| last != Some(look)) {
                    screen.held_renderer.draw(
                        &Look {
                            quality: Quality::Full,
                            ..look
                        }
                        .of(held),
                        &mut self.timer,
                    )?;
                }
                screen.renderer.draw(&look.of(shown), &mut self.timer)?;
                self.session.stopwatch.count_frame();
            }
            (_, None) => screen.renderer.forget_picture(),
            (None, Some(_)) => {}
        }

        // A present cannot be given a time limit, so it never waits on work that may not end: a
        // picture with new shaders or values or, since a software driver's presents block, any picture.
        let blocks = screen.gpu.device.driver.blocks_on_queue;
        if blocks || last.map(|last| last.revision) != look.map(|look| look.revision) {
            self.phase = Phase::Drawing;
        }
        Ok(())
    }

    /// What the picture should show now, if there is a scene.
    fn look(&mut self) -> Option<Look> {
        let session = &mut self.session;
        let shown = session.shown.as_ref()?;
        let reads_mouse = session
            .held
            .iter()
            .chain([shown])
            .any(|version| version.built.reads_mouse);
        let mouse = if reads_mouse {
            self.controls.mouse
        } else {
            Default::default()
        };

        let is_changing = self
            .drawn
            .is_some_and(|last| (last.camera, last.revision) != (session.camera, shown.revision));
        if is_changing && session.stopwatch.now().is_some_and(|time| time > SLUGGISH) {
            self.haste = Haste::Begun;
        }
        let (is_new, is_hurried) = (
            mem::take(&mut session.wants_preview),
            self.haste.lasts() || shown.built.is_draft,
        );
        let must_be_full =
            !shown.built.has_preview || self.wants_screenshot || self.frames_left.is_some();
        let quality = match !must_be_full && (is_hurried || is_new) {
            true => Quality::Preview,
            false => Quality::Full,
        };
        Some(Look {
            revision: shown.revision,
            camera: session.camera,
            moment: Moment {
                mouse,
                ..session.clock.moment
            },
            size: self.size,
            quality,
        })
    }

    /// Waits a little, and says whether there is now a picture to present.
    fn wait_for_picture(&mut self, screen: &mut Screen) -> Result<bool> {
        let is_done = screen.held_renderer.poll(&mut self.timer, POLL)?
            && screen.renderer.poll(&mut self.timer, POLL)?;
        match (self.phase, is_done) {
            (Phase::Drawing, false) => self.count_wait(screen)?,
            (Phase::Drawing, true) => {
                self.phase = Phase::Idle;
                // That a preview ends says too little about the full picture.
                if let Some(version) = self.submitted.as_ref().filter(|_| !self.is_preview()) {
                    self.session.prove(version);
                }
                return Ok(true);
            }
            (_, true) => {
                self.phase = Phase::Idle;
                screen.renderer.forget_picture();
                self.update_title();
            }
            (_, false) => {}
        }
        Ok(false)
    }

    /// Waits are counted, and not read from a clock, which would run on while the program is suspended.
    fn count_wait(&mut self, screen: &Screen) -> Result<()> {
        let limit = screen.renderer.limit();
        self.held_up += POLL;
        if self.held_up > limit {
            bail!(Stalled(limit));
        }
        Ok(())
    }

    /// Presents the picture, and decides when the next frame is due.
    fn end_frame(&mut self, screen: &mut Screen) -> Result<Next> {
        let is_preview = self.is_preview();
        if let Some(time) = screen.renderer.take_gpu_time().filter(|_| !is_preview) {
            // The overlay was laid out before this time was known, so the last one takes another frame.
            self.session.stopwatch.record(time);
            self.is_frame_owed |=
                self.overlay.is_visible && !self.is_timing() && !self.is_animated();
        }
        let wipe = self.session.held.as_ref().map(|_| self.session.wipe);
        let overlay = self.overlay.layer(&mut screen.presenter.painter)?;
        let is_presented = screen.present(wipe, overlay, &mut self.timer)?;
        let started = self.timer.end_work();
        if let Haste::Begun = self.haste {
            self.haste = Haste::Until(Instant::now() + SETTLING);
        }

        // Events may have come while the picture was on its way.
        let wanted = self
            .session
            .shown
            .as_ref()
            .map(|shown| (shown.revision, self.session.camera));
        let is_outdated = self.drawn.map(|look| (look.revision, look.camera)) != wanted;
        let is_unfinished = is_outdated || !is_presented || screen.presenter.is_stale();
        if is_unfinished {
            return Ok(Next::Draw);
        }
        if !self.session.is_draft() {
            if mem::take(&mut self.wants_screenshot) {
                self.wants_screenshot = is_preview;
                if !is_preview {
                    self.take_screenshot(screen);
                }
                return Ok(Next::Draw);
            }
            if let Some(left) = &mut self.frames_left {
                *left = left.saturating_sub(1);
                return match *left {
                    0 => screen
                        .presenter
                        .finish(&mut self.timer)
                        .map(|()| Next::Quit),
                    _ => Ok(Next::Draw),
                };
            }
        }
        if self.is_frame_owed {
            return Ok(Next::Draw);
        }
        if self.is_timing() || self.is_animated() {
            return Ok(Next::DrawAt(started + screen.frame_interval()));
        }
        self.timer.rest();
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

    fn take_screenshot(&mut self, screen: &mut Screen) {
        let picture = screen.renderer.read_back(&mut self.timer);
        let saved =
            picture.and_then(|picture| export::new_picture(&self.session.source.name(), picture));
        self.panels
            .announce(saved.map(|path| format!("saved {}", path.display())));
    }

    fn is_animated(&self) -> bool {
        self.session.follows_clock() && !self.session.clock.is_paused
    }

    fn is_preview(&self) -> bool {
        self.drawn.is_some_and(|look| look.quality != Quality::Full)
    }

    /// Whether frames are wanted for their timings alone.
    fn is_timing(&self) -> bool {
        let is_watched = self.overlay.is_visible
            && (self.panels.shows_graphs || self.session.stopwatch.wants_frame());
        let is_settled = !self.session.is_draft() && !self.haste.lasts();
        self.session.shown.is_some() && is_settled && (is_watched || self.frames_left.is_some())
    }
}

impl Haste {
    fn lasts(self) -> bool {
        !matches!(self, Self::Until(end) if end <= Instant::now())
    }
}

impl Look {
    fn of(self, version: &Version) -> FrameInputs<'_> {
        let Self {
            camera,
            moment,
            size,
            quality,
            ..
        } = self;
        FrameInputs {
            built: &version.built,
            values: &version.values,
            camera,
            moment,
            size,
            quality,
        }
    }
}
