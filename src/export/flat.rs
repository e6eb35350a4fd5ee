//! The formats of 2D images. In all of them the first row is the top one.

use std::io::Write;
use std::iter::zip;

use anyhow::{Result, ensure};
use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Image, WritableImage};
use png::{BitDepth, ColorType};

use crate::output::Writer;
use crate::png_mark;
use crate::texels::{
    Content, ImageDesc, Scalar, Texels, encode_srgba, linear_to_srgb, sixteen_bits, srgb_to_linear,
};

const RGBA: [&str; 4] = ["R", "G", "B", "A"];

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

/// Eight-bit sRGB whose colours are not multiplied by their alpha.
pub fn straight_srgba(texels: Texels, alpha: Alpha) -> Vec<u8> {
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
    bytes
}

pub fn color_png(file: &mut Writer, texels: Texels, alpha: Alpha) -> Result<()> {
    let size = texels.desc.size;
    let bytes = straight_srgba(texels, alpha);
    png(
        file,
        size,
        ColorType::Rgba,
        BitDepth::Eight,
        Content::Color,
        &bytes,
    )
}

pub fn grey_png(file: &mut Writer, texels: &Texels, content: Content) -> Result<()> {
    let levels = texels.values().map(|[value, ..]| match content {
        Content::Color => sixteen_bits(linear_to_srgb(value)),
        Content::Data => sixteen_bits(value),
    });
    let bytes: Vec<u8> = levels.flat_map(u16::to_be_bytes).collect();
    let size = texels.desc.size;
    png(
        file,
        size,
        ColorType::Grayscale,
        BitDepth::Sixteen,
        content,
        &bytes,
    )
}

/// RGBA with no curve.
pub fn data_png(file: &mut Writer, texels: &Texels) -> Result<()> {
    let ImageDesc { size, format, .. } = texels.desc;
    let values = texels.values().flatten();
    let (depth, bytes): (_, Vec<u8>) = if format.texel_bytes() == format.channels() {
        let levels = values.map(|value| (value * 255.0).round() as u8);
        (BitDepth::Eight, levels.collect())
    } else {
        let levels = values.map(sixteen_bits);
        (
            BitDepth::Sixteen,
            levels.flat_map(u16::to_be_bytes).collect(),
        )
    };
    png(file, size, ColorType::Rgba, depth, Content::Data, &bytes)
}

/// Colour gets no curve either, since the file could not tell its reader of one.
pub fn r16(file: &mut Writer, texels: &Texels) -> Result<()> {
    let mut levels = texels.values().map(|[value, ..]| sixteen_bits(value));
    Ok(levels.try_for_each(|level| file.write_all(&level.to_le_bytes()))?)
}

/// Linear 32-bit floats, unclamped, or unsigned whole numbers.
pub fn exr(file: &mut Writer, texels: &Texels) -> Result<()> {
    let format = texels.desc.format;
    if format.scalar() == Scalar::Int {
        let fits_a_float = |number: i64| number as f32 as i64 == number;
        ensure!(
            texels.whole_numbers().all(fits_a_float),
            "an .exr holds signed numbers as floats, which would round these: write a .ktx2 or a .raw"
        );
    }
    let names: &[&str] = match format.channels() {
        1 => &["Y"],
        2 => &["R", "G", "B"],
        _ => &RGBA,
    };
    let whole_plane = |index| {
        let numbers = texels.whole_numbers().skip(index).step_by(names.len());
        FlatSamples::U32(numbers.map(|number| number as u32).collect())
    };
    let planes = match format.scalar() {
        Scalar::Uint => (0..names.len()).map(whole_plane).collect(),
        _ => planes_of(texels.values(), names.len(), texels.desc),
    };
    write_exr(file, texels.desc, names, planes)
}

/// The first `count` channels, each on its own.
fn planes_of(
    texels: impl Iterator<Item = [f32; 4]>,
    count: usize,
    desc: ImageDesc,
) -> Vec<FlatSamples> {
    let mut planes = Vec::from_iter((0..count).map(|_| Vec::with_capacity(desc.texel_count())));
    texels.for_each(|texel| zip(&mut planes, texel).for_each(|(plane, value)| plane.push(value)));
    planes.into_iter().map(FlatSamples::F32).collect()
}

fn write_exr(
    file: &mut Writer,
    desc: ImageDesc,
    names: &[&str],
    planes: Vec<FlatSamples>,
) -> Result<()> {
    let channels = zip(names, planes).map(|(name, plane)| AnyChannel::new(*name, plane));
    let channels = AnyChannels::sort(channels.collect());
    let [width, height, _] = desc.size.map(|side| side as usize);
    // Rows in order and ZIP compression are what every reader of the format can open.
    let image = Image::from_encoded_channels(
        (width, height),
        exr::prelude::Encoding::SMALL_LOSSLESS,
        channels,
    );
    Ok(image.write().to_buffered(file)?)
}

/// A picture as OpenEXR defines it: linear, with colours multiplied by an alpha from 0 to 1.
pub fn color_exr(file: &mut Writer, texels: &Texels, alpha: Alpha) -> Result<()> {
    let premultiplied = |[r, g, b, a]: [f32; 4]| match (alpha, a.clamp(0.0, 1.0)) {
        (Alpha::Ignored, _) => [r, g, b, 1.0],
        (Alpha::Straight, a) => [r * a, g * a, b * a, a],
        (Alpha::Premultiplied, a) => [r, g, b, a],
    };
    let planes = planes_of(texels.values().map(premultiplied), RGBA.len(), texels.desc);
    write_exr(file, texels.desc, &RGBA, planes)
}

fn png(
    file: &mut Writer,
    [width, height, _]: [u32; 3],
    color: ColorType,
    depth: BitDepth,
    content: Content,
    bytes: &[u8],
) -> Result<()> {
    let mut writer = start_png(file, [width, height], color, depth, content)?;
    writer.write_image_data(bytes)?;
    Ok(writer.finish()?)
}

/// Writes all that comes before the pixels.
pub fn start_png<W: Write>(
    file: W,
    [width, height]: [u32; 2],
    color: ColorType,
    depth: BitDepth,
    content: Content,
) -> Result<png::Writer<W>> {
    let mut encoder = png::Encoder::new(file, width, height);
    encoder.set_color(color);
    encoder.set_depth(depth);
    encoder.set_compression(png::Compression::Fast);
    encoder.set_filter(png::Filter::Adaptive);
    let mut writer = encoder.write_header()?;
    writer.write_text_chunk(&png_mark::chunk(content))?;
    Ok(writer)
}
