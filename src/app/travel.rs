//! The keys that fly or walk, and how long they have been held.

use std::time::{Duration, Instant};

use glam::Vec3;
use winit::keyboard::{KeyCode, PhysicalKey};

/// How much faster Shift goes.
const HURRY: f32 = 4.0;

/// After a longer wait for a frame, the user would not know where they had got to.
const LONGEST_STRIDE: Duration = Duration::from_millis(500);

/// By their places, so they are together in any layout.
const KEYS: [(KeyCode, Vec3); 6] = [
    (KeyCode::KeyW, Vec3::NEG_Z),
    (KeyCode::KeyA, Vec3::NEG_X),
    (KeyCode::KeyS, Vec3::Z),
    (KeyCode::KeyD, Vec3::X),
    (KeyCode::KeyQ, Vec3::NEG_Y),
    (KeyCode::KeyE, Vec3::Y),
];

/// Counts time from events and not from frames, so the speed is the same at any frame rate.
#[derive(Default)]
pub struct Travel {
    held: [bool; KEYS.len()],
    is_hurried: bool,
    /// Seconds to the right, up and back, until `counted_to`.
    owed: Vec3,
    counted_to: Option<Instant>,
}

impl Travel {
    /// Says whether `key` is one of these.
    pub fn set(&mut self, key: PhysicalKey, is_down: bool, now: Instant) -> bool {
        self.count(now);
        let index = KEYS.iter().position(|&(code, _)| key == code);
        index.map(|index| self.held[index] = is_down).is_some()
    }

    pub fn hurry(&mut self, is_hurried: bool, now: Instant) {
        self.count(now);
        self.is_hurried = is_hurried;
    }

    pub fn release_all(&mut self) {
        self.held = Default::default();
    }

    pub fn is_under_way(&self) -> bool {
        self.held.contains(&true) || self.owed != Vec3::ZERO
    }

    /// The seconds of travel since the last call, if any.
    pub fn take(&mut self, now: Instant) -> Option<Vec3> {
        self.count(now);
        Some(std::mem::take(&mut self.owed)).filter(|&owed| owed != Vec3::ZERO)
    }

    fn count(&mut self, now: Instant) {
        let since = self.counted_to.replace(now).unwrap_or(now);
        let held = KEYS.iter().zip(self.held).filter(|&(_, is_held)| is_held);
        let way: Vec3 = held.map(|((_, way), _)| way).sum();
        let seconds = (now - since).min(LONGEST_STRIDE).as_secs_f32();
        self.owed += way.normalize_or_zero() * seconds * if self.is_hurried { HURRY } else { 1.0 };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_key_counts_for_as_long_as_it_is_held_however_the_frames_fall() {
        let start = Instant::now();
        let at = |milliseconds| start + Duration::from_millis(milliseconds);
        for frames in [&[900][..], &[50, 150, 250, 350, 900]] {
            let (mut travel, mut total) = (Travel::default(), Vec3::ZERO);
            let mut frames = frames.iter().peekable();
            for (time, is_down, is_hurried) in [
                (100, true, false),
                (300, true, true),
                (400, false, true),
                (1000, false, false),
            ] {
                while let Some(&frame) = frames.next_if(|&&frame| frame < time) {
                    total += travel.take(at(frame)).unwrap_or_default();
                }
                travel.hurry(is_hurried, at(time));
                assert!(travel.set(KeyCode::KeyD.into(), is_down, at(time)));
            }
            assert!(total.distance(Vec3::X * (0.2 + 0.1 * HURRY)) < 1e-5);
            assert!(!travel.is_under_way());
        }
    }
}
