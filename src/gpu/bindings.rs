//! Descriptor sets: the buffers and images that a pipeline's shaders use.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;
use vkmarble_glsl::{Shader, Stage, loose_uniform_binding};

use super::access::Access;
use super::barrier::{Contents, Tracker};
use super::buffer::Buffer;
use super::device::Device;
use super::image::Image;
use super::owned::Owned;

/// Something that a shader can name.
#[derive(Clone)]
pub enum Resource {
    Image(Arc<Image>),
    Buffer(Arc<Buffer>),
}

/// How a shader uses what stands at a binding.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SlotKind {
    Uniforms,
    LooseUniforms,
    Sampler,
    ShadowSampler,
    StorageImage,
    ReadBuffer,
    WrittenBuffer,
}

pub(super) struct Slot {
    pub binding: u32,
    pub kind: SlotKind,
    /// What the shader calls it.
    pub name: String,
}

/// A `VkDescriptorSetLayout`.
pub(super) struct SetLayout {
    pub handle: Owned<vk::DescriptorSetLayout>,
    pub stages: vk::ShaderStageFlags,
    pub slots: Vec<Slot>,
    name: String,
}

/// A `VkDescriptorSet` with its pool. It is written once and never changed, so frames in flight can
/// share it.
pub struct Bindings {
    pub(super) set: vk::DescriptorSet,
    _pool: Owned<vk::DescriptorPool>,
    pub(super) layout: Arc<SetLayout>,
    /// One for each of the layout's slots.
    resources: Vec<Resource>,
}

impl Resource {
    /// `None` for a buffer.
    pub fn image(&self) -> Option<&Arc<Image>> {
        match self {
            Self::Image(image) => Some(image),
            Self::Buffer(_) => None,
        }
    }
}

impl SetLayout {
    /// The layout that reflection gives: a slot for each thing that `shaders` use.
    pub fn of(device: &Arc<Device>, name: &str, shaders: &[&Shader]) -> Result<Arc<Self>> {
        let mut slots = Vec::<Slot>::new();
        let mut add = |binding, kind, name: &str| {
            // The checker has seen that two stages which share a binding mean the same by it.
            if slots.iter().all(|slot| slot.binding != binding) {
                let name = name.to_owned();
                slots.push(Slot {
                    binding,
                    kind,
                    name,
                });
            }
        };
        for Shader {
            interface, stage, ..
        } in shaders
        {
            if interface.loose_uniforms.iter().any(|member| member.used) {
                add(
                    loose_uniform_binding(*stage),
                    SlotKind::LooseUniforms,
                    "loose uniforms",
                );
            }
            let frame = interface.frame.iter().flat_map(|block| &block.members);
            if frame.into_iter().any(|member| member.used) {
                add(0, SlotKind::Uniforms, "frame");
            }
            for sampler in interface.samplers.iter().filter(|it| it.used) {
                let kind = match sampler.is_shadow {
                    true => SlotKind::ShadowSampler,
                    false => SlotKind::Sampler,
                };
                add(sampler.binding, kind, &sampler.name);
            }
            for image in &interface.storage_images {
                add(image.binding, SlotKind::StorageImage, &image.name);
            }
            for buffer in interface.buffers.iter().filter(|it| it.used) {
                let kind = match buffer.writes {
                    true => SlotKind::WrittenBuffer,
                    false => SlotKind::ReadBuffer,
                };
                add(buffer.binding, kind, &buffer.name);
            }
        }
        let stages = match shaders[0].stage {
            Stage::Compute => vk::ShaderStageFlags::COMPUTE,
            _ => vk::ShaderStageFlags::VERTEX | vk::ShaderStageFlags::FRAGMENT,
        };
        Self::new(device, name, stages, slots)
    }

    pub fn new(
        device: &Arc<Device>,
        name: &str,
        stages: vk::ShaderStageFlags,
        slots: Vec<Slot>,
    ) -> Result<Arc<Self>> {
        let bindings = Vec::from_iter(slots.iter().map(|slot| {
            vk::DescriptorSetLayoutBinding::default()
                .binding(slot.binding)
                .descriptor_type(slot.kind.descriptor_type())
                .descriptor_count(1)
                .stage_flags(stages)
        }));
        let info = vk::DescriptorSetLayoutCreateInfo::default().bindings(&bindings);
        // SAFETY: the shader checker keeps bindings distinct, and within Vulkan's minimum limits.
        let created = unsafe { device.raw.create_descriptor_set_layout(&info, None) };
        Ok(Arc::new(Self {
            handle: Owned::new(device, name, created)?,
            stages,
            slots,
            name: name.to_owned(),
        }))
    }
}

impl Bindings {
    /// `resources` has one for each of the layout's slots.
    pub(super) fn new(layout: &Arc<SetLayout>, resources: Vec<Resource>) -> Result<Arc<Self>> {
        let (device, name) = (&layout.handle.device, &layout.name);
        let sizes = Vec::from_iter(layout.slots.iter().map(|slot| vk::DescriptorPoolSize {
            ty: slot.kind.descriptor_type(),
            descriptor_count: 1,
        }));
        // An old validation layer wants a size even for a set with nothing in it.
        let spare = [vk::DescriptorPoolSize::default().descriptor_count(1)];
        let info = vk::DescriptorPoolCreateInfo::default()
            .max_sets(1)
            .pool_sizes(if sizes.is_empty() { &spare } else { &sizes });
        // SAFETY: `info` lives through the call.
        let pool = Owned::new(device, name, unsafe {
            device.raw.create_descriptor_pool(&info, None)
        })?;
        let layouts = [layout.handle.raw];
        let info = vk::DescriptorSetAllocateInfo::default()
            .descriptor_pool(pool.raw)
            .set_layouts(&layouts);
        // SAFETY: the pool has room for exactly this set, and frees it when it goes.
        let set = unsafe { device.raw.allocate_descriptor_sets(&info) }
            .with_context(|| format!("allocating the descriptors of `{name}`"))?[0];
        device.name(set, name);
        for (slot, resource) in layout.slots.iter().zip(&resources) {
            write(device, set, slot, resource);
        }
        Ok(Arc::new(Self {
            set,
            _pool: pool,
            layout: layout.clone(),
            resources,
        }))
    }

    /// Whether any shader reads the block at binding 0.
    pub fn has_uniforms(&self) -> bool {
        let mut slots = self.layout.slots.iter();
        slots.any(|slot| slot.kind == SlotKind::Uniforms)
    }

    /// The buffer for the loose uniforms of a stage, if it reads any.
    pub fn loose_uniforms(&self, stage: Stage) -> Option<&Arc<Buffer>> {
        let mut slots = self.layout.slots.iter();
        let index = slots.position(|slot| slot.binding == loose_uniform_binding(stage))?;
        match &self.resources[index] {
            Resource::Buffer(buffer) => Some(buffer),
            Resource::Image(_) => None,
        }
    }

    /// Each binding with what stands there, in words.
    pub(super) fn names(&self) -> String {
        let slots = self.layout.slots.iter();
        let names =
            Vec::from_iter(slots.map(|slot| format!("`{}` at {}", slot.name, slot.binding)));
        match names.is_empty() {
            true => "nothing".into(),
            false => names.join(", "),
        }
    }

    /// Tells `tracker` what a command with these bindings reads and writes.
    pub(super) fn declare(&self, tracker: &mut Tracker) {
        for (slot, resource) in self.layout.slots.iter().zip(&self.resources) {
            match resource {
                Resource::Image(image) => tracker.image(image, slot.kind.access(), Contents::Keep),
                Resource::Buffer(buffer) => tracker.buffer(buffer, slot.kind.access()),
            }
        }
    }
}

impl SlotKind {
    fn descriptor_type(self) -> vk::DescriptorType {
        match self {
            Self::Uniforms | Self::LooseUniforms => vk::DescriptorType::UNIFORM_BUFFER,
            Self::Sampler | Self::ShadowSampler => vk::DescriptorType::COMBINED_IMAGE_SAMPLER,
            Self::StorageImage => vk::DescriptorType::STORAGE_IMAGE,
            Self::ReadBuffer | Self::WrittenBuffer => vk::DescriptorType::STORAGE_BUFFER,
        }
    }

    fn access(self) -> Access {
        match self {
            Self::Uniforms | Self::LooseUniforms => Access::Uniforms,
            Self::Sampler | Self::ShadowSampler | Self::ReadBuffer => Access::ShaderRead,
            Self::StorageImage | Self::WrittenBuffer => Access::ShaderWrite,
        }
    }
}

fn write(device: &Device, set: vk::DescriptorSet, slot: &Slot, resource: &Resource) {
    let write = vk::WriteDescriptorSet::default()
        .dst_set(set)
        .dst_binding(slot.binding)
        .descriptor_type(slot.kind.descriptor_type());
    let (buffers, images);
    let write = match resource {
        Resource::Buffer(buffer) => {
            buffers = [vk::DescriptorBufferInfo::default()
                .buffer(buffer.handle.raw)
                .range(vk::WHOLE_SIZE)];
            write.buffer_info(&buffers)
        }
        Resource::Image(image) => {
            let (view, sampler) = match slot.kind {
                SlotKind::StorageImage => (image.top_view(), None),
                SlotKind::ShadowSampler => (image.view.raw, image.shadow_sampler.as_ref()),
                _ => (image.view.raw, image.sampler.as_ref()),
            };
            images = [vk::DescriptorImageInfo {
                sampler: sampler.map_or_else(vk::Sampler::null, |sampler| sampler.raw),
                image_view: view,
                image_layout: slot.kind.access().layout(),
            }];
            write.image_info(&images)
        }
    };
    // SAFETY: the set is new and not in use, and the scene's loader has matched each name to a
    // resource of the slot's kind.
    unsafe { device.raw.update_descriptor_sets(&[write], &[]) }
}
