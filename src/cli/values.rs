//! Parsers for the values of options.

use std::ops::Range;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};

use crate::render::{MAX_PICTURE_PIXELS, MAX_PICTURE_SIDE};
use crate::scene::Literal;

/// `WxH`.
pub fn picture_size(text: &str) -> Result<[u32; 2]> {
    within_picture_limits(sides(text)?)
}

/// `WxH`, or `N` for a square. Its limits depend on what it is for.
pub fn image_size(text: &str) -> Result<[u32; 2]> {
    let square = text.trim().parse().map(|side| [side; 2]);
    square.or_else(|_| sides(text))
}

pub fn within_picture_limits([width, height]: [u32; 2]) -> Result<[u32; 2]> {
    ensure!(
        [width, height]
            .iter()
            .all(|side| (1..=MAX_PICTURE_SIDE).contains(side))
            && u64::from(width) * u64::from(height) <= MAX_PICTURE_PIXELS,
        "each side must be from 1 to {MAX_PICTURE_SIDE}, with at most {MAX_PICTURE_PIXELS} pixels in all"
    );
    Ok([width, height])
}

/// `N` or `XxYxZ`.
pub fn volume_size(text: &str) -> Result<[u32; 3]> {
    one_or_three(text, &['x', 'X', '×']).context("write it as N or XxYxZ, such as 256 or 128x64x32")
}

/// `S` or `X,Y,Z`.
pub fn scale(text: &str) -> Result<[f64; 3]> {
    one_or_three(text, &[',']).context("write it as S or X,Y,Z, such as 0.1 or 0.1,0.2,0.1")
}

/// `X,Y,Z`.
pub fn angles(text: &str) -> Result<[f32; 3]> {
    three(text).context("write it as X,Y,Z in degrees, such as 50,0,0")
}

/// `X,Y,Z`.
pub fn point(text: &str) -> Result<[f32; 3]> {
    three(text).context("write it as X,Y,Z, such as 0,0.5,0")
}

/// `NAME=VALUE`.
pub fn assignment(text: &str) -> Result<(String, Literal)> {
    let (name, value) = text
        .split_once('=')
        .context("write it as NAME=VALUE, such as frequency=9")?;
    Ok((name.trim().to_owned(), Literal(value.to_owned())))
}

/// `A..B`, which leaves out B, `A..=B`, or `N` for `0..N`.
pub fn frames(text: &str) -> Result<Range<u32>> {
    let (first, last) = text.split_once("..").unwrap_or(("0", text));
    let number = |text: &str| text.trim().parse::<u32>().ok();
    let end = last
        .strip_prefix('=')
        .map_or_else(|| number(last), |last| number(last)?.checked_add(1));
    let (first, end) = number(first)
        .zip(end)
        .context("write it as A..B, such as 0..100 for frames 0 to 99")?;
    ensure!(
        first < end,
        "that is no frames: A..B runs from A to just before B"
    );
    Ok(first..end)
}

pub fn time(text: &str) -> Result<f64> {
    within(text, -1e12, 1e12)
}

pub fn rate(text: &str) -> Result<f64> {
    within(text, 1e-3, 1e6)
}

pub fn seconds(text: &str) -> Result<Duration> {
    within(text, 0.01, 1e6).map(Duration::from_secs_f64)
}

pub fn levels(text: &str) -> Result<f64> {
    within(text, 0.0, 255.0)
}

pub fn ratio(text: &str) -> Result<f64> {
    within(text, 1e-3, 1e3)
}

pub fn samples(text: &str) -> Result<u32> {
    match text.parse() {
        Ok(samples @ (1 | 2 | 4 | 8 | 16 | 32 | 64)) => Ok(samples),
        _ => bail!("it must be 1 (off), 2, 4, 8, 16, 32 or 64"),
    }
}

fn within(text: &str, least: f64, most: f64) -> Result<f64> {
    let number = text
        .trim()
        .parse()
        .ok()
        .filter(|number| (least..=most).contains(number));
    number.with_context(|| format!("it must be a number from {least} to {most}"))
}

fn sides(text: &str) -> Result<[u32; 2]> {
    let sides = list(text, &['x', 'X', '×']).and_then(|sides| sides.try_into().ok());
    sides.context("write it as WIDTHxHEIGHT, such as 1280x720")
}

fn three(text: &str) -> Option<[f32; 3]> {
    list(text, &[','])?.try_into().ok()
}

fn one_or_three<T: FromStr + Copy>(text: &str, separators: &[char]) -> Option<[T; 3]> {
    match list(text, separators)?[..] {
        [all] => Some([all; 3]),
        [x, y, z] => Some([x, y, z]),
        _ => None,
    }
}

fn list<T: FromStr>(text: &str, separators: &[char]) -> Option<Vec<T>> {
    text.split(separators)
        .map(|part| part.trim().parse().ok())
        .collect()
}

pub fn channel(text: &str) -> Result<(u32, PathBuf), String> {
    let parts = text.split_once('=').filter(|(_, file)| !file.is_empty());
    let channel = parts.and_then(|(number, file)| Some((number.parse().ok()?, file.into())));
    channel.ok_or_else(|| "write a number and a file, as in 0=wall.png".to_owned())
}
