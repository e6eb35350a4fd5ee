//! What the window asks about the inside of its picture's shaders.

use anyhow::Result;
use vkmarble_glsl::probe::Watch;

use crate::debug::{Shown, heat_colors, nan_marks};
use crate::render::{Capture, Costs, Debugger, Map, Nan, PixelTrace, Target};

#[derive(Clone, PartialEq)]
pub enum Question {
    Trace(Target, [u32; 2]),
    /// The value under the pointer.
    Peek([u32; 2]),
    /// With the number of the assignment, or 0 for the last.
    Watch(Watch, u32),
    Nans,
    Costs,
}

/// Its colours are sRGB, and go over the whole picture.
pub enum Finding {
    Trace(PixelTrace),
    /// With a line that gives the range.
    Watch(String, Map<[u8; 4]>),
    Nans(Vec<Nan>, Map<[u8; 4]>),
    /// With the work of the lightest colour.
    Costs(Costs, Map<[u8; 4]>, f32),
}

impl Question {
    /// Whether it takes several times a frame's work, for an answer that can wait.
    pub fn is_heavy(&self) -> bool {
        matches!(self, Self::Nans | Self::Costs)
    }

    pub(super) fn answer(&self, debugger: &mut Debugger, capture: &Capture) -> Result<Finding> {
        Ok(match self {
            Self::Trace(target, [x, y]) => {
                Finding::Trace(debugger.trace(capture, target, [*x, *y, 0])?)
            }
            Self::Peek([x, y]) => {
                Finding::Trace(debugger.trace(capture, &Target::default(), [*x, *y, 0])?)
            }
            Self::Watch(watch, number) => {
                let shown = Shown::new(debugger.watch(capture, watch, *number)?);
                Finding::Watch(shown.to_string(), shown.colors(capture.size))
            }
            Self::Nans => {
                let (pixels, nans) = debugger.nan_pixels(capture)?;
                Finding::Nans(nans, nan_marks(&pixels))
            }
            Self::Costs => {
                let costs = debugger.costs(capture, None)?;
                let (colors, most) = heat_colors(&costs.heat);
                Finding::Costs(costs, colors, most)
            }
        })
    }
}
