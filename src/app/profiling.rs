//! The window of `vkmarble profile`, which draws a run's frames as fast as it can.

use anyhow::{Result, bail};
use winit::event::WindowEvent;

use super::controls::{Action, Controls};
use super::event_loop::{Activity, Display, Next};
use super::overlay::{self, Overlay};
use super::window_renderer::{WindowChoices, WindowRenderer};
use crate::gpu::PresentMode;
use crate::render::{FrameTimer, Gpu, PictureSpec, ProfileRun};

/// A profiling run that has ended.
pub struct Finished {
    pub run: ProfileRun,
    pub gpu: Gpu,
    pub size: [u32; 2],
    /// `None` if there was no window.
    pub present_mode: Option<PresentMode>,
    /// GPU bytes in use, and reserved, during the run.
    pub memory: (u64, u64),
}

impl Display {
    /// Draws the run that `prepare` makes for the window's device.
    pub fn profile(
        self,
        choices: &WindowChoices,
        timer: &mut FrameTimer,
        prepare: impl FnOnce(&Gpu, PictureSpec) -> Result<ProfileRun>,
    ) -> Result<Finished> {
        let mut finished = None;
        self.run(
            choices
                .attributes("vkmarble: profiling")
                .with_resizable(false),
            |window| {
                let (overlay, renderer) = (
                    Overlay::new(&window, choices.shows_overlay),
                    WindowRenderer::new(window, choices, timer)?,
                );
                let run = Some(prepare(&renderer.gpu, renderer.picture)?);
                Ok(Profiling {
                    renderer,
                    overlay,
                    controls: Controls::default(),
                    run,
                    timer,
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
    renderer: WindowRenderer,
    overlay: Overlay,
    controls: Controls,
    run: Option<ProfileRun>,
    timer: &'a mut FrameTimer,
    finished: &'a mut Option<Finished>,
}

impl Activity for Profiling<'_> {
    fn draw(&mut self) -> Result<Next> {
        let Self {
            renderer,
            overlay,
            timer,
            ..
        } = self;
        let (Some(size), Some(run)) = (renderer.fit()?, &mut self.run) else {
            return Ok(Next::Wait);
        };
        if !run.draw_next(&mut renderer.scene, size, timer)? {
            renderer.presenter.finish(timer)?;
            let (gpu, present_mode) = (renderer.gpu.clone(), Some(renderer.presenter.mode));
            *self.finished = self.run.take().map(|run| Finished {
                memory: gpu.device.memory(),
                run,
                gpu,
                size,
                present_mode,
            });
            return Ok(Next::Quit);
        }
        overlay.lay_out(&renderer.window, |ui| {
            overlay::graphs_alone(ui, &timer.recorder)
        });
        // A software driver would do this waiting inside the present, with no time limit.
        if renderer.gpu.device.driver.blocks_on_queue {
            renderer.scene.finish(timer)?;
        }
        let layer = overlay.layer(&mut renderer.presenter.overlay)?;
        renderer.present(None, layer, timer)?;
        timer.end_work();
        Ok(Next::Draw)
    }

    fn on_event(&mut self, event: &WindowEvent) -> Result<Next> {
        self.renderer.on_event(event);
        self.overlay
            .on_event(&self.renderer.window, event, self.controls.pointer);
        Ok(match self.controls.on_event(event, [1; 2], false) {
            Some(Action::Quit) => Next::Quit,
            _ => Next::Draw,
        })
    }
}
