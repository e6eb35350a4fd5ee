//! Graphics and compute pipelines.

use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use arrayvec::ArrayVec;
use ash::vk;
use vkmarble_glsl::{HOST_SET, LOOSE_UNIFORM_BYTES, PUSH_CONSTANT_BYTES, Shader, Stage};

use super::bindings::{Bindings, Resource, SetLayout, Slot, SlotKind};
use super::buffer::Buffer;
use super::commands::Recording;
use super::compiling::Compiling;
use super::device::Device;
use super::format;
use super::owned::Owned;
use super::program::Program;
use crate::texels::Format;

/// The colour attachments that every Vulkan device has.
pub const MAX_COLORS: usize = 4;

/// One input of a vertex shader.
#[derive(Clone, Copy, Hash)]
pub struct Attribute {
    location: u32,
    format: vk::Format,
    /// Within an element of its stream.
    offset: u32,
}

/// A buffer that a vertex shader reads, an element at a time.
#[derive(Clone, Hash)]
pub struct Stream {
    element_bytes: usize,
    pub attributes: Vec<Attribute>,
}

/// What the indices of a draw make.
#[derive(Clone, Copy, Hash)]
pub enum Topology {
    Triangles,
    Points,
}

/// The faces that are not drawn.
#[derive(Clone, Copy, Hash)]
pub enum Cull {
    None,
    Back,
    Front,
}

/// How a fragment joins the colour behind it.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Blend {
    Replace,
    /// Replaces it with the fragment's colour times its alpha.
    ReplacePremultiplying,
    Over,
    /// `Over`, for a colour that is already multiplied by its alpha.
    PremultipliedOver,
    Add,
    /// Leaves the colour and the depth as they are.
    Keep,
}

/// All the fixed state of a graphics pipeline.
#[derive(Clone, Hash)]
pub struct GraphicsSpec {
    /// By binding. The second has an element for each instance, and any other for each vertex.
    pub streams: Vec<Stream>,
    pub topology: Topology,
    pub colors: ArrayVec<Format, MAX_COLORS>,
    pub has_depth: bool,
    pub samples: u32,
    pub cull: Cull,
    pub blend: Blend,
}

/// A `VkPipeline` with its layout.
pub struct Pipeline {
    pub(super) handle: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    set_layout: Arc<SetLayout>,
    bind_point: vk::PipelineBindPoint,
    program: Arc<Program>,
}

type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

impl Pipeline {
    pub fn graphics(
        device: &Arc<Device>,
        name: &str,
        shaders: [&Shader; 2],
        spec: &GraphicsSpec,
    ) -> Result<Arc<Self>> {
        Self::start_graphics(device, name, shaders, spec)?.finish()
    }

    /// The same without the wait, so that several can be made side by side.
    pub fn start_graphics(
        device: &Arc<Device>,
        name: &str,
        shaders: [&Shader; 2],
        spec: &GraphicsSpec,
    ) -> Result<Compiling<Arc<Self>>> {
        for &color in spec.colors.iter().filter(|_| spec.blend.mixes()) {
            let format = format::on_device(color, &device.adapter);
            ensure!(
                (device.adapter).supports(format, vk::FormatFeatureFlags::COLOR_ATTACHMENT_BLEND),
                "this device cannot blend `{name}` into {format:?}. A 16-bit float format always works"
            );
        }
        ensure!(
            device.can_store_in(Stage::Fragment) || shaders[1].interface.storage_images.is_empty(),
            "`{name}` stores into an image, which on this device only a compute shader can do"
        );
        let inputs = inputs_of(shaders[0], &spec.streams);
        let spec = spec.clone();
        Self::start(device, name, &shaders, move |layout, stages| {
            create_graphics(layout, stages, &spec, &inputs)
        })
    }

    pub fn compute(device: &Arc<Device>, name: &str, shader: &Shader) -> Result<Arc<Self>> {
        Self::start(device, name, &[shader], |layout, stages| {
            let info = vk::ComputePipelineCreateInfo::default()
                // So that a long bake can be cut into pieces.
                .flags(vk::PipelineCreateFlags::DISPATCH_BASE | capture_flags(&layout.device))
                .stage(stages[0])
                .layout(layout.raw);
            // SAFETY: the checker has shown that the shader fits this layout.
            unsafe {
                layout
                    .device
                    .raw
                    .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
            }
        })?
        .finish()
    }

    /// A descriptor set for it, or for any pipeline with the same shaders. `find` gives the image or
    /// the buffer that a shader means by a name.
    pub fn bindings(
        &self,
        uniforms: Option<&Arc<Buffer>>,
        find: impl Fn(&str) -> Resource,
    ) -> Result<Arc<Bindings>> {
        let resource = |slot: &Slot| match slot.kind {
            SlotKind::Uniforms => {
                let buffer = uniforms.context("there is no frame to read")?;
                Ok(Resource::Buffer(buffer.clone()))
            }
            SlotKind::LooseUniforms => {
                let (device, usage) = (&self.set_layout.handle.device, super::BufferUse::Uniforms);
                let buffer = Buffer::new(device, &slot.name, LOOSE_UNIFORM_BYTES, usage)?;
                Ok(Resource::Buffer(buffer.into()))
            }
            _ => Ok(find(&slot.name)),
        };
        let resources: Result<_> = self.set_layout.slots.iter().map(resource).collect();
        Bindings::new(&self.set_layout, resources?)
    }

    /// Whether the driver may still have to compile it, at its first use.
    pub(super) fn is_unstarted(&self) -> bool {
        self.program.is_unstarted()
    }

    /// `create` has the driver compile it, on another thread.
    fn start(
        device: &Arc<Device>,
        name: &str,
        shaders: &[&Shader],
        create: impl FnOnce(&Owned<vk::PipelineLayout>, &[vk::PipelineShaderStageCreateInfo]) -> Created
        + Send
        + 'static,
    ) -> Result<Compiling<Arc<Self>>> {
        let set_layout = SetLayout::of(device, name, shaders)?;
        let program = Arc::new(Program::new(name, &set_layout, shaders)?);
        let layout = layout_for(name, &set_layout, &program)?;
        let bind_point = match set_layout.stages {
            vk::ShaderStageFlags::COMPUTE => vk::PipelineBindPoint::COMPUTE,
            _ => vk::PipelineBindPoint::GRAPHICS,
        };
        let name = name.to_owned();
        device.compiles.start(program.files(), move || {
            let created = create(&layout, &program.stage_infos())
                .map(|pipelines| pipelines[0])
                .map_err(|(_, error)| error);
            let handle = Owned::new(&layout.device, &name, created)?;
            Ok(Arc::new(Self {
                handle,
                layout,
                set_layout,
                bind_point,
                program,
            }))
        })
    }
}

impl Recording<'_> {
    pub(super) fn bind(
        &mut self,
        pipeline: &Arc<Pipeline>,
        bindings: &Arc<Bindings>,
        constants: &[u8],
    ) {
        self.watch(&pipeline.program);
        let (pipeline, bindings) = (self.hold(pipeline), self.hold(bindings));
        let (device, raw, layout) = (self.device(), self.raw(), pipeline.layout.raw);
        // SAFETY: both are held, and callers make a pipeline from bindings of the same layout.
        // Every pipeline has room for the constants.
        unsafe {
            device.cmd_bind_pipeline(raw, pipeline.bind_point, pipeline.handle.raw);
            self.note("vkCmdBindPipeline", || pipeline.program.files());
            self.note("vkCmdBindDescriptorSets", || bindings.names());
            device.cmd_bind_descriptor_sets(
                raw,
                pipeline.bind_point,
                layout,
                0,
                &[bindings.set],
                &[],
            );
            if let Some(own) = &pipeline.program.bindings {
                self.note("vkCmdBindDescriptorSets", || {
                    "the host's own set, for its additions to the shaders".into()
                });
                device.cmd_bind_descriptor_sets(
                    raw,
                    pipeline.bind_point,
                    layout,
                    HOST_SET,
                    &[own.set],
                    &[],
                );
            }
            device.cmd_push_constants(raw, layout, bindings.layout.stages, 0, constants);
        }
        self.note("vkCmdPushConstants", || {
            format!("{} bytes of parameters", constants.len())
        });
    }
}

fn create_graphics(
    layout: &Owned<vk::PipelineLayout>,
    stages: &[vk::PipelineShaderStageCreateInfo],
    spec: &GraphicsSpec,
    (buffers, attributes): &VertexInputs,
) -> Created {
    let device = &layout.device;
    let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
        .vertex_binding_descriptions(buffers)
        .vertex_attribute_descriptions(attributes);
    let assembly =
        vk::PipelineInputAssemblyStateCreateInfo::default().topology(match spec.topology {
            Topology::Triangles => vk::PrimitiveTopology::TRIANGLE_LIST,
            Topology::Points => vk::PrimitiveTopology::POINT_LIST,
        });
    // The viewport is set while recording, so that a resize needs no new pipeline.
    let viewport = vk::PipelineViewportStateCreateInfo::default()
        .viewport_count(1)
        .scissor_count(1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .line_width(1.0)
        // It follows the same draw from another pipeline, which may round a depth otherwise.
        .depth_bias_enable(spec.blend == Blend::Keep)
        .depth_bias_constant_factor(-4.0)
        .cull_mode(match spec.cull {
            Cull::None => vk::CullModeFlags::NONE,
            Cull::Back => vk::CullModeFlags::BACK,
            Cull::Front => vk::CullModeFlags::FRONT,
        });
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(spec.samples));
    // What can be seen through must not hide what is drawn behind it later.
    let is_opaque = matches!(spec.blend, Blend::Replace | Blend::ReplacePremultiplying);
    let depth = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(spec.has_depth)
        .depth_write_enable(spec.has_depth && is_opaque)
        .depth_compare_op(vk::CompareOp::LESS_OR_EQUAL);
    let blends = vec![spec.blend.state(); spec.colors.len()];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    // With dynamic rendering, the attachments' formats take the place of a render pass.
    let on_device = |&color| format::on_device(color, &device.adapter);
    let colors = Vec::from_iter(spec.colors.iter().map(on_device));
    let mut rendering =
        vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&colors);
    if spec.has_depth {
        rendering.depth_attachment_format = format::on_device(Format::Depth, &device.adapter);
    }

    let info = vk::GraphicsPipelineCreateInfo::default()
        .flags(capture_flags(device))
        .stages(stages)
        .vertex_input_state(&vertex_input)
        .input_assembly_state(&assembly)
        .viewport_state(&viewport)
        .dynamic_state(&dynamic)
        .rasterization_state(&rasterization)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth)
        .color_blend_state(&blend)
        .layout(layout.raw)
        .push_next(&mut rendering);
    // SAFETY: the checker has shown that the shaders fit each other and this layout.
    unsafe {
        device
            .raw
            .create_graphics_pipelines(vk::PipelineCache::null(), &[info], None)
    }
}

fn capture_flags(device: &Device) -> vk::PipelineCreateFlags {
    match device.statistics {
        Some(_) => vk::PipelineCreateFlags::CAPTURE_STATISTICS_KHR,
        None => vk::PipelineCreateFlags::empty(),
    }
}

type VertexInputs = (
    Vec<vk::VertexInputBindingDescription>,
    Vec<vk::VertexInputAttributeDescription>,
);

/// The attributes that `shader` declares, and their buffers.
fn inputs_of(shader: &Shader, streams: &[Stream]) -> VertexInputs {
    let is_declared = |location| (shader.interface.inputs.iter()).any(|it| it.location == location);
    let (mut buffers, mut attributes) = VertexInputs::default();
    for (binding, stream) in (0..).zip(streams) {
        if !stream.attributes.iter().any(|it| is_declared(it.location)) {
            continue;
        }
        buffers.push(vk::VertexInputBindingDescription {
            binding,
            stride: stream.element_bytes as u32,
            input_rate: match binding {
                1 => vk::VertexInputRate::INSTANCE,
                _ => vk::VertexInputRate::VERTEX,
            },
        });
        for attribute in stream
            .attributes
            .iter()
            .filter(|it| is_declared(it.location))
        {
            attributes.push(vk::VertexInputAttributeDescription {
                location: attribute.location,
                binding,
                format: attribute.format,
                offset: attribute.offset,
            });
        }
    }
    (buffers, attributes)
}

fn layout_for(
    name: &str,
    set_layout: &SetLayout,
    program: &Program,
) -> Result<Owned<vk::PipelineLayout>> {
    let device = &set_layout.handle.device;
    let mut sets = vec![set_layout.handle.raw];
    sets.extend(program.bindings.as_ref().map(|own| own.layout.handle.raw));
    let constants = [vk::PushConstantRange {
        stage_flags: set_layout.stages,
        offset: 0,
        size: PUSH_CONSTANT_BYTES as u32,
    }];
    let info = vk::PipelineLayoutCreateInfo::default()
        .set_layouts(&sets)
        .push_constant_ranges(&constants);
    // SAFETY: `info` lives through the call.
    Owned::new(device, name, unsafe {
        device.raw.create_pipeline_layout(&info, None)
    })
}

impl Attribute {
    /// From one to four 32-bit floats.
    pub fn floats(location: u32, count: u8, offset: usize) -> Self {
        let format = match count {
            1 => vk::Format::R32_SFLOAT,
            2 => vk::Format::R32G32_SFLOAT,
            3 => vk::Format::R32G32B32_SFLOAT,
            _ => vk::Format::R32G32B32A32_SFLOAT,
        };
        Self {
            location,
            format,
            offset: offset as u32,
        }
    }

    /// Four bytes, read as 0..1.
    pub fn color(location: u32, offset: usize) -> Self {
        Self {
            format: vk::Format::R8G8B8A8_UNORM,
            ..Self::floats(location, 4, offset)
        }
    }
}

impl Stream {
    /// A buffer of `T`, with no attribute yet.
    pub fn of<T>() -> Self {
        Self {
            element_bytes: size_of::<T>(),
            attributes: Vec::new(),
        }
    }
}

impl Blend {
    fn mixes(self) -> bool {
        !matches!(self, Self::Replace | Self::Keep)
    }

    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        type Factor = vk::BlendFactor;
        let (fragment, behind) = match self {
            Self::Keep => return vk::PipelineColorBlendAttachmentState::default(),
            Self::Replace => (Factor::ONE, Factor::ZERO),
            Self::ReplacePremultiplying => (Factor::SRC_ALPHA, Factor::ZERO),
            Self::Over => (Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA),
            Self::PremultipliedOver => (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA),
            Self::Add => (Factor::SRC_ALPHA, Factor::ONE),
        };
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self.mixes())
            .src_color_blend_factor(fragment)
            .dst_color_blend_factor(behind)
            .src_alpha_blend_factor(Factor::ONE)
            .dst_alpha_blend_factor(behind)
            .color_write_mask(vk::ColorComponentFlags::RGBA)
    }
}
