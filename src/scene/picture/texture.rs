//! Files that hold texels as a GPU does: `.ktx2`, `.raw` and `.r16`.

use anyhow::{Context, Result, anyhow, bail, ensure};

use super::transfer::Transfer;
use crate::texels::{Format, ImageDesc, Shape, TEXEL_FORMATS, TexelFormat, Texels};

/// With no `desc`, it is a square of 16-bit heights.
pub fn headerless(bytes: Vec<u8>, desc: Option<ImageDesc>) -> Result<Texels> {
    let Some(desc) = desc else {
        let side = (bytes.len() / size_of::<u16>()).isqrt() as u32;
        let desc = ImageDesc::flat([side; 2], Format::Grey(TexelFormat::R16));
        ensure!(
            desc.byte_len() == bytes.len(),
            "its {} bytes are no square of 16-bit values: give its `size = [width, height]`",
            bytes.len()
        );
        return whole(desc, bytes);
    };
    whole(desc, bytes)
}

/// The largest level.
pub fn ktx2(file: &[u8]) -> Result<(Texels, Transfer)> {
    let reader =
        ktx2::Reader::new(file).map_err(|error| anyhow!("it is damaged or cut short: {error}"))?;
    let header = reader.header();
    ensure!(
        header.supercompression_scheme.is_none() && header.layer_count <= 1,
        "a KTX2 file must have no compression, and not be an array"
    );
    let (format, transfer) = match header.format {
        Some(ktx2::Format::R8G8B8A8_SRGB) => (Format::Linear(TexelFormat::Rgba8), Transfer::Srgb),
        stored => {
            let mut known = TEXEL_FORMATS.into_iter().map(Format::Linear);
            let format = known.find(|format| format.in_ktx2() == stored);
            (
                format.context(
                    "its texels are compressed, or not of a format that a compute shader can write",
                )?,
                Transfer::Linear,
            )
        }
    };
    let (width, height) = (header.pixel_width, header.pixel_height.max(1));
    let (shape, slices) = match (header.pixel_depth, header.face_count) {
        (0, 1) => (Shape::D2, 1),
        (depth, 1) => (Shape::D3, depth),
        (0, 6) if width == height => (Shape::Cube, 6),
        _ => bail!("it is not a 2D, 3D or cube image"),
    };
    let desc = ImageDesc {
        shape,
        size: [width, height, slices],
        format,
    };
    let level = reader.levels().next().context("it has no texels")?;
    Ok((whole(desc, level.data.to_vec())?, transfer))
}

fn whole(desc: ImageDesc, bytes: Vec<u8>) -> Result<Texels> {
    desc.check_limits()?;
    ensure!(
        bytes.len() == desc.byte_len(),
        "it has {} bytes of texels, and {} in its format takes {}",
        bytes.len(),
        desc.sides(),
        desc.byte_len()
    );
    Ok(Texels { desc, bytes })
}
