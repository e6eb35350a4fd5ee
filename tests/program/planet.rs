//! The planet: its maps, its levels and what stands on them.

mod drainage;
mod objects;
mod rivers;
mod views;
mod world;

use std::f32::consts::{PI, SQRT_2, TAU};

use glam::{Vec2, Vec3, Vec4, vec2, vec3};

use crate::support::*;

const SEA_LEVEL: f32 = 0.5;
/// Along a side of the level, which has one texel more.
const CELLS: usize = 512;

/// As `cells_per_height()` has it by default.
const CELLS_PER_HEIGHT: f32 = 310.0;

/// In the order of their numbers in `biomes.glsl`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Biome {
    DeepSea,
    ShallowSea,
    Beach,
    BareRock,
    Ice,
    Tundra,
    Taiga,
    Grassland,
    TemperateForest,
    Desert,
    Savanna,
    Rainforest,
    FreshWater,
}

impl Biome {
    /// Those of the globe. A level also has fresh water.
    const ALL: [Self; 12] = [
        Self::DeepSea,
        Self::ShallowSea,
        Self::Beach,
        Self::BareRock,
        Self::Ice,
        Self::Tundra,
        Self::Taiga,
        Self::Grassland,
        Self::TemperateForest,
        Self::Desert,
        Self::Savanna,
        Self::Rainforest,
    ];
}

/// What `survey()` gives, as the image `terrain` holds it.
#[derive(Clone, Copy)]
struct Place {
    height: f32,
    humidity: f32,
    temperature: f32,
    biome: Biome,
}

impl From<Vec4> for Place {
    fn from(texel: Vec4) -> Self {
        Self {
            height: texel.x,
            humidity: texel.y,
            temperature: texel.z,
            biome: *(Biome::ALL.get(texel.w as usize)).unwrap_or(&Biome::FreshWater),
        }
    }
}

/// An exported image.
#[derive(PartialEq)]
struct Grid<T> {
    width: usize,
    texels: Vec<T>,
}

impl<T: Copy> Grid<T> {
    fn at(&self, x: usize, y: usize) -> T {
        self.texels[y * self.width + x]
    }

    fn rows(&self) -> usize {
        self.texels.len() / self.width
    }

    /// The texel of an equirectangular map that lies in a direction.
    fn toward(&self, direction: Vec3) -> T {
        let x = (direction.x.atan2(direction.z) / TAU + 0.5) * self.width as f32;
        let y = direction.angle_between(Vec3::Y) / PI * self.rows() as f32;
        self.at(x as usize % self.width, (y as usize).min(self.rows() - 1))
    }
}

/// Exports through a 16-bit PNG. `what` is a scene, an image and options.
fn heights(sandbox: &Sandbox, what: &str) -> Grid<f32> {
    sandbox.validate(&format!("export {what} -o heights.png"));
    let image = image::open(sandbox.path("heights.png")).unwrap();
    assert_eq!(image.color(), image::ColorType::L16);
    Grid {
        width: image.width() as usize,
        texels: image.to_luma32f().into_raw(),
    }
}

/// Exports through an EXR.
fn texels<T: From<Vec4>>(sandbox: &Sandbox, what: &str) -> Grid<T> {
    sandbox.validate(&format!("export {what} -o texels.exr"));
    let image = image::open(sandbox.path("texels.exr")).unwrap();
    let image = image.into_rgba32f();
    Grid {
        width: image.width() as usize,
        texels: image.pixels().map(|p| Vec4::from(p.0).into()).collect(),
    }
}

/// A copy of the scene, as `p`, with a globe that is quick to bake.
fn small_planet() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.run("new p --from planet").succeeded();
    sandbox.edit("p/scene.toml", "[768, 768]", "[128, 128]");
    sandbox
}

/// From latitude and longitude in degrees.
fn direction([latitude, longitude]: [f32; 2]) -> Vec3 {
    let [up, around] = [latitude, longitude].map(|angle| Vec2::from_angle(angle.to_radians()));
    vec3(up.x * around.y, up.y, up.x * around.x)
}

/// The direction of a level's texel, worked out with a compass and no quaternion.
fn on_level([latitude, longitude]: [f32; 2], span: f32, [x, y]: [usize; 2]) -> Vec3 {
    let east = direction([0.0, longitude + 90.0]);
    let north = direction([latitude + 90.0, longitude]);
    let degrees = (vec2(x as f32, y as f32) / CELLS as f32 - 0.5) * span;
    let local = direction([-degrees.y, degrees.x]);
    local.x * east + local.y * north + local.z * direction([latitude, longitude])
}

fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let add = |(sum, count), value| (sum + f64::from(value), count + 1.0);
    let (sum, count) = values.into_iter().fold((0.0, 0.0), add);
    assert!(count > 0.0, "there is nothing to average");
    (sum / count) as f32
}

/// The part of `facts` that is true.
fn share(facts: impl IntoIterator<Item = bool>) -> f32 {
    mean(facts.into_iter().map(f32::from))
}

fn correlation(pairs: &[Vec2]) -> f32 {
    let centre = Vec2::from([0, 1].map(|axis| mean(pairs.iter().map(|pair| pair[axis]))));
    let moment = |a: usize, b: usize| {
        let offsets = pairs.iter().map(|pair| *pair - centre);
        mean(offsets.map(|offset| offset[a] * offset[b]))
    };
    moment(0, 1) / (moment(0, 0) * moment(1, 1)).sqrt()
}
