//! Random edits, resizes and scene switches under validation: `cargo bench --bench soak [-- MINUTES]`.
//!
//! It fails at any validation message. After each round it returns to the same scene, and prints
//! what the program holds, which should not grow.

#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;

use std::time::{Duration, Instant};
use std::{env, fs, thread};

use support::*;

const SCENES: [&str; 6] = ["marble", "wobble", "planet", "snow", "coral", "sparks"];
const ROUND: Duration = Duration::from_secs(120);

fn main() {
    let minutes: u32 = env::args()
        .find_map(|argument| argument.parse().ok())
        .unwrap_or(2);
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(30));
    for scene in SCENES {
        sandbox
            .run(&format!("new {scene} --from {scene}"))
            .succeeded();
    }
    sandbox.write(
        "model.obj",
        "v 0 0 0\nv 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 3 2\nf 1 2 4\nf 2 3 4\nf 3 1 4\n",
    );
    let window = Window::open(&sandbox, "marble --size 400x300 --timeout 60");
    window.program.falls_asleep();
    window.press("space");

    for round in 1..=minutes.div_ceil(2) {
        let (start, mut scene, mut actions) = (Instant::now(), SCENES[0], 0);
        while start.elapsed() < ROUND {
            match random.u32(..40) {
                0 => {
                    scene = random.choice(SCENES).unwrap();
                    window.drop_file(&sandbox.path(scene));
                }
                1 => window.drop_file(&sandbox.path("model.obj")),
                2..10 => window.xdotool(&format!(
                    "windowsize WINDOW {} {}",
                    random.u32(1..400),
                    random.u32(1..300)
                )),
                10..20 => window.press(
                    random
                        .choice([
                            "Left",
                            "Up",
                            "plus",
                            "minus",
                            "r",
                            "h",
                            "Tab",
                            "1",
                            "2",
                            "3",
                            "period",
                            "BackSpace",
                        ])
                        .unwrap(),
                ),
                _ => edit(&sandbox, scene, &mut random),
            }
            actions += 1;
            thread::sleep(Duration::from_millis(random.u64(..600)));
        }
        window.drop_file(&sandbox.path(SCENES[0]));
        window.xdotool("windowsize WINDOW 400 300");
        window.program.falls_asleep();
        let open_files = fs::read_dir(format!("/proc/{}/fd", window.program.child.id()))
            .unwrap()
            .count();
        println!(
            "minute {:2}: {actions} actions, {:.0} MiB resident, {open_files} open files",
            2 * round,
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

/// Breaks a fragment shader for a moment, or gives it new code.
fn edit(sandbox: &Sandbox, scene: &str, random: &mut fastrand::Rng) {
    const MARK: &str = "\n// Edited.\n";
    let files = fs::read_dir(sandbox.path(scene))
        .unwrap()
        .map(|entry| entry.unwrap().file_name().into_string().unwrap());
    let shaders: Vec<String> = files
        .filter(|name| {
            name.ends_with(".frag")
                && sandbox
                    .text(&format!("{scene}/{name}"))
                    .contains("void main()")
        })
        .collect();
    let name = format!("{scene}/{}", random.choice(&shaders).unwrap());
    let text = sandbox.text(&name);
    let original = text
        .split(MARK)
        .next()
        .unwrap()
        .replace("void main()", "void edited()");
    if random.u32(..5) == 0 {
        sandbox.write(&name, "broken");
        thread::sleep(Duration::from_millis(300));
    }
    sandbox.write(
        &name,
        format!(
            "{original}{MARK}void main() {{ edited(); if (gl_FragCoord.x > {}.0) discard; }}",
            random.u32(100..100_000)
        ),
    );
}
