//! Wavefront OBJ.

use std::io::Write;

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::groups::{contour_material, groups, material_name};
use crate::mesh::{Mesh, numbered};
use crate::srgb::linear_to_srgb;

/// Each point is written once for each colour, so that other programs see the faces as joined.
pub fn obj(file: &mut impl Write, mesh: &Mesh) -> Result<()> {
    writeln!(file, "# vkmarble")?;
    let point_of = write_points(file, mesh)?;
    for Vec2 { x, y } in &mesh.uvs {
        writeln!(file, "vt {x} {}", 1.0 - y)?;
    }
    for vertex in &mesh.vertices {
        let Vec3 { x, y, z } = vertex.normal;
        writeln!(file, "vn {x} {y} {z}")?;
    }
    let groups = groups(mesh, |triangle| contour_material(mesh, triangle));
    let mut materials = groups.iter().flat_map(|group| group.by_material.keys());
    let has_materials = materials.any(|&material| material != 0);
    for group in &groups {
        if !mesh.parts.is_empty() {
            // These would end the line, begin a comment, or join the next line to it.
            let is_syntax = |c: char| c.is_control() || matches!(c, '#' | '\\');
            writeln!(file, "o {}", group.name.replace(is_syntax, "_"))?;
        }
        for (&material, triangles) in &group.by_material {
            if has_materials {
                writeln!(file, "usemtl {}", material_name(material))?;
            }
            for triangle in triangles {
                let [p, q, r] = triangle.map(|vertex| point_of[vertex as usize] + 1);
                let [a, b, c] = triangle.map(|vertex| vertex + 1);
                match mesh.uvs.is_empty() {
                    true => writeln!(file, "f {p}//{a} {q}//{b} {r}//{c}")?,
                    false => writeln!(file, "f {p}/{a}/{a} {q}/{b}/{b} {r}/{c}/{c}")?,
                }
            }
        }
    }
    Ok(())
}

/// Returns the number of each vertex's `v`, from 0.
fn write_points(file: &mut impl Write, mesh: &Mesh) -> Result<Vec<u32>> {
    let mut point_of = mesh.point_numbers();
    if !mesh.colors.is_empty() {
        let colors =
            (mesh.colors.iter()).map(|color| color.truncate().to_array().map(f32::to_bits));
        point_of = numbered(point_of.iter().zip(colors));
    }
    let mut written = 0;
    for (index, &point) in point_of.iter().enumerate() {
        if point == written {
            let Vec3 { x, y, z } = mesh.vertices[index].position;
            write!(file, "v {x} {y} {z}")?;
            if let Some(color) = mesh.colors.get(index) {
                let Vec3 { x, y, z } = color.truncate().map(linear_to_srgb);
                write!(file, " {x:.5} {y:.5} {z:.5}")?;
            }
            writeln!(file)?;
            written += 1;
        }
    }
    Ok(point_of)
}
