//! The keyboard, as a scene sees it.

/// One row of the keyboard's image for each set.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Keys {
    pub down: KeySet,
    /// Since the frame before.
    pub pressed: KeySet,
    /// Pressed an odd number of times.
    pub toggled: KeySet,
}

/// Keys, by JavaScript's `keyCode`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct KeySet([u64; 4]);

impl KeySet {
    /// Whether `code` is one of them.
    pub fn contains(&self, code: u8) -> bool {
        self.0[usize::from(code / 64)] & 1 << (code % 64) != 0
    }

    /// Adds `code`, or takes it out.
    pub fn set(&mut self, code: u8, is_in: bool) {
        let word = &mut self.0[usize::from(code / 64)];
        *word &= !(1 << (code % 64));
        *word |= u64::from(is_in) << (code % 64);
    }

    /// The keys that are in either.
    pub fn union(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] | other.0[word]))
    }
}
