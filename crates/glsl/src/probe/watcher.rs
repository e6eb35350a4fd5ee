//! The probe that keeps one value of every invocation.

use std::path::PathBuf;
use std::sync::Arc;

use rspirv::spirv::{Op, Word};

use super::harness::{Cell, DepthTest, FIRST_CELL, Harness, Instrument, Probe, Region};
use super::outline::Outline;
use super::sites::{self, COMPONENTS, Item, StepKind};
use super::value::{Layout, Leaf};
use crate::{Diagnostic, Diagnostics, Line, Place, Shader};

/// A cell is stored with these bits flipped, so that an empty one reads as a NaN that no shader makes.
const FLIPPED: u32 = 0x7fc5_a5a5;

/// A value, by where the source has it.
#[derive(Clone, Debug, PartialEq)]
pub struct Watch {
    pub file: PathBuf,
    pub line: u32,
    /// A variable, a part of one, or `return`. `None` means the line's last value.
    pub name: Option<String>,
}

pub struct Watcher {
    shader: Arc<Shader>,
    /// What the value is called.
    pub name: String,
    /// From 1 to 4.
    pub channels: usize,
}

/// A number or a vector that a site has.
struct Candidate {
    /// The site's instruction.
    index: usize,
    line: Line,
    kind: StepKind,
    name: String,
    /// The whole value that it is a part of.
    id: Word,
    leaves: Vec<Leaf>,
}

struct Keeping {
    candidates: Vec<Candidate>,
    /// Variables: the latest value, and how many there have been.
    value: [Word; 4],
    count: Word,
}

impl Watcher {
    /// Gives nothing if the shader has no such value.
    pub fn new(shader: &Shader, watch: &Watch) -> Result<Option<Self>, Diagnostics> {
        let outline = Outline::new(shader);
        let mut candidates = candidates(&outline, watch);
        candidates.retain(|it| it.line.number == watch.line);
        let Some(chosen) = choose(&candidates, watch.name.as_deref()) else {
            return Ok(None);
        };
        let (name, channels) = (chosen.name.clone(), chosen.leaves.len());
        candidates.retain(|it| it.name == name);
        let mut harness = Harness::new(&outline);
        let mut keeping = Keeping {
            candidates,
            value: [harness.uint; 4].map(|ty| harness.variable(ty)),
            count: harness.variable(harness.uint),
        };
        Ok(Some(Self {
            shader: harness.weave(&mut keeping, DepthTest::Early)?,
            name,
            channels,
        }))
    }

    /// Says why `shader`, which includes the file, has no such value, and what it has instead.
    pub fn refusal(shader: &Shader, watch: &Watch) -> Diagnostic {
        const MOST_NAMES: usize = 12;
        let candidates = candidates(&Outline::new(shader), watch);
        let on_line = candidates.iter().filter(|it| it.line.number == watch.line);
        let mut names = Vec::from_iter(on_line.map(|it| format!("`{}`", it.name)));
        names.dedup();
        names.truncate(MOST_NAMES);
        let lines = candidates.iter().map(|it| it.line.number);
        let nearest = lines.min_by_key(|line| line.abs_diff(watch.line));
        let message = match (&watch.name, nearest) {
            (Some(name), _) if !names.is_empty() => {
                format!(
                    "this line has no value `{name}`; it has {}",
                    names.join(", ")
                )
            }
            (_, Some(nearest)) => format!(
                "this line has no value: it assigns and returns nothing, or is never called. The nearest that has one is line {nearest}"
            ),
            (_, None) => "this line has no value: nothing in its file is called".to_owned(),
        };
        let file = shader.files().find(|file| file.path == watch.file);
        let place = Place {
            path: watch.file.clone(),
            line: watch.line,
            source: file.map_or("", |file| file.line(watch.line)).to_owned(),
        };
        Diagnostic::error(&place, message)
    }

    /// One for each point of the region. Where the line did not run, it is `None`.
    pub fn values(buffer: &[Cell]) -> impl Iterator<Item = Option<[f32; 4]>> {
        let value = |cell: &Cell| cell.map(|word| f32::from_bits(word ^ FLIPPED));
        let cells = buffer[FIRST_CELL as usize..].iter();
        cells.map(move |cell| (cell[0] != 0).then(|| value(cell)))
    }
}

impl Probe for Watcher {
    fn shader(&self) -> &Arc<Shader> {
        &self.shader
    }

    fn cells(&self, region: Region) -> usize {
        FIRST_CELL as usize + region.volume()
    }
}

/// Those in the watch's file.
fn candidates(outline: &Outline, watch: &Watch) -> Vec<Candidate> {
    let mut candidates = Vec::new();
    for site in sites::find(outline) {
        for item in site
            .items
            .iter()
            .filter(|it| it.line.file.path == watch.file)
        {
            if let Some(value) = &item.value {
                let mut add = |name, leaves| {
                    candidates.push(Candidate::new(site.index, item, value.id, name, leaves))
                };
                split(
                    &value.layout,
                    item.name.to_string(),
                    &mut Vec::new(),
                    &mut add,
                );
            }
        }
    }
    candidates
}

impl Candidate {
    fn new(index: usize, item: &Item, id: Word, name: String, leaves: Vec<Leaf>) -> Self {
        Self {
            index,
            line: item.line.clone(),
            kind: item.kind,
            name,
            id,
            leaves,
        }
    }
}

/// Takes a value apart into what a pixel can show.
fn split(
    layout: &Layout,
    name: String,
    path: &mut Vec<u32>,
    add: &mut impl FnMut(String, Vec<Leaf>),
) {
    const MOST_ELEMENTS: u32 = 16;
    let parts: Vec<(String, &Layout)> = match layout {
        Layout::Struct(members) => {
            let members = members.iter();
            members
                .map(|(it, part)| (format!("{name}.{it}"), part))
                .collect()
        }
        Layout::List(part, length) if *length > 4 || !matches!(**part, Layout::Scalar(_)) => {
            let indices = 0..MOST_ELEMENTS.min(*length);
            indices
                .map(|it| (format!("{name}[{it}]"), &**part))
                .collect()
        }
        _ => {
            let mut leaves = layout.leaves();
            for leaf in &mut leaves {
                leaf.path = [&path[..], &leaf.path].concat();
            }
            add(name.clone(), leaves.clone());
            let is_vector = leaves.len() > 1;
            for (leaf, letter) in leaves.into_iter().zip(COMPONENTS).filter(|_| is_vector) {
                add(format!("{name}.{letter}"), vec![leaf]);
            }
            return;
        }
    };
    for (index, (name, part)) in (0..).zip(parts) {
        path.push(index);
        split(part, name, path, add);
        path.pop();
    }
}

/// With no name, what the line assigned last. Of a struct or an array, the first part.
fn choose<'a>(candidates: &'a [Candidate], name: Option<&str>) -> Option<&'a Candidate> {
    let Some(name) = name else {
        let last = candidates.iter().rfind(|it| it.kind.makes_value());
        let last = last.or(candidates.last())?;
        return (candidates.iter()).find(|it| (it.index, it.id) == (last.index, last.id));
    };
    let is_part = |it: &&Candidate| {
        let rest = it.name.strip_prefix(name);
        rest.is_some_and(|rest| rest.starts_with(['.', '[']))
    };
    let exact = candidates.iter().find(|it| it.name == name);
    exact.or_else(|| candidates.iter().find(is_part))
}

impl Instrument for Keeping {
    fn before(&mut self, harness: &mut Harness, index: usize) {
        for candidate in self.candidates.iter().filter(|it| it.index == index) {
            let count = harness.increase(self.count, 1);
            // A choice of 0 wraps round, and so lets every one pass.
            let choice = harness.load_uint(harness.choice);
            let latest = harness.with_constant(Op::ISub, choice, 1);
            let earlier = harness.with_constant(Op::ISub, count, 1);
            let is_kept = harness.bool_op(Op::ULessThanEqual, &[earlier, latest]);
            let whole = harness.value_of(candidate.id);
            let words = harness.as_floats(whole, &candidate.leaves);
            for (variable, new) in self.value.into_iter().zip(words) {
                let old = harness.load_uint(variable);
                let kept = harness.uint_op(Op::Select, &[is_kept, new, old]);
                harness.editor.store(variable, kept);
            }
        }
    }

    fn finish(&mut self, harness: &mut Harness, is_discarded: Word) {
        let count = harness.load_uint(self.count);
        let has_run = harness.compare(Op::INotEqual, count, 0);
        let is_inside = harness.load_bool(harness.is_inside);
        let has_value = harness.bool_op(Op::LogicalAnd, &[has_run, is_inside]);
        harness.when(has_value, |harness| {
            // A discarded fragment gives way to what is seen through it.
            let cell = harness.own_cell(FIRST_CELL);
            let old = harness.load_word(cell, 0);
            let is_empty = harness.compare(Op::IEqual, old, 0);
            let is_seen = harness.bool_op(Op::LogicalNot, &[is_discarded]);
            let wins = harness.bool_op(Op::LogicalOr, &[is_empty, is_seen]);
            harness.when(wins, |harness| {
                let words = self.value.map(|variable| {
                    let word = harness.load_uint(variable);
                    harness.with_constant(Op::BitwiseXor, word, FLIPPED)
                });
                harness.store_cell(cell, &words);
            });
        });
    }
}
