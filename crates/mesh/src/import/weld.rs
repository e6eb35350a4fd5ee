//! Finding the copies of a point. Rounding leaves those at a seam a little apart.

use std::hash::BuildHasher;
use std::hint::black_box;

use arrayvec::ArrayVec;
use glam::{BVec3, IVec3, Vec3};
use hashbrown::{DefaultHashBuilder, HashTable};

/// In the unit sphere: a few steps of an f32, or of a number written with six decimals.
const TOLERANCE: f32 = 2e-6;

/// Cells are much wider than the tolerance, so most searches look in only one.
const CELLS_PER_UNIT: f32 = 1.0 / (24.0 * TOLERANCE);

/// Positions whose places in the table are fetched together, so that the waits for memory overlap.
const BATCH: usize = 64;

/// Returns the distinct points, and the index of the point at each position. Room is made
/// for `likely` points.
pub fn weld(
    mut positions: impl ExactSizeIterator<Item = Vec3>,
    likely: usize,
) -> (Vec<Vec3>, Vec<u32>) {
    let mut welder = Welder {
        points: Vec::with_capacity(likely),
        table: HashTable::with_capacity(likely),
        hasher: DefaultHashBuilder::default(),
    };
    let mut indices = Vec::with_capacity(positions.len());
    while positions.len() > 0 {
        let batch: ArrayVec<(Vec3, u64), BATCH> = (positions.by_ref().take(BATCH))
            .map(|position| (position, hash(&welder.hasher, cell(position))))
            .collect();
        for &(_, hash) in &batch {
            black_box(welder.table.find(hash, |_| true).copied());
        }
        indices.extend(
            batch
                .iter()
                .map(|&(position, hash)| welder.add(position, hash)),
        );
    }
    (welder.points, indices)
}

struct Welder {
    points: Vec<Vec3>,
    /// Indices of points, by the hash of their cell.
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Welder {
    /// Returns the index of the point at `position`, which is new unless one is near enough.
    fn add(&mut self, position: Vec3, home: u64) -> u32 {
        if let Some(index) = self
            .find(position, home)
            .or_else(|| self.find_next_door(position))
        {
            return index;
        }
        let index = self.points.len() as u32;
        self.points.push(position);
        let rehash = |&index: &u32| hash(&self.hasher, cell(self.points[index as usize]));
        self.table.insert_unique(home, index, rehash);
        index
    }

    #[inline]
    fn find(&self, position: Vec3, cell_hash: u64) -> Option<u32> {
        let is_near = |&index: &u32| self.points[index as usize].abs_diff_eq(position, TOLERANCE);
        self.table.find(cell_hash, is_near).copied()
    }

    fn find_next_door(&self, position: Vec3) -> Option<u32> {
        let (low, high) = (cell(position - TOLERANCE), cell(position + TOLERANCE));
        if low == high {
            return None;
        }
        let (home, straddled) = (cell(position), low.cmpne(high).bitmask());
        // Each subset of the axes on which a border is near leads to one other cell.
        (1..8)
            .filter(|axes| axes & !straddled == 0)
            .map(|axes| BVec3::new(axes & 1 != 0, axes & 2 != 0, axes & 4 != 0))
            .map(|crossed| IVec3::select(crossed, low + high - home, home))
            .find_map(|cell| self.find(position, hash(&self.hasher, cell)))
    }
}

fn cell(position: Vec3) -> IVec3 {
    // The offset makes truncation round down, and keeps the planes through 0 off the borders.
    (position * CELLS_PER_UNIT + 65_536.5).as_ivec3()
}

fn hash(hasher: &DefaultHashBuilder, cell: IVec3) -> u64 {
    hasher.hash_one((cell.x, cell.y, cell.z))
}
