//! Times what a user waits for in the window, on an X server of its own: `cargo bench --bench window [-- FILTER]`.

#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;

use std::process::Command;
use std::thread;
use std::time::{Duration, Instant};

mod filter;
mod timing;

use support::*;
use timing::{milliseconds, percentile, time_to_change, time_until};

const SAVES: usize = 100;
const RELOADS: usize = 1000;
const REPEATS: usize = 7;

fn main() {
    filter::run(&[
        ("save", save_to_pixels),
        ("idle", idle),
        ("memory", memory_over_reloads),
        ("planet", click_to_level),
        ("snow", save_to_terrain),
    ]);
}

fn save_to_pixels() {
    let (sandbox, mut window) = open("marble", "");
    let original = sandbox.text("s/marble.frag");
    let [
        mut totals,
        mut noticing,
        mut compiles,
        mut pipelines,
        mut peer,
    ] = [const { Vec::new() }; 5];
    for save in 0..SAVES {
        // A constant that no run has used, so that no cache answers.
        let tint = 0.3 + 0.5 * (save % 2) as f32 + 0.1 * fastrand::f32();
        let edited = original.replace(
            "blinn_phong(albedo",
            &format!("blinn_phong({tint} * albedo"),
        );
        totals.push(time_to_change(&window, || {
            sandbox.write("s/marble.frag", &edited)
        }));

        let line = window.program.hear("reloaded");
        let after = |word: &str| {
            line.split_once(word)
                .unwrap()
                .1
                .split(' ')
                .next()
                .unwrap()
                .parse::<f64>()
                .unwrap()
        };
        compiles.push(after(" compile "));
        pipelines.push(after(" pipeline "));
        noticing.push(after(" in ") - after(" compile ") - after(" pipeline "));

        window.program.falls_asleep();
        let mut glslc = Command::new("glslc");
        glslc
            .args(["-I", "s", "s/marble.frag", "-o", "peer.spv"])
            .current_dir(sandbox.path(""));
        peer.push(milliseconds(|| drop(Outcome::of(&mut glslc).succeeded())));
    }
    let [total, noticing, compile, pipeline, peer] =
        [&totals, &noticing, &compiles, &pipelines, &peer].map(|times| percentile(times, 50));
    println!(
        "save to pixels: p50 {total:.1} ms, p99 {:.1} ms; one glslc call {peer:.1} ms; ratio {:.2}",
        percentile(&totals, 99),
        total / peer
    );
    let drawing = total - noticing - compile - pipeline;
    for (step, time) in [
        ("read and check", noticing),
        ("compile", compile),
        ("pipeline", pipeline),
        ("first draw and present", drawing),
    ] {
        println!("  {step:24}{time:6.1} ms {:4.0}%", 100.0 * time / total);
    }
}

fn idle() {
    let (_sandbox, window) = open("marble", "");
    let before = window.program.cpu_ticks();
    thread::sleep(Duration::from_secs(10));
    println!(
        "a still scene: {:.1}% of a core",
        (window.program.cpu_ticks() - before) as f64 / 10.0
    );
}

fn memory_over_reloads() {
    let (sandbox, mut window) = open("marble", "--no-overlay");
    let original = sandbox.text("s/marble.frag");
    print!("resident MiB after reloads:");
    for reload in 1..=RELOADS {
        let tint = 0.3 + 0.5 * (reload % 2) as f32 + 0.1 * fastrand::f32();
        let edited = original.replace(
            "blinn_phong(albedo",
            &format!("blinn_phong({tint} * albedo"),
        );
        sandbox.write("s/marble.frag", edited);
        window.program.hear("reloaded");
        thread::sleep(Duration::from_millis(60));
        if reload % (RELOADS / 5) == 0 {
            window.program.falls_asleep();
            print!("  {reload}: {:.1}", window.program.resident_mebibytes());
        }
    }
    println!();
}

fn click_to_level() {
    let (_sandbox, window) = open("planet", "--no-overlay");
    let (markers, levels): (Vec<f64>, Vec<f64>) = (0..=REPEATS as u32)
        .map(|click| {
            window.press("1");
            let [x, y] = [220 + 30 * click, 200 + 10 * click];
            window.point([x, y]);
            window.program.falls_asleep();
            let around = || window.look_at([x as i16 - 40, y as i16 - 40], [80, 80]);
            let before = around();
            let marker = time_until(
                || window.xdotool("mousedown 1 mouseup 1"),
                || around() != before,
            );
            window.program.falls_asleep();
            let level = time_to_change(&window, || window.press("3"));
            window.program.falls_asleep();
            (marker, level)
        })
        .unzip();
    println!(
        "a click to its marker: {:.0} ms, and the key to its level: {:.0} ms; the first time {:.0} and {:.0}",
        percentile(&markers[1..], 50),
        percentile(&levels[1..], 50),
        markers[0],
        levels[0]
    );
}

fn save_to_terrain() {
    let (sandbox, window) = open("snow", "");
    let original = sandbox
        .text("s/field.comp")
        .replace("void main()", "void edited()");
    let (firsts, fulls): (Vec<f64>, Vec<f64>) = (0..REPEATS)
        .map(|_| {
            // The same field under new code. Its draft looks different enough to notice.
            let main = format!(
                "void main() {{ if (gl_GlobalInvocationID.x < {}u) edited(); }}",
                fastrand::u32(100_000..)
            );
            let finished = window.settled();
            let start = Instant::now();
            let first = time_to_change(&window, || {
                sandbox.write("s/field.comp", format!("{original}\n{main}"))
            });
            window.sees("the full terrain", |seen| {
                (350..640).all(|x| seen.at(x, 340) == finished.at(x, 340))
            });
            (first, start.elapsed().as_secs_f64() * 1e3)
        })
        .unzip();
    println!(
        "a save of the field to new terrain: {:.0} ms, and in full {:.0} ms",
        percentile(&firsts, 50),
        percentile(&fulls, 50)
    );
}

/// A copy of a built-in scene, in a window of 640 × 480 that has come to rest.
fn open(scene: &str, options: &str) -> (Sandbox, Window) {
    let sandbox = Sandbox::new();
    sandbox.run(&format!("new s --from {scene}")).succeeded();
    let window = Desktop::new().open(&mut sandbox.command(&format!("s --size 640x480 {options}")));
    window.sees("the scene", |seen| {
        seen.at(400, 340).iter().any(|&level| level > 60)
    });
    window.program.falls_asleep();
    (sandbox, window)
}
