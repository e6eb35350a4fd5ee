//! One frame of the editing window: whether to draw, how well, and when the next is due.

use std::mem;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::Editor;
use crate::app::event_loop::Next;
use crate::app::state::Version;
use crate::app::window_renderer::WindowRenderer;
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
pub enum PreviewUntil {
    /// Its end is set when this frame is done.
    FrameIsDone,
    Time(Instant),
}

/// All that a picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct FrameKey {
    revision: u64,
    camera: Camera,
    moment: Moment,
    size: [u32; 2],
    quality: Quality,
}

impl Editor {
    /// Takes the current frame as far as it can go without a long wait.
    pub(super) fn advance(&mut self, renderer: &mut WindowRenderer) -> Result<Next> {
        if let Phase::Idle = self.phase {
            if self.state.shown.is_none() && self.state.problem.is_none() {
                return Ok(Next::Wait);
            }
            if !renderer.is_ready(POLL)? {
                self.submitted = None;
                return self.count_wait(renderer).map(|()| Next::Draw);
            }
            self.held_up = Duration::ZERO;
            let is_hidden = renderer.is_hidden() && self.frames_left.is_none();
            let Some(size) = (if is_hidden { None } else { renderer.fit()? }) else {
                self.timer.rest();
                return Ok(Next::DrawAt(Instant::now() + WHILE_HIDDEN));
            };
            self.size = size;
            self.begin_frame(renderer)?;
        }
        if !matches!(self.phase, Phase::Idle) && !self.wait_for_picture(renderer)? {
            return Ok(Next::Draw);
        }
        self.end_frame(renderer)
    }

    /// Runs the overlay, and submits the scene if it has changed.
    fn begin_frame(&mut self, renderer: &mut WindowRenderer) -> Result<()> {
        self.timer.begin_frame();
        self.state.clock.tick(self.state.follows_clock());
        self.run_overlay();

        let (last, key) = (self.drawn, self.frame_key());
        self.drawn = key;
        // This frame shows all that has been asked for, but the end of a click takes another.
        self.is_frame_owed = self.controls.spend_click();
        self.submitted = self
            .state
            .shown
            .clone()
            .filter(|_| last != key || self.is_timing());
        match (&self.submitted, key) {
            (Some(shown), Some(key)) => {
                if let Some(held) = self.state.held.as_ref().filter(|_| last != Some(key)) {
                    renderer.held.draw(
                        &FrameKey {
                            quality: Quality::Full,
                            ..key
                        }
                        .of(held),
                        &mut self.timer,
                    )?;
                }
                renderer.scene.draw(&key.of(shown), &mut self.timer)?;
                self.state.stopwatch.count_frame();
            }
            (_, None) => renderer.scene.forget_picture(),
            (None, Some(_)) => {}
        }

        // A present cannot be given a time limit, so it never waits on work that may not end: a
        // picture with new shaders or values or, since a software driver's presents block, any picture.
        let blocks = renderer.gpu.device.driver.blocks_on_queue;
        if blocks || last.map(|last| last.revision) != key.map(|key| key.revision) {
            self.phase = Phase::Drawing;
        }
        Ok(())
    }

    /// What the picture should show now, if there is a scene.
    fn frame_key(&mut self) -> Option<FrameKey> {
        let state = &mut self.state;
        let shown = state.shown.as_ref()?;
        let reads_mouse = state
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
            .is_some_and(|last| (last.camera, last.revision) != (state.camera, shown.revision));
        if is_changing && state.stopwatch.now().is_some_and(|time| time > SLUGGISH) {
            self.preview_until = PreviewUntil::FrameIsDone;
        }
        let (is_new, is_hurried) = (
            mem::take(&mut state.wants_preview),
            self.preview_until.lasts() || shown.built.is_draft,
        );
        let must_be_full =
            !shown.built.has_preview || self.wants_screenshot || self.frames_left.is_some();
        let quality = match !must_be_full && (is_hurried || is_new) {
            true => Quality::Preview,
            false => Quality::Full,
        };
        Some(FrameKey {
            revision: shown.revision,
            camera: state.camera,
            moment: Moment {
                mouse,
                ..state.clock.moment
            },
            size: self.size,
            quality,
        })
    }

    /// Waits a little, and says whether there is now a picture to present.
    fn wait_for_picture(&mut self, renderer: &mut WindowRenderer) -> Result<bool> {
        let is_done = renderer.held.poll(&mut self.timer, POLL)?
            && renderer.scene.poll(&mut self.timer, POLL)?;
        match (self.phase, is_done) {
            (Phase::Drawing, false) => self.count_wait(renderer)?,
            (Phase::Drawing, true) => {
                self.phase = Phase::Idle;
                // That a preview ends says too little about the full picture.
                if let Some(version) = self.submitted.as_ref().filter(|_| !self.is_preview()) {
                    self.state.prove(version);
                }
                return Ok(true);
            }
            (_, true) => {
                self.phase = Phase::Idle;
                renderer.scene.forget_picture();
                self.update_title();
            }
            (_, false) => {}
        }
        Ok(false)
    }

    /// Waits are counted, and not read from a clock, which would run on while the program is suspended.
    fn count_wait(&mut self, renderer: &WindowRenderer) -> Result<()> {
        let limit = renderer.scene.limit();
        self.held_up += POLL;
        if self.held_up > limit {
            bail!(Stalled(limit));
        }
        Ok(())
    }

    /// Presents the picture, and decides when the next frame is due.
    fn end_frame(&mut self, renderer: &mut WindowRenderer) -> Result<Next> {
        let is_preview = self.is_preview();
        if let Some(time) = renderer.scene.take_gpu_time().filter(|_| !is_preview) {
            // The overlay was laid out before this time was known, so the last one takes another frame.
            self.state.stopwatch.record(time);
            self.is_frame_owed |=
                self.overlay.is_visible && !self.is_timing() && !self.is_animated();
        }
        let wipe = self.state.held.as_ref().map(|_| self.state.wipe);
        let overlay = self.overlay.layer(&mut renderer.presenter.painter)?;
        let is_presented = renderer.present(wipe, overlay, &mut self.timer)?;
        let started = self.timer.end_work();
        if let PreviewUntil::FrameIsDone = self.preview_until {
            self.preview_until = PreviewUntil::Time(Instant::now() + SETTLING);
        }

        // Events may have come while the picture was on its way.
        let wanted = self
            .state
            .shown
            .as_ref()
            .map(|shown| (shown.revision, self.state.camera));
        let is_outdated = self.drawn.map(|key| (key.revision, key.camera)) != wanted;
        let is_unfinished = is_outdated || !is_presented || renderer.presenter.is_stale();
        if is_unfinished {
            return Ok(Next::Draw);
        }
        if !self.state.is_draft() {
            if mem::take(&mut self.wants_screenshot) {
                self.wants_screenshot = is_preview;
                if !is_preview {
                    self.take_screenshot(renderer);
                }
                return Ok(Next::Draw);
            }
            if let Some(left) = &mut self.frames_left {
                *left = left.saturating_sub(1);
                return match *left {
                    0 => renderer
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
            return Ok(Next::DrawAt(started + renderer.frame_interval()));
        }
        self.timer.rest();
        let full_frame = match self.preview_until {
            PreviewUntil::Time(end) if is_preview && !self.state.is_draft() => Some(end),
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

    fn take_screenshot(&mut self, renderer: &mut WindowRenderer) {
        let picture = renderer.scene.read_back(&mut self.timer);
        let saved =
            picture.and_then(|picture| export::new_picture(&self.state.source.name(), picture));
        self.panels
            .announce(saved.map(|path| format!("saved {}", path.display())));
    }

    fn is_animated(&self) -> bool {
        self.state.follows_clock() && !self.state.clock.is_paused
    }

    fn is_preview(&self) -> bool {
        self.drawn.is_some_and(|key| key.quality != Quality::Full)
    }

    /// Whether frames are wanted for their timings alone.
    fn is_timing(&self) -> bool {
        let is_watched = self.overlay.is_visible
            && (self.panels.shows_graphs || self.state.stopwatch.wants_frame());
        let is_settled = !self.state.is_draft() && !self.preview_until.lasts();
        self.state.shown.is_some() && is_settled && (is_watched || self.frames_left.is_some())
    }
}

impl PreviewUntil {
    fn lasts(self) -> bool {
        !matches!(self, Self::Time(end) if end <= Instant::now())
    }
}

impl FrameKey {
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
