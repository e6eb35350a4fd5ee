//! Normals, UVs or colours, which a file may give for some corners or all.

use glam::{Vec2, Vec4};
use rayon::prelude::*;

use crate::srgb;

/// In place of an index, where the file gives nothing.
pub const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Attribute<T> {
    values: Vec<T>,
    /// For each triangle, up to the last one that has any.
    indices: Vec<[u32; 3]>,
}

impl<T: Copy> Attribute<T> {
    pub fn count(&self) -> u32 {
        self.values.len() as u32
    }

    /// Whether any corner has a value.
    pub fn is_used(&self) -> bool {
        (self.indices.as_flattened().iter()).any(|&index| index < self.count())
    }

    /// Returns the value's index.
    #[inline]
    pub fn push(&mut self, value: T) -> u32 {
        self.values.push(value);
        self.count() - 1
    }

    /// `index`, if there is such a value.
    #[inline]
    pub fn find(&self, index: u32) -> u32 {
        if index < self.count() { index } else { NONE }
    }

    /// Triangles must come in order.
    #[inline]
    pub fn assign(&mut self, triangle: usize, indices: [u32; 3]) {
        if indices != [NONE; 3] {
            self.indices.resize(triangle, [NONE; 3]);
            self.indices.push(indices);
        }
    }

    #[inline]
    pub fn of(&self, triangle: usize, absent: T) -> [T; 3] {
        let value = |index: u32| self.values.get(index as usize).copied().unwrap_or(absent);
        (self.indices.get(triangle)).map_or([absent; 3], |each| each.map(value))
    }

    pub fn turn_over(&mut self, triangle: usize) {
        if let Some(indices) = self.indices.get_mut(triangle) {
            indices.swap(1, 2);
        }
    }
}

impl Attribute<Vec2> {
    /// A UV that is no number counts as none. Adding 0 turns −0 into 0.
    #[inline]
    pub fn add(&mut self, uv: Vec2) -> u32 {
        self.push(if uv.is_finite() { uv + 0.0 } else { Vec2::ZERO })
    }

    /// For a format that has v up.
    #[inline]
    pub fn add_flipped(&mut self, u: f64, v: f64) -> u32 {
        self.add(Vec2::new(u as f32, (1.0 - v) as f32))
    }
}

impl Attribute<Vec4> {
    /// A channel that is no number counts as full.
    #[inline]
    pub fn add(&mut self, color: Vec4) -> u32 {
        let color = Vec4::select(color.is_nan_mask(), Vec4::INFINITY, color);
        self.push(color.max(Vec4::ZERO) + 0.0)
    }

    /// Makes the colours of an OBJ or a PLY linear. Where the file's types do not say which value
    /// is `full`, it is 255 if any is well above 1.
    pub fn decode_srgb(&mut self, full: Option<f32>) {
        let is_byte = |color: &Vec4| (color.cmpge(Vec4::splat(2.0)) & color.is_finite_mask()).any();
        let full = full.unwrap_or_else(|| match self.values.iter().any(is_byte) {
            true => 255.0,
            false => 1.0,
        });
        self.values.par_iter_mut().for_each(|color| {
            let encoded = (*color / full).min(Vec4::ONE);
            *color = encoded.truncate().map(srgb::decode).extend(encoded.w);
        });
    }
}
