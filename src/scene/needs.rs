//! What a view of a scene needs: its draws, and the passes behind them.

use std::collections::HashSet;

use super::passes::{Group, Pass, Read, Work};
use super::{Choices, Draw, Scene};

impl Scene {
    /// The draws of `pass` that the chosen view shows, in order.
    pub fn draws_of<'a>(
        &'a self,
        pass: &'a Pass,
        choices: &'a Choices,
    ) -> impl Iterator<Item = &'a Draw> {
        let indices = match &pass.work {
            Work::Draws(indices) => indices.as_slice(),
            Work::Upload | Work::Dispatch(_) => &[],
        };
        let draws = indices.iter().map(|&index| &self.draws[index]);
        draws.filter(|draw| self.shows(draw, choices))
    }

    /// What `pass` reads in the chosen view.
    pub fn reads_of<'a>(
        &'a self,
        pass: &'a Pass,
        choices: &'a Choices,
    ) -> impl Iterator<Item = &'a Read> {
        let is_shown = |index: usize| self.shows(&self.draws[index], choices);
        (pass.reads.iter()).filter(move |read| read.draw.is_none_or(is_shown))
    }

    /// The groups that the picture, if it is wanted, and the resources `wanted` are made by, in order.
    pub fn groups_behind<'a>(
        &'a self,
        choices: &'a Choices,
        wants_picture: bool,
        wanted: impl IntoIterator<Item = &'a str>,
    ) -> Vec<&'a Group> {
        let mut wanted: HashSet<&str> = wanted.into_iter().collect();
        let is_needed = |group: &Group, wanted: &HashSet<&str>| match group.writes().next() {
            Some(_) => group.writes().any(|name| wanted.contains(name.as_str())),
            None => wants_picture,
        };
        // One sweep is not enough, since `previous_` may name a later group.
        let mut count = None;
        while count.replace(wanted.len()) != Some(wanted.len()) {
            for group in self.groups.iter().rev() {
                if is_needed(group, &wanted) {
                    let passes = group.passes.iter();
                    let reads = passes.flat_map(|pass| self.reads_of(pass, choices));
                    wanted.extend(reads.map(|read| read.name.as_str()));
                }
            }
        }
        let groups = self.groups.iter();
        groups.filter(|group| is_needed(group, &wanted)).collect()
    }

    /// Whether the chosen view has `draw`.
    pub fn shows(&self, draw: &Draw, choices: &Choices) -> bool {
        self.view(choices).is_none_or(|(view, _)| draw.is_in(view))
    }
}
