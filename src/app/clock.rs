//! The scene's clock, which can be paused and set.

use std::time::{Duration, Instant};

use chrono::{Datelike, Local, NaiveTime};
use glam::Vec4;

use crate::scene::Moment;

/// After a day, a shader's f32 of seconds is too coarse for smooth motion, so the clock starts again.
const DAY: f64 = 86_400.0;

/// The seconds in a frame that is stepped by hand.
const STEP: f64 = 1.0 / 60.0;

pub struct Clock {
    /// As of the last `tick`.
    pub moment: Moment,
    pub is_paused: bool,
    last_tick: Option<Instant>,
    /// Asked for by hand. Each takes a frame of its own.
    owed_steps: u32,
    /// Seconds that it has run since it began or wrapped.
    age: f64,
}

impl Clock {
    pub fn starting_at(time: f64) -> Self {
        Self {
            moment: Moment {
                date: Some(today()),
                ..Moment::at(time)
            },
            is_paused: false,
            last_tick: None,
            owed_steps: 0,
            age: 0.0,
        }
    }

    /// Moves on to now, for a new frame. A scene that does not move does not age either.
    /// A frame that comes well within `interval` of the last is only a redraw, so that moving the
    /// pointer does not speed a simulation up.
    pub fn tick(&mut self, is_in_use: bool, interval: Duration) {
        let now = (is_in_use && !self.is_paused).then(Instant::now);
        match self.last_tick.zip(now).map(|(last, now)| now - last) {
            Some(elapsed) if elapsed < interval.mul_f64(0.75) => return,
            Some(elapsed) => self.advance(elapsed.as_secs_f64()),
            None if self.owes_step() => {
                self.owed_steps -= 1;
                self.advance(STEP);
            }
            None => {}
        }
        self.last_tick = now;
    }

    /// The time at its last tick, and when that was, if it is running.
    pub fn reading(&self) -> Option<(f64, Instant)> {
        let ticked = self.last_tick.filter(|_| !self.is_paused)?;
        Some((self.moment.time, ticked))
    }

    /// Pauses, and moves on by one frame at the next tick.
    pub fn step(&mut self) {
        self.is_paused = true;
        self.owed_steps += 1;
    }

    pub fn owes_step(&self) -> bool {
        self.is_paused && self.owed_steps > 0
    }

    /// The scene's state starts again too.
    pub fn restart(&mut self) {
        self.moment = Moment {
            restarts: self.moment.restarts.wrapping_add(1),
            date: Some(today()),
            ..Moment::at(0.0)
        };
        self.last_tick = None;
        self.owed_steps = 0;
    }

    fn advance(&mut self, seconds: f64) {
        self.moment.time += seconds;
        self.moment.delta = seconds as f32;
        self.moment.index = self.moment.index.wrapping_add(1);
        self.moment.date = Some(today());
        self.age += seconds;
        if self.age >= DAY && self.moment.time >= DAY {
            self.moment.time %= DAY;
            self.age = 0.0;
        }
    }
}

fn today() -> Vec4 {
    let now = Local::now();
    let seconds = (now.time() - NaiveTime::MIN).as_seconds_f32();
    let [year, month, day] = [now.year() as f32, now.month0() as f32, now.day() as f32];
    Vec4::new(year, month, day, seconds)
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
