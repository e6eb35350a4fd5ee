//! The formats of 2D images. In all of them the first row is the top one.

use std::io::Write;

use anyhow::Result;
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use image::codecs::png::PngEncoder;
use image::{ExtendedColorType, ImageEncoder};

use crate::output::Writer;
use crate::texels::{
    Content, ImageDesc, Texels, encode_srgba, linear_to_srgb, sixteen_bits, srgb_to_linear,
};

/// What the fourth channel of a picture means.
#[derive(Clone, Copy, PartialEq)]
pub enum Alpha {
    /// Nothing: the picture is opaque, as it is in a window.
    Ignored,
    /// Opacity.
    Straight,
    /// Opacity, by which the colours have been multiplied in linear light.
    Premultiplied,
}

pub fn color_png(file: &mut Writer, texels: Texels, alpha: Alpha) -> Result<()> {
    let size = texels.desc.size;
    let mut bytes = texels.into_srgba();
    let (pixels, _) = bytes.as_chunks_mut::<4>();
    match alpha {
        Alpha::Ignored => pixels.iter_mut().for_each(|pixel| pixel[3] = u8::MAX),
        Alpha::Straight => {}
        Alpha::Premultiplied => {
            for pixel in pixels
                .iter_mut()
                .filter(|pixel| (1..u8::MAX).contains(&pixel[3]))
            {
                let [r, g, b, a] = pixel.map(|channel| f32::from(channel) / 255.0);
                let [r, g, b] = [r, g, b].map(|channel| srgb_to_linear(channel) / a);
                *pixel = encode_srgba([r, g, b, a]);
            }
        }
    }
    png(file, size, &bytes, ExtendedColorType::Rgba8)
}

pub fn grey_png(file: &mut Writer, texels: &Texels, content: Content) -> Result<()> {
    let levels: Vec<u16> = grey_levels(texels, content).collect();
    png(
        file,
        texels.desc.size,
        bytemuck::cast_slice(&levels),
        ExtendedColorType::L16,
    )
}

/// RGBA with no curve. It has no gamma chunk, since some engines would apply that to the data.
pub fn data_png(file: &mut Writer, texels: &Texels) -> Result<()> {
    let ImageDesc { size, format, .. } = texels.desc;
    let values = texels.values().flatten();
    if format.texel_bytes() == format.channels() {
        let levels: Vec<u8> = values.map(|value| (value * 255.0).round() as u8).collect();
        return png(file, size, &levels, ExtendedColorType::Rgba8);
    }
    let levels: Vec<u16> = values.map(sixteen_bits).collect();
    png(
        file,
        size,
        bytemuck::cast_slice(&levels),
        ExtendedColorType::Rgba16,
    )
}

pub fn r16(file: &mut Writer, texels: &Texels, content: Content) -> Result<()> {
    Ok(grey_levels(texels, content).try_for_each(|level| file.write_all(&level.to_le_bytes()))?)
}

/// Linear 32-bit floats, unclamped.
pub fn exr(file: &mut Writer, texels: &Texels) -> Result<()> {
    let names: &[&str] = match texels.desc.format.channels() {
        1 => &["Y"],
        2 => &["R", "G", "B"],
        _ => &["R", "G", "B", "A"],
    };
    let channel = |(index, name): (usize, &&str)| {
        AnyChannel::new(
            *name,
            FlatSamples::F32(texels.values().map(|texel| texel[index]).collect()),
        )
    };
    let channels = AnyChannels::sort(names.iter().enumerate().map(channel).collect());
    let [width, height, _] = texels.desc.size.map(|side| side as usize);
    // Rows in order and ZIP compression are what every reader of the format can open.
    let image = Image::from_encoded_channels(
        (width, height),
        exr::prelude::Encoding::SMALL_LOSSLESS,
        channels,
    );
    Ok(image.write().to_buffered(file)?)
}

fn png(
    file: &mut Writer,
    [width, height, _]: [u32; 3],
    bytes: &[u8],
    color: ExtendedColorType,
) -> Result<()> {
    Ok(PngEncoder::new(file).write_image(bytes, width, height, color)?)
}

fn grey_levels(texels: &Texels, content: Content) -> impl Iterator<Item = u16> {
    texels.values().map(move |[value, ..]| match content {
        Content::Color => sixteen_bits(linear_to_srgb(value)),
        Content::Data => sixteen_bits(value),
    })
}
