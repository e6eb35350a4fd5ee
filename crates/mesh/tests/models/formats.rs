//! OBJ, STL and PLY, as different programs write them.

use glam::{DVec3, Vec3};

use crate::measures::*;
use crate::support::*;

#[test]
fn every_format_gives_the_same_brick() {
    for (name, bytes) in Shape::brick().files() {
        let model = load(name, bytes);
        assert_brick(&model);
        assert_eq!(model.mesh.vertices.len(), 24, "{name}");
    }
}

#[test]
fn far_and_tiny_models_keep_their_shape() {
    let changes: [fn(DVec3) -> DVec3; 4] = [
        |at| at / 64.0 + 6e9,
        |at| at * 1e-30,
        |at| at * 1e-200,
        |at| at * 1e200,
    ];
    for change in changes {
        // The last two formats hold only f32.
        for (name, bytes) in &Shape::brick().moved(change).files()[..5] {
            assert_brick(&load(name, bytes));
        }
    }
}

#[test]
fn text_is_read_however_it_was_saved() {
    let utf16 = |text: &str| -> Vec<u8> {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    for (name, bytes) in &Shape::brick().files()[..3] {
        let text = str::from_utf8(bytes).unwrap();
        let latin1 = text
            .replace("a shape", "caf~")
            .bytes()
            .map(|b| if b == b'~' { 0xe9 } else { b })
            .collect();
        let variants: [Vec<u8>; 9] = [
            text.replace('\n', "\r\n").into(),
            text.replace('\n', "\r").into(),
            text.replace('\n', " \n\n").into(),
            text.replace(' ', "\t ").into(),
            text.replace(' ', "\u{a0}").into(),
            text.trim_end().into(),
            format!("\u{feff}{text}").into(),
            utf16(text),
            latin1,
        ];
        for variant in variants {
            assert_brick(&load(name, variant));
        }
    }
}

#[test]
fn obj_has_many_ways_to_write_a_face() {
    let text = "# from C:\\models\\\nmtllib absent.mtl\nf 1 2 3 # before its vertices\n\
                v 0 0 0 0.5 0.5 0.5\nv 1 0 0 1\nv 1 1 \\\n 0\nv 0 1 0#last\nv 900 900 900\n\
                vt 0 0\nvn 0 0 2\ng part\nusemtl red\ns off\nl 1 5\nf 1 2\n\
                f 1/1 3/1 4/1\nf 1//1 2//1 3//1\nf -5/1/-1 -3/1/-1 -2/1/-1\n";
    let mesh = load("a.obj", text).mesh;
    assert_eq!(mesh.triangles.len(), 4);
    // The vertex that no face uses has no say in the size.
    assert!(extents(&mesh).abs_diff_eq(Vec3::new(1.0, 1.0, 0.0) * 2f32.sqrt(), 1e-6));
    assert_near(area(&mesh, 1.0), 2.0);
}

#[test]
fn a_text_stl_may_hold_several_solids_in_any_case() {
    let second = Shape::brick()
        .moved(|at| at + 5.0)
        .text_stl()
        .to_uppercase();
    let model = load("a.stl", Shape::brick().text_stl() + &second);
    assert_eq!((model.mesh.triangles.len(), model.is_closed), (24, true));
}

#[test]
fn a_binary_stl_may_have_padding_or_no_count() {
    let mut bytes = Shape::brick().binary_stl();
    assert_brick(&load("a.stl", [&bytes[..], &[0; 70]].concat()));
    bytes[80] = 0;
    assert_brick(&load("a.stl", bytes));
}

#[test]
fn ply_has_strips_normals_and_remarks() {
    let text = "ply\nformat ascii 1.0\nMade by a scanner\nelement vertex 4\n\
                property float32 x\nproperty float32 y\nproperty float32 z\n\
                property float nx\nproperty float ny\nproperty float nz\n\
                element tristrips 1\nproperty list int int vertex_indices\nend_header\n\
                0 0 0 3 0 4\n1 0 0 3 0 4\n0 1 0 3 0 4\n1 1 0 3 0 4\n7 0 1 2 3 -1 0 1\n";
    let mesh = load("a.ply", text).mesh;
    assert_eq!(mesh.triangles.len(), 2);
    for vertex in mesh.vertices {
        assert_eq!(
            (vertex.normal, vertex.direction),
            (Vec3::new(0.6, 0.0, 0.8), Vec3::Z)
        );
    }
}

#[test]
fn a_binary_count_that_is_too_small_is_refused() {
    let mut stl = Shape::brick().binary_stl();
    stl[80] -= 1;
    assert_refused("a.stl", stl, "counts 11 triangles, but it holds 12");
    let mut ply = Shape::brick().binary_ply(false);
    let count = ply.windows(6).position(|text| text == b"face 6").unwrap() + 5;
    ply[count] = b'5';
    assert_refused("a.ply", ply, "more rows than the header counts");
}

#[test]
fn a_name_that_ends_in_a_backslash_and_padding_after_text_change_nothing() {
    assert_brick(&load(
        "a.obj",
        format!("g parts\\\n{}", Shape::brick().obj()),
    ));
    assert_brick(&load("a.stl", Shape::brick().text_stl() + "\0\0"));
}

#[test]
fn words_may_be_parted_by_any_white_space() {
    let ply = Shape::brick().text_ply();
    let (header, body) = ply.split_at(ply.find("255").unwrap());
    let stl = Shape::brick().text_stl();
    let spaces = [" ", "\n", "\r\n", "\t", "\r", " \n\n ", "\u{b}", "\u{c}"];
    let mut rng = fastrand::Rng::with_seed(3);
    for (name, start, text) in [("a.ply", header, body), ("a.stl", "", &stl)] {
        let words = || text.split_whitespace();
        for space in spaces {
            let parted = Vec::from_iter(words()).join(space);
            assert_brick(&load(name, format!("{start}{parted}")));
        }
        for _ in 0..300 {
            let parted: String = words()
                .flat_map(|word| [word, rng.choice(spaces).unwrap()])
                .collect();
            assert_brick(&load(name, format!("{start}{parted}")));
        }
    }
    assert_brick(&load("a.obj", Shape::brick().obj().replace(' ', "\u{b}")));
    let wrapped = load("a.ply", include_str!("../data/vertex-on-two-lines.ply"));
    assert_near(volume(&wrapped.mesh, 1.0), 1.0 / 6.0);
}

#[test]
fn a_solids_name_may_be_glued_on_or_hold_keywords() {
    let glued = load("a.stl", include_str!("../data/glued-end.stl"));
    assert_near(area(&glued.mesh, 1.0), 0.5);
    for name in ["part", " vertex loop of a solid facet", " end", ""] {
        assert_brick(&load(
            "a.stl",
            Shape::brick().text_stl().replace(" a shape", name),
        ));
    }
}

#[test]
fn a_ply_with_a_line_for_each_row_may_have_columns_that_its_header_leaves_out() {
    let text = Shape::brick()
        .text_ply()
        .replace(" 1 9\n", " 1 9 255 0 0\ncomment red\n");
    assert_brick(&load("a.ply", text));
}
