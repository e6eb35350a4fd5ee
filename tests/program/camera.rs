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
fn the_eye_stays_out_of_the_snow_around_a_target_beneath_it() {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from snow").succeeded();
    sandbox.write("s/terrain.frag", telltale());
    let vertex = "vertex = \"terrain.vert\"";
    sandbox.edit(
        "s/scene.toml",
        vertex,
        &format!("{vertex}\ncull = \"none\""),
    );
    let options = "--no-overlay --msaa 1 --target 0.2,-0.25,-0.1";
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
        ("min_distance = 3", "from 0.0001 to the distance, 2.8"),
        ("fov = 180", "from 1 to 150"),
        ("target = [0, nan, 0]", "the target's coordinates"),
        ("speed = 0", "`speed` must"),
        ("turn = 'walk'", "needs a `ground`"),
        ("eye_height = 1", "are for a view with"),
        (
            "turn = 'walk', ground = { image = 'flat' }, distance = 1",
            "in place of `distance`",
        ),
        (
            "turn = 'walk', ground = { image = 'flat' }, eye_height = 0",
            "`eye_height` must",
        ),
        (
            "turn = 'walk', ground = { image = 'flat', marks_start = true }",
            "a second channel",
        ),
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

/// A slope whose height is `lift + 0.3 x`, marked at x = z = 0.45. The picture's colour is the
/// eye's place in model space, at 200 levels a unit from 100.
fn slope() -> Sandbox {
    let eye = "100.0 + 200.0 * (frame.eye * mat3(frame.model))";
    let sandbox = Sandbox::painting(&paint("#include <vkmarble/frame.glsl>", eye));
    let ground = "#version 450
        layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 1, rgba32f) writeonly uniform image2D slope;
        layout(push_constant) uniform P { float lift; };
        void main() {
            vec2 place = (vec2(gl_GlobalInvocationID.xy) + 0.5) / 10.0 - 1.0;
            vec4 texel = vec4(lift + 0.3 * place.x, -distance(place, vec2(0.45)), -90, 0);
            imageStore(slope, ivec2(gl_GlobalInvocationID.xy), texel);
        }";
    sandbox.write("s/slope.comp", ground);
    let parts = "[image.slope]\nsize = [20, 20]\ncompute = 'slope.comp'\n\
        [view.walk]\nturn = 'walk'\neye_height = 0.05\nspeed = 2\n\
        ground = { image = 'slope', marks_start = true }\n[values]\nlift = 0.0\n";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{parts}"));
    sandbox
}

#[test]
fn a_walker_stands_on_the_ground_in_render() {
    let sandbox = slope();
    for (options, eye) in [
        ("", [190, 137, 190]),
        ("--set lift=0.2", [190, 177, 190]),
        ("--target -0.25,7,0 --rotate 40,10,70", [50, 95, 100]),
        ("--target 0,0,0 --distance 0.2", [100, 140, 100]),
    ] {
        let picture = sandbox.render(&format!("s --size 8x8 {options}"));
        picture.assert_at([4, 4], eye);
    }
}

#[test]
fn a_walker_goes_to_the_edge_while_a_key_is_held_and_rises_with_an_edit() {
    let sandbox = slope();
    sandbox.edit("s/paint.frag", "200.0 *", "100.0 *");
    let window = Window::open(&sandbox, &format!("s {SMALL} --no-overlay"));
    window.turns([145, 118, 145]);
    window.xdotool("keydown w");
    window.turns([3, 76, 145]);
    window.xdotool("keyup w");
    sandbox.edit("s/scene.toml", "lift = 0.0", "lift = 0.5");
    window.turns([3, 126, 145]);
    window.quit();
}

#[test]
fn a_pan_gives_the_picture_of_a_target_and_the_field_of_view_scales_it() {
    let sandbox = Sandbox::new();
    let options = format!("{SMALL} --rotate 0,0,0 --distance 2 --fov 90");
    let window = Window::open(&sandbox, &format!("{options} --no-overlay"));
    window.shows(&sandbox.render(&options));
    window.point(MIDDLE);
    window.xdotool("mousedown 3 mousemove_relative 45 18 mouseup 3");
    let wanted = sandbox.render(&format!("{options} --target -1,0.4,0"));
    window.sees("the pan", |seen| seen.difference(&wanted) < 0.1);
    window.quit();
}

#[test]
fn a_value_that_raises_the_ground_never_shows_it_over_the_eye() {
    const TICK_BOX: [u32; 2] = [138, 126];
    let sandbox = slope();
    let block = "layout(push_constant) uniform P { bool is_high; };";
    let color =
        "is_high ? (frame.eye.y > 1.0 ? vec3(0, 200, 0) : vec3(200, 0, 0)) : vec3(0, 0, 200)";
    sandbox.write(
        "s/paint.frag",
        paint(&format!("#include <vkmarble/frame.glsl>\n{block}"), color),
    );
    sandbox.edit("s/slope.comp", "float lift;", "bool is_high;");
    sandbox.edit("s/slope.comp", "lift +", "float(is_high) +");
    sandbox.edit("s/scene.toml", "lift = 0.0", "");
    // So many rounds that frames are drawn during the bake.
    sandbox.edit("s/scene.toml", "[20, 20]", "[20, 20]\niterations = 2000");
    let window = Window::open(&sandbox, "s --size 480x360");
    window.turns(BLUE);
    window.settled();
    window.click(TICK_BOX);
    window.sees("the high ground", |seen| {
        assert!(!seen.is([479, 0], RED));
        seen.is([479, 0], GREEN)
    });
    window.quit();
}
