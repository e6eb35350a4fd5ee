//! Whether a format of whole numbers can hold an image's values.

use std::fmt;

use anyhow::{Result, ensure};

use crate::output::FileKind;
use crate::texels::Texels;

/// What an image's values are like.
pub struct Range {
    low: f32,
    high: f32,
    /// Those two exactly, if they are whole numbers.
    whole: Option<(i64, i64)>,
    not_finite: usize,
}

impl Range {
    pub fn of(texels: &Texels) -> Self {
        let [low, high] = texels.range();
        Self {
            low,
            high,
            whole: texels
                .whole_numbers()
                .min()
                .zip(texels.whole_numbers().max()),
            not_finite: texels.count_not_finite(),
        }
    }

    /// A height map that is cut flat looks like a valid one, so only rounding, by less than one of
    /// `steps`, may take a value into 0..1.
    pub fn check_fits(&self, kind: FileKind, steps: u16) -> Result<()> {
        let step = 1.0 / f32::from(steps);
        ensure!(
            self.not_finite == 0 && self.low > -step && self.high < 1.0 + step,
            "the image has {self}, and a .{} holds only 0 to 1: write an .exr, or change them in the shader",
            kind.extension()
        );
        Ok(())
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self {
            low,
            high,
            whole,
            not_finite,
        } = self;
        if let Some((low, high)) = whole {
            write!(f, "values from {low} to {high}")?;
        } else if low <= high {
            write!(f, "values from {low} to {high}")?;
        } else {
            write!(f, "no finite values")?;
        }
        write!(f, ", {not_finite} NaN or infinite")
    }
}
