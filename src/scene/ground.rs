//! The ground that a view's camera stays above, or walks on.

use std::ops::RangeInclusive;

use glam::{UVec2, Vec2, Vec3, Vec3Swizzles, vec2};

use super::camera::{Camera, Orbit};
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
    /// A walk starts where the second channel is greatest, and the third is its heading there.
    pub marks_start: bool,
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
    /// The marked place, and the heading in radians.
    start: Option<(Vec2, f32)>,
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
            start: None,
        };
        let last = map.texels - 1;
        for row in 0..=last.y {
            for column in 0..=last.x {
                let texel = UVec2::new(column, row);
                let height = map.height(texel);
                let ring = map.ring_at(map.centre_of(texel).length());
                map.rings[ring] = map.rings[ring].max(height);
                map.highest = map.highest.max(height);
                if column == 0 || row == 0 || column == last.x || row == last.y {
                    map.outside = map.outside.min(height);
                }
            }
        }
        if ground.marks_start {
            map.start = map.find_start(image);
        }
        map
    }

    /// A view's `camera`, moved to the start that the ground marks.
    pub fn start(&self, camera: Camera) -> Camera {
        let Some((place, heading)) = self.start else {
            return camera;
        };
        let mut orbit = Orbit::of(&camera);
        orbit.yaw += heading;
        Camera {
            target: Vec3::new(place.x, 0.0, place.y),
            ..orbit.over(camera)
        }
    }

    /// Puts a walker within the square, at the eye's height. Beside a cliff that may be higher, so
    /// that the near plane stays in the open. Any other camera is left as it is.
    pub fn stand(&self, camera: Camera) -> Camera {
        if !camera.walks() {
            return camera;
        }
        let reach = camera.near_reach();
        let edge = Vec2::splat((0.5 * self.size - reach).max(0.0));
        let place = camera.target.xz().clamp(-edge, edge);
        let upright = self.filtered(self.in_texels(place)) + camera.distance;
        let height = upright.max(self.highest_filtered(place, reach) + reach);
        let height = height.clamp(-Camera::REACH, Camera::REACH);
        Camera {
            target: Vec3::new(place.x, height, place.y),
            ..camera
        }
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
        let first = self.in_texels(place - radius).floor().as_uvec2();
        let last = self.in_texels(place + radius).ceil().as_uvec2();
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

    /// As `highest_near`, but of the filtered surface itself, so it has no steps.
    fn highest_filtered(&self, place: Vec2, radius: f32) -> f32 {
        let [low, high] = [place - radius, place + radius].map(|corner| self.in_texels(corner));
        // A bilinear patch is highest at a corner.
        let corners = |low: f32, high: f32| {
            (low.floor() as u32..=high.ceil() as u32).map(move |at| (at as f32).clamp(low, high))
        };
        corners(low.y, high.y)
            .flat_map(|y| corners(low.x, high.x).map(move |x| self.filtered(vec2(x, y))))
            .fold(f32::NEG_INFINITY, f32::max)
    }

    /// The height that a sampler gives between the texels.
    fn filtered(&self, at: Vec2) -> f32 {
        let (first, share) = (at.as_uvec2(), at.fract());
        let height = |x, y| self.height((first + UVec2::new(x, y)).min(self.texels - 1));
        let row = |y| height(0, y) * (1.0 - share.x) + height(1, y) * share.x;
        row(0) * (1.0 - share.y) + row(1) * share.y
    }

    fn find_start(&self, image: &Texels) -> Option<(Vec2, f32)> {
        let (index, [_, _, heading, _]) = (0u32..)
            .zip(image.values())
            .filter(|(_, [_, mark, heading, _])| !mark.is_nan() && heading.is_finite())
            .max_by(|(_, one), (_, other)| one[1].total_cmp(&other[1]))?;
        let texel = UVec2::new(index % self.texels.x, index / self.texels.x);
        Some((self.centre_of(texel), heading.to_radians()))
    }

    /// Whole numbers are the centres of texels.
    fn in_texels(&self, place: Vec2) -> Vec2 {
        let texels = self.texels.as_vec2();
        ((place / self.size + 0.5) * texels - 0.5).clamp(Vec2::ZERO, texels - 1.0)
    }

    fn centre_of(&self, texel: UVec2) -> Vec2 {
        ((texel.as_vec2() + 0.5) / self.texels.as_vec2() - 0.5) * self.size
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
