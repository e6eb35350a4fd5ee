//! TIFF with one channel of floats or signed numbers, as surveys publish heights. The decoder of
//! the other TIFFs does not take these.

use std::io::Cursor;

use anyhow::{Result, bail};
use tiff::ColorType;
use tiff::decoder::{Decoder, DecodingResult, Limits};
use tiff::tags::{SampleFormat, Tag};

use crate::texels::{Format, ImageDesc, TexelFormat, Texels};

/// `None` for any other TIFF.
pub fn decode(file: &[u8]) -> Result<Option<Texels>> {
    let mut decoder = Decoder::new(Cursor::new(file))?;
    let samples = decoder.find_tag_unsigned_vec(Tag::SampleFormat)?;
    let is_unsigned = samples.is_none_or(|samples| samples.contains(&SampleFormat::Uint.to_u16()));
    if is_unsigned || !matches!(decoder.colortype()?, ColorType::Gray(_)) {
        return Ok(None);
    }
    let desc = ImageDesc::flat(
        decoder.dimensions()?.into(),
        Format::Grey(TexelFormat::R32f),
    );
    desc.check_limits()?;
    let heights: Vec<f32> = match decoder.with_limits(Limits::unlimited()).read_image()? {
        DecodingResult::F32(heights) => heights,
        DecodingResult::F64(heights) => heights.into_iter().map(|height| height as f32).collect(),
        DecodingResult::F16(heights) => heights.into_iter().map(f32::from).collect(),
        DecodingResult::I16(heights) => heights.into_iter().map(f32::from).collect(),
        _ => bail!("its values are neither floats nor of 16 bits"),
    };
    let bytes = bytemuck::cast_slice(&heights).to_vec();
    Ok(Some(Texels { desc, bytes }))
}
