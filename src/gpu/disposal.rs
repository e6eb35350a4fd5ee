//! Putting off the destruction of objects until the queue is idle.
//!
//! Lavapipe locks its queue to destroy a pipeline, a view or a sampler, even an unused one. Behind a
//! shader that never ends, the thread that should report the hang would wait for ever.

use parking_lot::Mutex;

type Destruction = Box<dyn FnOnce(&ash::Device) + Send>;

/// A submission's place on the queue, from 1.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Serial(u64);

/// It stays locked while it destroys, so that nothing is submitted meanwhile.
#[derive(Default)]
pub(super) struct Disposal(Mutex<Backlog>);

#[derive(Default)]
struct Backlog {
    submitted: Serial,
    finished: Serial,
    waiting: Vec<Destruction>,
}

impl Disposal {
    /// Call this with the queue locked, before a submission.
    pub fn begin_submission(&self) -> Serial {
        let mut backlog = self.0.lock();
        backlog.submitted.0 += 1;
        backlog.submitted
    }

    /// That submission has finished, and so have all before it.
    pub fn end_submission(&self, device: &ash::Device, serial: Serial) {
        let mut backlog = self.0.lock();
        backlog.finished = backlog.finished.max(serial);
        backlog.clear_if_idle(device);
    }

    /// Runs `destruction` now if the queue is idle, and otherwise once it is.
    pub fn dispose(&self, device: &ash::Device, destruction: Destruction) {
        let mut backlog = self.0.lock();
        backlog.waiting.push(destruction);
        backlog.clear_if_idle(device);
    }

    /// For a device that is about to be destroyed.
    pub fn clear(&mut self, device: &ash::Device) {
        self.0.get_mut().clear(device);
    }
}

impl Backlog {
    fn clear_if_idle(&mut self, device: &ash::Device) {
        if self.finished == self.submitted {
            self.clear(device);
        }
    }

    fn clear(&mut self, device: &ash::Device) {
        self.waiting.drain(..).for_each(|destroy| destroy(device));
    }
}
