//! Which sample to play next, given that the sound card's clock is not the scene's.

/// In seconds. An error below this is only the jitter of the device's reports.
const TOLERATED: f64 = 0.015;
/// An error above this is a seek or a dropout, and is jumped.
const JUMPED: f64 = 0.05;

pub struct Cursor {
    rate: f64,
    next: Option<i64>,
}

impl Cursor {
    pub fn new(rate: u32) -> Self {
        Self {
            rate: rate.into(),
            next: None,
        }
    }

    /// Gives the first of `count` samples to play. By the scene's clock, that would be `due`.
    pub fn take(&mut self, due: i64, count: i64) -> i64 {
        let next = self.next.unwrap_or(due);
        let start = match (next - due).abs() as f64 / self.rate {
            ..TOLERATED => next,
            // One sample more or less goes unheard.
            ..JUMPED => next - (next - due).signum(),
            _ => due,
        };
        self.next = Some(start + count);
        start
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fast_or_slow_card_stays_in_step_for_an_hour_with_no_jump() {
        let mut random = fastrand::Rng::with_seed(1);
        for speed in [0.999, 1.001] {
            let (mut cursor, mut expected) = (Cursor::new(48_000), 0);
            cursor.take(-480, 480);
            for chunk in 0..360_000 {
                let due = (f64::from(chunk) * 480.0 / speed) as i64;
                let start = cursor.take(due + random.i64(-240..240), 480);
                assert!((start - expected).abs() <= 1 && (start - due).abs() < 960);
                expected = start + 480;
            }
        }
    }
}
