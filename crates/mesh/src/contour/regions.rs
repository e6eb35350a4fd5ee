//! Shares the collapsing of edges among threads, with the same result for any number of them.
//!
//! Space is cut into regions, each of which leaves its border alone. The next round cuts elsewhere
//! and looks only at what was on a border before.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::cluster::Cluster;
use super::collapse::{Member, Region, Seat};
use super::error::ContourError;
use super::job::Job;
use super::rings::Ring;

/// For each round, the regions' side as a power of two, and how far they are shifted, in voxels.
const ROUNDS: [(u32, u32); 3] = [(6, 0), (6, 32), (8, 80)];

pub fn collapse_edges(
    job: &Job,
    clusters: &mut [Cluster],
    rings: &mut [Ring],
) -> Result<(), ContourError> {
    let mut was_inside = vec![false; rings.len()];
    let mut seats = Vec::with_capacity(rings.len());
    for (side, shift) in ROUNDS {
        let mut regions: BTreeMap<u32, Vec<Member>> = BTreeMap::new();
        seats.clear();
        let states = rings.iter_mut().zip(&mut was_inside);
        for ((id, cluster), (ring, was_inside)) in (0..).zip(&mut *clusters).zip(states) {
            if ring.neighbours().is_empty() {
                // No ring leads here any more.
                seats.push(Seat::default());
                continue;
            }
            let place = (cluster.position.as_uvec3() + shift) >> side;
            let region = place.x | place.y << 10 | place.z << 20;
            let members = regions.entry(region).or_default();
            let member = members.len() as u32;
            seats.push(Seat { region, member });
            members.push(Member::new(id, cluster, ring, was_inside));
        }
        let regions: Vec<_> = regions.into_iter().collect();
        regions
            .into_par_iter()
            .with_max_len(1)
            .try_for_each(|(region, members)| {
                Region::new(region, members, &seats, job.field.walls()).collapse_edges(job)
            })?;
    }
    Ok(())
}
