//! Depth and multisampled images, which matter only during a pass. Passes share them.

use std::sync::{Arc, Weak};

use anyhow::Result;

use crate::gpu::{Device, Image, ImageUse};
use crate::texels::{Format, ImageDesc};

/// It finds the images that passes hold, and keeps none alive itself.
pub struct Scratch {
    device: Arc<Device>,
    entries: Vec<Entry>,
}

struct Entry {
    image: Weak<Image>,
    desc: ImageDesc,
    samples: u32,
    /// Two attachments of one pass need two images, however alike they are.
    slot: usize,
}

impl Scratch {
    pub fn new(device: &Arc<Device>) -> Self {
        Self {
            device: device.clone(),
            entries: Vec::new(),
        }
    }

    /// An image for the attachment `slot` of a pass.
    pub fn get(&mut self, desc: ImageDesc, samples: u32, slot: usize) -> Result<Arc<Image>> {
        self.entries.retain(|entry| entry.image.strong_count() > 0);
        let fits = |it: &&Entry| (it.desc, it.samples, it.slot) == (desc, samples, slot);
        let found = self.entries.iter().find(fits);
        if let Some(image) = found.and_then(|entry| entry.image.upgrade()) {
            return Ok(image);
        }
        let name = match desc.format {
            Format::Depth => "depth",
            _ => "multisampled colour",
        };
        let image = Image::new(&self.device, name, desc, ImageUse::Scratch { samples })?;
        self.entries.push(Entry {
            image: Arc::downgrade(&image),
            desc,
            samples,
            slot,
        });
        Ok(image)
    }
}
