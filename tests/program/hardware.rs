//! The ways of real GPUs that change how work is submitted, timed and read, acted out by the stand-in loader.

use serde_json::Value;

use crate::support::*;

/// Runs a command under validation as if on a GPU, and gives its output and the calls that it made.
#[track_caller]
fn on_gpu(sandbox: &Sandbox, arguments: &str) -> (String, String) {
    sandbox.write("calls", "");
    let mut command = troubled(sandbox, &format!("{arguments} --validate"));
    let outcome = Outcome::of(command.env(AS_GPU, "1")).was_valid();
    (outcome.stdout, sandbox.text("calls"))
}

fn timings(sandbox: &Sandbox) -> Value {
    let (json, _) = on_gpu(
        sandbox,
        "profile s --frames 4 --size 32x32 --json --trace trace.json",
    );
    serde_json::from_str::<Value>(&json).unwrap()["timings"].take()
}

#[test]
fn a_large_picture_is_drawn_in_several_submissions_with_the_same_pixels() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "s/scene.toml",
        "
        image.ramp.compute = 'ramp.comp'
        mesh.ball.sphere.divisions = 2
        draw = [{ mesh = 'ball', fragment = 'paint.frag' }]",
    );
    sandbox.write("s/ramp.comp", "
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 1, rgba8) uniform writeonly image2D ramp;
        void main() { imageStore(ramp, ivec2(gl_GlobalInvocationID.xy), vec4(gl_GlobalInvocationID.xyxy) / 1e3); }");
    let color = "255.0 * texelFetch(ramp, ivec2(gl_FragCoord.xy), 0).rgb";
    sandbox.write("s/paint.frag", paint("uniform sampler2D ramp;", color));
    let submissions = |size| {
        let (_, calls) = on_gpu(&sandbox, &format!("render s --size {size} -o gpu.png"));
        calls.matches("submit").count()
    };
    let (small, large) = (submissions("8x8"), submissions("1001x901"));
    assert_eq!(large - small, 2 * 3);
    assert!(sandbox.render("s --size 1001x901") == Picture::open(sandbox.path("gpu.png")));
}

#[test]
fn pictures_are_read_from_cached_memory_even_where_that_is_not_coherent() {
    let sandbox = Sandbox::painting(&flat(RED));
    let (_, calls) = on_gpu(&sandbox, "render s --size 9x7 -o p.png");
    assert!(!calls.contains("invalidate"));
    sandbox.write("incoherent-cache", "");
    let (_, calls) = on_gpu(&sandbox, "render s --size 9x7 -o p.png");
    assert!(
        calls.contains("allocate type 1\nsubmit\ninvalidate"),
        "{calls}"
    );
    Picture::open(sandbox.path("p.png")).assert_at([8, 6], RED);
}

#[test]
fn timestamps_that_a_driver_misses_or_defers_are_reported_as_missing() {
    let sandbox = Sandbox::painting(&flat(RED));
    assert!(timings(&sandbox)["gpu:canvas"]["p50"].is_f64());
    sandbox.write("uncopied-queries", "");
    assert_eq!(timings(&sandbox).get("gpu"), Some(&Value::Null));
    sandbox.write("as-moltenvk", "");
    let found = timings(&sandbox);
    assert!(found["gpu"]["p50"].as_f64().unwrap() > 0.0);
    assert_eq!(found.get("gpu:canvas"), Some(&Value::Null));
}

#[test]
fn a_gpu_is_warmed_up_for_a_time_and_then_draws_the_frames_that_were_asked_for() {
    let sandbox = Sandbox::painting(&flat(RED));
    let (json, calls) = on_gpu(&sandbox, "profile s --frames 3 --size 8x8 --json");
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["frames"], 3);
    let on_gpu = calls.matches("submit").count();
    sandbox.write("calls", "");
    let mut command = troubled(&sandbox, "profile s --frames 3 --size 8x8");
    Outcome::of(command.env_remove(AS_GPU)).succeeded();
    assert!(on_gpu > sandbox.text("calls").matches("submit").count());
}

#[test]
fn a_window_presents_on_a_queue_of_its_own_where_there_is_one() {
    let sandbox = Sandbox::painting(&flat(RED));
    sandbox.write("two-queues", "");
    sandbox.write("calls", "");
    let window = Desktop::new().open(&mut troubled(&sandbox, "s --size 400x300 --validate"));
    window.turns(RED);
    window.quit();
    let calls = sandbox.text("calls");
    assert!(calls.contains("present apart\n") && !calls.contains("present\n"));
}

#[test]
fn an_old_vulkan_is_blamed_on_renderdoc_only_under_renderdoc() {
    let sandbox = Sandbox::new();
    sandbox.write("vulkan-1.2", "");
    let mut command = troubled(&sandbox, "render -o p.png");
    Outcome::of(&mut command).failed(1, "update its driver");
    Outcome::of(command.env("ENABLE_VULKAN_RENDERDOC_CAPTURE", "1"))
        .failed(1, "RenderDoc offers no more");
}
