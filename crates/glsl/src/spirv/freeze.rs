//! The module with some of its push constants turned into true constants.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::Module;
use super::editor::Editor;

impl Module {
    /// `bits_at` gives the value at an offset in the block, or `None` to go on reading it from there.
    pub fn frozen(&self, bits_at: impl Fn(u32) -> Option<u32>) -> Vec<u32> {
        self.edited(
            |_| true,
            |editor, instruction| {
                let constant = without_load(editor, instruction, &bits_at);
                editor.push(constant.as_ref().unwrap_or(instruction));
            },
        )
    }

    /// Where `instruction` reads, if it loads a scalar or a vector from a fixed place in the push constants.
    fn offset_loaded(&self, instruction: &Instruction) -> Option<u32> {
        let (Op::Load, [Operand::IdRef(pointer), ..]) =
            (instruction.class.opcode, &instruction.operands[..])
        else {
            return None;
        };
        let chain = self.definition(*pointer);
        let (Op::AccessChain, [Operand::IdRef(base), Operand::IdRef(member), component @ ..]) =
            (chain.class.opcode, &chain.operands[..])
        else {
            return None;
        };
        let block = Some(self.definition(*base))
            .filter(|base| base.class.opcode == Op::Variable)
            .map(|base| self.variable(base))
            .filter(|variable| variable.class == StorageClass::PushConstant)?;
        let member = self.constant(*member)?;
        let (_, ty) = self.members(block.ty).nth(member as usize)?;
        let component = match (self.op(ty), component) {
            (Op::TypeFloat | Op::TypeInt | Op::TypeVector, []) => 0,
            (Op::TypeVector, [Operand::IdRef(index)]) => self.constant(*index)?,
            _ => return None,
        };
        Some(self.number(block.ty, Some(member), Decoration::Offset)? + 4 * component)
    }
}

/// An instruction with the same result as `load`, made of constants.
fn without_load(
    editor: &mut Editor,
    load: &Instruction,
    bits_at: impl Fn(u32) -> Option<u32>,
) -> Option<Instruction> {
    let (offset, ty) = (editor.module.offset_loaded(load)?, load.result_type?);
    let (op, (scalar, count)) = match editor.module.elements(ty) {
        Some(vector) => (Op::CompositeConstruct, vector),
        None => (Op::CopyObject, (ty, 1)),
    };
    let components =
        (0..count).map(|index| Some(editor.constant(scalar, bits_at(offset + 4 * index)?)));
    Some(Instruction::new(
        op,
        Some(ty),
        load.result_id,
        components.collect::<Option<_>>()?,
    ))
}
