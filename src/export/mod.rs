//! Writing pictures, images and meshes to files, in the format that the extension names.
//!
//! ```no_run
//! use vkmarble::mesh::{Primitive, Torus};
//! use vkmarble::{export, noise::Volume};
//!
//! export::mesh("torus.glb".as_ref(), &Primitive::Torus(Torus::default()).mesh()?)?;
//! export::volume("noise.ktx2".as_ref(), &Volume::default(), |_| {})?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod flat;
mod instances;
mod ktx;

use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

pub use flat::Alpha;
pub use instances::instances;

use crate::mesh::Mesh;
use crate::noise::Volume;
use crate::output::{self, Writer};
use crate::texels::{Format, ImageDesc, Shape, TexelFormat, Texels};

/// A bake is written this much at a time, so that any size needs little memory.
const BAKE_CHUNK_BYTES: usize = 8 << 20;

/// A kind of file.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Png,
    R16,
    Exr,
    Ktx2,
    Raw,
    Csv,
    Glb,
    Obj,
    Stl,
}

/// An extension that does not suit what is being written.
#[derive(Debug, thiserror::Error)]
#[error("cannot write {} in that format: give it the extension {offered}", .path.display())]
pub struct WrongExtension {
    path: PathBuf,
    offered: String,
}

impl FileKind {
    /// The kinds that can hold a mesh.
    pub const FOR_MESH: &[Self] = &[Self::Glb, Self::Obj, Self::Stl];

    /// The kinds that can hold an image.
    pub fn for_image(desc: ImageDesc) -> &'static [Self] {
        match (desc.shape, desc.format.channels()) {
            (Shape::D2, 1) => &[Self::Png, Self::R16, Self::Exr],
            (Shape::D2, _) => &[Self::Png, Self::Exr],
            (Shape::D3 | Shape::Cube, _) => &[Self::Ktx2, Self::Raw],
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
            Self::Glb => "glb",
            Self::Obj => "obj",
            Self::Stl => "stl",
        }
    }
}

/// Writes one of a scene's images.
pub fn image(path: &Path, texels: Texels) -> Result<()> {
    let kind = FileKind::of(path, FileKind::for_image(texels.desc))?;
    if matches!(kind, FileKind::Png | FileKind::R16) && texels.desc.format.channels() == 1 {
        // A height map that is cut flat looks like a valid one.
        let ([low, high], level) = (texels.range(), 1.0 / 65535.0);
        ensure!(
            low > -level && high < 1.0 + level,
            "its values run from {low} to {high}, and a .{} holds only 0 to 1: write an .exr, or scale them in the shader",
            kind.extension()
        );
    }
    output::replace(path, |file| match kind {
        FileKind::Png if texels.desc.format.channels() == 1 => flat::grey_png(file, &texels),
        FileKind::Png => flat::color_png(file, texels, Alpha::Straight),
        FileKind::R16 => flat::r16(file, &texels),
        FileKind::Exr => flat::exr(file, &texels),
        _ => {
            begin_volume(file, kind, texels.desc)?;
            Ok(file.write_all(&texels.bytes)?)
        }
    })
}

/// Writes a mesh with its normals, and with its materials if it has any.
pub fn mesh(path: &Path, mesh: &Mesh) -> Result<()> {
    let kind = FileKind::of(path, FileKind::FOR_MESH)?;
    output::replace(path, |file| {
        ensure!(!mesh.triangles.is_empty(), "the mesh has no triangles");
        match kind {
            FileKind::Glb => crate::mesh::write::glb(file, mesh),
            FileKind::Obj => crate::mesh::write::obj(file, mesh),
            _ => crate::mesh::write::stl(file, mesh),
        }
    })
}

/// Writes a rendered picture as a PNG.
pub fn picture(path: &Path, texels: Texels, alpha: Alpha) -> Result<()> {
    output::replace(path, |file| flat::color_png(file, texels, alpha))
}

/// Writes a picture in the current folder, under a name that starts with `stem` and is not taken.
pub fn new_picture(stem: &str, texels: Texels) -> Result<PathBuf> {
    output::create_numbered(stem, FileKind::Png.extension(), |file| {
        flat::color_png(file, texels, Alpha::Ignored)
    })
}

/// Bakes a Perlin volume straight to a file. `on_written` hears the length of each piece.
pub fn volume(path: &Path, volume: &Volume, on_written: impl Fn(usize)) -> Result<()> {
    let desc = ImageDesc {
        shape: Shape::D3,
        size: volume.size,
        format: Format::Linear(TexelFormat::R8),
    };
    let (kind, mut left) = (
        FileKind::of(path, FileKind::for_image(desc))?,
        volume.byte_len()?,
    );
    let slice_bytes = desc.slice().byte_len();
    let slices_a_chunk = (BAKE_CHUNK_BYTES / slice_bytes).max(1);
    output::replace(path, |file| {
        begin_volume(file, kind, desc)?;
        let mut chunk = vec![0; left.min(slices_a_chunk * slice_bytes)];
        for first in (0..volume.size[2]).step_by(slices_a_chunk) {
            chunk.truncate(left);
            volume.bake_slices_into(first, &mut chunk)?;
            file.write_all(&chunk)?;
            left -= chunk.len();
            on_written(chunk.len());
        }
        Ok(())
    })
}

fn begin_volume(file: &mut Writer, kind: FileKind, desc: ImageDesc) -> Result<()> {
    if kind == FileKind::Ktx2 {
        file.write_all(&ktx::header(desc)?)?;
    }
    Ok(())
}
