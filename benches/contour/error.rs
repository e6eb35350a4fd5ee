//! How far a mesh is from a field's surface, both ways, measured alike for every mesher.

use glam::{UVec3, Vec3};
use rayon::prelude::*;

use crate::volume::{Triangles, Volume, voxel_at};

/// In voxels.
pub struct Error {
    pub rms: f32,
    pub percentile_99: f32,
    pub largest: f32,
}

/// The surface that simplified meshes are held against.
pub struct Reference<'a> {
    volume: &'a Volume,
    /// The density's zeros between neighbouring voxels.
    zeros: Vec<Vec3>,
    /// Each mesher's uniform mesh. A point counts its distance to the nearer, so neither is favoured.
    uniform: [Buckets; 2],
}

impl<'a> Reference<'a> {
    pub fn new(volume: &'a Volume, uniform: [Triangles; 2]) -> Self {
        let zeros_from = |index| {
            let voxel = voxel_at(index, volume.side);
            let is_clear = volume.is_clear_of_walls(voxel.as_vec3());
            let steps = UVec3::AXES.into_iter().filter(move |_| is_clear);
            steps.filter_map(move |step| {
                let (from, to) = (volume.density(voxel), volume.density(voxel + step));
                let zero = || voxel.as_vec3() + step.as_vec3() * (from / (from - to));
                ((from < 0.0) != (to < 0.0)).then(zero)
            })
        };
        let voxels = (0..volume.side.pow(3)).into_par_iter();
        Self {
            volume,
            zeros: voxels.flat_map_iter(zeros_from).collect(),
            uniform: uniform.map(|triangles| Buckets::new(triangles, volume.side)),
        }
    }

    /// Pools the distances from the zeros to the mesh, and from as many points on the mesh back.
    pub fn error_of(&self, mesh: Triangles) -> Error {
        let points = self.points_on(&mesh);
        let mesh = Buckets::new(mesh, self.volume.side);
        let [one, other] = &self.uniform;
        let there = self.zeros.par_iter().map(|&zero| mesh.distance(zero));
        let back = (points.par_iter()).map(|&point| one.distance(point).min(other.distance(point)));
        let mut distances: Vec<f32> = there.chain(back).collect();
        distances.par_sort_unstable_by(f32::total_cmp);
        let squares: f64 = distances.iter().map(|&d| f64::from(d * d)).sum();
        Error {
            rms: (squares / distances.len() as f64).sqrt() as f32,
            percentile_99: distances[distances.len() * 99 / 100],
            largest: distances[distances.len() - 1],
        }
    }

    /// Random points, as dense as the zeros are: about one and a half to a voxel's area.
    fn points_on(&self, mesh: &Triangles) -> Vec<Vec3> {
        let mut rng = fastrand::Rng::with_seed(0);
        let mut points = Vec::new();
        for &[a, b, c] in &mesh.0 {
            let area = (b - a).cross(c - a).length() / 2.0;
            for _ in 0..(1.5 * area + rng.f32()) as u32 {
                points.push(a.lerp(b.lerp(c, rng.f32()), rng.f32().sqrt()));
            }
        }
        points.retain(|&point| self.volume.is_clear_of_walls(point));
        points
    }
}

/// Triangles, listed in each cube of a grid that their bounds touch.
struct Buckets {
    triangles: Triangles,
    side: u32,
    lists: Vec<Vec<u32>>,
}

impl Buckets {
    const VOXELS: f32 = 3.0;

    fn new(triangles: Triangles, voxels: u32) -> Self {
        let side = (voxels as f32 / Self::VOXELS).ceil() as u32;
        let mut lists = vec![Vec::new(); side.pow(3) as usize];
        for (index, &[a, b, c]) in (0..).zip(&triangles.0) {
            for bucket in Self::touched(a.min(b).min(c), a.max(b).max(c), side) {
                lists[bucket].push(index);
            }
        }
        Self {
            triangles,
            side,
            lists,
        }
    }

    fn touched(min: Vec3, max: Vec3, side: u32) -> impl Iterator<Item = usize> {
        let [min, max] =
            [min, max].map(|p| (p / Self::VOXELS).as_uvec3().min(UVec3::splat(side - 1)));
        let rows = (min.z..=max.z).flat_map(move |z| (min.y..=max.y).map(move |y| y + side * z));
        rows.flat_map(move |row| (min.x..=max.x).map(move |x| (x + side * row) as usize))
    }

    /// Exact, since the search widens until it holds the nearest triangle.
    fn distance(&self, point: Vec3) -> f32 {
        let mut reach = 0.25;
        loop {
            let nearest = Self::touched(point - reach, point + reach, self.side)
                .flat_map(|bucket| &self.lists[bucket])
                .map(|&index| &self.triangles.0[index as usize])
                .filter(|&&[a, b, c]| {
                    point
                        .clamp(a.min(b).min(c), a.max(b).max(c))
                        .distance_squared(point)
                        <= reach * reach
                })
                .map(|triangle| distance_to_triangle(point, triangle))
                .fold(f32::INFINITY, f32::min);
            if nearest <= reach {
                return nearest;
            }
            reach *= 2.0;
        }
    }
}

fn distance_to_triangle(point: Vec3, &[a, b, c]: &[Vec3; 3]) -> f32 {
    let normal = (b - a).cross(c - a);
    let sides = [(a, b - a), (b, c - b), (c, a - c)];
    let is_within = |&(start, side): &(Vec3, Vec3)| side.cross(point - start).dot(normal) > 0.0;
    if sides.iter().all(is_within) {
        return (point - a).dot(normal).abs() / normal.length();
    }
    let to_side = |(start, side): (Vec3, Vec3)| {
        let along = (point - start).dot(side) / side.length_squared().max(f32::MIN_POSITIVE);
        point.distance(start + side * along.clamp(0.0, 1.0))
    };
    sides.into_iter().map(to_side).fold(f32::INFINITY, f32::min)
}
