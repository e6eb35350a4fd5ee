//! Pictures, sounds and videos, as the images of a translation.

use std::io::Cursor;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use toml_edit::{Array, Table, value};

use super::original::Original;
use super::translation::Translation;
use super::uniforms::Uniform;
use crate::texels::{Filter, Sampling, Shape, Wrap};

/// Where a shader's media are, beside it.
const FOLDER: &str = "media";

const SOUNDS: [&str; 6] = ["mp3", "ogg", "wav", "flac", "m4a", "opus"];
const VIDEOS: [&str; 7] = ["mp4", "webm", "ogv", "mov", "mkv", "avi", "gif"];

/// What a file is to be read as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Picture,
    Cube,
    Volume,
    Sound,
    Video,
}

/// How a shader wants to see a file.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Look {
    pub sampling: Sampling,
    /// The bottom row comes first.
    pub flip: bool,
    /// It is decoded from sRGB.
    pub srgb: bool,
}

/// An image of the translation.
#[derive(Clone)]
pub struct Attached {
    pub name: String,
    pub shape: Shape,
}

impl Kind {
    /// What a file must be, for this sampler to read it.
    pub fn read_by(sampler: &Uniform) -> Option<Self> {
        match &*sampler.ty {
            "sampler2D" => Some(Self::Picture),
            "sampler3D" => Some(Self::Volume),
            "samplerCube" => Some(Self::Cube),
            _ => None,
        }
    }

    /// By its extension.
    pub fn of(path: &Path) -> Self {
        let extension = path.extension().unwrap_or_default();
        let is = |known: &&str| extension.eq_ignore_ascii_case(known);
        if SOUNDS.iter().any(is) {
            Self::Sound
        } else if VIDEOS.iter().any(is) {
            Self::Video
        } else if is(&"bin") {
            Self::Volume
        } else {
            Self::Picture
        }
    }
}

impl Look {
    /// As OpenGL tools load a picture.
    pub const USUAL: Self = Self {
        sampling: Sampling {
            wrap: Wrap::Repeat,
            filter: Filter::Mipmap,
        },
        flip: true,
        srgb: false,
    };
}

impl Attached {
    /// The GLSL type that reads it.
    pub fn sampler(&self) -> &'static str {
        match self.shape {
            Shape::D2 => "sampler2D",
            Shape::D3 => "sampler3D",
            Shape::Cube => "samplerCube",
        }
    }
}

/// The last part of a path or an address.
pub fn file_name(address: &str) -> &str {
    address.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The file in `media/` that has the name at the end of `address`, which may be a stranger's.
pub fn find(original: &Original, address: &str) -> Option<PathBuf> {
    let name = file_name(address);
    // On Windows, a colon names a drive.
    if matches!(name, "" | "." | "..") || name.contains([':', '\0']) {
        return None;
    }
    let path = original.folder().join(FOLDER).join(name);
    original.files.announce(&path);
    // `media` may itself be a link that came with the download.
    let folder = original.folder().join(".").canonicalize().ok()?;
    let is_inside = (path.canonicalize().ok()?).starts_with(folder.join(FOLDER));
    (is_inside && path.is_file()).then_some(path)
}

/// The six files of a cube map: `sky.png`, and `sky_1.png` to `sky_5.png`.
pub fn face_names(first: &str) -> [String; 6] {
    let (stem, extension) = first.rsplit_once('.').unwrap_or((first, ""));
    std::array::from_fn(|face| match face {
        0 => first.to_owned(),
        _ => format!("{stem}_{face}.{extension}"),
    })
}

pub fn set_sampling(image: &mut Table, sampling: Sampling) {
    image["filter"] = value(format!("{:?}", sampling.filter).to_lowercase());
    image["wrap"] = value(format!("{:?}", sampling.wrap).to_lowercase());
}

pub fn size(sides: &[u32]) -> toml_edit::Item {
    value(Array::from_iter(sides.iter().map(|&side| i64::from(side))))
}

/// Adds the image `name`, which reads as opaque black.
pub fn add_black(translation: &mut Translation, name: &str) {
    let file = translation.add("black.raw", [0]);
    let image = translation.image(name);
    image["file"] = value(file);
    image["size"] = size(&[1, 1]);
    image["format"] = value("r8");
}

/// Adds the image `name`, from the file at `path`. Of a cube map, that is the first face.
pub fn add(
    translation: &mut Translation,
    original: &Original,
    name: &str,
    (path, kind): (&Path, Kind),
    look: Look,
) -> Result<Shape> {
    let read = || original.files.read_large(path);
    let is_ktx2 = (path.extension()).is_some_and(|it| it.eq_ignore_ascii_case("ktx2"));
    let shape = match kind {
        _ if is_ktx2 => {
            add_picture(translation, name, path, look);
            ktx2_shape(&read()?)?
        }
        Kind::Picture => {
            add_picture(translation, name, path, look);
            Shape::D2
        }
        Kind::Cube => {
            add_cube(translation, name, path, &read()?, look)?;
            Shape::Cube
        }
        Kind::Volume => {
            add_volume(translation, name, &read()?)?;
            Shape::D3
        }
        Kind::Sound => {
            let file = translation.medium(path);
            translation.image(name)["audio"] = value(file);
            Shape::D2
        }
        Kind::Video => {
            let file = translation.medium(path);
            set_file(translation.image(name), "video", file, look);
            Shape::D2
        }
    };
    set_sampling(translation.image(name), look.sampling);
    Ok(shape)
}

fn add_picture(translation: &mut Translation, name: &str, path: &Path, look: Look) {
    let file = translation.medium(path);
    set_file(translation.image(name), "file", file, look);
}

fn set_file(image: &mut Table, key: &str, file: String, look: Look) {
    image[key] = value(file);
    image["flip"] = value(look.flip);
    image["linear"] = value(!look.srgb);
}

fn ktx2_shape(file: &[u8]) -> Result<Shape> {
    let reader = ktx2::Reader::new(file).ok();
    let header = reader.context("it is damaged or cut short")?.header();
    Ok(match (header.pixel_depth, header.face_count) {
        (_, 6) => Shape::Cube,
        (0, _) => Shape::D2,
        _ => Shape::D3,
    })
}

/// A compute shader gathers the faces.
fn add_cube(
    translation: &mut Translation,
    name: &str,
    first: &Path,
    first_file: &[u8],
    look: Look,
) -> Result<()> {
    let reader = image::ImageReader::new(Cursor::new(first_file)).with_guessed_format()?;
    let (side, _) = reader.into_dimensions()?;
    let mut files = face_names(&first.file_name().unwrap_or_default().to_string_lossy());
    if look.flip {
        files.swap(2, 3);
    }
    let (mut samplers, mut reads) = (String::new(), String::new());
    for (face, file) in files.iter().enumerate() {
        let image = translation.free_name(&format!("{name}_face{face}"));
        add_picture(translation, &image, &first.with_file_name(file), look);
        let binding = face + 2;
        samplers += &format!("layout(binding = {binding}) uniform sampler2D {image};\n");
        reads += &format!("    if (texel.z == {face}) color = textureLod({image}, place, 0.0);\n");
    }
    let shader = format!(
        "// Gathers six pictures into a cube.
layout(local_size_x = 8, local_size_y = 8) in;
layout(binding = 1, rgba16f) uniform writeonly imageCube {name};
{samplers}
void main() {{
    ivec3 texel = ivec3(gl_GlobalInvocationID);
    vec2 place = (vec2(texel.xy) + 0.5) / vec2(imageSize({name}));
    vec4 color;
{reads}    imageStore({name}, texel, color);
}}
"
    );
    let shader = translation.add(&format!("{name}.comp"), shader);
    let image = translation.image(name);
    image["compute"] = value(shader);
    image["size"] = size(&[side, side]);
    Ok(())
}

/// Shadertoy's `.bin`: a signature, three sides, the number of channels, a layout and a type.
fn add_volume(translation: &mut Translation, name: &str, file: &[u8]) -> Result<()> {
    let parts = file.split_first_chunk::<20>();
    let (header, texels) = parts.context("it is too short for a volume")?;
    let (words, _) = header.as_chunks::<4>();
    ensure!(words[0].starts_with(b"BIN"), "it is not a volume");
    let format = match words[4] {
        [1, _, 0, 0] => "r8",
        [2, _, 0, 0] => "rg8",
        [4, _, 0, 0] => "rgba8",
        [1, _, 10, 0] => "r32f",
        [2, _, 10, 0] => "rg32f",
        [4, _, 10, 0] => "rgba32f",
        _ => bail!("a volume must have 1, 2 or 4 channels, of bytes or floats"),
    };
    let file = translation.add(&format!("{name}.raw"), texels);
    let image = translation.image(name);
    image["file"] = value(file);
    image["size"] = size(&[1, 2, 3].map(|word| u32::from_le_bytes(words[word])));
    image["format"] = value(format);
    Ok(())
}
