//! What is repaired and computed after a file has been read.

use glam::{DVec3, Vec3, dvec3};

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
