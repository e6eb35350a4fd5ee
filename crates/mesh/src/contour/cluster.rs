//! A vertex, with a summary of the piece of surface that it stands for.

use std::num::Wrapping;

use glam::{Vec3, Vec3A};

use super::crossing::Crossing;
use super::job::Settings;
use super::quadric::{Bounds, Quadric};

/// Each crossing gives its plane to the four cells around it, so a voxel's area has about four.
const PLANES_PER_VOXEL: f32 = 4.0;
/// The error is averaged over no more planes than this, or a wide plain could swallow a boulder.
const MOST_AVERAGED: f32 = 4.0 * PLANES_PER_VOXEL;
/// The most planes in a cluster of several materials, which keeps their border in place.
const MOST_MIXED: f32 = 24.0 * PLANES_PER_VOXEL;
/// The shortest mean of a cluster's normals; at a box's corner it is 0.58. A cluster that wraps
/// further round a thin or small part could flatten it, or turn it inside out.
const LEAST_AGREEMENT: f32 = 0.5;

/// Chords are summed in whole steps, so that the order of the sum does not matter.
const STEPS_PER_VOXEL: f32 = 256.0;

/// What is known of a piece of surface. The summaries of two pieces add up, if they are measured
/// from the same origin.
#[derive(Clone, Copy)]
pub struct Summary {
    pub quadric: Quadric,
    normal_sum: Vec3A,
    /// That of the strictest material here.
    pub tolerance: f32,
    material: Vote,
    /// The sum of [`Crossing::chord_end`], in steps.
    chord_ends: Wrapping<i32>,
}

impl Summary {
    pub fn empty() -> Self {
        Self {
            quadric: Quadric::default(),
            normal_sum: Vec3A::ZERO,
            tolerance: f32::MAX,
            material: Vote::default(),
            chord_ends: Wrapping(0),
        }
    }

    #[inline]
    pub fn of(crossing: &Crossing, origin: Vec3A, settings: &Settings) -> Self {
        Self {
            quadric: Quadric::of_plane(crossing.point - origin, crossing.normal),
            normal_sum: crossing.normal,
            tolerance: settings.tolerance_of(crossing.material),
            material: Vote {
                leader: crossing.material,
                lead: 1,
                is_contested: false,
            },
            chord_ends: Wrapping((crossing.chord_end * STEPS_PER_VOXEL) as i32),
        }
    }

    #[inline(always)]
    pub fn absorb(&mut self, other: &Self) {
        self.quadric += &other.quadric;
        self.normal_sum += other.normal_sum;
        self.tolerance = lesser(self.tolerance, other.tolerance);
        self.material.add(other.material);
        self.chord_ends += other.chord_ends;
    }

    #[inline(always)]
    pub fn seen_from(&self, origin: Vec3A) -> Self {
        Self {
            quadric: self.quadric.seen_from(origin),
            ..*self
        }
    }

    /// The squared error of one vertex at `point`, as a share of what the tolerance allows. The
    /// piece may merge if this is under 1.
    #[inline(always)]
    pub fn cost_at(&self, point: Vec3A) -> f32 {
        let (planes, is_mixed) = (self.quadric.planes(), self.material.is_contested);
        if self.normal_sum.length_squared() < (LEAST_AGREEMENT * planes).powi(2) {
            return f32::INFINITY;
        }
        self.quadric.at(point).abs() / allowed_error(self.tolerance, planes, is_mixed)
    }
}

/// The stretches of the lattice's lines that lie inside a closed shell.
#[derive(Clone, Copy, Default)]
pub struct Chords {
    planes: f32,
    ends: Wrapping<i32>,
}

impl Chords {
    pub fn add(&mut self, piece: &Summary) {
        self.planes += piece.quadric.planes();
        self.ends += piece.chord_ends;
    }

    pub fn count(self) -> f32 {
        self.planes / PLANES_PER_VOXEL / 2.0
    }

    /// In voxels: the chords along each of three axes fill the shell once. It holds only for a
    /// small shell, whose sum has not wrapped round.
    pub fn volume(self) -> f32 {
        self.ends.0 as f32 / STEPS_PER_VOXEL / PLANES_PER_VOXEL / 3.0
    }
}

/// The limit on the sum of the squared distances from so many planes.
#[inline(always)]
fn allowed_error(tolerance: f32, planes: f32, is_mixed: bool) -> f32 {
    let may_merge = !is_mixed | (planes <= MOST_MIXED);
    tolerance * tolerance * lesser(planes, MOST_AVERAGED) * f32::from(may_merge)
}

/// `f32::min` without its care for NaN, which would be a third of `absorb`.
#[inline(always)]
fn lesser(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[derive(Clone, Copy)]
pub struct Cluster {
    pub position: Vec3A,
    /// Measured from `position`.
    pub summary: Summary,
}

impl Cluster {
    /// The mean of the field's normals, which is as smooth as the mesh is coarse.
    pub fn normal(&self) -> Vec3 {
        self.summary.normal_sum.normalize_or(Vec3A::Y).into()
    }

    /// The normal, of any length.
    pub fn direction(&self) -> Vec3A {
        self.summary.normal_sum
    }

    pub fn material(&self) -> u8 {
        self.summary.material.leader
    }

    /// A copy that is only for drawing, and takes no part in merging.
    pub fn copy_at(&self, position: Vec3A, normal: Vec3A) -> Self {
        let summary = Summary {
            normal_sum: normal,
            ..self.summary
        };
        Self { position, summary }
    }

    /// A quick estimate of the cost of merging, as if the two were springs that meet on their edge.
    /// It tends to be high, as the best point is seldom on the edge.
    #[inline(always)]
    pub fn rough_cost_with(&self, other: &Self) -> f32 {
        let (a, b, edge) = (
            &self.summary,
            &other.summary,
            other.position - self.position,
        );
        let (stiff_a, stiff_b) = (
            a.quadric.stiffness(edge).abs(),
            b.quadric.stiffness(edge).abs(),
        );
        let stretch = stiff_a * stiff_b / (stiff_a + stiff_b + f32::MIN_POSITIVE);
        let error = a.quadric.at_origin() + b.quadric.at_origin() + stretch;
        let is_mixed = a.material.is_contested_with(b.material);
        let planes = a.quadric.planes() + b.quadric.planes();
        error.abs() / allowed_error(lesser(a.tolerance, b.tolerance), planes, is_mixed)
    }

    /// Both as one vertex near their edge and inside `walls`, if the tolerance allows.
    #[inline(always)]
    pub fn merged_with(&self, other: &Self, walls: Bounds) -> Option<Self> {
        let edge = other.position - self.position;
        let mut both = other.summary.seen_from(-edge);
        both.absorb(&self.summary);
        let reach = 0.5 * edge.abs().max_element();
        let near = Bounds {
            min: edge.min(Vec3A::ZERO) - reach,
            max: edge.max(Vec3A::ZERO) + reach,
        };
        let shift = both
            .quadric
            .minimum(near.within(walls.seen_from(self.position)));
        (both.cost_at(shift) < 1.0).then(|| Self {
            position: self.position + shift,
            summary: both.seen_from(shift),
        })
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
    #[inline(always)]
    fn is_contested_with(self, other: Self) -> bool {
        self.is_contested | other.is_contested | (self.leader != other.leader)
    }

    #[inline(always)]
    fn add(&mut self, other: Self) {
        self.is_contested |= other.is_contested;
        if self.leader == other.leader {
            self.lead = self.lead.wrapping_add(other.lead);
            return;
        }
        self.is_contested |= self.lead > 0;
        if other.lead > self.lead {
            self.leader = other.leader;
        }
        self.lead = self.lead.abs_diff(other.lead);
    }
}
