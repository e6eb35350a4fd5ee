//! A shortcut for the last step, where many rows lie in one cell.
//!
//! Along y, the sum of any number of octaves is there one polynomial of degree six. Two rows at the
//! same distance from the middle share its even and odd parts, so they take seven multiply-adds
//! between them.

use std::array::from_fn;
use std::iter::zip;
use std::ops::Range;

use fearless_simd::prelude::*;

use super::axis::{Coordinate, FADE, FREQUENCIES};
use super::block::Block;
use super::span::Span;

const TERMS: usize = 7;
/// No curve crosses a multiple of this many rows. That bounds the search for the ends of a cell,
/// and keeps the output nearly in order.
pub const MAX_ROWS: usize = 128;
/// Smaller coefficients show in no byte, and would lead to slow subnormal numbers.
const NEGLIGIBLE: f64 = 1e-20;

/// The rows of the curve through row `y`, if there are enough of them to repay making it.
///
/// They affect rounding, so they depend on the volume's `height` and not on the job.
#[inline(always)]
pub fn rows_around(y: usize, height: usize, scale: f64, octaves: usize) -> Option<Range<usize>> {
    // In multiply-adds: a row takes 3.5 on a curve, and 1 + 2 an octave from the spans. Making a
    // curve takes 13 an octave, but was measured to last as long as twice that.
    let saved_per_row = 2.0 * octaves as f64 - 2.5;
    let cost = 26.0 * octaves as f64 + 20.0;
    if saved_per_row < cost * scale.abs() {
        return None;
    }
    let cell = Coordinate::of_voxel(y, scale).cell;
    let is_in_cell = |&y: &usize| Coordinate::of_voxel(y, scale).cell == cell;
    let top = y - y % MAX_ROWS;
    let bottom = height.min(top + MAX_ROWS);
    let above = (top..y).rev().take_while(is_in_cell).count();
    let rows = y - above..y + (y..bottom).take_while(is_in_cell).count();
    (rows.len() as f64 * saved_per_row >= cost).then_some(rows)
}

/// One octave's `t`, `fade(t)` and `fade(t) * t`, in powers of the distance from a curve's middle.
pub struct Expansion {
    t: [f32; 2],
    fade: [f32; TERMS - 1],
    fade_t: [f32; TERMS],
}

impl Expansion {
    #[inline(always)]
    pub fn new(rows: &Range<usize>, scale: f64, octave: usize) -> Self {
        let step = scale * FREQUENCIES[octave];
        let first = Coordinate::of_voxel(rows.start, scale).in_octave(octave);
        let middle = first.fraction() + step * (rows.len() - 1) as f64 / 2.0;
        let times_t_plus = |polynomial: [f64; TERMS], constant: f64| {
            from_fn(|power| match power {
                0 => polynomial[0] * middle + constant,
                _ => polynomial[power] * middle + polynomial[power - 1] * step,
            })
        };
        let fade = FADE.into_iter().fold([0.0; TERMS], times_t_plus);
        Self {
            t: narrow(&[middle, step]),
            fade: narrow(&fade),
            fade_t: narrow(&times_t_plus(fade, 0.0)),
        }
    }
}

#[inline(always)]
fn narrow<const N: usize>(coefficients: &[f64]) -> [f32; N] {
    from_fn(|power| match coefficients[power] {
        small if small.abs() < NEGLIGIBLE => 0.0,
        coefficient => coefficient as f32,
    })
}

/// The sum of all octaves in one block, in powers of the distance from the middle row.
pub struct Curve<S: Simd, const V: usize>([[S::f32s; TERMS]; V]);

impl<S: Simd, const V: usize> Curve<S, V> {
    /// The sum of `spans`, which has an octave's at every `octave_stride`.
    #[inline(always)]
    pub fn new(
        simd: S,
        spans: &[[Span<S>; V]],
        octave_stride: usize,
        expansions: &[Expansion],
    ) -> Self {
        let mut curve = Self([[S::f32s::splat(simd, 0.0); TERMS]; V]);
        for (v, finest) in spans[0].iter().enumerate() {
            let mut terms = [S::f32s::splat(simd, 0.0); TERMS];
            let [middle, step] = expansions[0].t;
            terms[0] = finest.b.mul_add(middle, finest.a);
            terms[1] = finest.b * step;
            for (octave, expansion) in expansions.iter().enumerate() {
                let span = &spans[octave * octave_stride][v];
                for (term, weight) in zip(&mut terms, expansion.fade) {
                    *term = span.c.mul_add(weight, *term);
                }
                for (term, weight) in zip(&mut terms, expansion.fade_t) {
                    *term = span.d.mul_add(weight, *term);
                }
            }
            curve.0[v] = terms;
        }
        curve
    }

    /// The rows at `distance` before and after the middle.
    #[inline(always)]
    pub fn rows_at(&self, distance: S::f32s) -> [Block<S, V>; 2] {
        let square = distance * distance;
        let [mut before, mut after] = [Block::zero(distance.token()); 2];
        for (v, terms) in self.0.iter().enumerate() {
            let even = terms[6].mul_add(square, terms[4]);
            let even = even.mul_add(square, terms[2]).mul_add(square, terms[0]);
            let odd = terms[5].mul_add(square, terms[3]).mul_add(square, terms[1]);
            before.0[v] = odd.mul_add(-distance, even);
            after.0[v] = odd.mul_add(distance, even);
        }
        [before, after]
    }
}
