//! A command buffer's cycle: record, submit, wait, and again.

use std::any::Any;
use std::mem;
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};
use ash::vk;

use super::access::Access;
use super::barrier::Tracker;
use super::disposal::Serial;
use super::journal::Journal;
use super::owned::Owned;
use super::pool::Pool;
use super::program::Program;
use super::queries::Queries;
use super::watch::Watch;
use super::{Device, Label, Measurements, Semaphore, Stalled};

/// A long wait is made of short ones, so that time spent suspended by Ctrl+Z counts as only one.
const WAIT_SLICE: Duration = Duration::from_millis(250);

/// A wait of up to this long is a poll, whose caller counts the time itself.
const LONGEST_POLL: Duration = Duration::from_millis(50);

/// Windows resets a GPU that spends about 2 s on one submission. At the default time limit of 5 s
/// for a million pixels or invocations, that is the time of this many.
const TEXELS_A_SUBMISSION: usize = 400_000;

/// A command buffer with its pool and its fence.
pub struct Commands {
    pool: Arc<Pool>,
    /// Those of this recording that [`Recording::split`] has ended.
    earlier_pools: Vec<Arc<Pool>>,
    fence: Arc<Owned<vk::Fence>>,
    queries: Option<Queries>,
    /// Everything that the recorded commands refer to.
    held: Vec<Arc<dyn Any + Send + Sync>>,
    tracker: Tracker,
    watch: Watch,
    is_pending: bool,
    serial: Serial,
}

impl Commands {
    pub fn new(device: &Arc<Device>, name: &str) -> Result<Self> {
        let pool = Pool::new(device, name)?;
        // SAFETY: a fence has no requirements.
        let fence = Owned::new(device, name, unsafe {
            device.raw.create_fence(&Default::default(), None)
        })?;
        let held = Vec::with_capacity(64);
        Ok(Self {
            pool: pool.into(),
            earlier_pools: Vec::new(),
            fence: fence.into(),
            queries: None,
            held,
            tracker: Tracker::default(),
            watch: Watch::default(),
            is_pending: false,
            serial: Serial::default(),
        })
    }

    /// Like `new`, and each submission measures itself, if the device can.
    pub fn measured(device: &Arc<Device>, name: &str) -> Result<Self> {
        let mut commands = Self::new(device, name)?;
        commands.queries = Queries::new(device, name)?;
        Ok(commands)
    }

    /// Records with `record`, submits, and waits up to `limit`.
    pub fn run(
        &mut self,
        label: &Label,
        limit: Duration,
        record: impl FnOnce(&mut Recording) -> Result<()>,
    ) -> Result<()> {
        let mut recording = self.begin(limit)?;
        recording.labelled(label, record)?;
        recording.submit()?;
        self.finish(limit)
    }

    /// Starts a new recording, after waiting up to `limit` for the last one.
    pub fn begin(&mut self, limit: Duration) -> Result<Recording<'_>> {
        self.finish(limit)?;
        // The last recording may have been given up.
        self.tracker.clear();
        self.earlier_pools.clear();
        self.tracker.journal = self.pool.device.journal.lock().clone();
        self.pool.begin()?;
        if let Some(queries) = &mut self.queries {
            queries.begin(self.pool.raw.buffer);
        }
        Ok(Recording(self))
    }

    /// Whether there is a submission that has not been retired.
    pub fn is_pending(&self) -> bool {
        self.is_pending
    }

    /// Waits up to `limit` for the last submission, and says whether it is done. Unless that is a
    /// mere poll, the time that the driver spends compiling does not count.
    pub fn wait(&self, limit: Duration) -> Result<bool> {
        self.wait_unless(limit, || {
            Ok(limit > LONGEST_POLL && self.pool.device.is_compiling()?)
        })
    }

    fn wait_unless(&self, limit: Duration, is_excused: impl Fn() -> Result<bool>) -> Result<bool> {
        if !self.is_pending {
            return Ok(true);
        }
        let mut left = limit;
        loop {
            let slice = left.min(WAIT_SLICE);
            // SAFETY: the fence was submitted.
            match unsafe {
                self.pool.device.raw.wait_for_fences(
                    &[self.fence.raw],
                    true,
                    slice.as_nanos() as u64,
                )
            } {
                Err(vk::Result::TIMEOUT) if is_excused()? => {}
                Err(vk::Result::TIMEOUT) if left == slice => return Ok(false),
                Err(vk::Result::TIMEOUT) => left -= slice,
                waited => return waited.map(|()| true).context("waiting for the GPU"),
            }
        }
    }

    /// If the last submission is done, lets go of what it used, and gives what it measured.
    /// If its results are wrong, the error is [`LoopCut`](super::LoopCut), and the commands can be used again.
    pub fn retire(&mut self) -> Result<Option<&Measurements>> {
        if !self.is_pending || !self.wait(Duration::ZERO)? {
            return Ok(None);
        }
        // SAFETY: the fence has been signalled, so the queue is done with it.
        unsafe { self.pool.device.raw.reset_fences(&[self.fence.raw]) }?;
        self.is_pending = false;
        let device = &self.pool.device;
        device.disposal.end_submission(&device.raw, self.serial);
        self.held.clear();
        self.tracker.clear();
        self.watch.retire()?;
        Ok(self.queries.as_mut().map(Queries::collect))
    }

    /// Waits up to `limit` for the last submission, retires it, and says whether it is done.
    pub fn poll(&mut self, limit: Duration) -> Result<bool> {
        self.wait(limit)?;
        self.retire()?;
        Ok(!self.is_pending)
    }

    /// Waits up to `limit` for all that is on the queue now, or was at an earlier call that timed out.
    ///
    /// Lavapipe blocks, with no time limit, in a present and in the making or destroying of some
    /// objects until its queue is idle. Asking this first keeps an endless shader from freezing us.
    pub fn is_queue_clear(&mut self, limit: Duration) -> Result<bool> {
        if !self.is_pending {
            self.begin(limit)?.submit()?;
        }
        self.poll(limit)
    }

    /// Like `poll`, but running out of time is the error [`Stalled`].
    pub fn finish(&mut self, limit: Duration) -> Result<()> {
        if self.poll(limit)? {
            Ok(())
        } else {
            Err(Stalled(limit).into())
        }
    }

    /// Waits as long as a drop may. An error means a lost device, whose objects may be destroyed.
    fn is_stuck(&self) -> bool {
        matches!(
            self.wait_unless(self.pool.device.drop_limit(), || Ok(false)),
            Ok(false)
        )
    }
}

impl Drop for Commands {
    fn drop(&mut self) {
        if self.is_stuck() {
            let in_use = Box::new((
                self.pool.clone(),
                mem::take(&mut self.earlier_pools),
                self.fence.clone(),
                self.queries.take(),
                mem::take(&mut self.held),
                mem::take(&mut self.tracker),
                mem::take(&mut self.watch),
            ));
            self.pool.device.stranded.lock().push(in_use);
        }
    }
}

impl Device {
    /// Lets go of what stuck commands left behind, if the GPU has since finished or been reset.
    /// Until then the device cannot be destroyed.
    pub fn release_stranded(self: &Arc<Self>) {
        if !self.is_abandoned() && self.drain() {
            let stranded = mem::take(&mut *self.stranded.lock());
            drop(stranded);
        }
    }

    /// Waits for all the work on the queue. `false` means that it is stuck.
    pub(super) fn drain(self: &Arc<Self>) -> bool {
        // `queue_wait_idle` has no time limit, so an empty submission goes first, which has.
        let probe = Commands::new(self, "drain").and_then(|mut commands| {
            commands.begin(Duration::ZERO)?.submit()?;
            Ok(commands.is_stuck())
        });
        if probe.unwrap_or(false) {
            return false;
        }
        for queue in [&self.queue].into_iter().chain(&self.present_queue) {
            let queue = queue.lock();
            // SAFETY: the queue is locked. It fails only on a lost device, which runs nothing.
            let _ = unsafe { self.raw.queue_wait_idle(*queue) };
        }
        true
    }
}

/// [`Commands`] while they record. `transfer` and `pass` add to its methods.
pub struct Recording<'a>(&'a mut Commands);

impl Recording<'_> {
    /// Marks what `record` adds with `label`.
    pub fn labelled<T>(&mut self, label: &Label, record: impl FnOnce(&mut Self) -> T) -> T {
        self.open_label(label);
        let result = record(self);
        self.close_label();
        result
    }

    /// Makes room for `count` uses of `timed`. Call it once, outside a pass.
    pub fn reserve_spans(&mut self, count: usize) {
        self.measure(|queries, commands| queries.reserve_spans(commands, count));
    }

    /// Like `labelled`, and times it if these commands are measured.
    pub fn timed<T>(&mut self, label: &Label, record: impl FnOnce(&mut Self) -> T) -> T {
        self.span(label, false, record)
    }

    pub(super) fn span<T>(
        &mut self,
        label: &Label,
        is_in_pass: bool,
        record: impl FnOnce(&mut Self) -> T,
    ) -> T {
        self.labelled(label, |recording| {
            let mut span = None;
            recording.measure(|queries, commands| {
                span = queries.begin_span(commands, label, is_in_pass)
            });
            let result = record(recording);
            if let Some(span) = span {
                recording.measure(|queries, commands| queries.end_span(commands, span));
            }
            result
        })
    }

    /// Like `labelled`. If `counts`, and these commands are measured, it counts the shader invocations.
    pub fn counted<T>(
        &mut self,
        label: &Label,
        counts: bool,
        record: impl FnOnce(&mut Self) -> T,
    ) -> T {
        if !counts {
            return self.labelled(label, record);
        }
        self.measure(Queries::begin_counting);
        let result = self.labelled(label, record);
        self.measure(Queries::end_counting);
        result
    }

    /// How many of `parts` equal parts of some work on `texels` texels one submission should have.
    /// Work that is being timed stays whole.
    pub fn parts_a_submission(&self, parts: u32, texels: usize) -> u32 {
        match self.0.pool.device.driver.resets_hangs && self.0.queries.is_none() {
            true => parts.div_ceil(
                texels
                    .div_ceil(TEXELS_A_SUBMISSION)
                    .clamp(1, parts as usize) as u32,
            ),
            false => parts,
        }
    }

    /// What follows goes to the GPU as a submission of its own. Call it outside a pass.
    pub fn split(&mut self) {
        // With no memory for another buffer, the work stays in one piece.
        let next = Pool::new(&self.0.pool.device, "next piece");
        if let Some(next) = next.ok().filter(|next| next.begin().is_ok()) {
            self.note("vkQueueSubmit2", || {
                "the work so far, so that the system sees it end".into()
            });
            let ended = mem::replace(&mut self.0.pool, next.into());
            self.0.earlier_pools.push(ended);
        }
    }

    pub fn submit(self) -> Result<()> {
        self.submit_with(&[], &[])
    }

    /// Submits work on a swapchain image: after `acquired`, and signalling `drawn` at the end.
    pub fn submit_between(
        mut self,
        acquired: &Arc<Semaphore>,
        drawn: &Arc<Semaphore>,
    ) -> Result<()> {
        let mut at = |semaphore: &Arc<Semaphore>, stages| {
            [vk::SemaphoreSubmitInfo::default()
                .semaphore(self.hold(semaphore).0.raw)
                .stage_mask(stages)]
        };
        let waits = at(acquired, Access::Acquired.stages());
        let signals = at(drawn, vk::PipelineStageFlags2::ALL_COMMANDS);
        self.submit_with(&waits, &signals)
    }

    fn submit_with(
        mut self,
        waits: &[vk::SemaphoreSubmitInfo],
        signals: &[vk::SemaphoreSubmitInfo],
    ) -> Result<()> {
        // After the barrier, a software driver would wake its threads once more just for this.
        self.measure(|queries, commands| queries.end(commands));
        if let Some(queries) = &self.0.queries {
            (self.0.tracker).buffer(&queries.readings, Access::CopyDestination);
        }
        self.ready();
        self.measure(Queries::copy_results);
        self.0.tracker.rest();
        self.ready();
        let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(self.raw())];
        let submission = vk::SubmitInfo2::default()
            .wait_semaphore_infos(waits)
            .command_buffer_infos(&buffers)
            .signal_semaphore_infos(signals);
        let device = &self.0.pool.device;
        for pool in self.0.earlier_pools.iter().chain([&self.0.pool]) {
            // SAFETY: the buffer is recording.
            unsafe { device.raw.end_command_buffer(pool.raw.buffer) }?;
        }
        // It stays locked throughout, since only the last submission leaves everything at rest.
        let queue = device.queue.lock();
        self.0.serial = device.disposal.begin_submission();
        for pool in &self.0.earlier_pools {
            let buffers = [vk::CommandBufferSubmitInfo::default().command_buffer(pool.raw.buffer)];
            let earlier = vk::SubmitInfo2::default().command_buffer_infos(&buffers);
            // SAFETY: the buffer has ended, and the queue is locked.
            unsafe {
                device
                    .raw
                    .queue_submit2(*queue, &[earlier], vk::Fence::null())
            }
            .context("submitting to the GPU")?;
        }
        // SAFETY: the same, and the fence is unsignalled. It waits for the earlier ones too.
        unsafe {
            device
                .raw
                .queue_submit2(*queue, &[submission], self.0.fence.raw)
        }
        .context("submitting to the GPU")?;
        drop(queue);
        self.note("vkQueueSubmit2", String::new);
        self.0.is_pending = true;
        Ok(())
    }

    fn open_label(&mut self, label: &Label) {
        self.journal().open("vkCmdBeginDebugUtilsLabelEXT", || {
            format!("`{}`", label.as_str())
        });
        if let Some(debug_utils) = &self.0.pool.device.debug_utils {
            let info = vk::DebugUtilsLabelEXT::default().label_name(&label.0);
            // SAFETY: the buffer is recording.
            unsafe { debug_utils.cmd_begin_debug_utils_label(self.raw(), &info) }
        }
    }

    fn close_label(&mut self) {
        self.journal().close("vkCmdEndDebugUtilsLabelEXT");
        if let Some(debug_utils) = &self.0.pool.device.debug_utils {
            // SAFETY: the buffer is recording, and callers pair this with `open_label`.
            unsafe { debug_utils.cmd_end_debug_utils_label(self.raw()) }
        }
    }

    fn measure(&mut self, step: impl FnOnce(&mut Queries, vk::CommandBuffer)) {
        if let Some(queries) = &mut self.0.queries {
            step(queries, self.0.pool.raw.buffer);
        }
    }

    /// Call this before a pass or a dispatch with a new pipeline, so that a hang there is told from a compile.
    pub(super) fn checkpoint(&mut self) {
        self.0
            .watch
            .checkpoint(&self.0.pool.device, self.0.pool.raw.buffer);
    }

    pub(super) fn watch(&mut self, program: &Arc<Program>) {
        self.0.watch.add(program);
    }

    pub(super) fn journal(&self) -> &Journal {
        &self.0.tracker.journal
    }

    /// Says what the call that has just been recorded does, if anyone listens.
    pub(super) fn note(&self, call: &'static str, words: impl FnOnce() -> String) {
        self.journal().note(call, words);
    }

    /// Where a command says what it will read and write.
    pub(super) fn tracker(&mut self) -> &mut Tracker {
        &mut self.0.tracker
    }

    /// Records the barrier that those reads and writes need, and gives what the command is recorded
    /// with. Call it outside a pass.
    pub(super) fn ready(&mut self) -> (&ash::Device, vk::CommandBuffer) {
        let (device, raw) = (&self.0.pool.device.raw, self.0.pool.raw.buffer);
        // SAFETY: the buffer is recording, and a `RenderPass` has no way to call this.
        unsafe { self.0.tracker.flush(device, raw) };
        (device, raw)
    }

    /// Keeps `object` alive until the GPU has run these commands.
    pub(super) fn hold<'o, T: Any + Send + Sync>(&mut self, object: &'o Arc<T>) -> &'o T {
        self.0.held.push(object.clone());
        object
    }

    pub(super) fn device(&self) -> &ash::Device {
        &self.0.pool.device.raw
    }

    pub(super) fn raw(&self) -> vk::CommandBuffer {
        self.0.pool.raw.buffer
    }
}
