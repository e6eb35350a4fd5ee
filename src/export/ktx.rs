//! The header of a KTX2 file that has one level and no compression.

use anyhow::{Context, Result};
use ktx2::{Header, Index, LevelIndex, dfd};

use crate::texels::{ImageDesc, Shape};

/// Everything that comes before the texels.
pub fn header(desc: ImageDesc) -> Result<Vec<u8>> {
    let format = desc
        .format
        .in_ktx2()
        .context("KTX2 is not written in this format")?;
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
