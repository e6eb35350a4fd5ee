//! `debug --pixel`.

mod costs;
mod nans;
mod programs;
mod showing;
mod window;

use std::collections::BTreeMap;

use serde_json::{Value, json};
use vkmarble::texels::encode_srgba;

use crate::support::*;
use programs::{Evaluation, FILES, Program};

/// The declarations start on line 4.
fn shader(declarations: &str, body: &str) -> String {
    format!(
        "#version 450\n#include <vkmarble/frame.glsl>\nlayout(location = 0) out vec4 color;\n\
         {declarations}\nvoid main() {{\n{body}\n}}\n"
    )
}

#[track_caller]
fn report(sandbox: &Sandbox, arguments: &str) -> Value {
    serde_json::from_str(&sandbox.validate(&format!("{arguments} --json")).stdout).unwrap()
}

/// Each value that `name` was given.
fn values(report: &Value, name: &str) -> Vec<Value> {
    let steps = report["steps"].as_array().unwrap().iter();
    let steps = steps.filter(|step| step["name"] == name);
    steps.map(|step| step["value"].clone()).collect()
}

/// A linear colour as a PNG has it.
fn levels(color: &Value) -> [u8; 3] {
    let [r, g, b, _] = encode_srgba([0, 1, 2, 3].map(|it| color[it].as_f64().unwrap() as f32));
    [r, g, b]
}

#[test]
fn random_programs_give_the_values_and_the_counts_of_a_plain_evaluation() {
    const WIDTH: i32 = 4;
    for seed in 0..6 {
        let (program, column) = (Program::new(seed), seed as i32 % WIDTH);
        let sandbox = Sandbox::painting(&program.texts[0]);
        sandbox.write(FILES[1], &program.texts[1]);
        let traced = report(
            &sandbox,
            &format!("debug s --size {WIDTH}x3 --pixel {column},1"),
        );
        let expected = Evaluation::new(&program, column);
        let steps = traced["steps"].as_array().unwrap();
        for (step, wanted) in steps.iter().zip(&expected.steps) {
            assert_eq!(step, wanted, "seed {seed}:\n{}", program.texts.join("\n"));
        }
        assert_eq!(steps.len(), expected.steps.len() + 1, "seed {seed}");
        assert_eq!(traced["color"], json!(expected.color.map(f64::from)));

        let mut runs = BTreeMap::<_, f64>::new();
        for (place, count) in (0..WIDTH).flat_map(|it| Evaluation::new(&program, it).runs) {
            *runs.entry(place).or_default() += f64::from(count) / f64::from(WIDTH);
        }
        let profile = report(
            &sandbox,
            &format!("profile s --size {WIDTH}x3 --frames 1 --lines"),
        );
        for ((file, line), runs) in runs {
            let mut lines = profile["lines"].as_array().unwrap().iter();
            let found = lines.find(|it| it["file"] == FILES[file] && it["line"] == line);
            assert_eq!(
                found.and_then(|it| it["runs"].as_f64()),
                Some(runs),
                "seed {seed}, {}:{line}",
                FILES[file]
            );
        }
    }
}

#[test]
fn the_traced_colour_is_the_pixel_in_every_built_in_scene() {
    let sandbox = Sandbox::new();
    let scenes = [
        "blank",
        "marble",
        "wobble",
        "coral --frame 2",
        "sparks",
        "planet",
        "snow",
        "oak",
    ];
    for scene in scenes {
        let options = format!("{scene} --size 48x32");
        let picture = sandbox.render(&options);
        let traced = report(&sandbox, &format!("debug {options} --pixel 30,19"));
        assert!(!traced["steps"].as_array().unwrap().is_empty(), "{scene}");
        picture.assert_at([30, 19], levels(&traced["color"]));
    }
}

#[test]
fn every_dialect_is_traced_in_the_users_file_and_counted_from_the_top() {
    let toy = "void mainImage(out vec4 c, vec2 p) {\nfloat v = p.y / 8.0;\nc = vec4(v); }";
    let canvas = |uniform| {
        format!(
            "uniform vec2 {uniform}; void main() {{\nfloat v = gl_FragCoord.y / {uniform}.y;\ngl_FragColor = vec4(v); }}"
        )
    };
    let bonzomatic = "#version 410 core\nuniform vec2 v2Resolution; out vec4 out_color; \
        void main() { float v = gl_FragCoord.y / v2Resolution.y;\nout_color = vec4(v); }";
    let sandbox = Sandbox::new();
    for text in [
        toy,
        &canvas("resolution"),
        &canvas("u_resolution"),
        bonzomatic,
    ] {
        sandbox.write("a.frag", text);
        let traced = report(&sandbox, "debug a.frag --size 8x8 --pixel 3,1");
        assert_eq!(values(&traced, "v"), [0.8125], "{text}");
        let steps = traced["steps"].as_array().unwrap();
        assert!(
            steps.iter().all(|step| step["file"] == "a.frag"),
            "{traced}"
        );
        assert_eq!(levels(&traced["color"]), [207; 3]);
    }
}

#[test]
fn a_material_is_traced_without_the_studio() {
    let sandbox = Sandbox::new();
    let material = "#version 450\n#include <vkmarble/material.glsl>\nMaterial material(Point point) {\n\
        Material m = default_material();\nm.roughness = 0.25;\nreturn m;\n}\n";
    sandbox.write("m.frag", material);
    let options = "m.frag --mesh sphere --size 32x32 --msaa 1";
    let traced = report(&sandbox, &format!("debug {options} --pixel 16,16"));
    let steps = traced["steps"].as_array().unwrap().iter();
    let names = Vec::from_iter(steps.map(|step| step["name"].as_str().unwrap()));
    assert_eq!(names, ["return", "m", "m.roughness", "return"]);
    (sandbox.render(options)).assert_at([16, 16], levels(&traced["output"]));
}

#[test]
fn derivatives_and_mip_levels_are_those_of_the_real_draw() {
    let body = "float x = gl_FragCoord.x * gl_FragCoord.x, slope = dFdx(x);\n\
        float seen = texture(stripes, gl_FragCoord.xy / 8.0).r;\ncolor = vec4(seen);";
    let sandbox = Sandbox::painting(&shader(
        "layout(binding = 1) uniform sampler2D stripes;",
        body,
    ));
    let image = "[image.stripes]\nfragment = \"stripes.frag\"\nsize = [32, 32]\nformat = \"r16f\"\nfilter = \"mipmap\"";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}\n{image}"));
    sandbox.write(
        "s/stripes.frag",
        shader("", "color = vec4(int(gl_FragCoord.x) % 4 == 0);"),
    );
    for (x, slope) in [(4, 10.0), (5, 10.0), (6, 14.0)] {
        let traced = report(&sandbox, &format!("debug s --size 8x8 --pixel {x},3"));
        assert_eq!(values(&traced, "slope"), [slope]);
        assert_eq!(values(&traced, "seen"), [0.25]);
    }
    let baked = report(&sandbox, "debug s --image stripes --pixel 28,31");
    assert_eq!(baked["color"], json!([1.0, 1.0, 1.0, 1.0]));
}

const LAYER: &str = "#version 450\nlayout(location = 0) in vec3 position;\n\
    layout(location = 0) flat out int copy;\n\
    void main() { copy = gl_InstanceIndex; gl_Position = vec4(position.xy, DEPTH, 1.0); }";

/// Three copies of `near`, of which the second is in front, and then `far` behind them.
fn layers(near: &str, far: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let mut scene = "[mesh.m]\nscreen = {}\n".to_owned();
    let depths = [
        ("near", "0.1 + 0.1 * abs(copy - 1)", near, 3),
        ("far", "0.8", far, 1),
    ];
    for (name, depth, body, count) in depths {
        scene += &format!(
            "[[draw]]\nname = \"{name}\"\nmesh = \"m\"\ncount = {count}\ncull = \"none\"\n\
             vertex = \"{name}.vert\"\nfragment = \"{name}.frag\"\n"
        );
        sandbox.write(&format!("s/{name}.vert"), LAYER.replace("DEPTH", depth));
        let input = "layout(location = 0) flat in int copy;";
        sandbox.write(&format!("s/{name}.frag"), shader(input, body));
    }
    sandbox.write("s/scene.toml", scene);
    sandbox
}

#[test]
fn the_fragment_is_the_one_that_is_seen_unless_a_draw_is_named() {
    let sandbox = layers(
        "int which = copy;\nif (gl_FragCoord.x > 4.0) discard;\ncolor = vec4(0, 0, 0, which);",
        "if (gl_FragCoord.x > 6.0) discard;\ncolor = vec4(1);",
    );
    let at = |options: &str| report(&sandbox, &format!("debug s --size 8x8 --pixel {options}"));
    let near = at("1,1");
    assert_eq!(
        (&near["draw"], &near["color"][3]),
        (&json!("near"), &json!(1.0))
    );
    assert_eq!(values(&near, "which"), [1]);
    assert_eq!(at("5,1")["draw"], "far");
    assert_eq!(at("1,1 --draw far")["color"][0], 1.0);
    for gone in [at("5,1 --draw near"), at("7,1")] {
        assert_eq!(gone["discarded"], true);
        assert!(values(&gone, "color").is_empty());
    }
}

#[test]
fn tracing_never_steps_a_simulation() {
    let declarations = "layout(binding = 1) uniform sampler2D sums;\n\
        layout(binding = 2) readonly buffer ticks { int tick[]; };";
    let body = "color = vec4(texelFetch(sums, ivec2(0), 0).r, tick[5], 0, 1);";
    let sandbox = Sandbox::painting(&shader(declarations, body));
    let parts = "[image.sums]\nfragment = \"sums.frag\"\nformat = \"r32f\"\n\
        [buffer.ticks]\ncompute = \"ticks.comp\"\ncount = 100\nsteps = 2";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}\n{parts}"));
    let sums = "color = texelFetch(previous_sums, ivec2(0), 0) + 1.0;";
    sandbox.write(
        "s/sums.frag",
        shader("layout(binding = 1) uniform sampler2D previous_sums;", sums),
    );
    let ticks = "#version 450\nlayout(local_size_x = 4) in;\nlayout(binding = 1) buffer ticks { int tick[]; };\n\
        void main() { tick[gl_GlobalInvocationID.x] += 1; }";
    sandbox.write("s/ticks.comp", ticks);
    // With --nan, the pass runs once more, after the trace.
    let at = |options| {
        report(
            &sandbox,
            &format!("debug s --size 8x8 --frame 3 --nan --pixel {options}"),
        )
    };
    assert_eq!(at("5,0")["color"], json!([4.0, 8.0, 0.0, 1.0]));
    assert_eq!(at("5,0 --image sums")["color"][0], 4.0);
    assert_eq!(values(&at("5,0 --image ticks"), "tick[5]"), [8]);
    let shown =
        sandbox.validate("render s --size 8x8 --frames 0..4 --show ticks.comp:4 -o f%d.png");
    let ranges = Vec::from_iter(shown.stdout.lines().filter(|it| it.contains("everywhere")));
    assert_eq!(
        ranges,
        [2, 4, 6, 8].map(|it| format!("`tick[]` in `ticks` is {it} everywhere"))
    );
}

#[test]
fn a_texel_is_traced_in_the_invocation_that_stored_it() {
    let sandbox = Sandbox::painting(&flat(RED));
    let image = "[image.flipped]\ncompute = \"f.comp\"\nsize = [8, 8, 8]\niterations = 3";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}\n{image}"));
    let compute = "#version 450\nlayout(local_size_x = 2, local_size_y = 2, local_size_z = 2) in;\n\
        layout(binding = 1, r32f) uniform image3D flipped;\nvoid main() {\n\
        ivec3 own = ivec3(gl_GlobalInvocationID);\n\
        imageStore(flipped, 7 - own, imageLoad(flipped, 7 - own) + own.z);\n}";
    sandbox.write("s/f.comp", compute);
    let traced = report(&sandbox, "debug s --image flipped --pixel 1,2,3");
    assert_eq!(values(&traced, "own"), [json!([6, 5, 4])]);
    assert_eq!(values(&traced, "flipped[1, 2, 3]")[0][0], 12.0);
}

#[test]
fn the_text_indents_calls_and_folds_loops() {
    let function = "float twice(float x) {\nreturn 2.0 * x;\n}";
    let body = "vec3 v = vec3(0);\nfor (int i = 0; i < 40; i++)\nv.x += twice(i);\n\
        if (v.x > 0.0)\ncolor = vec4(v, 1);";
    let sandbox = Sandbox::painting(&shader(function, body));
    let text = sandbox.validate("debug s --size 4x4 --pixel 1,1").stdout;
    let rows = Vec::from_iter(
        text.lines()
            .map(|it| Vec::from_iter(it.split_whitespace()).join(" ")),
    );
    for row in [
        "paint.frag:4 float twice(float x) { // x = 39",
        "paint.frag:5 return 2.0 * x; // return 78",
        "paint.frag:10 v.x += twice(i); // v.x = 1560",
        "… 37 more rounds",
        "round 40:",
        "paint.frag:11 if (v.x > 0.0) // true",
        "color (1560, 0, 0, 1)",
    ] {
        assert!(rows.iter().any(|it| it == row), "no `{row}` in:\n{text}");
    }
    assert!(
        rows.len() < 40 && text.contains("paint.frag:5       return"),
        "{text}"
    );
}

#[test]
fn a_million_steps_give_a_bounded_trace_with_its_end() {
    let body = format!(
        "int n = 0;\nfor (int i = 0; i < 50000; i++) {{\n{}\n}}\ncolor = vec4(n);",
        "n++; ".repeat(19)
    );
    let sandbox = Sandbox::painting(&shader("", &body));
    let traced = report(&sandbox, "debug s --size 1x1 --pixel 0,0");
    let kept = traced["steps"].as_array().unwrap().len() as u64;
    assert!(kept <= 1 << 16);
    assert_eq!(kept + traced["left_out"].as_u64().unwrap(), 1_000_003);
    assert_eq!(values(&traced, "color")[0][0], 950_000.0);
    let text = sandbox.validate("debug s --size 1x1 --pixel 0,0").stdout;
    assert!(text.contains(&format!("{} steps are left out", traced["left_out"])));
    assert!(
        text.contains("round 50000:") && text.lines().count() < 60,
        "{text}"
    );
}

#[test]
fn what_cannot_be_traced_gets_a_clear_message() {
    let sandbox = Sandbox::new();
    for (options, words) in [
        ("", "--pixel"),
        (
            "--pixel 64,0",
            "64,0 is outside the picture, which is 64x48",
        ),
        ("--pixel -1,0", "outside the picture"),
        ("--pixel 1.5,2", "whole pixels"),
        ("--pixel 1,1 --draw marbel", "did you mean `marble`"),
        ("--pixel 1,1 --image nois", "did you mean `noise`"),
        ("--nan --image noise", "no shader fills `noise`"),
    ] {
        (sandbox.run(&format!("debug --size 64x48 {options}"))).failed(2, words);
    }
    let corner = sandbox.validate("debug --size 64x48 --pixel 0,0");
    assert!(corner.stdout.starts_with("nothing is drawn at 0,0"));
}
