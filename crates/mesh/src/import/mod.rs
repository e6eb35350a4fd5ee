//! Reading models. Each format fills a [`Soup`], which is then made into a mesh fit to draw.

mod attribute;
mod faces;
mod gltf;
mod normals;
mod obj;
mod parts;
mod placement;
mod ply;
mod polygon;
mod soup;
mod stl;
mod text;
mod weld;
mod winding;

use std::io;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use glam::{Vec2, Vec4};

use super::edges::Edges;
use crate::mesh::Mesh;
use normals::Shading;
pub use placement::Placement;
use soup::{Attributes, Soup, Surface};
use winding::Winding;

/// The extensions of the files that [`import`] reads, in any letter case.
pub const MODEL_EXTENSIONS: [&str; 5] = ["gltf", "glb", "obj", "stl", "ply"];

/// A file's geometry, centred and scaled to fit the unit sphere.
#[derive(Clone, Debug, PartialEq)]
pub struct Model {
    pub mesh: Mesh,
    /// It has no opening and every triangle faces outward, so back faces may be culled.
    pub is_closed: bool,
    pub placement: Placement,
}

/// Reads the model at `path`. That file, and the buffers that a glTF names, come through `read`.
pub fn import(path: &Path, read: &dyn Fn(&Path) -> io::Result<Vec<u8>>) -> Result<Model> {
    let contents = || {
        let bytes = read(path)?;
        ensure!(!bytes.is_empty(), "the file is empty");
        ensure!(
            !bytes.starts_with(b"version https://git-lfs"),
            "it is a Git LFS pointer: run `git lfs pull` to get the model"
        );
        Ok(bytes)
    };
    let extension = path.extension().unwrap_or_default().to_ascii_lowercase();
    let soup = match extension.to_str() {
        Some("gltf" | "glb") => {
            let folder = path.parent().unwrap_or(Path::new(""));
            gltf::read(contents()?, &|name| read(&folder.join(name)))?
        }
        Some("obj") => obj::read(&contents()?)?,
        Some("stl") => stl::read(&contents()?)?,
        Some("ply") => ply::read(&contents()?)?,
        _ => bail!(
            "a model's name must end in one of .{}",
            MODEL_EXTENSIONS.join(", .")
        ),
    };
    finish(soup)
}

fn finish(soup: Soup) -> Result<Model> {
    let mut surface = soup.into_surface()?;
    let edges_of = |surface: &Surface| Edges::of(&surface.triangles, surface.points.len());
    // Most files are wound correctly, so the vertices are made while that is being checked.
    let ((mut edges, winding), mut shading) = rayon::join(
        || {
            let edges = edges_of(&surface);
            let winding = Winding::of(&surface, &edges);
            (edges, winding)
        },
        || Shading::begin(&surface),
    );
    if !winding.reversed.is_empty() {
        for &triangle in &winding.reversed {
            surface.turn_over(triangle as usize);
        }
        (edges, shading) = rayon::join(|| edges_of(&surface), || Shading::begin(&surface));
    }
    let mut mesh = shading.finish(&surface, &edges);
    drop(edges);
    let Attributes { uvs, colors, .. } = &surface.attributes;
    if uvs.is_used() {
        mesh.uvs = mesh.cut_seams(|triangle| uvs.of(triangle, Vec2::ZERO));
    }
    if colors.is_used() {
        mesh.colors = mesh.cut_seams(|triangle| colors.of(triangle, Vec4::ONE));
    }
    mesh.parts = surface.parts;
    Ok(Model {
        mesh,
        is_closed: winding.is_closed,
        placement: surface.placement,
    })
}
