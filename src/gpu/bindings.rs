//! A descriptor set: the buffers and images that a pipeline's shaders read.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;

use super::owned::Owned;
use super::{Access, Buffer, Device, Image};

/// What stands at one binding.
#[derive(Clone)]
pub enum Resource {
    Uniforms(Arc<Buffer>),
    /// A shader's large constants.
    Tables(Arc<Buffer>),
    Sampled(Arc<Image>),
    Storage(Arc<Image>),
}

/// A `VkDescriptorSet` with its layout and its pool. It is written once and never changed, so
/// frames in flight can share it.
pub struct Bindings {
    pub(super) set: vk::DescriptorSet,
    pub(super) layout: Owned<vk::DescriptorSetLayout>,
    pub(super) stages: vk::ShaderStageFlags,
    _pool: Owned<vk::DescriptorPool>,
    _resources: Vec<(u32, Resource)>,
}

impl Bindings {
    /// For a vertex and a fragment shader. Each resource comes with its binding number.
    pub fn for_drawing(
        device: &Arc<Device>,
        name: &str,
        resources: Vec<(u32, Resource)>,
    ) -> Result<Arc<Self>> {
        Self::new(
            device,
            name,
            vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT,
            resources,
        )
    }

    /// For a compute shader.
    pub fn for_computing(
        device: &Arc<Device>,
        name: &str,
        resources: Vec<(u32, Resource)>,
    ) -> Result<Arc<Self>> {
        Self::new(device, name, vk::ShaderStageFlags::COMPUTE, resources)
    }

    pub(super) fn new(
        device: &Arc<Device>,
        name: &str,
        stages: vk::ShaderStageFlags,
        resources: Vec<(u32, Resource)>,
    ) -> Result<Arc<Self>> {
        let (slots, sizes): (Vec<_>, Vec<_>) = resources
            .iter()
            .map(|(binding, resource)| {
                let slot = vk::DescriptorSetLayoutBinding::default()
                    .binding(*binding)
                    .descriptor_type(resource.kind())
                    .descriptor_count(1)
                    .stage_flags(stages);
                (
                    slot,
                    vk::DescriptorPoolSize {
                        ty: resource.kind(),
                        descriptor_count: 1,
                    },
                )
            })
            .unzip();
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&slots);
        // SAFETY: the shader checker keeps bindings distinct, and within Vulkan's minimum limits.
        let layout = Owned::new(device, name, unsafe {
            device.raw.create_descriptor_set_layout(&info, None)
        })?;
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(1)
            .pool_sizes(&sizes);
        // SAFETY: `info` lives through the call.
        let pool = Owned::new(device, name, unsafe {
            device.raw.create_descriptor_pool(&info, None)
        })?;
        let layouts = [layout.raw];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool.raw)
            .set_layouts(&layouts);
        // SAFETY: the pool has room for exactly this set, and frees it when it goes.
        let set = unsafe { device.raw.allocate_descriptor_sets(&info) }
            .with_context(|| format!("allocating the descriptors of `{name}`"))?[0];
        device.name(set, name);

        for (binding, resource) in &resources {
            resource.write(device, set, *binding);
        }
        Ok(Arc::new(Self {
            set,
            layout,
            stages,
            _pool: pool,
            _resources: resources,
        }))
    }
}

impl Resource {
    fn kind(&self) -> vk::DescriptorType {
        match self {
            Self::Uniforms(_) => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Tables(_) => vk::DescriptorType::STORAGE_BUFFER,
            Self::Sampled(_) => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::Storage(_) => vk::DescriptorType::STORAGE_IMAGE,
        }
    }

    fn write(&self, device: &Device, set: vk::DescriptorSet, binding: u32) {
        let write = vk::WriteDescriptorSet::default()
            .dst_set(set)
            .dst_binding(binding)
            .descriptor_type(self.kind());
        let in_state = |image: &Image, state: Access| vk::DescriptorImageInfo {
            sampler: image
                .sampler
                .as_ref()
                .map_or_else(vk::Sampler::null, |sampler| sampler.raw),
            image_view: image.view.raw,
            image_layout: state.layout(),
        };
        let (buffers, images);
        let write = match self {
            Self::Uniforms(buffer) | Self::Tables(buffer) => {
                buffers = [vk::DescriptorBufferInfo::default()
                    .buffer(buffer.handle.raw)
                    .range(vk::WHOLE_SIZE)];
                write.buffer_info(&buffers)
            }
            Self::Sampled(image) => {
                images = [in_state(image, Access::Sampled)];
                write.image_info(&images)
            }
            Self::Storage(image) => {
                images = [in_state(image, Access::ComputeStorage)];
                write.image_info(&images)
            }
        };
        // SAFETY: the set is new and not in use, and has a slot of this kind at this binding.
        unsafe { device.raw.update_descriptor_sets(&[write], &[]) }
    }
}
