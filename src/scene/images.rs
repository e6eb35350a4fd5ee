//! A scene's images, and how each is made.

use std::hash::{Hash, Hasher};
use std::sync::Arc;

use vkmarble_glsl::Place;

use super::assets::Asset;
use super::choices::VolumeChoices;
use super::inputs::Input;
use super::ladder::Ladder;
use super::passes::{Dispatch, Repeat};
use crate::noise::Volume;
use crate::texels::{Content, ImageDesc, MAX_SIDE, Sampling, Shape, Texels};

/// The size of a picture, unless the user names one.
pub const DEFAULT_SIZE: [u32; 2] = [1280, 720];

/// An image that shaders may sample.
#[derive(Clone, Debug)]
pub struct Image {
    /// If its size follows the picture's, it is that beside a picture of the default size.
    pub desc: ImageDesc,
    pub extent: Extent,
    pub content: Content,
    pub sampling: Sampling,
    pub recipe: Recipe,
    /// Its bottom row comes first.
    pub is_flipped: bool,
    pub repeat: Repeat,
    /// The sizes among which its iterations are shared out.
    pub ladder: Option<Ladder>,
    /// Draws into it may be multisampled.
    pub takes_msaa: bool,
    /// What to divide its sides by, for a quick first look.
    pub draft: Option<u32>,
    pub place: Place,
}

/// Where an image's texels come from.
#[derive(Clone, Debug)]
pub enum Recipe {
    Perlin(Volume),
    /// The shader writes its one storage image.
    Compute(Dispatch),
    File(Arc<Asset<Texels>>),
    /// The host supplies them for each frame.
    Input(Input),
    /// By the draws whose `into` names it.
    Drawn,
}

/// What decides an image's size.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    Fixed,
    /// The picture's, times this.
    Scaled(f32),
}

impl Extent {
    /// That of the picture itself.
    pub const PICTURE: Self = Self::Scaled(1.0);

    /// `desc`, with the size that it has beside a picture of this size.
    pub fn applied_to(self, desc: ImageDesc, picture: [u32; 2]) -> ImageDesc {
        let Self::Scaled(scale) = self else {
            return desc;
        };
        let scaled = |side: u32| ((side as f32 * scale).round() as u32).clamp(1, MAX_SIDE);
        ImageDesc::flat(picture.map(scaled), desc.format)
    }
}

impl Hash for Extent {
    fn hash<H: Hasher>(&self, state: &mut H) {
        if let Self::Scaled(scale) = self {
            scale.to_bits().hash(state);
        }
    }
}

impl Image {
    /// Shrinks it to the size of its draft. A cube's faces, and a few layers, all stay.
    pub fn make_draft(&mut self) {
        const MOST_LAYERS: u32 = 4;
        if let Some(ladder) = &mut self.ladder {
            return ladder.shorten(&mut self.desc, self.draft.unwrap_or(1));
        }
        let axes = if self.desc.shape == Shape::Cube { 2 } else { 3 };
        for side in self.desc.size[..axes]
            .iter_mut()
            .filter(|side| **side > MOST_LAYERS)
        {
            *side = side.div_ceil(self.draft.unwrap_or(1));
        }
    }

    /// Makes it at least this large, if it works from coarse to fine and has `refine`.
    pub fn refine(&mut self, size: [u32; 2]) {
        if let Some(ladder) = &mut self.ladder {
            ladder.refine(&mut self.desc, size);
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
