//! Times every command, export format and action in the window: `cargo bench --bench tour [-- FILTER]`.
//!
//! Each figure is the median of a few runs of the real program, with its start-up and its files.
//! The filter is part of a command, or `launch` or `window` and perhaps a scene, as in `'window snow'`.

mod filter;
#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;
#[allow(dead_code)]
mod timing;

use std::process::Command;
use std::thread;
use std::time::Duration;

use support::*;
use tempfile::TempDir;
use timing::{milliseconds, percentile, time_until};

const RUNS: usize = 3;
/// What takes more milliseconds than this runs once.
const SLOW: f64 = 700.0;

/// Each scene, and the shader that is saved in it.
const SCENES: [(&str, &str); 7] = [
    ("marble", "marble.frag"),
    ("wobble", "wobble.frag"),
    ("planet", "globe.frag"),
    ("snow", "terrain.frag"),
    ("coral", "coral.frag"),
    ("sparks", "develop.frag"),
    ("carrara", "carrara.frag"),
];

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
    (
        "render carrara -o a.png --size {}",
        ["640x360", "2024x1138"],
    ),
    (
        "render toy.frag -o a.png --size {}",
        ["1200x700", "3795x2214"],
    ),
    ("render --spin 30 -o %d.png --frames {}", ["10", "100"]),
    ("render --spin 30 -o a.mp4 --frames {}", ["10", "100"]),
    ("render -o a.exr --size {}", ["1200x700", "3795x2214"]),
    ("render -o a.png --supersample {}", ["2", "6"]),
    ("profile planet --registers=navi21{}", ["", ""]),
    ("profile --lines --size {}", ["640x360", "2024x1138"]),
    (
        "debug --pixel {}",
        ["420,200 --size 640x360", "1328,632 --size 2024x1138"],
    ),
    ("debug --nan --size {}", ["640x360", "2024x1138"]),
    ("export carrara --maps maps --size {}", ["324", "1024"]),
    (
        "export carrara --maps tile --tile --size {}",
        ["324", "1024"],
    ),
    ("export wobble -o a.glb --size {}", ["648", "2048"]),
    (
        "export marble --size 512 -o a.glb --mesh {}",
        ["10k.stl", "100k.stl"],
    ),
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
    if COMMANDS.iter().any(|(command, _)| filter::wants(command)) {
        commands(&sandbox);
    }
    let wanted = |table: &str| {
        let is_wanted = |(scene, _): &(&str, &str)| filter::wants(&format!("{table} {scene}"));
        Vec::from_iter(SCENES.into_iter().filter(is_wanted))
    };
    let (launches, windows) = (wanted("launch"), wanted("window"));
    if !launches.is_empty() {
        let mut vkcube = Command::new("vkcube");
        vkcube.args(["--width", "640", "--height", "480"]);
        let peer = median(|| launch(&mut vkcube).0);
        println!("\n| ms to a picture | second launch | over vkcube's {peer:.0} | first launch |");
        println!("|---|--:|--:|--:|");
        for (scene, _) in launches {
            launch_twice(scene, peer);
        }
    }
    if !windows.is_empty() {
        println!(
            "\n| ms in a window | turn | zoom | overlay | resize | screenshot | save a shader |"
        );
        println!("|---|--:|--:|--:|--:|--:|--:|");
        for (scene, shader) in windows {
            window(scene, shader);
        }
    }
}

fn commands(sandbox: &Sandbox) {
    sandbox.write(
        "tori/scene.toml",
        "mesh.10k.torus = { latitudes = 50, longitudes = 100 }
        mesh.100k.torus = { latitudes = 160, longitudes = 313 }
        mesh.1m.torus = { latitudes = 500, longitudes = 1000 }",
    );
    // An STL file has no UVs, so it is unwrapped.
    for (name, format) in [
        ("100k", "glb"),
        ("1m", "glb"),
        ("10k", "stl"),
        ("100k", "stl"),
    ] {
        sandbox
            .run(&format!("export tori {name} -o {name}.{format}"))
            .succeeded();
    }
    sandbox.write(
        "toy.frag",
        "void mainImage(out vec4 c, vec2 p) { c = vec4(sin(0.02 * p.xyx + iTime), 1); }",
    );

    println!("| command | N | ms | MiB | N | ms | MiB |\n|---|---|--:|--:|---|--:|--:|");
    for (command, sizes) in COMMANDS
        .iter()
        .filter(|(command, _)| filter::wants(command))
    {
        let cells = sizes
            .iter()
            .take(if sizes[0].is_empty() { 1 } else { 2 })
            .map(|size| {
                let (time, memory) = run(sandbox, &command.replace("{}", size));
                format!(" {size} | {time:.0} | {memory:.0} |")
            });
        println!(
            "| `{}` |{}",
            command.replace("{}", if sizes[0].is_empty() { "" } else { "N" }),
            cells.collect::<String>()
        );
    }
}

/// Milliseconds, and the peak of resident memory in MiB.
fn run(sandbox: &Sandbox, arguments: &str) -> (f64, f64) {
    let time = || {
        let _ = std::fs::remove_dir_all(sandbox.path("fresh"));
        let mut command = sandbox.shell(&format!("exec time -f %M -o memory vkmarble {arguments}"));
        milliseconds(|| drop(Outcome::of(&mut command).succeeded()))
    };
    // This fills the driver's cache, so that both sizes of a command are timed alike.
    time();
    (
        median(time),
        sandbox.text("memory").trim().parse::<f64>().unwrap() / 1024.0,
    )
}

/// Two rows of a window of 640 × 480, clear of the overlay. A small patch might lie in the dark between sparks.
fn rows(window: &Window) -> [Option<Picture>; 2] {
    [240, 340].map(|y| window.look_at([340, y], [280, 1]))
}

/// From the start of `command` until its window is no longer black.
fn launch(command: &mut Command) -> (f64, Window) {
    let (desktop, mut opened) = (Desktop::new(), None);
    let opening = milliseconds(|| opened = Some(desktop.open(command)));
    let window = opened.unwrap();
    let is_drawn = |row: &Picture| (0..row.size()[0]).any(|x| row.at(x, 0) != [0; 3]);
    let drawing = time_until(|| {}, || rows(&window).iter().flatten().any(is_drawn));
    (opening + drawing, window)
}

/// A copy of a built-in scene, and the command that opens it.
fn copy(scene: &str) -> (Sandbox, Command) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("new s --from {scene}")).succeeded();
    let command = sandbox.command("s --size 640x480");
    (sandbox, command)
}

fn paused(command: &mut Command) -> Window {
    let (_, window) = launch(command);
    window.press("space");
    window.program.falls_asleep();
    window
}

fn launch_twice(scene: &str, peer: f64) {
    let (_sandbox, mut command) = copy(scene);
    let with_empty_caches = |command: &mut Command| {
        let caches = TempDir::new().unwrap();
        command.env("XDG_CACHE_HOME", caches.path());
        command.env("MESA_SHADER_CACHE_DIR", caches.path());
        caches
    };
    let first = median(|| {
        let _caches = with_empty_caches(&mut command);
        launch(&mut command).0
    });

    // A window that is dropped is killed. This one quits, and so fills both caches.
    let _caches = with_empty_caches(&mut command);
    let mut window = paused(&mut command);
    window.press("Escape");
    window.program.finish().succeeded();
    let second = median(|| launch(&mut command).0);
    println!(
        "| {scene} | {second:.0} | {:.1}x | {first:.0} |",
        second / peer
    );
}

fn window(scene: &str, shader: &str) {
    let (sandbox, mut command) = copy(scene);
    let mut window = paused(&mut command);
    let time_to_change = |act: &dyn Fn()| {
        median(|| {
            rest(&window);
            let before = rows(&window);
            time_until(act, || rows(&window) != before)
        })
    };

    // First, while the camera is still the scene's own.
    let shader = format!("s/{shader}");
    let original = sandbox.text(&shader);
    let save = time_to_change(&|| sandbox.write(&shader, tinted(&original)));
    // A few notches only: `coral` is at its `min_distance` after six, and a seventh changes nothing.
    let [turn, zoom] = ["Left", "plus"].map(|key| time_to_change(&|| window.press(key)));
    let resize = median(|| {
        rest(&window);
        let (before, width) = (rows(&window), window.look().unwrap().size()[0] + 10);
        let resize = || window.xdotool(&format!("windowsize WINDOW {width} 480"));
        time_until(resize, || rows(&window) != before)
    });
    let overlay = median(|| {
        rest(&window);
        let corner = || window.look_at([20, 20], [8, 8]);
        let before = corner();
        time_until(|| window.press("Tab"), || corner() != before)
    });
    let screenshot = median(|| {
        rest(&window);
        milliseconds(|| {
            window.press("F12");
            window.program.hear("saved");
        })
    });
    println!(
        "| {scene} | {turn:.0} | {zoom:.0} | {overlay:.0} | {resize:.0} | {screenshot:.0} | {save:.0} |"
    );
}

/// The shader with a colour that no run has used, so that no cache answers.
fn tinted(shader: &str) -> String {
    let [r, g, b] = [(); 3].map(|()| fastrand::f32());
    let tint = format!("vec3({r:?}, {g:?}, {b:?})");
    match shader.contains("void main()") {
        true => format!(
            "{}\nvoid main() {{ edited(); color.rgb *= {tint}; }}",
            shader.replace("void main()", "void edited()")
        ),
        false => format!(
            "{}\nMaterial material(Point p) {{ Material it = edited(p); it.base_color *= {tint}; return it; }}",
            shader.replace("Material material(", "Material edited(")
        ),
    }
}

/// Like `falls_asleep`, whose half a second before each action would be most of the tour.
fn rest(window: &Window) {
    let is_idle = || {
        let before = window.program.cpu_ticks();
        thread::sleep(Duration::from_millis(200));
        window.program.cpu_ticks() == before
    };
    time_until(|| {}, is_idle);
}

fn median(mut time: impl FnMut() -> f64) -> f64 {
    let mut times = vec![time()];
    if times[0] < SLOW {
        times.extend((1..RUNS).map(|_| time()));
    }
    percentile(&times, 50)
}
