//! What lavapipe never does, acted out by `tests/data/troubled_loader.rs`.

use crate::support::*;

#[test]
fn bake_check_and_new_never_load_vulkan() {
    let sandbox = Sandbox::new();
    for (arguments, loads) in [
        ("bake --size 8 -o a.raw", false),
        ("check planet", false),
        ("new s", false),
        ("devices", true),
    ] {
        sandbox.write("vulkan-is-not-loaded", "");
        Outcome::of(&mut troubled(&sandbox, arguments)).succeeded();
        assert_eq!(
            !sandbox.path("vulkan-is-not-loaded").exists(),
            loads,
            "{arguments}"
        );
    }
}

#[test]
fn a_lost_device_ends_a_command_with_a_message() {
    let sandbox = Sandbox::new();
    sandbox.write("old.png", "precious");
    sandbox.write("lose-the-device", "");
    Outcome::of(&mut troubled(&sandbox, "render --size 8x8 -o old.png")).failed(1, "lost");
    assert_eq!(sandbox.text("old.png"), "precious");
}

#[test]
fn the_window_outlives_a_lost_device() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut window = Desktop::new().open(&mut troubled(&sandbox, "s --size 400x300"));
    window.turns(RED);
    window.settled();
    sandbox.write("lose-the-device", "");
    window.press("Left");
    window.program.hear("lost");
    window.settled().assert_at([399, 0], RED);
    sandbox.write("s/paint.frag", flat(BLUE));
    window.turns(BLUE);
    window.press("Escape");
    window.program.finish().succeeded();
}

#[test]
fn a_gpu_that_hangs_is_waited_for_and_then_replaced_with_nothing_left_behind() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut command = troubled(
        &sandbox,
        "s --size 64x64 --no-overlay --timeout 3 --validate",
    );
    let mut window = Desktop::new().open(command.env(AS_GPU, "1"));
    window.turns(RED);
    window.settled();
    sandbox.write("refuse-one-device", "");
    sandbox.write("endless-draws", "");
    sandbox.write("s/paint.frag", flat(BLUE));
    window.program.hear("never ends");
    until(|| window.title().contains("waiting").then_some(())).unwrap();
    std::fs::remove_file(sandbox.path("endless-draws")).unwrap();
    window.xdotool("windowsize WINDOW 80 80");
    window.sees("the last good scene", |seen| seen.is([79, 79], RED));
    assert!(!sandbox.path("refuse-one-device").exists());
    sandbox.write("s/paint.frag", flat(GREEN));
    window.turns(GREEN);
    window.quit();
}

#[test]
fn an_srgb_swapchain_that_goes_out_of_date_shows_the_bytes_of_render() {
    let sandbox = Sandbox::new();
    sandbox.write("only-srgb", "");
    sandbox.write("out-of-date", "");
    let mut window = Desktop::new().open(&mut troubled(
        &sandbox,
        "--size 320x240 --no-overlay --validate",
    ));
    window.shows(&sandbox.render("--size 320x240"));
    assert!(!sandbox.path("out-of-date").exists());
    window.press("Tab F12");
    window.program.hear("saved marble.png");
    assert_eq!(sandbox.read("marble.png"), sandbox.read("rendered.png"));
    // The panel's own grey, which a second encoding would lighten.
    window.sees("the overlay", |seen| seen.is([280, 56], [27; 3]));
    window.quit();
}

/// Validation layer 1.4.341 reads them only when its thread is held up at the wrong moment.
#[test]
fn a_layer_that_reads_finished_submissions_finds_their_command_buffers() {
    let sandbox = Sandbox::painting(&flat(RED));
    sandbox.write("read-old-submissions", "");
    let window = Desktop::new().open(&mut troubled(&sandbox, "s --size 400x300 --validate=gpu"));
    window.turns(RED);
    window.xdotool("windowsize WINDOW 500 400");
    window.sees("the new size", |seen| {
        seen.size() == [500, 400] && seen.is([499, 399], RED)
    });
    window.quit();
}

fn open_impatient(sandbox: &Sandbox) -> Window {
    let window = Desktop::new().open(&mut troubled(
        sandbox,
        "s --size 64x64 --no-overlay --timeout 4",
    ));
    window.turns(RED);
    window.settled();
    window
}

#[test]
fn a_view_whose_draw_or_bake_never_ends_is_left_for_the_last_good_one() {
    for trouble in ["endless-meshes", "endless-bakes"] {
        let sandbox = Sandbox::painting(&flat(RED));
        sandbox.write(
            "s/scene.toml",
            "
            mesh = { canvas.screen = {}, ball.sphere.divisions = 64 }
            image.baked = { size = 8, compute = 'bake.comp' }
            view = { first = {}, second = {} }
            draw = [
                { mesh = 'canvas', fragment = 'paint.frag', views = ['first'] },
                { mesh = 'ball', fragment = 'ball.frag', views = ['second'] },
            ]",
        );
        sandbox.write(
            "s/bake.comp",
            "
            layout(local_size_x = 8, local_size_y = 8) in;
            layout(binding = 1, r32f) uniform writeonly image2D baked;
            void main() { imageStore(baked, ivec2(gl_GlobalInvocationID.xy), vec4(1)); }",
        );
        sandbox.write(
            "s/ball.frag",
            paint(
                "layout(binding = 1) uniform sampler2D baked;",
                "texture(baked, vec2(0)).rgb",
            ),
        );
        sandbox.write(trouble, "");
        let mut window = open_impatient(&sandbox);
        window.press("2");
        window.program.hear("never ends");
        sandbox.write("s/paint.frag", flat(GREEN));
        window.turns(GREEN);
    }
}

#[test]
fn a_scene_that_never_ends_from_one_angle_gets_two_tries_and_then_waits_for_a_save() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut window = open_impatient(&sandbox);
    sandbox.write("endless-draws", "");
    window.press("Left");
    window.program.hear("never ends");
    window.program.hear("never ends");
    window.settled();
    std::fs::remove_file(sandbox.path("endless-draws")).unwrap();
    sandbox.write("s/paint.frag", flat(GREEN));
    window.turns(GREEN);
    assert_eq!(window.program.stderr().matches("never ends").count(), 2);
}
