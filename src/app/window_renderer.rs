//! A window with its device: where pictures are drawn, and then shown.

use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use winit::dpi::{LogicalSize, PhysicalSize, Size};
use winit::event::WindowEvent;
use winit::window::{Fullscreen, Window, WindowAttributes};

use crate::gpu::{Commands, Instance, PresentMode, Rect};
use crate::render::{
    DEFAULT_SIZE, FrameTimer, Gpu, GpuChoices, OverlayMesh, PictureSpec, Presenter, Renderer,
    SceneState,
};
use crate::texels::Format;

/// What the user asks of the window.
#[derive(Clone)]
pub struct WindowChoices {
    pub gpu: GpuChoices,
    pub picture: PictureSpec,
    /// In pixels. The default grows with the display's scale.
    pub size: Option<[u32; 2]>,
    /// The first that the window has is used.
    pub present_modes: Vec<PresentMode>,
    pub shows_overlay: bool,
}

impl WindowChoices {
    pub(super) fn attributes(&self, title: &str) -> WindowAttributes {
        let size: Size = match self.size {
            Some(pixels) => PhysicalSize::<u32>::from(pixels).into(),
            None => LogicalSize::<u32>::from(DEFAULT_SIZE).into(),
        };
        Window::default_attributes()
            .with_title(title)
            .with_inner_size(size)
    }
}

pub(super) struct WindowRenderer {
    pub scene: Renderer,
    pub scene_state: SceneState,
    /// For the version that the wipe compares with.
    pub held: Renderer,
    pub held_state: SceneState,
    pub presenter: Presenter,
    probe: Commands,
    pub gpu: Gpu,
    pub picture: PictureSpec,
    pub window: Arc<Window>,
    /// Kept from events, because asking the window system takes a round trip.
    window_size: [u32; 2],
    is_covered: bool,
    is_focused: bool,
}

impl WindowRenderer {
    pub fn new(window: Arc<Window>, choices: &WindowChoices, timer: &FrameTimer) -> Result<Self> {
        Self::on(choices.gpu.instance_for(&window)?, window, choices, timer)
    }

    /// The same, with an instance that was made ahead.
    pub fn on(
        instance: Arc<Instance>,
        window: Arc<Window>,
        choices: &WindowChoices,
        timer: &FrameTimer,
    ) -> Result<Self> {
        let (gpu, surface) = choices.gpu.open_for(instance, window.clone())?;
        let mut picture = choices.picture;
        // With the channels in the same order, a picture reaches the window by a plain copy.
        if surface.format(&gpu.device.adapter)?.is_bgra() {
            picture.format = Format::SrgbBgra;
        }
        Ok(Self {
            picture,
            scene_state: SceneState::default(),
            held_state: SceneState::default(),
            scene: Renderer::new(&gpu, "scene", timer)?,
            held: Renderer::new(&gpu, "held scene", &FrameTimer::off())?,
            presenter: Presenter::new(&gpu, &surface, &choices.present_modes, timer)?,
            probe: Commands::new(&gpu.device, "probe")?,
            gpu,
            window_size: window.inner_size().into(),
            window,
            is_covered: false,
            is_focused: false,
        })
    }

    /// Follows the window's state, and says whether it needs drawing again.
    pub fn on_event(&mut self, event: &WindowEvent) -> bool {
        match *event {
            WindowEvent::Resized(size) => self.window_size = size.into(),
            WindowEvent::ScaleFactorChanged { .. } => {
                self.window_size = self.window.inner_size().into()
            }
            WindowEvent::Occluded(is_covered) => self.is_covered = is_covered,
            WindowEvent::Focused(is_focused) => self.is_focused = is_focused,
            _ => return false,
        }
        true
    }

    /// Whether a picture shows an earlier frame of a video than it should.
    pub fn is_late(&self) -> bool {
        self.scene.is_late() || self.held.is_late()
    }

    /// Whether nobody could see a frame.
    pub fn is_hidden(&self) -> bool {
        // X11 has no event for minimising, but a minimised window never has the focus.
        self.is_covered || (!self.is_focused && self.window.is_minimized() == Some(true))
    }

    /// Whether a frame can begin without the risk of blocking. It waits up to `limit` for that.
    pub fn is_ready(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<bool> {
        match self.gpu.device.driver.blocks_on_queue {
            true => self.is_drained(limit),
            false => self.presenter.has_room(timer, limit),
        }
    }

    /// Whether the GPU has finished all that it was given. It waits up to `limit` for that.
    pub fn is_drained(&mut self, limit: Duration) -> Result<bool> {
        self.probe.is_queue_clear(limit)
    }

    /// The size to draw at, or `None` while the window has no area.
    pub fn fit(&mut self) -> Result<Option<[u32; 2]>> {
        self.presenter.fit(self.window_size)
    }

    /// Shows the last picture drawn, with the held one on the left of `wipe`, a share of the
    /// width. `false` means: try again later.
    pub fn present(
        &mut self,
        wipe: Option<f32>,
        overlay: Option<&OverlayMesh>,
        timer: &mut FrameTimer,
    ) -> Result<bool> {
        // On Wayland this holds back the next draw until the compositor wants one. Otherwise, a
        // covered window would block in its next present for as long as it stays covered.
        let is_paced = self.has_vsync();
        let before_present = || {
            if is_paced {
                self.window.pre_present_notify();
            }
        };
        let Some(picture) = self.scene.picture() else {
            return self.presenter.present(&[], overlay, timer, before_present);
        };
        let [width, height] = picture.size();
        let held = self.held.picture().unwrap_or(picture);
        let split = (wipe.unwrap_or(0.0) * width as f32).round() as u32;
        let parts = [
            (held, Rect::of_size([split, height])),
            (
                picture,
                Rect {
                    min: [split, 0],
                    max: [width, height],
                },
            ),
        ];
        self.presenter
            .present(&parts, overlay, timer, before_present)
    }

    /// The least time between the frames of an animation. A software driver's vsync does not wait.
    pub fn frame_interval(&self) -> Duration {
        const ONE_REFRESH: Duration = Duration::from_micros(16_667);
        if self.has_vsync() && !self.gpu.device.driver.waits_for_vsync {
            ONE_REFRESH
        } else {
            Duration::ZERO
        }
    }

    pub fn toggle_full_screen(&self) {
        self.window.set_fullscreen(
            self.window
                .fullscreen()
                .xor(Some(Fullscreen::Borderless(None))),
        );
    }

    fn has_vsync(&self) -> bool {
        matches!(
            self.presenter.mode,
            PresentMode::Fifo | PresentMode::FifoRelaxed
        )
    }
}
