//! PNG, JPEG, WebP, TIFF, BMP, TGA and Radiance HDR.

use std::io::Cursor;
use std::path::Path;

use anyhow::{Context, Result};
use image::{ColorType, DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::transfer::Transfer;
use super::{elevation, endings};
use crate::png_mark;
use crate::texels::{Content, Format, ImageDesc, TexelFormat, Texels};

/// The numbers as they are stored, and how the file says they are to be read.
pub fn decode(path: &Path, file: &[u8]) -> Result<(Texels, Transfer)> {
    let signed = image::guess_format(file).ok();
    // A TGA file has no signature.
    let named = ImageFormat::from_path(path).ok();
    let kind = signed
        .filter(ImageFormat::reading_enabled)
        .or(named.filter(|kind| *kind == ImageFormat::Tga))
        .context("it is not a PNG, JPEG, WebP, TIFF, BMP, TGA, HDR, OpenEXR or KTX2 file")?;
    endings::check(kind, file)?;
    if kind == ImageFormat::Tiff
        && let Some(heights) = elevation::decode(file)?
    {
        return Ok((heights, Transfer::Linear));
    }
    let mut reader = ImageReader::with_format(Cursor::new(file), kind);
    reader.no_limits();
    let mut decoder = reader.into_decoder()?;

    let color = decoder.color_type();
    let format = match color {
        ColorType::L8 => Format::Grey(TexelFormat::R8),
        ColorType::L16 => Format::Grey(TexelFormat::R16),
        ColorType::La8 | ColorType::Rgb8 | ColorType::Rgba8 => Format::Linear(TexelFormat::Rgba8),
        ColorType::La16 | ColorType::Rgb16 | ColorType::Rgba16 => {
            Format::Linear(TexelFormat::Rgba16)
        }
        _ => Format::Linear(TexelFormat::Rgba32f),
    };
    ImageDesc::flat(decoder.dimensions().into(), format).check_limits()?;
    let usual = match color {
        // These are heights, and programs label them as sRGB out of habit.
        ColorType::L16 => Content::Data,
        _ => Content::Color,
    };
    let transfer = match kind {
        ImageFormat::Png => {
            let reader = png::Decoder::new(Cursor::new(file)).read_info()?;
            match png_mark::read(reader.info()).unwrap_or(usual) {
                Content::Color => Transfer::of_png(reader.info()),
                Content::Data => Transfer::Linear,
            }
        }
        _ if usual == Content::Data => Transfer::Linear,
        _ => Transfer::of_profile(decoder.icc_profile().ok().flatten().as_deref())
            .unwrap_or(Transfer::Srgb),
    };

    // A camera records that it was held sideways, and leaves the turning to the reader.
    let orientation = decoder.orientation()?;
    let mut picture = DynamicImage::from_decoder(decoder)?;
    picture.apply_orientation(orientation);
    let desc = ImageDesc::flat([picture.width(), picture.height()], format);
    let picture: DynamicImage = match format {
        Format::Linear(TexelFormat::Rgba8) => picture.into_rgba8().into(),
        Format::Linear(TexelFormat::Rgba16) => picture.into_rgba16().into(),
        Format::Linear(_) => picture.into_rgba32f().into(),
        _ => picture,
    };
    let bytes = picture.into_bytes();
    Ok((Texels { desc, bytes }, transfer))
}
