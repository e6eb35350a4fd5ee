//! Telling [`Recovery`](crate::app::recovery::Recovery) of the GPU's troubles, and doing what it says.

use std::thread;
use std::time::Duration;

use anyhow::{Context, Error, Result};

use super::Editor;
use crate::app::recovery::{Action, Event};
use crate::app::window_renderer::WindowRenderer;
use crate::gpu::{NoNewDevice, is_device_lost};
use crate::live::Configuration;

/// A driver may refuse a new device while its reset is going on.
const ATTEMPTS: u32 = 10;
const BETWEEN_ATTEMPTS: Duration = Duration::from_millis(500);

impl Editor {
    /// The device is stuck or lost.
    pub(super) fn on_trouble(&mut self, mut error: Error) -> Result<()> {
        // With a number of frames to draw, nobody is there to mend the scene.
        if self.frames_left.is_some() {
            return Err(error);
        }
        let is_lost = is_device_lost(&error);
        let suspect = match (self.older_build(), &self.submitted) {
            (Some(configuration), _) => configuration,
            (None, Some((_, version))) => {
                error = error.context(version.built.failure());
                Some(version.configuration())
            }
            (None, None) => None,
        };
        let driver_resets = self
            .renderer
            .iter()
            .any(|it| it.gpu.device.driver.resets_hangs);
        let event = match is_lost {
            true => Event::Lost { suspect },
            false => Event::Hung {
                suspect,
                driver_resets,
            },
        };
        self.recover(event, &error)
    }

    /// The driver broke off a loop, so the picture that it has just finished must not be shown.
    pub(super) fn on_cut_loop(&mut self, error: &Error) -> Result<()> {
        let suspect = self
            .submitted
            .take()
            .map(|(_, version)| version.configuration());
        self.drawn = None;
        self.is_drawing = false;
        self.recover(Event::Spoiled { suspect }, error)
    }

    /// What the worker is doing, if it began before the frame that is on its way.
    pub(super) fn older_build(&self) -> Option<Option<Configuration>> {
        let (began, configuration) = self.state.worker.as_ref()?.running()?;
        let is_older = self
            .submitted
            .iter()
            .all(|(submitted, _)| began < *submitted);
        is_older.then_some(configuration)
    }

    pub(super) fn recover(&mut self, event: Event<Configuration>, error: &Error) -> Result<()> {
        for action in self.state.recovery.on(event) {
            match action {
                Action::Report => self.state.complain(error, true),
                Action::GoBack { from, to } => self.state.go_back(error, &from, to.as_ref()),
                Action::Abandon => self.renderer.iter().for_each(|it| it.gpu.device.abandon()),
                Action::Replace => self.replace_device()?,
            }
        }
        self.state.commit();
        self.update_title();
        Ok(())
    }

    /// All that holds the old device goes first, since some drivers make no new one beside it.
    fn replace_device(&mut self) -> Result<()> {
        for outcome in self.state.stop_worker() {
            self.panels.announce(outcome);
        }
        self.submitted = None;
        if let Some(renderer) = self.renderer.take() {
            renderer.gpu.device.release_stranded();
        }
        self.drawn = None;
        self.is_drawing = false;
        self.held_up = Duration::ZERO;
        self.inquiry = Default::default();
        self.overlay.forget_uploads();

        let open = || WindowRenderer::new(self.window.clone(), &self.choices, &self.timer);
        let mut renderer = open();
        for _ in 1..ATTEMPTS {
            if renderer.is_err() {
                thread::sleep(BETWEEN_ATTEMPTS);
                renderer = open();
            }
        }
        let renderer = self.renderer.insert(renderer.context(NoNewDevice)?);
        self.state.start_worker(&renderer.gpu, renderer.picture)
    }
}
