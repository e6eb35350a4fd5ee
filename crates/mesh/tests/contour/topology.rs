//! Every mesh here passes `assert_sound`: it is closed, manifold and consistently wound.

use fastrand::Rng;
use glam::Vec3;

use crate::support::{Grid, has_distinct_positions, shell_volumes, shells, volume, waves};

fn grid_of_bits(size: [u32; 3], mut bits: u32) -> Grid {
    Grid::new(size, |_| {
        let is_solid = bits & 1 == 1;
        bits >>= 1;
        if is_solid { -1.0 } else { 1.0 }
    })
}

#[test]
fn all_256_corner_masks_give_a_shell_for_each_solid_part() {
    for mask in 0..256_u32 {
        let grid = grid_of_bits([2; 3], mask);
        // Spread the lowest corner's number through the solid corners that share an edge.
        let solid = || (0..8).filter(|corner| mask >> corner & 1 == 1);
        let mut part: [usize; 8] = std::array::from_fn(|corner| corner);
        for corner in solid().cycle().take(64) {
            for other in solid().filter(|other: &usize| (other ^ corner).is_power_of_two()) {
                part[corner] = part[corner].min(part[other]);
            }
        }
        let parts = solid().filter(|&corner| part[corner] == corner).count();
        for tolerance in [0.0, 0.1, 100.0] {
            let mesh = grid.mesh(tolerance);
            assert_eq!(shells(&mesh).len(), parts, "mask {mask:#010b}");
            assert_eq!(volume(&mesh) > 0.0, mask != 0, "mask {mask:#010b}");
        }
    }
}

/// One cell cannot show two patches that meet twice, across an ambiguous face.
#[test]
fn all_pairs_of_neighbouring_masks_are_manifold() {
    for size in [[3, 2, 2], [2, 3, 2], [2, 2, 3]] {
        for bits in 0..1 << 12 {
            let grid = grid_of_bits(size, bits);
            assert_eq!(shells(&grid.mesh(0.0)), shells(&grid.mesh(100.0)));
        }
    }
}

/// Meshes random fields of random sizes, and checks that no tolerance changes their topology.
fn check_random_fields(cases: u64, longest: u32, grid: impl Fn(&mut Rng, [u32; 3]) -> Grid) {
    for seed in 0..cases {
        println!("seed {seed}");
        let mut rng = Rng::with_seed(seed);
        let mut size = [longest, longest / 2, longest / 2].map(|most| rng.u32(1..=most));
        if seed % 4 == 0 {
            size = size.map(|side| 1 << side.ilog2());
        }
        rng.shuffle(&mut size);
        let grid = grid(&mut rng, size);
        let keep_floating = rng.bool();
        let uniform = grid.mesh_with(&[0.0], keep_floating);
        assert!(has_distinct_positions(&uniform));
        assert!(uniform.triangles.is_empty() || volume(&uniform) > 0.0);
        for tolerance in [0.2 * rng.f32(), 2.0 * rng.f32(), 1e30] {
            let merged = grid.mesh_with(&[tolerance], keep_floating);
            assert_eq!(shells(&merged), shells(&uniform), "at {tolerance}");
            assert!(has_distinct_positions(&merged), "at {tolerance}");
        }
    }
}

#[test]
fn every_shell_has_volume() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let (waves, roughness) = (waves(&mut rng, 9.0), 4.0 * rng.f32());
        let grid = Grid::new([40, 20, 20], |p| waves(p) + roughness * (rng.f32() - 0.5));
        for tolerance in [0.0, 0.3, 2.0] {
            let volumes = shell_volumes(&grid.mesh_with(&[tolerance], None));
            let least = volumes.into_iter().map(f64::abs).fold(1.0, f64::min);
            assert!(least > 0.1, "{seed} at {tolerance}: {least}");
        }
    }
}

#[test]
fn white_noise() {
    check_random_fields(60, 40, |rng, size| {
        let share_solid = rng.f32();
        Grid::new(size, |_| rng.f32() - share_solid)
    });
}

#[test]
fn exact_zeros() {
    check_random_fields(30, 40, |rng, size| {
        Grid::new(size, |_| [-1.0, -1.0, -0.0, 0.0, 1.0][rng.usize(..5)])
    });
    check_random_fields(20, 70, |rng, size| {
        let waves = waves(rng, 20.0);
        Grid::new(size, |point| waves(point).round())
    });
}

#[test]
fn thin_sheets() {
    check_random_fields(20, 70, |rng, size| {
        let (waves, thickness) = (waves(rng, 40.0), 0.3 * rng.f32());
        let sign = if rng.bool() { 1.0 } else { -1.0 };
        Grid::new(size, |point| sign * (waves(point).abs() - thickness))
    });
    check_random_fields(20, 70, |rng, size| {
        let normal = Vec3::new(rng.f32(), rng.f32(), rng.f32()).powf(3.0);
        let (normal, thickness) = (normal.normalize(), 0.2 + rng.f32());
        Grid::new(size, |p| (p.dot(normal) % 9.0 - 4.5).abs() - thickness)
    });
}

#[test]
fn smooth_fields_that_touch_the_walls() {
    check_random_fields(30, 100, |rng, size| {
        let wavelength = 8.0 + 60.0 * rng.f32();
        Grid::new(size, waves(rng, wavelength))
    });
}

#[test]
fn smooth_fields_with_specks_and_materials() {
    check_random_fields(30, 70, |rng, size| {
        let (density, material) = (waves(rng, 30.0), waves(rng, 15.0));
        let roughness = rng.f32();
        Grid::with_channels(size, |point| {
            let speck = roughness * (2.0 * rng.f32() - 1.0).powi(9);
            [density(point) + 3.0 * speck, material(point).abs()]
        })
    });
}

#[test]
fn extreme_densities() {
    let sizes = [f32::INFINITY, f32::MAX, 1e20, 1.0, 1e-20, 1e-45];
    check_random_fields(30, 24, |rng, size| {
        Grid::new(size, |_| sizes[rng.usize(..6)].copysign(rng.f32() - 0.5))
    });
}

#[test]
fn the_mesh_does_not_depend_on_the_number_of_threads() {
    let mut rng = Rng::with_seed(7);
    let (coarse, fine) = (waves(&mut rng, 50.0), waves(&mut rng, 7.0));
    let grid = Grid::with_channels([150, 45, 80], |point| {
        [coarse(point) + 0.1 * fine(point), point.y / 20.0]
    });
    let [one, others @ ..] = [1, 2, 7].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads);
        let mesh = || grid.mesh_with(&[0.2, 0.5], false);
        pool.build().unwrap().install(mesh)
    });
    assert!(one.triangles.len() > 1000);
    assert!(others.iter().all(|mesh| *mesh == one));
}
