//! What the user is looking at and has chosen. None of it is lost to a reload.

mod building;
mod framing;
mod look;
mod saving;
mod sources;
mod undoing;
mod unsaved;

use std::collections::VecDeque;
use std::mem;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use anyhow::Result;

use super::clock::Clock;
use super::edit::Edit;
use super::history::History;
use super::recovery::Recovery;
use super::stopwatch::Stopwatch;
use crate::live::{
    Answer, Configuration, Explained, Export, Live, Pick, Reload, Request, Task, Wake, Worker,
};
use crate::output;
use crate::render::{Builder, Gpu, GpuScene, PictureSpec, Snapshot};
use crate::scene::{Camera, CameraChoices, Choices, Input, Loader, SaveAs, Scene, Source, Values};
use look::Look;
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
    pub live: Live,
    /// `None` only while the device is being replaced. Each has a channel of its own.
    pub worker: Option<Worker>,
    pub answers: Receiver<Answer>,
    wake: Wake,
    pub recovery: Recovery<Configuration>,

    /// The files on screen, and those that were asked for last.
    pub source: Source,
    opened: Source,
    /// The newest load that is not known to fail, and its report until it has been built.
    scene: Option<Arc<Scene>>,
    reload: Option<Reload>,
    requested: Option<Request>,
    pub is_building: bool,
    pub shown: Option<Version>,
    pub held: Option<Version>,
    /// The images and buffers of the frames that are being drawn.
    pub snapshot: Option<Snapshot>,
    /// A slice of one of them is on its way to the image viewer.
    pub is_viewing: bool,
    /// The highest revision so far, and that of the last finished frame.
    revision: u64,
    finished: Option<u64>,
    /// Nothing has been drawn with the newest pipelines yet.
    pub wants_preview: bool,
    pub problem: Option<Problem>,
    /// Why the latest frame could not be drawn. Each frame decides that anew, as after a resize.
    pub refusal: Option<String>,
    pub stopwatch: Stopwatch,

    pub choices: Choices,
    history: History<Look>,
    pub viewed: Option<(String, u32)>,
    pub clock: Clock,
    /// The share of the window's width that shows `held`.
    pub wipe: f32,
    pub camera: Camera,
    /// The command line's camera, which belongs to the view that it opened.
    opening_camera: (Option<String>, CameraChoices),
    /// The view that `camera` started from, and where that was.
    camera_origin: Option<(Option<String>, Camera)>,
    /// The last launch's moves, until their view is shown.
    restored_camera: Option<(Option<String>, CameraChoices)>,

    /// Choices that are in the file now, and can be dropped once the file is back.
    saved: Option<(Choices, SaveAs)>,
    unsaved: UnsavedFile,
    /// The choices as `unsaved` last heard of them.
    kept: Choices,
    /// What came back from the last launch, until it is saved or discarded.
    pub restored: Option<Unsaved>,
    /// The exports that are not done, oldest first.
    pub exports: VecDeque<Export>,
    /// The window closes once they are.
    pub is_quitting: bool,
}

impl EditorState {
    /// It begins to load at once, and builds once it has a worker.
    pub fn new(opening: Opening, wake: Wake) -> Result<Self> {
        let (mut source, mut choices) = (opening.source, opening.choices);
        // With `--rotate`, the user has said how the model is to stand.
        if let (Some(model), None) = (&mut source.model, opening.camera.rotate) {
            model.form = model.form.clone().upright();
        }
        let unsaved = match opening.keeps_choices {
            true => UnsavedFile::open(&source),
            false => UnsavedFile::none(),
        };
        let allowed = unsaved.contents.under(&choices, &source);
        let restored = allowed.restore(&mut choices, &mut source);
        Ok(Self {
            live: Live::start(source.clone(), opening.loader, wake.clone())?,
            worker: None,
            answers: mpsc::channel().1,
            wake,
            recovery: Recovery::new(),
            history: History::new(Look::of(&choices, &source)),
            opened: source.clone(),
            source,
            scene: None,
            reload: None,
            requested: None,
            is_building: false,
            shown: None,
            held: None,
            snapshot: None,
            is_viewing: false,
            revision: 0,
            finished: None,
            wants_preview: false,
            problem: None,
            refusal: None,
            stopwatch: Stopwatch::default(),
            viewed: None,
            clock: Clock::starting_at(opening.time),
            wipe: 0.5,
            camera: Camera::default(),
            opening_camera: (choices.view.clone(), opening.camera),
            camera_origin: None,
            restored_camera: restored.as_ref().and_then(|it| it.camera.clone()),
            saved: None,
            unsaved,
            kept: choices.clone(),
            choices,
            restored,
            exports: VecDeque::new(),
            is_quitting: false,
        })
    }

    pub fn start_worker(&mut self, gpu: &Gpu, picture: PictureSpec) -> Result<()> {
        let (outbox, answers) = mpsc::channel();
        let worker = Worker::start(
            Builder::with_previews(gpu, picture)?,
            outbox,
            self.wake.clone(),
        )?;
        for export in &self.exports {
            worker.send(Task::Export(export.clone()));
        }
        self.worker = Some(worker);
        self.answers = answers;
        Ok(())
    }

    /// Lets go of all that is on the device. Gives the outcomes of the exports that ended meanwhile.
    pub fn stop_worker(&mut self) -> Vec<Result<String>> {
        self.worker = None;
        self.requested = None;
        self.shown = None;
        self.held = None;
        self.snapshot = None;
        self.is_viewing = false;
        self.exports.iter_mut().for_each(|it| it.snapshot = None);
        let mut outcomes = Vec::new();
        for answer in mem::replace(&mut self.answers, mpsc::channel().1).try_iter() {
            if let Answer::Exported(outcome) = answer {
                self.exports.pop_front();
                outcomes.push(outcome);
            }
        }
        outcomes
    }

    /// Gives the outcome of a save.
    pub fn apply(&mut self, edit: Edit) -> Option<Result<String>> {
        let choices = &mut self.choices;
        match edit {
            Edit::Value(name, Some(value)) => drop(choices.values.insert(name, value)),
            Edit::Value(name, None) => drop(choices.values.shift_remove(&name)),
            Edit::Volume(name, Some(volume)) => drop(choices.volumes.insert(name, volume)),
            Edit::Volume(name, None) => drop(choices.volumes.shift_remove(&name)),
            Edit::Preset(name) => {
                choices.preset = name;
                // The user's own values are stronger, and would hide the preset's.
                let preset = self.shown.as_ref()?.built.scene.preset(choices)?;
                choices
                    .values
                    .retain(|name, _| !preset.values.contains_key(name));
                choices
                    .volumes
                    .retain(|name, _| !preset.volumes.contains_key(name));
            }
            Edit::View(name) => self.choose_view(name),
            Edit::Shape(form) => self.choose_shape(form),
            Edit::Camera(by) => self.move_camera(by),
            Edit::Inspect(viewed) => self.viewed = viewed,
            Edit::Wipe(share) => self.wipe = share,
            Edit::Time(time) => self.clock.moment.time = time,
            Edit::Pause(is_paused) => self.clock.is_paused = is_paused,
            Edit::RestartClock => self.clock.restart(),
            Edit::Save(target, folder) => return Some(self.save(target, folder.as_deref())),
            Edit::Export(what) => {
                let export = Export {
                    what,
                    configuration: self.shown.as_ref()?.configuration(),
                    moment: self.clock.moment,
                    snapshot: self.snapshot.clone(),
                };
                self.worker.as_ref()?.send(Task::Export(export.clone()));
                self.exports.push_back(export);
            }
            Edit::DiscardRestored => self.discard_restored(),
        }
        None
    }

    /// Sets each `@pick` parameter from a click on the picture.
    pub fn pick(&self, camera: Camera, size: [u32; 2], pixel: [u32; 2]) {
        if let (Some(shown), Some(worker), Some(snapshot)) =
            (&self.shown, &self.worker, &self.snapshot)
            && shown
                .built
                .scene
                .parameters
                .iter()
                .any(|it| it.hints.is_picked)
        {
            worker.send(Task::Pick(Pick {
                snapshot: snapshot.clone(),
                built: shown.built.clone(),
                values: shown.values.clone(),
                camera,
                moment: self.clock.moment,
                size,
                pixel,
            }));
        }
    }

    /// Asks for the viewed slice as it is now, if frames fill its image, and says whether it did.
    pub fn view_frame_image(&mut self) -> bool {
        // A task would cancel the build.
        if self.is_viewing || self.is_building {
            return false;
        }
        if let (Some((name, slice)), Some(snapshot), Some(worker)) =
            (&self.viewed, &self.snapshot, &self.worker)
            && let Some(image) = snapshot.frame_image(name)
        {
            worker.send(Task::View(image.clone(), *slice));
            self.is_viewing = true;
        }
        self.is_viewing
    }

    /// Whether the picture changes with the clock.
    pub fn follows_clock(&self) -> bool {
        let mut versions = self.shown.iter().chain(&self.held);
        self.camera.spin != 0.0
            || versions
                .any(|version| version.built.follows_clock || version.built.meshes_follow_clock)
    }

    /// Whether plain keys are the scene's.
    pub fn reads_keyboard(&self) -> bool {
        let versions = self.shown.iter().chain(&self.held);
        let mut inputs = versions.flat_map(|version| &version.built.inputs);
        inputs.any(|input| matches!(input, Input::Keyboard))
    }

    pub fn is_draft(&self) -> bool {
        self.shown
            .as_ref()
            .is_some_and(|shown| shown.built.is_draft)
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

    /// The error to show over the picture.
    pub fn message(&self) -> Option<&str> {
        let problem = self.problem.as_ref().map(|problem| problem.text.as_str());
        problem.or(self.refusal.as_deref())
    }

    pub fn complain(&mut self, error: &anyhow::Error, is_in_files: bool) {
        let text = Explained(error).to_string();
        let old = self.problem.as_ref();
        // A save deserves an answer each time. A dragged slider does not.
        if is_in_files || old.is_none_or(|old| old.text != text) {
            say!("{text}");
        }
        if is_in_files || old.is_none_or(|old| !old.is_in_files) {
            self.problem = Some(Problem { text, is_in_files });
        }
    }
}

impl Drop for EditorState {
    fn drop(&mut self) {
        self.keep_camera();
        if !self.exports.is_empty() {
            output::cancel_writes();
        }
        for export in &self.exports {
            say!("cancelled the export of {}", export.what);
        }
    }
}

impl Version {
    fn new(built: Arc<GpuScene>, choices: &Choices, revision: u64) -> Self {
        Self {
            values: built.scene.values(choices),
            choices: choices.clone(),
            built,
            revision,
        }
    }

    pub fn configuration(&self) -> Configuration {
        Configuration {
            scene: self.built.scene.clone(),
            choices: self.choices.clone(),
        }
    }
}
