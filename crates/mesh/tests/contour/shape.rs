//! Accuracy, sharp edges, normals and materials.

use glam::{Quat, Vec3};
use vkmarble_mesh::Mesh;

use crate::support::{Grid, ball, corners, shells, volume};

/// The largest `distance` among points spread over all triangles.
fn farthest(mesh: &Mesh, distance: impl Fn(Vec3) -> f32) -> f32 {
    let points = |[a, b, c]: [Vec3; 3]| {
        let middles = [a.midpoint(b), b.midpoint(c), c.midpoint(a)];
        [a, b, c, (a + b + c) / 3.0].into_iter().chain(middles)
    };
    let distances = corners(mesh).flat_map(points).map(|p| distance(p).abs());
    distances.fold(0.0, f32::max)
}

fn cuboid(point: Vec3, half: Vec3) -> f32 {
    let beyond = point.abs() - half;
    beyond.max(Vec3::ZERO).length() + beyond.max_element().min(0.0)
}

#[test]
fn tolerance_0_gives_a_quad_for_each_crossed_edge() {
    let mesh = Grid::new([40, 10, 7], |p| p.y - 4.2).mesh(0.0);
    assert_eq!(mesh.triangles.len(), 2 * 2 * (40 * 4 + 4 * 7 + 7 * 40));
}

#[test]
fn a_larger_tolerance_trades_accuracy_for_triangles() {
    let distance = |point| ball(point, [36.3, 35.1, 37.7], 30.0);
    let grid = Grid::new([72; 3], distance);
    let mut finer = usize::MAX;
    for tolerance in [0.0, 0.03, 0.1, 0.3, 1.0] {
        let mesh = grid.mesh(tolerance);
        let error = farthest(&mesh, distance);
        assert!(error < 0.02 + 4.0 * tolerance, "{error} at {tolerance}");
        assert!(mesh.triangles.len() < finer);
        finer = mesh.triangles.len();
    }
}

#[test]
fn the_density_need_not_be_a_distance() {
    let centre = [16.3, 15.1, 17.7];
    let distance = |point| ball(point, centre, 12.0);
    for scale in [1e-25, 1.0, 1e25] {
        let squared = |p: Vec3| scale * (p.distance_squared(centre.into()) - 144.0);
        assert!(farthest(&Grid::new([33; 3], squared).mesh(0.0), distance) < 0.05);
    }
    let signs = Grid::new([33; 3], |p| distance(p).signum());
    assert!(farthest(&signs.mesh(0.0), distance) < 0.8);
}

#[test]
fn a_box_keeps_its_edges_and_corners() {
    let mut rng = fastrand::Rng::with_seed(1);
    for case in 0..12 {
        let mut random = || Vec3::new(rng.f32(), rng.f32(), rng.f32());
        let (mut centre, mut half) = (22.0 + 4.0 * random(), 5.0 + 14.0 * random());
        if case < 2 {
            // Its faces pass through the voxels' centres, where the density is exactly 0.
            (centre, half) = (centre.round() + 0.5, half.round());
        }
        let distance = |point| cuboid(point - centre, half);
        let grid = match case % 2 {
            0 => Grid::new([48; 3], distance),
            _ => Grid::new([48; 3], |p| ((p - centre).abs() - half).max_element()),
        };
        for tolerance in [0.0, 0.05, 0.3] {
            let mesh = grid.mesh(tolerance);
            let error = farthest(&mesh, distance);
            assert!(error < 0.1, "case {case}: {error} at {tolerance}");
            for corner in 0..8 {
                let side =
                    Vec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
                let gaps = mesh
                    .vertices
                    .iter()
                    .map(|v| v.position.distance(centre + side * half));
                let gap = gaps.fold(f32::MAX, f32::min);
                assert!(
                    gap < 0.1,
                    "case {case}: a corner is {gap} off at {tolerance}"
                );
            }
        }
    }
}

#[test]
fn the_faces_of_a_box_are_shaded_flat() {
    let inner = Grid::new([48; 3], |p| cuboid(p - 24.2, Vec3::new(17.0, 12.4, 20.0)));
    let turn = Quat::from_axis_angle(Vec3::new(3.0, 1.0, 2.0).normalize(), 0.9);
    let tilted = Grid::new([72; 3], |p| {
        ((turn * (p - 36.0)).abs() - 19.0).max_element()
    });
    let full = Grid::new([90, 40, 64], |_| -1.0);
    for (grid, share, most) in [(inner, 0.98, 100), (full, 0.98, 100), (tilted, 0.9, 1000)] {
        let mesh = grid.mesh(0.2);
        let (mut area, mut flat_area) = (0.0, 0.0);
        for (triangle, [a, b, c]) in mesh.triangles.iter().zip(corners(&mesh)) {
            let face = (b - a).cross(c - a);
            let agrees = |&i: &u32| mesh.vertices[i as usize].normal.angle_between(face) < 0.1;
            area += face.length();
            flat_area += face.length() * f32::from(triangle.iter().all(agrees));
        }
        assert!(flat_area > share * area, "{flat_area} of {area}");
        assert!(mesh.triangles.len() < most, "{}", mesh.triangles.len());
    }
}

#[test]
fn the_border_between_materials_stays_in_place_on_a_plain() {
    let border = |point: Vec3| ball(point.with_y(0.0), [60.0, 0.0, 62.0], 37.0);
    let grid = Grid::with_channels([120, 10, 120], |p| [p.y - 5.3, f32::from(border(p) < 0.0)]);
    let mesh = grid.mesh(0.3);
    let mut crossings = 0;
    for &[a, b, c] in &mesh.triangles {
        for edge in [[a, b], [b, c], [c, a]] {
            let [from, to] = edge.map(|index| mesh.vertices[index as usize]);
            if from.material != to.material {
                let gap = border(from.position.midpoint(to.position)).abs();
                assert!(gap < 5.0, "{gap}");
                crossings += 1;
            }
        }
    }
    assert!(crossings > 100);
}

#[test]
fn a_tilted_box_keeps_its_shape() {
    let turn = Quat::from_axis_angle(Vec3::new(1.0, 2.0, 3.0).normalize(), 0.7);
    let half = Vec3::new(17.0, 12.0, 14.0);
    let distance = |point| cuboid(turn * (point - Vec3::splat(30.0)), half);
    for tolerance in [0.0, 0.1] {
        let mesh = Grid::new([60; 3], distance).mesh(tolerance);
        assert!(farthest(&mesh, distance) < 0.6);
        assert!((volume(&mesh) / f64::from(8.0 * half.element_product()) - 1.0).abs() < 0.003);
    }
}

#[test]
fn a_sheet_thinner_than_the_tolerance_keeps_both_sides() {
    let mesh = Grid::new([70, 12, 70], |p| (p.y - 5.5).abs() - 0.3).mesh(0.5);
    assert_eq!(shells(&mesh), [2]);
    assert!(mesh.triangles.len() < 2000);
    assert!(volume(&mesh) > 0.8 * 0.6 * 70.0 * 70.0);
}

#[test]
fn a_wide_plain_does_not_swallow_a_small_boulder() {
    let density = |p: Vec3| (p.y - 5.2).min(ball(p, [50.5, 5.2, 44.5], 2.0));
    let mesh = Grid::new([100, 12, 100], density).mesh(0.3);
    assert!(mesh.vertices.iter().any(|vertex| vertex.position.y > 6.5));
}

#[test]
fn normals_stay_smooth_where_cell_sizes_meet() {
    let centre = Vec3::new(36.3, 35.1, 37.7);
    let grid = Grid::with_channels([72; 3], |p| {
        [p.distance(centre) - 30.0, f32::from(p.x + p.y > 70.0)]
    });
    let mesh = grid.mesh_with(&[0.0, 0.2], true);
    for vertex in &mesh.vertices {
        let degrees = vertex
            .normal
            .angle_between(vertex.position - centre)
            .to_degrees();
        assert!(degrees < 3.0, "{degrees} at {vertex:?}");
    }
}

#[test]
fn each_material_has_its_own_tolerance_and_the_last_serves_the_rest() {
    let grid = Grid::with_channels([96, 16, 32], |p| {
        let ground = p.y - 8.0 + (0.2 * p.x).sin() * (0.2 * p.z).sin();
        [ground, (p.x / 32.0).floor()]
    });
    let mesh = grid.mesh_with(&[0.0, 0.3], false);
    let count = |material| {
        mesh.vertices
            .iter()
            .filter(|v| v.material == material)
            .count()
    };
    assert!(count(0.0) > 2 * 32 * 32);
    assert!((1..count(0.0) / 5).contains(&count(1.0)));
    assert!((1..count(0.0) / 5).contains(&count(2.0)));
}

#[test]
fn a_vertex_has_the_material_of_the_solid_and_not_of_the_air() {
    let grid = Grid::with_channels([20; 3], |p| {
        let density = ball(p, [10.0; 3], 7.0);
        [density, if density < 0.0 { 2.9999 } else { 7.0 }]
    });
    assert!(grid.mesh(0.2).vertices.iter().all(|v| v.material == 3.0));
}

/// A slope of 3 in 4 bends by an angle whose cosine is a round number, as a threshold might be.
#[test]
fn the_creases_of_equal_ramps_are_all_alike() {
    let grid = Grid::new([200, 30, 24], |p| {
        let ramp = 0.75 * ((p.x + 0.3) % 48.0 - 24.0).abs();
        p.y - ramp.clamp(4.3, 13.3)
    });
    let mesh = grid.mesh(0.02);
    let mut strayings = Vec::new();
    for (triangle, [a, b, c]) in mesh.triangles.iter().zip(corners(&mesh)) {
        let face = (b - a).cross(c - a);
        if face.y > 20.0 {
            strayings
                .extend(triangle.map(|i| mesh.vertices[i as usize].normal.angle_between(face)));
        }
    }
    let (flat, all) = (
        strayings.iter().filter(|&&angle| angle < 0.1).count(),
        strayings.len(),
    );
    assert!(10 * flat > 9 * all, "{flat} of {all}");
}
