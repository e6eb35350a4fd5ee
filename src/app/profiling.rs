//! The window of `vkmarble profile`, which draws a trial's frames as fast as it can.

use anyhow::{Result, bail};
use winit::event::WindowEvent;

use super::controls::{Action, Controls};
use super::host::{Activity, Display, Next};
use super::overlay::{self, Overlay};
use super::screen::{Screen, WindowChoices};
use crate::gpu::PresentMode;
use crate::render::{Gpu, Meter, Trial};

/// A trial that has run.
pub struct Finished {
    pub trial: Trial,
    pub gpu: Gpu,
    pub size: [u32; 2],
    /// `None` if there was no window.
    pub present_mode: Option<PresentMode>,
    /// GPU bytes in use, and reserved, during the run.
    pub memory: (u64, u64),
}

impl Display {
    /// Runs the trial that `prepare` makes for the window's device.
    pub fn profile(
        self,
        choices: &WindowChoices,
        meter: &mut Meter,
        prepare: impl FnOnce(&Gpu) -> Result<Trial>,
    ) -> Result<Finished> {
        let mut finished = None;
        self.run(
            choices
                .attributes("vkmarble: profiling")
                .with_resizable(false),
            |window| {
                let (overlay, screen) = (
                    Overlay::new(&window, choices.shows_overlay),
                    Screen::new(window, choices, meter)?,
                );
                let trial = Some(prepare(&screen.gpu)?);
                Ok(Profiling {
                    screen,
                    overlay,
                    controls: Controls::default(),
                    trial,
                    meter,
                    finished: &mut finished,
                })
            },
        )?;
        let Some(finished) = finished else {
            bail!("the window was closed before the last frame")
        };
        Ok(finished)
    }
}

struct Profiling<'a> {
    screen: Screen,
    overlay: Overlay,
    controls: Controls,
    trial: Option<Trial>,
    meter: &'a mut Meter,
    finished: &'a mut Option<Finished>,
}

impl Activity for Profiling<'_> {
    fn draw(&mut self) -> Result<Next> {
        let Self {
            screen,
            overlay,
            meter,
            ..
        } = self;
        let (Some(size), Some(trial)) = (screen.fit()?, &mut self.trial) else {
            return Ok(Next::Wait);
        };
        let Some(shot) = trial.next_shot(size, meter) else {
            screen.renderer.finish(meter)?;
            screen.presenter.finish(meter)?;
            let (gpu, present_mode) = (screen.gpu.clone(), Some(screen.presenter.mode));
            *self.finished = self.trial.take().map(|trial| Finished {
                memory: gpu.device.memory(),
                trial,
                gpu,
                size,
                present_mode,
            });
            return Ok(Next::Quit);
        };
        overlay.lay_out(&screen.window, |ui| {
            overlay::graphs_alone(ui, &meter.recorder)
        });
        screen.renderer.draw(&shot, meter)?;
        // A software driver would do this waiting inside the present, with no time limit.
        if screen.gpu.device.is_software() {
            screen.renderer.finish(meter)?;
        }
        let layer = overlay.layer(&mut screen.presenter.painter)?;
        screen.present(None, layer, meter)?;
        meter.end_work();
        Ok(Next::Draw)
    }

    fn hear(&mut self, event: &WindowEvent) -> Result<Next> {
        self.screen.hear(event);
        self.overlay
            .hear(&self.screen.window, event, self.controls.pointer);
        Ok(match self.controls.hear(event, [1; 2], false) {
            Some(Action::Quit) => Next::Quit,
            _ => Next::Draw,
        })
    }
}
