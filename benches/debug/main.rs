//! How soon a trace shows, and how true the shares of `--lines` are: `cargo bench --bench debug [-- FILTER]`.

#[allow(dead_code, unused_imports)]
#[path = "../../tests/program/support/mod.rs"]
mod support;

#[path = "../filter/mod.rs"]
mod filter;
#[allow(dead_code)]
#[path = "../timing/mod.rs"]
mod timing;

use std::io::Write;
use std::process::{Command, Stdio};

use serde_json::Value;
use support::*;
use timing::{percentile, time_until};

const IMAGES: &str = "
[image.sheet]
size = [256, 256]
perlin = { scale = 0.1, octaves = 3 }

[image.volume]
size = [32, 32, 32]
perlin = { scale = 0.1, octaves = 3 }
";

const PRELUDE: &str = "#version 450
#include <vkmarble/frame.glsl>
#include <vkmarble/simplex.glsl>
layout(binding = 1) uniform sampler2D sheet;
layout(binding = 2) uniform sampler3D volume;
layout(location = 0) out vec4 color;
// ";
const MAIN: &str =
    "void main() { vec2 p = gl_FragCoord.xy / frame.resolution; color = vec4(SUM); }";

fn main() {
    if filter::wants("click") {
        click();
    }
    if filter::wants("ranking") {
        ranking();
    }
}

/// From the button's press until the X server shows the pixel's values, in a window of the default size.
fn click() {
    const WINDOWS: usize = 5;
    /// The colour in the source's heading. The pixels are in the upper half, so that opens below.
    const HEADING: ([i16; 2], [u16; 2]) = ([440, 466], [260, 14]);
    let (mut first, mut further) = (Vec::new(), Vec::new());
    for _ in 0..WINDOWS {
        let sandbox = Sandbox::new();
        let mut command = sandbox.command("");
        let window = Desktop::new().open(command.env("MESA_SHADER_CACHE_DISABLE", "true"));
        window.settled();
        // One that is running already, since its start would take as long as a trace.
        let mut xdotool = Command::new("xdotool");
        xdotool.arg("-").env("DISPLAY", &window.desktop.display);
        let mut xdotool = Running::start(xdotool.stdin(Stdio::piped()));
        let mut script = xdotool.child.stdin.take().unwrap();
        for index in 0..8 {
            // Ctrl goes down after the move, which would otherwise start the compile.
            window.point([600 + 9 * index, 250]);
            window.xdotool("keydown ctrl");
            window.settled();
            let heading = || window.look_at(HEADING.0, HEADING.1).unwrap();
            let before = heading();
            let time = time_until(
                || writeln!(script, "mousedown 1").unwrap(),
                || heading() != before,
            );
            if index == 0 { &mut first } else { &mut further }.push(time);
            window.xdotool("mouseup 1 keyup ctrl");
        }
    }
    for (name, times) in [
        ("the marble's first trace", first),
        ("each further pixel", further),
    ] {
        let [median, most] = [50, 100].map(|percent| percentile(&times, percent));
        println!("{name}: {median:.0} ms after the click at the median, and {most:.0} ms at most");
    }
}

/// Compares each function's estimated share with the time that its removal saves.
fn ranking() {
    let sandbox = Sandbox::new();
    let report = |arguments: &str| -> Value {
        let outcome = sandbox.run(&format!("profile {arguments} --size 320x240 --json"));
        serde_json::from_str(&outcome.succeeded().stdout).unwrap()
    };
    for scene in ["whole", "less"] {
        sandbox.write(
            &format!("{scene}/scene.toml"),
            format!("{SCREEN_SCENE}{IMAGES}"),
        );
    }
    let (mut errors, mut right, mut count) = (Vec::new(), 0, 0);
    for shader in include_str!("shaders.glsl").split("\n// Shader: ").skip(1) {
        let text = format!("{PRELUDE}{shader}\n{MAIN}");
        sandbox.write("whole/paint.frag", &text);
        let (lines, mut savings) = (report("whole --frames 1 --lines"), Vec::new());
        println!("{}", shader.lines().next().unwrap());
        for function in lines["functions"].as_array().unwrap() {
            let name = function["name"].as_str().unwrap();
            let head = format!("float {name}(vec2 p) {{");
            if !text.contains(&head) {
                continue;
            }
            sandbox.write(
                "less/paint.frag",
                text.replace(&head, &format!("{head} return p.x;")),
            );
            let against = &report("less --against whole")["against"];
            let saved = 100.0 * (1.0 - against["ratio"].as_f64().unwrap());
            let share = 100.0 * function["total"].as_f64().unwrap();
            println!("  {name}: estimated {share:.0}%, and its removal saves {saved:.0}%");
            errors.push((share - saved).abs());
            savings.push(saved);
        }
        right += usize::from(savings.iter().all(|&saved| saved <= savings[0]));
        count += 1;
    }
    let (mean, most) = (
        errors.iter().sum::<f64>() / errors.len() as f64,
        percentile(&errors, 100),
    );
    println!("the first function saves the most in {right} of {count} shaders");
    println!("the error of a share: {mean:.0} points on average, and {most:.0} at most");
}
