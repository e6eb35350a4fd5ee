//! The module as the driver gets it: without debug information, and with every index in range.
//!
//! No device feature guards a shader's own arrays. On a software driver, an index past the end
//! of a `shared` or local array is a write into the memory of this process.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, Op, Word};

use super::Module;
use super::editor::Editor;

impl Module {
    pub fn for_driver(&self) -> Vec<u32> {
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
        self.edited(is_kept, |editor, instruction| {
            match instruction.class.opcode {
                Op::AccessChain | Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                    editor.push_clamped(instruction.clone());
                }
                _ => editor.push(instruction),
            }
        })
    }

    fn type_of(&self, value: &Operand) -> Word {
        self.definition(value.unwrap_id_ref())
            .result_type
            .unwrap_or_default()
    }
}

impl Editor<'_> {
    /// Appends `instruction`, after the clamps of its indices.
    fn push_clamped(&mut self, mut instruction: Instruction) {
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
                    *index = self.clamp(index, length.saturating_sub(1));
                }
                ty = element;
            } else if let Some((_, member)) = module
                .members(ty)
                .find(|&(member, _)| Some(member) == constant)
            {
                ty = member;
            }
        }
        self.push(&instruction);
    }

    /// Compared as unsigned, a negative index is also too large.
    fn clamp(&mut self, index: &Operand, last: u32) -> Operand {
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
            self.constant(ty, last),
        ];
        let id = self.new_id();
        self.push(&Instruction::new(Op::ExtInst, Some(ty), Some(id), operands));
        Operand::IdRef(id)
    }
}
