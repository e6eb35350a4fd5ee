//! Keys, playback and video in the real window.

use std::fs;

use super::media::*;
use crate::overlay::choose;
use crate::support::*;

const SMALL: &str = "s --size 320x240 --no-overlay";

/// Red is the key `KEY` being down, green a count of its presses, and blue its toggle.
const KEY_SHADER: &str = "layout(binding = 1) uniform sampler2D feed;
layout(binding = 2) uniform sampler2D presses;
float row(int y) { return texelFetch(feed, ivec2(KEY, y), 0).r; }";
const KEY_COLOR: &str =
    "vec3(200.0 * row(0), 20.0 * texelFetch(presses, ivec2(KEY, 0), 0).r, 200.0 * row(2))";

/// A scene that shows the key with this code. A simulation counts the frames that had it pressed and down.
fn watching(code: u8) -> Sandbox {
    let sandbox = Sandbox::painting(&paint(
        &format!("#define KEY {code}\n{KEY_SHADER}"),
        KEY_COLOR,
    ));
    show(
        &sandbox,
        "keyboard = true\n[image.presses]\nsize = [256, 1]\ncompute = \"presses.comp\"",
    );
    sandbox.write(
        "s/presses.comp",
        "#version 450\nlayout(local_size_x = 8) in;\n\
         layout(binding = 1, r32f) uniform image2D presses;\n\
         layout(binding = 2) uniform sampler2D feed;\n\
         void main() {\n\
             ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n\
             imageStore(presses, at, imageLoad(presses, at) + texelFetch(feed, at, 0) * texelFetch(feed, at + ivec2(0, 1), 0));\n\
         }\n",
    );
    sandbox
}

#[track_caller]
fn open_watching(sandbox: &Sandbox, arguments: &str) -> Window {
    let window = Window::open(sandbox, arguments);
    // Black could be a window with no scene yet.
    sandbox.edit("s/paint.frag", "200.0 * row(0)", "10.0 + 190.0 * row(0)");
    window.turns([10, 0, 0]);
    window
}

#[test]
fn a_key_is_down_pressed_once_and_toggled_and_ours_take_ctrl() {
    let sandbox = watching(32);
    let mut window = open_watching(&sandbox, SMALL);
    window.xdotool("keydown space");
    window.turns([200, 20, 200]);
    window.xdotool("keyup space");
    window.turns([10, 20, 200]);

    // Paused, the picture has the keys, and the simulation gets one press at each step.
    window.press("ctrl+space");
    window.settled();
    window.press("space space space");
    window.turns([10, 20, 0]);
    window.press("ctrl+period");
    window.sees("one more", |seen| seen.middle()[1] == 40);
    window.press("ctrl+space");
    window.turns([10, 80, 0]);

    window.xdotool("keydown space");
    window.turns([200, 100, 200]);
    window.xdotool("windowminimize --sync WINDOW keyup space windowactivate --sync WINDOW");
    window.turns([10, 100, 200]);

    window.press("ctrl+BackSpace");
    window.turns([10, 0, 0]);
    window.press("F12");
    window.program.hear("saved s.png");
    let maps = fs::read_to_string(format!("/proc/{}/maps", window.program.child.id())).unwrap();
    assert!(!maps.contains("libasound"));
    window.quit();
}

#[test]
fn keys_have_javascripts_codes_and_no_tap_is_lost() {
    let sandbox = watching(0);
    sandbox.write(
        "s/paint.frag",
        paint(
            "layout(binding = 2) uniform sampler2D presses;",
            "vec3(100.0 * texelFetch(presses, ivec2(gl_FragCoord.x, 0), 0).r, 200, 0)",
        ),
    );
    let window = Window::open(&sandbox, "s --size 256x32 --no-overlay");
    window.turns(GREEN);
    let keys = "BackSpace Tab Return Shift_L Left Down Delete 7 a Z KP_Add F10 slash apostrophe";
    let codes = [8, 9, 13, 16, 37, 40, 46, 55, 65, 90, 107, 121, 191, 222];
    // While it is stopped, every key goes down and up between two frames.
    let signal = |name| {
        Outcome::of(&mut sandbox.shell(&format!("kill -{name} {}", window.program.child.id())))
    };
    signal("STOP").succeeded();
    window.press(keys);
    signal("CONT").succeeded();
    // The capital took a second Shift.
    let red = |code| 100 * (u8::from(codes.contains(&code)) + u8::from(code == 16));
    window.sees("each key once", |seen| {
        (0..256).all(|code| seen.is([code, 0], [red(code), 200, 0]))
    });
    window.quit();
}

#[test]
fn typing_in_the_overlay_does_not_reach_the_scene() {
    const CLOCK_FIELD: [u32; 2] = [248, 78];
    let sandbox = watching(55);
    let window = open_watching(&sandbox, "s --size 480x560");
    window.press("ctrl+space");
    window.settled();
    choose(&window, CLOCK_FIELD);
    window.press("7 7 7 Return");
    window.press("7 ctrl+space");
    window.turns([10, 20, 200]);
    window.press("7");
    window.turns([10, 40, 0]);
    window.quit();
}

const RATE: u32 = 8000;

/// Each sample of the sound is its time in hundredths of a second, from `first`.
fn ramp(first: i16, seconds: i16) -> Vec<u8> {
    let samples = (first..first + 100 * seconds).flat_map(|time| [time; RATE as usize / 100]);
    wav(RATE, &Vec::from_iter(samples))
}

/// A scene that reads `song.wav`, and shows its clock.
fn with_song() -> Sandbox {
    let sandbox = Sandbox::painting(&paint(
        "layout(binding = 1) uniform sampler2D feed;\nlayout(push_constant) uniform P { float time; };",
        "vec3(floor(time), floor(100.0 * fract(time)), 200.0 + min(texelFetch(feed, ivec2(0), 0).r, 0.0))",
    ));
    show(&sandbox, "audio = \"song.wav\"");
    sandbox.write("s/song.wav", ramp(0, 250));
    sandbox
}

/// With ALSA set up by `configuration` alone.
fn open_with_alsa(sandbox: &Sandbox, configuration: &str, options: &str) -> Window {
    sandbox.write("alsa.conf", configuration);
    let mut command = sandbox.command(&format!("{SMALL} --validate {options}"));
    let window = Desktop::new().open(command.env("ALSA_CONFIG_PATH", sandbox.path("alsa.conf")));
    window.sees("the clock", |seen| seen.middle()[2] == 200);
    window
}

#[test]
fn sound_plays_from_the_clocks_time_through_a_pause_a_reload_a_restart_and_a_loop() {
    let sandbox = with_song();
    let sink = "pcm.default { type file; slave.pcm { type null }; file \"heard.raw\"; format raw }";
    let mut window = open_with_alsa(&sandbox, sink, "--time 100");
    let heard = || {
        let bytes = fs::read(sandbox.path("heard.raw")).unwrap_or_default();
        let samples = bytes.as_chunks::<4>().0.iter();
        Vec::from_iter(samples.map(|&[low, high, ..]| i16::from_le_bytes([low, high])))
    };
    let hears = |what: &str, test: &dyn Fn(&[i16]) -> bool| {
        until(|| Some(heard()).filter(|it| test(it)))
            .unwrap_or_else(|| panic!("never heard {what}"))
    };
    let clock = |window: &Window| {
        let [seconds, hundredths, _] = window.settled().middle().map(i16::from);
        100 * seconds + hundredths
    };
    assert!(hears("a second", &|it| it.len() > RATE as usize)[0] >= 10_000);

    // Steps and a reload are silent, and it goes on from where they leave the clock.
    window.press("space");
    let paused = clock(&window);
    let before = heard();
    assert!(before.is_sorted() && before.last().unwrap().abs_diff(paused) < 300);
    window.press(&"period ".repeat(30));
    sandbox.edit("s/paint.frag", "void main", "void  main");
    window.program.hear("reloaded");
    let stepped = clock(&window);
    assert!(stepped.abs_diff(paused + 50) <= 1 && heard() == before);
    window.press("space");
    let after = hears("more", &|it| it.len() > before.len());
    assert!(after.starts_with(&before) && (stepped..stepped + 300).contains(&after[before.len()]));

    window.press("BackSpace");
    hears("the start", &|it| {
        it.last().is_some_and(|&time| time < 5000)
    });

    // A file that does not decode leaves the last one playing.
    sandbox.write("s/song.wav", "noise");
    window.program.hear("does not decode");
    let length = heard().len();
    hears("the old song", &|it| it.len() > length + RATE as usize / 2);
    sandbox.write("s/song.wav", ramp(30_000, 1));
    hears("a loop", &|it| {
        it.windows(2).any(|it| it[0] > it[1] && it[1] >= 30_000)
    });
    window.quit();
}

#[test]
fn with_no_sound_device_it_runs_and_says_nothing() {
    let window = open_with_alsa(&with_song(), "", "");
    window.sees("a second go by", |seen| seen.middle()[0] >= 1);
    let maps = fs::read_to_string(format!("/proc/{}/maps", window.program.child.id())).unwrap();
    assert!(maps.contains("libasound"));
    assert!(!window.quit().stderr.contains("ALSA"));
}

/// The running `ffmpeg`s that read a file of `sandbox`.
fn decoders(sandbox: &Sandbox) -> usize {
    let folder = fs::canonicalize(sandbox.path("")).unwrap();
    let processes = fs::read_dir("/proc").unwrap().flatten().map(|it| it.path());
    let ours = processes.filter(|it| fs::read_link(it.join("cwd")).is_ok_and(|cwd| cwd == folder));
    ours.filter(|it| fs::read(it.join("cmdline")).is_ok_and(|it| it.starts_with(b"ffmpeg")))
        .count()
}

#[test]
fn a_video_plays_seeks_is_held_and_reloads() {
    let sandbox = showing("video = \"a.mp4\"");
    clip(&sandbox, 250, "-g 25", "s/a.mp4");
    let mut window = Window::open(&sandbox, &format!("{SMALL} --time 5"));
    let shows = |window: &Window, wanted: u8| {
        window.sees(&format!("frame {wanted}"), |seen| {
            number(seen) == wanted && seen.at(0, 180)[0] > 0
        });
    };
    window.sees("it play", |seen| (160..250).contains(&number(seen)));
    window.press("space BackSpace");
    shows(&window, 0);
    window.press(&"period ".repeat(10));
    shows(&window, 5);

    sandbox.write("s/a.mp4", "noise");
    window.program.hear("cannot decode it");
    assert_eq!(number(&window.settled()), 5);
    clip(&sandbox, 3, "", "b.mp4");
    sandbox.rename("b.mp4", "s/a.mp4");
    shows(&window, 2);

    // The held version is on the left, where the low bits are.
    window.press("h period period period period");
    shows(&window, 1);
    window.press("h");
    window.quit();
    until(|| (decoders(&sandbox) == 0).then_some(())).unwrap();
}

#[test]
fn the_image_viewer_follows_a_video() {
    const IMAGES_HEADING: [u32; 2] = [53, 102];
    let sandbox = showing("video = \"a.mp4\"");
    sandbox.edit("s/paint.frag", ".rgb", ".rgb * vec3(0, 0, 1)");
    clip(&sandbox, 60, "", "s/a.mp4");
    let window = Window::open(&sandbox, "s --size 480x560");
    window.sees("the video", |seen| seen.at(470, 500)[2] > 0);
    window.press("space BackSpace");
    window.settled();
    choose(&window, IMAGES_HEADING);
    let white = |seen: &Picture| seen.count(|pixel| pixel == [255; 4]);
    let is_clip_color = |[r, g, b, _]: [u8; 4]| r > 190 && (50..70).contains(&g) && b < 40;
    window.sees("frame 0", |seen| {
        seen.count(is_clip_color) > 2000 && white(seen) < 1000
    });
    window.press(&"period ".repeat(14));
    window.sees("three bars", |seen| white(seen) > 2000);
    window.quit();
}

#[test]
fn a_stuck_ffmpeg_neither_holds_the_window_up_nor_outlives_it() {
    let sandbox = showing("video = \"a.mp4\"");
    clip(&sandbox, 250, "", "s/a.mp4");
    // One that never gets through a seek.
    let script = "#!/bin/bash\ncase \"$*\" in *' -ss '*) exec -a ffmpeg sleep 600 ;; esac\nPATH=${PATH#*:} exec ffmpeg \"$@\"\n";
    sandbox.write("script", script);
    Outcome::of(&mut sandbox.shell("install -D script bin/ffmpeg")).succeeded();
    let path = format!(
        "{}:{}",
        sandbox.path("bin").display(),
        std::env::var("PATH").unwrap()
    );
    let mut command = sandbox.command(&format!("{SMALL} --time 4"));
    let mut window = Desktop::new().open(command.env("PATH", path));
    window.sees("the first frame", |seen| seen.at(0, 180)[0] > 0);
    until(|| (decoders(&sandbox) == 1).then_some(())).unwrap();
    sandbox.edit("s/paint.frag", ".rgb", ".gbr");
    window.sees("the edit", |seen| seen.at(0, 180)[2] > 150);

    window.program.child.kill().unwrap();
    until(|| (decoders(&sandbox) == 0).then_some(())).unwrap();
}
