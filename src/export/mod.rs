//! Writing pictures, images and meshes to files, in the format that the extension names.
//!
//! ```no_run
//! use vkmarble::mesh::{Primitive, Torus};
//! use vkmarble::export::{self, FileKind, Outputs};
//! use vkmarble::noise::Volume;
//!
//! let mut outputs = Outputs::default();
//! let torus = outputs.claim("torus.glb".as_ref(), FileKind::FOR_MESH)?;
//! let noise = outputs.claim("noise.ktx2".as_ref(), FileKind::FOR_VOLUME)?;
//! export::mesh(&torus, &Primitive::Torus(Torus::default()).mesh()?)?;
//! export::volume(&noise, &Volume::default(), |_| {})?;
//! # Ok::<(), anyhow::Error>(())
//! ```

mod displacement;
mod flat;
mod instances;
mod ktx;
mod maps;
mod range;
mod video;

use std::io::Write;
use std::path::PathBuf;

use anyhow::{Result, ensure};

pub use displacement::Displacement;
pub use flat::{Alpha, straight_srgba};
pub use instances::instances;
pub use maps::{Map, Maps, overlap};
use range::Range;
pub use video::{Container, Video};

pub use crate::output::{Clash, FileKind, Output, Outputs, WrongExtension};

use crate::mesh::Mesh;
use crate::noise::Volume;
use crate::output::{self, Writer};
use crate::texels::{Content, Format, ImageDesc, Shape, TexelFormat, Texels};

/// A bake is written this much at a time, so that any size needs little memory.
const BAKE_CHUNK_BYTES: usize = 8 << 20;

/// Writes one of a scene's images, and describes it, since some formats record neither the size
/// nor the range.
pub fn image(output: &Output, texels: Texels, content: Content) -> Result<String> {
    let (desc, range) = (texels.desc, Range::of(&texels));
    let kind = FileKind::of(output.path(), FileKind::for_image(desc))?;
    let is_grey = desc.format.channels() == 1;
    output::write(output, |file| match kind {
        FileKind::Png if !is_grey && content == Content::Color => {
            range.check_fits(kind, u8::MAX.into())?;
            flat::color_png(file, texels, Alpha::Straight)
        }
        FileKind::Png | FileKind::R16 => {
            range.check_fits(kind, u16::MAX)?;
            match kind {
                FileKind::R16 => flat::r16(file, &texels),
                _ if is_grey => flat::grey_png(file, &texels, content),
                _ => flat::data_png(file, &texels),
            }
        }
        FileKind::Exr => flat::exr(file, &texels),
        _ => {
            write_header(file, kind, desc)?;
            Ok(file.write_all(&texels.bytes)?)
        }
    })?;
    Ok(format!("{}, {range}", desc.sides()))
}

/// Writes a mesh with its normals, and with its materials if it has any.
pub fn mesh(output: &Output, mesh: &Mesh) -> Result<()> {
    let kind = FileKind::of(output.path(), FileKind::FOR_MESH)?;
    output::write(output, |file| {
        ensure!(!mesh.triangles.is_empty(), "the mesh has no triangles");
        match kind {
            FileKind::Glb => crate::mesh::write::glb(file, mesh),
            FileKind::Obj => crate::mesh::write::obj(file, mesh),
            _ => crate::mesh::write::stl(file, mesh),
        }
    })
}

/// Writes a rendered picture as a PNG or an OpenEXR file.
pub fn picture(output: &Output, texels: Texels, alpha: Alpha) -> Result<()> {
    let kind = FileKind::of(output.path(), &[FileKind::Png, FileKind::Exr])?;
    output::write(output, |file| match kind {
        FileKind::Exr => flat::color_exr(file, &texels, alpha),
        _ => flat::color_png(file, texels, alpha),
    })
}

/// Writes a picture in the current folder, under a name that starts with `stem` and is not taken.
pub fn new_picture(stem: &str, texels: Texels) -> Result<PathBuf> {
    output::create_numbered(stem, FileKind::Png.extension(), |file| {
        flat::color_png(file, texels, Alpha::Ignored)
    })
}

/// Bakes a Perlin volume straight to a file. `on_written` hears the length of each piece.
pub fn volume(output: &Output, volume: &Volume, on_written: impl Fn(usize)) -> Result<()> {
    let desc = ImageDesc {
        shape: Shape::D3,
        size: volume.size,
        format: Format::Linear(TexelFormat::R8),
    };
    let (kind, mut left) = (
        FileKind::of(output.path(), FileKind::for_image(desc))?,
        volume.byte_len()?,
    );
    let slice_bytes = desc.slice().byte_len();
    let slices_a_chunk = (BAKE_CHUNK_BYTES / slice_bytes).max(1);
    output::write(output, |file| {
        write_header(file, kind, desc)?;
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

fn write_header(file: &mut Writer, kind: FileKind, desc: ImageDesc) -> Result<()> {
    if kind == FileKind::Ktx2 {
        file.write_all(&ktx::header(desc)?)?;
    }
    Ok(())
}
