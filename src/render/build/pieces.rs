//! Running a bake in pieces.
//!
//! There is one queue, so a bake in one piece would hold up the window's frames until it ended.
//! Between pieces, frames get their turn and a newer edit can cancel the bake. A piece may be a few
//! rows of one run, or thousands of whole runs.

use std::ops::Range;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::request::Cancelled;
use crate::gpu::{Label, Recording, Stalled};
use crate::render::context::Gpu;
use crate::render::pass::{BoundPass, PassInputs};
use crate::render::submissions::Submissions;
use crate::render::timer::FrameTimer;
use crate::scene::Round;

/// How long a piece should take.
const PIECE: Duration = Duration::from_millis(25);

/// A bake whose pieces do end is slow rather than stuck, and gets this many times as long.
const ALLOWANCE: u32 = 12;

/// A run of however few texels costs as much as this many. It also bounds a piece's commands.
const TEXELS_OF_OVERHEAD: usize = 1024;

/// Passes that run in turn, for some rounds.
pub struct Bake<'a> {
    pub label: &'a Label,
    pub passes: &'a [BoundPass],
    pub rounds: Range<u32>,
    /// How many rounds there are, with those before and after these.
    pub round_count: u32,
    pub inputs: &'a PassInputs<'a>,
}

/// How far a bake has been recorded.
#[derive(Default)]
struct Cursor {
    round: u32,
    pass: usize,
    part: u32,
}

impl Bake<'_> {
    pub fn run(
        &self,
        gpu: &Gpu,
        timer: &mut FrameTimer,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<()> {
        let in_a_round: usize = self.passes.iter().map(cost_of).sum();
        let all = in_a_round.saturating_mul(self.rounds.len());
        let limit = gpu.limit(in_a_round);
        let mut submissions = Submissions::new(gpu, "bake", timer)?;
        let mut cursor = Cursor {
            round: self.rounds.start,
            ..Cursor::default()
        };
        let (mut budget, mut done, mut elapsed) = (1, 0, Duration::ZERO);
        loop {
            let mut recording = submissions.begin(timer, limit)?;
            recording.reserve_spans(1);
            let spent = recording.timed(self.label, |recording| {
                self.record_piece(recording, &mut cursor, budget)
            });
            recording.submit()?;
            let took = wait_for_piece(gpu, &mut submissions, timer, limit)?;
            if cursor.round == self.rounds.end {
                return Ok(());
            }
            done += spent;
            elapsed += took;
            let whole = elapsed.as_secs_f64() * all as f64 / done as f64;
            if is_cancelled() {
                bail!(Cancelled);
            }
            // At this pace it cannot finish in time, so there is no use in waiting to see.
            if elapsed > gpu.timeout && whole > gpu.limit(all).as_secs_f64() * f64::from(ALLOWANCE)
            {
                bail!(
                    "it would take about {whole:.0} s. A shader may have a loop that never ends; if it is only slow, raise --timeout"
                );
            }
            // Waiting behind a frame is not this piece's cost, so a piece grows until it is the
            // larger part of the wait, and shrinks only when it is far too long.
            budget = if took < PIECE {
                spent.saturating_mul(4)
            } else if took < 4 * PIECE {
                spent + spent.div_ceil(4)
            } else {
                spent.div_ceil(2)
            };
        }
    }

    /// Records about `budget` texels of work, and at least one part. Gives what that came to.
    fn record_piece(&self, recording: &mut Recording, cursor: &mut Cursor, budget: usize) -> usize {
        let mut spent = 0;
        while spent < budget && cursor.round < self.rounds.end {
            if (cursor.pass, cursor.part) == (0, 0) {
                self.begin_round(recording, cursor.round);
            }
            let pass = &self.passes[cursor.pass];
            let all_parts = pass.parts().end;
            let part_cost = cost_of(pass).div_ceil(all_parts as usize);
            let affordable = (budget - spent).div_ceil(part_cost);
            let count = affordable.min((all_parts - cursor.part) as usize);
            let parts = cursor.part..cursor.part + count as u32;
            cursor.part = parts.end;
            let round = Round {
                index: cursor.round,
                count: self.round_count,
            };
            pass.record(recording, self.inputs, round, parts);
            spent += count * part_cost;
            if cursor.part == all_parts {
                cursor.part = 0;
                cursor.pass = (cursor.pass + 1) % self.passes.len();
                cursor.round += u32::from(cursor.pass == 0);
            }
        }
        spent
    }

    fn begin_round(&self, recording: &mut Recording, round: u32) {
        for pass in self.passes {
            // So that texels which a shader skips are the same on every device.
            if round == 0 {
                pass.clear(recording);
            }
            pass.keep_previous(recording);
        }
    }
}

fn cost_of(pass: &BoundPass) -> usize {
    pass.texel_count + TEXELS_OF_OVERHEAD
}

/// Gives the time that it took, without any that the program spent suspended, or the driver compiling.
fn wait_for_piece(
    gpu: &Gpu,
    submissions: &mut Submissions,
    timer: &mut FrameTimer,
    limit: Duration,
) -> Result<Duration> {
    let mut took = Duration::ZERO;
    while took <= limit {
        let start = Instant::now();
        let is_done = submissions.poll(timer, PIECE)?;
        if is_done || !gpu.device.is_compiling()? {
            took += start.elapsed().min(2 * PIECE);
        }
        if is_done {
            return Ok(took);
        }
    }
    bail!(Stalled(limit))
}
