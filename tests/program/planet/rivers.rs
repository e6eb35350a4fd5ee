//! The erosion, in the planet's level and on a height map from a file.

use std::ops::Range;

use super::drainage::Drainage;
use super::*;

/// One export in place of five. Still water has a negative river.
const ALL_MAPS: &str = r#"
#include "bake.glsl"
#include "worn.glsl"
layout(binding = 1, rgba32f) uniform writeonly image2D maps;
uniform sampler2D level, water, rivers, unworn;
void main() {
    vec2 cell = cell_corner(imageSize(maps)) * CELLS;
    float river = nearest(rivers, cell).x * (node_at(worn, node_nearest(cell)).is_still ? -1.0 : 1.0);
    imageStore(maps, texel(), vec4(nearest(level, cell).x, nearest(water, cell).x, river, nearest(unworn, cell).x));
}"#;

struct Maps {
    ground: Grid<f32>,
    water: Grid<f32>,
    rivers: Grid<f32>,
    unworn: Grid<f32>,
    still: Vec<bool>,
}

impl Maps {
    fn export(options: &str) -> Self {
        let sandbox = small_planet();
        let entry = "[image.maps]\nsize = [513, 513]\ncompute = \"maps.comp\"\n";
        sandbox.write("p/scene.toml", sandbox.text("p/scene.toml") + entry);
        sandbox.write("p/maps.comp", ALL_MAPS);
        let all = texels::<Vec4>(&sandbox, &format!("p maps {options}"));
        let [ground, water, mut rivers, unworn] = [0, 1, 2, 3].map(|channel| Grid {
            width: all.width,
            texels: all.texels.iter().map(|texel| texel[channel]).collect(),
        });
        let still = rivers.texels.iter().map(|&it| it < 0.0).collect();
        rivers.texels.iter_mut().for_each(|it| *it = it.abs());
        Self {
            still,
            ground,
            water,
            rivers,
            unworn,
        }
    }

    fn is_wet(&self, texel: usize) -> bool {
        self.water.texels[texel] > self.ground.texels[texel]
    }

    /// In the sea or a lake.
    fn is_still(&self, texel: usize) -> bool {
        self.ground.texels[texel] < SEA_LEVEL || self.still[texel]
    }

    fn land(&self) -> impl Iterator<Item = usize> {
        (0..self.ground.texels.len()).filter(|&it| self.unworn.texels[it] > SEA_LEVEL)
    }
}

/// From any wet texel, banks included. A device may round a near tie between two ways down otherwise.
#[track_caller]
fn assert_never_climbs(ground: &Grid<f32>, water: &Grid<f32>, drainage: &Drainage) {
    let water = &water.texels;
    let wet = (0..water.len()).filter(|&it| water[it] > ground.texels[it]);
    let climbs = wet
        .filter(|&it| water[drainage.below[it]] > water[it])
        .count();
    assert!(climbs <= 5, "the water climbs at {climbs} texels");
}

/// Exports one channel of floats at another size.
fn at_size(name: &str, side: usize) -> Grid<f32> {
    let sandbox = Sandbox::new();
    sandbox.validate(&format!("export planet {name} --size {side} -o map.raw"));
    Grid {
        width: side,
        texels: bytemuck::pod_collect_to_vec(&sandbox.read("map.raw")),
    }
}

#[track_caller]
fn assert_drains(seed: u32, site: &str) -> Maps {
    let maps = Maps::export(&format!("--set seed={seed} --set site={site}"));
    let before = Drainage::of(&maps.unworn, |it| maps.unworn.texels[it] < SEA_LEVEL);
    let after = Drainage::of(&maps.ground, |it| maps.is_still(it));
    let (pits, drained, hack) = (after.pits(), after.drained(), after.hack_exponent());
    let facts = format!(
        "seed {seed}: {pits} pits of {}, {drained} drains, Hack {hack}",
        before.pits()
    );
    println!("{facts}");
    assert!(before.pits() > 200 && pits < before.pits() / 50, "{facts}");
    assert!(drained > 0.99 && (0.49..0.6).contains(&hack), "{facts}");

    // `rivers` is what drains through a texel of these very heights, until a lake is in the way.
    let texels = maps.ground.texels.len() as f32;
    let in_river = |&it: &usize| after.areas[it] > 2000.0 && after.below[it] != it;
    let rivers = Vec::from_iter(maps.land().filter(in_river));
    let is_counted = |&it: &usize| maps.rivers.texels[it] * texels > 0.95 * after.areas[it];
    assert!(share(rivers.iter().map(is_counted)) > 0.97, "{facts}");
    // Water that has once appeared does not dry up.
    let wet = rivers.iter().filter(|&&it| maps.is_wet(it));
    assert!(
        share(wet.map(|&it| maps.is_wet(after.below[it]))) > 0.99,
        "{facts}"
    );
    assert_never_climbs(&maps.ground, &maps.water, &after);

    // Seen from as far off as the globe is, it is the same land.
    let pairs = Vec::from_iter(
        maps.land()
            .map(|it| vec2(maps.ground.texels[it], maps.unworn.texels[it])),
    );
    assert!(correlation(&pairs) > 0.9, "{facts}");
    assert!(
        mean(pairs.iter().map(|pair| (pair.x - pair.y).abs())) < 0.025,
        "{facts}"
    );
    let coast_stays = |(worn, unworn): (&f32, &f32)| (*worn < SEA_LEVEL) == (*unworn < SEA_LEVEL);
    assert!(
        share(
            maps.ground
                .texels
                .iter()
                .zip(&maps.unworn.texels)
                .map(coast_stays)
        ) > 0.96,
        "{facts}"
    );
    maps
}

#[test]
fn the_land_drains_at_the_poles_and_on_the_date_line() {
    for (seed, site) in [(5, "90,0"), (7, "-90,0"), (2, "30,180"), (8, "-10,-180")] {
        assert_drains(seed, site);
    }
}

#[test]
fn the_land_drains_on_any_seed() {
    for (seed, site) in [
        (1, "42,106"),
        (3, "10,-85"),
        (6, "-40,15"),
        (10, "0,-90"),
        (11, "-35,-105"),
    ] {
        assert_drains(seed, site);
    }
}

#[test]
fn a_lake_is_level_above_the_sea_and_has_an_outlet() {
    let maps = assert_drains(4, "49,-14");
    let is_lake = |&it: &usize| maps.is_still(it) && maps.water.texels[it] > SEA_LEVEL;
    let mut levels = Vec::from_iter(maps.land().filter(is_lake).map(|it| maps.water.texels[it]));
    levels.sort_by(f32::total_cmp);
    let largest = levels
        .chunk_by(f32::eq)
        .max_by_key(|run| run.len())
        .unwrap();
    assert!(largest.len() > 1000, "{}", largest.len());

    // Where it drains the most land, its water goes on into a river that is just under its level.
    let in_lake = maps
        .land()
        .filter(|&it| maps.water.texels[it] == largest[0]);
    let rivers = &maps.rivers.texels;
    let sill = in_lake.max_by_key(|&it| rivers[it].to_bits()).unwrap();
    let is_outlet = |it: usize| {
        let under = (largest[0] - maps.water.texels[it]) * CELLS_PER_HEIGHT;
        rivers[it] > rivers[sill] && maps.is_wet(it) && under.abs() < 0.5
    };
    assert!(rivers[sill] * 513.0 * 513.0 > largest.len() as f32);
    assert!((0..9).any(|index| is_outlet(sill + index / 3 * 513 + index % 3 - 514)));
}

#[test]
fn a_desert_has_valleys_with_little_water_in_them() {
    let [wet, dry] = ["0.5", "-0.5"].map(|rain| Maps::export(&format!("--set rainfall={rain}")));
    let streams = |maps: &Maps| {
        let is_stream =
            |&it: &usize| (1500.0..6000.0).contains(&(maps.rivers.texels[it] * 513.0 * 513.0));
        share(maps.land().filter(is_stream).map(|it| maps.is_wet(it)))
    };
    assert!(streams(&wet) > 0.95 && streams(&dry) < 0.3);
    assert!(Drainage::of(&dry.ground, |it| dry.is_still(it)).drained() > 0.99);
}

#[test]
fn no_erosion_leaves_the_noise_and_any_other_amount_gives_the_same_land_each_time() {
    let maps = Maps::export("--set erosion=0");
    let gaps = maps.ground.texels.iter().zip(&maps.unworn.texels);
    assert!(gaps.map(|(a, b)| (a - b).abs()).all(|gap| gap < 1e-6));
    assert!(maps.land().all(|it| !maps.is_wet(it)));

    let [first, second] = [(); 2].map(|()| Maps::export("--set erosion=2"));
    assert!(first.ground == second.ground && first.rivers == second.rivers);
    assert_eq!(
        Drainage::of(&first.ground, |it| first.is_still(it)).pits(),
        0
    );
}

#[test]
fn a_larger_export_is_the_same_land_worn_further() {
    let usual = Maps::export("");
    let (fine, rivers) = (at_size("level", 1025), at_size("rivers", 1025));
    let doubled = |it: usize| (it % 513 * 2, it / 513 * 2);
    let gap = |it: usize| (fine.at(doubled(it).0, doubled(it).1) - usual.ground.texels[it]).abs();
    assert!(share(usual.land().map(|it| gap(it) * CELLS_PER_HEIGHT < 0.3)) > 0.99);

    let coarse = |it: usize| it / 1025 / 2 * 513 + it % 1025 / 2;
    assert!(Drainage::of(&fine, |it| usual.is_still(coarse(it))).drained() > 0.99);

    let water = at_size("water", 1025);
    let gap = |it: usize| (water.at(doubled(it).0, doubled(it).1) - usual.water.texels[it]).abs();
    let wet = usual.land().filter(|&it| usual.is_wet(it));
    assert!(share(wet.map(|it| gap(it) * CELLS_PER_HEIGHT < 0.1)) > 0.99);
    let by_still = |it: usize| {
        [0, 1, 513, 514]
            .iter()
            .any(|step| usual.still.get(coarse(it) + step) == Some(&true))
    };
    assert_never_climbs(&fine, &water, &Drainage::of(&fine, by_still));

    let has_river = |it: usize| {
        let (x, y) = doubled(it);
        let near = |step: usize| step.saturating_sub(3)..(step + 4).min(1025);
        near(y).any(|y| near(x).any(|x| rivers.at(x, y) > 0.7 * usual.rivers.texels[it]))
    };
    let in_river = |&it: &usize| usual.rivers.texels[it] > 0.01 && !usual.is_still(it);
    assert!(share(usual.land().filter(in_river).map(has_river)) > 0.95);

    // Unreal's size lies between the nodes.
    let nearest = |step: usize| (step as f32 * 512.0 / 504.0).round() as usize;
    let is_still = |it: usize| usual.is_still(nearest(it / 505) * 513 + nearest(it % 505));
    assert!(Drainage::of(&at_size("level", 505), is_still).drained() > 0.95);
}

#[test]
fn the_albedo_and_the_splat_map_are_the_same_at_a_larger_size() {
    let sandbox = Sandbox::new();
    // Either map is off by twice its limit if it is shifted by one texel.
    for (name, limit) in [("albedo", 0.02), ("splat", 0.06)] {
        let [usual, fine] = [513, 1025]
            .map(|side| texels::<Vec4>(&sandbox, &format!("planet {name} --size {side}")));
        let gap = |it: usize| (fine.at(it % 513 * 2, it / 513 * 2) - usual.texels[it]).abs();
        let gap = mean((0..usual.texels.len()).map(|it| gap(it).max_element()));
        assert!(gap < limit, "{name}: {gap}");
    }
}

#[test]
fn rivers_widen_downstream() {
    let maps = Maps::export("");
    // The wet texels in a square around the middle of a river, for each texel of its length.
    let width = |areas: Range<f32>| {
        let is_river = |&it: &usize| areas.contains(&(maps.rivers.texels[it] * 513.0 * 513.0));
        let is_inner = |&it: &usize| [it % 513, it / 513].iter().all(|at| (3..510).contains(at));
        let square =
            |it: usize| (0..49).map(move |index| it + index / 7 * 513 + index % 7 - 3 * 514);
        let is_inland = |&it: &usize| maps.is_wet(it) && !square(it).any(|it| maps.is_still(it));
        let middles = maps
            .land()
            .filter(is_river)
            .filter(is_inner)
            .filter(is_inland);
        mean(middles.map(|it| 7.0 * share(square(it).map(|it| maps.is_wet(it)))))
    };
    let [upper, middle, lower] = [700.0..1500.0, 2500.0..6000.0, 8000.0..f32::MAX].map(width);
    assert!(
        upper < middle && middle < lower && lower > 1.2 * upper,
        "{upper} {middle} {lower}"
    );
}

#[test]
fn the_splat_map_weighs_the_layers_that_the_albedo_shows() {
    let sandbox = Sandbox::new();
    let [albedo, splat] = ["albedo", "splat"]
        .map(|name| texels::<Vec4>(&sandbox, &format!("planet {name} --size 200x200")));
    assert!(
        splat
            .texels
            .iter()
            .all(|weights| (weights.element_sum() - 1.0).abs() < 0.01)
    );
    let color_of = |layer: usize| {
        let pure = albedo
            .texels
            .iter()
            .zip(&splat.texels)
            .filter(|(_, weights)| weights[layer] > 0.9);
        Vec3::from([0, 1, 2].map(|channel| mean(pure.clone().map(|(color, _)| color[channel]))))
    };
    let [soil, stone, snow] = [0, 1, 3].map(color_of);
    assert!(soil.y > 1.2 * soil.x && soil.y > 2.0 * soil.z, "{soil}");
    assert!(stone.max_element() < 1.6 * stone.min_element(), "{stone}");
    assert!(snow.min_element() > 0.55, "{snow}");
}

/// The manual's own scene, on hills of noise in a file of 16 bits.
#[test]
fn the_manuals_scene_wears_a_file_of_any_shape() {
    let manual = include_str!("../../../docs/erosion.md");
    let mut random = fastrand::Rng::with_seed(16);
    for [width, height] in [[200, 131], [97, 256]] {
        let sandbox = Sandbox::new();
        for block in manual.split("```").skip(1).step_by(2) {
            let name = block.lines().nth(1).and_then(|line| line.split(' ').nth(1));
            if let Some(name) = name.filter(|name| name.starts_with("hills/")) {
                sandbox.write(name, block.split_once('\n').unwrap().1);
            }
        }
        let manifest = sandbox.text("hills/scene.toml");
        sandbox.write(
            "hills/scene.toml",
            manifest.replace("[1024, 1024]", &format!("[{width}, {height}]")),
        );
        let hills = image::ImageBuffer::from_fn(width, height, |x, y| {
            let waves = (x as f32 * 0.06).sin() * (y as f32 * 0.05).cos();
            image::Luma([(32_000.0 + 6000.0 * waves + 900.0 * random.f32()) as u16])
        });
        hills.save(sandbox.path("hills/heights.png")).unwrap();

        let ground = heights(&sandbox, "hills ground");
        let nodes = texels::<Vec4>(&sandbox, "hills worn").texels;
        assert_eq!(
            [ground.width, ground.rows()],
            [width as usize, height as usize]
        );
        let drainage = Drainage::of(&ground, |it| {
            nodes[it].z > nodes[it].y && nodes[it].w as u32 & 16 != 0
        });
        assert!(drainage.drained() > 0.98, "{}", drainage.drained());
        let pairs = hills.pixels().zip(&ground.texels);
        assert!(correlation(&Vec::from_iter(pairs.map(|(a, &b)| vec2(a.0[0].into(), b)))) > 0.85);
    }
}
