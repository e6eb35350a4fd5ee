//! Shaders for glslViewer, GLSL Sandbox and Bonzomatic.

use image::{Rgb, RgbImage};

use crate::inputs::media::{sine, wav};
use crate::support::*;

/// Red above, and mid grey below.
fn write_picture(sandbox: &Sandbox, name: &str) {
    sandbox.write(name, "");
    let rows = [[255, 0, 0], [128; 3]];
    let picture = RgbImage::from_fn(4, 4, |_, y| Rgb(rows[y as usize / 2]));
    picture.save(sandbox.path(name)).unwrap();
}

fn with(shader: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("a.frag", shader);
    sandbox
}

#[test]
fn each_tool_has_its_origin_at_the_bottom_left_and_shows_colours_as_written() {
    for (tool, declarations, color) in [
        (
            "glslViewer",
            "uniform vec2 u_resolution; uniform float u_time; varying vec2 v_texcoord;",
            "gl_FragColor = vec4(v_texcoord.x, gl_FragCoord.y / u_resolution.y, u_time, 0)",
        ),
        (
            "Sandbox",
            "uniform vec3 resolution; uniform float frame, time; varying vec2 surfacePosition;",
            "gl_FragColor.rgb = vec3(gl_FragCoord.x / resolution.x, surfacePosition.y + 0.5, time + frame)",
        ),
        (
            "Bonzomatic",
            "#version 410 core\nuniform float fGlobalTime; in vec2 out_texcoord; out vec4 o;",
            "o = vec4(out_texcoord, fGlobalTime, 1)",
        ),
    ] {
        let sandbox = with(&format!("{declarations}\nvoid main() {{ {color}; }}"));
        let checked = sandbox.run("check a.frag").succeeded();
        assert!(checked.stdout.contains(tool), "{checked:?}");
        let picture = sandbox.render("a.frag --size 4x4 --time 0.4");
        picture.assert_at([0, 0], [32, 223, 102]);

        sandbox.validate("export a.frag canvas --size 4x4 --time 0.4 -o canvas.raw");
        let top_left = &sandbox.read("canvas.raw")[..3];
        assert!(top_left[1].abs_diff(223) <= 1, "{tool}: {top_left:?}");

        sandbox.run("new mine --from a.frag").succeeded();
        let written = sandbox.render("mine --size 4x4 --time 0.4");
        assert_eq!(written.difference(&picture), 0.0);

        sandbox.edit("a.frag", "void main", "\n\n\n\n#error\nvoid main");
        let line = declarations.lines().count() + 5;
        let words = format!("a.frag:{line}: error");
        sandbox.run("check a.frag").failed(1, &words);
    }
}

#[test]
fn a_shader_that_writes_nothing_is_black() {
    let sandbox = with("uniform vec2 resolution; void main() {}");
    sandbox.render("a.frag").assert_at([1, 1], [0; 3]);
}

#[test]
fn any_sampler_of_the_sandbox_reads_the_last_frame() {
    let sandbox = with(
        "uniform vec2 mouse; uniform sampler2D backbuffer, texture; uniform float gain;
        void main() {
            vec2 below = vec2(0.5, 0.1);
            float sum = texture2D(backbuffer, below).r + gain * step(gl_FragCoord.y, 1.0);
            gl_FragColor = vec4(sum, texture2D(texture, below).r, 0, 1);
        }",
    );
    let picture = sandbox.render("a.frag --size 4x4 --frame 2 --set gain=0.2");
    picture.assert_at([0, 3], [153, 102, 0]);
    sandbox
        .run("check a.frag --channel 0=a.png")
        .failed(1, "--channel");
}

#[test]
fn glslviewer_runs_its_buffers_in_order_and_attaches_textures() {
    let sandbox = with(
        "uniform sampler2D u_tex0, u_doubleBuffer0;
        uniform sampler2D u_buffer0; // 8x2
        uniform vec2 u_tex0Resolution, u_resolution;
        uniform vec3 u_camera;
        #include \"lygia/twice.glsl\";
        void main() {
            vec2 low = vec2(0.5, 0.125);
        #if defined(BUFFER_0)
            gl_FragColor = vec4(u_resolution.x);
        #elif defined(DOUBLE_BUFFER_0)
            gl_FragColor = texture2D(u_doubleBuffer0, low) + texture2D(u_buffer0, low);
        #else
            gl_FragColor.r = texture2D(u_doubleBuffer0, low).r / 255.0;
            gl_FragColor.g = texture2D(u_tex0, low).g;
            gl_FragColor.b = twice(u_tex0Resolution.x) / 255.0;
        #endif
        }",
    );
    sandbox.write(
        "lygia/twice.glsl",
        "#include \"two.glsl\"\nfloat twice(float x) { return TWO * x; }",
    );
    sandbox.write("lygia/two.glsl", "#define TWO 2.0");
    write_picture(&sandbox, "wall.png");
    let picture = sandbox.render("a.frag --size 4x4 --frame 2 --channel 0=wall.png");
    picture.assert_at([1, 1], [24, 128, 8]);
    let checked = sandbox.run("check a.frag").succeeded();
    checked
        .said("3D scenes")
        .said("media/u_tex0.png is missing");
    sandbox
        .run("check a.frag --channel 1=wall.png")
        .failed(1, "no `u_tex1`");
}

const BONZOMATIC: &str = "#version 420 core
uniform vec2 v2Resolution;
uniform sampler1D texFFT, texFFTSmoothed, texFFTIntegrated;
uniform sampler2D texPreviousFrame, texNoise, texUnused;
layout(r32ui) uniform coherent restrict uimage2D[3] computeTex;
layout(r32ui) uniform coherent restrict uimage2D[3] computeTexBack;
layout(location = 0) out vec4 out_color;
";

#[test]
fn bonzomatic_scatters_and_reads_its_last_frame_and_its_textures() {
    let sandbox = with(&format!(
        "{BONZOMATIC}void main() {{
            for (int i = 0; i < 3; i++) imageAtomicAdd(computeTex[i], ivec2(1, 2), i);
            imageStore(computeTex[0], ivec2(-1, 99), uvec4(7));
            out_color.r = imageLoad(computeTexBack[2], ivec2(gl_FragCoord.xy)).r / 255.0;
            out_color.g = texture(texPreviousFrame, vec2(0.5)).g + 0.2;
            out_color.b = textureLod(texNoise, vec2(0.5, 0.875), 0).b;
        }}"
    ));
    write_picture(&sandbox, "media/noise.png");
    let picture = sandbox.render("a.frag --size 4x4 --frame 2");
    picture.assert_at([1, 1], [32, 153, 55]);
    picture.assert_at([1, 2], [0, 153, 55]);
}

#[test]
fn bonzomatic_hears_the_sound() {
    let sandbox = with(&format!(
        "{BONZOMATIC}void main() {{
            float place = 100.5 / textureSize(texFFT, 0);
            out_color.r = texelFetch(texFFT, 100, 0).r + texture(texFFT, 0.9).r;
            out_color.g = step(0.4, texture(texFFTSmoothed, place).r);
            out_color.b = step(10.0, texture(texFFTIntegrated, place).r);
        }}"
    ));
    sandbox.render("a.frag --time 1").assert_at([1, 1], [0; 3]);
    let tone = sine(100.0 * 44_100.0 / 2048.0, 0.3, 44_100, 1.5);
    sandbox.write("tone.wav", wav(44_100, &tone));
    let picture = sandbox.render("a.frag --time 1 --audio tone.wav");
    picture.assert_at([1, 1], [153, 255, 255]);
}
