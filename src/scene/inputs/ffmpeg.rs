//! Running the user's `ffmpeg`. It gives texels on one pipe, and their times in its log on another.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, ChildStdout, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::thread::{self, JoinHandle};

use anyhow::{Context, Result, bail};

use crate::ffmpeg;

/// More frames than fit in a pipe, even at one texel each.
const MAX_UNREAD: usize = 1 << 15;

/// The formats that hold their own frames. A playlist names other files, which may be anywhere.
const CONTAINERS: &str = "mov,matroska,avi,ogg,mpegts,mpeg,mpegvideo,flv,asf,mxf,nut,dv,ivf,\
                          h264,hevc,yuv4mpegpipe,gif,apng";

/// One run. Dropping it ends the process.
pub struct Ffmpeg {
    child: Child,
    pub output: ChildStdout,
    /// One for each frame that passes a `showinfo` filter, before that frame's texels.
    pub frames: Receiver<FrameInfo>,
    log: Option<JoinHandle<Log>>,
}

/// What `showinfo` says of a frame.
#[derive(Clone, Copy)]
pub struct FrameInfo {
    pub timestamp: i64,
    pub size: [u32; 2],
}

/// What else the log said.
#[derive(Default)]
pub struct Log {
    last_error: Option<String>,
    is_other_format: bool,
    /// The frames do not say how to turn them into RGB.
    pub is_untagged: bool,
}

impl Ffmpeg {
    /// Reads the first video in `path`. `before` are the input's options, and `after` the output's.
    ///
    /// On Linux, the process is killed when the calling thread ends.
    pub fn start(before: &[&str], path: &Path, after: &[&str]) -> Result<Self> {
        let mut child = ffmpeg::spawn(
            ffmpeg::command("info")
                .arg("-copyts")
                .args(["-protocol_whitelist", "file"])
                .args(["-format_whitelist", CONTAINERS])
                .args(before)
                .arg("-i")
                .arg(ffmpeg::file(path))
                .args(["-map", "0:V:0"])
                .args(after)
                .arg("pipe:1")
                .stdin(Stdio::null())
                .stdout(Stdio::piped()),
        )?;
        let stderr = child.stderr.take().expect("it is piped");
        let (sender, frames) = mpsc::sync_channel(MAX_UNREAD);
        let mut ffmpeg = Self {
            output: child.stdout.take().expect("it is piped"),
            child,
            frames,
            log: None,
        };
        let read_log = move || Log::read(BufReader::new(stderr), &sender);
        let thread = thread::Builder::new().name("ffmpeg log".into());
        ffmpeg.log = Some(thread.spawn(read_log)?);
        Ok(ffmpeg)
    }

    /// Waits for the end, once the output has been read.
    pub fn finish(mut self) -> Result<Log> {
        let status = self.child.wait()?;
        let log = self.log.take().and_then(|thread| thread.join().ok());
        let log = log.context("the log of `ffmpeg` was lost")?;
        match &log.last_error {
            _ if status.success() => Ok(log),
            _ if log.is_other_format => {
                bail!("it has no video, or is a playlist or a rare kind of file: use MP4 or WebM")
            }
            Some(error) if error.contains("0:V:0") => bail!("`ffmpeg` finds no video in it"),
            Some(error) => bail!("`ffmpeg` cannot decode it: {error}"),
            None => bail!("`ffmpeg` ended with {status}"),
        }
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

impl Log {
    fn read(mut stderr: impl BufRead, frames: &mpsc::SyncSender<FrameInfo>) -> Self {
        let mut log = Self::default();
        let mut bytes = Vec::new();
        while let Ok(1..) = stderr.read_until(b'\n', &mut bytes) {
            let line = String::from_utf8_lossy(&bytes);
            if let Some(frame) = FrameInfo::parse(&line) {
                let _ = frames.try_send(frame);
            } else if let Some(error) = ffmpeg::error_in(&line) {
                // The lines after this one only explain the option.
                let is_settled = (log.last_error.as_ref()).is_some_and(|it| it.contains("0:V:0"));
                if !is_settled {
                    log.last_error = Some(error.to_owned());
                }
            }
            log.is_other_format |= line.contains("Format not on whitelist");
            log.is_untagged |= line.contains(" color_space:unknown");
            bytes.clear();
        }
        log
    }
}

impl FrameInfo {
    fn parse(line: &str) -> Option<Self> {
        let field = |name: &str| line.split_once(name)?.1.split_whitespace().next();
        field(" pts_time:")?;
        let (width, height) = field(" s:")?.split_once('x')?;
        Some(Self {
            // A frame with no time is never shown.
            timestamp: field(" pts:")?.parse().unwrap_or(i64::MIN),
            size: [width.parse().ok()?, height.parse().ok()?],
        })
    }
}
