//! How far two pictures differ.

use serde::Serialize;

/// The difference between two pictures' colours. Alpha is ignored.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct PictureDifference {
    /// The mean over every channel of every pixel, in levels out of 255.
    pub mean_levels: f64,
    /// The largest in any channel.
    pub max_levels: u8,
    /// The share of pixels that differ at all, from 0 to 1.
    pub differing_share: f64,
}

impl PictureDifference {
    /// Compares two 8-bit RGBA pictures.
    ///
    /// # Panics
    /// If their sizes differ.
    pub fn between(rgba: &[u8], other: &[u8]) -> Self {
        assert_eq!(rgba.len(), other.len(), "the pictures differ in size");
        let (pixels, others) = (rgba.as_chunks::<4>().0, other.as_chunks::<4>().0);
        let (mut total, mut max_levels, mut differing) = (0, 0, 0_u64);
        for (pixel, other) in pixels.iter().zip(others) {
            let levels = [0, 1, 2].map(|channel| pixel[channel].abs_diff(other[channel]));
            total += levels.into_iter().map(u64::from).sum::<u64>();
            max_levels = levels.into_iter().fold(max_levels, u8::max);
            differing += u64::from(levels != [0; 3]);
        }
        let count = pixels.len().max(1) as f64;
        Self {
            mean_levels: total as f64 / (3.0 * count),
            max_levels,
            differing_share: differing as f64 / count,
        }
    }

    /// Whether every pixel has the same colour in both.
    pub fn is_identical(&self) -> bool {
        self.max_levels == 0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_count_and_alpha_does_not() {
        let picture = [10, 20, 30, 255, 0, 0, 0, 255];
        let other = [19, 17, 30, 255, 0, 0, 0, 0];
        let expected = PictureDifference {
            mean_levels: 2.0,
            max_levels: 9,
            differing_share: 0.5,
        };
        assert_eq!(PictureDifference::between(&picture, &other), expected);
        assert!(PictureDifference::between(&picture, &picture).is_identical());
    }
}
