//! Meshes one cube of cells. Bricks share nothing, and one without surface costs no memory.

use glam::{UVec3, Vec3A};

use super::cell::Case;
use super::cluster::{Cluster, Summary};
use super::crossing::{Crossing, Edge};
use super::cube::across;
use super::job::Job;
use super::octree::Octree;
use super::signs::{SIDE, Signs};
use super::solid::Solid;

/// The corner of a quad that is in another brick.
pub const ELSEWHERE: u32 = u32::MAX;
/// Cells along a side of a table that has a layer of the neighbours' cells all round.
const TABLE_SIDE: usize = SIDE as usize + 2;
const STRIDES: [usize; 3] = [1, TABLE_SIDE, TABLE_SIDE * TABLE_SIDE];

/// Corners, anticlockwise seen from the air.
pub type Quad = [u32; 4];

/// Where an edge lies in a brick, on one of the two axes across it.
#[derive(Clone, Copy, PartialEq)]
pub enum Lane {
    LowSide,
    Inside,
    HighSide,
}

impl Lane {
    fn index(coordinate: u32) -> usize {
        usize::from(coordinate > 0) + usize::from(coordinate == SIDE)
    }
}

pub struct Brick {
    pub clusters: Vec<Cluster>,
    /// By the axis of their edges and its two lanes. Bricks that share a side list the quads on it
    /// in the same order, each with the corners that it holds.
    pub quads: [[[Vec<Quad>; 3]; 3]; 3],
}

#[derive(Clone, Copy)]
struct Cell {
    first_patch: u32,
    /// As in [`Case`].
    patch_of_edge: u32,
}

/// The memory that one thread uses again for brick after brick.
pub struct Mesher<'a> {
    job: &'a Job<'a>,
    solid: &'a Solid,
    origin: UVec3,
    /// It is never cleared, as only crossed cells are looked up.
    table: Vec<Cell>,
    edges: Vec<Edge>,
    crossings: Vec<Crossing>,
    octree: Octree,
    quads: [[[Vec<Quad>; 3]; 3]; 3],
}

impl<'a> Mesher<'a> {
    pub fn new(job: &'a Job, solid: &'a Solid) -> Self {
        let neighbours_cell = Cell {
            first_patch: ELSEWHERE,
            patch_of_edge: 0,
        };
        Self {
            job,
            solid,
            origin: UVec3::ZERO,
            table: vec![neighbours_cell; TABLE_SIDE.pow(3)],
            edges: Vec::new(),
            crossings: Vec::new(),
            octree: Octree::default(),
            quads: Default::default(),
        }
    }

    /// Meshes the brick whose first cell is `origin`.
    pub fn mesh(&mut self, origin: UVec3, signs: &Signs) -> Brick {
        self.origin = origin;
        self.find_cells(signs);
        self.cross_edges::<0>(signs);
        self.cross_edges::<1>(signs);
        self.cross_edges::<2>(signs);
        let (clusters, cluster_of_patch) = self.octree.merge(self.centre(), self.job.field.walls());

        for quads in self.quads.as_flattened_mut().as_flattened_mut() {
            for corner in quads.as_flattened_mut() {
                *corner = *cluster_of_patch.get(*corner as usize).unwrap_or(&ELSEWHERE);
            }
        }
        for lanes in &mut self.quads {
            lanes[Lane::Inside as usize][Lane::Inside as usize].retain(has_area);
        }
        // The copy is no larger than it needs to be.
        let quads = self.quads.clone();
        for list in self.quads.as_flattened_mut().as_flattened_mut() {
            list.clear();
        }
        Brick { clusters, quads }
    }

    fn centre(&self) -> Vec3A {
        (self.origin + SIDE / 2).as_vec3a()
    }

    fn find_cells(&mut self, signs: &Signs) {
        signs.for_each_crossed_cell(|cell, mask| {
            let case = Case::of(mask, self.origin + cell, self.solid);
            self.table[place_in_table(cell)] = Cell {
                first_patch: self.octree.add_cell(cell, case),
                patch_of_edge: case.patch_of_edge,
            };
        });
        self.octree.open_leaves();
    }

    fn cross_edges<const AXIS: usize>(&mut self, signs: &Signs) {
        self.edges.clear();
        signs.for_each_crossed_edge::<AXIS>(|start, starts_solid| {
            let start = self.origin + start;
            self.edges.push(Edge {
                start,
                starts_solid,
            });
        });
        Crossing::find_all::<AXIS>(&self.edges, self.job.field, &mut self.crossings);
        let centre = self.centre();
        for index in 0..self.edges.len() {
            let share = Summary::of(&self.crossings[index], centre, self.job.settings);
            self.add_quad::<AXIS>(self.edges[index], &share);
        }
    }

    /// Gives a crossing's `share` to the patches around its edge, and joins them up.
    #[inline(always)]
    fn add_quad<const AXIS: usize>(&mut self, edge: Edge, share: &Summary) {
        let [u, v] = across(AXIS);
        let local = edge.start - self.origin;
        // The patch of the cell that is so many steps back from the edge.
        let corner = |back_u: usize, back_v: usize| {
            let cell =
                self.table[place_in_table(local) - back_u * STRIDES[u] - back_v * STRIDES[v]];
            cell.first_patch + (cell.patch_of_edge >> (2 * (4 * AXIS + back_u + 2 * back_v)) & 3)
        };
        let (a, b, c, d) = (corner(1, 1), corner(0, 1), corner(0, 0), corner(1, 0));
        for patch in [a, b, c, d] {
            self.octree.absorb(patch, share);
        }
        let ((b, first), (d, second)) = match edge.starts_solid {
            true => ((b, local[u]), (d, local[v])),
            false => ((d, local[v]), (b, local[u])),
        };
        // Two patches that meet are a side of two quads, once in each direction. So taking the
        // two sides that lead up an axis finds every pair once.
        for (from, to, plane) in [(a, b, first), (b, c, second)] {
            if from.max(to) != ELSEWHERE {
                self.octree.link(from, to, plane);
            }
        }
        self.quads[AXIS][Lane::index(local[u])][Lane::index(local[v])].push([a, b, c, d]);
    }
}

fn place_in_table(cell: UVec3) -> usize {
    (0..3)
        .map(|axis| (cell[axis] as usize + 1) * STRIDES[axis])
        .sum()
}

/// Whether a quad has at least three different corners. Only neighbours can be the same cluster.
pub fn has_area(&[a, b, c, d]: &Quad) -> bool {
    u8::from(a == b) + u8::from(b == c) + u8::from(c == d) + u8::from(d == a) <= 1
}
