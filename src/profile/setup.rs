//! The circumstances of a run: all that a report says besides the frames.

use std::time::{Duration, Instant};

use serde::{Serialize, Serializer};

/// What was profiled, and on what. The fields' names are keys of the JSON report.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Setup {
    /// The scene's name or path.
    pub scene: String,
    /// The device that drew it.
    pub device: DeviceInfo,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// Samples in each pixel.
    pub samples: u32,
    /// `None` when headless.
    pub present_mode: Option<String>,
    /// What the validation layer found.
    pub validation: ValidationCounts,
    /// The memory held at the end of the run.
    pub gpu_memory: GpuMemory,
    /// Those of the scene's first frame, if the device counts them.
    pub invocations: Option<Invocations>,
    /// Work done once, before the measured frames.
    pub costs: Vec<Cost>,
}

/// How often the shaders ran in a frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub struct Invocations {
    /// Runs of vertex shaders.
    pub vertex: u64,
    /// Runs of fragment shaders.
    pub fragment: u64,
}

/// A Vulkan device.
#[derive(Clone, Debug, Default, Serialize)]
pub struct DeviceInfo {
    /// The name that the driver gives it.
    pub name: String,
    /// The driver's name and version.
    pub driver: String,
    /// Whether it draws on the CPU.
    pub is_software: bool,
}

impl DeviceInfo {
    /// Lavapipe names its device after the rasteriser beneath it.
    pub(super) fn is_lavapipe(&self) -> bool {
        self.name.starts_with("llvmpipe")
    }
}

/// The validation layer's messages.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct ValidationCounts {
    /// Whether the layer was on.
    pub enabled: bool,
    /// The number of errors.
    pub errors: u64,
    /// The number of warnings.
    pub warnings: u64,
}

/// Device memory, in bytes.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct GpuMemory {
    /// Taken up by buffers and images.
    pub used: u64,
    /// Allocated from the driver.
    pub reserved: u64,
}

/// A piece of work that is done once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Cost {
    /// The sort of work.
    pub kind: CostKind,
    /// What it was done to. May be empty.
    pub name: String,
    /// How long it took.
    #[serde(rename = "ms", serialize_with = "as_milliseconds")]
    pub duration: Duration,
}

/// The sorts of one-off work.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum CostKind {
    /// Opening the device.
    Device,
    /// Compiling a shader to SPIR-V.
    Compile,
    /// Filling an image.
    Bake,
    /// Building a mesh.
    Mesh,
    /// Creating a pipeline.
    Pipeline,
    /// The first frame, in which a driver may finish compiling.
    FirstFrame,
}

impl CostKind {
    /// The kind in words.
    pub fn label(self) -> &'static str {
        match self {
            Self::Device => "device",
            Self::Compile => "compile",
            Self::Bake => "bake",
            Self::Mesh => "mesh",
            Self::Pipeline => "pipeline",
            Self::FirstFrame => "first frame",
        }
    }
}

fn as_milliseconds<S: Serializer>(duration: &Duration, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_f64(super::milliseconds(*duration))
}

impl Cost {
    /// Runs `work` and, if it succeeds, adds the time that it took to `costs`.
    pub fn of<T, E>(
        costs: &mut Vec<Self>,
        kind: CostKind,
        name: &str,
        work: impl FnOnce() -> Result<T, E>,
    ) -> Result<T, E> {
        let start = Instant::now();
        let made = work()?;
        costs.push(Self {
            kind,
            name: name.to_owned(),
            duration: start.elapsed(),
        });
        Ok(made)
    }
}
