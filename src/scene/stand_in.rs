//! What the user puts in place of a scene's first mesh: a model, or a stock shape.

use std::fmt;
use std::path::{Path, PathBuf};

use glam::{DVec3, Vec3};
use serde::{Deserialize, Serialize};

use super::names::has_extension;
use crate::mesh::{Model, Primitive};

/// It takes the place of the first mesh in a view.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandIn {
    #[serde(flatten)]
    pub form: Form,
    /// `None` is the default view.
    pub view: Option<String>,
}

/// Where a stand-in's triangles come from.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Form {
    Stock {
        shape: StockShape,
    },
    Model {
        path: PathBuf,
        #[serde(default)]
        up: Up,
    },
}

/// A shape to judge a material on.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StockShape {
    Sphere,
    Cube,
    Plane,
    Torus,
}

/// The axis that points up in a model's file.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize, schemars::JsonSchema,
)]
#[serde(rename_all = "lowercase")]
pub enum Up {
    #[default]
    Y,
    Z,
}

impl Form {
    /// What a user means by `text`: a file, or else a stock shape's name.
    pub fn find(text: &Path) -> Self {
        let is_named = |shape: &StockShape| text.as_os_str().eq_ignore_ascii_case(shape.name());
        match StockShape::ALL.into_iter().find(is_named) {
            Some(shape) if !text.is_file() => Self::Stock { shape },
            _ => Self::model(text),
        }
    }

    /// The model at `path`, with the axes that it has there.
    pub fn model(path: &Path) -> Self {
        let (path, up) = (path.to_owned(), Up::Y);
        Self::Model { path, up }
    }

    /// Stands a model up, if its format usually has Z up, as CAD programs and slicers do.
    pub fn upright(mut self) -> Self {
        if let Self::Model { path, up } = &mut self
            && has_extension(path, &["stl"])
        {
            *up = Up::Z;
        }
        self
    }

    /// A model's file.
    pub fn path(&self) -> Option<&Path> {
        match self {
            Self::Model { path, .. } => Some(path),
            Self::Stock { .. } => None,
        }
    }
}

impl fmt::Display for Form {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Model { path, .. } => path.display().fmt(f),
            Self::Stock { shape } => write!(f, "the {}", shape.name()),
        }
    }
}

impl StockShape {
    pub const ALL: [Self; 4] = [Self::Sphere, Self::Cube, Self::Plane, Self::Torus];

    pub fn name(self) -> &'static str {
        match self {
            Self::Sphere => "sphere",
            Self::Cube => "cube",
            Self::Plane => "plane",
            Self::Torus => "torus",
        }
    }

    /// Its key in a `[mesh.NAME]` table.
    pub fn key(self) -> &'static str {
        match self {
            Self::Plane => "grid",
            other => other.name(),
        }
    }

    /// What that key gives with no settings.
    pub fn primitive(self) -> Primitive {
        match self {
            Self::Sphere => Primitive::Sphere(Default::default()),
            Self::Cube => Primitive::Cube(Default::default()),
            Self::Plane => Primitive::Grid(Default::default()),
            Self::Torus => Primitive::Torus(Default::default()),
        }
    }
}

impl Up {
    /// Turns `model` about the X axis until this one is Y.
    pub fn raise(self, mut model: Model) -> Model {
        if self == Self::Z {
            for vertex in &mut model.mesh.vertices {
                for vector in [
                    &mut vertex.position,
                    &mut vertex.normal,
                    &mut vertex.direction,
                ] {
                    *vector = Vec3::new(vector.x, vector.z, -vector.y);
                }
            }
            let centre = &mut model.placement.centre;
            *centre = DVec3::new(centre.x, centre.z, -centre.y);
        }
        model
    }
}
