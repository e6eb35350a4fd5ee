//! What one submission measures about itself: timestamps and shader invocations.

use std::sync::Arc;
use std::time::Instant;

use anyhow::Result;
use ash::vk;

use super::owned::Owned;
use super::{Buffer, BufferUse, Device, Label};

/// A scene's limits keep a frame within this many.
const MAX_SPANS: usize = 4352;
const MAX_TIMESTAMPS: usize = 2 + 3 * MAX_SPANS;

/// The readings start with two counts of invocations, and the timestamps follow.
const COUNTS: usize = 2;

/// A stretch of GPU time, in milliseconds on the device's own clock.
#[derive(Clone, Copy)]
pub struct Interval {
    pub start: f64,
    /// NaN if it was not measured.
    pub duration: f64,
}

impl Interval {
    const MISSING: Self = Self {
        start: 0.0,
        duration: f64::NAN,
    };
}

/// The results of one submission.
pub struct Measurements {
    pub submitted: Instant,
    pub whole: Interval,
    pub spans: Vec<(Label, Interval)>,
    /// Vertex and fragment shader invocations, if they were counted.
    pub invocations: Option<[u64; 2]>,
}

/// Timestamps 0 and 1 open and close the submission, and each span takes the next two or three.
pub(super) struct Queries {
    timestamps: Owned<vk::QueryPool>,
    statistics: Option<Owned<vk::QueryPool>>,
    /// The GPU copies the results here. Asking the driver for them instead makes some drivers
    /// wait for the frames that follow too.
    pub readings: Arc<Buffer>,
    stamps_a_span: usize,
    reserved_spans: usize,
    /// Those whose timestamps this driver does not take where they stand.
    deferred_spans: Vec<usize>,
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
            readings: Buffer::new(
                device,
                name,
                size_of::<[u64; COUNTS + MAX_TIMESTAMPS]>(),
                BufferUse::Download,
            )?
            .into(),
            stamps_a_span: 2 + usize::from(device.driver.stamps_late),
            reserved_spans: 0,
            deferred_spans: Vec::new(),
            was_counted: false,
            results: Measurements {
                submitted: Instant::now(),
                whole: Interval::MISSING,
                spans: Vec::new(),
                invocations: None,
            },
        }))
    }

    pub fn begin(&mut self, commands: vk::CommandBuffer) {
        (self.reserved_spans, self.was_counted) = (0, false);
        self.results.spans.clear();
        self.deferred_spans.clear();
        self.reset(commands, 0, 2);
        self.stamp(commands, 0);
    }

    pub fn reserve_spans(&mut self, commands: vk::CommandBuffer, count: usize) {
        self.reserved_spans = count.min(MAX_SPANS);
        if count > 0 {
            self.reset(commands, 2, self.stamps_a_span * self.reserved_spans);
        }
    }

    /// Gives the span's number, unless there is no room for it.
    pub fn begin_span(
        &mut self,
        commands: vk::CommandBuffer,
        label: &Label,
        is_in_pass: bool,
    ) -> Option<usize> {
        let span = Some(self.results.spans.len()).filter(|&span| span < self.reserved_spans)?;
        (self.results.spans).push((label.clone(), Interval::MISSING));
        if is_in_pass && self.timestamps.device.driver.defers_stamps {
            self.deferred_spans.push(span);
        }
        let first = 2 + self.stamps_a_span * span;
        self.stamp(commands, first);
        if self.stamps_a_span == 3 {
            // Nothing reads this one. It makes the driver take the first before the draw.
            self.stamp(commands, first + 2);
        }
        Some(span)
    }

    pub fn end_span(&mut self, commands: vk::CommandBuffer, span: usize) {
        self.stamp(commands, 3 + self.stamps_a_span * span);
    }

    pub fn end(&self, commands: vk::CommandBuffer) {
        self.stamp(commands, 1);
    }

    /// Call it last, with `readings` ready to be copied to.
    pub fn copy_results(&mut self, commands: vk::CommandBuffer) {
        if !self.timestamps.device.driver.defers_stamps {
            self.copy(commands, &self.timestamps, self.written() as u32, COUNTS);
        }
        if let Some(pool) = self.statistics.as_ref().filter(|_| self.was_counted) {
            self.copy(commands, pool, 1, 0);
        }
        self.results.submitted = Instant::now();
    }

    fn written(&self) -> usize {
        2 + self.stamps_a_span * self.results.spans.len()
    }

    /// The timestamps, from the driver and not from the GPU's copy. Any that it lacks is zero.
    fn ask_driver(&self) -> Vec<u64> {
        let mut stamps = vec![0; self.written()];
        let (pool, flags) = (self.timestamps.raw, vk::QueryResultFlags::TYPE_64);
        // SAFETY: a submission that has finished wrote these queries.
        let _ = unsafe { (self.device()).get_query_pool_results(pool, 0, &mut stamps, flags) };
        stamps
    }

    fn reset(&self, commands: vk::CommandBuffer, first: u32, count: usize) {
        let pool = self.timestamps.raw;
        // SAFETY: `commands` is recording, outside a pass, and the pool has these queries.
        unsafe { (self.device()).cmd_reset_query_pool(commands, pool, first, count as u32) };
    }

    /// Writes the time at which all the commands before this one have finished.
    fn stamp(&self, commands: vk::CommandBuffer, index: usize) {
        let (stage, pool) = (vk::PipelineStageFlags2::BOTTOM_OF_PIPE, self.timestamps.raw);
        // SAFETY: `commands` is recording, and has reset this query.
        unsafe { (self.device()).cmd_write_timestamp2(commands, stage, pool, index as u32) };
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
    pub fn collect(&mut self) -> &Measurements {
        let (words, _) = self.readings.bytes().as_chunks();
        let word = |index: usize| u64::from_ne_bytes(words[index]);
        let device = &self.timestamps.device;
        let asked = device.driver.defers_stamps.then(|| self.ask_driver());
        let stamp = |index: usize| {
            asked
                .as_ref()
                .map_or_else(|| word(COUNTS + index), |it| it[index])
        };
        if let Some(clock) = &device.clock {
            let mut clock = clock.lock();
            let mut interval = |first: usize| {
                let found = clock.interval([stamp(first), stamp(first + 1)]);
                found.map_or(Interval::MISSING, |(start, duration)| Interval {
                    start,
                    duration,
                })
            };
            self.results.whole = interval(0);
            for (index, (_, span)) in self.results.spans.iter_mut().enumerate() {
                *span = interval(2 + self.stamps_a_span * index);
            }
            for &index in &self.deferred_spans {
                self.results.spans[index].1 = Interval::MISSING;
            }
        }
        self.results.invocations = self.was_counted.then_some([word(0), word(1)]);
        &self.results
    }

    /// Has the GPU copy the first `count` results of `pool` to `readings`, from the index `at`.
    fn copy(
        &self,
        commands: vk::CommandBuffer,
        pool: &Owned<vk::QueryPool>,
        count: u32,
        at: usize,
    ) {
        const WORD: u64 = size_of::<u64>() as u64;
        let flags = vk::QueryResultFlags::TYPE_64 | vk::QueryResultFlags::WAIT;
        let stride = if count == 1 {
            COUNTS as u64 * WORD
        } else {
            WORD
        };
        // SAFETY: `commands` is recording, outside a pass, and has written these queries.
        unsafe {
            self.device().cmd_copy_query_pool_results(
                commands,
                pool.raw,
                0,
                count,
                self.readings.handle.raw,
                at as u64 * WORD,
                stride,
                flags,
            )
        }
    }

    fn device(&self) -> &ash::Device {
        &self.timestamps.device.raw
    }
}
