//! Where the surface crosses an edge of the lattice, and which way it faces there.

use glam::{UVec3, Vec3A};

use super::field::Field;

/// Crossings and vertices stay this far from a cell's sides, so that exact zeros in the field do
/// not put two vertices in one place.
pub const MARGIN: f32 = 1.0 / 512.0;
/// A bend in the density above this share of its slope may be a sharp edge.
const KINK: f32 = 0.1;
/// Beside a sharp edge, the density bends by less than this share of the kink.
const STRAIGHT: f32 = 0.06;

/// An edge of the lattice with one solid end.
#[derive(Clone, Copy)]
pub struct Edge {
    pub start: UVec3,
    pub starts_solid: bool,
}

pub struct Crossing {
    pub point: Vec3A,
    /// Of unit length, towards the air.
    pub normal: Vec3A,
    pub material: u8,
    /// Its coordinate along the edge, negated where the solid begins. The two ends of a chord
    /// through the solid add up to its length.
    pub chord_end: f32,
}

impl Crossing {
    /// Fills `crossings` with one for each of `edges`, which run along `AXIS`.
    pub fn find_all<const AXIS: usize>(edges: &[Edge], field: &Field, crossings: &mut Vec<Self>) {
        let solid_end =
            |edge: &Edge| edge.start + UVec3::AXES[AXIS] * u32::from(!edge.starts_solid);
        let sign = |edge: &Edge| f32::from(edge.starts_solid) * 2.0 - 1.0;
        // First all as if on a wall. In so short a loop, the waits for memory overlap.
        crossings.clear();
        crossings.extend(edges.iter().map(|edge| Self {
            point: edge.start.as_vec3a() + 0.5 * Vec3A::AXES[AXIS],
            normal: Vec3A::AXES[AXIS] * sign(edge),
            material: field.material(field.index(solid_end(edge))),
            chord_end: (edge.start[AXIS] as f32 + 0.5) * sign(edge),
        }));
        for (edge @ Edge { start, .. }, crossing) in edges.iter().zip(crossings) {
            if start[AXIS] == 0 || start[AXIS] == field.size[AXIS] {
                continue;
            }
            let ends = [
                Sample::at(*start, field),
                Sample::at(start + UVec3::AXES[AXIS], field),
            ];
            if let Some((along, normal)) = locate(&ends, AXIS) {
                crossing.point += (along.clamp(MARGIN, 1.0 - MARGIN) - 0.5) * Vec3A::AXES[AXIS];
                crossing.normal = normal;
                crossing.chord_end = crossing.point[AXIS] * sign(edge);
            }
        }
    }
}

/// How far along the edge the density is zero, and its unit gradient there. Infinite densities
/// give neither.
#[inline(always)]
fn locate(ends: &[Sample; 2], axis: usize) -> Option<(f32, Vec3A)> {
    let [start, end] = ends;
    let rise = end.density - start.density;
    let along = -start.density / rise;
    // Dividing by the rise keeps the squares below in range, whatever the density's scale.
    let scale = rise.abs().recip();
    let mut gradient = start.gradient().lerp(end.gradient(), along) * scale;
    if gradient[axis] * rise <= 0.0 {
        // The central difference reached through a thin sheet.
        gradient[axis] = rise.signum();
    }
    let slope = gradient.length();
    let kink = start.bend().max(end.bend()).max_element();
    let straight = kink * STRAIGHT;
    if kink * scale > KINK * slope
        && (start.may_be_flat(straight) | end.may_be_flat(straight))
        && let Some(sharp) = locate_beside_kink(ends, axis, straight)
    {
        return Some(sharp);
    }
    (slope.is_finite() && along.is_finite()).then(|| (along, gradient / slope))
}

/// Central differences round off a sharp edge. Where one end lies on a flat piece of the density
/// that reaches zero along the edge, that piece is the face which the edge crosses.
#[inline(never)]
fn locate_beside_kink(ends: &[Sample; 2], axis: usize, straight: f32) -> Option<(f32, Vec3A)> {
    let rise = ends[1].density - ends[0].density;
    for (offset, end) in [(0.0, &ends[0]), (1.0, &ends[1])] {
        if let Some(gradient) = end.flat_gradient(straight)
            && let Some(normal) = (gradient / rise.abs()).try_normalize()
        {
            let along = offset - end.density / gradient[axis];
            if normal[axis] * rise > 0.0 && (0.0..=1.0).contains(&along) {
                return Some((along, normal));
            }
        }
    }
    None
}

/// A voxel's density and the steps to its six neighbours.
struct Sample<'a> {
    field: &'a Field<'a>,
    point: UVec3,
    density: f32,
    step_before: Vec3A,
    step_after: Vec3A,
}

impl<'a> Sample<'a> {
    #[inline(always)]
    fn at(point: UVec3, field: &'a Field) -> Self {
        let density = field.values[field.index(point)];
        let [before, after] = field.neighbours(point, 1);
        let (before, after) = (density - before, after - density);
        // At a wall, the density is taken to go straight on.
        let (at, size) = (point.as_vec3a(), UVec3::from(field.size).as_vec3a());
        Self {
            field,
            point,
            density,
            step_before: Vec3A::select(at.cmpeq(Vec3A::ONE), after, before),
            step_after: Vec3A::select(at.cmpeq(size), before, after),
        }
    }

    fn gradient(&self) -> Vec3A {
        0.5 * (self.step_before + self.step_after)
    }

    fn bend(&self) -> Vec3A {
        (self.step_after - self.step_before).abs()
    }

    /// `flat_gradient`'s test along x alone, where the voxels are in the cache already.
    #[inline(always)]
    fn may_be_flat(&self, straight: f32) -> bool {
        let [far_before, far_after] = self.field.neighbours_on(0, self.point, 2);
        let before = self.density - 2.0 * self.step_before.x - far_before;
        let after = self.density + 2.0 * self.step_after.x - far_after;
        (self.bend().x <= straight) | (before.abs() <= straight) | (after.abs() <= straight)
    }

    /// The gradient, if on each axis some three voxels in a row bend by no more than `straight`.
    #[inline(always)]
    fn flat_gradient(&self, straight: f32) -> Option<Vec3A> {
        let [far_before, far_after] = self.field.neighbours(self.point, 2);
        let is_straight = |bend: Vec3A| bend.abs().cmple(Vec3A::splat(straight));
        let across = is_straight(self.bend());
        let before = is_straight(self.density - 2.0 * self.step_before - far_before);
        let after = is_straight(self.density + 2.0 * self.step_after - far_after);
        let one_sided = Vec3A::select(before, self.step_before, self.step_after);
        let gradient = Vec3A::select(across, self.gradient(), one_sided);
        (across | before | after).all().then_some(gradient)
    }
}
