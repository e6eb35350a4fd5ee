//! The header of a KTX2 file that has one level and no compression.

use anyhow::{Context, Result};
use ktx2::{Header, Index, LevelIndex, dfd};

use crate::texels::{Format, ImageDesc, Shape, TexelFormat};

/// Everything that comes before the texels.
pub fn header(desc: ImageDesc) -> Result<Vec<u8>> {
    let format = format_of(desc.format).context("KTX2 is not written in this format")?;
    let (description, type_size) = dfd::Basic::from_format(format)?;
    let description = dfd::Block::Basic(description).to_vec();
    let description_at = Header::LENGTH + LevelIndex::LENGTH;
    let description_bytes = size_of::<u32>() + description.len();
    let texels_at =
        (description_at + description_bytes).next_multiple_of(desc.format.texel_bytes().max(4));

    let [pixel_width, pixel_height, slices] = desc.size;
    let header = Header {
        format: Some(format),
        type_size,
        pixel_width,
        pixel_height,
        pixel_depth: if desc.shape == Shape::D3 { slices } else { 0 },
        layer_count: 0,
        face_count: if desc.shape == Shape::Cube { slices } else { 1 },
        level_count: 1,
        supercompression_scheme: None,
        index: Index {
            dfd_byte_offset: description_at as u32,
            dfd_byte_length: description_bytes as u32,
            kvd_byte_offset: 0,
            kvd_byte_length: 0,
            sgd_byte_offset: 0,
            sgd_byte_length: 0,
        },
    };
    let byte_length = desc.byte_len() as u64;
    let level = LevelIndex {
        byte_offset: texels_at as u64,
        byte_length,
        uncompressed_byte_length: byte_length,
    };
    let mut bytes = [
        &header.as_bytes()[..],
        &level.as_bytes(),
        &(description_bytes as u32).to_le_bytes(),
        &description,
    ]
    .concat();
    bytes.resize(texels_at, 0);
    Ok(bytes)
}

fn format_of(format: Format) -> Option<ktx2::Format> {
    let Format::Linear(format) = format else {
        return None;
    };
    Some(match format {
        TexelFormat::R8 => ktx2::Format::R8_UNORM,
        TexelFormat::Rg8 => ktx2::Format::R8G8_UNORM,
        TexelFormat::Rgba8 => ktx2::Format::R8G8B8A8_UNORM,
        TexelFormat::R16 => ktx2::Format::R16_UNORM,
        TexelFormat::Rg16 => ktx2::Format::R16G16_UNORM,
        TexelFormat::Rgba16 => ktx2::Format::R16G16B16A16_UNORM,
        TexelFormat::R16f => ktx2::Format::R16_SFLOAT,
        TexelFormat::Rg16f => ktx2::Format::R16G16_SFLOAT,
        TexelFormat::Rgba16f => ktx2::Format::R16G16B16A16_SFLOAT,
        TexelFormat::R32f => ktx2::Format::R32_SFLOAT,
        TexelFormat::Rg32f => ktx2::Format::R32G32_SFLOAT,
        TexelFormat::Rgba32f => ktx2::Format::R32G32B32A32_SFLOAT,
        TexelFormat::R32ui => ktx2::Format::R32_UINT,
        TexelFormat::R32i => ktx2::Format::R32_SINT,
        TexelFormat::Rgba32ui => ktx2::Format::R32G32B32A32_UINT,
        TexelFormat::Rgba32i => ktx2::Format::R32G32B32A32_SINT,
    })
}
