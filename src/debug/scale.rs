//! The scale under a heat map.

use super::colors::heat_color;
use crate::render::Map;

/// Each has five rows of three dots, as octal digits from the top.
const GLYPHS: [(char, u16); 12] = [
    ('0', 0o75557),
    ('1', 0o26227),
    ('2', 0o71747),
    ('3', 0o71717),
    ('4', 0o55711),
    ('5', 0o74717),
    ('6', 0o74757),
    ('7', 0o71122),
    ('8', 0o75757),
    ('9', 0o75717),
    ('k', 0o45655),
    ('M', 0o57755),
];

/// In dots.
const BAR_HEIGHT: u32 = 5;
const TEXT_TOP: u32 = BAR_HEIGHT + 2;
const HEIGHT: u32 = TEXT_TOP + 5 + 2;
/// A glyph with the space after it.
const ADVANCE: u32 = 4;

const PAPER: [u8; 4] = [32, 32, 32, 255];
const INK: [u8; 4] = [255; 4];

/// `picture`, with a bar below it that runs from 0 to `most`.
pub fn with_scale(mut picture: Map<[u8; 4]>, most: f32) -> Map<[u8; 4]> {
    let [width, top] = picture.size;
    let dot = (width / 320).clamp(1, 8);
    let columns = width / dot;
    let steps = if columns >= 160 { 4 } else { 1 };
    let labels = Vec::from_iter((0..=steps).map(|step| {
        let text = abbreviated(most * step as f32 / steps as f32);
        let room = columns.saturating_sub(text.len() as u32 * ADVANCE + 1);
        (1 + room * step / steps, text)
    }));
    for y in (0..HEIGHT * dot).map(|y| y / dot) {
        picture.cells.extend((0..width).map(|x| {
            let is_ink =
                |(left, text): &(u32, String)| has_dot(text, (x / dot).checked_sub(*left), y);
            match y {
                1..=BAR_HEIGHT => heat_color(x as f32 / (width - 1).max(1) as f32),
                _ if labels.iter().any(is_ink) => INK,
                _ => PAPER,
            }
        }));
    }
    picture.size[1] = top + HEIGHT * dot;
    picture
}

fn has_dot(text: &str, x: Option<u32>, y: u32) -> bool {
    let Some((x, row @ 0..5)) = x.zip(y.checked_sub(TEXT_TOP)) else {
        return false;
    };
    let character = text.chars().nth((x / ADVANCE) as usize);
    let glyph = GLYPHS.iter().find(|glyph| Some(glyph.0) == character);
    x % ADVANCE < 3 && glyph.is_some_and(|glyph| glyph.1 >> (14 - 3 * row - x % ADVANCE) & 1 == 1)
}

fn abbreviated(number: f32) -> String {
    match number {
        ..1e5 => format!("{number:.0}"),
        ..1e8 => format!("{:.0}k", number / 1e3),
        _ => format!("{:.0}M", number / 1e6),
    }
}
