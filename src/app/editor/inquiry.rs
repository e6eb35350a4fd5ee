//! Keeps the inspector's answers up with the picture, one question at a time.

use std::time::Instant;

use super::frame_key::FrameKey;
use crate::live::Question;

/// After a heavy answer, the same question waits this many times as long as that took.
const REST: u32 = 3;

#[derive(Default)]
pub struct Inquiry {
    /// With the picture that it is about, and when it was asked.
    pending: Option<(Question, FrameKey, Instant)>,
    /// The oldest first, each with when it may be asked again.
    answered: Vec<(Question, FrameKey, Instant)>,
}

impl Inquiry {
    /// The one of `questions` to ask now about the picture `key`. A new one goes before any that has
    /// an outdated answer, and those take turns.
    pub fn next(&mut self, questions: &[Question], key: FrameKey) -> Option<Question> {
        self.answered.retain(|(old, ..)| questions.contains(old));
        let is_new = |question: &&Question| self.answered.iter().all(|(old, ..)| old != *question);
        let now = Instant::now();
        let due = self.outdated(key).find(|&(_, from)| from <= now);
        let next = questions.iter().find(is_new).or(due.map(|it| it.0));
        let next = next.filter(|_| self.pending.is_none())?.clone();
        self.pending = Some((next.clone(), key, now));
        Some(next)
    }

    /// When an outdated answer is next due, if nothing is under way.
    pub fn next_time(&self, key: FrameKey) -> Option<Instant> {
        let times = self.outdated(key).map(|(_, from)| from);
        times.min().filter(|_| self.pending.is_none())
    }

    /// Gives the question that has been answered.
    pub fn on_answer(&mut self) -> Option<Question> {
        let (question, key, asked) = self.pending.take()?;
        let rest = asked.elapsed() * if question.is_heavy() { REST } else { 0 };
        self.answered.retain(|(old, ..)| *old != question);
        (self.answered).push((question.clone(), key, Instant::now() + rest));
        Some(question)
    }

    fn outdated(&self, key: FrameKey) -> impl Iterator<Item = (&Question, Instant)> {
        let outdated = self.answered.iter().filter(move |(_, old, _)| *old != key);
        outdated.map(|(question, _, from)| (question, *from))
    }
}
