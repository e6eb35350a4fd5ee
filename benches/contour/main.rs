//! Times and measures the mesher against fast-surface-nets and meshopt's simplifier:
//! `cargo bench --bench contour [-- FILTER]`.

mod error;
mod fields;
#[path = "../filter/mod.rs"]
mod filter;
mod memory;
mod peers;
mod volume;

use std::hint::black_box;
use std::time::Instant;

use rayon::ThreadPoolBuilder;
use vkmarble::mesh::contour::Settings;

use error::{Error, Reference};
use peers::{Peers, SIDE};
use volume::Volume;

/// Each round gives every contender a turn, so no busy spell can hit one alone.
const ROUNDS: usize = 5;
const TOLERANCE: f32 = 0.2;

fn main() {
    let threads = rayon::current_num_threads();
    println!(
        "{SIDE}³ voxels. Best of {ROUNDS}. The peers have one thread; all cores are {threads}."
    );
    if filter::wants("terrain") {
        let (volume, tolerance) = fields::terrain(SIDE);
        compare("terrain", &volume, tolerance);
    }
    if filter::wants("coral") {
        compare("coral", &Volume::of(SIDE, fields::coral), vec![TOLERANCE]);
    }
    if filter::wants("wheel") {
        compare("wheel", &Volume::of(SIDE, fields::wheel), vec![TOLERANCE]);
    }
    if filter::wants("memory") {
        memory::report(&settings(vec![TOLERANCE]));
    }
}

/// The peers cannot remove floating land, and both sides must mesh the same surface.
fn settings(tolerance: Vec<f32>) -> Settings {
    Settings {
        tolerance,
        keep_floating: Some(true),
    }
}

fn compare(name: &str, volume: &Volume, tolerance: Vec<f32>) {
    println!("\n{name}, tolerance {tolerance:?}");
    let adaptive = settings(tolerance);
    let mesh = volume.triangles_of(&volume.contour(&adaptive));
    let uniform = volume.triangles_of(&volume.contour(&settings(vec![0.0])));
    let count = mesh.0.len();
    let share = |part: usize, whole: usize| 100.0 * part as f64 / whole as f64;
    println!(
        "  triangles     {count} of {} uniform: {:.1}%, or {:.1}% away from the walls",
        uniform.0.len(),
        share(count, uniform.0.len()),
        share(
            volume.count_clear_of_walls(&mesh),
            volume.count_clear_of_walls(&uniform)
        ),
    );

    let one_thread = ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let mut peers = Peers::new(volume);
    let mut simplified = Vec::new();
    let [mut nets, mut simplify, mut alone, mut together] = [f64::MAX; 4];
    for _ in 0..ROUNDS {
        time(&mut nets, || peers.surface_nets());
        time(&mut simplify, || simplified = peers.simplify(count));
        time(&mut alone, || {
            one_thread.install(|| volume.contour(&adaptive))
        });
        time(&mut together, || volume.contour(&adaptive));
    }
    let both = nets + simplify;
    println!(
        "  surface nets  {nets:6.1} ms; with meshopt {both:.0} ms, for {} triangles",
        simplified.len() / 3
    );
    for (label, ours) in [("one thread", alone), ("all cores", together)] {
        println!(
            "  {label:13} {ours:6.1} ms: {:.2}x the time of surface nets, {:.1}x as fast as both",
            ours / nets,
            both / ours,
        );
    }

    let reference = Reference::new(volume, [uniform, peers.uniform()]);
    let ours = reference.error_of(mesh);
    let theirs = reference.error_of(peers.triangles_of(&simplified));
    let row = |label: &str, figure: fn(&Error) -> f32| {
        let (ours, theirs) = (figure(&ours), figure(&theirs));
        println!(
            "  {label:13} {ours:6.3} voxels against {theirs:.3}: {:.2}x",
            ours / theirs
        );
    };
    row("RMS error", |error| error.rms);
    row("99% within", |error| error.percentile_99);
    row("largest error", |error| error.largest);
}

/// Lowers `best` to the milliseconds that `work` takes.
fn time<T>(best: &mut f64, work: impl FnOnce() -> T) {
    let start = Instant::now();
    black_box(work());
    *best = best.min(start.elapsed().as_secs_f64() * 1e3);
}
