//! Meshes all bricks, and joins them into one surface of triangles.

use std::sync::atomic::{AtomicU64, Ordering};

use glam::UVec3;
use rayon::prelude::*;

use super::brick::{Brick, ELSEWHERE, Lane, Mesher, Quad, has_area};
use super::cluster::Cluster;
use super::cube::across;
use super::error::ContourError;
use super::job::Job;
use super::signs::{SIDE, Signs};
use super::solid::Solid;
use super::surface::Surface;
use crate::mesh::MAX_TRIANGLES;

pub fn surface(job: &Job, solid: &Solid) -> Result<Surface, ContourError> {
    let mut bricks = mesh_bricks(job, solid)?;

    let mut clusters = Vec::with_capacity(bricks.iter().map(|(_, b)| b.clusters.len()).sum());
    let mut first_clusters = Vec::with_capacity(bricks.len());
    for (_, brick) in &mut bricks {
        first_clusters.push(clusters.len() as u32);
        clusters.extend(std::mem::take(&mut brick.clusters));
    }
    job.proceed()?;

    let bricks = Bricks {
        bricks,
        first_clusters,
    };
    let triangles_of = |(origin, _): &(UVec3, Brick)| {
        let mut triangles = Vec::new();
        for axis in 0..3 {
            for lanes in OWN_LANES {
                for quad in bricks.whole_quads(*origin, axis, lanes) {
                    split(quad, &clusters, &mut triangles);
                }
            }
        }
        triangles
    };
    let by_brick = bricks.bricks.par_iter().map(triangles_of);
    let triangles = by_brick.collect::<Vec<_>>().concat();
    Ok(Surface {
        clusters,
        triangles,
    })
}

/// The quads on a brick's high sides are left to its neighbours.
const OWN_LANES: [[Lane; 2]; 4] = [
    [Lane::Inside, Lane::Inside],
    [Lane::LowSide, Lane::Inside],
    [Lane::Inside, Lane::LowSide],
    [Lane::LowSide, Lane::LowSide],
];

struct Bricks {
    /// With their origins, by z, then y, then x.
    bricks: Vec<(UVec3, Brick)>,
    first_clusters: Vec<u32>,
}

impl Bricks {
    /// A brick's quads in two lanes, with the corners that its lower neighbours hold filled in.
    fn whole_quads(&self, origin: UVec3, axis: usize, lanes: [Lane; 2]) -> Vec<Quad> {
        let holders = |lane, axis: usize| {
            let below =
                (lane == Lane::LowSide && origin[axis] > 0).then_some((Lane::HighSide, SIDE));
            let holders = [(lane, 0)].into_iter().chain(below);
            holders.map(move |(lane, back)| (lane as usize, back * UVec3::AXES[axis]))
        };
        let [u, v] = across(axis);
        let mut quads = Vec::new();
        for (lane_u, back_u) in holders(lanes[0], u) {
            for (lane_v, back_v) in holders(lanes[1], v) {
                let Some((brick, first)) = self.at(origin - back_u - back_v) else {
                    continue;
                };
                let parts = &brick.quads[axis][lane_u][lane_v];
                quads.resize(parts.len(), [ELSEWHERE; 4]);
                let corners = quads.as_flattened_mut();
                for (corner, part) in corners.iter_mut().zip(parts.as_flattened()) {
                    // `ELSEWHERE` is the largest number, and stays so.
                    *corner = part.saturating_add(first).min(*corner);
                }
            }
        }
        quads.retain(has_area);
        quads
    }

    /// A brick and the number of its first cluster.
    fn at(&self, origin: UVec3) -> Option<(&Brick, u32)> {
        let key = |origin: UVec3| [origin.z, origin.y, origin.x];
        let found = (self.bricks).binary_search_by_key(&key(origin), |brick| key(brick.0));
        let index = found.ok()?;
        Some((&self.bricks[index].1, self.first_clusters[index]))
    }
}

/// The bricks that hold surface, with their origins.
fn mesh_bricks(job: &Job, solid: &Solid) -> Result<Vec<(UVec3, Brick)>, ContourError> {
    let grid = UVec3::from(job.field.size) / SIDE + 1;
    let clusters = AtomicU64::new(0);
    let mesh_line = |mesher: &mut Mesher, line: u32| {
        let (y, z) = (line % grid.y * SIDE, line / grid.y * SIDE);
        let mut bricks = Vec::new();
        for (x, signs) in (0..).zip(&Signs::of_line(solid, y, z, grid.x)) {
            job.proceed()?;
            if signs.hold_surface() {
                let origin = UVec3::new(x * SIDE, y, z);
                let brick = mesher.mesh(origin, signs);
                // A closed mesh has about two triangles for each vertex.
                let count = brick.clusters.len() as u64;
                if clusters.fetch_add(count, Ordering::Relaxed) + count > MAX_TRIANGLES / 2 {
                    return Err(ContourError::TooManyTriangles);
                }
                bricks.push((origin, brick));
            }
        }
        Ok(bricks)
    };
    let lines: Vec<_> = (0..grid.y * grid.z)
        .into_par_iter()
        .map_init(|| Mesher::new(job, solid), mesh_line)
        .collect::<Result<_, _>>()?;
    Ok(lines.into_iter().flatten().collect())
}

/// Adds one triangle if two corners have merged. Otherwise two, on the better diagonal.
fn split([a, b, c, d]: Quad, clusters: &[Cluster], triangles: &mut Vec<[u32; 3]>) {
    if a == b || b == c {
        return triangles.push([a, c, d]);
    }
    if c == d || d == a {
        return triangles.push([a, b, c]);
    }
    let at = |corner: u32| clusters[corner as usize].position;
    let facing = (at(c) - at(a)).cross(at(d) - at(b));
    let faces_out = |a, b, c| (at(b) - at(a)).cross(at(c) - at(a)).dot(facing) > 0.0;
    let error = |from: u32, to: u32| {
        let half = 0.5 * (at(to) - at(from));
        let from = &clusters[from as usize].summary.quadric;
        let to = &clusters[to as usize].summary.quadric;
        (from.at(half) + to.at(-half)) / (from.planes() + to.planes())
    };
    // A diagonal outside the quad would fold it. Of two inside, take the one nearer the surface.
    let ac_is_inside = faces_out(a, b, c) & faces_out(a, c, d);
    let bd_is_inside = faces_out(a, b, d) & faces_out(b, c, d);
    let use_ac = match ac_is_inside == bd_is_inside {
        true => error(a, c) <= error(b, d),
        false => ac_is_inside,
    };
    triangles.extend(match use_ac {
        true => [[a, b, c], [a, c, d]],
        false => [[a, b, d], [b, c, d]],
    });
}
