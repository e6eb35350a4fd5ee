//! The offscreen images that a scene is drawn into.

use std::sync::Arc;

use anyhow::Result;

use super::Gpu;
use crate::gpu::{Access, Attachments, Image, ImageUse, Pass, Recording};
use crate::texels::{Format, ImageDesc};

/// Frames in flight share one target: the barriers order them on the GPU.
pub struct Target {
    /// After a pass, it is ready to be copied from.
    pub picture: Arc<Image>,
    pub samples: u32,
    multisampled: Option<Arc<Image>>,
    depth: Arc<Image>,
}

impl Target {
    pub fn new(gpu: &Gpu, size: [u32; 2], samples: u32) -> Result<Self> {
        let image = |name, format, purpose| {
            Image::new(&gpu.device, name, ImageDesc::flat(size, format), purpose)
        };
        let scratch = ImageUse::Scratch { samples };
        Ok(Self {
            picture: image("picture", gpu.color, ImageUse::Picture)?,
            samples,
            multisampled: (samples > 1)
                .then(|| image("multisampled picture", gpu.color, scratch))
                .transpose()?,
            depth: image("depth", Format::Depth, scratch)?,
        })
    }

    /// Records a pass that starts from the linear colour `background`, with its barriers.
    pub fn pass(
        &self,
        recording: &mut Recording,
        background: [f32; 4],
        record: impl FnOnce(&mut Pass),
    ) {
        recording.discard(&self.picture, Access::CopySource, Access::ColorAttachment);
        recording.discard(
            &self.depth,
            Access::DepthAttachment,
            Access::DepthAttachment,
        );
        if let Some(multisampled) = &self.multisampled {
            recording.discard(
                multisampled,
                Access::ColorAttachment,
                Access::ColorAttachment,
            );
        }
        let attachments = Attachments {
            color: &self.picture,
            multisampled: self.multisampled.as_ref(),
            depth: Some(&self.depth),
            clear: Some(background),
        };
        recording.pass(&attachments, record);
        recording.transition(&self.picture, Access::ColorAttachment, Access::CopySource);
    }
}
