//! `profile --lines` and `--heat`.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::Args;
use vkmarble_glsl::harmless;

use super::probing::Frames;
use super::progress;
use crate::debug::{CostTables, LineCosts, heat_colors, with_scale};
use crate::export::{self, Alpha, Output};
use crate::render::{Costs, Gpu};
use crate::scene::Scene;

/// The first frames of a simulation set it up, and so are not like the rest.
const SETTLED_FRAME: u32 = 16;

#[derive(Args)]
pub struct LineOptions {
    /// Add each function's and each line's share of a frame's work, or of the pass that fills IMAGE
    #[arg(long, value_name = "IMAGE", require_equals = true, conflicts_with_all = ["registers", "commands"])]
    lines: Option<Option<String>>,
    /// Write the work of each pixel, in false colour
    #[arg(long, value_name = "FILE.png", conflicts_with_all = ["registers", "commands"])]
    pub heat: Option<PathBuf>,
}

pub struct Counted {
    costs: Costs,
    /// In words.
    subject: String,
    is_listed: bool,
}

impl LineOptions {
    pub fn image(&self) -> Option<&str> {
        self.lines.as_ref()?.as_deref()
    }

    /// Nothing, unless either option was given.
    pub fn count(&self, gpu: &Gpu, scene: &Arc<Scene>, frames: &Frames) -> Result<Option<Counted>> {
        if self.lines.is_none() && self.heat.is_none() {
            return Ok(None);
        }
        let _progress = progress::spinner("counting");
        let mut probing = frames.start(gpu, scene, 0)?;
        let frame = if probing.player.built.has_history() {
            SETTLED_FRAME
        } else {
            0
        };
        let capture = probing.capture(frame)?;
        Ok(Some(Counted {
            costs: probing.debugger.costs(&capture, self.image())?,
            subject: match self.image() {
                Some(image) => format!("`{}` in frame {frame}", harmless(image)),
                None => format!("frame {frame}"),
            },
            is_listed: self.lines.is_some(),
        }))
    }
}

impl Counted {
    pub fn tables(&self) -> Option<CostTables<'_>> {
        let (costs, subject) = (&self.costs, &self.subject);
        self.is_listed.then_some(CostTables { costs, subject })
    }

    pub fn json(&self) -> Option<LineCosts<'_>> {
        self.is_listed.then(|| LineCosts::new(&self.costs))
    }

    pub fn write_heat(&self, output: &Output) -> Result<()> {
        let (colors, most) = heat_colors(&self.costs.heat);
        export::picture(output, with_scale(colors, most).into(), Alpha::Ignored)
    }
}
