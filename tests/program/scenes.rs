//! The keys of `scene.toml`, and the export of images.

use std::f32::consts::PI;

use crate::support::*;

const SURFACE: &str = "layout(location = 0) in vec3 model_position;";

/// A scene with one compute image, `baked`, whose texel at `p` is `expression`.
fn baking(size: &str, declaration: &str, expression: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let position = if declaration.ends_with("2D") {
        "p.xy"
    } else {
        "p"
    };
    let (format, kind) = declaration.split_once(' ').unwrap();
    sandbox.write(
        "s/scene.toml",
        format!("[image.baked]\nsize = {size}\ncompute = 'bake.comp'\n"),
    );
    sandbox.write("s/bake.comp", format!("
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 1, {format}) uniform writeonly {kind} baked;
        void main() {{ ivec3 p = ivec3(gl_GlobalInvocationID); imageStore(baked, {position}, vec4({expression})); }}"));
    sandbox
}

#[test]
fn a_mistake_in_the_manifest_is_named_at_its_line() {
    let sandbox = Sandbox::painting(&flat([0; 3]));
    for (line, words) in [
        ("backgrund = [0, 0, 0]", "did you mean `background`"),
        ("format = 2", "newer"),
        ("background = [0, 0]", "takes 3"),
        ("mesh.ring.torus = { iner = 1 }", "`inner`"),
        (
            "mesh.ring.torus = { inner = 2, outer = 1 }",
            "inner < outer",
        ),
        ("mesh.ball.sphere = { divisions = 4000000000 }", "limit"),
        ("image.a = { size = 99999, perlin = {} }", "from 1 to"),
        ("image.a.file = 'missing.png'", "missing.png"),
        ("image.a.file = 'paint.frag'", "not a PNG"),
        (
            "image.a = { size = 4, compute = 'missing.comp' }",
            "missing.comp",
        ),
        ("values.nothing = 1", "unknown parameter"),
        ("view.far.distance = -1", "distance"),
        ("oops", "error"),
    ] {
        sandbox.write("s/scene.toml", format!("# A title\n{line}\n{SCREEN_SCENE}"));
        let error = sandbox.run("check s").failed(1, words).stderr;
        assert!(error.starts_with("s/scene.toml:2:"), "{error}");
    }
}

#[test]
fn values_go_from_the_default_to_the_file_to_the_preset_to_set() {
    let block = "layout(push_constant) uniform P {\nfloat level; // @default(10)\n};";
    let sandbox = Sandbox::painting(&paint(block, "vec3(level)"));
    let level = |options: &str| sandbox.render(&format!("s --size 2x2 {options}")).at(0, 0)[0];
    assert_eq!(level(""), 10);
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[values]\nlevel = 20\n[preset.high]\nlevel = 30"),
    );
    assert_eq!(
        [
            level(""),
            level("--preset high"),
            level("--set level=40 --preset high")
        ],
        [20, 30, 40]
    );
}

#[test]
fn one_name_with_two_types_names_both_places() {
    let sandbox = baking("2", "r8 image2D", "level");
    sandbox.edit(
        "s/bake.comp",
        "void",
        "layout(push_constant) uniform P { int level; }; void",
    );
    sandbox.edit("s/scene.toml", "[image", &format!("{SCREEN_SCENE}[image"));
    sandbox.write(
        "s/paint.frag",
        paint(
            "layout(push_constant) uniform P { float level; };",
            "vec3(level)",
        ),
    );
    sandbox
        .run("check s")
        .failed(1, "s/bake.comp:4:")
        .said("s/paint.frag:3:");
}

#[test]
fn a_cube_has_the_size_that_it_is_given() {
    let sandbox = Sandbox::new();
    sandbox.write("s/red.frag", flat([200, 0, 0]));
    sandbox.write(
        "s/scene.toml",
        "background = '#000000'
        mesh.block.cube = { size = 1, bevel = 0, divisions = 1 }
        view.front = { rotate = [0, 0, 0], distance = 2.5 }
        draw = [{ mesh = 'block', fragment = 'red.frag' }]",
    );
    let picture = sandbox.render("s --size 200x200 --msaa 1");
    let side = 0.5 / 2.0 / (PI / 8.0).tan() * 200.0;
    let area = picture.count(|[red, ..]| red > 0) as f32;
    assert!((area.sqrt() - side).abs() < 1.0);
}

#[test]
fn views_choose_the_draws_and_the_camera_and_depth_sorts_them() {
    let sandbox = Sandbox::new();
    sandbox.write("s/red.frag", flat([200, 0, 0]));
    sandbox.write(
        "s/place.frag",
        paint(SURFACE, "vec3(0, 100.0 + 100.0 * model_position.xz)"),
    );
    sandbox.write("s/scene.toml", "
        background = '#000000'
        mesh.ball.sphere = { radius = 0.5 }
        mesh.floor.grid = {}
        view.both = { rotate = [90, 0, 0], distance = 2 }
        view.ball = { distance = 1.5 }
        draw = [{ mesh = 'ball', fragment = 'red.frag' }, { mesh = 'floor', fragment = 'place.frag', views = ['both'] }]");
    let both = sandbox.render("s --size 101x101");
    both.assert_at([50, 50], [200, 0, 0]);
    // The pixel's ray meets the floor at 2 * tan(22.5°) * 100 / 101.
    both.assert_at([100, 0], [0, 182, 18]);

    let ball = sandbox.render("s --size 200x200 --view ball --msaa 1");
    ball.assert_at([0, 0], [0; 3]);
    let radius = (0.5f32 / 1.5).asin().tan() / (PI / 8.0).tan() * 100.0;
    let area = ball.count(|[red, ..]| red > 0) as f32;
    assert!((area / (PI * radius * radius) - 1.0).abs() < 0.005);
}

#[test]
fn a_gentle_slope_keeps_sixteen_bits_in_every_format() {
    let sandbox = baking(
        "[37, 21]",
        "r32f image2D",
        "0.5 + (p.x + 37 * p.y) / 65535.0 + 1e-6",
    );
    ["png", "r16", "exr"]
        .iter()
        .for_each(|kind| drop(sandbox.validate(&format!("export s baked -o a.{kind}"))));
    let levels: Vec<u16> = (32768..).take(37 * 21).collect();
    assert_eq!(
        image::open(sandbox.path("a.png"))
            .unwrap()
            .into_luma16()
            .into_raw(),
        levels
    );
    assert_eq!(
        sandbox.read("a.r16"),
        levels
            .iter()
            .flat_map(|level| level.to_le_bytes())
            .collect::<Vec<_>>()
    );
    let exr = exr::prelude::read_first_flat_layer_from_file(sandbox.path("a.exr")).unwrap();
    let samples = exr.layer_data.channel_data.list[0]
        .sample_data
        .values_as_f32();
    assert!(
        samples
            .map(|sample| (sample * 65535.0).round() as u16)
            .eq(levels)
    );

    assert!(
        sandbox
            .validate("export s baked -o b.r16 --size 5x3")
            .stdout
            .contains("5x3")
    );
    assert_eq!(sandbox.read("b.r16").len(), 30);
    sandbox.edit("s/bake.comp", "0.5 +", "-0.5 +");
    sandbox
        .run("export s baked -o b.r16")
        .failed(1, "holds only 0 to 1");
}

#[test]
fn volumes_and_cubes_are_baked_whole_and_exported_in_order() {
    for (size, kind, sides) in [
        ("[9, 10, 11]", "image3D", [9, 10, 11]),
        ("9", "imageCube", [9, 9, 6]),
    ] {
        let sandbox = baking(size, &format!("rgba8 {kind}"), "vec4(p, 1) / 255.0");
        sandbox.validate("export s baked -o a.ktx2");
        let reader = ktx2::Reader::new(sandbox.read("a.ktx2")).unwrap();
        let header = reader.header();
        assert_eq!(
            header.pixel_depth.max(header.face_count),
            u32::from(sides[2])
        );
        let texels = (0..sides[2]).flat_map(|z| {
            (0..sides[1]).flat_map(move |y| (0..sides[0]).flat_map(move |x| [x, y, z, 1]))
        });
        assert_eq!(
            reader.levels().next().unwrap().data,
            texels.collect::<Vec<u8>>()
        );
    }
}

#[test]
fn a_colour_image_survives_import_and_export() {
    let sandbox = Sandbox::new();
    let photo = image::RgbaImage::from_fn(16, 16, |x, y| {
        [(16 * y + x) as u8, x as u8, y as u8, 255].into()
    });
    sandbox.write("s/scene.toml", "image.photo.file = '../photo.png'");
    photo.save(sandbox.path("photo.png")).unwrap();
    sandbox.validate("export s photo -o a.png");
    assert!(Picture::open(sandbox.path("a.png")).0 == photo);
}

#[test]
fn images_that_sample_each_other_in_a_cycle_are_refused() {
    let sandbox = baking("2", "r8 image2D", "texture(other, vec2(0))");
    sandbox.edit(
        "s/bake.comp",
        "void",
        "layout(binding = 2) uniform sampler2D other; void",
    );
    let swapped = sandbox
        .text("s/bake.comp")
        .replace("other", "#")
        .replace("baked", "other")
        .replace('#', "baked");
    sandbox.write("s/other.comp", swapped);
    sandbox.edit(
        "s/scene.toml",
        "[image",
        "[image.other]\nsize = 2\ncompute = 'other.comp'\n[image",
    );
    sandbox.run("check s").failed(1, "other → baked → other");
}
