//! Opening a device to draw with.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};

use crate::gpu::{
    self, Adapter, Device, DeviceChoice, Instance, MessageLog, Surface, WindowHandles,
};
use crate::texels::Format;

/// Every device can draw with this many samples a pixel.
const DEFAULT_SAMPLES: u32 = 4;

/// What the user asks of the device.
#[derive(Clone)]
pub struct GpuChoices {
    pub device: Option<DeviceChoice>,
    pub samples: Option<u32>,
    /// With a log, the validation layer is on.
    pub log: Option<Arc<MessageLog>>,
    /// See [`gpu::plant_hazard`].
    pub plants_hazard: bool,
    /// How long a million pixels or texels may take.
    pub timeout: Duration,
}

/// A device, and all that stays the same from one picture to the next.
#[derive(Clone)]
pub struct Gpu {
    pub device: Arc<Device>,
    /// Samples a pixel.
    pub samples: u32,
    /// The format of pictures: sRGB, in the window's order of channels.
    pub color: Format,
    /// Leave the background clear, with colours multiplied by their alpha.
    pub is_transparent: bool,
    /// How long a million pixels or texels may take.
    pub timeout: Duration,
    pub took_to_open: Duration,
}

impl GpuChoices {
    /// Opens a device that needs no display.
    pub fn open(&self) -> Result<Gpu> {
        let start = Instant::now();
        self.open_device(&Instance::new(self.log.clone(), None)?, None, start)
    }

    /// Opens a device that can present to `window`.
    pub fn open_for(&self, window: Arc<dyn WindowHandles>) -> Result<(Gpu, Arc<Surface>)> {
        let start = Instant::now();
        let instance = Instance::new(self.log.clone(), Some(window.display_handle()?.as_raw()))?;
        let surface = Surface::new(&instance, window)?;
        let mut gpu = self.open_device(&instance, Some(&surface), start)?;
        // With the channels in the same order, a picture reaches the window by a plain copy.
        if surface.format(&gpu.device.adapter)?.is_bgra() {
            gpu.color = Format::SrgbBgra;
        }
        Ok((gpu, surface))
    }

    fn open_device(
        &self,
        instance: &Arc<Instance>,
        surface: Option<&Surface>,
        start: Instant,
    ) -> Result<Gpu> {
        let adapter = Adapter::choose(instance, self.device.as_ref(), surface)?;
        let (samples, offered) = (
            self.samples.unwrap_or(DEFAULT_SAMPLES),
            adapter.sample_counts(),
        );
        ensure!(
            offered.contains(&samples),
            "{} cannot draw with --msaa {samples}: it has {offered:?}",
            adapter.name
        );
        let device = Device::new(adapter, surface, self.timeout)?;
        let took_to_open = start.elapsed();
        if self.plants_hazard {
            gpu::plant_hazard(&device, self.timeout)?;
        }
        Ok(Gpu {
            device,
            samples,
            color: Format::SrgbRgba,
            is_transparent: false,
            timeout: self.timeout,
            took_to_open,
        })
    }
}

impl Default for GpuChoices {
    fn default() -> Self {
        Self {
            device: None,
            samples: None,
            log: None,
            plants_hazard: false,
            timeout: Duration::from_secs(5),
        }
    }
}

impl Gpu {
    /// How long work on `texels` pixels or texels may take before it counts as endless.
    pub fn limit(&self, texels: usize) -> Duration {
        self.timeout.mul_f64((texels as f64 / 1e6).max(1.0))
    }
}
