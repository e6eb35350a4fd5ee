//! The hash that gives each lattice point its gradient, from Ken Perlin's improved noise (2002).

use fearless_simd::prelude::*;

use super::grid::Orientation;
use super::pack::MAX_VECTORS;
use super::table::{FewValues, look_up};

#[rustfmt::skip]
const PERMUTATION: [u8; 256] = [
    151, 160, 137,  91,  90,  15, 131,  13, 201,  95,  96,  53, 194, 233,   7, 225,
    140,  36, 103,  30,  69, 142,   8,  99,  37, 240,  21,  10,  23, 190,   6, 148,
    247, 120, 234,  75,   0,  26, 197,  62,  94, 252, 219, 203, 117,  35,  11,  32,
     57, 177,  33,  88, 237, 149,  56,  87, 174,  20, 125, 136, 171, 168,  68, 175,
     74, 165,  71, 134, 139,  48,  27, 166,  77, 146, 158, 231,  83, 111, 229, 122,
     60, 211, 133, 230, 220, 105,  92,  41,  55,  46, 245,  40, 244, 102, 143,  54,
     65,  25,  63, 161,   1, 216,  80,  73, 209,  76, 132, 187, 208,  89,  18, 169,
    200, 196, 135, 130, 116, 188, 159,  86, 164, 100, 109, 198, 173, 186,   3,  64,
     52, 217, 226, 250, 124, 123,   5, 202,  38, 147, 118, 126, 255,  82,  85, 212,
    207, 206,  59, 227,  47,  16,  58,  17, 182, 189,  28,  42, 223, 183, 170, 213,
    119, 248, 152,   2,  44, 154, 163,  70, 221, 153, 101, 155, 167,  43, 172,   9,
    129,  22,  39, 253,  19,  98, 108, 110,  79, 113, 224, 232, 178, 185, 112, 104,
    218, 246,  97, 228, 251,  34, 242, 193, 238, 210, 144,  12, 191, 179, 162, 241,
     81,  51, 145, 235, 249,  14, 239, 107,  49, 192, 214,  31, 181, 199, 106, 157,
    184,  84, 204, 176, 115, 121,  50,  45, 127,   4, 150, 254, 138, 236, 205,  93,
    222, 114,  67,  29,  24,  72, 243, 141, 128, 195,  78,  66, 215,  61, 156, 180,
];

/// The gradient for each value of a hash's low four bits.
#[rustfmt::skip]
const GRADIENTS: [[i8; 3]; 16] = [
    [1, 1, 0], [-1,  1, 0], [ 1, -1,  0], [-1, -1,  0],
    [1, 0, 1], [-1,  0, 1], [ 1,  0, -1], [-1,  0, -1],
    [0, 1, 1], [ 0, -1, 1], [ 0,  1, -1], [ 0, -1, -1],
    [1, 1, 0], [ 0, -1, 1], [-1,  1,  0], [ 0, -1, -1],
];

/// [`Gradients::along`] gives ±2 for ±1, because the f32 values 2, −2 and 0 differ in their top two
/// bits alone. A shift and a mask then turn two bits into a float.
pub const GRADIENT_GAIN: f64 = 2.0;
const TOP_TWO_BITS: u32 = 0b11 << 30;
/// How far each byte of a `u32`, in memory order, is from the top.
const BITS_ABOVE_BYTE: [u8; 4] = u32::from_be_bytes([0, 8, 16, 24]).to_ne_bytes();

/// The last round of the hash and the choice of gradient in one table: two bits for each of x, y
/// and z, from the top of the byte down.
const PACKED_GRADIENTS: FewValues = packed_gradients(Orientation::Upright);
const TRANSPOSED_GRADIENTS: FewValues = packed_gradients(Orientation::Transposed);

const fn packed_gradients(orientation: Orientation) -> FewValues {
    let mut packed = [0; GRADIENTS.len()];
    let mut index = 0;
    while index < packed.len() {
        let [x, y, z] = GRADIENTS[index];
        packed[index] = match orientation {
            Orientation::Upright => pack(x) | pack(y) >> 2 | pack(z) >> 4,
            Orientation::Transposed => pack(x) | pack(z) >> 2 | pack(y) >> 4,
        };
        index += 1;
    }
    FewValues::new(&PERMUTATION, packed)
}

const fn pack(component: i8) -> u8 {
    (component as f32 * GRADIENT_GAIN as f32).to_be_bytes()[0]
}

#[derive(Clone, Copy)]
pub enum Axis {
    X,
    Y,
    Z,
}

/// The unfinished hashes of one lattice point for each voxel of a block.
///
/// Byte `v` of each 32-bit lane belongs to the block's vector `v`, so no shuffle is needed to
/// spread the bytes over four vectors of floats.
#[derive(Clone, Copy)]
pub struct Hashes<S: Simd>(S::u8s);

impl<S: Simd> Hashes<S> {
    /// `P[x + side]`, given the cell of each lane of each vector. A cell wraps at 256.
    #[inline(always)]
    pub fn of_x(simd: S, cells: &[u8], side: u8) -> Self {
        let mut bytes = S::u8s::splat(simd, 0);
        for (index, byte) in bytes.as_mut_slice().iter_mut().enumerate() {
            *byte = cells[index % MAX_VECTORS * S::f32s::LEN + index / MAX_VECTORS];
        }
        Self(look_up::<S>(&PERMUTATION, bytes + side))
    }

    /// `P[hash + y]`.
    #[inline(always)]
    pub fn with_y(self, y: i64) -> Self {
        Self(look_up::<S>(&PERMUTATION, self.0 + y as u8))
    }

    /// The gradients that `P[hash + z]` chooses.
    #[inline(always)]
    pub fn gradients(self, z: i64) -> Gradients<S> {
        Gradients(PACKED_GRADIENTS.look_up::<S>(self.0 + z as u8).bitcast())
    }

    /// [`gradients`](Self::gradients) with their y and z components swapped.
    #[inline(always)]
    pub fn transposed_gradients(self, z: i64) -> Gradients<S> {
        Gradients(
            TRANSPOSED_GRADIENTS
                .look_up::<S>(self.0 + z as u8)
                .bitcast(),
        )
    }
}

/// One packed gradient for each voxel of a block.
#[derive(Clone, Copy)]
pub struct Gradients<S: Simd>(S::u32s);

impl<S: Simd> Gradients<S> {
    /// One component of the gradients of the block's `vector`, multiplied by [`GRADIENT_GAIN`].
    #[inline(always)]
    pub fn along(self, axis: Axis, vector: usize) -> S::f32s {
        let shift = u32::from(BITS_ABOVE_BYTE[vector]) + 2 * axis as u32;
        ((self.0 << shift) & TOP_TWO_BITS).bitcast()
    }
}
