//! The module as the driver gets it: without debug information, and with every index in range.
//!
//! No device feature guards a shader's own arrays. On a software driver, an index past the end
//! of a `shared` or local array is a write into the memory of this process.

use std::collections::{HashMap, HashSet};

use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, Op, Word};

use super::Module;

impl Module {
    pub fn for_driver(&self) -> Vec<u32> {
        let mut header = self
            .header
            .clone()
            .expect("a module that parsed has a header");
        let mut clamps = Clamps {
            module: self,
            next_id: header.bound,
            constants: Vec::new(),
            constant_ids: HashMap::new(),
        };
        // Of the strings, only the formats of `debugPrintfEXT` are more than debug information.
        let formats: HashSet<Word> = self.all(Op::ExtInst).flat_map(super::ids).collect();
        let is_kept = |instruction: &&Instruction| match instruction.class.opcode {
            Op::Source
            | Op::SourceContinued
            | Op::SourceExtension
            | Op::ModuleProcessed
            | Op::Line
            | Op::NoLine => false,
            Op::String => instruction
                .result_id
                .is_some_and(|id| formats.contains(&id)),
            _ => true,
        };
        let first_function = self.functions.first().map_or(0, |function| function.start);
        let (declarations, functions) = self.instructions.split_at(first_function);

        let mut code = Vec::new();
        for instruction in functions.iter().filter(is_kept) {
            match instruction.class.opcode {
                Op::AccessChain | Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                    clamps.assemble(instruction.clone(), &mut code);
                }
                _ => instruction.assemble_into(&mut code),
            }
        }
        header.bound = clamps.next_id;
        let mut words = header.assemble();
        for instruction in declarations.iter().filter(is_kept).chain(&clamps.constants) {
            instruction.assemble_into(&mut words);
        }
        words.extend(code);
        words
    }

    fn type_of(&self, value: &Operand) -> Word {
        self.definition(value.unwrap_id_ref())
            .result_type
            .unwrap_or_default()
    }
}

struct Clamps<'a> {
    module: &'a Module,
    next_id: Word,
    /// The last index of each array, to be declared before the functions.
    constants: Vec<Instruction>,
    constant_ids: HashMap<(Word, u32), Word>,
}

impl Clamps<'_> {
    /// Appends `instruction`, after the clamps of its indices.
    fn assemble(&mut self, mut instruction: Instruction, code: &mut Vec<u32>) {
        let module = self.module;
        let base = module.type_of(&instruction.operands[0]);
        let (mut ty, first_index) = match instruction.class.opcode {
            Op::AccessChain => (module.pointee(base), 1),
            _ => (base, instruction.operands.len() - 1),
        };
        for index in &mut instruction.operands[first_index..] {
            let constant = module.constant(index.unwrap_id_ref());
            if let Some((element, length)) = module.elements(ty) {
                if constant.is_none_or(|constant| constant >= length) {
                    *index = self.clamp(index, length.saturating_sub(1), code);
                }
                ty = element;
            } else if let Some((_, member)) = module
                .members(ty)
                .find(|&(member, _)| Some(member) == constant)
            {
                ty = member;
            }
        }
        instruction.assemble_into(code);
    }

    /// Compared as unsigned, a negative index is also too large.
    fn clamp(&mut self, index: &Operand, last: u32, code: &mut Vec<u32>) -> Operand {
        let ty = self.module.type_of(index);
        // shaderc imports GLSL.std.450 first, whether or not the shader needs it.
        let glsl = self
            .module
            .all(Op::ExtInstImport)
            .find_map(|import| import.result_id);
        let operands = vec![
            Operand::IdRef(glsl.unwrap_or_default()),
            Operand::LiteralExtInstInteger(GlslStd450Op::UMin as u32),
            index.clone(),
            Operand::IdRef(self.constant(ty, last)),
        ];
        let id = self.new_id();
        Instruction::new(Op::ExtInst, Some(ty), Some(id), operands).assemble_into(code);
        Operand::IdRef(id)
    }

    fn constant(&mut self, ty: Word, value: u32) -> Word {
        if let Some(&id) = self.constant_ids.get(&(ty, value)) {
            return id;
        }
        let id = self.new_id();
        self.constants.push(Instruction::new(
            Op::Constant,
            Some(ty),
            Some(id),
            vec![Operand::LiteralBit32(value)],
        ));
        self.constant_ids.insert((ty, value), id);
        id
    }

    fn new_id(&mut self) -> Word {
        self.next_id += 1;
        self.next_id - 1
    }
}
