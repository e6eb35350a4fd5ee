//! Removes the shells that are too small for the grid to show: pores, and solids with no bulk.
//!
//! A density that only grazes zero leaves them, at a voxel or two. They are measured by their
//! chords along the lattice and not by their triangles, so the same ones go at every tolerance.

use super::cluster::Chords;
use super::job::Settings;
use super::sets::Sets;
use super::surface::Surface;

/// A shell with another inside it cuts at least five lines of voxels on each axis. So one with
/// fewer chords holds nothing that its removal could turn inside out.
const FEWEST_CHORDS: f32 = 3.0 * 5.0;
/// In voxels. A lone voxel always has less, and its tangent planes all but meet in a point.
const LEAST_VOLUME: f32 = 2.5;

pub fn remove(
    Surface {
        clusters,
        triangles,
    }: &mut Surface,
    settings: &Settings,
) {
    let mut shells = Sets::new(clusters.len());
    for &[a, b, c] in triangles.iter() {
        shells.join(a, b);
        shells.join(a, c);
    }
    let (shell_of, count) = shells.into_labels();
    let mut chords = vec![Chords::default(); count];
    for (cluster, &shell) in clusters.iter().zip(&shell_of) {
        chords[shell as usize].add(&cluster.summary);
    }
    // The small shells that stay have no triangles to spare, and collapses would flatten them.
    for (cluster, &shell) in clusters.iter_mut().zip(&shell_of) {
        if chords[shell as usize].count() < FEWEST_CHORDS {
            cluster.summary.tolerance = 0.0;
        }
    }
    // A pore's chords run through air, so its volume is negative.
    let least = if settings.keep_floating == Some(true) {
        0.0
    } else {
        LEAST_VOLUME
    };
    let stays = |&[corner, ..]: &[u32; 3]| {
        let chords = chords[shell_of[corner as usize] as usize];
        chords.count() >= FEWEST_CHORDS || chords.volume() >= least
    };
    if triangles.iter().any(stays) {
        triangles.retain(stays);
    }
}
