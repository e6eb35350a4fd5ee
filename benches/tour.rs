//! Times every command, export format and action in the window: `cargo bench --bench tour [-- FILTER]`.
//!
//! Each figure is the median of a few runs of the real program, with its start-up and its files.

mod filter;
#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;
mod timing;

use std::process::Command;

use support::*;
use timing::{milliseconds, percentile, time_to_change, time_until};

const RUNS: usize = 7;
const SCENES: [&str; 6] = ["marble", "wobble", "planet", "snow", "coral", "sparks"];

/// A command, with `{}` for a size, and then a usual size and one about ten times as much work.
const COMMANDS: &[(&str, [&str; 2])] = &[
    ("devices{}", ["", ""]),
    ("new fresh --from {}", ["marble", "planet"]),
    ("check {}", ["marble", "wobble"]),
    ("check {}", ["planet", "snow"]),
    ("bake -o a.raw --size {}", ["250", "539"]),
    ("bake -o a.ktx2 --octaves {}", ["3", "30"]),
    (
        "render marble -o a.png --size {}",
        ["1200x700", "3795x2214"],
    ),
    (
        "render wobble -o a.png --size {}",
        ["1200x700", "3795x2214"],
    ),
    (
        "render planet -o a.png --size {}",
        ["1200x700", "3795x2214"],
    ),
    (
        "render planet --view level -o a.png --size {}",
        ["1200x700", "3795x2214"],
    ),
    ("render snow -o a.png --size {}", ["1200x700", "3795x2214"]),
    ("render --spin 30 -o %d.png --frames {}", ["10", "100"]),
    ("render --spin 30 -o a.mp4 --frames {}", ["10", "100"]),
    ("render -o a.exr --size {}", ["1200x700", "3795x2214"]),
    ("render -o a.png --supersample {}", ["2", "6"]),
    ("profile planet --registers=navi21{}", ["", ""]),
    (
        "render --size 640x480 -o a.png --mesh {}",
        ["100k.glb", "1m.glb"],
    ),
    ("profile --size 640x480 --frames {}", ["30", "300"]),
    ("export marble noise -o a.{}", ["raw", "ktx2"]),
    (
        "export planet height -o a.png --size {}",
        ["1000x500", "3162x1581"],
    ),
    (
        "export planet height -o a.r16 --size {}",
        ["1000x500", "3162x1581"],
    ),
    (
        "export planet height -o a.exr --size {}",
        ["1000x500", "3162x1581"],
    ),
    (
        "export planet color -o a.png --size {}",
        ["1000x500", "3162x1581"],
    ),
    (
        "export planet color -o a.exr --size {}",
        ["1000x500", "3162x1581"],
    ),
    ("export planet objects -o a.csv{}", ["", ""]),
    ("export snow terrain -o a.glb{}", ["", ""]),
    ("export tori {} -o a.glb", ["100k", "1m"]),
    ("export tori {} -o a.obj", ["100k", "1m"]),
    ("export tori {} -o a.stl", ["100k", "1m"]),
];

fn main() {
    let sandbox = Sandbox::new();
    sandbox.write("tori/scene.toml", "mesh.100k.torus = { latitudes = 160, longitudes = 313 }\nmesh.1m.torus = { latitudes = 500, longitudes = 1000 }");
    for name in ["100k", "1m"] {
        sandbox
            .run(&format!("export tori {name} -o {name}.glb"))
            .succeeded();
    }

    println!("| command | N | ms | MiB | N | ms | MiB |\n|---|---|--:|--:|---|--:|--:|");
    for (command, sizes) in COMMANDS
        .iter()
        .filter(|(command, _)| filter::wants(command))
    {
        let cells = sizes
            .iter()
            .take(if sizes[0].is_empty() { 1 } else { 2 })
            .map(|size| {
                let (time, memory) = run(&sandbox, &command.replace("{}", size));
                format!(" {size} | {time:.0} | {memory:.0} |")
            });
        println!(
            "| `{}` |{}",
            command.replace("{}", if sizes[0].is_empty() { "" } else { "N" }),
            cells.collect::<String>()
        );
    }

    if filter::wants("window") {
        let peer = launch(
            Command::new("vkcube").args(["--width", "640", "--height", "480"]),
            [320, 240],
            |[r, g, b]| r.max(g).max(b) > 0,
        );
        println!(
            "\n| ms in a window | launch | over vkcube's {peer:.0} | first launch | turn | zoom | overlay | resize | screenshot | save a shader |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|--:|--:|--:|");
        SCENES
            .iter()
            .for_each(|scene| window(&sandbox, scene, peer));
    }
}

/// Milliseconds, and the peak of resident memory in MiB.
fn run(sandbox: &Sandbox, arguments: &str) -> (f64, f64) {
    let time = median(|| {
        let _ = std::fs::remove_dir_all(sandbox.path("fresh"));
        let mut command = sandbox.shell(&format!("exec time -f %M -o memory vkmarble {arguments}"));
        milliseconds(|| drop(Outcome::of(&mut command).succeeded()))
    });
    (
        time,
        sandbox.text("memory").trim().parse::<f64>().unwrap() / 1024.0,
    )
}

/// From the start of `command` until the pixel `at` of its window passes `is_drawn`.
fn launch(command: &mut Command, at: [i16; 2], is_drawn: impl Fn([u8; 3]) -> bool) -> f64 {
    median(|| {
        let (desktop, mut opened) = (Desktop::new(), None);
        let opening = milliseconds(|| opened = Some(desktop.open(command)));
        let window = opened.unwrap();
        opening
            + time_until(
                || {},
                || {
                    window
                        .look_at(at, [1, 1])
                        .is_some_and(|seen| is_drawn(seen.middle()))
                },
            )
    })
}

fn window(sandbox: &Sandbox, scene: &str, peer: f64) {
    sandbox
        .run(&format!("new {scene} --from {scene}"))
        .succeeded();
    let command = || sandbox.command(&format!("{scene} --size 640x480"));
    let is_drawn = |[r, g, b]: [u8; 3]| r.max(g).max(b) > 0;
    let cold = launch(
        command().env("MESA_SHADER_CACHE_DISABLE", "true"),
        [400, 340],
        is_drawn,
    );
    let warm = launch(&mut command(), [400, 340], is_drawn);

    let mut window = Desktop::new().open(&mut command());
    window.sees("the scene", |seen| is_drawn(seen.middle()));
    window.press("space");
    let at_rest = |window: &Window, time: &dyn Fn() -> f64| {
        median(|| {
            window.program.falls_asleep();
            time()
        })
    };
    let [turn, zoom] = ["Left", "plus"]
        .map(|key| at_rest(&window, &|| time_to_change(&window, || window.press(key))));
    let overlay = at_rest(&window, &|| {
        let corner = || window.look_at([20, 20], [8, 8]);
        let before = corner();
        time_until(|| window.press("Tab"), || corner() != before)
    });
    let resize = at_rest(&window, &|| {
        let width = window.look().unwrap().size()[0] + 10;
        time_to_change(&window, || {
            window.xdotool(&format!("windowsize WINDOW {width} 480"))
        })
    });
    let screenshot = median(|| {
        milliseconds(|| {
            window.press("F12");
            window.program.hear("saved");
        })
    });
    let shader = match scene {
        "planet" => "planet/globe.frag".to_owned(),
        "snow" => "snow/terrain.frag".to_owned(),
        "sparks" => "sparks/develop.frag".to_owned(),
        _ => format!("{scene}/{scene}.frag"),
    };
    let original = sandbox
        .text(&shader)
        .replace("void main()", "void edited()");
    let save = at_rest(&window, &|| {
        let edited = format!(
            "{original}\nvoid main() {{ edited(); color.rgb *= {}; }}",
            fastrand::f32()
        );
        time_to_change(&window, || sandbox.write(&shader, edited))
    });
    println!(
        "| {scene} | {warm:.0} | {:.1}x | {cold:.0} | {turn:.0} | {zoom:.0} | {overlay:.0} | {resize:.0} | {screenshot:.0} | {save:.0} |",
        warm / peer
    );
}

fn median(mut time: impl FnMut() -> f64) -> f64 {
    percentile(&[(); RUNS].map(|()| time()), 50)
}
