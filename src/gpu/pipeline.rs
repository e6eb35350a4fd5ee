//! Graphics and compute pipelines.

use std::sync::Arc;

use anyhow::Result;
use ash::vk;
use vkmarble_glsl::{HOST_SET, PUSH_CONSTANT_BYTES, Shader};

use super::owned::Owned;
use super::program::Program;
use super::{Bindings, Recording, format};
use crate::texels::Format;

/// One input of a vertex shader: its type in the buffer, and its offset within a vertex.
#[derive(Clone, Copy, Hash)]
pub enum Attribute {
    Float(u32),
    Vec2(u32),
    Vec3(u32),
    Vec4(u32),
    /// Four bytes, read as 0..1.
    Color(u32),
}

/// A buffer that a vertex shader reads, an element at a time.
#[derive(Clone, Copy, Hash)]
pub struct Stream<'a> {
    pub element_bytes: usize,
    pub attributes: &'a [Attribute],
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
}

/// All the fixed state of a graphics pipeline.
#[derive(Clone, Copy, Hash)]
pub struct GraphicsSpec<'a> {
    /// A buffer of vertices, and then perhaps one of instances. Locations count on through both.
    pub streams: &'a [Stream<'a>],
    pub color: Format,
    pub has_depth: bool,
    pub samples: u32,
    pub cull: Cull,
    pub blend: Blend,
}

/// A `VkPipeline` with its layout.
pub struct Pipeline {
    handle: Owned<vk::Pipeline>,
    layout: Owned<vk::PipelineLayout>,
    bind_point: vk::PipelineBindPoint,
    program: Arc<Program>,
}

type Created = Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)>;

impl Pipeline {
    /// A pipeline for `bindings`, and for any others with the same kinds at the same numbers.
    pub fn graphics(
        name: &str,
        bindings: &Bindings,
        [vertex, fragment]: [&Shader; 2],
        spec: &GraphicsSpec,
    ) -> Result<Arc<Self>> {
        let (buffers, attributes) = inputs_of(vertex, spec.streams);
        // The rest of it goes to another thread.
        let spec = GraphicsSpec {
            streams: &[],
            ..*spec
        };
        Self::new(
            name,
            bindings,
            &[vertex, fragment],
            move |layout, stages| {
                let device = &layout.device;
                let vertex_input = vk::PipelineVertexInputStateCreateInfo::default()
                    .vertex_binding_descriptions(&buffers)
                    .vertex_attribute_descriptions(&attributes);
                let assembly = vk::PipelineInputAssemblyStateCreateInfo::default()
                    .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
                // The viewport is set while recording, so that a resize needs no new pipeline.
                let viewport = vk::PipelineViewportStateCreateInfo::default()
                    .viewport_count(1)
                    .scissor_count(1);
                let dynamic = vk::PipelineDynamicStateCreateInfo::default()
                    .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
                let rasterization = vk::PipelineRasterizationStateCreateInfo::default()
                    .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
                    .line_width(1.0)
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
                let blends = [spec.blend.state()];
                let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
                // With dynamic rendering, the attachments' formats take the place of a render pass.
                let colors = [format::on_device(spec.color, &device.adapter)];
                let mut rendering =
                    vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&colors);
                if spec.has_depth {
                    rendering.depth_attachment_format =
                        format::on_device(Format::Depth, &device.adapter);
                }

                let info = vk::GraphicsPipelineCreateInfo::default()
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
            },
        )
    }

    pub fn compute(name: &str, bindings: &Bindings, shader: &Shader) -> Result<Arc<Self>> {
        Self::new(name, bindings, &[shader], |layout, stages| {
            let info = vk::ComputePipelineCreateInfo::default()
                // So that a long bake can be cut into pieces.
                .flags(vk::PipelineCreateFlags::DISPATCH_BASE)
                .stage(stages[0])
                .layout(layout.raw);
            // SAFETY: the checker has shown that the shader fits this layout.
            unsafe {
                layout
                    .device
                    .raw
                    .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
            }
        })
    }

    /// `create` has the driver compile it, on another thread and within a time limit.
    fn new(
        name: &str,
        bindings: &Bindings,
        shaders: &[&Shader],
        create: impl FnOnce(&Owned<vk::PipelineLayout>, &[vk::PipelineShaderStageCreateInfo]) -> Created
        + Send
        + 'static,
    ) -> Result<Arc<Self>> {
        let program = Arc::new(Program::new(name, bindings, shaders)?);
        let layout = layout_for(name, bindings, &program)?;
        let bind_point = match bindings.stages {
            vk::ShaderStageFlags::COMPUTE => vk::PipelineBindPoint::COMPUTE,
            _ => vk::PipelineBindPoint::GRAPHICS,
        };
        let (name, compiles) = (name.to_owned(), &bindings.layout.device.compiles);
        compiles.within_limit(program.files(), move || {
            let created = create(&layout, &program.stage_infos())
                .map(|pipelines| pipelines[0])
                .map_err(|(_, error)| error);
            let handle = Owned::new(&layout.device, &name, created)?;
            Ok(Arc::new(Self {
                handle,
                layout,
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
            device.cmd_bind_descriptor_sets(
                raw,
                pipeline.bind_point,
                layout,
                0,
                &[bindings.set],
                &[],
            );
            if let Some(own) = &pipeline.program.bindings {
                device.cmd_bind_descriptor_sets(
                    raw,
                    pipeline.bind_point,
                    layout,
                    HOST_SET,
                    &[own.set],
                    &[],
                );
            }
            device.cmd_push_constants(raw, layout, bindings.stages, 0, constants);
        }
    }
}

/// The buffers, and those of their attributes that `shader` declares.
fn inputs_of(
    shader: &Shader,
    streams: &[Stream],
) -> (
    Vec<vk::VertexInputBindingDescription>,
    Vec<vk::VertexInputAttributeDescription>,
) {
    let rates = [vk::VertexInputRate::VERTEX, vk::VertexInputRate::INSTANCE];
    let buffers = (0..)
        .zip(streams)
        .zip(rates)
        .map(
            |((binding, stream), input_rate)| vk::VertexInputBindingDescription {
                binding,
                stride: stream.element_bytes as u32,
                input_rate,
            },
        );
    let all = (0..).zip(streams).flat_map(|(binding, stream)| {
        stream
            .attributes
            .iter()
            .map(move |attribute| (binding, attribute))
    });
    let declared = (0..)
        .zip(all)
        .filter(|(location, _)| {
            shader
                .interface
                .inputs
                .iter()
                .any(|input| input.location == *location)
        })
        .map(|(location, (binding, attribute))| attribute.at(binding, location));
    (buffers.collect(), declared.collect())
}

fn layout_for(
    name: &str,
    bindings: &Bindings,
    program: &Program,
) -> Result<Owned<vk::PipelineLayout>> {
    let device = &bindings.layout.device;
    let mut sets = vec![bindings.layout.raw];
    sets.extend(program.bindings.as_ref().map(|own| own.layout.raw));
    let constants = [vk::PushConstantRange {
        stage_flags: bindings.stages,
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
    fn at(self, binding: u32, location: u32) -> vk::VertexInputAttributeDescription {
        let (format, offset) = match self {
            Self::Float(offset) => (vk::Format::R32_SFLOAT, offset),
            Self::Vec2(offset) => (vk::Format::R32G32_SFLOAT, offset),
            Self::Vec3(offset) => (vk::Format::R32G32B32_SFLOAT, offset),
            Self::Vec4(offset) => (vk::Format::R32G32B32A32_SFLOAT, offset),
            Self::Color(offset) => (vk::Format::R8G8B8A8_UNORM, offset),
        };
        vk::VertexInputAttributeDescription {
            location,
            binding,
            format,
            offset,
        }
    }
}

impl Blend {
    fn state(self) -> vk::PipelineColorBlendAttachmentState {
        type Factor = vk::BlendFactor;
        let (fragment, behind) = match self {
            Self::Replace => (Factor::ONE, Factor::ZERO),
            Self::ReplacePremultiplying => (Factor::SRC_ALPHA, Factor::ZERO),
            Self::Over => (Factor::SRC_ALPHA, Factor::ONE_MINUS_SRC_ALPHA),
            Self::PremultipliedOver => (Factor::ONE, Factor::ONE_MINUS_SRC_ALPHA),
            Self::Add => (Factor::SRC_ALPHA, Factor::ONE),
        };
        vk::PipelineColorBlendAttachmentState::default()
            .blend_enable(self != Self::Replace)
            .src_color_blend_factor(fragment)
            .dst_color_blend_factor(behind)
            .src_alpha_blend_factor(Factor::ONE)
            .dst_alpha_blend_factor(behind)
            .color_write_mask(vk::ColorComponentFlags::RGBA)
    }
}
