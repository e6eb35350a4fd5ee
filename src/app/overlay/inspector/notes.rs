//! What stands beside each line of the source: the values of one round and one call.

use std::collections::HashMap;
use std::ptr;
use std::sync::Arc;

use vkmarble_glsl::probe::{Call, Loop, Node, Step, Trace};
use vkmarble_glsl::{Line, SourceFile};

/// A loop or a function, by its function's name and its line's text, which outlast a save.
pub type Knob = (Arc<str>, String);

/// The rounds and the calls that the user has chosen, counted from 1. The default is the last.
pub type Turns = HashMap<Knob, u32>;

#[derive(Default)]
pub struct Notes {
    /// In the order in which they first ran.
    pub files: Vec<Arc<SourceFile>>,
    /// By the place among `files`, and the line.
    lines: HashMap<(usize, u32), Note>,
}

#[derive(Default)]
pub struct Note {
    /// Each with the number of its assignment in the whole trace, or 0 if it is the last.
    pub steps: Vec<(Step, u32)>,
    pub dials: Vec<Dial>,
}

/// The choice among a loop's rounds, or a function's calls.
pub struct Dial {
    pub knob: Knob,
    pub noun: &'static str,
    pub turn: u32,
    pub first: u32,
    pub last: u32,
}

struct Walk<'a> {
    notes: Notes,
    turns: &'a Turns,
    /// The calls in what has been walked, by their functions' first lines.
    calls: Vec<Vec<&'a Call>>,
    /// For each step's address, the number of its assignment.
    numbers: HashMap<*const Step, u32>,
}

impl Notes {
    pub fn new(trace: &Trace, turns: &Turns) -> Self {
        let mut walk = Walk {
            notes: Self::default(),
            turns,
            calls: Vec::new(),
            numbers: numbers(trace),
        };
        walk.nodes(&trace.nodes, &"main".into());
        // A function waits for all that may call it, so that its dial has every call.
        while !walk.calls.is_empty() {
            let is_called = |callee: &Vec<&Call>| {
                let mut callers = walk.calls.iter().flatten();
                callers.any(|caller| has_call(&caller.nodes, &callee[0].signature))
            };
            let next = walk.calls.iter().position(|it| !is_called(it));
            let calls = walk.calls.remove(next.unwrap_or(0));
            walk.function(calls);
        }
        walk.notes
    }

    pub fn at(&self, file: usize, line: u32) -> Option<&Note> {
        self.lines.get(&(file, line))
    }

    pub fn steps(&self) -> impl Iterator<Item = &(Step, u32)> {
        self.lines.values().flat_map(|note| &note.steps)
    }

    fn note(&mut self, line: &Line) -> &mut Note {
        let known = self.files.iter().position(|it| it.path == line.file.path);
        let file = known.unwrap_or_else(|| {
            self.files.push(line.file.clone());
            self.files.len() - 1
        });
        self.lines.entry((file, line.number)).or_default()
    }
}

impl<'a> Walk<'a> {
    fn nodes(&mut self, nodes: &'a [Node], function: &Arc<str>) {
        for node in nodes {
            match node {
                Node::Step(step) => self.step(step),
                Node::Call(call) => {
                    self.notes.note(&call.line);
                    match self
                        .calls
                        .iter_mut()
                        .find(|it| it[0].signature == call.signature)
                    {
                        Some(calls) => calls.push(call),
                        None => self.calls.push(vec![call]),
                    }
                }
                Node::Loop(whole) => self.round(whole, function),
                Node::Gap => {}
            }
        }
    }

    fn step(&mut self, step: &Step) {
        let number = self.numbers.get(&ptr::from_ref(step)).copied().unwrap_or(0);
        self.notes
            .note(&step.line)
            .steps
            .push((step.clone(), number));
    }

    fn round(&mut self, whole: &'a Loop, function: &Arc<str>) {
        let (Some(first), Some(last)) = (whole.rounds.first(), whole.rounds.last()) else {
            return;
        };
        let turn = self.dial(&whole.line, function, "round", [first.number, last.number]);
        let index = whole.rounds.partition_point(|it| it.number < turn);
        // A `for` shows its counter as the round found it, and not as the round left it.
        let starts = self.notes.note(&whole.line).steps.iter();
        let counters = Vec::from_iter(starts.map(|(step, _)| step.pattern.clone()));
        let counter = |node: &'a Node| match node {
            Node::Step(it) if it.line == whole.line && counters.contains(&it.pattern) => Some(it),
            _ => None,
        };
        let before = whole.rounds[..index].last().map_or(&[][..], |it| &it.nodes);
        for step in before.iter().filter_map(counter) {
            let steps = &mut self.notes.note(&whole.line).steps;
            steps.retain(|(old, _)| old.pattern != step.pattern);
            self.step(step);
        }
        for node in &whole.rounds.get(index).unwrap_or(last).nodes {
            if counter(node).is_none() {
                self.nodes(std::slice::from_ref(node), function);
            }
        }
    }

    fn function(&mut self, mut calls: Vec<&'a Call>) {
        calls.sort_by_key(|call| call.order);
        let (line, name) = (&calls[0].signature, &calls[0].function);
        let call = calls[self.dial(line, name, "call", [1, calls.len() as u32]) as usize - 1];
        call.arguments.iter().for_each(|step| self.step(step));
        self.nodes(&call.nodes, name);
    }

    fn dial(
        &mut self,
        line: &Line,
        function: &Arc<str>,
        noun: &'static str,
        [first, last]: [u32; 2],
    ) -> u32 {
        let knob = (function.clone(), format!("{noun} {}", line.text().trim()));
        let turn = self
            .turns
            .get(&knob)
            .map_or(last, |&it| it.min(last).max(first));
        let dial = Dial {
            knob,
            noun,
            turn,
            first,
            last,
        };
        self.notes
            .note(line)
            .dials
            .extend((first < last).then_some(dial));
        turn
    }
}

fn has_call(nodes: &[Node], signature: &Line) -> bool {
    nodes.iter().any(|node| match node {
        Node::Call(call) => call.signature == *signature || has_call(&call.nodes, signature),
        Node::Loop(whole) => whole.rounds.iter().any(|it| has_call(&it.nodes, signature)),
        Node::Step(_) | Node::Gap => false,
    })
}

/// The last assignment of each value has none.
fn numbers(trace: &Trace) -> HashMap<*const Step, u32> {
    let (mut numbers, mut latest) = (HashMap::new(), HashMap::new());
    for step in trace.steps() {
        let value = (
            Arc::as_ptr(&step.line.file),
            step.line.number,
            &*step.pattern,
        );
        let (before, count) = latest.entry(value).or_insert((ptr::from_ref(step), 0));
        numbers.extend((*count > 0).then_some((*before, *count)));
        (*before, *count) = (ptr::from_ref(step), *count + 1);
    }
    numbers
}
