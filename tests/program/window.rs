//! The window, driven as a user drives it.

use std::time::Duration;

use crate::support::*;

const SMALL: &str = "--size 320x240";

#[test]
fn the_window_and_its_screenshot_have_the_bytes_of_render() {
    let sandbox = Sandbox::new();
    let mut window = Window::open(&sandbox, &format!("{SMALL} --no-overlay"));
    window.shows(&sandbox.render(SMALL));
    assert!(window.title().starts_with("vkmarble"));

    // A screenshot leaves the overlay out.
    window.press("Tab F12");
    window.program.hear("saved marble.png");
    assert_eq!(sandbox.read("marble.png"), sandbox.read("rendered.png"));
    window.quit();
}

#[test]
fn keys_and_the_mouse_move_the_camera_and_r_brings_it_back() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox, &format!("{SMALL} --no-overlay"));
    let home = sandbox.render(SMALL);
    let moves_to = |options: &str| {
        let wanted = sandbox.render(&format!("{SMALL} {options}"));
        window.sees(options, |seen| seen.difference(&wanted) < 0.1);
        window.press("r");
        window.shows(&home);
    };
    window.shows(&home);
    window.press("Down Down");
    moves_to("--rotate 60,0,0");
    window.press("Right");
    moves_to("--rotate 50,5,0");
    window.press("plus");
    moves_to("--distance 2.52");
    window.point([160, 120]);
    window.xdotool("click 5");
    window.sees("a smaller torus", |seen| {
        seen.count(|[red, ..]| red > 60) < home.count(|[red, ..]| red > 60) * 9 / 10
    });
    window.press("r");
    // Halfway to the edge of the trackball is asin(1/2).
    window.drag([160, 120], [220, 120]);
    moves_to("--rotate 50,30,0");
    window.quit();
}

#[test]
fn sixty_resizes_end_in_the_right_picture() {
    let sandbox = Sandbox::new();
    let window = Window::open(&sandbox, &format!("{SMALL} --no-overlay"));
    window.shows(&sandbox.render(SMALL));
    let resizes = (0..60).map(|step| {
        format!(
            "windowsize WINDOW {} {} sleep 0.016 ",
            100 + 7 * step,
            400 - 5 * step
        )
    });
    window.xdotool(&resizes.collect::<String>());
    window.xdotool("windowsize WINDOW 1 1 sleep 0.2 windowsize WINDOW 301 211");
    window.shows(&sandbox.render("--size 301x211"));
    window.quit();
}

#[test]
fn a_minimised_animation_rests_and_comes_back_with_what_was_saved_meanwhile() {
    let clock = "layout(push_constant) uniform P { float time; };";
    let sandbox = Sandbox::painting(&paint(clock, "vec3(min(time, 0.0), 200, 0)"));
    let mut window = Window::open(&sandbox, &format!("s {SMALL} --no-overlay"));
    window.turns([0, 200, 0]);
    window.xdotool("windowminimize --sync WINDOW");
    window.program.falls_asleep();
    sandbox.edit("s/paint.frag", "200", "100");
    window.program.hear("reloaded");
    window.xdotool("windowactivate --sync WINDOW");
    window.turns([0, 100, 0]);
    window.quit();
}

#[test]
fn space_pauses_the_clock() {
    let clock = "layout(push_constant) uniform P { float time; };";
    let sandbox = Sandbox::painting(&paint(clock, "vec3(fract(time) * 255.0, 200, 0)"));
    let window = Window::open(&sandbox, &format!("s {SMALL} --no-overlay"));
    let first = window.sees("the scene", |seen| seen.middle()[1] > 100);
    window.sees("motion", |seen| *seen != first);
    window.press("space");
    let paused = window.settled();
    std::thread::sleep(Duration::from_millis(300));
    window.shows(&paused);
    window.press("space");
    window.sees("motion", |seen| *seen != paused);
    window.quit();
}

#[test]
fn the_clock_does_not_wrap_within_a_day() {
    let clock = "#include <vkmarble/frame.glsl>\nlayout(push_constant) uniform P { float time; };";
    let sandbox = Sandbox::painting(&paint(
        clock,
        "floor(vec3(time, frame.time, 0) / 4000.0) * 10.0",
    ));
    for (time, level) in [(4000, 10), (100_000, 250)] {
        let options = format!("s --size 64x64 --time {time}");
        assert_eq!(sandbox.render(&options).middle(), [level, level, 0]);
        let window = Window::open(&sandbox, &format!("{options} --no-overlay"));
        window.turns([level, level, 0]);
        window.quit();
    }
}

#[test]
fn f11_fills_the_screen_and_leaves_it() {
    let sandbox = Sandbox::painting(&flat([0, 0, 200]));
    let window = Window::open(&sandbox, &format!("s {SMALL} --no-overlay"));
    window.turns([0, 0, 200]);
    for size in [[1400, 1000], [320, 240]] {
        window.press("F11");
        window.sees("the new size", |seen| {
            seen.size() == size && seen.is(size.map(|side| side - 1), [0, 0, 200])
        });
    }
    window.quit();
}

#[test]
fn it_draws_a_number_of_frames_and_exits() {
    let sandbox = Sandbox::new();
    let desktop = Desktop::new();
    for mode in ["fifo", "immediate"] {
        let mut command = sandbox.command(&format!(
            "{SMALL} --frames 5 --validate --present-mode {mode}"
        ));
        Outcome::of(follow_as_gpu(&mut command).env("DISPLAY", &desktop.display)).was_valid();
    }
}
