//! Copying the host's bytes to the GPU, through a staging buffer.

use std::sync::Arc;

use anyhow::Result;

use crate::gpu::{Buffer, BufferUse, Commands, Image, Label, Recording};
use crate::render::context::Gpu;

/// A new buffer of geometry, with `parts` one after the other.
pub fn geometry(gpu: &Gpu, name: &str, parts: &[&[u8]]) -> Result<Arc<Buffer>> {
    let size = parts.iter().map(|part| part.len()).sum::<usize>().max(1);
    let buffer = Arc::new(Buffer::new(&gpu.device, name, size, BufferUse::Geometry)?);
    let mut staging = staging(gpu, name, size)?;
    staging.write(parts);
    submit(gpu, name, staging, |recording, staging| {
        recording.copy_buffer(staging, &buffer)
    })?;
    Ok(buffer)
}

/// Fills `image` with what `fill` writes, straight into the staging buffer.
pub fn image(
    gpu: &Gpu,
    name: &str,
    image: &Arc<Image>,
    fill: impl FnOnce(&mut [u8]) -> Result<()>,
) -> Result<()> {
    let mut staging = staging(gpu, name, image.desc.byte_len())?;
    fill(staging.bytes_mut())?;
    submit(gpu, name, staging, |recording, staging| {
        recording.upload_image(staging, image)
    })
}

fn staging(gpu: &Gpu, name: &str, size: usize) -> Result<Buffer> {
    let name = format!("{name} (staging)");
    Buffer::new(&gpu.device, &name, size, BufferUse::Upload)
}

fn submit(
    gpu: &Gpu,
    name: &str,
    staging: Buffer,
    copy: impl FnOnce(&mut Recording, &Arc<Buffer>),
) -> Result<()> {
    let name = format!("upload {name}");
    let limit = gpu.limit(staging.size);
    Commands::new(&gpu.device, &name)?.run(&Label::new(&name), limit, |recording| {
        copy(recording, &Arc::new(staging));
        Ok(())
    })
}
