//! A scene's images: how each is made, and the order to make them in.

use std::sync::Arc;

use indexmap::IndexMap;
use toml::Spanned;
use vkmarble_glsl::{Diagnostic, Place, Scalar, Shader, Stage};

use super::assets::Asset;
use super::loader::Reading;
use super::manifest::{Document, ImageEntry, Named, Numbers, PerlinEntry};
use super::picture::{self, Declared};
use super::{Loaded, VolumeChoices, refuse, sampled_by, unknown};
use crate::noise::Volume;
use crate::output::FileKind;
use crate::texels::{
    Content, Format, ImageDesc, Shape, TEXEL_FORMATS, TexelFormat, Texels, Wrap, glsl_name,
    texel_format,
};

const MAX_IMAGES: usize = 64;

/// An image that shaders may sample.
#[derive(Clone, Debug)]
pub struct Image {
    pub desc: ImageDesc,
    pub content: Content,
    pub wrap: Wrap,
    pub recipe: Recipe,
    /// What to divide its sides by, for a quick first look.
    pub draft: Option<u32>,
    pub place: Place,
}

/// Where an image's texels come from.
#[derive(Clone, Debug)]
pub enum Recipe {
    Perlin(Volume),
    /// The shader writes its one storage image.
    Compute(Arc<Shader>),
    File(Arc<Asset<Texels>>),
}

impl Image {
    /// The compute shader that bakes it, if one does.
    pub fn shader(&self) -> Option<&Arc<Shader>> {
        match &self.recipe {
            Recipe::Compute(shader) => Some(shader),
            Recipe::Perlin(_) | Recipe::File(..) => None,
        }
    }

    /// The images that this one is made from.
    pub fn sources(&self) -> impl Iterator<Item = &str> {
        sampled_by(self.shader()).into_iter().map(|(_, name)| name)
    }

    /// Shrinks it to the size of its draft. A cube's faces, and a few layers, all stay.
    pub fn make_draft(&mut self) {
        const MOST_LAYERS: u32 = 4;
        let axes = if self.desc.shape == Shape::Cube { 2 } else { 3 };
        for side in self.desc.size[..axes]
            .iter_mut()
            .filter(|side| **side > MOST_LAYERS)
        {
            *side = side.div_ceil(self.draft.unwrap_or(1));
        }
    }

    /// This image with the user's settings, if it is a Perlin image.
    pub fn with_volume(&self, volume: Option<&VolumeChoices>) -> Self {
        let mut image = self.clone();
        if let (Recipe::Perlin(own), Some(volume)) = (&mut image.recipe, volume) {
            *own = volume.over(*own);
            if image.desc.shape == Shape::D2 {
                own.size[2] = 1;
            }
            image.desc.size = own.size;
        }
        image
    }
}

/// Loads every image, and sorts them so that each comes after those that it samples.
pub fn load(entries: &Named<ImageEntry>, reading: &mut Reading) -> Loaded<IndexMap<String, Image>> {
    if let Some((_, entry)) = entries.get_index(MAX_IMAGES) {
        return refuse(
            &reading.document.place(entry),
            format!("a scene may have at most {MAX_IMAGES} images"),
        );
    }
    let mut images = IndexMap::new();
    for (name, entry) in entries {
        images.insert(name.clone(), load_one(name, entry, reading)?);
    }
    for shader in images.values().filter_map(Image::shader) {
        check_samplers(shader, &images)?;
    }
    let mut sorted = IndexMap::new();
    for name in images.keys() {
        add_after_sources(name, &images, &mut Vec::new(), &mut sorted)?;
    }
    Ok(sorted)
}

/// Checks that each sampler of `shader` names an image of its shape and kind of number.
pub fn check_samplers(shader: &Shader, images: &IndexMap<String, Image>) -> Loaded<()> {
    if let Some(buffer) = shader.interface.buffers.first() {
        return refuse(&buffer.place, "a scene has no buffers; use an image");
    }
    for sampler in &shader.interface.samplers {
        let name = &sampler.name;
        let Some(image) = images.get(name) else {
            let advice = format!("A sampler reads the [image.{name}] of scene.toml");
            let problem = unknown("image", name, images.keys());
            return refuse(
                &sampler.place,
                format!("{}. {advice}", problem.trim_end_matches('?')),
            );
        };
        let scalar = match image.desc.format {
            Format::Linear(format) => format.scalar(),
            _ => Scalar::Float,
        };
        if image.desc.shape != sampler.shape || scalar != sampler.scalar || sampler.is_shadow {
            let sign = match scalar {
                Scalar::Int => "i",
                Scalar::Uint => "u",
                Scalar::Float | Scalar::Bool => "",
            };
            let right = match image.desc.shape {
                Shape::D2 => "sampler2D",
                Shape::D3 => "sampler3D",
                Shape::Cube => "samplerCube",
            };
            let error = Diagnostic::error(
                &sampler.place,
                format!("the image `{name}` needs a {sign}{right}"),
            );
            return Err(error.note(&image.place, "it is made here").into());
        }
    }
    Ok(())
}

fn load_one(name: &str, spanned: &Spanned<ImageEntry>, reading: &mut Reading) -> Loaded<Image> {
    let (entry, document) = (spanned.get_ref(), reading.document);
    let place = document.place(spanned);
    let size_place = entry
        .size
        .as_ref()
        .map_or(place.clone(), |size| document.place(size));
    let size = entry.size.as_ref().map(Spanned::get_ref);
    let headerless = entry
        .file
        .as_ref()
        .and_then(|path| picture::headerless_kind(path.get_ref()));
    if headerless != Some(FileKind::Raw) {
        if let Some(format) = &entry.format {
            return refuse(
                &document.place(format),
                "`format` is for a .raw file: other files, and compute shaders, name their own",
            );
        }
        if let Some(cube) = &entry.cube {
            return refuse(&document.place(cube), "`cube` is for a .raw file");
        }
    }
    if let Some(draft) = entry
        .draft
        .as_ref()
        .filter(|draft| entry.compute.is_none() || *draft.get_ref() < 2)
    {
        return refuse(
            &document.place(draft),
            "`draft` is for a compute image, and is a number from 2 up to divide its sides by",
        );
    }
    let (desc, wrap, recipe) = match (&entry.perlin, &entry.compute, &entry.file) {
        (Some(perlin), None, None) => {
            let desc = desc(
                shape_of(size),
                size,
                Format::Linear(TexelFormat::R8),
                &size_place,
            )?;
            // The noise does not tile, and a mirror hides that.
            (
                desc,
                Wrap::Mirror,
                Recipe::Perlin(volume(desc, perlin.get_ref(), &document.place(perlin))?),
            )
        }
        (None, Some(path), None) => {
            let shader = reading.shader(path, Stage::Compute)?;
            let targets = &shader.interface.storage_images;
            if let Some(other) = targets.iter().find(|target| target.name != name) {
                return refuse(
                    &other.place,
                    format!(
                        "this shader bakes the image `{name}`, so it may write only that, and not `{}`. To read another image, use a sampler",
                        other.name
                    ),
                );
            }
            let Some(target) = targets.first() else {
                return refuse(
                    &document.place(path),
                    format!(
                        "{} must declare the image that it bakes, as in `layout(binding = 1, rgba8) uniform writeonly image2D {name};`",
                        shader.path.display()
                    ),
                );
            };
            (
                desc(
                    target.shape,
                    size,
                    Format::Linear(target.format),
                    &size_place,
                )?,
                Wrap::Clamp,
                Recipe::Compute(shader.clone()),
            )
        }
        (None, None, Some(path)) => {
            let desc = match (headerless, size) {
                (Some(FileKind::Raw), _) => Some(raw_desc(spanned, &size_place, document)?),
                (_, None) => None,
                (Some(_), Some(_)) => Some(desc(
                    Shape::D2,
                    size,
                    Format::Grey(TexelFormat::R16),
                    &size_place,
                )?),
                (None, Some(_)) => {
                    return refuse(
                        &size_place,
                        "an image from a file has the file's size: remove `size`",
                    );
                }
            };
            let picture = reading.picture(
                path,
                Declared {
                    linear: entry.linear,
                    desc,
                },
            )?;
            (picture.contents.desc, Wrap::Repeat, Recipe::File(picture))
        }
        _ => {
            return refuse(
                &place,
                format!("the image `{name}` needs exactly one of `perlin`, `compute` and `file`"),
            );
        }
    };
    let is_data = entry.linear.unwrap_or(desc.format.channels() < 4);
    Ok(Image {
        desc,
        content: if is_data {
            Content::Data
        } else {
            Content::Color
        },
        wrap: entry.wrap.unwrap_or(wrap),
        recipe,
        draft: entry.draft.as_ref().map(|draft| *draft.get_ref()),
        place,
    })
}

/// For an image whose shape nothing but its size tells.
fn shape_of(size: Option<&Numbers<u32>>) -> Shape {
    match size {
        Some(Numbers::Each(sides)) if sides.len() == 2 => Shape::D2,
        _ => Shape::D3,
    }
}

fn raw_desc(
    spanned: &Spanned<ImageEntry>,
    size_place: &Place,
    document: &Document,
) -> Loaded<ImageDesc> {
    let entry = spanned.get_ref();
    let (Some(size), Some(name)) = (&entry.size, &entry.format) else {
        return refuse(
            &document.place(spanned),
            "a .raw file needs its `size` and its `format`, as in `size = [64, 64, 64]` and `format = \"r8\"`",
        );
    };
    let Some(format) = texel_format(name.get_ref()) else {
        return refuse(
            &document.place(name),
            unknown("format", name.get_ref(), TEXEL_FORMATS.map(glsl_name)),
        );
    };
    let size = Some(size.get_ref());
    let is_cube = entry.cube.as_ref().is_some_and(|cube| *cube.get_ref());
    let shape = if is_cube { Shape::Cube } else { shape_of(size) };
    desc(shape, size, Format::Linear(format), size_place)
}

fn desc(
    shape: Shape,
    sides: Option<&Numbers<u32>>,
    format: Format,
    place: &Place,
) -> Loaded<ImageDesc> {
    let sides = match sides {
        None => return refuse(place, "this image needs a `size`"),
        Some(Numbers::One(side)) => std::slice::from_ref(side),
        Some(Numbers::Each(sides)) => sides,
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

/// A depth-first walk. `path` holds the images that are waiting for this one.
fn add_after_sources<'a>(
    name: &'a str,
    images: &'a IndexMap<String, Image>,
    path: &mut Vec<&'a str>,
    sorted: &mut IndexMap<String, Image>,
) -> Loaded<()> {
    let image = &images[name];
    if let Some(start) = path.iter().position(|waiting| *waiting == name) {
        return refuse(
            &image.place,
            format!(
                "these images sample each other in a cycle: {} → {name}",
                path[start..].join(" → ")
            ),
        );
    }
    if !sorted.contains_key(name) {
        path.push(name);
        image
            .sources()
            .try_for_each(|source| add_after_sources(source, images, path, sorted))?;
        path.pop();
        sorted.insert(name.to_owned(), image.clone());
    }
    Ok(())
}
