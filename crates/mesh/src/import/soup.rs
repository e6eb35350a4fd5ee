//! Triangles as a file lists them, and the step from there to a connected surface.

use anyhow::{Result, ensure};
use glam::{DVec3, Vec3};

use super::polygon::Triangulator;
use super::weld::weld;
use crate::mesh::MAX_TRIANGLES;

/// In place of a normal's index, where the file gives none.
pub const NO_NORMAL: u32 = u32::MAX;

pub const NO_FACES: &str = "it has only points or lines, and no faces: export it as a surface";

const MAX_VERTICES: usize = 3 * MAX_TRIANGLES as usize;

/// Indices of what a face has at one corner.
#[derive(Clone, Copy)]
pub struct Corner {
    pub position: u32,
    pub normal: u32,
}

#[derive(Default)]
pub struct Soup {
    /// In f64 until they are centred, since a model may be far from the origin.
    positions: Vec<DVec3>,
    triangles: Vec<[u32; 3]>,
    normals: FileNormals,
    triangulator: Triangulator,
}

/// The normals that a file gives, for some corners or all.
#[derive(Default)]
pub struct FileNormals {
    /// Unit vectors, or zero for those that were useless.
    vectors: Vec<Vec3>,
    /// For each triangle, up to the last one that has any.
    indices: Vec<[u32; 3]>,
}

/// Triangles within the unit sphere, in which all copies of a point have become one.
pub struct Surface {
    pub points: Vec<Vec3>,
    pub triangles: Vec<[u32; 3]>,
    pub normals: FileNormals,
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
        self.normals.vectors.len() as u32
    }

    /// Returns the position's index.
    #[inline]
    pub fn add_position(&mut self, position: DVec3) -> Result<u32> {
        ensure!(
            position.is_finite(),
            "a vertex has a coordinate that is NaN or infinite"
        );
        ensure!(
            self.positions.len() < MAX_VERTICES,
            "it has more than the limit of {MAX_VERTICES} vertices"
        );
        self.positions.push(position);
        Ok(self.position_count() - 1)
    }

    /// Exporters write zero or NaN where they found no normal, so such a one is computed later.
    #[inline]
    pub fn add_normal(&mut self, normal: DVec3) {
        let unit = normal.normalize_or_zero();
        self.normals.vectors.push(unit.as_vec3());
    }

    /// The caller has checked the indices, and has given its own error for a wrong one.
    #[inline]
    pub fn add_triangle(&mut self, corners: [Corner; 3]) -> Result<()> {
        check_triangle_count(self.triangles.len() as u64 + 1)?;
        let normals = corners.map(|corner| corner.normal);
        if normals != [NO_NORMAL; 3] {
            let indices = &mut self.normals.indices;
            indices.resize(self.triangles.len(), [NO_NORMAL; 3]);
            indices.push(normals);
        }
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
            triangles: self.triangles,
            normals: self.normals,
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

impl FileNormals {
    /// Zero where a corner has none.
    #[inline]
    pub fn of(&self, triangle: usize) -> [Vec3; 3] {
        let vector = |index: u32| self.vectors.get(index as usize).copied();
        self.indices.get(triangle).map_or([Vec3::ZERO; 3], |each| {
            each.map(|index| vector(index).unwrap_or_default())
        })
    }
}

impl Surface {
    #[inline]
    pub fn corners(&self, triangle: usize) -> [Vec3; 3] {
        self.triangles[triangle].map(|point| self.points[point as usize])
    }

    pub fn turn_over(&mut self, triangle: usize) {
        self.triangles[triangle].swap(1, 2);
        if let Some(normals) = self.normals.indices.get_mut(triangle) {
            normals.swap(1, 2);
        }
    }
}

/// The move and the scaling that put a model in the unit sphere.
struct Fit {
    centre: DVec3,
    scale: f64,
}

impl Fit {
    fn of(positions: &[DVec3]) -> Result<Self> {
        let (low, high) = positions
            .iter()
            .fold((DVec3::MAX, DVec3::MIN), |(low, high), &position| {
                (low.min(position), high.max(position))
            });
        let size = (high - low).max_element();
        ensure!(size > 0.0, "all its vertices are at one point");
        ensure!(size.is_normal(), "its size, {size:e}, cannot be scaled");
        let centre = low + (high - low) / 2.0;
        // Scaled before it is squared, which could otherwise overflow or vanish.
        let shrink = size.recip();
        let farthest = positions
            .iter()
            .map(|&position| ((position - centre) * shrink).length_squared())
            .fold(0.0, f64::max);
        Ok(Self {
            centre,
            scale: shrink / farthest.sqrt(),
        })
    }

    fn apply(&self, position: DVec3) -> Vec3 {
        ((position - self.centre) * self.scale).as_vec3()
    }
}
