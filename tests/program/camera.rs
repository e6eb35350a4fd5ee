//! The keys of a view that say how the camera may move.

use crate::support::*;

const SMALL: &str = "--size 240x180";
const MIDDLE: [u32; 2] = [120, 90];

/// Ground that is green from the open under a level horizon, and otherwise red.
fn telltale() -> String {
    let is_right = "gl_FrontFacing && abs(frame.model[1].x) < 0.002";
    let color = format!("{is_right} ? vec3(0, 200, 0) : vec3(200, 0, 0)");
    paint("#include <vkmarble/frame.glsl>", &color)
}

fn count(picture: &Picture, color: [u8; 3]) -> usize {
    picture.count(|[r, g, b, _]| [r, g, b] == color)
}

/// A sliver of a back face may show along an outline. An eye in the ground sees little else.
#[track_caller]
fn assert_in_the_open(window: &Window) -> Picture {
    let picture = window.settled();
    let [green, red] = [GREEN, RED].map(|color| count(&picture, color));
    assert!(green > 2000 && red < 50, "{green} green, {red} red");
    picture
}

fn zoom_in_fully(window: &Window) {
    window.point(MIDDLE);
    window.xdotool("click --repeat 60 --delay 1 4");
}

/// Drags as would roll a trackball, tilts down and zooms in as far as it can, and then goes round.
fn roam(window: &Window) {
    let home = window.sees("the ground", |seen| count(seen, GREEN) > 2000);
    window.drag([20, 30], [200, 10]);
    assert!(assert_in_the_open(window) != home);
    window.press(&"Up ".repeat(20));
    assert_in_the_open(window);
    zoom_in_fully(window);
    assert_in_the_open(window);
    for _ in 0..3 {
        window.press(&"Left Left Up plus ".repeat(8));
        assert_in_the_open(window);
    }
}

#[test]
fn the_planets_level_stays_level_and_under_the_eye_even_as_it_rises() {
    let sandbox = Sandbox::new();
    sandbox.run("new p --from planet").succeeded();
    sandbox.write("p/land.frag", telltale());
    sandbox.edit("p/scene.toml", "cull = \"back\"", "cull = \"none\"");
    let manifest = sandbox.text("p/scene.toml") + "[values]\ndensity = 0\nrelief = 0.2\n";
    sandbox.write("p/scene.toml", manifest);
    let mut window = Window::open(&sandbox, &format!("p {SMALL} --no-overlay --view level"));
    roam(&window);
    sandbox.edit(
        "p/scene.toml",
        "relief = 0.2",
        "relief = 2\nsea_level = 0.3",
    );
    window.program.hear("reloaded");
    assert_in_the_open(&window);
    window.quit();
}

#[test]
fn the_eye_stays_out_of_the_snow_as_it_slides_to_the_focus() {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from snow").succeeded();
    sandbox.write("s/terrain.frag", telltale());
    let vertex = "vertex = \"terrain.vert\"";
    sandbox.edit(
        "s/scene.toml",
        vertex,
        &format!("{vertex}\ncull = \"none\""),
    );
    let options = "--no-overlay --msaa 1 --set focus=0.2,-0.25,-0.1";
    let window = Window::open(&sandbox, &format!("s {SMALL} {options}"));
    roam(&window);
    window.quit();
}

#[test]
fn the_globe_keeps_north_up_and_zooming_stops_outside_it() {
    let sandbox = Sandbox::new();
    sandbox.run("new p --from planet").succeeded();
    sandbox.write("p/globe.frag", telltale());
    let window = Window::open(&sandbox, &format!("p {SMALL} --no-overlay"));
    roam(&window);
    window.quit();
}

#[test]
fn a_wrong_key_of_a_view_is_refused_on_its_line() {
    let images =
        "[image.flat]\nsize = [4, 4]\nperlin = {}\n[image.solid]\nsize = [4, 4, 4]\nperlin = {}\n";
    let cases = [
        ("turn = 'turntabel'", "`turntable`"),
        ("min_distance = 3", "from 0.01 to the distance, 2.8"),
        ("min_distance = nan", "`min_distance` must"),
        ("ground = { image = 'flot' }", "`flat`"),
        ("ground = { image = 'solid' }", "must be 2D"),
        ("ground = { image = 'flat', size = 0 }", "`size` must"),
        ("ground = { image = 'flat', scale = inf }", "`scale` must"),
        (
            "ground = { image = 'flat', clearance = -1 }",
            "`clearance` must",
        ),
        (
            "ground = { image = 'flat' }, turn = 'trackball'",
            "would roll",
        ),
    ];
    let sandbox = Sandbox::painting(&flat(RED));
    for (keys, words) in cases {
        let manifest = format!("\nview.v = {{ {keys} }}\n{images}{SCREEN_SCENE}");
        sandbox.write("s/scene.toml", manifest);
        sandbox
            .run("check s")
            .failed(1, words)
            .said("scene.toml:2:");
    }
}
