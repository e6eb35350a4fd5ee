//! Ctrl+S and presets: what they write, and all that they leave alone.

use std::fs;

use crate::overlay::{
    self, BLOCK, COLOR, PRESET_NAME, SAVE_HEADING, SAVE_PRESET, SLIDER, SLIDER_END, choose,
};
use crate::support::*;

const MANIFEST: &str = "s/scene.toml";

/// Opens `s` with `options`, and presses Ctrl+S.
fn save(sandbox: &Sandbox, options: &str) {
    let mut window = Window::open(sandbox, &format!("s --size 64x64 --no-overlay {options}"));
    window.shows(&sandbox.render(&format!("s --size 64x64 {options}")));
    window.press("ctrl+s");
    window.program.hear("saved s/scene.toml");
    window.program.hear("reloaded");
    window.quit();
}

#[test]
fn a_saved_preset_keeps_its_look_through_later_saves_and_edits() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let mut window = overlay::open(&sandbox);
    choose(&window, SAVE_HEADING);
    choose(&window, PRESET_NAME);
    window.xdotool("type dim");
    window.settled();
    window.click(SAVE_PRESET);
    window.program.hear("reloaded");
    window.settled();
    // The list of presets has pushed the parameters down a row.
    let lower = |[x, y]: [u32; 2]| [x, y + 22];
    window.drag(lower(SLIDER), lower(SLIDER_END));
    window.turns([250, 0, 0]);
    window.press("ctrl+s");
    window.program.hear("reloaded");
    window.quit();
    sandbox.edit(
        "s/paint.frag",
        "bool is_green;",
        "bool is_green; // @default(1)",
    );
    assert_eq!(sandbox.render("s --size 8x8").middle(), [250, 200, 0]);
    assert_eq!(
        sandbox.render("s --size 8x8 --preset dim").middle(),
        [50, 0, 0]
    );
}

#[test]
fn presets_in_the_file_keep_their_values_and_their_noise() {
    let declarations = format!("{BLOCK}\nlayout(binding = 1) uniform sampler3D noise;");
    let color = format!("{COLOR} * texture(noise, gl_FragCoord.xyz / 64.0).r");
    let sandbox = Sandbox::painting(&paint(&declarations, &color));
    let presets = "preset.inline = { blue = 'much' }\npreset.dotted.is_green = true\n";
    let rest = "[image.noise]\nsize = 8\nperlin = { scale = 0.45, octaves = 6 }\n\
        [preset.empty]\n[preset.smooth]\nlevel = 9\nimage.noise = { octaves = 1, size = 5 }\n";
    sandbox.write(MANIFEST, format!("{presets}{SCREEN_SCENE}{rest}"));
    let looks = || {
        ["inline", "dotted", "empty", "smooth"]
            .map(|name| sandbox.render(&format!("s --size 64x64 --preset {name}")))
    };
    let before = looks();
    assert!(before[3] != sandbox.render("s --size 64x64 --set level=9"));

    let options = "--preset smooth --set level=240 --set is_green=true";
    let wanted = sandbox.render(&format!("s --size 64x64 {options}"));
    save(&sandbox, options);
    assert!(sandbox.render("s --size 64x64") == wanted);
    assert!(looks() == before, "{}", sandbox.text(MANIFEST));
}

#[test]
fn a_presets_wrong_noise_is_refused_at_its_line() {
    let sandbox = Sandbox::painting(&flat(RED));
    for (settings, words) in [
        ("octaves = 99", "32"),
        ("size = [1]", "axis"),
        ("sise = 1", "sise"),
    ] {
        let preset = format!("preset.p.image.noise = {{ {settings} }}");
        let image = "image.noise = { size = 8, perlin = {} }";
        sandbox.write(MANIFEST, format!("{image}\n{preset}\n{SCREEN_SCENE}"));
        sandbox
            .run("check s")
            .failed(1, "scene.toml:2:")
            .said(words);
    }
}

#[test]
fn a_model_from_the_command_line_or_a_drop_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    sandbox.write(
        MANIFEST,
        sandbox.text(MANIFEST) + "[view.front]\nrotate = [0, 0, 0]\n",
    );
    sandbox.write("models/a.obj", TRIANGLE);
    sandbox.write("s/b.obj", TRIANGLE.replace("v 0 1 0", "v 1 1 0"));
    let [a, b] = ["models/a.obj", "s/b.obj"]
        .map(|model| sandbox.render(&format!("s --size 64x64 --mesh {model}")));
    let old = sandbox.text(MANIFEST);
    save(&sandbox, "--mesh models/a.obj");
    let torus = "torus = { inner = 0.4, outer = 1.0 }\n";
    let model = format!("# {torus}file = \"../models/a.obj\"\n");
    assert_eq!(sandbox.text(MANIFEST), old.replace(torus, &model));

    let mut window = Window::open(&sandbox, "s --size 64x64 --no-overlay");
    window.shows(&a);
    window.drop_file(&sandbox.path("s/b.obj"));
    window.shows(&b);
    window.press("ctrl+s");
    window.program.hear("saved");
    // The model is the file's now, so an edit there shows.
    sandbox.edit(MANIFEST, "\"b.obj\"", "\"../models/a.obj\"");
    window.shows(&a);
    window.quit();
    let kept = fs::read_dir(sandbox.state.path().join("vkmarble"));
    assert_eq!(kept.unwrap().count(), 0);
}

#[test]
fn each_replaced_shape_stays_as_a_plain_comment() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    save(&sandbox, "--mesh sphere");
    save(&sandbox, "--mesh torus");
    let shapes = "\n# torus = { inner = 0.4, outer = 1.0 }\n# sphere = {}\ntorus = {}\n";
    assert!(sandbox.text(MANIFEST).contains(shapes));
}

#[test]
fn a_save_changes_only_the_numbers_in_any_encoding_and_under_every_name() {
    let block = "layout(push_constant) uniform P { vec3 tint; };";
    let sandbox = Sandbox::painting(&paint(block, "tint"));
    fs::hard_link(sandbox.path(MANIFEST), sandbox.path("linked.toml")).unwrap();
    type Encode = fn(&str) -> Vec<u8>;
    let cases: [(&[&str], Encode); 4] = [
        (&["\r"], |text| text.into()),
        (&["\n", "\r\n", "\r", "\r\n"], |text| text.into()),
        (&["\r\n"], |text| {
            let marked = format!("\u{feff}{text}");
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
        }),
        (&["\n"], |text| {
            let marked = format!("\u{feff}{text}");
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect()
        }),
    ];
    for (ends, encode) in cases {
        let manifest = |red: &str| {
            let text = format!(
                "{SCREEN_SCENE}[values]\ntint = [ # Été.\n  {red}, # Red.\n  # Green:\n  2.0,\n  3.0, # Blue.\n]\n"
            );
            let lines = text.lines().zip(ends.iter().cycle());
            encode(
                &lines
                    .flat_map(|(line, end)| [line, end])
                    .collect::<String>(),
            )
        };
        sandbox.write(MANIFEST, manifest("1.0"));
        save(&sandbox, "--set tint=200,2,3");
        assert_eq!(sandbox.read(MANIFEST), manifest("200.0"), "{ends:?}");
        assert_eq!(sandbox.read("linked.toml"), manifest("200.0"));
    }
}

#[test]
fn a_preset_takes_the_perlin_settings_and_leaves_the_scenes_own() {
    // The list of presets is the first row, and the heading of the images the second.
    const SAVE_HEADING: [u32; 2] = [50, 124];
    let sandbox = Sandbox::painting(&paint(
        "layout(binding = 1) uniform sampler2D noise;",
        "255.0 * texture(noise, gl_FragCoord.xy / 64.0).rrr",
    ));
    let image = "[image.noise]\nsize = [8, 8]\nperlin = { scale = 0.45, octaves = 6 }\n";
    let old = format!("{SCREEN_SCENE}{image}[preset.a]\nimage.noise.octaves = 1\n");
    sandbox.write(MANIFEST, &old);
    let mut window = Window::open(&sandbox, "s --size 480x360 --preset a");
    window.sees("the overlay", |seen| seen.is([280, 56], [27; 3]));
    window.settled();
    choose(&window, SAVE_HEADING);
    choose(&window, [PRESET_NAME[0], SAVE_HEADING[1] + 48]);
    window.xdotool("type b");
    window.settled();
    window.click([SAVE_PRESET[0], SAVE_HEADING[1] + 48]);
    window.program.hear("reloaded");
    window.settled();
    window.quit();
    let new = "\n[preset.b]\nimage.noise = { size = [8, 8], scale = 0.45, octaves = 1 }\n";
    assert_eq!(sandbox.text(MANIFEST), old + new);
    assert!(
        sandbox.render("s --size 64x64 --preset b") == sandbox.render("s --size 64x64 --preset a")
    );
}

/// Turns, pans and zooms, saves, and finds that `render` with `options` shows the same.
#[track_caller]
fn move_and_save(sandbox: &Sandbox, window: &mut Window, options: &str) {
    let start = window.settled();
    window.drag([20, 20], [40, 30]);
    window.xdotool("mousedown 2 mousemove_relative 5 3 mouseup 2 click 5");
    let moved = window.settled();
    assert!(moved.difference(&start) > 1.0);
    window.press("ctrl+s");
    window.program.hear("saved s/scene.toml");
    window.program.hear("reloaded");
    let rendered = sandbox.render(&format!("s --size 64x64 {options}"));
    assert!(
        rendered.difference(&moved) < 0.2,
        "{}",
        sandbox.text(MANIFEST)
    );
    window.shows(&rendered);
}

#[test]
fn the_camera_is_saved_in_a_scene_with_no_view_and_in_the_studios() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    let own = sandbox.render("s --size 64x64");
    let mut window = Window::open(&sandbox, "s --size 64x64 --no-overlay");
    window.shows(&own);
    window.press("2");
    window.shows(&sandbox.render("s --size 64x64 --view studio"));
    window.program.hear("reloaded");
    move_and_save(&sandbox, &mut window, "--view studio");
    assert!(sandbox.render("s --size 64x64") == own);
    window.press("1");
    window.shows(&own);
    window.program.hear("reloaded");
    move_and_save(&sandbox, &mut window, "");
    window.quit();
}

#[test]
fn a_dropped_model_stands_upright_and_stays_so_once_it_is_saved() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    let corners = "vertex -1 0 -1\nvertex 1 0 -1\nvertex 0 0 1";
    let facet = format!("facet normal 0 0 0\nouter loop\n{corners}\nendloop\nendfacet");
    sandbox.write("z_up.stl", format!("solid\n{facet}\nendsolid\n"));
    sandbox.write("y_up.obj", TRIANGLE);
    // 30° about Y, and then 20° about X.
    let wanted = sandbox.render("s --size 64x64 --mesh y_up.obj --rotate 22.796,-28.024,-11.170");
    let window = Window::open(&sandbox, "s --size 64x64 --no-overlay");
    window.shows(&sandbox.render("s --size 64x64"));
    window.drop_file(&sandbox.path("z_up.stl"));
    window.sees("it upright", |seen| seen.difference(&wanted) < 0.2);
    window.press("ctrl+s");
    window.quit().said("saved");
    assert!(sandbox.render("s --size 64x64").difference(&wanted) < 0.2);
}

#[test]
fn a_dropped_environment_and_a_value_of_the_studio_are_saved_and_spoil_no_other_view() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    let own = sandbox.render("s --size 64x64");
    let sky = image::Rgb32FImage::from_pixel(16, 8, image::Rgb([0.2, 0.9, 0.4]));
    sky.save(sandbox.path("sky.hdr")).unwrap();
    let options = "s --size 64x64 --view studio --set studio_exposure=-1";
    let wanted = sandbox.render(&format!("{options} --environment sky.hdr"));
    let window = Window::open(&sandbox, &format!("{options} --no-overlay"));
    window.sees("the studio", |seen| seen.middle() != [0; 3]);
    window.drop_file(&sandbox.path("sky.hdr"));
    window.shows(&wanted);
    window.press("ctrl+s");
    window.quit().said("saved");
    assert!(sandbox.render("s --size 64x64 --view studio") == wanted);
    assert!(sandbox.render("s --size 64x64") == own);
}
