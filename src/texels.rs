//! The contents of an image, in the host's memory.
//!
//! ```
//! use vkmarble::texels::{Format, ImageDesc, TexelFormat, Texels};
//!
//! let desc = ImageDesc::flat([2, 1], Format::Linear(TexelFormat::R8));
//! assert_eq!(Texels { desc, bytes: vec![51, 255] }.range(), [0.2, 1.0]);
//! ```

use std::borrow::Cow;

use anyhow::{Result, ensure};
use half::f16;
use rayon::prelude::*;
pub use vkmarble_glsl::{Scalar, Shape, TexelFormat};
pub use vkmarble_mesh::{linear_to_srgb, srgb_to_linear};

/// The longest side of an image.
pub const MAX_SIDE: u32 = 16_384;
/// The most that one image may take.
pub const MAX_IMAGE_BYTES: usize = 2 << 30;

/// Those that a scene's images may have.
pub const TEXEL_FORMATS: [TexelFormat; 16] = {
    use TexelFormat::*;
    [
        R8, Rg8, Rgba8, R16, Rg16, Rgba16, R16f, Rg16f, Rgba16f, R32f, Rg32f, Rgba32f, R32ui, R32i,
        Rgba32ui, Rgba32i,
    ]
};

/// As a layout qualifier spells it, such as `rgba16f`.
pub fn glsl_name(format: TexelFormat) -> String {
    format!("{format:?}").to_lowercase()
}

/// The reverse of [`glsl_name`], in any letter case.
pub fn texel_format(name: &str) -> Option<TexelFormat> {
    TEXEL_FORMATS
        .into_iter()
        .find(|format| glsl_name(*format).eq_ignore_ascii_case(name))
}

/// What an image's values mean.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Content {
    /// Linear light, which a file of whole numbers holds as sRGB.
    Color,
    /// Heights, normals and the like, which every file holds as they are.
    Data,
}

/// How a texel is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Values as a shader sees them.
    Linear(TexelFormat),
    /// One channel, which a shader reads as (v, v, v, 1).
    Grey(TexelFormat),
    /// `Linear(Rgba8)` with red and blue swapped, as most windows have them.
    LinearBgra,
    /// Eight bits a channel, which the GPU decodes from sRGB on reading and encodes on writing.
    SrgbRgba,
    /// The same with red and blue swapped.
    SrgbBgra,
    Depth,
}

#[derive(Clone, Copy)]
enum Channel {
    Unorm8,
    Unorm16,
    Float16,
    Float32,
    Uint32,
    Int32,
}

impl Format {
    fn storage(self) -> (usize, Channel) {
        use TexelFormat::*;
        match self {
            Self::Grey(format) => Self::Linear(format).storage(),
            Self::Linear(R8) => (1, Channel::Unorm8),
            Self::Linear(Rg8) => (2, Channel::Unorm8),
            Self::Linear(Rgba8) | Self::LinearBgra | Self::SrgbRgba | Self::SrgbBgra => {
                (4, Channel::Unorm8)
            }
            Self::Linear(R16) => (1, Channel::Unorm16),
            Self::Linear(Rg16) => (2, Channel::Unorm16),
            Self::Linear(Rgba16) => (4, Channel::Unorm16),
            Self::Linear(R16f) => (1, Channel::Float16),
            Self::Linear(Rg16f) => (2, Channel::Float16),
            Self::Linear(Rgba16f) => (4, Channel::Float16),
            Self::Linear(R32f) | Self::Depth => (1, Channel::Float32),
            Self::Linear(Rg32f) => (2, Channel::Float32),
            Self::Linear(Rgba32f) => (4, Channel::Float32),
            Self::Linear(R32ui) => (1, Channel::Uint32),
            Self::Linear(R32i) => (1, Channel::Int32),
            Self::Linear(Rgba32ui) => (4, Channel::Uint32),
            Self::Linear(Rgba32i) => (4, Channel::Int32),
        }
    }

    /// What a shader reads each channel as.
    pub fn scalar(self) -> Scalar {
        match self {
            Self::Linear(format) | Self::Grey(format) => format.scalar(),
            _ => Scalar::Float,
        }
    }

    /// 1, 2 or 4.
    pub fn channels(self) -> usize {
        self.storage().0
    }

    /// With all its channels.
    pub fn texel_bytes(self) -> usize {
        let (channels, channel) = self.storage();
        channels * channel.bytes()
    }

    /// Whether it can hold values outside 0..1.
    pub fn is_float(self) -> bool {
        !matches!(self.storage().1, Channel::Unorm8 | Channel::Unorm16)
    }

    /// Every channel of `bytes` in turn, with no copy if they are aligned floats already.
    pub fn floats(self, bytes: &[u8]) -> Cow<'_, [f32]> {
        match (self.storage().1, bytemuck::try_cast_slice(bytes)) {
            (Channel::Float32, Ok(floats)) => Cow::Borrowed(floats),
            (channel, _) => bytes
                .par_chunks_exact(channel.bytes())
                .map(|bytes| channel.decode(bytes))
                .collect(),
        }
    }

    /// For an sRGB format: the same bytes, with no curve between them and a shader.
    pub fn as_stored(self) -> Option<Self> {
        match self {
            Self::SrgbRgba => Some(Self::Linear(TexelFormat::Rgba8)),
            Self::SrgbBgra => Some(Self::LinearBgra),
            _ => None,
        }
    }

    /// Whether the GPU converts it from and to sRGB.
    pub fn is_srgb(self) -> bool {
        matches!(self, Self::SrgbRgba | Self::SrgbBgra)
    }

    /// KTX2's name for it.
    pub fn in_ktx2(self) -> Option<ktx2::Format> {
        let format = match self {
            Self::Linear(format) | Self::Grey(format) => format,
            Self::SrgbRgba => return Some(ktx2::Format::R8G8B8A8_SRGB),
            Self::Depth => TexelFormat::R32f,
            _ => return None,
        };
        Some(match format {
            TexelFormat::R8 => ktx2::Format::R8_UNORM,
            TexelFormat::Rg8 => ktx2::Format::R8G8_UNORM,
            TexelFormat::Rgba8 => ktx2::Format::R8G8B8A8_UNORM,
            TexelFormat::R16 => ktx2::Format::R16_UNORM,
            TexelFormat::Rg16 => ktx2::Format::R16G16_UNORM,
            TexelFormat::Rgba16 => ktx2::Format::R16G16B16A16_UNORM,
            TexelFormat::R16f => ktx2::Format::R16_SFLOAT,
            TexelFormat::Rg16f => ktx2::Format::R16G16_SFLOAT,
            TexelFormat::Rgba16f => ktx2::Format::R16G16B16A16_SFLOAT,
            TexelFormat::R32f => ktx2::Format::R32_SFLOAT,
            TexelFormat::Rg32f => ktx2::Format::R32G32_SFLOAT,
            TexelFormat::Rgba32f => ktx2::Format::R32G32B32A32_SFLOAT,
            TexelFormat::R32ui => ktx2::Format::R32_UINT,
            TexelFormat::R32i => ktx2::Format::R32_SINT,
            TexelFormat::Rgba32ui => ktx2::Format::R32G32B32A32_UINT,
            TexelFormat::Rgba32i => ktx2::Format::R32G32B32A32_SINT,
        })
    }

    /// Whether blue comes first.
    pub fn is_bgra(self) -> bool {
        matches!(self, Self::LinearBgra | Self::SrgbBgra)
    }
}

impl Channel {
    fn bytes(self) -> usize {
        match self {
            Self::Unorm8 => 1,
            Self::Unorm16 | Self::Float16 => 2,
            Self::Float32 | Self::Uint32 | Self::Int32 => 4,
        }
    }

    fn decode(self, bytes: &[u8]) -> f32 {
        match self {
            Self::Unorm8 => f32::from(bytes[0]) / 255.0,
            Self::Unorm16 => f32::from(bytemuck::pod_read_unaligned::<u16>(bytes)) / 65535.0,
            Self::Float16 => f16::from_bits(bytemuck::pod_read_unaligned(bytes)).to_f32(),
            Self::Float32 => bytemuck::pod_read_unaligned(bytes),
            Self::Uint32 => bytemuck::pod_read_unaligned::<u32>(bytes) as f32,
            Self::Int32 => bytemuck::pod_read_unaligned::<i32>(bytes) as f32,
        }
    }
}

/// Everything about an image but its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ImageDesc {
    pub shape: Shape,
    /// Width, height and slices: 1 for a 2D image, and a cube's 6 faces.
    pub size: [u32; 3],
    pub format: Format,
}

impl ImageDesc {
    /// A 2D image.
    pub fn flat([width, height]: [u32; 2], format: Format) -> Self {
        Self {
            shape: Shape::D2,
            size: [width, height, 1],
            format,
        }
    }

    /// One slice or face of the image.
    pub fn slice(self) -> Self {
        Self::flat([self.size[0], self.size[1]], self.format)
    }

    /// In all its slices.
    pub fn texel_count(self) -> usize {
        self.size
            .iter()
            .fold(1, |count: usize, &side| count.saturating_mul(side as usize))
    }

    /// Such as `640x480`, or `64x64x6` if it has slices.
    pub fn sides(self) -> String {
        let [width, height, slices] = self.size;
        match self.shape {
            Shape::D2 => format!("{width}x{height}"),
            Shape::D3 | Shape::Cube => format!("{width}x{height}x{slices}"),
        }
    }

    /// To be asked before the memory is taken.
    pub fn check_limits(self) -> Result<()> {
        ensure!(
            self.size.iter().all(|side| (1..=MAX_SIDE).contains(side))
                && self.byte_len() <= MAX_IMAGE_BYTES,
            "an image's sides must be from 1 to {MAX_SIDE}, and it may take at most {} MiB, but this one is {}",
            MAX_IMAGE_BYTES >> 20,
            self.sides()
        );
        Ok(())
    }

    /// With no padding between rows.
    pub fn byte_len(self) -> usize {
        self.texel_count().saturating_mul(self.format.texel_bytes())
    }
}

/// What a sampler finds outside an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Wrap {
    Repeat,
    Mirror,
    Clamp,
}

/// How a sampler reads between texels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Deserialize, schemars::JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Filter {
    Nearest,
    Linear,
    /// Linear, with a chain of smaller copies, so that it does not shimmer from afar.
    Mipmap,
}

/// How shaders sample an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampling {
    pub wrap: Wrap,
    pub filter: Filter,
}

/// An image's texels: x runs fastest, then y from the top, then the slice.
#[derive(Clone, Debug, PartialEq)]
pub struct Texels {
    pub desc: ImageDesc,
    pub bytes: Vec<u8>,
}

impl Texels {
    /// Turns a 2D image upside down.
    pub fn flip(&mut self) {
        let row = self.bytes.len() / self.desc.size[1] as usize;
        let (upper, lower) = self
            .bytes
            .split_at_mut(self.desc.size[1] as usize / 2 * row);
        let pairs = upper.chunks_mut(row).zip(lower.rchunks_mut(row));
        pairs.for_each(|(above, below)| above.swap_with_slice(below));
    }

    /// Each texel as a shader would read it: linear RGBA, with (0, 0, 0, 1) for absent channels.
    pub fn values(&self) -> impl Iterator<Item = [f32; 4]> {
        let format = self.desc.format;
        let (_, channel) = format.storage();
        self.bytes
            .chunks_exact(format.texel_bytes())
            .map(move |texel| {
                let mut value = [0.0, 0.0, 0.0, 1.0];
                for (slot, bytes) in value.iter_mut().zip(texel.chunks_exact(channel.bytes())) {
                    *slot = channel.decode(bytes);
                }
                if let Format::Grey(_) = format {
                    value = [value[0], value[0], value[0], 1.0];
                }
                if format.is_bgra() {
                    value.swap(0, 2);
                }
                if format.is_srgb() {
                    value[..3].iter_mut().for_each(|c| *c = srgb_to_linear(*c));
                }
                value
            })
    }

    /// Every channel in turn, unrounded. A format that shaders read as floats has none.
    pub fn whole_numbers(&self) -> impl Iterator<Item = i64> {
        let scalar = self.desc.format.scalar();
        let (words, _) = self.bytes.as_chunks();
        words.iter().map_while(move |&word| match scalar {
            Scalar::Uint => Some(u32::from_ne_bytes(word).into()),
            Scalar::Int => Some(i32::from_ne_bytes(word).into()),
            Scalar::Float | Scalar::Bool => None,
        })
    }

    /// The first slice, with rows and columns left out until no side is over `longest`.
    pub fn thumbnail(&self, longest: u32) -> Self {
        let ([width, height, _], texel_bytes) = (self.desc.size, self.desc.format.texel_bytes());
        let step = width.max(height).div_ceil(longest);
        let rows = self
            .bytes
            .chunks(width as usize * texel_bytes)
            .take(height as usize)
            .step_by(step as usize);
        let bytes = rows
            .flat_map(|row| row.chunks(texel_bytes).step_by(step as usize))
            .flatten()
            .copied()
            .collect();
        Self {
            desc: ImageDesc::flat(
                [width, height].map(|side| side.div_ceil(step)),
                self.desc.format,
            ),
            bytes,
        }
    }

    /// The lowest and the highest finite value in any channel.
    pub fn range(&self) -> [f32; 2] {
        let channels = self.desc.format.channels();
        let values = self
            .values()
            .flat_map(|texel| texel.into_iter().take(channels))
            .filter(|value| value.is_finite());
        values.fold([f32::INFINITY, f32::NEG_INFINITY], |[low, high], value| {
            [low.min(value), high.max(value)]
        })
    }

    /// How many values, in all channels, are NaN or infinite.
    pub fn count_not_finite(&self) -> usize {
        let (_, channel) = self.desc.format.storage();
        let values = self.bytes.par_chunks_exact(channel.bytes());
        values
            .filter(|bytes| !channel.decode(bytes).is_finite())
            .count()
    }

    /// Eight-bit sRGB with alpha, as a PNG holds it.
    pub fn into_srgba(mut self) -> Vec<u8> {
        if !self.desc.format.is_srgb() {
            return self.values().flat_map(encode_srgba).collect();
        }
        if self.desc.format.is_bgra() {
            self.bytes
                .chunks_exact_mut(4)
                .for_each(|texel| texel.swap(0, 2));
        }
        self.bytes
    }
}

/// 0..1 as 0..65535. The cast clamps.
pub fn sixteen_bits(value: f32) -> u16 {
    (value * 65535.0).round() as u16
}

/// Linear RGBA to eight bits a channel. The cast clamps, and turns NaN into 0.
pub fn encode_srgba([r, g, b, a]: [f32; 4]) -> [u8; 4] {
    [linear_to_srgb(r), linear_to_srgb(g), linear_to_srgb(b), a].map(|c| (c * 255.0).round() as u8)
}
