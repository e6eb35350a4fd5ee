//! Drawing the overlay: flat, textured triangles, clipped to rectangles.

use std::collections::HashMap;
use std::mem::offset_of;
use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use bytemuck::{Pod, Zeroable};
use vkmarble_glsl::{PUSH_CONSTANT_BYTES, Stage};

use crate::gpu::{
    Attribute, Bindings, Blend, Buffer, BufferUse, Cull, GraphicsSpec, Image, ImageUse, Label,
    Pipeline, Recording, Rect, RenderPass, Resource, Stream, Topology, Writer,
};
use crate::render::context::Gpu;
use crate::scene::Loader;
use crate::texels::{Filter, Format, ImageDesc, Sampling, TexelFormat, Wrap};

/// A corner of one of the overlay's triangles.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct OverlayVertex {
    pub position: [f32; 2],
    pub uv: [f32; 2],
    /// sRGB, multiplied by its alpha.
    pub color: [u8; 4],
}

/// Triangles that share a texture and a clipping rectangle.
pub struct Batch {
    pub texture: u64,
    pub clip: Rect,
    pub indices: Range<u32>,
}

/// All of the overlay's triangles.
#[derive(Default)]
pub struct OverlayMesh {
    /// The window's size, in the units of the vertices.
    pub size: [f32; 2],
    pub vertices: Vec<OverlayVertex>,
    pub indices: Vec<u32>,
    pub batches: Vec<Batch>,
}

/// Holds the overlay's textures and its pipeline.
pub struct OverlayRenderer {
    gpu: Gpu,
    window_format: Format,
    label: Label,
    /// Made at its first use, so that a hidden overlay costs nothing.
    pipeline: Option<Arc<Pipeline>>,
    textures: HashMap<u64, Arc<Bindings>>,
    uploads: Vec<(Arc<Buffer>, Arc<Image>)>,
    /// A buffer is free to write when no frame in flight holds it.
    buffers: Vec<Arc<Buffer>>,
}

/// An [`OverlayMesh`] whose triangles are in a buffer.
pub(super) struct Prepared<'a> {
    renderer: &'a OverlayRenderer,
    layer: &'a OverlayMesh,
    pipeline: &'a Arc<Pipeline>,
    buffer: Arc<Buffer>,
}

impl OverlayRenderer {
    pub(super) fn new(gpu: &Gpu, window_format: Format) -> Self {
        let (textures, uploads, buffers) = Default::default();
        Self {
            gpu: gpu.clone(),
            window_format,
            label: Label::new("overlay"),
            pipeline: None,
            textures,
            uploads,
            buffers,
        }
    }

    /// Replaces a texture whole. Frames in flight keep the old one.
    pub fn set_texture(&mut self, id: u64, size: [u32; 2], rgba: &[u8]) -> Result<()> {
        let (device, name) = (&self.gpu.device, format!("overlay texture {id}"));
        let desc = ImageDesc::flat(size, Format::Linear(TexelFormat::Rgba8));
        let sampling = Sampling {
            wrap: Wrap::Clamp,
            filter: Filter::Linear,
        };
        let image = Image::new(
            device,
            &name,
            desc,
            ImageUse::Sampled(sampling, Writer::Copy),
        )?;
        let mut staging = Buffer::new(device, &name, rgba.len(), BufferUse::Upload)?;
        staging.write(&[rgba]);
        let pipeline = match &self.pipeline {
            Some(pipeline) => pipeline,
            None => self.pipeline.insert(self.make_pipeline()?),
        };
        let bindings = pipeline.bindings(None, |_| Resource::Image(image.clone()))?;
        self.textures.insert(id, bindings);
        self.uploads.push((Arc::new(staging), image));
        Ok(())
    }

    /// Lets go of the other textures, once the frames in flight have.
    pub fn keep_textures(&mut self, is_wanted: impl Fn(u64) -> bool) {
        self.textures.retain(|&id, _| is_wanted(id));
    }

    /// Records the uploads, which cannot happen inside a pass.
    pub(super) fn prepare<'a>(
        &'a mut self,
        layer: &'a OverlayMesh,
        recording: &mut Recording,
    ) -> Result<Option<Prepared<'a>>> {
        for (staging, image) in self.uploads.drain(..) {
            recording.upload_image(&staging, &image);
        }
        if layer.batches.is_empty() {
            return Ok(None);
        }
        let (vertices, indices): (&[u8], &[u8]) = (
            bytemuck::cast_slice(&layer.vertices),
            bytemuck::cast_slice(&layer.indices),
        );
        let size = vertices.len() + indices.len();
        self.buffers.retain(|buffer| buffer.size >= size);
        let free = self
            .buffers
            .iter()
            .position(|buffer| Arc::strong_count(buffer) == 1);
        let mut buffer =
            match free.and_then(|index| Arc::into_inner(self.buffers.swap_remove(index))) {
                Some(buffer) => buffer,
                None => Buffer::new(
                    &self.gpu.device,
                    "overlay triangles",
                    size.next_power_of_two(),
                    BufferUse::StreamedGeometry,
                )?,
            };
        buffer.write(&[vertices, indices]);
        let buffer = Arc::new(buffer);
        self.buffers.push(buffer.clone());
        Ok(self.pipeline.as_ref().map(|pipeline| Prepared {
            renderer: self,
            layer,
            pipeline,
            buffer,
        }))
    }

    fn make_pipeline(&self) -> Result<Arc<Pipeline>> {
        let vertex = Loader::embedded_shader("overlay/overlay.vert", Stage::Vertex)?;
        let fragment = Loader::embedded_shader("overlay/overlay.frag", Stage::Fragment)?;
        let mut vertices = Stream::of::<OverlayVertex>();
        vertices.attributes = vec![
            Attribute::floats(0, 2, offset_of!(OverlayVertex, position)),
            Attribute::floats(1, 2, offset_of!(OverlayVertex, uv)),
            Attribute::color(2, offset_of!(OverlayVertex, color)),
        ];
        let spec = GraphicsSpec {
            topology: Topology::Triangles,
            streams: vec![vertices],
            colors: [self.window_format].into_iter().collect(),
            has_depth: false,
            samples: 1,
            cull: Cull::None,
            blend: Blend::PremultipliedOver,
        };
        Pipeline::graphics(&self.gpu.device, "overlay", [&vertex, &fragment], &spec)
    }
}

impl Prepared<'_> {
    pub fn uses(&self) -> impl Iterator<Item = (&Arc<Pipeline>, &Arc<Bindings>)> {
        (self.renderer.textures.values()).map(|texture| (self.pipeline, texture))
    }

    pub fn paint(&self, pass: &mut RenderPass, window_size: [u32; 2]) {
        let Self {
            renderer,
            layer,
            pipeline,
            buffer,
        } = self;
        // The layout has all 128 bytes, and the layer expects each to be set.
        let mut constants = [0u32; PUSH_CONSTANT_BYTES / 4];
        constants[..3].copy_from_slice(&[
            layer.size[0].to_bits(),
            layer.size[1].to_bits(),
            renderer.window_format.is_srgb().into(),
        ]);
        pass.timed(&renderer.label, |pass| {
            pass.bind_geometry(buffer, size_of_val(layer.vertices.as_slice()));
            let mut bound = None;
            for batch in &layer.batches {
                let (Some(texture), Some(clip)) = (
                    renderer.textures.get(&batch.texture),
                    batch.clip.within(window_size),
                ) else {
                    continue;
                };
                if bound.replace(batch.texture) != Some(batch.texture) {
                    pass.bind(pipeline, texture, bytemuck::bytes_of(&constants));
                }
                pass.set_scissor(clip);
                pass.draw(batch.indices.clone(), 0..1);
            }
        });
    }
}
