//! The editing window: it draws when something changes, and otherwise sleeps.

mod events;
mod frame;
mod frame_key;
mod inquiry;
mod title;
mod trouble;

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use winit::window::Window;

use super::controls::Controls;
use super::edit::Edit;
use super::event_loop::Display;
use super::overlay::{Overlay, Panels};
use super::playback::Playback;
use super::state::{EditorState, Opening, Version};
use super::window_renderer::{WindowChoices, WindowRenderer};
use crate::render::FrameTimer;
use crate::scene::Camera;
use frame_key::{FrameKey, PreviewUntil};
use inquiry::Inquiry;
use title::Title;

const GRAPHED_FRAMES: usize = 240;

impl Display {
    /// Opens the editing window. With `frames`, it draws that many without a pause, and closes.
    ///
    /// `prepare` is called once the driver has loaded, and its error opens no window.
    pub fn edit(
        self,
        prepare: impl FnOnce() -> Result<Opening>,
        choices: WindowChoices,
        frames: Option<u64>,
    ) -> Result<()> {
        let instance = choices.gpu.instance_for(&self);
        let (opening, instance) = (prepare()?, instance?);
        let mut state = EditorState::new(opening, self.waker())?;
        self.run(
            choices.attributes(&format!("vkmarble: {}", state.source.name())),
            |window| {
                let timer = FrameTimer::new(GRAPHED_FRAMES);
                let renderer = WindowRenderer::on(instance, window.clone(), &choices, &timer)?;
                state.start_worker(&renderer.gpu, renderer.picture)?;
                Ok(Editor {
                    state,
                    renderer: Some(renderer),
                    overlay: Overlay::new(&window, choices.shows_overlay),
                    panels: Panels::new(choices.gpu.log.clone()),
                    controls: Controls::default(),
                    playback: Playback::default(),
                    is_drawing: false,
                    is_frame_owed: false,
                    held_up: Duration::ZERO,
                    preview_until: PreviewUntil::Time(Instant::now()),
                    drawn: None,
                    viewed: None,
                    inquiry: Inquiry::default(),
                    submitted: None,
                    size: window.inner_size().into(),
                    wants_screenshot: false,
                    frames_left: frames,
                    title: Title::default(),
                    timer,
                    choices,
                    window,
                })
            },
        )
    }
}

struct Editor {
    /// `None` only during a frame, and while the device is being replaced.
    renderer: Option<WindowRenderer>,
    state: EditorState,
    overlay: Overlay,
    panels: Panels,
    controls: Controls,
    playback: Playback,
    timer: FrameTimer,
    /// A picture is on its way, and is presented once it is done.
    is_drawing: bool,
    /// Something has asked for a frame since the last one began. The redraw that it asked for may
    /// have gone to finishing that one.
    is_frame_owed: bool,
    /// How long this frame has waited for the GPU.
    held_up: Duration,
    preview_until: PreviewUntil,
    /// What the last picture shows.
    drawn: Option<FrameKey>,
    /// The frame that the image viewer was last given a slice of, and which slice.
    viewed: Option<(FrameKey, (String, u32))>,
    inquiry: Inquiry,
    /// The version that the last frame drew, and when, unless it is known to be done.
    submitted: Option<(Instant, Version)>,
    size: [u32; 2],
    wants_screenshot: bool,
    frames_left: Option<u64>,
    title: Title,
    choices: WindowChoices,
    window: Arc<Window>,
}

impl Editor {
    fn run_overlay(&mut self) {
        let mut edits = Vec::new();
        self.overlay.lay_out(&self.window, |ui| {
            edits.extend(self.panels.show(ui, &self.state, &self.timer.recorder))
        });
        edits.into_iter().for_each(|edit| self.apply(edit));
        self.commit();
    }

    /// Has the builder, the controls, the sound and the title follow the state.
    fn commit(&mut self) {
        self.state.commit();
        self.controls.is_keyboard_lent = self.state.reads_keyboard();
        let shown = self.state.shown.as_ref();
        let inputs = shown.map_or(&[][..], |shown| &shown.built.inputs);
        self.playback.follow(inputs, self.state.clock.reading());
        self.controls.shift = self.shift();
        self.update_title();
    }

    /// The camera for the next picture. A screenshot has no panel to make room for.
    fn camera(&self) -> Camera {
        let is_screenshot = self.wants_screenshot && !self.state.is_draft();
        Camera {
            shift: if is_screenshot { 0.0 } else { self.shift() },
            ..self.state.camera
        }
    }

    /// What puts the model in the middle of the room beside the panel, in whole pixels.
    fn shift(&self) -> f32 {
        let mut versions = self.state.shown.iter().chain(&self.state.held);
        if !self.overlay.is_visible || !versions.all(|it| it.built.scene.can_shift()) {
            return 0.0;
        }
        let half_width = 0.5 * self.size[0].max(1) as f32;
        (self.panels.shift * half_width).round() / half_width
    }

    fn apply(&mut self, edit: Edit) {
        let Some(saved) = self.state.apply(edit) else {
            return;
        };
        if saved.is_err() {
            self.show_saving();
        }
        self.panels.saving.announce(saved);
    }

    /// The user has to name a folder, or to read why a save failed.
    fn show_saving(&mut self) {
        self.overlay.is_visible = true;
        self.panels.saving.wishes_to_open = true;
    }
}
