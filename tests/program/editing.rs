//! Saving files under an open window, in all the ways that editors and people do.

use std::fs::{self, File};
use std::io::Write;
use std::os::unix::fs::symlink;
use std::thread::sleep;
use std::time::{Duration, Instant};

use crate::support::*;

const SHADER: &str = "s/paint.frag";

fn open(sandbox: &Sandbox, options: &str) -> Window {
    let window = Window::open(sandbox, &format!("s --size 64x64 --no-overlay {options}"));
    window.turns(RED);
    window
}

fn red() -> (Sandbox, Window) {
    let sandbox = Sandbox::painting(&flat(RED));
    let window = open(&sandbox, "");
    (sandbox, window)
}

/// A compute shader that takes seconds on a software device, in short pieces.
fn slow_bake(sandbox: &Sandbox) {
    sandbox.write(
        "s/slow.comp",
        "
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 1, r32f) uniform writeonly image2D slow;
        void main() {
            float x = float(gl_GlobalInvocationID.x);
            for (int i = 0; i < 30000; i++) x = sin(x) + 1.0;
            imageStore(slow, ivec2(gl_GlobalInvocationID.xy), vec4(x));
        }",
    );
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[image.slow]\nsize = [64, 16384]\ncompute = 'slow.comp'"),
    );
    sandbox.write(
        SHADER,
        paint(
            "layout(binding = 1) uniform sampler2D slow;",
            "texture(slow, vec2(0)).rgb",
        ),
    );
}

#[test]
fn a_hundred_saves_show_in_every_editors_style() {
    let (sandbox, window) = red();
    for save in 0..100 {
        let color = [save, 255 - save, 50 * (save % 4)];
        match save % 4 {
            0 => sandbox.write(SHADER, flat(color)),
            1 => {
                sandbox.write("s/.paint.tmp", flat(color));
                sandbox.rename("s/.paint.tmp", SHADER);
            }
            2 => {
                sandbox.rename(SHADER, "s/paint.frag~");
                sandbox.write(SHADER, flat(color));
            }
            _ => {
                fs::remove_file(sandbox.path(SHADER)).unwrap();
                sandbox.write(SHADER, flat(color));
            }
        }
        window.turns(color);
    }
    window.quit();
}

#[test]
fn the_last_of_two_quick_saves_shows() {
    let (sandbox, window) = red();
    for gap in 0..10 {
        sandbox.write(SHADER, flat([gap, 0, 99]));
        sleep(Duration::from_millis(gap.into()));
        sandbox.write(SHADER, flat([0, 20 * gap, 0]));
        window.turns([0, 20 * gap, 0]);
    }
    window.settled().assert_at([0, 0], [0, 180, 0]);
    window.quit();
}

#[test]
fn the_window_draws_during_a_slow_build_and_a_save_overtakes_it() {
    let (sandbox, window) = red();
    let idle = window.program.cpu_ticks();
    slow_bake(&sandbox);
    until(|| (window.program.cpu_ticks() > idle + 50).then_some(())).unwrap();
    window.xdotool("windowsize WINDOW 200 100");
    window.sees("the old scene at the new size", |seen| {
        seen.is([199, 99], RED)
    });
    sandbox.write(SHADER, flat(GREEN));
    window.turns(GREEN);
    assert!(!window.quit().stderr.contains("bake"));
}

#[test]
fn a_branch_switch_ends_in_its_last_state() {
    let sandbox = Sandbox::painting("");
    let switch = |branch: &str, step: u8| {
        // The names differ between branches, so no mixture of the two compiles.
        let parts = || (0..10).map(|part| (format!("part{part}.glsl"), format!("{branch}{part}")));
        let includes: String = parts()
            .map(|(file, _)| format!("#include \"{file}\"\n"))
            .collect();
        let sum = parts()
            .map(|(_, name)| name)
            .collect::<Vec<_>>()
            .join(" + ");
        sandbox.write(SHADER, paint(&includes, &format!("vec3({sum}, 0, 0)")));
        for (file, name) in parts() {
            let _ = fs::remove_file(sandbox.path("s").join(&file));
            sandbox.write(
                &format!("s/{file}"),
                format!("const float {name} = {step}.0;"),
            );
            sleep(Duration::from_millis(1));
        }
    };
    switch("main", 20);
    let window = open(&sandbox, "");
    for (branch, step) in [("topic", 7), ("main", 13), ("other", 2)] {
        switch(branch, step);
        window.turns([10 * step, 0, 0]);
    }
    window.quit();
}

#[test]
fn a_truncated_file_causes_no_flash() {
    let (sandbox, window) = red();
    for (name, contents) in [
        ("s/scene.toml", SCREEN_SCENE.to_owned()),
        (SHADER, flat(GREEN)),
    ] {
        for closes_between in [false, true] {
            let mut file = File::create(sandbox.path(name)).unwrap();
            if closes_between {
                file = File::options()
                    .append(true)
                    .open(sandbox.path(name))
                    .unwrap();
            }
            let start = Instant::now();
            while start.elapsed() < Duration::from_millis(50) {
                let seen = window.look().unwrap();
                assert!(seen.is([0, 0], RED) || seen.is([0, 0], GREEN));
            }
            file.write_all(contents.as_bytes()).unwrap();
        }
    }
    window.turns(GREEN);
    window.quit();
}

#[test]
fn nested_includes_reload_and_one_may_be_made_after_the_error_about_it() {
    let sandbox = Sandbox::painting(&paint("#include \"parts/outer.glsl\"", "TINT"));
    sandbox.write("s/parts/outer.glsl", "#include \"../../shared/inner.glsl\"");
    sandbox.write("shared/inner.glsl", "#define TINT vec3(200, 0, 0)");
    let mut window = open(&sandbox, "");
    sandbox.write("shared/inner.glsl", "#define TINT vec3(0, 200, 0)");
    window.turns(GREEN);

    sandbox.write("s/parts/outer.glsl", "\n#include \"not/made/yet.glsl\"");
    window.program.hear("s/parts/outer.glsl:2:");
    window.turns(GREEN);
    sandbox.write("s/parts/not/made/yet.glsl", "#define TINT vec3(0, 0, 200)");
    window.turns(BLUE);
    window.quit();
}

#[test]
fn a_symlink_is_followed_and_may_be_pointed_elsewhere() {
    let sandbox = Sandbox::painting(&flat(RED));
    sandbox.write("elsewhere/other.frag", flat(BLUE));
    sandbox.rename(SHADER, "elsewhere/real.frag");
    symlink("../elsewhere/real.frag", sandbox.path(SHADER)).unwrap();
    let window = open(&sandbox, "");
    sandbox.write("elsewhere/real.frag", flat(GREEN));
    window.turns(GREEN);
    fs::remove_file(sandbox.path(SHADER)).unwrap();
    symlink("../elsewhere/other.frag", sandbox.path(SHADER)).unwrap();
    window.turns(BLUE);
    window.quit();
}

#[test]
fn the_folder_may_be_replaced() {
    let (sandbox, window) = red();
    for is_moved in [true, false] {
        match is_moved {
            true => sandbox.rename("s", "old"),
            false => fs::remove_dir_all(sandbox.path("s")).unwrap(),
        }
        sandbox.write("s/scene.toml", SCREEN_SCENE);
        for color in [GREEN, BLUE] {
            sandbox.write(SHADER, flat(color));
            window.turns(color);
        }
    }
    window.quit();
}

#[test]
fn the_working_folder_and_those_above_it_may_be_replaced() {
    let sandbox = Sandbox::new();
    let write = |color| {
        sandbox.write("a/b/c/s/scene.toml", SCREEN_SCENE);
        sandbox.write("a/b/c/s/paint.frag", flat(color));
    };
    write(RED);
    for (folder, scene) in [("a/b/c/s", ".".into()), ("", sandbox.path("a/b/c/s"))] {
        let mut command = sandbox.command("--size 64x64 --no-overlay --validate");
        let mut window = Desktop::new().open(command.arg(scene).current_dir(sandbox.path(folder)));
        window.turns(RED);
        fs::remove_dir_all(sandbox.path("a")).unwrap();
        window.program.hear("cannot read");
        for color in [GREEN, BLUE] {
            write(color);
            window.turns(color);
        }
        sandbox.rename("a", &format!("old{}", folder.len()));
        for color in [GREEN, RED] {
            write(color);
            window.turns(color);
        }
        window.quit();
    }
}

/// As on a network folder, the watched folder has no event.
#[test]
fn a_save_through_another_name_of_the_file_shows() {
    let (sandbox, window) = red();
    fs::create_dir_all(sandbox.path("far/away")).unwrap();
    fs::hard_link(sandbox.path(SHADER), sandbox.path("far/away/a.frag")).unwrap();
    window.settled();
    sandbox.write("far/away/a.frag", flat(GREEN));
    window.turns(GREEN);
    window.quit();
}

#[test]
fn a_save_just_after_dropping_a_broken_scene_shows() {
    let (sandbox, mut window) = red();
    sandbox.write("t/scene.toml", "broken");
    for (gap, color) in [(0, GREEN), (60, BLUE), (120, RED)] {
        window.drop_file(&sandbox.path("t"));
        sleep(Duration::from_millis(gap));
        sandbox.write(SHADER, flat(color));
        window.program.hear("t/scene.toml:1:");
        window.turns(color);
    }
    window.quit();
}

#[test]
fn when_nothing_happens_there_is_no_reload_and_no_work() {
    let sandbox = Sandbox::painting(&flat(RED));
    let window = Window::open(&sandbox, "s --size 400x300");
    window.turns(RED);
    window.program.falls_asleep();
    sandbox.read(SHADER);
    sandbox.write("s/notes.txt", "not a part of the scene");
    window.program.falls_asleep();
    assert!(!window.quit().stderr.contains("reloaded"));
}

#[test]
fn a_shader_that_is_broken_or_does_not_fit_keeps_the_old_picture() {
    let (sandbox, mut window) = red();
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[image.noise]\nsize = 4\nperlin = {{}}"),
    );
    for (declaration, expression, words) in [
        ("oops oops", "vec3(0)", "error"),
        (
            "layout(binding = 1) uniform sampler3D nois;",
            "texture(nois, vec3(0)).rgb",
            "`noise`",
        ),
        (
            "layout(binding = 1) uniform sampler2D noise;",
            "texture(noise, vec2(0)).rgb",
            "sampler3D",
        ),
        (
            "layout(location = 9) in vec3 stray;",
            "stray",
            "not written",
        ),
        (
            "layout(push_constant) uniform P { vec4 many[100]; };",
            "many[99].rgb",
            "error",
        ),
        (
            "layout(set = 1, binding = 1) uniform sampler3D noise;",
            "texture(noise, vec3(0)).rgb",
            "set 1",
        ),
        ("float\u{a0}x;", "vec3(0)", "U+00A0"),
    ] {
        sandbox.save(SHADER, paint(declaration, expression));
        let error = window.program.hear("s/paint.frag:");
        assert!(
            error.starts_with("s/paint.frag:3:") && error.contains(words),
            "{error}"
        );
        window.program.hear(declaration);
        window.turns(RED);
    }
    until(|| window.title().contains("error").then_some(())).unwrap();
    sandbox.write(SHADER, flat(GREEN));
    window.turns(GREEN);
    assert!(!window.title().contains("error"));
    window.quit();
}

#[test]
fn a_scene_that_is_broken_at_launch_can_be_mended() {
    let sandbox = Sandbox::painting("oops");
    let mut window = Window::open(&sandbox, "s --size 400x300");
    window.program.hear("s/paint.frag:1:");
    sandbox.write(SHADER, flat(GREEN));
    window.turns(GREEN);
    window.quit();
}

const ENDLESS: &str =
    "float forever(float x) { while (x > -5.0) x = sin(x) * cos(x + 1.0); return x; }";

/// The validation layer is left out, since an abandoned device is leaked on purpose.
fn open_impatient(sandbox: &Sandbox) -> Window {
    let mut command = troubled(sandbox, "s --size 1280x720 --no-overlay --timeout 3");
    // These loops really run, and nothing can reset lavapipe.
    let window = Desktop::new().open(command.env_remove(AS_GPU));
    window.turns(RED);
    window.settled();
    window
}

#[test]
fn a_loop_that_never_ends_gets_a_message_and_editing_goes_on() {
    let (sandbox, endless) = (
        Sandbox::painting(&flat(RED)),
        paint(ENDLESS, "vec3(forever(gl_FragCoord.x))"),
    );
    let mut window = open_impatient(&sandbox);
    // So that the loop is already running when the window lets go of the old scene.
    sandbox.write("slow-submits", "");
    sandbox.write(SHADER, &endless);
    assert!(window.program.hear("never ends").contains("paint.frag"));
    std::fs::remove_file(sandbox.path("slow-submits")).unwrap();
    window.xdotool("windowsize WINDOW 64 64");
    window.sees("the old scene, drawn again", |seen| {
        seen.size() == [64, 64] && seen.is([0, 0], RED)
    });
    sandbox.write(SHADER, flat(GREEN));
    window.turns(GREEN);
    window.press("Escape");
    window.program.finish().succeeded();

    sandbox.write(SHADER, endless);
    sandbox
        .run("render s -o a.png --timeout 1")
        .failed(1, "never ends");
    assert!(!sandbox.path("a.png").exists());
}

#[test]
fn a_fix_that_is_saved_while_the_gpu_is_stuck_is_not_lost() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut window = open_impatient(&sandbox);
    sandbox.write(SHADER, paint(ENDLESS, "vec3(forever(gl_FragCoord.x))"));
    window.program.hear("reloaded");
    sleep(Duration::from_millis(500));
    sandbox.write(SHADER, flat(GREEN));
    window.turns(GREEN);
}

#[test]
fn a_bake_that_never_ends_does_not_freeze_the_window() {
    let sandbox = Sandbox::painting(&flat(RED));
    let mut window = open_impatient(&sandbox);
    // It reads gl_NumWorkGroups, so it runs in one piece.
    sandbox.write("s/bake.comp", format!("{ENDLESS}
        layout(local_size_x = 8, local_size_y = 8) in;
        layout(binding = 1, r32f) uniform writeonly image2D baked;
        void main() {{ imageStore(baked, ivec2(gl_GlobalInvocationID.xy), vec4(forever(gl_NumWorkGroups.x + gl_LocalInvocationIndex))); }}"));
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[image.baked]\nsize = 1000\ncompute = 'bake.comp'"),
    );
    window.program.hear("reloaded");
    window.settled();
    sandbox.write(
        SHADER,
        paint(
            "layout(binding = 1) uniform sampler2D baked;",
            "texture(baked, vec2(0)).rgb",
        ),
    );
    window.program.hear("cannot bake the image `baked`");
    sandbox.write(SHADER, flat(GREEN));
    window.turns(GREEN);
    window.press("Escape");
    window.program.finish().succeeded();
}

#[test]
fn a_users_value_survives_a_reload_and_the_others_follow_the_file() {
    let block = "layout(push_constant) uniform P {\nfloat mine; // @default(1)\nfloat theirs; // @default(0)\n};";
    let sandbox = Sandbox::painting(&paint(block, "vec3(mine, theirs, 0)"));
    let window = open(&sandbox, "--set mine=200");
    sandbox.edit(SHADER, "@default(1)", "@default(2)");
    sandbox.edit(SHADER, "@default(0)", "@default(60)");
    window.turns([200, 60, 0]);
    sandbox.write(
        "s/scene.toml",
        format!("{SCREEN_SCENE}[values]\nmine = 3\ntheirs = 120"),
    );
    window.turns([200, 120, 0]);
    window.quit();
}

#[test]
fn the_camera_survives_a_reload_and_only_what_an_edit_touches_is_rebuilt() {
    let sandbox = Sandbox::new();
    sandbox.run("new s").succeeded();
    let mut window = Window::open(&sandbox, "s --size 160x120 --no-overlay");
    window.shows(&sandbox.render("s --size 160x120"));
    window.press("Down Down");
    for (file, old, new, redone) in [
        (
            "s/marble.frag",
            "abs(wave), exponent",
            "abs(wave), 3.0",
            ["compile", "pipeline"].as_slice(),
        ),
        (
            "s/vkmarble/surface.vert",
            "(position, normal)",
            "(position * 0.5, normal)",
            &["compile", "pipeline"],
        ),
        ("s/scene.toml", "octaves = 6", "octaves = 2", &["bake"]),
        ("s/scene.toml", "inner = 0.4", "inner = 0.1", &["mesh"]),
        ("s/scene.toml", "[0.16, 0.17, 0.19]", "'#336699'", &[]),
    ] {
        sandbox.edit(file, old, new);
        let line = window.program.hear("reloaded");
        for step in ["compile", "bake", "mesh", "pipeline"] {
            assert_eq!(line.contains(step), redone.contains(&step), "{line}");
        }
        let wanted = sandbox.render("s --size 160x120 --rotate 60,0,0");
        window.sees(new, |seen| seen.difference(&wanted) < 0.1);
    }
    window.quit();
}

#[test]
fn compute_shaders_and_image_files_reload() {
    let sandbox = Sandbox::painting(&paint(
        "layout(binding = 1) uniform sampler2D baked;",
        "texture(baked, vec2(0)).rgb",
    ));
    let photo = |color| {
        image::RgbImage::from_pixel(3, 3, image::Rgb(color))
            .save(sandbox.path("s/photo.png"))
            .unwrap()
    };
    photo(RED);
    sandbox.write(
        "s/bake.comp",
        "
        layout(local_size_x = 1) in;
        layout(binding = 1, rgba32f) uniform writeonly image2D baked;
        layout(binding = 2) uniform sampler2D photo;
        void main() { imageStore(baked, ivec2(0), 255.0 * texture(photo, vec2(0)).rgba); }",
    );
    let images = "[image.baked]\nsize = 1\ncompute = 'bake.comp'\n[image.photo]\nfile = 'photo.png'\nlinear = true";
    sandbox.write("s/scene.toml", format!("{SCREEN_SCENE}{images}"));
    let window = open(&sandbox, "");
    photo(GREEN);
    window.turns(GREEN);
    sandbox.edit("s/bake.comp", ".rgba)", ".rbga)");
    window.turns(BLUE);
    window.quit();
}
