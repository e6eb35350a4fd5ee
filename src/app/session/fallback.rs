//! Going back to a version that works, when the GPU cannot finish one.
//!
//! Each way in takes a `builder` if the old device is gone, and everything has to be built again.

use std::sync::{Arc, Weak};

use super::{Session, Version};
use crate::gpu::Device;
use crate::live::{Explained, Halt, Restoration};
use crate::render::Builder;
use crate::scene::Scene;

/// What the GPU has finished, and what it has not.
#[derive(Default)]
pub struct Record {
    /// The revision of the last finished frame.
    finished: Option<u64>,
    /// The last version that was built in full for its own values, and then finished a frame.
    proven: Option<Version>,
    pub has_had_second_chance: bool,
    /// The device that a frame is holding up. What else fails on it is not to blame.
    blocked: Weak<Device>,
}

impl Session {
    /// The GPU has finished a frame of `version`.
    pub fn prove(&mut self, version: &Version) {
        self.record.blocked = Weak::new();
        if self.record.finished.replace(version.revision) != Some(version.revision) {
            self.keep_if_proven();
        }
    }

    /// New values are drawn with the old build until theirs comes, so either may be the last to end.
    pub(super) fn keep_if_proven(&mut self) {
        if let Some(shown) = &self.shown
            && self.record.finished == Some(shown.revision)
            && shown.built.choices == self.requested.choices
            && !shown.built.is_draft
        {
            self.record.proven = Some(shown.clone());
        }
    }

    /// The window found the GPU stuck or lost, perhaps in a frame of `suspect`.
    pub fn fall_back_from_frame(
        &mut self,
        error: anyhow::Error,
        suspect: Option<Version>,
        builder: Option<Builder>,
    ) {
        let culprit = suspect.filter(|suspect| self.is_to_blame(&suspect.built.scene));
        let Some(Version { built, .. }) = culprit else {
            return self.fall_back(&error, None, builder);
        };
        self.record.blocked = Arc::downgrade(&self.device);
        self.fall_back(
            &error.context(built.failure()),
            Some(built.scene.clone()),
            builder,
        );
    }

    /// The building thread found the GPU stuck or lost.
    pub fn fall_back_from_build(&mut self, halt: Halt, builder: Option<Builder>) {
        let was_held_up = self.record.blocked.ptr_eq(&Arc::downgrade(&halt.device));
        let culprit = halt
            .rebuilt
            .filter(|scene| !was_held_up && self.is_to_blame(scene));
        self.fall_back(&halt.error, culprit, builder);
        self.live.resume(was_held_up);
    }

    fn fall_back(
        &mut self,
        error: &anyhow::Error,
        culprit: Option<Arc<Scene>>,
        builder: Option<Builder>,
    ) {
        let is_culprit = |version: &Version| {
            culprit
                .as_ref()
                .is_some_and(|culprit| version.is_of(culprit))
        };
        // A save that came during the wait may have mended it already.
        match self
            .shown
            .as_ref()
            .is_some_and(|shown| culprit.is_some() && !is_culprit(shown))
        {
            true => say!("{}", Explained(error)),
            false => self.complain(error, true),
        }

        let proven = self.record.proven.clone();
        if let Some(proven) = proven.as_ref().filter(|proven| is_culprit(proven)) {
            // The files are the same, so a choice did it.
            self.choices = proven.built.choices.clone();
            self.requested.choices = self.choices.clone();
            self.live.request(self.requested.clone());
        }
        let good = proven.as_ref().map(|version| version.built.scene.clone());
        if let Some(builder) = &builder {
            (self.device, self.shown) = (builder.gpu.device.clone(), None);
        } else if self.shown.as_ref().is_some_and(is_culprit) {
            self.shown = proven.filter(|proven| proven.built.is_on(&self.device));
        }
        (self.held, self.wants_preview) = (None, false);
        self.live.restore(Restoration {
            culprit,
            good,
            builder,
        });
    }

    /// A scene that has finished frames with these choices was probably held up by something else, so
    /// it gets a second chance. But it may hang only at some times, or from some angles.
    fn is_to_blame(&mut self, scene: &Arc<Scene>) -> bool {
        let is_proven = self.record.proven.as_ref().is_some_and(|proven| {
            proven.is_of(scene) && proven.built.choices == self.requested.choices
        });
        if is_proven && std::mem::replace(&mut self.record.has_had_second_chance, true) {
            self.record.proven = None;
            return true;
        }
        !is_proven
    }
}

impl Version {
    fn is_of(&self, scene: &Arc<Scene>) -> bool {
        Arc::ptr_eq(&self.built.scene, scene)
    }
}
