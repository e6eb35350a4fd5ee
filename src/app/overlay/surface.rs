//! Between egui and the rest: events go in, and triangles and textures come out.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use egui::epaint::{ImageDelta, Primitive};
use egui::{ClippedPrimitive, ColorImage, ImageData, TextureId, Ui, ViewportId};
use glam::Vec2;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::keyboard::{Key, NamedKey};
use winit::window::Window;

use crate::gpu::Rect;
use crate::render::{Batch, OverlayMesh, OverlayRenderer, OverlayVertex};

/// Every Vulkan device takes images this large.
const MAX_TEXTURE_SIDE: usize = 4096;

pub struct Overlay {
    pub is_visible: bool,
    input: egui_winit::State,
    layer: OverlayMesh,
    /// egui sends patches, and the renderer takes whole textures.
    textures: HashMap<u64, Texture>,
    next_frame: Option<Instant>,
    is_command_down: bool,
}

struct Texture {
    image: Arc<ColorImage>,
    is_uploaded: bool,
}

/// What the overlay makes of an event.
#[derive(Default)]
pub struct EventResponse {
    pub is_taken: bool,
    pub needs_frame: bool,
}

impl Overlay {
    pub fn new(window: &Window, is_visible: bool) -> Self {
        let context = egui::Context::default();
        context.set_theme(egui::Theme::Dark);
        context.options_mut(|options| {
            options.zoom_with_keyboard = false;
            // A slow driver can keep us from hearing of the release for seconds.
            options.input_options.max_click_duration = f64::INFINITY;
        });
        context.global_style_mut(|style| {
            // Each frame of an animation would be a frame of the window.
            style.animation_time = 0.0;
            style.visuals.text_cursor.blink = false;
            style.visuals.window_shadow = egui::Shadow::NONE;
            style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(200);
            style.interaction.selectable_labels = false;
        });
        let scale = Some(window.scale_factor() as f32);
        let input = egui_winit::State::new(
            context,
            ViewportId::ROOT,
            window,
            scale,
            None,
            Some(MAX_TEXTURE_SIDE),
        );
        Self {
            is_visible,
            input,
            layer: OverlayMesh::default(),
            textures: HashMap::new(),
            next_frame: None,
            is_command_down: false,
        }
    }

    /// `pointer` is in pixels.
    pub fn on_event(
        &mut self,
        window: &Window,
        event: &WindowEvent,
        pointer: Vec2,
    ) -> EventResponse {
        if let WindowEvent::ModifiersChanged(modifiers) = event {
            self.is_command_down = modifiers.state().control_key() || modifiers.state().super_key();
        }
        let context = self.input.egui_ctx();
        let is_taken = match event {
            // A control that is hidden during a drag must still be let go.
            WindowEvent::MouseInput {
                state: ElementState::Released,
                ..
            } if !self.is_visible && context.input(|input| input.pointer.any_down()) => false,
            // Without the focus, a text field that is shown later would have no caret.
            WindowEvent::Focused(_) => false,
            _ if !self.is_visible => return EventResponse::default(),
            // egui would redraw without pause until it heard of the drop, which is not its to take.
            WindowEvent::HoveredFile(_) => return EventResponse::default(),
            WindowEvent::KeyboardInput { event, .. } if context.text_edit_focused() => {
                !self.is_global(event)
            }
            // These are ours, and egui would move or press its focused control as well.
            WindowEvent::KeyboardInput { event, .. } if event.logical_key != NamedKey::Escape => {
                return EventResponse::default();
            }
            WindowEvent::KeyboardInput { .. } => context.any_popup_open(),
            _ => {
                let point = egui::pos2(pointer.x, pointer.y) / context.pixels_per_point();
                context
                    .layer_id_at(point)
                    .is_some_and(|layer| layer.order != egui::Order::Background)
            }
        };
        EventResponse {
            is_taken,
            needs_frame: self.input.on_window_event(window, event).repaint,
        }
    }

    /// Whether a key keeps its meaning while text is being typed.
    fn is_global(&self, event: &KeyEvent) -> bool {
        let is_save =
            self.is_command_down && matches!(event.logical_key.as_ref(), Key::Character("s" | "S"));
        is_save || matches!(event.logical_key, Key::Named(NamedKey::F11 | NamedKey::F12))
    }

    /// Lays the overlay out with `show`, unless it is hidden.
    pub fn lay_out(&mut self, window: &Window, show: impl FnMut(&mut Ui)) {
        if !self.is_visible {
            return;
        }
        let context = self.input.egui_ctx().clone();
        let mut output = context.run_ui(self.input.take_egui_input(window), show);
        self.input
            .handle_platform_output(window, output.platform_output);
        let delay = output
            .viewport_output
            .get(&ViewportId::ROOT)
            .map(|viewport| viewport.repaint_delay);
        self.next_frame = delay.and_then(|delay| Instant::now().checked_add(delay));
        self.fill_layer(
            context.tessellate(output.shapes, output.pixels_per_point),
            output.pixels_per_point,
        );
        self.layer.size = context.viewport_rect().size().into();

        for (id, patches) in output.textures_delta.set.drain() {
            patches
                .into_iter()
                .for_each(|patch| self.patch_texture(number(id), patch));
        }
        for id in output.textures_delta.free.drain() {
            self.textures.remove(&number(id));
        }
    }

    /// The last layout, once `renderer` has its textures.
    pub fn layer(&mut self, renderer: &mut OverlayRenderer) -> Result<Option<&OverlayMesh>> {
        if !self.is_visible {
            return Ok(None);
        }
        renderer.keep_textures(|id| self.textures.contains_key(&id));
        for (&id, texture) in self
            .textures
            .iter_mut()
            .filter(|(_, texture)| !texture.is_uploaded)
        {
            renderer.set_texture(
                id,
                texture.image.resolution().map(|side| side as u32),
                texture.image.as_raw(),
            )?;
            texture.is_uploaded = true;
        }
        Ok(Some(&self.layer))
    }

    /// When it wants another frame with no event, as for a tooltip.
    pub fn next_frame(&self) -> Option<Instant> {
        self.next_frame.filter(|_| self.is_visible)
    }

    /// The next renderer is a new one.
    pub fn forget_uploads(&mut self) {
        self.textures
            .values_mut()
            .for_each(|texture| texture.is_uploaded = false);
    }

    fn fill_layer(&mut self, primitives: Vec<ClippedPrimitive>, pixels_a_point: f32) {
        let OverlayMesh {
            vertices,
            indices,
            batches,
            ..
        } = &mut self.layer;
        vertices.clear();
        indices.clear();
        batches.clear();
        for ClippedPrimitive {
            clip_rect,
            primitive,
        } in primitives
        {
            let Primitive::Mesh(mesh) = primitive else {
                continue;
            };
            let (first_vertex, first_index) = (vertices.len() as u32, indices.len() as u32);
            indices.extend(mesh.indices.iter().map(|index| first_vertex + index));
            vertices.extend(mesh.vertices.iter().map(|v| OverlayVertex {
                position: v.pos.into(),
                uv: v.uv.into(),
                color: v.color.to_array(),
            }));
            let [min, max] = [clip_rect.min, clip_rect.max]
                .map(|corner| [corner.x, corner.y].map(|at| (at * pixels_a_point).round() as u32));
            batches.push(Batch {
                texture: number(mesh.texture_id),
                clip: Rect { min, max },
                indices: first_index..indices.len() as u32,
            });
        }
    }

    fn patch_texture(&mut self, id: u64, patch: ImageDelta) {
        let ImageData::Color(image) = patch.image;
        let (Some([left, top]), Some(texture)) = (patch.pos, self.textures.get_mut(&id)) else {
            self.textures.insert(
                id,
                Texture {
                    image,
                    is_uploaded: false,
                },
            );
            return;
        };
        let whole = Arc::make_mut(&mut texture.image);
        let width = whole.width();
        for (row, patch_row) in whole
            .pixels_mut()
            .chunks_mut(width)
            .skip(top)
            .zip(image.pixels().chunks(image.width().max(1)))
        {
            row[left..][..patch_row.len()].copy_from_slice(patch_row);
        }
        texture.is_uploaded = false;
    }
}

fn number(id: TextureId) -> u64 {
    let (TextureId::Managed(number) | TextureId::User(number)) = id;
    number
}
