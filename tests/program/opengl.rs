//! OpenGL's way of writing GLSL, in an ordinary scene.

use crate::support::*;

#[test]
fn loose_uniforms_are_parameters_beyond_the_push_constants() {
    let filler = String::from_iter((0..40).map(|index| format!("uniform vec4 unused{index};")));
    let declarations = format!(
        "{filler}
        const float HALF = 50.0;
        uniform float red = 2.0 * HALF, time; // @range(0, 255)
        uniform ivec2 sample = ivec2(-3, 23);
        uniform bool is_on = true;
        uniform float blue; // @default(7)
        uniform float table[2] = float[](1.0, 2.0), zero;
        struct Light {{ mat2 turn; }};
        uniform Light light;
        uniform mat2 twice = mat2(2);"
    );
    let color = "vec3(red + time, is_on ? sample.x + sample.y : 0, \
                 blue + table[1] * twice[1].y + light.turn[0].x + zero)";
    let sandbox = Sandbox::painting(&paint(&declarations, color));
    sandbox.render("s").assert_at([1, 1], [100, 20, 11]);
    let changed = sandbox.render("s --set red=30 --set sample=1,2 --set zero=9 --time 5");
    changed.assert_at([1, 1], [35, 3, 20]);
}

const VERTEX: &str = "#version 120
attribute vec3 position;
varying mat2 spare;
varying float green, red;
uniform float gain = 0.5;
void main() { gl_Position = vec4(position, 1); red = gain; green = 0.0; }";

const FRAGMENT: &str = "#ifdef GL_ES
precision mediump float;
#endif
varying float red, never_read;
varying float green;
uniform sampler2D absent, baked;
uniform float unused, gain;
void main() { gl_FragColor = vec4(2.0 * red, green + gain - 0.5, texture2D(baked, vec2(0.5)).r, 1); }";

const COMPUTE: &str = "layout(r32f) uniform writeonly image2D baked;
uniform float level = 1.0;
void main() { imageStore(baked, ivec2(gl_GlobalInvocationID), vec4(level)); }";

fn matched_by_name() -> Sandbox {
    let sandbox = Sandbox::painting(FRAGMENT);
    let manifest = "[image.baked]\nsize = [2, 2]\ncompute = 'a.comp'\n[mesh.all]\nscreen = {}\n\
                    [[draw]]\nmesh = 'all'\nvertex = 'a.vert'\nfragment = 'paint.frag'\n";
    sandbox.write("s/scene.toml", manifest);
    sandbox.write("s/a.vert", VERTEX);
    sandbox.write("s/a.comp", COMPUTE);
    sandbox
}

#[test]
fn what_has_no_layout_is_matched_by_name() {
    let sandbox = matched_by_name();
    sandbox.render("s").assert_at([1, 1], [255, 0, 255]);
    sandbox.edit("s/paint.frag", "2.0 * red", "never_read");
    let words = "paint.frag:4: error: the input `float never_read` is not written";
    sandbox.run("check s").failed(1, words);
}

#[test]
fn a_bake_follows_the_loose_uniforms_that_it_reads() {
    let sandbox = matched_by_name();
    let window = Window::open(&sandbox, "s");
    window.turns([255, 0, 255]);
    // The code stays the same, so only the value can tell the two bakes apart.
    sandbox.write(
        "s/scene.toml",
        sandbox.text("s/scene.toml") + "[values]\nlevel = 0\n",
    );
    window.turns([255, 0, 0]);
    window.quit();
}

#[test]
fn a_macro_from_the_command_line_wins() {
    let declarations = "#define RED 1\n#ifndef ON\n#define ON 0\n#endif";
    let sandbox = Sandbox::painting(&paint(declarations, "vec3(RED, 50 * ON, 0)"));
    sandbox.render("s").assert_at([1, 1], [1, 0, 0]);
    sandbox
        .render("s -D RED=2*40 -DON")
        .assert_at([1, 1], [80, 50, 0]);
    sandbox.run("check s -D RED=oops").failed(1, "'oops'");
    sandbox.run("check s -D 1x").failed(2, "NAME=VALUE");
}
