//! The snow scene: its pictures here, where snow lies in `cover`, and its mesh in `terrain`.

mod cover;
mod terrain;

use crate::support::*;

/// The colours of `show = material`.
const ROCK: [u8; 3] = [149, 149, 149];
const GRASS: [u8; 3] = [80, 188, 63];
const PILED_SNOW: [u8; 3] = [225, 237, 255];

/// A copy of the scene as `s`, with images that are quicker to bake.
fn small_scene() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from snow").succeeded();
    let shrink = |line: &str| match line.strip_prefix("size = [") {
        Some(sides) => {
            let sides = sides.trim_end_matches(']').split(", ");
            let thirds = sides.map(|side| side.parse::<u32>().unwrap() / 3);
            format!("size = {:?}\n", Vec::from_iter(thirds))
        }
        None => format!("{line}\n"),
    };
    let manifest: String = sandbox.text("s/scene.toml").lines().map(shrink).collect();
    sandbox.write("s/scene.toml", manifest);
    sandbox
}

fn is_near(a: [u8; 3], b: [u8; 3]) -> bool {
    a.into_iter().zip(b).all(|(a, b)| a.abs_diff(b) <= 2)
}

/// The part of the picture that has this colour.
fn share(picture: &Picture, color: [u8; 3]) -> f32 {
    let count = picture.count(|[r, g, b, alpha]| alpha == u8::MAX && is_near([r, g, b], color));
    count as f32 / picture.0.pixels().len() as f32
}

#[test]
fn each_view_mode_and_preset_has_a_picture_of_its_own() {
    let sandbox = small_scene();
    let options = [
        "",
        "--view transition",
        "--view block",
        "--view walk",
        "--set show=cells",
        "--preset summer",
        "--preset winter",
        "--preset dawn",
    ];
    let pictures =
        options.map(|options| sandbox.render(&format!("s --size 96x54 --msaa 1 {options}")));
    Picture::assert_all_differ(&pictures, 5.0);
}

#[test]
fn the_transition_view_has_snow_between_bare_rock_and_grass() {
    let sandbox = small_scene();
    let render = |mode: &str| {
        sandbox.render(&format!(
            "s --size 160x90 --msaa 1 --transparent --view transition --set show={mode}"
        ))
    };
    let (cover, materials) = (render("cover"), render("material"));
    assert_eq!(cover.count(|[r, g, b, _]| r != g || g != b), 0);
    assert!(share(&cover, [255; 3]) > 0.15 && share(&cover, [0; 3]) > 0.25);
    assert!(share(&materials, ROCK) > 0.15 && share(&materials, GRASS) > 0.1);
}

#[test]
fn ridges_cast_shadows_whose_edges_soften_as_the_sun_grows() {
    let sandbox = small_scene();
    sandbox.edit(
        "s/terrain.frag",
        "shade(point)",
        "srgb_to_linear(vec3(point.sun))",
    );
    let render = |options: &str| {
        sandbox.render(&format!(
            "s --size 160x90 --msaa 1 --transparent --view block --rotate 90,0,0 {options}"
        ))
    };
    let penumbra =
        |picture: &Picture| picture.count(|pixel| pixel[3] > 0 && (20..235).contains(&pixel[0]));
    let (sharp, soft) = (render("--set sun_size=0.5"), render("--set sun_size=20"));
    assert!(penumbra(&soft) > 2 * penumbra(&sharp));
    assert!(share(&sharp, [0; 3]) > 0.05);
    assert!(share(&render("--set sun_elevation=90"), [0; 3]) < 0.001);
}

#[test]
fn the_picture_does_not_show_where_cells_were_merged() {
    let sandbox = small_scene();
    let options = "s --size 160x90 --msaa 1 --view block --distance 1.8 --transparent";
    let merged = sandbox.render(options);
    sandbox.edit("s/scene.toml", "tolerance = [", "tolerance = 0 } # [");
    let difference = sandbox.render(options).difference(&merged);
    assert!(difference > 0.0 && difference < 6.0, "{difference}");
}

#[test]
fn a_walker_never_sees_the_mesh_from_inside() {
    let sandbox = small_scene();
    let sides = paint("", "gl_FrontFacing ? vec3(0, 200, 0) : vec3(200, 0, 0)");
    sandbox.write("s/walk/underfoot.frag", sides);
    sandbox.edit("s/scene.toml", "name = \"underfoot\"", "cull = \"none\"");
    sandbox.edit("s/scene.toml", "count = 39200", "count = 1");
    for start in [
        "",
        "--target 0,0,0",
        "--target -0.3,0,0.25",
        "--target 0.4,0,-0.2",
    ] {
        let picture = sandbox.render(&format!(
            "s --view walk --size 64x48 --rotate 40,0,0 {start}"
        ));
        assert!(
            share(&picture, GREEN) > 0.3 && share(&picture, RED) < 0.01,
            "{start}"
        );
    }
}

#[test]
fn the_glb_has_the_mountain_alone_in_metres() {
    let sandbox = small_scene();
    let glb = sandbox.export_glb("s --size 128");
    let [mountain] = glb.objects()[..] else {
        panic!("{:?}", glb.objects());
    };
    let corners = glb.triangles(mountain).into_iter().flatten();
    let reach = corners.map(|corner| corner.position.x).fold(0.0, f32::max);
    assert!((reach - 600.0).abs() < 10.0, "{reach}");

    let slot = &glb.material(mountain)["pbrMetallicRoughness"]["baseColorTexture"];
    let colors = glb.texture(slot);
    let count = |test: fn([f32; 4]) -> bool| colors.pixels().filter(|it| test(it.0)).count();
    assert!(count(|[r, g, b, _]| r.min(g).min(b) > 0.85) > 200, "snow");
    assert!(count(|[r, g, b, _]| g > r && g > 1.5 * b) > 200, "grass");
}
