//! Where snow lies and grass grows, read from pictures in which a row is a height.

use std::ops::Range;

use super::{GRASS, PILED_SNOW, is_near, share, small_scene};
use crate::support::*;

/// The ramps stand side by side, and have these slopes in degrees.
const SLOPES: [u32; 5] = [8, 20, 32, 44, 70];
const CLIFF: usize = 4;
const RAMP_COLUMNS: u32 = 60;

/// Rows count up from the bottom, and span the heights from -0.12 to 0.12.
const ROWS: u32 = 120;
const BANDS: &str = "--set snow_line=-0.06 --set freeze_height=0.06";
const BELOW: Range<u32> = 0..30;
const BETWEEN: Range<u32> = 30..90;
const ABOVE: Range<u32> = 90..ROWS;

/// The scene's own shaders, seen level and without perspective.
struct Elevation(Sandbox);

impl Elevation {
    fn of_mountains() -> Self {
        let sandbox = small_scene();
        let level =
            "gl_Position = vec4(position.x, -position.y / 0.12, 0.5 - 0.4 * position.z, 1);";
        let last_line = "emit_surface(position, normal);";
        sandbox.edit("s/terrain.vert", last_line, &format!("{last_line} {level}"));
        Self(sandbox)
    }

    fn of_ramps(material: u32) -> Self {
        let scene = Self::of_mountains();
        let slopes = SLOPES.map(|slope| slope.to_string()).join(", ");
        let ramps = format!(
            "vec2 ramps(vec3 position, float voxel) {{
                 float slope = radians(float[]({slopes})[int(2.5 * (position.x + 1.0))]);
                 return vec2(dot(position.yz, vec2(cos(slope), sin(slope))), {material});
             }}
             #define density_and_material ramps
             void main()"
        );
        scene.0.edit("s/field.comp", "void main()", &ramps);
        scene
    }

    fn render(&self, options: &str) -> Picture {
        let width = RAMP_COLUMNS * SLOPES.len() as u32;
        self.0.render(&format!(
            "s --view block --size {width}x{ROWS} --msaa 1 --transparent {BANDS} {options}"
        ))
    }

    /// Without fine relief, so that a ramp has one slope all over.
    fn cover(&self, patchiness: u32) -> Picture {
        self.render(&format!(
            "--set show=cover --set roughness=0 --set patchiness={patchiness}"
        ))
    }
}

/// A row of a ramp, clear of its sides.
fn across(picture: &Picture, ramp: usize, row: u32) -> impl Iterator<Item = [u8; 3]> {
    (10..RAMP_COLUMNS - 10).map(move |x| picture.at(ramp as u32 * RAMP_COLUMNS + x, ROWS - 1 - row))
}

fn mean_cover(picture: &Picture, ramp: usize, rows: Range<u32>) -> f32 {
    let pixels = rows.flat_map(|row| across(picture, ramp, row));
    let levels: Vec<f32> = pixels.map(|pixel| f32::from(pixel[0])).collect();
    levels.iter().sum::<f32>() / levels.len() as f32 / 255.0
}

/// The colours in a band of the whole picture.
fn band(picture: &Picture, rows: Range<u32>) -> impl Iterator<Item = [u8; 3]> {
    rows.flat_map(move |row| (0..picture.size()[0]).map(move |x| picture.at(x, ROWS - 1 - row)))
}

#[test]
fn below_the_snow_line_there_is_none_on_any_slope_or_material() {
    for material in 0..3 {
        let cover = Elevation::of_ramps(material).cover(2);
        assert!(band(&cover, BELOW).all(|pixel| pixel == [0; 3]));
        assert_eq!(mean_cover(&cover, 0, ABOVE), 1.0, "material {material}");
    }
}

#[test]
fn between_the_lines_lower_ground_must_be_flatter_to_hold_snow() {
    let cover = Elevation::of_ramps(0).cover(0);
    let edges = Vec::from_iter((0..CLIFF).map(|ramp| {
        let by_row = Vec::from_iter(BETWEEN.map(|row| mean_cover(&cover, ramp, row..row + 1)));
        assert!(by_row.is_sorted(), "ramp {ramp}: {by_row:?}");
        by_row.iter().position(|&cover| cover > 0.5).unwrap()
    }));
    assert!(edges.is_sorted_by(|a, b| a + 3 < *b), "{edges:?}");
}

#[test]
fn between_the_lines_noise_makes_the_edge_patchy() {
    let ramps = Elevation::of_ramps(0);
    // Along a row, both the height and the slope are the same.
    let patchy_rows = |cover: &Picture| {
        let has = |ramp, row, level| across(cover, ramp, row).any(|pixel| pixel[0] == level);
        let rows = (0..CLIFF).flat_map(|ramp| BETWEEN.map(move |row| (ramp, row)));
        rows.filter(|&(ramp, row)| has(ramp, row, 0) && has(ramp, row, 255))
            .count()
    };
    assert_eq!(patchy_rows(&ramps.cover(0)), 0);
    assert!(patchy_rows(&ramps.cover(1)) > 20);
}

#[test]
fn above_the_freeze_height_slope_alone_decides_and_cliffs_stay_bare() {
    let ramps = Elevation::of_ramps(0);
    let cover = ramps.cover(2);
    for ramp in 0..CLIFF {
        assert_eq!(mean_cover(&cover, ramp, ABOVE), 1.0, "ramp {ramp}");
    }
    assert_eq!(mean_cover(&cover, CLIFF, 0..ROWS), 0.0);

    let slippery = ramps.render("--set show=cover --set roughness=0 --set snow_slope=28");
    let by_ramp = [0, 1, 2, 3, 4].map(|ramp| mean_cover(&slippery, ramp, ABOVE));
    assert_eq!(by_ramp, [1.0, 1.0, 0.0, 0.0, 0.0]);
}

#[test]
fn the_mountains_keep_to_the_bands() {
    let mountains = Elevation::of_mountains();
    let (calm, patchy) = (mountains.cover(0), mountains.cover(2));
    assert!(band(&patchy, BELOW).all(|pixel| pixel == [0; 3]));
    assert!(band(&patchy, BETWEEN).ne(band(&calm, BETWEEN)));
    assert!(band(&patchy, ABOVE).eq(band(&calm, ABOVE)));

    let materials = mountains.render("--set show=material");
    assert!(!band(&materials, BELOW).any(|pixel| is_near(pixel, PILED_SNOW)));
    assert!(share(&materials, PILED_SNOW) > 0.01);
}

#[test]
fn grass_fades_and_keeps_to_flatter_ground_as_it_climbs() {
    let meadows = Elevation::of_ramps(2);
    let summer = "--set grass_line=0.1 --set snow_slope=0 --set roughness=0";
    let materials = meadows.render(&format!("{summer} --set show=material"));
    let tops = [0, 1, 2, 3, 4].map(|ramp| {
        let is_grassy = |&row: &u32| across(&materials, ramp, row).any(|p| is_near(p, GRASS));
        (0..ROWS).rfind(is_grassy)
    });
    assert!(tops[..=3].is_sorted_by(|a, b| a > b), "{tops:?}");
    assert_eq!(tops[CLIFF], None);

    // Raising the grass line makes the same pixels lower ground, as far as the grass can tell.
    let saturation = |grass_line: f32| {
        let options = format!("{summer} --set haze=0 --set grass_line={grass_line}");
        let picture = meadows.render(&options);
        let of_pixel = |pixel: [u8; 3]| {
            let [least, most] = [pixel.iter().min(), pixel.iter().max()].map(|l| *l.unwrap());
            1.0 - f32::from(least) / f32::from(most)
        };
        across(&picture, 0, 30).map(of_pixel).sum::<f32>()
    };
    let (low, high) = (saturation(5.0), saturation(0.05));
    assert!(high < 0.75 * low, "{high} against {low}");
}

#[test]
fn one_entry_adds_a_material_with_a_bare_and_a_snowy_look() {
    let ramps = Elevation::of_ramps(4);
    let entry =
        "Substance(Look(vec3(1, 0, 0), vec3(1, 0, 0), 0), Look(vec3(0, 0, 1), vec3(0, 0, 1), 0),
                  1, false, vec3(1))";
    ramps
        .0
        .edit("s/materials.glsl", "),\n};", &format!("),\n{entry}}};"));
    let picture = ramps.render("--set haze=0 --set sun_elevation=80");
    assert!(across(&picture, 1, 10).all(|[r, _, b]| r.saturating_sub(b) > 50));
    assert!(across(&picture, 1, 110).all(|[r, _, b]| b.saturating_sub(r) > 50));
}
