//! What the user is looking at and has chosen. None of it is lost to a reload.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};

use super::clock::Clock;
use super::stopwatch::Stopwatch;
use crate::live::{Errand, Explained, Live, Request, Update};
use crate::render::{Builder, Built};
use crate::scene::{self, Camera, CameraChoices, Choices, Loader, SaveAs, Source, Values};
use crate::texels::Texels;

/// What the command line says about the scene.
pub struct Opening {
    pub source: Source,
    pub loader: Loader,
    pub choices: Choices,
    pub camera: CameraChoices,
    pub time: f64,
}

/// A built scene, with the values to draw it with.
#[derive(Clone)]
pub struct Version {
    pub built: Arc<Built>,
    pub values: Values,
}

/// Why the picture is not what the files or the overlay ask for.
pub struct Problem {
    pub text: String,
    /// Only a save can mend it, and not a change in the overlay.
    is_in_files: bool,
}

pub struct Session {
    live: Live,
    pub source: Source,
    pub shown: Option<Version>,
    /// Goes up whenever `shown` would give another picture.
    pub revision: u64,
    /// The overlay edits these two, and `commit` acts on that.
    pub choices: Choices,
    pub viewed: Option<(String, u32)>,
    pub camera: Camera,
    pub clock: Clock,
    pub stopwatch: Stopwatch,
    pub problem: Option<Problem>,
    /// A slice that has arrived, for the overlay to take.
    pub slice: Option<Texels>,
    pub held: Option<Version>,
    /// The share of the window's width that shows `held`.
    pub wipe: f32,
    /// Nothing has been drawn with the newest pipelines yet.
    pub wants_preview: bool,
    requested: Request,
    is_building: bool,
    /// The command line's camera, which belongs to the view that it opened.
    opening_camera: (Option<String>, CameraChoices),
    /// The last state whose frame the GPU finished.
    proven: Option<(Version, Choices, u64)>,
    /// Choices that are in the file now, and can be dropped once the file is back.
    saved: Option<(Choices, SaveAs)>,
}

impl Session {
    pub fn new(
        opening: Opening,
        builder: Builder,
        tell: impl Fn(Update) + Send + 'static,
    ) -> Result<Self> {
        let Opening {
            source,
            loader,
            choices,
            camera,
            time,
        } = opening;
        let clock = Clock::starting_at(time);
        let requested = Request {
            choices: choices.clone(),
            moment: clock.moment,
            viewed: None,
            takes_drafts: true,
        };
        Ok(Self {
            live: Live::start(source.clone(), loader, builder, requested.clone(), tell)?,
            source,
            shown: None,
            revision: 0,
            opening_camera: (choices.view.clone(), camera),
            choices,
            viewed: None,
            camera: Camera::default(),
            clock,
            stopwatch: Stopwatch::default(),
            problem: None,
            slice: None,
            held: None,
            wipe: 0.5,
            wants_preview: false,
            requested,
            is_building: false,
            proven: None,
            saved: None,
        })
    }

    /// Gives the outcome of anything that the user asked for and should hear about.
    pub fn update(&mut self, update: Update) -> Option<Result<String>> {
        self.is_building = false;
        match update {
            Update::Loaded(built, reload) => {
                reload.report(&built);
                self.problem = None;
                self.source = built.scene.source.clone();
                self.forget_saved_choices();
                if !self
                    .shown
                    .as_ref()
                    .is_some_and(|shown| shown.built.draws_like(&built))
                {
                    self.stopwatch.lap();
                }
                self.show(built);
            }
            Update::Rebuilt(built) => {
                self.problem.take_if(|problem| !problem.is_in_files);
                self.show(built);
            }
            Update::LoadFailed(error) => self.complain(&error, true),
            Update::RequestFailed(error) => self.complain(&error, false),
            Update::Slice(texels) => self.slice = Some(texels),
            Update::Picked(Ok(values)) => self.choices.values.extend(values),
            Update::Picked(Err(error)) => return Some(Err(error)),
            Update::Exported(outcome) => return Some(outcome),
        }
        None
    }

    /// Sets each `@pick` parameter from a click on the picture.
    pub fn pick(&self, size: [u32; 2], pixel: [u32; 2]) {
        let can_pick = |shown: &Version| {
            shown
                .built
                .scene
                .parameters
                .iter()
                .any(|parameter| parameter.hints.is_picked)
        };
        if let Some(Version { built, values }) = self.shown.clone().filter(can_pick) {
            self.live.send(Errand::Pick {
                built,
                values,
                camera: self.camera,
                moment: self.clock.moment,
                size,
                pixel,
            });
        }
    }

    pub fn export(&self, name: String, path: PathBuf) {
        self.live.send(Errand::Export {
            name,
            path,
            moment: self.clock.moment,
        });
    }

    /// Shows a dropped model, or opens a dropped scene.
    pub fn open_dropped(&mut self, path: &Path) {
        match self.source.with_dropped(path, self.choices.view.clone()) {
            Ok(source) => self.live.open(source),
            Err(error) => self.complain(&error, false),
        }
    }

    /// Shows the view with this place in the manifest, if there is one.
    pub fn choose_view(&mut self, index: usize) {
        if let Some((name, _)) = self
            .shown
            .as_ref()
            .and_then(|shown| shown.built.scene.views.get_index(index))
        {
            self.choices.view = Some(name.clone());
        }
    }

    /// Acts on whatever has changed since the last frame.
    pub fn commit(&mut self) {
        let Some(shown) = &mut self.shown else { return };
        let has_new_choices = self.choices != self.requested.choices;
        if has_new_choices {
            shown.values = shown.built.scene.values(&self.choices);
            self.revision += 1;
        }
        // One bake at a time follows the clock, or each would cancel the one before.
        let is_behind = shown.built.images_follow_clock
            && !self.is_building
            && self.clock.moment.time != self.requested.moment.time;
        if has_new_choices || is_behind || self.viewed != self.requested.viewed {
            self.requested = Request {
                choices: self.choices.clone(),
                moment: self.clock.moment,
                viewed: self.viewed.clone(),
                takes_drafts: true,
            };
            self.live.request(self.requested.clone());
            self.is_building = true;
        }
    }

    /// Whether the picture changes with the clock.
    pub fn follows_clock(&self) -> bool {
        let mut versions = self.shown.iter().chain(&self.held);
        self.camera.spin != 0.0
            || versions.any(|version| {
                version.built.draws_follow_clock || version.built.images_follow_clock
            })
    }

    pub fn is_draft(&self) -> bool {
        self.shown
            .as_ref()
            .is_some_and(|shown| shown.built.is_draft)
    }

    pub fn reset_view(&mut self) {
        if let Some(shown) = &self.shown {
            self.camera = self.home(&shown.built);
        }
    }

    /// Holds the version on screen, or lets go of the one held.
    pub fn toggle_hold(&mut self) {
        self.held = if self.held.is_some() {
            None
        } else {
            self.shown.clone()
        };
        self.revision += 1;
    }

    /// The GPU has finished a frame of `revision`.
    pub fn prove(&mut self, revision: u64) {
        if revision == self.revision
            && self
                .proven
                .as_ref()
                .is_none_or(|(.., proven)| *proven != revision)
        {
            self.proven = self
                .shown
                .clone()
                .map(|shown| (shown, self.requested.choices.clone(), revision));
        }
    }

    /// The GPU could not finish a frame: goes back to the last state that it could. With a
    /// `builder`, the old device is gone, and everything has to be built again.
    pub fn fall_back(&mut self, error: anyhow::Error, builder: Option<Builder>) {
        let error = match &self.shown {
            Some(shown) => error.context(shown.built.failure()),
            None => error,
        };
        self.complain(&error, true);
        // A state that has finished frames before can still be the one that hangs, at a later time.
        let proven = self
            .proven
            .take()
            .filter(|(.., revision)| *revision != self.revision);
        let (version, choices) = proven
            .map(|(version, choices, _)| (version, choices))
            .unzip();
        if let Some(choices) = choices {
            self.requested.choices = choices.clone();
            self.choices = choices;
            self.live.request(self.requested.clone());
        }
        let scene = version.as_ref().map(|version| version.built.scene.clone());
        self.shown = version.filter(|_| builder.is_none());
        (self.held, self.wants_preview, self.revision) = (None, false, self.revision + 1);
        self.live.restore(scene, builder);
    }

    /// Writes the choices to the scene's manifest. With a `folder`, the scene moves there first.
    pub fn save(&mut self, target: SaveAs, folder: Option<&Path>) -> Result<()> {
        let scene = &self
            .shown
            .as_ref()
            .context("there is no scene to save yet")?
            .built
            .scene;
        let moved = folder
            .map(|folder| scene.move_to_folder(folder))
            .transpose()?;
        scene::save(
            &moved.as_ref().unwrap_or(&self.source).manifest,
            scene,
            &self.choices,
            &target,
        )?;
        if let Some(source) = moved {
            self.live.open(source.clone());
            self.source = source;
        }
        self.saved = Some((self.choices.clone(), target));
        Ok(())
    }

    /// Lets the file speak for what was saved to it, so that later edits of the file show.
    fn forget_saved_choices(&mut self) {
        let Some((saved, target)) = self.saved.take() else {
            return;
        };
        self.choices
            .values
            .retain(|name, literal| saved.values.get(name) != Some(literal));
        self.choices.preset = match target {
            SaveAs::Preset(name) => Some(name),
            SaveAs::Values => {
                self.choices
                    .volumes
                    .retain(|name, volume| saved.volumes.get(name) != Some(volume));
                None
            }
        };
    }

    fn show(&mut self, built: Arc<Built>) {
        let old = self.shown.as_ref().map(|shown| &shown.built);
        // The user's own turning survives, unless the view is another one or has been edited.
        if old.is_none_or(|old| old.view != built.view || old.camera != built.camera) {
            if old.is_none() {
                self.opening_camera.0 = built.view.clone();
            }
            self.camera = self.home(&built);
        }
        if old.is_some_and(|old| old.is_draft || old.view != built.view) {
            self.stopwatch.restart();
        }
        if old.is_none_or(|old| !old.draws_like(&built) || !Arc::ptr_eq(&old.scene, &built.scene)) {
            self.revision += 1;
            self.wants_preview = built.has_new_pipelines;
        }
        self.shown = Some(Version {
            values: built.scene.values(&self.choices),
            built,
        });
    }

    fn home(&self, built: &Built) -> Camera {
        let (view, choices) = &self.opening_camera;
        if built.view == *view {
            choices.over(built.camera)
        } else {
            built.camera
        }
    }

    fn complain(&mut self, error: &anyhow::Error, is_in_files: bool) {
        let text = Explained(error).to_string();
        // A save deserves an answer each time. A dragged slider does not.
        if is_in_files
            || self
                .problem
                .as_ref()
                .is_none_or(|problem| problem.text != text)
        {
            say!("{text}");
        }
        if is_in_files
            || self
                .problem
                .as_ref()
                .is_none_or(|problem| !problem.is_in_files)
        {
            self.problem = Some(Problem { text, is_in_files });
        }
    }
}
