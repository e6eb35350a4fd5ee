//! One frame of the editing window: whether to draw, how well, and when the next is due.

use std::mem;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow, bail};
use vkmarble_glsl::Diagnostics;

use super::Editor;
use super::frame_key::{FrameKey, PreviewUntil};
use crate::app::event_loop::Next;
use crate::app::navigation::Move;
use crate::app::recovery::Event;
use crate::app::window_renderer::WindowRenderer;
use crate::export;
use crate::gpu::Stalled;
use crate::live::Task;
use crate::render::{Capture, Quality};
use crate::scene::{Moment, Pace};

/// The longest that the window's thread waits for the GPU without looking at its events.
const POLL: Duration = Duration::from_millis(50);

/// How often a hidden window checks whether it is back.
const WHILE_HIDDEN: Duration = Duration::from_millis(250);

/// A scene whose full frames take this many milliseconds gets previews while it is being moved,
/// and until it has been left alone for `SETTLING`.
const SLUGGISH: f64 = 60.0;
const SETTLING: Duration = Duration::from_millis(200);

impl Editor {
    pub(super) fn draw_frame(&mut self) -> Result<Next> {
        let Some(mut renderer) = self.renderer.take() else {
            return Ok(Next::Wait);
        };
        let next = self.advance(&mut renderer);
        self.renderer = Some(renderer);
        next
    }

    /// Waits a little for a stuck GPU. Its reset comes as the error of a lost device.
    pub(super) fn wait_for_reset(&mut self) -> Result<Next> {
        if let Some(renderer) = &mut self.renderer
            && renderer.is_drained(POLL)?
        {
            self.recover(Event::Drained, &anyhow!("the GPU was stuck"))?;
        }
        Ok(Next::Draw)
    }

    /// Takes the current frame as far as it can go without a long wait.
    fn advance(&mut self, renderer: &mut WindowRenderer) -> Result<Next> {
        if !self.is_drawing {
            if self.state.shown.is_none() && self.state.problem.is_none() {
                return Ok(Next::Wait);
            }
            if !renderer.is_ready(&mut self.timer, POLL)? {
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
        if self.is_drawing && !self.wait_for_picture(renderer)? {
            return Ok(Next::Draw);
        }
        self.end_frame(renderer)
    }

    /// Runs the overlay, and submits the scene if it has changed.
    fn begin_frame(&mut self, renderer: &mut WindowRenderer) -> Result<()> {
        self.timer.begin_frame();
        self.state
            .clock
            .tick(self.state.follows_clock(), renderer.frame_interval());
        if let Some(seconds) = self.controls.travel.take(Instant::now()) {
            self.state.move_camera(Move::Travel(seconds));
        }
        self.run_overlay();
        let clock = &mut self.state.clock;
        clock.moment.keys = (self.controls.keyboard).keys_at(&clock.moment, clock.is_paused);

        let (last, key) = (self.drawn, self.frame_key());
        self.drawn = key;
        let has_changed = last != key || renderer.is_late();
        self.viewed.take_if(|_| renderer.is_late());
        // This frame shows all that has been asked for, but the end of a click takes another.
        self.is_frame_owed = self.controls.spend_click() || self.state.clock.owes_step();
        let shown = self
            .state
            .shown
            .clone()
            .filter(|_| has_changed || self.is_timing());
        self.submitted = shown.map(|shown| (Instant::now(), shown));
        match (&self.submitted, key) {
            (Some(_), Some(key)) => self.draw_versions(renderer, key, has_changed)?,
            (_, None) => renderer.scene.forget_picture(),
            (None, Some(_)) => {}
        }

        // A present cannot be given a time limit, so it never waits on work that may not end: a
        // picture with new shaders or values or, since a software driver's presents block, any picture.
        // Nor may the window come to rest with a frame in flight, whose hang nothing would notice.
        let is_new = last.map(|last| last.revision) != key.map(|key| key.revision);
        let is_last = !self.is_animated() && !self.is_timing();
        self.is_drawing = renderer.gpu.device.driver.blocks_on_queue || is_new || is_last;
        Ok(())
    }

    /// A version that the device has no room for keeps its last picture and its state.
    fn draw_versions(
        &mut self,
        renderer: &mut WindowRenderer,
        key: FrameKey,
        has_changed: bool,
    ) -> Result<()> {
        let mut outcome = Ok(());
        renderer.held.set_pace(Pace::Live);
        renderer.scene.set_pace(Pace::Live);
        if let Some(held) = self
            .state
            .held
            .as_ref()
            .filter(|_| has_changed || self.state.refusal.is_some())
        {
            let quality = Quality::Full;
            let inputs = FrameKey { quality, ..key }.of(held);
            outcome = (renderer.held).draw(&inputs, &mut renderer.held_state, &mut self.timer);
        }
        if let Some((_, shown)) = &self.submitted {
            let state = &mut renderer.scene_state;
            outcome =
                outcome.and_then(|()| renderer.scene.draw(&key.of(shown), state, &mut self.timer));
            self.state.snapshot = state.snapshot();
        }
        self.state.stopwatch.count_frame();
        let refusal = match outcome {
            Ok(()) => None,
            Err(error) if error.is::<Diagnostics>() && self.frames_left.is_none() => {
                self.submitted = None;
                Some(error.to_string())
            }
            Err(error) => return Err(error),
        };
        if self.state.refusal != refusal {
            refusal.iter().for_each(|text| say!("{text}"));
            self.state.refusal = refusal;
            self.update_title();
            self.is_frame_owed = true;
        }
        Ok(())
    }

    /// What the picture should show now, if there is a scene.
    fn frame_key(&mut self) -> Option<FrameKey> {
        let camera = self.camera();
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
            .is_some_and(|last| (last.camera, last.revision) != (camera, shown.revision));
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
            camera,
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
        if !is_done {
            return self.count_wait(renderer).map(|()| false);
        }
        self.is_drawing = false;
        // That a preview ends says too little about the full picture.
        if let Some((_, version)) = self.submitted.take().filter(|_| !self.is_preview()) {
            self.state.on_frame(version.revision);
        }
        Ok(true)
    }

    /// Waits are counted, and not read from a clock, which would run on while the program is suspended.
    fn count_wait(&mut self, renderer: &WindowRenderer) -> Result<()> {
        let limit = renderer.scene.limit();
        // Work that is ahead of this frame has a time limit of its own, and the better message.
        if self.older_build().is_none() && !renderer.gpu.device.is_compiling()? {
            self.held_up += POLL;
        }
        if self.held_up > limit {
            bail!(Stalled(limit));
        }
        Ok(())
    }

    /// Presents the picture, and decides when the next frame is due.
    fn end_frame(&mut self, renderer: &mut WindowRenderer) -> Result<Next> {
        let is_preview = self.is_preview();
        if let Some(time) = renderer.scene.take_gpu_time().filter(|_| !is_preview) {
            self.state.stopwatch.record(time);
            // The overlay was laid out before this time was known, so the last one takes another frame.
            self.is_frame_owed |=
                self.overlay.is_visible && !self.is_timing() && !self.is_animated();
        }
        self.update_viewer();
        // Shown, a screenshot would make the model jump from beside the panel and back.
        let is_only_for_screenshot = self.drawn.is_some_and(|key| {
            self.wants_screenshot && key.camera == self.camera() && key.camera.shift != self.shift()
        });
        let wipe = self.state.held.as_ref().map(|_| self.state.wipe);
        let overlay = self.overlay.layer(&mut renderer.presenter.overlay)?;
        let is_presented =
            is_only_for_screenshot || renderer.present(wipe, overlay, &mut self.timer)?;
        let started = self.timer.end_work();
        let next_question = self.inquire(renderer);
        if let PreviewUntil::FrameIsDone = self.preview_until {
            self.preview_until = PreviewUntil::Time(Instant::now() + SETTLING);
        }

        // Events may have come while the picture was on its way.
        let wanted = self
            .state
            .shown
            .as_ref()
            .map(|shown| (shown.revision, self.camera()));
        let is_outdated = self.drawn.map(|key| (key.revision, key.camera)) != wanted;
        let is_stale = renderer.presenter.is_stale() && !is_only_for_screenshot;
        let is_unfinished = is_outdated || !is_presented || is_stale;
        if is_unfinished {
            return Ok(Next::Draw);
        }
        if renderer.is_late() && !self.is_animated() {
            return Ok(Next::DrawAt(Instant::now() + POLL));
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
            .chain(next_question)
            .min()
            .map_or(Next::Wait, Next::DrawAt))
    }

    /// Keeps the image viewer up with the frames, as fast as slices can be read back.
    fn update_viewer(&mut self) {
        let Some((key, viewed)) = self.drawn.zip(self.state.viewed.as_ref()) else {
            self.viewed = None;
            return;
        };
        let is_current = self
            .viewed
            .iter()
            .any(|last| (last.0, &last.1) == (key, viewed));
        let wanted = (!is_current).then(|| (key, viewed.clone()));
        if wanted.is_some() && self.state.view_frame_image() {
            self.viewed = wanted;
        }
    }

    /// Has the worker answer the inspector's next question about the last picture. Gives the time
    /// to call again, if one has to wait.
    pub(super) fn inquire(&mut self, renderer: &WindowRenderer) -> Option<Instant> {
        let questions = match self.overlay.is_visible {
            true => self.panels.inspector.questions(),
            false => Vec::new(),
        };
        let (shown, worker) = self.state.shown.as_ref().zip(self.state.worker.as_ref())?;
        // A task would cancel a build, unless builds never end.
        let is_building = self.state.is_building && !shown.built.meshes_follow_clock;
        let is_current =
            |key: &FrameKey| key.revision == shown.revision && self.state.refusal.is_none();
        let quality = Quality::Full;
        let key = FrameKey {
            quality,
            ..self.drawn.filter(is_current).filter(|_| !is_building)?
        };
        if let Some(question) = self.inquiry.next(&questions, key) {
            let capture = Capture::new(&key.of(shown), &renderer.scene_state);
            worker.send(Task::Probe(question, capture.expect("it has been drawn")));
        }
        self.inquiry.next_time(key)
    }

    fn take_screenshot(&mut self, renderer: &mut WindowRenderer) {
        let picture = renderer.scene.read_back(&mut self.timer);
        let saved =
            picture.and_then(|picture| export::new_picture(&self.state.source.name(), picture));
        self.panels
            .announce(saved.map(|path| format!("saved {}", path.display())));
    }

    fn is_animated(&self) -> bool {
        let is_playing = self.state.follows_clock() && !self.state.clock.is_paused;
        is_playing || self.controls.travel.is_under_way()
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
