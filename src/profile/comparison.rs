//! Whether one scene is really faster than another.
//!
//! 1. Each frame is paired with a neighbour of the other side. What the two share (drift, a burst
//!    of other work, the GPU's clock speed) cancels in the logarithm of their ratio.
//! 2. The estimate is a trimmed mean of those logarithms, so that spikes cannot move it. Its error
//!    comes from the winsorised values, after Tukey and McLaughlin.
//! 3. Neighbouring pairs may still be correlated, so the error is taken from the means of long
//!    batches of them and not from single pairs.

use distrs::StudentsT;
use serde::Serialize;

use super::series::{Sorted, mean};
use super::{ROUND_FRAMES, Side, side_of};

/// The fewest measured frames, of both sides together, that [`compare`] accepts.
pub const MIN_COMPARED_FRAMES: usize = 8 * ROUND_FRAMES;

const PAIRS_IN_ROUND: usize = ROUND_FRAMES / 2;
/// The share of pairs set aside at each end.
const TRIMMED_SHARE: f64 = 0.2;
/// More batches would barely narrow the interval, and shorter ones are less independent.
const MAX_BATCHES: usize = 30;
/// Widens the interval for a bias that no number of frames averages away: two copies of one scene
/// lie at different addresses, and so need not run at quite the same speed.
const BIAS_ALLOWANCE: f64 = 0.005;

/// The GPU time of a typical frame of one scene over that of the other, with a 95% interval.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Ratio {
    /// Below 1 when [`Side::Scene`] is the faster.
    pub ratio: f64,
    /// The interval's lower end.
    pub low: f64,
    /// The interval's upper end.
    pub high: f64,
}

impl Ratio {
    /// Whether the interval rules out equal speed.
    pub fn is_difference(&self) -> bool {
        self.low > 1.0 || self.high < 1.0
    }
}

/// There were too few GPU times for an interval.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "a comparison needs the GPU times of at least {MIN_COMPARED_FRAMES} frames, but has {usable}"
)]
pub struct TooFewFrames {
    /// The frames in whole, measured rounds.
    pub usable: usize,
}

/// Compares two interleaved scenes, where frame `k` was drawn as `side_of(k)`.
///
/// A round is left out if one of its times is NaN or not positive.
pub fn compare(gpu_times: &[f64]) -> Result<Ratio, TooFewFrames> {
    let pairs = log_ratios(gpu_times);
    let usable = 2 * pairs.len();
    let sorted = Sorted::new(pairs.iter().copied())
        .filter(|_| usable >= MIN_COMPARED_FRAMES)
        .ok_or(TooFewFrames { usable })?;

    let trimmed = (pairs.len() as f64 * TRIMMED_SHARE) as usize;
    let middle = &sorted.values()[trimmed..pairs.len() - trimmed];
    let estimate = average(middle);

    let (floor, ceiling) = (middle[0], middle[middle.len() - 1]);
    let winsorised: Vec<f64> = pairs
        .iter()
        .map(|pair| pair.clamp(floor, ceiling))
        .collect();
    let kept_share = middle.len() as f64 / pairs.len() as f64;
    let margin = margin_of_trimmed_mean(&batch_means(&winsorised), kept_share) + BIAS_ALLOWANCE;

    Ok(Ratio {
        ratio: estimate.exp(),
        low: (estimate - margin).exp(),
        high: (estimate + margin).exp(),
    })
}

/// `ln(scene / other)` for each pair of neighbours, in the order drawn.
fn log_ratios(gpu_times: &[f64]) -> Vec<f64> {
    let signed_log = |(frame, time): (usize, &f64)| match side_of(frame) {
        Side::Scene => time.ln(),
        Side::Other => -time.ln(),
    };
    let logs: Vec<f64> = gpu_times.iter().enumerate().map(signed_log).collect();
    let (rounds, _unfinished) = logs.as_chunks::<ROUND_FRAMES>();
    rounds
        .iter()
        .filter(|round| round.iter().all(|log| log.is_finite()))
        .flat_map(|[a, b, c, d]| [a + b, c + d])
        .collect()
}

/// Batches hold whole rounds, as nearly the same number as can be.
fn batch_means(pairs: &[f64]) -> Vec<f64> {
    let rounds = pairs.len() / PAIRS_IN_ROUND;
    let batches = rounds.min(MAX_BATCHES);
    let start = |batch: usize| batch * rounds / batches * PAIRS_IN_ROUND;
    (0..batches)
        .map(|batch| average(&pairs[start(batch)..start(batch + 1)]))
        .collect()
}

/// Half the width of the 95% interval, from independent winsorised values. Trimming to
/// `kept_share` of them costs both precision and degrees of freedom.
fn margin_of_trimmed_mean(values: &[f64], kept_share: f64) -> f64 {
    let count = values.len() as f64;
    let centre = average(values);
    let squares: f64 = values.iter().map(|value| (value - centre).powi(2)).sum();
    let variance = squares / (count - 1.0);
    let standard_error = (variance / count).sqrt() / kept_share;
    let degrees_of_freedom = (count * kept_share).floor() - 1.0;
    StudentsT::ppf(0.975, degrees_of_freedom) * standard_error
}

fn average(values: &[f64]) -> f64 {
    mean(values.iter().copied()).expect("the minimum number of frames leaves no slice empty")
}
