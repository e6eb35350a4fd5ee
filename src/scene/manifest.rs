//! `scene.toml` as it is written, with the place of everything that may turn out wrong.
//!
//! These types are also its JSON schema, so an editor shows their comments to users.

use std::borrow::Cow;
use std::ops::Range;
use std::path::{Path, PathBuf};

use indexmap::IndexMap;
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::Deserialize;
use serde::de::DeserializeOwned;
use vkmarble_glsl::{Diagnostic, Diagnostics, Files, Place};

use super::errors::{Loaded, refuse};
use super::spanned::Spanned;
use super::{Blend, Cull, STUDIO_VIEW, Turning, Up, unknown};
use crate::mesh::{Cube, Grid, Sphere, Torus};
use crate::texels::{Filter, Wrap};

pub const MANIFEST: &str = "scene.toml";

/// The newest `format` that this program reads.
const FORMAT: i64 = 1;

const MAX_BYTES: usize = 1 << 20;

/// Tables by name, in the file's order.
pub type Named<T> = IndexMap<String, Spanned<T>>;

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    /// The version of this format: 1.
    #[serde(rename = "format")]
    _format: Option<i64>,
    /// sRGB, as `[r, g, b]` from 0 to 1 or as "#rrggbb".
    #[schemars(with = "Option<Setting>")]
    pub background: Option<Spanned<toml::Value>>,
    /// A picture of all directions, for the studio.
    pub environment: Option<Spanned<PathBuf>>,
    /// Images, which shaders sample by name.
    #[serde(default)]
    pub image: Named<ImageEntry>,
    /// Storage buffers, each filled by a compute shader.
    #[serde(default)]
    pub buffer: Named<BufferEntry>,
    /// Meshes, which draws name.
    #[serde(default)]
    pub mesh: Named<MeshEntry>,
    /// Lists of places for meshes, read from an image.
    #[serde(default)]
    pub instances: Named<InstancesEntry>,
    /// Draws, in their order.
    #[serde(default)]
    pub draw: Vec<Spanned<DrawEntry>>,
    /// Named cameras. The first is the default.
    #[serde(default)]
    pub view: Named<ViewEntry>,
    /// Values of the shaders' parameters.
    #[schemars(with = "Named<Setting>")]
    #[serde(default)]
    pub values: Named<toml::Value>,
    /// Named sets of values.
    #[schemars(with = "IndexMap<String, Named<serde_json::Value>>")]
    #[serde(default)]
    pub preset: IndexMap<String, Named<toml::Value>>,
}

/// What the schema allows for a parameter. Only its shader can tell more.
struct Setting;

impl JsonSchema for Setting {
    fn schema_name() -> Cow<'static, str> {
        "Setting".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["number", "boolean", "string", "array"]})
    }
}

/// An image of 1024 amplitudes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Spectrum {
    Plain,
    Smoothed,
    Integrated,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ImageEntry {
    /// `N`, `[width, height]` or `[x, y, z]`.
    pub size: Option<Spanned<Numbers<u32>>>,
    /// Perlin noise, baked on the CPU.
    pub perlin: Option<Spanned<PerlinEntry>>,
    /// The compute shader that fills it.
    pub compute: Option<Spanned<PathBuf>>,
    /// The image file that it holds.
    pub file: Option<Spanned<PathBuf>>,
    /// The full-screen shader that fills it.
    pub fragment: Option<Spanned<PathBuf>>,
    /// A sound's spectrum and waveform.
    pub audio: Option<Spanned<AudioEntry>>,
    pub spectrum: Option<Spanned<Spectrum>>,
    /// A video's frame at the clock's time.
    pub video: Option<Spanned<PathBuf>>,
    /// The keys that are down, pressed and toggled.
    pub keyboard: Option<Spanned<bool>>,
    /// The bottom row comes first.
    pub flip: Option<Spanned<bool>>,
    /// Of the picture's size.
    pub scale: Option<Spanned<f32>>,
    pub wrap: Option<Wrap>,
    pub filter: Option<Spanned<Filter>>,
    /// `false` gives draws into it one sample a pixel.
    pub msaa: Option<Spanned<bool>>,
    /// Runs a frame, each going on from the last.
    pub steps: Option<Spanned<u32>>,
    /// Runs from zero. A list has those at each size, from coarse to fine.
    pub iterations: Option<Spanned<Numbers<u32>>>,
    /// A larger export takes a list of `iterations` on to finer sizes.
    pub refine: Option<Spanned<bool>>,
    /// In place of one for each texel.
    pub invocations: Option<Spanned<Numbers<u32>>>,
    /// It is zeroed before each run.
    pub clear: Option<Spanned<bool>>,
    /// What to divide the sides by, for a quick first look.
    pub draft: Option<Spanned<u32>>,
    /// It holds data, such as heights, and not colours.
    pub linear: Option<bool>,
    /// Of a drawn image or a `.raw` file, as GLSL spells it.
    pub format: Option<Spanned<String>>,
    /// A `.raw` file holds six faces.
    pub cube: Option<Spanned<bool>>,
}

/// A sound file, or `true` for none.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected the name of a sound file, or `true`")]
pub enum AudioEntry {
    File(PathBuf),
    Switch(bool),
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct BufferEntry {
    /// The compute shader that fills it.
    pub compute: Spanned<PathBuf>,
    /// Elements in its array.
    pub count: Spanned<u32>,
    /// Runs a frame, each going on from the last.
    pub steps: Option<Spanned<u32>>,
    /// Runs from zero.
    pub iterations: Option<Spanned<u32>>,
    /// In place of one for each element.
    pub invocations: Option<Spanned<Numbers<u32>>>,
    /// It is zeroed before each run.
    pub clear: Option<Spanned<bool>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PerlinEntry {
    pub scale: Option<Numbers<f64>>,
    pub octaves: Option<u32>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct MeshEntry {
    pub torus: Option<Spanned<Torus>>,
    pub sphere: Option<Spanned<Sphere>>,
    pub cube: Option<Spanned<Cube>>,
    pub grid: Option<Spanned<Grid>>,
    /// `{}`: one triangle that covers the picture.
    #[schemars(with = "Option<serde_json::Value>")]
    pub screen: Option<Spanned<toml::Value>>,
    /// A model: glTF, GLB, OBJ, STL or PLY.
    pub file: Option<Spanned<PathBuf>>,
    /// The surface of a density field.
    pub contour: Option<Spanned<ContourEntry>>,
    pub up: Option<Spanned<Up>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ContourEntry {
    pub image: Spanned<String>,
    pub tolerance: Option<Numbers<f32>>,
    pub keep_floating: Option<bool>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct InstancesEntry {
    pub image: Spanned<String>,
    pub meshes: Vec<Spanned<String>>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct DrawEntry {
    /// Its label in timings and in RenderDoc.
    pub name: Option<String>,
    pub mesh: Option<Spanned<String>>,
    pub instances: Option<Spanned<String>>,
    /// Its vertex shader, in place of a stock one.
    pub vertex: Option<Spanned<PathBuf>>,
    /// Its fragment shader.
    pub fragment: Option<Spanned<PathBuf>>,
    /// The images to draw into, in place of the picture.
    pub into: Option<Spanned<Names>>,
    /// Copies of the mesh.
    pub count: Option<Spanned<u32>>,
    /// The views that show it, in place of all.
    pub views: Option<Vec<Spanned<String>>>,
    /// Whether to cut a model's large triangles, for displacement.
    pub subdivide: Option<bool>,
    /// `false` leaves it out of an exported view.
    pub export: Option<bool>,
    /// In the studio's manifest: it draws the mesh of each draw that the studio lights.
    #[serde(default)]
    pub for_materials: bool,
    pub cull: Option<Cull>,
    #[serde(default)]
    pub blend: Blend,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ViewEntry {
    /// Degrees about the fixed X, then Y, then Z axis.
    pub rotate: Option<[f32; 3]>,
    /// The point that the camera looks at.
    pub target: Option<[f32; 3]>,
    /// From the camera to its target.
    pub distance: Option<f32>,
    /// The vertical field of view, in degrees.
    pub fov: Option<f32>,
    /// Degrees a second about the model's Y axis.
    pub spin: Option<f32>,
    pub turn: Option<Turning>,
    /// Where zooming in stops.
    pub min_distance: Option<f32>,
    /// Over the ground, for a walker.
    pub eye_height: Option<f32>,
    /// Of W, A, S and D, in model units a second.
    pub speed: Option<f32>,
    /// Heights that the camera stays above.
    pub ground: Option<GroundEntry>,
    /// In one model unit, for an export.
    pub metres: Option<f64>,
}

#[derive(Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct GroundEntry {
    pub image: Spanned<String>,
    pub size: Option<f32>,
    pub scale: Option<f32>,
    pub clearance: Option<f32>,
    #[serde(default)]
    pub marks_start: bool,
}

/// One number for all axes, or one for each.
#[derive(Deserialize, JsonSchema)]
#[serde(
    untagged,
    expecting = "expected a number or a list of numbers (whole and not negative, for a size or a count)"
)]
pub enum Numbers<T> {
    One(T),
    Each(Vec<T>),
}

impl<T> Numbers<T> {
    pub fn as_slice(&self) -> &[T] {
        match self {
            Self::One(number) => std::slice::from_ref(number),
            Self::Each(numbers) => numbers,
        }
    }
}

/// One name, or several.
#[derive(Deserialize, JsonSchema)]
#[serde(untagged, expecting = "expected a name or a list of names")]
pub enum Names {
    One(String),
    Each(Vec<String>),
}

/// The text of a manifest.
pub struct Document {
    path: PathBuf,
    text: String,
}

impl Manifest {
    /// Whether any draw names `view`.
    pub fn has_draw_for(&self, view: &str) -> bool {
        let mut names = self
            .draw
            .iter()
            .flat_map(|draw| &draw.get_ref().views)
            .flatten();
        names.any(|name| name.get_ref() == view)
    }

    /// The first mesh that is drawn in `view`, or else in the first view, and is not a screen.
    pub fn first_shape(&self, view: Option<&String>) -> Option<&String> {
        let view = view
            .filter(|view| self.view.contains_key(*view))
            .filter(|view| *view != STUDIO_VIEW || self.has_draw_for(view))
            .or(self.view.keys().next());
        let is_shown = |draw: &&DrawEntry| {
            draw.views
                .as_ref()
                .is_none_or(|views| views.iter().any(|name| Some(name.get_ref()) == view))
        };
        let draws = self.draw.iter().map(Spanned::get_ref).filter(is_shown);
        let mut meshes = draws.filter_map(|draw| draw.mesh.as_ref().map(Spanned::get_ref));
        meshes.find(|name| {
            self.mesh
                .get(*name)
                .is_none_or(|mesh| mesh.get_ref().screen.is_none())
        })
    }
}

impl Document {
    pub fn read(path: &Path, files: &dyn Files) -> Loaded<Self> {
        let failed = |reason: String| {
            Diagnostic::unplaced(format!("cannot read {}: {reason}", path.display()))
        };
        let bytes = files
            .read(path)
            .map_err(|error| failed(error.to_string()))?;
        if bytes.len() > MAX_BYTES {
            return Err(failed(format!("it is over the limit of {} MiB", MAX_BYTES >> 20)).into());
        }
        let text = vkmarble_glsl::normalize_line_ends(&vkmarble_glsl::decode(&bytes));
        Ok(Self {
            path: path.to_owned(),
            text,
        })
    }

    pub fn parse(&self) -> Loaded<Manifest> {
        // The format comes first: a newer file's keys are unknown for a reason.
        #[derive(Deserialize)]
        struct Header {
            format: Option<Spanned<i64>>,
        }
        if let Some(format) = self.deserialize::<Header>()?.format {
            let (place, number) = (self.place(&format), *format.get_ref());
            if number > FORMAT {
                return refuse(
                    &place,
                    format!(
                        "this scene has format {number}, which is newer than this program's {FORMAT}: update vkmarble"
                    ),
                );
            } else if number < 1 {
                return refuse(
                    &place,
                    format!("there is no format {number}: write `format = {FORMAT}`"),
                );
            }
        }
        self.deserialize()
    }

    /// The line on which `item` starts.
    pub fn place<T>(&self, item: &Spanned<T>) -> Place {
        self.place_of(item.span())
    }

    /// Refuses the first of `tables` that is past the limit.
    pub fn check_count<'a, T: 'a>(
        &self,
        what: &str,
        tables: impl IntoIterator<Item = &'a Spanned<T>>,
        most: usize,
    ) -> Loaded<()> {
        tables.into_iter().nth(most).map_or(Ok(()), |table| {
            let message = format!("a scene may have at most {most} {what}");
            refuse(&self.place(table), message)
        })
    }

    /// Looks up a name that the manifest uses.
    pub fn find<'a, T>(
        &self,
        what: &str,
        name: &Spanned<String>,
        known: &'a IndexMap<String, T>,
    ) -> Loaded<(String, &'a T)> {
        match known.get(name.get_ref()) {
            Some(found) => Ok((name.get_ref().clone(), found)),
            None => refuse(
                &self.place(name),
                unknown(what, name.get_ref(), known.keys()),
            ),
        }
    }

    pub fn start(&self) -> Place {
        self.place_of(0..0)
    }

    fn place_of(&self, span: Range<usize>) -> Place {
        let line = self
            .text
            .bytes()
            .take(span.start)
            .filter(|&byte| byte == b'\n')
            .count();
        let source = self.text.lines().nth(line).unwrap_or_default().to_owned();
        Place {
            path: self.path.clone(),
            line: line as u32 + 1,
            source,
        }
    }

    fn deserialize<T: DeserializeOwned>(&self) -> Loaded<T> {
        toml::from_str(&self.text).map_err(|error| self.explain(&error))
    }

    fn explain(&self, error: &toml::de::Error) -> Diagnostics {
        let place = self.place_of(error.span().unwrap_or_default());
        // serde quotes the wrong name first, and then the right ones.
        let mut quoted = error.message().split('`').skip(1).step_by(2);
        let code = place.source.split('#').next().unwrap_or_default();
        let pasted = code.chars().find(|c| !c.is_ascii() && !c.is_alphanumeric());
        let message = match (error.message().split(" `").next(), quoted.next(), pasted) {
            (Some("unknown field"), Some(name), _) => unknown("key", name, quoted),
            (Some("unknown variant"), Some(name), _) => unknown("choice", name, quoted),
            (Some("missing field"), Some(name), _) => format!("this table needs the key `{name}`"),
            (_, _, Some(c)) => format!(
                "{}. The line has the character U+{:04X}: retype it",
                error.message(),
                u32::from(c)
            ),
            _ => error.message().to_owned(),
        };
        Diagnostic::error(&place, message).into()
    }
}
