//! Writing a mesh as GLB, OBJ or STL.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;
use glam::Vec3;
use serde_json::{Value, json};

use crate::mesh::Mesh;

/// The numbers by which glTF names types and uses of data.
const FLOAT: u32 = 5126;
const UNSIGNED_INT: u32 = 5125;
const VERTEX_DATA: u32 = 34962;
const INDEX_DATA: u32 = 34963;

/// Triangles by material.
type Groups = BTreeMap<u32, Vec<[u32; 3]>>;

/// A triangle takes the material that two of its corners have, or else the middle one.
fn groups(mesh: &Mesh) -> Groups {
    let mut triangles = Groups::new();
    for &triangle in &mesh.triangles {
        let mut materials = triangle.map(|vertex| mesh.vertices[vertex as usize].material as u32);
        materials.sort_unstable();
        triangles.entry(materials[1]).or_default().push(triangle);
    }
    triangles
}

fn material_name(material: u32) -> String {
    format!("material_{material}")
}

/// One primitive for each material. They share their vertices, so no gap opens between them.
pub fn glb(file: &mut impl Write, mesh: &Mesh) -> Result<()> {
    let groups = groups(mesh);
    let vertex_bytes = mesh.vertices.len() * size_of::<[Vec3; 2]>();
    let index_bytes = size_of_val(&mesh.triangles[..]);
    let mut json = serde_json::to_vec(&document(mesh, &groups, vertex_bytes, index_bytes))?;
    json.resize(json.len().next_multiple_of(4), b' ');

    let length = |bytes: usize| u32::try_from(bytes).map(u32::to_le_bytes);
    let binary_bytes = vertex_bytes + index_bytes;
    let total = length(28 + json.len() + binary_bytes)?;
    file.write_all([*b"glTF", 2u32.to_le_bytes(), total].as_flattened())?;
    file.write_all([length(json.len())?, *b"JSON"].as_flattened())?;
    file.write_all(&json)?;
    file.write_all([length(binary_bytes)?, *b"BIN\0"].as_flattened())?;
    for vertex in &mesh.vertices {
        write_vectors(file, [vertex.position, vertex.normal])?;
    }
    for triangle in groups.values().flatten() {
        file.write_all(triangle.map(u32::to_le_bytes).as_flattened())?;
    }
    Ok(())
}

fn document(mesh: &Mesh, groups: &Groups, vertex_bytes: usize, index_bytes: usize) -> Value {
    let positions = mesh.vertices.iter().map(|vertex| vertex.position);
    let (low, high) = positions.fold((Vec3::MAX, Vec3::MIN), |(low, high), position| {
        (low.min(position), high.max(position))
    });
    let count = mesh.vertices.len();
    let mut accessors = vec![
        json!({
            "bufferView": 0, "count": count, "type": "VEC3", "componentType": FLOAT,
            "min": low.to_array(), "max": high.to_array(),
        }),
        json!({
            "bufferView": 0, "count": count, "type": "VEC3", "componentType": FLOAT,
            "byteOffset": size_of::<Vec3>(),
        }),
    ];
    let (mut primitives, mut materials, mut offset) = (Vec::new(), Vec::new(), 0);
    for (&material, triangles) in groups.iter() {
        primitives.push(json!({
            "attributes": { "POSITION": 0, "NORMAL": 1 }, "indices": accessors.len(),
            "material": materials.len(),
        }));
        // Without a material, or without this factor, viewers show metal.
        materials.push(json!({
            "name": material_name(material), "pbrMetallicRoughness": { "metallicFactor": 0 },
        }));
        accessors.push(json!({
            "bufferView": 1, "count": 3 * triangles.len(), "type": "SCALAR",
            "componentType": UNSIGNED_INT, "byteOffset": offset,
        }));
        offset += size_of_val(&triangles[..]);
    }
    json!({
        "asset": { "version": "2.0", "generator": "vkmarble" },
        "scene": 0,
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0 }],
        "meshes": [{ "primitives": primitives }],
        "materials": materials,
        "accessors": accessors,
        "bufferViews": [
            {
                "buffer": 0, "byteLength": vertex_bytes, "target": VERTEX_DATA,
                "byteStride": size_of::<[Vec3; 2]>(),
            },
            {
                "buffer": 0, "byteLength": index_bytes, "target": INDEX_DATA,
                "byteOffset": vertex_bytes,
            },
        ],
        "buffers": [{ "byteLength": vertex_bytes + index_bytes }],
    })
}

/// Each point is written once, so that other programs see the faces as joined.
pub fn obj(file: &mut impl Write, mesh: &Mesh) -> Result<()> {
    writeln!(file, "# vkmarble")?;
    let (point_of, mut written) = (mesh.point_numbers(), 0);
    for (vertex, &point) in mesh.vertices.iter().zip(&point_of) {
        if point == written {
            let Vec3 { x, y, z } = vertex.position;
            writeln!(file, "v {x} {y} {z}")?;
            written += 1;
        }
    }
    for vertex in &mesh.vertices {
        let Vec3 { x, y, z } = vertex.normal;
        writeln!(file, "vn {x} {y} {z}")?;
    }
    let groups = groups(mesh);
    let has_materials = groups.keys().any(|&material| material != 0);
    for (&material, triangles) in groups.iter() {
        if has_materials {
            writeln!(file, "usemtl {}", material_name(material))?;
        }
        for triangle in triangles {
            let [a, b, c] = triangle.map(|vertex| point_of[vertex as usize] + 1);
            let [na, nb, nc] = triangle.map(|vertex| vertex + 1);
            writeln!(file, "f {a}//{na} {b}//{nb} {c}//{nc}")?;
        }
    }
    Ok(())
}

/// Binary STL, which has a normal for each triangle and no materials.
pub fn stl(file: &mut impl Write, mesh: &Mesh) -> Result<()> {
    write!(file, "{:80}", "vkmarble")?;
    file.write_all(&u32::try_from(mesh.triangles.len())?.to_le_bytes())?;
    for triangle in &mesh.triangles {
        let [a, b, c] = mesh.corners(*triangle);
        write_vectors(file, [(b - a).cross(c - a).normalize_or_zero(), a, b, c])?;
        file.write_all(&[0; 2])?;
    }
    Ok(())
}

fn write_vectors<const N: usize>(file: &mut impl Write, vectors: [Vec3; N]) -> Result<()> {
    let bytes = vectors.map(|vector| vector.to_array().map(f32::to_le_bytes));
    Ok(file.write_all(bytes.as_flattened().as_flattened())?)
}
