//! The noise bake against recorded values and a plain f64 version of the definition.

use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use fastrand::Rng;
use vkmarble_noise::{SimdLevel, Volume, VolumeError};

fn data(name: &str) -> Vec<u8> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/data");
    fs::read(folder.join(name)).unwrap()
}

fn text(name: &str) -> String {
    String::from_utf8(data(name)).unwrap()
}

/// The definition, one point at a time, with nothing borrowed from the bake.
mod plain {
    use super::*;

    static PERMUTATION: LazyLock<Vec<i64>> = LazyLock::new(|| {
        let table = text("permutation.txt");
        table
            .split_whitespace()
            .map(|entry| entry.parse().unwrap())
            .collect()
    });

    fn corner(point: [i64; 3], [x, y, z]: [f64; 3]) -> f64 {
        let hash = point
            .iter()
            .fold(0, |hash, cell| PERMUTATION[((hash + cell) & 255) as usize]);
        match hash & 15 {
            0 | 12 => x + y,
            1 | 14 => -x + y,
            2 => x - y,
            3 => -x - y,
            4 => x + z,
            5 => -x + z,
            6 => x - z,
            7 => -x - z,
            8 => y + z,
            9 | 13 => -y + z,
            10 => y - z,
            _ => -y - z,
        }
    }

    fn perlin(point: [f64; 3]) -> f64 {
        let [i, j, k] = point.map(|p| p.floor() as i64);
        let [x, y, z] = point.map(|p| p - p.floor());
        let blend = |t: f64, side: &dyn Fn(i64) -> f64| {
            let near = side(0);
            near + t * t * t * (t * (t * 6.0 - 15.0) + 10.0) * (side(1) - near)
        };
        let at = |a: i64, b: i64, c: i64| {
            corner(
                [i + a, j + b, k + c],
                [x - a as f64, y - b as f64, z - c as f64],
            )
        };
        blend(z, &|c| blend(y, &|b| blend(x, &|a| at(a, b, c))))
    }

    pub fn noise(point: [f64; 3], octaves: u32) -> f64 {
        let periods = (0..octaves).map(|octave| (1_u64 << octave) as f64);
        let sum: f64 = periods
            .map(|period| period * perlin(point.map(|p| p / period)))
            .sum();
        sum / ((1_u64 << octaves) - 1) as f64
    }

    /// Each voxel's level before it is rounded down.
    pub fn levels(volume: &Volume) -> Vec<f64> {
        let [width, height, depth] = volume.size;
        let voxels = (0..width * height * depth).map(|index| {
            [
                index % width,
                index / width % height,
                index / width / height,
            ]
        });
        voxels
            .map(|voxel| [0, 1, 2].map(|axis| f64::from(voxel[axis]) * volume.scale[axis]))
            .map(|point| (noise(point, volume.octaves) * 0.5 + 0.5) * 255.0)
            .collect()
    }

    pub fn bytes(volume: &Volume) -> Vec<u8> {
        levels(volume)
            .into_iter()
            .map(|level| level as u8)
            .collect()
    }
}

fn volume(size: [u32; 3], scale: f64, octaves: u32) -> Volume {
    Volume {
        size,
        scale: [scale; 3],
        octaves,
    }
}

fn bake_with(volume: &Volume, level: SimdLevel) -> Vec<u8> {
    let mut bytes = vec![0; volume.byte_len().unwrap()];
    volume.bake_slices_with(level, 0, &mut bytes).unwrap();
    bytes
}

/// On every SIMD level: at most one level off, on at most 0.1% of the voxels (rounded up).
fn assert_bakes_to(volume: &Volume, expected: &[u8]) {
    for level in SimdLevel::available() {
        let baked = bake_with(volume, level);
        assert_eq!(baked.len(), expected.len());
        let errors = baked.iter().zip(expected).map(|(a, b)| a.abs_diff(*b));
        let worst = errors.clone().max().unwrap();
        let wrong = errors.filter(|&error| error > 0).count();
        assert!(
            worst <= 1 && wrong <= expected.len().div_ceil(1000),
            "{volume:?} on {level}: {wrong} of {} voxels differ, by up to {worst}",
            expected.len()
        );
    }
}

fn assert_matches_plain(volume: &Volume) {
    assert_bakes_to(volume, &plain::bytes(volume));
}

fn random_scale(rng: &mut Rng) -> f64 {
    let magnitude = match rng.u8(..10) {
        0 => 0.0,
        1 => f64::from(rng.u8(1..6)),
        2 => 0.5_f64.powi(rng.i32(1..5)),
        3 => 1.0 + 3.0 * rng.f64(),
        4 => 300.0 * rng.f64(),
        5 => 0.02 * rng.f64(),
        _ => rng.f64(),
    };
    if rng.u8(..4) == 0 {
        -magnitude
    } else {
        magnitude
    }
}

/// Any shape of up to about `voxels` voxels: cubes, sheets and needles along each axis.
fn random_volume(rng: &mut Rng, voxels: u32) -> Volume {
    let mut room = voxels;
    let mut size = [1.0, 1.0, 0.1].map(|spread| {
        let longest = f64::from(room.min(Volume::MAX_SIDE));
        let side = longest.powf(1.0 - spread * rng.f64()) as u32;
        room /= side;
        side
    });
    rng.shuffle(&mut size);
    let most_octaves = if rng.u8(..8) == 0 {
        Volume::MAX_OCTAVES
    } else {
        8
    };
    Volume {
        size,
        scale: [(); 3].map(|()| random_scale(rng)),
        octaves: rng.u32(1..=most_octaves),
    }
}

#[test]
fn the_plain_version_gives_the_recorded_points() {
    let table = text("points.tsv");
    let rows: Vec<_> = table.lines().skip(1).collect();
    assert_eq!(rows.len(), 48);
    for row in rows {
        let fields: Vec<f64> = row
            .split('\t')
            .map(|field| field.parse().unwrap())
            .collect();
        let [x, y, z, octaves, expected] = fields[..] else {
            panic!("malformed row: {row}");
        };
        let value = plain::noise([x, y, z], octaves as u32);
        assert!((value - expected).abs() < 1e-12, "{row}: got {value}");
    }
}

#[test]
fn the_bake_gives_the_recorded_volumes() {
    for (name, volume) in [
        (
            "volume-24x24x24-scale0.45-octaves6.raw",
            volume([24; 3], 0.45, 6),
        ),
        (
            "volume-37x21x13-scale0.1-octaves3.raw",
            volume([37, 21, 13], 0.1, 3),
        ),
    ] {
        assert_bakes_to(&volume, &data(name));
    }
}

#[test]
fn random_volumes_match_the_plain_version() {
    let mut rng = Rng::with_seed(2002);
    for _ in 0..300 {
        assert_matches_plain(&random_volume(&mut rng, 8000));
    }
}

#[test]
fn every_width_matches_the_plain_version() {
    for width in (1..=130).chain([255, 256, 257, 513, 770]) {
        assert_matches_plain(&volume([width, 5, 3], 0.37, 2));
    }
}

#[test]
fn every_octave_count_matches_the_plain_version() {
    for octaves in 1..=Volume::MAX_OCTAVES {
        for scale in [0.45, 91_731.37] {
            assert_matches_plain(&volume([19, 14, 6], scale, octaves));
        }
    }
}

#[test]
fn volumes_of_many_tiles_match_the_plain_version() {
    assert_matches_plain(&volume([301, 140, 3], 1.3, 3));
    assert_matches_plain(&volume([270, 600, 2], -0.07, 1));
}

#[test]
fn cells_of_many_rows_match_the_plain_version() {
    let mut rng = Rng::with_seed(6);
    for width in [3, 16, 40, 48, 70] {
        for scale_y in [0.0, 1e-9, 0.004, 1.0 / 64.0, -0.023, 0.031, 0.055] {
            assert_matches_plain(&Volume {
                size: [width, rng.u32(100..300), 2],
                scale: [0.37, scale_y, 0.29],
                octaves: rng.u32(2..=9),
            });
        }
    }
}

#[test]
fn thick_slabs_match_the_plain_version() {
    for width in [9, 32, 50, 64, 150] {
        for scale_z in [0.03, -0.11, 0.3] {
            assert_matches_plain(&Volume {
                size: [width, 33, 23],
                scale: [0.21, 0.17, scale_z],
                octaves: 2,
            });
        }
    }
}

#[test]
fn low_and_deep_volumes_match_the_plain_version() {
    for size in [[70, 2, 90], [5, 31, 63], [300, 1, 40]] {
        for scale in [[0.31, 0.17, 0.43], [0.6, 3.3, -0.21]] {
            assert_matches_plain(&Volume {
                size,
                scale,
                octaves: 3,
            });
        }
    }
}

#[test]
fn the_longest_sides_and_extreme_scales_match_the_plain_version() {
    let long = Volume::MAX_SIDE;
    for size in [[long, 1, 1], [1, long, 1], [1, 1, long]] {
        assert_matches_plain(&volume(size, Volume::MAX_SCALE - 0.123, 2));
    }
    for scale in [-Volume::MAX_SCALE, -0.0, -1e-20, -5e-324, 256.0, 256.25] {
        assert_matches_plain(&Volume {
            size: [20; 3],
            scale: [0.3, scale, 0.7],
            octaves: 3,
        });
        assert_matches_plain(&volume([20; 3], scale, 3));
    }
}

#[test]
fn dyadic_scales_match_the_plain_version() {
    for scale in [
        0.125, 0.25, 0.5, -0.5, 1.0, 1.5, 2.0, 3.0, 4.0, 8.0, 16.0, 32.0, 64.0,
    ] {
        for octaves in 1..=8 {
            assert_matches_plain(&volume([20, 16, 12], scale, octaves));
        }
    }
}

#[test]
fn zero_noise_is_level_127() {
    for volume in [
        volume([9; 3], 0.0, 5),
        volume([9; 3], 1.0, 1),
        volume([9; 3], -8.0, 4),
    ] {
        for level in SimdLevel::available() {
            assert_eq!(
                bake_with(&volume, level),
                [127; 729],
                "{volume:?} on {level}"
            );
        }
    }
}

#[test]
fn noise_beyond_one_is_clamped() {
    for (scale, clamped) in [([162.5, 241.5, 81.4], 0), ([0.5, 159.6, 146.5], 255)] {
        let volume = Volume {
            size: [2; 3],
            scale,
            octaves: 1,
        };
        assert!(plain::noise(scale, 1).abs() > 1.01);
        for level in SimdLevel::available() {
            assert_eq!(
                bake_with(&volume, level)[7],
                clamped,
                "{scale:?} on {level}"
            );
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_the_threads_or_on_the_buffer() {
    let pools = [1, 2, 3, 16].map(|threads| {
        rayon::ThreadPoolBuilder::new()
            .num_threads(threads)
            .build()
            .unwrap()
    });
    let mut rng = Rng::with_seed(7);
    let shapes = [
        [700, 601, 1],
        [300, 300, 3],
        [1, 900, 400],
        [900, 1, 400],
        [65_536, 3, 1],
    ];
    let mut volumes = shapes.map(|size| volume(size, 0.23, 3)).to_vec();
    // Jobs cut these long cells in the middle.
    volumes.extend(shapes.map(|size| volume(size, 0.013, 5)));
    volumes.extend((0..12).map(|_| random_volume(&mut rng, 400_000)));
    for volume in volumes {
        let expected = volume.bake().unwrap();
        for pool in &pools {
            let mut bytes = vec![rng.u8(..); expected.len()];
            pool.install(|| volume.bake_into(&mut bytes)).unwrap();
            assert!(
                bytes == expected,
                "{volume:?} on {} threads",
                pool.current_num_threads()
            );
        }
    }
}

#[test]
fn the_bytes_do_not_depend_on_how_slices_are_grouped() {
    let mut rng = Rng::with_seed(11);
    for _ in 0..30 {
        let volume = random_volume(&mut rng, 200_000);
        let [width, height, depth] = volume.size;
        let mut streamed = Vec::new();
        let mut first = 0;
        while first < depth {
            let count = rng.u32(0..=depth - first);
            let mut slab = vec![0; (width * height * count) as usize];
            volume.bake_slices_into(first, &mut slab).unwrap();
            streamed.extend(slab);
            first += count;
        }
        assert!(streamed == volume.bake().unwrap(), "{volume:?}");
    }
}

#[test]
fn a_volume_outside_the_limits_is_refused_with_the_limit() {
    for (volume, message) in [
        (
            volume([4, 0, 4], 0.1, 3),
            "4x0x4, but each side must be from 1 to 65536",
        ),
        (volume([u32::MAX; 3], 0.1, 3), "from 1 to 65536"),
        (
            volume([2048, 2048, 1025], 0.1, 3),
            "the limit is 4294967296 (4 GiB)",
        ),
        (
            volume([4; 3], f64::NAN, 3),
            "NaN, but it must be a number from -1000000 to 1000000",
        ),
        (volume([4; 3], f64::NEG_INFINITY, 3), "scale is -inf"),
        (volume([4; 3], 1e300, 3), "scale is 1e300"),
        (volume([4; 3], 0.1, 0), "from 1 to 32"),
        (volume([4; 3], 0.1, 33), "from 1 to 32"),
    ] {
        let error = volume.byte_len().unwrap_err().to_string();
        assert!(error.contains(message), "{error}");
        assert_eq!(volume.bake().unwrap_err().to_string(), error);
        assert_eq!(
            volume.bake_slices_into(0, &mut []).unwrap_err().to_string(),
            error
        );
    }
}

#[test]
fn the_last_slice_of_the_largest_volume_bakes() {
    let largest = volume([256, 256, 65_536], 0.1, 3);
    let mut slice = vec![0; 256 * 256];
    largest.bake_slices_into(65_535, &mut slice).unwrap();
    let expected = (plain::noise([255.0, 255.0, 65_535.0].map(|p| p * 0.1), 3) * 0.5 + 0.5) * 255.0;
    assert_eq!(slice.last(), Some(&(expected as u8)));
}

#[test]
fn a_buffer_that_does_not_fit_is_refused_and_left_alone() {
    let volume = volume([4, 3, 2], 0.1, 3);
    let mut bytes = [9; 36];
    assert_eq!(
        volume.bake_into(&mut bytes[..12]),
        Err(VolumeError::BufferLength {
            expected: 24,
            actual: 12
        })
    );
    assert_eq!(
        volume.bake_slices_into(0, &mut bytes[..13]),
        Err(VolumeError::PartialSlice {
            slice_len: 12,
            actual: 13
        })
    );
    for (first, count) in [(0, 3), (2, 1), (u32::MAX, 1)] {
        assert_eq!(
            volume.bake_slices_into(first, &mut bytes[..12 * count as usize]),
            Err(VolumeError::SliceRange {
                first,
                count,
                depth: 2
            })
        );
    }
    assert_eq!(bytes, [9; 36]);
}
