//! The stock meshes are fit to bake into.

use glam::{Vec2, Vec3};
use vkmarble_mesh::{Cube, Grid, Mesh, Primitive, Sphere, Torus};

use crate::layouts::*;
use crate::measures::*;

fn cube(size: f32, bevel: f32, divisions: u32) -> anyhow::Result<Mesh> {
    Primitive::Cube(Cube {
        size,
        bevel,
        divisions,
    })
    .mesh()
}

#[test]
fn the_torus_and_the_grid_fill_the_square() {
    let odd = Torus {
        latitudes: 5,
        longitudes: 7,
        ..Torus::default()
    };
    let [ring, odd] = [Torus::default(), odd].map(Primitive::Torus);
    for shape in [ring, odd, Primitive::Grid(Grid::default())] {
        let mesh = shape.mesh().unwrap();
        assert_eq!(mesh.uv_fault(), None);
        assert_near(cover(&mesh).into(), 1.0);
        assert!(mesh.uvs.contains(&Vec2::ZERO) && mesh.uvs.contains(&Vec2::ONE));
        assert_eq!(open_edges(&mesh) == 0, shape.is_closed());
    }
}

#[test]
fn the_spheres_islands_are_even_and_apart() {
    for divisions in [1, 2, 3, 4, 7, 32] {
        let sphere = Primitive::Sphere(Sphere {
            radius: 1.0,
            divisions,
        });
        let mesh = sphere.mesh().unwrap();
        assert_sound(&mesh);
        assert_eq!((mesh.uv_fault(), open_edges(&mesh)), (None, 0));
        assert!(narrowest_gap(&mesh) >= 1.0 / 32.0);
        assert!(unevenness(&mesh) < if divisions < 32 { 1.5 } else { 1.03 });
    }
}

#[test]
fn a_cube_is_closed_and_its_islands_are_even_and_apart() {
    let mut random = fastrand::Rng::with_seed(4);
    for round in 0..12 {
        let size = 0.1 + random.f32();
        let bevel = if round < 2 {
            0.0
        } else {
            size * 0.49 * random.f32()
        };
        let mesh = cube(size, bevel, random.u32(1..9)).unwrap();
        assert_sound(&mesh);
        assert_eq!((mesh.uv_fault(), open_edges(&mesh)), (None, 0));
        assert!(extents(&mesh).abs_diff_eq(Vec3::splat(size), 1e-6));
        assert!((0.5..1.001).contains(&volume(&mesh, 1.0)));
        assert!(narrowest_gap(&mesh) >= 1.0 / 32.0 && unevenness(&mesh) < 1.5);
    }
    let mesh = Primitive::Cube(Cube::default()).mesh().unwrap();
    assert_sound(&mesh);
    assert!(mesh.vertices.iter().any(|it| it.position.length() > 0.99));
}

#[test]
fn a_wrong_cube_is_refused() {
    for (size, bevel, divisions, words) in [
        (0.0, 0.0, 1, "above 0"),
        (1.0, 0.1, 0, "above 0"),
        (1.0, 0.5, 1, "bevel < size / 2"),
        (1.0, f32::NAN, 1, "bevel < size / 2"),
        (1.0, 0.1, u32::MAX, "the limit"),
    ] {
        let message = cube(size, bevel, divisions).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
}
