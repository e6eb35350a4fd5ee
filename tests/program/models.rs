//! Models in the commands and in the window. What each format can hold is tested in `crates/mesh`.

use crate::support::{Sandbox, Window};
use crate::wobble::PRISM;

const SMALL: &str = "--size 160x120";

const SQUARE_PLY: &str = "ply\nformat ascii 1.0\nelement vertex 4\n\
    property float x\nproperty float y\nproperty float z\n\
    element face 1\nproperty list uchar int vertex_indices\nend_header\n\
    0 0 0\n1 0 0\n1 1 0\n0 1 0\n4 0 1 2 3\n";

const TRIANGLE_GLTF: &str = r#"{
    "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }],
    "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 } }] }],
    "accessors": [{ "bufferView": 0, "count": 3, "type": "VEC3", "componentType": 5126 }],
    "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
    "buffers": [{ "uri": "corners.bin", "byteLength": 36 }]
}"#;

fn corners(top: f32) -> Vec<u8> {
    [0.0, 0.0, 0.0, 1.0, 0.0, 0.0, top, 1.0, 0.0]
        .map(f32::to_le_bytes)
        .concat()
}

#[test]
fn an_exported_model_draws_as_the_original_does() {
    let sandbox = Sandbox::new();
    sandbox.write("prism.obj", PRISM);
    let original = sandbox.render(&format!("{SMALL} --mesh prism.obj"));
    assert!(original.difference(&sandbox.render(SMALL)) > 5.0);
    for name in ["out.glb", "out.obj", "out.STL"] {
        sandbox.validate(&format!("export marble body --mesh prism.obj -o {name}"));
        assert!(
            sandbox
                .render(&format!("{SMALL} --mesh {name}"))
                .difference(&original)
                < 0.1,
            "{name}"
        );
    }
    // The eight triangles that were loaded, though wobble draws thousands.
    sandbox.validate("export wobble body --mesh prism.obj -o out.stl");
    assert_eq!(sandbox.read("out.stl").len(), 84 + 8 * 50);
}

#[test]
fn a_scene_names_a_model_from_its_own_folder() {
    let sandbox = Sandbox::new();
    sandbox.run("new w --from wobble").succeeded();
    sandbox.edit(
        "w/scene.toml",
        "sphere = { divisions = 64 }",
        "file = \"models/a.gltf\"",
    );
    sandbox.write("w/models/a.gltf", TRIANGLE_GLTF);
    sandbox.write("w/models/corners.bin", corners(0.5));
    let named = sandbox.render(&format!("w {SMALL}"));
    assert!(named == sandbox.render(&format!("wobble {SMALL} --mesh w/models/a.gltf")));
    assert_ne!(named.middle(), named.at(0, 0));
}

#[test]
fn a_sheet_is_lit_alike_from_both_sides() {
    let sandbox = Sandbox::new();
    sandbox.write("square.ply", SQUARE_PLY);
    for scene in ["marble --set stage=albedo", "wobble --set strength=0"] {
        let [front, back] = [0, 180].map(|turn| {
            sandbox.render(&format!(
                "{scene} {SMALL} --mesh square.ply --rotate 0,{turn},0"
            ))
        });
        assert!(front.middle().iter().any(|&level| level > 120), "{scene}");
        let pairs = front.middle().into_iter().zip(back.middle());
        assert!(
            pairs.into_iter().all(|(a, b)| a.abs_diff(b) < 12),
            "{scene}"
        );
    }
}

#[test]
fn a_wrong_model_is_named_with_its_fault() {
    let sandbox = Sandbox::new();
    sandbox.write("corners.bin", corners(0.5));
    let cycle = TRIANGLE_GLTF.replace(r#""mesh": 0"#, r#""children": [0]"#);
    let huge = SQUARE_PLY.replace("face 1", "face 4000000000");
    for (name, contents, cause) in [
        (
            "cut.stl",
            "solid a\nfacet normal 0 0 1\nouter loop\n",
            "line 3: the file is cut short",
        ),
        (
            "index.obj",
            "v 0 0 0\nv 1 0 0\nf 1 2 3\n",
            "line 3: vertex index 3 is out of range",
        ),
        (
            "nan.obj",
            "v 0 nan 0\n",
            "line 1: a vertex has a coordinate that is NaN",
        ),
        ("count.ply", &huge, "the count in its header is too large"),
        ("cycle.gltf", &cycle, "its nodes form a cycle"),
    ] {
        sandbox.write(name, contents);
        sandbox
            .run(&format!("render wobble --mesh {name} -o a.png"))
            .failed(1, cause)
            .said(name);
    }
}

#[test]
fn the_window_follows_a_model_and_keeps_it_through_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write("a.gltf", TRIANGLE_GLTF);
    let [first, second] = [0.0, 1.0].map(|top| {
        sandbox.write("corners.bin", corners(top));
        sandbox.render(&format!("{SMALL} --mesh a.gltf --rotate 0,0,0"))
    });
    let mut window = Window::open(
        &sandbox,
        &format!("{SMALL} --mesh a.gltf --rotate 0,0,0 --no-overlay"),
    );
    window.shows(&second);

    sandbox.write("corners.bin", corners(f32::NAN));
    assert!(window.program.hear("NaN").contains("a.gltf"));
    // A message may cover the top of the picture.
    let kept = window.settled();
    assert!((0..160).all(|x| kept.at(x, 80) == second.at(x, 80)));

    sandbox.write("corners.bin", corners(0.0));
    window.shows(&first);
    window.quit();
}
