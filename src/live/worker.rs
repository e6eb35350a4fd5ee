//! The building thread: it reads all its messages, then does the newest thing that they ask for.

use std::collections::VecDeque;
use std::env;
use std::mem;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering;
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, anyhow};
use parking_lot::Mutex;

use super::stamps::Stamps;
use super::watcher::{Change, Watcher};
use super::{Halt, Mailbox, Message, Reload, Request, Restoration, Task, Update};
use crate::gpu::is_device_trouble;
use crate::output;
use crate::render::{self, BuildRequest, Builder, Cancelled, FrameInputs, GpuScene, Quality};
use crate::scene::{Loader, Scene, Source};

/// A good save shows at once. Anything that may be half of a save waits this long for the rest:
/// an error, an empty file, a missing one, and one that is still open.
const PATIENCE: Duration = Duration::from_millis(200);

/// An exporter may think for a while between its writes.
const LONG_PATIENCE: Duration = Duration::from_secs(10);

/// The longest that this thread waits for the window's frames without looking at its messages.
const POLL: Duration = Duration::from_millis(50);

/// How often the files are checked for a change that gave no event.
const RECHECK: Duration = Duration::from_secs(1);

const THUMBNAIL_SIDE: u32 = 512;

pub struct Worker {
    source: Source,
    loader: Loader,
    builder: Builder,
    request: Request,
    watcher: Mutex<Watcher>,
    /// Of the last load, and of the last load of the scene on screen.
    stamps: Arc<Stamps>,
    shown_stamps: Arc<Stamps>,
    /// Where the program was started.
    working_folder: PathBuf,
    mailbox: Mailbox,
    notify: Box<dyn Fn(Update) + Send>,
    /// The last scene that built.
    scene: Option<Arc<Scene>>,
    load: Option<PendingLoad>,
    tasks: VecDeque<Task>,
    needs_rebuild: bool,
    /// The newest request has had its draft.
    is_drafted: bool,
    /// The device is stuck or lost. Saves wait, or they would fail for no fault of their own.
    halted_in: Option<Work>,
}

#[derive(Clone, Copy)]
enum Work {
    Load(PendingLoad),
    Rebuild,
    Task,
}

#[derive(Clone, Copy)]
struct PendingLoad {
    due: Instant,
    saved: Option<Instant>,
    /// The files have been quiet for long enough to be believed.
    is_settled: bool,
}

impl Worker {
    pub fn new(
        source: Source,
        loader: Loader,
        builder: Builder,
        request: Request,
        mailbox: Mailbox,
        notify: Box<dyn Fn(Update) + Send>,
    ) -> Result<Self> {
        let for_watcher = mailbox.clone();
        let watcher = Mutex::new(Watcher::new(move |change| {
            for_watcher.post(Message::Changed(change, Instant::now()))
        })?);
        let load = Some(PendingLoad {
            due: Instant::now(),
            saved: None,
            is_settled: true,
        });
        Ok(Self {
            source,
            loader,
            builder,
            request,
            watcher,
            stamps: Arc::default(),
            shown_stamps: Arc::default(),
            working_folder: env::current_dir().unwrap_or_default(),
            mailbox,
            notify,
            scene: None,
            load,
            tasks: VecDeque::new(),
            needs_rebuild: false,
            is_drafted: false,
            halted_in: None,
        })
    }

    pub fn run(mut self, inbox: &Receiver<Message>) {
        self.work();
        let mut is_warm = false;
        loop {
            let first = match self.load {
                _ if self.halted_in.is_some() => inbox.recv().ok(),
                _ if self.needs_rebuild || !self.tasks.is_empty() => None,
                Some(load) => inbox
                    .recv_timeout(load.due.saturating_duration_since(Instant::now()))
                    .ok(),
                // The compiler starts at the first lull, so that the first pictures do not wait for it.
                None if !is_warm => inbox
                    .recv_timeout(PATIENCE)
                    .inspect_err(|_| {
                        self.loader.warm_up();
                        is_warm = true;
                    })
                    .ok(),
                None => inbox
                    .recv_timeout(RECHECK)
                    .inspect_err(|_| self.recheck())
                    .ok(),
            };
            for message in first.into_iter().chain(inbox.try_iter()) {
                self.mailbox
                    .urgent
                    .fetch_sub(message.is_urgent().into(), Ordering::Relaxed);
                match message {
                    Message::Quit => return,
                    Message::Changed(change, at) => self.changed(change, at),
                    Message::Open(source) => self.open(source),
                    Message::Dropped(path, view) => match self.source.with_dropped(&path, view) {
                        Ok(source) => self.open(source),
                        Err(error) => (self.notify)(Update::RequestFailed(error)),
                    },
                    Message::Task(task) => self.tasks.push_back(*task),
                    Message::Request(request) => {
                        (self.request, self.needs_rebuild, self.is_drafted) = (request, true, false)
                    }
                    Message::Restore(restoration) => self.restore(*restoration),
                    Message::Resume { retries_load } => self.resume(retries_load),
                }
            }
            self.run_tasks();
            self.work();
        }
    }

    fn open(&mut self, source: Source) {
        self.source = source;
        self.changed(Change::Saved, Instant::now());
    }

    fn recheck(&mut self) {
        self.enter_working_folder();
        if self.stamps.are_stale() {
            self.watcher.lock().renew();
            self.changed(Change::Partial, Instant::now());
        }
    }

    /// If the working folder has been replaced, relative paths must lead into the new one.
    fn enter_working_folder(&self) {
        // While there is none, the old one is the best there is.
        let _ = env::set_current_dir(&self.working_folder);
    }

    fn changed(&mut self, change: Change, at: Instant) {
        let (is_settled, due) = match change {
            Change::Saved => (false, at),
            Change::Partial => (true, at + PATIENCE),
            Change::Streaming => (true, at + LONG_PATIENCE),
        };
        // A finished save is not put off by a later, unfinished one.
        if !self.load.is_some_and(|load| !load.is_settled && is_settled) {
            self.load = Some(PendingLoad {
                due,
                saved: Some(at),
                is_settled,
            });
        }
    }

    fn restore(
        &mut self,
        Restoration {
            culprit,
            good,
            builder,
        }: Restoration,
    ) {
        if self
            .scene
            .as_ref()
            .zip(culprit)
            .is_some_and(|(scene, culprit)| Arc::ptr_eq(scene, &culprit))
        {
            self.scene = good;
        }
        if let Some(builder) = builder {
            self.builder = builder;
        }
        (self.needs_rebuild, self.is_drafted) = (true, false);
    }

    fn resume(&mut self, retries_load: bool) {
        match self.halted_in.take() {
            Some(Work::Load(load)) if retries_load => self.load = self.load.or(Some(load)),
            Some(Work::Load(_)) if self.load.is_none() => self.return_to_shown_source(),
            _ => {}
        }
    }

    /// Tells of a failure with `update`, unless the device is at fault.
    fn fail(
        &mut self,
        work: Work,
        error: anyhow::Error,
        update: impl FnOnce(anyhow::Error) -> Update,
    ) {
        if !is_device_trouble(&error) {
            return (self.notify)(update(error));
        }
        self.halted_in = Some(work);
        (self.notify)(Update::Halted(Halt {
            error,
            device: self.builder.gpu.device.clone(),
            rebuilding: self
                .scene
                .clone()
                .filter(|_| matches!(work, Work::Rebuild))
                .map(|scene| (scene, self.request.choices.clone())),
        }));
    }

    fn is_ready(&mut self) -> bool {
        self.halted_in.is_none() && self.builder.is_ready(POLL)
    }

    fn work(&mut self) {
        let has_work =
            self.needs_rebuild || self.load.is_some_and(|load| load.due <= Instant::now());
        if !has_work || !self.tasks.is_empty() || !self.is_ready() {
            return;
        }
        if let Some(load) = self.load.take_if(|load| load.due <= Instant::now()) {
            self.reload(load);
        }
        // A draft that has just been shown leaves `needs_rebuild` set, and the full build waits
        // until the messages have been read.
        let is_interrupted = self.mailbox.urgent.load(Ordering::Relaxed) > 0;
        if (self.is_drafted && is_interrupted) || self.halted_in.is_some() {
            return;
        }
        if mem::take(&mut self.needs_rebuild)
            && let Some(scene) = self.scene.clone()
        {
            match self.build(&scene, Update::Rebuilt) {
                Err(error) if error.is::<Cancelled>() => self.needs_rebuild = true,
                Err(error) => self.fail(Work::Rebuild, error, Update::RequestFailed),
                Ok(()) => {}
            }
        }
    }

    fn reload(&mut self, load: PendingLoad) {
        let loaded = self.read_files();
        if !load.is_settled && (loaded.is_err() || self.stamps.has_empty_file()) {
            self.load = Some(PendingLoad {
                due: Instant::now() + PATIENCE,
                is_settled: true,
                ..load
            });
            return;
        }
        let reload = Reload {
            saved: load.saved,
            compiles: mem::take(&mut self.loader.costs),
        };
        let built = loaded.and_then(|scene| {
            self.is_drafted = false;
            self.build(&scene, |built| Update::Loaded(built, reload))
        });
        match built {
            Err(error) if error.is::<Cancelled>() => self.load = Some(load),
            Err(error) => {
                self.fail(Work::Load(load), error, Update::LoadFailed);
                if self.halted_in.is_none() {
                    self.return_to_shown_source();
                }
            }
            Ok(()) => self.shown_stamps = self.stamps.clone(),
        }
    }

    /// After a dropped file that does not load, saves of the scene on screen must still show.
    fn return_to_shown_source(&mut self) {
        if let Some(scene) = self
            .scene
            .as_ref()
            .filter(|scene| scene.source != self.source)
        {
            self.source = scene.source.clone();
            drop(self.read_files());
            // Nobody was watching its files in between.
            if self.shown_stamps.are_stale() {
                self.changed(Change::Saved, Instant::now());
            }
        }
    }

    fn run_tasks(&mut self) {
        while !self.tasks.is_empty()
            && self.is_ready()
            && let Some(task) = self.tasks.pop_front()
        {
            self.run_task(task);
        }
    }

    fn run_task(&mut self, task: Task) {
        match task {
            // The picture that was clicked on went with its device.
            Task::Pick { built, .. } if !built.is_on(&self.builder.gpu.device) => {}
            Task::Pick {
                built,
                values,
                camera,
                moment,
                size,
                pixel,
            } => {
                let inputs = FrameInputs {
                    built: &built,
                    values: &values,
                    camera,
                    moment,
                    size,
                    quality: Quality::Full,
                };
                self.end_task(
                    render::pick(&self.builder.gpu, &inputs, pixel),
                    Update::Picked,
                );
            }
            Task::Export {
                name,
                stem,
                kind,
                choices,
                moment,
            } => {
                // Named only now, when the export before it has its file.
                let path = output::unused_name(&stem, kind.extension());
                let scene = self
                    .scene
                    .as_ref()
                    .context("there is no scene to export from");
                let exported = scene.and_then(|scene| {
                    self.builder
                        .export(&BuildRequest::new(scene, &choices, moment), &name, &path)
                });
                if exported.as_ref().is_err_and(is_device_trouble) {
                    (self.notify)(Update::Exported(Err(anyhow!("cannot export `{name}`"))));
                }
                self.end_task(exported, Update::Exported);
            }
        }
    }

    fn end_task<T>(&mut self, outcome: Result<T>, update: fn(Result<T>) -> Update) {
        match outcome {
            Ok(done) => (self.notify)(update(Ok(done))),
            Err(error) => self.fail(Work::Task, error, |error| update(Err(error))),
        }
    }

    /// Loads the scene, and watches every file that it reads.
    fn read_files(&mut self) -> Result<Arc<Scene>> {
        self.enter_working_folder();
        let stamps = Mutex::new(Stamps::default());
        let unwatched = Mutex::new(Ok(()));
        let watcher = &self.watcher;
        let before_read = |file: &Path| {
            if let Err(error) = watcher.lock().add(file) {
                *unwatched.lock() = Err(error);
            }
            stamps.lock().add(file);
        };
        self.watcher.lock().begin();
        let loaded = self.loader.load(&self.source, &before_read);
        self.watcher.lock().end();
        self.stamps = Arc::new(stamps.into_inner());
        if let Err(error) = unwatched.into_inner() {
            say!("warning: {error:#}. Saves there will take a second to show");
        }
        Ok(Arc::new(loaded?))
    }

    fn build(
        &mut self,
        scene: &Arc<Scene>,
        update: impl FnOnce(Arc<GpuScene>) -> Update,
    ) -> Result<()> {
        let Request {
            choices,
            moment,
            viewed,
            takes_drafts,
        } = &self.request;
        let urgent = &self.mailbox.urgent;
        let is_cancelled = || urgent.load(Ordering::Relaxed) > 0;
        let order = BuildRequest {
            scene,
            choices,
            moment: *moment,
            is_cancelled: &is_cancelled,
        };
        let draft = match *takes_drafts && !self.is_drafted {
            true => self.builder.draft(&order)?,
            false => None,
        };
        let built = draft.map_or_else(|| self.builder.build(&order), Ok)?;
        (self.scene, self.needs_rebuild, self.is_drafted) =
            (Some(scene.clone()), built.is_draft, built.is_draft);
        (self.notify)(update(Arc::new(built)));
        if let Some((name, slice)) = viewed
            .as_ref()
            .filter(|(name, _)| !self.is_drafted && scene.images.contains_key(name))
        {
            match self.builder.read_image(&order, name, *slice..slice + 1) {
                Ok(texels) => (self.notify)(Update::Slice(texels.thumbnail(THUMBNAIL_SIDE))),
                Err(error) if error.is::<Cancelled>() => self.needs_rebuild = true,
                Err(error) => self.fail(Work::Rebuild, error, Update::RequestFailed),
            }
        }
        Ok(())
    }
}
