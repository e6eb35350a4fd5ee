//! Keeps every index in range and every division from overflowing, and drops the debug information.
//!
//! No device feature guards a shader's own arrays. On a software driver, an index past the end
//! of a `shared` or local array is a write into the memory of this process.

use std::collections::HashSet;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralExtInstInteger};
use rspirv::spirv::{Decoration, GlslStd450Op, Op, StorageClass, Word};

use super::editor::Editor;
use super::{Module, id_at, ids};

pub fn add(module: &Module) -> Module {
    // Of the strings, only the formats of `debugPrintfEXT` are more than debug information.
    let formats: HashSet<Word> = module.all(Op::ExtInst).flat_map(ids).collect();
    let is_kept = |instruction: &Instruction| match instruction.class.opcode {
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
    let mut editor = Editor::new(module);
    editor.declarations.retain(is_kept);
    mark_read_only(&mut editor);
    for mut instruction in module.code().iter().filter(|it| is_kept(it)).cloned() {
        match instruction.class.opcode {
            Op::AccessChain | Op::VectorExtractDynamic | Op::VectorInsertDynamic => {
                clamp_indices(&mut editor, &mut instruction);
            }
            Op::SDiv | Op::SMod | Op::SRem => avoid_overflow(&mut editor, &mut instruction),
            _ => {}
        }
        editor.push(instruction);
    }
    editor.finish()
}

/// Vulkan wants `readonly` on the buffers of a vertex or a fragment shader.
fn mark_read_only(editor: &mut Editor) {
    let module = editor.module;
    let buffers = module
        .globals()
        .filter(|it| it.class == StorageClass::StorageBuffer);
    for buffer in buffers.filter(|it| module.writes_to(it.id).next().is_none()) {
        for (member, _) in module.members(buffer.ty) {
            if !module.has(buffer.ty, Some(member), Decoration::NonWritable) {
                editor.decorate(buffer.ty, Some(member), Decoration::NonWritable, None);
            }
        }
    }
}

fn clamp_indices(editor: &mut Editor, instruction: &mut Instruction) {
    let module = editor.module;
    let base = module.type_of(id_at(instruction, 0));
    let (mut ty, first_index) = match instruction.class.opcode {
        Op::AccessChain => (module.pointee(base), 1),
        _ => (base, instruction.operands.len() - 1),
    };
    for operand in &mut instruction.operands[first_index..] {
        let index = operand.unwrap_id_ref();
        let constant = module.constant(index);
        // An array with no length is left to robust buffer access.
        if let Some((_, length)) = module.elements(ty)
            && constant.is_none_or(|constant| constant >= length)
        {
            // Compared as unsigned, a negative index is also too large.
            let index_type = module.type_of(index);
            let last = editor.constant(index_type, length.saturating_sub(1));
            *operand = IdRef(unsigned_min(editor, index_type, index, last));
        }
        ty = module.part(ty, constant.unwrap_or(0));
    }
}

/// Adds 1 to the dividend of INT_MIN / −1. A driver that folds that at compile time dies of the
/// processor's trap.
fn avoid_overflow(editor: &mut Editor, division: &mut Instruction) {
    let module = editor.module;
    let [dividend, divisor] = [0, 1].map(|index| id_at(division, index));
    if module
        .constant(divisor)
        .is_some_and(|bits| bits.cast_signed() != -1)
    {
        return;
    }
    let ty = module.type_of(dividend);
    let [lowest, one] = [i32::MIN, 1].map(|value| {
        let scalar = editor.constant(module.component(ty), value.cast_unsigned());
        editor.splat(ty, scalar)
    });
    let is_not_lowest = editor.compute(Op::BitwiseXor, ty, &[dividend, lowest]);
    let is_not_minus_one = editor.compute(Op::Not, ty, &[divisor]);
    let is_safe = editor.compute(Op::BitwiseOr, ty, &[is_not_lowest, is_not_minus_one]);
    let is_safe = unsigned_min(editor, ty, is_safe, one);
    let overflows = editor.compute(Op::BitwiseXor, ty, &[is_safe, one]);
    division.operands[0] = IdRef(editor.compute(Op::BitwiseOr, ty, &[dividend, overflows]));
}

fn unsigned_min(editor: &mut Editor, ty: Word, a: Word, b: Word) -> Word {
    let set = IdRef(editor.module.glsl_functions());
    let function = LiteralExtInstInteger(GlslStd450Op::UMin as u32);
    editor.compute_with(Op::ExtInst, ty, vec![set, function, IdRef(a), IdRef(b)])
}
