//! A pipeline's shaders as this driver gets them, with the buffers that the host adds for them.

use std::path::PathBuf;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use anyhow::Result;
use ash::vk;
use vkmarble_glsl::{Executable, Shader, Stage, Status};

use super::bindings::{Bindings, Resource, SetLayout, Slot, SlotKind};
use super::owned::Owned;
use super::{Buffer, BufferUse, Device};

/// The driver ended a loop before its time, so what the shader made is wrong.
#[derive(Debug, thiserror::Error)]
#[error(
    "the driver broke off a loop in {}: this version of lavapipe allows 65,535 rounds for all the loops of one \
     invocation. If it is not a loop that never ends, use fewer rounds, lavapipe 26 or a GPU",
    .0.display()
)]
pub struct LoopCut(PathBuf);

pub(super) struct Program {
    /// In the order that they run.
    stages: Vec<StageCode>,
    /// The descriptor set after the scene's, if any shader needs one.
    pub bindings: Option<Arc<Bindings>>,
    /// A submission with it has ended, though it may have had nothing to draw.
    has_retired: AtomicBool,
}

struct StageCode {
    path: PathBuf,
    stage: Stage,
    module: Owned<vk::ShaderModule>,
    status: Option<Arc<Buffer>>,
}

impl Program {
    pub fn new(name: &str, scene_layout: &SetLayout, shaders: &[&Shader]) -> Result<Self> {
        let device = &scene_layout.handle.device;
        let (mut stages, mut slots, mut resources) = (Vec::new(), Vec::new(), Vec::new());
        let mut add = |binding, kind, buffer| {
            let name = name.to_owned();
            slots.push(Slot {
                binding,
                kind,
                name,
            });
            resources.push(Resource::Buffer(buffer));
        };
        for shader in shaders {
            let executable = Executable::new(shader, device.driver.workarounds_for(shader.stage))?;
            if let Some((binding, words)) = &executable.tables {
                let bytes = bytemuck::cast_slice(words);
                let mut buffer = Buffer::new(device, name, bytes.len(), BufferUse::Tables)?;
                buffer.write(&[bytes]);
                add(*binding, SlotKind::ReadBuffer, buffer.into());
            }
            let mut status = None;
            if let Some(binding) = executable.status {
                let buffer = status.insert(new_status(device, name)?);
                add(binding, SlotKind::Uniforms, buffer.clone());
            }
            let info = vk::ShaderModuleCreateInfo::default().code(&executable.spirv);
            // SAFETY: the code is the compiler's output, and the checker has passed it.
            let module = unsafe { device.raw.create_shader_module(&info, None) };
            stages.push(StageCode {
                path: shader.path.clone(),
                stage: shader.stage,
                module: Owned::new(device, &shader.path.to_string_lossy(), module)?,
                status,
            });
        }
        let bindings = match resources.is_empty() {
            true => None,
            false => {
                let layout = SetLayout::new(device, name, scene_layout.stages, slots)?;
                Some(Bindings::new(&layout, resources)?)
            }
        };
        Ok(Self {
            stages,
            bindings,
            has_retired: false.into(),
        })
    }

    pub fn stage_infos(&self) -> Vec<vk::PipelineShaderStageCreateInfo<'static>> {
        let info = |code: &StageCode| {
            vk::PipelineShaderStageCreateInfo::default()
                .module(code.module.raw)
                .name(c"main")
                .stage(match code.stage {
                    Stage::Vertex => vk::ShaderStageFlags::VERTEX,
                    Stage::Fragment => vk::ShaderStageFlags::FRAGMENT,
                    Stage::Compute => vk::ShaderStageFlags::COMPUTE,
                })
        };
        self.stages.iter().map(info).collect()
    }

    /// The shaders' files, for a message.
    pub fn files(&self) -> String {
        let paths: Vec<String> = self
            .stages
            .iter()
            .map(|code| code.path.display().to_string())
            .collect();
        paths.join(" and ")
    }

    /// Whether the first stage has yet to run. Ask only of a driver whose shaders report that.
    pub fn is_unstarted(&self) -> bool {
        !self.has_retired.load(Ordering::Relaxed)
            && self.stages[0]
                .status()
                .is_some_and(|status| status.has_started.load(Ordering::Relaxed) == 0)
    }

    /// Called when a submission with it is done.
    pub fn retire(&self) -> Result<(), LoopCut> {
        self.has_retired.store(true, Ordering::Relaxed);
        let mut cut = None;
        for code in &self.stages {
            if code
                .status()
                .is_some_and(|status| status.has_cut_loop.swap(0, Ordering::Relaxed) != 0)
            {
                cut.get_or_insert_with(|| LoopCut(code.path.clone()));
            }
        }
        cut.map_or(Ok(()), Err)
    }
}

impl StageCode {
    fn status(&self) -> Option<&Status> {
        let memory = self.status.as_ref()?.mapping()?;
        // SAFETY: `new_status` put one there, a uniform buffer is aligned enough, and the device
        // writes only to its atomics.
        Some(unsafe { memory.cast().as_ref() })
    }
}

fn new_status(device: &Arc<Device>, name: &str) -> Result<Arc<Buffer>> {
    let mut buffer = Buffer::new(
        device,
        name,
        size_of::<Status>().next_multiple_of(16),
        BufferUse::Status,
    )?;
    let info = vk::BufferDeviceAddressInfo::default().buffer(buffer.handle.raw);
    // SAFETY: the buffer was made to have an address.
    let address = unsafe { device.raw.get_buffer_device_address(&info) };
    buffer.bytes_mut().fill(0);
    buffer.write(&[&address.to_ne_bytes()]);
    Ok(buffer.into())
}
