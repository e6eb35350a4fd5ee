//! Finding the copies of a point. Rounding leaves those at a seam a little apart.

use std::hash::BuildHasher;

use glam::{IVec3, Vec3};
use hashbrown::{DefaultHashBuilder, HashTable};

/// In the unit sphere: a few steps of an f32, or of a number written with six decimals.
const TOLERANCE: f32 = 2e-6;

/// Cells are much wider than the tolerance, so most searches look in only one.
const CELLS_PER_UNIT: f32 = 1.0 / (24.0 * TOLERANCE);

pub struct Welder {
    points: Vec<Vec3>,
    /// Indices of points, by the hash of their cell.
    table: HashTable<u32>,
    hasher: DefaultHashBuilder,
}

impl Welder {
    pub fn with_capacity(points: usize) -> Self {
        Self {
            points: Vec::with_capacity(points),
            table: HashTable::with_capacity(points),
            hasher: DefaultHashBuilder::default(),
        }
    }

    /// Returns the index of the point at `position`, which is new unless one is near enough.
    pub fn add(&mut self, position: Vec3) -> u32 {
        let home = cell(position);
        self.find(position, home)
            .or_else(|| self.find_next_door(position))
            .unwrap_or_else(|| {
                let hash = |cell| hash(&self.hasher, cell);
                let index = self.points.len() as u32;
                self.points.push(position);
                let rehash = |&index: &u32| hash(cell(self.points[index as usize]));
                self.table.insert_unique(hash(home), index, rehash);
                index
            })
    }

    pub fn into_points(self) -> Vec<Vec3> {
        self.points
    }

    fn find(&self, position: Vec3, cell: IVec3) -> Option<u32> {
        let is_near = |&index: &u32| self.points[index as usize].abs_diff_eq(position, TOLERANCE);
        self.table.find(hash(&self.hasher, cell), is_near).copied()
    }

    fn find_next_door(&self, position: Vec3) -> Option<u32> {
        let (low, high) = (cell(position - TOLERANCE), cell(position + TOLERANCE));
        if low == high {
            return None;
        }
        (low.x..=high.x)
            .flat_map(|x| (low.y..=high.y).map(move |y| (x, y)))
            .flat_map(|(x, y)| (low.z..=high.z).map(move |z| IVec3::new(x, y, z)))
            .find_map(|cell| self.find(position, cell))
    }
}

fn cell(position: Vec3) -> IVec3 {
    // The offset makes truncation round down, and keeps the planes through 0 off the borders.
    (position * CELLS_PER_UNIT + 65_536.5).as_ivec3()
}

fn hash(hasher: &DefaultHashBuilder, cell: IVec3) -> u64 {
    hasher.hash_one((cell.x, cell.y, cell.z))
}
