use glam::{Quat, Vec3, Vec4Swizzles};
use vkmarble::texels::linear_to_srgb;

use super::*;

/// A sloping field with posts and flags on it, a pane of glass, a sky, and a ball to leave out.
const FIELD: &str = r#"
[view.main]
metres = 50

[image.places]
size = [4, 1]
compute = "places.comp"

[mesh]
field.grid = { divisions = 4 }
post.cube = { size = 2, divisions = 1, bevel = 0 }
flag.grid = { divisions = 1 }
sky.screen = {}

[instances.things]
image = "places"
meshes = ["post", "flag"]

[[draw]]
mesh = "field"
vertex = "field.vert"
fragment = "field.frag"

[[draw]]
instances = "things"
vertex = "thing.vert"
fragment = "thing.frag"

[[draw]]
name = "glass"
mesh = "flag"
fragment = "glass.frag"
blend = "alpha"

[[draw]]
mesh = "post"
fragment = "glass.frag"
export = false

[[draw]]
mesh = "sky"
fragment = "glass.frag"
"#;

const MAIN: &str = "layout(location = 0) out vec4 color;\nvoid main() { color = vec4(1); }";

fn field() -> Sandbox {
    let sandbox = Sandbox::new();
    let inputs = "#include <vkmarble/quaternion.glsl>\n#include <vkmarble/surface.glsl>\nin vec3 position;\nin vec3 normal;\n";
    sandbox.write("s/scene.toml", FIELD);
    sandbox.write("s/places.comp", "layout(local_size_x = 4) in;\nlayout(rgba32f) uniform writeonly image2D places;\n\
        void main() { int i = int(gl_GlobalInvocationID.x); imageStore(places, ivec2(i, 0), vec4(0.2 * i, 0.1, -0.3, i == 1 ? 2 : 1)); }");
    sandbox.write("s/field.vert", format!("{inputs}layout(location = 3) out float shade;\nuniform float slope;\n\
        void main() {{ shade = 0.5 + 0.4 * position.z; emit_surface(position + vec3(0, slope * position.x, 0), normalize(vec3(-slope, 1, 0))); }}"));
    sandbox.write(
        "s/field.frag",
        material(
            &format!("layout(location = 3) in float shade;\n{MAIN}"),
            "it.base_color = vec3(shade);",
        ),
    );
    // The last post is hidden.
    sandbox.write("s/thing.vert", format!("{inputs}in vec4 placement;\nvoid main() {{\n\
        vec4 turn = quat_from_axis_angle(normalize(vec3(1, 2, 3)), 1.0 + 5.0 * placement.x);\n\
        vec3 scale = placement.x > 0.5 ? vec3(0) : (0.05 + 0.1 * placement.x) * vec3(1, placement.w == 1.0 ? 3 : 1, 1);\n\
        emit_surface(placement.xyz + quat_rotate(turn, scale * position), quat_rotate(turn, normal)); }}"));
    sandbox.write(
        "s/thing.frag",
        material(
            MAIN,
            "it.base_color = vec3(0.25, 0.5, 1); it.roughness = 0.2;",
        ),
    );
    sandbox.write(
        "s/glass.frag",
        "layout(location = 0) out vec4 color;\nvoid main() { color = vec4(0, 1, 0, 0.4); }",
    );
    sandbox
}

#[test]
fn a_view_is_exported_as_its_shaders_draw_it() {
    let glb = field().export_glb("s --set slope=0.5 --size 64");
    let objects = glb.objects();
    let names = Vec::from_iter(objects.iter().map(|object| &object["name"]));
    assert_eq!(names, ["field", "post 1", "post 2", "flag 1", "glass"]);

    let colors = glb.texture(&glb.material(objects[0])["pbrMetallicRoughness"]["baseColorTexture"]);
    for triangle in glb.triangles(objects[0]) {
        let point = Corner::within(triangle, Vec3::ONE);
        assert!((point.position.y - 0.5 * point.position.x).abs() < 1e-3);
        assert!(
            point
                .normal
                .abs_diff_eq(Vec3::new(-0.5, 1.0, 0.0).normalize(), 1e-4)
        );
        let shade = linear_to_srgb(0.5 + 0.4 * point.position.z / 50.0);
        assert!(
            sample(&colors, point.uv)
                .xyz()
                .abs_diff_eq(Vec3::splat(shade), 2.0 / 255.0)
        );
    }

    assert_eq!(objects[1]["mesh"], objects[2]["mesh"]);
    for (object, x, stretch) in [(1, 0.0, 3.0), (2, 0.4, 3.0), (3, 0.2, 1.0)] {
        let turn = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 1.0 + 5.0 * x);
        let scale = (0.05 + 0.1 * x) * Vec3::new(1.0, stretch, 1.0);
        for corner in glb.triangles(objects[object]).as_flattened() {
            let own = turn.inverse() * (corner.position / 50.0 - Vec3::new(x, 0.1, -0.3)) / scale;
            // An instance stands on y = 0.
            let is_at_corner = |along: f32| (along.abs() - 1.0).abs() < 1e-3;
            assert!(is_at_corner(own.x) && is_at_corner(own.z), "{own}");
            assert!(own.y.abs() < 1e-3 || is_at_corner(own.y / 2.0), "{own}");
        }
    }
    // One value all over needs no texture.
    let post = &glb.material(objects[1])["pbrMetallicRoughness"];
    assert!(post["baseColorTexture"].is_null());
    assert!((post["baseColorFactor"][1].as_f64().unwrap() - 0.5).abs() < 0.01);
    assert!((post["roughnessFactor"].as_f64().unwrap() - 0.2).abs() < 0.01);

    let glass = glb.material(objects[4]);
    assert!(
        glass["alphaMode"] == "BLEND" && glass["extensions"]["KHR_materials_unlit"].is_object()
    );
    assert!(
        (glass["pbrMetallicRoughness"]["baseColorFactor"][3]
            .as_f64()
            .unwrap()
            - 0.4)
            .abs()
            < 0.01
    );
}

#[test]
fn a_material_that_reads_a_simulation_is_baked_at_the_frame_asked_for() {
    let sandbox = Sandbox::new();
    sandbox.write("scene.toml", "[image.count]\nsize = [1, 1]\ncompute = \"count.comp\"\n[mesh.m]\ntorus = {}\n[[draw]]\nmesh = \"m\"\nfragment = \"m.frag\"\n");
    sandbox.write("count.comp", "layout(local_size_x = 1) in;\nlayout(r32f) uniform image2D count;\nvoid main() { imageStore(count, ivec2(0), imageLoad(count, ivec2(0)) + 1.0); }");
    sandbox.write(
        "m.frag",
        material(
            &format!("uniform sampler2D count;\n{MAIN}"),
            "it.roughness = texture(count, vec2(0)).r / 255.0;",
        ),
    );
    sandbox.validate("export . --maps maps --size 16 --frame 6");
    assert_eq!(Picture::open(sandbox.path("maps/orm.png")).middle()[1], 7);
}

#[test]
fn the_built_in_scenes_with_a_mesh_export_valid_files() {
    let sandbox = Sandbox::new();
    for scene in ["marble", "wobble", "coral --frame 2", "rusty_iron"] {
        let glb = sandbox.export_glb(&format!("{scene} --size 64"));
        let material = glb.material(glb.objects()[0]);
        let colors = glb.texture(&material["pbrMetallicRoughness"]["baseColorTexture"]);
        let reds = || colors.pixels().map(|texel| texel[0]);
        assert!(
            reds().fold(0.0, f32::max) - reds().fold(1.0, f32::min) > 0.1,
            "{scene}"
        );
    }
}

/// The model `m.obj`, drawn by `m.frag` after these statements of a vertex shader.
fn moved_model(model: &str, statements: &str, body: &str) -> Sandbox {
    let sandbox = with_material(body);
    sandbox.write("m.obj", model);
    sandbox.write("scene.toml", "[mesh.m]\nfile = \"m.obj\"\n[[draw]]\nmesh = \"m\"\nvertex = \"m.vert\"\nfragment = \"m.frag\"\nsubdivide = false\n");
    sandbox.write("m.vert", format!("#include <vkmarble/surface.glsl>\nin vec3 position;\nin vec3 normal;\nvoid main() {{ {statements} }}"));
    sandbox
}

#[test]
fn collapsed_triangles_are_left_out_and_so_are_tangents_with_no_normal_map() {
    // All that lies below y = 0 goes: one part, and the first half of another.
    let model = "v 0 -2 0\nv 1 -2 0\nv 0 -1 0\nv 2 -2 0\nv 3 -2 0\nv 2 -1 0\nv 0 1 0\nv 1 1 0\nv 0 2 0\nv 2 1 0\nv 3 1 0\nv 2 2 0\n\
                 o gone\nf 1 2 3\no halved\nf 4 5 6\nf 7 8 9\no whole\nf 10 11 12\n";
    let hide = "emit_surface(position.y < 0.0 ? vec3(0) : position, normal);";
    let glb = moved_model(model, hide, "").export_glb(". --size 32");
    let objects = glb.objects();
    let names = Vec::from_iter(objects.iter().map(|object| &object["name"]));
    assert_eq!(names, ["halved", "whole"]);
    for object in objects {
        assert_eq!(glb.triangles(object).len(), 1);
        let attributes = &glb.item("meshes", &object["mesh"])["primitives"][0]["attributes"];
        assert_eq!(glb.item("accessors", &attributes["POSITION"])["count"], 3);
        assert!(attributes["TANGENT"].is_null());
    }
}

#[test]
fn a_normal_map_follows_a_surface_that_is_turned_and_scaled_under_its_pattern() {
    // The pattern's x runs along -Z, at half its size, so a slope of 0.25 is shown as 0.5.
    let turn = "mat3 turn = mat3(0, 0, -1, 0, 1, 0, 1, 0, 0);\
                emit_surface(turn * position * 0.5, turn * normal); model_position = position;";
    let triangle = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n";
    let sandbox = moved_model(triangle, turn, "it.height = 0.25 * point.position.x;");
    let glb = sandbox.export_glb(". --size 32");
    let object = glb.objects()[0];
    let point = Corner::within(glb.triangles(object)[0], Vec3::ONE);
    let map = glb.texture(&glb.material(object)["normalTexture"]);
    let stored = 2.0 * sample(&map, point.uv).xyz() - 1.0;
    let tangent = point.tangent.xyz();
    let bitangent = point.tangent.w * point.normal.cross(tangent);
    let normal = stored.x * tangent + stored.y * bitangent + stored.z * point.normal;
    let wanted = Vec3::new(1.0, 0.0, 0.5).normalize();
    assert!(normal.abs_diff_eq(wanted, 0.02), "{normal}");
}
