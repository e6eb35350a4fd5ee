//! Image files, decoded to texels.

mod bitmap;
mod elevation;
mod endings;
mod openexr;
mod primaries;
mod texture;
mod transfer;

use std::path::Path;

use anyhow::Result;

use crate::output::FileKind;
use crate::texels::{ImageDesc, Shape, Texels};
use transfer::Transfer;

/// What the manifest says of a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Declared {
    /// `None` leaves it to the file.
    pub linear: Option<bool>,
    /// A 2D image has its bottom row first.
    pub flip: bool,
    /// For a file with no header.
    pub desc: Option<ImageDesc>,
}

/// The kind of `path`, if it is one that holds nothing but texels.
pub fn headerless_kind(path: &Path) -> Option<FileKind> {
    FileKind::of(path, &[FileKind::R16, FileKind::Raw]).ok()
}

/// Decodes a file by its signature, whatever its name says. Only formats with none go by the name.
pub fn decode(path: &Path, file: Vec<u8>, declared: Declared) -> Result<Texels> {
    let (mut texels, own) = if headerless_kind(path).is_some() {
        (texture::headerless(file, declared.desc)?, Transfer::Linear)
    } else if file.starts_with(&ktx2::MAGIC) {
        texture::ktx2(&file)?
    } else if file.starts_with(&exr::meta::magic_number::BYTES) {
        (openexr::decode(&file)?, Transfer::Linear)
    } else {
        bitmap::decode(path, &file)?
    };
    if declared.flip && texels.desc.shape == Shape::D2 {
        texels.flip();
    }
    let transfer = match declared.linear {
        _ if texels.desc.format.is_float() => Transfer::Linear,
        Some(true) => Transfer::Linear,
        Some(false) => Transfer::Srgb,
        None => own,
    };
    transfer.decode(texels)
}
