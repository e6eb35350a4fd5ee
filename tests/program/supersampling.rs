//! `render --supersample`, and pictures in OpenEXR.

use image::Rgba32FImage;

use crate::support::*;

/// Light that varies within a pixel, at a place from 0 to 1 in the picture.
const PATTERN: &str =
    "float pattern(vec2 at) { return step(0.5, fract(7.3 * at.x + 9.1 * at.y * at.y)); }\n";
const HEAD: &str = "#include <vkmarble/frame.glsl>\nlayout(location = 0) out vec4 color;\n";

#[track_caller]
fn exr(sandbox: &Sandbox, arguments: &str) -> Rgba32FImage {
    sandbox.validate(&format!("render {arguments} -o p.exr"));
    image::open(sandbox.path("p.exr")).unwrap().into_rgba32f()
}

/// The mean error of 3 × 3 samples, against a picture three times as large that is averaged here.
#[track_caller]
fn error_of(sandbox: &Sandbox, scene: &str) -> f32 {
    let small = exr(sandbox, &format!("{scene} --size 32x24 --supersample 3"));
    let large = exr(sandbox, &format!("{scene} --size 96x72 --msaa 1"));
    let mut total = 0.0;
    for (x, y, pixel) in small.enumerate_pixels() {
        for channel in 0..4 {
            let samples = (0..9).map(|at| large[(3 * x + at % 3, 3 * y + at / 3)][channel]);
            total += (samples.sum::<f32>() / 9.0 - pixel[channel]).abs();
        }
    }
    total / small.len() as f32
}

#[test]
fn an_exr_is_linear_and_unclamped_with_premultiplied_alpha() {
    let sandbox = Sandbox::painting(&format!(
        "{HEAD}void main() {{ color = vec4(100000, 0.123456, -2, 0.25); }}"
    ));
    let pixel = |options| exr(&sandbox, &format!("s --size 3x3 {options}"))[(1, 1)].0;
    assert_eq!(pixel(""), [100_000.0, 0.123456, -2.0, 1.0]);
    assert_eq!(
        pixel("--transparent"),
        [25_000.0, 0.123456 / 4.0, -0.5, 0.25]
    );
    assert_eq!(pixel("--supersample 2")[0], 100_000.0);
}

#[test]
fn an_exr_of_a_mesh_has_the_colours_and_the_smooth_edges_of_its_png() {
    let sandbox = Sandbox::new();
    for options in ["--size 48x36", "--size 48x36 --supersample 2"] {
        let (png, floats) = (sandbox.render(options), exr(&sandbox, options));
        let bytes = floats
            .pixels()
            .flat_map(|it| vkmarble::texels::encode_srgba(it.0));
        let encoded = Picture(image::RgbaImage::from_raw(48, 36, bytes.collect()).unwrap());
        assert!(png.difference(&encoded) < 0.5, "{options}");
    }
    let clear = exr(&sandbox, "--size 48x36 --transparent");
    assert_eq!(clear[(0, 0)].0, [0.0; 4]);
    assert!(clear.pixels().any(|it| it[3] == 0.5));
}

#[test]
fn the_samples_are_those_of_a_larger_picture() {
    let sandbox = Sandbox::painting(&format!(
        "{HEAD}{PATTERN}void main() {{ color = vec4(pattern(vec2(gl_FragCoord.x, gl_FragCoord.y) / frame.resolution)); }}"
    ));
    let toy = "void mainImage(out vec4 c, vec2 at) { c = vec4(pattern(at / iResolution.xy)); }";
    sandbox.write("toy.frag", format!("{PATTERN}{toy}"));
    for scene in ["s", "toy.frag", "marble --transparent"] {
        let error = error_of(&sandbox, scene);
        assert!(error < 1e-3, "{scene}: {error}");
    }
}

#[test]
fn images_that_follow_the_picture_are_supersampled_and_not_blurred() {
    let draw = "color = vec4(pattern(gl_FragCoord.xy / frame.resolution));";
    let sandbox = Sandbox::painting(&format!(
        "{HEAD}{PATTERN}layout(binding = 1) uniform sampler2D lit;\n\
         float look(sampler2D image, vec2 at) {{ return texture(image, at).r; }}\n\
         void main() {{ vec2 at = gl_FragCoord.xy / frame.resolution;\n\
         color = vec4(look(lit, at), texelFetch(lit, ivec2(gl_FragCoord.xy), 0).r, pattern(at.yx), 1); }}"
    ));
    sandbox.write(
        "s/lit.frag",
        format!("{HEAD}{PATTERN}void main() {{ {draw} }}"),
    );
    sandbox.write(
        "s/scene.toml",
        format!("[image.lit]\nfragment = 'lit.frag'\n{SCREEN_SCENE}"),
    );
    assert!(error_of(&sandbox, "s") < 1e-3);

    // Shadertoy's buffers lie the other way up.
    let buffer = "void mainImage(out vec4 c, vec2 at) { c = vec4(pattern(at / iResolution.xy)); }";
    let image =
        "void mainImage(out vec4 c, vec2 at) { c = texture(iChannel0, at / iResolution.xy); }";
    sandbox.write(
        "s/lit.frag",
        format!("#define SHADERTOY_BUFFER\n{PATTERN}{buffer}"),
    );
    sandbox.write("s/paint.frag", image);
    sandbox.edit("s/scene.toml", "image.lit", "image.iChannel0");
    assert!(error_of(&sandbox, "s") < 1e-3);
}

#[test]
fn a_simulation_steps_once_a_frame_and_is_not_shifted() {
    let sandbox = Sandbox::painting(&format!(
        "{HEAD}layout(binding = 1) uniform sampler2D sums;\n\
         void main() {{ color = texelFetch(sums, ivec2(gl_FragCoord.xy), 0); }}"
    ));
    sandbox.write(
        "s/add.frag",
        format!(
            "{HEAD}layout(binding = 1) uniform sampler2D previous_sums;\n\
         void main() {{ color = texelFetch(previous_sums, ivec2(gl_FragCoord.xy), 0)\n\
         + vec4(1, float(gl_FragCoord.x == 1.5), frame.index, 0); }}"
        ),
    );
    sandbox.write(
        "s/scene.toml",
        format!("[image.sums]\nfragment = 'add.frag'\nsteps = 2\n{SCREEN_SCENE}"),
    );
    sandbox.validate("render s --size 4x4 --supersample 4 --frames 2..4 -o f%d.exr");
    for (file, wanted) in [
        ("f2.exr", [6.0, 6.0, 6.0, 1.0]),
        ("f3.exr", [8.0, 8.0, 12.0, 1.0]),
    ] {
        let picture = image::open(sandbox.path(file)).unwrap().into_rgba32f();
        assert_eq!(picture[(1, 1)].0, wanted);
    }
}

#[test]
fn a_png_is_averaged_in_linear_light() {
    let stripes = "vec3(255.0 * step(0.5, fract(gl_FragCoord.x)))";
    let sandbox = Sandbox::painting(&paint("", stripes));
    let picture = sandbox.render("s --size 4x4 --supersample 16");
    assert_eq!(picture.count(|pixel| pixel == [188, 188, 188, 255]), 16);
    for side in [0, 17] {
        let arguments = format!("render s --supersample {side} -o p.png");
        sandbox.run(&arguments).failed(2, "1..=16");
    }
}
