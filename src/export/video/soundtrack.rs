//! A video's sound. `ffmpeg` gets the very samples that the shaders hear, so the two stay in step.

use std::ffi::OsString;
use std::io::Write;
use std::path::Path;

use anyhow::Result;
use tempfile::NamedTempFile;

use crate::scene::Sound;
use crate::{ffmpeg, output};

/// A file of samples for each sound, with its rate.
pub struct Soundtrack(Vec<(NamedTempFile, u32)>);

impl Soundtrack {
    /// The part of `sounds` from the time `start`. Its files lie beside `video` until it is dropped.
    pub fn new(sounds: &[&Sound], start: f64, seconds: f64, video: &Path) -> Result<Self> {
        let mut files = Vec::new();
        for sound in sounds {
            let (first, length) = (sound.position(start), sound.position(seconds).max(1));
            let file = output::draft_beside(video, |file| {
                let mut samples = (first..first + length).flat_map(|at| sound.sample(at));
                Ok(samples.try_for_each(|sample| file.write_all(&sample.to_le_bytes()))?)
            })?;
            files.push((file, sound.rate));
        }
        Ok(Self(files))
    }

    /// The inputs after the first, which is the frames', and their mix as a stream of the output.
    pub fn arguments(&self) -> Vec<OsString> {
        let words = |line: &str| Vec::from_iter(line.split_whitespace().map(OsString::from));
        let mut arguments = Vec::new();
        for (file, rate) in &self.0 {
            arguments.extend(words(&format!("-f s16le -ar {rate} -ac 2 -i")));
            arguments.push(ffmpeg::file(file.path()));
        }
        arguments.extend(match self.0.len() {
            0 => Vec::new(),
            1 => words("-map 1:a"),
            count => words(&format!("-filter_complex amix=inputs={count}:normalize=0")),
        });
        arguments
    }
}
