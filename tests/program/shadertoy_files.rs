//! A stranger's export: what is refused, what it cannot reach, and what `new` makes of it.

use std::os::unix::fs::symlink;

use serde_json::json;

use crate::shadertoy::*;
use crate::support::*;

#[test]
fn a_broken_export_gets_a_message_that_names_the_cause() {
    let with = |input| export(&[image_tab("", &[input])]).to_string();
    let buffers = vec![tab("buffer", 257, "", &[]); 5];
    let good = with(medium("texture", "a.png"));
    for (text, cause) in [
        (good[..good.len() / 2].to_owned(), "not valid JSON: EOF"),
        ("{\n\n\"a\" 1}".into(), "toy.json:3: error"),
        ("<html>".into(), "not valid JSON"),
        ("[".repeat(100_000), "recursion limit"),
        (" ".repeat(9 << 20), "limit of 8 MiB"),
        ("[]".into(), "is empty"),
        ("{}".into(), "missing field `renderpass`"),
        (
            json!({"Error": "Shader not found"}).to_string(),
            "not found",
        ),
        (export(&[]).to_string(), "no Image tab"),
        (export(&buffers).to_string(), "the limit is 4"),
        (good.replace("\"image\"", "\"imag\""), "kind of tab `imag`"),
        (good.replace("nearest", "cubic"), "filter `cubic`"),
        (with(medium("smell", "")), "kind of channel `smell`"),
        (with(input(4, "mic", 1, "", json!({}))), "Image, iChannel4"),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write("toy.json", text);
        sandbox.run("check toy.json").failed(1, cause);
        sandbox.run("new s --from toy.json").failed(1, cause);
        assert_eq!(sandbox.names(), ["toy.json"]);
    }
}

#[test]
fn an_editors_line_that_is_not_read_says_what_to_write() {
    let sandbox = Sandbox::new();
    for (line, hint) in [
        ("#iUniform float gain = 1.0", "uniform float gain"),
        ("#iKeyboard", "keyboard channel"),
    ] {
        sandbox.write("toy.frag", format!("{line}\n{}", toy("")));
        sandbox.run("check toy.frag").failed(1, hint);
    }
    let shader = format!("uniform float gain = 1.0;\n{}", toy("c = vec4(gain);"));
    sandbox.write("toy.frag", shader);
    assert_eq!(sandbox.render("toy.frag --size 8x8").at(0, 0), [255; 3]);
}

#[test]
fn an_export_reads_nothing_outside_media() {
    let sandbox = Sandbox::new();
    write_rows(&sandbox, "secret.png", &[RED]);
    write_rows(&sandbox, "media/other.png", &[GREEN]);
    symlink("../secret.png", sandbox.path("media/link.png")).unwrap();
    let absolute = sandbox.path("secret.png").display().to_string();
    let paths = [
        "../secret.png",
        "..\\secret.png",
        "C:secret.png",
        "link.png",
        "..",
        &absolute,
    ];
    for (number, path) in paths.into_iter().enumerate() {
        let tabs = [image_tab(SHOW_CHANNEL, &[medium("texture", path)])];
        sandbox.write("toy.json", export(&tabs).to_string());
        let command = format!("new s{number} --from toy.json");
        sandbox.run(&command).succeeded().said("stand-in");
        assert!(!sandbox.path(format!("s{number}/media")).exists());
    }

    let tabs = [image_tab(SHOW_CHANNEL, &[medium("texture", "secret.png")])];
    sandbox.write("download/toy.json", export(&tabs).to_string());
    symlink("..", sandbox.path("download/media")).unwrap();
    let outcome = sandbox.run("new linked --from download/toy.json");
    outcome.succeeded().said("stand-in");
    assert!(!sandbox.path("linked/media").exists());

    sandbox.write("secret.glsl", "password");
    for line in [
        "#include \"secret.glsl\"",
        "#pragma \"/*\"\n# /**/ include \"secret.glsl\" // */",
        "#inc\\\r\nlude <vkmarble/../secret.glsl>",
    ] {
        sandbox.write("toy.json", export(&[image_tab(line, &[])]).to_string());
        let refusal = sandbox.run("check toy.json").failed(1, "cannot include");
        assert!(!refusal.stderr.contains("password"));
    }
    let skipped = "float included;\r\n#if 0\r\n#include \"secret.glsl\"\r\n#endif";
    let skipped = image_tab(skipped, &[]);
    sandbox.write("toy.json", export(&[skipped]).to_string());
    sandbox.run("check toy.json").succeeded();
}

#[test]
fn names_and_text_from_an_export_stay_text() {
    let hostile = "x\"\r[image.planted]\nfile = \"/etc\" \\\n*/ \u{1b}[2J\u{202e}\0 ../..";
    let file = "a\"\n\u{1b}[2J.png";
    let mut json = export(&[image_tab(SHOW_CHANNEL, &[medium("texture", file)])]);
    for key in ["id", "name", "username", "description"] {
        json["Shader"]["info"][key] = hostile.into();
    }
    json["Shader"]["renderpass"][0]["name"] = hostile.into();
    let sandbox = Sandbox::new();
    sandbox.write("toy.json", json.to_string());
    assert!(!sandbox.run("check toy.json").stderr.contains('\u{1b}'));

    write_rows(&sandbox, &format!("media/{file}"), &[GREEN]);
    sandbox.run("new s --from toy.json").succeeded();
    assert_eq!(sandbox.names(), ["media", "s", "toy.json"]);
    assert!(
        !sandbox
            .text("s/scene.toml")
            .contains(['\u{1b}', '\u{202e}'])
    );
    assert!(!sandbox.run("check s").stdout.contains("planted"));
    sandbox.render("s --size 1x1").assert_at([0, 0], GREEN);
}

#[test]
fn no_output_overwrites_the_export_or_its_media() {
    let sandbox = with_tabs(&[image_tab(SHOW_CHANNEL, &[medium("texture", "wall.png")])]);
    write_rows(&sandbox, "media/wall.png", &[RED]);
    let before = ["toy.json", "media/wall.png"].map(|name| sandbox.read(name));
    for command in [
        "render toy.json -o media/wall.png",
        "profile toy.json --headless --trace toy.json",
    ] {
        assert!(!sandbox.run(command).status.success());
    }
    assert_eq!(
        ["toy.json", "media/wall.png"].map(|it| sandbox.read(it)),
        before
    );
}

#[test]
fn new_writes_a_scene_with_the_same_picture_and_the_credit() {
    let drawn = toy("c = texture(iChannel0, p / 8.0) * 0.7 + texture(iChannel1, p / 8.0) * GAIN;");
    let inputs = [medium("texture", "wall.png"), buffer(1, 257)];
    let noise = input(1, "texture", 15, "0a405623.png", json!({}));
    let shown = format!("{SHOW_CHANNEL} c.g = texture(iChannel1, p / 64.0).g;");
    let common = "// MIT licence\r\n#define GAIN 0.2";
    let sandbox = with_tabs(&[
        image_tab(&shown, &[buffer(0, 257), noise]),
        tab("common", 0, common, &[]),
        tab("buffer", 257, &drawn, &inputs),
    ]);
    write_rows(&sandbox, "media/wall.png", &[RED, BLUE]);
    let original = sandbox.render("toy.json --size 8x8 --frame 2");
    sandbox.run("new s --from toy.json").succeeded();
    sandbox.rename("media", "gone");
    assert!(sandbox.render("s --size 8x8 --frame 2") == original);
    assert_eq!(sandbox.text("s/Common.glsl"), common);
    for credit in ["Ada", "A test", "view/abc123", "CC BY-NC-SA"] {
        assert!(sandbox.text("s/scene.toml").contains(credit));
    }
}

#[test]
fn new_copies_what_a_lone_shader_reads() {
    let pasted = toy(&format!("{SHOW_CHANNEL} c.g = LEVEL;"));
    let included = "#include \"../level.glsl\"\n";
    for (name, text, options) in [
        (
            "a/image.frag",
            format!("#define LEVEL 0.5\n{pasted}"),
            "--channel 0=a/wall.png",
        ),
        (
            "a/b/toy.frag",
            format!("#iChannel0 \"../wall.png\"\n{included}{pasted}"),
            "",
        ),
        ("a/b/plain.frag", paint(included, "vec3(255.0 * LEVEL)"), ""),
        ("a/marble.frag", flat(RED), ""),
    ] {
        let sandbox = Sandbox::new();
        sandbox.write(name, text);
        sandbox.write("a/level.glsl", "#define LEVEL 0.5");
        write_rows(&sandbox, "a/wall.png", &[RED, BLUE]);
        let original = sandbox.render(&format!("{name} {options} --size 16x16"));
        let command = format!("new s --from {name} {options}");
        sandbox.run(&command).succeeded();
        sandbox.rename("a", "gone");
        assert!(sandbox.render("s --size 16x16") == original, "{name}");
    }
}

#[test]
fn new_writes_out_an_export_that_does_not_compile() {
    let sandbox = with_tabs(&[image_tab("c = vec4(oops);", &[])]);
    sandbox
        .run("new s --from toy.json")
        .succeeded()
        .said("oops");
    sandbox.edit("s/Image.glsl", "oops", "1");
    sandbox.render("s --size 1x1").assert_at([0, 0], [255; 3]);
}

#[test]
fn saved_values_go_to_a_folder_and_the_shader_stays_where_it_is() {
    const MAKE_FOLDER: [u32; 2] = [80, 208];
    let sandbox = Sandbox::new();
    let body = toy("c.r = level / 255.0;");
    sandbox.write("toy.frag", format!("uniform float level;\n{body}"));
    let mut window = Window::open(&sandbox, "toy.frag --size 400x600 --msaa 1 --set level=200");
    window.sees("red", |picture| picture.is([399, 300], RED));
    window.press("ctrl+s");
    window.settled();
    window.click(MAKE_FOLDER);
    window.program.hear("saved my-toy/scene.toml");
    sandbox.edit("toy.frag", "c.r", "c.b");
    window.sees("blue", |picture| picture.is([399, 300], BLUE));
    window.quit();
    sandbox.render("my-toy --size 1x1").assert_at([0, 0], BLUE);
}
