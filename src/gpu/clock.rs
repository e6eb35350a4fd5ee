//! Turns the GPU's timestamps, which wrap, into milliseconds that do not.

/// A timestamp counter.
pub(super) struct Clock {
    valid_bits: u32,
    nanoseconds_a_tick: f64,
    last_reading: Option<u64>,
    ticks: i64,
}

impl Clock {
    /// `None` for a queue that has no timestamps.
    pub fn new(valid_bits: u32, nanoseconds_a_tick: f32) -> Option<Self> {
        let nanoseconds_a_tick = nanoseconds_a_tick.into();
        (1..=64).contains(&valid_bits).then_some(Self {
            valid_bits,
            nanoseconds_a_tick,
            last_reading: None,
            ticks: 0,
        })
    }

    /// The start and the length of the time between two readings. A driver that missed one gives
    /// zero for it, or leaves the two out of order.
    pub fn interval(&mut self, readings @ [from, to]: [u64; 2]) -> Option<(f64, f64)> {
        if readings.contains(&0) {
            return None;
        }
        let (start, end) = (self.milliseconds(from), self.milliseconds(to));
        (end >= start).then_some((start, end - start))
    }

    /// Milliseconds from the first reading to this one, which may be a little older than the last.
    fn milliseconds(&mut self, reading: u64) -> f64 {
        let step = reading.wrapping_sub(self.last_reading.replace(reading).unwrap_or(reading));
        // Shifting up drops the invalid bits, and shifting back extends the sign.
        let invalid_bits = 64 - self.valid_bits;
        self.ticks = self
            .ticks
            .wrapping_add((step << invalid_bits).cast_signed() >> invalid_bits);
        self.ticks as f64 * self.nanoseconds_a_tick / 1e6
    }
}

#[cfg(test)]
mod tests {
    use super::Clock;

    #[test]
    fn a_counter_of_36_bits_that_wraps_gives_a_small_positive_time() {
        let mut clock = Clock::new(36, 50.0).unwrap();
        assert_eq!(clock.milliseconds((1 << 36) - 5_000), 0.0);
        assert_eq!(clock.milliseconds(15_000), 1.0);
    }

    #[test]
    fn any_width_follows_true_time_through_wraps_and_junk_bits() {
        let mut random = fastrand::Rng::with_seed(36);
        for bits in 36..=64 {
            let mask = u64::MAX >> (64 - bits);
            let mut clock = Clock::new(bits, 1.0).unwrap();
            let (start, mut elapsed) = (mask - random.u64(..1 << 33), 0i64);
            for _ in 0..100 {
                let reading = start.wrapping_add_signed(elapsed) & mask | random.u64(..) & !mask;
                assert_eq!(clock.milliseconds(reading), elapsed as f64 / 1e6);
                elapsed += random.i64(-1000..1 << 33);
            }
        }
    }

    #[test]
    fn a_zero_or_unordered_reading_gives_no_interval_and_leaves_the_clock_right() {
        let mut clock = Clock::new(36, 1000.0).unwrap();
        assert_eq!(clock.interval([1000, 3000]), Some((0.0, 2.0)));
        for readings in [[0, 4000], [4000, 0], [5000, 4000]] {
            assert_eq!(clock.interval(readings), None);
        }
        assert_eq!(clock.interval([6000, 6000]), Some((5.0, 0.0)));
    }

    #[test]
    fn a_queue_without_timestamps_has_no_clock() {
        assert!(Clock::new(0, 1.0).is_none());
    }
}
