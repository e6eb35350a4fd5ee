//! Floating land, and specks.

use fastrand::Rng;
use glam::Vec3;
use vkmarble_mesh::contour::{Settings, contour};

use crate::support::{Grid, ball, shells, volume, waves};

fn highest(mesh: &vkmarble_mesh::Mesh) -> f32 {
    let heights = mesh.vertices.iter().map(|vertex| vertex.position.y);
    heights.fold(0.0, f32::max)
}

#[test]
fn a_floating_part_goes_even_if_it_is_the_largest_or_touches_a_wall() {
    let grid = Grid::new([40; 3], |p| {
        let ground = ball(p, [20.0, 0.0, 20.0], 4.0).min(ball(p, [8.0, 0.0, 8.0], 3.0));
        ground.min(ball(p, [10.0, 28.0, 20.0], 14.0))
    });
    assert_eq!(shells(&grid.mesh_with(&[0.1], true)), [2, 2, 2]);
    let grounded = grid.mesh_with(&[0.1], false);
    assert_eq!(shells(&grounded), [2, 2]);
    assert!(highest(&grounded) < 5.0);
}

#[test]
fn an_overhang_stays_until_it_is_cut_loose() {
    let tree = |trunk_top: f32| {
        let grid = Grid::new([40; 3], |p| {
            let trunk = ball(p.with_y(0.0), [20.0, 0.0, 20.0], 1.0).max(p.y - trunk_top);
            trunk.min(p.y - 3.0).min(ball(p, [20.0, 28.0, 20.0], 8.0))
        });
        highest(&grid.mesh_with(&[0.1], false)).round()
    };
    assert_eq!(tree(20.0), 36.0);
    assert!(tree(19.0) <= 20.0);
}

#[test]
fn a_cave_stays_but_not_what_floats_in_it_nor_a_hollow_in_that() {
    let grid = Grid::new([40; 3], |p| {
        let radius = p.distance(Vec3::splat(20.0));
        (15.0 - radius).min((radius - 7.0).abs() - 2.0)
    });
    assert_eq!(shells(&grid.mesh_with(&[0.1], true)).len(), 4);
    assert_eq!(shells(&grid.mesh_with(&[0.1], false)).len(), 2);
}

#[test]
fn with_nothing_on_the_floor_the_largest_part_stays() {
    let grid = Grid::new([40; 3], |p| {
        ball(p, [8.0; 3], 5.0).min(ball(p, [25.0; 3], 9.0))
    });
    let mesh = grid.mesh_with(&[0.02], false);
    assert_eq!(shells(&mesh), [2]);
    assert!((volume(&mesh) / 3053.6 - 1.0).abs() < 0.01);
}

#[test]
fn by_default_parts_go_only_from_terrain() {
    let by_default = |grid: &Grid| {
        let settings = Settings {
            tolerance: vec![0.1],
            keep_floating: None,
        };
        let made = contour(&grid.field(), &settings, &|| false).unwrap();
        (shells(&made.mesh).len(), made.removed_parts)
    };
    let balls = |p| ball(p, [8.0, 12.0, 8.0], 4.0).min(ball(p, [25.0, 12.0, 8.0], 5.0));
    let size = [37, 20, 16];
    assert_eq!(by_default(&Grid::new(size, balls)), (2, 0));
    let mut terrain = Grid::new(size, |p| balls(p).min(p.y - 1.0));
    assert_eq!(by_default(&terrain), (1, 2));
    for (x, z) in [(0, 0), (20, 7), (36, 15)] {
        let index = x + 37 * 20 * z;
        terrain.values[index] = 1.0;
        assert_eq!(by_default(&terrain), (3, 0), "a hole at {x}, {z}");
        terrain.values[index] = -0.5;
    }
}

/// Densities that graze zero at a voxel or a few, inside a block and above it.
#[test]
fn pores_and_specks_go_at_every_tolerance() {
    for seed in 0..40 {
        let mut rng = Rng::with_seed(seed);
        let mut grid = Grid::new([70, 40, 8], |p| (p.y - 20.0).clamp(-1.0, 1.0));
        // With a hole in its floor it is no terrain, so nothing goes for floating.
        grid.values[0] = 1.0;
        for x in (3..66).step_by(4) {
            for (y, density) in [
                (rng.usize(2..15), rng.f32()),
                (rng.usize(25..37), -0.05 * rng.f32()),
            ] {
                for _ in 0..rng.u32(1..=4) {
                    let [i, j, k] = [(); 3].map(|_| rng.usize(..2));
                    grid.values[x + i + 70 * (y + j + 40 * (3 + k))] = density;
                }
            }
        }
        for tolerance in [0.0, 0.3, 10.0] {
            let mesh = grid.mesh_with(&[tolerance], None);
            assert_eq!(shells(&mesh), [2], "{seed} at {tolerance}");
            let kept = grid.mesh_with(&[tolerance], true);
            assert!(shells(&kept).len() > 16, "{seed} at {tolerance}");
        }
    }
}

#[test]
fn a_pebble_and_a_hollow_that_the_grid_can_show_stay() {
    let grid = Grid::new([40; 3], |p| {
        let ground = ball(p, [12.0; 3], 10.0).max(-ball(p, [10.5; 3], 1.3));
        ground.min(ball(p, [30.0; 3], 1.0))
    });
    for tolerance in [0.0, 0.3, 10.0] {
        assert_eq!(shells(&grid.mesh_with(&[tolerance], None)), [2, 2, 2]);
    }
}

/// The mesh must be that of the field with its floating voxels flooded away one by one.
#[test]
fn no_solid_floats_in_random_fields() {
    for seed in 0..30 {
        let mut rng = Rng::with_seed(seed);
        let size = [rng.u32(2..45), rng.u32(2..20), rng.u32(2..20)];
        let waves = waves(&mut rng, 9.0);
        let mut grid = Grid::new(size, |p| waves(p) + 2.0 * rng.f32());
        grid.values[0] = -1.0;

        let [width, height, depth] = size.map(|side| side as usize);
        let mut flooded = vec![1.0; grid.values.len()];
        let floor = (0..width * depth).map(|i| [i % width, 0, i / width]);
        let mut open: Vec<[usize; 3]> = floor.collect();
        while let Some(voxel @ [x, y, z]) = open.pop() {
            let index = || x + width * (y + height * z);
            let is_inside = x < width && y < height && z < depth;
            if is_inside && grid.values[index()] < 0.0 && flooded[index()] > 0.0 {
                flooded[index()] = -1.0;
                for (axis, step) in (0..3).flat_map(|axis| [(axis, -1), (axis, 1)]) {
                    let mut next = voxel;
                    next[axis] = next[axis].wrapping_add_signed(step);
                    open.push(next);
                }
            }
        }
        let mesh = grid.mesh_with(&[0.0], false);
        for (value, flooded) in grid.values.iter_mut().zip(flooded) {
            *value = value.copysign(flooded);
        }
        let expected = grid.mesh_with(&[0.0], None);
        assert_eq!(mesh.triangles.len(), expected.triangles.len(), "{seed}");
        assert_eq!(shells(&mesh), shells(&expected), "{seed}");
    }
}
