//! Running a compute shader over an image, in pieces.
//!
//! There is one queue, so a bake in one piece would hold up the window's frames until it ended.
//! Between pieces, frames get their turn and a newer edit can cancel the bake.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use vkmarble_glsl::Workgroup;

use super::{Cancelled, Gpu};
use crate::gpu::{Access, Bindings, Commands, Image, Label, Pipeline, Stalled};

/// How long a piece should take.
const PIECE: Duration = Duration::from_millis(25);

/// A bake whose pieces do end is slow rather than stuck, and gets this many times as long.
const ALLOWANCE: u32 = 12;

pub struct Dispatch<'a> {
    pub label: Label,
    pub image: &'a Arc<Image>,
    pub pipeline: Arc<Pipeline>,
    pub bindings: Arc<Bindings>,
    pub constants: &'a [u8],
    pub workgroup: &'a Workgroup,
}

impl Dispatch<'_> {
    /// Runs one invocation for each texel, and leaves the image ready to sample.
    pub fn run(
        &self,
        commands: &mut Commands,
        gpu: &Gpu,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<()> {
        let desc = self.image.desc;
        let [columns, rows, layers] =
            [0, 1, 2].map(|axis| desc.size[axis].div_ceil(self.workgroup.size[axis]));
        let (limit, all_rows) = (gpu.limit(desc.texel_count()), rows * layers);
        // A shader that reads gl_NumWorkGroups would see the size of a piece, so it gets just one.
        let mut piece_rows = if self.workgroup.counts_groups {
            all_rows
        } else {
            1
        };
        let (mut done, mut elapsed) = (0, Duration::ZERO);
        while done < all_rows {
            let (row, layer) = (done % rows, done / rows);
            let count = match row == 0 && piece_rows >= rows {
                true => [columns, rows, (piece_rows / rows).min(layers - layer)],
                false => [columns, piece_rows.min(rows - row), 1],
            };
            let is_first = done == 0;
            done += count[1] * count[2];

            let mut recording = commands.begin(limit)?;
            recording.labelled(&self.label, |recording| {
                match is_first {
                    true => recording.clear_for_compute(self.image),
                    false => recording.transition(
                        self.image,
                        Access::ComputeStorage,
                        Access::ComputeStorage,
                    ),
                }
                recording.dispatch(
                    &self.pipeline,
                    &self.bindings,
                    self.constants,
                    [0, row, layer],
                    count,
                );
                if done == all_rows {
                    recording.transition(self.image, Access::ComputeStorage, Access::Sampled);
                }
            });
            recording.submit()?;

            let took = wait_for_piece(commands, gpu, limit)?;
            elapsed += took;
            let whole = elapsed.mul_f64(f64::from(all_rows) / f64::from(done));
            if done < all_rows && is_cancelled() {
                bail!(Cancelled);
            } else if done < all_rows && elapsed > gpu.timeout && whole > limit * ALLOWANCE {
                // At this pace it cannot finish in time, so there is no use in waiting to see.
                bail!(
                    "it would take about {whole:.0?}. A shader may have a loop that never ends; if it is only slow, raise --timeout"
                );
            }
            // Waiting behind a frame is not this piece's cost, so a piece grows until it is the
            // larger part of the wait, and shrinks only when it is far too long.

            piece_rows = if took < PIECE {
                piece_rows.saturating_mul(4)
            } else if took < 4 * PIECE {
                piece_rows + piece_rows.div_ceil(4)
            } else {
                piece_rows.div_ceil(2)
            }
            .min(all_rows);
        }
        Ok(())
    }
}

/// Gives the time that it took, without any that the program spent suspended, or the driver compiling.
fn wait_for_piece(commands: &mut Commands, gpu: &Gpu, limit: Duration) -> Result<Duration> {
    let mut took = Duration::ZERO;
    while took <= limit {
        let start = Instant::now();
        let is_done = commands.poll(PIECE)?;
        if is_done || !gpu.device.is_compiling()? {
            took += start.elapsed().min(2 * PIECE);
        }
        if is_done {
            return Ok(took);
        }
    }
    bail!(Stalled(limit))
}
