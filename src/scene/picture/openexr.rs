//! OpenEXR, whose channels may have any names, in any number of layers.

use std::io::Cursor;

use anyhow::{Context, Result};
use exr::block::lines::LineRef;
use exr::block::reader::ChunksReader;
use exr::meta::attribute::SampleType;
use exr::meta::header::Header;
use exr::prelude::{Vec2, f16};
use indexmap::IndexMap;

use crate::texels::{Format, ImageDesc, TexelFormat, Texels};

/// The channels of one part of the file whose names are the same up to the last dot.
struct Layer {
    part: usize,
    name: String,
    /// What follows the dot, in capitals, and the channel's index in the part.
    channels: Vec<(String, usize)>,
}

impl Layer {
    fn all(headers: &[Header]) -> Vec<Self> {
        let mut layers = IndexMap::<_, Vec<_>>::new();
        for (part, header) in headers
            .iter()
            .enumerate()
            .filter(|(_, header)| !header.deep)
        {
            for (index, channel) in header.channels.list.iter().enumerate() {
                let whole = channel.name.to_string();
                let (name, last) = whole.rsplit_once('.').unwrap_or(("", &whole));
                layers
                    .entry((part, name.to_owned()))
                    .or_default()
                    .push((last.to_uppercase(), index));
            }
        }
        layers
            .into_iter()
            .map(|((part, name), channels)| Self {
                part,
                name,
                channels,
            })
            .collect()
    }

    fn channel(&self, wanted: &str) -> Option<usize> {
        self.channels
            .iter()
            .find(|(name, _)| name == wanted)
            .map(|&(_, index)| index)
    }

    /// The channel behind each of a texel's values.
    fn sources(&self) -> Option<Vec<Option<usize>>> {
        if let [(_, only)] = self.channels[..] {
            return Some(vec![Some(only)]);
        }
        let layouts = [
            ["R", "G", "B", "A"],
            ["X", "Y", "Z", "A"],
            ["Y", "Y", "Y", "A"],
        ];
        let mut found = layouts
            .into_iter()
            .map(|names| names.map(|name| self.channel(name)));
        found.find(|[first, ..]| first.is_some()).map(Vec::from)
    }

    /// The least is the picture: colour before data, and Blender's finished pass before its others.
    fn rank(&self) -> (bool, bool, bool) {
        (
            self.channel("R").is_none(),
            !self.name.is_empty(),
            !self.name.ends_with("Combined"),
        )
    }
}

/// The display window of the file's main layer, as 32-bit floats or unsigned whole numbers.
pub fn decode(file: &[u8]) -> Result<Texels> {
    let reader = exr::block::read(Cursor::new(file), false)?;
    let (layer, sources) = Layer::all(reader.headers())
        .into_iter()
        .filter_map(|layer| layer.sources().map(|sources| (layer, sources)))
        .min_by_key(|(layer, _)| layer.rank())
        .context("it has no layer with the channels R, G and B, or Y, or with only one")?;
    let header = reader.headers()[layer.part].clone();
    let is_unsigned =
        |&channel: &usize| header.channels.list[channel].sample_type == SampleType::U32;
    let is_whole = sources.iter().flatten().all(is_unsigned);
    let (grey, rgba, one) = match is_whole {
        true => (TexelFormat::R32ui, TexelFormat::Rgba32ui, 1),
        false => (TexelFormat::R32f, TexelFormat::Rgba32f, 1f32.to_bits()),
    };
    let (format, empty): (_, &[u32]) = match sources.len() {
        1 => (Format::Grey(grey), &[0]),
        _ if sources[3].is_some() => (Format::Linear(rgba), &[0; 4]),
        _ => (Format::Linear(rgba), &[0, 0, 0, one]),
    };
    let desc_of =
        |Vec2(width, height): Vec2<usize>| ImageDesc::flat([width as u32, height as u32], format);
    let window = header.shared_attributes.display_window;
    let desc = desc_of(window.size);
    desc.check_limits()?;
    desc_of(header.layer_size).check_limits()?;

    let mut bytes = bytemuck::cast_slice::<u32, u8>(empty).repeat(desc.texel_count());
    let (values, _) = bytes.as_chunks_mut();
    let origin = header.own_attributes.layer_position;
    // The data may cover less than the display window, or more.
    let within = |at: usize, origin: i32, start: i32, side: usize| {
        let at = at as i64 + i64::from(origin) - i64::from(start);
        usize::try_from(at).ok().filter(|at| *at < side)
    };
    let chunks = reader.filter_chunks(false, |_, _, block| {
        block.layer == layer.part && block.level == Vec2(0, 0)
    })?;
    chunks.decompress_parallel(false, |meta, block| {
        // A damaged table of offsets may lead to another part's block.
        let channels = &meta.headers[block.index.layer].channels;
        for line in block.lines(channels) {
            let (Vec2(left, top), channel) = (line.location.position, line.location.channel);
            let slots = || (0..sources.len()).filter(|&slot| sources[slot] == Some(channel));
            let row = within(top, origin.y(), window.position.y(), window.size.height());
            let Some(row) = row.filter(|_| slots().next().is_some()) else {
                continue;
            };
            let samples = sample_bits(&line, channels.list[channel].sample_type, is_whole)?;
            for (x, sample) in (left..).zip(samples) {
                if let Some(column) =
                    within(x, origin.x(), window.position.x(), window.size.width())
                {
                    let texel = (row * window.size.width() + column) * sources.len();
                    slots().for_each(|slot| values[texel + slot] = sample.to_ne_bytes());
                }
            }
        }
        Ok(())
    })?;
    Ok(Texels { desc, bytes })
}

/// Those of floats, unless the whole image is of whole numbers.
fn sample_bits(line: &LineRef, kind: SampleType, is_whole: bool) -> exr::error::Result<Vec<u32>> {
    match kind {
        SampleType::F16 => line
            .read_samples::<f16>()
            .map(|sample| Ok(sample?.to_f32().to_bits()))
            .collect(),
        SampleType::U32 if !is_whole => line
            .read_samples::<u32>()
            .map(|sample| Ok((sample? as f32).to_bits()))
            .collect(),
        SampleType::F32 | SampleType::U32 => line.read_samples().collect(),
    }
}
