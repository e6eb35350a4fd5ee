//! Copying an image or a buffer to the host, after all the work that has been submitted.

use std::ops::Range;
use std::sync::Arc;

use anyhow::Result;

use super::context::Gpu;
use crate::gpu::{Buffer, BufferUse, Commands, Image, Label, Recording};
use crate::texels::{ImageDesc, Texels};

/// Texels that are still in the buffer that they came in.
pub struct Download {
    pub desc: ImageDesc,
    buffer: Arc<Buffer>,
}

impl Download {
    pub fn bytes(&self) -> &[u8] {
        self.buffer.bytes()
    }

    pub fn into_texels(self) -> Texels {
        Texels {
            desc: self.desc,
            bytes: self.bytes().to_vec(),
        }
    }
}

/// Those of `slices` that the image has, or else its last.
pub fn image(gpu: &Gpu, image: &Arc<Image>, slices: Range<u32>) -> Result<Download> {
    let [width, height, count] = image.desc.size;
    let slices = slices.start.min(count - 1)..slices.end.min(count);
    let desc = ImageDesc {
        size: [width, height, slices.len() as u32],
        ..image.desc
    };
    let buffer = download(gpu, desc.byte_len(), |recording, buffer| {
        recording.download_image(image, slices, buffer)
    })?;
    Ok(Download { desc, buffer })
}

pub fn buffer(gpu: &Gpu, source: &Arc<Buffer>) -> Result<Arc<Buffer>> {
    download(gpu, source.size, |recording, buffer| {
        recording.copy_buffer(source, buffer)
    })
}

fn download(
    gpu: &Gpu,
    bytes: usize,
    copy: impl FnOnce(&mut Recording, &Arc<Buffer>),
) -> Result<Arc<Buffer>> {
    const NAME: &str = "read back";
    let buffer = Arc::new(Buffer::new(&gpu.device, NAME, bytes, BufferUse::Download)?);
    Commands::new(&gpu.device, NAME)?.run(&Label::new(NAME), gpu.limit(bytes), |recording| {
        copy(recording, &buffer);
        Ok(())
    })?;
    Ok(buffer)
}
