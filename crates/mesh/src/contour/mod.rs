//! Manifold adaptive dual contouring: a closed mesh from a grid of densities.
//!
//! 1. `solid` reads the signs once and keeps them as runs, from which `floating` drops what
//!    hangs in the air. All later work follows the surface.
//! 2. `brick` gives each patch of surface in a `cell` a vertex, and each `crossing` a quad.
//! 3. `octree` merges a brick's vertices into larger `cluster`s, placed by their `quadric`.
//! 4. `stitch` joins the bricks into one surface.
//! 5. `specks` drops the shells that are too small for the grid.
//! 6. `collapse` merges further, along the edges of that surface, in separate `regions`.
//! 7. `creases` gives the two sides of a sharp edge their own normals.
//!
//! Positions are on the *lattice*: the field with a layer of air all round it, which closes the
//! mesh at the walls. Voxel `v` is lattice point `v + 1`, and cell `c` lies between `c` and `c + 1`.

mod brick;
mod cell;
mod cluster;
mod collapse;
mod creases;
mod crossing;
mod fan;
mod field;
mod floating;
mod octree;
mod outline;
mod quadric;
mod regions;
mod rings;
mod sets;
mod signs;
mod solid;
mod specks;
mod stitch;

use glam::Vec3A;
use rayon::prelude::*;

use super::{MAX_TRIANGLES, Mesh, Vertex};
use cluster::Cluster;
pub use field::Field;
use solid::Solid;

/// The most voxels along a side. Beyond it, `f32` positions could not keep vertices apart.
pub const MAX_SIDE: u32 = 8192;

/// How far to simplify, and what to keep.
#[derive(Clone, Debug, PartialEq)]
pub struct Settings {
    /// The error that merging may cause, in voxels, for each material. The last figure serves
    /// all further materials, and 0 merges nothing.
    pub tolerance: Vec<f32>,
    /// Whether to keep the solid parts that do not connect to the floor. With `None` they go only
    /// from terrain, whose solid covers the whole floor.
    pub keep_floating: Option<bool>,
}

/// What [`contour`] makes.
#[derive(Clone, Debug, PartialEq)]
pub struct Contour {
    pub mesh: Mesh,
    /// How many floating parts were removed.
    pub removed_parts: usize,
}

/// Why a field gave no mesh.
#[derive(Debug, PartialEq, thiserror::Error)]
pub enum ContourError {
    #[error("the contour was cancelled")]
    Cancelled,
    #[error(
        "voxel {voxel:?} is NaN; look in its shader for 0 / 0, normalize() of a zero vector, \
         or sqrt() or pow() of a negative number"
    )]
    NotANumber { voxel: [u32; 3] },
    #[error(
        "the surface needs more than {MAX_TRIANGLES} triangles; use a smaller image, \
         a smoother density or a larger tolerance"
    )]
    TooManyTriangles,
    #[error("a field of {0:?} voxels cannot be contoured; each side must be 1 to {MAX_SIDE}")]
    Size([u32; 3]),
    #[error("a field has 1, 2 or 4 channels, not {0}")]
    Channels(usize),
    #[error("the field's size and channels call for {expected} values, but it has {found}")]
    Length { expected: u64, found: usize },
    #[error("tolerance must be one or more finite numbers of voxels, none of them negative")]
    Tolerance,
}

/// Meshes the surface between the negative densities of `field` and the rest.
///
/// The mesh is closed and manifold, and centred so that the longest side spans -1..1. The work
/// runs on the current rayon pool, whose size has no effect on the result.
pub fn contour(
    field: &Field,
    settings: &Settings,
    is_cancelled: &(dyn Fn() -> bool + Sync),
) -> Result<Contour, ContourError> {
    field.check()?;
    settings.check()?;
    let job = Job {
        field,
        settings,
        is_cancelled,
    };
    let mut solid = Solid::scan(&job)?;
    let removed_parts = floating::remove(&job, &mut solid)?;
    let mut surface = stitch::surface(&job, &solid)?;
    specks::remove(&mut surface.clusters, &mut surface.triangles, settings);
    if settings.tolerance.iter().any(|&tolerance| tolerance > 0.0) {
        surface.simplify(&job)?;
    }
    if surface.triangles.len() as u64 > MAX_TRIANGLES {
        return Err(ContourError::TooManyTriangles);
    }
    Ok(Contour {
        mesh: surface.into_mesh(field),
        removed_parts,
    })
}

impl Settings {
    /// Says whether the tolerances are numbers from 0 up.
    pub fn check(&self) -> Result<(), ContourError> {
        let is_valid = |tolerance: &f32| tolerance.is_finite() && *tolerance >= 0.0;
        if self.tolerance.is_empty() || !self.tolerance.iter().all(is_valid) {
            return Err(ContourError::Tolerance);
        }
        Ok(())
    }

    fn tolerance_of(&self, material: u8) -> f32 {
        self.tolerance[usize::from(material).min(self.tolerance.len() - 1)]
    }
}

/// What every step needs.
struct Job<'a> {
    field: &'a Field<'a>,
    settings: &'a Settings,
    is_cancelled: &'a (dyn Fn() -> bool + Sync),
}

impl Job<'_> {
    fn proceed(&self) -> Result<(), ContourError> {
        if (self.is_cancelled)() {
            return Err(ContourError::Cancelled);
        }
        Ok(())
    }
}

/// A mesh on the lattice, whose vertices still know what they stand for.
struct Surface {
    clusters: Vec<Cluster>,
    triangles: Vec<[u32; 3]>,
}

impl Surface {
    fn simplify(&mut self, job: &Job) -> Result<(), ContourError> {
        let mut rings = rings::of_triangles(&self.triangles, self.clusters.len());
        regions::collapse_edges(job, &mut self.clusters, &mut rings)?;
        self.triangles.clear();
        self.triangles.extend(rings::triangles(&rings));
        job.proceed()?;
        creases::sharpen(self, &rings, job.field.walls());
        Ok(())
    }

    /// Keeps the clusters that are still in use, in the order that the triangles need them.
    fn into_mesh(mut self, field: &Field) -> Mesh {
        let mut used = Vec::new();
        let mut numbers = vec![None; self.clusters.len()];
        for corner in self.triangles.as_flattened_mut() {
            *corner = *numbers[*corner as usize].get_or_insert_with(|| {
                used.push(&self.clusters[*corner as usize]);
                used.len() as u32 - 1
            });
        }
        let walls = field.walls();
        let vertex = |cluster: &Cluster| {
            // The two sides of a very thin sheet can settle on one point, which a format without
            // indices would weld. Their normals part them.
            let nudge = Vec3A::from(cluster.normal()) * (crossing::MARGIN / 4.0);
            let position = field.to_model(walls.nearest(cluster.position + nudge).into());
            Vertex {
                material: f32::from(cluster.material()),
                ..Vertex::smooth(position, cluster.normal())
            }
        };
        self.triangles.shrink_to_fit();
        Mesh {
            vertices: used.into_par_iter().map(vertex).collect(),
            triangles: self.triangles,
        }
    }
}
