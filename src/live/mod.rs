//! Watching a scene's files, and building it again on a thread of its own.

mod stamps;
mod watcher;
mod worker;

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use vkmarble_glsl::Diagnostics;

use crate::export::FileKind;
use crate::gpu::Device;
use crate::profile::{Cost, CostKind};
use crate::render::{Builder, GpuScene};
use crate::scene::{Camera, Choices, Literal, Loader, Moment, Scene, Source, Values};
use crate::texels::Texels;
use watcher::Change;
use worker::Worker;

/// How long a drop waits for a build that cannot be cancelled.
const QUIT_LIMIT: Duration = Duration::from_secs(2);

/// News from the building thread.
pub enum Update {
    /// The files have been read, and built.
    Loaded(Arc<GpuScene>, Reload),
    /// The answer to [`Live::request`].
    Rebuilt(Arc<GpuScene>),
    /// The files do not load or do not build. The last good scene goes on.
    LoadFailed(anyhow::Error),
    /// The last request does not build.
    RequestFailed(anyhow::Error),
    /// The device is stuck or lost. Nothing is built until [`Live::resume`].
    Halted(Halt),
    /// The slice that the last request asked to see.
    Slice(Texels),
    /// The values that a click sets, by name.
    Picked(Result<Vec<(String, Literal)>>),
    /// A line that describes the file.
    Exported(Result<String>),
}

/// What stopped the building thread.
pub struct Halt {
    pub error: anyhow::Error,
    pub device: Arc<Device>,
    /// What it was building again, if the work was neither a load nor a task.
    pub rebuilding: Option<(Arc<Scene>, Choices)>,
}

/// Work on the side, which leaves the scene as it is.
pub enum Task {
    /// Finds what is under a pixel of the picture that these made.
    Pick {
        built: Arc<GpuScene>,
        values: Values,
        camera: Camera,
        moment: Moment,
        size: [u32; 2],
        pixel: [u32; 2],
    },
    /// Writes the item `name` to a new file in the current folder.
    Export {
        name: String,
        stem: String,
        kind: FileKind,
        choices: Choices,
        moment: Moment,
    },
}

/// How one load went.
pub struct Reload {
    /// When the save was noticed. `None` for the first load.
    pub saved: Option<Instant>,
    pub compiles: Vec<Cost>,
}

/// What the user has chosen, as far as a build depends on it.
#[derive(Clone, Default)]
pub struct Request {
    pub choices: Choices,
    pub moment: Moment,
    /// An image, and the slice of it to read back.
    pub viewed: Option<(String, u32)>,
    /// A coarse build may come first.
    pub takes_drafts: bool,
}

/// How to go on after a stuck or lost device.
pub struct Restoration {
    /// Unless a save has replaced this scene, `good` does until one comes.
    pub culprit: Option<Arc<Scene>>,
    pub good: Option<Arc<Scene>>,
    /// For a new device.
    pub builder: Option<Builder>,
}

enum Message {
    Changed(Change, Instant),
    Request(Request),
    Open(Source),
    /// A file, and the view that a model is for.
    Dropped(PathBuf, Option<String>),
    Task(Box<Task>),
    Restore(Box<Restoration>),
    Resume {
        retries_load: bool,
    },
    Quit,
}

/// The way to the building thread.
#[derive(Clone)]
struct Mailbox {
    sender: Sender<Message>,
    /// How many unread messages make the build under way pointless.
    urgent: Arc<AtomicUsize>,
}

/// A scene that follows its files.
pub struct Live {
    mailbox: Mailbox,
    /// Closes when the thread ends.
    ended: Receiver<()>,
}

impl Live {
    /// Loads and builds `source`, now and after every save. `notify` runs on the building thread.
    pub fn start(
        source: Source,
        loader: Loader,
        builder: Builder,
        request: Request,
        notify: impl Fn(Update) + Send + 'static,
    ) -> Result<Self> {
        let ((sender, inbox), (alive, ended)) = (mpsc::channel(), mpsc::channel());
        let mailbox = Mailbox {
            sender,
            urgent: Arc::default(),
        };
        let worker = Worker::new(
            source,
            loader,
            builder,
            request,
            mailbox.clone(),
            Box::new(notify),
        )?;
        let run = move || {
            worker.run(&inbox);
            drop::<Sender<()>>(alive);
        };
        thread::Builder::new()
            .name("builder".into())
            .spawn(run)
            .context("starting the building thread")?;
        Ok(Self { mailbox, ended })
    }

    /// Builds again whatever depends on the difference from the last request.
    pub fn request(&self, request: Request) {
        self.mailbox.post(Message::Request(request));
    }

    pub fn send(&self, task: Task) {
        self.mailbox.post(Message::Task(Box::new(task)));
    }

    /// Follows other files from now on, unless they do not load.
    pub fn open(&self, source: Source) {
        self.mailbox.post(Message::Open(source));
    }

    /// Like `open`, for a scene, or for a model to show in `view` of the scene last opened.
    pub fn open_dropped(&self, path: &Path, view: Option<String>) {
        self.mailbox.post(Message::Dropped(path.to_owned(), view));
    }

    pub fn restore(&self, restoration: Restoration) {
        self.mailbox.post(Message::Restore(Box::new(restoration)));
    }

    /// The answer to [`Update::Halted`]. If a load was cut short, `retries_load` runs it again.
    pub fn resume(&self, retries_load: bool) {
        self.mailbox.post(Message::Resume { retries_load });
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        self.mailbox.post(Message::Quit);
        let _ = self.ended.recv_timeout(QUIT_LIMIT);
    }
}

impl Message {
    fn is_urgent(&self) -> bool {
        !matches!(self, Self::Changed(Change::Partial | Change::Streaming, _))
    }
}

impl Mailbox {
    fn post(&self, message: Message) {
        self.urgent
            .fetch_add(message.is_urgent().into(), Ordering::Relaxed);
        // Once the thread has ended, nobody needs the message.
        let _ = self.sender.send(message);
    }
}

/// An error as the user should read it. A compiler's stands alone, so that its lines start with
/// `path:line:`, where editors look.
pub struct Explained<'a>(pub &'a anyhow::Error);

impl fmt::Display for Explained<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0.downcast_ref::<Diagnostics>() {
            Some(diagnostics) => diagnostics.fmt(f),
            None => write!(f, "error: {:#}", self.0),
        }
    }
}

impl Reload {
    /// Tells the terminal of the scene's warnings and, after a save, of the time of each step.
    pub fn report(&self, built: &GpuScene) {
        built
            .scene
            .warnings
            .iter()
            .for_each(|warning| say!("{warning}"));
        let Some(saved) = self.saved else { return };
        let milliseconds = |duration: Duration| duration.as_secs_f64() * 1e3;
        let mut line = format!(
            "reloaded {} in {:.1} ms",
            built.scene.source,
            milliseconds(saved.elapsed())
        );
        let mut separator = ':';
        for kind in [
            CostKind::Compile,
            CostKind::Bake,
            CostKind::Mesh,
            CostKind::Pipeline,
        ] {
            let costs: Vec<&Cost> = self
                .compiles
                .iter()
                .chain(&built.costs)
                .filter(|cost| cost.kind == kind)
                .collect();
            if !costs.is_empty() {
                let names: Vec<&str> = costs.iter().map(|cost| cost.name.as_str()).collect();
                let total = milliseconds(costs.iter().map(|cost| cost.duration).sum());
                line += &format!(
                    "{separator} {} {total:.1} ({})",
                    kind.label(),
                    names.join(", ")
                );
                separator = ',';
            }
        }
        say!("{line}");
    }
}
