//! Audio images, against the definitions that they follow.

use std::f64::consts::TAU;

use super::media::*;
use crate::support::*;

const RATE: u32 = 44_100;
/// The width of a bin, in hertz.
const BIN: f64 = RATE as f64 / 2048.0;

/// A tone, another, and then noise.
fn tune() -> Vec<i16> {
    let mut random = fastrand::Rng::with_seed(7);
    let noise = (0..RATE * 2).map(|_| random.i16(-900..900)).collect();
    [
        sine(440.0, 0.05, RATE, 0.5),
        sine(3000.0, 0.02, RATE, 0.5),
        noise,
    ]
    .concat()
}

/// The 2048 samples before frame `frame` of 60 a second.
fn window(samples: &[i16], frame: usize) -> Vec<f64> {
    let end = frame * RATE as usize / 60;
    let at = |ago| {
        end.checked_sub(ago)
            .map_or(0, |it| samples[it % samples.len()])
    };
    (1..=2048)
        .rev()
        .map(|ago| f64::from(at(ago)) / 32_768.0)
        .collect()
}

/// One term of the discrete Fourier transform, over the number of samples.
fn magnitude(samples: &[f64], bin: usize) -> f64 {
    let mut sum = glam::DVec2::ZERO;
    for (index, sample) in samples.iter().enumerate() {
        sum += glam::DVec2::from_angle(TAU * (bin * index) as f64 / 2048.0) * *sample;
    }
    sum.length() / 2048.0
}

#[test]
fn it_is_what_web_audios_analyser_gives_at_sixty_frames_a_second() {
    let (sandbox, samples) = (showing("audio = \"tune.wav\""), tune());
    sandbox.write("s/tune.wav", wav(RATE, &samples));
    // Just begun, just after a change, in the noise, and in the second loop.
    for last in [2, 36, 100, 195] {
        let image = texels(&sandbox, &format!("--frame {last} --fps 60"));
        let weigh = |(index, sample): (usize, f64)| {
            let angle = TAU * index as f64 / 2048.0;
            sample * (0.42 - 0.5 * angle.cos() + 0.08 * (2.0 * angle).cos())
        };
        let weighed =
            |frame| Vec::from_iter(window(&samples, frame).into_iter().enumerate().map(weigh));
        let windows = Vec::from_iter((0..=last).map(weighed));
        for bin in [0, 19, 20, 23, 139, 142, 300, 511] {
            let smoothed =
                (windows.iter()).fold(0.0, |old, it| 0.8 * old + 0.2 * magnitude(it, bin));
            let wanted = (255.0 / 70.0 * (20.0 * smoothed.log10() + 100.0)) as u8;
            assert!(
                image[bin].abs_diff(wanted) <= 1,
                "frame {last}, bin {bin}: {} for {wanted}",
                image[bin]
            );
        }
        let waveform = window(&samples, last).into_iter().take(512);
        assert_eq!(
            image[512..],
            Vec::from_iter(waveform.map(|it| (128.0 * (1.0 + it)) as u8))
        );
    }
}

#[test]
fn the_three_spectra_are_what_sixty_frames_a_second_add_up_to() {
    let (sandbox, samples) = (showing(""), [tune(), vec![0; 4410]].concat());
    sandbox.write("s/tune.wav", wav(RATE, &samples));
    for last in [40, 150, 400] {
        let [plain, smoothed, integrated] = ["plain", "smoothed", "integrated"].map(|kind| {
            show(
                &sandbox,
                &format!("audio = \"tune.wav\"\nspectrum = \"{kind}\""),
            );
            floats(&sandbox, &format!("--frame {last} --fps 60"))
        });
        for bin in [20, 139, 1023] {
            let (mut now, mut slow, mut quick, mut sum) = (0.0, 0.0, 0.0, 0.0);
            for frame in 0..=last {
                now = 4.0 * magnitude(&window(&samples, frame), bin);
                slow = 0.9 * slow + 0.1 * now;
                quick = 0.6 * quick + 0.4 * now;
                sum += quick;
            }
            for (image, wanted) in [(&plain, now), (&smoothed, slow), (&integrated, sum)] {
                let found = f64::from(image[bin]);
                assert!(
                    (found - wanted).abs() < 1e-3 * wanted + 1e-6,
                    "frame {last}, bin {bin}: {found} for {wanted}"
                );
            }
        }
    }
}

#[test]
fn a_pitch_has_one_bin_and_one_height_in_every_kind_of_file_and_at_every_rate() {
    let sandbox = showing("audio = \"unused.ogg\"");
    sandbox.write("tone.wav", wav(RATE, &sine(100.0 * BIN, 0.02, RATE, 2.0)));
    let wanted = texels(&sandbox, "--time 1 --audio tone.wav")[100];
    for (options, name) in [
        ("-ar 48000 -af 'pan=stereo|c0=c0|c1=c0'", "a.ogg"),
        ("-ar 32000 -b:a 128k", "a.mp3"),
        ("-ar 96000", "a.flac"),
        ("-ar 48000", "a.m4a"),
        ("-ar 8000 -c:a pcm_f32le", "a.wav"),
        ("-f wav - >", "piped"),
    ] {
        ffmpeg(&sandbox, &format!("-i tone.wav {options} {name}"));
        let image = texels(&sandbox, &format!("--time 1 --audio {name}"));
        assert_eq!((0..512).max_by_key(|&bin| image[bin]), Some(100), "{name}");
        assert!(
            image[100].abs_diff(wanted) <= 3,
            "{name}: {} for {wanted}",
            image[100]
        );
    }
}

#[test]
fn a_simulation_hears_every_frame_however_the_range_is_split() {
    let sandbox = Sandbox::painting(&paint(
        "layout(binding = 1) uniform sampler2D flux;",
        "texelFetch(flux, ivec2(gl_FragCoord.x, 0), 0).rrr * 255.0",
    ));
    let images = "[image.song]\naudio = \"tune.wav\"\n[image.flux]\nsize = [256, 1]\ncompute = \"flux.comp\"";
    sandbox.write("s/scene.toml", format!("{images}\n{SCREEN_SCENE}"));
    sandbox.write("s/tune.wav", wav(RATE, &tune()));
    sandbox.write(
        "s/flux.comp",
        "#version 450\nlayout(local_size_x = 8) in;\n\
         layout(binding = 1, r32f) uniform image2D flux;\n\
         layout(binding = 2) uniform sampler2D song;\n\
         layout(binding = 3) uniform sampler2D previous_song;\n\
         void main() {\n\
             ivec2 at = ivec2(gl_GlobalInvocationID.xy);\n\
             imageStore(flux, at, imageLoad(flux, at) + texelFetch(song, at, 0) - texelFetch(previous_song, at, 0));\n\
         }\n",
    );
    sandbox.validate("render s --size 256x1 --frames 0..20 -o all%d.png");
    sandbox.validate("render s --size 256x1 --frames 17..20 -o end%d.png");
    assert!(sandbox.read("all19.png") == sandbox.read("end19.png"));

    // The changes add up to the spectrum itself, which needs no earlier frames.
    show(&sandbox, "audio = \"tune.wav\"");
    sandbox.write("s/paint.frag", flat(RED));
    let (spectrum, sum) = (
        texels(&sandbox, &format!("--time {}", 19.0 / 30.0)),
        Picture::open(sandbox.path("all19.png")),
    );
    assert!(spectrum[139] > 150);
    (0..256).for_each(|bin| sum.assert_at([bin, 0], [spectrum[bin as usize]; 3]));
}

#[test]
fn a_damaged_sound_plays_or_is_refused() {
    let sandbox = showing("audio = true");
    sandbox.write("a.wav", wav(RATE, &sine(440.0, 0.5, RATE, 0.2)));
    ffmpeg(&sandbox, "-i a.wav a.ogg a.mp3 a.flac a.m4a");
    let mut random = fastrand::Rng::with_seed(1);
    for name in ["a.wav", "a.ogg", "a.mp3", "a.flac", "a.m4a"] {
        for round in 0..12 {
            let mut bytes = sandbox.read(name);
            // Headers are at the start, or at the end.
            for _ in 0..4 {
                let index = [random.usize(..64), random.usize(..bytes.len())][round % 2];
                bytes[index] = random.u8(..);
            }
            if round % 4 == 0 {
                bytes.truncate(random.usize(..bytes.len()));
            }
            sandbox.write("damaged", bytes);
            let outcome = sandbox.run("check s --audio damaged");
            if !outcome.status.success() {
                outcome.failed(1, "cannot read damaged");
            }
        }
    }
}
