//! Sounds and clips whose contents are known, and a scene that shows one.

use std::f64::consts::TAU;

use crate::support::*;

pub const CLIP_SIZE: [u32; 2] = [64, 48];
/// The lower half of every frame.
pub const CLIP_COLOR: [u8; 3] = [200, 60, 30];

/// The scene `s`, which fills the picture with an image `feed` that has these keys.
pub fn showing(keys: &str) -> Sandbox {
    let sandbox = Sandbox::painting(
        "#version 450\n#include <vkmarble/frame.glsl>\n\
         layout(binding = 1) uniform sampler2D feed;\n\
         layout(location = 0) out vec4 color;\n\
         void main() { color = vec4(texture(feed, gl_FragCoord.xy / frame.resolution).rgb, 1.0); }\n",
    );
    show(&sandbox, keys);
    sandbox
}

/// Gives the image other keys, from line 2.
pub fn show(sandbox: &Sandbox, keys: &str) {
    let manifest = format!("[image.feed]\n{keys}\n{SCREEN_SCENE}");
    sandbox.write("s/scene.toml", manifest);
}

/// The one channel of the image.
#[track_caller]
pub fn floats(sandbox: &Sandbox, options: &str) -> Vec<f32> {
    sandbox.validate(&format!("export s feed -o texels.exr {options}"));
    let image = exr::prelude::read_first_flat_layer_from_file(sandbox.path("texels.exr")).unwrap();
    let samples = &image.layer_data.channel_data.list[0].sample_data;
    samples.values_as_f32().collect()
}

/// The same as bytes.
#[track_caller]
pub fn texels(sandbox: &Sandbox, options: &str) -> Vec<u8> {
    let byte = |value: f32| (255.0 * value).round() as u8;
    floats(sandbox, options).into_iter().map(byte).collect()
}

pub fn sine(pitch: f64, amplitude: f64, rate: u32, seconds: f64) -> Vec<i16> {
    let rate = f64::from(rate);
    let sample = |index| amplitude * (TAU * pitch * f64::from(index) / rate).sin();
    let all = 0..(seconds * rate) as u32;
    all.map(|index| (32_767.0 * sample(index)).round() as i16)
        .collect()
}

/// With one channel.
pub fn wav(rate: u32, samples: &[i16]) -> Vec<u8> {
    let bytes = 2 * samples.len() as u32;
    let words = |words: &[u32]| Vec::from_iter(words.iter().flat_map(|word| word.to_le_bytes()));
    let format = words(&[16, 1 | 1 << 16, rate, 2 * rate, 2 | 16 << 16]);
    [
        b"RIFF".to_vec(),
        words(&[36 + bytes]),
        b"WAVEfmt ".to_vec(),
        format,
        b"data".to_vec(),
        words(&[bytes]),
        samples.iter().flat_map(|it| it.to_le_bytes()).collect(),
    ]
    .concat()
}

#[track_caller]
pub fn ffmpeg(sandbox: &Sandbox, arguments: &str) {
    Outcome::of(&mut sandbox.shell(&format!("ffmpeg -v error -y {arguments}"))).succeeded();
}

/// At 30 frames a second. The upper half of each frame has its number, as eight bars.
#[track_caller]
pub fn clip(sandbox: &Sandbox, frames: u8, options: &str, name: &str) {
    let [width, height] = CLIP_SIZE;
    let mut bytes = Vec::new();
    for frame in 0..frames {
        let bars = (0..width).flat_map(|x| [255 * (frame >> (x / 8) & 1); 3]);
        bytes.extend(Vec::from_iter(bars).repeat(height as usize / 2));
        bytes.extend(CLIP_COLOR.repeat((width * height / 2) as usize));
    }
    sandbox.write("frames.rgb", bytes);
    let input = format!("-f rawvideo -pix_fmt rgb24 -s {width}x{height} -r 30 -i frames.rgb");
    ffmpeg(sandbox, &format!("{input} {options} {name}"));
}

/// That of the frame of a clip which fills `picture`.
pub fn number(picture: &Picture) -> u8 {
    let [width, height] = picture.size();
    let is_set = |bit: &u32| picture.at((2 * bit + 1) * width / 16, height / 4)[1] > 128;
    (0..8).filter(is_set).map(|bit| 1 << bit).sum()
}
