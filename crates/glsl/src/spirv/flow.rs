//! Following a value through a shader.
//!
//! One walk over the code, into every call, marks what is computed from something marked. The members
//! of a struct are told apart, and anything else counts as a whole.

use std::collections::HashMap;

use rspirv::dr::Instruction;
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::{Module, ids, literal};

/// A bit for each member of a struct. Any other value has all of them, or none.
type Marks = u64;
const ALL: Marks = Marks::MAX;

fn whole(marks: Marks) -> Marks {
    if marks == 0 { 0 } else { ALL }
}

fn bit(member: u32) -> Marks {
    1 << member.min(Marks::BITS - 1)
}

impl Module {
    /// Whether a vertex shader computes `gl_Position` from the variable `input`.
    pub fn position_depends_on(&self, input: Word) -> bool {
        let mut globals = HashMap::from([(input, ALL)]);
        Call::walk(self, &mut globals, self.main(), &mut []);
        // gl_Position is the first member of the one output block that is built in.
        self.globals().any(|variable| {
            self.has(variable.ty, Some(0), Decoration::BuiltIn)
                && globals
                    .get(&variable.id)
                    .is_some_and(|marks| marks & bit(0) != 0)
        })
    }
}

struct Call<'a> {
    module: &'a Module,
    globals: &'a mut HashMap<Word, Marks>,
    locals: HashMap<Word, Marks>,
    /// The variable that each pointer leads into, and which of its members.
    parts: HashMap<Word, (Word, Marks)>,
    /// The ends of the branches and loops that the walk is in.
    open: Vec<Word>,
}

impl<'a> Call<'a> {
    /// Gives the marks of the result, and updates those of `out` arguments.
    fn walk(
        module: &'a Module,
        globals: &'a mut HashMap<Word, Marks>,
        function: Word,
        arguments: &mut [Marks],
    ) -> Marks {
        let mut call = Self {
            module,
            globals,
            locals: HashMap::new(),
            parts: HashMap::new(),
            open: Vec::new(),
        };
        let (mut parameters, mut result) = (Vec::new(), 0);
        for instruction in &module.instructions[module.position(function)..] {
            let id = instruction.result_id.unwrap_or_default();
            let marks = match instruction.class.opcode {
                Op::FunctionEnd => break,
                Op::FunctionParameter => {
                    parameters.push(id);
                    arguments[parameters.len() - 1]
                }
                _ => call.step(instruction),
            };
            if instruction.class.opcode == Op::ReturnValue {
                result |= marks;
            } else if instruction.result_id.is_some() && marks != 0 {
                call.locals.insert(id, marks);
            }
        }
        for (argument, parameter) in arguments.iter_mut().zip(parameters) {
            *argument = call.read(parameter);
        }
        result
    }

    /// Gives the marks of the instruction's result.
    fn step(&mut self, instruction: &Instruction) -> Marks {
        let (module, operands) = (self.module, Vec::from_iter(ids(instruction)));
        let mut marks: Vec<Marks> = operands.iter().map(|&id| self.read(id)).collect();
        let is_struct = |ty| module.op(ty) == Op::TypeStruct;
        match instruction.class.opcode {
            Op::SelectionMerge | Op::LoopMerge => self.open.push(operands[0]),
            Op::Label => self.open.retain(|&end| Some(end) != instruction.result_id),
            Op::Load | Op::CopyObject | Op::ReturnValue => return marks[0],
            Op::Store => self.write(operands[0], marks[1]),
            Op::AccessChain => {
                let member = operands.get(1).and_then(|&index| module.constant(index));
                let member =
                    member.filter(|_| is_struct(module.pointee(module.type_of(operands[0]))));
                let part = self
                    .parts
                    .get(&operands[0])
                    .copied()
                    .unwrap_or((operands[0], member.map_or(ALL, bit)));
                self.parts
                    .extend(instruction.result_id.map(|id| (id, part)));
                marks[0] = 0;
            }
            Op::CompositeConstruct if instruction.result_type.is_some_and(is_struct) => {
                return (0..)
                    .zip(marks)
                    .map(|(member, marks)| whole(marks) & bit(member))
                    .fold(0, |all, one| all | one);
            }
            Op::CompositeExtract if is_struct(module.type_of(operands[0])) => {
                return whole(marks[0] & literal(&instruction.operands[1]).map_or(ALL, bit));
            }
            Op::FunctionCall => {
                let result = Call::walk(module, self.globals, operands[0], &mut marks[1..]);
                let arguments = operands.iter().zip(marks).skip(1);
                arguments
                    .filter(|&(&id, _)| module.storage_class(id).is_some())
                    .for_each(|(&id, marks)| self.write(id, marks));
                return result;
            }
            _ => {}
        }
        whole(marks.iter().fold(0, |all, one| all | one))
    }

    fn read(&self, id: Word) -> Marks {
        let own = self
            .locals
            .get(&id)
            .or(self.globals.get(&id))
            .copied()
            .unwrap_or(0);
        own | self.parts.get(&id).map_or(0, |&(variable, members)| {
            whole(self.read(variable) & members)
        })
    }

    fn write(&mut self, pointer: Word, marks: Marks) {
        let part = self
            .parts
            .get(&pointer)
            .map(|&(variable, members)| (variable, whole(marks) & members));
        let (variable, marks) = part.unwrap_or((pointer, marks));
        if self.module.storage_class(variable) != Some(StorageClass::Function) {
            *self.globals.entry(variable).or_default() |= marks;
        } else if part.is_none() && self.open.is_empty() {
            // This write is sure to happen, and nothing of the old value is left.
            self.locals.insert(variable, marks);
        } else {
            *self.locals.entry(variable).or_default() |= marks;
        }
    }
}
