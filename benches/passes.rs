//! What the engine of passes costs: `cargo bench --bench passes [-- FILTER]`.

#[allow(dead_code, unused_imports)]
#[path = "../tests/program/support/mod.rs"]
mod support;

mod allocations;
mod filter;

use std::sync::Arc;
use std::time::Instant;

use serde_json::Value;
use support::*;
use vkmarble::render::{
    BuildRequest, Builder, FrameTimer, GpuChoices, PictureSpec, Player, Renderer,
};
use vkmarble::scene::{Choices, Loader, Source, Timeline};

const TURNS: usize = 5;
const PASSES: usize = 16;
const ITERATIONS: u32 = 10_000;

fn main() {
    if allocations::run_as_program() {
        return;
    }
    filter::run(&[
        ("host", host_work),
        ("iterations", iterations),
        ("scenes", built_in_scenes),
    ]);
}

/// The scene `s`: a chain of small images, of compute and fragment shaders in turn, and the picture.
/// Each reads `frame`, a parameter, its own past and the image before it.
fn chain(images: usize, keys: &str) -> Sandbox {
    let last = format!("layout(binding = 1) uniform sampler2D p{};", images - 1);
    let color = format!("texelFetch(p{}, ivec2(0), 0).rgb", images - 1);
    let sandbox = Sandbox::painting(&paint(&last, &color));
    let mut manifest = SCREEN_SCENE.to_owned();
    for index in 0..images {
        let mut source = format!(
            "#version 450\n#include <vkmarble/frame.glsl>\n\
             layout(push_constant) uniform P {{ float gain; }};\n\
             layout(binding = 2) uniform sampler2D previous_p{index};\n"
        );
        let mut value =
            format!("gain * texelFetch(previous_p{index}, at, 0) + frame.iteration % 2");
        if let Some(before) = index.checked_sub(1) {
            source += &format!("layout(binding = 3) uniform sampler2D p{before};\n");
            value += &format!(" + texelFetch(p{before}, at, 0)");
        }
        let (key, file) = if index % 2 == 0 {
            source += &format!(
                "layout(local_size_x = 8, local_size_y = 8) in;\n\
                 layout(binding = 1, rgba16f) uniform writeonly image2D p{index};\n\
                 void main() {{ ivec2 at = ivec2(gl_GlobalInvocationID); imageStore(p{index}, at, {value}); }}"
            );
            ("compute", format!("p{index}.comp"))
        } else {
            source += &format!(
                "layout(location = 0) out vec4 color;\n\
                 void main() {{ ivec2 at = ivec2(gl_FragCoord); color = {value}; }}"
            );
            ("fragment", format!("p{index}.frag"))
        };
        sandbox.write(&format!("s/{file}"), source);
        manifest += &format!("[image.p{index}]\nsize = 8\n{key} = '{file}'\n{keys}\n");
    }
    sandbox.write("s/scene.toml", manifest);
    sandbox
}

fn host_work() {
    let (sandbox, desktop) = (chain(PASSES - 1, ""), Desktop::new());
    let timings = timings(&sandbox, "s --size 64x64 --frames 2000");
    println!(
        "{PASSES} passes: cpu {:.3} ms a frame (p99 {:.3})",
        timings["cpu"]["p50"].as_f64().unwrap(),
        timings["cpu"]["p99"].as_f64().unwrap()
    );
    for command in ["s --no-overlay", "profile s --headless"] {
        let count = allocations::in_a_frame(command, |it| {
            it.current_dir(sandbox.path(""))
                .env("DISPLAY", &desktop.display)
        });
        println!("allocations by Rust code in a frame of `vkmarble {command}`: {count:.2}");
    }
}

/// The same runs of an 8 × 8 image as one bake, and with a wait for each, at the best of some turns.
fn iterations() {
    let (gpu, choices) = (GpuChoices::default().open().unwrap(), Choices::default());
    let timeline = Timeline::from(0.0);
    let player = |keys: &str, frames: u32| {
        let sandbox = chain(1, keys);
        let source = Source::find(&sandbox.path("s")).unwrap();
        let scene = Arc::new(Loader::new().load(&source, &|_| {}).unwrap());
        let mut renderer = Renderer::new(&gpu, "scene", &FrameTimer::off()).unwrap();
        let request = BuildRequest {
            wants_picture: false,
            also: Some("p0"),
            ..BuildRequest::new(&scene, &choices, timeline.moment(0))
        };
        // A new one, which has no bake to reuse.
        let builder = Builder::new(&gpu, PictureSpec::default()).unwrap();
        let start = Instant::now();
        let mut player = Player::new(builder, &request, Default::default()).unwrap();
        for frame in 0..frames {
            player
                .play_to(&mut renderer, [8, 8], timeline, frame)
                .unwrap();
        }
        start.elapsed().as_secs_f64() * 1e6 / f64::from(ITERATIONS)
    };
    let (mut batched, mut waited) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..TURNS {
        batched = batched.min(player(&format!("iterations = {ITERATIONS}"), 0));
        waited = waited.min(player("", ITERATIONS));
    }
    println!(
        "an iteration: {batched:.1} µs in a bake, and {waited:.1} µs with a submission and a wait"
    );
}

fn built_in_scenes() {
    for scene in ["coral", "sparks"] {
        let timings = timings(&Sandbox::new(), &format!("{scene} --frames 60"));
        let [frame, cpu] = ["frame", "cpu"].map(|series| timings[series]["p50"].as_f64().unwrap());
        println!("{scene}: a frame of {frame:.1} ms, with cpu {cpu:.3} ms");
    }
}

fn timings(sandbox: &Sandbox, arguments: &str) -> Value {
    let outcome = sandbox.run(&format!("profile {arguments} --headless --json"));
    let mut report: Value = serde_json::from_str(&outcome.succeeded().stdout).unwrap();
    report["timings"].take()
}
