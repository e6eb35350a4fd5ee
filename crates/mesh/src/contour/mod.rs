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
mod cube;
mod error;
mod fan;
mod field;
mod floating;
mod job;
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
mod surface;

use crate::mesh::{MAX_TRIANGLES, Mesh};
pub use error::{ContourError, MAX_SIDE};
pub use field::Field;
use job::Job;
pub use job::Settings;
use solid::Solid;

/// What [`contour`] makes.
#[derive(Clone, Debug, PartialEq)]
pub struct Contour {
    pub mesh: Mesh,
    /// How many floating parts were removed.
    pub removed_parts: usize,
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
    specks::remove(&mut surface, settings);
    if settings.tolerance.iter().any(|&tolerance| tolerance > 0.0) {
        let mut rings = rings::of_triangles(&surface.triangles, surface.clusters.len());
        regions::collapse_edges(&job, &mut surface.clusters, &mut rings)?;
        surface.triangles.clear();
        surface.triangles.extend(rings::triangles(&rings));
        job.proceed()?;
        creases::sharpen(&mut surface, &rings, field.walls());
    }
    if surface.triangles.len() as u64 > MAX_TRIANGLES {
        return Err(ContourError::TooManyTriangles);
    }
    Ok(Contour {
        mesh: surface.into_mesh(field),
        removed_parts,
    })
}
