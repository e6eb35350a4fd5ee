//! Image files, decoded to texels.

use std::io::Cursor;

use anyhow::{Result, ensure};
use image::{DynamicImage, ImageDecoder, ImageReader};

use super::images::{MAX_IMAGE_BYTES, MAX_SIDE};
use crate::texels::{Format, ImageDesc, TexelFormat, Texels, srgb_to_linear};

/// Decodes a PNG, a JPEG or an OpenEXR file, whatever its name says it is.
pub fn decode(file: &[u8], is_linear: bool) -> Result<Texels> {
    let mut reader = ImageReader::new(Cursor::new(file)).with_guessed_format()?;
    ensure!(
        reader
            .format()
            .is_some_and(|format| format.reading_enabled()),
        "it is not a PNG, JPEG or OpenEXR file"
    );
    reader.no_limits();
    let mut decoder = reader.into_decoder()?;

    let color = decoder.color_type();
    let channel_bytes = color.bytes_per_pixel() / color.channel_count();
    let format = match (channel_bytes, is_linear) {
        (1, false) => Format::SrgbRgba,
        (1, true) => Format::Linear(TexelFormat::Rgba8),
        // Eight bits would turn a height map into terraces.
        _ => Format::Linear(TexelFormat::Rgba32f),
    };
    let (width, height) = decoder.dimensions();
    ensure!(
        width.max(height) <= MAX_SIDE
            && ImageDesc::flat([width, height], format).byte_len() <= MAX_IMAGE_BYTES,
        "it is {width} × {height}, and the limits are {MAX_SIDE} a side and {} MiB",
        MAX_IMAGE_BYTES >> 20
    );

    // A camera records that it was held sideways, and leaves the turning to the reader.
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    let desc = ImageDesc::flat([picture.width(), picture.height()], format);
    if channel_bytes == 1 {
        return Ok(Texels {
            desc,
            bytes: picture.into_rgba8().into_raw(),
        });
    }
    let mut floats = picture.into_rgba32f();
    // Files of floats are linear already.
    if channel_bytes == 2 && !is_linear {
        floats
            .pixels_mut()
            .flat_map(|pixel| &mut pixel.0[..3])
            .for_each(|c| *c = srgb_to_linear(*c));
    }
    Ok(Texels {
        desc,
        bytes: bytemuck::cast_slice(floats.as_raw()).to_vec(),
    })
}
