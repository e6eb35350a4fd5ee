//! The ground that a view's camera stays above.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec2};

use crate::texels::Texels;

/// Where a view finds the heights of its ground.
#[derive(Clone, Debug, PartialEq)]
pub struct Ground {
    /// A 2D image, whose first channel is the height. Its columns run along X and its rows along Z.
    pub image: String,
    /// The side of the square about the origin that the image covers.
    pub size: f32,
    /// What a texel is multiplied by.
    pub scale: f32,
    /// How far above the ground the eye stays.
    pub clearance: f32,
}

/// The lowest that the eye may be at each place, which is an x and a z in model space.
#[derive(Debug)]
pub struct HeightMap {
    heights: Vec<f32>,
    texels: UVec2,
    size: f32,
    /// The height beyond the map: that of the lowest texel on its border.
    outside: f32,
    /// The highest texel in each ring about the origin, from the middle out.
    rings: Vec<f32>,
    highest: f32,
}

/// How many rings fit in the side of the map. Those that it has reach to its corners.
const RINGS: usize = 256;

impl HeightMap {
    /// From the texels of the ground's image. A height that is not finite counts as 0.
    pub fn new(ground: &Ground, image: &Texels) -> Self {
        let heights = image
            .values()
            .map(|[value, ..]| value * ground.scale)
            .map(|height| if height.is_finite() { height } else { 0.0 })
            .map(|height| height + ground.clearance);
        let mut map = Self {
            heights: heights.collect(),
            texels: UVec2::from_slice(&image.desc.size),
            size: ground.size,
            outside: f32::INFINITY,
            rings: vec![f32::NEG_INFINITY; RINGS],
            highest: f32::NEG_INFINITY,
        };
        let last = map.texels - 1;
        for row in 0..=last.y {
            for column in 0..=last.x {
                let texel = UVec2::new(column, row);
                let height = map.height(texel);
                let centre = ((texel.as_vec2() + 0.5) / map.texels.as_vec2() - 0.5) * map.size;
                let ring = map.ring_at(centre.length());
                map.rings[ring] = map.rings[ring].max(height);
                map.highest = map.highest.max(height);
                if column == 0 || row == 0 || column == last.x || row == last.y {
                    map.outside = map.outside.min(height);
                }
            }
        }
        map
    }

    /// The highest of the whole map.
    pub fn highest(&self) -> f32 {
        self.highest
    }

    /// The highest within `radius` of `place`.
    pub fn highest_near(&self, place: Vec2, radius: f32) -> f32 {
        if place.abs().max_element() - radius > 0.5 * self.size {
            return self.outside;
        }
        // Filtering spreads a texel's height as far as the centres of its neighbours.
        let in_texels = |place: Vec2| (place / self.size + 0.5) * self.texels.as_vec2() - 0.5;
        let first = in_texels(place - radius).floor().as_uvec2();
        let last = in_texels(place + radius).ceil().as_uvec2();
        let [first, last] = [first, last].map(|texel| texel.min(self.texels - 1));
        let mut highest = f32::NEG_INFINITY;
        for row in first.y..=last.y {
            for column in first.x..=last.x {
                highest = highest.max(self.height(UVec2::new(column, row)));
            }
        }
        highest
    }

    /// The highest that passes within `radius` of `place` as the ground spins about the origin.
    pub fn highest_around(&self, place: Vec2, radius: f32) -> f32 {
        let texel_diagonal = (self.size / self.texels.as_vec2()).length();
        let rings = &self.rings[self.rings_near(place.length(), radius + texel_diagonal)];
        rings.iter().copied().fold(self.outside, f32::max)
    }

    fn height(&self, texel: UVec2) -> f32 {
        self.heights[(texel.y * self.texels.x + texel.x) as usize]
    }

    fn rings_near(&self, distance: f32, reach: f32) -> RangeInclusive<usize> {
        self.ring_at(distance - reach)..=self.ring_at(distance + reach)
    }

    fn ring_at(&self, distance: f32) -> usize {
        ((distance / self.size * RINGS as f32) as usize).min(RINGS - 1)
    }
}
