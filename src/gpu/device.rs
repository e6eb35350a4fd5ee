//! The logical device, with its queue and its memory allocator.

use std::any::Any;
use std::mem::{self, ManuallyDrop};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use ash::khr::pipeline_executable_properties as executable_properties;
use ash::{ext, khr, vk};
use gpu_allocator::AllocationSizes;
use gpu_allocator::vulkan::{Allocator, AllocatorCreateDesc};
use parking_lot::Mutex;
use vkmarble_glsl::{Stage, Workarounds};

use super::adapter::QueueFamily;
use super::clock::Clock;
use super::compiling::Compiles;
use super::disposal::Disposal;
use super::journal::Journal;
use super::label::c_string;
use super::{Adapter, DriverTraits, Surface};
use crate::profile::Command;

/// A `VkCommandPool` with its one command buffer.
#[derive(Clone, Copy)]
pub(super) struct RawPool {
    pub pool: vk::CommandPool,
    pub buffer: vk::CommandBuffer,
}

/// What a device is opened for.
#[derive(Clone, Copy)]
pub enum Purpose<'a> {
    Headless,
    /// It can present there too.
    Window(&'a Surface),
    /// Its driver keeps statistics of each pipeline, which may slow its compiles.
    Statistics,
}

/// A `VkDevice`.
pub struct Device {
    pub adapter: Adapter,
    pub driver: DriverTraits,
    pub(super) raw: ash::Device,
    pub(super) family: QueueFamily,
    /// Vulkan lets one thread at a time use a queue.
    pub(super) queue: Mutex<vk::Queue>,
    /// A present may wait for the display, and on the same queue would hold up a bake meanwhile.
    pub(super) present_queue: Option<Mutex<vk::Queue>>,
    pub(super) spare_pools: Mutex<Vec<RawPool>>,
    /// Dropped by hand, because it must go before the device does.
    pub(super) allocator: ManuallyDrop<Mutex<Allocator>>,
    pub(super) debug_utils: Option<ext::debug_utils::Device>,
    pub(super) statistics: Option<executable_properties::Device>,
    pub(super) journal: Mutex<Journal>,
    pub(super) counts_invocations: bool,
    stores_in_vertices: bool,
    stores_in_fragments: bool,
    pub(super) clock: Option<Mutex<Clock>>,
    pub(super) compiles: Compiles,
    /// What commands held that were dropped while the GPU was stuck. It holds the device in turn.
    pub(super) stranded: Mutex<Vec<Box<dyn Any + Send>>>,
    pub(super) disposal: Disposal,
    is_abandoned: AtomicBool,
}

impl<'a> Purpose<'a> {
    pub fn surface(self) -> Option<&'a Surface> {
        match self {
            Self::Window(surface) => Some(surface),
            Self::Headless | Self::Statistics => None,
        }
    }
}

impl Device {
    /// Opens `adapter`. The limit on the driver's compiles grows with `timeout`.
    pub fn new(adapter: Adapter, purpose: Purpose, timeout: Duration) -> Result<Arc<Self>> {
        let (instance, surface) = (&adapter.instance, purpose.surface());
        let driver = DriverTraits::of(&adapter);
        let has_workarounds = driver.workarounds != Workarounds::default();
        let family = adapter.queue_family(surface)?;
        let has_present_queue = surface.is_some() && family.queue_count > 1;
        let priorities = vec![1.0; 1 + usize::from(has_present_queue)];
        let queues = [vk::DeviceQueueCreateInfo::default()
            .queue_family_index(family.index)
            .queue_priorities(&priorities)];

        let mut extensions = Vec::new();
        if surface.is_some() {
            extensions.push(khr::swapchain::NAME.as_ptr());
        }
        let keeps_statistics = matches!(purpose, Purpose::Statistics);
        if keeps_statistics {
            ensure!(
                adapter.has_extension(executable_properties::NAME),
                "the driver of {} gives no statistics of shaders, since it lacks VK_KHR_pipeline_executable_properties. \
                 For those of AMD's compiler, which needs no GPU, name a chip: --registers=navi21",
                adapter.name
            );
            extensions.push(executable_properties::NAME.as_ptr());
        }
        // A driver that offers this one, as MoltenVK does, requires it.
        let is_subset = adapter.has_extension(khr::portability_subset::NAME);
        if is_subset {
            extensions.push(khr::portability_subset::NAME.as_ptr());
        }

        // A store outside a buffer is then dropped, and a load gives zero.
        let mut robustness = vk::PhysicalDeviceRobustness2FeaturesEXT::default();
        if adapter.has_extension(ext::robustness2::NAME) {
            let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut robustness);
            // SAFETY: a query on a device of this instance, which has the extension.
            unsafe { (instance.raw).get_physical_device_features2(adapter.raw, &mut query) };
        }
        let is_exact = robustness.robust_buffer_access2 == vk::TRUE;
        extensions.extend(is_exact.then_some(ext::robustness2::NAME.as_ptr()));
        let mut robustness =
            vk::PhysicalDeviceRobustness2FeaturesEXT::default().robust_buffer_access2(true);

        // SAFETY: a query on a device of this instance.
        let offered = unsafe { instance.raw.get_physical_device_features(adapter.raw) };
        let features = vk::PhysicalDeviceFeatures {
            // An index outside a buffer then reaches no other memory.
            robust_buffer_access: offered.robust_buffer_access,
            vertex_pipeline_stores_and_atomics: offered.vertex_pipeline_stores_and_atomics,
            fragment_stores_and_atomics: offered.fragment_stores_and_atomics,
            pipeline_statistics_query: offered.pipeline_statistics_query,
            shader_storage_image_extended_formats: offered.shader_storage_image_extended_formats,
            ..Default::default()
        };
        let mut features12 =
            vk::PhysicalDeviceVulkan12Features::default().buffer_device_address(has_workarounds);
        let mut features13 = vk::PhysicalDeviceVulkan13Features::default()
            .dynamic_rendering(true)
            .synchronization2(true)
            // A shader that steps outside an image then does no harm.
            .robust_image_access(true)
            // The compiler's output for Vulkan 1.3 relies on these four.
            .maintenance4(true)
            .shader_demote_to_helper_invocation(true)
            .shader_terminate_invocation(true)
            .shader_zero_initialize_workgroup_memory(true);
        let mut subset = vk::PhysicalDevicePortabilitySubsetFeaturesKHR::default();

        let mut info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut features12)
            .push_next(&mut features13);
        let mut executables = vk::PhysicalDevicePipelineExecutablePropertiesFeaturesKHR::default()
            .pipeline_executable_info(true);
        if keeps_statistics {
            info = info.push_next(&mut executables);
        }
        if is_exact {
            info = info.push_next(&mut robustness);
        }
        if is_subset {
            // All that it offers, of which a grey image needs the swizzle.
            let mut query = vk::PhysicalDeviceFeatures2::default().push_next(&mut subset);
            // SAFETY: a query on a device of this instance, which has the extension.
            unsafe {
                instance
                    .raw
                    .get_physical_device_features2(adapter.raw, &mut query)
            };
            info = info.push_next(&mut subset);
        }
        // SAFETY: the adapter has all that `info` asks for, and `info` lives through the call.
        let raw = unsafe { instance.raw.create_device(adapter.raw, &info, None) }
            .with_context(|| format!("opening {}", adapter.name))?;
        // SAFETY: the device was just made with these queues.
        let queue_at = |index| unsafe { raw.get_device_queue(family.index, index) };
        let (queue, present_queue) = (queue_at(0), has_present_queue.then(|| queue_at(1)));

        const BLOCK: u64 = 32 << 20;
        let allocator = Allocator::new(&AllocatorCreateDesc {
            instance: instance.raw.clone(),
            device: raw.clone(),
            physical_device: adapter.raw,
            debug_settings: Default::default(),
            buffer_device_address: has_workarounds,
            allocation_sizes: AllocationSizes::new(BLOCK, BLOCK),
        })
        .context("starting the memory allocator")?;

        let device = Self {
            debug_utils: instance
                .has_debug_utils
                .then(|| ext::debug_utils::Device::new(&instance.raw, &raw)),
            statistics: keeps_statistics
                .then(|| executable_properties::Device::new(&instance.raw, &raw)),
            journal: Mutex::default(),
            stores_in_vertices: features.vertex_pipeline_stores_and_atomics == vk::TRUE,
            stores_in_fragments: features.fragment_stores_and_atomics == vk::TRUE,
            counts_invocations: offered.pipeline_statistics_query == vk::TRUE,
            allocator: ManuallyDrop::new(Mutex::new(allocator)),
            clock: Clock::new(family.timestamp_bits, adapter.limits.timestamp_period)
                .map(Mutex::new),
            queue: Mutex::new(queue),
            present_queue: present_queue.map(Mutex::new),
            spare_pools: Mutex::default(),
            stranded: Mutex::default(),
            disposal: Disposal::default(),
            is_abandoned: false.into(),
            compiles: Compiles::new(timeout),
            driver,
            family,
            raw,
            adapter,
        };
        device.name(device.raw.handle(), "vkmarble");
        device.name(queue, "queue");
        Ok(Arc::new(device))
    }

    /// Whether a shader of this stage may write to a buffer or an image.
    pub fn can_store_in(&self, stage: Stage) -> bool {
        match stage {
            Stage::Vertex => self.stores_in_vertices,
            Stage::Fragment => self.stores_in_fragments,
            Stage::Compute => true,
        }
    }

    /// Whether the queue is held up by a compile, and not by a shader. A wait should not count that
    /// time, and should ask often. Past the limit on compiles, this is an error.
    pub fn is_compiling(&self) -> Result<bool> {
        self.compiles.is_compiling()
    }

    /// Runs `work`, and gives the commands of each recording that begins meanwhile.
    pub fn journal(&self, work: impl FnOnce() -> Result<()>) -> Result<Vec<Command>> {
        *self.journal.lock() = Journal::listening();
        let outcome = work();
        let journal = mem::take(&mut *self.journal.lock());
        outcome.map(|()| journal.into_commands())
    }

    /// From now on its objects are leaked, since destroying one may wait for work that never ends.
    pub fn abandon(&self) {
        self.is_abandoned.store(true, Ordering::Relaxed);
    }

    pub(super) fn is_abandoned(&self) -> bool {
        self.is_abandoned.load(Ordering::Relaxed)
    }

    /// How long a drop waits for the GPU before it leaves behind what the GPU may still be using.
    pub(super) fn drop_limit(&self) -> Duration {
        match self.is_abandoned() {
            true => Duration::from_millis(50),
            false => Duration::from_secs(2),
        }
    }

    /// Bytes in use by buffers and images, and bytes reserved from the driver.
    pub fn memory(&self) -> (u64, u64) {
        let report = self.allocator.lock().generate_report();
        (report.total_allocated_bytes, report.total_capacity_bytes)
    }

    /// Gives an object the name that validation messages and RenderDoc show for it.
    pub(super) fn name(&self, handle: impl vk::Handle, name: &str) {
        let Some(debug_utils) = &self.debug_utils else {
            return;
        };
        let name = c_string(name);
        let info = vk::DebugUtilsObjectNameInfoEXT::default()
            .object_handle(handle)
            .object_name(&name);
        // SAFETY: callers name an object of this device before any other thread can use it.
        // An object works as well without a name, so a failure is ignored.
        let _ = unsafe { debug_utils.set_debug_utils_object_name(&info) };
    }
}

impl Drop for Device {
    fn drop(&mut self) {
        self.disposal.clear(&self.raw);
        // SAFETY: every child object holds an `Arc` of the device, so none is left, and all
        // `Commands` have finished. The allocator is not used again.
        unsafe {
            for spare in self.spare_pools.get_mut() {
                self.raw.destroy_command_pool(spare.pool, None);
            }
            ManuallyDrop::drop(&mut self.allocator);
            self.raw.destroy_device(None);
        }
    }
}
