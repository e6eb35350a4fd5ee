//! Sound, video and the keyboard, as images.

mod audio;
pub mod media;
mod video;
mod window;

use media::*;

use crate::support::*;

#[test]
fn with_no_window_and_no_file_there_is_silence_and_no_key_is_down() {
    let sandbox = showing("keyboard = true");
    assert_eq!(texels(&sandbox, ""), [0; 256 * 3]);
    let sandbox = showing("audio = true");
    assert_eq!(
        texels(&sandbox, "--time 3"),
        [[0; 512], [128; 512]].concat()
    );
    let report = sandbox.validate("profile s --size 8x8 --frames 8");
    assert!(report.stdout.contains("gpu:feed"), "{}", report.stdout);
}

#[test]
fn a_wrong_key_or_file_is_refused_with_its_line() {
    let cases = [
        ("audio = false", 2, "audio = true"),
        ("audio = 3", 2, "a sound file"),
        ("keyboard = false", 2, "only be true"),
        ("keyboard = true\naudio = true", 1, "exactly one of"),
        ("keyboard = true\nsize = [4, 4]", 3, "remove `size`"),
        (
            "keyboard = true\nspectrum = \"plain\"",
            3,
            "`spectrum` is for",
        ),
        ("audio = true\nspectrum = \"smooth\"", 3, "smoothed"),
        ("audio = true\nsteps = 2", 3, "`steps`"),
        ("audio = \"gone.ogg\"", 2, "gone.ogg: No such file"),
        ("audio = \"paint.frag\"", 2, "does not decode"),
        ("audio = \"empty.wav\"", 2, "none of its sound"),
        ("audio = \"clip.mp4\"", 2, "no sound"),
        ("video = \"gone.mp4\"", 2, "gone.mp4: No such file"),
        ("video = \".\"", 2, "not a file"),
        ("video = \"paint.frag\"", 2, "cannot decode it"),
        ("video = \"tone.wav\"", 2, "no video"),
    ];
    let sandbox = showing("");
    sandbox.write("s/tone.wav", wav(44_100, &sine(440.0, 0.5, 44_100, 0.1)));
    sandbox.write("s/empty.wav", wav(44_100, &[]));
    clip(&sandbox, 3, "", "s/clip.mp4");
    for (keys, line, words) in cases {
        show(&sandbox, keys);
        let outcome = sandbox.run("check s").failed(1, words);
        outcome.said(&format!("scene.toml:{line}"));
    }

    show(&sandbox, "video = \"clip.mp4\"");
    Outcome::of(sandbox.command("check s").env("PATH", "/nowhere"))
        .failed(1, "`ffmpeg`, which is not on the PATH")
        .said("scene.toml:2");
    let outcome = sandbox.run("check s --audio s/tone.wav");
    outcome.succeeded().said("--audio does nothing");
}

#[test]
fn no_output_overwrites_a_sound_or_a_video() {
    let sandbox = showing("audio = \"own.png\"");
    let sound = wav(44_100, &sine(440.0, 0.5, 44_100, 0.1));
    sandbox.write("s/own.png", &sound);
    sandbox.write("other.png", &sound);
    for options in [
        "-o s/own.png",
        "-o s/own.png --audio other.png",
        "-o other.png --audio other.png",
    ] {
        assert!(!sandbox.run(&format!("render s {options}")).status.success());
    }
    assert!(sandbox.read("s/own.png") == sound && sandbox.read("other.png") == sound);

    clip(&sandbox, 3, "-f apng", "s/clip.png");
    let video = sandbox.read("s/clip.png");
    show(&sandbox, "video = \"clip.png\"");
    assert_eq!(number(&sandbox.render("s --size 64x48 --frame 2")), 2);
    assert!(!sandbox.run("render s -o s/clip.png").status.success());
    assert!(sandbox.read("s/clip.png") == video);
}
