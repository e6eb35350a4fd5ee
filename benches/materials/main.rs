//! Times baking a material, against Blender's Cycles, and editing one in the studio:
//! `cargo bench --bench materials [-- FILTER]`.

#[allow(dead_code, unused_imports)]
#[path = "../../tests/program/support/mod.rs"]
mod support;

#[path = "../filter/mod.rs"]
mod filter;
#[path = "../timing/mod.rs"]
mod timing;

use std::process::Command;

use support::*;
use timing::{milliseconds, percentile, time_to_change};

const MATERIALS: [&str; 5] = ["carrara", "granite", "oak", "agate", "rusty_iron"];
const RUNS: usize = 3;
const SAVES: usize = 11;

fn main() {
    filter::run(&[
        ("bake", against_cycles),
        ("memory", largest_maps),
        ("studio", studio),
    ]);
}

/// From launch to files, with no shader in the driver's cache.
fn bake_seconds(sandbox: &Sandbox, arguments: &str) -> f64 {
    let mut command = sandbox.command(&format!("export {arguments}"));
    command.env("MESA_SHADER_CACHE_DISABLE", "true");
    let times = [(); RUNS].map(|()| milliseconds(|| drop(Outcome::of(&mut command).succeeded())));
    percentile(&times, 50) / 1e3
}

fn against_cycles() {
    let sandbox = Sandbox::new();
    let mut blender = Command::new("blender");
    blender.args(["--background", "--python-exit-code", "1", "--python"]);
    blender.arg(concat!(
        env!("CARGO_MANIFEST_DIR"),
        "/benches/materials/cycles.py"
    ));
    blender.args(["--", "2048"]).arg(sandbox.path(""));
    let peer = milliseconds(|| drop(Outcome::of(&mut blender).succeeded())) / 1e3;
    println!("Cycles bakes three maps of a marble at 2048 x 2048 in {peer:.1} s");
    println!("material       maps  ratio   tile    GLB");
    for material in MATERIALS {
        let [maps, tile, model] = ["--maps maps", "--maps maps --tile", "-o model.glb"]
            .map(|product| bake_seconds(&sandbox, &format!("{material} {product}")));
        println!(
            "{material:12} {maps:6.2} {:5.1}x {tile:6.2} {model:6.2}",
            peer / maps
        );
    }
}

fn largest_maps() {
    let sandbox = Sandbox::new();
    for product in ["--maps maps", "--maps maps --tile", "-o model.glb"] {
        let script = format!(
            "env time -f '%e s, %M KiB at most' vkmarble export rusty_iron --size 8192 {product}"
        );
        let outcome = Outcome::of(&mut sandbox.shell(&script)).succeeded();
        print!("rusty_iron at 8192 x 8192, {product}: {}", outcome.stderr);
    }
}

fn studio() {
    println!("material     save to pixels, ms   frames a second while it turns");
    for material in MATERIALS {
        let sandbox = Sandbox::new();
        sandbox.run(&format!("new s --from {material}")).succeeded();
        let mut window = Desktop::new().open(&mut sandbox.command("s --size 640x480"));
        window.sees("the studio", |seen| seen.at(630, 470) != [0; 3]);
        let file = format!("s/{material}.frag");
        let original = sandbox
            .text(&file)
            .replace("Material material(", "Material original(");
        let mut saves = Vec::new();
        for save in 0..SAVES {
            window.program.falls_asleep();
            // A constant that no run has used, so that no cache answers.
            let tint = 0.1 + 0.5 * (save % 2) as f32 + 0.1 * fastrand::f32();
            let tinted = format!(
                "{original}Material material(Point point) {{ Material it = original(point); it.base_color *= {tint}; return it; }}\n"
            );
            saves.push(time_to_change(&window, || sandbox.write(&file, tinted)));
            window.program.hear("reloaded");
        }
        drop(window);

        let turning = |frames: u32| {
            let mut command =
                sandbox.command(&format!("s --size 640x480 --spin 30 --frames {frames}"));
            let desktop = Desktop::new();
            milliseconds(|| drop(desktop.open(&mut command).program.finish()))
        };
        turning(20);
        let rate = 60e3 / (turning(80) - turning(20));
        println!("{material:12} {:18.0} {rate:32.1}", percentile(&saves, 50));
    }
}
