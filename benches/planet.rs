//! Times the planet: `cargo bench --bench planet -- [map | erosion | glb]`.
//!
//! The erosion's peer needs `pip install fastscapelib`. The height map's is the `noise` crate.
//! Both sum the same octaves over the same texels. Ours runs on the default Vulkan device, and its
//! time includes reading the map back. `SphereMapBuilder` uses one thread, so it is also timed
//! with a band of the map on each core.

mod filter;

use std::fs;
use std::hint::black_box;
use std::process::Command;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, ensure};
use noise::utils::{NoiseMapBuilder, SphereMapBuilder};
use noise::{Add, Fbm, MultiFractal, Multiply, NoiseFn, Perlin, RidgedMulti, Seedable, Simplex};
use rayon::prelude::*;
use vkmarble::render::{BuildRequest, Builder, GpuChoices};
use vkmarble::scene::{Choices, Literal, Loader, Moment, Scene, Source};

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
    println!("{}", gpu.device.adapter.name);
    if filter::wants("map") {
        height_map(&scene, &mut builder)?;
    }
    if filter::wants("erosion") {
        erosion(&scene, &mut builder)?;
    }
    if filter::wants("glb") {
        glb()?;
    }
    Ok(())
}

fn setting(name: &str, value: impl ToString) -> Choices {
    let mut choices = Choices::default();
    (choices.values).insert(name.into(), Literal(value.to_string()));
    choices
}

/// The shortest of some runs, in seconds. Each is told its number.
fn best_of(runs: u32, mut run: impl FnMut(u32) -> Result<()>) -> Result<f64> {
    (0..runs).try_fold(f64::INFINITY, |best, index| {
        let start = Instant::now();
        run(index)?;
        Ok(best.min(start.elapsed().as_secs_f64()))
    })
}

/// The default level. A change of `erosion` bakes it again, but not the noise under it.
fn erosion(scene: &Arc<Scene>, builder: &mut Builder) -> Result<()> {
    const CELLS_PER_HEIGHT: f32 = 310.0;
    let mut read = |scene: &Arc<Scene>, name: &str, run: u32| -> Result<Vec<f32>> {
        let choices = setting("erosion", 1.0 + 1e-4 * run as f32);
        let order = BuildRequest::new(scene, &choices, Moment::at(0.0));
        let image = builder.read_image(&order, name, 0..1)?;
        Ok(bytemuck::pod_collect_to_vec(&image.bytes))
    };
    let mut fine = Scene::clone(scene);
    (fine.images.values_mut()).for_each(|image| image.refine([2049; 2]));
    let fine = Arc::new(fine);
    let ours = best_of(ROUNDS, |run| read(scene, "worn", run).map(drop))?;
    let large = best_of(2, |run| read(&fine, "worn", run).map(drop))?;

    // Bit 4 of a node's last channel marks still water.
    let nodes = read(scene, "worn", 0)?;
    let is_still = nodes.chunks(4).map(|node| (node[3] as u32 >> 4 & 1) as f32);
    let in_cells = |heights: Vec<f32>, channels| {
        Vec::from_iter(
            heights
                .iter()
                .step_by(channels)
                .map(|it| it * CELLS_PER_HEIGHT),
        )
    };
    let images = [
        in_cells(read(scene, "unworn", 0)?, 2),
        in_cells(read(scene, "level", 0)?, 1),
        is_still.collect(),
    ];
    let folder = tempfile::tempdir()?;
    let mut peer = Command::new("python3");
    peer.arg(concat!(env!("CARGO_MANIFEST_DIR"), "/benches/fastscape.py"));
    for (index, image) in images.iter().enumerate() {
        let path = folder.path().join(index.to_string());
        fs::write(&path, bytemuck::cast_slice(image))?;
        peer.arg(path);
    }
    let said = output_of(&mut peer)?;
    let numbers: Result<Vec<f64>, _> = said.split_whitespace().map(str::parse).collect();
    let [seconds, steps, theirs_drained, ours_drained] = numbers?[..] else {
        anyhow::bail!("the peer said {said}");
    };
    println!(
        "513 x 513 worn: {:.0} ms, and {:.1}% of the land drains",
        ours * 1e3,
        ours_drained * 100.0
    );
    println!(
        "fastscapelib: {:.0} ms for {steps} steps, and {:.1}% drains. Ours takes {:.2} of that, or {:.1} steps",
        seconds * 1e3,
        theirs_drained * 100.0,
        ours / seconds,
        ours / seconds * steps
    );
    println!(
        "2049 x 2049 worn: {:.0} ms, or {:.1} times as long",
        large * 1e3,
        large / ours
    );
    Ok(())
}

/// The real program, with its start-up.
fn glb() -> Result<()> {
    let folder = tempfile::tempdir()?;
    for what in ["planet --view level", "snow"] {
        let mut export = Command::new(env!("CARGO_BIN_EXE_vkmarble"));
        export.arg("export").args(what.split(' '));
        export.arg("-o").arg(folder.path().join("a.glb"));
        let seconds = best_of(3, |_| output_of(&mut export).map(drop))?;
        println!("export {what} -o a.glb: {seconds:.2} s");
    }
    Ok(())
}

fn output_of(command: &mut Command) -> Result<String> {
    let output = command.output()?;
    ensure!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    Ok(String::from_utf8(output.stdout)?)
}

fn height_map(scene: &Arc<Scene>, builder: &mut Builder) -> Result<()> {
    // A new seed each round, or the map would come from the cache.
    let mut ours = |seed: u32| {
        let choices = setting("seed", seed);
        let order = BuildRequest::new(scene, &choices, Moment::at(0.0));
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
        "{} x {} heights, {octaves} octaves, best of {ROUNDS}, {cores} cores",
        SIZE[0], SIZE[1]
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
