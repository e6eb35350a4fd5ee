use super::*;

const SMALL: &str = "--size 64x48";

/// It glows, so it looks like this under any light.
const GLOWS_RED: &str =
    "it.base_color = vec3(0); it.metallic = 1.0; it.emission = vec3(0.6, 0, 0);";

fn reds(picture: &Picture) -> usize {
    picture.count(|[r, g, b, _]| r > 150 && g < 100 && b < 100)
}

#[test]
fn a_material_may_use_any_name_and_be_saved_in_any_way() {
    let sandbox = with_material(GLOWS_RED);
    let plain = sandbox.render(&format!("m.frag {SMALL}"));
    assert!(reds(&plain) > 200);

    // All of these are also names in the wrappers, or in what they include.
    let names = "#define surface 1\n#define normal 2\nconst float PI = 3.0;\nint frame;\nuint hash(uint x) { return x; }\n\
                 float luminance;\nvec3 bumped, color, texel, shown_position;\nvoid store() {}\nstruct Subject { int a; };";
    let text = format!("\u{feff}// A title\n\n{}", material(names, GLOWS_RED));
    sandbox.write("m.frag", text.replace('\n', "\r\n"));
    assert!(sandbox.render(&format!("m.frag {SMALL}")) == plain);
    sandbox.validate("export m.frag --maps maps --size 16");
}

#[test]
fn a_material_may_declare_only_the_start_of_the_frame_block() {
    let sandbox = Sandbox::new();
    let frame = "layout(binding = 0) uniform Frame { vec2 resolution; float pixel_aspect; float time; } frame;";
    let glows = GLOWS_RED.replace("0.6", "frame.time");
    sandbox.write("m.frag", material(frame, &glows));
    assert!(reds(&sandbox.render(&format!("m.frag {SMALL} --time 0.6"))) > 200);
}

#[test]
fn a_shader_with_both_draws_with_main_and_shows_its_material_in_the_studio() {
    let sandbox = Sandbox::new();
    let main = "void main() { gl_FragColor = vec4(0, 0, 1, 1); }";
    sandbox.write("m.frag", material(main, GLOWS_RED));
    let own = sandbox.render(&format!("m.frag {SMALL}"));
    assert!(reds(&own) == 0 && own.count(|pixel| pixel == [0, 0, 255, 255]) > 200);
    assert!(reds(&sandbox.render(&format!("m.frag --view studio {SMALL}"))) > 200);

    sandbox.validate("export m.frag --maps maps --size 16");
    Picture::open(sandbox.path("maps/emission.png")).assert_at([8, 8], [203, 0, 0]);
}

#[test]
fn a_material_follows_a_draws_own_vertex_shader_and_reads_its_outputs() {
    let sandbox = Sandbox::new();
    sandbox.write("s/scene.toml", "[mesh.ball]\nsphere = { divisions = 4 }\n[[draw]]\nmesh = \"ball\"\nvertex = \"m.vert\"\nfragment = \"m.frag\"\n");
    let vertex = "#include <vkmarble/surface.glsl>\nin vec3 position;\nin vec3 normal;\nlayout(location = 6) in vec2 place;\nout float glow;\n\
                  uniform float size = 1.0;\nvoid main() { glow = 0.6 + 0.0 * place.x; emit_surface(size * position, normal); }";
    sandbox.write("s/m.vert", vertex);
    sandbox.write(
        "s/m.frag",
        material("in float glow;", &GLOWS_RED.replace("0.6", "glow")),
    );
    let [large, small] =
        [1.0, 0.5].map(|size| reds(&sandbox.render(&format!("s {SMALL} --set size={size}"))));
    assert!(
        small > 20 && (3 * small..6 * small).contains(&large),
        "{large} and {small}"
    );
}

#[test]
fn a_vertex_shader_gets_uvs_tangents_and_colours() {
    // A square in the picture's plane. Its texture runs right and up, as OBJ has it.
    let square = "v -1 -1 0 1 0.5 0\nv 1 -1 0 1 0.5 0\nv 1 1 0 1 0.5 0\nv -1 1 0 1 0.5 0\nvt 0 0\nvt 1 0\nvt 1 1\nvt 0 1\nf 1/1 2/2 3/3 4/4\n";
    let sandbox = Sandbox::new();
    sandbox.write("s/square.obj", square);
    sandbox.write("s/scene.toml", "[mesh.m]\nfile = \"square.obj\"\n[[draw]]\nmesh = \"m\"\nvertex = \"m.vert\"\nfragment = \"m.frag\"\n");
    sandbox.write("s/m.vert", "#include <vkmarble/color.glsl>\nin vec3 position;\nlayout(location = 6) in vec2 uv;\nlayout(location = 7) in vec4 tangent;\nlayout(location = 8) in vec4 color;\n\
         out vec3 shown;\nvoid main() { shown = 255.0 * (SHOWN); gl_Position = vec4(sqrt(2.0) * position.xy * vec2(1, -1), 0.5, 1); }");
    sandbox.write("s/m.frag", paint("in vec3 shown;", "shown"));
    for (shown, wanted) in [
        ("vec3(uv,0)", [32, 96, 0]),
        ("0.5+0.5*tangent.xyw", [255, 128, 255]),
        ("linear_to_srgb(color.rgb)", [255, 128, 0]),
    ] {
        sandbox
            .render(&format!("s --size 4x4 -D SHOWN={shown}"))
            .assert_at([0, 1], wanted);
    }
}

#[test]
fn a_wrong_material_is_told_what_to_write() {
    let sandbox = Sandbox::new();
    let whole = material("", "");
    for (text, words) in [
        (
            whole.replace("#include <vkmarble/material.glsl>", ""),
            "m.frag:3: error: a shader with no `main` needs `#include <vkmarble/material.glsl>`",
        ),
        (
            whole.replace("Point point", "vec3 point"),
            "m.frag:3: error: write it as `Material material(Point point)`",
        ),
        (
            whole.replace("Material material", "Material stone"),
            "m.frag:1: error: the shader needs a `Material material(Point point)`",
        ),
        (material("", "it.shine = 1.0;"), "m.frag:5: error"),
    ] {
        sandbox.write("m.frag", text);
        sandbox.run("check m.frag").failed(1, words);
    }
}

#[test]
fn a_built_in_material_copies_to_a_folder_that_looks_the_same_and_owns_its_studio() {
    let sandbox = Sandbox::installed();
    sandbox.run("new s --from carrara").succeeded();
    assert!(sandbox.render(&format!("s {SMALL}")) == sandbox.render(&format!("carrara {SMALL}")));

    let red = "layout(location = 0) out vec4 color;\nvoid main() { color = vec4(1, 0, 0, 1); }";
    sandbox.write("s/vkmarble/studio/surface.glsl", red);
    assert!(reds(&sandbox.render(&format!("s {SMALL}"))) > 200);
}

#[test]
fn a_studio_may_enable_an_extension_but_not_choose_a_materials_copies() {
    let sandbox = Sandbox::installed();
    sandbox.run("new s --from granite").succeeded();
    let lighting = "#extension GL_EXT_null_initializer : require\nlayout(location = 0) out vec4 color;\n\
                    void main() { vec4 black = {}; color = black; }";
    sandbox.write("s/vkmarble/studio/surface.glsl", lighting);
    sandbox.run("check s").succeeded();

    let name = "name = \"studio shadow\"";
    let counted = format!("{name}\ncount = 2");
    sandbox.edit("s/vkmarble/studio/studio.toml", name, &counted);
    sandbox.run("check s").failed(1, "remove `count`");
}
