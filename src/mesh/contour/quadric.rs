//! The quadratic error function: the sum of a point's squared distances from many planes.

use std::ops::AddAssign;

use glam::{DVec3, Vec3};

/// A pull towards the planes' mean point, as strong as this many planes. It settles the directions
/// that the planes leave open, and is too weak to round an edge that they define.
const PULL: f64 = 0.1;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3,
    pub max: Vec3,
}

impl Bounds {
    /// The part of these bounds that is inside `outer`, which they must overlap.
    pub fn within(self, outer: Self) -> Self {
        Self {
            min: self.min.max(outer.min),
            max: self.max.min(outer.max),
        }
    }
}

/// `p·Ap - 2b·p + c`. In `f64`, the terms cancel without harm far from the origin.
#[derive(Clone, Copy, Default)]
pub struct Quadric {
    a: Symmetric,
    b: DVec3,
    c: f64,
    point_sum: DVec3,
    planes: f64,
}

impl Quadric {
    #[inline]
    pub fn of_plane(point: Vec3, normal: Vec3) -> Self {
        let (point, n) = (point.as_dvec3(), normal.as_dvec3());
        let offset = n.dot(point);
        Self {
            a: Symmetric {
                diagonal: n * n,
                opposite: DVec3::new(n.y * n.z, n.z * n.x, n.x * n.y),
            },
            b: n * offset,
            c: offset * offset,
            point_sum: point,
            planes: 1.0,
        }
    }

    pub fn planes(&self) -> f32 {
        self.planes as f32
    }

    #[inline]
    pub fn at(&self, point: Vec3) -> f32 {
        let point = point.as_dvec3();
        (point.dot(self.a.times(point) - 2.0 * self.b) + self.c).max(0.0) as f32
    }

    pub fn mean_point(&self) -> Vec3 {
        (self.point_sum / self.planes).as_vec3()
    }

    /// The point in `bounds` that is nearest to all the planes.
    #[inline]
    pub fn minimum(&self, bounds: Bounds) -> Vec3 {
        let mean = self.point_sum * self.planes.recip();
        let mut pulled = self.a;
        pulled.diagonal += PULL;
        let inverse = pulled.inverse();
        let downhill = self.b - self.a.times(mean);
        // The second step takes back most of what the pull cost the first.
        let first = inverse.times(downhill);
        let free = mean + first + inverse.times(first) * PULL;

        let (min, max) = (bounds.min.as_dvec3(), bounds.max.as_dvec3());
        let mut point = free.max(min).min(max);
        if point != free {
            // Slide along the sides that stopped it, one axis at a time.
            let softness = pulled.diagonal.recip();
            for _ in 0..2 {
                for axis in 0..3 {
                    let step = (downhill - pulled.times(point - mean))[axis] * softness[axis];
                    point[axis] += step;
                    point = point.max(min).min(max);
                }
            }
        }
        point.as_vec3()
    }
}

impl AddAssign<&Self> for Quadric {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        self.a.diagonal += other.a.diagonal;
        self.a.opposite += other.a.opposite;
        self.b += other.b;
        self.c += other.c;
        self.point_sum += other.point_sum;
        self.planes += other.planes;
    }
}

/// A symmetric 3 × 3 matrix.
#[derive(Clone, Copy, Default)]
struct Symmetric {
    diagonal: DVec3,
    /// The entries yz, zx and xy.
    opposite: DVec3,
}

impl Symmetric {
    #[inline]
    fn times(&self, v: DVec3) -> DVec3 {
        let [yz, zx, xy] = self.opposite.to_array();
        self.diagonal * v
            + DVec3::new(
                xy * v.y + zx * v.z,
                xy * v.x + yz * v.z,
                zx * v.x + yz * v.y,
            )
    }

    #[inline]
    fn inverse(&self) -> Self {
        let [xx, yy, zz] = self.diagonal.to_array();
        let [yz, zx, xy] = self.opposite.to_array();
        let diagonal = DVec3::new(yy * zz - yz * yz, zz * xx - zx * zx, xx * yy - xy * xy);
        let opposite = DVec3::new(zx * xy - xx * yz, xy * yz - yy * zx, yz * zx - zz * xy);
        let scale = (xx * diagonal.x + xy * opposite.z + zx * opposite.y).recip();
        Self {
            diagonal: diagonal * scale,
            opposite: opposite * scale,
        }
    }
}
