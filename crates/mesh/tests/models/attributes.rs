//! UVs, colours, parts and the model's own place, through import, subdivision and export.

use std::fmt::Write;

use glam::{DVec3, Vec2, Vec3, Vec4, dvec3, vec2};
use serde_json::json;
use vkmarble_mesh::{Mesh, Model};

use crate::exports::exported;
use crate::measures::*;
use crate::support::*;

/// sRGB's 188 of 255.
const HALF: f32 = 0.502_886;

/// The painted brick's UV, with v down. Its caps are cut from its walls by a seam.
fn uv(point: DVec3, is_cap: bool) -> [f64; 2] {
    let shift = if is_cap { 0.5 } else { 0.0 };
    [point.x / 16.0 + point.z / 8.0 + shift, point.y / 8.0]
}

fn red(point: DVec3) -> u8 {
    if point.z > 0.0 { 188 } else { 0 }
}

/// One brick in each format that has UVs and colours.
pub fn painted_files() -> [(&'static str, Vec<u8>); 3] {
    let brick = Shape::brick();
    let (mut obj, mut ply) = (String::new(), String::new());
    ply += "ply\nformat ascii 1.0\nelement vertex 8\nproperty float x\nproperty float y\n\
            property float z\nproperty uchar red\nproperty uchar green\nproperty uchar blue\n\
            element face 6\nproperty list uchar int vertex_indices\n\
            property list uchar float texcoord\nend_header\n";
    for &point in &brick.points {
        let (DVec3 { x, y, z }, red) = (point, red(point));
        writeln!(obj, "v {x} {y} {z} {} 1 0", f64::from(red) / 255.0).unwrap();
        writeln!(ply, "{x} {y} {z} {red} 255 0").unwrap();
    }
    for (number, face) in brick.faces.iter().enumerate() {
        let (mut corners, mut indices, mut uvs) = (String::new(), String::new(), String::new());
        for (corner, &point) in face.iter().enumerate() {
            let [u, v] = uv(brick.points[point], number < 2);
            writeln!(obj, "vt {u} {}", 1.0 - v).unwrap();
            write!(corners, " {}/-{}", point + 1, 4 - corner).unwrap();
            write!(indices, " {point}").unwrap();
            write!(uvs, " {u} {}", 1.0 - v).unwrap();
        }
        let group = if number < 2 { "caps" } else { "walls" };
        writeln!(obj, "g {group}\nf{corners}").unwrap();
        writeln!(ply, "4{indices} 8{uvs}").unwrap();
    }

    let corners = brick.triangles().into_flattened();
    let points: Vec<DVec3> = corners.iter().map(|&at| brick.points[at]).collect();
    let uvs = (points.iter().enumerate()).map(|(corner, &point)| uv(point, corner < 12));
    let color = |&point: &DVec3| [if red(point) > 0 { HALF.into() } else { 0.0 }, 1.0, 0.0];
    let mut gltf = brick.gltf();
    let attributes = json!({
        "POSITION": gltf.add_vectors(&points),
        "TEXCOORD_0": gltf.add_floats("VEC2", &uvs.collect::<Vec<_>>()),
        "COLOR_0": gltf.add_floats("VEC3", &points.iter().map(color).collect::<Vec<_>>()),
    });
    *gltf.primitive() = json!({ "attributes": attributes });
    [
        ("painted.obj", obj.into()),
        ("painted.ply", ply.into()),
        ("painted.glb", gltf.glb()),
    ]
}

/// Every vertex has what its place on the brick gives it.
#[track_caller]
fn assert_painted(mesh: &Mesh) {
    assert_sound(mesh);
    let radius = dvec3(2.0, 1.0, 0.5).length();
    for (index, vertex) in mesh.vertices.iter().enumerate() {
        let point = dvec3(2.0, 1.0, 0.5) + radius * vertex.position.as_dvec3();
        let expected = uv(point, vertex.normal.z.abs() > 0.5).map(|part| part as f32);
        assert!(
            mesh.uvs[index].abs_diff_eq(expected.into(), 1e-5),
            "{point}"
        );
        let color = Vec4::new(HALF * point.z as f32, 1.0, 0.0, 1.0);
        assert!(mesh.colors[index].abs_diff_eq(color, 1e-4), "{point}");
    }
}

#[test]
fn each_format_gives_the_same_uvs_and_colours() {
    for (name, bytes) in painted_files() {
        let model = load(name, bytes);
        assert_brick(&model);
        assert_painted(&model.mesh);
    }
}

#[test]
fn draco_keeps_them() {
    assert_painted(&load("a.glb", include_bytes!("../data/painted-draco.glb")).mesh);
}

#[test]
fn text_gives_the_same_however_it_was_saved() {
    for (name, bytes) in &painted_files()[..2] {
        let text = String::from_utf8(bytes.clone()).unwrap();
        let windows = format!("\u{feff}{}", text.replace('\n', " \r\n\r\n"));
        assert_eq!(load(name, windows), load(name, &text));
    }
    let obj = String::from_utf8(painted_files()[0].1.clone()).unwrap();
    assert_painted(&load("a.obj", obj.to_uppercase()).mesh);
}

#[test]
fn they_follow_a_triangle_that_is_turned_over() {
    let mut mesh = load("a.obj", &painted_files()[0].1).mesh;
    mesh.triangles[3].swap(0, 1);
    assert_painted(&load("a.obj", exported("a.obj", &mesh)).mesh);
}

#[test]
fn they_come_back_from_an_export() {
    let mut mesh = load("a.obj", &painted_files()[0].1).mesh;
    for name in ["a.glb", "a.obj"] {
        let back = load(name, exported(name, &mesh)).mesh;
        assert_painted(&back);
        assert_eq!(parts(&back), [("caps", 4), ("walls", 8)]);
    }
    mesh.parts[0].name = "a\nf 1 2 3 # \"b\" \\".into();
    let back = |name| load(name, exported(name, &mesh)).mesh;
    assert_eq!(parts(&back("a.glb"))[0], (&*mesh.parts[0].name, 4));
    assert_eq!(parts(&back("a.obj"))[0], ("a_f 1 2 3 _ \"b\" _", 4));
}

#[test]
fn subdivision_interpolates_them_and_opens_no_seam() {
    let fine = load("a.obj", &painted_files()[0].1).mesh.subdivided();
    assert_painted(&fine);
    assert_eq!(open_edges(&fine), 0);
    let caps = &fine.parts[0].triangles;
    for (index, triangle) in (0..).zip(&fine.triangles) {
        let is_cap = fine.vertices[triangle[0] as usize].normal.z.abs() > 0.5;
        assert_eq!(caps.contains(&index), is_cap);
    }
}

#[test]
fn a_flat_face_is_not_cut_anew_across_a_bend_in_its_uvs_or_between_parts() {
    let square = "v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\n";
    let bent = format!("{square}vt 0 0\nvt 0.5 0\nvt 0 0\nvt 0.5 0\nf 1/1 2/2 3/3\nf 1/1 3/3 4/4");
    let fine = load("a.obj", bent).mesh.subdivided();
    for (places, uvs) in corners(&fine).zip(corner_uvs(&fine)) {
        let (place, uv) = (places.iter().sum::<Vec3>(), uvs.iter().sum::<Vec2>());
        assert!((uv.x - (place.x - place.y).abs() / 8f32.sqrt()).abs() < 1e-4);
    }
    let halves = format!("{square}o below\nf 1 2 3\no above\nf 1 3 4");
    let fine = load("a.obj", halves).mesh.subdivided();
    for (index, places) in (0..).zip(corners(&fine)) {
        let is_below = places.iter().all(|place| place.x >= place.y - 1e-6);
        assert_eq!(fine.parts[0].triangles.contains(&index), is_below);
    }
}

#[test]
fn both_sides_have_them() {
    let front = load("a.obj", &painted_files()[0].1).mesh;
    let both = front.two_sided();
    assert_painted(&both);
    let back = load("a.glb", exported("a.glb", &both)).mesh;
    assert_eq!(parts(&back), [("caps", 8), ("walls", 16)]);
}

#[test]
fn a_file_without_them_has_none() {
    for (name, bytes) in Shape::brick().files() {
        let mesh = load(name, bytes).mesh;
        assert!(mesh.uvs.is_empty() && mesh.colors.is_empty(), "{name}");
    }
}

#[test]
fn a_wrong_uv_or_colour_costs_only_itself() {
    let start = "v 0 0 0 1\nv 1 0 0 255 x\nv 0 1 0 188 nan -3\nvt nan 1\nvt 0.25\n";
    let mesh = load("a.obj", format!("{start}f 1/x 2/9 3/2")).mesh;
    assert_eq!(mesh.uvs, [Vec2::ZERO, Vec2::ZERO, vec2(0.25, 1.0)]);
    assert_eq!(mesh.colors[..2], [Vec4::ONE; 2]);
    assert!(mesh.colors[2].abs_diff_eq(Vec4::new(HALF, 1.0, 0.0, 1.0), 1e-5));

    let mut gltf = Shape::brick().gltf();
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.add_floats("VEC2", &[[0.5; 2]; 7]).into();
    gltf.primitive()["attributes"]["COLOR_0"] = gltf.add_floats("VEC2", &[[0.5; 2]; 8]).into();
    assert_eq!(gltf.model(), Shape::brick().gltf().model());
}

#[test]
fn a_ply_may_have_uvs_on_its_vertices_and_colours_on_its_faces() {
    let ply = "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n\
               property float z\nproperty float s\nproperty float t\nelement face 2\n\
               property list uchar int vertex_indices\nproperty uchar red\nproperty uchar green\n\
               property uchar blue\nproperty uchar alpha\nend_header\n\
               0 0 0 0 0\n1 0 0 1 0\n1 1 0 1 1\n0 1 0 0 1\n3 0 1 2 255 0 0 51\n3 0 2 3 0 0 255 255\n";
    let mesh = load("a.ply", ply).mesh;
    let colors = |triangle: usize| mesh.triangles[triangle].map(|at| mesh.colors[at as usize]);
    assert_eq!(colors(0), [Vec4::new(1.0, 0.0, 0.0, 0.2); 3]);
    assert_eq!(colors(1), [Vec4::new(0.0, 0.0, 1.0, 1.0); 3]);
    let lower = [Vec2::Y, Vec2::ONE, Vec2::X];
    assert_eq!(corner_uvs(&mesh).next(), Some(lower));
    assert_eq!(mesh.vertices.len(), 6);
}

#[test]
fn quantized_uvs_and_colours_get_their_values_back() {
    let mut gltf = Shape::brick().gltf();
    let view = gltf.add_view(&[100, 0, 200, 0].repeat(8));
    let uvs = json!({ "bufferView": view, "count": 8, "type": "VEC2", "componentType": 5123 });
    gltf.primitive()["attributes"]["TEXCOORD_0"] = gltf.push("accessors", uvs).into();
    let colors = gltf.add_bytes(&[[255, 51, 0, 255]; 8], true);
    gltf.primitive()["attributes"]["COLOR_0"] = colors.into();
    gltf.primitive()["material"] = 0.into();
    let transform = json!({ "offset": [0.5, 0.0], "scale": [0.0025, 0.0025] });
    let texture = json!({ "index": 0, "extensions": { "KHR_texture_transform": transform } });
    gltf.json["materials"] = json!([{ "normalTexture": texture }]);
    gltf.json["textures"] = json!([{}]);
    let mesh = gltf.model().mesh;
    assert_eq!(mesh.uvs[0], vec2(0.75, 0.5));
    assert_eq!(mesh.colors[0], Vec4::new(1.0, 0.2, 0.0, 1.0));
}

#[test]
fn parts_are_named_as_the_file_names_them() {
    let obj = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\no empty\no the lid\nusemtl tin\nf 1 2 3\n\
               o pot\nf 1 2 3\nusemtl clay\nf 1 2 3\nf 1 2 3\ng foot\nf 1 2 3\no the lid\n\
               usemtl tin\nf 1 2 3\n";
    let names = [
        "part", "the lid", "pot.tin", "pot.clay", "pot.foot", "the lid",
    ];
    let expected: Vec<_> = names.into_iter().zip([1, 1, 1, 2, 1, 1]).collect();
    assert_eq!(parts(&load("a.obj", obj).mesh), expected);

    let stl = load("a.stl", Shape::brick().text_stl().repeat(2)).mesh;
    assert_eq!(parts(&stl), [("a shape", 12), ("a shape.001", 12)]);

    let mut gltf = Shape::brick().gltf();
    gltf.json["meshes"][0]["name"] = "brick".into();
    gltf.json["nodes"] = json!([{ "mesh": 0, "name": "left" }, { "mesh": 0 }]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    assert_eq!(parts(&gltf.model().mesh), [("left", 12), ("brick", 12)]);
    assert_eq!(parts(&Shape::brick().model().mesh), []);
}

#[test]
fn the_placement_leads_back_to_the_files_own_coordinates() {
    let mut random = fastrand::Rng::with_seed(3);
    for _ in 0..20 {
        let size = 10f64.powf(random.f64() * 12.0 - 6.0);
        let offset = dvec3(random.f64(), -random.f64(), random.f64()) * size * 1e6;
        let shape = Shape::cylinder(5, 3.0).moved(|point| point * size + offset);
        let Model {
            mesh, placement, ..
        } = shape.model();
        for vertex in &mesh.vertices {
            let own = placement.centre + placement.radius * vertex.position.as_dvec3();
            assert!((shape.points.iter()).any(|point| point.distance(own) < size * 1e-6));
        }
    }
}
