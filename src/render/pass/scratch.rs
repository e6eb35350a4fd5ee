//! Depth and multisampled images, which matter only during a pass. Passes share them.

use std::sync::Arc;

use anyhow::Result;

use crate::gpu::{Device, Image, ImageUse};
use crate::texels::{Format, ImageDesc};

pub struct Scratch {
    device: Arc<Device>,
    entries: Vec<Entry>,
}

struct Entry {
    image: Arc<Image>,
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
        let fits = |it: &&Entry| (it.image.desc, it.samples, it.slot) == (desc, samples, slot);
        if let Some(entry) = self.entries.iter().find(fits) {
            return Ok(entry.image.clone());
        }
        let name = match desc.format {
            Format::Depth => "depth",
            _ => "multisampled colour",
        };
        let image = Image::new(&self.device, name, desc, ImageUse::Scratch { samples })?;
        self.entries.push(Entry {
            image: image.clone(),
            samples,
            slot,
        });
        Ok(image)
    }

    /// Keeps only the images whose size passes `is_wanted`.
    pub fn retain(&mut self, is_wanted: impl Fn([u32; 2]) -> bool) {
        self.entries.retain(|entry| is_wanted(entry.image.size()));
    }
}
