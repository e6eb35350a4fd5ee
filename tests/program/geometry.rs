//! What any scene may ask of the engine: instances, picking, contours, drafts and dropped models.

use std::f32::consts::PI;

use crate::support::*;

const POSITION: &str = "layout(location = 0) in vec3 model_position;";
const FRONT: &str = "--rotate 0,0,0 --distance 3";

/// A compute shader that stores `expression`, of the texel `p` and the image's `size`, in `baked`.
fn bake(expression: &str) -> String {
    format!(
        "layout(local_size_x = 4, local_size_y = 4) in;
        layout(binding = 1, rgba32f) uniform writeonly image3D baked;
        void main() {{
            vec3 p = vec3(gl_GlobalInvocationID), size = vec3(imageSize(baked));
            imageStore(baked, ivec3(p), vec4({expression}));
        }}"
    )
}

fn scene(manifest: &str, fragment: &str, baked: &str) -> Sandbox {
    let sandbox = Sandbox::painting(fragment);
    sandbox.write(
        "s/scene.toml",
        format!("background = '#000000'\n{manifest}"),
    );
    sandbox.write("s/bake.comp", bake(baked));
    sandbox
}

#[test]
fn each_texel_places_its_mesh_standing_on_its_point() {
    let manifest = "
        image.baked = { size = [3, 1, 1], compute = 'bake.comp' }
        mesh.small.sphere.radius = 0.1
        mesh.'=large'.sphere.radius = 0.3
        instances.balls = { image = 'baked', meshes = ['small', '=large'] }
        draw = [{ instances = 'balls', fragment = 'paint.frag' }]";
    let sandbox = scene(manifest, &flat([255; 3]), "p.x - 0.5, 0, 0, 2.0 - p.x");
    // A unit is 80 pixels.
    let picture = sandbox.render(&format!("s --size 200x200 {FRONT}"));
    for (at, level) in [
        ([60, 60], 255),
        ([60, 105], 0),
        ([140, 92], 255),
        ([140, 75], 0),
    ] {
        picture.assert_at(at, [level; 3]);
    }
    sandbox.validate("export s balls -o balls.csv");
    assert_eq!(
        sandbox.text("balls.csv"),
        "i,j,k,x,y,z,mesh\n0,0,0,-0.5,0.0,0.0,'=large\n1,0,0,0.5,0.0,0.0,small\n"
    );

    sandbox.write("s/bake.comp", bake("0"));
    assert_eq!(
        sandbox.render("s --size 20x20").count(|[red, ..]| red > 0),
        0
    );
    sandbox.write("s/bake.comp", bake("0, 0, 0, 2.0 * p.x"));
    sandbox
        .run("render s -o a.png")
        .failed(1, "the texel [2, 0, 0] asks for mesh 4");
}

#[test]
fn a_click_sets_a_picked_parameter_and_a_drag_or_a_miss_does_not() {
    let block = "layout(push_constant) uniform P {\nvec2 site; // @pick\nvec3 point; // @pick\n};";
    let manifest = "mesh.ball.sphere = {}\ndraw = [{ mesh = 'ball', fragment = 'paint.frag' }]";
    let sandbox = scene(
        manifest,
        &paint(block, "vec3(100.0 + site, 100.0 + 100.0 * point.y)"),
        "0",
    );
    let window = Window::open(&sandbox, &format!("s --size 201x201 --no-overlay {FRONT}"));
    let becomes = |color| window.sees("the picked values", |seen| seen.is([100, 100], color));
    becomes([100; 3]);

    // The pixel that shows latitude 30° and longitude -40°.
    let (latitude, longitude) = (30f32.to_radians(), -40f32.to_radians());
    let [x, y, z] = [
        latitude.cos() * longitude.sin(),
        latitude.sin(),
        latitude.cos() * longitude.cos(),
    ];
    let pixel =
        [x, -y].map(|across| (100.5 + 100.5 * across / (3.0 - z) / (PI / 8.0).tan()) as u32);
    window.click(pixel);
    becomes([130, 60, 150]);
    window.click([2, 2]);
    window.drag([100, 100], [130, 100]);
    window.settled().assert_at([100, 100], [130, 60, 150]);
    window.quit();
}

#[test]
fn a_contour_has_the_fields_shape_and_a_bad_field_gets_a_message() {
    let manifest = "
        image.baked = { size = 40, compute = 'bake.comp' }
        mesh.ball.contour = { image = 'baked', tolerance = 0.05 }
        draw = [{ mesh = 'ball', fragment = 'paint.frag' }]";
    let radius = paint(POSITION, "vec3(200.0 * length(model_position), 0, 0)");
    let sandbox = scene(
        manifest,
        &radius,
        "distance(p + 0.5, size / 2.0) - 15.0, 0, 0, 0",
    );
    let picture = sandbox.render("s --size 64x64 --msaa 1");
    assert!(picture.count(|[red, ..]| red > 0) > 1000);
    assert_eq!(
        picture.count(|[red, ..]| red > 0 && red.abs_diff(150) > 2),
        0
    );

    for (density, words) in [("1", "no solid"), ("intBitsToFloat(0x7fc00000)", "NaN")] {
        sandbox.write("s/bake.comp", bake(&format!("{density}, 0, 0, 0")));
        sandbox
            .run("export s ball -o ball.stl")
            .failed(1, words)
            .said("`ball`");
    }
}

#[test]
fn floating_parts_go_only_from_terrain_and_are_counted() {
    let manifest = "
        image.baked = { size = 40, compute = 'bake.comp' }
        mesh.balls.contour = { image = 'baked' }
        draw = [{ mesh = 'balls', fragment = 'paint.frag' }]";
    let balls = "min(distance(p, vec3(10, 20, 20)) - 7.0, distance(p, vec3(30, 20, 20)) - 6.0)";
    let sandbox = scene(manifest, &flat([255; 3]), "0");
    // The note, and whether each ball shows.
    let render = |density: &str| {
        sandbox.write("s/bake.comp", bake(&format!("{density}, 0, 0, 0")));
        let command = format!("render s --size 100x100 {FRONT} -o a.png");
        let stderr = sandbox.run(&command).succeeded().stderr;
        let note = stderr.lines().find(|line| line.contains("floating"));
        let picture = image::open(sandbox.path("a.png")).unwrap().into_rgb8();
        let shows = [30, 70].map(|x| picture[(x, 50)][0] > 0);
        (note.unwrap_or_default().to_owned(), shows)
    };
    assert_eq!(render(balls), (String::new(), [true; 2]));
    let terrain = format!("min({balls}, p.y - 3.0)");
    let (note, shows) = render(&terrain);
    assert!(note.contains("removed 2 floating parts"), "{note}");
    assert_eq!(shows, [false; 2]);

    sandbox.edit(
        "s/scene.toml",
        "'baked' }",
        "'baked', keep_floating = true }",
    );
    assert_eq!(render(&terrain), (String::new(), [true; 2]));
    sandbox.edit("s/scene.toml", "= true", "= false");
    assert_eq!(render(balls), (String::new(), [true, false]));
}

#[test]
fn a_slow_bake_shows_its_draft_first_and_render_never_does() {
    let manifest = format!(
        "image.baked = {{ size = [64, 4096, 1], compute = 'bake.comp', draft = 8 }}\n{SCREEN_SCENE}"
    );
    let shader = paint(
        "layout(binding = 1) uniform sampler3D baked;",
        "texture(baked, vec3(0)).rrr",
    );
    let sandbox = scene(&manifest, &shader, "size.x, slow(p.x), 0, 0");
    let slow =
        "float slow(float x) { for (int i = 0; i < 30000; i++) x = sin(x) + 1.0; return x; } void";
    sandbox.edit("s/bake.comp", "void", slow);
    let window = Window::open(&sandbox, "s --size 64x64 --no-overlay --device llvmpipe");
    window.turns([8; 3]);
    // The draft had to last for seconds, to be seen on a busy machine.
    sandbox.edit("s/bake.comp", "30000", "1000");
    window.turns([64; 3]);
    window.quit();
    sandbox.render("s --size 2x2").assert_at([0, 0], [64; 3]);
}

#[test]
fn a_dropped_model_is_shown_and_watched_and_a_bad_one_changes_nothing() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    sandbox.write("good.OBJ", TRIANGLE);
    sandbox.write("bad.obj", TRIANGLE.replace("1 2 3", "1 2 9"));
    let mut window = Window::open(&sandbox, "s --size 160x120 --rotate 0,0,0 --no-overlay");
    window.shows(&sandbox.render("s --size 160x120 --rotate 0,0,0"));
    let with_model = || sandbox.render("s --size 160x120 --rotate 0,0,0 --mesh good.OBJ");
    window.drop_file(&sandbox.path("good.OBJ"));
    window.shows(&with_model());

    window.drop_file(&sandbox.path("bad.obj"));
    window.program.hear("bad.obj");
    window.shows(&with_model());
    sandbox.edit("good.OBJ", "v 0 1 0", "v 1 1 0");
    window.shows(&with_model());
    window.quit();
}

#[test]
fn number_keys_choose_views() {
    let manifest = "mesh.canvas.screen = {}\nview = { red = {}, blue = {} }
        draw = [{ mesh = 'canvas', fragment = 'paint.frag' }, { mesh = 'canvas', fragment = 'blue.frag', views = ['blue'] }]";
    let sandbox = scene(manifest, &flat([200, 0, 0]), "0");
    sandbox.write("s/blue.frag", flat([0, 0, 200]));
    let window = Window::open(&sandbox, "s --size 64x64 --no-overlay");
    window.turns([200, 0, 0]);
    window.press("9 2");
    window.turns([0, 0, 200]);
    window.quit();
}
