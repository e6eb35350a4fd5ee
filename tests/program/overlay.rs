//! The overlay, clicked and dragged where its controls are.

use crate::support::*;

pub const BLOCK: &str = "layout(push_constant) uniform P {
    float level;  // @range(0, 250) @default(50)
    bool is_green;
    int blue;     // @choices(none, some, much)
};";
pub const COLOR: &str = "vec3(level, is_green ? 200 : 0, 100 * blue)";

pub const SLIDER: [u32; 2] = [180, 104];
pub const SLIDER_END: [u32; 2] = [300, 104];
const RESET: [u32; 2] = [287, 104];
pub const TICK_BOX: [u32; 2] = [138, 126];
pub const CHOICE: [u32; 2] = [180, 148];
const THIRD_CHOICE: [u32; 2] = [160, 218];
pub const SAVE_HEADING: [u32; 2] = [50, 172];
pub const PRESET_NAME: [u32; 2] = [60, 220];
pub const SAVE_PRESET: [u32; 2] = [190, 220];

pub fn open(sandbox: &Sandbox) -> Window {
    let window = Window::open(sandbox, "s --size 480x360");
    window.turns([50, 0, 0]);
    window.settled();
    window
}

/// Clicks, and waits for the layout to follow.
pub fn choose(window: &Window, at: [u32; 2]) {
    window.click(at);
    window.settled();
}

#[test]
fn each_control_changes_its_parameter_and_compiles_nothing() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = open(&sandbox);
    window.drag(SLIDER, SLIDER_END);
    window.turns([250, 0, 0]);
    window.click(TICK_BOX);
    window.turns([250, 200, 0]);
    choose(&window, CHOICE);
    window.click(THIRD_CHOICE);
    window.turns([250, 200, 200]);
    window.click(RESET);
    window.turns([50, 200, 200]);
    window.press("Tab");
    window.sees("no overlay", |seen| seen.is(SLIDER, [50, 200, 200]));
    assert!(!window.quit().stderr.contains("reloaded"));
}

#[test]
fn at_a_display_scale_of_2_the_overlay_follows_the_pointer_and_sizes_stay_in_pixels() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let mut command = sandbox.command("s --size 800x600 --validate");
    let window = Desktop::new().open(command.env("WINIT_X11_SCALE_FACTOR", "2"));
    assert_eq!(window.turns([50, 0, 0]).size(), [800, 600]);
    window.settled();
    window.click(TICK_BOX.map(|at| 2 * at));
    let picture = window.turns([50, 200, 0]);
    // Text that was drawn at scale 1 and enlarged would have no step this steep.
    let steps = (30..150)
        .flat_map(|x| (195..220).map(move |y| (x, y)))
        .map(|(x, y)| picture.at(x, y)[0].abs_diff(picture.at(x + 1, y)[0]));
    assert!(steps.max().unwrap() > 150);
    window.quit();
}

#[test]
fn saving_keeps_the_comments_and_the_layout() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let manifest = |values: &str| {
        format!("\u{feff}# Mine.\n{SCREEN_SCENE}\n[values]  # Tuned.\n{values}")
            .replace('\n', "\r\n")
    };
    sandbox.write("s/scene.toml", manifest("level   = 50  # Dim.\n"));
    let mut window = open(&sandbox);
    window.drag(SLIDER, SLIDER_END);
    window.turns([250, 0, 0]);
    window.press("ctrl+s");
    window.program.hear("reloaded");
    assert_eq!(
        sandbox.text("s/scene.toml"),
        manifest("level   = 250.0  # Dim.\n")
    );

    // The value is the file's again, so an edit there shows.
    sandbox.edit("s/scene.toml", "250.0", "90");
    window.turns([90, 0, 0]);

    for at in [TICK_BOX, SAVE_HEADING, PRESET_NAME] {
        choose(&window, at);
    }
    window.xdotool("type fresh");
    window.settled();
    window.click(SAVE_PRESET);
    window.program.hear("saved");
    assert_eq!(
        sandbox.text("s/scene.toml"),
        manifest(
            "level   = 90  # Dim.\n\n[preset.fresh]\nlevel = 90.0\nis_green = true\nblue = \"none\"\n"
        )
    );
    window.settled();
    window.quit();
}

#[test]
fn saving_an_embedded_scene_makes_a_folder_and_then_follows_it() {
    const MAKE_FOLDER: [u32; 2] = [80, 556];
    let sandbox = Sandbox::installed();
    let mut window = Window::open(&sandbox, "--size 400x600 --msaa 1 --set frequency=9");
    window.turns([41, 43, 48]);
    window.press("ctrl+s");
    window.settled();
    window.click(MAKE_FOLDER);
    window.program.hear("saved my-marble/scene.toml");
    assert!(
        sandbox.render("my-marble --size 64x48")
            == sandbox.render("--size 64x48 --set frequency=9")
    );
    sandbox.edit("my-marble/scene.toml", "[0.16, 0.17, 0.19]", "'#336699'");
    window.turns([0x33, 0x66, 0x99]);
    window.quit();
}

#[test]
fn the_volume_is_baked_again_as_its_octaves_are_dragged_and_can_be_exported() {
    const IMAGES_HEADING: [u32; 2] = [50, 80];
    const EXPORT_HEADING: [u32; 2] = [50, 128];
    const RAW: [u32; 2] = [130, 152];
    const OCTAVES: [u32; 2] = [110, 176];
    let sandbox = Sandbox::painting(&paint(
        "layout(binding = 1) uniform sampler3D noise;",
        "255.0 * texelFetch(noise, ivec3(3), 0).rrr",
    ));
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[image.noise]\nsize = 8\nperlin = {{ scale = 0.45, octaves = 6 }}"),
    );
    let mut window = Window::open(&sandbox, "s --size 480x360");
    let shows_octaves = |window: &Window, octaves: u32| {
        sandbox
            .run(&format!(
                "bake --size 8 --scale 0.45 --octaves {octaves} -o right.raw"
            ))
            .succeeded();
        window.turns([sandbox.read("right.raw")[3 * 64 + 3 * 8 + 3]; 3]);
        window.settled();
    };
    shows_octaves(&window, 6);
    choose(&window, IMAGES_HEADING);
    window.drag(OCTAVES, [10, OCTAVES[1]]);
    shows_octaves(&window, 1);

    // The settings that were not dragged follow the file.
    sandbox.edit("s/scene.toml", "size = 8", "size = 9");
    assert!(window.program.hear("reloaded").contains("bake"));
    sandbox.edit("s/scene.toml", "size = 9", "size = 8");
    shows_octaves(&window, 1);

    sandbox.write("s-noise.raw", "precious");
    for at in [IMAGES_HEADING, EXPORT_HEADING, RAW] {
        choose(&window, at);
    }
    window.program.hear("s-noise-2.raw: 8x8x8");
    assert_eq!(sandbox.read("s-noise-2.raw"), sandbox.read("right.raw"));
    assert_eq!(sandbox.text("s-noise.raw"), "precious");
    window.quit();
}

#[test]
fn an_error_appears_over_the_last_good_picture() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = open(&sandbox);
    let corner = [460, 345];
    sandbox.edit("s/paint.frag", "100 * blue", "100 * bleu");
    window.sees("the error", |seen| {
        seen.is(corner, [44, 18, 18]) && seen.is([479, 0], [50, 0, 0])
    });
    sandbox.edit("s/paint.frag", "bleu", "blue");
    window.sees("no error", |seen| seen.is(corner, [50, 0, 0]));
    window.quit();
}

#[test]
fn a_held_version_stays_on_the_left_of_a_wipe_that_can_be_dragged() {
    let (old, new) = ([200, 0, 0], [0, 0, 200]);
    let sandbox = Sandbox::painting(&flat(old));
    let window = Window::open(&sandbox, "s --size 800x300");
    window.turns(old);
    window.press("h");
    window.settled();
    sandbox.write("s/paint.frag", flat(new));
    window.sees("both", |seen| {
        seen.is([390, 250], old) && seen.is([410, 250], new)
    });
    window.point([400, 250]);
    window.settled();
    window.drag([400, 250], [600, 250]);
    window.sees("the wipe moved", |seen| {
        seen.is([590, 250], old) && seen.is([610, 250], new)
    });
    window.press("h");
    window.sees("only the new", |seen| seen.is([390, 250], new));
    window.quit();
}

#[test]
fn saving_leaves_alone_a_hand_edit_that_has_not_loaded_yet() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let mut window = open(&sandbox);
    window.click(TICK_BOX);
    window.turns([50, 200, 0]);
    sandbox.write("s/paint.frag", "broken");
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[values]\nlevel = 12\n"),
    );
    window.program.hear("error");
    window.press("ctrl+s");
    window.program.hear("saved");
    assert_eq!(
        sandbox.text("s/scene.toml"),
        format!("{SCREEN_SCENE}[values]\nlevel = 12\nis_green = true\n")
    );
    window.quit();
}

#[test]
fn the_window_rests_after_a_drop() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    sandbox.write("t/scene.toml", SCREEN_SCENE);
    sandbox.write("t/paint.frag", flat([0, 0, 200]));
    let window = open(&sandbox);
    window.drop_file(&sandbox.path("t"));
    window.turns([0, 0, 200]);
    window.program.falls_asleep();
    window.quit();
}

#[test]
fn the_panel_grows_back_with_the_window() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = open(&sandbox);
    for size in [[480, 100], [480, 360]] {
        window.xdotool(&format!("windowsize WINDOW {} {}", size[0], size[1]));
        window.sees("the new size", |seen| seen.size() == size);
        window.settled();
    }
    window.sees("a tall panel", |seen| !seen.is([100, 300], [50, 0, 0]));
    window.quit();
}

#[test]
fn a_press_and_a_release_a_second_apart_are_a_click() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let window = open(&sandbox);
    window.point(TICK_BOX);
    window.xdotool("mousedown 1 sleep 1.1 mouseup 1");
    window.turns([50, 200, 0]);
    window.quit();
}

#[test]
fn a_slow_still_scene_comes_to_rest_with_its_time_and_the_time_before_a_save() {
    let slow = "float slow(float x) { for (int i = 0; i < 3000; i++) x = sin(x) + 1.0; return x; }";
    let sandbox = Sandbox::painting(&paint(slow, "vec3(50, 0, step(9.0, slow(gl_FragCoord.x)))"));
    let window = open(&sandbox);
    let first_row = |window: &Window| {
        window.settled();
        let at_rest = window.look_at([10, 48], [280, 18]).unwrap();
        // This lays the overlay out again, with all that is known by now.
        window.press("Tab Tab");
        window.settled();
        assert!(window.look_at([10, 48], [280, 18]).unwrap() == at_rest);
        at_rest.count(|[red, _, blue, _]| red.saturating_sub(blue) > 50)
    };
    let ink = first_row(&window);
    sandbox.edit("s/paint.frag", "vec3(50", "vec3(90");
    window.turns([90, 0, 0]);
    assert!(first_row(&window) > ink * 3 / 2);
    window.quit();
}

#[test]
fn a_drag_is_one_step_to_undo_even_after_a_save_and_the_title_marks_what_is_unsaved() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let mut window = open(&sandbox);
    assert_eq!(window.title(), "vkmarble: s");
    window.drag(SLIDER, SLIDER_END);
    window.click(TICK_BOX);
    for (keys, color, title) in [
        ("ctrl+y", [250, 200, 0], "s*"),
        ("ctrl+z", [250, 0, 0], "s*"),
        ("ctrl+z", [50, 0, 0], "s"),
        ("ctrl+shift+z ctrl+y", [250, 200, 0], "s*"),
        ("ctrl+s", [250, 200, 0], "s"),
        ("ctrl+z ctrl+z", [50, 0, 0], "s*"),
        ("ctrl+y ctrl+y", [250, 200, 0], "s"),
    ] {
        window.press(keys);
        if keys == "ctrl+s" {
            window.program.hear("reloaded");
        }
        window.turns(color);
        until(|| window.title().ends_with(title).then_some(())).expect(keys);
    }
    window.quit();
}

#[test]
fn undo_brings_back_the_values_that_a_save_of_the_opening_preset_replaced() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let looks = "values.level = 100\npreset.bright.level = 250";
    sandbox.write("s/scene.toml", format!("{looks}\n{SCREEN_SCENE}"));
    let mut window = Window::open(&sandbox, "s --size 480x360 --preset bright");
    window.turns([250, 0, 0]);
    window.press("ctrl+s");
    window.program.hear("reloaded");
    window.press("ctrl+z");
    window.turns([100, 0, 0]);
    window.quit();
}

#[test]
fn a_save_clears_the_mark_in_the_title_while_a_shader_is_broken() {
    let sandbox = Sandbox::painting(&paint(BLOCK, COLOR));
    let mut window = open(&sandbox);
    window.drag(SLIDER, SLIDER_END);
    window.turns([250, 0, 0]);
    sandbox.write("s/paint.frag", "broken");
    window.program.hear("error");
    until(|| window.title().contains("s* (error").then_some(())).unwrap();
    window.press("ctrl+s");
    until(|| window.title().contains("s (error").then_some(())).unwrap();
    window.quit();
}

#[test]
fn a_group_unfolds_and_its_colour_takes_a_hex_code() {
    const GROUP: [u32; 2] = [50, 124];
    const SWATCH: [u32; 2] = [180, 148];
    const HEX_FIELD: [u32; 2] = [220, 16];
    let block = "layout(push_constant) uniform P {
        vec3 tint;    // @color @default(#320000) @group(Paint and dye)
        float level;
    };";
    let sandbox = Sandbox::painting(&paint(block, "255.0 * linear_to_srgb(tint) + level"));
    let window = open(&sandbox);
    for at in [GROUP, SWATCH, HEX_FIELD] {
        choose(&window, at);
    }
    window.xdotool("type 3366Cc");
    window.turns([0x33, 0x66, 0xcc]);
    window.press("Return Escape ctrl+z");
    window.turns([50, 0, 0]);
    window.quit();
}

/// A ball with a spot where it was clicked, before a sky whose colour follows its rays.
fn ball() -> Sandbox {
    let rays = "layout(location = 1) in vec3 eye_position;";
    let sandbox = Sandbox::painting(&paint(rays, "vec3(0, 0, 100.0 + 200.0 * eye_position.x)"));
    let declarations = "layout(location = 0) in vec3 model_position;
        layout(push_constant) uniform P {
            vec3 spot;  // @pick
        };";
    let color = "distance(model_position, spot) < 0.1 ? vec3(0, 200, 0) : vec3(200, 0, 0)";
    sandbox.write("s/ball.frag", paint(declarations, color));
    let ball =
        "[mesh.ball]\nsphere = { radius = 0.7 }\n[[draw]]\nmesh = 'ball'\nfragment = 'ball.frag'\n";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{ball}"));
    sandbox
}

const WIDE: &str = "s --size 720x240 --msaa 1";

/// Whether the window has `rendered` moved to the middle of the room beside the panel.
fn has_beside_panel(seen: &Picture, rendered: &Picture) -> bool {
    const SHIFT: u32 = 156;
    let pixels = (330..720).flat_map(|x| (0..240).map(move |y| (x, y)));
    pixels
        .filter(|&(x, y)| !seen.is([x, y], rendered.at(x - SHIFT, y)))
        .count()
        < 20
}

#[test]
fn the_model_is_centred_beside_the_panel_with_its_sky_and_its_picks_but_not_in_a_screenshot() {
    let sandbox = ball();
    let mut window = Window::open(&sandbox, WIDE);
    let rendered = sandbox.render(WIDE);
    window.sees("it centred", |seen| has_beside_panel(seen, &rendered));
    window.press("F12");
    window.program.hear("saved s.png");
    assert!(Picture::open(sandbox.path("s.png")) == rendered);
    window.click([540, 100]);
    window.sees("the spot", |seen| seen.is([540, 100], GREEN));
    window.press("ctrl+z Tab");
    window.shows(&rendered);
    window.quit();
}

#[test]
fn a_shape_is_chosen_at_a_click_kept_with_the_camera_and_saved() {
    const PLANE: [u32; 2] = [221, 80];
    let sandbox = ball();
    let [own, plane, nearer] = ["", "--mesh plane", "--mesh PLANE --distance 2.52"]
        .map(|options| sandbox.render(&format!("{WIDE} {options}")));
    let window = Window::open(&sandbox, WIDE);
    window.sees("its own", |seen| has_beside_panel(seen, &own));
    window.settled();
    window.click(PLANE);
    window.sees("the plane", |seen| has_beside_panel(seen, &plane));
    window.press("ctrl+z");
    window.sees("its own", |seen| has_beside_panel(seen, &own));
    window.press("ctrl+y plus");
    window.sees("it nearer", |seen| has_beside_panel(seen, &nearer));
    window.quit();

    let window = Window::open(&sandbox, &format!("{WIDE} --no-overlay"));
    window.shows(&nearer);
    window.press("ctrl+s");
    window.quit().said("saved");
    assert!(sandbox.render(WIDE) == nearer);
}

#[test]
fn the_viewer_shows_a_shadertoy_buffer_upright() {
    const IMAGES_HEADING: [u32; 2] = [50, 80];
    let sandbox = Sandbox::new();
    let tab = |body| format!("void mainImage(out vec4 c, vec2 p) {{ {body} }}");
    sandbox.write(
        "toy/buffer_a.glsl",
        tab("c = p.y > 180.0 ? vec4(0, 1, 0, 1) : vec4(0, 0, 1, 1);"),
    );
    let image = tab("c = texelFetch(iChannel0, ivec2(p), 0);");
    sandbox.write(
        "toy/image.glsl",
        format!("#iChannel0 \"file://buffer_a.glsl\"\n{image}"),
    );
    let window = Window::open(&sandbox, "toy/image.glsl --size 480x360");
    window.turns([0, 255, 0]);
    window.press("space");
    window.settled();
    window.click(IMAGES_HEADING);
    window.sees("the buffer", |seen| {
        seen.is([100, 160], [0, 255, 0]) && seen.is([100, 250], [0, 0, 255])
    });
    window.quit();
}
