//! A value for each frame, and its percentiles.

use std::fmt;

use serde::Serialize;

/// What a series measures. It displays as the name used in every output.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum SeriesName {
    /// From one frame's start to the next.
    Frame,
    /// The host's own work.
    Cpu,
    /// The host, blocked.
    Wait,
    /// All of a frame's submissions.
    Gpu,
    /// One named part of them.
    Span(String),
}

impl fmt::Display for SeriesName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Frame => f.pad("frame"),
            Self::Cpu => f.pad("cpu"),
            Self::Wait => f.pad("wait"),
            Self::Gpu => f.pad("gpu"),
            Self::Span(name) => f.pad(&format!("gpu:{name}")),
        }
    }
}

/// One measurement over many frames.
#[derive(Clone, Debug, PartialEq)]
pub struct Series {
    /// What was measured.
    pub name: SeriesName,
    /// In ms, one for each frame. `None` where there was no measurement.
    pub values: Vec<Option<f64>>,
}

/// The figures of a series, in ms. Percentiles are by nearest rank.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Summary {
    /// The arithmetic mean.
    pub mean: f64,
    /// The median.
    pub p50: f64,
    /// The 95th percentile.
    pub p95: f64,
    /// The 99th percentile.
    pub p99: f64,
    /// The largest value.
    pub max: f64,
}

impl Series {
    pub(super) fn new(name: SeriesName, values: impl Iterator<Item = Option<f64>>) -> Self {
        let values = values
            .map(|value| value.map(round_to_nanoseconds))
            .collect();
        Self { name, values }
    }

    /// The values that are not missing.
    pub fn measured(&self) -> impl Iterator<Item = f64> {
        self.values.iter().flatten().copied()
    }

    /// `None` if nothing was measured.
    pub fn summary(&self) -> Option<Summary> {
        let sorted = Sorted::new(self.measured())?;
        Some(Summary {
            mean: mean(self.measured())?,
            p50: sorted.percentile(50),
            p95: sorted.percentile(95),
            p99: sorted.percentile(99),
            max: sorted.percentile(100),
        })
    }
}

/// No clock is finer, and short decimals read back exactly in any CSV or JSON parser.
pub(super) fn round_to_nanoseconds(ms: f64) -> f64 {
    (ms * 1e6).round() / 1e6
}

pub(super) fn mean(values: impl Iterator<Item = f64>) -> Option<f64> {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    (count > 0.0).then(|| sum / count)
}

/// At least one value, in ascending order.
pub(super) struct Sorted(Vec<f64>);

impl Sorted {
    pub fn new(values: impl Iterator<Item = f64>) -> Option<Self> {
        let mut values: Vec<f64> = values.collect();
        values.sort_by(f64::total_cmp);
        (!values.is_empty()).then_some(Self(values))
    }

    /// The rank is found in integers, because `0.07 * 100.0` is a little over 7.
    pub fn percentile(&self, percent: usize) -> f64 {
        let rank = (self.0.len() * percent).div_ceil(100);
        self.0[rank.saturating_sub(1)]
    }

    pub fn values(&self) -> &[f64] {
        &self.0
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn summary(values: impl IntoIterator<Item = Option<f64>>) -> Option<Summary> {
        Series::new(SeriesName::Gpu, values.into_iter()).summary()
    }

    #[test]
    fn percentiles_are_by_nearest_rank() {
        let up_to = |count| summary((1..=count).rev().map(|n| Some(f64::from(n)))).unwrap();
        let percentiles = |summary: Summary| [summary.p50, summary.p95, summary.p99, summary.max];
        assert_eq!(percentiles(up_to(100)), [50.0, 95.0, 99.0, 100.0]);
        assert_eq!(percentiles(up_to(21)), [11.0, 20.0, 21.0, 21.0]);
        assert_eq!(percentiles(up_to(1)), [1.0; 4]);
    }

    #[test]
    fn missing_values_are_not_zeros() {
        assert_eq!(summary([None, Some(4.0), Some(2.0)]).unwrap().mean, 3.0);
        assert_eq!(summary([None, None]), None);
    }
}
