//! What decides whether a picture is drawn again, and how well.

use std::time::Instant;

use crate::app::state::Version;
use crate::render::{FrameInputs, Quality};
use crate::scene::{Camera, Moment};

/// A spell of previews.
#[derive(Clone, Copy)]
pub enum PreviewUntil {
    /// Its end is set when this frame is done.
    FrameIsDone,
    Time(Instant),
}

/// All that a picture depends on.
#[derive(Clone, Copy, PartialEq)]
pub struct FrameKey {
    pub revision: u64,
    pub camera: Camera,
    pub moment: Moment,
    pub size: [u32; 2],
    pub quality: Quality,
}

impl PreviewUntil {
    pub fn lasts(self) -> bool {
        !matches!(self, Self::Time(end) if end <= Instant::now())
    }
}

impl FrameKey {
    pub fn of(self, version: &Version) -> FrameInputs<'_> {
        let Self {
            camera,
            moment,
            size,
            quality,
            ..
        } = self;
        FrameInputs {
            built: &version.built,
            values: &version.values,
            camera,
            moment,
            size,
            quality,
        }
    }
}
