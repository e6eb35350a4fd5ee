//! What the probes found, as text, JSON and pictures. None of it needs a device.

mod colors;
mod costs;
mod json;
mod nans;
mod scale;
mod steps;
mod words;

pub use colors::{NAN_COLOR, Shown, heat_colors, nan_marks};
pub use costs::{CostTables, LineCosts};
pub use json::Document;
pub use nans::{Finding, NanReport};
pub use scale::with_scale;
pub use steps::TraceReport;
pub use words::{in_words, short_place};
