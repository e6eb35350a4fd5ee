//! The exported terrain, and the snow that piles up on it.

use std::collections::{BTreeSet, HashSet};

use glam::Vec3;

use super::small_scene;
use crate::support::*;

/// An OBJ file in which each point has one normal.
#[derive(Default)]
struct Terrain {
    points: Vec<Vec3>,
    normals: Vec<Vec3>,
    triangles: Vec<[usize; 3]>,
    materials: BTreeSet<String>,
}

impl Terrain {
    fn export(sandbox: &Sandbox, options: &str) -> Self {
        sandbox.validate(&format!("export s terrain -o t.obj {options}"));
        let mut terrain = Self::default();
        for line in sandbox.text("t.obj").lines() {
            let words: Vec<&str> = line.split(' ').collect();
            let vector = || Vec3::from([1, 2, 3].map(|at| words[at].parse::<f32>().unwrap()));
            let point = |at: usize| words[at].split_once('/').unwrap().0.parse::<usize>();
            match words[0] {
                "v" => terrain.points.push(vector()),
                "vn" => terrain.normals.push(vector()),
                "f" => (terrain.triangles).push([1, 2, 3].map(|at| point(at).unwrap() - 1)),
                "usemtl" => terrain.materials.extend([words[1].to_owned()]),
                _ => {}
            }
        }
        terrain
    }

    /// A corner of each triangle, and its normal times its area.
    fn faces(&self) -> impl Iterator<Item = (Vec3, Vec3)> {
        self.triangles.iter().map(|triangle| {
            let [a, b, c] = triangle.map(|point| self.points[point]);
            (a, 0.5 * (b - a).cross(c - a))
        })
    }

    fn shell_count(&self) -> usize {
        // Each point takes the lowest number among its neighbours, until none changes.
        let (mut shells, mut before) = (Vec::from_iter(0..self.points.len()), Vec::new());
        while shells != before {
            before.clone_from(&shells);
            for &[a, b, c] in &self.triangles {
                let lowest = shells[a].min(shells[b]).min(shells[c]);
                for point in [a, b, c] {
                    shells[point] = lowest;
                }
            }
        }
        BTreeSet::from_iter(shells).len()
    }

    fn volume(&self) -> f64 {
        let cones = self.faces().map(|(corner, area)| corner.dot(area) / 3.0);
        cones.map(f64::from).sum()
    }
}

#[test]
fn it_is_closed_and_lean_with_overhangs_normals_and_materials() {
    let sandbox = Sandbox::new();
    sandbox.run("new s --from snow").succeeded();
    let terrain = Terrain::export(&sandbox, "");

    let edges = (terrain.triangles.iter()).flat_map(|&[a, b, c]| [(a, b), (b, c), (c, a)]);
    let edges: HashSet<_> = edges.collect();
    assert_eq!(edges.len(), 3 * terrain.triangles.len());
    assert!(edges.iter().all(|&(a, b)| edges.contains(&(b, a))));

    assert_eq!(terrain.shell_count(), 1);

    assert_eq!(terrain.normals.len(), terrain.points.len());
    assert!(terrain.normals.iter().all(|normal| normal.is_normalized()));
    assert!((terrain.materials.iter()).eq(&[0, 1, 2, 3].map(|index| format!("material_{index}"))));
    // High above the floor and the boulders, only an overhang can face down.
    let vertices = terrain.points.iter().zip(&terrain.normals);
    let overhanging = vertices.filter(|(point, normal)| point.y > -0.1 && normal.y < -0.1);
    let overhanging = overhanging.count();
    assert!(overhanging > 50, "{overhanging}");

    sandbox.edit("s/scene.toml", "tolerance = [", "tolerance = 0 } # [");
    sandbox.validate("export s terrain -o uniform.stl");
    let uniform = (sandbox.read("uniform.stl").len() - 84) / 50;
    let merged = terrain.triangles.len();
    assert!(5 * merged <= uniform, "{merged} of {uniform} triangles");
}

#[test]
fn the_highest_summit_that_the_sliders_allow_is_not_cut_off() {
    let options = "--set relief=0.5 --set erosion=2 --set crags=2 --set seed=2";
    let sandbox = Sandbox::new();
    sandbox.run("new s --from snow").succeeded();
    let terrain = Terrain::export(&sandbox, options);
    let heights = terrain.points.iter().map(|point| point.y);
    // The volume ends at 0.3056.
    let top = heights.fold(0.0, f32::max);
    assert!((0.26..0.302).contains(&top), "{top}");
}

#[test]
fn snow_depth_adds_volume_and_zero_removes_the_piled_snow() {
    let sandbox = small_scene();
    let [none, some, deep] = [0.0, 0.01, 0.03]
        .map(|depth| Terrain::export(&sandbox, &format!("--set snow_depth={depth}")));
    let [some_gain, deep_gain] = [&some, &deep].map(|snowy| snowy.volume() - none.volume());
    assert!(some_gain > 5e-4, "{some_gain}");
    assert!(deep_gain > 2.0 * some_gain, "{deep_gain}");
    assert!(some.materials.contains("material_3") && !none.materials.contains("material_3"));
}

#[test]
fn piled_snow_is_deepest_in_hollows() {
    let sandbox = small_scene();
    // With snow on every slope and at every height, only the shape of the land is left to decide.
    let everywhere = "--set snow_line=-2 --set freeze_height=-1 --set snow_slope=120";
    sandbox.validate(&format!("export s ground -o ground.exr {everywhere}"));
    let ground = image::open(sandbox.path("ground.exr"))
        .unwrap()
        .into_rgba32f();
    let (mut hollows, mut ribs) = (Vec::new(), Vec::new());
    for x in 1..ground.width() - 1 {
        for z in 1..ground.height() - 1 {
            let [height, _, pile, _] = ground[(x, z)].0;
            let around = [(x - 1, z), (x + 1, z), (x, z - 1), (x, z + 1)].map(|at| ground[at][0]);
            match around.iter().sum::<f32>() / 4.0 - height {
                0.002.. => hollows.push(pile),
                ..-0.002 => ribs.push(pile),
                _ => {}
            }
        }
    }
    let [hollow, rib] = [hollows, ribs].map(|piles| piles.iter().sum::<f32>() / piles.len() as f32);
    assert!(hollow > 2.0 * rib, "{hollow} against {rib}");
}
