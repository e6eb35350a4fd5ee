//! The probe that logs one invocation.
//!
//! Several fragments may fall on one pixel, and several invocations may store to one texel. Each
//! leaves a [`Visit`]. If there are several, the host chooses one and runs the probe again.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use super::harness::{
    Cell, DepthTest, FIRST_CELL, Harness, Instrument, Probe, Region, is_plain, outputs,
};
use super::nan::Origin;
use super::outline::Outline;
use super::sites::{self, Item, Operand, Role, Site, StepKind};
use super::trace::{Trace, TreeBuilder};
use super::value::{Layout, Value};
use crate::spirv::{Module, id_at, ids};
use crate::{Diagnostics, Scalar, Shader, Stage, limits};

/// The cell and the word that count the visits.
const VISIT_COUNT: (u32, u32) = (1, 3);
/// Further visits take the places of the first.
const MOST_VISITS: u32 = 1024;
const VISIT_CELLS: u32 = 2 + limits::FRAGMENT_OUTPUTS;

/// The log keeps its first cells, and after them a ring of its latest.
const LOG: u32 = FIRST_CELL + MOST_VISITS * VISIT_CELLS;
const HEAD_CELLS: u32 = 3 << 14;
const RING_CELLS: u32 = 1 << 14;

/// A cell of the log starts with the number of its site, and in these bits its own within the record.
const PART_BITS: u32 = 12;
/// The words of a cell after that one.
const PAYLOAD: usize = 3;

pub struct Tracer {
    shader: Arc<Shader>,
    sites: Vec<Site>,
    /// For each site, the cells of its record.
    lengths: Vec<usize>,
    /// Of the colour outputs, or of the texel that a compute shader stores.
    outputs: Vec<Layout>,
    pub can_discard: bool,
}

/// One invocation that concerns the pixel or the texel.
#[derive(Clone, Debug)]
pub struct Visit {
    /// Tells a fragment from the others on its pixel.
    pub key: u32,
    /// The pixel, or a compute shader's invocation.
    pub point: [u32; 3],
    pub depth: f32,
    pub is_discarded: bool,
    /// It stored to the texel that was aimed at.
    pub has_stored: bool,
    /// By location, and last what `mainImage` gave. A compute shader has the texel that it stored.
    pub outputs: Vec<Value>,
    /// It wrote this many cells to the log.
    pub cells: u32,
    values: u32,
}

struct Logging<'a> {
    sites: &'a [Site],
    /// A site logs only when its last value is not finite.
    is_for_nans: bool,
    /// The first site that has not been passed.
    next: usize,
    lengths: Vec<usize>,
    /// The function that logs one cell.
    log: Word,
    /// Variables.
    is_traced: Word,
    key: Word,
    cells: Word,
    values: Word,
    has_stored: Word,
    /// What was stored to the texel, or what `mainImage` gave.
    texel: [Word; 4],
    /// The variable that counts each loop's rounds, by the label of its header.
    rounds: HashMap<Word, Word>,
    /// Of the current block.
    label: Word,
}

impl Tracer {
    /// Logs every step.
    pub fn new(shader: &Shader) -> Result<Self, Diagnostics> {
        let outline = Outline::new(shader);
        Self::with_sites(&outline, sites::find(&outline), false)
    }

    /// Logs only where one of `origins` gives a NaN or an infinity: its operands, and then its result.
    /// Each step is named with the place of its origin in `origins`.
    pub fn of_origins(shader: &Shader, origins: &[&Origin]) -> Result<Self, Diagnostics> {
        let outline = Outline::new(shader);
        let module = &outline.module;
        let site = |(number, origin): (usize, &&Origin)| {
            let index = origin.instruction?;
            let (instruction, name) = (&module.instructions[index], number.to_string());
            let item = |kind, id| Item::new(&outline, index, kind, &name, Some(id));
            let operands = ids(instruction).filter(|&id| is_number(module, id));
            let mut items = Vec::from_iter(operands.map(|id| item(StepKind::Argument, id)));
            items.push(item(StepKind::Return, instruction.result_id?));
            let next = (index + 1..).find(|&next| is_plain(&outline, next))?;
            Some(Site::new(&outline, next, Role::Steps, items))
        };
        let mut sites = Vec::from_iter(origins.iter().enumerate().filter_map(site));
        sites.sort_by_key(|site| site.index);
        Self::with_sites(&outline, sites, true)
    }

    fn with_sites(
        outline: &Outline,
        sites: Vec<Site>,
        is_for_nans: bool,
    ) -> Result<Self, Diagnostics> {
        let module = &outline.module;
        let mut harness = Harness::new(outline);
        let mut logging = Logging::new(&mut harness, &sites, is_for_nans);
        let shader = harness.weave(&mut logging, DepthTest::Late)?;
        let texels = module.all(Op::ImageWrite).map(|write| id_at(write, 2));
        let outputs: Vec<Word> = match shader.stage {
            Stage::Compute => texels.take(1).collect(),
            _ => {
                let code = outline.code();
                let colors = code.filter_map(|(_, it)| outline.shadertoy_color(it));
                outputs(module).into_iter().chain(colors.last()).collect()
            }
        };
        let outputs = outputs.iter().filter_map(|&id| Operand::new(module, id));
        Ok(Self {
            shader,
            lengths: logging.lengths,
            sites,
            outputs: outputs.map(|operand| operand.layout).collect(),
            can_discard: module.can_discard(),
        })
    }

    /// In the order in which they ended.
    pub fn visits(&self, buffer: &[Cell]) -> Vec<Visit> {
        let count = buffer[VISIT_COUNT.0 as usize][VISIT_COUNT.1 as usize];
        let visit = |number: u32| {
            let cells = &buffer[(FIRST_CELL + number % MOST_VISITS * VISIT_CELLS) as usize..];
            let ([x, y, z, key], [depth, flags, logged, values]) = (cells[0], cells[1]);
            let outputs = self.outputs.iter().zip(&cells[2..]);
            let outputs = outputs.map(|(layout, cell)| layout.read(&mut cell.iter().copied()));
            Visit {
                key,
                point: [x, y, z],
                depth: f32::from_bits(depth),
                is_discarded: flags & 1 != 0,
                has_stored: flags & 2 != 0,
                outputs: outputs.collect(),
                cells: logged,
                values,
            }
        };
        (count.saturating_sub(MOST_VISITS)..count)
            .map(visit)
            .collect()
    }

    /// `visit` was the only one to log in the run that filled `buffer`.
    pub fn trace(&self, buffer: &[Cell], visit: &Visit) -> Trace {
        let log = &buffer[LOG as usize..];
        let cells = |numbers: Range<u32>| {
            let slot = |number: u32| match number.checked_sub(HEAD_CELLS) {
                Some(past) => HEAD_CELLS + past % RING_CELLS,
                None => number,
            };
            Vec::from_iter(numbers.map(|number| log[slot(number) as usize]))
        };
        let mut tree = TreeBuilder::default();
        if visit.cells <= HEAD_CELLS + RING_CELLS {
            self.read(&cells(0..visit.cells), &mut tree);
        } else {
            self.read(&cells(0..HEAD_CELLS), &mut tree);
            tree.add_gap();
            self.read(&cells(visit.cells - RING_CELLS..visit.cells), &mut tree);
        }
        tree.finish(visit.values)
    }

    /// Passes over a record that the gap has cut.
    fn read(&self, cells: &[Cell], tree: &mut TreeBuilder) {
        for record in cells.chunk_by(|first, next| next[0] == first[0].wrapping_add(1)) {
            let number = (record[0][0] >> PART_BITS) as usize;
            if self.lengths.get(number) == Some(&record.len()) {
                let words = record.iter().flat_map(|cell| &cell[1..]).copied();
                tree.add(&self.sites[number], words);
            }
        }
    }
}

impl Probe for Tracer {
    fn shader(&self) -> &Arc<Shader> {
        &self.shader
    }

    fn cells(&self, _: Region) -> usize {
        (LOG + HEAD_CELLS + RING_CELLS) as usize
    }
}

impl<'a> Logging<'a> {
    fn new(harness: &mut Harness, sites: &'a [Site], is_for_nans: bool) -> Self {
        let (uint, bool) = (harness.uint, harness.bool);
        let logging = Self {
            sites,
            is_for_nans,
            next: 0,
            lengths: Vec::new(),
            log: harness.editor.new_id(),
            is_traced: harness.variable(bool),
            key: harness.variable(uint),
            cells: harness.variable(uint),
            values: harness.variable(uint),
            has_stored: harness.variable(bool),
            texel: [uint; 4].map(|ty| harness.variable(ty)),
            rounds: HashMap::new(),
            label: 0,
        };
        let types = [bool, uint, uint, uint, uint];
        harness.function(logging.log, &types, |harness, parameters| {
            // It counts outside the branch, which then has no result. That compiles faster.
            let (number, zero, one) = (
                harness.load_uint(logging.cells),
                harness.editor.uint(0),
                harness.editor.uint(1),
            );
            let step = match is_for_nans {
                true => harness.uint_op(Op::Select, &[parameters[0], one, zero]),
                false => one,
            };
            let next = harness.uint_op(Op::IAdd, &[number, step]);
            harness.editor.store(logging.cells, next);
            harness.when(parameters[0], |harness| {
                // The head is a whole number of rings long.
                let in_ring = harness.with_constant(Op::BitwiseAnd, number, RING_CELLS - 1);
                let in_ring = harness.with_constant(Op::IAdd, in_ring, HEAD_CELLS);
                let is_in_head = harness.compare(Op::ULessThan, number, HEAD_CELLS);
                let slot = harness.uint_op(Op::Select, &[is_in_head, number, in_ring]);
                let cell = harness.with_constant(Op::IAdd, slot, LOG);
                harness.store_cell(cell, &parameters[1..]);
            });
        });
        logging
    }

    fn log_site(&mut self, harness: &mut Harness, site: &Site) {
        let mut words = Vec::new();
        for item in &site.items {
            for operand in item.indices.iter().chain(&item.value) {
                words.extend(harness.words_of(operand.id));
            }
        }
        if let Role::Round = site.role {
            let counter = self.round_counter(harness, self.label);
            words.push(harness.increase(counter, 1));
        }
        let values = site.items.iter().filter(|it| it.kind.makes_value());
        harness.increase(self.values, values.count() as u32);

        let mut is_wanted = harness.load_bool(self.is_traced);
        let result = site.items.last().and_then(|item| item.value.as_ref());
        if let Some(result) = result.filter(|_| self.is_for_nans) {
            let is_bad = has_nan(harness, result);
            is_wanted = harness.bool_op(Op::LogicalAnd, &[is_wanted, is_bad]);
        }
        let length = words.len().div_ceil(PAYLOAD).max(1);
        words.resize(length * PAYLOAD, harness.editor.uint(0));
        for (part, words) in (0..).zip(words.chunks(PAYLOAD)) {
            let header = harness.editor.uint((self.next as u32) << PART_BITS | part);
            let arguments = [&[is_wanted, header], words].concat();
            harness.editor.call(self.log, &arguments);
        }
        self.lengths.push(length);
    }

    fn round_counter(&mut self, harness: &mut Harness, header: Word) -> Word {
        let counter = self.rounds.entry(header);
        *counter.or_insert_with(|| harness.variable(harness.uint))
    }

    /// Notes a store or an atomic function on the texel that is aimed at.
    fn watch_texel(&self, harness: &mut Harness, coordinates: Word, texel: Option<Word>) {
        let mut is_it = harness.truth(true);
        for (axis, coordinate) in (0..).zip(harness.words_of(coordinates)) {
            let wanted = harness.aim(2, axis);
            let is_equal = harness.bool_op(Op::IEqual, &[coordinate, wanted]);
            is_it = harness.bool_op(Op::LogicalAnd, &[is_it, is_equal]);
        }
        let had_stored = harness.load_bool(self.has_stored);
        let has_stored = harness.bool_op(Op::LogicalOr, &[had_stored, is_it]);
        harness.editor.store(self.has_stored, has_stored);
        let words = texel.map_or(Vec::new(), |texel| harness.words_of(texel));
        for (variable, new) in self.texel.into_iter().zip(words) {
            let old = harness.load_uint(variable);
            let kept = harness.uint_op(Op::Select, &[is_it, new, old]);
            harness.editor.store(variable, kept);
        }
    }

    fn store_visit(&self, harness: &mut Harness, is_discarded: Word) {
        let (module, stage) = (harness.editor.module, harness.outline.shader.stage);
        let [counter, zero, one, two] = [VISIT_COUNT.0, 0, 1, 2].map(|it| harness.editor.uint(it));
        let number = harness.add_atomically(counter, VISIT_COUNT.1, one);
        let slot = harness.with_constant(Op::BitwiseAnd, number, MOST_VISITS - 1);
        let offset = harness.with_constant(Op::IMul, slot, VISIT_CELLS);

        let has_stored = harness.load_bool(self.has_stored);
        let flags = [(is_discarded, one), (has_stored, two)];
        let flags = flags.map(|(flag, bit)| harness.uint_op(Op::Select, &[flag, bit, zero]));
        let flags = harness.uint_op(Op::BitwiseOr, &flags);
        let [x, y, z] = harness.point;
        let [logged, values] = [self.cells, self.values].map(|it| harness.load_uint(it));
        let mut cells = vec![[x, y, z, self.key].map(|it| harness.load_uint(it)).to_vec()];
        if stage == Stage::Compute {
            cells.push(vec![zero, flags, logged, values]);
        } else {
            cells.push(vec![depth(harness), flags, logged, values]);
            cells.extend(outputs(module).iter().map(|&it| harness.words_of(it)));
        }
        if stage == Stage::Compute || harness.outline.shader.is_shadertoy {
            cells.push(self.texel.map(|it| harness.load_uint(it)).into());
        }
        for (cell, words) in (FIRST_CELL..).zip(cells) {
            let cell = harness.with_constant(Op::IAdd, offset, cell);
            harness.store_cell(cell, &words);
        }
    }
}

impl Instrument for Logging<'_> {
    fn begin(&mut self, harness: &mut Harness) {
        let key = match harness.outline.shader.stage {
            Stage::Fragment => fragment_key(harness),
            _ => harness.editor.uint(0),
        };
        harness.editor.store(self.key, key);
        let choice = harness.load_uint(harness.choice);
        let is_any = harness.compare(Op::IEqual, choice, 0);
        let is_this = harness.bool_op(Op::IEqual, &[choice, key]);
        let is_chosen = harness.bool_op(Op::LogicalOr, &[is_any, is_this]);
        let is_inside = harness.load_bool(harness.is_inside);
        let is_traced = harness.bool_op(Op::LogicalAnd, &[is_inside, is_chosen]);
        harness.editor.store(self.is_traced, is_traced);
    }

    fn before(&mut self, harness: &mut Harness, index: usize) {
        while let Some(site) = self.sites.get(self.next).filter(|it| it.index == index) {
            self.log_site(harness, site);
            self.next += 1;
        }
        let module = harness.editor.module;
        let instruction = &module.instructions[index];
        let is_compute = harness.outline.shader.stage == Stage::Compute;
        match instruction.class.opcode {
            Op::Branch if enters_loop(module, index) => {
                let counter = self.round_counter(harness, id_at(instruction, 0));
                let zero = harness.editor.uint(0);
                harness.editor.store(counter, zero);
            }
            Op::ImageWrite if is_compute => {
                self.watch_texel(harness, id_at(instruction, 1), Some(id_at(instruction, 2)))
            }
            Op::ImageTexelPointer if is_compute => {
                self.watch_texel(harness, id_at(instruction, 1), None)
            }
            _ => {}
        }
    }

    fn after(&mut self, harness: &mut Harness, index: usize) {
        let instruction = &harness.editor.module.instructions[index];
        if instruction.class.opcode == Op::Label {
            self.label = instruction.result_id.unwrap_or_default();
        }
        if let Some(color) = harness.outline.shadertoy_color(instruction) {
            for (variable, word) in self.texel.into_iter().zip(harness.words_of(color)) {
                harness.editor.store(variable, word);
            }
        }
    }

    fn finish(&mut self, harness: &mut Harness, is_discarded: Word) {
        let reasons = [self.is_traced, self.has_stored].map(|it| harness.load_bool(it));
        let is_visit = harness.bool_op(Op::LogicalOr, &reasons);
        harness.when(is_visit, |harness| self.store_visit(harness, is_discarded));
    }
}

/// A hash of the fragment's depth and inputs, which is never 0. Fragments with the same do the same.
fn fragment_key(harness: &mut Harness) -> Word {
    let module = harness.editor.module;
    let z = harness.frag_coord(2);
    let mut key = harness.uint_op(Op::Bitcast, &[z]);
    for input in module
        .globals()
        .filter(|it| it.class == StorageClass::Input)
    {
        if module.is_used(input.id) && !module.has(input.id, None, Decoration::BuiltIn) {
            for word in harness.words_of(input.id) {
                key = harness.with_constant(Op::IMul, key, 0x9e37_79b1);
                let high = harness.with_constant(Op::ShiftRightLogical, key, 15);
                key = harness.uint_op(Op::BitwiseXor, &[key, high]);
                key = harness.uint_op(Op::IAdd, &[key, word]);
            }
        }
    }
    harness.with_constant(Op::BitwiseOr, key, 1 << 31)
}

/// The bits of the depth that the fragment is tested with.
fn depth(harness: &mut Harness) -> Word {
    let depth = match harness.editor.module.built_in(BuiltIn::FragDepth) {
        Some(written) => harness.value_of(written),
        None => harness.frag_coord(2),
    };
    harness.uint_op(Op::Bitcast, &[depth])
}

/// Whether the branch at `index` leads into a loop from before it.
fn enters_loop(module: &Module, index: usize) -> bool {
    let target = module.position(id_at(&module.instructions[index], 0));
    let block = module.instructions[target + 1..].iter();
    let mut block = block.take_while(|it| it.class.opcode != Op::Label);
    target > index && block.any(|it| it.class.opcode == Op::LoopMerge)
}

fn has_nan(harness: &mut Harness, operand: &Operand) -> Word {
    let mut any = harness.truth(false);
    let leaves = operand.layout.leaves();
    for leaf in leaves.iter().filter(|leaf| leaf.scalar == Scalar::Float) {
        let number = leaf.extract(&mut harness.editor, operand.id);
        let is_bad = harness.is_not_finite(number, 1);
        any = harness.bool_op(Op::LogicalOr, &[any, is_bad]);
    }
    any
}

fn is_number(module: &Module, id: Word) -> bool {
    let ty = module.definition(id).result_type;
    ty.is_some_and(|ty| module.plain_type(ty).is_some())
}
