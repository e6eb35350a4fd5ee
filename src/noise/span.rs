//! The last step: blending along y, and summing the octaves.

use fearless_simd::prelude::*;

use super::band::{Band, Weights};
use super::block::Block;
use super::octave::{Edge, MID_LEVEL};

/// One octave across one cell along y: `a + b·t + fade(t)·(c + d·t)` at the fraction `t`.
///
/// A sum of straight lines is a straight line, so `a` and `b` also carry the straight parts of all
/// coarser octaves. That leaves two multiply-adds an octave for each voxel.
#[derive(Clone, Copy)]
pub struct Span<S: Simd, const V: usize> {
    a: Block<S, V>,
    b: Block<S, V>,
    c: Block<S, V>,
    d: Block<S, V>,
    /// Kept to be the near edge of the next cell.
    pub far: Edge<S, V>,
}

impl<S: Simd, const V: usize> Span<S, V> {
    /// Zero noise: the parent of the coarsest octave.
    #[inline(always)]
    pub fn flat(simd: S) -> Self {
        let zero = Block::splat(simd, 0.0);
        Self {
            a: Block::splat(simd, MID_LEVEL),
            b: zero,
            c: zero,
            d: zero,
            far: Edge::zero(simd),
        }
    }

    /// The span between two edges, over the half of `parent` that begins at `start_in_parent`.
    #[inline(always)]
    pub fn between(
        simd: S,
        near: Edge<S, V>,
        far: Edge<S, V>,
        parent: &Self,
        start_in_parent: f32,
    ) -> Self {
        Self {
            a: near.value
                + parent
                    .b
                    .mul_add(Block::splat(simd, start_in_parent), parent.a),
            b: parent.b.mul_add(Block::splat(simd, 0.5), near.slope),
            c: far.value - far.slope - near.value,
            d: far.slope - near.slope,
            far,
        }
    }

    /// The sum of all octaves on the `ROWS` rows of a run. `spans` begins with the finest octave.
    ///
    /// The sums stay in registers, and each coefficient is loaded once for all rows: loads, not
    /// arithmetic, would otherwise set the pace.
    #[inline(always)]
    pub fn sum<const ROWS: usize>(
        simd: S,
        spans: &[Self],
        band: &Band,
        first_row: usize,
    ) -> [Block<S, V>; ROWS] {
        let mut sums = [spans[0].a; ROWS];
        let mut at = first_row;
        add_weighted(
            simd,
            &mut sums,
            spans[0].b,
            &band.weights[at..][..ROWS],
            |weights| weights.t,
        );
        for span in spans {
            let rows = &band.weights[at..][..ROWS];
            add_weighted(simd, &mut sums, span.c, rows, |weights| weights.fade);
            add_weighted(simd, &mut sums, span.d, rows, |weights| weights.fade_t);
            at += band.height;
        }
        sums
    }
}

#[inline(always)]
fn add_weighted<S: Simd, const V: usize>(
    simd: S,
    sums: &mut [Block<S, V>],
    term: Block<S, V>,
    rows: &[Weights],
    weight: impl Fn(&Weights) -> f32,
) {
    for (sum, weights) in sums.iter_mut().zip(rows) {
        *sum = term.mul_add(Block::splat(simd, weight(weights)), *sum);
    }
}
