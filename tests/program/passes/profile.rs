//! The profile of scenes whose frames hold more than draws.

use serde_json::Value;

use super::*;

fn profile(sandbox: &Sandbox, arguments: &str) -> Value {
    let outcome = sandbox.validate(&format!("profile {arguments} --size 16x16 --json"));
    serde_json::from_str(&outcome.stdout).unwrap()
}

/// Writes the scenes `light` and `heavy`, whose image `field` follows the clock. It is a ball as a
/// volume, and one instance as a list. `heavy` does 20 times the work.
fn light_and_heavy(tables: &str, picture: &str, is_volume: bool) -> Sandbox {
    let sandbox = Sandbox::new();
    let (size, image, store) = match is_volume {
        true => (
            "16",
            "r32f) uniform image3D",
            "at, vec4(length(vec3(at) - 7.5) - 5.0 + 0.1 * x)",
        ),
        false => (
            "[64, 64]",
            "rgba32f) uniform image2D",
            "at.xy, vec4(0, 0, 0, at.x + at.y == 0 ? 1.0 + 0.1 * x : 0.01 * x * x)",
        ),
    };
    for (name, rounds) in [("light", 100), ("heavy", 2000)] {
        let field = format!("[image.field]\nsize = {size}\ncompute = 'field.comp'\n");
        sandbox.write(&format!("{name}/scene.toml"), format!("{tables}\n{field}"));
        sandbox.write(&format!("{name}/paint.frag"), picture);
        sandbox.write(
            &format!("{name}/field.comp"),
            shader(
                &format!("layout(local_size_x = 8) in; layout(binding = 1, {image} field;"),
                &format!(
                    "ivec3 at = ivec3(gl_GlobalInvocationID); float x = frame.time + at.x;
                     for (int i = 0; i < {rounds}; i++) x = sin(x + at.y);
                     imageStore(field, {store});"
                ),
            ),
        );
    }
    sandbox
}

/// Every frame has the image's time within the GPU's, and twenty times that work is a difference.
#[track_caller]
fn assert_counts_the_field(sandbox: &Sandbox, basis: &str) {
    let report = profile(sandbox, "heavy --frames 8 --csv frames.csv");
    let mut reader = csv::Reader::from_path(sandbox.path("frames.csv")).unwrap();
    let mut rows = 0;
    for row in reader.deserialize::<std::collections::HashMap<String, String>>() {
        let row = row.unwrap();
        let [field, gpu] = ["gpu:field", "gpu"].map(|name| row[name].parse::<f64>().unwrap());
        assert!(0.0 < field && field <= gpu, "{row:?}");
        rows += 1;
    }
    assert_eq!(rows, 8);
    let mean = |series: &str| report["timings"][series]["mean"].as_f64().unwrap();
    assert!(mean("frame") > 0.5 * mean("gpu:field"), "{report}");

    let against = &profile(sandbox, "heavy --against light --frames 64")["against"];
    assert_eq!(against["basis"], basis);
    assert_eq!(against["is_difference"], true, "{against}");
    assert!(against["ratio"].as_f64().unwrap() > 1.0, "{against}");
}

#[test]
fn an_image_that_reads_the_clock_is_part_of_every_frame() {
    let sampler = "layout(binding = 1) uniform sampler2D field;";
    let picture = paint(sampler, "texelFetch(field, ivec2(0), 0).aaa");
    assert_counts_the_field(&light_and_heavy(SCREEN_SCENE, &picture, false), "gpu");
}

#[test]
fn so_is_one_behind_a_contour() {
    let tables = "[mesh.ball]\ncontour = { image = 'field' }\n[[draw]]\nmesh = 'ball'\nfragment = 'paint.frag'";
    assert_counts_the_field(&light_and_heavy(tables, &flat(RED), true), "frame");
}

#[test]
fn so_is_one_behind_instances() {
    let tables = "[mesh.canvas]\nscreen = {}\n[instances.all]\nimage = 'field'\nmeshes = ['canvas']\n\
        [[draw]]\ninstances = 'all'\nfragment = 'paint.frag'";
    assert_counts_the_field(&light_and_heavy(tables, &flat(RED), false), "frame");
}

#[test]
fn each_pass_has_a_series_and_each_side_of_a_comparison_its_own_state() {
    let sandbox = window::counters();
    for name in [
        "scene.toml",
        "paint.frag",
        "still.comp",
        "sized.frag",
        "tally.comp",
    ] {
        sandbox.write(&format!("t/{name}"), sandbox.read(&format!("s/{name}")));
    }
    // This one never ends if the other side's runs are ever counted with its own.
    sandbox.edit("t/tally.comp", "+= 1u", "+= 7u");
    let guard = "while (runs[0] % 7u != 0u) runs[1] += 7u;\nruns[gl";
    sandbox.edit("t/tally.comp", "runs[gl", guard);
    let report = profile(&sandbox, "s --against t --frames 64");
    // The first frames differ by 6 runs, of 5 levels each, in one channel of three.
    assert_eq!(report["against"]["pictures"]["mean_levels"], 10.0);
    let report = profile(&sandbox, "s --frames 4");
    for series in ["gpu:still", "gpu:sized", "gpu:tally", "gpu:canvas"] {
        assert!(report["timings"][series].is_object(), "{series}");
    }
}
