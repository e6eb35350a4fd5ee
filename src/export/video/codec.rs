//! The kinds of video file: what each can hold, and how `ffmpeg` is told to write it.

use anyhow::{Result, ensure};

use crate::export::flat::Alpha;
use crate::output::FileKind;

/// Left to itself, `ffmpeg` converts with BT.601 and says nothing, and players then assume BT.709.
/// Version 7 takes the tags from the frames, and earlier ones from the options.
const TAGGED_YUV: &str = "\
    -vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,\
    setparams=colorspace=bt709:color_primaries=bt709:color_trc=iec61966-2-1:range=tv \
    -colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

const MP4: &str = "-f mp4 -movflags +faststart -c:v libx264 -crf 16 -c:a aac -b:a 192k -ar 48000";

const WEBM: &str = "\
    -f webm -c:v libvpx-vp9 -crf 20 -b:v 0 -cpu-used 4 -row-mt 1 -c:a libopus -b:a 160k -ar 48000";

/// One palette for the whole video would keep every frame in memory until the last. With one for
/// each frame, the encoder must not compare a frame's indices with those of the frame before.
const GIF: &str = "\
    -f gif -gifflags 0 \
    -vf split[a][b];[a]palettegen=stats_mode=single[palette];[b][palette]paletteuse=new=1";

/// A kind of video file.
#[derive(Clone, Copy, PartialEq)]
pub enum Container {
    /// H.264 and AAC.
    Mp4,
    /// VP9 and Opus.
    WebM,
    Gif,
}

impl Container {
    /// `None` for a kind that is not video.
    pub fn of(kind: FileKind) -> Option<Self> {
        match kind {
            FileKind::Mp4 => Some(Self::Mp4),
            FileKind::WebM => Some(Self::WebM),
            FileKind::Gif => Some(Self::Gif),
            _ => None,
        }
    }

    /// Says why it cannot hold such frames at this many a second, if so.
    pub fn check(self, rate: f64, alpha: Alpha) -> Result<()> {
        ensure!(
            self != Self::Mp4 || alpha == Alpha::Ignored,
            "an .mp4 cannot be transparent: write a .webm, a .gif or PNG frames"
        );
        // A GIF counts in hundredths of a second, and viewers show a frame of one for ten.
        ensure!(
            self != Self::Gif || rate <= 50.0,
            "a .gif plays at most 50 frames a second: lower --fps, or write an .mp4"
        );
        ensure!(rate <= 1000.0, "a video has at most 1000 frames a second");
        Ok(())
    }

    /// Whether it needs colour for each pixel. H.264's usual 4:2:0 has only even sizes.
    pub fn needs_full_chroma(self, size: [u32; 2]) -> bool {
        self == Self::Mp4 && size.iter().any(|side| side % 2 == 1)
    }

    pub(super) fn has_sound(self) -> bool {
        self != Self::Gif
    }

    pub(super) fn arguments(self, size: [u32; 2], alpha: Alpha) -> Vec<&'static str> {
        let pixels = match alpha {
            Alpha::Ignored if self.needs_full_chroma(size) => "-pix_fmt yuv444p",
            Alpha::Ignored => "-pix_fmt yuv420p",
            Alpha::Straight | Alpha::Premultiplied => "-pix_fmt yuva420p",
        };
        let lines = match self {
            Self::Mp4 => vec![MP4, TAGGED_YUV, pixels],
            Self::WebM => vec![WEBM, TAGGED_YUV, pixels],
            Self::Gif => vec![GIF],
        };
        lines.into_iter().flat_map(str::split_whitespace).collect()
    }
}
