//! Written meshes, read back.

use serde_json::Value;
use vkmarble_mesh::{Mesh, write};

use crate::measures::*;
use crate::support::*;

pub fn exported(name: &str, mesh: &Mesh) -> Vec<u8> {
    let mut bytes = Vec::new();
    match name {
        "a.glb" => write::glb(&mut bytes, mesh).unwrap(),
        "a.obj" => write::obj(&mut bytes, mesh).unwrap(),
        _ => write::stl(&mut bytes, mesh).unwrap(),
    }
    bytes
}

pub fn json_of(glb: &[u8]) -> Value {
    let length = u32::from_le_bytes(glb[12..16].try_into().unwrap());
    serde_json::from_slice(&glb[20..][..length as usize]).unwrap()
}

#[test]
fn a_brick_comes_back_from_each_format() {
    let brick = Shape::brick().model().mesh;
    for name in ["a.glb", "a.obj", "a.stl"] {
        assert_brick(&load(name, exported(name, &brick)));
    }
}

#[test]
fn a_glb_is_never_metal() {
    let json = json_of(&exported("a.glb", &Shape::brick().model().mesh));
    assert_eq!(json["meshes"][0]["primitives"][0]["material"], 0);
    assert_eq!(
        json["materials"][0]["pbrMetallicRoughness"]["metallicFactor"],
        0.0
    );
}

#[test]
fn normals_are_written_and_not_left_to_the_reader() {
    let mut rounded = Shape::brick().model().mesh;
    rounded
        .vertices
        .iter_mut()
        .for_each(|vertex| vertex.normal = vertex.direction);
    for name in ["a.glb", "a.obj"] {
        let vertices = load(name, exported(name, &rounded)).mesh.vertices;
        assert_eq!(vertices.len(), 8);
        assert!(
            vertices
                .iter()
                .all(|vertex| vertex.normal.dot(vertex.direction) > 0.999)
        );
    }
}

#[test]
fn materials_are_named_and_share_their_points() {
    let mut brick = Shape::brick().model().mesh;
    for vertex in brick
        .vertices
        .iter_mut()
        .filter(|vertex| vertex.normal.y > 0.5)
    {
        vertex.material = 2.0;
    }
    let text = String::from_utf8(exported("a.obj", &brick)).unwrap();
    let count = |text: &str, start| text.lines().filter(|line| line.starts_with(start)).count();
    let (plain, top) = text.split_once("usemtl material_2").unwrap();
    assert_eq!(
        [
            count(plain, "v "),
            count(plain, "usemtl"),
            count(plain, "f "),
            count(top, "f ")
        ],
        [8, 1, 10, 2]
    );

    let glb = exported("a.glb", &brick);
    assert_brick(&load("a.glb", &glb));
    let json = json_of(&glb);
    let top = &json["meshes"][0]["primitives"][1];
    let item = |list: &str, index: &Value| &json[list][index.as_u64().unwrap() as usize];
    assert_eq!(item("materials", &top["material"])["name"], "material_2");
    assert_eq!(item("accessors", &top["indices"])["count"], 6);
}
