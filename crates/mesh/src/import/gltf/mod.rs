//! glTF 2 and GLB: every primitive of the default scene, where its nodes put it.

mod geometry;
mod glb;
mod json;
mod nodes;
mod numbers;
mod pose;
mod primitive;

use std::borrow::Cow;
use std::cell::Cell;
use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use draco_gltf::{
    Document, GltfError, Import, ImportOptions, JsonRef, MeshIndex, PrimitiveRef, ResourceLimits,
};
use percent_encoding::percent_decode_str;

use super::soup::{NO_FACES, Soup, check_triangle_count};
use super::text::quoted;
use json::{explain, items};
use primitive::Primitives;

/// Bounds what compressed and sparse data may expand to.
const MAX_BUFFER_BYTES: usize = 1 << 30;

/// The name that a GLB's own buffer is given.
const BINARY_CHUNK: &str = "binary-chunk";

/// The starts of the names of extensions that are read, or that have no bearing on geometry.
const KNOWN_EXTENSIONS: [&str; 15] = [
    "KHR_draco_mesh_compression",
    "KHR_meshopt_compression",
    "EXT_meshopt_compression",
    "KHR_mesh_quantization",
    "EXT_mesh_gpu_instancing",
    "KHR_node_visibility",
    "KHR_animation_",
    "KHR_lights_",
    "EXT_lights_",
    "KHR_materials_",
    "KHR_technique",
    "KHR_texture_",
    "EXT_texture_",
    "MSFT_texture_",
    "KHR_xmp",
];

/// Reads a file that lies beside the model.
type ReadBeside<'a> = &'a dyn Fn(&Path) -> io::Result<Vec<u8>>;

pub fn read(bytes: Vec<u8>, read_beside: ReadBeside) -> Result<Soup> {
    let file = match bytes.starts_with(b"glTF") {
        true => glb::split(bytes).and_then(|(json, binary)| open(json, binary, read_beside))?,
        false => open(bytes, None, read_beside)?,
    };
    let document = file.document();
    let placements = nodes::placements(&file)?;

    let (mut drawn, mut triangles, mut has_points_or_lines) = (Vec::new(), 0u64, false);
    for (mesh, placements) in placements.iter().enumerate() {
        let places = placements.iter().flat_map(|copies| &copies.places);
        let copies: usize = places.map(|place| place.transforms.len()).sum();
        for primitive in primitives_of(document, mesh).filter(|_| copies > 0) {
            match primitive::triangle_count(document, primitive) {
                None => has_points_or_lines = true,
                Some(0) => {}
                Some(count) => {
                    triangles = triangles.saturating_add(count.saturating_mul(copies as u64));
                    drawn.push((primitive, placements));
                }
            }
        }
    }
    check_triangle_count(triangles).context("by the counts of its accessors")?;
    ensure!(triangles > 0 || !has_points_or_lines, NO_FACES);

    let (mut soup, mut primitives) = (Soup::default(), Primitives::new(&file));
    for (primitive, placements) in drawn {
        for placement in placements {
            primitives
                .add(primitive, placement, &mut soup)
                .with_context(|| {
                    let (mesh, index) = (primitive.mesh_index().0, primitive.primitive_index());
                    format!("mesh {mesh}, primitive {index}")
                })?;
        }
    }
    Ok(soup)
}

fn open(json: Vec<u8>, binary: Option<Vec<u8>>, read_beside: ReadBeside) -> Result<Import> {
    let text = encoding_rs::UTF_8.decode(&json).0;
    let mut document = Document::from_json_bytes(text.as_bytes()).map_err(explain)?;
    // An old version or an unknown extension explains any other failure, so it is looked for first.
    check_support(&document)?;
    // A buffer that has a name is handed over without a copy.
    let first = document.as_json().at("buffers").at(0);
    let mut text = Cow::Borrowed(text.as_bytes());
    if binary.is_some() && first.is_object() && first.get("uri").is_none() {
        document.as_value_mut()["buffers"][0]["uri"] = BINARY_CHUNK.into();
        text = document.to_minified_json_bytes().into();
    }
    drop(document);

    let binary = Cell::new(binary);
    let resolver = |uri: &str| {
        if uri == BINARY_CHUNK
            && let Some(bytes) = binary.take()
        {
            return Ok(bytes);
        }
        let name = percent_decode_str(uri)
            .decode_utf8_lossy()
            .replace('\\', "/");
        let bytes = match uri.contains("://") {
            true => Err(io::Error::other("only files beside the model are read")),
            false => read_beside(Path::new(&name)),
        };
        bytes.map_err(|error| {
            let message = format!("cannot read its buffer {}: {error}", quoted(&name));
            GltfError::Io(io::Error::other(message))
        })
    };
    let options = ImportOptions {
        resolver: Some(&resolver),
        limits: ResourceLimits {
            max_resource_bytes: Some(MAX_BUFFER_BYTES),
            max_total_buffer_bytes: Some(MAX_BUFFER_BYTES),
            ..ResourceLimits::default()
        },
        ..ImportOptions::default()
    };
    draco_gltf::import_slice_with_options(&text, &options).map_err(explain)
}

fn check_support(document: &Document) -> Result<()> {
    // Only the old version keeps its meshes by name.
    ensure!(
        !document.as_json().at("meshes").is_object(),
        glb::OLD_VERSION
    );
    for name in items(document.as_json().at("extensionsRequired")).filter_map(JsonRef::as_str) {
        if !KNOWN_EXTENSIONS.iter().any(|start| name.starts_with(start)) {
            bail!(
                "it requires the extension {}, which is not read: export it without that",
                quoted(name)
            );
        }
    }
    Ok(())
}

fn primitives_of(document: &Document, mesh: usize) -> impl Iterator<Item = PrimitiveRef<'_>> {
    (0..).map_while(move |index| document.primitive(MeshIndex(mesh), index))
}
