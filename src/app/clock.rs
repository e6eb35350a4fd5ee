//! The scene's clock, which can be paused and set.

use std::time::Instant;

use crate::scene::Moment;

pub struct Clock {
    /// As of the last `tick`.
    pub moment: Moment,
    pub is_paused: bool,
    last_tick: Option<Instant>,
}

impl Clock {
    pub fn starting_at(time: f64) -> Self {
        Self {
            moment: Moment::at(time),
            is_paused: false,
            last_tick: None,
        }
    }

    /// Moves on to now, for a new frame. A scene that does not move does not age either.
    pub fn tick(&mut self, is_in_use: bool) {
        let now = (is_in_use && !self.is_paused).then(Instant::now);
        if let (Some(last), Some(now)) = (self.last_tick, now) {
            self.moment.time += (now - last).as_secs_f64();
            self.moment.delta = (now - last).as_secs_f32();
            self.moment.index = self.moment.index.wrapping_add(1);
        }
        self.last_tick = now;
    }

    pub fn restart(&mut self) {
        (self.moment.time, self.moment.index, self.last_tick) = (0.0, 0, None);
    }
}
