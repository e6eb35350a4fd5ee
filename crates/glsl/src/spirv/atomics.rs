//! Skips an atomic function on an element outside its buffer, and gives 0 for it.
//!
//! Robust buffer access should see to that, but SwiftShader's covers only loads and stores.

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{Op, StorageClass, Word};

use super::editor::Editor;
use super::{Module, id_at, ids};

/// Gives nothing if the shader has none.
pub fn guard(module: &Module) -> Option<Module> {
    module.code().iter().find_map(|it| element_of(module, it))?;
    let mut editor = Editor::new(module);
    for instruction in module.code() {
        match element_of(module, instruction) {
            Some((chain, member)) => call_guarded(&mut editor, instruction, chain, member),
            None => editor.push(instruction.clone()),
        }
    }
    Some(editor.finish())
}

/// For an atomic function on an array with no length: its pointer, and the array's place in the block.
fn element_of<'a>(module: &'a Module, atomic: &Instruction) -> Option<(&'a Instruction, u32)> {
    if !atomic.class.opname.starts_with("Atomic") || atomic.result_type.is_none() {
        return None;
    }
    let chain = module.definition(id_at(atomic, 0));
    if chain.class.opcode != Op::AccessChain {
        return None;
    }
    let block = module.pointee(module.type_of(id_at(chain, 0)));
    let (last, array) = module.members(block).last()?;
    let is_in_array = module.constant(id_at(chain, 1)) == Some(last);
    (is_in_array && module.op(array) == Op::TypeRuntimeArray).then_some((chain, last))
}

/// The branch goes in a function of its own, so that the caller's blocks stay as they are.
fn call_guarded(editor: &mut Editor, atomic: &Instruction, chain: &Instruction, member: u32) {
    let module = editor.module;
    let operands = ids(chain).skip(1).chain(ids(atomic).skip(1));
    let mut arguments = Vec::from_iter(operands.filter(|&id| module.op(id) != Op::Constant));
    arguments.sort_unstable();
    arguments.dedup();
    let types = Vec::from_iter(arguments.iter().map(|&id| module.type_of(id)));
    let ty = atomic.result_type.expect("`element_of` saw to it");
    let result = editor.global(StorageClass::Private, ty);
    let function = editor.new_id();
    editor.function(function, &types, |editor, parameters| {
        let inside = |id: Word| arguments.binary_search(&id).map_or(id, |at| parameters[at]);
        let (uint, bool, zero) = (editor.uint_type(), editor.bool_type(), editor.null(ty));
        editor.store(result, zero);
        let array = vec![IdRef(id_at(chain, 0)), LiteralBit32(member)];
        let length = editor.compute_with(Op::ArrayLength, uint, array);
        // Compared as unsigned, a negative index is also too large.
        let is_in_range = editor.compute(Op::ULessThan, bool, &[inside(id_at(chain, 2)), length]);
        editor.when(is_in_range, |editor| {
            let steps = Vec::from_iter(ids(chain).map(inside));
            let pointer = editor.compute(Op::AccessChain, module.type_of(id_at(atomic, 0)), &steps);
            let mut operands = atomic.operands.clone();
            for id in operands.iter_mut().filter_map(|it| it.id_ref_any_mut()) {
                *id = inside(*id);
            }
            operands[0] = IdRef(pointer);
            let old = editor.compute_with(atomic.class.opcode, ty, operands);
            editor.store(result, old);
        });
    });
    editor.call(function, &arguments);
    let old = editor.compute(Op::Load, ty, &[result]);
    editor.replace(atomic, old);
}
