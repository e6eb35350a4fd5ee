//! What one submission measures about itself: timestamps and shader invocations.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};
use ash::vk;

use super::owned::Owned;
use super::{Device, Label};

/// More than a scene may have draws.
const MAX_SPANS: usize = 127;
const MAX_TIMESTAMPS: usize = 2 + 2 * MAX_SPANS;

/// A stretch of GPU time, in milliseconds on the device's own clock.
#[derive(Clone, Copy, Default)]
pub struct Interval {
    pub start: f64,
    pub duration: f64,
}

/// The results of one submission.
pub struct Measurements {
    pub submitted: Instant,
    pub whole: Interval,
    pub spans: Vec<(Label, Interval)>,
    /// Vertex and fragment shader invocations, if they were counted.
    pub invocations: Option<[u64; 2]>,
}

/// Timestamp 0 opens the submission, each span takes the next two, and the last one closes it.
pub(super) struct Queries {
    timestamps: Owned<vk::QueryPool>,
    statistics: Option<Owned<vk::QueryPool>>,
    written: u32,
    was_counted: bool,
    results: Measurements,
}

impl Queries {
    /// `None` on a device that has no timestamps.
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Option<Self>> {
        if device.clock.is_none() {
            return Ok(None);
        }
        let pool = |info: vk::QueryPoolCreateInfo| {
            // SAFETY: statistics are asked for only where the device has that feature on.
            Owned::new(device, name, unsafe {
                device.raw.create_query_pool(&info, None)
            })
        };
        type Statistic = vk::QueryPipelineStatisticFlags;
        let timestamps = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::TIMESTAMP)
            .query_count(MAX_TIMESTAMPS as u32);
        let statistics = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::PIPELINE_STATISTICS)
            .pipeline_statistics(
                Statistic::VERTEX_SHADER_INVOCATIONS | Statistic::FRAGMENT_SHADER_INVOCATIONS,
            )
            .query_count(1);
        Ok(Some(Self {
            timestamps: pool(timestamps)?,
            statistics: device
                .counts_invocations
                .then(|| pool(statistics))
                .transpose()?,
            written: 0,
            was_counted: false,
            results: Measurements {
                submitted: Instant::now(),
                whole: Interval::default(),
                spans: Vec::with_capacity(MAX_SPANS),
                invocations: None,
            },
        }))
    }

    pub fn begin(&mut self, commands: vk::CommandBuffer) {
        (self.written, self.was_counted) = (0, false);
        self.results.spans.clear();
        // SAFETY: `commands` is recording, outside a pass, and the pool has this many queries.
        unsafe {
            self.device().cmd_reset_query_pool(
                commands,
                self.timestamps.raw,
                0,
                MAX_TIMESTAMPS as u32,
            )
        };
        self.stamp(commands);
    }

    pub fn begin_span(&mut self, commands: vk::CommandBuffer, label: &Label) {
        assert!(
            self.results.spans.len() < MAX_SPANS,
            "the scene's limit on draws keeps spans few"
        );
        self.results
            .spans
            .push((label.clone(), Interval::default()));
        self.stamp(commands);
    }

    pub fn end(&mut self, commands: vk::CommandBuffer) {
        self.stamp(commands);
        self.results.submitted = Instant::now();
    }

    /// Writes the time at which all the commands before this one have finished.
    pub fn stamp(&mut self, commands: vk::CommandBuffer) {
        let stage = vk::PipelineStageFlags2::ALL_COMMANDS;
        // SAFETY: `commands` is recording, and `begin` has reset this query.
        unsafe {
            self.device()
                .cmd_write_timestamp2(commands, stage, self.timestamps.raw, self.written)
        };
        self.written += 1;
    }

    pub fn begin_counting(&mut self, commands: vk::CommandBuffer) {
        let Some(pool) = &self.statistics else { return };
        // SAFETY: `commands` is recording, outside a pass.
        unsafe {
            self.device().cmd_reset_query_pool(commands, pool.raw, 0, 1);
            self.device()
                .cmd_begin_query(commands, pool.raw, 0, vk::QueryControlFlags::empty());
        }
        self.was_counted = true;
    }

    pub fn end_counting(&mut self, commands: vk::CommandBuffer) {
        let Some(pool) = &self.statistics else { return };
        // SAFETY: `commands` is recording, and `begin_counting` has begun this query.
        unsafe { self.device().cmd_end_query(commands, pool.raw, 0) }
    }

    /// Reads the results. The submission's fence has passed, so this does not stall.
    pub fn collect(&mut self) -> Result<&Measurements> {
        let mut readings = [0u64; MAX_TIMESTAMPS];
        let readings = &mut readings[..self.written as usize];
        read(&self.timestamps, readings)?;
        if let Some(clock) = &self.timestamps.device.clock {
            let mut clock = clock.lock();
            let mut interval = |first: usize, last: usize| {
                let start = clock.milliseconds(readings[first]);
                Interval {
                    start,
                    duration: (clock.milliseconds(readings[last]) - start).max(0.0),
                }
            };
            self.results.whole = interval(0, readings.len() - 1);
            for (index, (_, span)) in self.results.spans.iter_mut().enumerate() {
                *span = interval(2 * index + 1, 2 * index + 2);
            }
        }

        self.results.invocations = None;
        if let Some(pool) = self.statistics.as_ref().filter(|_| self.was_counted) {
            let mut counts = [[0u64; 2]];
            read(pool, &mut counts)?;
            self.results.invocations = Some(counts[0]);
        }
        Ok(&self.results)
    }

    fn device(&self) -> &ash::Device {
        &self.timestamps.device.raw
    }
}

fn read<T>(pool: &Owned<vk::QueryPool>, results: &mut [T]) -> Result<()> {
    let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
    // SAFETY: the finished submission wrote each of these queries, and `T` is one query's size.
    unsafe {
        pool.device
            .raw
            .get_query_pool_results(pool.raw, 0, results, flags)
    }
    .context("reading the GPU's timers")
}
