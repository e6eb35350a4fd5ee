//! The views, and clicks on them.

use super::*;

const SIZE: &str = "--size 480x360";
const CENTRE: Vec2 = vec2(240.0, 180.0);
/// In pixels, for a field of view of 45°.
const FOCAL_LENGTH: f32 = 180.0 / 0.414_213_57;

/// The middle of the marker's pixels.
fn marker(picture: &Picture) -> Option<Vec2> {
    let is_orange = |[r, g, b, _]: [u8; 4]| r > 245 && (120..150).contains(&g) && b < 70;
    let pixels = picture.0.enumerate_pixels();
    let marked = pixels.filter(|(_, _, pixel)| is_orange(pixel.0));
    let points: Vec<Vec2> = marked
        .map(|(x, y, _)| vec2(x as f32, y as f32) + 0.5)
        .collect();
    let low = points.iter().copied().reduce(Vec2::min)?;
    Some(low.midpoint(points.iter().copied().reduce(Vec2::max)?))
}

/// Where a point appears with no rotation, from a distance of 3.
fn pixel_of(point: Vec3) -> Vec2 {
    CENTRE + vec2(point.x, -point.y) * FOCAL_LENGTH / (3.0 - point.z)
}

#[test]
fn the_marker_outlines_the_site() {
    let sandbox = small_planet();
    let mercator_y = (45f32 + 50.0 / 2.0).to_radians().tan().ln() / PI;
    let cases = [
        (
            "--rotate 0,0,0 --set site=25,-20",
            pixel_of(direction([25.0, -20.0])),
        ),
        ("--rotate 90,0,0 --set site=90,0", CENTRE),
        ("--rotate 0,180,0 --set site=0,-180", CENTRE),
        (
            "--view map --set site=50,90",
            pixel_of(vec3(0.5, mercator_y, 0.0)),
        ),
    ];
    for (options, wanted) in cases {
        let found = marker(&sandbox.render(&format!("p {SIZE} --distance 3 {options}")));
        let is_there = found.is_some_and(|found| found.distance(wanted) < 2.0);
        assert!(is_there, "{options}: {found:?}, not {wanted}");
    }
}

#[test]
fn a_click_on_the_globe_or_the_map_brings_the_marker_there() {
    let sandbox = small_planet();
    for view in ["globe", "map"] {
        let window = Window::open(&sandbox, &format!("p {SIZE} --no-overlay --view {view}"));
        window.sees("the marker", |seen| marker(seen).is_some());
        for [x, y] in [[300, 130], [170, 240]] {
            window.click([x, y]);
            window.sees("the marker under the pointer", |seen| {
                marker(seen).is_some_and(|found| found.distance(vec2(x as f32, y as f32)) < 3.0)
            });
        }
        window.quit();
    }
}

#[test]
fn moving_the_site_bakes_the_level_but_not_the_globe_or_the_map() {
    for (view, bakes_again) in [("globe", false), ("map", false), ("level", true)] {
        let sandbox = small_planet();
        let options = format!("render p --watch --size 64x48 -o p.png --view {view} --validate");
        let mut program = Running::start(&mut sandbox.command(&options));
        until(|| sandbox.path("p.png").exists().then_some(())).expect("a picture");

        let moved = sandbox.text("p/scene.toml") + "[values]\nsite = [10, 120]\n";
        sandbox.write("p/scene.toml", moved);
        let line = program.hear("reloaded");
        assert_eq!(line.contains("bake"), bakes_again, "{line}");
    }
}

#[test]
fn the_globe_is_a_light_mesh() {
    let sandbox = Sandbox::new();
    sandbox.validate("export planet sphere -o sphere.obj");
    let text = sandbox.text("sphere.obj");
    let vertices = text.lines().filter(|line| line.starts_with("v ")).count();
    assert!((1000..50_000).contains(&vertices), "{vertices}");
}

#[test]
fn the_level_shows_water_and_objects_and_takes_a_users_model() {
    let sandbox = small_planet();
    let level = |options: &str| sandbox.render(&format!("p --view level {SIZE} {options}"));
    let usual = level("");
    let is_water = |[r, _, b, _]: [u8; 4]| b > 110 && b / 3 > r;
    assert!(usual.count(is_water) > 3000);
    assert!(usual.difference(&level("--set density=0")) > 1.0);

    let tetrahedron = "v 0 0 0\nv 9 0 0\nv 0 0 9\nv 0 9 0\nf 1 2 3\nf 1 4 2\nf 1 3 4\nf 2 4 3\n";
    sandbox.write("p/mine.obj", tetrahedron);
    sandbox.edit("p/scene.toml", "objects/broadleaf.obj", "mine.obj");
    assert!(usual.difference(&level("")) > 0.1);
}

#[test]
fn a_walk_starts_on_dry_land_under_the_sky() {
    let sandbox = Sandbox::new();
    let picture = sandbox.render("planet --view walk --size 160x90 --msaa 1 --set clouds=0");
    let is_blue = |[r, g, b]: [u8; 3]| b > g && g > r;
    let part = |y, test: &dyn Fn([u8; 3]) -> bool| share((0..160).map(|x| test(picture.at(x, y))));
    assert!(part(0, &is_blue) > 0.5);
    assert!(part(89, &|color| !is_blue(color)) > 0.5);
    assert!(picture.count(|[r, g, b, _]| g > r && g / 3 > b / 2) > 1500);
}

#[test]
fn the_levels_glb_is_in_metres_with_its_water_and_every_object() {
    let sandbox = Sandbox::new();
    let glb = sandbox.export_glb("planet --view level --size 128");
    sandbox.validate("export planet objects -o objects.csv");
    let objects = sandbox.text("objects.csv").lines().count() - 1;
    assert_eq!(glb.objects().len(), objects + 2);
    assert!(glb.json["meshes"].as_array().unwrap().len() <= 9);

    let part = |name| *glb.objects().iter().find(|it| it["name"] == name).unwrap();
    let corners = glb.triangles(part("land")).into_iter().flatten();
    let reach = corners.map(|corner| corner.position.x).fold(0.0, f32::max);
    assert!((reach - 256.0).abs() < 0.1, "{reach}");
    assert_eq!(glb.material(part("water"))["alphaMode"], "BLEND");
}
