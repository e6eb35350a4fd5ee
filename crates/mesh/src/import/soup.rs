//! Triangles as a file lists them, and the step from there to a connected surface.

use anyhow::{Result, ensure};
use glam::{DVec3, Vec2, Vec3, Vec4};
use rayon::prelude::*;

use super::attribute::{Attribute, Many, NONE};
use super::parts::{Label, Parts};
use super::placement::{Fit, Placement};
use super::polygon::Triangulator;
use super::weld::weld;
use crate::mesh::{MAX_TRIANGLES, Part};

pub const NO_FACES: &str = "it has only points or lines, and no faces: export it as a surface";

const MAX_VERTICES: usize = 3 * MAX_TRIANGLES as usize;

/// Indices of what a face has at one corner.
#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub normal: u32,
    pub uv: u32,
    pub color: u32,
}

impl Corner {
    /// A corner that has only a position.
    pub fn bare(position: u32) -> Self {
        Self {
            position,
            normal: NONE,
            uv: NONE,
            color: NONE,
        }
    }
}

#[derive(Default)]
pub struct Soup {
    /// In f64 until they are centred, since a model may be far from the origin.
    positions: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    pub attributes: Attributes,
    parts: Parts,
    triangulator: Triangulator,
}

#[derive(Default)]
pub struct Attributes {
    pub normals: Attribute<Vec3>,
    pub uvs: Attribute<Vec2>,
    pub colors: Attribute<Vec4>,
}

/// Triangles within the unit sphere, in which all copies of a point have become one.
pub struct Surface {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub attributes: Attributes,
    pub parts: Vec<Part>,
    pub placement: Placement,
}

/// Refuses a count that a file announces, before anything is spent on it.
pub fn check_triangle_count(count: u64) -> Result<()> {
    ensure!(
        count <= MAX_TRIANGLES,
        "it has more than the limit of {MAX_TRIANGLES} triangles: decimate it first"
    );
    Ok(())
}

impl Soup {
    pub fn position_count(&self) -> u32 {
        self.positions.len() as u32
    }

    pub fn normal_count(&self) -> u32 {
        self.attributes.normals.count()
    }

    /// The triangles that follow belong to this part.
    pub fn begin_part(&mut self, label: &Label) {
        self.parts.begin(self.triangles.len() as u32, label);
    }

    /// Returns the position's index.
    #[inline]
    pub fn add_position(&mut self, position: DVec3) -> Result<u32> {
        self.positions.push(position);
        self.check_positions(self.positions.len() - 1)?;
        Ok(self.position_count() - 1)
    }

    pub fn add_positions(&mut self, positions: impl Many<DVec3>) -> Result<()> {
        let first = self.positions.len();
        self.positions.par_extend(positions);
        self.check_positions(first)
    }

    #[inline]
    fn check_positions(&self, first: usize) -> Result<()> {
        ensure!(
            self.positions[first..].iter().all(|it| it.is_finite()),
            "a vertex has a coordinate that is NaN or infinite"
        );
        ensure!(
            self.positions.len() <= MAX_VERTICES,
            "it has more than the limit of {MAX_VERTICES} vertices"
        );
        Ok(())
    }

    /// Triangles of vertices that have all their attributes in one order, from those of `first` on.
    pub fn add_triangles(
        &mut self,
        first: Corner,
        triangles: impl Many<[u32; 3]> + Clone,
    ) -> Result<()> {
        let (start, given) = (self.triangles.len(), &mut self.attributes);
        check_triangle_count((start + triangles.len()) as u64)?;
        let from = |first: u32| (triangles.clone()).map(move |each| each.map(|it| first + it));
        let if_given = |first: u32| (first != NONE).then(|| from(first));
        given.normals.assign_all(start, if_given(first.normal));
        given.uvs.assign_all(start, if_given(first.uv));
        given.colors.assign_all(start, if_given(first.color));
        self.triangles.par_extend(from(first.position));
        Ok(())
    }

    /// The caller has checked the indices, and has given its own error for a wrong one.
    #[inline]
    pub fn add_triangle(&mut self, corners: [Corner; 3]) -> Result<()> {
        check_triangle_count(self.triangles.len() as u64 + 1)?;
        let (triangle, given) = (self.triangles.len(), &mut self.attributes);
        given.normals.assign(triangle, corners.map(|it| it.normal));
        given.uvs.assign(triangle, corners.map(|it| it.uv));
        given.colors.assign(triangle, corners.map(|it| it.color));
        self.triangles.push(corners.map(|corner| corner.position));
        Ok(())
    }

    /// Adds a polygon of any shape. With fewer than three corners, it adds nothing.
    pub fn add_face(&mut self, corners: &[Corner]) -> Result<()> {
        if let &[a, b, c] = corners {
            return self.add_triangle([a, b, c]);
        }
        let outline = corners
            .iter()
            .map(|corner| self.positions[corner.position as usize]);
        for index in 0..self.triangulator.cut(outline)? {
            let triangle = self.triangulator.triangle(index);
            self.add_triangle(triangle.map(|corner| corners[corner]))?;
        }
        Ok(())
    }

    pub fn into_surface(mut self) -> Result<Surface> {
        ensure!(
            !self.triangles.is_empty(),
            match self.positions.len() {
                0 => "it has no triangles",
                _ => NO_FACES,
            }
        );
        self.drop_unused_positions();
        let fit = Fit::of(&self.positions)?;
        let fitted = self.positions.iter().map(|&position| fit.apply(position));
        // A closed surface has about half as many points as triangles.
        let (points, point_of) = weld(fitted, self.triangles.len() / 2 + 2);
        if points.len() < point_of.len() {
            self.renumber(&point_of);
        }
        Ok(Surface {
            points,
            parts: self.parts.finish(self.triangles.len() as u32),
            triangles: self.triangles,
            attributes: self.attributes,
            placement: fit.placement(),
        })
    }

    /// A stray vertex that no face uses must not shrink the model.
    fn drop_unused_positions(&mut self) {
        let mut is_used = vec![false; self.positions.len()];
        for &index in self.triangles.as_flattened() {
            is_used[index as usize] = true;
        }
        if is_used.contains(&false) {
            let used_before = is_used.iter().scan(0, |count, &is_used| {
                Some(std::mem::replace(count, *count + u32::from(is_used)))
            });
            self.renumber(&used_before.collect::<Vec<_>>());
            let mut is_used = is_used.into_iter();
            self.positions.retain(|_| is_used.next() == Some(true));
        }
    }

    fn renumber(&mut self, new_indices: &[u32]) {
        for index in self.triangles.as_flattened_mut() {
            *index = new_indices[*index as usize];
        }
    }
}

impl Surface {
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|point| self.points[point as usize])
    }

    pub fn turn_over(&mut self, triangle: usize) {
        self.triangles[triangle].swap(1, 2);
        self.attributes.normals.turn_over(triangle);
        self.attributes.uvs.turn_over(triangle);
        self.attributes.colors.turn_over(triangle);
    }
}
