//! A graph of passes over whole numbers, evaluated on the CPU as docs/passes.md describes it.

/// A prime below 2048, so that even a 16-bit float holds each value exactly.
pub const MODULUS: u32 = 2039;
pub const PICTURE_SIZE: [u32; 2] = [10, 6];
pub const VIEWS: usize = 2;

pub struct Graph {
    pub resources: Vec<Resource>,
    /// Each reads this frame's contents only from those before it. The last draws the picture.
    pub loops: Vec<Loop>,
}

#[derive(Clone, Copy)]
pub struct Resource {
    /// `None` for a buffer.
    pub format: Option<&'static str>,
    pub size: [u32; 2],
    pub scale: Option<f32>,
    pub has_mip_levels: bool,
}

/// Passes that take turns.
pub struct Loop {
    pub passes: Vec<Pass>,
    pub repeat: Repeat,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    Steps(u32),
    Iterations(u32),
}

pub struct Pass {
    pub kind: Kind,
    pub writes: Vec<usize>,
    /// One, or for draws one for each view that has a draw.
    pub formulas: Vec<Formula>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// One that `skips` stores no multiple of 3.
    Compute {
        loads: bool,
        skips: bool,
    },
    Scatter {
        invocations: u32,
        clears: bool,
    },
    Fragment,
    Draws,
}

/// A weighted sum.
pub struct Formula {
    pub constant: u32,
    pub per_iteration: u32,
    pub per_frame: u32,
    pub reads: Vec<Read>,
}

#[derive(Clone, Copy, PartialEq)]
pub struct Read {
    pub resource: usize,
    pub is_previous: bool,
}

/// The cells of each resource.
pub type Cells = Vec<Vec<u32>>;

impl Resource {
    pub fn len(&self) -> u32 {
        self.size[0] * self.size[1]
    }
}

impl Loop {
    pub fn writes(&self) -> impl Iterator<Item = usize> {
        self.passes.iter().flat_map(|pass| pass.writes.clone())
    }

    pub fn reads(&self) -> impl Iterator<Item = &Read> {
        let formulas = self.passes.iter().flat_map(|pass| &pass.formulas);
        formulas.flat_map(|formula| &formula.reads)
    }
}

impl Graph {
    /// The contents after each of the first `count` frames.
    pub fn frames(&self, view: usize, count: u32) -> Vec<Cells> {
        let zeros = |resource: &Resource| vec![0; resource.len() as usize];
        let mut machine = Machine {
            graph: self,
            current: self.resources.iter().map(zeros).collect(),
            previous: Cells::new(),
            frame: 0,
            view,
        };
        (0..count).map(|_| machine.step()).collect()
    }

    fn depends_on_own_past(&self, subject: &Loop) -> bool {
        let first = &subject.passes[0];
        let mut behind = Vec::from_iter(subject.reads().map(|read| read.resource));
        for _ in &self.loops {
            for other in &self.loops {
                if other.writes().any(|resource| behind.contains(&resource)) {
                    behind.extend(other.reads().map(|read| read.resource));
                }
            }
        }
        behind.contains(&first.writes[0])
            || first.formulas.iter().any(|it| it.per_iteration > 0)
            || matches!(
                first.kind,
                Kind::Compute { loads: true, .. } | Kind::Scatter { .. }
            )
    }
}

struct Machine<'a> {
    graph: &'a Graph,
    current: Cells,
    previous: Cells,
    frame: u32,
    view: usize,
}

impl Machine<'_> {
    fn step(&mut self) -> Cells {
        self.previous = self.current.clone();
        for each in &self.graph.loops {
            let (rounds, first, goes_on) = match each.repeat {
                Repeat::Steps(steps) => (
                    steps,
                    self.frame * steps,
                    self.graph.depends_on_own_past(each),
                ),
                Repeat::Iterations(iterations) => (iterations, 0, false),
            };
            // Only a shader that skips cells, and an iterated one, can tell that it starts from zeros.
            let skips = matches!(each.passes[0].kind, Kind::Compute { skips: true, .. });
            let restarts = matches!(each.repeat, Repeat::Iterations(_));
            if !goes_on && (skips || restarts) {
                each.writes().for_each(|it| self.current[it].fill(0));
            }
            for round in 0..rounds {
                for resource in each.writes().filter(|_| round > 0 || restarts) {
                    self.previous[resource] = self.current[resource].clone();
                }
                for pass in &each.passes {
                    self.run(pass, first + round);
                }
            }
        }
        self.frame += 1;
        self.current.clone()
    }

    fn run(&mut self, pass: &Pass, iteration: u32) {
        let view = if pass.kind == Kind::Draws {
            self.view
        } else {
            0
        };
        for (slot, &resource) in (0..).zip(&pass.writes) {
            let mut cells = self.current[resource].clone();
            let len = cells.len() as u32;
            let sum = |at| Some(self.sum(pass.formulas.get(view)?, at, iteration));
            match pass.kind {
                Kind::Compute { loads, skips } => {
                    for (at, cell) in (0..).zip(&mut cells) {
                        let value = (sum(at).unwrap() + u32::from(loads) * *cell) % MODULUS;
                        if !(skips && value.is_multiple_of(3)) {
                            *cell = value;
                        }
                    }
                }
                Kind::Scatter {
                    invocations,
                    clears,
                } => {
                    if clears {
                        cells.fill(0);
                    }
                    for value in (0..invocations).filter_map(sum) {
                        cells[(value % len) as usize] += value;
                    }
                }
                Kind::Fragment | Kind::Draws => {
                    for (at, cell) in (0..).zip(&mut cells) {
                        *cell = sum(at).map_or(0, |sum| (sum + 100 * slot) % MODULUS);
                    }
                }
            }
            self.current[resource] = cells;
        }
    }

    fn sum(&self, formula: &Formula, at: u32, iteration: u32) -> u32 {
        let mut sum = formula.constant * (at + 1);
        sum += formula.per_iteration * iteration + formula.per_frame * self.frame;
        for (weight, read) in (2..).zip(&formula.reads) {
            let cells = match read.is_previous {
                true => &self.previous[read.resource],
                false => &self.current[read.resource],
            };
            sum += weight * cells[(at + weight) as usize % cells.len()];
            if self.graph.resources[read.resource].has_mip_levels {
                sum += cells.iter().sum::<u32>();
            }
        }
        sum % MODULUS
    }
}
