//! The fields, and the images that must agree about them.

use std::collections::HashSet;

use super::*;

/// Ten seeds, one above the other. Rows are even in sin(latitude), so texels have equal areas.
const SURVEYS: &str = r#"
#include <vkmarble/hash.glsl>
#include "parameters.glsl"
#define seed (seed + gl_GlobalInvocationID.y / 128)
#include "bake.glsl"
layout(binding = 1, rgba32f) uniform writeonly image2D surveys;
void main() {
    vec2 uv = texel_centre(ivec2(384, 128));
    Place place = survey(direction_at(asin(1.0 - 2.0 * fract(uv.y)), uv.x * 2.0 * PI), 7);
    imageStore(surveys, texel(), vec4(place.height, place.humidity, place.temperature, place.biome.kind));
}"#;

/// For each of ten seeds, its places with their latitudes.
fn ten_planets() -> Vec<Vec<(f32, Place)>> {
    let sandbox = small_planet();
    let entry = "[image.surveys]\nsize = [384, 1280]\ncompute = \"surveys.comp\"\n";
    sandbox.write("p/scene.toml", sandbox.text("p/scene.toml") + entry);
    sandbox.write("p/surveys.comp", SURVEYS);
    let with_latitude = |(index, &place): (usize, &Place)| {
        let sine = 1.0 - ((index / 384) as f32 + 0.5) / 64.0;
        (sine.asin().to_degrees(), place)
    };
    let all = texels::<Place>(&sandbox, "p surveys").texels;
    all.chunks(384 * 128)
        .map(|planet| planet.iter().enumerate().map(with_latitude).collect())
        .collect()
}

#[test]
fn every_seed_is_a_planet_with_belts_of_climate() {
    use Biome::*;
    for (index, planet) in ten_planets().iter().enumerate() {
        let all = || planet.iter().map(|(_, place)| place);
        let land = |from: f32, to: f32| {
            let within = planet
                .iter()
                .filter(move |(latitude, _)| (from..to).contains(&latitude.abs()));
            let places = within.map(|(_, place)| place);
            places.filter(|place| place.height > SEA_LEVEL)
        };
        let part = |biome, from, to| share(land(from, to).map(|place| place.biome == biome));

        let dry = share(all().map(|place| place.height > SEA_LEVEL));
        assert!((0.2..0.5).contains(&dry), "{index}: {dry} is land");
        assert!(all().all(|place| (0.0..=1.0).contains(&place.height)));
        assert!(all().any(|place| place.height > 0.72), "{index}");
        let biomes: HashSet<Biome> = all().map(|place| place.biome).collect();
        assert_eq!(biomes.len(), Biome::ALL.len(), "{index}: {biomes:?}");

        for pole in [1.0, -1.0] {
            let cap = planet.iter().filter(|(latitude, _)| latitude * pole > 80.0);
            let frozen = share(cap.map(|(_, place)| place.biome == Ice));
            assert!(frozen > 0.8, "{index}: {frozen}");
        }
        assert!(part(Ice, 0.0, 30.0) < 0.02, "{index}");
        assert!(part(Desert, 20.0, 35.0) > part(Desert, 0.0, 10.0));
        assert!(part(Rainforest, 0.0, 10.0) > part(Rainforest, 20.0, 35.0));
        assert!(part(Taiga, 45.0, 60.0) > part(Taiga, 0.0, 30.0));

        let warmth = |from, to, is_high| {
            let places = land(from, to).filter(|place| (place.height > 0.62) == is_high);
            mean(places.map(|place| place.temperature))
        };
        assert!(warmth(0.0, 30.0, false) > warmth(45.0, 90.0, false) + 15.0);
        assert!(warmth(0.0, 30.0, false) > warmth(0.0, 30.0, true) + 10.0);
    }
}

#[test]
fn the_seed_decides_the_world_and_a_larger_radius_has_more_coast() {
    let sandbox = Sandbox::new();
    let map = |set| heights(&sandbox, &format!("planet height --size 256x128 {set}"));
    let first = map("--set seed=7");
    assert!(first == map("--set seed=7 --set site=-30,100"));

    let other = map("--set seed=8").texels;
    let pairs = first.texels.iter().zip(other).map(|(&a, b)| vec2(a, b));
    assert!(correlation(&pairs.collect::<Vec<_>>()).abs() < 0.4);

    let coast = |map: &Grid<f32>| {
        let pairs = map.texels.windows(2);
        share(pairs.map(|pair| (pair[0] > SEA_LEVEL) != (pair[1] > SEA_LEVEL)))
    };
    assert!(coast(&map("--set seed=7 --set radius=2.5")) > 1.4 * coast(&first));
}

#[test]
fn no_peak_or_trench_is_cut_flat() {
    let options = "--size 256x128 --set mountains=3 --set radius=3";
    let mut heights = heights(&Sandbox::new(), &format!("planet height {options}")).texels;
    heights.sort_by(f32::total_cmp);
    let (low, high) = (heights[0], heights[heights.len() - 1]);
    assert!(0.0 < low && 0.95 < high && high < 1.0, "{low} {high}");
    assert!(low < heights[5] && heights[heights.len() - 6] < high);
}

#[test]
fn the_world_map_has_no_seam_and_no_pinch() {
    let map = heights(&Sandbox::new(), "planet height --size 1024x512");
    let between_columns = |a, b| mean((0..map.rows()).map(|y| (map.at(a, y) - map.at(b, y)).abs()));
    assert!(between_columns(1023, 0) < 1.5 * between_columns(0, 1));

    // A row around a pole is a tiny circle, so its heights are nearly one.
    for y in [0, 511] {
        assert!((0..1024).all(|x| (map.at(x, y) - map.at(0, y)).abs() < 0.03));
    }
}

#[test]
fn a_level_is_its_patch_of_the_world_map_with_more_detail() {
    let sandbox = Sandbox::new();
    let map = heights(&sandbox, "planet height");
    assert_eq!([map.width, map.rows()], [2048, 1024]);
    let patches = [
        ([0.0, 20.0], 10.0),
        ([90.0, 0.0], 10.0),
        ([-90.0, 70.0], 10.0),
        ([35.0, 180.0], 10.0),
        ([-60.0, -178.0], 25.0),
    ];
    for (site @ [latitude, longitude], span) in patches {
        let set =
            format!("--set site={latitude},{longitude} --set level_span={span} --set erosion=0");
        let level = heights(&sandbox, &format!("planet level {set}"));
        assert_eq!([level.width, level.rows()], [CELLS + 1; 2]);

        let spots = (0..=CELLS).flat_map(|y| (0..=CELLS).step_by(8).map(move |x| [x, y]));
        let pairs: Vec<Vec2> = spots
            .map(|[x, y]| vec2(level.at(x, y), map.toward(on_level(site, span, [x, y]))))
            .collect();
        let (alike, apart) = (
            correlation(&pairs),
            mean(pairs.iter().map(|pair| (pair.x - pair.y).abs())),
        );
        assert!(alike > 0.97 && apart < 0.005, "{site:?}: {alike}, {apart}");
        assert!((level.at(256, 256) - map.toward(direction(site))).abs() < 0.015);

        // A map's texel is about 9 cells wide, and a bump of 4 cells would be lost in it.
        let bumps = level
            .texels
            .chunks(CELLS + 1)
            .flat_map(|row| row.windows(5));
        let roughness = mean(bumps.map(|five| (five[0] + five[4] - 2.0 * five[2]).abs()));
        assert!(roughness > 2e-4, "{site:?}: {roughness}");
    }
}

#[test]
fn every_face_of_the_globe_agrees_with_the_world_map() {
    let sandbox = small_planet();
    let map = heights(&sandbox, "p height --size 512x256");
    sandbox.validate("export p globe -o globe.raw");
    let bytes = sandbox.read("globe.raw");
    // Each face's axis, its right and its down, from the Vulkan specification.
    let [x, y, z] = Vec3::AXES;
    let faces = [
        [x, -z, -y],
        [-x, z, -y],
        [y, x, z],
        [-y, x, -z],
        [z, x, -y],
        [-z, -x, -y],
    ];
    assert_eq!(bytes.len(), 6 * 128 * 128 * 8);
    for (face, [axis, right, down]) in bytes.chunks(128 * 128 * 8).zip(faces) {
        let pair = |(index, texel): (usize, &[u8])| {
            let [s, t] = [index % 128, index / 128].map(|step| (step as f32 + 0.5) / 64.0 - 1.0);
            let height = f32::from(u16::from_le_bytes([texel[0], texel[1]])) / 65535.0;
            vec2(height, map.toward(axis + s * right + t * down))
        };
        let pairs: Vec<Vec2> = face.chunks(8).enumerate().map(pair).collect();
        assert!(correlation(&pairs) > 0.98, "{axis}");
    }
}

#[test]
fn the_colour_maps_show_the_sea_where_the_heights_are_low() {
    let sandbox = Sandbox::new();
    let map = heights(&sandbox, "planet height --size 512x256");
    let is_blue = |color: Vec4| color.z > 2.0 * color.x;
    let color = texels::<Vec4>(&sandbox, "planet color --size 512x256");
    let mercator = texels::<Vec4>(&sandbox, "planet mercator --size 512x512");

    // These rows lie between the ice caps.
    let agreements = (160..352).flat_map(|y| (0..512).map(move |x| (x, y)));
    let agreements = agreements.map(|(x, y)| {
        let [east, north] = [x, 511 - y].map(|step| (step as f32 - 255.5) / 256.0 * PI);
        let latitude = 2.0 * north.exp().atan() - PI / 2.0;
        let there = direction([latitude, east].map(f32::to_degrees));
        let is_sea = map.toward(there) < SEA_LEVEL;
        is_blue(mercator.at(x, y)) == is_sea && is_blue(color.toward(there)) == is_sea
    });
    let agreement = share(agreements);
    assert!(agreement > 0.96, "{agreement}");
}

#[test]
fn the_default_site_is_a_coast_with_several_biomes() {
    let terrain = texels::<Place>(&Sandbox::new(), "planet terrain").texels;
    let sea = share(terrain.iter().map(|place| place.height < SEA_LEVEL));
    assert!((0.1..0.6).contains(&sea), "{sea}");
    let is_common = |biome: &&Biome| share(terrain.iter().map(|p| p.biome == **biome)) > 0.05;
    assert!(Biome::ALL[2..].iter().filter(is_common).count() >= 2);
}
