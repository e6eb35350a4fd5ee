//! The last step: blending along y, and summing the octaves.

use fearless_simd::prelude::*;

use super::band::Fades;
use super::block::Block;
use super::octave::{Edge, MID_LEVEL};

/// One octave across one cell along y: `a + b·t + fade(t)·(c + d·t)` at the fraction `t`.
///
/// A sum of straight lines is a straight line, so `a` and `b` also carry the straight parts of all
/// coarser octaves. That leaves two multiply-adds an octave for each voxel.
#[derive(Clone, Copy)]
pub struct Span<S: Simd> {
    a: Block<S>,
    b: Block<S>,
    c: Block<S>,
    d: Block<S>,
    /// Kept to be the near edge of the next cell.
    pub far: Edge<S>,
}

impl<S: Simd> Span<S> {
    /// Zero noise: the parent of the coarsest octave.
    #[inline(always)]
    pub fn flat(simd: S) -> Self {
        let zero = Block::splat(simd, 0.0);
        Self {
            a: Block::splat(simd, MID_LEVEL),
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
    pub fn between(
        simd: S,
        near: Edge<S>,
        far: Edge<S>,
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

    /// The sum of all octaves, given from the finest on, at the finest one's fraction `t`.
    #[inline(always)]
    pub fn sum(simd: S, spans: &[Self], t: f32, fades: &[Fades]) -> Block<S> {
        let mut sum = spans[0].b.mul_add(Block::splat(simd, t), spans[0].a);
        for (span, fades) in spans.iter().zip(fades) {
            sum = span.c.mul_add(Block::splat(simd, fades.fade), sum);
            sum = span.d.mul_add(Block::splat(simd, fades.fade_t), sum);
        }
        sum
    }
}
