//! Showing finished pictures in a window, under the overlay.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};

use super::overlay::{OverlayMesh, OverlayRenderer};
use crate::gpu::{
    Acquired, Attachment, Image, Label, PresentMode, Rect, Resource, Semaphore, Start, Surface,
    Swapchain,
};
use crate::profile::Wait;
use crate::render::context::Gpu;
use crate::render::submissions::{IN_FLIGHT, Submissions};
use crate::render::timer::FrameTimer;

/// A covered window may never get an image, and must still hear its events.
const ACQUIRE_LIMIT: Duration = Duration::from_millis(100);

const EMPTY_WINDOW: [f32; 4] = [0.1, 0.1, 0.1, 1.0];

/// A window's swapchain, with the frames that copy pictures to it.
pub struct Presenter {
    // In the order to drop them: the swapchain waits for all that uses the semaphores.
    frames: Submissions,
    swapchain: Option<Swapchain>,
    /// One for each frame in flight, the oldest first.
    acquired: [Arc<Semaphore>; IN_FLIGHT],
    pub overlay: OverlayRenderer,
    pub mode: PresentMode,
    window_size: [u32; 2],
    surface: Arc<Surface>,
    gpu: Gpu,
    label: Label,
}

impl Presenter {
    /// Uses the first of `modes` that the window has.
    pub fn new(
        gpu: &Gpu,
        surface: &Arc<Surface>,
        modes: &[PresentMode],
        timer: &FrameTimer,
    ) -> Result<Self> {
        let offered = PresentMode::offered(&gpu.device, surface)?;
        let names: Vec<String> = offered.iter().map(PresentMode::to_string).collect();
        let modes: Vec<_> = modes.iter().filter(|mode| offered.contains(mode)).collect();
        ensure!(
            !modes.is_empty(),
            "this window does not have that present mode: it has {}",
            names.join(", ")
        );
        let semaphore =
            |index: usize| Semaphore::new(&gpu.device, &format!("window image acquired {index}"));
        Ok(Self {
            frames: Submissions::new(gpu, "present", timer)?,
            swapchain: None,
            acquired: [semaphore(0)?, semaphore(1)?],
            overlay: OverlayRenderer::new(gpu, surface.format(&gpu.device.adapter)?),
            mode: *modes[0],
            window_size: [0; 2],
            surface: surface.clone(),
            gpu: gpu.clone(),
            label: Label::new("present"),
        })
    }

    /// Follows the window's size, and gives the size to draw at, or `None` while it has no area.
    pub fn fit(&mut self, window_size: [u32; 2]) -> Result<Option<[u32; 2]>> {
        if window_size != self.window_size || self.is_stale() {
            self.window_size = window_size;
            self.swapchain = Swapchain::new(
                &self.gpu.device,
                &self.surface,
                window_size,
                self.mode,
                self.swapchain.take(),
            )?;
        }
        Ok(self
            .swapchain
            .as_ref()
            .map(|swapchain| [0, 1].map(|axis| swapchain.desc().size[axis])))
    }

    /// Whether the window has changed under the swapchain.
    pub fn is_stale(&self) -> bool {
        self.swapchain
            .as_ref()
            .is_none_or(|swapchain| swapchain.is_stale)
    }

    /// Shows these parts of pictures, and `overlay` over them. `false` means: try again later.
    pub fn present(
        &mut self,
        pictures: &[(&Arc<Image>, Rect)],
        overlay: Option<&OverlayMesh>,
        timer: &mut FrameTimer,
        before_present: impl FnOnce(),
    ) -> Result<bool> {
        let Some(swapchain) = &mut self.swapchain else {
            return Ok(false);
        };
        let limit = self.gpu.limit(swapchain.desc().texel_count());
        // The oldest semaphore is free once the frame that waited for it is done.
        self.frames.make_room(timer, limit)?;
        let Acquired::Image(slot) = timer.waiting(Wait::Acquire, || {
            swapchain.acquire(&self.acquired[0], ACQUIRE_LIMIT)
        })?
        else {
            return Ok(false);
        };
        self.acquired.rotate_left(1);

        let mut recording = self.frames.begin(timer, limit)?;
        let overlay = overlay
            .map(|layer| self.overlay.prepare(layer, &mut recording))
            .transpose()?
            .flatten();
        recording.reserve_spans(1);
        recording.labelled(&self.label, |recording| {
            // A picture that could not be drawn at the window's new size leaves a margin.
            if pictures
                .iter()
                .any(|(it, _)| it.size() != slot.image.size())
            {
                recording.clear(&Resource::Image(slot.image.clone()));
            }
            for (picture, area) in pictures {
                recording.copy_picture(picture, &slot.image, *area);
            }
            if overlay.is_some() || pictures.is_empty() {
                let window = Attachment {
                    image: slot.image.clone(),
                    multisampled: None,
                    start: if pictures.is_empty() {
                        Start::Cleared(EMPTY_WINDOW)
                    } else {
                        Start::Kept
                    },
                    takes_srgb: false,
                };
                let uses = overlay.iter().flat_map(|overlay| overlay.uses());
                recording.render(&[window], uses, |pass| {
                    if let Some(overlay) = &overlay {
                        overlay.paint(pass, slot.image.size());
                    }
                });
            }
        });
        recording.submit_between(&self.acquired[IN_FLIGHT - 1], &slot.drawn)?;
        before_present();
        timer.waiting(Wait::Present, || swapchain.present(slot))?;
        Ok(true)
    }

    /// Waits up to `limit` for the older frame in flight, and says whether it is done.
    pub fn has_room(&mut self, timer: &mut FrameTimer, limit: Duration) -> Result<bool> {
        self.frames.has_room(timer, limit)
    }

    /// Waits for the frames in flight.
    pub fn finish(&mut self, timer: &mut FrameTimer) -> Result<()> {
        self.frames.finish(timer, self.gpu.timeout)
    }
}
