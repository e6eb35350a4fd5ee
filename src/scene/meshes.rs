//! A scene's meshes, and its lists of instances.

use std::sync::Arc;

use super::assets::Asset;
use crate::mesh::{Model, Primitive, contour};

/// Where a mesh's triangles come from.
#[derive(Clone, Debug)]
pub enum MeshRecipe {
    Primitive(Primitive),
    File(Arc<Asset<Model>>),
    /// The surface of the density in a 3D image.
    Contour {
        image: String,
        settings: contour::Settings,
    },
}

/// Copies of meshes, with one for each texel of an image that is not empty.
#[derive(Clone, Debug)]
pub struct Instances {
    pub image: String,
    pub meshes: Vec<String>,
}

impl MeshRecipe {
    /// Whether it is the one triangle that covers the picture.
    pub fn is_screen(&self) -> bool {
        matches!(self, Self::Primitive(Primitive::Screen))
    }

    /// The image that it is made from.
    pub fn image(&self) -> Option<&str> {
        match self {
            Self::Contour { image, .. } => Some(image),
            Self::Primitive(_) | Self::File(_) => None,
        }
    }
}
