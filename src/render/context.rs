//! Opening a device to draw with.

use std::panic::resume_unwind;
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::Result;
use raw_window_handle::HasDisplayHandle;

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

/// A device on its way. Dropping it waits too, since a driver may not like an exit while it starts.
pub struct OpeningGpu(Option<JoinHandle<Result<Gpu>>>);

impl OpeningGpu {
    pub fn wait(mut self) -> Result<Gpu> {
        let opening = self.0.take().expect("only this and the drop take it");
        opening.join().unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl Drop for OpeningGpu {
    fn drop(&mut self) {
        drop(self.0.take().map(JoinHandle::join));
    }
}

impl GpuChoices {
    /// Opens a device that needs no display.
    pub fn open(&self) -> Result<Gpu> {
        self.open_without_window(Purpose::Headless)
    }

    /// Opens a device whose driver reports on the shaders that it compiles.
    pub fn open_for_statistics(&self) -> Result<Gpu> {
        self.open_without_window(Purpose::Statistics)
    }

    fn open_without_window(&self, purpose: Purpose) -> Result<Gpu> {
        let start = Instant::now();
        self.open_device(&Instance::new(self.log.clone(), None)?, purpose, start)
    }

    /// Starts [`open`](Self::open) on another thread, since a scene takes about as long to load.
    pub fn start_opening(&self) -> OpeningGpu {
        let choices = self.clone();
        OpeningGpu(Some(thread::spawn(move || choices.open())))
    }

    /// The first step of [`open_for`](Self::open_for). It loads the driver, and needs no window.
    pub fn instance_for(&self, display: &impl HasDisplayHandle) -> Result<Arc<Instance>> {
        Instance::new(self.log.clone(), Some(display.display_handle()?.as_raw()))
    }

    /// Opens a device that can present to `window`.
    pub fn open_for(
        &self,
        instance: Arc<Instance>,
        window: Arc<dyn WindowHandles>,
    ) -> Result<(Gpu, Arc<Surface>)> {
        let start = Instant::now();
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
