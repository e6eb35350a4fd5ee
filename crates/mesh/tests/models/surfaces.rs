//! What is repaired and computed after a file has been read.

use std::collections::HashSet;

use glam::{DQuat, DVec3, Vec3, dvec3};

use crate::measures::*;
use crate::support::*;

#[test]
fn concave_faces_have_their_true_area_from_any_first_corner() {
    let l_shape = vec![[0., 0.], [2., 0.], [2., 1.], [1., 1.], [1., 2.], [0., 2.]];
    let dart = vec![[0., 0.], [2., 1.], [0., 2.], [1., 1.]];
    let in_line = vec![[0., 0.], [1., 0.], [2., 0.], [2., 1.], [2., 2.], [1., 1.]];
    for (mut outline, cap) in [(l_shape, 3.0), (dart, 1.0), (in_line, 2.0)] {
        for _ in 0..outline.len() {
            outline.rotate_left(1);
            let mut prism = Shape::prism(&outline, 1.0);
            let model = prism.model();
            assert!(model.is_closed, "{outline:?}");
            assert_eq!(model.mesh.triangles.len(), 4 * outline.len() - 4);
            prism.faces.truncate(2);
            assert_near(area(&prism.model().mesh, 2.0), 2.0 * cap);
        }
    }
}

#[test]
fn a_cylinder_is_smooth_around_and_hard_at_its_rims() {
    let mesh = load("a.stl", Shape::cylinder(24, 3.0).binary_stl()).mesh;
    assert_eq!(mesh.vertices.len(), 4 * 24);
    for vertex in mesh.vertices {
        let (radial, axial) = (
            vertex.position.with_z(0.0).normalize(),
            Vec3::Z * vertex.position.z.signum(),
        );
        assert!(
            vertex.normal.dot(radial).max(vertex.normal.dot(axial)) > 0.9999,
            "{vertex:?}"
        );
        assert!(
            vertex.direction.dot((radial + axial).normalize()) > 0.99,
            "{vertex:?}"
        );
    }
}

#[test]
fn the_edges_of_a_regular_prism_are_all_alike_however_it_is_turned_and_rounded() {
    let mut rng = fastrand::Rng::with_seed(9);
    let many_sides = [100, 360, 720, 1000, 2000].repeat(4);
    for sides in (3..=24).cycle().take(220).chain(many_sides) {
        let turn = DQuat::from_scaled_axis(6.0 * dvec3(rng.f64(), rng.f64(), rng.f64()));
        let (length, scale) = (0.05 + 3.0 * rng.f64(), 1.0 + 9.0 * rng.f64());
        let prism = Shape::cylinder(sides, length).moved(|at| turn * at * scale);
        let six_digits = |number: f64| format!("{number:.5e}").parse().unwrap();
        let rounded = prism.clone().moved(|at| at.map(six_digits));
        for (name, bytes) in [
            ("binary.stl", prism.binary_stl()),
            ("text.stl", rounded.text_stl().into()),
            ("a.obj", rounded.obj().into()),
        ] {
            let mesh = load(name, bytes).mesh;
            if sides < 9 {
                assert_faceted(&mesh);
                continue;
            }
            let axis = (turn * DVec3::Z).as_vec3();
            let mut wall_vertices = HashSet::new();
            for (triangle, [a, b, c]) in mesh.triangles.iter().zip(corners(&mesh)) {
                // Rounding leaves slivers at the rim of a cap, which cover no pixel.
                let across = (b - a).cross(c - a);
                if across.length() < 1e-4 * a.distance(b).max(a.distance(c)) {
                    continue;
                }
                let along = across.normalize().dot(axis).round();
                for &vertex in triangle {
                    let normal = mesh.vertices[vertex as usize].normal;
                    assert!(
                        (normal.dot(axis) - along).abs() < 0.02,
                        "{sides} sides in {name}"
                    );
                    wall_vertices.extend((along == 0.0).then_some(vertex));
                }
            }
            assert_eq!(wall_vertices.len(), 2 * sides, "{sides} sides in {name}");
        }
    }
}

#[test]
fn useless_normals_are_replaced() {
    for normal in [DVec3::ZERO, DVec3::NAN] {
        let mut gltf = Shape::brick().gltf();
        gltf.primitive()["attributes"]["NORMAL"] = gltf.add_vectors(&[normal; 8]).into();
        assert_brick(&gltf.model());
    }
}

#[test]
fn every_mix_of_windings_is_repaired() {
    for mask in 0..64 {
        let mut brick = Shape::brick();
        for face in (0..6).filter(|face| mask >> face & 1 == 1) {
            brick.faces[face].reverse();
        }
        assert_brick(&brick.model());
    }
}

#[test]
fn copies_of_a_point_that_rounding_has_parted_are_welded() {
    let mut random = fastrand::Rng::with_seed(1);
    let solid = Shape::cylinder(500, 1.0);
    let mut jitter = || dvec3(random.f64(), random.f64(), random.f64()) * 1.5e-6;
    let triangles = solid.triangles();
    let corners = triangles.as_flattened();
    let loose = Shape {
        points: corners
            .iter()
            .map(|&point| solid.points[point] + jitter())
            .collect(),
        faces: (0..triangles.len())
            .map(|t| vec![3 * t, 3 * t + 1, 3 * t + 2])
            .collect(),
    };
    let model = loose.model();
    assert_eq!((model.is_closed, open_edges(&model.mesh)), (true, 0));
}

#[test]
fn back_faces_are_needed_wherever_one_could_be_seen() {
    let mut open = Shape::brick();
    open.faces.pop();
    let mut small = Shape::brick().moved(|at| at / 2.0 + 9.0);
    small.faces.iter_mut().for_each(|face| face.reverse());
    let doubled = "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\nf 3 2 1\n".to_owned();
    let moebius = "v 2 0 0\nv 1 2 1\nv -2 1 0\nv -2 -1 1\nv 1 -2 0\n\
                   f 1 2 3\nf 2 3 4\nf 3 4 5\nf 4 5 1\nf 5 1 2\n";
    for text in [
        open.obj(),
        Shape::brick().obj() + &small.obj(),
        doubled,
        moebius.into(),
    ] {
        assert!(!load("a.obj", &text).is_closed, "{text}");
    }
}

#[test]
fn triangles_of_no_area_do_no_harm() {
    let model = load("a.obj", Shape::brick().obj() + "f 1 1 2\nf 3 3 3\n");
    assert_eq!((model.mesh.triangles.len(), model.is_closed), (14, true));
    assert_sound(
        &load("a.obj", "v 0 0 0\nv 1 0 0\nv 2 0 0\nf 1 2 3\n")
            .mesh
            .subdivided(),
    );
}

#[test]
fn a_sheet_gets_a_back_that_moves_with_its_front() {
    let mut lid = Shape::brick();
    lid.faces.truncate(3);
    let front = lid.model().mesh;
    let both = front.two_sided();
    assert_eq!(
        (both.triangles.len(), open_edges(&both)),
        (2 * front.triangles.len(), 0)
    );
    assert_faceted(&both);
    assert_sound(&both);
}
