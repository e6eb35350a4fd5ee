//! Writes a module out again, with changes to the code of its functions.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Op, Word};

use super::Module;

pub struct Editor<'a> {
    pub module: &'a Module,
    next_id: Word,
    /// New constants, to be declared before the functions.
    constants: Vec<u32>,
    constant_ids: HashMap<(Word, u32), Word>,
    code: Vec<u32>,
}

impl Module {
    /// The words of the instructions that are kept. `edit` pushes what takes the place of each one
    /// in a function.
    pub(super) fn edited(
        &self,
        is_kept: impl Fn(&&Instruction) -> bool,
        decorations: &[Instruction],
        edit: impl Fn(&mut Editor, &Instruction),
    ) -> Vec<u32> {
        let mut header = self
            .header
            .clone()
            .expect("a module that parsed has a header");
        let mut editor = Editor {
            module: self,
            next_id: header.bound,
            constants: Vec::new(),
            constant_ids: HashMap::new(),
            code: Vec::new(),
        };
        let first_function = self.functions.first().map_or(0, |function| function.start);
        let (declarations, functions) = self.instructions.split_at(first_function);
        for instruction in functions.iter().filter(&is_kept) {
            edit(&mut editor, instruction);
        }
        header.bound = editor.next_id;
        let mut words = header.assemble();
        let first_type = declarations.iter().position(|it| it.class.opcode.is_type());
        let (preamble, types) = declarations.split_at(first_type.unwrap_or(0));
        for instruction in preamble
            .iter()
            .chain(decorations)
            .chain(types)
            .filter(&is_kept)
        {
            instruction.assemble_into(&mut words);
        }
        [words, editor.constants, editor.code].concat()
    }
}

impl Editor<'_> {
    pub fn push(&mut self, instruction: &Instruction) {
        instruction.assemble_into(&mut self.code);
    }

    /// Pushes a new instruction, and gives its result.
    pub fn compute(&mut self, op: Op, ty: Word, operands: Vec<Operand>) -> Operand {
        let id = self.new_id();
        self.push(&Instruction::new(op, Some(ty), Some(id), operands));
        Operand::IdRef(id)
    }

    /// A constant of a 32-bit scalar type.
    pub fn constant(&mut self, ty: Word, bits: u32) -> Operand {
        if !self.constant_ids.contains_key(&(ty, bits)) {
            let (id, value) = (self.new_id(), vec![Operand::LiteralBit32(bits)]);
            Instruction::new(Op::Constant, Some(ty), Some(id), value)
                .assemble_into(&mut self.constants);
            self.constant_ids.insert((ty, bits), id);
        }
        Operand::IdRef(self.constant_ids[&(ty, bits)])
    }

    fn new_id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }
}
