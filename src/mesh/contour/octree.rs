//! Merges a brick's vertices level by level, while the error is small and the topology is kept
//! (Schaefer, Ju and Warren, "Manifold Dual Contouring").
//!
//! The connected pieces of surface in a cell of the octree merge each on its own, so the two sides
//! of a thin sheet stay apart.

use glam::{U8Vec3, UVec3};

use super::cell::{Case, FACE_EDGES, edge_at};
use super::cluster::Cluster;
use super::crossing::MARGIN;
use super::quadric::Bounds;
use super::sets::Sets;

/// The levels above the single cells.
pub const LEVELS: usize = 5;
const NONE: u32 = u32::MAX;

#[derive(Default)]
pub struct Octree {
    /// One for each patch, then those made by merging, parents after their children.
    clusters: Vec<Cluster>,
    nodes: Vec<Node>,
    patches: Vec<Piece>,
    /// By level, the pairs of pieces that meet inside a cell of the next.
    links: [Vec<[u32; 2]>; LEVELS],
}

/// A cluster's place in the tree.
#[derive(Clone, Copy)]
struct Node {
    parent: u32,
    role: Role,
}

#[derive(Clone, Copy, PartialEq)]
enum Role {
    OnlyPatch,
    OneOfSeveralPatches,
    Merged,
    /// It cannot be a vertex, though a larger cluster with it in may.
    Passing,
}

/// A connected piece of the surface in one cell of the octree.
#[derive(Clone, Copy, Default)]
struct Piece {
    cell: U8Vec3,
    outline: Outline,
    children: u8,
    /// A part of it was over the tolerance, so it merges no further.
    is_final: bool,
    cluster: u32,
}

impl Octree {
    /// Adds a leaf for each patch of a cell, and gives the number of the first.
    #[inline]
    pub fn add_cell(&mut self, cell: UVec3, case: &Case) -> u32 {
        let first = self.patches.len() as u32;
        let role = match case.patches.len() {
            1 => Role::OnlyPatch,
            _ => Role::OneOfSeveralPatches,
        };
        for &edges in &case.patches {
            let cluster = self.add_cluster(role);
            self.patches.push(Piece {
                cell: cell.as_u8vec3(),
                outline: Outline::of_patch(edges, case),
                cluster,
                ..Piece::default()
            });
        }
        first
    }

    pub fn leaf(&mut self, patch: u32) -> &mut Cluster {
        &mut self.clusters[patch as usize]
    }

    /// Notes that two patches meet on the plane that is `plane` cells into the brick.
    #[inline]
    pub fn link(&mut self, a: u32, b: u32, plane: u32) {
        self.links[plane.trailing_zeros() as usize].push([a, b]);
    }

    /// Gives the largest clusters allowed and, for each patch, the one that holds it. Leaves the
    /// tree empty.
    pub fn merge(&mut self, origin: UVec3, walls: Bounds) -> (Vec<Cluster>, Vec<u32>) {
        let bounds = |cell: U8Vec3, level: usize| {
            let corner = |cell: UVec3| (origin + (cell << level as u32)).as_vec3();
            let min = corner(cell.as_uvec3()) + MARGIN;
            let max = corner(cell.as_uvec3() + 1) - MARGIN;
            Bounds { min, max }.within(walls)
        };
        let mut pieces = self.patches.clone();
        for level in 0..LEVELS {
            pieces = self.gather(&pieces, level);
            for piece in &mut pieces {
                if piece.children > 1 && !piece.is_final {
                    let cluster = &mut self.clusters[piece.cluster as usize];
                    piece.is_final = cluster.settle(bounds(piece.cell, level + 1)).is_none();
                    if !piece.is_final && piece.outline.can_be_a_vertex() {
                        self.nodes[piece.cluster as usize].role = Role::Merged;
                    }
                }
            }
        }

        let mut vertices = Vec::new();
        let mut vertex_of = vec![NONE; self.nodes.len()];
        for (index, node) in self.nodes.iter().enumerate().rev() {
            vertex_of[index] = *vertex_of.get(node.parent as usize).unwrap_or(&NONE);
            if vertex_of[index] != NONE || node.role == Role::Passing {
                continue;
            }
            let mut cluster = self.clusters[index];
            cluster.position = match node.role {
                Role::OnlyPatch => cluster.quadric.minimum(bounds(self.patches[index].cell, 0)),
                // At their best points, the patches of one cell could pass through each other.
                Role::OneOfSeveralPatches => cluster.quadric.mean_point(),
                Role::Merged | Role::Passing => cluster.position,
            };
            vertex_of[index] = vertices.len() as u32;
            vertices.push(cluster);
        }
        vertex_of.truncate(self.patches.len());
        self.clusters.clear();
        self.nodes.clear();
        self.patches.clear();
        (vertices, vertex_of)
    }

    /// Joins the pieces of `level` into those of the next.
    fn gather(&mut self, children: &[Piece], level: usize) -> Vec<Piece> {
        let mut sets = Sets::new(children.len());
        for [a, b] in self.links[level].drain(..) {
            sets.join(a, b);
        }
        let (labels, count) = sets.into_labels();
        for link in self.links[level + 1..].iter_mut().flatten() {
            *link = link.map(|piece| labels[piece as usize]);
        }

        let mut parents = vec![Piece::default(); count];
        for (child, &label) in children.iter().zip(&labels) {
            let parent = &mut parents[label as usize];
            parent.cell = child.cell / 2;
            parent.outline.add(child.outline, child.cell % 2);
            parent.children = parent.children.saturating_add(1);
            parent.is_final |= child.is_final;
            // An only child is its own parent.
            parent.cluster = child.cluster;
        }
        let needs_cluster = |piece: &Piece| piece.children > 1 && !piece.is_final;
        for parent in parents.iter_mut().filter(|parent| needs_cluster(parent)) {
            parent.cluster = self.add_cluster(Role::Passing);
        }
        for (child, &label) in children.iter().zip(&labels) {
            let parent = &parents[label as usize];
            if needs_cluster(parent) {
                let (older, newer) = self.clusters.split_at_mut(parent.cluster as usize);
                newer[0].absorb(&older[child.cluster as usize]);
                self.nodes[child.cluster as usize].parent = parent.cluster;
            }
        }
        parents
    }

    #[inline]
    fn add_cluster(&mut self, role: Role) -> u32 {
        self.clusters.push(Cluster::empty());
        self.nodes.push(Node { parent: NONE, role });
        self.nodes.len() as u32 - 1
    }
}

/// How a piece meets the sides of its cell.
#[derive(Clone, Copy, Default)]
struct Outline {
    /// A bit for each edge of the cell that the piece crosses, and for each that it crosses again.
    edges: u16,
    repeated_edges: u16,
    /// A bit for each face on which it may meet one patch twice.
    ambiguous_faces: u8,
    /// The sum over its patches of 4 less their corners. With its own corners, that is four times
    /// its Euler characteristic.
    curvature: i32,
}

impl Outline {
    fn of_patch(edges: u16, case: &Case) -> Self {
        Self {
            edges,
            repeated_edges: 0,
            ambiguous_faces: case.ambiguous_faces,
            curvature: 4 - edges.count_ones() as i32,
        }
    }

    /// Adds the piece of the child cell at `octant`, whose outer edges and faces are this cell's.
    #[inline]
    fn add(&mut self, child: Self, octant: U8Vec3) {
        let corner = usize::from(octant.x + 2 * octant.y + 4 * octant.z);
        let outer_edges =
            1 << edge_at(corner, 0) | 1 << edge_at(corner, 1) | 1 << edge_at(corner, 2);
        let outer_faces = 1 << octant.x | 4 << octant.y | 16 << octant.z;
        self.repeated_edges |= (child.repeated_edges | self.edges & child.edges) & outer_edges;
        self.edges |= child.edges & outer_edges;
        self.ambiguous_faces |= child.ambiguous_faces & outer_faces;
        self.curvature += child.curvature;
    }

    /// Whether the piece is a disc that crosses no edge or face of its cell twice. Two such pieces
    /// meet at most once, so every edge of the mesh keeps exactly two triangles.
    fn can_be_a_vertex(&self) -> bool {
        let is_disc = self.curvature + self.edges.count_ones() as i32 == 4;
        is_disc
            && self.edges != 0
            && self.repeated_edges == 0
            && self.ambiguous_faces == 0
            && FACE_EDGES.iter().all(|&face| self.edges & face != face)
    }
}
