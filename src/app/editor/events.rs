//! What the editor does with each event of the window, the loader and the worker.

use anyhow::Result;
use winit::event::WindowEvent;

use super::Editor;
use crate::app::controls::Action;
use crate::app::edit::Edit;
use crate::app::event_loop::{Activity, Next};
use crate::app::overlay::EventResponse;
use crate::app::window_renderer::WindowRenderer;
use crate::gpu::{LoopCut, is_device_trouble};
use crate::live::Answer;
use crate::render::SceneState;
use crate::scene::SaveAs;

impl Activity for Editor {
    fn draw(&mut self) -> Result<Next> {
        let next = match self.state.recovery.is_waiting() {
            true => self.wait_for_reset(),
            false => self.draw_frame(),
        };
        match next {
            Err(error) if is_device_trouble(&error) && self.renderer.is_some() => {
                self.on_trouble(error)?
            }
            Err(error) if error.is::<LoopCut>() && self.frames_left.is_none() => {
                self.on_cut_loop(&error)?
            }
            next => return next,
        }
        Ok(Next::Draw)
    }

    fn on_event(&mut self, event: &WindowEvent) -> Result<Next> {
        if let WindowEvent::DroppedFile(path) = event {
            self.state.begin_gesture();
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
            Action::Move(by) => self.state.move_camera(by),
            Action::Point => {}
            Action::Click(pixel) => self.state.pick(self.camera(), self.size, pixel),
            Action::Trace(pixel) => self.trace(pixel),
            Action::View(index) => self.state.choose_numbered_view(index),
            Action::ResetView => self.state.reset_view(),
            Action::Pause => self.state.clock.is_paused ^= true,
            Action::Step => self.state.clock.step(),
            Action::Restart => self.state.clock.restart(),
            Action::Hold => self.toggle_hold(),
            Action::Undo => self.state.undo(),
            Action::Redo => self.state.redo(),
            Action::Save if self.state.source.has_own_manifest() => {
                self.apply(Edit::Save(SaveAs::Values, None))
            }
            Action::Save => self.show_saving(),
            Action::ToggleOverlay => self.overlay.is_visible ^= true,
            Action::Screenshot => self.wants_screenshot = true,
            Action::FullScreen => self
                .renderer
                .iter()
                .for_each(WindowRenderer::toggle_full_screen),
            Action::Quit => return Ok(self.close()),
        }
        self.commit();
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

    fn on_wake(&mut self) -> Result<Next> {
        // A load that only starts a build changes nothing on screen.
        let mut needs_frame = false;
        while let Ok(load) = self.state.live.loads.try_recv() {
            needs_frame |= load.scene.is_err() || self.state.problem.is_some();
            let loaded = self.state.on_load(load);
            self.fail_if_unattended(loaded)?;
        }
        while let Ok(answer) = self.state.answers.try_recv() {
            needs_frame = true;
            self.on_answer(answer)?;
        }
        if self.state.is_quitting && self.state.exports.is_empty() {
            return Ok(Next::Quit);
        }
        self.commit();
        Ok(if needs_frame {
            self.owe_frame()
        } else {
            Next::Wait
        })
    }
}

impl Editor {
    fn on_answer(&mut self, answer: Answer) -> Result<()> {
        match answer {
            Answer::Built(..) if self.state.recovery.is_waiting() => {}
            Answer::Built(number, built) => {
                let built = self.state.on_build(number, built);
                self.fail_if_unattended(built)?;
            }
            Answer::Slice(texels) => self.panels.images.slice_to_show = Some(texels),
            Answer::Viewed(texels) => {
                self.state.is_viewing = false;
                self.panels.images.slice_to_show = texels;
            }
            Answer::Probed(finding) => {
                if let Some(question) = self.inquiry.on_answer() {
                    (self.panels.inspector).on_answer(&question, finding.map(|it| *it));
                }
            }
            Answer::Picked(Ok(values)) => self.state.choices.values.extend(values),
            Answer::Picked(Err(error)) => self.panels.announce(Err(error)),
            Answer::Exported(outcome) => {
                self.state.exports.pop_front();
                self.panels.announce(outcome);
            }
            Answer::Halted(error) => {
                // A frame that nobody is waiting for has most likely finished.
                self.submitted.take_if(|_| !self.is_drawing);
                self.on_trouble(error)?;
            }
        }
        Ok(())
    }

    /// It asks at once, and not only when the next frame is done.
    fn trace(&mut self, pixel: [u32; 2]) {
        self.overlay.is_visible = true;
        self.panels.inspector.trace(pixel);
        if let Some(renderer) = self.renderer.take() {
            self.inquire(&renderer);
            self.renderer = Some(renderer);
        }
    }

    /// The held version goes on from a copy of the state. The wipe starts across the model.
    fn toggle_hold(&mut self) {
        self.state.toggle_hold();
        self.state.wipe = 0.5 + 0.5 * self.shift();
        if let Some(renderer) = &mut self.renderer {
            renderer.held_state = match self.state.held {
                Some(_) => renderer.scene_state.fork(),
                None => SceneState::default(),
            };
            renderer.held.forget_picture();
        }
    }

    /// With a number of frames to draw, nobody is there to mend the scene.
    fn fail_if_unattended(&self, outcome: Result<()>) -> Result<()> {
        let has_picture = self.state.shown.is_some() && !self.state.is_draft();
        outcome.or_else(|error| match self.frames_left {
            Some(_) if !has_picture => Err(error),
            _ => Ok(()),
        })
    }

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
        if matches!(event, WindowEvent::MouseInput { state, .. } if state.is_pressed()) {
            self.state.begin_gesture();
        }
        let response = self
            .overlay
            .on_event(&self.window, event, self.controls.pointer);
        if is_decisive && response.needs_frame {
            self.run_overlay();
        }
        response
    }

    fn owe_frame(&mut self) -> Next {
        self.is_frame_owed = true;
        Next::Draw
    }
}
