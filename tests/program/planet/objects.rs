//! The rules of placement, checked on the exported objects.

use std::collections::{HashMap, HashSet};
use std::sync::LazyLock;

use serde::Deserialize;

use super::*;

const TREE_SLOPE: f32 = 38.0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Kind {
    Conifer,
    Broadleaf,
    Palm,
    Acacia,
    Cactus,
    Bush,
    Rock,
}

impl Kind {
    fn is_tree(self) -> bool {
        !matches!(self, Self::Cactus | Self::Bush | Self::Rock)
    }
}

#[derive(Debug, PartialEq, Deserialize)]
struct Object {
    i: usize,
    j: usize,
    k: usize,
    x: f32,
    y: f32,
    z: f32,
    mesh: Kind,
}

impl Object {
    fn offset(&self) -> Vec2 {
        vec2(self.x - self.i as f32, self.z - self.j as f32)
    }
}

fn objects(options: &str) -> Vec<Object> {
    let sandbox = Sandbox::new();
    sandbox.validate(&format!("export planet objects -o objects.csv {options}"));
    let reader = csv::Reader::from_path(sandbox.path("objects.csv")).unwrap();
    reader.into_deserialize().map(Result::unwrap).collect()
}

struct Level {
    heights: Grid<f32>,
    terrain: Grid<Place>,
    objects: Vec<Object>,
}

/// The default coast, and the same coast in a hot climate.
static LEVELS: LazyLock<[Level; 2]> =
    LazyLock::new(|| ["", "--set warmth=14 --set rainfall=-0.05"].map(Level::export));

impl Level {
    fn export(options: &str) -> Self {
        Self {
            heights: heights(&Sandbox::new(), &format!("planet level {options}")),
            terrain: texels(&Sandbox::new(), &format!("planet terrain {options}")),
            objects: objects(options),
        }
    }

    /// The heights of the object's cell: north-west, north-east, south-west and south-east.
    fn corners(&self, object: &Object) -> [f32; 4] {
        [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(x, y)| self.heights.at(object.i + x, object.j + y))
    }

    /// In degrees.
    fn slope(&self, object: &Object) -> f32 {
        let [nw, ne, sw, se] = self.corners(object);
        let rise = vec2(ne + se - nw - sw, sw + se - nw - ne) / 2.0 * CELLS_PER_HEIGHT;
        rise.length().atan().to_degrees()
    }

    fn place(&self, object: &Object) -> Place {
        self.terrain.at(object.i, object.j)
    }

    /// Objects of the kinds that pass `is_counted`, for each cell that passes `is_within`.
    fn density(&self, is_counted: fn(Kind) -> bool, is_within: impl Fn(&Place) -> bool) -> f32 {
        let cells = self.terrain.texels.iter().filter(|place| is_within(place));
        let counted = self.objects.iter().filter(|object| is_counted(object.mesh));
        let inside = counted.filter(|object| is_within(&self.place(object)));
        inside.count() as f32 / cells.count() as f32
    }
}

fn all_objects() -> impl Iterator<Item = (&'static Level, &'static Object)> {
    let of = |level: &'static Level| level.objects.iter().map(move |object| (level, object));
    LEVELS.iter().flat_map(of)
}

#[test]
fn each_object_stands_on_dry_ground_inside_its_cell() {
    for (level, object) in all_objects() {
        let Vec2 { x, y } = object.offset();
        assert!([x, y].iter().all(|part| (0.0..1.0).contains(part)));
        assert!(object.i < CELLS && object.j < CELLS);

        let [nw, ne, sw, se] = level.corners(object);
        let ground = (nw + (ne - nw) * x) * (1.0 - y) + (sw + (se - sw) * x) * y;
        assert!((object.y - ground).abs() < 3e-5, "{object:?} on {ground}");
        assert!(object.y > SEA_LEVEL, "{object:?}");
        assert_ne!(level.place(object).biome, Biome::FreshWater);
    }
    let flooded = objects("--set sea_level=0.56");
    assert!(flooded.len() > 100 && flooded.iter().all(|object| object.y > 0.56));
}

#[test]
fn plants_gather_on_the_banks_of_open_country() {
    let level = &LEVELS[1];
    let is_on_bank = |x: usize, y: usize| {
        let near = |step: usize| [step.saturating_sub(3), step, CELLS.min(step + 3)];
        let is_wet = |x, y| level.terrain.at(x, y).biome == Biome::FreshWater;
        near(x)
            .iter()
            .any(|&x| near(y).iter().any(|&y| is_wet(x, y)))
    };
    let [banks, elsewhere] = [true, false].map(|is_bank| {
        let counts =
            |x, y| level.terrain.at(x, y).biome == Biome::Savanna && is_on_bank(x, y) == is_bank;
        let plants = level.objects.iter().filter(|it| it.mesh != Kind::Rock);
        let cells = (0..CELLS * CELLS).filter(|cell| counts(cell % CELLS, cell / CELLS));
        plants.filter(|it| counts(it.i, it.j)).count() as f32 / cells.count() as f32
    });
    assert!(banks > 2.0 * elsewhere, "{banks} and {elsewhere}");
}

#[test]
fn objects_stand_on_the_ground_of_a_larger_export() {
    let fine = heights(&Sandbox::new(), "planet level --size 1009x1009");
    let gaps = LEVELS[0].objects.iter().map(|object| {
        let place = vec2(object.x, object.z) * 1008.0 / 512.0;
        let at = |x, y| fine.at(place.x as usize + x, place.y as usize + y);
        let row = |y| at(0, y) + (at(1, y) - at(0, y)) * place.x.fract();
        (row(0) + (row(1) - row(0)) * place.y.fract() - object.y).abs() * CELLS_PER_HEIGHT
    });
    assert!(share(gaps.map(|gap| gap < 0.4)) > 0.97);
}

#[test]
fn offsets_fill_the_cell_evenly() {
    let offsets: Vec<Vec2> = all_objects().map(|(_, object)| object.offset()).collect();
    assert!(correlation(&offsets).abs() < 0.1);
    for axis in [0, 1] {
        for quarter in 0..4 {
            let part = share(offsets.iter().map(|o| (o[axis] * 4.0) as u32 == quarter));
            assert!((0.2..0.3).contains(&part), "{part}");
        }
    }
}

#[test]
fn no_tree_stands_on_a_steep_slope() {
    let level = &LEVELS[0];
    let steepest_tree = |objects: &[Object]| {
        let trees = objects.iter().filter(|object| object.mesh.is_tree());
        trees.map(|tree| level.slope(tree)).fold(0.0, f32::max)
    };
    // Rounding the heights to 16 bits moves a slope by a fraction of a degree.
    assert!((steepest_tree(&level.objects) - TREE_SLOPE).abs() < 0.5);
    assert!((steepest_tree(&objects("--set tree_slope=15")) - 15.0).abs() < 0.5);
    assert!(level.objects.iter().any(|o| level.slope(o) > 45.0));
}

#[test]
fn a_cell_has_one_object_and_perhaps_a_rock_beneath_its_tree() {
    for Level { objects, .. } in &*LEVELS {
        let by_texel: HashMap<_, _> = objects.iter().map(|o| ([o.i, o.j, o.k], o.mesh)).collect();
        assert_eq!(by_texel.len(), objects.len());

        let beneath: Vec<&Object> = objects.iter().filter(|object| object.k > 0).collect();
        for rock in &beneath {
            assert_eq!((rock.k, rock.mesh), (1, Kind::Rock));
            assert!(by_texel[&[rock.i, rock.j, 0]].is_tree());
        }
        let trees = objects.iter().filter(|o| o.mesh.is_tree()).count();
        assert!((trees / 30..trees / 4).contains(&beneath.len()));
    }
}

#[test]
fn the_biome_chooses_the_kind() {
    use Biome::*;
    let mut homes: HashMap<Kind, HashSet<Biome>> = HashMap::new();
    for (level, object) in all_objects() {
        let biome = level.place(object).biome;
        homes.entry(object.mesh).or_default().insert(biome);
    }
    assert_eq!(homes.len(), 7, "{homes:?}");
    assert_eq!(homes[&Kind::Cactus], [Desert].into());
    assert!(homes[&Kind::Palm].is_subset(&[Beach, Rainforest].into()));
    assert!(homes[&Kind::Conifer].is_disjoint(&[Desert, Savanna, Rainforest].into()));
    assert!(homes[&Kind::Broadleaf].is_disjoint(&[Desert, Taiga, Tundra].into()));
    assert!(homes[&Kind::Broadleaf].is_superset(&[Grassland, TemperateForest].into()));
    for (kind, biomes) in homes {
        assert!(kind == Kind::Rock || !biomes.contains(&Ice), "{kind:?}");
    }
}

#[test]
fn woods_are_denser_than_meadows_and_thin_out_toward_their_edges() {
    let trees = |biome, from: f32, to: f32| {
        LEVELS[0].density(Kind::is_tree, |place| {
            place.biome == biome && (from..to).contains(&place.humidity)
        })
    };
    // From the heart of the wood to open grass.
    let densities = [
        trees(Biome::TemperateForest, 0.56, 1.0),
        trees(Biome::TemperateForest, 0.0, 0.52),
        trees(Biome::Grassland, 0.45, 1.0),
        trees(Biome::Grassland, 0.0, 0.42),
    ];
    let thins = densities.is_sorted_by(|&denser, &thinner| denser > 1.2 * thinner);
    assert!(thins && densities[3] > 0.0, "{densities:?}");
}

#[test]
fn the_same_biome_has_fewer_trees_in_the_cold() {
    let options = "--set warmth=-9 --set rainfall=0.5 --set mountains=0 --set tree_slope=90";
    let level = Level::export(options);
    // Both bands of taiga are wet, and above the beach.
    let [colder, warmer] = [1.0..2.5, 3.5..5.0].map(|band| {
        level.density(Kind::is_tree, |place| {
            place.height > 0.504 && band.contains(&place.temperature)
        })
    });
    assert!(warmer > 1.05 * colder, "{colder} and {warmer}");
}

#[test]
fn the_same_seed_places_the_same_objects_and_density_only_adds_to_them() {
    let usual = &LEVELS[0].objects;
    assert!(*usual == objects(""));
    let half = objects("--set density=0.5");
    assert!(half.iter().all(|object| usual.contains(object)));
    assert!((0.4..0.6).contains(&(half.len() as f32 / usual.len() as f32)));
    assert!(objects("--set density=0").is_empty());
}
