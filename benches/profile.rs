//! Checks that the profiler is truthful and cheap: `cargo bench --bench profile [-- FILTER]`.

#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;

mod allocations;
mod filter;

use std::cell::RefCell;
use std::process::Command;
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;
use support::*;
use vkmarble::profile::{Side, compare, side_of};
use vkmarble::render::{
    BuildRequest, Builder, DEFAULT_SIZE, FrameTimer, GpuChoices, PictureSpec, Player, Renderer,
};
use vkmarble::scene::{Choices, Loader, Moment, Source};

const RUNS: usize = 20;

fn main() {
    if allocations::run_as_program() {
        return;
    }
    filter::run(&[
        ("allocations", allocations),
        ("cpu", cpu),
        ("overhead", overhead),
        ("against", against),
    ]);
}

fn allocations() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::new());
    for command in ["--no-overlay --spin 10", "profile", "profile --headless"] {
        let count = allocations::in_a_frame(command, |it| {
            it.current_dir(sandbox.path(""))
                .env("DISPLAY", &desktop.display)
        });
        println!("allocations by Rust code in a frame of `vkmarble {command}`: {count:.2}");
    }
}

fn cpu() {
    let (sandbox, desktop) = (Sandbox::new(), Desktop::new());
    for command in ["profile --headless", "profile"] {
        let report = report(
            sandbox
                .command(&format!("{command} --json"))
                .env("DISPLAY", &desktop.display),
        );
        let [cpu, frame] =
            ["cpu", "frame"].map(|series| report["timings"][series]["p50"].as_f64().unwrap());
        println!("the marble in `vkmarble {command}`: cpu {cpu:.3} ms of a frame of {frame:.1} ms");
    }
}

/// Takes turns between a renderer that has timers and one that has none, by the wall clock.
fn overhead() {
    const FRAMES: usize = 3000;
    let (gpu, choices, moment) = (
        GpuChoices::default().open().unwrap(),
        Choices::default(),
        Moment::at(0.0),
    );
    let scene = Arc::new(Loader::new().load(&Source::default(), &|_| {}).unwrap());
    let builder = Builder::new(&gpu, PictureSpec::default()).unwrap();
    let request = BuildRequest::new(&scene, &choices, moment);
    let player = RefCell::new(Player::new(builder, &request, Default::default()).unwrap());
    let time_frame = |(renderer, timer): &mut (Renderer, FrameTimer)| {
        let start = Instant::now();
        timer.begin_frame();
        (player.borrow_mut())
            .draw(renderer, DEFAULT_SIZE, moment, timer)
            .unwrap();
        renderer.finish(timer).unwrap();
        timer.end_work();
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times = Vec::new();
    while times.len() < FRAMES {
        // Where a renderer's images lie in memory changes its speed by more than the timers do.
        // So both are made afresh now and then, in a random order.
        let timed = usize::from(fastrand::bool());
        let mut sides = [0, 1].map(|side| {
            let timer = if side == timed {
                FrameTimer::new(FRAMES)
            } else {
                FrameTimer::off()
            };
            let mut side = (Renderer::new(&gpu, "scene", &timer).unwrap(), timer);
            time_frame(&mut side);
            side
        });
        for _ in 0..16 {
            let is_plain = side_of(times.len()) == Side::Other;
            times.push(time_frame(&mut sides[timed ^ usize::from(is_plain)]));
        }
    }
    let ratio = compare(&times).unwrap();
    println!(
        "a profiled frame over a plain one: {:.4} (95% interval {:.4} to {:.4})",
        ratio.ratio, ratio.low, ratio.high
    );
}

fn against() {
    let sandbox = Sandbox::new();
    for steps in [100, 110, 400] {
        let body = format!(
            "float x = p.x; for (int i = 0; i < {steps} + iFrame / 1000000; i++) x = sin(x + p.y); c = vec4(x);"
        );
        sandbox.write(
            &format!("{steps}.frag"),
            format!("void mainImage(out vec4 c, vec2 p) {{ {body} }}"),
        );
    }
    for (pair, runs) in [
        ("marble --against marble", 2 * RUNS),
        ("110.frag --against 100.frag --size 320x240", RUNS),
        ("400.frag --against 100.frag --size 320x240", 3),
    ] {
        let (mut claims, mut ratios, mut longest) = (0, 0.0, Duration::ZERO);
        for _ in 0..runs {
            let start = Instant::now();
            let against =
                &report(&mut sandbox.command(&format!("profile {pair} --json")))["against"];
            longest = longest.max(start.elapsed());
            claims += usize::from(against["is_difference"] == true);
            ratios += against["ratio"].as_f64().unwrap();
        }
        println!(
            "{pair}: a difference in {claims} of {runs} runs, mean ratio {:.3}, longest run {longest:.1?}",
            ratios / runs as f64
        );
    }
}

fn report(command: &mut Command) -> Value {
    serde_json::from_str(&Outcome::of(command).succeeded().stdout).unwrap()
}
