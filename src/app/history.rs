//! Undo and redo, of any state that can be copied and compared.

use std::collections::VecDeque;
use std::mem;

const MOST_STEPS: usize = 1000;

/// All that changes between two calls of `begin_gesture` is one step.
pub struct History<T> {
    past: VecDeque<T>,
    present: T,
    future: Vec<T>,
    /// The gesture under way has its step already.
    has_step: bool,
    is_extended: bool,
}

impl<T: Clone + PartialEq> History<T> {
    pub fn new(present: T) -> Self {
        Self {
            past: VecDeque::new(),
            present,
            future: Vec::new(),
            has_step: false,
            is_extended: false,
        }
    }

    pub fn begin_gesture(&mut self) {
        self.has_step = false;
    }

    /// The user has made the state `now`, which may be what it was.
    pub fn record(&mut self, now: T) {
        if now == self.present {
            return;
        }
        let old = mem::replace(&mut self.present, now);
        self.future.clear();
        if !self.has_step {
            self.past.push_back(old);
            self.has_step = true;
        } else if self.past.back() == Some(&self.present) {
            self.past.pop_back();
            self.has_step = false;
        }
        if self.past.len() > MOST_STEPS {
            self.past.pop_front();
        }
    }

    /// The state is `now`, and the user has not done that.
    pub fn amend(&mut self, now: T) {
        self.present = now;
    }

    /// Makes it possible to undo as far as `change` of the earliest state. Only the first call counts.
    pub fn extend_back(&mut self, change: impl FnOnce(&mut T)) {
        let earliest = self.past.front().unwrap_or(&self.present);
        let mut earlier = earliest.clone();
        change(&mut earlier);
        if !mem::replace(&mut self.is_extended, true) && earlier != *earliest {
            self.past.push_front(earlier);
        }
    }

    /// Every state but the present one.
    pub fn others_mut(&mut self) -> impl Iterator<Item = &mut T> {
        self.past.iter_mut().chain(&mut self.future)
    }

    /// Gives the state to go to.
    pub fn undo(&mut self) -> Option<T> {
        let earlier = self.past.pop_back()?;
        self.future.push(mem::replace(&mut self.present, earlier));
        self.has_step = false;
        Some(self.present.clone())
    }

    /// Gives the state to go to.
    pub fn redo(&mut self) -> Option<T> {
        let later = self.future.pop()?;
        self.past.push_back(mem::replace(&mut self.present, later));
        self.has_step = false;
        Some(self.present.clone())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_script_goes_through_its_states() {
        // A digit is recorded, a letter is amended, a space begins a gesture, < undoes and > redoes.
        for (script, wanted) in [
            ("<>", "--"),
            ("123 45<<<>>>", "30-35-"),
            ("1 2< 3><<", "1-10"),
            ("1 1 1<<", "0-"),
            ("1 231<<", "0-"),
            ("1 2314<<", "10"),
            ("1<2<", "00"),
            ("1 a<>", "0a"),
            ("1 2<a><", "12a"),
        ] {
            let (mut history, mut seen) = (History::new('0'), String::new());
            for step in script.chars() {
                match step {
                    ' ' => history.begin_gesture(),
                    '<' => seen.push(history.undo().unwrap_or('-')),
                    '>' => seen.push(history.redo().unwrap_or('-')),
                    '0'..='9' => history.record(step),
                    _ => history.amend(step),
                }
            }
            assert_eq!(seen, wanted, "{script}");
        }
    }
}
