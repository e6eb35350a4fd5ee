//! Occlusion queries, which say whether a draw left anything in its attachments.

use std::sync::Arc;

use anyhow::{Context, Result};
use ash::vk;

use super::commands::Recording;
use super::device::Device;
use super::owned::Owned;

/// One query for each draw of a pass.
pub struct Occlusion {
    pool: Owned<vk::QueryPool>,
    count: u32,
}

impl Occlusion {
    pub fn new(device: &Arc<Device>, count: usize) -> Result<Arc<Self>> {
        let info = vk::QueryPoolCreateInfo::default()
            .query_type(vk::QueryType::OCCLUSION)
            .query_count(count as u32);
        // SAFETY: every device has occlusion queries that are not precise.
        let created = unsafe { device.raw.create_query_pool(&info, None) };
        Ok(Arc::new(Self {
            pool: Owned::new(device, "occlusion", created)?,
            count: count as u32,
        }))
    }

    /// For each draw, whether any sample passed. The submission must be done.
    pub fn passed(&self) -> Result<Vec<bool>> {
        let mut samples = vec![0u64; self.count as usize];
        let (device, flags) = (&self.pool.device.raw, vk::QueryResultFlags::TYPE_64);
        // SAFETY: there is room for every query.
        unsafe { device.get_query_pool_results(self.pool.raw, 0, &mut samples, flags) }
            .context("reading the occlusion queries")?;
        Ok(samples.iter().map(|&count| count > 0).collect())
    }
}

impl Recording<'_> {
    /// Call it before the pass.
    pub fn reset_occlusion(&mut self, occlusion: &Arc<Occlusion>) {
        let Occlusion { pool, count } = self.hold(occlusion);
        // SAFETY: the buffer is recording, outside a pass, and the pool is held.
        unsafe { (self.device()).cmd_reset_query_pool(self.raw(), pool.raw, 0, *count) }
    }

    pub(super) fn query(
        &mut self,
        occlusion: &Occlusion,
        index: u32,
        record: impl FnOnce(&mut Self),
    ) {
        let (pool, flags) = (occlusion.pool.raw, vk::QueryControlFlags::empty());
        assert!(index < occlusion.count);
        // SAFETY: the query exists, and `reset_occlusion` has reset it and holds its pool.
        unsafe { (self.device()).cmd_begin_query(self.raw(), pool, index, flags) };
        record(self);
        // SAFETY: this ends the query begun above, in the same pass.
        unsafe { self.device().cmd_end_query(self.raw(), pool, index) }
    }
}
