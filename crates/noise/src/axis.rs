//! Where a voxel falls in the lattice, along one axis.

use std::ops::Range;

use super::volume::Volume;

/// 1 / 2ⁱ for octave i.
pub const FREQUENCIES: [f64; Volume::MAX_OCTAVES as usize] = {
    let mut frequencies = [1.0; _];
    let mut octave = 1;
    while octave < frequencies.len() {
        frequencies[octave] = frequencies[octave - 1] / 2.0;
        octave += 1;
    }
    frequencies
};

/// The coefficients of 6t⁵ − 15t⁴ + 10t³, from the highest power down.
pub const FADE: [f64; 6] = [6.0, -15.0, 10.0, 0.0, 0.0, 0.0];

/// A position along one axis, in cells of one octave.
///
/// It stays in f64 until the cell is known, since f32 would lose the fraction far from the origin.
#[derive(Clone, Copy)]
pub struct Coordinate {
    pub cell: i64,
    position: f64,
}

impl Coordinate {
    /// The position of a voxel in the finest octave.
    #[inline(always)]
    pub fn of_voxel(index: usize, scale: f64) -> Self {
        let position = index as f64 * scale;
        // Adding 1.5 · 2⁵² leaves a whole number in the low bits. Unlike `as`, this vectorises.
        const SHIFTER: f64 = (3_u64 << 51) as f64;
        let cell = (position.floor() + SHIFTER).to_bits() as i64 - SHIFTER.to_bits() as i64;
        Self { cell, position }
    }

    /// The same place in a coarser octave. Cells nest exactly: each covers two of the octave before.
    #[inline(always)]
    pub fn in_octave(self, octave: usize) -> Self {
        Self {
            cell: self.cell >> octave,
            position: self.position * FREQUENCIES[octave],
        }
    }

    /// The distance from the cell's near side, from 0 to 1.
    #[inline(always)]
    pub fn fraction(self) -> f64 {
        self.position - self.cell as f64
    }

    /// The share of the cell's far side in the blend.
    #[inline(always)]
    pub fn fade(self) -> f64 {
        let t = self.fraction();
        t * t * t * (t * (t * FADE[0] + FADE[1]) + FADE[2])
    }

    /// The weights of the cell's near and far sides, multiplied by `strength`.
    #[inline(always)]
    pub fn weights(self, strength: f64) -> [SideWeights<f32>; 2] {
        let t = self.fraction();
        let far = strength * self.fade();
        let near = strength - far;
        [
            SideWeights {
                value: near as f32,
                slope: (near * t) as f32,
            },
            SideWeights {
                value: far as f32,
                slope: (far * (t - 1.0)) as f32,
            },
        ]
    }
}

/// What one side of a cell adds to the blend, for each unit of its value and of its slope.
#[derive(Clone, Copy)]
pub struct SideWeights<T> {
    pub value: T,
    pub slope: T,
}

/// How many of the first `voxels` to take together: at most `longest`, and all in one cell.
#[inline(always)]
pub fn run_length(voxels: Range<usize>, scale: f64, longest: usize) -> usize {
    let cell = Coordinate::of_voxel(voxels.start, scale).cell;
    let most = voxels.len().min(longest + 2);
    let mut len = 1;
    while len < most && Coordinate::of_voxel(voxels.start + len, scale).cell == cell {
        len += 1;
    }
    // A run of one is slow, so leave two for the next.
    if len == longest + 1 {
        len.div_ceil(2)
    } else {
        len.min(longest)
    }
}
