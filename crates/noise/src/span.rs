//! The last step: blending along y, and summing the octaves.

use std::iter::zip;

use fearless_simd::prelude::*;

use super::axis::Coordinate;
use super::block::Block;
use super::octave::{Edge, MID_LEVEL};

/// One octave across one cell along y: `a + b·t + fade(t)·(c + d·t)` at the fraction `t`.
///
/// A sum of straight lines is a straight line, so `a` and `b` also carry the straight parts of all
/// coarser octaves. That leaves two multiply-adds an octave for each voxel.
#[derive(Clone, Copy)]
pub struct Span<S: Simd> {
    pub a: S::f32s,
    pub b: S::f32s,
    pub c: S::f32s,
    pub d: S::f32s,
    /// Kept to be the near edge of the next cell.
    pub far: Edge<S>,
}

impl<S: Simd> Span<S> {
    /// Zero noise: the parent of the coarsest octave.
    #[inline(always)]
    pub fn flat(simd: S) -> Self {
        let zero = S::f32s::splat(simd, 0.0);
        Self {
            a: S::f32s::splat(simd, MID_LEVEL),
            b: zero,
            c: zero,
            d: zero,
            far: Edge {
                value: zero,
                slope: zero,
            },
        }
    }

    /// The span between two edges, over the half of `parent` that begins at `start_in_parent`.
    #[inline(always)]
    pub fn between(near: Edge<S>, far: Edge<S>, parent: &Self, start_in_parent: f32) -> Self {
        Self {
            a: near.value + parent.b.mul_add(start_in_parent, parent.a),
            b: parent.b.mul_add(0.5, near.slope),
            c: far.value - far.slope - near.value,
            d: far.slope - near.slope,
            far,
        }
    }
}

/// One octave's `t`, `fade(t)` and `fade(t) * t` on one row.
pub struct Weights {
    pub t: f32,
    pub fade: f32,
    pub fade_t: f32,
}

impl Weights {
    #[inline(always)]
    pub fn at(y: Coordinate) -> Self {
        Self {
            t: y.fraction() as f32,
            fade: y.fade() as f32,
            fade_t: (y.fade() * y.fraction()) as f32,
        }
    }
}

/// The sum of all octaves in one block, on the `ROWS` rows of a run. `spans` has an octave's at
/// every `octave_stride`.
///
/// The sums stay in registers, and each coefficient is loaded once for all rows: loads, not
/// arithmetic, would otherwise set the pace.
#[inline(always)]
pub fn sum<S: Simd, const V: usize, const ROWS: usize>(
    simd: S,
    spans: &[[Span<S>; V]],
    octave_stride: usize,
    weights: &[[Weights; ROWS]],
) -> [Block<S, V>; ROWS] {
    let mut sums = [Block::zero(simd); ROWS];
    for (v, finest) in spans[0].iter().enumerate() {
        for (sum, row) in zip(&mut sums, &weights[0]) {
            sum.0[v] = finest.b.mul_add(row.t, finest.a);
        }
    }
    for (octave, rows) in weights.iter().enumerate() {
        let spans = &spans[octave * octave_stride];
        for (v, span) in spans.iter().enumerate() {
            for (sum, row) in zip(&mut sums, rows) {
                sum.0[v] = span.c.mul_add(row.fade, sum.0[v]);
            }
        }
        for (v, span) in spans.iter().enumerate() {
            for (sum, row) in zip(&mut sums, rows) {
                sum.0[v] = span.d.mul_add(row.fade_t, sum.0[v]);
            }
        }
    }
    sums
}
