//! Merges a brick's vertices level by level, while the error is small and the topology is kept.
//!
//! The connected pieces of surface in a cell of the octree merge each on its own, so the two sides
//! of a thin sheet stay apart.

use glam::{UVec3, Vec3A};

use super::cell::Case;
use super::cluster::{Cluster, Summary};
use super::crossing::MARGIN;
use super::outline::Outline;
use super::quadric::Bounds;
use super::sets::Sets;
use super::signs::SIDE;

/// The levels above the single cells. Above them, too few vertices are left to be worth it.
const LEVELS: usize = 3;
/// How much of the allowed error each level may use. A large cube fits a shape worse than the
/// clusters that edge collapses grow, so those get the rest.
const SHARES: [f32; LEVELS] = [1.0, 0.35, 0.35];
const NONE: u32 = u32::MAX;

/// Points here are measured from the brick's centre.
#[derive(Default)]
pub struct Octree {
    levels: [Level; LEVELS + 1],
}

#[derive(Default)]
struct Level {
    pieces: Vec<Piece>,
    summaries: Vec<Summary>,
    /// For each piece, the one of the next level that it is part of.
    parents: Vec<u32>,
    /// The pairs of pieces that meet inside a cell of the next level.
    links: Vec<[u32; 2]>,
}

/// A connected piece of the surface in one cell of the octree.
#[derive(Clone, Copy, Default)]
struct Piece {
    /// One of the single cells that it passes through.
    cell: [u8; 3],
    outline: Outline,
    children: u32,
    /// It, or a part of it, is over the tolerance.
    is_too_rough: bool,
    role: Role,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Role {
    /// It cannot be a vertex, though a larger piece with it in may.
    #[default]
    Passing,
    Vertex,
    /// It shares a single cell with other patches, which at their best points could cross.
    CrowdedVertex,
}

impl Octree {
    /// Adds a leaf for each patch of a cell, and gives the number of the first.
    #[inline(always)]
    pub fn add_cell(&mut self, cell: UVec3, case: &Case) -> u32 {
        let leaves = &mut self.levels[0].pieces;
        let first = leaves.len() as u32;
        for &outline in &case.patches {
            leaves.push(Piece {
                cell: cell.as_u8vec3().into(),
                outline,
                role: match case.patches.len() {
                    1 => Role::Vertex,
                    _ => Role::CrowdedVertex,
                },
                ..Piece::default()
            });
        }
        first
    }

    /// Gets the leaves ready for `absorb`, once all cells are in.
    pub fn open_leaves(&mut self) {
        let leaves = &mut self.levels[0];
        leaves
            .summaries
            .resize(leaves.pieces.len(), Summary::empty());
    }

    /// Adds to a patch's summary, if there is such a patch.
    #[inline(always)]
    pub fn absorb(&mut self, patch: u32, share: &Summary) {
        if let Some(summary) = self.levels[0].summaries.get_mut(patch as usize) {
            summary.absorb(share);
        }
    }

    /// Notes that two patches meet on the plane that is `plane` cells into the brick.
    #[inline(always)]
    pub fn link(&mut self, a: u32, b: u32, plane: u32) {
        let level = (plane | 1 << LEVELS).trailing_zeros();
        self.levels[level as usize].links.push([a, b]);
    }

    /// Gives the largest clusters allowed and, for each patch, the one that holds it. Leaves the
    /// tree empty.
    pub fn merge(&mut self, centre: Vec3A, walls: Bounds) -> (Vec<Cluster>, Vec<u32>) {
        let walls = walls.seen_from(centre);
        // What meets only on the sides of the largest cells stays apart.
        self.levels[LEVELS].links.clear();
        for (level, share) in SHARES.into_iter().enumerate() {
            self.gather(level);
            let Level {
                pieces, summaries, ..
            } = &mut self.levels[level + 1];
            for (piece, summary) in pieces.iter_mut().zip(summaries) {
                if piece.children > 1 && !piece.is_too_rough {
                    let point = summary
                        .quadric
                        .minimum(piece.bounds(level + 1).within(walls));
                    let is_smooth = summary.cost_at(point) < share;
                    piece.is_too_rough = !is_smooth;
                    if is_smooth & piece.outline.can_be_a_vertex() {
                        piece.role = Role::Vertex;
                    }
                }
            }
        }

        let mut clusters = Vec::new();
        let mut cluster_of_piece = Vec::new();
        for (height, level) in self.levels.iter_mut().enumerate().rev() {
            let inherited = |&parent: &u32| cluster_of_piece[parent as usize];
            cluster_of_piece = level.parents.iter().map(inherited).collect();
            cluster_of_piece.resize(level.pieces.len(), NONE);
            let pieces = level.pieces.iter().zip(&level.summaries);
            for ((piece, summary), cluster) in pieces.zip(&mut cluster_of_piece) {
                let point = match (*cluster, piece.role) {
                    (NONE, Role::Vertex) => {
                        summary.quadric.minimum(piece.bounds(height).within(walls))
                    }
                    (NONE, Role::CrowdedVertex) => summary.quadric.mean_point(),
                    _ => continue,
                };
                *cluster = clusters.len() as u32;
                clusters.push(Cluster {
                    position: centre + point,
                    summary: summary.seen_from(point),
                });
            }
            level.pieces.clear();
            level.summaries.clear();
        }
        (clusters, cluster_of_piece)
    }

    /// Joins the pieces of `level` into those of the next.
    fn gather(&mut self, level: usize) {
        let (below, above) = self.levels.split_at_mut(level + 1);
        let children = &mut below[level];
        let mut sets = Sets::new(children.pieces.len());
        for [a, b] in children.links.drain(..) {
            sets.join(a, b);
        }
        let (labels, count) = sets.into_labels();
        for higher in &mut *above {
            for end in higher.links.as_flattened_mut() {
                *end = labels[*end as usize];
            }
        }

        let Level {
            pieces, summaries, ..
        } = &mut above[0];
        pieces.resize(count, Piece::default());
        summaries.resize(count, Summary::empty());
        for ((child, summary), &label) in
            children.pieces.iter().zip(&children.summaries).zip(&labels)
        {
            let parent = &mut pieces[label as usize];
            let side = |axis: usize| usize::from(child.cell[axis] >> level & 1) << axis;
            parent.cell = child.cell;
            parent
                .outline
                .add(child.outline, side(0) | side(1) | side(2));
            parent.children += 1;
            parent.is_too_rough |= child.is_too_rough;
            summaries[label as usize].absorb(summary);
        }
        children.parents = labels;
    }
}

impl Piece {
    #[inline(always)]
    fn bounds(&self, level: usize) -> Bounds {
        let corner = |axis: usize| f32::from(self.cell[axis] >> level << level);
        let min = Vec3A::new(corner(0), corner(1), corner(2)) - (SIDE / 2) as f32;
        Bounds {
            min: min + MARGIN,
            max: min + (f32::from(1_u8 << level) - MARGIN),
        }
    }
}
