//! Random edits, gestures, exports and scene switches under validation:
//! `cargo bench --bench soak [-- MINUTES]`, where 0.25 is a quarter of one.
//!
//! It fails at any validation message. After each round it returns to the same scene, and prints
//! what the program holds, which should not grow.

#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};
use std::{env, fs, thread};

use fastrand::Rng;
use support::*;

const BUILT_IN: [&str; 7] = [
    "marble", "wobble", "planet", "snow", "coral", "sparks", "carrara",
];
const TOY: &str = "toy.json";
const ROUND: Duration = Duration::from_secs(120);
const KEYS: &str = "Left Up plus minus r h Tab 1 2 3 4 period BackSpace ctrl+z ctrl+z ctrl+y F12";

fn main() {
    let minutes = env::args().find_map(|argument| argument.parse::<f64>().ok());
    let length = Duration::from_secs_f64(60.0 * minutes.unwrap_or(2.0));
    let (sandbox, mut random) = (Sandbox::new(), Rng::with_seed(30));
    for scene in BUILT_IN {
        sandbox
            .run(&format!("new {scene} --from {scene}"))
            .succeeded();
    }
    sandbox.write(TOY, include_str!("../tests/data/seeds/buffers.json"));
    sandbox.write(
        "model.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
    );
    let window = Window::open(&sandbox, "marble --size 400x300 --timeout 60");
    window.program.falls_asleep();
    window.press("space");

    // In turn and from the end, so that even a short run meets the material and the buffers.
    let mut scenes = BUILT_IN.into_iter().chain([TOY]).rev().cycle();
    let mut done = Duration::ZERO;
    while done < length {
        let round = ROUND.min(length - done);
        let (start, mut scene, mut actions) = (Instant::now(), BUILT_IN[0], 0);
        while start.elapsed() < round {
            if actions % 25 == 0 {
                scene = scenes.next().unwrap();
                window.drop_file(&sandbox.path(scene));
            }
            act(&window, &sandbox, scene, &mut random);
            actions += 1;
            thread::sleep(Duration::from_millis(random.u64(..600)));
        }
        done += round;
        window.drop_file(&sandbox.path(BUILT_IN[0]));
        window.xdotool("windowsize WINDOW 400 300");
        window.program.falls_asleep();
        let open_files = fs::read_dir(format!("/proc/{}/fd", window.program.child.id()))
            .unwrap()
            .count();
        println!(
            "minute {:4.1}: {actions} actions, {:.0} MiB resident, {open_files} open files",
            done.as_secs_f64() / 60.0,
            window.program.resident_mebibytes()
        );
    }
    let stderr = window.quit().stderr;
    println!(
        "{} reloads, {} refused saves, no validation message",
        stderr.matches("reloaded").count(),
        stderr.matches("error:").count()
    );
}

fn act(window: &Window, sandbox: &Sandbox, scene: &str, random: &mut Rng) {
    match random.u32(..40) {
        0 => window.drop_file(&sandbox.path("model.obj")),
        1..7 => window.xdotool(&format!(
            "windowsize WINDOW {} {}",
            random.u32(1..400),
            random.u32(1..300)
        )),
        7..17 => window.press(random.choice(Vec::from_iter(KEYS.split(' '))).unwrap()),
        // A scene's walking view is its fourth. In any other this flies.
        17..20 => {
            let key = random.choice(["w", "a", "s", "d", "q", "e"]).unwrap();
            window.xdotool(&format!("key 4 keydown {key} sleep 0.3 keyup {key}"));
        }
        20..23 => {
            window.xdotool("windowsize WINDOW 400 300");
            window.point([random.u32(300..400), random.u32(..300)]);
            window.xdotool("keydown ctrl sleep 0.1 click 1 sleep 0.1 keyup ctrl");
        }
        // A shape, in one of the three rows where a panel may have them. A click beside it frees the keys.
        23..27 => {
            window.xdotool("windowsize WINDOW 400 300");
            let x = random.choice([122, 174, 220, 269]).unwrap();
            window.click([x, random.choice([79, 103, 127]).unwrap()]);
            window.click([390, 290]);
        }
        27 => export(sandbox, scene, random),
        _ => edit(sandbox, scene, random),
    }
}

/// Beside the window, from the files as the edits have left them.
fn export(sandbox: &Sandbox, scene: &str, random: &mut Rng) {
    let product = random.choice(["-o soak.glb", "--maps maps", "--maps tile --tile"]);
    let command = match scene {
        "marble" | "carrara" => format!("export {scene} {} --size 64", product.unwrap()),
        // It has no material, and so no maps.
        "wobble" => format!("export {scene} -o soak.glb --size 64"),
        _ => format!("render {scene} -o soak.exr --size 64x48 --frame 1 --supersample 2"),
    };
    sandbox.validate(&command);
}

/// Gives a fragment shader new code, and at times breaks it for a moment first.
fn edit(sandbox: &Sandbox, scene: &str, random: &mut Rng) {
    let number = random.u32(100..100_000);
    let (name, text) = match scene {
        TOY => {
            let original = include_str!("../tests/data/seeds/buffers.json");
            (TOY.into(), original.replace("0.9", &format!("0.{number}")))
        }
        _ => {
            let mut shaders = Vec::from_iter(
                fs::read_dir(sandbox.path(scene))
                    .unwrap()
                    .map(|entry| format!("{scene}/{}", entry.unwrap().file_name().display()))
                    .filter(|name| name.ends_with(".frag")),
            );
            random.shuffle(&mut shaders);
            let edit = |name: String| Some((name.clone(), edited(&sandbox.text(&name), number)?));
            shaders.into_iter().find_map(edit).unwrap()
        }
    };
    if random.u32(..5) == 0 {
        sandbox.write(&name, "broken");
        thread::sleep(Duration::from_millis(300));
    }
    sandbox.write(&name, text);
}

/// The shader with its `main` or its `material` wrapped in another that has `number` in it.
fn edited(shader: &str, number: u32) -> Option<String> {
    const MARK: &str = "\n// Edited.\n";
    let original = shader.split(MARK).next().unwrap();
    let (entry, renamed, wrapper) = if shader.contains("void main()") {
        let body = format!("edited(); if (gl_FragCoord.x > {number}.0) discard;");
        (
            "void main()",
            "void edited()",
            format!("void main() {{ {body} }}"),
        )
    } else if shader.contains("Material material(") {
        let body = format!("Material it = edited(point); it.roughness = 0.{number}; return it;");
        let wrapper = format!("Material material(Point point) {{ {body} }}");
        ("Material material(", "Material edited(", wrapper)
    } else {
        return None;
    };
    Some(format!(
        "{}{MARK}{wrapper}",
        original.replace(entry, renamed)
    ))
}
