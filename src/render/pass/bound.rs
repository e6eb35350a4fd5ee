//! A pass with its descriptor sets, and the one place that records it.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;
use glam::{UVec2, Vec2};
use vkmarble_glsl::VertexStream;

use super::gpu_scene::{GpuDraw, GpuPass, GpuWork};
use super::scratch::Scratch;
use super::storage::{PICTURE, Resources};
use crate::gpu::{
    Attachment, Bindings, Buffer, BufferUse, Device, Occlusion, Pipeline, Recording, Rect,
    RenderPass, Resource, Start,
};
use crate::scene::{Camera, Dispatch, Extent, FrameUniforms, Moment, Round, Scene, Values};
use crate::texels::{Format, ImageDesc};

/// How well a picture is drawn.
#[derive(Clone, Copy, PartialEq)]
pub enum Quality {
    /// Without MSAA.
    Preview,
    Full,
    /// One of supersampling's pictures, whose samples lie this far from the centres of its pixels.
    Sample(Vec2),
}

/// What every pass of a frame or a bake is told.
#[derive(Clone, Copy)]
pub struct PassInputs<'a> {
    pub scene: &'a Scene,
    pub values: &'a Values,
    pub camera: Camera,
    pub moment: Moment,
    /// The picture's.
    pub size: [u32; 2],
    pub quality: Quality,
    /// The outputs hold only a part of the picture, which starts at this pixel.
    pub pixel: Option<[u32; 2]>,
}

/// A pass that knows the very images and buffers that it reads and writes.
pub struct BoundPass {
    pub pass: Arc<GpuPass>,
    uniforms: Arc<Buffer>,
    /// One for each draw, or the dispatch's.
    bindings: Vec<Arc<Bindings>>,
    outputs: Vec<Resource>,
    attachments: Vec<Attachment>,
    /// The same without MSAA.
    preview: Option<Vec<Attachment>>,
    /// Each output whose earlier contents are read, and the copy that holds them.
    histories: Vec<(Resource, Resource)>,
    /// Workgroups along each axis. Draws count as one.
    groups: [u32; 3],
    /// Invocations in one run, or pixels.
    pub texel_count: usize,
    /// What an upload copies next.
    pub staged: Option<Arc<Buffer>>,
    /// The only pixels to draw. The rest of the outputs is then undefined.
    pub area: Option<Rect>,
    /// Is told which draws leave a mark on an `area` of one row.
    pub occlusion: Option<Arc<Occlusion>>,
}

impl BoundPass {
    /// `resources` has all that the pass names. All else is made here, so recording cannot fail.
    pub fn new(
        device: &Arc<Device>,
        pass: &Arc<GpuPass>,
        resources: &Resources,
        scratch: &mut Scratch,
    ) -> Result<Self> {
        let name = format!("frame uniforms of {}", pass.label.as_str());
        let bytes = size_of::<FrameUniforms>();
        let uniforms = Arc::new(Buffer::new(device, &name, bytes, BufferUse::Uniforms)?);
        let bind = |pipeline: &Arc<Pipeline>| {
            pipeline.bindings(Some(&uniforms), |name| resources[name].clone())
        };
        let mut outputs = Vec::new();
        let mut histories = Vec::new();
        for output in &pass.outputs {
            let resource = &resources[&output.name];
            outputs.push(resource.clone());
            if let Some(previous) = &output.previous {
                histories.push((resource.clone(), resources[previous].clone()));
            }
        }
        let texels = match &outputs[0] {
            Resource::Image(image) => image.desc.size,
            Resource::Buffer(_) => [1; 3],
        };
        let (bindings, invocations, groups) = match &pass.work {
            GpuWork::Upload(_) => (Vec::new(), texels, [1; 3]),
            GpuWork::Dispatch { dispatch, pipeline } => {
                let groups = workgroups(device, dispatch, texels)?;
                (
                    vec![bind(pipeline)?],
                    dispatch.invocations_for(texels),
                    groups,
                )
            }
            GpuWork::Draws { draws, .. } => {
                let bindings = draws.iter().map(|draw| bind(&draw.pipelines.full));
                (bindings.collect::<Result<_>>()?, texels, [1; 3])
            }
        };
        let has_preview = pass
            .draws()
            .iter()
            .any(|draw| draw.pipelines.preview.is_some());
        // What is stored into comes last.
        let attached = &outputs[..pass.outputs.partition_point(|it| !it.is_stored_into())];
        let mut attach = |samples| attachments(&pass.work, attached, samples, scratch);
        Ok(Self {
            pass: pass.clone(),
            attachments: attach(pass.samples())?,
            preview: has_preview.then(|| attach(1)).transpose()?,
            uniforms,
            bindings,
            outputs,
            histories,
            groups,
            staged: None,
            area: None,
            occlusion: None,
            texel_count: invocations.iter().map(|&side| side as usize).product(),
        })
    }

    /// Whether it draws the picture itself.
    pub fn is_picture(&self) -> bool {
        self.pass.outputs[0].name == PICTURE
    }

    /// Zeroes what it writes.
    pub fn clear(&self, recording: &mut Recording) {
        for output in &self.outputs {
            recording.clear(output);
        }
    }

    /// Copies what it last wrote to where `previous_NAME` reads. A copy costs more than a swap, but
    /// the descriptor sets stay as they are, and a shader may leave some texels as they were.
    pub fn keep_previous(&self, recording: &mut Recording) {
        for (current, previous) in &self.histories {
            recording.copy(current, previous);
        }
    }

    /// From now on `previous_NAME` stays as it was bound, whatever its size.
    pub fn leave_previous(&mut self) {
        self.histories.clear();
    }

    /// The parts into which one run can be cut: rows of workgroups, or the groups of a single row.
    pub fn parts(&self) -> Range<u32> {
        match (&self.pass.work, self.groups) {
            // A shader that reads gl_NumWorkGroups would see the size of a part.
            (GpuWork::Dispatch { dispatch, .. }, _) if dispatch.workgroup().counts_groups => 0..1,
            (_, [columns, 1, 1]) => 0..columns,
            (_, [_, rows, layers]) => 0..rows * layers,
        }
    }

    /// Records these `parts` of one run.
    pub fn record(
        &self,
        recording: &mut Recording,
        inputs: &PassInputs,
        round: Round,
        parts: Range<u32>,
    ) {
        let target = match (&self.pass.work, &self.outputs[0], inputs.pixel) {
            (GpuWork::Draws { .. }, Resource::Image(image), None) => image.size(),
            _ => inputs.size,
        };
        let jitter = match inputs.quality {
            Quality::Sample(shift) if self.pass.outputs[0].extent != Extent::Fixed => {
                shift * UVec2::from(target).as_vec2() / UVec2::from(inputs.size).as_vec2()
            }
            _ => Vec2::ZERO,
        };
        if self.bindings.iter().any(|each| each.has_uniforms()) {
            let PassInputs { camera, moment, .. } = inputs;
            let uniforms = FrameUniforms::new(inputs.size, target, camera, moment, round);
            recording.update_uniforms(
                &self.uniforms,
                bytemuck::bytes_of(&uniforms.jittered(jitter)),
            );
        }
        for (index, bindings) in self.bindings.iter().enumerate() {
            let shaders = match &self.pass.work {
                GpuWork::Upload(_) => &[],
                GpuWork::Dispatch { dispatch, .. } => std::slice::from_ref(&dispatch.shader),
                GpuWork::Draws { draws, .. } => &draws[index].draw.shaders,
            };
            for shader in shaders {
                if let Some(buffer) = bindings.loose_uniforms(shader.stage) {
                    let bytes =
                        (inputs.scene).loose_uniforms(shader, inputs.values, &inputs.moment);
                    recording.update_uniforms(buffer, &bytes);
                }
            }
        }
        // An upload makes its own mip levels.
        let is_last = parts.end == self.parts().end && self.staged.is_none();
        match &self.pass.work {
            GpuWork::Upload(_) => {
                if let Some((staged, image)) = self.staged.as_ref().zip(self.outputs[0].image()) {
                    recording.upload_image(staged, image);
                }
            }
            GpuWork::Dispatch { dispatch, pipeline } => {
                self.dispatch(recording, inputs, dispatch, pipeline, parts)
            }
            GpuWork::Draws { draws, .. } => {
                for (output, resource) in self.pass.outputs.iter().zip(&self.outputs) {
                    if output.is_stored_into() {
                        recording.clear(resource);
                    }
                }
                let preview = self
                    .preview
                    .as_ref()
                    .filter(|_| inputs.quality == Quality::Preview);
                let is_preview = preview.is_some();
                let attachments = preview.unwrap_or(&self.attachments);
                let size = attachments[0].image.size();
                let Rect { min, max } = self.area.unwrap_or(Rect::of_size(size));
                self.in_submissions(recording, size[1], min[1]..max[1], |recording, rows| {
                    let pipelines = draws.iter().map(|draw| draw.pipelines.get(is_preview));
                    let (uses, is_first) = (pipelines.zip(&self.bindings), rows.start == min[1]);
                    let area = Rect {
                        min: [min[0], rows.start],
                        max: [max[0], rows.end],
                    };
                    recording.render_part(attachments, area, is_first, uses, |pass| {
                        if let Some(pixel) = inputs.pixel {
                            pass.set_viewport(inputs.size, pixel.map(|at| at as f32));
                        } else if jitter != Vec2::ZERO {
                            pass.set_viewport(target, jitter.into());
                        }
                        for (index, draw) in draws.iter().enumerate() {
                            pass.queried(self.occlusion.as_deref(), index, |pass| {
                                record_draw(pass, draw, &self.bindings[index], inputs, is_preview)
                            });
                        }
                    });
                });
            }
        }
        for output in self.outputs.iter().filter(|_| is_last) {
            if let Resource::Image(image) = output {
                recording.make_mip_levels(image);
            }
        }
    }

    fn dispatch(
        &self,
        recording: &mut Recording,
        inputs: &PassInputs,
        dispatch: &Dispatch,
        pipeline: &Arc<Pipeline>,
        parts: Range<u32>,
    ) {
        if dispatch.clears && parts.start == 0 {
            self.clear(recording);
        }
        let shaders = [&dispatch.shader];
        let constants = (inputs.scene).push_constants(shaders, inputs.values, &inputs.moment);
        self.in_submissions(
            recording,
            self.parts().end,
            parts,
            |recording, mut parts| {
                while !parts.is_empty() {
                    let (first, count) = self.take_box(&mut parts);
                    recording.dispatch(pipeline, &self.bindings[0], &constants, first, count);
                }
            },
        );
    }

    /// Cuts some of a run's `total` parts into pieces that the system will not take for a hang.
    fn in_submissions(
        &self,
        recording: &mut Recording,
        total: u32,
        parts: Range<u32>,
        record: impl Fn(&mut Recording, Range<u32>),
    ) {
        let step = recording.parts_a_submission(total, self.texel_count);
        for start in parts.clone().step_by(step as usize) {
            if step < total {
                recording.split();
            }
            record(recording, start..parts.end.min(start + step));
        }
    }

    /// Takes the largest box of workgroups off the start of `parts`, and gives its corner and size.
    fn take_box(&self, parts: &mut Range<u32>) -> ([u32; 3], [u32; 3]) {
        let [columns, rows, layers] = self.groups;
        let (start, wanted) = (parts.start, parts.end - parts.start);
        let (row, layer) = (start % rows, start / rows);
        let (first, count, taken) = if *parts == self.parts() {
            ([0; 3], self.groups, wanted)
        } else if rows * layers == 1 {
            ([start, 0, 0], [wanted, 1, 1], wanted)
        } else if row == 0 && wanted >= rows {
            let layers = wanted / rows;
            ([0, 0, layer], [columns, rows, layers], layers * rows)
        } else {
            let rows = wanted.min(rows - row);
            ([0, row, layer], [columns, rows, 1], rows)
        };
        parts.start += taken;
        (first, count)
    }
}

/// What a pass of draws draws into, with this many samples a pixel.
fn attachments(
    work: &GpuWork,
    outputs: &[Resource],
    samples: u32,
    scratch: &mut Scratch,
) -> Result<Vec<Attachment>> {
    let mut attachments = Vec::new();
    let &GpuWork::Draws {
        ref draws,
        ref targets,
        background,
    } = work
    else {
        return Ok(attachments);
    };
    let is_covered = draws.iter().any(|draw| draw.pipelines.covers);
    for (slot, image) in outputs.iter().filter_map(Resource::image).enumerate() {
        let multisampled = (samples > 1).then(|| scratch.get(image.desc, samples, slot));
        attachments.push(Attachment {
            image: image.clone(),
            multisampled: multisampled.transpose()?,
            start: if is_covered {
                Start::Undefined
            } else {
                Start::Cleared(background)
            },
            takes_srgb: draws.iter().any(|draw| draw.pipelines.writes_srgb),
        });
    }
    let is_depth = |it: &Attachment| it.image.desc.format == Format::Depth;
    if targets.has_depth && !attachments.iter().any(is_depth) {
        let desc = ImageDesc::flat(attachments[0].image.size(), Format::Depth);
        attachments.push(Attachment {
            image: scratch.get(desc, samples, 0)?,
            multisampled: None,
            start: Start::Cleared(background),
            takes_srgb: false,
        });
    }
    Ok(attachments)
}

fn record_draw(
    pass: &mut RenderPass,
    draw: &GpuDraw,
    bindings: &Arc<Bindings>,
    inputs: &PassInputs,
    is_preview: bool,
) {
    let pipeline = draw.pipelines.get(is_preview);
    let shaders = &draw.draw.shaders;
    let constants = (inputs.scene).push_constants(shaders, inputs.values, &inputs.moment);
    let record = |pass: &mut RenderPass| {
        pass.bind(pipeline, bindings, &constants);
        if let Some(instances) = &draw.shapes.instances {
            pass.bind_stream(VertexStream::Instance as u32, instances, 0);
        }
        for (geometry, instances) in &draw.shapes.parts {
            if !instances.is_empty() {
                pass.bind_geometry(&geometry.buffer, geometry.indices_at);
                if let Some(offset) = geometry.details_at {
                    pass.bind_stream(VertexStream::Detail as u32, &geometry.buffer, offset);
                }
                pass.draw(0..geometry.index_count, instances.clone());
            }
        }
    };
    match &draw.label {
        Some(label) => pass.timed(label, record),
        None => record(pass),
    }
}

/// How many a dispatch has along each axis, unless that is more than the device allows.
pub fn workgroups(device: &Device, dispatch: &Dispatch, texels: [u32; 3]) -> Result<[u32; 3]> {
    let groups = dispatch.groups_for(dispatch.invocations_for(texels));
    device.adapter.check_group_count(groups)?;
    Ok(groups)
}
