//! Times the noise bake against quick-noise at its best: `cargo bench --bench bake [-- FILTER]`.
//!
//! The bake must be timed as it ships, portable, while quick-noise is fastest when compiled for
//! this very processor. So the peer is a package of its own, which this builds with
//! `target-cpu=native`, runs as a child, and takes turns with.

#[path = "../filter/mod.rs"]
mod filter;
mod heap;
mod timing;

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};
use std::time::Duration;

use rayon::{ThreadPool, ThreadPoolBuilder};
use vkmarble::noise::{SimdLevel, Volume};

use timing::{Buffer, TURN, shortest_run};
/// Each round gives every contender a turn at every case, so no busy spell can hit one alone.
const ROUNDS: usize = 30;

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
    volume([300, 200, 128], 0.01, 6),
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
    volume([64; 3], 0.1, 3),
    volume([48; 3], 0.1, 3),
    volume([32; 3], 0.1, 3),
    volume([16; 3], 0.1, 3),
];

fn main() {
    let is_chosen = |volume: &Volume| filter::wants(&label(volume));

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
    if filter::wants("scratch") {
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

/// The program in `peer/`.
struct Peer {
    child: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    fn start() -> Self {
        eprintln!("Building quick-noise for this processor. ");
        let mut child = Command::new(env!("CARGO"))
            .args([
                "run",
                "--quiet",
                "--release",
                "--package",
                "bake-peer",
                "--target-dir",
            ])
            .arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("native"))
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
        let Volume {
            size: [x, y, z],
            scale: [scale, ..],
            octaves,
        } = CASES[case];
        writeln!(
            self.child.stdin.as_ref().unwrap(),
            "{x} {y} {z} {scale} {octaves}"
        )
        .expect("the native build ended");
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
