//! The studio's light, and the built-in materials.

use glam::Vec3;
use image::imageops::{self, FilterType};
use image::{Rgb, Rgb32FImage};

use crate::support::*;

const MATERIALS: [&str; 5] = ["carrara", "granite", "oak", "agate", "rusty_iron"];

/// From above, with +X to the right and +Z down. A unit at y = 0 is about 20 pixels.
const FROM_ABOVE: &str = "--rotate 90,0,0 --target 0,0,0 --distance 12 --size 129x129";

/// The scene `s` has this mesh, and a material `m` that `statements` change.
fn studio(mesh: &str, statements: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    let scene = format!("[mesh.body]\n{mesh}\n[[draw]]\nmesh = \"body\"\nfragment = \"m.frag\"\n");
    sandbox.write("s/scene.toml", scene);
    let shader = format!(
        "#include <vkmarble/material.glsl>\n\
         Material material(Point point) {{ Material m = default_material(); {statements} return m; }}\n"
    );
    sandbox.write("s/m.frag", shader);
    sandbox
}

fn write_sky(sandbox: &Sandbox, light: impl Fn(u32, u32) -> f32) {
    let sky = Rgb32FImage::from_fn(512, 256, |x, y| Rgb([light(x, y); 3]));
    sky.save(sandbox.path("sky.exr")).unwrap();
}

/// One texel, 45° up toward +X, that is as bright as white on a matte surface that faces it.
fn write_sun(sandbox: &Sandbox) {
    let solid_angle = (std::f32::consts::PI / 256.0).powi(2) * 0.5f32.sqrt();
    write_sky(sandbox, |x, y| match (x, y) {
        (384, 64) => std::f32::consts::PI / solid_angle,
        _ => 0.01,
    });
}

/// The light that `s` sends to the camera, before the tone curve.
fn light(sandbox: &Sandbox, options: &str) -> Rgb32FImage {
    let common = "--environment sky.exr --set studio_tone_mapping=false";
    sandbox.validate(&format!("render s -o light.exr {common} {options}"));
    image::open(sandbox.path("light.exr"))
        .unwrap()
        .into_rgb32f()
}

#[test]
fn a_white_ball_under_even_light_is_as_bright_as_the_light() {
    // Every blend of roughness, metal, coat and translucency is somewhere on it.
    let sandbox = studio(
        "sphere = {}",
        "vec4 blend = clamp(0.5 + 0.8 * sin(point.position.xyxy * vec4(9, 11, 17, 23)), 0.0, 1.0);
         m.base_color = vec3(1.0);
         m.roughness = blend.x; m.metallic = blend.y; m.clear_coat = blend.z; m.translucency = blend.w;",
    );
    write_sky(&sandbox, |_, _| 0.5);
    for pitch in [-60, 0, 60] {
        let options = format!(
            "--set studio_floor=false --rotate {pitch},0,0 --target 0,0,0 --distance 3.8 --size 64x64"
        );
        for (x, y, pixel) in light(&sandbox, &options).enumerate_pixels() {
            let is_on_ball = (x as f32 - 31.5).hypot(y as f32 - 31.5) < 31.0;
            let error = (pixel[1] / 0.5 - 1.0).abs();
            assert!(
                !is_on_ball || error < 0.03,
                "{pixel:?} at {x}, {y}, pitch {pitch}"
            );
        }
    }
}

#[test]
fn under_white_light_a_surface_shows_its_base_colour() {
    let sandbox = studio(
        "sphere = {}",
        "m.base_color = vec3(0.578, 0.216, 0.102); m.roughness = 0.3;",
    );
    write_sky(&sandbox, |_, _| 1.0);
    let picture = sandbox.render("s --environment sky.exr --set studio_floor=false --size 33x33");
    let errors = std::iter::zip(picture.middle(), [200, 128, 90]).map(|(a, b)| a.abs_diff(b));
    assert!(errors.max().unwrap() <= 5, "{:?}", picture.middle());
}

#[test]
fn a_sun_keeps_its_strength_and_its_shadow_follows_it() {
    let sandbox = studio("sphere = {}", "m.roughness = 1.0;");
    write_sun(&sandbox);
    let morning = light(&sandbox, FROM_ABOVE);
    let [left, facing, right] = [34, 79, 94].map(|x| morning[(x, 64)][1]);
    assert!((0.47..0.56).contains(&facing), "{facing}");
    assert!(left < 0.2 * right, "{left} {right}");

    let evening = light(&sandbox, &format!("{FROM_ABOVE} --set studio_turn=180"));
    assert!(evening[(94, 64)][1] < 0.2 * evening[(34, 64)][1]);
}

#[test]
fn a_sun_makes_one_highlight_at_any_roughness() {
    let sandbox = studio("sphere = {}", "m.metallic = 1.0; m.roughness = frame.time;");
    sandbox.edit(
        "s/m.frag",
        "#include",
        "#include <vkmarble/frame.glsl>\n#include",
    );
    write_sun(&sandbox);
    for roughness in [0.0, 0.2, 0.45] {
        let options = format!("{FROM_ABOVE} --fov 10 --set studio_floor=false --time {roughness}");
        let light = light(&sandbox, &options);
        assert!(light.iter().all(|value| value.is_finite()));
        // A firefly is a pixel that outshines all that lie three pixels from it.
        let is_peak = |&(x, y): &(u32, u32)| {
            let around = [(x - 3, y), (x + 3, y), (x, y - 3), (x, y + 3)];
            around
                .iter()
                .all(|&other| light[(x, y)][1] > 1.2 * light[other][1] + 0.02)
        };
        let pixels = (3..126).flat_map(|x| (3..126).map(move |y| (x, y)));
        for (x, y) in pixels.filter(is_peak) {
            assert!(
                x.abs_diff(87) < 7 && y.abs_diff(64) < 7,
                "{x}, {y} at {roughness}"
            );
        }
        let brightest = light.iter().copied().fold(0.0, f32::max);
        assert!(brightest > 2.0, "{brightest} at {roughness}");
    }
}

#[test]
fn height_tilts_the_normal_and_a_mesh_shades_itself() {
    // A slope of 45° toward the sun on one half, and away from it on the other.
    let roof = studio(
        "grid = {}",
        "m.height = -abs(point.position.x); m.roughness = 1.0;",
    );
    write_sun(&roof);
    let lit = light(&roof, FROM_ABOVE);
    let [away, toward] = [54, 74].map(|x| lit[(x, 64)][1]);
    assert!(
        away < 0.04 && (0.47..0.56).contains(&toward),
        "{away} {toward}"
    );

    // A wall stands across a plate, and is edge on from above.
    let corner = studio("file = \"corner.obj\"", "");
    corner.write(
        "s/corner.obj",
        "v -1 0 -1\nv -1 0 1\nv 1 0 1\nv 1 0 -1\nv 0 0 -1\nv 0 0 1\nv 0 1 1\nv 0 1 -1\nf 1 2 3 4\nf 5 6 7 8\n",
    );
    write_sun(&corner);
    let lit = light(&corner, FROM_ABOVE);
    let [behind, before] = [58, 70].map(|x| lit[(x, 64)][1]);
    assert!(behind < 0.35 * before && before > 0.3, "{behind} {before}");
}

#[test]
fn the_floor_is_at_the_lowest_point_of_a_mesh_of_any_size() {
    for (mesh, lowest, radius) in [
        ("torus = { inner = 4, outer = 10 }", -3.0, 10.0),
        ("sphere = { radius = 0.1 }", -0.1, 0.1),
        ("cube = { size = 2 }", -1.0, 3f32.sqrt()),
        ("grid = {}", 0.0, 2f32.sqrt()),
    ] {
        let sandbox = studio(mesh, "");
        sandbox.validate("export s studio_bounds -o bounds.raw");
        let bounds: Vec<f32> = bytemuck::pod_collect_to_vec(&sandbox.read("bounds.raw"));
        assert!(
            (bounds[0] - lowest).abs() < 0.005 * radius,
            "{mesh}: {bounds:?}"
        );
        assert!(
            (radius..1.1 * radius).contains(&bounds[1]),
            "{mesh}: {bounds:?}"
        );
    }
}

#[test]
fn a_transparent_picture_keeps_the_shadow_which_is_not_seen_from_below() {
    let sandbox = studio("torus = {}", "");
    let is_shadow = |[.., alpha]: [u8; 4]| (20..255).contains(&alpha);
    let above = sandbox.render(&format!("s --transparent --msaa 1 {FROM_ABOVE}"));
    assert!(above.0[(0, 128)][3] < 3 && above.0[(64, 64)][3] > 100);
    assert!(above.count(is_shadow) > 500);

    let below = sandbox.render("s --transparent --msaa 1 --rotate -30,0,0 --size 64x64");
    assert!(below.count(|[.., alpha]| alpha == u8::MAX) > 1000);
    assert_eq!(below.count(is_shadow), 0);
}

#[test]
fn turning_bakes_nothing_again_but_a_shadow_follows_a_vertex_shader() {
    let sandbox = studio("sphere = { radius = 0.5, divisions = 8 }", "");
    let report = sandbox.run("profile s --headless --json --frames 2 --spin 30 --size 32x32");
    let report: serde_json::Value = serde_json::from_str(&report.succeeded().stdout).unwrap();
    let series = report["timings"].as_object().unwrap().keys();
    assert_eq!(series.filter(|name| name.starts_with("gpu:")).count(), 2);

    sandbox.edit(
        "s/scene.toml",
        "fragment",
        "vertex = \"slide.vert\"\nfragment",
    );
    sandbox.write(
        "s/slide.vert",
        "#include <vkmarble/surface.glsl>\nattribute vec3 position;\nattribute vec3 normal;\n\
         void main() { emit_surface(position + vec3(0.0, 0.0, frame.time - 1.0), normal); }\n",
    );
    write_sun(&sandbox);
    let [far, near] =
        [0, 60].map(|frame| light(&sandbox, &format!("{FROM_ABOVE} --frame {frame}")));
    assert!(far[(48, 45)][1] < 0.3 * near[(48, 45)][1]);
    assert!(near[(48, 83)][1] < 0.3 * far[(48, 83)][1]);
}

/// Shows what `name` gives on the square that tiles are baked from. `shown` reads `m`.
fn flat_view(name: &str, shown: &str) -> Sandbox {
    let path = format!(
        "{}/shaders/materials/{name}.frag",
        env!("CARGO_MANIFEST_DIR")
    );
    Sandbox::painting(&format!(
        "{}\n#include <vkmarble/frame.glsl>\nlayout(location = 0) out vec4 shown;\n\
         void main() {{\n\
             vec2 place = 2.0 * gl_FragCoord.xy / frame.resolution - 1.0;\n\
             Point point = Point(vec3(place, 0.0).xzy, vec3(0, 1, 0), place, vec4(1.0), 2.0 / frame.resolution.x);\n\
             Material m = material(point);\n\
             shown = vec4({shown}, 1.0);\n\
         }}\n",
        std::fs::read_to_string(path).unwrap()
    ))
}

#[test]
fn from_afar_a_material_is_the_mean_of_its_detail() {
    for name in MATERIALS {
        let sandbox = flat_view(name, "m.base_color");
        let [near, far] = [640, 80].map(|side| {
            sandbox.validate(&format!(
                "render s --size {side}x{side} --msaa 1 -o flat.exr"
            ));
            image::open(sandbox.path("flat.exr")).unwrap().into_rgb32f()
        });
        let colors =
            |image: &Rgb32FImage| Vec::from_iter(image.pixels().map(|it| Vec3::from(it.0)));
        // Point samples of the near view are what no filtering would give.
        let [mean, aliased] = [FilterType::Triangle, FilterType::Nearest]
            .map(|filter| colors(&imageops::resize(&near, 80, 80, filter)));
        let error = |found: &[Vec3]| -> f32 {
            std::iter::zip(found, &mean)
                .map(|(a, b)| a.distance_squared(*b))
                .sum()
        };
        let ratio = error(&colors(&far)) / error(&aliased);
        let [found, wanted] = [&colors(&far), &mean].map(|all| all.iter().sum::<Vec3>());
        assert!(ratio < 0.8, "{name}: {ratio}");
        assert!(
            (found / wanted).abs_diff_eq(Vec3::ONE, 0.1),
            "{name}: {found} {wanted}"
        );
    }
}

#[test]
fn each_material_is_a_scene_and_stays_in_the_ranges_of_gltf() {
    for name in MATERIALS {
        let is_valid = "m.base_color == clamp(m.base_color, 0.0, 1.0) && abs(m.height) < 0.05 && \
                        abs(m.roughness - 0.5) <= 0.5 && abs(m.metallic - 0.5) <= 0.5";
        let sandbox = flat_view(name, &format!("vec3({is_valid})"));
        let checked = sandbox.render("s --size 256x256");
        assert_eq!(checked.count(|[red, ..]| red < u8::MAX), 0, "{name}");

        let picture = sandbox.render(&format!("{name} --size 64x48"));
        assert_ne!(picture.at(32, 32), picture.at(0, 0));
    }
}

#[test]
fn a_bad_environment_is_blamed_on_what_named_it() {
    let sandbox = studio("sphere = {}", "");
    sandbox.write("junk.hdr", "junk");
    sandbox.run("bake --size 2 -o volume.ktx2").succeeded();
    let manifest = sandbox.text("s/scene.toml");
    for file in ["gone.hdr", "junk.hdr", "volume.ktx2"] {
        sandbox.write("s/scene.toml", &manifest);
        let chosen = sandbox.run(&format!("render s -o a.png --environment {file}"));
        let chosen = chosen.failed(1, file);
        assert!(chosen.stderr.starts_with("error: "), "{chosen:?}");

        let named = format!("\nenvironment = '../{file}'\n{manifest}");
        sandbox.write("s/scene.toml", named);
        let checked = sandbox.run("check s");
        checked.failed(1, "s/scene.toml:2: error").said(file);
    }
}

#[test]
fn a_material_on_a_screen_is_refused_at_its_own_draw() {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from blank").succeeded();
    let material = "#include <vkmarble/material.glsl>
        Material material(Point point) { return default_material(); }";
    sandbox.write("s/paint.frag", format!("#version 450\n{material}"));
    (sandbox.run("check s").failed(1, "needs a solid")).said("s/scene.toml:");
}
