//! Loading a scene again after every save. It needs no device, and so outlives one that is lost.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};
use std::{env, mem};

use anyhow::Result;
use parking_lot::Mutex;
use vkmarble_glsl::time_in_tools;

use super::stamps::Stamps;
use super::thread::{Thread, Wake};
use super::watcher::{Change, Watcher};
use crate::gpu::time_in_driver;
use crate::profile::{Cost, CostKind};
use crate::render::GpuScene;
use crate::scene::{Loader, Scene, Source};

/// A good save shows at once. Anything that may be half of a save waits this long for the rest:
/// an error, an empty file, a missing one, and one that is still open.
const PATIENCE: Duration = Duration::from_millis(200);

/// An exporter may think for a while between its writes.
const LONG_PATIENCE: Duration = Duration::from_secs(10);

/// How often the files are checked for a change that gave no event.
const RECHECK: Duration = Duration::from_secs(1);

/// A scene that follows its files.
pub struct Live {
    pub loads: Receiver<Load>,
    sender: Sender<Message>,
    _thread: Thread,
}

/// One reading of the files.
pub struct Load {
    pub source: Source,
    pub scene: Result<Arc<Scene>>,
    pub reload: Reload,
}

/// How a load went.
pub struct Reload {
    /// When the save was noticed, if there was one.
    pub saved: Option<Instant>,
    compiles: Vec<Cost>,
    /// [`time_in_tools`] and [`time_in_driver`] as the load began.
    spent_before: [Duration; 2],
}

enum Message {
    Changed(Change, Instant),
    Open(Box<Source>, Option<Instant>),
    Quit,
}

impl Live {
    /// Loads `source`, now and after every save.
    pub fn start(source: Source, loader: Loader, wake: Wake) -> Result<Self> {
        let (sender, inbox) = mpsc::channel();
        let (outbox, loads) = mpsc::channel();
        let changes = sender.clone();
        let watcher = Watcher::new(move |change| {
            drop(changes.send(Message::Changed(change, Instant::now())))
        })?;
        let follower = Follower {
            source,
            loader,
            watcher: Mutex::new(watcher),
            stamps: Stamps::default(),
            working_folder: env::current_dir().unwrap_or_default(),
            pending: Some(Pending::now(None)),
            outbox,
            wake,
        };
        Ok(Self {
            loads,
            sender,
            _thread: Thread::spawn("loader", move || follower.run(&inbox))?,
        })
    }

    /// Follows other files from now on. `asked` stands for the time of a save.
    pub fn open(&self, source: Source, asked: Option<Instant>) {
        let _ = self.sender.send(Message::Open(Box::new(source), asked));
    }
}

impl Drop for Live {
    fn drop(&mut self) {
        let _ = self.sender.send(Message::Quit);
    }
}

struct Follower {
    source: Source,
    loader: Loader,
    watcher: Mutex<Watcher>,
    stamps: Stamps,
    /// Where the program was started.
    working_folder: PathBuf,
    pending: Option<Pending>,
    outbox: Sender<Load>,
    wake: Wake,
}

/// A load that is to come.
#[derive(Clone, Copy)]
struct Pending {
    due: Instant,
    saved: Option<Instant>,
    /// The files have been quiet for long enough to be believed.
    is_settled: bool,
}

impl Pending {
    fn now(saved: Option<Instant>) -> Self {
        Self {
            due: Instant::now(),
            saved,
            is_settled: saved.is_none(),
        }
    }

    fn after(patience: Duration, saved: Option<Instant>) -> Self {
        Self {
            due: Instant::now() + patience,
            saved,
            is_settled: true,
        }
    }
}

impl Follower {
    fn run(mut self, inbox: &Receiver<Message>) {
        let mut is_warm = false;
        loop {
            let wait = match self.pending {
                Some(pending) => pending.due.saturating_duration_since(Instant::now()),
                None => RECHECK,
            };
            match (inbox.recv_timeout(wait), self.pending) {
                (Ok(Message::Quit), _) => return,
                (Ok(Message::Changed(change, at)), _) => self.on_change(change, at),
                (Ok(Message::Open(source, asked)), _) => {
                    self.source = *source;
                    self.pending = Some(Pending::now(asked));
                }
                (Err(_), Some(pending)) => self.load(pending),
                (Err(_), None) if is_warm => self.recheck(),
                // The compiler starts at the first lull, so that it does not slow the launch.
                (Err(_), None) => {
                    self.loader.warm_up();
                    is_warm = true;
                }
            }
        }
    }

    fn on_change(&mut self, change: Change, at: Instant) {
        let next = match change {
            Change::Saved => Pending::now(Some(at)),
            Change::Partial => Pending::after(PATIENCE, Some(at)),
            Change::Streaming => Pending::after(LONG_PATIENCE, Some(at)),
        };
        // A finished save is not put off by a later, unfinished one.
        if !next.is_settled || self.pending.is_none_or(|pending| pending.is_settled) {
            self.pending = Some(next);
        }
    }

    fn recheck(&mut self) {
        self.enter_working_folder();
        if self.stamps.are_stale() {
            self.watcher.lock().renew();
            self.on_change(Change::Partial, Instant::now());
        }
    }

    /// If the working folder has been replaced, relative paths must lead into the new one.
    fn enter_working_folder(&self) {
        // While there is none, the old one is the best there is.
        let _ = env::set_current_dir(&self.working_folder);
    }

    fn load(&mut self, pending: Pending) {
        let spent_before = [time_in_tools(), time_in_driver()];
        let scene = self.read_files();
        if !pending.is_settled && (scene.is_err() || self.stamps.has_empty_file()) {
            self.pending = Some(Pending::after(PATIENCE, pending.saved));
            return;
        }
        self.pending = None;
        let _ = self.outbox.send(Load {
            source: self.source.clone(),
            scene,
            reload: Reload {
                saved: pending.saved,
                compiles: mem::take(&mut self.loader.costs),
                spent_before,
            },
        });
        (self.wake)();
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
        self.stamps = stamps.into_inner();
        if let Err(error) = unwatched.into_inner() {
            say!("warning: {error:#}. Saves there will take a second to show");
        }
        Ok(Arc::new(loaded?))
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
        let tools = milliseconds(time_in_tools() - self.spent_before[0]);
        let driver = milliseconds(time_in_driver() - self.spent_before[1]);
        say!("{line}; of that, shaderc and validator {tools:.1}, driver {driver:.1}");
    }
}
