//! Running pipelines: passes of draws, with dynamic rendering, and compute dispatches.

use std::ops::Range;
use std::sync::Arc;

use ash::vk;

use super::queries::Queries;
use super::{Access, Bindings, Buffer, Image, Label, Pipeline, Recording};

/// A rectangle of pixels, from the top left.
#[derive(Clone, Copy)]
pub struct Rect {
    pub min: [u32; 2],
    pub max: [u32; 2],
}

impl Rect {
    pub fn of_size(size: [u32; 2]) -> Self {
        Self {
            min: [0; 2],
            max: size,
        }
    }

    /// The part inside a picture of `size`, unless that is empty.
    pub fn within(self, size: [u32; 2]) -> Option<Self> {
        let max = [0, 1].map(|axis| self.max[axis].min(size[axis]));
        (self.min[0] < max[0] && self.min[1] < max[1]).then_some(Self { min: self.min, max })
    }

    pub(super) fn raw(self) -> vk::Rect2D {
        let Self {
            min: [left, top],
            max: [right, bottom],
        } = self;
        vk::Rect2D {
            offset: vk::Offset2D {
                x: left.cast_signed(),
                y: top.cast_signed(),
            },
            extent: vk::Extent2D {
                width: right - left,
                height: bottom - top,
            },
        }
    }
}

/// The images of a pass, all of one size, and already in their attachment states.
pub struct Attachments<'a> {
    /// Where the result lands.
    pub color: &'a Arc<Image>,
    /// With MSAA, the pass draws here, and the samples are averaged into `color` at its end.
    pub multisampled: Option<&'a Arc<Image>>,
    pub depth: Option<&'a Arc<Image>>,
    /// The linear colour to start from. Without one, the pass draws over what is there.
    pub clear: Option<[f32; 4]>,
}

/// A [`Recording`] inside a pass.
pub struct Pass<'a, 'commands>(&'a mut Recording<'commands>);

impl Recording<'_> {
    /// Records one pass, whose draws `record` adds.
    pub fn pass(&mut self, attachments: &Attachments, record: impl FnOnce(&mut Pass)) {
        self.checkpoint();
        let mut attach = |image: &Arc<Image>, state: Access| {
            vk::RenderingAttachmentInfo::default()
                .image_view(self.hold(image).view.raw)
                .image_layout(state.layout())
                .load_op(vk::AttachmentLoadOp::CLEAR)
                .store_op(vk::AttachmentStoreOp::DONT_CARE)
        };
        let result = attach(attachments.color, Access::ColorAttachment);
        let mut color = match attachments.multisampled {
            Some(samples) => attach(samples, Access::ColorAttachment)
                .resolve_mode(vk::ResolveModeFlags::AVERAGE)
                .resolve_image_view(result.image_view)
                .resolve_image_layout(result.image_layout),
            None => result.store_op(vk::AttachmentStoreOp::STORE),
        };
        match attachments.clear {
            Some(float32) => color.clear_value.color = vk::ClearColorValue { float32 },
            None => color.load_op = vk::AttachmentLoadOp::LOAD,
        }
        let far = vk::ClearValue {
            depth_stencil: vk::ClearDepthStencilValue {
                depth: 1.0,
                stencil: 0,
            },
        };
        let depth = attachments
            .depth
            .map(|depth| attach(depth, Access::DepthAttachment).clear_value(far));

        let size = attachments.color.size();
        let (area, colors) = (Rect::of_size(size).raw(), [color]);
        let mut info = vk::RenderingInfo::default()
            .render_area(area)
            .layer_count(1)
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        // SAFETY: the buffer is recording, outside a pass, and holds the attachments.
        unsafe { self.device().cmd_begin_rendering(self.raw(), &info) };
        let mut pass = Pass(self);
        pass.set_viewport(size, [0, 0]);
        pass.set_scissor(Rect::of_size(size));
        record(&mut pass);
        // SAFETY: this ends the pass begun above.
        unsafe { self.device().cmd_end_rendering(self.raw()) }
    }

    /// Runs `count` workgroups of a compute pipeline, numbered from `first`.
    pub fn dispatch(
        &mut self,
        pipeline: &Arc<Pipeline>,
        bindings: &Arc<Bindings>,
        constants: &[u8],
        first: [u32; 3],
        count: [u32; 3],
    ) {
        self.checkpoint();
        self.bind(pipeline, bindings, constants);
        // SAFETY: a compute pipeline is bound, made with the flag that allows a base.
        unsafe {
            self.device().cmd_dispatch_base(
                self.raw(),
                first[0],
                first[1],
                first[2],
                count[0],
                count[1],
                count[2],
            )
        }
    }
}

impl Pass<'_, '_> {
    /// Marks what `record` adds with `label`, and times it if the commands are measured.
    pub fn timed(&mut self, label: &Label, record: impl FnOnce(&mut Self)) {
        self.0.open_label(label);
        self.0
            .measure(|queries, commands| queries.begin_span(commands, label));
        record(self);
        self.0.measure(Queries::stamp);
        self.0.close_label();
    }

    /// Chooses the shaders, and all that they read, for the draws that follow.
    pub fn bind(&mut self, pipeline: &Arc<Pipeline>, bindings: &Arc<Bindings>, constants: &[u8]) {
        self.0.bind(pipeline, bindings, constants);
    }

    /// Chooses a buffer that has vertices at its start, and 32-bit indices from `indices_at`.
    pub fn bind_geometry(&mut self, buffer: &Arc<Buffer>, indices_at: usize) {
        let buffer = self.0.hold(buffer).handle.raw;
        // SAFETY: the buffer is held, and was made for geometry.
        unsafe {
            self.0
                .device()
                .cmd_bind_vertex_buffers(self.0.raw(), 0, &[buffer], &[0]);
            self.0.device().cmd_bind_index_buffer(
                self.0.raw(),
                buffer,
                indices_at as u64,
                vk::IndexType::UINT32,
            );
        }
    }

    /// Chooses the buffer of a pipeline's second stream.
    pub fn bind_instances(&mut self, buffer: &Arc<Buffer>) {
        let buffer = self.0.hold(buffer).handle.raw;
        // SAFETY: the buffer is held, and was made for geometry.
        unsafe {
            self.0
                .device()
                .cmd_bind_vertex_buffers(self.0.raw(), 1, &[buffer], &[0])
        }
    }

    /// Makes the attachments show a part of a picture of `size`, from its pixel `corner`.
    pub fn set_viewport(&mut self, size: [u32; 2], corner: [u32; 2]) {
        let viewport = vk::Viewport::default()
            .x(-(corner[0] as f32))
            .y(-(corner[1] as f32))
            .width(size[0] as f32)
            .height(size[1] as f32)
            .max_depth(1.0);
        // SAFETY: the viewport is dynamic in every pipeline, and may start this far outside.
        unsafe {
            self.0
                .device()
                .cmd_set_viewport(self.0.raw(), 0, &[viewport])
        }
    }

    /// Confines the draws that follow to `area`.
    pub fn set_scissor(&mut self, area: Rect) {
        // SAFETY: the scissor is dynamic in every pipeline.
        unsafe {
            self.0
                .device()
                .cmd_set_scissor(self.0.raw(), 0, &[area.raw()])
        }
    }

    pub fn draw(&mut self, indices: Range<u32>, instances: Range<u32>) {
        // SAFETY: callers have bound a pipeline and the geometry that has these indices.
        unsafe {
            self.0.device().cmd_draw_indexed(
                self.0.raw(),
                indices.end - indices.start,
                instances.end - instances.start,
                indices.start,
                0,
                instances.start,
            )
        }
    }
}
