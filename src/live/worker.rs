//! The building thread: a function from a numbered request to its result, on one device.
//!
//! It remembers nothing but its builder's caches, so a new one can take its place at any time.

use std::collections::VecDeque;
use std::sync::Arc;
use std::sync::mpsc::Sender;
use std::time::{Duration, Instant};

use anyhow::{Result, anyhow};
use parking_lot::{Condvar, Mutex};

use super::exporting::Exportable;
use super::probing::{Finding, Question};
use super::thread::{Thread, Wake};
use crate::gpu::{Image, is_device_trouble};
use crate::render::{
    self, BuildRequest, Builder, Cancelled, Capture, Debugger, FrameInputs, GpuScene, Quality,
    Snapshot, readback,
};
use crate::scene::{Camera, Choices, Literal, Moment, Scene, Values};
use crate::texels::Texels;

/// The longest that this thread waits for the window's frames without looking at its queue.
const POLL: Duration = Duration::from_millis(50);

/// Bakes are written to disk once no request has come for this long.
const LULL: Duration = Duration::from_millis(500);

const THUMBNAIL_SIDE: u32 = 512;

/// One load of a scene, with the user's choices.
#[derive(Clone)]
pub struct Configuration {
    pub scene: Arc<Scene>,
    pub choices: Choices,
}

/// A build. It replaces any that is waiting, and cancels the one under way.
#[derive(Clone)]
pub struct Request {
    pub number: u64,
    pub configuration: Configuration,
    pub moment: Moment,
    /// An image, and the slice of it to see. A bake is read back, and any other joins the frames.
    pub viewed: Option<(String, u32)>,
    /// A coarse build may come first.
    pub takes_draft: bool,
}

/// Work on the side. It goes ahead of a build, and only the worker's end cancels it.
pub enum Task {
    Pick(Pick),
    Export(Export),
    /// Reads back this slice of an image that frames fill.
    View(Arc<Image>, u32),
    Probe(Question, Capture),
}

/// Finds what is under a pixel of the picture that these made.
pub struct Pick {
    pub snapshot: Snapshot,
    pub built: Arc<GpuScene>,
    pub values: Values,
    pub camera: Camera,
    pub moment: Moment,
    pub size: [u32; 2],
    pub pixel: [u32; 2],
}

/// Writes new files in the current folder.
#[derive(Clone)]
pub struct Export {
    pub what: Exportable,
    pub configuration: Configuration,
    pub moment: Moment,
    pub snapshot: Option<Snapshot>,
}

pub enum Answer {
    /// For the request with this number.
    Built(u64, Result<Arc<GpuScene>>),
    /// The slice of a bake that a request asked to see.
    Slice(Texels),
    /// The answer to [`Task::View`], unless there was no memory for it.
    Viewed(Option<Texels>),
    /// The values that a click sets, by name.
    Picked(Result<Vec<(String, Literal)>>),
    /// A line that describes each file.
    Exported(Result<String>),
    Probed(Result<Box<Finding>>),
    /// The device is stuck or lost. This is the worker's last answer.
    Halted(anyhow::Error),
}

pub struct Worker {
    shared: Arc<Shared>,
    _thread: Thread,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    has_changed: Condvar,
}

#[derive(Default)]
struct Queue {
    request: Option<Request>,
    tasks: VecDeque<Task>,
    is_closed: bool,
    running: Option<(Instant, Option<Configuration>)>,
}

impl Worker {
    pub fn start(builder: Builder, outbox: Sender<Answer>, wake: Wake) -> Result<Self> {
        let shared = Arc::<Shared>::default();
        let runner = Runner {
            debugger: Debugger::new(&builder.gpu),
            builder,
            shared: shared.clone(),
            outbox,
            wake,
        };
        Ok(Self {
            shared,
            _thread: Thread::spawn("builder", move || runner.run())?,
        })
    }

    pub fn request(&self, request: Request) {
        self.post(|queue| queue.request = Some(request));
    }

    pub fn send(&self, task: Task) {
        self.post(|queue| queue.tasks.push_back(task));
    }

    /// When the work under way began, and what it builds unless it is a task.
    pub fn running(&self) -> Option<(Instant, Option<Configuration>)> {
        self.shared.queue.lock().running.clone()
    }

    fn post(&self, change: impl FnOnce(&mut Queue)) {
        change(&mut self.shared.queue.lock());
        self.shared.has_changed.notify_one();
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        self.post(|queue| queue.is_closed = true);
    }
}

impl Queue {
    fn is_empty(&self) -> bool {
        !self.has_work() && !self.is_closed
    }

    fn has_work(&self) -> bool {
        self.request.is_some() || !self.tasks.is_empty()
    }
}

struct Runner {
    builder: Builder,
    debugger: Debugger,
    shared: Arc<Shared>,
    outbox: Sender<Answer>,
    wake: Wake,
}

impl Runner {
    fn run(mut self) {
        if let Err(error) = self.serve() {
            self.answer(Answer::Halted(error));
            // The builder may be dropped only once its owner has dealt with the device.
            self.wait_while(|queue| !queue.is_closed);
        }
    }

    fn serve(&mut self) -> Result<()> {
        while self.wait_while(|queue| queue.is_empty()) {
            if self.builder.is_ready(POLL) {
                self.run_next()?;
                self.keep_bakes()?;
            }
        }
        Ok(())
    }

    /// It gives way to any other work. A window that closes sooner than the lull still keeps them.
    fn keep_bakes(&mut self) -> Result<()> {
        if self.builder.has_unkept() {
            let mut queue = self.shared.queue.lock();
            (self.shared.has_changed).wait_while_for(&mut queue, |queue| queue.is_empty(), LULL);
        }
        while self.builder.has_unkept() && !self.shared.queue.lock().has_work() {
            if self.builder.is_ready(POLL) {
                self.builder.keep_next()?;
            } else if self.shared.queue.lock().is_closed {
                break;
            }
        }
        Ok(())
    }

    /// Says whether the queue is still open.
    fn wait_while(&self, is_waiting: impl FnMut(&mut Queue) -> bool) -> bool {
        let mut queue = self.shared.queue.lock();
        self.shared.has_changed.wait_while(&mut queue, is_waiting);
        !queue.is_closed
    }

    /// It fails only for trouble with the device, and the work then counts as running still.
    fn run_next(&mut self) -> Result<()> {
        let mut queue = self.shared.queue.lock();
        let task = queue.tasks.pop_front();
        let request = queue.request.take_if(|_| task.is_none());
        let configuration = request.as_ref().map(|it| it.configuration.clone());
        queue.running = Some((Instant::now(), configuration));
        drop(queue);
        match (task, request) {
            (Some(Task::Pick(pick)), _) => self.pick(&pick)?,
            (Some(Task::Export(export)), _) => self.export(&export)?,
            (Some(Task::View(image, slice)), _) => self.view(&image, slice)?,
            (Some(Task::Probe(question, capture)), _) => self.probe(&question, &capture)?,
            (None, Some(request)) => match self.build(&request) {
                Ok(()) => {}
                Err(error) if is_device_trouble(&error) => return Err(error),
                Err(error) if error.is::<Cancelled>() => self.put_back(request),
                Err(error) => self.answer(Answer::Built(request.number, Err(error))),
            },
            (None, None) => {}
        }
        self.shared.queue.lock().running = None;
        Ok(())
    }

    fn build(&mut self, request: &Request) -> Result<()> {
        let Configuration { scene, choices } = &request.configuration;
        let viewed = request.viewed.as_ref();
        let viewed = viewed.filter(|(name, _)| scene.images.contains_key(name));
        let build = BuildRequest {
            also: viewed
                .map(|(name, _)| name.as_str())
                .filter(|name| !scene.is_baked(name)),
            is_cancelled: &|| !self.shared.queue.lock().is_empty(),
            ..BuildRequest::new(scene, choices, request.moment)
        };
        if request.takes_draft
            && let Some(draft) = self.builder.draft(&build)?
        {
            self.answer(Answer::Built(request.number, Ok(Arc::new(draft))));
            self.put_back(Request {
                takes_draft: false,
                ..request.clone()
            });
            return Ok(());
        }
        let built = self.builder.build(&build)?;
        self.answer(Answer::Built(request.number, Ok(Arc::new(built))));
        if let Some((name, slice)) = viewed.filter(|_| build.also.is_none()) {
            let texels = self.builder.read_image(&build, name, *slice..slice + 1)?;
            self.answer(Answer::Slice(texels.thumbnail(THUMBNAIL_SIDE)));
        }
        Ok(())
    }

    fn view(&self, image: &Arc<Image>, slice: u32) -> Result<()> {
        let texels = match readback::image(&self.builder.gpu, image, slice..slice + 1) {
            Err(error) if is_device_trouble(&error) => return Err(error),
            texels => texels
                .ok()
                .map(|it| it.into_texels().thumbnail(THUMBNAIL_SIDE)),
        };
        self.answer(Answer::Viewed(texels));
        Ok(())
    }

    fn pick(&self, pick: &Pick) -> Result<()> {
        let inputs = FrameInputs {
            built: &pick.built,
            values: &pick.values,
            camera: pick.camera,
            moment: pick.moment,
            size: pick.size,
            quality: Quality::Full,
        };
        match render::pick(&self.builder.gpu, &inputs, &pick.snapshot, pick.pixel) {
            Err(error) if is_device_trouble(&error) => return Err(error),
            picked => self.answer(Answer::Picked(picked)),
        }
        Ok(())
    }

    fn probe(&mut self, question: &Question, capture: &Capture) -> Result<()> {
        match question.answer(&mut self.debugger, capture) {
            Err(error) if is_device_trouble(&error) => return Err(error),
            finding => self.answer(Answer::Probed(finding.map(Box::new))),
        }
        Ok(())
    }

    fn export(&mut self, export: &Export) -> Result<()> {
        let Configuration { scene, choices } = &export.configuration;
        let build = BuildRequest {
            snapshot: export.snapshot.as_ref(),
            is_cancelled: &|| self.shared.queue.lock().is_closed,
            ..BuildRequest::new(scene, choices, export.moment)
        };
        // Its file is named only now, when the export before it has its own.
        let what = &export.what;
        match what.write(&mut self.builder, &build) {
            Err(error) if is_device_trouble(&error) => {
                self.answer(Answer::Exported(Err(anyhow!("cannot export {what}"))));
                return Err(error);
            }
            exported => self.answer(Answer::Exported(exported)),
        }
        Ok(())
    }

    /// Comes back to `request` later, unless there is a newer one.
    fn put_back(&self, request: Request) {
        self.shared.queue.lock().request.get_or_insert(request);
    }

    fn answer(&self, answer: Answer) {
        let _ = self.outbox.send(answer);
        (self.wake)();
    }
}

impl PartialEq for Configuration {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.scene, &other.scene) && self.choices == other.choices
    }
}
