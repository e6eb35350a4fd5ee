//! The marble, against pictures that were ray-marched in f64.

use std::path::Path;

use crate::support::*;

#[test]
fn it_matches_the_reference_pictures() {
    let references = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data/marble");
    for (name, options) in [
        ("default.png", ""),
        ("verde.png", "--preset verde --rotate 20,35,-60"),
    ] {
        let reference = Picture::open(references.join(name));
        let picture =
            Sandbox::new().render(&format!("--size 480x360 --msaa 1 --transparent {options}"));
        let difference = picture.difference(&reference);
        assert!(
            difference < 1.0,
            "{name} is off by a mean of {difference} levels"
        );

        let pairs = picture.0.pixels().zip(reference.0.pixels());
        let off_the_outline = pairs.filter(|(a, b)| a[3] != b[3]).count();
        assert!(off_the_outline < 200, "{name}: {off_the_outline} pixels");
    }
}

#[test]
fn each_stage_and_each_preset_has_a_picture_of_its_own() {
    let sandbox = Sandbox::new();
    let stages = ["albedo", "bands", "sine", "noise", "abs", "power"]
        .map(|stage| format!("--set stage={stage}"));
    let presets = ["verde", "nero", "calacatta"].map(|preset| format!("--preset {preset}"));
    let render =
        |options: &String| sandbox.render(&format!("--size 96x72 --transparent {options}"));
    let pictures: Vec<Picture> = stages.iter().chain(&presets).map(render).collect();
    Picture::assert_all_differ(&pictures, 2.0);
    assert!(render(&"--preset carrara".into()) == pictures[5]);
}

#[test]
fn a_colour_is_srgb_going_in_and_coming_out() {
    let unlit = "--size 64x48 --rotate 0,0,0 --set stage=albedo --set ambient=1 --set diffuse=0 --set specular=0";
    let picture = Sandbox::new().render(&format!("{unlit} --set base_color=#c86432"));
    picture.assert_at([32, 24], [200, 100, 50]);
    picture.assert_at([0, 0], [41, 43, 48]);
}

#[test]
fn msaa_softens_the_outline_and_leaves_no_dark_fringe() {
    let white =
        "--size 96x72 --transparent --set stage=albedo --set ambient=1 --set base_color=1,1,1";
    let is_partial = |[.., alpha]: [u8; 4]| (1..255).contains(&alpha);
    let sandbox = Sandbox::new();
    assert_eq!(
        sandbox
            .render(&format!("{white} --msaa 1"))
            .count(is_partial),
        0
    );

    let smooth = sandbox.render(white);
    assert!(smooth.count(is_partial) > 50);
    assert_eq!(smooth.count(|pixel| is_partial(pixel) && pixel[0] < 250), 0);
}

#[test]
fn the_embedded_copy_needs_no_compiler_and_gives_the_same_picture() {
    let installed = Sandbox::installed();
    assert!(installed.render("--size 96x72") == Sandbox::new().render("--size 96x72"));
    let report = installed
        .run("profile --frames 1 --size 16x16")
        .succeeded()
        .stdout;
    assert!(
        report.starts_with("<built-in>") && !report.contains("compile"),
        "{report}"
    );
}
