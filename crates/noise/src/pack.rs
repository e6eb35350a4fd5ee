//! Clamping whole numbers to bytes, which is a large part of the work for each voxel.

use fearless_simd::prelude::*;

/// An f32 is four bytes, so four vectors of floats pack into one of bytes.
pub const MAX_VECTORS: usize = 4;

/// Which voxel of a block of `V` vectors a lane must hold, for [`to_bytes`] to give them in order.
///
/// On x86-64, packing takes four lanes from each vector in turn. A full block is laid out to suit,
/// which saves the slowest step.
#[inline(always)]
pub fn voxel_of<S: Simd, const V: usize>(vector: usize, lane: usize) -> usize {
    match V {
        MAX_VECTORS if cfg!(target_arch = "x86_64") => lane / 4 * 16 + vector * 4 + lane % 4,
        _ => vector * S::f32s::LEN + lane,
    }
}

/// The voxels of a block from left to right, each clamped to 0..=255.
#[inline(always)]
pub fn to_bytes<S: Simd, const V: usize>([a, b, c, d]: [S::i32s; MAX_VECTORS]) -> S::u8s {
    let simd = a.token();
    // The portable form below puts the lanes back in order after each of its three steps.
    #[cfg(target_arch = "x86_64")]
    {
        use fearless_simd::{i32x8, i32x16};
        let reorders = V < MAX_VECTORS;
        if let (16, Some(level)) = (S::i32s::LEN, simd.level().as_avx512()) {
            let load = |vector: S::i32s| i32x16::from_slice(level, vector.as_slice());
            let bytes = x86::avx512(level, [load(a), load(b), load(c), load(d)], reorders);
            return S::u8s::from_slice(simd, bytes.as_slice());
        }
        if let (8, Some(level)) = (S::i32s::LEN, simd.level().as_avx2()) {
            let load = |vector: S::i32s| i32x8::from_slice(level, vector.as_slice());
            let bytes = x86::avx2(level, [load(a), load(b), load(c), load(d)], reorders);
            return S::u8s::from_slice(simd, bytes.as_slice());
        }
    }

    // Narrowing clamps to −128..=127, so go to that range and back.
    let signed = (a.saturating_narrow(b) - 128).saturating_narrow(c.saturating_narrow(d) - 128);
    signed.bitcast::<S::u8s>() ^ S::u8s::splat(simd, 128)
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::arch::x86_64::*;

    use fearless_simd::{Avx2, Avx512, i32x8, i32x16, kernel, prelude::*, u8x32, u8x64};

    kernel!(
        #[inline(always)]
        pub fn avx512(level: Avx512, ints: [i32x16<Avx512>; 4], reorders: bool) -> u8x64<Avx512> {
            let low = _mm512_packs_epi32(ints[0].into(), ints[1].into());
            let high = _mm512_packs_epi32(ints[2].into(), ints[3].into());
            let mut bytes = _mm512_packus_epi16(low, high);
            if reorders {
                let order = _mm512_setr_epi32(0, 4, 8, 12, 1, 5, 9, 13, 2, 6, 10, 14, 3, 7, 11, 15);
                bytes = _mm512_permutexvar_epi32(order, bytes);
            }
            bytes.simd_into(level)
        }
    );

    kernel!(
        #[inline(always)]
        pub fn avx2(level: Avx2, ints: [i32x8<Avx2>; 4], reorders: bool) -> u8x32<Avx2> {
            let low = _mm256_packs_epi32(ints[0].into(), ints[1].into());
            let high = _mm256_packs_epi32(ints[2].into(), ints[3].into());
            let mut bytes = _mm256_packus_epi16(low, high);
            if reorders {
                let order = _mm256_setr_epi32(0, 4, 1, 5, 2, 6, 3, 7);
                bytes = _mm256_permutevar8x32_epi32(bytes, order);
            }
            bytes.simd_into(level)
        }
    );
}
