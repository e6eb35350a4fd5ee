//! Reading a table of 256 bytes in every lane at once, with shuffles.

use fearless_simd::{prelude::*, u8x16, u8x32, u8x64};

/// `table[index]` in each lane.
#[inline(always)]
pub fn look_up<S: Simd>(table: &[u8; 256], mut indices: S::u8s) -> S::u8s {
    let simd = indices.token();
    match S::u8s::LEN {
        64 => {
            // Two registers hold half of the table, and one shuffle reads from both.
            let wide = u8x64::from_slice(simd, indices.as_slice());
            let (quarters, _) = table.as_chunks::<64>();
            let low = u8x64::load_array_ref(simd, &quarters[0])
                .concat_swizzle_dyn(u8x64::load_array_ref(simd, &quarters[1]), wide);
            let high = u8x64::load_array_ref(simd, &quarters[2])
                .concat_swizzle_dyn(u8x64::load_array_ref(simd, &quarters[3]), wide);
            S::u8s::from_slice(simd, wide.simd_lt(128).select(low, high).as_slice())
        }
        32 => {
            let found = by_sixteens::<S, 16>(table, u8x32::from_slice(simd, indices.as_slice()));
            S::u8s::from_slice(simd, found.as_slice())
        }
        _ => {
            for index in indices.as_mut_slice() {
                *index = table[usize::from(*index)];
            }
            indices
        }
    }
}

/// A table that holds only sixteen different values, which AVX2 reads in half the shuffles.
pub struct FewValues {
    whole: [u8; 256],
    values: [u8; 16],
    /// Which value entry i has, in the low four bits, and entry i + 128, in the high four.
    choices: [u8; 128],
}

impl FewValues {
    /// Entry i is `values[choices[i] % 16]`.
    pub const fn new(choices: &[u8; 256], values: [u8; 16]) -> Self {
        let mut table = Self {
            whole: [0; _],
            values,
            choices: [0; _],
        };
        let mut index = 0;
        while index < choices.len() {
            let choice = choices[index] % 16;
            table.whole[index] = values[choice as usize];
            table.choices[index % 128] |= choice << (index / 128 * 4);
            index += 1;
        }
        table
    }

    #[inline(always)]
    pub fn look_up<S: Simd>(&self, indices: S::u8s) -> S::u8s {
        if S::u8s::LEN != 32 {
            return look_up::<S>(&self.whole, indices);
        }
        let simd = indices.token();
        let indices = u8x32::from_slice(simd, indices.as_slice());
        let pairs = by_sixteens::<S, 8>(&self.choices, indices);
        let choices = (indices & 128).simd_eq(128).select(pairs >> 4, pairs);
        S::u8s::from_slice(simd, by_sixteens::<S, 1>(&self.values, choices).as_slice())
    }
}

/// `table[index % (16 * ROWS)]`. A shuffle reads each row of sixteen entries, by the low four bits.
/// Each higher bit then halves the choice of rows.
#[inline(always)]
fn by_sixteens<S: Simd, const ROWS: usize>(table: &[u8], indices: u8x32<S>) -> u8x32<S> {
    let mut found = [indices & 15; ROWS];
    for (found, row) in found.iter_mut().zip(table.as_chunks().0) {
        let row = u8x32::block_splat(u8x16::load_array_ref(indices.token(), row));
        *found = row.swizzle_dyn_within_blocks(*found);
    }
    for (bit, rows_left) in [
        (16, ROWS / 2),
        (32, ROWS / 4),
        (64, ROWS / 8),
        (128, ROWS / 16),
    ] {
        let is_set = (indices & bit).simd_eq(bit);
        for row in 0..rows_left {
            found[row] = is_set.select(found[2 * row + 1], found[2 * row]);
        }
    }
    found[0]
}
