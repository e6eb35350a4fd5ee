//! The parts of glTF that bear on geometry.

use glam::{DVec3, Vec3, dvec3};
use serde_json::json;

use crate::measures::*;
use crate::support::*;

fn cube() -> Shape {
    Shape::brick().moved(|at| at / dvec3(4.0, 2.0, 1.0))
}

fn square() -> Shape {
    Shape {
        points: vec![DVec3::ZERO, DVec3::X, DVec3::X + DVec3::Y, DVec3::Y],
        faces: vec![vec![0, 1, 2, 3]],
    }
}

pub fn draco_brick() -> Gltf {
    let mut gltf = Shape::brick().gltf();
    let view = gltf.add_view(include_bytes!("../data/brick.drc"));
    for accessor in gltf.json["accessors"].as_array_mut().unwrap() {
        accessor.as_object_mut().unwrap().remove("bufferView");
    }
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf.primitive()["extensions"] = json!({
        "KHR_draco_mesh_compression": { "bufferView": view, "attributes": { "POSITION": 0 } },
    });
    gltf
}

pub const MESHOPT_BRICK: &[u8] = include_bytes!("../data/brick-meshopt.glb");

#[test]
fn compressed_and_quantized_geometry_loads() {
    assert_brick(&draco_brick().model());
    assert_brick(&load("a.glb", MESHOPT_BRICK));
}

#[test]
fn an_accessor_may_be_interleaved_but_not_reach_past_its_view() {
    let (brick, mut gltf) = (Shape::brick(), Shape::brick().gltf());
    let spaced = brick.points.iter().flat_map(|&point| [point * 9.0, point]);
    let view = gltf.add_view(&floats(&spaced.collect::<Vec<_>>()));
    gltf.json["bufferViews"][view]["byteStride"] = 24.into();
    gltf.json["accessors"][0]["bufferView"] = view.into();
    gltf.json["accessors"][0]["byteOffset"] = 12.into();
    gltf.add_view(&[0; 64]);
    assert_eq!(gltf.model(), brick.gltf().model());
    gltf.json["accessors"][0]["byteOffset"] = 16.into();
    assert_refused("a.glb", gltf.glb(), "accessor");
}

#[test]
fn a_glb_may_lack_padding_or_have_bytes_after_its_end() {
    let mut gltf = Shape::brick().gltf();
    assert_brick(&load("a.glb", [gltf.glb(), vec![0; 5]].concat()));
    gltf.buffer.push(0);
    gltf.json["buffers"][0]["byteLength"] = gltf.buffer.len().into();
    assert_brick(&gltf.model());
}

#[test]
fn buffers_are_read_from_beside_the_model_and_textures_are_not() {
    let mut gltf = Shape::brick().gltf();
    gltf.json["buffers"][0]["uri"] = json!("data/my%20brick.bin");
    gltf.json["images"] = json!([{ "uri": "absent.png" }]);
    gltf.json["extensionsRequired"] = json!(["KHR_texture_basisu", "KHR_materials_unlit"]);
    let text = format!("\u{feff}{}", gltf.json);
    let files = [
        ("in/a.gltf", text.as_bytes()),
        ("in/data/my brick.bin", &gltf.buffer),
    ];
    assert_brick(&import(&files).unwrap());
    assert_refused("a.gltf", text, "cannot read its buffer `data/my brick.bin`");
}

#[test]
fn nested_transforms_of_the_default_scene_apply() {
    let mut gltf = cube().gltf();
    gltf.json["scene"] = json!(1);
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "nodes": [1] }]);
    gltf.json["nodes"] = json!([
        { "mesh": 0 },
        { "children": [2], "matrix": [4, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 5e9, 0, 0, 1] },
        { "mesh": 0, "scale": [2, 1, 1], "rotation": [0, 0, 0.5f64.sqrt(), 0.5f64.sqrt()] },
    ]);
    assert_brick(&gltf.model());
}

#[test]
fn a_mirrored_copy_faces_outward_beside_a_plain_one() {
    let mut gltf = cube().gltf();
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.json["nodes"] =
        json!([{ "mesh": 0 }, { "mesh": 0, "scale": [-1, 1, 1], "translation": [3, 0, 0] }]);
    let model = gltf.model();
    assert!(model.is_closed);
    assert_near(volume(&model.mesh, 3.0), 2.0);
}

#[test]
fn normals_follow_a_stretching_and_mirroring_transform() {
    let mut gltf = square().gltf();
    gltf.primitive()["attributes"]["NORMAL"] = gltf.add_vectors(&[dvec3(1.0, 0.0, 1.0); 4]).into();
    gltf.json["nodes"][0]["scale"] = json!([-4, 1, 3]);
    for vertex in gltf.model().mesh.vertices {
        assert!(
            vertex.normal.abs_diff_eq(Vec3::new(-0.6, 0.0, 0.8), 1e-6),
            "{vertex:?}"
        );
        assert_eq!(vertex.direction, Vec3::Z);
    }
}

#[test]
fn strips_and_fans_are_cut_and_lines_are_left_out() {
    for (mode, order) in [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])] {
        let mut gltf = square().gltf();
        let (attributes, indices) = (json!({ "POSITION": 0 }), gltf.add_indices(&order));
        gltf.json["meshes"][0]["primitives"] = json!([
            { "attributes": attributes, "mode": 1 },
            { "attributes": attributes, "mode": mode, "indices": indices },
        ]);
        let mesh = gltf.model().mesh;
        assert_near(area(&mesh, 1.0), 1.0);
        assert_eq!(mesh.vertices.len(), 4);
        assert!(mesh.vertices.iter().all(|vertex| vertex.normal == Vec3::Z));
    }
}

#[test]
fn a_sparse_accessor_replaces_some_positions() {
    let mut dented = Shape::brick();
    let corner = std::mem::replace(&mut dented.points[6], DVec3::splat(0.5));
    let mut gltf = dented.gltf();
    let (indices, values) = (gltf.add_view(&[6]), gltf.add_view(&floats(&[corner])));
    gltf.json["accessors"][0]["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": indices, "componentType": 5121 },
        "values": { "bufferView": values },
    });
    assert_brick(&gltf.model());
}

#[test]
fn instances_are_placed_and_hidden_nodes_are_not() {
    let mut gltf = cube().gltf();
    let places = gltf.add_vectors(&[0.0, 2.0, 4.0].map(|x| DVec3::X * x));
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.json["nodes"] = json!([
        { "mesh": 0, "extensions": { "EXT_mesh_gpu_instancing": { "attributes": { "TRANSLATION": places } } } },
        { "mesh": 0, "extensions": { "KHR_node_visibility": { "visible": false } } },
    ]);
    assert_near(volume(&gltf.model().mesh, 5.0), 3.0);
}

#[test]
fn a_deep_chain_of_nodes_needs_no_stack() {
    let mut gltf = Shape::brick().gltf();
    let chain = (1..50_000).map(|child| json!({ "children": [child] }));
    gltf.json["nodes"] = chain.chain([json!({ "mesh": 0 })]).collect();
    assert_brick(&gltf.model());
}

#[test]
fn each_fault_is_named() {
    let faults = [
        (
            "/nodes",
            json!([{ "children": [1] }, { "children": [0] }]),
            "form a cycle",
        ),
        (
            "/nodes",
            json!([{ "mesh": 0, "children": [0] }]),
            "form a cycle",
        ),
        (
            "/nodes",
            json!([{ "children": [1, 2] }, { "children": [2] }, {}]),
            "node 2 has two parents",
        ),
        (
            "/nodes",
            json!([{ "children": [7] }]),
            "node index 7 is out of range",
        ),
        (
            "/nodes",
            json!([{ "mesh": 3 }]),
            "node 0: mesh index 3 is out of range",
        ),
        (
            "/nodes",
            json!([{ "mesh": 0, "scale": [1, 1] }]),
            "its scale is not 3 numbers",
        ),
        (
            "/accessors/0/count",
            json!(7),
            "vertex index 7 is out of range",
        ),
        (
            "/accessors/0/count",
            json!(4_000_000_000u64),
            "accessor 0: accessor range is out of bounds",
        ),
        (
            "/accessors/1/count",
            json!(4_000_000_000u64),
            "limit of 20000000 triangles",
        ),
        (
            "/accessors/0/type",
            json!("VEC2"),
            "each item must have 3 numbers",
        ),
        (
            "/meshes/0/primitives/0",
            json!({ "attributes": { "POSITION": 0 }, "mode": 0 }),
            "only points or lines",
        ),
        ("/meshes", json!({ "by name": {} }), "glTF 1.0"),
    ];
    for (place, value, words) in faults {
        let mut gltf = Shape::brick().gltf();
        *gltf.json.pointer_mut(place).unwrap() = value;
        assert_refused("a.glb", gltf.glb(), words);
    }
    let mut gltf = Shape::brick().gltf();
    gltf.json["extensionsRequired"] = json!(["ACME_voxels"]);
    assert_refused("a.glb", gltf.glb(), "requires the extension `ACME_voxels`");
}
