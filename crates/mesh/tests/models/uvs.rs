//! Judging UVs, and making new ones.

use std::f64::consts::TAU;

use glam::{DVec3, Vec2, dvec3};
use vkmarble_mesh::{Grid, Mesh, Primitive, Torus, UvFault};

use crate::layouts::*;
use crate::measures::*;
use crate::support::*;

/// Triangles between a few points at random: degenerate, doubled and non-manifold ones too.
pub fn tangle(random: &mut fastrand::Rng) -> Mesh {
    let mut points = vec![DVec3::ZERO, DVec3::X, DVec3::Y];
    points.extend((0..6).map(|_| DVec3::from([(); 3].map(|()| random.u8(..3).into()))));
    let mut faces = vec![vec![0, 1, 2]];
    faces.extend((0..30).map(|_| [(); 3].map(|()| random.usize(..9)).into()));
    Shape { points, faces }.model().mesh
}

/// Quads over the unit square, each corner of which is moved to `place`.
fn surface(columns: usize, rows: usize, mut place: impl FnMut(f64, f64) -> DVec3) -> Mesh {
    let (mut shape, row) = (Shape::brick(), columns + 1);
    let share =
        |at: usize| [(at % row, columns), (at / row, rows)].map(|(a, b)| a as f64 / b as f64);
    shape.points = ((0..row * (rows + 1)).map(share).map(|[u, v]| place(u, v))).collect();
    let cells = (0..row * rows).filter(|at| at % row < columns);
    shape.faces = (cells.map(|at| vec![at, at + 1, at + row + 1, at + row])).collect();
    shape.model().mesh
}

#[track_caller]
fn unwrapped(mesh: &Mesh, size: u32) -> Mesh {
    let (split, uvs) = mesh.unwrap(size).unwrap();
    let new = Mesh {
        uvs,
        ..mesh.split(&split)
    };
    assert_sound(&new);
    assert!(corners(&new).eq(corners(mesh)) && new.parts == mesh.parts);
    assert_eq!(new.uv_fault(), None);
    assert!(corner_uvs(&new).all(|uvs| uv_area(uvs) > -1e-7));
    new
}

#[test]
fn each_fault_is_told_from_the_others() {
    let grid = Primitive::Grid(Grid::default()).mesh().unwrap();
    let fault = |change: fn(Vec2) -> Vec2| {
        let uvs = grid.uvs.iter().copied().map(change).collect();
        Mesh {
            uvs,
            ..grid.clone()
        }
        .uv_fault()
    };
    assert_eq!(fault(|uv| uv.with_x(1.0 - uv.x) * 1.0005), None);
    assert_eq!(fault(|uv| uv * 2.0), Some(UvFault::OutsideSquare));
    assert_eq!(fault(|uv| uv * f32::NAN), Some(UvFault::OutsideSquare));
    assert_eq!(fault(|uv| uv * 0.01), Some(UvFault::Degenerate));
    assert_eq!(
        fault(|uv| uv.min(Vec2::splat(0.9))),
        Some(UvFault::Degenerate)
    );
    let folded = |uv: Vec2| uv.with_x((uv.x - 0.0625).abs());
    assert_eq!(fault(folded), Some(UvFault::Overlapping));
    assert_eq!(grid.two_sided().uv_fault(), Some(UvFault::Overlapping));
    let missing = Shape::brick().model().mesh.uv_fault().unwrap();
    assert_eq!(missing.to_string(), "has no UVs");
}

#[test]
fn a_few_slivers_of_overlap_are_forgiven() {
    let mut grid = Primitive::Grid(Grid::default()).mesh().unwrap();
    for vertex in [500, 3000, 7000, 12_000] {
        grid.uvs[vertex] += 2.5 / 128.0;
    }
    assert!(corner_uvs(&grid).any(|uvs| uv_area(uvs) < 0.0));
    assert_eq!(grid.uv_fault(), None);
}

#[test]
fn islands_are_48_texels_apart() {
    let torus = Primitive::Torus(Torus::default()).mesh().unwrap();
    let can = Shape::cylinder(20, 2.0).model().mesh;
    for (mesh, size) in [(&torus, 2048), (&can, 1000), (&can, 8192)] {
        let new = unwrapped(mesh, size);
        let gap = narrowest_gap(&new) * size as f32;
        assert!(gap > 47.99 && cover(&new) > 0.35, "{gap} {}", cover(&new));
        assert!(unevenness(&new) < 2.5);
    }
}

#[test]
fn the_gap_narrows_for_a_small_map_or_many_islands() {
    for size in [1, 64] {
        assert!(cover(&unwrapped(&Shape::brick().model().mesh, size)) > 0.1);
    }
    for count in [100, 700] {
        let brick = |at: u32| Shape::brick().moved(|point| point + DVec3::Z * f64::from(2 * at));
        let bricks: String = (0..count).map(|at| brick(at).obj()).collect();
        let new = unwrapped(&load("a.obj", bricks).mesh, 1024);
        let gap = narrowest_gap(&new) * 1024.0;
        assert!(gap > 4.0 && cover(&new) > 0.15, "{gap} {}", cover(&new));
    }
}

#[test]
fn a_surface_that_passes_over_itself_is_cut() {
    let ramp = surface(600, 10, |u, v| {
        let (sin, cos) = (3.0 * TAU * u).sin_cos();
        dvec3(cos * (1.0 + v), u, sin * (1.0 + v))
    });
    assert!(cover(&unwrapped(&ramp, 2048)) > 0.2);
}

#[test]
fn rough_ground_and_a_long_ribbon_unwrap() {
    let mut random = fastrand::Rng::with_seed(7);
    let ground = surface(100, 100, |u, v| {
        dvec3(u + random.f64() * 0.012, random.f64() * 0.03, v)
    });
    assert!(cover(&unwrapped(&ground, 2048)) > 0.15);
    let ribbon = surface(3000, 1, |u, v| dvec3(u, v * 0.01, 0.0));
    assert!(cover(&unwrapped(&ribbon, 2048)) > 0.009);
}

#[test]
fn each_side_of_a_doubled_sheet_is_one_island() {
    for cells in [8, 40] {
        let sheet = surface(cells, cells, |u, v| dvec3(u, 0.2 * u * v, v)).two_sided();
        assert_eq!(unwrapped(&sheet, 2048).vertices.len(), sheet.vertices.len());
    }
}

#[test]
fn a_tangle_unwraps() {
    let mut random = fastrand::Rng::with_seed(8);
    for _ in 0..8 {
        let new = unwrapped(&tangle(&mut random), 2048);
        let gap = narrowest_gap(&new) * 2048.0;
        assert!(gap > 47.99, "{gap}");
    }
}

#[test]
fn what_has_no_area_is_refused() {
    let line = load("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n").mesh;
    for mesh in [line, Mesh::default()] {
        assert!(format!("{:#}", mesh.unwrap(512).unwrap_err()).contains("no area"));
    }
}
