//! Meshes one cube of cells. Bricks share nothing, and one without surface costs no memory.

use glam::UVec3;

use super::Job;
use super::cell::{Case, across};
use super::cluster::Cluster;
use super::crossing::{Crossing, Edge};
use super::octree::{LEVELS, Octree};
use super::solid::Solid;

/// Cells along a side.
pub const SIDE: u32 = 1 << LEVELS;
const POINTS: usize = SIDE as usize + 1;
const CELL_BITS: u64 = (1 << SIDE) - 1;
/// The cells around an edge, anticlockwise about its axis, as steps back along the other two.
const AROUND: [[u32; 2]; 4] = [[1, 1], [0, 1], [0, 0], [1, 0]];

pub struct Brick {
    pub clusters: Vec<Cluster>,
    /// The quads wholly in this brick that merging left three or four corners.
    pub quads: Vec<[u32; 4]>,
    /// The crossed edges of this brick whose quads reach into its lower neighbours.
    pub seams: Vec<Edge>,
    /// The crossed cells on the brick's sides, in the order of their keys.
    rim: Vec<Cell>,
    cluster_of_patch: Vec<u32>,
}

#[derive(Clone, Copy)]
struct Cell {
    key: u16,
    first_patch: u32,
    case: &'static Case,
}

impl Cell {
    fn patch_at(&self, edge: usize) -> u32 {
        self.first_patch + u32::from(self.case.patch_of_edge[edge])
    }
}

/// A cell's place in its brick, with x fastest.
fn key(cell: [u32; 3]) -> u16 {
    let [x, y, z] = cell.map(|coordinate| coordinate % SIDE);
    (x + SIDE * (y + SIDE * z)) as u16
}

/// The four cells around an edge, anticlockwise seen from the air, each with its name for the edge.
#[inline(always)]
pub fn cells_around(edge: Edge) -> [([u32; 3], usize); 4] {
    let [u, v] = across(edge.axis);
    let [a, b, c, d] = AROUND.map(|[back_u, back_v]| {
        let mut cell = edge.start;
        cell[u] -= back_u;
        cell[v] -= back_v;
        (cell, 4 * edge.axis + (back_u + 2 * back_v) as usize)
    });
    if edge.starts_solid {
        [a, b, c, d]
    } else {
        [a, d, c, b]
    }
}

impl Brick {
    /// The cluster that holds the patch of `cell` that crosses its `edge`. The cell must be a
    /// crossed one on a side of this brick.
    pub fn cluster_at(&self, cell: [u32; 3], edge: usize) -> u32 {
        let index = self.rim.partition_point(|other| other.key < key(cell));
        self.cluster_of_patch[self.rim[index].patch_at(edge) as usize]
    }
}

/// The memory that one thread uses again for brick after brick.
pub struct Mesher<'a> {
    job: &'a Job<'a>,
    solid: &'a Solid,
    origin: UVec3,
    /// By z and y, a bit for each solid point.
    signs: [[u64; POINTS]; POINTS],
    cells: Vec<Cell>,
    /// By key, an index into `cells`. It is never cleared, as only crossed cells are looked up.
    cell_of_key: Vec<u16>,
    octree: Octree,
    quads: Vec<[u32; 4]>,
    seams: Vec<Edge>,
}

impl<'a> Mesher<'a> {
    pub fn new(job: &'a Job, solid: &'a Solid) -> Self {
        Self {
            job,
            solid,
            origin: UVec3::ZERO,
            signs: [[0; POINTS]; POINTS],
            cells: Vec::new(),
            cell_of_key: vec![0; SIDE.pow(3) as usize],
            octree: Octree::default(),
            quads: Vec::new(),
            seams: Vec::new(),
        }
    }

    /// The brick whose first cell is `origin`, if the surface passes through it.
    pub fn mesh(&mut self, origin: UVec3) -> Option<Brick> {
        self.origin = origin;
        if !self.load_signs() {
            return None;
        }
        self.find_cells();
        self.cross_edges::<0>();
        self.cross_edges::<1>();
        self.cross_edges::<2>();
        let (clusters, cluster_of_patch) = self.octree.merge(origin, self.job.field.walls());

        let is_on_side = |cell: &Cell| {
            let along = |axis: usize| u32::from(cell.key >> (LEVELS * axis)) % SIDE;
            (0..3).any(|axis| along(axis) == 0 || along(axis) == SIDE - 1)
        };
        let quads = self.quads.drain(..);
        Some(Brick {
            clusters,
            quads: quads
                .map(|quad| quad.map(|patch| cluster_of_patch[patch as usize]))
                .filter(has_area)
                .collect(),
            seams: std::mem::take(&mut self.seams),
            rim: self.cells.drain(..).filter(is_on_side).collect(),
            cluster_of_patch,
        })
    }

    /// Whether there is both solid and air.
    fn load_signs(&mut self) -> bool {
        let (mut any, mut all) = (0, u64::MAX);
        for (z, slice) in (self.origin.z..).zip(&mut self.signs) {
            for (y, row) in (self.origin.y..).zip(slice) {
                *row = self.solid.bits([self.origin.x, y, z], POINTS as u32);
                any |= *row;
                all &= *row;
            }
        }
        any != 0 && all != (1 << POINTS) - 1
    }

    fn find_cells(&mut self) {
        for z in 0..SIDE {
            for y in 0..SIDE {
                let rows =
                    [0, 1, 2, 3].map(|row| self.signs[z as usize + row / 2][y as usize + row % 2]);
                let any = rows[0] | rows[1] | rows[2] | rows[3];
                let all = rows[0] & rows[1] & rows[2] & rows[3];
                for x in set_bits((any | any >> 1) & !(all & all >> 1) & CELL_BITS) {
                    let mask = (0..4).fold(0, |mask, row| mask | (rows[row] >> x & 3) << (2 * row));
                    let local = UVec3::new(x, y, z);
                    let case = Case::of(mask as u8, (self.origin + local).into(), self.solid);
                    let key = key(local.into());
                    self.cell_of_key[usize::from(key)] = self.cells.len() as u16;
                    self.cells.push(Cell {
                        key,
                        first_patch: self.octree.add_cell(local, case),
                        case,
                    });
                }
            }
        }
    }

    /// Visits the crossed edges along `AXIS`, those on the brick's far sides included.
    fn cross_edges<const AXIS: usize>(&mut self) {
        let step = UVec3::AXES[AXIS];
        for z in 0..=SIDE - step.z {
            for y in 0..=SIDE - step.y {
                let row = self.signs[z as usize][y as usize];
                let next = self.signs[(z + step.z) as usize][(y + step.y) as usize] >> step.x;
                for x in set_bits((row ^ next) & (CELL_BITS << 1 | 1) >> step.x) {
                    let local = UVec3::new(x, y, z);
                    let edge = Edge {
                        start: (self.origin + local).into(),
                        axis: AXIS,
                        starts_solid: row >> x & 1 == 1,
                    };
                    self.cross(edge, local);
                }
            }
        }
    }

    #[inline(always)]
    fn cross(&mut self, edge: Edge, local: UVec3) {
        let share = Cluster::of(&Crossing::on(edge, self.job.field), self.job.settings);
        let mut patches = [None; 4];
        for (patch, (cell, name)) in patches.iter_mut().zip(cells_around(edge)) {
            if UVec3::from(cell) / SIDE == self.origin / SIDE {
                let index = self.cell_of_key[usize::from(key(cell))];
                let found = self.cells[usize::from(index)].patch_at(name);
                self.octree.leaf(found).absorb(&share);
                *patch = Some(found);
            }
        }

        // Two patches that meet are a side of two quads, once in each direction. So taking the
        // two sides that lead up an axis finds every pair once.
        let [mut first, mut second] = across(edge.axis).map(|axis| local[axis]);
        if !edge.starts_solid {
            (first, second) = (second, first);
        }
        if let [Some(a), Some(b), ..] = patches {
            self.octree.link(a, b, first);
        }
        if let [_, Some(b), Some(c), _] = patches {
            self.octree.link(b, c, second);
        }
        match patches {
            [Some(a), Some(b), Some(c), Some(d)] => self.quads.push([a, b, c, d]),
            [_, _, Some(_), _] => self.seams.push(edge),
            _ => {}
        }
    }
}

/// Whether a quad has at least three different corners. Only neighbours can be the same cluster.
pub fn has_area(&[a, b, c, d]: &[u32; 4]) -> bool {
    u8::from(a == b) + u8::from(b == c) + u8::from(c == d) + u8::from(d == a) <= 1
}

fn set_bits(mut bits: u64) -> impl Iterator<Item = u32> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros());
        bits &= bits.wrapping_sub(1);
        lowest
    })
}
