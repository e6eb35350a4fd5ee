//! The unit of SIMD work: as many neighbours along x as fill one register once they are bytes.
//!
//! Everything that touches a vector is `#[inline(always)]`, closures too. Only code inlined into
//! `dispatch!` is compiled for the chosen instruction set.

use std::ops::{Add, Mul, Sub};

use fearless_simd::prelude::*;

/// An f32 is four bytes, so four vectors of floats pack into one of bytes.
pub const VECTORS: usize = 4;

/// One f32 for each of [`Block::LEN`] voxels.
#[derive(Clone, Copy)]
pub struct Block<S: Simd>([S::f32s; VECTORS]);

impl<S: Simd> Block<S> {
    pub const LEN: usize = S::u8s::LEN;

    #[inline(always)]
    pub fn from_fn(vector: impl Fn(usize) -> S::f32s) -> Self {
        Self([vector(0), vector(1), vector(2), vector(3)])
    }

    #[inline(always)]
    pub fn splat(simd: S, value: f32) -> Self {
        Self([S::f32s::splat(simd, value); VECTORS])
    }

    #[inline(always)]
    pub fn set(&mut self, voxel: usize, value: f32) {
        self.0[voxel / S::f32s::LEN][voxel % S::f32s::LEN] = value;
    }

    /// `self * factor + addend`, fused where the processor can.
    #[inline(always)]
    pub fn mul_add(self, factor: Self, addend: Self) -> Self {
        Self::from_fn(
            #[inline(always)]
            |v| self.0[v].mul_add(factor.0[v], addend.0[v]),
        )
    }

    /// Rounds down and clamps to 0..=255.
    #[inline(always)]
    pub fn to_bytes(self) -> S::u8s {
        let [a, b, c, d] = self.0;
        let low = a.to_int::<S::i32s>().saturating_narrow(b.to_int());
        let high = c.to_int::<S::i32s>().saturating_narrow(d.to_int());
        // Narrowing clamps to −128..=127, so go to that range and back.
        let signed = (low - 128).saturating_narrow(high - 128);
        signed.bitcast::<S::u8s>() ^ 128
    }
}

macro_rules! lane_wise {
    ($operator:ident, $method:ident) => {
        impl<S: Simd> $operator for Block<S> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, other: Self) -> Self {
                Self::from_fn(
                    #[inline(always)]
                    |v| self.0[v].$method(other.0[v]),
                )
            }
        }
    };
}

lane_wise!(Add, add);
lane_wise!(Sub, sub);
lane_wise!(Mul, mul);
