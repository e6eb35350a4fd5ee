//! Kinds of file, and the extensions that name them.

use std::path::{Path, PathBuf};

use crate::texels::{ImageDesc, Shape};

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Png,
    R16,
    Exr,
    Ktx2,
    Raw,
    Csv,
    Json,
    Glb,
    Obj,
    Stl,
    Mp4,
    WebM,
    Gif,
}

/// An extension that does not suit what is being written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {} in that format: give it the extension {offered}", .path.display())]
pub struct WrongExtension {
    path: PathBuf,
    offered: String,
}

impl FileKind {
    /// The kinds that can hold a rendered picture, or many.
    pub const FOR_RENDER: &[Self] = &[Self::Png, Self::Exr, Self::Mp4, Self::WebM, Self::Gif];

    /// The kinds that can hold a mesh.
    pub const FOR_MESH: &[Self] = &[Self::Glb, Self::Obj, Self::Stl];

    /// The kinds that can hold a 3D or cube image.
    pub const FOR_VOLUME: &[Self] = &[Self::Ktx2, Self::Raw];

    /// The kinds that can hold an image.
    pub fn for_image(desc: ImageDesc) -> &'static [Self] {
        match (desc.shape, desc.format.channels()) {
            (Shape::D2, 1) => &[Self::Png, Self::R16, Self::Exr, Self::Ktx2, Self::Raw],
            (Shape::D2, _) => &[Self::Png, Self::Exr, Self::Ktx2, Self::Raw],
            (Shape::D3 | Shape::Cube, _) => Self::FOR_VOLUME,
        }
    }

    /// The one of `offered` that `path` names, in any letter case.
    pub fn of(path: &Path, offered: &[Self]) -> Result<Self, WrongExtension> {
        let extension = path.extension().unwrap_or_default();
        offered
            .iter()
            .copied()
            .find(|kind| extension.eq_ignore_ascii_case(kind.extension()))
            .ok_or_else(|| {
                let offered: Vec<String> = offered
                    .iter()
                    .map(|kind| format!(".{}", kind.extension()))
                    .collect();
                WrongExtension {
                    path: path.to_owned(),
                    offered: offered.join(" or "),
                }
            })
    }

    /// Without the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Png => "png",
            Self::R16 => "r16",
            Self::Exr => "exr",
            Self::Ktx2 => "ktx2",
            Self::Raw => "raw",
            Self::Csv => "csv",
            Self::Json => "json",
            Self::Glb => "glb",
            Self::Obj => "obj",
            Self::Stl => "stl",
            Self::Mp4 => "mp4",
            Self::WebM => "webm",
            Self::Gif => "gif",
        }
    }
}
