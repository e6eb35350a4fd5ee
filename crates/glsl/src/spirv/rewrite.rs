//! The module as the driver gets it: without debug information, with every index in range, and with
//! no division that overflows.
//!
//! No device feature guards a shader's own arrays. On a software driver, an index past the end
//! of a `shared` or local array is a write into the memory of this process.

use std::collections::HashSet;

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass, Word};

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
        self.edited(
            is_kept,
            &self.read_only_decorations(),
            |editor, instruction| match instruction.class.opcode {
                Op::AccessChain | Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                    editor.push_clamped(instruction.clone());
                }
                Op::SDiv | Op::SMod | Op::SRem => editor.push_division(instruction.clone()),
                _ => editor.push(instruction),
            },
        )
    }

    /// Vulkan wants `readonly` on the buffers of a vertex or a fragment shader.
    fn read_only_decorations(&self) -> Vec<Instruction> {
        let mut decorations = Vec::new();
        for buffer in self
            .globals()
            .filter(|it| it.class == StorageClass::StorageBuffer)
        {
            let is_read_only = self.writes_to(buffer.id).next().is_none();
            for (member, _) in self.members(buffer.ty) {
                if is_read_only && !self.has(buffer.ty, Some(member), Decoration::NonWritable) {
                    let operands = vec![
                        Operand::IdRef(buffer.ty),
                        Operand::LiteralBit32(member),
                        Decoration::NonWritable.into(),
                    ];
                    decorations.push(Instruction::new(Op::MemberDecorate, None, None, operands));
                }
            }
        }
        decorations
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
            } else if module.op(ty) == Op::TypeRuntimeArray {
                // Robust buffer access guards this one.
                ty = module.definition(ty).operands[0].unwrap_id_ref();
            } else if let Some((_, member)) = module
                .members(ty)
                .find(|&(member, _)| Some(member) == constant)
            {
                ty = member;
            }
        }
        self.push(&instruction);
    }

    /// Appends a signed division, with 1 added to the dividend if it is INT_MIN / −1. A driver that
    /// folds that at compile time dies of the processor's trap.
    fn push_division(&mut self, mut division: Instruction) {
        let [dividend, divisor] = [0, 1].map(|index| division.operands[index].clone());
        let known = self.module.constant(divisor.unwrap_id_ref());
        if known.is_none_or(|bits| bits.cast_signed() == -1) {
            let ty = self.module.type_of(&dividend);
            let [lowest, one] = [i32::MIN, 1].map(|value| self.splat(ty, value.cast_unsigned()));
            let is_not_lowest = self.compute(Op::BitwiseXor, ty, vec![dividend.clone(), lowest]);
            let is_not_minus_one = self.compute(Op::Not, ty, vec![divisor]);
            let is_safe = self.compute(Op::BitwiseOr, ty, vec![is_not_lowest, is_not_minus_one]);
            let is_safe = self.unsigned_min(ty, is_safe, one.clone());
            let overflows = self.compute(Op::BitwiseXor, ty, vec![is_safe, one]);
            division.operands[0] = self.compute(Op::BitwiseOr, ty, vec![dividend, overflows]);
        }
        self.push(&division);
    }

    /// Compared as unsigned, a negative index is also too large.
    fn clamp(&mut self, index: &Operand, last: u32) -> Operand {
        let ty = self.module.type_of(index);
        let last = self.constant(ty, last);
        self.unsigned_min(ty, index.clone(), last)
    }

    fn unsigned_min(&mut self, ty: Word, a: Operand, b: Operand) -> Operand {
        // shaderc imports GLSL.std.450 first, whether or not the shader needs it.
        let glsl = self
            .module
            .all(Op::ExtInstImport)
            .find_map(|import| import.result_id);
        let function = Operand::LiteralExtInstInteger(GlslStd450Op::UMin as u32);
        self.compute(
            Op::ExtInst,
            ty,
            vec![Operand::IdRef(glsl.unwrap_or_default()), function, a, b],
        )
    }

    fn splat(&mut self, ty: Word, bits: u32) -> Operand {
        let Some((scalar, count)) = self.module.elements(ty) else {
            return self.constant(ty, bits);
        };
        let components = vec![self.constant(scalar, bits); count as usize];
        self.compute(Op::CompositeConstruct, ty, components)
    }
}
