//! Tangents are sound on any mesh, and follow glTF's convention.

use glam::{Vec2, Vec3, Vec4, vec2};
use vkmarble_mesh::{Cube, Grid, Mesh, Primitive, Sphere, Torus};

use crate::measures::*;
use crate::support::*;
use crate::uvs::tangle;

/// Returns the split mesh and its tangents.
#[track_caller]
pub fn assert_frames(mesh: &Mesh) -> (Mesh, Vec<Vec4>) {
    let (split, tangents) = mesh.tangents();
    let framed = mesh.split(&split);
    assert!(corners(&framed).eq(corners(mesh)) && framed.parts == mesh.parts);
    assert_eq!(tangents.len(), framed.vertices.len());
    for (vertex, tangent) in framed.vertices.iter().zip(&tangents) {
        let across = tangent.truncate();
        assert!(across.is_normalized() && tangent.w.abs() == 1.0);
        assert!(across.dot(vertex.normal).abs() < 1e-4);
    }
    (framed, tangents)
}

#[track_caller]
fn assert_right_and_up(mesh: &Mesh) {
    let (mesh, tangents) = assert_frames(mesh);
    let each = corners(&mesh).zip(corner_uvs(&mesh));
    for (triangle, ([a, b, c], [p, q, r])) in mesh.triangles.iter().zip(each) {
        let (first, second) = (q - p, r - p);
        let sign = first.perp_dot(second).signum();
        let right = ((b - a) * second.y - (c - a) * first.y).normalize() * sign;
        let down = ((c - a) * first.x - (b - a) * second.x).normalize() * sign;
        for vertex in triangle.map(|vertex| vertex as usize) {
            let (tangent, normal) = (tangents[vertex], mesh.vertices[vertex].normal);
            assert!(tangent.truncate().dot(right) > 0.9);
            assert!((normal.cross(tangent.truncate()) * tangent.w).dot(down) < -0.8);
        }
    }
}

#[test]
fn the_tangent_points_right_in_the_texture_and_the_bitangent_up() {
    for shape in [
        Primitive::Torus(Torus::default()),
        Primitive::Sphere(Sphere::default()),
        Primitive::Cube(Cube::default()),
    ] {
        assert_right_and_up(&shape.mesh().unwrap());
    }
}

#[test]
fn a_vertex_splits_where_the_texture_is_mirrored() {
    let mut grid = Primitive::Grid(Grid {
        size: 2.0,
        divisions: 2,
    })
    .mesh()
    .unwrap();
    assert_eq!(grid.tangents().1, [Vec3::X.extend(1.0); 9]);
    for uv in &mut grid.uvs {
        uv.x = (uv.x - 0.5).abs();
    }
    assert_right_and_up(&grid);
    assert_eq!(grid.tangents().1.len(), 12);
}

#[test]
fn the_hub_of_a_fine_fan_has_them_too() {
    let mut disc = Shape::cylinder(2000, 1.0);
    disc.faces = (0..2000)
        .map(|at| vec![2000, at, (at + 1) % 2000])
        .collect();
    disc.points[2000] = glam::DVec3::ZERO;
    let mut mesh = disc.model().mesh;
    let uv = |Vec3 { x, y, .. }| vec2(x, -y);
    mesh.uvs = mesh.vertices.iter().map(|it| uv(it.position)).collect();
    assert_right_and_up(&mesh);
}

#[test]
fn any_mesh_gets_sound_frames() {
    let mut random = fastrand::Rng::with_seed(6);
    for round in 0..300 {
        let mut mesh = tangle(&mut random);
        let mut part = || [0.0, 0.5, 1.0, 1e30, random.f32()][random.usize(..5)];
        if round % 10 > 0 {
            mesh.uvs = (mesh.vertices.iter().map(|_| Vec2::new(part(), part()))).collect();
        }
        assert_frames(&mesh);
    }
}
