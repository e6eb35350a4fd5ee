//! What each triangle adds to the normals at its corners.

use std::f32::consts::{FRAC_PI_2, FRAC_PI_4, PI};

use glam::{Vec3, Vec3A, Vec4};

use super::soup::Surface;

/// Normals whose mean is shorter than this have cancelled, as on a sheet modelled twice.
const CANCELLED: f32 = 0.02;

pub struct Face {
    /// Zero if there is no area, and then so are the angles.
    pub normal: Vec3,
    pub area: f32,
    pub angles: [f32; 3],
}

pub fn faces(surface: &Surface) -> impl Iterator<Item = Face> {
    (0..surface.triangles.len()).map(|triangle| Face::new(surface.corners(triangle)))
}

impl Face {
    #[inline]
    fn new([a, b, c]: [Vec3; 3]) -> Self {
        let (a, b, c) = (Vec3A::from(a), Vec3A::from(b), Vec3A::from(c));
        let (ab, bc, ca) = (b - a, c - b, a - c);
        let across = ab.cross(bc);
        let length = across.length();
        let (normal, angles) = match length.is_normal() {
            true => {
                let cosines = -Vec3A::new(ca.dot(ab), ab.dot(bc), bc.dot(ca));
                (across / length, angles(Vec3A::splat(length), cosines))
            }
            false => (Vec3A::ZERO, Vec3A::ZERO),
        };
        Self {
            normal: normal.into(),
            area: length / 2.0,
            angles: angles.into(),
        }
    }
}

/// Three `atan2` at once, for positive sines. They are exact at multiples of 45° and elsewhere
/// within 0.3°, which is enough for a weight.
fn angles(sines: Vec3A, cosines: Vec3A) -> Vec3A {
    let ratios = sines.min(cosines.abs()) / sines.max(cosines.abs());
    let least = ratios * (FRAC_PI_4 + 0.273 * (1.0 - ratios));
    let acute = Vec3A::select(sines.cmpgt(cosines.abs()), FRAC_PI_2 - least, least);
    Vec3A::select(cosines.cmplt(Vec3A::ZERO), PI - acute, acute)
}

/// For each point, the unit vector to displace it along: the mean of the normals around it, weighed
/// by angle so that it does not depend on how the faces are cut (Thürmer and Wüthrich, 1998).
pub fn directions(surface: &Surface) -> Vec<Vec3> {
    let mut sums = vec![Vec4::ZERO; surface.points.len()];
    let mut firsts = vec![Vec3::ZERO; surface.points.len()];
    for (points, face) in surface.triangles.iter().zip(faces(surface)) {
        for (&point, angle) in points.iter().zip(face.angles) {
            if sums[point as usize].w == 0.0 {
                firsts[point as usize] = face.normal;
            }
            sums[point as usize] += face.normal.extend(1.0) * angle;
        }
    }
    for (first, sum) in firsts.iter_mut().zip(sums) {
        let has_cancelled = sum.truncate().length() <= CANCELLED * sum.w;
        *first = if has_cancelled {
            *first
        } else {
            sum.truncate()
        }
        .normalize_or(Vec3::Y);
    }
    firsts
}
