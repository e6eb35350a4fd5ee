//! `vkmarble profile`. These check that its figures agree with each other, and never how large they are.

use serde_json::Value;

use crate::support::*;

fn report(outcome: Outcome) -> Value {
    serde_json::from_str(&outcome.stdout).unwrap()
}

fn column(sandbox: &Sandbox, name: &str) -> Vec<f64> {
    let mut reader = csv::Reader::from_path(sandbox.path("frames.csv")).unwrap();
    let index = reader
        .headers()
        .unwrap()
        .iter()
        .position(|header| header == name)
        .unwrap();
    reader
        .records()
        .map(|row| row.unwrap()[index].parse().unwrap())
        .collect()
}

#[test]
fn the_csv_gives_the_reports_figures_and_the_frames_add_up() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::new());
    for (options, extra) in [("--headless", "gpu"), ("--overlay", "gpu:overlay")] {
        let mut command = sandbox.command(&format!(
            "profile --frames 40 --size 160x120 --json --csv frames.csv --validate {options}"
        ));
        let report = report(Outcome::of(command.env("DISPLAY", &desktop.display)).was_valid());
        assert_eq!(
            (&report["format"], &report["frames"]),
            (&1.into(), &40.into())
        );
        assert_eq!(report["validation"]["enabled"], true);
        assert!(report["invocations"]["vertex"].as_u64().unwrap() >= 64 * 128);

        for series in ["frame", "cpu", "wait", "gpu", "gpu:marble", extra] {
            let mut values = column(&sandbox, series);
            values.sort_by(f64::total_cmp);
            let mean = values.iter().sum::<f64>() / 40.0;
            for (key, value) in [
                ("mean", mean),
                ("p50", values[19]),
                ("p95", values[37]),
                ("p99", values[39]),
                ("max", values[39]),
            ] {
                let reported = report["timings"][series][key].as_f64().unwrap();
                assert!(
                    (reported - value).abs() < 1e-5,
                    "{series} {key}: {reported} against {value}"
                );
            }
        }
        let [frame, cpu, wait, gpu, draw] =
            ["frame", "cpu", "wait", "gpu", "gpu:marble"].map(|name| column(&sandbox, name));
        assert!((frame.iter().sum::<f64>() - report["wall_ms"].as_f64().unwrap()).abs() < 1e-3);
        assert!((0..40).all(|row| cpu[row] + wait[row] <= frame[row] + 1e-5
            && 0.0 < draw[row]
            && draw[row] <= gpu[row]));
    }
}

#[test]
fn the_terminal_report_has_all_its_parts() {
    let text = Sandbox::new()
        .validate("profile --frames 10 --size 64x48")
        .stdout;
    for part in [
        "p99",
        "gpu:marble",
        "█",
        "1% low",
        "bake noise",
        "pipeline marble",
        "GPU memory",
        "Invocations",
        "limit",
        "inflates cpu",
    ] {
        assert!(text.contains(part), "no `{part}` in:\n{text}");
    }
}

#[test]
fn an_awkward_name_stays_text_in_every_file() {
    let sandbox = Sandbox::painting(&flat([0; 3]));
    let names = ["=1+1", "a,\"b\""];
    let draws = names.map(|name| {
        format!("[[draw]]\nname = '{name}'\nmesh = 'canvas'\nfragment = 'paint.frag'\n")
    });
    sandbox.write(
        "s/scene.toml",
        format!("mesh.canvas.screen = {{}}\n{}", draws.concat()),
    );
    let report = report(
        sandbox
            .validate("profile s --frames 3 --size 8x8 --json --csv frames.csv --trace trace.json"),
    );
    let trace: Value = serde_json::from_slice(&sandbox.read("trace.json")).unwrap();
    for name in names {
        assert!(report["timings"][format!("gpu:{name}")].is_object());
        assert_eq!(column(&sandbox, &format!("gpu:{name}")).len(), 3);
        let events = trace["traceEvents"].as_array().unwrap().iter();
        assert_eq!(
            events
                .filter(|event| event["name"]
                    .as_str()
                    .is_some_and(|text| text.ends_with(name)))
                .count(),
            3
        );
    }
}

#[test]
fn against_gives_an_interval_and_the_difference_of_the_pictures() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "a.frag",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(100.0 / 255.0); }",
    );
    sandbox.write(
        "b.frag",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(130.0 / 255.0); }",
    );
    for (other, levels) in [("a.frag", 0.0), ("b.frag", 30.0)] {
        let report = report(sandbox.validate(&format!(
            "profile a.frag --against {other} --frames 80 --size 32x32 --json"
        )));
        let [low, ratio, high] =
            ["low", "ratio", "high"].map(|key| report["against"][key].as_f64().unwrap());
        assert!(0.0 < low && low < ratio && ratio < high);
        assert_eq!(report["against"]["pictures"]["mean_levels"], levels);
    }
}

#[test]
fn each_side_of_a_comparison_has_its_own_invocations() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "flat.frag",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(1); }",
    );
    let command = "profile --against flat.frag --size 64x64 --frames 64 --json --validate";
    let report = report(sandbox.run(command).succeeded());
    assert!(report["invocations"]["vertex"].as_u64().unwrap() >= 64 * 128);
    // A screen is one triangle.
    assert_eq!(report["against"]["invocations"]["vertex"], 3);
}

#[test]
fn a_draw_that_follows_another_has_its_own_pixels_time() {
    let sum =
        "float x = gl_FragCoord.x; for (int i = 0; i < 400; i++) x = sin(x + gl_FragCoord.y);";
    let sandbox = Sandbox::painting(&flat(RED));
    let dear = format!("float dear() {{ {sum} return x; }}");
    sandbox.write("s/dear.frag", paint(&dear, "vec3(dear())"));
    let second = "[[draw]]\nname = 'dear'\nmesh = 'canvas'\nfragment = 'dear.frag'\n";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{second}"));
    let report = report(sandbox.validate("profile s --frames 9 --size 512x512 --json"));
    let [whole, dear] =
        ["gpu", "gpu:dear"].map(|it| report["timings"][it]["p50"].as_f64().unwrap());
    assert!(dear > 0.5 * whole, "{dear} of {whole}");
}
