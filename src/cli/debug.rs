//! `vkmarble debug`.

use std::io::{self, BufWriter, Write};

use anyhow::{Context, Result, ensure};
use clap::{ArgGroup, Args};

use super::options::{DeviceOptions, FrameOptions, PictureOptions, SceneArgument, ValueOptions};
use super::probing::{Frames, Probing};
use super::progress;
use crate::debug::{Document, Finding, NanReport, TraceReport};
use crate::render::{DEFAULT_SIZE, Nan, Passage, PixelTrace, Target};
use crate::scene::Loader;

#[derive(Args)]
#[command(group = ArgGroup::new("question").required(true).multiple(true))]
pub struct Arguments {
    #[command(flatten)]
    scene: SceneArgument,
    /// List the lines that ran for this pixel, with their values. It counts from the top left
    #[arg(long, value_name = "X,Y", value_parser = pixel, allow_hyphen_values = true, group = "question")]
    pixel: Option<[u32; 3]>,
    /// Find the lines whose NaNs or infinities reach the output. If there are any, the status is 1
    #[arg(long, group = "question")]
    nan: bool,
    /// Look into this draw [default: the one that is seen at the pixel; with --nan, all]
    #[arg(long, value_name = "NAME")]
    draw: Option<String>,
    /// Look into the pass that fills this image or buffer. A volume's or a cube's texel is X,Y,Z
    #[arg(long, value_name = "NAME")]
    image: Option<String>,
    /// Print the report as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    frame: FrameOptions,
    #[command(flatten)]
    values: ValueOptions,
    #[command(flatten)]
    picture: PictureOptions,
    #[command(flatten)]
    device: DeviceOptions,
}

impl Arguments {
    pub fn run(self) -> Result<()> {
        let source = self.values.source(&self.scene.path)?;
        let frames = Frames {
            values: &self.values,
            picture: &self.picture,
            size: self.picture.size.unwrap_or(DEFAULT_SIZE),
            timeline: self.frame.timeline(self.values.time()?, false),
            image: self.image.as_deref(),
        };
        self.picture.camera()?;
        let scene = self.values.load(&mut Loader::new(), &source)?;
        let (index, mut has_nan) = (self.frame.frame.unwrap_or(0), false);
        self.device.validating(|gpu| {
            let progress = progress::spinner("debugging");
            let mut probing = frames.start(&gpu.open()?, &scene, index)?;
            let (traced, findings) = self.examine(&mut probing, index)?;
            drop(progress);
            has_nan = !findings.is_empty();
            Ok(self.write(&traced, &findings)?)
        })?;
        ensure!(!has_nan, "a NaN or an infinity reaches the output");
        Ok(())
    }

    fn examine(&self, probing: &mut Probing, index: u32) -> Result<(PixelTrace, Vec<Finding>)> {
        let target = Target {
            image: self.image.clone(),
            draw: self.draw.clone(),
        };
        let (capture, debugger) = (probing.capture(index)?, &mut probing.debugger);
        let traced = self.pixel.map(|it| debugger.trace(&capture, &target, it));
        let traced = traced.transpose()?.unwrap_or_default();
        let nans = self.nan.then(|| debugger.nans(&capture, &target));
        let nans = nans.transpose()?.unwrap_or_default();
        Ok((traced, with_first_frames(probing, nans, index)?))
    }

    fn write(&self, traced: &PixelTrace, findings: &[Finding]) -> io::Result<()> {
        let mut out = BufWriter::new(io::stdout().lock());
        if self.json {
            Document::new(traced, findings).write(&mut out)?;
            return out.flush();
        }
        if let Some(pixel) = self.pixel {
            write!(out, "{}", TraceReport { traced, pixel })?;
        }
        if self.nan {
            write!(out, "{}", NanReport(findings))?;
        }
        out.flush()
    }
}

/// A simulation keeps a NaN long after the line that made it, so this adds what its first frame
/// with one shows.
fn with_first_frames(probing: &mut Probing, nans: Vec<Nan>, index: u32) -> Result<Vec<Finding>> {
    let finding = |frame| move |nan| Finding { nan, frame };
    let mut findings = Vec::from_iter(nans.into_iter().map(finding(None)));
    let mut next = 0;
    while let Some(Finding { nan, frame }) = findings.get(next) {
        next += 1;
        let (Passage::Inherited(image), end) = (nan.passage.clone(), frame.unwrap_or(index)) else {
            continue;
        };
        let target = Target {
            image: Some(image),
            draw: None,
        };
        for frame in 0..end {
            let capture = probing.capture(frame)?;
            let mut first = probing.debugger.nans(&capture, &target)?;
            if first.is_empty() {
                continue;
            }
            let passage = findings[next - 1].nan.passage.clone();
            for heir in findings.iter_mut().filter(|it| it.nan.passage == passage) {
                heir.nan.passage = Passage::Relayed;
            }
            let is_known = |nan: &Nan| {
                let mut made = findings.iter().filter(|it| it.nan.passage == Passage::Made);
                made.any(|it| it.nan.origin.line == nan.origin.line)
            };
            first.retain(|nan| !is_known(nan));
            findings.extend(first.into_iter().map(finding(Some(frame))));
            break;
        }
    }
    Ok(findings)
}

/// `X,Y` or `X,Y,Z`.
fn pixel(text: &str) -> Result<[u32; 3]> {
    let numbers: Option<Vec<i64>> = text.split(',').map(|it| it.trim().parse().ok()).collect();
    let numbers = numbers.filter(|numbers| matches!(numbers.len(), 2 | 3));
    let numbers = numbers.context("write it as X,Y in whole pixels, such as 640,360")?;
    let mut pixel = [0; 3];
    for (slot, number) in pixel.iter_mut().zip(numbers) {
        let number = u32::try_from(number).ok();
        *slot =
            number.context("that is outside the picture, which starts at 0,0 in the top left")?;
    }
    Ok(pixel)
}
