//! What a shader may be, and how its errors read.

use std::path::Path;

use crate::support::*;

#[test]
fn a_file_as_people_save_it_gives_the_clean_picture() {
    let clean = format!("// Café\n\n{}", flat([10, 120, 230]));
    let utf16 = |text: &str| {
        format!("\u{feff}{text}")
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect()
    };
    let spellings: [fn(&str) -> Vec<u8>; 4] = [
        |text| format!("\u{feff}{text}").into(),
        |text| text.replace('\n', "\r\n").into(),
        utf16,
        |text| text.chars().map(|c| c as u8).collect(),
    ];
    for spell in spellings {
        let sandbox = Sandbox::new();
        sandbox.write("my scène/影/A.FRAG", spell(&clean));
        sandbox.write(
            "my scène/影/scene.toml",
            spell(&format!(
                "# Café\n{}",
                SCREEN_SCENE.replace("paint.frag", "A.FRAG")
            )),
        );
        for scene in ["my scène/影", "my scène/影/A.FRAG"] {
            Outcome::of(
                sandbox
                    .command("render -o a.png --size 16x16 --rotate 0,0,0 --validate")
                    .arg(scene),
            )
            .was_valid();
            Picture::open(sandbox.path("a.png")).assert_at([8, 8], [10, 120, 230]);
        }
    }
}

#[test]
fn an_error_names_its_own_file_and_line_and_shows_the_line() {
    let sandbox = Sandbox::painting(&paint("#include \"inner.glsl\"", "vec3(after)"));
    let first_lines = || {
        sandbox
            .run("check s")
            .failed(1, "error")
            .stderr
            .lines()
            .take(2)
            .collect::<Vec<_>>()
            .join("\n")
    };
    sandbox.write("s/inner.glsl", "\n\n\n\n\n\nfloat after = inside;\n");
    let error = first_lines();
    assert!(
        error.starts_with("s/inner.glsl:7:") && error.ends_with("float after = inside;"),
        "{error}"
    );
    sandbox.write("s/inner.glsl", "\n".repeat(50));
    assert!(first_lines().starts_with("s/paint.frag:5:"));
}

#[test]
fn a_cycle_of_includes_shows_its_chain_and_a_repeat_is_no_error() {
    let sandbox = Sandbox::painting(&paint("#include \"a.glsl\"", "vec3(0)"));
    sandbox.write("s/a.glsl", "#include \"b.glsl\"");
    sandbox.write("s/b.glsl", "#include \"a.glsl\"");
    sandbox
        .run("check s")
        .failed(1, "cycle")
        .said("s/a.glsl")
        .said("s/b.glsl");
    sandbox.write(
        "s/b.glsl",
        "#include <vkmarble/color.glsl>\n#include <vkmarble/color.glsl>",
    );
    sandbox.run("check s").succeeded();
}

#[test]
fn a_shadertoy_shader_has_its_origin_its_uniforms_and_its_colours() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "toy.glsl",
        "void mainImage(out vec4 c, in vec2 p) {
        c = vec4(floor(p) / 255.0, (iTime + iResolution.x + float(iFrame) + iMouse.x) / 255.0, 0.0);
    }",
    );
    let picture = sandbox.render("toy.glsl --size 100x60 --time 7");
    picture.assert_at([0, 59], [0, 0, 107]);
    picture.assert_at([99, 0], [99, 59, 107]);
    assert_eq!(picture.count(|[.., alpha]| alpha < 255), 0);

    sandbox.edit("toy.glsl", "iTime", "iTim");
    assert!(
        sandbox
            .run("check toy.glsl")
            .failed(1, "iTim")
            .stderr
            .starts_with("toy.glsl:2:")
    );
}

#[test]
fn shadertoys_mouse_follows_a_drag() {
    let sandbox = Sandbox::new();
    sandbox.write("toy.frag", "void mainImage(out vec4 c, in vec2 p) { c = vec4(iMouse.xy, abs(iMouse.z) + 50.0, 0) / 255.0; }");
    let window = Window::open(&sandbox, "toy.frag --size 200x200 --no-overlay");
    window.turns([0, 0, 50]);
    window.drag([10, 10], [150, 170]);
    window.turns([150, 30, 60]);
    window.quit();
}

#[test]
fn every_type_of_parameter_reaches_the_shader() {
    let block = "layout(push_constant) uniform P { bool on; ivec2 pair; uint count; bvec3 flags; vec4 four; };";
    let sandbox = Sandbox::painting(&paint(
        block,
        "vec3(on ? pair.x - pair.y : 0, flags.z ? count : 0u, four.w)",
    ));
    sandbox.render("s --size 2x2").assert_at([0, 0], [0, 0, 0]);
    let values =
        "--set on=true --set pair=10,-20 --set count=70 --set flags=0,0,1 --set four=0,0,0,99.9";
    sandbox
        .render(&format!("s --size 2x2 {values}"))
        .assert_at([0, 0], [30, 70, 100]);
}

#[test]
fn an_index_out_of_range_is_harmless() {
    let declarations =
        "layout(push_constant) uniform P { int i; }; float levels[3] = float[](10.0, 20.0, 30.0);";
    let sandbox = Sandbox::painting(&paint(declarations, "vec3(levels[i])"));
    sandbox
        .render("s --size 2x2 --set i=2000000000")
        .assert_at([0, 0], [30; 3]);
}

#[test]
fn a_division_that_overflows_is_harmless_and_the_others_are_exact() {
    let declarations = "int lowest = 1 << 31, minus = -1, two = 2;";
    for (color, expected) in [
        (
            "vec3(lowest / minus == 0x7fffffff ? 200 : 0, lowest % minus, 0)",
            [200, 0, 0],
        ),
        (
            "vec3(ivec3(lowest, 70, -90) / ivec3(minus, two, minus) & 255)",
            [255, 35, 90],
        ),
        (
            "vec3(lowest / -1 & 255, lowest / two == -(1 << 30) ? 200 : 0, 9 % two)",
            [255, 200, 1],
        ),
    ] {
        let sandbox = Sandbox::painting(&paint(declarations, color));
        sandbox.render("s --size 2x2").assert_at([0, 0], expected);
    }
}

#[test]
fn a_shader_error_fails_the_build_script_with_its_file_and_line() {
    // Cargo keeps the compiled script beside the folder that it wrote to.
    let builds = Path::new(env!("OUT_DIR"))
        .ancestors()
        .nth(2)
        .unwrap()
        .read_dir()
        .unwrap();
    let scripts = builds.map(|entry| entry.unwrap().path()).filter(|folder| {
        folder
            .file_name()
            .unwrap()
            .to_string_lossy()
            .rsplit_once('-')
            .unwrap()
            .0
            == "vkmarble"
    });
    let script = scripts
        .filter_map(|folder| {
            Some((
                folder
                    .join("build-script-build")
                    .metadata()
                    .ok()?
                    .modified()
                    .ok()?,
                folder,
            ))
        })
        .max()
        .unwrap();
    let sandbox = Sandbox::new();
    sandbox.write("shaders/stone/a.frag", "#version 450\n\noops;\n");
    let mut command = std::process::Command::new(script.1.join("build-script-build"));
    Outcome::of(command.current_dir(sandbox.path(""))).failed(1, "shaders/stone/a.frag:3:");
}
