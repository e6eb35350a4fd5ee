//! Fields to mesh, and what to measure on the result.

use std::collections::{HashMap, HashSet};

use glam::{UVec3, Vec3};
use vkmarble_mesh::Mesh;
use vkmarble_mesh::contour::{ContourError, Field, Settings, contour};

/// A field that owns its values. Points are in voxels, from the volume's lowest corner.
pub struct Grid {
    pub size: [u32; 3],
    pub channels: usize,
    pub values: Vec<f32>,
}

impl Grid {
    pub fn new(size: [u32; 3], mut density: impl FnMut(Vec3) -> f32) -> Self {
        Self::with_channels(size, |point| [density(point)])
    }

    pub fn with_channels<const N: usize>(
        size: [u32; 3],
        voxel: impl FnMut(Vec3) -> [f32; N],
    ) -> Self {
        let [width, height, depth] = size;
        let centre = |i| UVec3::new(i % width, i / width % height, i / width / height).as_vec3();
        let centres = (0..width * height * depth).map(|index| centre(index) + 0.5);
        Self {
            size,
            channels: N,
            values: centres.flat_map(voxel).collect(),
        }
    }

    pub fn field(&self) -> Field<'_> {
        Field {
            size: self.size,
            channels: self.channels,
            values: &self.values,
        }
    }

    pub fn try_mesh(
        &self,
        tolerance: &[f32],
        keep_floating: impl Into<Option<bool>>,
    ) -> Result<Mesh, ContourError> {
        let settings = Settings {
            tolerance: tolerance.to_vec(),
            keep_floating: keep_floating.into(),
        };
        contour(&self.field(), &settings, &|| false).map(|contour| contour.mesh)
    }

    /// A mesh that has passed `assert_sound`, with its positions in voxels.
    pub fn mesh_with(&self, tolerance: &[f32], keep_floating: impl Into<Option<bool>>) -> Mesh {
        let mut mesh = self.try_mesh(tolerance, keep_floating).unwrap();
        assert_sound(&mesh);
        let size = UVec3::from(self.size).as_vec3();
        for vertex in &mut mesh.vertices {
            vertex.position = (vertex.position * size.max_element() + size) / 2.0;
            let outside = (-vertex.position).max(vertex.position - size);
            assert!(outside.max_element() < 1e-3, "{vertex:?} is past a wall");
        }
        mesh
    }

    pub fn mesh(&self, tolerance: f32) -> Mesh {
        self.mesh_with(&[tolerance], true)
    }
}

pub fn ball(point: Vec3, centre: [f32; 3], radius: f32) -> f32 {
    point.distance(centre.into()) - radius
}

/// A smooth random density with features of about `wavelength` voxels.
pub fn waves(rng: &mut fastrand::Rng, wavelength: f32) -> impl Fn(Vec3) -> f32 + use<> {
    let mut signed = || 2.0 * rng.f32() - 1.0;
    let mut wave = || (Vec3::new(signed(), signed(), signed()), 3.0 * signed());
    let waves: Vec<_> = (0..5).map(|_| wave()).collect();
    move |point| {
        let height = |&(k, phase): &(Vec3, f32)| (6.3 * k.dot(point) / wavelength + phase).sin();
        waves.iter().map(height).sum()
    }
}

/// Closed, manifold and consistently wound: the triangles around each vertex make one fan that
/// closes. That leaves every edge on exactly two triangles, once in each direction.
fn assert_sound(mesh: &Mesh) {
    let mut fans = vec![Vec::new(); mesh.vertices.len()];
    for &[a, b, c] in &mesh.triangles {
        assert!(a != b && b != c && c != a, "a triangle repeats a vertex");
        for [centre, from, to] in [[a, b, c], [b, c, a], [c, a, b]] {
            fans[centre as usize].push((from, to));
        }
    }
    for (vertex, fan) in mesh.vertices.iter().zip(&mut fans) {
        assert!(fan.len() >= 3, "{vertex:?} has {} triangles", fan.len());
        fan.sort_unstable();
        let is_manifold = fan.windows(2).all(|pair| pair[0].0 != pair[1].0);
        assert!(is_manifold, "an edge at {vertex:?} is used twice one way");
        let mut at = fan[0].0;
        for step in 1..=fan.len() {
            let next = fan.binary_search_by_key(&at, |side| side.0);
            at = fan[next.expect("the mesh has a hole")].1;
            assert_eq!(at == fan[0].0, step == fan.len(), "two fans at {vertex:?}");
        }
        assert!(vertex.position.is_finite() && vertex.normal.is_normalized());
        assert_eq!(vertex.direction, vertex.normal);
    }
}

pub fn corners(mesh: &Mesh) -> impl Iterator<Item = [Vec3; 3]> {
    let triangles = mesh.triangles.iter();
    triangles.map(|triangle| triangle.map(|index| mesh.vertices[index as usize].position))
}

/// Positive if the triangles face outwards.
pub fn volume(mesh: &Mesh) -> f64 {
    enclosed(mesh, &mesh.triangles)
}

fn enclosed(mesh: &Mesh, triangles: &[[u32; 3]]) -> f64 {
    let at = |vertex: u32| mesh.vertices[vertex as usize].position.as_dvec3();
    let cone = |&[a, b, c]: &[u32; 3]| at(a).dot(at(b).cross(at(c))) / 6.0;
    triangles.iter().map(cone).sum()
}

/// The triangles of each connected shell.
fn split(mesh: &Mesh) -> Vec<Vec<[u32; 3]>> {
    let mut parents: Vec<usize> = (0..mesh.vertices.len()).collect();
    let root = |parents: &mut [usize], mut vertex: usize| {
        while parents[vertex] != vertex {
            parents[vertex] = parents[parents[vertex]];
            vertex = parents[vertex];
        }
        vertex
    };
    for triangle in &mesh.triangles {
        let [a, b, c] = triangle.map(|vertex| root(&mut parents, vertex as usize));
        (parents[b], parents[c]) = (a, a);
    }
    let mut shells = HashMap::<usize, Vec<_>>::new();
    for &triangle in &mesh.triangles {
        let shell = root(&mut parents, triangle[0] as usize);
        shells.entry(shell).or_default().push(triangle);
    }
    shells.into_values().collect()
}

/// The Euler characteristic of each connected shell, sorted: 2 for a ball, 0 for a ring.
pub fn shells(mesh: &Mesh) -> Vec<i64> {
    let euler = |triangles: Vec<[u32; 3]>| {
        let vertices: HashSet<_> = triangles.as_flattened().iter().collect();
        // With 3F = 2E, V - E + F is V - F / 2.
        vertices.len() as i64 - triangles.len() as i64 / 2
    };
    let mut shells: Vec<i64> = split(mesh).into_iter().map(euler).collect();
    shells.sort_unstable();
    shells
}

pub fn shell_volumes(mesh: &Mesh) -> Vec<f64> {
    split(mesh)
        .iter()
        .map(|shell| enclosed(mesh, shell))
        .collect()
}

/// Formats without indices, such as STL, stay manifold only if this holds.
pub fn has_distinct_positions(mesh: &Mesh) -> bool {
    let mut seen = HashSet::new();
    let mut positions = mesh.vertices.iter().map(|v| v.position.to_array());
    positions.all(|position| seen.insert(position.map(f32::to_bits)))
}
