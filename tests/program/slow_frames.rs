//! What the user does while a frame is still on its way.

use std::time::Duration;
use std::{fs, thread};

use crate::overlay::{BLOCK, CHOICE, COLOR, SLIDER, SLIDER_END, TICK_BOX};
use crate::support::*;

const START: [u8; 3] = [50, 0, 0];

/// Runs `act` while the GPU is busy with a frame, and gives the window once that is over.
fn during_a_frame(sandbox: &Sandbox, options: &str, act: impl FnOnce(&Window)) -> Window {
    let arguments = format!("s --size 480x360 --validate {options}");
    let window = Desktop::new().open(&mut troubled(sandbox, &arguments));
    window.turns(START);
    window.settled();
    sandbox.write("busy-at-the-next-draw", "");
    window.press("Left");
    until(|| sandbox.path("busy").exists().then_some(())).expect("a frame");
    act(&window);
    // Nothing shows when the window has heard. If it hears late, the test is only easier.
    thread::sleep(Duration::from_millis(400));
    fs::remove_file(sandbox.path("busy")).unwrap();
    window
}

/// Leaves the button down.
fn drag_the_slider(window: &Window) {
    window.point(SLIDER);
    window.xdotool("mousedown 1");
    window.point(SLIDER_END);
}

#[test]
fn a_resize_shows_with_no_further_event() {
    let sandbox = Sandbox::painting(&flat(START));
    let window = during_a_frame(&sandbox, "--no-overlay", |window| {
        window.xdotool("windowsize WINDOW 600 400")
    });
    window.shows(&sandbox.render("s --size 600x400"));
    window.quit();
}

#[test]
fn a_key_shows_with_no_further_event() {
    let sandbox = Sandbox::painting(&flat(START));
    let second = "[view.first]\n[view.second]\n\
        [[draw]]\nmesh = \"canvas\"\nfragment = \"blue.frag\"\nviews = [\"second\"]";
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}views = [\"first\"]\n{second}"),
    );
    sandbox.write("s/blue.frag", flat(BLUE));
    let window = during_a_frame(&sandbox, "--no-overlay", |window| window.press("2"));
    window.turns(BLUE);
    window.quit();
}

#[test]
fn each_press_and_release_acts_where_the_pointer_was_then() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = during_a_frame(&sandbox, "", |window| {
        drag_the_slider(window);
        window.xdotool("mouseup 1");
        window.click(TICK_BOX);
        window.point([400, 300]);
    });
    window.turns([250, 200, 0]);
    window.quit();
}

#[test]
fn a_key_comes_after_the_clicks_before_it() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let mut window = during_a_frame(&sandbox, "", |window| {
        drag_the_slider(window);
        window.xdotool("mouseup 1");
        window.click(CHOICE);
        // This closes the list, and not the window.
        window.press("Escape ctrl+s");
    });
    window.program.hear("saved");
    assert!(sandbox.text("s/scene.toml").contains("level = 250"));
    window.quit();
}

#[test]
fn a_slider_that_is_hidden_during_a_drag_is_let_go() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = during_a_frame(&sandbox, "", |window| {
        drag_the_slider(window);
        window.xdotool("key Tab mouseup 1 key Tab");
        window.click(TICK_BOX);
    });
    window.turns([250, 200, 0]);
    window.quit();
}

#[test]
fn a_model_goes_into_the_scene_that_was_dropped_just_before_it() {
    let sandbox = Sandbox::painting(&flat(START));
    sandbox.run("new marble").succeeded();
    sandbox.write("a.obj", TRIANGLE);
    let window = during_a_frame(&sandbox, "--no-overlay --rotate 0,0,0", |window| {
        window.drop_file(&sandbox.path("marble"));
        window.drop_file(&sandbox.path("a.obj"));
    });
    window.press("r");
    window.shows(&sandbox.render("marble --size 480x360 --mesh a.obj --rotate 0,0,0"));
    window.quit();
}
