//! Whether a vertex can move without spoiling the triangles around it.

use glam::Vec3A;

use super::cluster::Cluster;

/// No triangle is made thinner than this: a hundredth of its length.
const LEAST_FULLNESS: f32 = 1e-4;
/// The longest edge, in voxels, over which one material may blend into another.
const LONGEST_BLEND: f32 = 6.0;

/// Whether the open fan from `centre` to `rim` can move its centre `to` a point without folding or
/// crushing a triangle, or smearing one material into another.
#[inline(always)]
pub fn can_move<'a>(centre: &Cluster, rim: impl Iterator<Item = &'a Cluster>, to: Vec3A) -> bool {
    let (from, normal) = (centre.position, centre.direction());
    let mut last = None;
    for neighbour in rim {
        let point = neighbour.position;
        if neighbour.material() != centre.material()
            && point.distance(to) > point.distance(from).max(LONGEST_BLEND)
        {
            return false;
        }
        if let Some(last) = last.replace(point) {
            let after = Facet::new(to, last, point);
            let (is_upright, is_full) =
                (after.faces(normal, 0.3), after.fullness >= LEAST_FULLNESS);
            if !(is_upright & is_full) {
                // At a crease, or where the mesh is poor already, it is enough not to get worse.
                let before = Facet::new(from, last, point);
                if !(is_upright || after.faces(before.normal, 0.5))
                    || !(is_full || after.fullness >= before.fullness)
                {
                    return false;
                }
            }
        }
    }
    true
}

struct Facet {
    /// As long as twice its area.
    normal: Vec3A,
    /// About the square of its width over its length.
    fullness: f32,
}

impl Facet {
    #[inline(always)]
    fn new(a: Vec3A, b: Vec3A, c: Vec3A) -> Self {
        let (ab, ac) = (b - a, c - a);
        let normal = ab.cross(ac);
        let size = (ab * ab + ac * ac).element_sum();
        Self {
            normal,
            fullness: normal.length_squared() / (size * size),
        }
    }

    /// Whether the cosine of its angle with `direction` is over `cosine`, which is positive.
    #[inline(always)]
    fn faces(&self, direction: Vec3A, cosine: f32) -> bool {
        let dot = self.normal.dot(direction);
        dot * dot.abs()
            > cosine * cosine * self.normal.length_squared() * direction.length_squared()
    }
}
