use image::RgbaImage;
use image::imageops::rotate90;

use super::*;

const MAPS: [&str; 4] = ["base_color", "normal", "orm", "height"];

fn open(sandbox: &Sandbox, name: &str) -> RgbaImage {
    Picture::open(sandbox.path(format!("maps/{name}.png"))).0
}

/// For each row, how much it differs from the one above. The first has the last above it.
fn steps(map: &RgbaImage) -> Vec<u32> {
    let rows = Vec::from_iter(map.chunks(4 * map.width() as usize));
    let step = |index: usize| {
        let pairs = rows[index]
            .iter()
            .zip(rows[(index + rows.len() - 1) % rows.len()]);
        pairs.map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
    };
    (0..rows.len()).map(step).collect()
}

#[test]
fn the_edge_of_each_built_in_material_is_like_any_other_row() {
    let sandbox = Sandbox::new();
    for material in ["carrara", "granite", "oak", "agate", "rusty_iron"] {
        sandbox.validate(&format!("export {material} --maps maps --tile --size 256"));
        for name in MAPS {
            let map = open(&sandbox, name);
            for steps in [steps(&map), steps(&rotate90(&map))] {
                // Some row must be the roughest, and it may be this one.
                let most = steps[1..].iter().max().unwrap();
                assert!(
                    steps[0] <= most + most / 8,
                    "{material} {name}: {} over {most}",
                    steps[0]
                );
            }
        }
    }
}

#[test]
fn a_pattern_that_repeats_already_comes_out_as_it_is() {
    let sandbox = with_material(
        "it.roughness = 0.5 + 0.25 * (sin(radians(180.0) * point.position.x) + cos(radians(720.0) * point.position.z));",
    );
    sandbox.validate("export m.frag --maps maps --tile --size 256x128");
    for (x, y, texel) in open(&sandbox, "orm").enumerate_pixels() {
        let [x, z] = [x, y].map(|index| (index as f32 + 0.5) / 128.0 - 1.0);
        let wanted = 0.5 + 0.25 * ((180.0 * x).to_radians().sin() + (720.0 * z).to_radians().cos());
        assert!(
            (f32::from(texel[1]) - 255.0 * wanted).abs() <= 2.0,
            "at {x}, {z}"
        );
    }
}

#[test]
fn spots_are_neither_cut_nor_ghosted_and_every_map_has_the_same_ones() {
    // Round spots with soft rims, in cells that do not fit the tile.
    let spots =
        "vec2 cell = floor(point.position.xz * 7.3), inside = fract(point.position.xz * 7.3);
        vec2 centre = 0.25 + 0.5 * fract(sin(cell * mat2(12, 78, 39, 11)) * 437.0);
        float spot = smoothstep(0.2, 0.1, distance(inside, centre));
        it.roughness = spot; it.height = 0.01 * spot; it.emission = vec3(spot * step(0.5, spot));";
    let sandbox = with_material(spots);
    sandbox.validate("export m.frag --maps maps --tile --size 512");
    let [orm, height, emission] = ["orm", "height", "emission"].map(|name| open(&sandbox, name));
    let level = |x: u32, y: u32| orm[(x % 512, y % 512)][1];
    for (x, y, texel) in height.enumerate_pixels() {
        let here = level(x, y);
        assert!(texel[0].abs_diff(here) <= 2, "at {x}, {y}");
        assert!(here > 0 || emission[(x, y)][0] == 0, "at {x}, {y}");
        // A rim is 3.5 texels wide, and a spot that the cut crossed would be steeper.
        assert!(
            here.abs_diff(level(x + 1, y))
                .max(here.abs_diff(level(x, y + 1)))
                < 115
        );
        // A ghost would be a faint spot, with no full one near it.
        let mut near = (0..81).map(|it| level(x + 508 + it % 9, y + 508 + it / 9));
        assert!(here < 4 || near.any(|level| level > 240), "at {x}, {y}");
    }
}
