//! State in the real window. The scene counts its runs, and shows the counts as its colour.

use super::*;

const SLIDER: [u32; 2] = [180, 126];
const SLIDER_END: [u32; 2] = [300, 126];
const IMAGES_HEADING: [u32; 2] = [50, 173];
const EXPORT_HEADING: [u32; 2] = [50, 221];
const TIMINGS_HEADING: [u32; 2] = [50, 245];
const ON_THE_PICTURE: [u32; 2] = [420, 100];

const COUNTERS: &str = "
[image.still]
size = 1
compute = 'still.comp'

[image.sized]
fragment = 'sized.frag'
scale = 0.25

[buffer.tally]
compute = 'tally.comp'
count = 4
";
const TALLY: &str = "layout(binding = 3, std430) buffer tally { uint runs[]; };";

/// Red is 10 for each run of the two that have a fixed size, and green for each of `sized`.
/// Blue comes from the parameters.
pub fn counters() -> Sandbox {
    let declarations = format!(
        "layout(push_constant) uniform P {{
            float level;  // @range(0, 200)
            vec3 spot;    // @pick
        }};
        layout(binding = 1) uniform usampler2D still;
        layout(binding = 2) uniform sampler2D sized;
        {TALLY}"
    );
    let color = "vec3(5u * (texelFetch(still, ivec2(0), 0).r + runs[0].x), \
        10.0 * texelFetch(sized, ivec2(0), 0).r, level + 50.0 * step(0.1, spot.x))";
    let sandbox = scene(COUNTERS, &paint(&declarations, color));
    let body = "imageStore(still, at, imageLoad(still, at) + 1u);";
    sandbox.write("s/still.comp", filling("still", "r32ui", "", body));
    sandbox.write(
        "s/sized.frag",
        shader(
            "layout(binding = 1) uniform sampler2D previous_sized; layout(location = 0) out vec4 n;",
            "n = texelFetch(previous_sized, ivec2(0), 0) + 1.0;",
        ),
    );
    let declarations = format!("layout(local_size_x = 4) in; {TALLY}");
    let body = "runs[gl_GlobalInvocationID.x] += 1u;";
    sandbox.write("s/tally.comp", shader(&declarations, body));
    sandbox
}

/// A window that is paused after three runs.
pub fn paused(sandbox: &Sandbox) -> Window {
    let window = Window::open(sandbox, "s --size 480x480");
    window.turns([255, 255, 0]);
    window.press("space BackSpace");
    rests_at(&window, [10, 10, 0]);
    window.press("period period");
    rests_at(&window, [30, 30, 0]);
    window
}

/// It comes to this colour, and stays there with no use of the CPU.
#[track_caller]
pub fn rests_at(window: &Window, color: [u8; 3]) {
    window.turns(color);
    let picture = window.settled();
    picture.assert_at([picture.size()[0] - 1, 0], color);
}

#[track_caller]
pub fn resize(window: &Window, size: [u32; 2]) {
    window.xdotool(&format!("windowsize WINDOW {} {}", size[0], size[1]));
    window.sees("the new size", |seen| seen.size() == size);
}

#[test]
fn a_simulation_survives_a_slider_and_saves_that_each_rebuild_one_pass() {
    let sandbox = counters();
    let mut window = paused(&sandbox);
    window.drag(SLIDER, SLIDER_END);
    rests_at(&window, [30, 30, 200]);

    for (name, file, old, new) in [
        ("sized", "sized.frag", "+ 1.0", "+ 4.0"),
        ("still", "still.comp", "+ 1u", "+ 3u"),
    ] {
        sandbox.edit(&format!("s/{file}"), old, new);
        let line = window.program.hear("reloaded");
        let parts = line.split(['(', ')']).skip(1).step_by(2);
        let rebuilt = Vec::from_iter(parts.map(|part| part.trim_start_matches("s/")));
        assert_eq!(rebuilt, [file, name], "{line}");
        rests_at(&window, [30, 30, 200]);
    }
    window.press("period");
    rests_at(&window, [50, 70, 200]);

    sandbox.edit("s/still.comp", "+ 3u", "+ oops");
    window.program.hear("error");
    window.press("period");
    rests_at(&window, [70, 110, 200]);
    sandbox.edit("s/still.comp", "+ oops", "+ 1u");
    window.program.hear("reloaded");
    window.press("period");
    rests_at(&window, [80, 150, 200]);
    window.quit();
}

#[test]
fn no_redraw_steps_it_and_the_overlay_exports_it_as_it_is() {
    const TALLY_AS_RAW: [u32; 2] = [78, 289];
    let sandbox = counters();
    let mut window = paused(&sandbox);
    window.press("Tab Tab Left plus F12");
    window.program.hear("saved");
    Picture::open(sandbox.path("s.png")).assert_at([0, 0], [30, 30, 0]);
    window.click(ON_THE_PICTURE);
    rests_at(&window, [30, 30, 50]);

    // The graphs draw frame after frame while they are open.
    window.click(TIMINGS_HEADING);
    let start = window.program.cpu_ticks();
    until(|| (window.program.cpu_ticks() > start + 50).then_some(())).unwrap();
    window.click(TIMINGS_HEADING);
    rests_at(&window, [30, 30, 50]);

    window.click(EXPORT_HEADING);
    window.settled();
    window.click(TALLY_AS_RAW);
    window.program.hear("4 elements");
    assert_eq!(sandbox.read("s-tally.raw"), [3, 0, 0, 0].repeat(4));
    rests_at(&window, [30, 30, 50]);
    window.quit();
}

#[test]
fn only_what_changes_its_size_or_its_layout_starts_again() {
    let sandbox = counters();
    let window = paused(&sandbox);
    // A quarter of this is as many texels as before.
    resize(&window, [481, 480]);
    rests_at(&window, [30, 30, 0]);
    resize(&window, [520, 400]);
    rests_at(&window, [30, 10, 0]);
    window.press("period");
    rests_at(&window, [40, 20, 0]);
    sandbox.edit(
        "s/scene.toml",
        "scale = 0.25",
        "scale = 0.25\nfilter = 'mipmap'",
    );
    // As many bytes as before. Until the last of these edits, the scene has an error.
    sandbox.edit("s/paint.frag", "uint runs", "uvec2 runs");
    sandbox.edit("s/scene.toml", "count = 4", "count = 2");
    sandbox.edit("s/tally.comp", "uint runs", "uvec2 runs");
    rests_at(&window, [25, 20, 0]);
    window.quit();
}

#[test]
fn a_held_version_goes_on_from_a_copy_of_the_state() {
    let sandbox = counters();
    let mut window = paused(&sandbox);
    window.press("Tab h");
    window.settled();
    sandbox.edit("s/sized.frag", "+ 1.0", "+ 5.0");
    window.program.hear("reloaded");
    window.press("period period");
    rests_at(&window, [50, 130, 0]);
    window.settled().assert_at([100, 100], [50, 50, 0]);
    window.press("BackSpace");
    rests_at(&window, [10, 50, 0]);
    window.settled().assert_at([100, 100], [10, 10, 0]);
    window.quit();
}

#[test]
fn the_viewer_follows_a_live_image_that_the_view_does_not_use() {
    const IN_THE_VIEWER: [u32; 2] = [40, 240];
    let sandbox = counters();
    let mut window = paused(&sandbox);
    window.click(IMAGES_HEADING);
    // The viewer starts with the first image. Each is a fifth brighter with every run.
    for (format, declarations, body) in [
        ("r16f", "out float n;", "n = 0.2 * RUNS;"),
        ("depth", "", "gl_FragDepth = 0.2 * RUNS;"),
        (
            "r32ui",
            "out uint n;",
            "n = uint(gl_FragCoord.y > 3.0 ? 5 : RUNS);",
        ),
    ] {
        let declarations = declarations.replace("out", "layout(location = 0) out");
        let body = body.replace("RUNS", "(frame.iteration + 1)");
        sandbox.write(&format!("s/{format}.frag"), shader(&declarations, &body));
        let image =
            format!("[image.seen]\nsize = 4\nformat = '{format}'\nfragment = '{format}.frag'");
        sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{image}{COUNTERS}"));
        window.program.hear("reloaded");
        for grey in [51, 102, 153] {
            window.sees(format, |seen| seen.is(IN_THE_VIEWER, [grey; 3]));
            window.press("period");
        }
        window.settled();
    }
    rests_at(&window, [120, 120, 0]);
    window.quit();
}
