//! The editing window: it draws when something changes, and otherwise sleeps.

mod frame;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::event::WindowEvent;
use winit::window::Window;

use super::controls::{Action, Controls};
use super::event_loop::{Activity, Display, Next};
use super::overlay::{EventResponse, Overlay, Panels};
use super::state::{EditorState, Opening, Version};
use super::window_renderer::{WindowChoices, WindowRenderer};
use crate::gpu::{is_device_lost, is_device_trouble};
use crate::live::Update;
use crate::render::{Builder, FrameTimer};
use frame::{FrameKey, Phase, PreviewUntil};

const GRAPHED_FRAMES: usize = 240;

impl Display {
    /// Opens the editing window. With `frames`, it draws that many without a pause, and closes.
    pub fn edit(self, opening: Opening, choices: WindowChoices, frames: Option<u64>) -> Result<()> {
        let proxy = self.proxy();
        self.run(
            choices.attributes(&format!("vkmarble: {}", opening.source.name())),
            |window| {
                let timer = FrameTimer::new(GRAPHED_FRAMES);
                let renderer = WindowRenderer::new(window.clone(), &choices, &timer)?;
                // The loop is gone only if the program is ending.
                let notify = move |update| drop(proxy.send_event(update));
                Ok(Editor {
                    state: EditorState::new(
                        opening,
                        Builder::with_previews(&renderer.gpu)?,
                        notify,
                    )?,
                    renderer: Some(renderer),
                    overlay: Overlay::new(&window, choices.shows_overlay),
                    panels: Panels::new(choices.gpu.log.clone()),
                    controls: Controls::default(),
                    phase: Phase::Idle,
                    is_frame_owed: false,
                    held_up: Duration::ZERO,
                    preview_until: PreviewUntil::Time(Instant::now()),
                    drawn: None,
                    submitted: None,
                    size: window.inner_size().into(),
                    wants_screenshot: false,
                    frames_left: frames,
                    title: String::new(),
                    timer,
                    choices,
                    window,
                })
            },
        )
    }
}

struct Editor {
    /// `None` only while a lost device is being replaced.
    renderer: Option<WindowRenderer>,
    state: EditorState,
    overlay: Overlay,
    panels: Panels,
    controls: Controls,
    timer: FrameTimer,
    phase: Phase,
    /// Something has asked for a frame since the last one began. The redraw that it asked for may
    /// have gone to finishing that one.
    is_frame_owed: bool,
    /// How long this frame has waited for the GPU.
    held_up: Duration,
    preview_until: PreviewUntil,
    /// What the last picture shows.
    drawn: Option<FrameKey>,
    /// The version that the last frame drew, if it drew one. It gets the blame for a hang.
    submitted: Option<Version>,
    size: [u32; 2],
    wants_screenshot: bool,
    frames_left: Option<u64>,
    title: String,
    choices: WindowChoices,
    window: Arc<Window>,
}

impl Activity for Editor {
    fn draw(&mut self) -> Result<Next> {
        let Some(mut renderer) = self.renderer.take() else {
            return Ok(Next::Wait);
        };
        let outcome = self.advance(&mut renderer);
        self.renderer = Some(renderer);
        outcome.or_else(|error| {
            if !is_device_trouble(&error) || self.frames_left.is_some() {
                return Err(error);
            }
            let suspect = self.submitted.take();
            let builder = self.recover(&error)?;
            self.state.fall_back_from_frame(error, suspect, builder);
            self.update_title();
            Ok(Next::Draw)
        })
    }

    fn on_event(&mut self, event: &WindowEvent) -> Result<Next> {
        if let WindowEvent::DroppedFile(path) = event {
            self.state.open_dropped(path);
            return Ok(self.owe_frame());
        }
        let mut needs_frame = self
            .renderer
            .as_mut()
            .is_some_and(|renderer| renderer.on_event(event));
        let response = self.notify_overlay(event);
        needs_frame |= response.needs_frame;
        let Some(action) = self.controls.on_event(event, self.size, response.is_taken) else {
            return Ok(if needs_frame {
                self.owe_frame()
            } else {
                Next::Wait
            });
        };
        match action {
            Action::Turn(by) => self.state.turn(by),
            Action::Zoom(notches) => self.state.zoom(notches),
            Action::Point => {}
            Action::Click(pixel) => self.state.pick(self.size, pixel),
            Action::View(index) => self.state.choose_view(index),
            Action::ResetView => self.state.reset_view(),
            Action::Pause => self.state.clock.is_paused ^= true,
            Action::Hold => self.state.toggle_hold(),
            Action::Save => {
                self.overlay.is_visible |= self.panels.saving.save_values(&mut self.state)
            }
            Action::ToggleOverlay => self.overlay.is_visible ^= true,
            Action::Screenshot => self.wants_screenshot = true,
            Action::FullScreen => self
                .renderer
                .iter()
                .for_each(WindowRenderer::toggle_full_screen),
            Action::Quit => return Ok(self.close()),
        }
        self.state.keep_choices();
        Ok(self.owe_frame())
    }

    /// The first request waits for the exports, and a second cancels them.
    fn close(&mut self) -> Next {
        if self.state.exports.is_empty() || self.state.is_quitting {
            return Next::Quit;
        }
        say!("the window closes when the export is done. Escape cancels it");
        self.state.is_quitting = true;
        self.overlay.is_visible = true;
        self.owe_frame()
    }

    fn update(&mut self, update: Update) -> Result<Next> {
        match update {
            // With a number of frames to draw, nobody is there to mend the scene.
            Update::LoadFailed(error) | Update::RequestFailed(error)
                if self.frames_left.is_some()
                    && (self.state.shown.is_none() || self.state.is_draft()) =>
            {
                return Err(error);
            }
            Update::Halted(halt) if self.frames_left.is_some() => return Err(halt.error),
            // If a frame met the same trouble first, the device has been replaced already.
            Update::Halted(halt) if Arc::ptr_eq(&halt.device, &self.state.device) => {
                let builder = self.recover(&halt.error)?;
                self.state.fall_back_from_build(halt, builder);
            }
            update => self
                .state
                .update(update)
                .into_iter()
                .for_each(|outcome| self.panels.announce(outcome)),
        }
        if self.state.is_quitting && self.state.exports.is_empty() {
            return Ok(Next::Quit);
        }
        self.update_title();
        Ok(self.owe_frame())
    }
}

impl Editor {
    /// egui acts on a batch of events as one, where the pointer is at the end. After a slow frame, a
    /// slider that was let go would follow the pointer on, and a key would overtake the click before
    /// it. So each button and key gets a run of its own, at once.
    fn notify_overlay(&mut self, event: &WindowEvent) -> EventResponse {
        let is_decisive = matches!(
            event,
            WindowEvent::MouseInput { .. } | WindowEvent::KeyboardInput { .. }
        );
        if is_decisive {
            self.run_overlay();
        }
        let response = self
            .overlay
            .on_event(&self.window, event, self.controls.pointer);
        if is_decisive && response.needs_frame {
            self.run_overlay();
        }
        response
    }

    fn run_overlay(&mut self) {
        self.overlay.lay_out(&self.window, |ui| {
            self.panels.show(ui, &mut self.state, &self.timer.recorder)
        });
        self.state.commit();
    }

    fn owe_frame(&mut self) -> Next {
        self.is_frame_owed = true;
        Next::Draw
    }

    /// Survives a shader that never ends, whether we gave up on it or the driver did. Gives a builder
    /// if that takes a new device.
    fn recover(&mut self, error: &anyhow::Error) -> Result<Option<Builder>> {
        (self.drawn, self.submitted, self.held_up) = (None, None, Duration::ZERO);
        if !is_device_lost(error) {
            // A real driver resets a stuck GPU in time. A software one never does, but can be left to it.
            if self.state.device.driver.resets_hangs {
                self.phase = Phase::Stuck;
                return Ok(None);
            }
            self.state.device.abandon();
        }
        // The window can have only one surface, so the old one goes first.
        self.renderer = None;
        let renderer = WindowRenderer::new(self.window.clone(), &self.choices, &self.timer)?;
        let builder = Builder::with_previews(&renderer.gpu)?;
        (self.renderer, self.phase) = (Some(renderer), Phase::Idle);
        self.overlay.forget_uploads();
        Ok(Some(builder))
    }

    /// The title tells of a problem even when the overlay is hidden or cannot be drawn.
    fn update_title(&mut self) {
        let trouble = match (self.phase, &self.state.problem) {
            (Phase::Stuck, _) => " (error: waiting for the GPU to finish or be reset)",
            (_, Some(_)) => " (error: see the terminal)",
            (_, None) => "",
        };
        let title = format!("vkmarble: {}{trouble}", self.state.source.name());
        if title != self.title {
            self.window.set_title(&title);
            self.title = title;
        }
    }
}
