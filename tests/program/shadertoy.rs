//! Shadertoy's tabs, names and channels. Every shader here is our own.

use image::{Rgb, RgbImage};
use serde_json::{Value, json};

use crate::support::*;

pub const BLACK: [u8; 3] = [0; 3];

/// A `mainImage` that sets `c` at the pixel `p`.
pub fn toy(body: &str) -> String {
    format!("void mainImage(out vec4 c, in vec2 p) {{\n{body}\n}}\n")
}

pub fn tab(kind: &str, id: u32, code: &str, inputs: &[Value]) -> Value {
    json!({"type": kind, "name": "", "code": code, "inputs": inputs, "outputs": [{"id": id, "channel": 0}]})
}

pub fn image_tab(body: &str, inputs: &[Value]) -> Value {
    tab("image", 37, &toy(body), inputs)
}

/// `sampler` changes some of the site's defaults.
pub fn input(channel: u32, kind: &str, id: u32, file: &str, sampler: Value) -> Value {
    let mut all = json!({"filter": "nearest", "wrap": "clamp", "vflip": "true", "srgb": "false"});
    for (key, value) in sampler.as_object().unwrap() {
        all[key] = value.clone();
    }
    json!({"channel": channel, "ctype": kind, "id": id, "src": file, "sampler": all})
}

pub fn medium(kind: &str, file: &str) -> Value {
    input(0, kind, 1, file, json!({}))
}

pub fn buffer(channel: u32, id: u32) -> Value {
    input(channel, "buffer", id, "/media/previz/buffer.png", json!({}))
}

pub fn export(tabs: &[Value]) -> Value {
    let info = json!({"id": "abc123", "name": "A test", "username": "Ada", "description": ""});
    json!({"Shader": {"ver": "0.1", "info": info, "renderpass": tabs}})
}

/// With the export `toy.json`.
pub fn with_tabs(tabs: &[Value]) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("toy.json", export(tabs).to_string());
    sandbox
}

/// One texel wide, with these rows from the top.
pub fn write_rows(sandbox: &Sandbox, name: &str, rows: &[[u8; 3]]) {
    sandbox.write(name, "");
    let picture = RgbImage::from_fn(1, rows.len() as u32, |_, y| Rgb(rows[y as usize]));
    picture.save(sandbox.path(name)).unwrap();
}

pub const SHOW_CHANNEL: &str = "c = texture(iChannel0, p / iResolution.xy);";

#[test]
fn each_form_of_file_gives_the_same_picture() {
    let count = toy("c = texelFetch(iChannel0, ivec2(p), 0) + vec4(p.y, 10, 0, 0) / 255.0;");
    let api = export(&[
        image_tab(SHOW_CHANNEL, &[buffer(0, 257)]),
        tab("buffer", 257, &count, &[buffer(0, 257)]),
    ]);
    let site = (api["Shader"].to_string())
        .replace("\"ctype\"", "\"type\"")
        .replace("\"src\"", "\"filepath\"")
        .replace("257", "\"4dXGR8\"");
    let shouted = site.replace("buffer", "BUFFER").replace("clamp", "Clamp");
    let sandbox = Sandbox::new();
    sandbox.write("api.json", api.to_string());
    sandbox.write("one.glsl", format!("\u{feff}\r\n{site}"));
    sandbox.write("list", format!("[{shouted}]"));
    sandbox.write("pasted.fs", format!("#iChannel0 \"self\"\r\n{count}"));
    sandbox.write("sub/count.glsl", format!("#iChannel0 \"self\"\n{count}"));
    let shown = toy(SHOW_CHANNEL);
    sandbox.write(
        "two.json",
        format!("#iChannel0 \"file://sub/count.glsl\"\n{shown}"),
    );
    for (name, kind) in [
        ("api.json", "export"),
        ("one.glsl", "export"),
        ("list", "export"),
        ("pasted.fs", "shader"),
        ("two.json", "shader"),
    ] {
        let said = sandbox.run(&format!("check {name}")).succeeded().stdout;
        assert!(said.starts_with(&format!("read as: a Shadertoy {kind}\n")));
        let picture = sandbox.render(&format!("{name} --size 3x5 --frame 3"));
        picture.assert_at([0, 4], [2, 40, 0]);
        picture.assert_at([2, 0], [18, 40, 0]);
    }
}

#[test]
fn a_buffer_sees_this_frame_of_earlier_ones_and_the_last_of_later_ones() {
    // Past what 16-bit floats hold.
    let first = toy("c = vec4(100000 + iFrame, texture(iChannel1, vec2(0)).x, 0, -1);");
    let second = toy("c = vec4(texture(iChannel0, vec2(0)).x - BASE);");
    let shown = "vec4 a = texture(iChannel0, vec2(0)), b = texture(iChannel1, vec2(0));
        c = vec4(b.x, a.y, -a.w, 0) * 20.0 / 255.0;";
    let sandbox = with_tabs(&[
        image_tab(shown, &[buffer(0, 257), buffer(1, 260)]),
        tab("common", 0, "const float BASE = 100000.0;", &[]),
        tab("buffer", 257, &first, &[buffer(1, 260)]),
        tab("buffer", 260, &second, &[buffer(0, 257)]),
        tab("sound", 38, "vec2 mainSound(int s, float t) {}", &[]),
    ]);
    let picture = sandbox.render("toy.json --size 2x2 --frame 5");
    picture.assert_at([0, 0], [100, 80, 20]);
    let report = sandbox.validate("profile toy.json --headless --size 8x8 --frames 8");
    for series in ["gpu:buffer_a", "gpu:buffer_d", "gpu:image"] {
        assert!(report.stdout.contains(series), "{}", report.stdout);
    }
    report.said("the Sound tab is passed over");
}

#[test]
fn y_points_up_in_a_buffer_and_in_its_mip_levels() {
    let drawn = toy("c = vec4(gl_FragCoord.y, dFdy(p.y), 0, 0);");
    let mipmapped = input(0, "buffer", 257, "", json!({"filter": "mipmap"}));
    let shown = "c.rg = texelFetch(iChannel0, ivec2(p), 0).rg;
        c.b = texelFetch(iChannel0, ivec2(p) / 4, 2).r;
        c *= 20.0 * dFdy(p.y) / 255.0;";
    let sandbox = with_tabs(&[
        image_tab(shown, &[mipmapped]),
        tab("buffer", 257, &drawn, &[]),
    ]);
    let picture = sandbox.render("toy.json --size 8x8");
    picture.assert_at([0, 7], [10, 20, 40]);
    picture.assert_at([0, 0], [150, 20, 120]);
}

#[test]
fn one_buffer_may_be_read_with_several_samplers() {
    let sampled = |channel, sampler| input(channel, "buffer", 257, "", sampler);
    let inputs = [
        sampled(0, json!({})),
        sampled(1, json!({"wrap": "repeat"})),
        sampled(2, json!({"filter": "linear"})),
    ];
    let shown = "c.r = texture(iChannel0, vec2(1.2, 0.5)).r;
        c.g = texture(iChannel1, vec2(1.2, 0.5)).r;
        c.b = texture(iChannel2, vec2(0.5)).r;";
    let drawn = toy("c.r = texture(iChannel1, p / 2.0 + 1.0).r + 40.0 * p.x / 255.0;");
    let sandbox = with_tabs(&[
        image_tab(shown, &inputs),
        tab("buffer", 257, &drawn, &inputs),
    ]);
    let picture = sandbox.render("toy.json --size 2x2 --frame 2");
    picture.assert_at([0, 0], [180, 60, 120]);
}

#[test]
fn a_discarded_pixel_of_a_buffer_keeps_its_value() {
    let drawn = toy("if (iFrame > 1) discard; c = vec4(0, 200, 0, 0) / 255.0;");
    let sandbox = with_tabs(&[
        image_tab(SHOW_CHANNEL, &[buffer(0, 257)]),
        tab("buffer", 257, &drawn, &[]),
    ]);
    let picture = sandbox.render("toy.json --size 2x2 --frame 4");
    picture.assert_at([0, 0], GREEN);
}

#[test]
fn cube_a_holds_what_it_drew_in_each_direction() {
    let drawn = "void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 to) {
        c = vec4(to, iResolution.y) + texture(iChannel0, to);
    }";
    let cube = input(0, "cubemap", 41, "", json!({"filter": "linear"}));
    let shown = "vec3 to = vec3(2, -3, 6) / 7.0;
        to = (p.y < 1.0 ? 1.0 : -1.0) * (p.x < 1.0 ? to : p.x < 2.0 ? to.yzx : to.zxy);
        vec4 seen = texture(iChannel0, to);
        c.g = distance(seen, 2.0 * vec4(to, 1024)) < 0.02 ? 200.0 / 255.0 : 0.0;";
    let inputs = [cube];
    let sandbox = with_tabs(&[
        image_tab(shown, &inputs),
        tab("cubemap", 41, drawn, &inputs),
    ]);
    let picture = sandbox.render("toy.json --size 3x2 --frame 1");
    assert_eq!(picture.count(|[_, green, ..]| green == 200), 6);
}

#[test]
fn cube_a_has_the_pointer_in_the_pictures_pixels() {
    let drawn = "void mainCubemap(out vec4 c, vec2 p, vec3 from, vec3 to) { c = iMouse; }";
    let shown = "bool is_same = distance(texture(iChannel0, vec3(1, 0, 0)).xy, iMouse.xy) < 0.5;
        c[iMouse.x > 0.0 && is_same ? 1 : 0] = 200.0 / 255.0;";
    let sandbox = with_tabs(&[
        image_tab(shown, &[input(0, "cubemap", 41, "", json!({}))]),
        tab("cubemap", 41, drawn, &[]),
    ]);
    let window = Window::open(&sandbox, "toy.json --size 64x64 --no-overlay");
    window.turns(RED);
    window.drag([10, 10], [40, 20]);
    window.turns(GREEN);
    window.quit();
}

#[test]
fn the_sites_names_have_their_values() {
    let checks = [
        "iDate == vec4(2000, 0, 1, 43202.5) && iChannelTime[3] == 2.5",
        "iSampleRate == 44100.0 && abs(iFrameRate - 4.0) < 0.01 && HW_PERFORMANCE == 1",
        "texture(iChannel2, p) == vec4(0, 0, 0, 1) && iChannelResolution[2] == vec3(0)",
        "iFrame == 2 && iTimeDelta == 0.25",
    ];
    let code = format!(
        "uniform float iTime; /* The site\n lists it. */ float unattached;
         #define mainImage(c, p) st_assert(p.x < 1.0, 2); c.g = float({})",
        checks.join(" && ")
    );
    let sandbox = Sandbox::new();
    sandbox.write("toy.frag", code);
    let picture = sandbox.render("toy.frag --size 2x1 --time 2 --fps 4 --frame 2");
    picture.assert_at([0, 0], [0, 255, 0]);
    picture.assert_at([1, 0], [0, 0, 255]);
}

#[test]
fn a_texture_follows_its_vflip_and_srgb() {
    for (sampler, top) in [
        (json!({}), RED),
        (json!({"vflip": "False"}), BLUE),
        (json!({"srgb": true}), [147, 0, 0]),
    ] {
        let wall = input(0, "texture", 1, "/media/a/wall.png", sampler);
        let shown = format!("{SHOW_CHANNEL} c *= iChannelResolution[0].y / 2.0;");
        let sandbox = with_tabs(&[image_tab(&shown, &[wall])]);
        write_rows(&sandbox, "media/wall.png", &[RED, BLUE]);
        sandbox.render("toy.json --size 1x2").assert_at([0, 0], top);
    }
}

#[test]
fn a_picture_in_a_channel_stands_upright_however_it_is_attached() {
    let sandbox = with_tabs(&[image_tab(SHOW_CHANNEL, &[medium("webcam", "")])]);
    write_rows(&sandbox, "s/wall.png", &[RED, BLUE]);
    let shown = toy(&format!("{SHOW_CHANNEL} c *= iChannelResolution[0].x;"));
    let image = "[image.iChannel0]\nfile = \"wall.png\"";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{image}"));
    sandbox.write("s/paint.frag", &shown);
    sandbox.write(
        "s/line.frag",
        format!("#iChannel0 \"file://wall.png\"\n{shown}"),
    );
    let declared = "#version 460\nlayout(set = 0, binding = 1) uniform sampler2D iChannel0;
        #if __VERSION__ != 460\n#error\n#endif";
    sandbox.write("s/declared.frag", format!("{declared}\n{shown}"));
    for scene in [
        "s",
        "s/line.frag",
        "s/paint.frag --channel 0=s/wall.png",
        "s/declared.frag --channel 0=s/wall.png",
        "toy.json --channel 0=s/wall.png",
    ] {
        let picture = sandbox.render(&format!("{scene} --size 1x2"));
        assert_eq!([picture.at(0, 0), picture.at(0, 1)], [RED, BLUE], "{scene}");
    }
    let check = |arguments| sandbox.run(&format!("check {arguments}"));
    check("s --channel 0=s/wall.png").failed(1, "--channel is for");
    check("toy.json --channel 4=s/wall.png").failed(1, "0 to 3");
    check("toy.json --channel 0=gone.png").failed(1, "gone.png");
    check("toy.json --channel wall.png").failed(2, "0=wall.png");
}

#[test]
fn cube_maps_and_volumes_are_read_from_the_sites_files() {
    let inputs = [
        input(0, "cubemap", 22, "sky.png", json!({"vflip": "false"})),
        input(1, "volume", 39, "fog.bin", json!({})),
    ];
    let shown = "c.r = texture(iChannel0, vec3(0, -1, 0)).r;
        c.g = texelFetch(iChannel1, ivec3(0, 0, 1), 0).r;
        c.b = iChannelResolution[1].z / 255.0;";
    let sandbox = with_tabs(&[image_tab(shown, &inputs)]);
    for (face, suffix) in (0..).zip(["", "_1", "_2", "_3", "_4", "_5"]) {
        write_rows(
            &sandbox,
            &format!("media/sky{suffix}.png"),
            &[[10 * face; 3]],
        );
    }
    let volume = b"BIN\0\x01\0\0\0\x01\0\0\0\x03\0\0\0\x01\0\0\0\x05\x50\x07";
    sandbox.write("media/fog.bin", volume);
    let picture = sandbox.render("toy.json --size 1x1");
    picture.assert_at([0, 0], [30, 80, 3]);
    sandbox.write("media/fog.bin", &volume[..9]);
    sandbox.run("check toy.json").failed(1, "too short");
}

#[test]
fn a_missing_medium_has_a_stand_in_of_its_size_and_is_named_once() {
    let at = "vec3(p / iResolution.xy, 0.3)";
    for (kind, file, place, size) in [
        ("texture", "f735bee5.png", ".xy", "256, 256, 1"),
        ("texture", "08b42b43.png", ".xy", "1024, 1024, 1"),
        ("texture", "other.jpg", ".xy", "512, 512, 1"),
        ("cubemap", "793a1056.png", " - 0.5", "64, 64, 1"),
        ("volume", "27012b4e.bin", "", "32, 32, 32"),
        ("music", "song.mp3", ".xy", "512, 2, 1"),
        ("video", "film.webm", ".xy", "640, 360, 1"),
    ] {
        let shown = format!(
            "c = texture(iChannel0, {at}{place}) * float(iChannelResolution[0] == vec3({size}));"
        );
        let again = input(1, kind, 1, file, json!({"wrap": "repeat"}));
        let sandbox = with_tabs(&[image_tab(&shown, &[medium(kind, file), again])]);
        let said = sandbox.validate("render toy.json --size 61x61 -o a.png");
        assert_eq!(said.stderr.matches(&format!("media/{file}")).count(), 1);
        let picture = Picture::open(sandbox.path("a.png"));
        let first = picture.at(0, 0)[0];
        assert!(picture.count(|[red, ..]| red != first) > 50, "{file}");
    }
}

#[test]
fn the_stand_in_for_noise_has_the_layers_that_shaders_count_on() {
    let noise = input(0, "texture", 30, "f735bee5.png", json!({"vflip": "false"}));
    let shown = "c.g = float(texelFetch(iChannel0, ivec2(p), 0).r
        == texelFetch(iChannel0, ivec2(p) + ivec2(37, 17), 0).g);";
    let picture = with_tabs(&[image_tab(shown, &[noise])]).render("toy.json --size 16x16");
    assert_eq!(picture.count(|[_, green, ..]| green == 255), 256);
}

#[test]
fn the_audio_option_takes_the_place_of_missing_music() {
    let sandbox = with_tabs(&[image_tab(SHOW_CHANNEL, &[medium("musicstream", "")])]);
    sandbox.run("check toy.json").said("a stream of music");
    let command = "check toy.json --audio gone.ogg";
    sandbox.run(command).failed(1, "gone.ogg");
}

#[test]
fn an_error_names_the_tab_and_its_own_line() {
    let sandbox = with_tabs(&[
        image_tab(SHOW_CHANNEL, &[buffer(0, 258)]),
        tab("common", 0, "\n\n\nfloat one() { return 1.0; }", &[]),
        tab("buffer", 258, &toy("\nc = vec4(two());"), &[]),
    ]);
    let check = || sandbox.run("check toy.json");
    check().failed(1, "toy.json#Buffer B.glsl:3: error");
    sandbox.edit("toy.json", "return 1.0", "return three");
    check().failed(1, "toy.json#Common.glsl:4: error");
}

#[test]
fn a_pasted_shader_keeps_its_parameters_and_the_default_scenes_noise() {
    let sandbox = Sandbox::new();
    let head = "layout(binding = 1) uniform sampler3D noise;\nuniform float level = 0.2;\n";
    let body = toy("c.r = level; c.g = float(textureSize(noise, 0).z) / 255.0;");
    sandbox.write("toy.frag", format!("{head}{body}"));
    let picture = sandbox.render("toy.frag --size 1x1 --set level=1");
    picture.assert_at([0, 0], [255, 192, 0]);
}

#[test]
fn a_keyboard_channel_is_the_keyboard_image() {
    let shown =
        "c.rg = iChannelResolution[0].xy / 510.0; c.b = texelFetch(iChannel0, ivec2(65, 0), 0).r;";
    let sandbox = with_tabs(&[image_tab(shown, &[medium("keyboard", "")])]);
    sandbox
        .render("toy.json --size 1x1")
        .assert_at([0, 0], [128, 2, 0]);
    sandbox.run("new s --from toy.json").succeeded();
    assert!(sandbox.text("s/scene.toml").contains("keyboard = true"));
}

#[test]
fn the_window_follows_the_file_its_media_and_its_kind() {
    let sandbox = with_tabs(&[image_tab(SHOW_CHANNEL, &[medium("texture", "wall.png")])]);
    let window = Window::open(&sandbox, "toy.json --size 64x64 --no-overlay");
    window.sees("the stand-in", |picture| picture.middle() != BLACK);
    write_rows(&sandbox, "wall.png", &[RED]);
    std::fs::create_dir(sandbox.path("media")).unwrap();
    sandbox.rename("wall.png", "media/wall.png");
    window.turns(RED);
    let today = "c.b = float(iDate.x > 2020.0) * 200.0 / 255.0;";
    sandbox.write("toy.json", toy(today));
    window.turns(BLUE);
    let dropped = export(&[image_tab("c.g = 200.0 / 255.0;", &[])]);
    sandbox.write("other.json", dropped.to_string());
    window.drop_file(&sandbox.path("other.json"));
    window.turns(GREEN);
    window.quit();
}

#[test]
fn a_buffer_sets_itself_up_again_after_a_resize() {
    let drawn =
        "c = iFrame == 0 ? vec4(iResolution.x / 255.0, 0, 0, 0) : texture(iChannel0, vec2(0));";
    let sandbox = with_tabs(&[
        image_tab(SHOW_CHANNEL, &[buffer(0, 257)]),
        tab("buffer", 257, &toy(drawn), &[buffer(0, 257)]),
    ]);
    let window = Window::open(&sandbox, "toy.json --size 100x100 --no-overlay");
    window.turns([100, 0, 0]);
    window.xdotool("windowsize WINDOW 200 100");
    window.turns(RED);
    window.quit();
}

#[test]
fn buffers_and_textures_are_exported_upright_in_every_format() {
    let ramp = toy("c = vec4(floor(p.y) / 2.0, 0, 0, 1);");
    let sandbox = with_tabs(&[
        image_tab(SHOW_CHANNEL, &[buffer(0, 257)]),
        tab("buffer", 257, &ramp, &[]),
    ]);
    let export = |file| sandbox.validate(&format!("export toy.json buffer_a --size 1x3 -o {file}"));
    let from_the_top = [1f32, 0.5, 0.0].map(|red| [red, 0.0, 0.0, 1.0]).concat();
    for file in ["a.raw", "a.ktx2"] {
        export(file);
        let bytes = sandbox.read(file);
        assert!(
            bytes.ends_with(bytemuck::cast_slice(&from_the_top)),
            "{file}"
        );
    }
    for file in ["a.png", "a.exr"] {
        export(file);
        let picture = Picture::open(sandbox.path(file));
        assert_eq!(
            [picture.at(0, 0), picture.at(0, 2)],
            [[255, 0, 0], BLACK],
            "{file}"
        );
    }

    write_rows(&sandbox, "rows.png", &[RED, GREEN, BLUE, BLACK]);
    let manifest = format!("[image.iChannel0]\nfile = '../rows.png'\n{SCREEN_SCENE}");
    sandbox.write("s/scene.toml", manifest);
    sandbox.write("s/paint.frag", toy(SHOW_CHANNEL));
    sandbox.validate("export s iChannel0 -o b.png");
    assert!(Picture::open(sandbox.path("b.png")) == Picture::open(sandbox.path("rows.png")));
}
