//! `render` to video files, through the real `ffmpeg`.

use std::fs::{self, Permissions};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::Command;

use crate::inputs::media::{showing, sine, wav};
use crate::support::*;

const KINDS: [&str; 3] = ["mp4", "webm", "gif"];

/// Its left half changes with each frame, and its right half is a saturated green.
fn changing() -> Sandbox {
    Sandbox::painting(&paint(
        "#include <vkmarble/frame.glsl>",
        "gl_FragCoord.x < 32.0 ? vec3(230, 20 + 30 * (frame.index % 8), 40) : vec3(10, 200, 90)",
    ))
}

/// What `ffmpeg` decodes from a file, with these options before and after its name.
fn decode(sandbox: &Sandbox, before: &str, file: &str, after: &str) -> Vec<u8> {
    let script = format!("ffmpeg -v error {before} -i 'file:{file}' {after} -");
    let output = sandbox.shell(&script).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    output.stdout
}

fn frames(sandbox: &Sandbox, before: &str, file: &str, [width, height]: [u32; 2]) -> Vec<Picture> {
    let options =
        "-vsync passthrough -sws_flags accurate_rnd+full_chroma_int -pix_fmt rgba -f rawvideo";
    let bytes = decode(sandbox, before, file, options);
    let frame = |it: &[u8]| Picture(image::RgbaImage::from_raw(width, height, it.into()).unwrap());
    let all = bytes.chunks((4 * width * height) as usize);
    all.map(frame).collect()
}

fn probe(sandbox: &Sandbox, file: &str, keys: &str) -> String {
    let script = format!("ffprobe -v error -show_entries {keys} -of csv=p=0 {file}");
    let outcome = Outcome::of(&mut sandbox.shell(&script)).succeeded();
    outcome.stdout.trim().to_owned()
}

#[test]
fn a_video_has_the_frames_and_the_colours_of_the_pngs() {
    let sandbox = changing();
    sandbox.validate("render s --size 65x33 --frames 2..7 -o f%d.png");
    for kind in KINDS {
        for size @ [width, height] in [[64, 32], [65, 33]] {
            let file = format!("v.{kind}");
            let options = format!("--size {width}x{height} --frames 2..7 --fps 25 -o {file}");
            let outcome = sandbox.validate(&format!("render s {options}"));
            assert_eq!(outcome.stdout.trim(), file);
            let frames = frames(&sandbox, "", &file, size);
            assert_eq!(frames.len(), 5, "{kind}");
            for (index, frame) in (2..).zip(frames) {
                let png = Picture::open(sandbox.path(format!("f{index}.png")));
                for [x, y] in [[0, 0], [12, 16], [52, 16], [width - 1, height - 1]] {
                    let (found, wanted) = (frame.at(x, y), png.at(x, y));
                    let is_near = (0..3).all(|it| found[it].abs_diff(wanted[it]) <= 3);
                    assert!(is_near, "{options}: {found:?} for {wanted:?}");
                }
            }
            assert_eq!(probe(&sandbox, &file, "format=duration"), "0.200000");
        }
    }
    for file in ["v.mp4", "v.webm"] {
        let keys = "stream=color_range,color_space,color_transfer,color_primaries";
        assert_eq!(probe(&sandbox, file, keys), "tv,bt709,iec61966-2-1,bt709");
    }
}

#[test]
fn a_transparent_video_has_straight_alpha_and_leaves_no_trail() {
    let sandbox = Sandbox::painting(
        "#include <vkmarble/frame.glsl>\nlayout(location = 0) out vec4 color;\n\
         void main() { color = vec4(1, 0, 0, int(gl_FragCoord.x) / 32 == frame.index ? 0.75 : 0.0); }",
    );
    for (file, decoder, opacity) in [("v.webm", "-c:v libvpx-vp9", 191), ("v.gif", "", 255)] {
        sandbox.validate(&format!(
            "render s --size 64x16 --frames 2 --transparent -o {file}"
        ));
        let frames = frames(&sandbox, decoder, file, [64, 16]);
        for (frame, [shown, clear]) in frames.iter().zip([[8, 56], [56, 8]]) {
            let [red, .., alpha] = frame.0[(shown, 8)].0;
            assert!(
                red > 250 && alpha.abs_diff(opacity) <= 2,
                "{file}: {red}, {alpha}"
            );
            assert!(frame.0[(clear, 8)][3] <= 2, "{file}");
        }
    }
}

#[test]
fn a_video_carries_the_sound_in_step_through_silence_and_loops() {
    // Half a second, with a beep from 0.2 s to 0.25 s.
    let beep = |at: i16| {
        if (1600..2000).contains(&at) {
            16_000 * (at / 4 % 2 * 2 - 1)
        } else {
            0
        }
    };
    let sandbox = showing("audio = 'beep.wav'");
    sandbox.write(
        "s/beep.wav",
        wav(8000, &Vec::from_iter((0..4000).map(beep))),
    );
    for (file, options, beeps) in [
        ("v.mp4", "--time -0.4 --frames 15", vec![0.6, 1.1]),
        ("v.webm", "--frames 4..19", vec![0.3, 0.8, 1.3]),
    ] {
        sandbox.validate(&format!(
            "render s --size 16x16 --fps 10 {options} -o {file}"
        ));
        let bytes = decode(&sandbox, "", file, "-ac 1 -ar 8000 -f s16le");
        let samples: Vec<i16> = bytemuck::pod_collect_to_vec(&bytes);
        assert!(samples.len().abs_diff(12_000) < 250, "{}", samples.len());
        let mut starts = Vec::<f64>::new();
        for (at, _) in samples.iter().enumerate().filter(|(_, it)| it.abs() > 6000) {
            let time = at as f64 / 8000.0;
            starts.extend(
                starts
                    .last()
                    .is_none_or(|last| time > last + 0.2)
                    .then_some(time),
            );
        }
        let is_in_step = starts
            .iter()
            .zip(&beeps)
            .all(|(a, b)| (a - b).abs() < 0.005);
        assert!(
            starts.len() == beeps.len() && is_in_step,
            "{file}: {starts:?}"
        );
    }
    sandbox.validate("render s --size 16x16 --frames 2 -o v.gif");

    // A second sound joins the first.
    sandbox.write("s/hum.wav", wav(4000, &sine(200.0, 0.3, 4000, 1.0)));
    sandbox.edit(
        "s/scene.toml",
        "[mesh",
        "[image.hum]\naudio = 'hum.wav'\n[mesh",
    );
    sandbox.edit(
        "s/paint.frag",
        "void main() {",
        "uniform sampler2D hum;\nvoid main() { color = texture(hum, vec2(0));",
    );
    sandbox.validate("render s --size 16x16 --frames 9 -o v.mp4");
    let bytes = decode(&sandbox, "", "v.mp4", "-ac 1 -ar 8000 -f s16le");
    let samples: Vec<i16> = bytemuck::pod_collect_to_vec(&bytes);
    let [hum, both] = [800, 1650].map(|at| *samples[at..at + 300].iter().max().unwrap());
    assert!(
        (8000..12_000).contains(&hum) && both > 20_000,
        "{hum}, {both}"
    );
    assert_eq!(sandbox.names(), ["s", "v.gif", "v.mp4", "v.webm"]);
}

#[test]
fn a_name_is_never_an_option_a_protocol_or_a_pattern() {
    let sandbox = changing();
    for name in ["-y.mp4", "pipe:1.GIF", "a%03d.webm"] {
        sandbox.validate(&format!("render s --size 8x8 --frames 2 --output={name}"));
        assert_eq!(frames(&sandbox, "", name, [8, 8]).len(), 2);
    }
}

#[test]
fn what_a_format_cannot_hold_is_refused() {
    let sandbox = changing();
    for (options, words) in [
        ("-o v.mp4", "needs --frames"),
        ("--frames 1000001 -o v.mp4", "at most 1000000 frames"),
        ("--frames 2 --transparent -o v.mp4", "cannot be transparent"),
        ("--frames 2 --fps 60 -o v.gif", "at most 50"),
        ("--frames 2 -o v.avi", ".mp4 or .webm or .gif"),
    ] {
        sandbox.run(&format!("render s {options}")).failed(2, words);
    }
    assert_eq!(sandbox.names(), ["s"]);
}

#[test]
fn a_failure_keeps_the_old_video_and_leaves_nothing_else() {
    let sandbox = changing();
    let real = Outcome::of(&mut sandbox.shell("command -v ffmpeg")).stdout;
    let real = real.trim();
    let stand_ins = [
        (None, "not on the PATH"),
        (
            Some(format!(
                "IFS=' '; a=\"$*\"; exec {real} ${{a%libx264*}} lacking ${{a#*libx264}}"
            )),
            "lacks an encoder",
        ),
        // A write past this limit fails as one to a full disk does.
        (
            Some(format!("trap '' XFSZ; ulimit -f 1; exec {real} \"$@\"")),
            "File too large",
        ),
        (Some("exit 0".to_owned()), "of 40 frames"),
    ];
    sandbox.write("v.mp4", "old");
    sandbox.write("bin/other", "");
    for (script, words) in stand_ins {
        if let Some(script) = script {
            sandbox.write("bin/ffmpeg", format!("#!/bin/sh\n{script}\n"));
            fs::set_permissions(sandbox.path("bin/ffmpeg"), Permissions::from_mode(0o755)).unwrap();
        }
        let mut command = sandbox.command("render s --size 64x64 --frames 40 -o v.mp4");
        Outcome::of(command.env("PATH", sandbox.path("bin"))).failed(1, words);
        assert_eq!(sandbox.names(), ["bin", "s", "v.mp4"]);
        assert_eq!(sandbox.text("v.mp4"), "old");
    }
}

#[test]
fn ctrl_c_keeps_the_old_video_and_leaves_nothing_else() {
    let sandbox = showing("audio = 'quiet.wav'");
    sandbox.write("s/quiet.wav", wav(8000, &[0; 800]));
    sandbox.write("v.mp4", "old");
    let arguments = "render s --size 16x16 --frames 200000 --fps 1000 -o v.mp4";
    let mut running = Running::start(&mut sandbox.command(arguments));
    until(|| (sandbox.names().len() == 4).then_some(())).expect("two drafts");
    Outcome::of(Command::new("kill").args(["-INT", &running.child.id().to_string()])).succeeded();
    assert_eq!(running.finish().status.signal(), Some(2));
    assert_eq!(sandbox.names(), ["s", "v.mp4"]);
    assert_eq!(sandbox.text("v.mp4"), "old");
}
