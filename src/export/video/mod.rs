//! Video files. The user's `ffmpeg` encodes frames that come down a pipe.

mod codec;
mod soundtrack;

use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStderr, Command, ExitStatus, Stdio};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use anyhow::{Result, bail, ensure};

use super::flat::{Alpha, straight_srgba};
use crate::ffmpeg;
use crate::output::{self, Output};
use crate::scene::{Asset, Sound, Timeline};
use crate::texels::Texels;
pub use codec::Container;
use soundtrack::Soundtrack;

/// How soon Ctrl+C, or the end of `ffmpeg`, is noticed.
const POLL: Duration = Duration::from_millis(10);

/// All of a video but its frames.
pub struct Video {
    pub container: Container,
    pub size: [u32; 2],
    /// It starts at the video's first frame.
    pub timeline: Timeline,
    pub frame_count: u32,
    pub alpha: Alpha,
    /// They play together, as they do in the window.
    pub sounds: Vec<Arc<Asset<Sound>>>,
}

impl Video {
    /// Encodes `frames` as they come. If there are too few, it writes nothing.
    pub fn write(
        &self,
        output: &Output,
        frames: impl Iterator<Item = Texels> + Send + 'static,
    ) -> Result<()> {
        output::write_by_name(output, |draft| {
            let sounds = self.sounds.iter().filter(|_| self.container.has_sound());
            let sounds = Vec::from_iter(sounds.map(|sound| &sound.contents));
            let seconds = f64::from(self.frame_count) / self.timeline.rate;
            let soundtrack = Soundtrack::new(&sounds, self.timeline.start, seconds, draft)?;
            let mut child = ffmpeg::spawn(&mut self.command(&soundtrack, draft))?;
            let outcome = self.encode(&mut child, frames);
            let _ = child.kill();
            child.wait()?;
            outcome
        })
    }

    fn command(&self, soundtrack: &Soundtrack, draft: &Path) -> Command {
        let [width, height] = self.size;
        let mut command = ffmpeg::command("error");
        command
            // Without it, a disk that fills at the very end gives status 0.
            .arg("-xerror")
            .args(["-f", "rawvideo", "-pixel_format", "rgba"])
            .args(["-video_size", &format!("{width}x{height}")])
            .args(["-framerate", &self.timeline.rate.to_string()])
            .args(["-i", "pipe:0"])
            .args(soundtrack.arguments())
            .args(["-map", "0:v"])
            .args(self.container.arguments(self.size, self.alpha))
            .arg("-y")
            .arg(ffmpeg::file(draft))
            .stdin(Stdio::piped())
            .stdout(Stdio::null());
        command
    }

    /// This thread only watches, so that neither a slow frame nor a slow encoder holds up Ctrl+C.
    fn encode(
        &self,
        child: &mut Child,
        frames: impl Iterator<Item = Texels> + Send + 'static,
    ) -> Result<()> {
        let (mut pipe, alpha) = (child.stdin.take().expect("it is piped"), self.alpha);
        let feeder = thread::spawn(move || {
            let written = frames.map_while(|it| pipe.write_all(&straight_srgba(it, alpha)).ok());
            written.count()
        });
        let log = child.stderr.take().expect("it is piped");
        let first_error = thread::spawn(move || first_error_in(log));
        let status = wait_unless_interrupted(child)?;
        match join(first_error) {
            Some(error) if error.contains("Unknown encoder") => {
                bail!("this `ffmpeg` lacks an encoder: install a fuller build. It says: {error}")
            }
            Some(error) => bail!("`ffmpeg` says: {error}"),
            None => ensure!(status.success(), "`ffmpeg` ended with {status}"),
        }
        let (written, wanted) = (join(feeder), self.frame_count as usize);
        ensure!(
            written == wanted,
            "`ffmpeg` ended after {written} of {wanted} frames"
        );
        Ok(())
    }
}

fn wait_unless_interrupted(child: &mut Child) -> io::Result<ExitStatus> {
    loop {
        let status = child.try_wait()?;
        output::check_interrupts()?;
        match status {
            Some(status) => return Ok(status),
            None => thread::sleep(POLL),
        }
    }
}

/// It reads to the end, so that `ffmpeg` never waits for room in the pipe.
fn first_error_in(log: ChildStderr) -> Option<String> {
    let mut first = None;
    for line in BufReader::new(log).split(b'\n').map_while(Result::ok) {
        let line = String::from_utf8_lossy(&line);
        first = first.or(ffmpeg::error_in(&line).map(str::to_owned));
    }
    first
}

fn join<T>(thread: JoinHandle<T>) -> T {
    let outcome = thread.join();
    outcome.unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}
