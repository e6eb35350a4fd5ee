//! Sound files, decoded whole.

use std::fmt;
use std::io::{Cursor, ErrorKind};
use std::ops::RangeInclusive;

use anyhow::{Context, Result, anyhow, ensure};
use symphonia::core::errors::Error;
use symphonia::core::formats::TrackType;
use symphonia::core::io::MediaSourceStream;

/// Samples a channel. They take 512 MiB.
const MAX_LENGTH: usize = 1 << 27;
const RATES: RangeInclusive<u32> = 4_000..=384_000;

const KINDS: &str = "Ogg Vorbis, MP3, AAC, FLAC or WAV";

/// A sound that starts at time 0, and loops.
pub struct Sound {
    /// Samples a second.
    pub rate: u32,
    /// Left and right. There is at least one.
    samples: Vec<[i16; 2]>,
}

impl Sound {
    /// Decodes a file by its contents, whatever its name says.
    pub fn decode(file: Vec<u8>) -> Result<Self> {
        let stream = MediaSourceStream::new(Box::new(Cursor::new(file)), Default::default());
        let probe = symphonia::default::get_probe();
        let mut reader = probe
            .probe(
                &Default::default(),
                stream,
                Default::default(),
                Default::default(),
            )
            .map_err(|error| anyhow!("it does not decode as {KINDS} ({error})"))?;
        let track = reader.default_track(TrackType::Audio);
        let track = track.context("it has no sound")?;
        let codec = track.codec_params.as_ref().and_then(|it| it.audio());
        let codec = codec.context("it has no sound")?;
        let mut decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &Default::default())
            .map_err(|error| anyhow!("its sound does not decode as {KINDS} ({error})"))?;

        let track = track.id;
        let mut sound = Self {
            rate: 0,
            samples: Vec::new(),
        };
        let mut interleaved = Vec::new();
        loop {
            let packet = match reader.next_packet() {
                Ok(Some(packet)) if packet.track_id == track => packet,
                Ok(Some(_)) => continue,
                // A WAV that was written to a pipe claims more than it has. A reset starts another song.
                Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => break,
                Ok(None) | Err(Error::ResetRequired) => break,
                Err(error) => return Err(anyhow!("it is damaged ({error})")),
            };
            // As players do, it passes over a bad packet.
            if let Ok(decoded) = decoder.decode(&packet) {
                decoded.copy_to_vec_interleaved(&mut interleaved);
                sound.rate = decoded.spec().rate();
                sound.append(&interleaved, decoded.spec().channels().count())?;
            }
        }
        ensure!(!sound.samples.is_empty(), "none of its sound decodes");
        ensure!(
            RATES.contains(&sound.rate),
            "it has {} samples a second, and must have from {} to {}",
            sound.rate,
            RATES.start(),
            RATES.end()
        );
        sound.samples.shrink_to_fit();
        Ok(sound)
    }

    fn append(&mut self, interleaved: &[i16], channels: usize) -> Result<()> {
        let samples = interleaved.chunks_exact(channels.max(1));
        ensure!(
            self.samples.len() + samples.len() <= MAX_LENGTH,
            "it is over the limit of {MAX_LENGTH} samples a channel, which is {} minutes at its rate",
            MAX_LENGTH / self.rate.max(1) as usize / 60
        );
        self.samples.extend(samples.map(stereo));
        Ok(())
    }

    /// In samples.
    pub fn length(&self) -> i64 {
        self.samples.len() as i64
    }

    /// The number of the sample at `time`, counting on through the loops.
    pub fn position(&self, time: f64) -> i64 {
        const FARTHEST: f64 = (1u64 << 60) as f64;
        (time * f64::from(self.rate))
            .round()
            .clamp(-FARTHEST, FARTHEST) as i64
    }

    /// Left and right. Before its start there is silence.
    pub fn sample(&self, position: i64) -> [i16; 2] {
        match position {
            ..0 => [0; 2],
            _ => self.samples[(position % self.length()) as usize],
        }
    }
}

/// Channels past the first two go to both sides.
fn stereo(channels: &[i16]) -> [i16; 2] {
    let [left, right, others @ ..] = channels else {
        return [channels[0]; 2];
    };
    let shared: i64 = others.iter().copied().map(i64::from).sum();
    [left, right].map(|&own| ((i64::from(own) + shared) / (others.len() as i64 + 1)) as i16)
}

impl fmt::Debug for Sound {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} samples at {} Hz", self.length(), self.rate)
    }
}
