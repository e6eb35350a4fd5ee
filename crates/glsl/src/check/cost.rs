//! How large the shader becomes once the driver has inlined every call.

use std::collections::HashMap;
use std::ops::Range;

use rspirv::spirv::{Op, StorageClass, Word};

use super::Subject;
use crate::spirv::{Variable, ids};
use crate::{Diagnostic, limits};

#[derive(Clone, Copy, Default)]
struct Cost {
    instructions: u64,
    /// Only arrays count. A driver keeps other variables in registers, and reuses those.
    array_bytes: u64,
    depth: u64,
}

pub fn check(subject: &Subject) -> Result<(), Diagnostic> {
    let module = subject.module;
    let mut global_bytes = 0u64;
    for variable in module
        .globals()
        .filter(|variable| variable.class == StorageClass::Private)
    {
        global_bytes = global_bytes.saturating_add(module.size(variable.ty));
        if global_bytes > limits::VARIABLE_BYTES {
            return Err(subject.error(variable, format!(
                "brings the global variables to {global_bytes} bytes, and the limit is {}; make it smaller, or use an image",
                limits::VARIABLE_BYTES
            )));
        }
    }
    let id_of = |span: &Range<usize>| {
        module.instructions[span.start]
            .result_id
            .unwrap_or_default()
    };
    let mut inliner = Inliner {
        subject,
        spans: module
            .functions
            .iter()
            .map(|span| (id_of(span), span.clone()))
            .collect(),
        tables: module.tables(),
        costs: HashMap::new(),
    };
    module
        .functions
        .iter()
        .try_for_each(|span| inliner.cost(id_of(span), 0).map(drop))
}

struct Inliner<'a> {
    subject: &'a Subject<'a>,
    spans: HashMap<Word, Range<usize>>,
    tables: HashMap<Word, Word>,
    costs: HashMap<Word, Cost>,
}

impl Inliner<'_> {
    /// `outer_depth` is that of the call. The limit on it also bounds this recursion.
    fn cost(&mut self, function: Word, outer_depth: u64) -> Result<Cost, Diagnostic> {
        if let Some(&cost) = self.costs.get(&function) {
            return Ok(cost);
        }
        let module = self.subject.module;
        let mut cost = Cost::default();
        // The labels at which the open branches and loops end.
        let mut merges: Vec<Word> = Vec::new();
        for index in self.spans[&function].clone() {
            let instruction = &module.instructions[index];
            let first_id = ids(instruction).next().unwrap_or_default();
            let depth = merges.len() as u64 + 1;
            cost.depth = cost.depth.max(depth);
            match instruction.class.opcode {
                Op::Line => continue,
                Op::SelectionMerge | Op::LoopMerge => merges.push(first_id),
                Op::Label => drop(merges.pop_if(|merge| Some(*merge) == instruction.result_id)),
                Op::Variable => {
                    cost.array_bytes += self.array_bytes(module.variable(instruction), index)?
                }
                Op::FunctionCall if outer_depth + depth <= limits::CONTROL_DEPTH => {
                    let callee = self.cost(first_id, outer_depth + depth)?;
                    cost.instructions += callee.instructions;
                    cost.array_bytes += callee.array_bytes;
                    cost.depth = cost.depth.max(depth + callee.depth);
                }
                _ => {}
            }
            cost.instructions += 1;
            if let Some(message) = excess(cost, outer_depth) {
                return Err(Diagnostic::error(
                    &self.subject.place_of_instruction(index),
                    message,
                ));
            }
        }
        self.costs.insert(function, cost);
        Ok(cost)
    }

    fn array_bytes(&self, variable: Variable, index: usize) -> Result<u64, Diagnostic> {
        let module = self.subject.module;
        let bytes = module.size(variable.ty);
        if bytes <= limits::VARIABLE_BYTES {
            let is_dropped =
                self.tables.contains_key(&variable.id) || module.is_zero_marker(variable.id);
            return Ok(if module.contains_array(variable.ty) && !is_dropped {
                bytes
            } else {
                0
            });
        }
        // Variables are gathered at the top of their function, with no line of their own.
        let mut later = module.instructions[index..].iter();
        let first_use = later.position(|instruction| ids(instruction).any(|id| id == variable.id));
        let place = self
            .subject
            .place_of_instruction(index + first_use.unwrap_or(0));
        Err(Diagnostic::error(
            &place,
            format!(
                "this uses a variable of {bytes} bytes, and the limit is {}; make it smaller, or use an image",
                limits::VARIABLE_BYTES
            ),
        ))
    }
}

fn excess(cost: Cost, outer_depth: u64) -> Option<String> {
    if cost.instructions > limits::INLINED_INSTRUCTIONS {
        Some(format!(
            "with every call inlined, the shader passes {} instructions here; turn repeated calls into a loop",
            limits::INLINED_INSTRUCTIONS
        ))
    } else if cost.array_bytes > limits::INLINED_VARIABLE_BYTES {
        Some(format!(
            "with every call inlined, the local arrays pass {} bytes here; make them smaller, or use an image",
            limits::INLINED_VARIABLE_BYTES
        ))
    } else if outer_depth + cost.depth > limits::CONTROL_DEPTH {
        Some(format!(
            "branches, loops and calls nest more than {} deep here; flatten them, or use `switch`",
            limits::CONTROL_DEPTH
        ))
    } else {
        None
    }
}
