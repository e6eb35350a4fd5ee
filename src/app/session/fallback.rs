//! Going back to a version that works, when the GPU cannot finish one.

use std::sync::Arc;

use super::{Session, Version};
use crate::live::{Explained, Restoration};
use crate::render::Builder;

impl Session {
    /// The GPU has finished a frame of `version`.
    pub fn prove(&mut self, version: &Version) {
        let is_new = self
            .proven
            .as_ref()
            .is_none_or(|(proven, _)| proven.revision != version.revision);
        if is_new
            && self
                .shown
                .as_ref()
                .is_some_and(|shown| shown.revision == version.revision)
        {
            self.proven = Some((version.clone(), self.requested.choices.clone()));
        }
    }

    /// The GPU is stuck or lost, perhaps in a frame of `suspect`. With a `builder`, the old device is
    /// gone, and everything has to be built again.
    pub fn fall_back(
        &mut self,
        error: anyhow::Error,
        suspect: Option<Version>,
        builder: Option<Builder>,
    ) {
        let culprit = suspect.filter(|suspect| self.is_to_blame(suspect));
        let is_culprit = |version: &Version| {
            culprit
                .as_ref()
                .is_some_and(|culprit| Arc::ptr_eq(&culprit.built.scene, &version.built.scene))
        };
        let error = match &culprit {
            Some(culprit) => error.context(culprit.built.failure()),
            None => error,
        };
        // A save that came during the wait may have mended it already.
        match self
            .shown
            .as_ref()
            .is_some_and(|shown| culprit.is_some() && !is_culprit(shown))
        {
            true => say!("{}", Explained(&error)),
            false => self.complain(&error, true),
        }

        if let Some((_, choices)) = self
            .proven
            .as_ref()
            .filter(|(proven, _)| is_culprit(proven))
        {
            // The files are the same, so a value did it.
            self.choices = choices.clone();
            self.requested.choices = choices.clone();
            self.live.request(self.requested.clone());
        }
        let proven = self.proven.as_ref().map(|(version, _)| version.clone());
        let good = proven.as_ref().map(|version| version.built.scene.clone());
        if let Some(builder) = &builder {
            (self.device, self.shown) = (builder.gpu.device.clone(), None);
        } else if self.shown.as_ref().is_some_and(is_culprit) {
            self.shown = proven;
        }
        (self.held, self.wants_preview) = (None, false);
        self.live.restore(Restoration {
            culprit: culprit.map(|version| version.built.scene.clone()),
            good,
            builder,
        });
    }

    /// A version that has finished frames was probably held up by something else, so it gets a second
    /// chance. But it may be one that hangs only at some times, or from some angles.
    fn is_to_blame(&mut self, suspect: &Version) -> bool {
        let is_proven = self
            .proven
            .as_ref()
            .is_some_and(|(proven, _)| proven.revision == suspect.revision);
        if is_proven && std::mem::replace(&mut self.has_had_second_chance, true) {
            self.proven = None;
            return true;
        }
        !is_proven
    }
}
