//! A subdivided mesh is the same surface, fine and without a gap.

use glam::{DQuat, dvec3};
use vkmarble_mesh::{Mesh, Primitive, Sphere};

use crate::measures::*;
use crate::support::*;

fn longest_edge(mesh: &Mesh) -> f32 {
    let sides = corners(mesh).flat_map(|[a, b, c]| [a.distance(b), b.distance(c), c.distance(a)]);
    sides.fold(0.0, f32::max)
}

#[track_caller]
fn subdivide(coarse: &Mesh) -> Mesh {
    let fine = coarse.subdivided();
    assert_sound(&fine);
    assert_eq!(open_edges(&fine), 0);
    assert_near(area(&fine, 1.0), area(coarse, 1.0));
    assert_near(volume(&fine, 1.0), volume(coarse, 1.0));
    fine
}

#[test]
fn a_brick_keeps_its_hard_edges_and_gets_smooth_directions() {
    let fine = subdivide(&Shape::brick().model().mesh);
    assert!(longest_edge(&fine) < 0.031);
    assert_faceted(&fine);
    for triangle in &fine.triangles {
        let [a, b, _] = triangle.map(|vertex| fine.vertices[vertex as usize]);
        assert!(
            a.direction.dot(b.direction) > 0.95 && a.direction.dot(a.normal) > 0.2,
            "{a:?} {b:?}"
        );
    }
}

#[test]
fn even_directions_carry_fins_along_and_stay_outward() {
    let tooth = |step: i32| [f64::from(step) / 50.0, 1.0 + f64::from(step % 2) / 20.0];
    let outline: Vec<_> = [[0.0, 0.0], [2.0, 0.0]]
        .into_iter()
        .chain((0..=100).rev().map(tooth))
        .collect();
    let mut comb = subdivide(&Shape::prism(&outline, 2.0).model().mesh);
    let sharpest_turn = |mesh: &Mesh| {
        let ends = mesh
            .triangles
            .iter()
            .map(|triangle| triangle.map(|vertex| mesh.vertices[vertex as usize]));
        ends.map(|[a, b, _]| a.direction.angle_between(b.direction).to_degrees())
            .fold(0.0, f32::max)
    };
    assert!(sharpest_turn(&comb) > 30.0);
    comb.even_out_directions();
    assert_sound(&comb);
    assert!(sharpest_turn(&comb) < 15.0, "{}", sharpest_turn(&comb));
    assert!(
        comb.vertices
            .iter()
            .all(|vertex| vertex.direction.dot(vertex.position) > 0.0)
    );
}

#[test]
fn random_prisms_stay_watertight() {
    let mut random = fastrand::Rng::with_seed(2);
    for _ in 0..6 {
        let star = Shape::cylinder(random.usize(3..40), 1.0);
        let spoke = |point: &glam::DVec3| (point.truncate() * (0.2 + random.f64())).to_array();
        let outline: Vec<_> = star.points[..star.points.len() / 2]
            .iter()
            .map(spoke)
            .collect();
        let turn = DQuat::from_scaled_axis(dvec3(random.f64(), random.f64(), random.f64()));
        let prism = Shape::prism(&outline, 10f64.powf(random.f64() * 4.0 - 2.0));
        assert!(longest_edge(&subdivide(&prism.moved(|at| turn * at).model().mesh)) < 0.031);
    }
}

#[test]
fn long_thin_triangles_become_ladders() {
    let sides = 100;
    let fine = subdivide(&Shape::cylinder(sides, 50.0).model().mesh);
    // The least for 2 units of length in steps of 0.03 is 2 × 67 a side. Mere halving gives 4,000.
    assert!(
        fine.triangles.len() < 300 * sides,
        "{}",
        fine.triangles.len()
    );
    assert!(longest_edge(&fine) < 0.031);
}

#[test]
fn the_budget_holds_when_every_edge_is_long() {
    let fine = subdivide(&Shape::cylinder(4000, 2.0).model().mesh);
    assert!(
        (60_000..320_000).contains(&fine.triangles.len()),
        "{}",
        fine.triangles.len()
    );
}

#[test]
fn a_fine_mesh_is_left_as_it_is() {
    let sphere = Primitive::Sphere(Sphere {
        radius: 1.0,
        divisions: 64,
    })
    .mesh()
    .unwrap();
    assert!(sphere.subdivided() == sphere);
}
