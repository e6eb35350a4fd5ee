//! `debug --nan`.

use serde_json::{Value, json};

use super::{report, shader};
use crate::support::*;

#[track_caller]
fn found(sandbox: &Sandbox, arguments: &str) -> Vec<Value> {
    let outcome = sandbox.run(&format!(
        "debug {arguments} --size 8x8 --nan --json --validate"
    ));
    let outcome = outcome.failed(1, "validation: 0 errors, 0 warnings");
    let report: Value = serde_json::from_str(&outcome.stdout).unwrap();
    report["nan"].as_array().unwrap().clone()
}

/// The file, the line and the count of each.
fn places(nans: &[Value]) -> Value {
    (nans
        .iter()
        .map(|it| json!([it["file"], it["line"], it["pixels"]])))
    .collect()
}

#[test]
fn it_names_the_line_that_made_it_through_calls_structs_and_arrays() {
    let declarations = "struct Hit { int id; vec2 parts[2]; };\n\
        void root(float x, out Hit hit) {\nhit.parts[1].y = sqrt(x);\nhit.parts[1].x = log(x - 100.0);\n}";
    let body = "Hit hit;\nroot(gl_FragCoord.x - 3.0, hit);\nvec2 both = 2.0 * hit.parts[int(frame.time) + 1].yx;\n\
        float far = 1.0 / floor(gl_FragCoord.y);\ncolor = vec4(both.x, gl_FragCoord.x > 6.0 ? far : 0.0, 0, 1);";
    let sandbox = Sandbox::painting(&shader(declarations, body));
    let nans = found(&sandbox, "s");
    assert_eq!(
        places(&nans),
        json!([["s/paint.frag", 6, 24], ["s/paint.frag", 13, 2]])
    );
    assert_eq!(
        (&nans[0]["operands"], &nans[0]["value"]),
        (&json!([-2.5]), &json!("nan"))
    );
    assert_eq!(
        (&nans[1]["pixel"], &nans[1]["value"]),
        (&json!([6, 0]), &json!("inf"))
    );
    let text = sandbox.run("debug s --size 8x8 --nan").stdout;
    assert!(
        text.starts_with("s/paint.frag:6: sqrt(-2.5) is nan\n"),
        "{text}"
    );
    assert!(
        text.contains("in root, for 24 pixels, such as --pixel 0,0"),
        "{text}"
    );
}

#[test]
fn it_passes_over_those_that_never_reach_the_output() {
    let body = "float bad = sqrt(-gl_FragCoord.x), unused = bad + 1.0;\n\
        vec2 half_bad = vec2(bad, 1);\nfloat mended = bad;\nmended = 0.5;\n\
        float faded = exp(-1.0 / floor(gl_FragCoord.x / 9.0));\n\
        color = vec4(isnan(bad) ? 0.0 : bad, 2.0 * half_bad.y, mended, faded);";
    let sandbox = Sandbox::painting(&shader("", body));
    assert_eq!(
        report(&sandbox, "debug s --size 8x8 --nan")["nan"],
        json!([])
    );
    // The site shows no alpha.
    sandbox.write(
        "toy.frag",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(1, 1, 1, sqrt(-p.x)); }",
    );
    let outcome = sandbox.validate("debug toy.frag --size 8x8 --nan");
    assert_eq!(outcome.stdout, "no NaN or infinity reaches the output\n");
}

#[test]
fn an_output_that_is_not_finite_is_always_reported() {
    let body = "float whole;\nmodf(1.0 / floor(gl_FragCoord.y), whole);\ncolor = vec4(whole);";
    let nans = found(&Sandbox::painting(&shader("", body)), "s");
    assert_eq!(nans[0]["pixels"], 8);
}

#[test]
fn a_wrapper_that_clamps_hides_nothing() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "toy.frag",
        "void mainImage(out vec4 c, vec2 p) {\nc = vec4(log(p.y - 2.0));\n}",
    );
    let old = "uniform vec2 resolution; void main() {\ngl_FragColor = vec4(log(gl_FragCoord.y - 2.0));\n}";
    sandbox.write("old.frag", old);
    for file in ["toy.frag", "old.frag"] {
        let nans = found(&sandbox, file);
        assert_eq!(places(&nans), json!([[file, 2, 16]]));
        assert!(nans[0]["pixel"][1].as_u64() >= Some(6) && nans[0]["image"].is_null());
    }
    let constant =
        "void mainImage(out vec4 c, vec2 p) {\nfloat far = 1.0 / 0.0;\nc = vec4(far * p.x);\n}";
    sandbox.write("toy.frag", constant);
    assert_eq!(
        places(&found(&sandbox, "toy.frag")),
        json!([["toy.frag", 2, 64]])
    );
}

#[test]
fn it_goes_back_through_passes_and_frames() {
    let body = "color = texelFetch(state, ivec2(gl_FragCoord), 0);";
    let sandbox = Sandbox::painting(&shader(
        "layout(binding = 1) uniform sampler2D state;",
        body,
    ));
    let image = "[image.state]\ncompute = \"state.comp\"\nsize = [8, 8]";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}\n{image}"));
    let compute = "#version 450\n#include <vkmarble/frame.glsl>\nlayout(local_size_x = 4) in;\n\
        layout(binding = 1, r32f) uniform image2D state;\nlayout(binding = 2) uniform sampler2D previous_state;\n\
        void main() {\nivec2 at = ivec2(gl_GlobalInvocationID);\n\
        float kick = 1.0 / (abs(frame.index - 2) + at.x);\n\
        imageStore(state, at, texelFetch(previous_state, at, 0) + kick);\n}";
    sandbox.write("s/state.comp", compute);
    assert_eq!(
        report(&sandbox, "debug s --size 8x8 --nan --frame 1")["nan"],
        json!([])
    );
    for (frame, first) in [(2, json!(null)), (5, json!(2))] {
        let nans = found(&sandbox, &format!("s --frame {frame}"));
        assert_eq!(places(&nans), json!([["s/state.comp", 8, 8]]));
        assert_eq!(
            (&nans[0]["image"], &nans[0]["frame"]),
            (&json!("state"), &first)
        );
    }
}

#[test]
fn a_hidden_fragment_counts_for_nothing() {
    let sandbox = super::layers(
        "if (gl_FragCoord.x > 6.0) discard;\ncolor = vec4(1.0 / float(copy));",
        "color = vec4(sqrt(-gl_FragCoord.x));",
    );
    assert_eq!(
        places(&found(&sandbox, "s")),
        json!([["s/far.frag", 6, 16]])
    );
}
