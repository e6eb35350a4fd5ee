//! What a driver's compiler says of a pipeline, through `VK_KHR_pipeline_executable_properties`.

use std::ffi::CStr;

use anyhow::{Context, Result};
use ash::vk;

use super::Pipeline;
use crate::profile::{Executable, Figure, Statistic};

impl Pipeline {
    /// One for each program that the driver made of the shaders. The device must be one that
    /// [keeps statistics](super::Purpose::Statistics).
    pub fn executables(&self) -> Result<Vec<Executable>> {
        let calls = self.handle.device.statistics.as_ref();
        let calls = calls.context("the device was not opened for statistics")?;
        let info = vk::PipelineInfoKHR::default().pipeline(self.handle.raw);
        // SAFETY: the device has the extension and its feature on.
        let all = unsafe { calls.get_pipeline_executable_properties(&info) }?;
        let mut executables = Vec::new();
        for (index, properties) in (0..).zip(all) {
            let info = vk::PipelineExecutableInfoKHR::default()
                .pipeline(self.handle.raw)
                .executable_index(index);
            // SAFETY: on such a device, every pipeline is made to capture statistics.
            let statistics = unsafe { calls.get_pipeline_executable_statistics(&info) }?;
            executables.push(Executable {
                name: text(properties.name_as_c_str().ok()),
                subgroup_size: properties.subgroup_size,
                statistics: statistics.iter().map(statistic).collect(),
            });
        }
        Ok(executables)
    }
}

fn statistic(raw: &vk::PipelineExecutableStatisticKHR) -> Statistic {
    type Format = vk::PipelineExecutableStatisticFormatKHR;
    // SAFETY: the format names the member of the union that is set.
    let value = unsafe {
        match raw.format {
            Format::BOOL32 => Figure::Flag(raw.value.b32 != vk::FALSE),
            Format::INT64 => Figure::Whole(raw.value.i64.into()),
            Format::UINT64 => Figure::Whole(raw.value.u64.into()),
            _ => Figure::Real(raw.value.f64),
        }
    };
    Statistic {
        name: text(raw.name_as_c_str().ok()),
        value,
        description: text(raw.description_as_c_str().ok()),
    }
}

fn text(raw: Option<&CStr>) -> String {
    raw.unwrap_or_default().to_string_lossy().into_owned()
}
