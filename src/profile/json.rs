//! The report as JSON.

use std::io::{self, Write};

use indexmap::IndexMap;
use serde::Serialize;

use super::report::FrameRate;
use super::series::round_to_nanoseconds;
use super::verdict::Limit;
use super::{Basis, Invocations, PictureDifference, Ratio, Report, Series, Setup, Summary};

/// Raised when a key changes its meaning or goes away.
const FORMAT: u32 = 1;

type Timings = IndexMap<String, Option<Summary>>;

#[derive(Serialize)]
struct Document<'a, T> {
    format: u32,
    #[serde(flatten)]
    setup: &'a Setup,
    /// Like `wall_ms`, this covers both sides of a comparison.
    frames: usize,
    wall_ms: Option<f64>,
    fps: Option<FrameRate>,
    limit: Option<Limit>,
    timings: Timings,
    #[serde(skip_serializing_if = "Option::is_none")]
    against: Option<Comparison<'a>>,
    #[serde(flatten)]
    more: T,
}

#[derive(Serialize)]
struct Comparison<'a> {
    other: &'a str,
    basis: Basis,
    #[serde(flatten)]
    ratio: Ratio,
    is_difference: bool,
    pictures: PictureDifference,
    /// This and what follows are of the other scene.
    frames: usize,
    invocations: Option<Invocations>,
    timings: Timings,
}

impl Report<'_> {
    /// Writes the report as one JSON object, with `null` for whatever was not measured.
    pub fn write_json(&self, out: impl Write) -> io::Result<()> {
        self.write_json_with((), out)
    }

    /// The same, with the keys of `more` added.
    pub fn write_json_with(&self, more: impl Serialize, mut out: impl Write) -> io::Result<()> {
        let document = Document {
            format: FORMAT,
            setup: &self.setup,
            frames: self.recorder.len(),
            wall_ms: self.recorder.wall_time().map(round_to_nanoseconds),
            fps: self.scene.frame_rate(),
            limit: self.verdict.map(|verdict| verdict.limit),
            timings: timings(self.scene.series.iter()),
            against: self.against.as_ref().map(|against| Comparison {
                other: &against.other,
                basis: against.basis,
                ratio: against.ratio,
                is_difference: against.ratio.is_difference(),
                pictures: against.pictures,
                frames: self.other.frames,
                invocations: against.invocations,
                timings: timings(self.other.gpu_series()),
            }),
            more,
        };
        serde_json::to_writer_pretty(&mut out, &document)?;
        writeln!(out)?;
        out.flush()
    }
}

fn timings<'a>(series: impl Iterator<Item = &'a Series>) -> Timings {
    series
        .map(|series| (series.name.to_string(), series.summary()))
        .collect()
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::super::fixture::{self, AWKWARD_NAMES};

    #[test]
    fn it_has_the_documented_keys() {
        let recorder = fixture::run(40, &AWKWARD_NAMES);
        let report = fixture::json(&fixture::compared(&recorder));
        assert_eq!(report["format"], 1);
        assert_eq!(report["device"]["name"], "llvmpipe");
        assert_eq!(report["size"], json!([1280, 720]));
        assert_eq!(report["frames"], 40);
        assert_eq!(
            report["validation"],
            json!({"enabled": true, "errors": 0, "warnings": 2})
        );
        assert_eq!(
            report["costs"],
            json!([{"kind": "compile", "name": "marble.frag", "ms": 12.0}])
        );
        assert_eq!(report["limit"], "gpu");
        assert_eq!(report["against"]["frames"], 20);
        assert!(
            ["ratio", "low", "high"]
                .iter()
                .all(|key| report["against"][key].is_f64())
        );
        for name in AWKWARD_NAMES {
            assert!(
                report["timings"][format!("gpu:{name}")]["p50"].is_f64(),
                "{name:?}"
            );
        }
    }

    #[test]
    fn what_was_not_measured_is_null() {
        let recorder = fixture::run(5, &[]);
        let mut report = fixture::report(&recorder);
        report.setup.invocations = None;
        let report = fixture::json(&report);
        assert_eq!(report["timings"].get("gpu"), Some(&json!(null)));
        assert_eq!(report.get("invocations"), Some(&json!(null)));
        assert_eq!(report.get("against"), None);
    }
}
