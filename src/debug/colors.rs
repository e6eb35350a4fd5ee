//! Values and work in false colour, as sRGB.

use std::fmt;

use vkmarble_glsl::harmless;
use vkmarble_glsl::probe::Value;

use crate::plural::counted;
use crate::render::{Map, Watched};

pub const NAN_COLOR: [u8; 4] = [255, 0, 255, 255];
/// The chequers of where a line did not run. No number is shown in these colours.
const ABSENT: [[u8; 4]; 2] = [[16, 24, 48, 255], [24, 36, 64, 255]];
const CHEQUER_SIDE: u32 = 8;

/// From no work to the most. Each is lighter than the one before.
const HEAT: [[f32; 3]; 6] = [
    [0.0, 0.0, 0.0],
    [48.0, 18.0, 110.0],
    [150.0, 36.0, 110.0],
    [228.0, 88.0, 48.0],
    [250.0, 176.0, 32.0],
    [255.0, 255.0, 200.0],
];

/// A watched value with its range. It displays as a line that says how to read the picture.
pub struct Shown {
    pub watched: Watched,
    /// Of the finite numbers in the channels that are shown.
    range: Option<[f32; 2]>,
    not_finite: u64,
}

impl Shown {
    pub fn new(watched: Watched) -> Self {
        let values = watched.values.cells.iter().flatten();
        let numbers = values.clone().flat_map(|it| &it[..watched.channels.min(3)]);
        let ranges = numbers.filter(|it| it.is_finite()).map(|&it| [it, it]);
        Self {
            range: ranges.reduce(|a, b| [a[0].min(b[0]), a[1].max(b[1])]),
            not_finite: values.filter(|it| !is_finite(it)).count() as u64,
            watched,
        }
    }

    /// The lowest number is black and the highest white. A vector's are red, green and blue.
    pub fn colors(&self, size: [u32; 2]) -> Map<[u8; 4]> {
        let [low, high] = self
            .range
            .filter(|[low, high]| low < high)
            .unwrap_or([0.0, 1.0]);
        let (low, high, channels) = (f64::from(low), f64::from(high), self.watched.channels);
        let level = |number: f32| (255.0 * (f64::from(number) - low) / (high - low)).round() as u8;
        self.watched
            .values
            .stretched(size, |value, [x, y]| match value {
                None => ABSENT[((x / CHEQUER_SIDE + y / CHEQUER_SIDE) % 2) as usize],
                Some(value) if !is_finite(value) => NAN_COLOR,
                &Some([r, g, b, _]) => match channels {
                    1 => [level(r), level(r), level(r), u8::MAX],
                    2 => [level(r), level(g), 0, u8::MAX],
                    _ => [level(r), level(g), level(b), u8::MAX],
                },
            })
    }

    /// The numbers themselves. Alpha is 0 where the line did not run.
    pub fn floats(&self, size: [u32; 2]) -> Map<[f32; 4]> {
        self.watched
            .values
            .stretched(size, |value, _| match *value {
                None => [0.0; 4],
                Some([r, ..]) if self.watched.channels == 1 => [r, r, r, 1.0],
                Some([r, g, b, _]) => [r, g, b, 1.0],
            })
    }
}

impl fmt::Display for Shown {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}`", self.watched.name)?;
        if let Some(image) = &self.watched.image {
            write!(f, " in `{}`", harmless(image))?;
        }
        match self.range.map(|range| range.map(Value::Float)) {
            Some([low, high]) if low == high => write!(f, " is {low} everywhere")?,
            Some([low, high]) => write!(f, " runs from {low} (black) to {high} (white)")?,
            None if self.not_finite == 0 => write!(f, " has no value: no pixel reaches its line")?,
            None => write!(f, " is never finite")?,
        }
        if self.not_finite > 0 {
            let pixels = counted(self.not_finite, "pixel");
            write!(f, ", and is NaN or infinite in {pixels} (magenta)")?;
        }
        Ok(())
    }
}

fn is_finite(value: &[f32; 4]) -> bool {
    value.iter().all(|number| number.is_finite())
}

/// `heat` is from 0 to 1.
pub fn heat_color(heat: f32) -> [u8; 4] {
    let position = heat.clamp(0.0, 1.0) * (HEAT.len() - 1) as f32;
    let index = (position as usize).min(HEAT.len() - 2);
    let (from, to, share) = (HEAT[index], HEAT[index + 1], position - index as f32);
    let [r, g, b] = [0, 1, 2].map(|it| (from[it] + (to[it] - from[it]) * share).round() as u8);
    [r, g, b, u8::MAX]
}

/// Also gives the work of the lightest colour.
pub fn heat_colors(work: &Map<f32>) -> (Map<[u8; 4]>, f32) {
    let most = work.cells.iter().copied().fold(1.0, f32::max);
    (
        work.stretched(work.size, |work, _| heat_color(work / most)),
        most,
    )
}

/// To lay over the picture. A faint halo makes a lone pixel easy to see.
pub fn nan_marks(pixels: &Map<bool>) -> Map<[u8; 4]> {
    const HALO: usize = 2;
    let [width, height] = pixels.size.map(|side| side as usize);
    let [r, g, b, _] = NAN_COLOR;
    let mut marks = Map::<[u8; 4]>::new(pixels.size);
    for index in (0..pixels.cells.len()).filter(|&index| pixels.cells[index]) {
        let around = |at: usize, side: usize| at.saturating_sub(HALO)..side.min(at + HALO + 1);
        for row in around(index / width, height) {
            for near in around(index % width, width).map(|column| row * width + column) {
                marks.cells[near] = [r, g, b, if pixels.cells[near] { u8::MAX } else { 90 }];
            }
        }
    }
    marks
}
