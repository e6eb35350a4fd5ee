use glam::{Mat3, Vec3, Vec4, Vec4Swizzles};
use image::Rgba32FImage;
use vkmarble::texels::linear_to_srgb;

use super::*;

/// Each field is a function of the point, which [`assert_is_waves`] has too.
const WAVES: &str = "vec3 wave = 0.5 + 0.4 * sin(2.0 * point.position + vec3(0, 1, 2));
    it.base_color = wave; it.occlusion = wave.y; it.roughness = wave.z; it.metallic = wave.x;
    it.emission = 4.0 * wave.zxy; it.height = 0.1 * sin(dot(point.position, vec3(3, 2, 1)));";

/// A brick with no UVs, away from the origin. Its two parts are its ends and its sides.
const BRICK: &str = "v 10 20 30\nv 14 20 30\nv 14 24 30\nv 10 24 30\nv 10 20 32\nv 14 20 32\nv 14 24 32\nv 10 24 32\n\
    o ends\nf 4 3 2 1\nf 5 6 7 8\no sides\nf 1 2 6 5\nf 2 3 7 6\nf 3 4 8 7\nf 4 1 5 8\n";
const BRICK_CENTRE: Vec3 = Vec3::new(12.0, 22.0, 31.0);
const BRICK_RADIUS: f32 = 3.0;

fn open(sandbox: &Sandbox, name: &str) -> Rgba32FImage {
    image::open(sandbox.path("maps").join(name))
        .unwrap()
        .into_rgba32f()
}

fn all_triangles(glb: &Glb) -> Vec<[Corner; 3]> {
    glb.objects()
        .iter()
        .flat_map(|object| glb.triangles(object))
        .collect()
}

/// The number after `words`, in what the command printed.
fn number_after(printed: &str, words: &str) -> f32 {
    let rest = printed.split_once(words).unwrap().1;
    rest.split([',', '\n']).next().unwrap().parse().unwrap()
}

#[track_caller]
fn assert_near(what: &str, found: Vec3, wanted: Vec3) {
    let levels = 255.0 * (found - wanted).abs().max_element();
    assert!(levels <= 2.0, "{what} is {found}, not {wanted}");
}

/// Compares the files in `maps/` with the material, at seeded points of the mesh in `glb`.
fn assert_is_waves(sandbox: &Sandbox, printed: &str, glb: &Glb, centre: Vec3, radius: f32) {
    let [color, normal, orm, height, emission] =
        ["base_color", "normal", "orm", "height", "emission"]
            .map(|name| open(sandbox, &format!("{name}.png")));
    let [low, high, strength] =
        ["black is ", "white is ", "strength of "].map(|it| number_after(printed, it));
    let (triangles, mut random) = (all_triangles(glb), fastrand::Rng::with_seed(14));
    for _ in 0..2000 {
        let weights = Vec3::from([(); 3].map(|()| 0.1 + random.f32()));
        let point = Corner::within(triangles[random.usize(..triangles.len())], weights);
        let at = |map| sample(map, point.uv).xyz();
        let position = (point.position - centre) / radius;
        let wave = 0.5 + 0.4 * (2.0 * position + Vec3::new(0.0, 1.0, 2.0)).map(f32::sin);
        assert_near("the colour", at(&color), wave.map(linear_to_srgb));
        assert_near("the ORM", at(&orm), Vec3::new(wave.y, wave.z, wave.x));
        let glow = 4.0 * Vec3::new(wave.z, wave.x, wave.y) / strength;
        assert_near("the emission", at(&emission), glow.map(linear_to_srgb));

        let along = Vec3::new(3.0, 2.0, 1.0);
        let level = (radius * 0.1 * position.dot(along).sin() - low) / (high - low);
        assert_near("the height", at(&height), Vec3::splat(level));
        let (up, tangent) = (point.normal.normalize(), point.tangent);
        let slope = (0.1 * position.dot(along).cos() * along).reject_from(up);
        let bitangent = tangent.w * point.normal.cross(tangent.xyz());
        let decoded =
            Mat3::from_cols(tangent.xyz(), bitangent, point.normal) * (2.0 * at(&normal) - 1.0);
        assert_near(
            "the normal",
            0.5 * decoded.normalize(),
            0.5 * (up - slope).normalize(),
        );
    }
}

#[test]
fn the_maps_of_each_stock_mesh_equal_the_material_and_are_those_of_its_glb() {
    let sandbox = with_material(WAVES);
    for shape in ["torus", "sphere", "cube", "grid"] {
        sandbox.write(
            "scene.toml",
            format!("[mesh.m]\n{shape} = {{}}\n[[draw]]\nmesh = \"m\"\nfragment = \"m.frag\"\n"),
        );
        let printed = sandbox.validate("export . --maps maps --size 640").stdout;
        let glb = sandbox.export_glb(". --size 640");
        assert_is_waves(&sandbox, &printed, &glb, Vec3::ZERO, 1.0);
        assert!(!sandbox.path("maps/model.glb").exists());

        let material = glb.material(glb.objects()[0]);
        let metal = &material["pbrMetallicRoughness"];
        for (slot, file) in [
            (&metal["baseColorTexture"], "base_color.png"),
            (&metal["metallicRoughnessTexture"], "orm.png"),
            (&material["normalTexture"], "normal.png"),
            (&material["emissiveTexture"], "emission.png"),
        ] {
            assert!(glb.texture(slot) == open(&sandbox, file), "{shape}: {file}");
        }
    }
}

#[test]
fn a_model_is_unwrapped_where_it_stands_with_its_parts_and_then_keeps_those_uvs() {
    let sandbox = with_material(WAVES);
    sandbox.write("brick.obj", BRICK);
    // More rows than one band has.
    let first = sandbox.validate("export m.frag --mesh brick.obj --maps maps --size 1100");
    let first = first.said("has no UVs, so it is unwrapped");
    let glb = Glb::open(sandbox.path("maps/model.glb"));
    assert_is_waves(&sandbox, &first.stdout, &glb, BRICK_CENTRE, BRICK_RADIUS);
    assert_eq!(
        Vec::from_iter(glb.objects().iter().map(|it| &it["name"])),
        ["ends", "sides"]
    );
    for corner in all_triangles(&glb).as_flattened() {
        assert!(
            (corner.position - BRICK_CENTRE)
                .abs()
                .abs_diff_eq(Vec3::new(2.0, 2.0, 1.0), 1e-4)
        );
    }

    let model = sandbox.read("maps/model.glb");
    let again = sandbox.validate("export m.frag --mesh maps/model.glb --maps maps --size 512");
    assert!(!again.stderr.contains("unwrapped") && sandbox.read("maps/model.glb") == model);
    assert_is_waves(&sandbox, &again.stdout, &glb, BRICK_CENTRE, BRICK_RADIUS);
}

#[test]
fn no_island_bleeds_into_another_down_to_the_fourth_mip_level() {
    // Each face is an island of a colour of its own.
    let sandbox = with_material("it.base_color = 0.5 + 0.5 * point.normal;");
    sandbox.write("brick.obj", BRICK);
    let glb = sandbox.export_glb("m.frag --mesh brick.obj --size 512");
    let mut map =
        glb.texture(&glb.material(glb.objects()[0])["pbrMetallicRoughness"]["baseColorTexture"]);
    for level in 0..=4 {
        for triangle in all_triangles(&glb) {
            for weights in [
                Vec3::X,
                Vec3::Y,
                Vec3::Z,
                1.0 - Vec3::X,
                1.0 - Vec3::Y,
                1.0 - Vec3::Z,
            ] {
                let point = Corner::within(triangle, weights);
                let wanted = (0.5 + 0.5 * point.normal).map(linear_to_srgb);
                assert_near(
                    &format!("level {level}"),
                    sample(&map, point.uv).xyz(),
                    wanted,
                );
            }
        }
        map = half_size(&map);
    }
}

fn half_size(map: &Rgba32FImage) -> Rgba32FImage {
    Rgba32FImage::from_fn(map.width() / 2, map.height() / 2, |x, y| {
        let four = [(0, 0), (0, 1), (1, 0), (1, 1)]
            .map(|(dx, dy)| Vec4::from(map[(2 * x + dx, 2 * y + dy)].0));
        (four.iter().sum::<Vec4>() / 4.0).to_array().into()
    })
}

#[test]
fn the_unwrapped_model_replaces_an_earlier_export_and_no_other_file() {
    let sandbox = with_material("");
    sandbox.write("brick.obj", BRICK);
    let export = "export m.frag --mesh brick.obj --maps maps --size 64";
    sandbox.validate(export);
    sandbox.validate(export);
    sandbox.write("maps/model.glb", "a week of sculpting");
    sandbox.run(export).failed(2, "which another program made");
    assert_eq!(sandbox.text("maps/model.glb"), "a week of sculpting");
}

#[test]
fn what_a_shader_discards_is_a_hole() {
    let sandbox = Sandbox::new();
    let cut = "if (POSITION.x < 0.0) discard;";
    let main = format!(
        "layout(location = 0) in vec3 at;\nvoid main() {{ {cut} gl_FragColor = vec4(1, 0, 0, 0); }}"
    );
    for shader in [
        main.replace("POSITION", "at"),
        material("", &cut.replace("POSITION", "point.position")),
    ] {
        sandbox.write("m.frag", shader);
        let glb = sandbox.export_glb("m.frag --mesh plane --size 16");
        let material = glb.material(glb.objects()[0]);
        assert_eq!(material["alphaMode"], "MASK");
        let map = glb.texture(&material["pbrMetallicRoughness"]["baseColorTexture"]);
        assert_eq!([map[(7, 3)][3], map[(8, 3)][3]], [0.0, 1.0]);
    }
}

#[test]
fn a_texel_is_the_mean_of_its_samples_in_linear_light() {
    // Two stripes a texel.
    let sandbox = with_material("it.base_color = vec3(step(0.5, fract(32.0 * point.uv.x)));");
    sandbox.validate("export m.frag --maps maps --size 32");
    let map = Picture::open(sandbox.path("maps/base_color.png"));
    assert_eq!(map.count(|[r, ..]| r.abs_diff(188) <= 1), 32 * 32);
    assert!(!sandbox.path("maps/emission.png").exists());
    assert_eq!(
        image::open(sandbox.path("maps/height.png"))
            .unwrap()
            .color(),
        image::ColorType::L16
    );
}

#[test]
fn numbers_that_are_none_still_give_valid_files() {
    let nonsense = "float nan = sqrt(-1.0 - point.uv.x); it.height = point.uv.y < 0.5 ? nan : 1.0 / (0.0 * point.uv.x); it.emission = vec3(nan, 1e38, -1); it.roughness = nan;";
    let sandbox = with_material(nonsense);
    sandbox.export_glb("m.frag --size 16");
    let printed = sandbox
        .validate("export m.frag --maps maps --tile --size 16")
        .stdout;
    assert!(
        printed.contains("flat") && !printed.contains("NaN"),
        "{printed}"
    );
    assert_eq!(
        Picture::open(sandbox.path("maps/normal.png")).at(3, 3),
        [128, 128, 255]
    );
}

#[test]
fn what_cannot_be_baked_is_refused_before_anything_is_written() {
    let sandbox = Sandbox::new();
    sandbox.write("s/scene.toml", "[image.old]\nfile = \"base_color.png\"\n[mesh.m]\ntorus = {}\n[[draw]]\nmesh = \"m\"\nfragment = \"m.frag\"\n");
    sandbox.write("s/m.frag", material("", ""));
    image::RgbImage::new(2, 2)
        .save(sandbox.path("s/base_color.png"))
        .unwrap();
    for (arguments, words) in [
        ("s --maps s", "the scene reads that file"),
        ("s --maps s/m.frag", "maps need a folder"),
        ("s --maps maps --size 8200x16", "from 16 to 8192"),
        ("s --maps maps --size 8193", "from 16 to 8192"),
        ("s -o a.glb --size 0", "from 16 to 8192"),
        ("planet height -o a.png --size 8193", "from 1 to 16384"),
        ("s -o x.obj", ".glb"),
        ("s -o x.glb --tile", "--tile"),
        ("blank -o x.glb", "nothing that a model can hold"),
        ("blank --maps maps", "Material material(Point point)"),
    ] {
        sandbox.run(&format!("export {arguments}")).failed(2, words);
    }
    assert_eq!(sandbox.names(), ["s"]);
    assert!(!sandbox.path("s/normal.png").exists());
}

#[test]
fn an_emission_map_that_the_scene_reads_is_in_the_way_only_if_something_glows() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.toml", "[image.old]\nfile = \"emission.png\"\n[mesh.m]\ntorus = {}\n[[draw]]\nmesh = \"m\"\nfragment = \"m.frag\"\n");
    let glows = material("uniform float glow;", "it.emission = vec3(glow);");
    sandbox.write("m.frag", glows);
    let own = image::RgbImage::new(2, 2);
    own.save(sandbox.path("emission.png")).unwrap();
    let before = sandbox.read("emission.png");

    let refused = sandbox.run("export . --maps . --size 16 --set glow=1");
    refused.failed(2, "the scene reads that file");
    assert!(!sandbox.path("normal.png").exists());
    sandbox.validate("export . --maps . --size 16 --set glow=0");
    assert!(sandbox.path("normal.png").exists() && sandbox.read("emission.png") == before);
}
