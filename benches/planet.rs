//! Times the planet's height map against the `noise` crate: `cargo bench --bench planet`.
//!
//! Both sum the same octaves over the same texels. Ours runs on the default Vulkan device, and its
//! time includes reading the map back. `SphereMapBuilder` uses one thread, so it is also timed
//! with a band of the map on each core.

use std::hint::black_box;
use std::time::Instant;

use anyhow::Result;
use noise::utils::{NoiseMapBuilder, SphereMapBuilder};
use noise::{Add, Fbm, MultiFractal, Multiply, NoiseFn, Perlin, RidgedMulti, Seedable, Simplex};
use rayon::prelude::*;
use vkmarble::render::{BuildRequest, Builder, GpuChoices};
use vkmarble::scene::{Choices, Literal, Loader, Moment, Source};

const ROUNDS: u32 = 5;

/// What `height_at()` in world.glsl sums at the map's size.
const CONTINENT_OCTAVES: usize = 8;
const CHAIN_OCTAVES: usize = 2;
const PEAK_OCTAVES: usize = 5;
const SIZE: [usize; 2] = [2048, 1024];

/// Builds the map in `bands` of latitude, side by side.
fn peer<Basis: NoiseFn<f64, 3> + Seedable + Default>(seed: u32, bands: usize) -> Result<()> {
    (0..bands).into_par_iter().for_each(|band| {
        let ridged = |octaves| RidgedMulti::<Basis>::new(seed + 1).set_octaves(octaves);
        let height = Add::new(
            Fbm::<Basis>::new(seed).set_octaves(CONTINENT_OCTAVES),
            Multiply::new(
                ridged(CHAIN_OCTAVES),
                ridged(PEAK_OCTAVES).set_frequency(7.5),
            ),
        );
        let latitude = |edge: usize| 180.0 * edge as f64 / bands as f64 - 90.0;
        let builder = SphereMapBuilder::new(height)
            .set_size(SIZE[0], SIZE[1] / bands)
            .set_bounds(latitude(band), latitude(band + 1), -180.0, 180.0);
        black_box(builder.build());
    });
    Ok(())
}

fn main() -> Result<()> {
    let scene = Loader::new().load(&Source::find("planet".as_ref())?, &|_| {})?;
    let scene = scene.into();
    let gpu = GpuChoices::default().open()?;
    let mut builder = Builder::new(&gpu, Default::default())?;
    // A new seed each round, or the map would come from the cache.
    let mut ours = |seed: u32| {
        let mut choices = Choices::default();
        choices
            .values
            .insert("seed".into(), Literal(seed.to_string()));
        let order = BuildRequest::new(&scene, &choices, Moment::at(0.0));
        let map = builder.read_image(&order, "height", 0..1)?;
        assert_eq!(map.desc.texel_count(), SIZE[0] * SIZE[1]);
        Ok(())
    };

    let cores = rayon::current_num_threads();
    type Bake<'a> = &'a mut dyn FnMut(u32) -> Result<()>;
    let mut contenders: [(&str, Bake); 5] = [
        ("vkmarble", &mut ours),
        ("noise, Perlin", &mut |seed| peer::<Perlin>(seed, 1)),
        ("noise, Simplex", &mut |seed| peer::<Simplex>(seed, 1)),
        ("noise, Perlin, all cores", &mut |seed| {
            peer::<Perlin>(seed, cores)
        }),
        ("noise, Simplex, all cores", &mut |seed| {
            peer::<Simplex>(seed, cores)
        }),
    ];
    // They take turns, so that a busy spell cannot hit one alone.
    let mut best = [f64::INFINITY; 5];
    for seed in 0..ROUNDS {
        for ((_, bake), best) in contenders.iter_mut().zip(&mut best) {
            let start = Instant::now();
            bake(seed)?;
            *best = best.min(start.elapsed().as_secs_f64());
        }
    }

    let octaves = CONTINENT_OCTAVES + CHAIN_OCTAVES + PEAK_OCTAVES;
    println!(
        "{} x {} heights, {octaves} octaves, best of {ROUNDS}, {cores} cores, {}",
        SIZE[0], SIZE[1], gpu.device.adapter.name
    );
    println!("{:<26}{:>8}{:>12}", "", "ms", "times ours");
    for ((name, _), seconds) in contenders.iter().zip(best) {
        println!(
            "{name:<26}{:>8.0}{:>12.1}",
            seconds * 1e3,
            seconds / best[0]
        );
    }
    Ok(())
}
