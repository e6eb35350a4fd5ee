//! Video files: what one holds, and its frames in order from any time.

use std::fmt;
use std::io::{BufRead, BufReader, Read};
use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::ffmpeg::Ffmpeg;
use crate::texels::{Format, ImageDesc, TexelFormat};

/// Times in a video are whole microseconds.
pub const SECOND: i64 = 1_000_000;

/// With no word from the file, players take a video this high for BT.709, and a smaller for BT.601.
const HIGH_DEFINITION: u32 = 720;

/// What the manifest says of a video.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct VideoKeys {
    pub is_linear: bool,
    pub is_flipped: bool,
}

/// A file whose first frame is known to decode.
pub struct Video {
    pub path: PathBuf,
    pub desc: ImageDesc,
    /// In microseconds.
    pub duration: i64,
    pub first_frame: Vec<u8>,
    /// The file's own time for the first frame.
    origin: i64,
    /// The filters that make texels of a decoded frame.
    conversion: String,
}

/// A video's frames, from some time to its end.
pub struct Frames<'a> {
    video: &'a Video,
    /// `None` after the last frame.
    ffmpeg: Option<Ffmpeg>,
    /// When the next frame starts.
    position: i64,
}

impl Video {
    /// Measures the file, and decodes its first frame.
    pub fn open(path: &Path, keys: VideoKeys) -> Result<Self> {
        let filters = "settb=AVTB,showinfo";
        let ffmpeg = Ffmpeg::start(&[], path, &["-vf", filters, "-frames:v", "1", "-f", "null"])?;
        let first = ffmpeg.frames.recv();
        let log = ffmpeg.finish()?;
        let first = first.ok().context("`ffmpeg` finds no frame in it")?;
        let format = match keys.is_linear {
            true => Format::Linear(TexelFormat::Rgba8),
            false => Format::SrgbRgba,
        };
        let desc = ImageDesc::flat(first.size, format);
        desc.check_limits()?;

        let [width, height] = first.size;
        let is_bt709 = log.is_untagged && height >= HIGH_DEFINITION;
        let matrix = if is_bt709 { "bt709" } else { "auto" };
        let flip = if keys.is_flipped { ",vflip" } else { "" };
        let mut video = Self {
            path: path.to_owned(),
            desc,
            duration: duration_of(path)?,
            first_frame: Vec::new(),
            origin: first.timestamp,
            conversion: format!(
                "scale={width}:{height}:in_color_matrix={matrix}:flags=bilinear+accurate_rnd+full_chroma_int+bitexact,format=rgba{flip}"
            ),
        };
        let mut texels = vec![0; desc.byte_len()];
        video.frames_from(0)?.read(&mut texels)?;
        video.first_frame = texels;
        Ok(video)
    }

    /// The frames from one that starts no later than `time`.
    pub fn frames_from(&self, time: i64) -> Result<Frames<'_>> {
        // A frame may last long, and a seek may land late, so it goes back until it has enough.
        let mut margin = SECOND / 8;
        loop {
            let start = Some(time - margin).filter(|&start| start > 0);
            let ffmpeg = self.decode(start)?;
            let first = ffmpeg.frames.recv();
            let position = match (start, first.map(|it| self.time_of(it.timestamp))) {
                (None, Ok(_)) => 0,
                (Some(_), Ok(first)) if first <= time => first,
                (Some(_), _) => {
                    margin = margin.saturating_mul(8);
                    continue;
                }
                (None, Err(_)) => {
                    ffmpeg.finish()?;
                    bail!("`ffmpeg` finds no frame in it");
                }
            };
            return Ok(Frames {
                video: self,
                ffmpeg: Some(ffmpeg),
                position,
            });
        }
    }

    fn decode(&self, start: Option<i64>) -> Result<Ffmpeg> {
        // The filters stay as they are if the size changes, and so go on counting frames.
        let mut before = vec!["-reinit_filter", "0"];
        let mut filters = String::from("settb=AVTB,");
        let seek;
        if let Some(start) = start.map(|start| start.saturating_add(self.origin)) {
            seek = format!("{start}us");
            before.extend(["-noaccurate_seek", "-seek_timestamp", "1", "-ss", &seek]);
            // What comes before a key frame is made from frames that were never decoded.
            filters += &format!("select='gt(selected_n+key,0)',trim=start_pts={start},");
        }
        // At an even rate, none is dropped or doubled on the way out.
        filters += &format!("showinfo=checksum=0,setpts=N/TB,{}", self.conversion);
        let after = ["-vf", &filters, "-r", "1", "-f", "rawvideo"];
        Ffmpeg::start(&before, &self.path, &after)
    }

    fn time_of(&self, timestamp: i64) -> i64 {
        timestamp.saturating_sub(self.origin)
    }
}

impl Frames<'_> {
    /// Reads the next frame, and gives the times at which it shows. Each starts where the last
    /// one ended, and the last of all ends with the video.
    pub fn read(&mut self, texels: &mut [u8]) -> Result<Range<i64>> {
        let mut ffmpeg = self.ffmpeg.take().context("the video has ended")?;
        if ffmpeg.output.read_exact(texels).is_err() {
            ffmpeg.finish()?;
            bail!("`ffmpeg` ended in the middle of a frame");
        }
        let start = self.position;
        self.position = self.video.duration;
        match ffmpeg.frames.recv() {
            Ok(next) => {
                self.position = self
                    .video
                    .time_of(next.timestamp)
                    .clamp(start, self.position);
                self.ffmpeg = Some(ffmpeg);
            }
            Err(_) => drop(ffmpeg.finish()?),
        }
        Ok(start..self.position)
    }
}

/// From the packets, which is quick. The header's figure is rounded, and counts the sound too.
fn duration_of(path: &Path) -> Result<i64> {
    let mut ffmpeg = Ffmpeg::start(&[], path, &["-c", "copy", "-f", "framecrc"])?;
    let mut tick = 0.0;
    let mut whole: Option<Range<i64>> = None;
    for line in BufReader::new(&mut ffmpeg.output).lines() {
        let line = line?;
        if let Some(fraction) = line.strip_prefix("#tb 0: ") {
            let (above, below) = fraction.split_once('/').unwrap_or_default();
            tick = above.parse::<f64>()? / below.parse::<f64>()?;
        } else if let Some(span) = packet_span(&line) {
            let old = whole.unwrap_or(span.clone());
            whole = Some(old.start.min(span.start)..old.end.max(span.end));
        }
    }
    ffmpeg.finish()?;
    let whole = whole.context("`ffmpeg` finds no frame in it")?;
    let seconds = whole.end.saturating_sub(whole.start) as f64 * tick;
    ensure!(seconds < 1e9, "its frames have impossible times");
    // A still picture has no length.
    let duration = (seconds * SECOND as f64).round() as i64;
    Ok(if duration > 0 { duration } else { SECOND })
}

/// A line has the stream, the times of decoding and of showing, the duration, and then perhaps flags.
fn packet_span(line: &str) -> Option<Range<i64>> {
    const DISCARDED: u32 = 4;
    let fields = Vec::from_iter(line.split(',').map(str::trim));
    let number = |index: usize| fields.get(index)?.parse::<i64>().ok();
    let known = |index: usize| number(index).filter(|&time| time != i64::MIN);
    let start = known(2).or(known(1))?;
    let flags = fields.iter().find_map(|field| field.strip_prefix("F=0x"));
    let flags = flags.and_then(|flags| u32::from_str_radix(flags, 16).ok());
    let is_shown = flags.unwrap_or(0) & DISCARDED == 0;
    is_shown.then_some(start..start.saturating_add(number(3)?))
}

impl fmt::Debug for Video {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.path.fmt(f)
    }
}
