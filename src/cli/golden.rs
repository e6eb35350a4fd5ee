//! `render --expect`: holding a picture against a stored one.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use image::ImageReader;

use crate::export::{self, Alpha};
use crate::texels::{Format, ImageDesc, Texels};

/// Drivers differ much at single pixels along edges, but little over a square this wide.
const PATCH_SIDE: usize = 16;
/// A patch's colour may differ by this many times the tolerance.
const PATCH_ALLOWANCE: f64 = 8.0;
/// How much brighter the picture of a difference is than the difference.
const GAIN: u8 = 8;

/// The picture that a render should give.
pub struct Golden {
    pub path: PathBuf,
    pub size: [u32; 2],
    rgba: Vec<u8>,
}

/// In levels out of 255.
struct Difference {
    /// Each pixel's, in the channel that differs most.
    pixels: Vec<u8>,
    mean: f64,
    /// Of the patch whose mean colour differs most.
    patch: f64,
    patch_corner: [usize; 2],
}

impl Golden {
    pub fn read(path: &Path) -> Result<Self> {
        let decode = || {
            // Reading a pipe or a device might never end.
            ensure!(path.is_file(), "there is no such file: make it with -o");
            Ok(ImageReader::open(path)?.decode()?.into_rgba8())
        };
        let picture = decode().with_context(|| format!("cannot read {}", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            size: picture.dimensions().into(),
            rgba: picture.into_raw(),
        })
    }

    /// Says how far `picture` is from it. Too far is an error, and leaves a picture of the difference.
    pub fn check(&self, picture: Texels, alpha: Alpha, tolerance: f64) -> Result<()> {
        let (shown, desc) = (self.path.display(), picture.desc);
        let expected = ImageDesc::flat(self.size, Format::SrgbRgba);
        ensure!(
            desc.size == expected.size,
            "the picture is {}, and {shown} is {}",
            desc.sides(),
            expected.sides()
        );
        let rgba = export::straight_srgba(picture, alpha);
        let Difference {
            pixels,
            mean,
            patch,
            patch_corner: [x, y],
        } = Difference::between(&rgba, &self.rgba, self.size[0] as usize);
        let patch_tolerance = PATCH_ALLOWANCE * tolerance;
        let figures = format!(
            "by {mean:.2} levels on average ({tolerance} allowed), \
             and by {patch:.1} in the patch at {x},{y} ({patch_tolerance} allowed)"
        );
        if mean <= tolerance && patch <= patch_tolerance {
            say!("the picture matches {shown}: it is off {figures}");
            return Ok(());
        }
        let shades = pixels.iter().map(|levels| levels.saturating_mul(GAIN));
        let shades = Texels {
            desc: expected,
            bytes: shades.flat_map(|it| [it, it, it, u8::MAX]).collect(),
        };
        let stem = self.path.file_stem().unwrap_or_default().to_string_lossy();
        match export::new_picture(&format!("{stem}-difference"), shades) {
            Ok(path) => say!("{} shows where the pictures differ", path.display()),
            Err(error) => say!("warning: {error:#}"),
        }
        bail!("the picture differs from {shown} {figures}")
    }
}

impl Difference {
    fn between(rgba: &[u8], other: &[u8], width: usize) -> Self {
        let (ours, theirs) = (rgba.as_chunks().0, other.as_chunks().0);
        let columns = width.div_ceil(PATCH_SIDE);
        let mut patches = vec![[0; 4]; columns * (ours.len() / width).div_ceil(PATCH_SIDE)];
        let mut pixels = Vec::with_capacity(ours.len());
        for (index, (ours, theirs)) in ours.iter().zip(theirs).enumerate() {
            let (x, y) = (index % width, index / width);
            let patch = &mut patches[y / PATCH_SIDE * columns + x / PATCH_SIDE];
            let mut most = 0;
            for (channel, sum) in patch.iter_mut().enumerate() {
                let difference = visible(ours, channel) - visible(theirs, channel);
                *sum += difference;
                most = most.max(difference.abs());
            }
            pixels.push(most as u8);
        }
        // The patches at the borders count as whole ones, or a single pixel could fail a picture.
        let sums = patches
            .iter()
            .map(|sums| sums.map(i32::abs).into_iter().max());
        let (worst, sum) = sums
            .flatten()
            .enumerate()
            .max_by_key(|it| it.1)
            .unwrap_or_default();
        let total: u64 = pixels.iter().copied().map(u64::from).sum();
        Self {
            mean: total as f64 / pixels.len() as f64,
            patch: f64::from(sum) / PATCH_SIDE.pow(2) as f64,
            patch_corner: [worst % columns, worst / columns].map(|at| at * PATCH_SIDE),
            pixels,
        }
    }
}

/// A colour counts only as far as it is opaque.
fn visible(pixel: &[u8; 4], channel: usize) -> i32 {
    let opacity = i32::from(pixel[3]);
    match channel {
        3 => opacity,
        _ => i32::from(pixel[channel]) * opacity / 255,
    }
}
