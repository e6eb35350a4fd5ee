//! Meshes all bricks, and joins them into one surface of triangles.

use std::sync::atomic::{AtomicU64, Ordering};

use arrayvec::ArrayVec;
use glam::UVec3;
use rayon::prelude::*;

use super::brick::{Brick, Mesher, SIDE, cells_around, has_area};
use super::cluster::Cluster;
use super::solid::Solid;
use super::{ContourError, Job, MAX_TRIANGLES, Surface};

pub fn surface(job: &Job, solid: &Solid) -> Result<Surface, ContourError> {
    let grid = Grid(UVec3::from(job.field.size) / SIDE + 1);
    let mut bricks = mesh_bricks(job, solid, grid)?;

    let mut clusters = Vec::with_capacity(bricks.iter().map(|(_, b)| b.clusters.len()).sum());
    let mut first_clusters = Vec::with_capacity(bricks.len());
    for (_, brick) in &mut bricks {
        first_clusters.push(clusters.len() as u32);
        clusters.extend(std::mem::take(&mut brick.clusters));
    }
    job.proceed()?;

    let cluster_at = |(cell, edge): ([u32; 3], usize)| {
        let place = grid.place_of(cell.into());
        let index = bricks.partition_point(|(other, _)| *other < place);
        first_clusters[index] + bricks[index].1.cluster_at(cell, edge)
    };
    let triangles_of = |((_, brick), &first): (&(u32, Brick), &u32)| {
        let inner = brick.quads.iter().map(|quad| quad.map(|c| first + c));
        let seams = brick.seams.iter();
        let seams = seams.map(|&edge| cells_around(edge).map(cluster_at));
        let mut triangles = Vec::with_capacity(2 * brick.quads.len() + brick.seams.len());
        for quad in inner.chain(seams.filter(has_area)) {
            triangles.extend(split(quad, &clusters));
        }
        triangles
    };
    let by_brick = bricks.par_iter().zip(&first_clusters).map(triangles_of);
    let triangles = by_brick.collect::<Vec<_>>().concat();
    Ok(Surface {
        clusters,
        triangles,
    })
}

/// The number of bricks along each axis.
#[derive(Clone, Copy)]
struct Grid(UVec3);

impl Grid {
    fn place_of(self, cell: UVec3) -> u32 {
        let brick = cell / SIDE;
        brick.x + self.0.x * (brick.y + self.0.y * brick.z)
    }

    fn origin_of(self, place: u32) -> UVec3 {
        let row = place / self.0.x;
        UVec3::new(place % self.0.x, row % self.0.y, row / self.0.y) * SIDE
    }
}

/// The bricks that hold surface, in the order of their places.
fn mesh_bricks(job: &Job, solid: &Solid, grid: Grid) -> Result<Vec<(u32, Brick)>, ContourError> {
    let clusters = AtomicU64::new(0);
    let mesh = |mesher: &mut Mesher, place| {
        job.proceed()?;
        let Some(brick) = mesher.mesh(grid.origin_of(place)) else {
            return Ok(None);
        };
        // A closed mesh has about two triangles for each vertex.
        let count = brick.clusters.len() as u64;
        if clusters.fetch_add(count, Ordering::Relaxed) + count > MAX_TRIANGLES / 2 {
            return Err(ContourError::TooManyTriangles);
        }
        Ok(Some((place, brick)))
    };
    (0..grid.0.element_product())
        .into_par_iter()
        .map_init(|| Mesher::new(job, solid), mesh)
        .filter_map(Result::transpose)
        .collect()
}

/// One triangle if two corners have merged. Otherwise two, on the better diagonal.
fn split([a, b, c, d]: [u32; 4], clusters: &[Cluster]) -> ArrayVec<[u32; 3], 2> {
    if a == b || b == c {
        return ArrayVec::from_iter([[a, c, d]]);
    }
    if c == d || d == a {
        return ArrayVec::from_iter([[a, b, c]]);
    }
    let corners = [a, b, c, d].map(|corner| &clusters[corner as usize]);
    let [pa, pb, pc, pd] = corners.map(|corner| corner.position);
    let facing = (pc - pa).cross(pd - pb);
    let is_convex = |before, corner: glam::Vec3, after: glam::Vec3| {
        let back: glam::Vec3 = before - corner;
        (after - corner).cross(back).dot(facing) > 0.0
    };
    let error = |from: &Cluster, to: &Cluster| {
        let middle = from.position.midpoint(to.position);
        (from.quadric.at(middle) + to.quadric.at(middle))
            / (from.quadric.planes() + to.quadric.planes())
    };
    // A diagonal outside the quad would fold it. Of two inside, take the one nearer the surface.
    let ac_is_inside = is_convex(pa, pb, pc) && is_convex(pc, pd, pa);
    let bd_is_inside = is_convex(pd, pa, pb) && is_convex(pb, pc, pd);
    let use_ac = match ac_is_inside == bd_is_inside {
        true => error(corners[0], corners[2]) <= error(corners[1], corners[3]),
        false => ac_is_inside,
    };
    match use_ac {
        true => [[a, b, c], [a, c, d]].into(),
        false => [[a, b, d], [b, c, d]].into(),
    }
}
