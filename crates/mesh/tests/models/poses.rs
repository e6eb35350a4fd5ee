//! A glTF's skins and morph targets.

use fastrand::Rng;
use glam::{DAffine3, DMat4, DQuat, DVec3, Vec3, dvec3};
use serde_json::json;
use vkmarble_mesh::Model;

use crate::gltf::draco_brick;
use crate::measures::*;
use crate::support::*;

/// The same triangles, in the same order.
#[track_caller]
fn assert_same(found: &Model, expected: &Shape) {
    let expected = expected.gltf().model();
    assert_eq!(found.mesh.triangles.len(), expected.mesh.triangles.len());
    for (found, expected) in corners(&found.mesh).zip(corners(&expected.mesh)) {
        let is_near = |corner: usize| found[corner].abs_diff_eq(expected[corner], 1e-4);
        assert!((0..3).all(is_near), "{found:?} is not {expected:?}");
    }
}

fn vector(rng: &mut Rng) -> DVec3 {
    dvec3(rng.f64(), rng.f64(), rng.f64()) - 0.5
}

#[test]
fn an_arm_is_bent_by_its_joint_or_by_its_morph_target() {
    for (text, size) in [
        (
            include_str!("../data/bent-arm.gltf"),
            Vec3::new(1.1, 1.2, 0.2),
        ),
        (include_str!("../data/morph.gltf"), Vec3::new(2.2, 2.1, 0.2)),
    ] {
        let found = extents(&load("a.gltf", text).mesh).normalize();
        assert!(found.abs_diff_eq(size.normalize(), 1e-4), "{found}");
    }
}

#[test]
fn a_morphed_vertex_follows_eight_joints_and_not_its_own_node() {
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let mut shape = Shape::cylinder(5, 2.0);
        let (mut gltf, count) = (shape.gltf(), shape.points.len());
        let offsets: Vec<_> = (0..count).map(|_| vector(rng)).collect();
        gltf.primitive()["targets"] = json!([{ "POSITION": gltf.add_vectors(&offsets) }]);
        gltf.json["nodes"][0] =
            json!({ "mesh": 0, "skin": 0, "scale": [1, 9, 1], "weights": [0.5] });

        // A chain of joints, which may be hidden or outside the scene.
        let (mut world, mut joints, mut unbindings) = (DAffine3::IDENTITY, Vec::new(), Vec::new());
        for node in 1..=8 {
            let (rotation, translation) = (DQuat::from_scaled_axis(0.4 * vector(rng)), vector(rng));
            let children = Vec::from_iter((node < 8).then_some(node + 1));
            gltf.push("nodes", json!({
                "rotation": rotation.to_array(), "translation": translation.to_array(), "children": children,
                "extensions": { "KHR_node_visibility": { "visible": rng.bool() } },
            }));
            world *= DAffine3::from_rotation_translation(rotation, translation);
            let unbinding = DAffine3::from_translation(vector(rng));
            joints.push(world * unbinding);
            unbindings.push(DMat4::from(unbinding).to_cols_array());
        }
        if rng.bool() {
            gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
        }
        let matrices = gltf.add_floats("MAT4", &unbindings);
        gltf.json["skins"] =
            json!([{ "joints": Vec::from_iter(1..=8), "inverseBindMatrices": matrices }]);

        let mut sums = vec![(DVec3::ZERO, 0.0); count];
        for set in 0..2 {
            let indices: Vec<_> = (0..count).map(|_| [(); 4].map(|_| rng.u8(..8))).collect();
            let weights: Vec<_> = (0..count).map(|_| [(); 4].map(|_| rng.u8(..64))).collect();
            gltf.primitive()["attributes"][format!("JOINTS_{set}")] =
                gltf.add_bytes(&indices, false).into();
            gltf.primitive()["attributes"][format!("WEIGHTS_{set}")] =
                gltf.add_bytes(&weights, true).into();
            for (vertex, (sum, total)) in sums.iter_mut().enumerate() {
                let morphed = shape.points[vertex] + 0.5 * offsets[vertex];
                for slot in 0..4 {
                    let weight = f64::from(weights[vertex][slot]);
                    *sum += weight
                        * joints[usize::from(indices[vertex][slot])].transform_point3(morphed);
                    *total += weight;
                }
            }
        }
        shape.points = sums.into_iter().map(|(sum, total)| sum / total).collect();
        assert_same(&gltf.model(), &shape);
    }
}

/// Binds every vertex to one joint.
fn bind(gltf: &mut Gltf, joint: serde_json::Value) {
    let count = gltf.json["accessors"][0]["count"].as_u64().unwrap() as usize;
    gltf.primitive()["attributes"]["JOINTS_0"] =
        gltf.add_bytes(&vec![[0, 99, 0, 0]; count], false).into();
    gltf.primitive()["attributes"]["WEIGHTS_0"] = gltf
        .add_floats("VEC4", &vec![[1.0, 0.0, 0.0, 0.0]; count])
        .into();
    gltf.json["nodes"] = json!([{ "mesh": 0, "skin": 0 }, joint]);
    gltf.json["skins"] = json!([{ "joints": [1] }]);
}

#[test]
fn normals_are_morphed_and_then_follow_a_mirroring_joint() {
    let points = vec![DVec3::ZERO, DVec3::X, DVec3::Y];
    let mut gltf = Shape {
        points,
        faces: vec![vec![0, 1, 2]],
    }
    .gltf();
    gltf.primitive()["attributes"]["NORMAL"] = gltf.add_vectors(&[DVec3::Z; 3]).into();
    gltf.primitive()["targets"] = json!([{ "NORMAL": gltf.add_vectors(&[DVec3::X; 3]) }]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    bind(&mut gltf, json!({ "scale": [-4, 1, 3] }));
    for vertex in gltf.model().mesh.vertices {
        assert!(
            vertex.normal.abs_diff_eq(Vec3::new(-0.6, 0.0, 0.8), 1e-6),
            "{vertex:?}"
        );
        assert!(vertex.direction.z > 0.999);
    }
}

#[test]
fn a_compressed_mesh_is_skinned_too() {
    let mut gltf = draco_brick();
    bind(&mut gltf, json!({ "scale": [1, 2, 4] }));
    let found = extents(&gltf.model().mesh).normalize();
    assert!(found.abs_diff_eq(Vec3::ONE.normalize(), 1e-3), "{found}");
}

#[test]
fn each_node_has_its_own_weights_or_else_its_meshs() {
    let brick = Shape::brick();
    let mut gltf = brick.gltf();
    let wide = gltf.add_vectors(&brick.clone().moved(|at| at * DVec3::X).points);
    let zeros = json!({ "count": 8, "type": "VEC3", "componentType": 5126 });
    let mut sparse = zeros.clone();
    sparse["sparse"] = json!({
        "count": 1,
        "indices": { "bufferView": gltf.add_view(&[6]), "componentType": 5121 },
        "values": { "bufferView": gltf.add_view(&floats(&[DVec3::Z])) },
    });
    let targets = [
        wide,
        gltf.push("accessors", sparse),
        gltf.push("accessors", zeros),
    ];
    gltf.primitive()["targets"] = targets
        .map(|accessor| json!({ "POSITION": accessor }))
        .into();
    gltf.json["meshes"][0]["weights"] = json!([1, 0, 1]);
    gltf.json["scenes"][0]["nodes"] = json!([0, 1]);
    gltf.json["nodes"] =
        json!([{ "mesh": 0 }, { "mesh": 0, "weights": [-0.5, 2, 0], "translation": [0, 5, 0] }]);

    let mut both = brick.clone().moved(|at| at * dvec3(2.0, 1.0, 1.0));
    let mut second = brick.moved(|at| at * dvec3(0.5, 1.0, 1.0) + 5.0 * DVec3::Y);
    second.points[6].z += 2.0;
    both.points.extend(second.points);
    let renumbered = |face: &Vec<usize>| face.iter().map(|point| point + 8).collect();
    both.faces.extend(second.faces.iter().map(renumbered));
    assert_same(&gltf.model(), &both);
}

pub fn posed_brick() -> Gltf {
    let mut gltf = Shape::brick().gltf();
    bind(&mut gltf, json!({}));
    gltf.primitive()["targets"] = json!([{ "POSITION": gltf.add_vectors(&[DVec3::X; 8]) }]);
    gltf.json["meshes"][0]["weights"] = json!([1]);
    gltf
}

#[test]
fn each_fault_of_a_pose_is_named() {
    assert_brick(&posed_brick().model());
    for (place, value, words) in [
        (
            "/skins/0/joints",
            json!([]),
            "joint index 0 is out of range",
        ),
        (
            "/accessors/2/count",
            json!(7),
            "JOINTS_0 does not have an item for each vertex",
        ),
        (
            "/accessors/4/count",
            json!(7),
            "morph target 0 does not have a POSITION for each",
        ),
        ("/meshes/0/weights", json!(["1"]), "weights are not numbers"),
    ] {
        let mut gltf = posed_brick();
        *gltf.json.pointer_mut(place).unwrap() = value;
        assert_refused("a.glb", gltf.glb(), words);
    }
}

#[test]
fn a_pose_with_too_many_values_is_refused() {
    let mut shape = Shape::brick();
    shape.points.resize(50_000, DVec3::ZERO);
    let mut gltf = shape.gltf();
    gltf.primitive()["targets"] = vec![json!({ "POSITION": 0 }); 4001].into();
    gltf.json["meshes"][0]["weights"] = vec![1; 4001].into();
    assert_refused("a.glb", gltf.glb(), "limit of 200000000 values");
}
