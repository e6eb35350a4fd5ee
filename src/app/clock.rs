//! The scene's clock, which can be paused and set.

use std::time::Instant;

use crate::scene::Moment;

/// After a day, a shader's f32 of seconds is too coarse for smooth motion, so the clock starts again.
const DAY: f64 = 86_400.0;

pub struct Clock {
    /// As of the last `tick`.
    pub moment: Moment,
    pub is_paused: bool,
    last_tick: Option<Instant>,
    /// Seconds that it has run since it began or wrapped.
    age: f64,
}

impl Clock {
    pub fn starting_at(time: f64) -> Self {
        Self {
            moment: Moment::at(time),
            is_paused: false,
            last_tick: None,
            age: 0.0,
        }
    }

    /// Moves on to now, for a new frame. A scene that does not move does not age either.
    pub fn tick(&mut self, is_in_use: bool) {
        let now = (is_in_use && !self.is_paused).then(Instant::now);
        if let (Some(last), Some(now)) = (self.last_tick, now) {
            self.advance((now - last).as_secs_f64());
        }
        self.last_tick = now;
    }

    pub fn restart(&mut self) {
        self.moment.time = 0.0;
        self.moment.index = 0;
        self.last_tick = None;
    }

    fn advance(&mut self, seconds: f64) {
        self.moment.time += seconds;
        self.moment.delta = seconds as f32;
        self.moment.index = self.moment.index.wrapping_add(1);
        self.age += seconds;
        if self.age >= DAY && self.moment.time >= DAY {
            self.moment.time %= DAY;
            self.age = 0.0;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_runs_a_whole_day_from_any_start_before_it_wraps() {
        for start in [0.0, 4000.0, 86_000.0, 1e6] {
            let mut clock = Clock::starting_at(start);
            for minute in 1..24 * 60 {
                clock.advance(60.0);
                assert_eq!(clock.moment.time, start + 60.0 * f64::from(minute));
            }
            clock.advance(60.0);
            assert_eq!(clock.moment.time, start % DAY);
        }
    }
}
