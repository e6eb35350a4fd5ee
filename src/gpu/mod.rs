//! Owned Vulkan objects. No other module names a `vk::` type or calls Vulkan.
//!
//! Each object holds its [`Device`] and destroys itself on drop, and [`Commands`] holds every
//! object that it records until the GPU is done with them. So dropping a thing is always safe,
//! even while a frame that uses it is in flight.
//!
//! In the order that a program needs them: `instance`, `adapter`, `device`, then `buffer`, `image`,
//! `bindings`, `program` and `pipeline`, then `commands` with `pool`, `access`, `barrier`, `transfer` and `pass`, and
//! `swapchain`.

mod access;
mod adapter;
mod barrier;
mod bindings;
mod buffer;
mod clock;
mod commands;
mod compiling;
mod device;
mod disposal;
mod driver;
mod format;
mod hazard;
mod image;
mod instance;
mod journal;
mod label;
mod loader;
mod memory;
mod messages;
mod occlusion;
mod owned;
mod pass;
mod pipeline;
mod pool;
mod program;
mod queries;
mod sampler;
mod semaphore;
mod statistics;
mod surface;
mod swapchain;
mod transfer;
mod trouble;
mod validation;
mod watch;

pub use adapter::{Adapter, DeviceChoice, Kind};
pub use bindings::{Bindings, Resource};
pub use buffer::{Buffer, BufferUse};
pub use commands::{Commands, Recording};
pub use compiling::time_in_driver;
pub use device::{Device, Purpose};
pub use driver::DriverTraits;
pub use hazard::plant_hazard;
pub use image::{Image, ImageUse, Writer};
pub use instance::{INSTALL_LAYER, Instance, is_driver_in_use};
pub use label::Label;
pub use loader::load_drivers;
pub use messages::{MessageLog, Severity};
pub use occlusion::Occlusion;
pub use pass::{Attachment, Rect, RenderPass, Start};
pub use pipeline::{Attribute, Blend, Cull, GraphicsSpec, MAX_COLORS, Pipeline, Stream, Topology};
pub use program::LoopCut;
pub use queries::Measurements;
pub use semaphore::Semaphore;
pub use surface::{Surface, WindowHandles};
pub use swapchain::{Acquired, PresentMode, Swapchain};
pub use trouble::{NoNewDevice, Stalled, is_device_lost, is_device_trouble};
pub use validation::Validation;
