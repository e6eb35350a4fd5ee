//! Running pipelines: passes of draws, with dynamic rendering, and compute dispatches.

use std::ops::Range;
use std::sync::Arc;

use arrayvec::ArrayVec;
use ash::vk;

use super::access::Access;
use super::barrier::Contents;
use super::bindings::Bindings;
use super::buffer::Buffer;
use super::commands::Recording;
use super::image::Image;
use super::label::Label;
use super::occlusion::Occlusion;
use super::pipeline::{MAX_COLORS, Pipeline};
use crate::texels::{Format, linear_to_srgb};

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

/// One image that a pass draws into. Its format says whether it takes colours or depths.
pub struct Attachment {
    /// Where the result lands.
    pub image: Arc<Image>,
    /// With MSAA, the pass draws here, and the samples are resolved into `image` at its end.
    pub multisampled: Option<Arc<Image>>,
    pub start: Start,
    /// The image is a picture, and the draws give it sRGB, and not linear light to encode.
    pub takes_srgb: bool,
}

/// What an attachment holds as a pass begins.
#[derive(Clone, Copy)]
pub enum Start {
    Kept,
    /// To this linear colour. A depth starts at 1.
    Cleared([f32; 4]),
    /// For draws that replace every pixel.
    Undefined,
}

impl Attachment {
    fn in_words(&self) -> String {
        let start = match self.start {
            Start::Kept => "kept",
            Start::Cleared(_) => "cleared",
            Start::Undefined => "replaced whole",
        };
        let end = self
            .multisampled
            .as_ref()
            .map_or("", |_| ", and resolved from MSAA at the end");
        format!("`{}`, {start}{end}", self.image.name)
    }
}

/// A [`Recording`] inside a pass.
pub struct RenderPass<'a, 'commands>(&'a mut Recording<'commands>);

impl Recording<'_> {
    /// Records one pass into attachments of one size. `record` adds its draws, which use what `uses` lists.
    pub fn render<'b>(
        &mut self,
        attachments: &[Attachment],
        uses: impl IntoIterator<Item = (&'b Arc<Pipeline>, &'b Arc<Bindings>)>,
        record: impl FnOnce(&mut RenderPass),
    ) {
        let area = Rect::of_size(attachments[0].image.size());
        self.render_part(attachments, area, true, uses, record);
    }

    /// The same for some pixels. All but the first part keep what the earlier ones drew.
    pub fn render_part<'b>(
        &mut self,
        attachments: &[Attachment],
        area: Rect,
        is_first: bool,
        uses: impl IntoIterator<Item = (&'b Arc<Pipeline>, &'b Arc<Bindings>)>,
        record: impl FnOnce(&mut RenderPass),
    ) {
        // No barrier can stand inside a pass, so all that its draws read is declared now.
        let mut has_first_use = false;
        for (pipeline, bindings) in uses {
            bindings.declare(self.tracker());
            has_first_use |= pipeline.is_unstarted();
        }
        let mut colors = ArrayVec::<_, MAX_COLORS>::new();
        let mut depth = None;
        for attachment in attachments {
            let info = self.attach(attachment, is_first);
            match attachment.image.desc.format {
                Format::Depth => depth = Some(info),
                _ => colors.push(info),
            }
        }
        let size = attachments[0].image.size();
        let mut info = vk::RenderingInfo::default()
            .render_area(area.raw())
            .layer_count(1)
            .color_attachments(&colors);
        if let Some(depth) = &depth {
            info = info.depth_attachment(depth);
        }
        if has_first_use {
            self.checkpoint();
        }
        let (device, raw) = self.ready();
        // SAFETY: the buffer is recording, outside a pass, and the tracker holds the attachments.
        unsafe { device.cmd_begin_rendering(raw, &info) };
        self.journal().open("vkCmdBeginRendering", || {
            let each = Vec::from_iter(attachments.iter().map(Attachment::in_words));
            format!(
                "{}x{} pixels, into {}",
                area.max[0] - area.min[0],
                area.max[1] - area.min[1],
                each.join("; ")
            )
        });
        let mut pass = RenderPass(self);
        pass.set_viewport(size, [0.0; 2]);
        pass.set_scissor(area);
        record(&mut pass);
        // SAFETY: this ends the pass begun above.
        unsafe { self.device().cmd_end_rendering(self.raw()) };
        self.journal().close("vkCmdEndRendering");
    }

    /// Runs `count` workgroups of a compute pipeline, numbered from `first`.
    pub fn dispatch(
        &mut self,
        pipeline: &Arc<Pipeline>,
        bindings: &Arc<Bindings>,
        constants: &[u8],
        first: [u32; 3],
        [x, y, z]: [u32; 3],
    ) {
        bindings.declare(self.tracker());
        if pipeline.is_unstarted() {
            self.checkpoint();
        }
        self.bind(pipeline, bindings, constants);
        let (device, raw) = self.ready();
        // SAFETY: a compute pipeline is bound, made with the flag that allows a base.
        unsafe { device.cmd_dispatch_base(raw, first[0], first[1], first[2], x, y, z) };
        self.note("vkCmdDispatchBase", || {
            format!("{x}x{y}x{z} workgroups, from {first:?}")
        });
    }

    fn attach(
        &mut self,
        attachment: &Attachment,
        is_first: bool,
    ) -> vk::RenderingAttachmentInfo<'static> {
        let Attachment {
            image,
            multisampled,
            start,
            takes_srgb,
        } = attachment;
        let is_depth = image.desc.format == Format::Depth;
        let (access, resolve) = match (is_depth, multisampled) {
            (false, _) => (Access::ColorAttachment, vk::ResolveModeFlags::AVERAGE),
            (true, None) => (Access::DepthAttachment, vk::ResolveModeFlags::NONE),
            (true, Some(_)) => (Access::DepthResolve, vk::ResolveModeFlags::SAMPLE_ZERO),
        };
        let mut info = vk::RenderingAttachmentInfo::default().image_layout(access.layout());
        info.load_op = match start {
            Start::Kept => vk::AttachmentLoadOp::LOAD,
            Start::Cleared(_) => vk::AttachmentLoadOp::CLEAR,
            Start::Undefined => vk::AttachmentLoadOp::DONT_CARE,
        };
        if is_depth {
            info.clear_value.depth_stencil = vk::ClearDepthStencilValue::default().depth(1.0);
        } else if let Start::Cleared([r, g, b, a]) = *start {
            let [r, g, b] = [r, g, b].map(|it| if *takes_srgb { linear_to_srgb(it) } else { it });
            info.clear_value.color.float32 = [r, g, b, a];
        }
        let contents = match start {
            Start::Cleared(_) | Start::Undefined if is_first => Contents::Discard,
            _ => Contents::Keep,
        };
        self.tracker().image(image, access, contents);
        let drawn = multisampled.as_ref().unwrap_or(image);
        // An image that rests as an attachment is scratch, and a tiling GPU need not write it out.
        if matches!(
            drawn.rest,
            Access::ColorAttachment | Access::DepthAttachment
        ) {
            info.store_op = vk::AttachmentStoreOp::DONT_CARE;
        }
        if let Some(multisampled) = multisampled {
            self.tracker().image(multisampled, access, contents);
            info = info
                .resolve_mode(resolve)
                .resolve_image_view(image.top_view())
                .resolve_image_layout(access.layout());
        }
        match drawn.stored_view.as_ref().filter(|_| *takes_srgb) {
            Some(view) => info.image_view(view.raw),
            None => info.image_view(drawn.top_view()),
        }
    }
}

impl RenderPass<'_, '_> {
    /// Marks what `record` adds with `label`, and times it if the commands are measured.
    pub fn timed(&mut self, label: &Label, record: impl FnOnce(&mut RenderPass)) {
        self.0
            .span(label, true, |recording| record(&mut RenderPass(recording)));
    }

    /// Makes what `record` adds the query `index` of `occlusion`, if there is one.
    pub fn queried(
        &mut self,
        occlusion: Option<&Occlusion>,
        index: usize,
        record: impl FnOnce(&mut RenderPass),
    ) {
        match occlusion {
            Some(it) => (self.0).query(it, index as u32, |it| record(&mut RenderPass(it))),
            None => record(self),
        }
    }

    /// Chooses the shaders, and all that they read, for the draws that follow.
    pub fn bind(&mut self, pipeline: &Arc<Pipeline>, bindings: &Arc<Bindings>, constants: &[u8]) {
        self.0.bind(pipeline, bindings, constants);
    }

    /// Chooses a buffer that has vertices at its start, and 32-bit indices from `indices_at`.
    pub fn bind_geometry(&mut self, buffer: &Arc<Buffer>, indices_at: usize) {
        (self.0).note("vkCmdBindVertexBuffers", || {
            format!("the vertices of `{}`", buffer.name)
        });
        (self.0).note("vkCmdBindIndexBuffer", || {
            "the indices that follow them".into()
        });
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

    /// Chooses the buffer of another of a pipeline's streams, which starts at `offset`.
    pub fn bind_stream(&mut self, binding: u32, buffer: &Arc<Buffer>, offset: usize) {
        (self.0).note("vkCmdBindVertexBuffers", || {
            format!("stream {binding}, from `{}`", buffer.name)
        });
        let buffer = self.0.hold(buffer).handle.raw;
        // SAFETY: the buffer is held, and was made for geometry.
        unsafe {
            self.0.device().cmd_bind_vertex_buffers(
                self.0.raw(),
                binding,
                &[buffer],
                &[offset as u64],
            )
        }
    }

    /// Makes the attachments show a part of a picture of `size`, from the point `corner`.
    pub fn set_viewport(&mut self, size: [u32; 2], corner: [f32; 2]) {
        let viewport = vk::Viewport::default()
            .x(-corner[0])
            .y(-corner[1])
            .width(size[0] as f32)
            .height(size[1] as f32)
            .max_depth(1.0);
        (self.0).note("vkCmdSetViewport", || {
            format!("{}x{} pixels", size[0], size[1])
        });
        // SAFETY: the viewport is dynamic in every pipeline, and may start this far outside.
        unsafe {
            self.0
                .device()
                .cmd_set_viewport(self.0.raw(), 0, &[viewport])
        }
    }

    /// Confines the draws that follow to `area`.
    pub fn set_scissor(&mut self, area: Rect) {
        (self.0).note("vkCmdSetScissor", || {
            format!("from {:?} to {:?}", area.min, area.max)
        });
        // SAFETY: the scissor is dynamic in every pipeline.
        unsafe {
            self.0
                .device()
                .cmd_set_scissor(self.0.raw(), 0, &[area.raw()])
        }
    }

    pub fn draw(&mut self, indices: Range<u32>, instances: Range<u32>) {
        self.0.note("vkCmdDrawIndexed", || {
            format!(
                "triangles: {}, instances: {}",
                indices.len() / 3,
                instances.len()
            )
        });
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
