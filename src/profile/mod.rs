//! The half of the profiler that needs no GPU: it collects timings and says what they mean.
//!
//! A [`Recorder`] is fed as frames are drawn. A [`Report`] reads it and writes text, JSON, CSV or a
//! trace. To compare two scenes, draw each frame as [`side_of`] says and call [`compare`].
//!
//! Every time held in an `f64` is in milliseconds.
//!
//! ```
//! use vkmarble::profile::{Side, compare, side_of};
//!
//! let time_of = |frame| if side_of(frame) == Side::Scene { 2.0 } else { 4.0 };
//! let found = compare(&(0..64).map(time_of).collect::<Vec<f64>>())?;
//! assert!(found.is_difference() && (found.ratio - 0.5).abs() < 1e-9);
//! # Ok::<(), anyhow::Error>(())
//! ```

mod commands;
mod comparison;
mod csv;
mod frame;
mod histogram;
mod json;
mod picture;
mod recorder;
mod registers;
mod report;
mod schedule;
mod series;
mod setup;
mod terminal;
mod trace;
mod verdict;

#[cfg(test)]
mod fixture;

pub use commands::Command;
pub use comparison::{MIN_COMPARED_FRAMES, Ratio, TooFewFrames, compare};
pub use frame::{FrameId, Span, Wait};
pub use picture::PictureDifference;
pub use recorder::Recorder;
pub use registers::{Executable, Figure, PipelineStatistics, RegisterTables, Statistic};
pub use report::{Against, Basis, Report};
pub use schedule::{ROUND_FRAMES, Side, side_of};
pub use series::{Series, SeriesName, Summary};
pub use setup::{Cost, CostKind, DeviceInfo, GpuMemory, Invocations, Setup, ValidationCounts};

fn milliseconds(duration: std::time::Duration) -> f64 {
    duration.as_nanos() as f64 / 1e6
}
