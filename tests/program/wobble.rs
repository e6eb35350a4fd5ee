//! The wobble scene, with fragment shaders that paint what is wrong red.

use crate::support::{Picture, Sandbox};

const SMALL: &str = "--size 256x256 --msaa 1";

/// A cube whose faces have vertices and normals of their own.
pub const CUBE: &str = "\
v 0 0 0\nv 1 0 0\nv 1 1 0\nv 0 1 0\nv 0 0 1\nv 1 0 1\nv 1 1 1\nv 0 1 1
vn 0 0 -1\nvn 0 0 1\nvn 0 -1 0\nvn 1 0 0\nvn 0 1 0\nvn -1 0 0
f 1//1 4//1 3//1 2//1\nf 5//2 6//2 7//2 8//2\nf 1//3 2//3 6//3 5//3
f 2//4 3//4 7//4 6//4\nf 3//5 4//5 8//5 7//5\nf 4//6 1//6 5//6 8//6\n";

pub const PRISM: &str = "\
v 1 0 0\nv -0.5 0.866 0\nv -0.5 -0.866 0\nv 1 0 2\nv -0.5 0.866 2\nv -0.5 -0.866 2
f 3 2 1\nf 4 5 6\nf 1 2 5 4\nf 2 3 6 5\nf 3 1 4 6\n";

/// A copy of the scene, as `w`, that culls nothing and is green only where `condition` holds.
fn checking(condition: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("new w --from wobble").succeeded();
    let shader = format!(
        "#version 450
        #include <vkmarble/displace.glsl>
        layout(location = 0) in vec3 model_position;
        layout(location = 1) in vec3 eye_position;
        layout(location = 2) in vec3 eye_normal;
        layout(location = 0) out vec4 color;
        void main() {{ color = ({condition}) ? vec4(0, 1, 0, 1) : vec4(1, 0, 0, 1); }}"
    );
    sandbox.write("w/wobble.frag", shader);
    let scene = sandbox.text("w/scene.toml");
    let (without_presets, _) = scene.split_once("[preset.").unwrap();
    sandbox.write(
        "w/scene.toml",
        without_presets.replace("\nviews =", "\ncull = \"none\"\nviews ="),
    );
    sandbox
}

/// Renders some seconds of the turning model, and gives the largest share of red on it.
#[track_caller]
fn worst_share(sandbox: &Sandbox, options: &str) -> f64 {
    let frames = "--spin 50 --frames 0..5 --fps 1 -o %d.png";
    sandbox.validate(&format!("render w {SMALL} {frames} {options}"));
    let share = |frame| {
        let picture = Picture::open(sandbox.path(format!("{frame}.png")));
        let [red, green] =
            [[255, 0, 0, 255], [0, 255, 0, 255]].map(|color| picture.count(|pixel| pixel == color));
        assert!(
            red + green > 5000,
            "the model covers {} pixels",
            red + green
        );
        red as f64 / (red + green) as f64
    };
    (0..5).map(share).fold(0.0, f64::max)
}

#[test]
fn the_rebuilt_normal_is_that_of_the_drawn_surface() {
    let drawn = "normalize(cross(dFdy(eye_position), dFdx(eye_position)))";
    let sandbox = checking(&format!(
        "dot({drawn}, normalize(eye_normal)) > cos(radians(10.0))"
    ));
    let rebuilt = worst_share(&sandbox, "");
    assert!(rebuilt < 0.03, "{rebuilt}");
    let unrepaired = worst_share(&sandbox, "--set rebuild_normals=false");
    assert!(unrepaired > 0.3, "{unrepaired}");
}

#[test]
fn a_displaced_cube_and_prism_show_no_crack_and_no_back_face() {
    // The inside shows through any crack. On an outline, a back face can win one pixel's depth test.
    let sandbox = checking("gl_FrontFacing");
    for (name, model) in [("cube.obj", CUBE), ("prism.obj", PRISM)] {
        sandbox.write(name, model);
        let share = worst_share(&sandbox, &format!("--mesh {name}"));
        assert!(share < 0.0005, "{name}: {share}");
    }
    sandbox.edit(
        "w/wobble.vert",
        "position + direction *",
        "position + normal *",
    );
    let torn = worst_share(&sandbox, "--mesh cube.obj");
    assert!(torn > 0.01, "the check does not see cracks: {torn}");
}

#[test]
fn a_shader_that_knows_only_normals_opens_no_crack_either() {
    let sandbox = checking("gl_FrontFacing");
    sandbox.write("cube.obj", CUBE);
    let shader = "#version 450
        #include <vkmarble/surface.glsl>
        layout(location = 0) in vec3 position;
        layout(location = 1) in vec3 normal;
        void main() { emit_surface(position + normal * (0.1 + 0.05 * sin(9.0 * position.x)), normal); }";
    sandbox.write("w/wobble.vert", shader);
    sandbox.write("w/stone.frag", sandbox.text("w/wobble.frag"));
    let share = worst_share(&sandbox, "--mesh cube.obj");
    assert!(share < 0.0005, "{share}");
}

#[test]
fn the_tangent_frame_is_a_rotation_for_every_normal() {
    // Rounding gives the axes, the diagonals and both zeros.
    let frames = ["model_position", "round(2.0 * model_position)"].map(|normal| {
        let frame = format!("tangent_frame(normalize({normal}))");
        format!("abs(determinant({frame}) - 1.0) < 1e-4 && distance(transpose({frame}) * {frame} * vec3(1, 2, 3), vec3(1, 2, 3)) < 1e-4")
    });
    assert_eq!(worst_share(&checking(&frames.join(" && ")), ""), 0.0);
}

#[test]
fn a_solid_material_stays_fixed_to_the_surface() {
    let sandbox = checking("abs(length(model_position) - 1.0) < 0.001");
    assert_eq!(worst_share(&sandbox, "--set strength=0.2"), 0.0);
}

#[test]
fn at_no_strength_a_copy_of_the_marble_view_is_the_marble_scene() {
    let sandbox = Sandbox::installed();
    sandbox.run("new w --from wobble").succeeded();
    let render = |scene| sandbox.render(&format!("{scene} {SMALL} --distance 3 --transparent"));
    let marble = render("marble");
    assert!(render("w --view marble --set strength=0").difference(&marble) < 1.0);
    assert!(render("wobble --view marble").difference(&marble) > 5.0);
}

#[test]
fn each_preset_and_each_moment_has_a_picture_of_its_own() {
    let sandbox = Sandbox::new();
    let presets =
        ["droplet", "amber", "pollen", "unrepaired"].map(|name| format!("--preset {name}"));
    let options = presets.iter().map(String::as_str).chain(["", "--time 1"]);
    let pictures: Vec<Picture> = options
        .map(|options| sandbox.render(&format!("wobble --size 96x96 {options}")))
        .collect();
    Picture::assert_all_differ(&pictures, 1.0);
}
