//! Where the surface crosses an edge of the lattice, and which way it faces there.

use glam::{UVec3, Vec3};

use super::Field;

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
    pub start: [u32; 3],
    pub axis: usize,
    pub starts_solid: bool,
}

pub struct Crossing {
    pub point: Vec3,
    /// Of unit length, towards the air.
    pub normal: Vec3,
    pub material: u8,
}

impl Crossing {
    #[inline(always)]
    pub fn on(edge: Edge, field: &Field) -> Self {
        let Edge { start, axis, .. } = edge;
        let mut end = start;
        end[axis] += 1;
        let (inside, outwards) = match edge.starts_solid {
            true => (start, Vec3::AXES[axis]),
            false => (end, -Vec3::AXES[axis]),
        };
        let is_wall = start[axis] == 0 || start[axis] == field.size[axis];
        let found = match is_wall {
            true => None,
            false => locate([start, end].map(|point| Sample::at(point, field)), axis),
        };
        let (along, normal) = found.unwrap_or((0.5, outwards));
        let along = along.clamp(MARGIN, 1.0 - MARGIN);
        Self {
            point: UVec3::from(start).as_vec3() + along * Vec3::AXES[axis],
            normal,
            material: field.material(field.index(inside)),
        }
    }
}

/// How far along the edge the density is zero, and its unit gradient there. Infinite densities
/// give neither.
#[inline(always)]
fn locate(ends: [Sample; 2], axis: usize) -> Option<(f32, Vec3)> {
    let [start, end] = &ends;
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
    if kink * scale > KINK * slope
        && let Some(sharp) = locate_beside_kink(&ends, axis, kink * STRAIGHT)
    {
        return Some(sharp);
    }
    (slope.is_finite() && along.is_finite()).then(|| (along, gradient / slope))
}

/// Central differences round off a sharp edge. Where one end lies on a flat piece of the density
/// that reaches zero along the edge, that piece is the face which the edge crosses.
fn locate_beside_kink(ends: &[Sample; 2], axis: usize, straight: f32) -> Option<(f32, Vec3)> {
    let rise = ends[1].density - ends[0].density;
    let on_piece_of = |end: usize| {
        let sample = &ends[end];
        let mut gradient = Vec3::ZERO;
        for axis in 0..3 {
            gradient[axis] = sample.straight_slope(axis, straight)?;
        }
        let along = end as f32 - sample.density / gradient[axis];
        let normal = (gradient / rise.abs()).try_normalize()?;
        let crosses = normal[axis] * rise > 0.0 && (0.0..=1.0).contains(&along);
        crosses.then_some((along, normal))
    };
    on_piece_of(0).or_else(|| on_piece_of(1))
}

/// A voxel's density and the steps to its six neighbours.
struct Sample<'a> {
    field: &'a Field<'a>,
    point: [u32; 3],
    density: f32,
    step_before: Vec3,
    step_after: Vec3,
}

impl<'a> Sample<'a> {
    #[inline(always)]
    fn at(point: [u32; 3], field: &'a Field) -> Self {
        let (index, strides) = (field.index(point), field.strides());
        let density = field.values[index];
        let steps = |axis: usize| {
            let before = (point[axis] > 1).then(|| density - field.values[index - strides[axis]]);
            let after = (point[axis] < field.size[axis])
                .then(|| field.values[index + strides[axis]] - density);
            // At a wall, the density is taken to go straight on.
            [before.or(after), after.or(before)].map(|step| step.unwrap_or(0.0))
        };
        let [x, y, z] = [steps(0), steps(1), steps(2)];
        Self {
            field,
            point,
            density,
            step_before: Vec3::new(x[0], y[0], z[0]),
            step_after: Vec3::new(x[1], y[1], z[1]),
        }
    }

    fn gradient(&self) -> Vec3 {
        0.5 * (self.step_before + self.step_after)
    }

    fn bend(&self) -> Vec3 {
        (self.step_after - self.step_before).abs()
    }

    /// The slope along `axis`, from three voxels in a row that bend by no more than `straight`.
    fn straight_slope(&self, axis: usize, straight: f32) -> Option<f32> {
        if self.bend()[axis] <= straight {
            return Some(self.gradient()[axis]);
        }
        let goes_on = |&(side, step): &(i32, f32)| {
            let mut far = self.point;
            far[axis] = far[axis].wrapping_add_signed(2 * side);
            (1..=self.field.size[axis]).contains(&far[axis]) && {
                let expected = self.density + 2.0 * side as f32 * step;
                (self.field.values[self.field.index(far)] - expected).abs() <= straight
            }
        };
        let sides = [(-1, self.step_before[axis]), (1, self.step_after[axis])];
        sides.into_iter().find(goes_on).map(|(_, step)| step)
    }
}
