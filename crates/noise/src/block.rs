//! The unit of SIMD work: a few vectors of voxels that are neighbours along x.
//!
//! Everything that touches a vector is `#[inline(always)]`, closures too. Only code inlined into
//! `dispatch!` is compiled for the chosen instruction set.

use fearless_simd::prelude::*;

use super::pack;

/// The voxels in the largest block of the widest instruction set.
pub const MAX_LEN: usize = 64;

/// One f32 for each of [`Block::LEN`] voxels, in `V` vectors.
#[derive(Clone, Copy)]
pub struct Block<S: Simd, const V: usize>(pub [S::f32s; V]);

impl<S: Simd, const V: usize> Block<S, V> {
    pub const LEN: usize = V * S::f32s::LEN;

    #[inline(always)]
    pub fn zero(simd: S) -> Self {
        Self([S::f32s::splat(simd, 0.0); V])
    }

    #[inline(always)]
    pub fn load(simd: S, values: &[f32; MAX_LEN]) -> Self {
        let mut block = Self::zero(simd);
        for (vector, values) in block.0.iter_mut().zip(values.chunks_exact(S::f32s::LEN)) {
            *vector = S::f32s::from_slice(simd, values);
        }
        block
    }

    /// Rounds down, clamps to 0..=255, and writes the block, or a row that is shorter.
    #[inline(always)]
    pub fn store(self, bytes: &mut [u8], row_len: usize) {
        let packed = self.to_bytes();
        // Only a block of one vector can be longer than a row.
        if V == 1 && row_len < Self::LEN {
            store_short::<S>(packed, &mut bytes[..row_len]);
        } else {
            bytes[..Self::LEN].copy_from_slice(&packed.as_slice()[..Self::LEN]);
        }
    }

    #[inline(always)]
    fn to_bytes(self) -> S::u8s {
        let vectors = [self.0[0], self.0[1 % V], self.0[2 % V], self.0[3 % V]];
        pack::to_bytes::<S, V>([
            vectors[0].to_int(),
            vectors[1].to_int(),
            vectors[2].to_int(),
            vectors[3].to_int(),
        ])
    }
}

/// Not inlined, or the compiler merges it with the usual store into one slow copy of any length.
#[inline(never)]
fn store_short<S: Simd>(packed: S::u8s, row: &mut [u8]) {
    row.copy_from_slice(&packed.as_slice()[..row.len()]);
}
