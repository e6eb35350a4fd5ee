//! Where the work of a frame goes: by function, by line and by pixel.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use vkmarble_glsl::probe::{Counter, Counts, FunctionWork, Processor, Region};
use vkmarble_glsl::{Line, Stage};

use super::capture::{Capture, Subject, Target};
use super::debugger::{Debugger, Kind, Placing, Replay, pieces};
use super::map::Map;
use crate::scene::Extent;

/// The name of all the code that the host adds, such as the studio's lighting.
const HOST: &str = "(vkmarble)";

pub struct Costs {
    /// First the one whose removal would save the most.
    pub functions: Vec<FunctionCost>,
    /// The dearest first.
    pub lines: Vec<LineCost>,
    /// The work of each pixel, in additions. It leaves out the passes with a size of their own.
    pub heat: Map<f32>,
}

pub struct FunctionCost {
    pub name: Arc<str>,
    /// The host's code has none.
    pub line: Option<Line>,
    /// Shares of 1. `total` includes the functions that it calls.
    pub own: f64,
    pub total: f64,
    is_entry: bool,
}

pub struct LineCost {
    pub line: Line,
    /// The mean for an invocation of the shaders that have the line.
    pub runs: f64,
    pub share: f64,
    invocations: f64,
}

type LineKey = (PathBuf, u32);

/// The sums over some shaders, in runs and in additions.
#[derive(Default)]
struct Ledger {
    functions: BTreeMap<(Option<LineKey>, Arc<str>), FunctionCost>,
    lines: BTreeMap<LineKey, LineCost>,
}

impl Debugger {
    /// Those of one frame, or of the one pass that fills `image`, which may be a bake.
    pub fn costs(&mut self, capture: &Capture, image: Option<&str>) -> Result<Costs> {
        let target = Target {
            image: image.map(str::to_owned),
            draw: None,
        };
        let (runs, size) = match image {
            Some(_) => capture
                .find(&target)
                .map(|it| (vec![it.run], [it.run.grid[0], it.run.grid[1]]))?,
            None => (
                capture.runs.iter().filter(|it| !it.is_bake).collect(),
                capture.size,
            ),
        };
        let (mut ledger, mut heat) = (Ledger::default(), Map::<f32>::new(size));
        for run in runs {
            let mut work = Map::new([run.grid[0], run.grid[1]]);
            for subject in run.subjects() {
                self.count(capture, subject, &mut ledger, &mut work)?;
                let (stage, draw) = (Stage::Vertex, subject.gpu_draw());
                if draw.is_some_and(|it| it.draw.has_own_vertex_shader)
                    && self.gpu.device.can_store_in(stage)
                {
                    self.count(
                        capture,
                        Subject { stage, ..subject },
                        &mut ledger,
                        &mut work,
                    )?;
                }
            }
            if image.is_some() || run.pass.outputs[0].extent != Extent::Fixed {
                let density = run.rounds as f32 * work.cells.len() as f32 / heat.cells.len() as f32;
                let spread = work.stretched(size, |work, _| work * density);
                (heat.cells.iter_mut().zip(spread.cells)).for_each(|(sum, work)| *sum += work);
            }
        }
        Ok(ledger.into_costs(heat))
    }

    fn count(
        &mut self,
        capture: &Capture,
        subject: Subject,
        ledger: &mut Ledger,
        work: &mut Map<f32>,
    ) -> Result<()> {
        let processor = match self.gpu.device.driver.shades_on_cpu {
            true => Processor::Cpu,
            false => Processor::Gpu,
        };
        let counter = self.probe(subject, Kind::Count, |it| Counter::new(it, processor))?;
        let (run, is_vertex) = (subject.run, subject.stage == Stage::Vertex);
        // Every vertex runs, however few pixels are drawn.
        let whole = if is_vertex {
            Region::point([0; 3])
        } else {
            run.whole()
        };
        let mut counts = Counts::default();
        for piece in pieces(whole) {
            let replay = Replay::new(subject, &*counter, Placing::InPlace, piece);
            let findings = self.replay(capture, replay)?;
            let points = piece
                .points()
                .zip(counter.read(findings.cells(), &mut counts));
            for (point, amount) in points.filter(|_| !is_vertex) {
                *work.at_mut(run.upright(point)) += amount as f32;
            }
        }
        let is_hosts = run.shown_image().is_some();
        let rounds = f64::from(run.rounds);
        for function in counter.functions(&counts) {
            let is_hosts = is_hosts || function.is_hosts;
            ledger.add_function(
                &FunctionWork {
                    is_hosts,
                    ..function
                },
                rounds,
            );
        }
        for line in counter.lines(&counts).into_iter().filter(|_| !is_hosts) {
            let sum = ledger.lines.entry(key(&line.line)).or_insert(LineCost {
                line: line.line,
                runs: 0.0,
                share: 0.0,
                invocations: 0.0,
            });
            sum.runs += line.runs as f64;
            sum.share += line.work * rounds;
            sum.invocations += counter.invocations(&counts) as f64;
        }
        Ok(())
    }
}

impl Ledger {
    fn add_function(&mut self, function: &FunctionWork, rounds: f64) {
        let (name, line, total) = match function.is_hosts {
            true => (HOST.into(), None, function.own),
            false => (function.name.clone(), Some(&function.line), function.total),
        };
        let sum = self.functions.entry((line.map(key), Arc::clone(&name)));
        let sum = sum.or_insert(FunctionCost {
            name,
            line: line.cloned(),
            own: 0.0,
            total: 0.0,
            is_entry: function.is_entry,
        });
        sum.own += function.own * rounds;
        sum.total += total * rounds;
    }

    fn into_costs(self, heat: Map<f32>) -> Costs {
        let mut functions = Vec::from_iter(self.functions.into_values());
        let mut lines = Vec::from_iter(self.lines.into_values());
        let all = functions.iter().map(|it| it.own).sum::<f64>().max(1.0);
        for function in &mut functions {
            function.own /= all;
            function.total /= all;
        }
        for line in &mut lines {
            line.runs /= line.invocations.max(1.0);
            line.share /= all;
        }
        // Every call is under an entry point, which would otherwise always come first.
        let saving = |it: &FunctionCost| if it.is_entry { it.own } else { it.total };
        functions.sort_by(|a, b| saving(b).total_cmp(&saving(a)));
        lines.sort_by(|a, b| b.share.total_cmp(&a.share));
        Costs {
            functions,
            lines,
            heat,
        }
    }
}

fn key(line: &Line) -> LineKey {
    (line.file.path.clone(), line.number)
}
