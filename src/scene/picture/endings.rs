//! Telling a whole file from one that is cut short, where the decoder would make up the rest.

use std::io::{Cursor, ErrorKind};

use anyhow::{Result, ensure};
use image::ImageFormat;
use memchr::{memchr, memmem};
use tiff::TiffError;

/// The last chunk's name and checksum.
const PNG_END: &[u8] = b"IEND\xae\x42\x60\x82";

pub fn check(kind: ImageFormat, file: &[u8]) -> Result<()> {
    let is_whole = match kind {
        ImageFormat::Png => memmem::rfind(file, PNG_END).is_some(),
        ImageFormat::Jpeg => jpeg_end(file).is_some(),
        ImageFormat::WebP => riff_end(file).is_some_and(|end| end <= file.len()),
        ImageFormat::Tiff => !lacks_tags(file),
        _ => true,
    };
    ensure!(is_whole, "the file is cut short");
    Ok(())
}

/// What follows the end-of-image marker. Segments are skipped, since one may hold a whole thumbnail.
fn jpeg_end(mut rest: &[u8]) -> Option<&[u8]> {
    loop {
        rest = &rest[memchr(0xff, rest)? + 1..];
        match *rest {
            [0xd9, ..] => return Some(&rest[1..]),
            // Stuffing, padding, and the markers that have no length.
            [0x00 | 0x01 | 0xd0..=0xd8 | 0xff, ..] => {}
            [_, high, low, ..] => {
                rest = rest.get(1 + usize::from(u16::from_be_bytes([high, low]))..)?
            }
            _ => return None,
        }
    }
}

/// The values of a TIFF's tags, such as its colour profile, often come after the pixels.
fn lacks_tags(file: &[u8]) -> bool {
    let is_end = |error| matches!(error, TiffError::IoError(error) if error.kind() == ErrorKind::UnexpectedEof);
    match tiff::decoder::Decoder::new(Cursor::new(file)) {
        Ok(mut decoder) => decoder.tag_iter().filter_map(Result::err).any(is_end),
        Err(error) => is_end(error),
    }
}

fn riff_end(file: &[u8]) -> Option<usize> {
    let length = u32::from_le_bytes(*file.get(4..)?.first_chunk()?);
    Some(8 + length as usize)
}
