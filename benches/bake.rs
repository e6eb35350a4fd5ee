//! Times the noise bake against quick-noise at its best: `cargo bench --bench bake [-- FILTER]`.
//!
//! The bake must be timed as it ships, portable, while quick-noise is fastest when compiled for
//! this very processor. One binary cannot be both, so this one builds itself again with
//! `target-cpu=native`, runs that copy as a child, and takes turns with it.

use std::hint::black_box;
use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io};

use rayon::{ThreadPool, ThreadPoolBuilder};
use vkmarble::noise::{SimdLevel, Volume};

const PEER_FLAG: &str = "--serve-quick-noise";
/// Each round gives every contender a turn at every case, so no busy spell can hit one alone.
const ROUNDS: usize = 30;
const TURN: Duration = Duration::from_millis(30);

const fn volume(size: [u32; 3], scale: f64, octaves: u32) -> Volume {
    Volume {
        size,
        scale: [scale; 3],
        octaves,
    }
}

const TEXTBOOK: Volume = volume([256; 3], 0.1, 3);
const MARBLE: Volume = volume([192; 3], 0.45, 6);
const CASES: &[Volume] = &[
    TEXTBOOK,
    MARBLE,
    volume([201, 173, 149], 0.27, 4),
    volume([333, 77, 190], 0.031, 5),
    volume([245, 250, 91], 0.06, 2),
    volume([97, 211, 113], 0.83, 3),
    volume([181, 120, 60], 2.6, 6),
    volume([256; 3], 0.1, 1),
    volume([160; 3], 0.7, 1),
    volume([150, 131, 97], 1.7, 4),
    volume([128; 3], 1.3, 1),
    volume([128; 3], 3.3, 1),
    volume([2048, 2048, 1], 0.1, 3),
    volume([1024, 2, 1024], 0.1, 3),
    volume([4, 1024, 512], 0.1, 3),
    volume([100, 37, 61], 0.1, 3),
    volume([32; 3], 0.1, 3),
    volume([16; 3], 0.1, 3),
];

fn main() {
    let arguments: Vec<String> = env::args().skip(1).collect();
    if arguments.iter().any(|argument| argument == PEER_FLAG) {
        return serve_peer();
    }
    let filter = arguments
        .iter()
        .find(|argument| !argument.starts_with("--"));
    let is_chosen = |volume: &Volume| filter.is_none_or(|text| label(volume).contains(text));

    let mut peer = Peer::start();
    let pools = [1, 2].map(|threads| {
        ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    let chosen = CASES
        .iter()
        .enumerate()
        .filter(|(_, volume)| is_chosen(volume));
    let mut records: Vec<_> = chosen.map(|(case, _)| Record::new(case)).collect();
    for _ in 0..ROUNDS {
        for record in &mut records {
            record.take_turns(&mut peer, &pools);
        }
    }
    peer.stop();

    println!("Million voxels a second, on one thread unless stated.\n");
    println!(
        "| size, scale, octaves | vkmarble | quick-noise | ratio | two threads | scratch | quick-noise tile |"
    );
    println!("|---|--:|--:|--:|--:|--:|---|");
    for record in &mut records {
        record.print(&pools[0]);
    }
    println!("\n| size, scale, octaves | level | vkmarble |\n|---|---|--:|");
    for volume in [TEXTBOOK, MARBLE].into_iter().filter(is_chosen) {
        time_each_level(&volume, &pools[0]);
    }
    if filter.is_none() {
        report_extreme_scratch(&pools[0]);
    }
}

fn label(volume: &Volume) -> String {
    let [x, y, z] = volume.size;
    format!("{x}x{y}x{z}, {}, {}", volume.scale[0], volume.octaves)
}

fn rate(volume: &Volume, time: Duration) -> f64 {
    volume.byte_len().unwrap() as f64 / time.as_secs_f64() / 1e6
}

/// The shortest of as many runs as fit in `budget`. Other load can only make a run longer.
fn shortest_run(budget: Duration, mut run: impl FnMut()) -> Duration {
    let began = Instant::now();
    let mut shortest = Duration::MAX;
    loop {
        let start = Instant::now();
        run();
        shortest = shortest.min(start.elapsed());
        if began.elapsed() >= budget {
            return shortest;
        }
    }
}

/// Memory that is already touched, and aligned as a mapped GPU buffer is.
struct Buffer<T> {
    storage: Vec<T>,
    len: usize,
}

impl<T: Clone + From<u8>> Buffer<T> {
    const ALIGN: usize = 64;

    fn new(len: usize) -> Self {
        Self {
            storage: vec![T::from(1); len + Self::ALIGN],
            len,
        }
    }

    fn get(&mut self) -> &mut [T] {
        let start = self.storage.as_ptr().align_offset(Self::ALIGN);
        black_box(&mut self.storage[start..][..self.len])
    }
}

/// The best times so far on one case.
struct Record {
    case: usize,
    bytes: Buffer<u8>,
    /// On one thread and on two.
    ours: [Duration; 2],
    theirs: (Duration, String),
}

impl Record {
    fn new(case: usize) -> Self {
        Self {
            case,
            bytes: Buffer::new(CASES[case].byte_len().unwrap()),
            ours: [Duration::MAX; 2],
            theirs: (Duration::MAX, String::new()),
        }
    }

    fn bake(&mut self) {
        CASES[self.case].bake_into(self.bytes.get()).unwrap();
    }

    fn take_turns(&mut self, peer: &mut Peer, pools: &[ThreadPool; 2]) {
        self.theirs = peer.take_turn(self.case).min(self.theirs.clone());
        for (index, pool) in pools.iter().enumerate() {
            let time = pool.install(|| shortest_run(TURN, || self.bake()));
            self.ours[index] = self.ours[index].min(time);
        }
    }

    fn print(&mut self, one_thread: &ThreadPool) {
        let volume = &CASES[self.case];
        let scratch = one_thread.install(|| heap::peak_of(|| self.bake()));
        let [one, two] = self.ours.map(|time| rate(volume, time));
        let peer = rate(volume, self.theirs.0);
        println!(
            "| {} | {one:.0} | {peer:.0} | {:.2}x | {:.2}x | {} KiB | {} |",
            label(volume),
            one / peer,
            two / one,
            scratch >> 10,
            self.theirs.1
        );
    }
}

fn time_each_level(volume: &Volume, pool: &ThreadPool) {
    let mut bytes = Buffer::new(volume.byte_len().unwrap());
    let mut times: Vec<_> = SimdLevel::available()
        .map(|level| (level, Duration::MAX))
        .collect();
    for _ in 0..ROUNDS {
        for (level, best) in &mut times {
            let bake = || volume.bake_slices_with(*level, 0, bytes.get()).unwrap();
            *best = pool.install(|| shortest_run(TURN, bake)).min(*best);
        }
    }
    for (level, time) in times {
        println!(
            "| {} | {level} | {:.0} |",
            label(volume),
            rate(volume, time)
        );
    }
}

/// Bakes a slice or so of the largest volumes, with the settings that need the most scratch.
fn report_extreme_scratch(pool: &ThreadPool) {
    let long = Volume::MAX_SIDE;
    let mut bytes = vec![0; 16 * long as usize];
    let mut most = 0;
    for size in [
        [long, 16, 4096],
        [16, long, 4096],
        [1024, 1024, 4096],
        [256, 16, long],
    ] {
        for scale in [0.0, 0.1, -1.0, 3.3, Volume::MAX_SCALE] {
            for octaves in [1, 6, Volume::MAX_OCTAVES] {
                let bake = || {
                    volume(size, scale, octaves)
                        .bake_slices_into(0, &mut bytes)
                        .unwrap()
                };
                most = most.max(pool.install(|| heap::peak_of(bake)));
            }
        }
    }
    println!(
        "\nMost scratch for one thread, at the limits: {} KiB",
        most >> 10
    );
}

/// The native build of this benchmark. It reads the index of a case, and answers with a time.
struct Peer {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    fn start() -> Self {
        eprintln!("Building quick-noise for this processor. The first time takes some minutes.");
        let mut child = Command::new(env!("CARGO"))
            .args(["bench", "--quiet", "--bench", "bake", "--target-dir"])
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("native"))
            .args(["--", PEER_FLAG])
            .current_dir(env!("CARGO_MANIFEST_DIR"))
            .env("CARGO_ENCODED_RUSTFLAGS", "-Ctarget-cpu=native")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .expect("cannot run cargo");
        let answers = BufReader::new(child.stdout.take().unwrap());
        Self { child, answers }
    }

    /// The time of one bake, and the tiling that gave it.
    fn take_turn(&mut self, case: usize) -> (Duration, String) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{case}").expect("the native build ended");
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        let (nanoseconds, tiling) = answer
            .trim()
            .split_once(' ')
            .expect("the native build ended");
        (
            Duration::from_nanos(nanoseconds.parse().unwrap()),
            tiling.to_owned(),
        )
    }

    fn stop(mut self) {
        // `wait` closes the child's input, which ends its loop.
        assert!(self.child.wait().unwrap().success());
    }
}

fn serve_peer() {
    let mut contenders: Vec<Option<quick::Contender>> = CASES.iter().map(|_| None).collect();
    for request in io::stdin().lines() {
        let case: usize = request.unwrap().parse().unwrap();
        let contender =
            contenders[case].get_or_insert_with(|| quick::Contender::tuned(CASES[case]));
        let (time, tiling) = contender.take_turn();
        println!("{} {tiling}", time.as_nanos());
    }
}

/// The same job done with quick-noise. Its hash differs, so its bytes do, but not its workload.
mod quick {
    use std::fmt;

    use fearless_simd::{Level, dispatch, prelude::*};
    use quick_noise::{BatchNoise, Fbm, Grid, Perlin};

    use super::*;

    const MID_LEVEL: f32 = 127.5;
    /// How many tilings survive each heat. The last few all run in every turn.
    const HEATS: [usize; 3] = [24, 8, 3];

    #[derive(Clone, Copy)]
    pub struct Tiling {
        size: [usize; 3],
        /// The finest octaves go through the point-by-point path, as the grid path needs a
        /// frequency below 1.
        batch_octaves: usize,
    }

    impl fmt::Display for Tiling {
        fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
            let [x, y, z] = self.size;
            write!(formatter, "{x}x{y}x{z}")?;
            match self.batch_octaves {
                0 => Ok(()),
                count => write!(formatter, ", {count} in batch"),
            }
        }
    }

    pub struct Contender {
        volume: Volume,
        tilings: Vec<Tiling>,
        bytes: Buffer<u8>,
    }

    impl Contender {
        pub fn tuned(volume: Volume) -> Self {
            let bytes = Buffer::new(volume.byte_len().unwrap());
            let mut contender = Self {
                volume,
                tilings: tilings(&volume),
                bytes,
            };
            for (heat, survivors) in HEATS.into_iter().enumerate() {
                let ranking = contender.rank(TURN / 30 + TURN * heat as u32);
                contender.tilings = ranking
                    .iter()
                    .take(survivors)
                    .map(|entry| entry.1)
                    .collect();
            }
            contender
        }

        pub fn take_turn(&mut self) -> (Duration, Tiling) {
            self.rank(TURN)[0]
        }

        fn rank(&mut self, budget: Duration) -> Vec<(Duration, Tiling)> {
            let mut ranking = Vec::new();
            for &tiling in &self.tilings {
                let mut floats = Buffer::new(tiling.size.iter().product());
                let run = || bake(&self.volume, tiling, floats.get(), self.bytes.get());
                ranking.push((shortest_run(budget, run), tiling));
            }
            ranking.sort_by_key(|entry| entry.0);
            ranking
        }
    }

    fn tilings(volume: &Volume) -> Vec<Tiling> {
        let sides = |axis: usize, choices: &[usize]| {
            let whole = volume.size[axis] as usize;
            let shorter = choices.iter().copied().filter(|&side| side < whole);
            shorter.chain([whole]).collect::<Vec<_>>()
        };
        let frequencies =
            (0..volume.octaves).map(|octave| volume.scale[0] / f64::from(1 << octave));
        let count_from = |least: f64| frequencies.clone().filter(|&f| f >= least).count();
        let mut tilings = Vec::new();
        for batch_octaves in count_from(1.0)..=count_from(0.5) {
            for x in sides(0, &[32, 64, 128, 256]) {
                for y in sides(1, &[8, 16, 32, 64, 128]) {
                    for z in sides(2, &[4, 8, 16, 32, 64]) {
                        tilings.push(Tiling {
                            size: [x, y, z],
                            batch_octaves,
                        });
                    }
                }
            }
        }
        tilings
    }

    fn bake(volume: &Volume, tiling: Tiling, floats: &mut [f32], bytes: &mut [u8]) {
        let whole = volume.size.map(|side| side as usize);
        let starts = |axis: usize| (0..whole[axis]).step_by(tiling.size[axis]);
        for z in starts(2) {
            for y in starts(1) {
                for x in starts(0) {
                    let origin = [x, y, z];
                    let size = [0, 1, 2].map(|i| tiling.size[i].min(whole[i] - origin[i]));
                    let floats = &mut floats[..size.iter().product()];
                    fill(volume, tiling.batch_octaves, origin, size, floats);
                    let bytes = &mut bytes[(z * whole[1] + y) * whole[0] + x..];
                    dispatch!(Level::new(), simd => pack_tile(simd, floats, size, bytes, whole));
                }
            }
        }
    }

    /// Fills a tile with noise in levels of a byte, from the coarsest octave to the finest.
    fn fill(
        volume: &Volume,
        batch_octaves: usize,
        origin: [usize; 3],
        size: [usize; 3],
        floats: &mut [f32],
    ) {
        let [x, y, z] = origin.map(|start| start as f64);
        let grid = Grid::<3>::new(size[0], size[1], size[2]).sample_position(x, y, z);
        let octaves = volume.octaves as usize;
        let frequency = |octave: usize| volume.scale[0] as f32 / (1 << octave) as f32;
        let batch_share = ((1 << batch_octaves) - 1) as f32 / ((1 << octaves) - 1) as f32;
        if batch_octaves < octaves {
            grid.builder::<Fbm, Perlin>()
                .octaves(octaves - batch_octaves)
                .frequency(frequency(octaves - 1))
                .amplitude(MID_LEVEL * (1.0 - batch_share))
                .fill(floats);
        }
        if batch_octaves > 0 {
            BatchNoise::<3, Fbm, Perlin>::builder(grid.x_iter(), grid.y_iter(), grid.z_iter())
                .octaves(batch_octaves)
                .frequency(frequency(batch_octaves - 1))
                .amplitude(MID_LEVEL * batch_share)
                .initialize(batch_octaves == octaves)
                .fill(floats);
        }
    }

    #[inline(always)]
    fn pack_tile<S: Simd>(
        simd: S,
        floats: &[f32],
        size: [usize; 3],
        bytes: &mut [u8],
        whole: [usize; 3],
    ) {
        // Rows of the full width follow one another, and pack as one run.
        let run = if size[0] == whole[0] {
            size[0] * size[1]
        } else {
            size[0]
        };
        for (z, plane) in floats.chunks_exact(size[0] * size[1]).enumerate() {
            for (y, floats) in plane.chunks_exact(run).enumerate() {
                pack(
                    simd,
                    floats,
                    &mut bytes[(z * whole[1] + y) * whole[0]..][..run],
                );
            }
        }
    }

    /// The cheapest packing: it truncates around zero, which spares the peer an addition.
    #[inline(always)]
    fn pack<S: Simd>(simd: S, floats: &[f32], bytes: &mut [u8]) {
        let (block, lanes) = (S::u8s::LEN, S::f32s::LEN);
        let Some(last) = floats.len().checked_sub(block) else {
            for (byte, float) in bytes.iter_mut().zip(floats) {
                // Adding 2²³ leaves the integer in the low bits, in a way that vectorises.
                *byte = (float.clamp(-128.0, 127.0) + 8_388_736.0).to_bits() as u8;
            }
            return;
        };
        for index in 0..floats.len().div_ceil(block) {
            let start = last.min(index * block);
            let floats = &floats[start..][..block];
            let ints = |v: usize| {
                S::f32s::from_slice(simd, &floats[v * lanes..][..lanes]).to_int::<S::i32s>()
            };
            let low = ints(0).saturating_narrow(ints(1));
            let high = ints(2).saturating_narrow(ints(3));
            (low.saturating_narrow(high).bitcast::<S::u8s>() ^ 128)
                .store_slice(&mut bytes[start..][..block]);
        }
    }
}

/// Measures scratch memory.
mod heap {
    use std::alloc::{GlobalAlloc, Layout, System};
    use std::cell::Cell;

    thread_local! {
        /// This thread's bytes in use and their peak. Plain cells cost the timed code next to nothing.
        static USED: Cell<isize> = const { Cell::new(0) };
        static PEAK: Cell<isize> = const { Cell::new(0) };
    }

    struct Counting;

    #[global_allocator]
    static ALLOCATOR: Counting = Counting;

    // SAFETY: every request goes unchanged to the system allocator, and counting never allocates.
    unsafe impl GlobalAlloc for Counting {
        unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
            USED.set(USED.get() + layout.size() as isize);
            PEAK.set(PEAK.get().max(USED.get()));
            // SAFETY: the caller upholds the same contract.
            unsafe { System.alloc(layout) }
        }

        unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
            USED.set(USED.get() - layout.size() as isize);
            // SAFETY: `alloc` got the pointer from the system allocator with this layout.
            unsafe { System.dealloc(pointer, layout) }
        }
    }

    /// The most heap that this thread holds during `run`, beyond what it held before.
    pub fn peak_of(run: impl FnOnce()) -> isize {
        let before = USED.get();
        PEAK.set(before);
        run();
        PEAK.get() - before
    }
}
