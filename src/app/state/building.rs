//! From loads and choices to requests, and from the worker's answers to what is shown.

use std::sync::Arc;

use anyhow::Result;

use super::{EditorState, Version};
use crate::app::history::History;
use crate::app::recovery::Event;
use crate::live::{Configuration, Explained, Load, Request};
use crate::render::GpuScene;
use crate::scene::Choices;

impl EditorState {
    /// Brings the picture's values, the build and the next launch up to date with the choices.
    pub fn commit(&mut self) {
        self.record_step();
        self.keep_choices();
        if let Some(shown) = &mut self.shown
            && shown.choices != self.choices
            && let choices = drawable(&shown.built, &self.choices)
            && shown.choices != *choices
        {
            self.revision += 1;
            *shown = Version::new(shown.built.clone(), choices, self.revision);
        }
        let (Some(scene), Some(worker)) = (self.scene.clone(), &self.worker) else {
            return;
        };
        let choices = self.choices.clone();
        let configuration = Configuration { scene, choices };
        let last = self.requested.as_ref();
        let same =
            last.filter(|last| last.configuration == configuration && last.viewed == self.viewed);
        // One bake at a time follows the clock, or each would cancel the one before.
        let follows_clock =
            self.shown.iter().any(|it| it.built.meshes_follow_clock) && !self.is_building;
        if same.is_some_and(|last| !follows_clock || last.moment.time == self.clock.moment.time) {
            return;
        }
        let request = Request {
            number: last.map_or(0, |last| last.number + 1),
            configuration,
            moment: self.clock.moment,
            viewed: self.viewed.clone(),
            takes_draft: same.is_none(),
        };
        worker.request(request.clone());
        self.requested = Some(request);
        self.is_building = true;
    }

    /// Gives back an error that it has shown.
    pub fn on_load(&mut self, load: Load) -> Result<()> {
        // It began before other files were asked for, as when a save has just taken in the model.
        if load.source != self.opened {
            return Ok(());
        }
        let scene = load.scene.inspect_err(|error| {
            self.complain(error, true);
            self.return_to_shown_source();
        })?;
        if load.reload.saved.is_some() {
            self.problem = None;
            self.recovery.on(Event::Saved);
        }
        self.scene = Some(scene);
        self.reload = Some(load.reload);
        Ok(())
    }

    /// Gives back an error that it has shown.
    pub fn on_build(&mut self, number: u64, built: Result<Arc<GpuScene>>) -> Result<()> {
        let request = self.requested.as_ref().filter(|it| it.number == number);
        let is_newest = request.is_some_and(|it| self.is_wanted(&it.configuration));
        if request.is_some() {
            self.is_building = built.as_ref().is_ok_and(|built| built.is_draft);
        }
        match built {
            Ok(built) => self.show(built),
            Err(error) if is_newest => {
                self.complain(&error, self.reload.is_some());
                if self.reload.is_some() {
                    self.give_up_scene();
                }
                return Err(error);
            }
            Err(_) => {}
        }
        Ok(())
    }

    /// The GPU has finished a frame of this revision.
    pub fn on_frame(&mut self, revision: u64) {
        self.finished = Some(revision);
        // New values are drawn with the old build until theirs comes, and that proves little.
        if let Some(shown) = &self.shown
            && shown.revision == revision
            && shown.built.choices == shown.choices
            && !shown.built.is_draft
        {
            self.recovery.on(Event::Finished(shown.configuration()));
        }
    }

    /// `from` has hung, with `error`.
    pub fn go_back(
        &mut self,
        error: &anyhow::Error,
        from: &Configuration,
        to: Option<&Configuration>,
    ) {
        match self.is_wanted(from) {
            true => self.complain(error, true),
            // A save that came during the wait may have mended it already.
            false => say!("{}", Explained(error)),
        }
        self.shown = None;
        match to.filter(|to| Arc::ptr_eq(&to.scene, &from.scene)) {
            // The files are the same, so a choice did it. Those made since then are innocent.
            Some(to) => self.without_a_step(|it| it.choices.follow(&from.choices, &to.choices)),
            None if self.is_wanted(from) => self.give_up_scene(),
            None => {}
        }
    }

    fn is_wanted(&self, configuration: &Configuration) -> bool {
        self.scene
            .iter()
            .any(|scene| Arc::ptr_eq(scene, &configuration.scene))
    }

    fn give_up_scene(&mut self) {
        let shown = self.shown.as_ref().map(|shown| &shown.built.scene);
        self.scene = shown
            .or(self.recovery.good().map(|good| &good.scene))
            .cloned();
        self.reload = None;
        self.return_to_shown_source();
    }

    /// After a dropped file that does not work, saves of the scene on screen must still show.
    fn return_to_shown_source(&mut self) {
        if self.opened != self.source && self.scene.is_some() {
            self.opened = self.source.clone();
            self.live.open(self.source.clone(), None);
        }
    }

    fn show(&mut self, built: Arc<GpuScene>) {
        let is_newest = self.scene.iter().any(|it| Arc::ptr_eq(it, &built.scene));
        if let Some(reload) = self.reload.take_if(|_| is_newest) {
            reload.report(&built);
            let is_other_scene = !self.source.is_same_scene(&built.scene.source);
            self.without_a_step(|state| {
                state.forget_saved_choices();
                state.follow_source(built.scene.source.clone());
            });
            if is_other_scene {
                self.history = History::new(self.look());
            }
            if !self.shown.iter().any(|old| old.built.draws_like(&built)) {
                self.stopwatch.lap();
            }
        }
        self.problem.take_if(|problem| !problem.is_in_files);

        self.frame(&built);

        let old = self.shown.as_ref();
        if old.is_some_and(|old| old.built.is_draft || old.built.view != built.view) {
            self.stopwatch.restart();
        }
        let choices = drawable(&built, &self.choices).clone();
        let same = old.filter(|old| {
            old.built.draws_like(&built)
                && Arc::ptr_eq(&old.built.scene, &built.scene)
                && old.values == built.scene.values(&choices)
        });
        let revision = same.map(|old| old.revision).unwrap_or_else(|| {
            self.wants_preview = built.has_new_pipelines;
            self.revision += 1;
            self.revision
        });
        self.shown = Some(Version::new(built, &choices, revision));
        if self.finished == Some(revision) {
            self.on_frame(revision);
        }
    }
}

/// New values show at once with the old build, unless they would raise the drawn ground over a
/// camera that does not know its new heights yet.
fn drawable<'a>(built: &'a GpuScene, wanted: &'a Choices) -> &'a Choices {
    match built.scene.moves_ground(&built.choices, wanted) {
        true => &built.choices,
        false => wanted,
    }
}
