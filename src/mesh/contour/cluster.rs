//! A vertex, with a summary of the piece of surface that it stands for.

use glam::Vec3;

use super::Settings;
use super::crossing::Crossing;
use super::quadric::{Bounds, Quadric};

/// Each crossing gives its plane to the four cells around it, so a voxel's area has about four.
const PLANES_PER_VOXEL: f32 = 4.0;
/// The error is averaged over no more planes than this, or a wide plain could swallow a boulder.
const MOST_AVERAGED: f32 = 16.0 * PLANES_PER_VOXEL;
/// The most planes in a cluster of several materials, which keeps their border in place.
const MOST_MIXED: f32 = 24.0 * PLANES_PER_VOXEL;

#[derive(Clone, Copy)]
pub struct Cluster {
    pub quadric: Quadric,
    pub position: Vec3,
    normal_sum: Vec3,
    /// That of the strictest material here.
    tolerance: f32,
    material: Vote,
}

impl Cluster {
    pub fn empty() -> Self {
        Self {
            quadric: Quadric::default(),
            position: Vec3::ZERO,
            normal_sum: Vec3::ZERO,
            tolerance: f32::MAX,
            material: Vote::default(),
        }
    }

    #[inline]
    pub fn of(crossing: &Crossing, settings: &Settings) -> Self {
        Self {
            quadric: Quadric::of_plane(crossing.point, crossing.normal),
            position: crossing.point,
            normal_sum: crossing.normal,
            tolerance: settings.tolerance_of(crossing.material),
            material: Vote {
                leader: crossing.material,
                lead: 1,
                is_contested: false,
            },
        }
    }

    #[inline]
    pub fn absorb(&mut self, other: &Self) {
        self.quadric += &other.quadric;
        self.normal_sum += other.normal_sum;
        self.tolerance = self.tolerance.min(other.tolerance);
        self.material.add(other.material);
    }

    /// Moves a merged cluster to its best place in `bounds`. Gives its squared error there, as a
    /// share of what the tolerance allows, or `None` if the merge is not allowed.
    #[inline]
    pub fn settle(&mut self, bounds: Bounds) -> Option<f32> {
        let planes = self.quadric.planes();
        if self.tolerance == 0.0 || (self.material.is_contested && planes > MOST_MIXED) {
            return None;
        }
        self.position = self.quadric.minimum(bounds);
        let allowed = self.tolerance * self.tolerance * planes.min(MOST_AVERAGED);
        let error = self.quadric.at(self.position);
        (error < allowed).then(|| error / allowed)
    }

    /// The mean of the field's normals, which is as smooth as the mesh is coarse.
    pub fn normal(&self) -> Vec3 {
        self.normal_sum.normalize_or(Vec3::Y)
    }

    pub fn material(&self) -> u8 {
        self.material.leader
    }
}

/// Boyer and Moore's majority vote: a material with over half of the crossings always leads.
#[derive(Clone, Copy, Default)]
struct Vote {
    leader: u8,
    is_contested: bool,
    lead: u32,
}

impl Vote {
    #[inline]
    fn add(&mut self, other: Self) {
        self.is_contested |= other.is_contested;
        if self.leader == other.leader {
            self.lead += other.lead;
            return;
        }
        self.is_contested |= self.lead > 0;
        if other.lead > self.lead {
            self.leader = other.leader;
        }
        self.lead = self.lead.abs_diff(other.lead);
    }
}
