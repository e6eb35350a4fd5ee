//! The figures of a run, worked out once so that every format agrees.

use super::frame::Frame;
use super::verdict::Verdict;
use super::{
    Invocations, PictureDifference, Ratio, Recorder, Series, SeriesName, Setup, Side, Summary,
};

/// The series that a comparison is of.
#[derive(Clone, Copy, Debug, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Basis {
    /// The device's time.
    Gpu,
    /// The whole frame's, where the host makes a mesh for each.
    Frame,
}

/// The outcome of comparing the scene with another.
#[derive(Clone, Debug)]
pub struct Against {
    /// The other scene's name or path.
    pub other: String,
    /// Which time was compared.
    pub basis: Basis,
    /// The scene's time over the other's.
    pub ratio: Ratio,
    /// How far their pictures differ.
    pub pictures: PictureDifference,
    /// Those of the other scene's first frame.
    pub invocations: Option<Invocations>,
}

/// A finished run. It displays as the terminal report.
pub struct Report<'a> {
    pub(super) setup: Setup,
    pub(super) recorder: &'a Recorder,
    pub(super) against: Option<Against>,
    /// Every frame, unless there is a comparison.
    pub(super) scene: Measurements,
    /// No frame, unless there is a comparison.
    pub(super) other: Measurements,
    pub(super) verdict: Option<Verdict>,
}

impl<'a> Report<'a> {
    /// With `against`, the recorder holds both scenes' frames in the order of [`super::side_of`].
    pub fn new(setup: Setup, recorder: &'a Recorder, against: Option<Against>) -> Self {
        let (scene, other): (Vec<_>, Vec<_>) = recorder
            .frames()
            .partition(|frame| against.is_none() || recorder.side(frame) == Side::Scene);
        Self {
            verdict: Verdict::of(&scene, setup.present_mode.is_some()),
            scene: Measurements::new(recorder, &scene),
            other: Measurements::new(recorder, &other),
            setup,
            recorder,
            against,
        }
    }

    /// The side that drew `frame`, if there are sides.
    pub(super) fn side(&self, frame: &Frame) -> Option<Side> {
        self.against.as_ref().map(|_| self.recorder.side(frame))
    }
}

/// What was measured of one scene.
pub(super) struct Measurements {
    pub frames: usize,
    pub series: Vec<Series>,
}

impl Measurements {
    fn new(recorder: &Recorder, frames: &[&Frame]) -> Self {
        Self {
            frames: frames.len(),
            series: recorder.series_of(frames.iter().copied()),
        }
    }

    pub fn frame_times(&self) -> Option<&Series> {
        self.series
            .iter()
            .find(|series| series.name == SeriesName::Frame)
    }

    /// In a comparison, these alone belong wholly to one side.
    pub fn gpu_series(&self) -> impl Iterator<Item = &Series> {
        self.series
            .iter()
            .filter(|series| matches!(series.name, SeriesName::Gpu | SeriesName::Span(_)))
    }

    pub fn frame_rate(&self) -> Option<FrameRate> {
        let Summary { mean, p99, .. } = self.frame_times()?.summary()?;
        (p99 > 0.0).then(|| FrameRate {
            mean: 1000.0 / mean,
            one_percent_low: 1000.0 / p99,
        })
    }
}

/// In frames a second.
#[derive(Clone, Copy, serde::Serialize)]
pub(super) struct FrameRate {
    pub mean: f64,
    pub one_percent_low: f64,
}
