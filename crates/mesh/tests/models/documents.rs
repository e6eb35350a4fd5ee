//! Whole scenes written as GLB.

use std::borrow::Cow;

use glam::{DVec3, Quat, Vec3, Vec4};
use serde_json::{Value, json};
use vkmarble_mesh::write::gltf::{AlphaMode, Document, Material, Node, Shape, Wrap};
use vkmarble_mesh::{Mesh, Model};

use crate::attributes::painted_files;
use crate::exports::json_of;
use crate::measures::*;
use crate::support::load;

/// The painted brick, which has two parts, placed once.
fn document() -> Document<'static> {
    let mesh = load("a.obj", &painted_files()[0].1).mesh;
    Document {
        materials: vec![Material::default()],
        meshes: vec![Shape {
            mesh: Cow::Owned(mesh),
            tangents: None,
            material: 0,
        }],
        nodes: vec![Node {
            shape: Some(0),
            ..Node::default()
        }],
    }
}

fn written(document: &Document) -> Vec<u8> {
    let mut bytes = Vec::new();
    document.write(&mut bytes).unwrap();
    assert_eq!(bytes[8..12], (bytes.len() as u32).to_le_bytes());
    bytes
}

/// The bytes of the buffer view that an accessor or an image names.
fn contents<'a>(glb: &'a [u8], user: &Value) -> &'a [u8] {
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    let view = &json_of(glb)["bufferViews"][number(&user["bufferView"])];
    let start = 28 + u32::from_le_bytes(glb[12..16].try_into().unwrap()) as usize;
    assert_eq!(number(&view["byteOffset"]) % 4, 0);
    &glb[start + number(&view["byteOffset"])..][..number(&view["byteLength"])]
}

#[test]
fn nodes_place_a_shape_through_their_parents() {
    let mut document = document();
    let parent = Node {
        translation: DVec3::new(1e6, 0.0, 0.0),
        rotation: Quat::from_rotation_y(std::f32::consts::FRAC_PI_2) * 3.0,
        ..Node::default()
    };
    let child = Node {
        translation: DVec3::Z,
        scale: DVec3::splat(5.0),
        parent: Some(0),
        ..document.nodes[0].clone()
    };
    document.nodes = vec![parent, child];
    let Model {
        mesh, placement, ..
    } = load("a.glb", written(&document));
    assert!((placement.centre).abs_diff_eq(DVec3::new(1e6 + 1.0, 0.0, 0.0), 1e-5));
    assert_near(placement.radius, 5.0);
    assert_near(f64::from(extents(&mesh).z / extents(&mesh).x), 4.0);
    assert_eq!(parts(&mesh), [("caps", 4), ("walls", 8)]);
}

#[test]
fn nodes_that_share_a_shape_share_its_data() {
    let mut document = document();
    document.nodes = vec![document.nodes[0].clone(); 20_000];
    let json = json_of(&written(&document));
    let count = |list: &Value| list.as_array().unwrap().len();
    assert_eq!(count(&json["nodes"]), 20_000);
    assert_eq!(count(&json["meshes"]), 1);
    assert_eq!(count(&json["meshes"][0]["primitives"]), 2);
}

#[test]
fn a_material_has_its_maps_and_extensions() {
    let mut document = document();
    let maps = ["color", "normal", "orm", "glowing"];
    let [base_color_map, normal_map, orm_map, emission_map] = maps.map(|it| Some(it.into()));
    document.materials[0] = Material {
        base_color: Vec4::new(2.0, f32::NAN, 0.5, 1.0),
        emission: Vec3::new(4.0, 2.0, 0.0),
        clear_coat: 0.5,
        base_color_map,
        normal_map,
        orm_map,
        emission_map,
        wrap: Wrap::Clamp,
        alpha_mode: AlphaMode::Blend,
        double_sided: true,
        ..Material::default()
    };
    let glb = written(&document);
    let json = json_of(&glb);
    let (material, layer) = (
        &json["materials"][0],
        &json["materials"][0]["pbrMetallicRoughness"],
    );
    for (slot, map) in [
        (&layer["baseColorTexture"], "color"),
        (&material["normalTexture"], "normal"),
        (&layer["metallicRoughnessTexture"], "orm"),
        (&material["occlusionTexture"], "orm"),
        (&material["emissiveTexture"], "glowing"),
    ] {
        let item = |list: &str, index: &Value| &json[list][index.as_u64().unwrap() as usize];
        let texture = item("textures", &slot["index"]);
        assert_eq!(
            contents(&glb, item("images", &texture["source"])),
            map.as_bytes()
        );
        assert_eq!(item("samplers", &texture["sampler"])["wrapS"], 33071);
    }
    assert_eq!(layer["baseColorFactor"], json!([1.0, 0.0, 0.5, 1.0]));
    assert_eq!(material["emissiveFactor"], json!([1.0, 0.5, 0.0]));
    let used = ["KHR_materials_clearcoat", "KHR_materials_emissive_strength"];
    assert_eq!(json["extensionsUsed"], json!(used));
    assert_eq!(material["extensions"][used[1]]["emissiveStrength"], 4.0);
    assert!(material["alphaMode"] == "BLEND" && material["doubleSided"] == true);

    document.materials[0].unlit = true;
    let used = &json_of(&written(&document))["extensionsUsed"];
    assert_eq!(*used, json!(["KHR_materials_unlit"]));
}

#[test]
fn normals_and_tangents_are_made_unit_vectors() {
    let mut document = document();
    let shape = &mut document.meshes[0];
    shape.tangents = Some(vec![Vec4::NAN; shape.mesh.vertices.len()]);
    for (vertex, length) in (shape.mesh.to_mut().vertices.iter_mut()).zip([0.0, 3.0, f32::NAN]) {
        vertex.normal *= length;
    }
    let glb = written(&document);
    let json = json_of(&glb);
    for (name, width) in [("NORMAL", 12), ("TANGENT", 16)] {
        let accessor = &json["meshes"][0]["primitives"][0]["attributes"][name];
        let accessor = &json["accessors"][accessor.as_u64().unwrap() as usize];
        for item in contents(&glb, accessor).chunks(width) {
            let vector = [0, 1, 2].map(|axis| f32::from_le_bytes(item.as_chunks().0[axis]));
            assert!(Vec3::from(vector).is_normalized());
        }
    }
}

#[test]
fn nothing_empty_is_written() {
    let mut document = document();
    document.meshes[0].mesh = Cow::Owned(Mesh::default());
    for document in [document, Document::default()] {
        let text = json_of(&written(&document)).to_string();
        for word in ["[]", "null", "mesh", "buffer"] {
            assert!(!text.contains(word), "{text}");
        }
    }
}

#[test]
fn a_wrong_or_too_large_document_is_refused_before_anything_is_written() {
    let assert_refused = |words: &str, change: fn(&mut Document)| {
        let (mut document, mut bytes) = (document(), Vec::new());
        change(&mut document);
        let message = format!("{:#}", document.write(&mut bytes).unwrap_err());
        assert!(message.contains(words) && bytes.is_empty(), "{message}");
    };
    assert_refused("node 0: its parent", |it| it.nodes[0].parent = Some(0));
    assert_refused("node 0: its mesh", |it| it.nodes[0].shape = Some(1));
    assert_refused("too large", |it| it.nodes[0].scale.x = 1e300);
    assert_refused("mesh 0: it has no material", |it| it.materials.clear());
    assert_refused("one for each", |it| {
        it.meshes[0].tangents = Some(vec![Vec4::X])
    });
    assert_refused("NaN", |it| it.meshes[0].mesh.to_mut().uvs[0].x = f32::NAN);
    assert_refused("no UVs", |it| {
        it.materials[0].orm_map = Some(vec![1]);
        it.meshes[0].mesh.to_mut().uvs.clear();
    });
    // Zeros that nobody reads take no memory.
    assert_refused("less than 4 GiB", |it| {
        let heavy = |_| Material {
            orm_map: Some(vec![0; 1 << 28]),
            ..Material::default()
        };
        it.materials = (0..16).map(heavy).collect();
    });
}
