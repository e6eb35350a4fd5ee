//! The probe that counts how often each stretch of code runs.
//!
//! An invocation counts in an array of its own, and adds that to the buffer when it ends.

use std::collections::HashMap;
use std::sync::Arc;

use rspirv::dr::Operand::IdRef;
use rspirv::spirv::{Op, StorageClass, Word};

use super::harness::{Cell, DepthTest, FIRST_CELL, Harness, Instrument, Probe, Region, is_plain};
use super::outline::Outline;
use super::weights::Processor;
use crate::spirv::Editor;
use crate::{Diagnostics, Line, Shader};

/// The sums are kept this many times, so that a driver's threads seldom fight over a word.
const SHARDS: u32 = 16;
/// The side of the squares of pixels that share a shard, as a power of two.
const TILE_BITS: u32 = 6;

pub struct Counter {
    shader: Arc<Shader>,
    stretches: Vec<Stretch>,
    functions: Vec<FunctionWork>,
    /// The stretch that every invocation starts with.
    first: usize,
    /// By the number of a line of the expanded text.
    lines: HashMap<u32, Line>,
}

/// The sums of some runs of a [`Counter`].
#[derive(Clone, Default)]
pub struct Counts(Vec<u64>);

#[derive(Clone, Debug)]
pub struct FunctionWork {
    pub name: Arc<str>,
    pub line: Line,
    /// The user's code starts here, so it cannot be removed.
    pub is_entry: bool,
    /// It is a part of a wrapper.
    pub is_hosts: bool,
    /// In units of one addition. `total` includes the functions that it calls.
    pub own: f64,
    pub total: f64,
}

#[derive(Clone, Debug)]
pub struct LineWork {
    pub line: Line,
    /// Of its most frequent part, such as the test of a `for`.
    pub runs: u64,
    /// Without that of the functions that it calls.
    pub work: f64,
}

/// Instructions that all run if the first does.
struct Stretch {
    start: usize,
    function: usize,
    work: u32,
    /// The user's lines in it, with their parts of the work.
    lines: Vec<(u32, u32)>,
}

/// The slots are one for each stretch's count, and then one for each function's total work.
struct Counting<'a> {
    stretches: &'a [Stretch],
    /// The first stretch that has not been passed.
    next: usize,
    slots: u32,
    /// Variables: the array of slots, the work so far, and which functions are under way.
    array: Word,
    work: Word,
    is_under_way: Vec<Word>,
}

impl Counter {
    pub fn new(shader: &Shader, processor: Processor) -> Result<Self, Diagnostics> {
        let outline = Outline::new(shader);
        let stretches = stretches(&outline, processor);
        let slots = (stretches.len() + outline.functions.len()) as u32;
        let mut harness = Harness::new(&outline);
        let parts = vec![IdRef(harness.uint), IdRef(harness.editor.uint(slots))];
        let array = harness.editor.declare_another(Op::TypeArray, None, parts);
        let flags = outline.functions.iter();
        let mut counting = Counting {
            stretches: &stretches,
            next: 0,
            slots,
            array: harness.variable(array),
            work: harness.variable(harness.uint),
            is_under_way: flags.map(|_| harness.variable(harness.uint)).collect(),
        };
        let shader = harness.weave(&mut counting, DepthTest::AsBefore)?;
        let is_main = |it: &Stretch| outline.functions[it.function].id == outline.module.main();
        let functions = outline.functions.iter().map(|function| FunctionWork {
            name: function.name.clone(),
            line: outline.line(function.line),
            is_entry: function.is_entry,
            is_hosts: function.is_hosts,
            own: 0.0,
            total: 0.0,
        });
        let lines = stretches.iter().flat_map(|stretch| &stretch.lines);
        Ok(Self {
            shader,
            first: stretches.iter().position(is_main).unwrap_or(0),
            functions: functions.collect(),
            lines: lines.map(|&(line, _)| (line, outline.line(line))).collect(),
            stretches,
        })
    }

    fn slots(&self) -> usize {
        self.stretches.len() + self.functions.len()
    }

    /// Adds a run's sums to `counts`, and gives the work of each point of its region.
    pub fn read(&self, buffer: &[Cell], counts: &mut Counts) -> impl Iterator<Item = u32> {
        let (shards, points) =
            buffer[FIRST_CELL as usize..].split_at(SHARDS as usize * self.slots());
        counts.0.resize(self.slots(), 0);
        for shard in shards.chunks(self.slots()) {
            for (sum, &[low, high, ..]) in counts.0.iter_mut().zip(shard) {
                *sum += u64::from(high) << 32 | u64::from(low);
            }
        }
        points.iter().map(|cell| cell[0])
    }

    pub fn invocations(&self, counts: &Counts) -> u64 {
        counts.0.get(self.first).copied().unwrap_or(0)
    }

    pub fn functions(&self, counts: &Counts) -> Vec<FunctionWork> {
        let mut functions = self.functions.clone();
        for (stretch, &count) in self.stretches.iter().zip(&counts.0) {
            functions[stretch.function].own += count as f64 * f64::from(stretch.work);
        }
        let totals = counts.0.iter().skip(self.stretches.len());
        for (function, &total) in functions.iter_mut().zip(totals) {
            function.total = total as f64;
        }
        functions[self.stretches[self.first].function].total =
            functions.iter().map(|function| function.own).sum();
        functions
    }

    /// The user's lines that have code.
    pub fn lines(&self, counts: &Counts) -> Vec<LineWork> {
        let mut lines = HashMap::new();
        for (stretch, &count) in self.stretches.iter().zip(&counts.0) {
            for (line, work) in &stretch.lines {
                let line = &self.lines[line];
                let sum = lines.entry((&line.file.path, line.number));
                let sum = sum.or_insert_with(|| LineWork {
                    line: line.clone(),
                    runs: 0,
                    work: 0.0,
                });
                sum.runs = sum.runs.max(count);
                sum.work += count as f64 * f64::from(*work);
            }
        }
        lines.into_values().collect()
    }
}

impl Probe for Counter {
    fn shader(&self) -> &Arc<Shader> {
        &self.shader
    }

    fn cells(&self, region: Region) -> usize {
        FIRST_CELL as usize + SHARDS as usize * self.slots() + region.volume()
    }
}

fn stretches(outline: &Outline, processor: Processor) -> Vec<Stretch> {
    let module = &outline.module;
    let can_discard = module.can_discard();
    let mut stretches: Vec<Stretch> = Vec::new();
    let mut is_open = false;
    // The first line of a statement may have no instruction of its own.
    let mut passed = Vec::new();
    for (index, instruction) in outline.code() {
        let (op, spot) = (instruction.class.opcode, &outline.spots[index]);
        match op {
            Op::Label => (is_open, passed) = (false, Vec::new()),
            Op::Line if outline.is_users(index) => passed.push((spot.line, 0)),
            _ => {}
        }
        // The ends of blocks that the source does not show.
        let is_unwritten = !spot.is_marked && matches!(op, Op::Branch | Op::Unreachable);
        if !is_plain(outline, index) || is_unwritten {
            continue;
        }
        if !is_open {
            stretches.push(Stretch {
                start: index,
                function: spot.function,
                work: 0,
                lines: Vec::new(),
            });
        }
        // A call may never come back.
        is_open = !(can_discard && op == Op::FunctionCall);
        let stretch = stretches.last_mut().expect("one has been added");
        stretch.lines.append(&mut passed);
        let work = processor.work(module, instruction);
        stretch.work = stretch.work.saturating_add(work);
        if outline.is_users(index) && work > 0 {
            match stretch
                .lines
                .last_mut()
                .filter(|(line, _)| *line == spot.line)
            {
                Some((_, sum)) => *sum = sum.saturating_add(work),
                None => stretch.lines.push((spot.line, work)),
            }
        }
    }
    stretches
}

impl Counting<'_> {
    fn slot(&self, harness: &mut Harness, index: Word) -> Word {
        let ty = (harness.editor).pointer_type(StorageClass::Private, harness.uint);
        (harness.editor).compute(Op::AccessChain, ty, &[self.array, index])
    }

    /// A function's total is the work at each return less that at each call.
    fn change_total(&self, harness: &mut Harness, function: usize, op: Op, amount: Word) {
        let index = harness
            .editor
            .uint((self.stretches.len() + function) as u32);
        let slot = self.slot(harness, index);
        let old = harness.load_uint(slot);
        let new = harness.uint_op(op, &[old, amount]);
        harness.editor.store(slot, new);
    }

    fn pass_call(&self, harness: &mut Harness, index: usize, op: Op) {
        let instruction = &harness.editor.module.instructions[index];
        if instruction.class.opcode == Op::FunctionCall {
            let callee = harness.outline.callee(instruction);
            let work = harness.load_uint(self.work);
            self.change_total(harness, callee, op, work);
            let flag = harness.editor.uint(u32::from(op == Op::ISub));
            harness.editor.store(self.is_under_way[callee], flag);
        }
    }

    fn add_to_sums(&self, harness: &mut Harness) {
        let [x, y] = [0, 1].map(|axis| {
            let coordinate = harness.load_uint(harness.point[axis]);
            harness.with_constant(Op::ShiftRightLogical, coordinate, TILE_BITS)
        });
        let y = harness.with_constant(Op::IMul, y, 5);
        let tile = harness.uint_op(Op::IAdd, &[x, y]);
        let shard = harness.with_constant(Op::BitwiseAnd, tile, SHARDS - 1);
        let offset = harness.with_constant(Op::IMul, shard, self.slots);
        let first = harness.with_constant(Op::IAdd, offset, FIRST_CELL);
        let slots = harness.editor.uint(self.slots);
        Editor::repeat_in(harness, slots, |harness, index| {
            let slot = self.slot(harness, index);
            let amount = harness.load_uint(slot);
            let is_any = harness.compare(Op::INotEqual, amount, 0);
            harness.when(is_any, |harness| {
                let cell = harness.uint_op(Op::IAdd, &[first, index]);
                let old = harness.add_atomically(cell, 0, amount);
                let new = harness.uint_op(Op::IAdd, &[old, amount]);
                let carries = harness.bool_op(Op::ULessThan, &[new, old]);
                harness.when(carries, |harness| {
                    let one = harness.editor.uint(1);
                    harness.add_atomically(cell, 1, one);
                });
            });
        });
    }
}

impl Instrument for Counting<'_> {
    fn before(&mut self, harness: &mut Harness, index: usize) {
        if let Some(stretch) = self.stretches.get(self.next).filter(|it| it.start == index) {
            let number = harness.editor.uint(self.next as u32);
            let slot = self.slot(harness, number);
            harness.increase(slot, 1);
            harness.increase(self.work, stretch.work);
            self.next += 1;
        }
        self.pass_call(harness, index, Op::ISub);
    }

    fn after(&mut self, harness: &mut Harness, index: usize) {
        self.pass_call(harness, index, Op::IAdd);
    }

    fn finish(&mut self, harness: &mut Harness, _: Word) {
        let work = harness.load_uint(self.work);
        for (function, &flag) in self.is_under_way.iter().enumerate() {
            let flag = harness.load_uint(flag);
            let amount = harness.uint_op(Op::IMul, &[flag, work]);
            self.change_total(harness, function, Op::IAdd, amount);
        }
        let is_inside = harness.load_bool(harness.is_inside);
        harness.when(is_inside, |harness| {
            self.add_to_sums(harness);
            let cell = harness.own_cell(FIRST_CELL + SHARDS * self.slots);
            harness.add_atomically(cell, 0, work);
        });
    }
}
