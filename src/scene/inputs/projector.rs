//! Finding a video's frame for each time, with a thread that decodes a little ahead.

use std::collections::VecDeque;
use std::mem;
use std::ops::Range;
use std::sync::Arc;
use std::thread;

use anyhow::{Context, Result};
use parking_lot::{Condvar, Mutex};

use super::video::{SECOND, Video};
use crate::scene::assets::Asset;

/// Frames that are decoded before they are due.
const AHEAD: usize = 3;

/// To a time further on than this, a seek is quicker than decoding what lies between.
const FAR: i64 = 2 * SECOND;

/// Some files round their times to milliseconds, which must not make a frame late.
const SLACK: i64 = SECOND / 1000;

/// What an input does when its texels are not ready.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Pace {
    /// It waits.
    #[default]
    Exact,
    /// It keeps those that it has.
    Live,
}

/// Its times count on through the video's loops.
pub struct Projector {
    pub is_late: bool,
    video: Arc<Asset<Video>>,
    pace: Pace,
    shown: Frame,
    decoder: Option<Decoder>,
}

struct Frame {
    times: Range<i64>,
    texels: Vec<u8>,
}

/// A thread that goes only forward. It ends soon after this is dropped.
struct Decoder {
    shared: Arc<Shared>,
    /// The latest time that it has been asked for.
    asked: i64,
    phase: Phase,
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Seeking,
    Playing,
    Failed,
}

#[derive(Default)]
struct Shared {
    queue: Mutex<Queue>,
    changed: Condvar,
}

#[derive(Default)]
struct Queue {
    /// A frame that ends by this time may be passed over.
    wanted: i64,
    ready: VecDeque<Frame>,
    spare: Vec<Vec<u8>>,
    failure: Option<anyhow::Error>,
    is_closed: bool,
}

impl Projector {
    pub fn new(video: &Arc<Asset<Video>>, pace: Pace) -> Self {
        Self {
            is_late: false,
            video: video.clone(),
            pace,
            shown: Frame {
                times: 0..0,
                texels: video.contents.first_frame.clone(),
            },
            decoder: None,
        }
    }

    pub fn texels(&self) -> &[u8] {
        &self.shown.texels
    }

    /// Says whether it has another frame now.
    pub fn move_to(&mut self, seconds: f64) -> Result<bool> {
        const FARTHEST: f64 = (1u64 << 61) as f64;
        let time = (seconds * SECOND as f64).clamp(-FARTHEST, FARTHEST) as i64 + SLACK;
        let old = self.shown.times.clone();
        let reached = self.reach(time).with_context(|| {
            let path = self.video.contents.path.display();
            format!("cannot read {path}")
        });
        match (reached, self.pace) {
            (Ok(()), _) => {}
            (Err(error), Pace::Live) => say!("warning: {error:#}"),
            (Err(error), Pace::Exact) => {
                self.decoder = None;
                return Err(error);
            }
        }
        let is_decoding = (self.decoder.as_ref()).is_some_and(|it| it.phase != Phase::Failed);
        self.is_late = is_decoding && !self.shown.times.contains(&time);
        Ok(self.shown.times != old)
    }

    fn reach(&mut self, time: i64) -> Result<()> {
        while !self.shown.times.contains(&time) {
            let is_far = time - self.shown.times.end > FAR;
            self.decoder.take_if(|decoder| match decoder.phase {
                // A seek gives its frame before the next begins, or scrubbing would show nothing.
                Phase::Seeking => false,
                Phase::Playing => time < decoder.asked || is_far,
                Phase::Failed => time < decoder.asked,
            });
            let decoder = match &mut self.decoder {
                Some(decoder) => decoder,
                none => none.insert(Decoder::start(&self.video, time)?),
            };
            if !decoder.replace(&mut self.shown, time, self.pace)? {
                break;
            }
        }
        Ok(())
    }
}

impl Decoder {
    fn start(video: &Arc<Asset<Video>>, time: i64) -> Result<Self> {
        let shared = Arc::new(Shared::default());
        shared.queue.lock().wanted = time;
        let (video, own) = (video.clone(), shared.clone());
        let decode = move || {
            if let Err(error) = own.decode(&video.contents, time) {
                own.queue.lock().failure = Some(error);
                own.changed.notify_all();
            }
        };
        thread::Builder::new().name("video".into()).spawn(decode)?;
        Ok(Self {
            shared,
            asked: time,
            phase: Phase::Seeking,
        })
    }

    /// Puts its next frame in place of `shown`, and says whether it had one. It fails only once.
    fn replace(&mut self, shown: &mut Frame, time: i64, pace: Pace) -> Result<bool> {
        self.asked = self.asked.max(time);
        let mut queue = self.shared.queue.lock();
        queue.wanted = self.asked;
        loop {
            if let Some(next) = queue.ready.pop_front() {
                queue.spare.push(mem::replace(shown, next).texels);
                self.shared.changed.notify_all();
                self.phase = Phase::Playing;
                return Ok(true);
            }
            if let Some(error) = queue.failure.take() {
                self.phase = Phase::Failed;
                return Err(error);
            }
            if pace == Pace::Live {
                return Ok(false);
            }
            self.shared.changed.wait(&mut queue);
        }
    }
}

impl Drop for Decoder {
    fn drop(&mut self) {
        self.shared.queue.lock().is_closed = true;
        self.shared.changed.notify_all();
    }
}

impl Shared {
    fn decode(&self, video: &Video, from: i64) -> Result<()> {
        let mut time = from;
        loop {
            let loop_start = time - time.rem_euclid(video.duration);
            let mut frames = video.frames_from(time - loop_start)?;
            while time < loop_start + video.duration {
                let Some(mut texels) = self.wait_for_room() else {
                    return Ok(());
                };
                texels.resize(video.desc.byte_len(), 0);
                let times = frames.read(&mut texels)?;
                let times = loop_start + times.start..loop_start + times.end;
                let mut queue = self.queue.lock();
                if times.end > time {
                    time = times.end;
                    queue.ready.push_back(Frame { times, texels });
                    self.changed.notify_all();
                } else {
                    queue.spare.push(texels);
                }
            }
            // A short video need not be played for each loop that has gone by.
            time = time.max(self.queue.lock().wanted);
        }
    }

    /// Gives a buffer for the next frame, unless no more are wanted.
    fn wait_for_room(&self) -> Option<Vec<u8>> {
        let mut queue = self.queue.lock();
        while queue.ready.len() >= AHEAD && !queue.is_closed {
            if queue.ready[0].times.end <= queue.wanted {
                return queue.ready.pop_front().map(|frame| frame.texels);
            }
            self.changed.wait(&mut queue);
        }
        (!queue.is_closed).then(|| queue.spare.pop().unwrap_or_default())
    }
}
