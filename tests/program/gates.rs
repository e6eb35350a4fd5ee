//! What a user's CI asks: `render --expect`, `profile --fail-above` and `check` of many files.

use serde_json::{Value, json};

use crate::support::*;

#[test]
fn a_picture_must_be_near_its_golden_one_overall_and_in_each_patch() {
    let sandbox = Sandbox::painting(&paint(
        "uniform float lift; uniform float spot;",
        "vec3(100.0 + lift, 100.0, 100.0 + spot * float(length(gl_FragCoord.xy - 40.0) < 5.0))",
    ));
    sandbox.validate("render s --size 160x120 -o golden.png");
    let expect = |options: &str| sandbox.run(&format!("render s --expect golden.png {options}"));
    expect("--tolerance 0")
        .succeeded()
        .said("matches golden.png");
    expect("--set lift=1").succeeded();
    expect("--set lift=5 --tolerance 5").succeeded();
    assert_eq!(sandbox.names(), ["golden.png", "s"]);

    expect("--set spot=150 -o found.png").failed(1, "in the patch at 32,32");
    let difference = Picture::open(sandbox.path("golden-difference.png"));
    assert_eq!(
        [difference.at(40, 40), difference.at(9, 9)],
        [[255; 3], [0; 3]]
    );
    Picture::open(sandbox.path("found.png")).assert_at([40, 40], [100, 100, 250]);
    expect("--set lift=5")
        .failed(1, "by 5.00 levels")
        .said("golden-difference-2.png");
    expect("--set lift=1 --tolerance 0").failed(1, "differs");
    expect("--size 8x8").failed(1, "the picture is 8x8, and golden.png is 160x120");
    expect("-o ./golden.png").failed(2, "reads that file");
    sandbox.write("golden.png", "not a picture");
    expect("").failed(1, "cannot read golden.png");
    sandbox
        .run("render s --expect none.png")
        .failed(1, "make it with -o");
}

#[test]
fn a_profile_fails_only_above_the_ratio() {
    let sandbox = Sandbox::new();
    for (name, rounds) in [("slow.frag", 2000), ("quick.frag", 10)] {
        let sum = format!("for (int i = 0; i < {rounds}; i++) at = sin(at.yx + float(i));");
        sandbox.write(
            name,
            format!("void mainImage(out vec4 c, vec2 at) {{ {sum} c = at.xyxy; }}"),
        );
    }
    let compare = |scene: &str, other: &str| {
        let options = "--frames 32 --size 48x48 --json --fail-above 1.5";
        sandbox.run(&format!("profile {scene} --against {other} {options}"))
    };
    let failed = compare("slow.frag", "quick.frag").failed(1, "which is above 1.5");
    let report: Value = serde_json::from_str(&failed.stdout).unwrap();
    assert!(report["against"]["low"].as_f64().unwrap() > 1.5);
    compare("quick.frag", "slow.frag").succeeded();
    sandbox
        .run("profile --fail-above 1.5")
        .failed(2, "--against");
}

#[test]
fn check_takes_many_files_of_any_kind_and_goes_on_after_an_error() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.VERT",
        "uniform float lift = 2.0; // Up. @range(0, 5)\nvoid main() { gl_Position = vec4(lift); }",
    );
    sandbox.write("b.comp", "layout(local_size_x = 8) in;\nvoid main() {}");
    sandbox.write(
        "c.glsl",
        "\u{feff}float edge(float x) {\r\n return fwidth(x); } // main()",
    );
    sandbox.write("d.inc", "shared float sums[8];");
    sandbox.write(
        "bad\"name.glsl",
        "\nfloat twice(float x) { return 2.0 * y; }",
    );
    sandbox.write(
        "bad.vert",
        "layout(location = 15) in mat4 odd;\nvoid main() { gl_Position = odd[0]; }",
    );
    let good = sandbox
        .run("check a.VERT b.comp c.glsl d.inc blank")
        .succeeded();
    assert!(
        good.stdout
            .contains("== c.glsl\nread as: a file to include")
    );
    assert_eq!(good.stderr.matches("has no errors").count(), 5);

    let files = "bad\"name.glsl missing.comp bad.vert a.VERT";
    let outcome = sandbox.run(&format!("check {files}")).failed(1, "3 of 4");
    outcome
        .said("bad\"name.glsl:2: error: ")
        .said("bad.vert:1: error: ")
        .said("a.VERT has no errors");
    let outcome = sandbox
        .run(&format!("check {files} --json"))
        .failed(1, "3 of 4");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    let [named, missing, _, vertex] = &report["files"].as_array().unwrap()[..] else {
        panic!("{report}");
    };
    let error = &named["diagnostics"][0];
    assert_eq!(
        json!([named["ok"], error["file"], error["line"], error["severity"]]),
        json!([false, "bad\"name.glsl", 2, "error"])
    );
    assert_eq!(missing["diagnostics"][0]["line"], Value::Null);
    let lift = &vertex["parameters"][0];
    assert_eq!(
        json!([vertex["ok"], lift["name"], lift["value"], lift["range"]]),
        json!([true, "lift", "2", [0.0, 5.0]])
    );
}

#[test]
fn a_file_that_needs_its_scene_is_checked_within_it() {
    let sandbox = Sandbox::painting(&paint(
        "const float BASE = 9.0;\n#include \"parts/a.glsl\"",
        "tint()",
    ));
    sandbox.write("s/parts/a.glsl", "vec3 tint() { return vec3(BASE); }");
    sandbox.write("s/parts/unused.glsl", "vec3 tint() { return vec3(BASE); }");
    let outcome = sandbox.run("check s/parts/a.glsl").succeeded();
    assert!(outcome.stdout.contains("read as: a part of s/scene.toml"));
    sandbox
        .run("check s/parts/unused.glsl")
        .failed(1, "unused.glsl:1: error: ");
    sandbox.edit("s/parts/a.glsl", "(BASE)", "(BASE,\n lost, 0)");
    sandbox
        .run("check s/parts/a.glsl")
        .failed(1, "s/parts/a.glsl:2: error: ");
}
