//! The instruction sets that the bake can run on.

use std::fmt;

use fearless_simd::Level;

/// An instruction set that this processor has. It displays as its name, such as `AVX2`.
#[derive(Clone, Copy, Debug)]
pub struct SimdLevel {
    name: &'static str,
    pub(super) level: Level,
}

impl SimdLevel {
    /// Every level that this processor has, the widest first. There is always at least one.
    pub fn available() -> impl Iterator<Item = Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let levels = [
            ("AVX-512", best.as_avx512().map(Level::Avx512)),
            ("AVX2", best.as_avx2().map(Level::Avx2)),
            ("SSE4.2", best.as_sse4_2().map(Level::Sse4_2)),
            ("baseline", Some(Level::baseline())),
        ];
        #[cfg(target_arch = "aarch64")]
        let levels = [("NEON", Some(best))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let levels = [("baseline", Some(best))];
        levels.into_iter().filter_map(|(name, level)| {
            Some(Self {
                name,
                level: level?,
            })
        })
    }

    /// The level that a bake uses unless told otherwise.
    pub fn best() -> Self {
        Self::available()
            .next()
            .expect("every processor has a baseline")
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.name)
    }
}
