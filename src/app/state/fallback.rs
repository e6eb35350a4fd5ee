//! Going back to a version that works, when the GPU cannot finish one.
//!
//! The window and the building thread share a queue, so both may report one hang, the window first.
//! A `builder` comes with the report if the device has been replaced.

use std::mem;
use std::sync::{Arc, Weak};

use super::{EditorState, Version};
use crate::gpu::Device;
use crate::live::{Explained, Halt, Restoration};
use crate::render::Builder;
use crate::scene::{Choices, Scene};

/// What the GPU has finished, and what it has not.
#[derive(Default)]
pub struct Record {
    /// The revision of the last finished frame.
    finished: Option<u64>,
    /// The last version that was built in full for its own values, and then finished a frame.
    proven: Option<Version>,
    pub has_had_second_chance: bool,
    /// The device on which that chance was just taken.
    excused: Weak<Device>,
    /// The device that a frame is holding up. What else fails on it is not to blame.
    blocked: Weak<Device>,
}

impl EditorState {
    /// The GPU has finished a frame of `version`.
    pub fn prove(&mut self, version: &Version) {
        (self.record.excused, self.record.blocked) = Default::default();
        if self.record.finished.replace(version.revision) != Some(version.revision) {
            self.keep_if_proven();
        }
    }

    /// Called after a frame and after a build: new values are drawn with the old build until theirs comes.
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
        let culprit = suspect.filter(|Version { built, values, .. }| {
            let is_proven = self
                .record
                .proven_with(&built.scene, &built.choices)
                .is_some_and(|proven| proven.values == *values);
            !is_proven || !self.record.excuse(&self.device)
        });
        let Some(Version { built, choices, .. }) = culprit else {
            return self.fall_back(&error, None, builder);
        };
        self.record.blocked = Arc::downgrade(&self.device);
        self.fall_back(
            &error.context(built.failure()),
            Some((built.scene.clone(), choices)),
            builder,
        );
    }

    /// The building thread found the GPU stuck or lost.
    pub fn fall_back_from_build(&mut self, halt: Halt, builder: Option<Builder>) {
        let device = Arc::downgrade(&halt.device);
        let (was_held_up, was_excused) = (
            self.record.blocked.ptr_eq(&device),
            self.record.excused.ptr_eq(&device),
        );
        let is_proven = halt
            .rebuilding
            .as_ref()
            .is_some_and(|(scene, choices)| self.record.proven_with(scene, choices).is_some());
        if was_excused && !is_proven {
            // The frame was only waiting behind this work.
            self.record.has_had_second_chance = false;
        }
        let is_innocent =
            was_held_up || (is_proven && (was_excused || self.record.excuse(&halt.device)));
        let culprit = halt.rebuilding.filter(|_| !is_innocent);
        self.fall_back(&halt.error, culprit, builder);
        self.live.resume(was_held_up);
    }

    fn fall_back(
        &mut self,
        error: &anyhow::Error,
        culprit: Option<(Arc<Scene>, Choices)>,
        builder: Option<Builder>,
    ) {
        let (culprit, blamed) = culprit.unzip();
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
            // The files are the same, so a choice did it. Those made since then are innocent.
            self.choices
                .follow(&blamed.unwrap_or_default(), &proven.built.choices);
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
}

impl Record {
    fn proven_with(&self, scene: &Arc<Scene>, choices: &Choices) -> Option<&Version> {
        self.proven
            .as_ref()
            .filter(|proven| proven.is_of(scene) && proven.built.choices == *choices)
    }

    /// The proven version has hung. It was probably held up by something else, so it gets a second
    /// chance. But it may hang at some times or from some angles, so it gets no third.
    fn excuse(&mut self, device: &Arc<Device>) -> bool {
        if mem::replace(&mut self.has_had_second_chance, true) {
            self.proven = None;
            return false;
        }
        self.excused = Arc::downgrade(device);
        true
    }
}

impl Version {
    fn is_of(&self, scene: &Arc<Scene>) -> bool {
        Arc::ptr_eq(&self.built.scene, scene)
    }
}
