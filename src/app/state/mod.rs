//! What the user is looking at and has chosen. None of it is lost to a reload.

mod fallback;
mod saving;
mod unsaved;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::clock::Clock;
use super::navigation::{self, Turn};
use super::stopwatch::Stopwatch;
use crate::export::FileKind;
use crate::gpu::Device;
use crate::live::{Explained, Live, Request, Task, Update};
use crate::render::{Builder, GpuScene};
use crate::scene::{Camera, CameraChoices, Choices, HeightMap, Loader, SaveAs, Source, Values};
use crate::texels::Texels;
use fallback::Record;
use unsaved::{Unsaved, UnsavedFile};

/// What the command line says about the scene.
pub struct Opening {
    pub source: Source,
    pub loader: Loader,
    pub choices: Choices,
    pub camera: CameraChoices,
    pub time: f64,
    /// Restore the choices that were not saved last time, and keep this time's.
    pub keeps_choices: bool,
}

/// A built scene, with the values to draw it with.
#[derive(Clone)]
pub struct Version {
    pub built: Arc<GpuScene>,
    pub values: Values,
    /// What the values come from.
    pub choices: Choices,
    /// Differs between versions that would give different pictures.
    pub revision: u64,
}

/// Why the picture is not what the files or the overlay ask for.
pub struct Problem {
    pub text: String,
    /// Only a save can mend it, and not a change in the overlay.
    is_in_files: bool,
}

pub struct EditorState {
    live: Live,
    pub source: Source,
    pub shown: Option<Version>,
    /// The highest revision so far.
    revision: u64,
    /// The one that draws. A build for an earlier one may still arrive.
    pub device: Arc<Device>,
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
    record: Record,
    /// The view that `camera` started from, and where that was.
    camera_origin: Option<(Option<String>, Camera)>,
    /// Choices that are in the file now, and can be dropped once the file is back.
    saved: Option<(Choices, SaveAs)>,
    unsaved: UnsavedFile,
    /// The choices as `unsaved` last heard of them.
    kept: Choices,
    /// What came back from the last launch, until it is saved or discarded.
    pub restored: Option<Unsaved>,
    /// The exports that are not done, oldest first.
    pub exports: VecDeque<String>,
    /// The window closes once they are.
    pub is_quitting: bool,
}

impl EditorState {
    pub fn new(
        opening: Opening,
        builder: Builder,
        notify: impl Fn(Update) + Send + 'static,
    ) -> Result<Self> {
        let Opening {
            mut source,
            loader,
            mut choices,
            camera,
            time,
            keeps_choices,
        } = opening;
        let unsaved = match keeps_choices {
            true => UnsavedFile::open(&source),
            false => UnsavedFile::none(),
        };
        let allowed = unsaved.contents.under(&choices, &source);
        let restored = saving::restore(allowed, &mut choices, &mut source);
        let clock = Clock::starting_at(time);
        let requested = Request {
            choices: choices.clone(),
            moment: clock.moment,
            viewed: None,
            takes_drafts: true,
        };
        Ok(Self {
            device: builder.gpu.device.clone(),
            record: Record::default(),
            camera_origin: None,
            live: Live::start(source.clone(), loader, builder, requested.clone(), notify)?,
            source,
            shown: None,
            revision: 0,
            opening_camera: (choices.view.clone(), camera),
            kept: choices.clone(),
            unsaved,
            restored,
            exports: VecDeque::new(),
            is_quitting: false,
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
            saved: None,
        })
    }

    /// Gives the outcome of anything that the user asked for and should hear about.
    pub fn update(&mut self, update: Update) -> Option<Result<String>> {
        match &update {
            Update::Loaded(built, _) | Update::Rebuilt(built) => self.is_building = built.is_draft,
            Update::LoadFailed(_) | Update::RequestFailed(_) | Update::Halted(_) => {
                self.is_building = false
            }
            Update::Slice(_) | Update::Picked(_) | Update::Exported(_) => {}
        }
        match update {
            Update::Loaded(built, reload) => {
                reload.report(&built);
                (self.problem, self.record.has_had_second_chance) = (None, false);
                self.forget_saved_choices();
                self.follow_source(built.scene.source.clone());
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
            Update::Halted(halt) => self.fall_back_from_build(halt, None),
            Update::Slice(texels) => self.slice = Some(texels),
            Update::Picked(Ok(values)) => self.choices.values.extend(values),
            Update::Picked(Err(error)) => return Some(Err(error)),
            Update::Exported(outcome) => {
                self.exports.pop_front();
                return Some(outcome);
            }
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
        if let Some(Version { built, values, .. }) = self.shown.clone().filter(can_pick) {
            self.live.send(Task::Pick {
                built,
                values,
                camera: self.camera,
                moment: self.clock.moment,
                size,
                pixel,
            });
        }
    }

    pub fn export(&mut self, name: String, kind: FileKind) {
        let plain_name = name.replace(|c: char| !c.is_alphanumeric(), "_");
        self.exports
            .push_back(format!("{name} as .{}", kind.extension()));
        self.live.send(Task::Export {
            stem: format!("{}-{plain_name}", self.source.name()),
            name,
            kind,
            choices: self.choices.clone(),
            moment: self.clock.moment,
        });
    }

    /// Shows a dropped model, or opens a dropped scene.
    pub fn open_dropped(&self, path: &Path) {
        self.live.open_dropped(path, self.choices.view.clone());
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

    /// Acts on whatever has changed since the last call.
    pub fn commit(&mut self) {
        self.keep_choices();
        let Some(shown) = &mut self.shown else { return };
        let has_new_choices = self.choices != self.requested.choices;
        if has_new_choices {
            shown.values = shown.built.scene.values(&self.choices);
            shown.choices = self.choices.clone();
            self.revision += 1;
            shown.revision = self.revision;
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
                takes_drafts: has_new_choices || !is_behind,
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

    pub fn turn(&mut self, by: Turn) {
        self.camera = navigation::turn(self.camera, by, self.ground());
    }

    pub fn zoom(&mut self, notches: f32) {
        self.camera = navigation::zoom(self.camera, notches, self.ground());
    }

    fn ground(&self) -> Option<&HeightMap> {
        self.shown.as_ref()?.built.ground.as_deref()
    }

    pub fn reset_view(&mut self) {
        if let Some(shown) = &self.shown {
            self.camera = navigation::lift(self.home(&shown.built), self.ground());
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
        self.shown
            .iter_mut()
            .for_each(|shown| shown.revision = self.revision);
    }

    fn show(&mut self, built: Arc<GpuScene>) {
        if !built.is_on(&self.device) {
            return;
        }
        // The user's own turning survives, unless the view is another one or has been edited.
        let origin = Some((built.view.clone(), built.camera));
        if self.camera_origin != origin {
            if self.camera_origin.is_none() {
                self.opening_camera.0 = built.view.clone();
            }
            (self.camera, self.camera_origin) = (self.home(&built), origin);
        }
        self.camera = navigation::lift(self.camera, built.ground.as_deref());
        let old = self.shown.as_ref();
        if old.is_some_and(|old| old.built.is_draft || old.built.view != built.view) {
            self.stopwatch.restart();
        }
        let same = old.filter(|old| {
            old.built.draws_like(&built) && Arc::ptr_eq(&old.built.scene, &built.scene)
        });
        let same = same.filter(|old| old.values == built.scene.values(&self.choices));
        let revision = same.map(|old| old.revision).unwrap_or_else(|| {
            self.wants_preview = built.has_new_pipelines;
            self.revision += 1;
            self.revision
        });
        self.shown = Some(Version {
            values: built.scene.values(&self.choices),
            choices: self.choices.clone(),
            built,
            revision,
        });
        self.keep_if_proven();
    }

    fn home(&self, built: &GpuScene) -> Camera {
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

impl Drop for EditorState {
    fn drop(&mut self) {
        self.keep_choices();
        if !self.exports.is_empty() {
            crate::output::cancel_writes();
            say!(
                "cancelled the export of {}",
                self.exports.make_contiguous().join(", ")
            );
        }
    }
}
