//! The bake, done with quick-noise. Its hash differs, so its bytes do, but not its workload.

use std::collections::HashMap;
use std::time::Duration;
use std::{fmt, io};

use fearless_simd::{Level, dispatch, prelude::*};
use quick_noise::{BatchNoise, Fbm, Grid, Perlin};

#[path = "../timing.rs"]
mod timing;

use timing::{Buffer, TURN, shortest_run};

/// As in `vkmarble::noise`, with one scale for all axes.
#[derive(Clone, Copy)]
struct Volume {
    size: [u32; 3],
    scale: f64,
    octaves: u32,
}

/// Reads lines of `X Y Z SCALE OCTAVES`, and answers each with nanoseconds and the best tiling.
fn main() {
    let mut contenders = HashMap::new();
    for request in io::stdin().lines() {
        let contender = contenders
            .entry(request.unwrap())
            .or_insert_with_key(|request| {
                let numbers: Vec<f64> = request
                    .split(' ')
                    .map(|word| word.parse::<f64>().unwrap())
                    .collect();
                Contender::tuned(Volume {
                    size: [0, 1, 2].map(|axis| numbers[axis] as u32),
                    scale: numbers[3],
                    octaves: numbers[4] as u32,
                })
            });
        let (time, tiling) = contender.take_turn();
        println!("{} {tiling}", time.as_nanos());
    }
}

const MID_LEVEL: f32 = 127.5;
/// How many tilings survive each heat. The last few all run in every turn.
const HEATS: [usize; 3] = [24, 8, 3];

#[derive(Clone, Copy)]
struct Tiling {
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

struct Contender {
    volume: Volume,
    tilings: Vec<Tiling>,
    bytes: Buffer<u8>,
}

impl Contender {
    fn tuned(volume: Volume) -> Self {
        let bytes = Buffer::new(volume.size.iter().map(|&side| side as usize).product());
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

    fn take_turn(&mut self) -> (Duration, Tiling) {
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
    let frequencies = (0..volume.octaves).map(|octave| volume.scale / f64::from(1 << octave));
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
    let frequency = |octave: usize| volume.scale as f32 / (1 << octave) as f32;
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
        let ints =
            |v: usize| S::f32s::from_slice(simd, &floats[v * lanes..][..lanes]).to_int::<S::i32s>();
        let low = ints(0).saturating_narrow(ints(1));
        let high = ints(2).saturating_narrow(ints(3));
        (low.saturating_narrow(high).bitcast::<S::u8s>() ^ 128)
            .store_slice(&mut bytes[start..][..block]);
    }
}
