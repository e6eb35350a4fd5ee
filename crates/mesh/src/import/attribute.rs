//! Normals, UVs or colours, which a file may give for some corners or all.

use glam::{DVec2, DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use crate::srgb::srgb_to_linear;

/// In place of an index, where the file gives nothing.
pub const NONE: u32 = u32::MAX;

/// A long list is filled by all cores, since touching new memory takes most of the time.
pub trait Many<T>: IndexedParallelIterator<Item = T> {}

impl<T, I: IndexedParallelIterator<Item = T>> Many<T> for I {}

/// What is kept of a number from a file.
pub trait Value: Copy + Send {
    type Raw;

    fn clean(raw: Self::Raw) -> Self;
}

/// Exporters write zero or NaN where they found no normal. That becomes zero, and is computed later.
impl Value for Vec3 {
    type Raw = DVec3;

    #[inline]
    fn clean(normal: DVec3) -> Self {
        normal.normalize_or_zero().as_vec3()
    }
}

/// A UV that is no number counts as none. Adding 0 turns −0 into 0.
impl Value for Vec2 {
    type Raw = DVec2;

    #[inline]
    fn clean(uv: DVec2) -> Self {
        let uv = uv.as_vec2();
        if uv.is_finite() { uv + 0.0 } else { Vec2::ZERO }
    }
}

/// A channel that is no number counts as full.
impl Value for Vec4 {
    type Raw = Vec4;

    #[inline]
    fn clean(color: Vec4) -> Self {
        Vec4::select(color.is_nan_mask(), Vec4::INFINITY, color).max(Vec4::ZERO) + 0.0
    }
}

/// A UV from a format that has v up.
pub fn flipped(u: f64, v: f64) -> DVec2 {
    DVec2::new(u, 1.0 - v)
}

#[derive(Default)]
pub struct Attribute<T> {
    values: Vec<T>,
    /// For each triangle, up to the last one that has any.
    indices: Vec<[u32; 3]>,
}

impl<T: Value> Attribute<T> {
    pub fn count(&self) -> u32 {
        self.values.len() as u32
    }

    /// Whether any corner has a value.
    pub fn is_used(&self) -> bool {
        (self.indices.as_flattened().iter()).any(|&index| index < self.count())
    }

    /// Returns the value's index.
    #[inline]
    pub fn add(&mut self, raw: T::Raw) -> u32 {
        self.values.push(T::clean(raw));
        self.count() - 1
    }

    /// Returns the index of the first.
    pub fn add_all(&mut self, raw: impl Many<T::Raw>) -> u32 {
        let first = self.count();
        self.values.par_extend(raw.map(T::clean));
        first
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

    pub fn assign_all(&mut self, first: usize, indices: Option<impl Many<[u32; 3]>>) {
        if let Some(indices) = indices {
            self.indices.resize(first, [NONE; 3]);
            self.indices.par_extend(indices);
        }
    }

    /// No later triangle has any.
    pub fn triangle_count(&self) -> usize {
        self.indices.len()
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

impl Attribute<Vec4> {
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
            *color = encoded.truncate().map(srgb_to_linear).extend(encoded.w);
        });
    }
}
