//! What to do when the GPU hangs or is lost. It does nothing itself, and so needs no device to test.

/// The machine. A `V` is a version of the scene: its files, and the choices made over them.
///
/// | state | event | actions | next state |
/// |---|---|---|---|
/// | Working | `Finished(v)` | none; `v` is the last good version | Working |
/// | Working | `Hung`, and the driver resets hangs | blame | Waiting |
/// | Working | `Hung`, and it does not | blame, `Abandon`, `Replace` | Working |
/// | Working | `Lost` | blame, `Replace` | Working |
/// | Working | `Spoiled` | blame | Working |
/// | Waiting | `Lost` or `Drained` | `Replace` | Working |
/// | any | `Saved` | none; the last good version has its second chance again | the same |
/// | any | any other | none | the same |
///
/// | the suspect | blame is |
/// |---|---|
/// | none | `Report` |
/// | the last good version, for the first time | `Report`: something else may have held it up |
/// | the last good version, again | `GoBack` to nothing: it hangs at some time or from some angle |
/// | any other version | `GoBack` to the last good one |
pub struct Recovery<V> {
    is_waiting: bool,
    good: Option<V>,
    has_had_second_chance: bool,
}

/// A suspect is the version behind the oldest work that the GPU has not finished.
pub enum Event<V> {
    /// It was built in full, and a frame of it is done.
    Finished(V),
    /// The user has saved files that load.
    Saved,
    Hung {
        suspect: Option<V>,
        driver_resets: bool,
    },
    Lost {
        suspect: Option<V>,
    },
    /// A frame is done but wrong, and the device is well.
    Spoiled {
        suspect: Option<V>,
    },
    /// The GPU has finished all that it had.
    Drained,
}

#[derive(Debug, PartialEq)]
pub enum Action<V> {
    /// Tell the user, and try the same again.
    Report,
    /// Tell the user, and give up what `from` has and `to` has not.
    GoBack { from: V, to: Option<V> },
    /// Leave the device to its endless work.
    Abandon,
    /// Drop the device and its worker, and start new ones.
    Replace,
}

impl<V: Clone + PartialEq> Recovery<V> {
    pub fn new() -> Self {
        Self {
            is_waiting: false,
            good: None,
            has_had_second_chance: false,
        }
    }

    /// Whether the GPU is stuck, and must be given nothing until it finishes or is reset.
    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    pub fn good(&self) -> Option<&V> {
        self.good.as_ref()
    }

    pub fn on(&mut self, event: Event<V>) -> Vec<Action<V>> {
        match (self.is_waiting, event) {
            (_, Event::Saved) => self.has_had_second_chance = false,
            (false, Event::Finished(version)) => self.good = Some(version),
            (
                false,
                Event::Hung {
                    suspect,
                    driver_resets,
                },
            ) => {
                self.is_waiting = driver_resets;
                return match driver_resets {
                    true => vec![self.blame(suspect)],
                    false => vec![self.blame(suspect), Action::Abandon, Action::Replace],
                };
            }
            (false, Event::Lost { suspect }) => return vec![self.blame(suspect), Action::Replace],
            (false, Event::Spoiled { suspect }) => return vec![self.blame(suspect)],
            (true, Event::Lost { .. } | Event::Drained) => {
                self.is_waiting = false;
                return vec![Action::Replace];
            }
            (true, Event::Finished(_) | Event::Hung { .. } | Event::Spoiled { .. })
            | (false, Event::Drained) => {}
        }
        Vec::new()
    }

    fn blame(&mut self, suspect: Option<V>) -> Action<V> {
        let Some(from) = suspect else {
            return Action::Report;
        };
        if self.good.as_ref() == Some(&from) {
            if !self.has_had_second_chance {
                self.has_had_second_chance = true;
                return Action::Report;
            }
            self.good = None;
        }
        let to = self.good.clone();
        Action::GoBack { from, to }
    }
}

#[cfg(test)]
mod tests {
    use super::Action::{Abandon, Replace, Report};
    use super::Event::{Drained, Finished, Saved};
    use super::*;

    #[test]
    fn each_story_gives_its_actions() {
        let hung = |suspect, driver_resets| Event::Hung {
            suspect,
            driver_resets,
        };
        let lost = |suspect| Event::Lost { suspect };
        let back = |from, to| Action::GoBack { from, to };
        let (a, b) = (Some('a'), Some('b'));
        #[rustfmt::skip]
        let stories = [
            ("a software driver hangs", vec![
                (hung(b, false), vec![back('b', None), Abandon, Replace]),
                (Finished('a'), vec![]),
                (hung(b, false), vec![back('b', a), Abandon, Replace]),
            ]),
            ("a GPU hangs, and is reset or finishes", vec![
                (Finished('a'), vec![]),
                (hung(b, true), vec![back('b', a)]),
                (hung(a, true), vec![]),
                (Finished('b'), vec![]),
                (lost(a), vec![Replace]),
                (hung(b, true), vec![back('b', a)]),
                (Drained, vec![Replace]),
                (Drained, vec![]),
            ]),
            ("the good version gets two tries", vec![
                (Finished('a'), vec![]),
                (lost(a), vec![Report, Replace]),
                (Finished('a'), vec![]),
                (lost(a), vec![back('a', None), Replace]),
                (lost(b), vec![back('b', None), Replace]),
            ]),
            ("others' faults cost it no try, and a save gives one back", vec![
                (Finished('a'), vec![]),
                (lost(None), vec![Report, Replace]),
                (lost(b), vec![back('b', a), Replace]),
                (hung(a, true), vec![Report]),
                (Saved, vec![]),
                (Drained, vec![Replace]),
                (lost(a), vec![Report, Replace]),
            ]),
        ];
        for (story, steps) in stories {
            let mut recovery = Recovery::new();
            for (step, (event, actions)) in steps.into_iter().enumerate() {
                assert_eq!(recovery.on(event), actions, "{story}, step {step}");
            }
        }
    }
}
