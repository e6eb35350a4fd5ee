//! `profile --lines` and `--heat`.

use serde_json::Value;

use super::{report, shader};
use crate::support::*;

const FUNCTIONS: &str = "float waves(float x, int count) {
    for (int i = 0; i < count; i++) x = sin(x);
    return x;
}
float dear(float x) { return waves(x, 90); }
float cheap(float x) {
    if (gl_FragCoord.x < 16.0) discard;
    return waves(x, 10);
}";

fn share(report: &Value, name: &str, key: &str) -> f64 {
    let mut functions = report["functions"].as_array().unwrap().iter();
    functions.find(|it| it["name"] == name).unwrap()[key]
        .as_f64()
        .unwrap()
}

fn runs(report: &Value, file: &str, line: u32) -> Value {
    let mut lines = report["lines"].as_array().unwrap().iter();
    lines
        .find(|it| it["file"] == file && it["line"] == line)
        .unwrap()["runs"]
        .clone()
}

#[test]
fn each_caller_pays_for_its_own_calls() {
    let body = "float x = cheap(gl_FragCoord.y);\ncolor = vec4(dear(x));";
    let sandbox = Sandbox::painting(&shader(FUNCTIONS, body));
    let options = "profile s --size 64x4 --frames 1 --lines";
    let profile = report(&sandbox, &format!("{options} --heat heat.png"));
    assert!(profile["format"] == 1 && profile["timings"].is_object());
    let functions = profile["functions"].as_array().unwrap();
    let names = Vec::from_iter(functions.iter().map(|it| it["name"].as_str().unwrap()));
    assert_eq!(names, ["waves", "dear", "cheap", "main"]);
    let own: f64 = names.iter().map(|name| share(&profile, name, "own")).sum();
    assert!((own - 1.0).abs() < 1e-9 && share(&profile, "main", "total") == 1.0);
    let [dear, cheap] = ["dear", "cheap"].map(|name| share(&profile, name, "total"));
    assert!(
        (dear - 0.9).abs() < 0.01 && (cheap - 0.1).abs() < 0.01,
        "{dear} {cheap}"
    );
    assert_eq!(runs(&profile, "s/paint.frag", 5), 0.75 * 102.0);
    assert_eq!(runs(&profile, "s/paint.frag", 15), 0.75);

    let heat = Picture::open(sandbox.path("heat.png"));
    heat.assert_at([3, 1], [0; 3]);
    heat.assert_at([40, 1], [255, 255, 200]);
    assert!(heat.size()[1] > 4 && heat.count(|pixel| pixel == [255; 4]) > 20);

    let text = sandbox.validate(options).stdout;
    assert!(
        text.contains("shares are estimates") && text.contains("76.50  paint.frag:5"),
        "{text}"
    );
    assert!(report(&sandbox, "profile s --size 8x8 --frames 1")["lines"].is_null());
    sandbox.run("profile s --heat heat.jpg").failed(2, ".png");
}

#[test]
fn vertex_shaders_compute_shaders_and_a_named_bake_count_too() {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from sparks").succeeded();
    sandbox.write(
        "s/scene.toml",
        sandbox.text("s/scene.toml").replace("100000", "64"),
    );
    let profile = report(&sandbox, "profile s --size 32x32 --frames 1 --lines");
    let files = Vec::from_iter(
        profile["lines"]
            .as_array()
            .unwrap()
            .iter()
            .map(|it| &it["file"]),
    );
    for file in [
        "s/move.comp",
        "s/spark.vert",
        "s/spark.frag",
        "s/develop.frag",
    ] {
        assert!(files.iter().any(|it| **it == file), "{file}");
    }

    let sandbox = Sandbox::painting(&flat(RED));
    let image = "[image.baked]\ncompute = \"b.comp\"\nsize = [5, 3]";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}\n{image}"));
    let compute = "#version 450\nlayout(local_size_x = 4, local_size_y = 4) in;\n\
        layout(binding = 1, r32f) uniform image2D baked;\nvoid main() {\n\
        for (uint i = 0; i < gl_GlobalInvocationID.x; i++)\nimageStore(baked, ivec2(gl_GlobalInvocationID), vec4(i));\n}";
    sandbox.write("s/b.comp", compute);
    let profile = report(&sandbox, "profile s --size 8x8 --frames 1 --lines=baked");
    assert_eq!(runs(&profile, "s/b.comp", 6), 2.0);
}

#[test]
fn a_count_that_fails_leaves_the_times() {
    let sandbox = Sandbox::painting(&flat(RED));
    let image = "[image.keys]\nkeyboard = true";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}\n{image}"));
    let outcome = sandbox.run("profile s --size 8x8 --frames 3 --lines=keys --json --csv a.csv");
    let outcome = outcome.failed(2, "no shader fills `keys`");
    let profile: Value = serde_json::from_str(&outcome.stdout).unwrap();
    assert!(profile["timings"].is_object() && profile["lines"].is_null());
    assert_eq!(sandbox.text("a.csv").lines().count(), 1 + 3);
}
