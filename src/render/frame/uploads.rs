//! The texels of a scene's inputs, on their way from the host to its images.

use std::collections::HashMap;
use std::sync::{Arc, Weak};

use anyhow::Result;

use crate::gpu::{Buffer, BufferUse, Device};
use crate::render::pass::GpuPass;
use crate::scene::{Input, Moment, Pace, Supplier, hash_of};

/// A renderer's inputs, by their hashes. So a video plays on through a reload or a resize.
#[derive(Default)]
pub struct Uploads {
    pub pace: Pace,
    /// In the latest frame, some input was not ready.
    pub is_late: bool,
    streams: HashMap<u64, Stream>,
}

struct Stream {
    supplier: Supplier,
    /// The last has the latest texels. A frame in flight holds the one that it reads.
    staging: Vec<Arc<Buffer>>,
    /// The latest pass that it was for.
    user: Weak<GpuPass>,
}

impl Uploads {
    /// A buffer with the texels of `input` at `moment`, for `pass` to copy.
    pub fn stage(
        &mut self,
        device: &Arc<Device>,
        pass: &Arc<GpuPass>,
        input: &Input,
        moment: &Moment,
    ) -> Result<Arc<Buffer>> {
        let stream = self
            .streams
            .entry(hash_of(input))
            .or_insert_with(|| Stream {
                supplier: Supplier::new(input, self.pace),
                staging: Vec::new(),
                user: Weak::new(),
            });
        stream.user = Arc::downgrade(pass);
        let has_changed = stream.supplier.move_to(moment)?;
        self.is_late |= stream.supplier.is_late();
        if let Some(latest) = stream.staging.last().filter(|_| !has_changed) {
            return Ok(latest.clone());
        }
        let texels = stream.supplier.texels();
        let is_free = |buffer: &Arc<Buffer>| Arc::strong_count(buffer) == 1;
        let mut buffer = match stream.staging.iter().position(is_free) {
            Some(index) => stream.staging.remove(index),
            None => {
                let name = format!("{} (staging)", pass.label.as_str());
                Arc::new(Buffer::new(device, &name, texels.len(), BufferUse::Upload)?)
            }
        };
        let free = Arc::get_mut(&mut buffer).expect("nothing else holds it");
        free.write(&[texels]);
        stream.staging.push(buffer.clone());
        Ok(buffer)
    }

    /// Stops every input.
    pub fn clear(&mut self) {
        self.streams.clear();
        self.is_late = false;
    }

    /// Stops the inputs of scenes that are gone.
    pub fn forget_unused(&mut self) {
        (self.streams).retain(|_, stream| stream.user.strong_count() > 0);
    }
}
