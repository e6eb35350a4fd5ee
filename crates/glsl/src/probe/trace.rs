//! What one invocation did, as a tree of calls and loops.

use std::sync::Arc;

use super::sites::{Callee, Item, Role, Site, StepKind};
use super::value::Value;
use crate::Line;

#[derive(Clone, Debug, Default)]
pub struct Trace {
    pub nodes: Vec<Node>,
    /// Assignments and returns that there was no room for. They were at the [`Node::Gap`].
    pub left_out: u32,
}

#[derive(Clone, Debug)]
pub enum Node {
    Step(Step),
    Call(Call),
    Loop(Loop),
    Gap,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    pub line: Line,
    pub function: Arc<str>,
    /// Such as `hit.normal` or `weights[2]`.
    pub name: String,
    /// The same with `[]` for an index that is known only at run time, as a watch takes it.
    pub pattern: Arc<str>,
    pub value: Option<Value>,
}

#[derive(Clone, Debug)]
pub struct Call {
    /// How many assignments and returns of the trace came before it.
    pub order: u32,
    /// Where it is called.
    pub line: Line,
    pub function: Arc<str>,
    /// The function's first line.
    pub signature: Line,
    pub arguments: Vec<Step>,
    pub nodes: Vec<Node>,
}

#[derive(Clone, Debug)]
pub struct Loop {
    /// The same for each run of one loop of the source.
    pub id: usize,
    pub line: Line,
    pub rounds: Vec<Round>,
}

#[derive(Clone, Debug)]
pub struct Round {
    /// Counted from 1.
    pub number: u32,
    pub nodes: Vec<Node>,
}

impl Trace {
    /// Every step, in order.
    pub fn steps(&self) -> Vec<&Step> {
        let mut steps = Vec::new();
        gather(&self.nodes, &mut steps);
        steps
    }
}

fn gather<'a>(nodes: &'a [Node], steps: &mut Vec<&'a Step>) {
    for node in nodes {
        match node {
            Node::Step(step) => steps.push(step),
            Node::Call(call) => {
                steps.extend(&call.arguments);
                gather(&call.nodes, steps);
            }
            Node::Loop(it) => (it.rounds.iter()).for_each(|round| gather(&round.nodes, steps)),
            Node::Gap => {}
        }
    }
}

impl StepKind {
    /// Whether it is an assignment, or the return of a value.
    pub fn makes_value(self) -> bool {
        matches!(self, Self::Assignment | Self::Return)
    }
}

/// Builds the tree from the records of sites. No record marks an end: each site knows what it is in.
#[derive(Default)]
pub struct TreeBuilder {
    root: Vec<Node>,
    open: Vec<Open>,
    /// Assignments and returns so far.
    values: u32,
}

enum Open {
    /// With the function's number.
    Call(usize, Call),
    Round(Loop, Round),
}

impl TreeBuilder {
    pub fn add(&mut self, site: &Site, mut words: impl Iterator<Item = u32>) {
        self.leave_all_but(site);
        let steps = site.items.iter().map(|item| step(item, &mut words));
        let steps = Vec::from_iter(steps);
        self.values += steps.iter().filter(|it| it.kind.makes_value()).count() as u32;
        match &site.role {
            Role::Steps => self.nodes().extend(steps.into_iter().map(Node::Step)),
            Role::Call(callee) => self.enter(callee, &site.line, steps),
            Role::Round => {
                let number = words.next().unwrap_or_default();
                let goes_on = |node: &mut Node| {
                    number > 1 && matches!(node, Node::Loop(it) if it.id == site.index)
                };
                let whole = match self.nodes().pop_if(goes_on) {
                    Some(Node::Loop(whole)) => whole,
                    _ => Loop {
                        id: site.index,
                        line: site.line.clone(),
                        rounds: Vec::new(),
                    },
                };
                let nodes = Vec::new();
                self.open.push(Open::Round(whole, Round { number, nodes }));
            }
        }
    }

    pub fn add_gap(&mut self) {
        self.close_down_to(0);
        self.root.push(Node::Gap);
    }

    /// The invocation made this many `values` in all.
    pub fn finish(mut self, values: u32) -> Trace {
        self.close_down_to(0);
        Trace {
            nodes: self.root,
            left_out: values.saturating_sub(self.values),
        }
    }

    fn leave_all_but(&mut self, site: &Site) {
        let mut depth = 0;
        if let Some(function) = &site.function {
            let is_it = |open: &Open| matches!(open, Open::Call(it, _) if *it == function.number);
            depth = self.open.iter().position(is_it).map_or(0, |at| at + 1);
            // Its call fell into the gap.
            if depth == 0 {
                self.close_down_to(0);
                return self.enter(function, &function.line, Vec::new());
            }
        }
        let is_around =
            |open: &&Open| matches!(open, Open::Round(it, _) if site.loops.contains(&it.id));
        depth += self.open[depth..].iter().take_while(is_around).count();
        self.close_down_to(depth);
    }

    fn enter(&mut self, callee: &Callee, line: &Line, arguments: Vec<Step>) {
        let call = Call {
            order: self.values,
            line: line.clone(),
            function: callee.name.clone(),
            signature: callee.line.clone(),
            arguments,
            nodes: Vec::new(),
        };
        self.open.push(Open::Call(callee.number, call));
    }

    fn close_down_to(&mut self, depth: usize) {
        while self.open.len() > depth {
            let node = match self.open.pop().expect("it is not empty") {
                Open::Call(_, call) => Node::Call(call),
                Open::Round(mut whole, round) => {
                    // In an empty one, the loop only found that it was done.
                    whole
                        .rounds
                        .extend(Some(round).filter(|it| !it.nodes.is_empty()));
                    Node::Loop(whole)
                }
            };
            self.nodes().push(node);
        }
    }

    fn nodes(&mut self) -> &mut Vec<Node> {
        match self.open.last_mut() {
            Some(Open::Call(_, call)) => &mut call.nodes,
            Some(Open::Round(_, round)) => &mut round.nodes,
            None => &mut self.root,
        }
    }
}

fn step(item: &Item, words: &mut impl Iterator<Item = u32>) -> Step {
    let mut name = item.name.to_string();
    for index in &item.indices {
        let numbers = index.layout.read(words).numbers();
        let numbers = Vec::from_iter(numbers.iter().map(f64::to_string));
        name = name.replacen("[]", &format!("[{}]", numbers.join(", ")), 1);
    }
    Step {
        kind: item.kind,
        line: item.line.clone(),
        function: item.function.clone(),
        name,
        pattern: item.name.clone(),
        value: item.value.as_ref().map(|value| value.layout.read(words)),
    }
}
