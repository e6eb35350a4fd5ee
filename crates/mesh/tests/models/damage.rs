//! Files that are wrong get an error that says how, and never a panic.

use glam::DVec3;
use vkmarble_mesh::{Mesh, write};

use crate::attributes::painted_files;
use crate::gltf::{MESHOPT_BRICK, draco_brick};
use crate::measures::assert_sound;
use crate::poses::posed_brick;
use crate::support::*;
use crate::tangents::assert_frames;

#[test]
fn a_file_that_is_cut_anywhere_is_refused() {
    // OBJ has no count and no end mark, so a cut between two faces cannot be told.
    for (name, bytes) in &Shape::brick().files()[1..] {
        let last_words = if name.starts_with("text") {
            " a shape\n".len()
        } else {
            0
        };
        for length in 0..bytes.len() - last_words {
            assert!(
                import(&[(name, &bytes[..length])]).is_err(),
                "{name} at {length}"
            );
        }
        let words = if *name == "text.ply" {
            "header"
        } else {
            "cut short"
        };
        assert_refused(name, &bytes[..bytes.len() - 15], words);
    }
    assert_refused(
        "a.obj",
        "v 0 0 0\nv 1 0",
        "line 2: it ends before its third coordinate",
    );
    assert_refused("a.obj", "v 0 0 0\nf 1 1", "line 2: the file is cut short");
    assert_refused("a.gltf", "{\"asset\": {", "JSON is cut short");
}

#[test]
fn a_coordinate_that_is_no_number_is_refused() {
    for value in [f64::NAN, f64::INFINITY] {
        let mut brick = Shape::brick();
        brick.points[2].y = value;
        for (name, bytes) in brick.files() {
            assert_refused(name, bytes, "NaN or infinite");
        }
    }
    assert_refused(
        "a.obj",
        "\nv 0 -1.#IND00 0",
        "line 2: a vertex has a coordinate that is NaN",
    );
    assert_refused(
        "a.obj",
        "v 0,5 0 0",
        "line 1: `0,5` is not a number: use a decimal point",
    );
}

#[test]
fn an_index_out_of_range_is_refused() {
    let start = "v 0 0 0\nv 1 0 0\nv 0 1 0\nvn 0 0 1\n";
    for (face, words) in [
        ("f 1 2 4", "line 5: vertex index 4 is out of range"),
        ("f 0 1 2", "line 5: vertex index 0 is out of range"),
        ("f 1 2 -4", "line 5: vertex index -4 is out of range"),
        ("f 1 2 3//2", "line 5: normal index 2 is out of range"),
        ("f 1 2 x", "line 5: `x` is not the index of a vertex"),
    ] {
        assert_refused("a.obj", format!("{start}{face}"), words);
    }
    let mut brick = Shape::brick();
    brick.faces[1][0] = 8;
    assert_refused(
        "a.ply",
        brick.text_ply(),
        "line 22: face 2 of 6: vertex index 8 is out of range",
    );
    assert_refused(
        "a.ply",
        brick.binary_ply(false),
        "face 2 of 6: vertex index 8 is out of range",
    );
}

#[test]
fn a_false_count_is_refused() {
    let mut stl = Shape::brick().binary_stl();
    stl[80..84].fill(0xff);
    assert_refused("a.stl", stl, "counts 4294967295 triangles, and it holds 12");
    let ply = Shape::brick().text_ply();
    assert_refused(
        "a.ply",
        ply.replace("face 6", "face 4000000000"),
        "count in its header is too large",
    );
    assert_refused(
        "a.ply",
        ply.replace("face 6", "face 5"),
        "more rows than the header counts",
    );
    assert_refused(
        "a.ply",
        ply.replace("face 6", "face many"),
        "line 9: `element face many`",
    );
}

#[test]
fn what_is_no_surface_is_refused() {
    let mut points = Shape::brick();
    points.faces.clear();
    assert_refused("a.obj", points.obj() + "l 1 2\n", "only points or lines");
    assert_refused("a.ply", points.text_ply(), "only points or lines");
    assert_refused("a.stl", points.text_stl(), "no triangles");
    assert_refused(
        "a.obj",
        Shape::brick().moved(|_| DVec3::ONE).obj(),
        "at one point",
    );
    assert_refused(
        "a.obj",
        Shape::cylinder(10_001, 1.0).obj(),
        "the limit is 10000",
    );
    assert_refused("a.fbx", "Kaydara", ".gltf, .glb, .obj, .stl, .ply");
    assert_refused("a.glb", "", "empty");
    assert_refused(
        "a.glb",
        "version https://git-lfs.github.com/spec/v1",
        "git lfs pull",
    );
}

/// Whatever loads can be judged, unwrapped, given tangents and written.
fn assert_bakes(mesh: &Mesh) {
    assert_sound(mesh);
    assert_frames(mesh);
    if mesh.uv_fault().is_some() {
        match mesh.unwrap(64) {
            Ok((split, uvs)) => assert_sound(&Mesh {
                uvs,
                ..mesh.split(&split)
            }),
            Err(error) => assert!(format!("{error:#}").contains("no area"), "{error:#}"),
        }
    }
    write::glb(&mut std::io::sink(), mesh).unwrap();
}

#[test]
fn a_mutated_file_gives_an_error_or_a_sound_mesh() {
    let mut random = fastrand::Rng::with_seed(5);
    let others = [
        ("draco.glb", draco_brick().glb()),
        ("posed.glb", posed_brick().glb()),
        ("meshopt.glb", MESHOPT_BRICK.into()),
    ];
    let plain = Shape::cylinder(6, 1.0).files().into_iter();
    for (name, original) in plain.chain(others).chain(painted_files()) {
        let mut refused = 0;
        for round in 0..1000 {
            let mut bytes = original.clone();
            for _ in 0..random.usize(1..4) {
                let at = random.usize(..bytes.len());
                bytes[at] = match random.u8(..3) {
                    0 => random.u8(..),
                    1 => random.u8(b'0'..=b'9'),
                    _ => original[random.usize(..original.len())],
                };
            }
            match import(&[(name, &bytes)]) {
                Ok(model) if round % 50 == 0 => assert_bakes(&model.mesh),
                Ok(model) => assert_sound(&model.mesh),
                Err(_) => refused += 1,
            }
        }
        assert!((1..1000).contains(&refused), "{name}: {refused} refused");
    }
}

#[test]
fn a_fault_in_text_is_named_with_its_line() {
    let (stl, ply) = (Shape::brick().text_stl(), Shape::brick().text_ply());
    for (from, to, words) in [
        ("endloop", "endlop", "line 7: `endlop` is not a word of STL"),
        (
            "vertex 0e0",
            "vertex\n\n zero",
            "line 4: `zero` is not a number",
        ),
        ("vertex 0e0", "vertex", "line 4: `vertex` is not a number"),
    ] {
        assert_refused("a.stl", stl.replacen(from, to, 1), words);
    }
    let short = ply.replacen("255 4.0", "255", 1);
    assert_refused(
        "a.ply",
        short,
        "line 14: vertex 2 of 8: the line has fewer numbers",
    );
    let wrapped = ply.replacen("255 4.0", "255\nfour", 1);
    assert_refused(
        "a.ply",
        wrapped,
        "line 15: vertex 2 of 8: `four` is not a number",
    );
}
