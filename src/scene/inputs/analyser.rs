//! The spectrum and the waveform of a sound, as a function of the time alone.
//!
//! The tools that these images come from smooth over the frames that they happen to draw. Here
//! that history is taken at fixed steps, so any frame can be drawn first.

use std::f32::consts::TAU;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use rayon::prelude::*;
use realfft::num_complex::Complex32;
use realfft::{RealFftPlanner, RealToComplex};

use super::sound::Sound;
use crate::scene::assets::Asset;
use crate::scene::manifest::Spectrum;
use crate::texels::{Format, ImageDesc, TexelFormat};

/// The bins are those of this many samples at this rate. At another, the window is as long in seconds.
const WINDOW: usize = 2048;
const RATE: f64 = 44_100.0;
const BINS: usize = WINDOW / 2;

const STEPS_A_SECOND: f64 = 60.0;
/// How many steps are kept. After so many, the slowest smoothing has forgotten all but a millionth.
const HISTORY: i64 = 128;

// The defaults of Web Audio's AnalyserNode, and how much of it Shadertoy shows.
const WEB_SMOOTHING: f32 = 0.8;
const WEB_DECIBELS: [f32; 2] = [-100.0, -30.0];
const WEB_WIDTH: usize = 512;

// Bonzomatic's.
const GAIN: f32 = 4.0;
const SMOOTHING: f32 = 0.9;
const SMOOTHING_OF_INTEGRAL: f32 = 0.6;
const INTEGRAL_WRAP: f64 = 1024.0;

type Bins = [f32; BINS];

/// What an image shows of a sound.
#[derive(Clone, Debug)]
pub struct Audio {
    /// `None` is silence.
    pub sound: Option<Arc<Asset<Sound>>>,
    /// `None` is Web Audio's spectrum above the waveform.
    pub spectrum: Option<Spectrum>,
    /// For [`Spectrum::Integrated`].
    pub totals: Option<Arc<Totals>>,
}

/// The sums of the amplitudes before every `HISTORY`th step of a sound, and last the sum of all.
#[derive(Debug)]
pub struct Totals(Vec<[f64; BINS]>);

pub struct Analyser {
    pub texels: Vec<u8>,
    audio: Audio,
    history: Option<Box<History>>,
}

/// The amplitudes of recent steps.
struct History {
    transform: Transform,
    /// Each with the position that its window ends at.
    steps: Vec<(Option<i64>, Bins)>,
}

struct Transform {
    sound: Arc<Asset<Sound>>,
    fft: Arc<dyn RealToComplex<f32>>,
    /// The window function, with the scale of the result.
    weights: Vec<f32>,
    samples: Vec<f32>,
    bins: Vec<Complex32>,
    scratch: Vec<Complex32>,
}

impl Audio {
    /// Of its image.
    pub fn desc(&self) -> ImageDesc {
        match self.spectrum {
            None => ImageDesc::flat([WEB_WIDTH as u32, 2], Format::Linear(TexelFormat::R8)),
            Some(_) => ImageDesc::flat([BINS as u32, 1], Format::Linear(TexelFormat::R32f)),
        }
    }
}

impl Hash for Audio {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.sound.as_ref().map(|sound| sound.hash), self.spectrum).hash(state);
    }
}

impl Totals {
    pub fn of(sound: &Arc<Asset<Sound>>) -> Self {
        let steps = steps_in(&sound.contents);
        let starts = Vec::from_iter((0..steps).step_by(HISTORY as usize));
        let sum_from = |transform: &mut Transform, start: i64| {
            let mut sum = [0.0; BINS];
            for step in start..steps.min(start + HISTORY) {
                let position = position_in_loop(&sound.contents, step);
                add(&mut sum, &transform.amplitudes(position), 1.0);
            }
            sum
        };
        let transform = || Transform::new(sound, Some(Spectrum::Integrated));
        let mut totals = vec![[0.0; BINS]];
        totals.par_extend(starts.into_par_iter().map_init(transform, sum_from));
        for index in 1..totals.len() {
            let before = totals[index - 1];
            add(&mut totals[index], &before, 1.0);
        }
        Self(totals)
    }
}

impl Analyser {
    pub fn new(audio: &Audio) -> Self {
        let mut texels = vec![0; audio.desc().byte_len()];
        if audio.spectrum.is_none() {
            texels[WEB_WIDTH..].fill(waveform_byte(0.0));
        }
        let history = |sound| History {
            transform: Transform::new(sound, audio.spectrum),
            steps: vec![(None, [0.0; BINS]); HISTORY as usize],
        };
        Self {
            texels,
            audio: audio.clone(),
            history: audio.sound.as_ref().map(history).map(Box::new),
        }
    }

    pub fn move_to(&mut self, time: f64) {
        let Some(history) = &mut self.history else {
            return;
        };
        let bins = match (self.audio.spectrum, &self.audio.totals) {
            (None, _) => return draw_as_web_audio(history, time, &mut self.texels),
            (Some(Spectrum::Integrated), Some(totals)) => history.integrated(time, totals),
            (Some(Spectrum::Smoothed), _) => history.smoothed(time, SMOOTHING),
            (Some(_), _) => history.transform.amplitudes_at(time),
        };
        self.texels.copy_from_slice(bytemuck::cast_slice(&bins));
    }
}

/// The starts of `getByteFrequencyData` and `getByteTimeDomainData`, as the W3C defines them.
fn draw_as_web_audio(history: &mut History, time: f64, texels: &mut [u8]) {
    let (spectrum, waveform) = texels.split_at_mut(WEB_WIDTH);
    let [quiet, loud] = WEB_DECIBELS;
    for (texel, amplitude) in spectrum
        .iter_mut()
        .zip(history.smoothed(time, WEB_SMOOTHING))
    {
        *texel = (255.0 * (20.0 * amplitude.log10() - quiet) / (loud - quiet)) as u8;
    }
    let sound = &history.transform.sound.contents;
    for (index, texel) in waveform.iter_mut().enumerate() {
        let ago = (WINDOW - index) as f64 / RATE;
        *texel = waveform_byte(mono(sound, sound.position(time - ago)));
    }
}

impl History {
    fn smoothed(&mut self, time: f64, smoothing: f32) -> Bins {
        let mut sum = [0.0; BINS];
        let mut weight = 1.0 - f64::from(smoothing);
        add(&mut sum, &self.transform.amplitudes_at(time), weight);
        let now = step_at(time);
        for step in (now - HISTORY..now).rev() {
            weight *= f64::from(smoothing);
            let sound = &self.transform.sound.contents;
            let position = sound.position(step as f64 / STEPS_A_SECOND);
            add(&mut sum, self.amplitudes(step, position), weight);
        }
        sum.map(|amplitude| amplitude as f32)
    }

    /// Each step adds its smoothed amplitudes. That is the sum of the plain ones, less the part of
    /// the latest that the smoothing still holds back.
    fn integrated(&mut self, time: f64, totals: &Totals) -> Bins {
        let asset = self.transform.sound.clone();
        let sound = &asset.contents;
        let position = sound.position(time).max(0);
        let loops = position / sound.length();
        let seconds = (position % sound.length()) as f64 / f64::from(sound.rate);
        let steps = steps_in(sound);
        let in_loop = step_at(seconds).min(steps - 1);

        let mut sum = totals.0[(in_loop / HISTORY) as usize];
        add(&mut sum, &totals.0[totals.0.len() - 1], loops as f64);
        let now = loops * steps + in_loop;
        for age in 0..HISTORY.min(now + 1) {
            let is_in_totals = age > in_loop % HISTORY;
            let held_back = SMOOTHING_OF_INTEGRAL.powi(age as i32 + 1);
            let weight = f64::from(!is_in_totals) - f64::from(held_back);
            let step = now - age;
            let position = position_in_loop(sound, step % steps);
            add(&mut sum, self.amplitudes(step, position), weight);
        }
        sum.map(|total| (total.max(0.0) % INTEGRAL_WRAP) as f32)
    }

    fn amplitudes(&mut self, step: i64, position: i64) -> &Bins {
        let (kept, amplitudes) = &mut self.steps[step.rem_euclid(HISTORY) as usize];
        if kept.replace(position) != Some(position) {
            *amplitudes = self.transform.amplitudes(position);
        }
        amplitudes
    }
}

impl Transform {
    fn new(sound: &Arc<Asset<Sound>>, spectrum: Option<Spectrum>) -> Self {
        let length = (WINDOW as f64 * f64::from(sound.contents.rate) / RATE).round() as usize;
        let fft = RealFftPlanner::new().plan_fft_forward(length);
        let weight = |index: usize| match spectrum {
            None => blackman(index as f32 / length as f32) / length as f32,
            Some(_) => GAIN / length as f32,
        };
        Self {
            sound: sound.clone(),
            weights: (0..length).map(weight).collect(),
            samples: fft.make_input_vec(),
            bins: fft.make_output_vec(),
            scratch: fft.make_scratch_vec(),
            fft,
        }
    }

    fn amplitudes_at(&mut self, time: f64) -> Bins {
        self.amplitudes(self.sound.contents.position(time))
    }

    /// Of the window that ends just before `position`.
    fn amplitudes(&mut self, position: i64) -> Bins {
        let start = position - self.samples.len() as i64;
        for (index, sample) in self.samples.iter_mut().enumerate() {
            *sample = self.weights[index] * mono(&self.sound.contents, start + index as i64);
        }
        self.fft
            .process_with_scratch(&mut self.samples, &mut self.bins, &mut self.scratch)
            .expect("the FFT made these buffers");
        // At a low rate, there is nothing in the high bins.
        std::array::from_fn(|bin| self.bins.get(bin).map_or(0.0, |it| it.norm_sqr().sqrt()))
    }
}

fn blackman(phase: f32) -> f32 {
    0.42 - 0.5 * (TAU * phase).cos() + 0.08 * (2.0 * TAU * phase).cos()
}

fn mono(sound: &Sound, position: i64) -> f32 {
    let [left, right] = sound.sample(position).map(f32::from);
    (left + right) / 65_536.0
}

fn waveform_byte(sample: f32) -> u8 {
    (128.0 * (1.0 + sample)) as u8
}

/// A time that rounding has put just before a step is on it.
fn step_at(time: f64) -> i64 {
    const FARTHEST: f64 = (1u64 << 53) as f64;
    (time * STEPS_A_SECOND + 1e-3)
        .floor()
        .clamp(-FARTHEST, FARTHEST) as i64
}

fn steps_in(sound: &Sound) -> i64 {
    (sound.length() as f64 * STEPS_A_SECOND / f64::from(sound.rate)).ceil() as i64
}

/// Every loop must add the same, so a window reaches back into the loop before.
fn position_in_loop(sound: &Sound, step: i64) -> i64 {
    sound.length() + sound.position(step as f64 / STEPS_A_SECOND)
}

fn add<T: Copy + Into<f64>>(sum: &mut [f64; BINS], more: &[T; BINS], weight: f64) {
    for (total, &amplitude) in sum.iter_mut().zip(more) {
        *total += weight * amplitude.into();
    }
}
