//! The images and buffers that passes write: what each must be, and making one.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::Result;

use crate::gpu::{Buffer, BufferUse, Device, Image, ImageUse, Resource, Writer};
use crate::scene::Extent;
use crate::texels::{Format, ImageDesc};

/// The picture's name among the resources. No shader can spell it.
pub const PICTURE: &str = "<picture>";

/// Images and buffers, by the names that shaders give them.
pub type Resources = HashMap<String, Resource>;

/// Everything about a resource but its contents.
#[derive(Clone, Copy, PartialEq, Hash)]
pub enum Storage {
    Image(ImageDesc, ImageUse),
    Buffer { bytes: usize, count: u32 },
}

/// One thing that a pass writes.
#[derive(Clone, Hash)]
pub struct Output {
    pub name: String,
    /// The name of the copy that holds its earlier contents, if any shader reads those.
    pub previous: Option<String>,
    pub storage: Storage,
    pub extent: Extent,
}

impl Storage {
    pub fn create(self, device: &Arc<Device>, name: &str) -> Result<Resource> {
        Ok(match self {
            Self::Image(desc, purpose) => Resource::Image(Image::new(device, name, desc, purpose)?),
            Self::Buffer { bytes, .. } => {
                Resource::Buffer(Buffer::new(device, name, bytes, BufferUse::Storage)?.into())
            }
        })
    }

    /// Says why the device cannot make it, if so.
    pub fn check(self, device: &Device, name: &str) -> Result<()> {
        match self {
            Self::Image(desc, purpose) => Image::check(device, name, desc, purpose),
            Self::Buffer { bytes, .. } => Buffer::check(device, name, bytes, BufferUse::Storage),
        }
    }

    /// Without mip levels.
    pub fn byte_len(self) -> usize {
        match self {
            Self::Image(desc, _) => desc.byte_len(),
            Self::Buffer { bytes, .. } => bytes,
        }
    }

    /// Whether the contents of one can be copied to the other.
    pub fn holds_the_same_as(self, other: Self) -> bool {
        match (self, other) {
            (Self::Image(desc, _), Self::Image(other, _)) => desc == other,
            _ => self == other,
        }
    }
}

impl Output {
    /// The picture itself.
    pub fn picture(format: Format) -> Self {
        Self {
            name: PICTURE.into(),
            previous: None,
            storage: Storage::Image(ImageDesc::flat([1, 1], format), ImageUse::Picture),
            extent: Extent::PICTURE,
        }
    }

    /// `None` for a buffer.
    pub fn format(&self) -> Option<Format> {
        match self.storage {
            Storage::Image(desc, _) => Some(desc.format),
            Storage::Buffer { .. } => None,
        }
    }

    /// Whether a shader stores into it, as opposed to drawing.
    pub fn is_stored_into(&self) -> bool {
        matches!(
            self.storage,
            Storage::Image(_, ImageUse::Sampled(_, Writer::Stores))
        )
    }

    /// Its own name, and that of its copy if it has one.
    pub fn names(&self) -> impl Iterator<Item = &String> {
        [&self.name].into_iter().chain(&self.previous)
    }

    /// What it must be beside a picture of this size.
    pub fn storage_for(&self, picture: [u32; 2]) -> Storage {
        match self.storage {
            Storage::Image(desc, purpose) => {
                Storage::Image(self.extent.applied_to(desc, picture), purpose)
            }
            buffer => buffer,
        }
    }
}
