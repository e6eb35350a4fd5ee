//! Following a value through a shader.
//!
//! One walk over the code, into every call, marks what is computed from something marked. A
//! variable counts as a whole, and stays marked once any part of it has been.

use std::collections::{HashMap, HashSet};

use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::{Module, ids};

struct Walk<'a> {
    module: &'a Module,
    marked_globals: HashSet<Word>,
}

impl Module {
    /// Whether a vertex shader computes `gl_Position` from the variable `input`.
    pub fn position_depends_on(&self, input: Word) -> bool {
        let mut walk = Walk {
            module: self,
            marked_globals: HashSet::from([input]),
        };
        for main in self
            .all(Op::EntryPoint)
            .filter_map(|entry| ids(entry).next())
        {
            walk.call(main, &mut []);
        }
        // gl_Position is in the one output block that is built in.
        self.globals().any(|variable| {
            self.has(variable.ty, Some(0), Decoration::BuiltIn)
                && walk.marked_globals.contains(&variable.id)
        })
    }
}

impl Walk<'_> {
    /// Says whether the result is marked, and updates the marks of `out` arguments.
    fn call(&mut self, function: Word, arguments: &mut [bool]) -> bool {
        let module = self.module;
        let (mut marked, mut parameters, mut is_result_marked) =
            (HashSet::new(), Vec::new(), false);
        let mut variable_behind: HashMap<Word, Word> = HashMap::new();
        let body = module.instructions[module.definitions[&function]..].iter();
        for instruction in
            body.take_while(|instruction| instruction.class.opcode != Op::FunctionEnd)
        {
            let operands: Vec<Word> = ids(instruction).collect();
            let variable = |pointer: Word| *variable_behind.get(&pointer).unwrap_or(&pointer);
            let mut marks: Vec<bool> = (operands.iter())
                .map(|&id| {
                    marked.contains(&id)
                        || marked.contains(&variable(id))
                        || self.marked_globals.contains(&variable(id))
                })
                .collect();
            let mut is_marked = marks.contains(&true);
            let mut written = Vec::new();
            match instruction.class.opcode {
                Op::FunctionParameter => {
                    is_marked = arguments[parameters.len()];
                    parameters.extend(instruction.result_id);
                }
                Op::AccessChain => {
                    let base = variable(operands[0]);
                    variable_behind.extend(instruction.result_id.map(|id| (id, base)));
                }
                Op::Store if is_marked => written.push(variable(operands[0])),
                Op::FunctionCall => {
                    is_marked = self.call(operands[0], &mut marks[1..]);
                    let marked_operands = operands
                        .iter()
                        .zip(marks)
                        .filter(|&(_, is_marked)| is_marked);
                    written.extend(marked_operands.map(|(&id, _)| variable(id)));
                }
                Op::ReturnValue => is_result_marked |= is_marked,
                _ => {}
            }
            marked.extend(instruction.result_id.filter(|_| is_marked));
            for id in written {
                match module.storage_class(id) {
                    Some(StorageClass::Private | StorageClass::Output) => {
                        self.marked_globals.insert(id)
                    }
                    _ => marked.insert(id),
                };
            }
        }
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            *argument = marked.contains(&parameter);
        }
        is_result_marked
    }
}
