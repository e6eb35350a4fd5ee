//! The quadratic error function: the sum of a point's squared distances from many planes.

use std::ops::AddAssign;

use glam::{Vec3A, Vec3Swizzles, Vec4, Vec4Swizzles};

/// A pull towards the planes' mean point, as strong as this many planes. It settles the directions
/// that the planes leave open, and is too weak to round an edge that they define.
const PULL: f32 = 0.2;
/// More pull for each plane, which stays ahead of the rounding errors in their sum.
const PULL_PER_PLANE: f32 = 1e-5;
/// The pull where nearly parallel planes meet too far away to be believed.
const FIRM_PULL_PER_PLANE: f32 = 0.07;

#[derive(Clone, Copy)]
pub struct Bounds {
    pub min: Vec3A,
    pub max: Vec3A,
}

impl Bounds {
    #[inline]
    pub fn nearest(self, point: Vec3A) -> Vec3A {
        point.max(self.min).min(self.max)
    }

    #[inline]
    pub fn seen_from(self, origin: Vec3A) -> Self {
        Self {
            min: self.min - origin,
            max: self.max - origin,
        }
    }

    /// The part of these bounds that is inside `outer`, which they must overlap.
    #[inline]
    pub fn within(self, outer: Self) -> Self {
        Self {
            min: self.min.max(outer.min),
            max: self.max.min(outer.max),
        }
    }
}

/// `p·Ap - 2b·p + c`, in four SIMD registers. Far from the origin its terms would cancel, so the
/// origin is kept near the planes.
#[derive(Clone, Copy, Default)]
pub struct Quadric {
    a: Symmetric,
    b_and_c: Vec4,
    /// The sum of a point on each plane, and their count.
    points: Vec4,
}

impl Quadric {
    #[inline]
    pub fn of_plane(point: Vec3A, normal: Vec3A) -> Self {
        let offset = normal.dot(point);
        Self {
            a: Symmetric {
                diagonal: normal * normal,
                opposite: normal.yzx() * normal.zxy(),
            },
            b_and_c: normal.extend(offset) * offset,
            points: point.extend(1.0),
        }
    }

    #[inline]
    pub fn planes(&self) -> f32 {
        self.points.w
    }

    #[inline]
    pub fn at(&self, point: Vec3A) -> f32 {
        point.dot(self.a.times(point) - 2.0 * self.b()) + self.b_and_c.w
    }

    /// The part of `at` that grows with the square of `step`.
    #[inline]
    pub fn stiffness(&self, step: Vec3A) -> f32 {
        step.dot(self.a.times(step))
    }

    #[inline]
    pub fn at_origin(&self) -> f32 {
        self.b_and_c.w
    }

    /// The same planes, measured from `origin`.
    #[inline]
    pub fn seen_from(&self, origin: Vec3A) -> Self {
        Self {
            a: self.a,
            b_and_c: (self.b() - self.a.times(origin)).extend(self.at(origin)),
            points: self.points - origin.extend(0.0) * self.planes(),
        }
    }

    #[inline]
    pub fn mean_point(&self) -> Vec3A {
        Vec3A::from_vec4(self.points / self.points.wwww())
    }

    /// The point in `bounds` that fits the planes best.
    #[inline(always)]
    pub fn minimum(&self, bounds: Bounds) -> Vec3A {
        let (mean, pull) = (self.mean_point(), PULL + PULL_PER_PLANE * self.planes());
        let downhill = self.b() - self.a.times(mean);
        let solve = self.a.solver(pull);
        // Each further step takes back most of what the pull cost the last.
        let first = solve(downhill);
        let second = solve(first * pull);
        let best = mean + first + second + solve(second * pull);
        let allowed = bounds.nearest(best);
        if allowed.abs_diff_eq(best, 0.01) {
            return allowed;
        }
        // Left on the sides of their cells, vertices would crowd together and fold the mesh.
        bounds.nearest(mean + self.a.solver(FIRM_PULL_PER_PLANE * self.planes())(downhill))
    }

    #[inline]
    fn b(&self) -> Vec3A {
        Vec3A::from_vec4(self.b_and_c)
    }
}

impl AddAssign<&Self> for Quadric {
    #[inline]
    fn add_assign(&mut self, other: &Self) {
        self.a.diagonal += other.a.diagonal;
        self.a.opposite += other.a.opposite;
        self.b_and_c += other.b_and_c;
        self.points += other.points;
    }
}

/// A symmetric 3 × 3 matrix.
#[derive(Clone, Copy, Default)]
struct Symmetric {
    diagonal: Vec3A,
    /// The entries yz, zx and xy.
    opposite: Vec3A,
}

impl Symmetric {
    #[inline]
    fn times(&self, v: Vec3A) -> Vec3A {
        self.diagonal * v + self.opposite.zxy() * v.yzx() + self.opposite.yzx() * v.zxy()
    }

    /// Solves `(A + pull·I) x = v` by elimination. On flat ground A is nearly singular, and a
    /// determinant in `f32` would be mostly noise.
    #[inline(always)]
    fn solver(&self, pull: f32) -> impl Fn(Vec3A) -> Vec3A {
        let [xx, yy, zz] = (self.diagonal + pull).to_array();
        let [yz, zx, xy] = self.opposite.to_array();
        let (y_by_x, z_by_x) = (xy / xx, zx / xx);
        let (yy, yz) = (yy - y_by_x * xy, yz - y_by_x * zx);
        let z_by_y = yz / yy;
        let scale = Vec3A::new(xx, yy, zz - z_by_x * zx - z_by_y * yz).recip();
        move |v| {
            let y = v.y - y_by_x * v.x;
            let z = (v.z - z_by_x * v.x - z_by_y * y) * scale.z;
            let y = y * scale.y - z_by_y * z;
            Vec3A::new(v.x * scale.x - y_by_x * y - z_by_x * z, y, z)
        }
    }
}
