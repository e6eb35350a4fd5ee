//! Reading the `[image.NAME]` tables.

use std::ops::RangeInclusive;
use std::path::Path;

use indexmap::IndexMap;
use vkmarble_glsl::{Diagnostic, Place};

use super::reading::Reading;
use super::{ladders, runs};
use crate::noise::Volume;
use crate::output::FileKind;
use crate::scene::errors::{Loaded, refuse};
use crate::scene::inputs::VideoKeys;
use crate::scene::manifest::{Document, ImageEntry, Named, Numbers, PerlinEntry};
use crate::scene::picture::{self, Declared};
use crate::scene::spanned::Spanned;
use crate::scene::{DEFAULT_SIZE, Extent, Image, Input, Recipe, Repeat, unknown};
use crate::texels::{
    Content, Filter, Format, ImageDesc, Sampling, Scalar, Shape, TEXEL_FORMATS, TexelFormat, Wrap,
    glsl_name, texel_format,
};

const MAX_IMAGES: usize = 64;
const SCALES: RangeInclusive<f32> = 1.0 / 1024.0..=4.0;

pub fn load(entries: &Named<ImageEntry>, reading: &mut Reading) -> Loaded<IndexMap<String, Image>> {
    (reading.document).check_count("images", entries.values(), MAX_IMAGES)?;
    let load = |(name, entry): (&String, _)| Ok((name.clone(), load_one(name, entry, reading)?));
    entries.iter().map(load).collect()
}

/// The picture of all directions at `path`, for the image that is declared at `place`.
pub fn environment(path: &Path, place: Place, reading: &mut Reading) -> Result<Image, String> {
    let declared = Declared {
        linear: None,
        flip: false,
        desc: None,
    };
    let picture = reading.picture_at(path, declared)?;
    let desc = picture.contents.desc;
    if desc.shape != Shape::D2 || desc.format.scalar() != Scalar::Float {
        return Err(format!(
            "{} cannot be an environment, which is one equirectangular picture of colours",
            path.display()
        ));
    }
    Ok(Image {
        desc,
        extent: Extent::Fixed,
        content: Content::Color,
        sampling: Sampling {
            wrap: Wrap::Repeat,
            filter: Filter::Mipmap,
        },
        recipe: Recipe::File(picture),
        is_flipped: false,
        repeat: Repeat::ONCE,
        ladder: None,
        takes_msaa: false,
        draft: None,
        place,
    })
}

fn load_one(name: &str, spanned: &Spanned<ImageEntry>, reading: &mut Reading) -> Loaded<Image> {
    let (entry, document) = (spanned.get_ref(), reading.document);
    let place = document.place(spanned);
    check_keys(entry, document)?;
    let size_place = (entry.size.as_ref()).map_or(place.clone(), |size| document.place(size));
    let size = entry.size.as_ref().map(Spanned::get_ref);
    let mut extent = Extent::Fixed;
    // Where the GPU fills a flat image, its size may follow the picture's.
    let mut sized = |shape, format| match (shape, size) {
        (Shape::D2, None) => {
            extent = scaled(&entry.scale, document)?;
            Ok(extent.applied_to(ImageDesc::flat([1, 1], format), DEFAULT_SIZE))
        }
        _ => desc(shape, size, format, &size_place),
    };
    let shaders = entry.compute.iter().chain(&entry.fragment).count();
    if shaders + host_sources(entry) > 1 {
        return refuse(
            &place,
            format!(
                "the image `{name}` needs exactly one of `perlin`, `compute`, `file`, `fragment`, `audio`, `video` and `keyboard`"
            ),
        );
    }
    // Shadertoy's channels have the site's defaults.
    let is_channel = matches!(name.strip_prefix("iChannel"), Some("0" | "1" | "2" | "3"));
    let linear = entry.linear.or(is_channel.then_some(true));
    let is_read = entry.file.is_some() || entry.video.is_some();
    let flip = entry
        .flip
        .as_ref()
        .map_or(is_channel && is_read, |it| *it.get_ref());
    let keys = VideoKeys {
        is_linear: linear == Some(true),
        is_flipped: flip,
    };
    let media = &mut reading.caches.media;
    let input = media.input(entry, keys, reading.source, reading.files, document)?;
    let (desc, wrap, recipe) = match (&entry.perlin, &entry.compute, &entry.file, input) {
        (Some(perlin), ..) => {
            let format = Format::Linear(TexelFormat::R8);
            let desc = desc(shape_of(size), size, format, &size_place)?;
            let volume = volume(desc, perlin.get_ref(), &document.place(perlin))?;
            // The noise does not tile, and a mirror hides that.
            (desc, Wrap::Mirror, Recipe::Perlin(volume))
        }
        (_, Some(path), ..) => {
            let dispatch = runs::dispatch(name, path, &entry.invocations, &entry.clear, reading)?;
            let Some(target) = dispatch.shader.interface.storage_images.first() else {
                return refuse(
                    &document.place(path),
                    format!(
                        "{} must declare the image that it bakes, as in `layout(binding = 1, rgba8) uniform writeonly image2D {name};`",
                        dispatch.shader.path.display()
                    ),
                );
            };
            let format = Format::Linear(target.format);
            if let Some(written) = &entry.format
                && named_format(written, document)? != format
            {
                let declared = glsl_name(target.format);
                let message = format!("its shader declares it as `{declared}`: remove `format`");
                return refuse(&document.place(written), message);
            }
            let desc = sized(target.shape, format)?;
            (desc, Wrap::Clamp, Recipe::Compute(dispatch))
        }
        (_, _, Some(path), _) => {
            let declared = Declared {
                linear,
                flip,
                desc: declared_desc(spanned, &size_place, document)?,
            };
            let picture = reading.picture(path, declared)?;
            (picture.contents.desc, Wrap::Repeat, Recipe::File(picture))
        }
        (.., Some(input @ Input::Video(_))) => (input.desc(), Wrap::Repeat, Recipe::Input(input)),
        (.., Some(input)) => (input.desc(), Wrap::Clamp, Recipe::Input(input)),
        (None, None, None, None) => {
            let format = entry.format.as_ref().map(|it| named_format(it, document));
            let format = format.unwrap_or(Ok(Format::Linear(TexelFormat::Rgba16f)))?;
            (sized(Shape::D2, format)?, Wrap::Clamp, Recipe::Drawn)
        }
    };
    let is_whole = desc.format.scalar() != Scalar::Float;
    let is_data = (if is_read { linear } else { entry.linear })
        .unwrap_or(desc.format.channels() < 4 || is_whole);
    let (repeat, ladder) = ladders::repeat(entry, desc, document)?;
    Ok(Image {
        desc,
        extent,
        content: if is_data {
            Content::Data
        } else {
            Content::Color
        },
        sampling: Sampling {
            wrap: entry.wrap.unwrap_or(wrap),
            filter: filter(entry, desc, document)?,
        },
        recipe,
        is_flipped: flip && desc.shape == Shape::D2,
        repeat,
        ladder,
        takes_msaa: entry.msaa.as_ref().is_none_or(|msaa| *msaa.get_ref()),
        draft: entry.draft.as_ref().map(|draft| *draft.get_ref()),
        place,
    })
}

/// Refuses a key that means nothing for this kind of image.
fn check_keys(entry: &ImageEntry, document: &Document) -> Loaded<()> {
    fn place<T>(key: &Option<Spanned<T>>, document: &Document) -> Option<Place> {
        key.as_ref().map(|key| document.place(key))
    }
    let is_computed = entry.compute.is_some();
    let is_filled = host_sources(entry) == 0;
    let is_input = entry.audio.is_some() || entry.video.is_some() || entry.keyboard.is_some();
    let is_raw = headerless_kind(entry) == Some(FileKind::Raw);
    let can_draft = is_computed
        && entry.size.is_some()
        && entry.draft.as_ref().is_some_and(|it| *it.get_ref() >= 2);
    let rules = [
        (
            place(&entry.size, document),
            !is_input,
            "the image of a sound, a video or the keyboard has a size of its own: remove `size`",
        ),
        (
            place(&entry.spectrum, document),
            entry.audio.is_some(),
            "`spectrum` is for an image with `audio`",
        ),
        (
            place(&entry.flip, document),
            entry.file.is_some() || entry.video.is_some() || is_filled,
            "`flip` is for a file, a video or an image that shaders fill",
        ),
        (
            place(&entry.format, document),
            is_filled || is_raw,
            "`format` is for a drawn image or a .raw file: other files name their own",
        ),
        (
            place(&entry.cube, document),
            is_raw,
            "`cube` is for a .raw file",
        ),
        (
            place(&entry.draft, document),
            can_draft,
            "`draft` is for a compute image with a `size`, and is a number from 2 up to divide its sides by",
        ),
        (
            place(&entry.scale, document),
            is_filled && entry.size.is_none(),
            "`scale` gives the size of an image that shaders fill, in place of `size`. The scale of noise goes inside `perlin = { … }`",
        ),
        (
            place(&entry.msaa, document),
            is_filled && !is_computed,
            "`msaa` is for an image that draws fill",
        ),
        (
            place(&entry.steps, document).or(place(&entry.iterations, document)),
            is_filled,
            "`steps` and `iterations` are for an image that shaders fill",
        ),
        (
            place(&entry.invocations, document).or(place(&entry.clear, document)),
            is_computed,
            "`invocations` and `clear` are for a compute image",
        ),
    ];
    match rules
        .into_iter()
        .find(|(key, fits, _)| key.is_some() && !fits)
    {
        Some((Some(place), _, message)) => refuse(&place, message),
        _ => Ok(()),
    }
}

/// How many of its keys have the host fill it.
fn host_sources(entry: &ImageEntry) -> usize {
    let keys = [
        entry.perlin.is_some(),
        entry.file.is_some(),
        entry.audio.is_some(),
        entry.video.is_some(),
        entry.keyboard.is_some(),
    ];
    keys.into_iter().filter(|&is_given| is_given).count()
}

fn headerless_kind(entry: &ImageEntry) -> Option<FileKind> {
    picture::headerless_kind(entry.file.as_ref()?.get_ref())
}

fn scaled(scale: &Option<Spanned<f32>>, document: &Document) -> Loaded<Extent> {
    match scale {
        None => Ok(Extent::PICTURE),
        Some(scale) if SCALES.contains(scale.get_ref()) => Ok(Extent::Scaled(*scale.get_ref())),
        Some(scale) => refuse(&document.place(scale), "`scale` must be from 1/1024 to 4"),
    }
}

fn filter(entry: &ImageEntry, desc: ImageDesc, document: &Document) -> Loaded<Filter> {
    let is_whole = desc.format.scalar() != Scalar::Float;
    let Some(written) = &entry.filter else {
        return Ok(match (is_whole, &entry.file, desc.shape) {
            (true, ..) => Filter::Nearest,
            _ if entry.keyboard.is_some() => Filter::Nearest,
            (false, Some(_), Shape::D2) => Filter::Mipmap,
            _ => Filter::Linear,
        });
    };
    let problem = match *written.get_ref() {
        Filter::Linear | Filter::Mipmap if is_whole => {
            "whole numbers can be read only as `nearest`"
        }
        Filter::Mipmap if desc.format == Format::Depth => "a depth image has no mip levels",
        filter => return Ok(filter),
    };
    refuse(&document.place(written), problem)
}

fn named_format(written: &Spanned<String>, document: &Document) -> Loaded<Format> {
    const DEPTH: &str = "depth";
    let name = written.get_ref();
    if name.eq_ignore_ascii_case(DEPTH) {
        return Ok(Format::Depth);
    }
    let known = TEXEL_FORMATS
        .map(glsl_name)
        .into_iter()
        .chain([DEPTH.into()]);
    match texel_format(name) {
        Some(format) => Ok(Format::Linear(format)),
        None => refuse(&document.place(written), unknown("format", name, known)),
    }
}

/// For an image whose shape nothing but its size tells.
fn shape_of(size: Option<&Numbers<u32>>) -> Shape {
    match size {
        Some(Numbers::Each(sides)) if sides.len() == 2 => Shape::D2,
        _ => Shape::D3,
    }
}

/// What the manifest says about a file that has no header.
fn declared_desc(
    spanned: &Spanned<ImageEntry>,
    size_place: &Place,
    document: &Document,
) -> Loaded<Option<ImageDesc>> {
    let entry = spanned.get_ref();
    let size = entry.size.as_ref().map(Spanned::get_ref);
    let (shape, format) = match (headerless_kind(entry), size, &entry.format) {
        (Some(FileKind::Raw), Some(_), Some(written)) => {
            let is_cube = entry.cube.as_ref().is_some_and(|cube| *cube.get_ref());
            let shape = if is_cube { Shape::Cube } else { shape_of(size) };
            match named_format(written, document)? {
                Format::Depth => return refuse(&document.place(written), "read depths as `r32f`"),
                format => (shape, format),
            }
        }
        (Some(FileKind::Raw), ..) => {
            return refuse(
                &document.place(spanned),
                "a .raw file needs its `size` and its `format`, as in `size = [64, 64, 64]` and `format = \"r8\"`",
            );
        }
        (_, None, _) => return Ok(None),
        (Some(_), Some(_), _) => (Shape::D2, Format::Grey(TexelFormat::R16)),
        (None, Some(_), _) => {
            let message = "an image from a file has the file's size: remove `size`";
            return refuse(size_place, message);
        }
    };
    desc(shape, size, format, size_place).map(Some)
}

fn desc(
    shape: Shape,
    sides: Option<&Numbers<u32>>,
    format: Format,
    place: &Place,
) -> Loaded<ImageDesc> {
    let Some(sides) = sides.map(Numbers::as_slice) else {
        return refuse(place, "this image needs a `size`");
    };
    let size = match (shape, sides) {
        (Shape::D2, &[side]) => [side, side, 1],
        (Shape::D2, &[width, height] | &[width, height, 1]) => [width, height, 1],
        (Shape::D2, _) => return refuse(place, "the size of a 2D image is [width, height]"),
        (Shape::D3, &[side]) => [side; 3],
        (Shape::D3, &[x, y, z]) => [x, y, z],
        (Shape::D3, _) => return refuse(place, "the size of a 3D image is [x, y, z]"),
        (Shape::Cube, &[side]) => [side, side, 6],
        (Shape::Cube, &[width, height] | &[width, height, 6]) if width == height => {
            [width, height, 6]
        }
        (Shape::Cube, _) => return refuse(place, "the size of a cube image is [side, side]"),
    };
    let desc = ImageDesc {
        shape,
        size,
        format,
    };
    desc.check_limits()
        .or_else(|error| refuse(place, error.to_string()))?;
    Ok(desc)
}

fn volume(desc: ImageDesc, entry: &PerlinEntry, place: &Place) -> Loaded<Volume> {
    let textbook = Volume::default();
    let scale = match &entry.scale {
        None => textbook.scale,
        Some(Numbers::One(scale)) => [*scale; 3],
        Some(Numbers::Each(scales)) => match (desc.shape, scales.as_slice()) {
            (_, &[x, y, z]) => [x, y, z],
            (Shape::D2, &[x, y]) => [x, y, y],
            _ => return refuse(place, "`scale` is one number, or one for each axis"),
        },
    };
    let volume = Volume {
        size: desc.size,
        scale,
        octaves: entry.octaves.unwrap_or(textbook.octaves),
    };
    volume
        .byte_len()
        .map_err(|error| Diagnostic::error(place, error.to_string()))?;
    Ok(volume)
}
