//! Opening a device to draw with.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use anyhow::Result;

use crate::gpu::{
    self, Adapter, Device, DeviceChoice, Instance, Kind, MessageLog, Purpose, Surface,
    WindowHandles,
};
use crate::profile::DeviceInfo;

/// What the user asks of the device.
#[derive(Clone)]
pub struct GpuChoices {
    pub device: Option<DeviceChoice>,
    /// With a log, the validation layer is on.
    pub log: Option<Arc<MessageLog>>,
    /// See [`gpu::plant_hazard`].
    pub plants_hazard: bool,
    /// How long a million pixels or texels may take.
    pub timeout: Duration,
}

/// A device, with the time that its work may take.
#[derive(Clone)]
pub struct Gpu {
    pub device: Arc<Device>,
    /// How long a million pixels or texels may take.
    pub timeout: Duration,
    pub took_to_open: Duration,
}

impl GpuChoices {
    /// Opens a device that needs no display.
    pub fn open(&self) -> Result<Gpu> {
        let start = Instant::now();
        self.open_device(
            &Instance::new(self.log.clone(), None)?,
            Purpose::Headless,
            start,
        )
    }

    /// Opens a device whose driver reports on the shaders that it compiles.
    pub fn open_for_statistics(&self) -> Result<Gpu> {
        let start = Instant::now();
        self.open_device(
            &Instance::new(self.log.clone(), None)?,
            Purpose::Statistics,
            start,
        )
    }

    /// Opens one on another thread while `work` runs, since a scene's compiler takes as long to start.
    pub fn open_during<T>(&self, work: impl FnOnce() -> Result<T>) -> Result<(Gpu, T)> {
        thread::scope(|scope| {
            let opening = scope.spawn(|| self.open());
            let done = work();
            let gpu = opening.join().unwrap_or_else(|panic| resume_unwind(panic));
            let done = done?;
            Ok((gpu?, done))
        })
    }

    /// Opens a device that can present to `window`.
    pub fn open_for(&self, window: Arc<dyn WindowHandles>) -> Result<(Gpu, Arc<Surface>)> {
        let start = Instant::now();
        let instance = Instance::new(self.log.clone(), Some(window.display_handle()?.as_raw()))?;
        let surface = Surface::new(&instance, window)?;
        let gpu = self.open_device(&instance, Purpose::Window(&surface), start)?;
        Ok((gpu, surface))
    }

    fn open_device(
        &self,
        instance: &Arc<Instance>,
        purpose: Purpose,
        start: Instant,
    ) -> Result<Gpu> {
        let adapter = Adapter::choose(instance, self.device.as_ref(), purpose.surface())?;
        let device = Device::new(adapter, purpose, self.timeout)?;
        let took_to_open = start.elapsed();
        if self.plants_hazard {
            gpu::plant_hazard(&device, self.timeout)?;
        }
        Ok(Gpu {
            device,
            timeout: self.timeout,
            took_to_open,
        })
    }
}

impl Default for GpuChoices {
    fn default() -> Self {
        Self {
            device: None,
            log: None,
            plants_hazard: false,
            timeout: Duration::from_secs(5),
        }
    }
}

impl Gpu {
    /// For a report.
    pub fn info(&self) -> DeviceInfo {
        let adapter = &self.device.adapter;
        DeviceInfo {
            name: adapter.name.clone(),
            driver: adapter.driver.clone(),
            is_software: adapter.kind == Kind::Software,
        }
    }

    /// How long work on `texels` pixels or texels may take before it counts as endless.
    pub fn limit(&self, texels: usize) -> Duration {
        self.timeout.mul_f64((texels as f64 / 1e6).max(1.0))
    }
}
