//! The few words through which a shader tells the host how it fares.
//!
//! The shader reaches them by their address. Through a descriptor, two draws that may write the same
//! word would be a hazard to the validation layer, and no barrier can stand between draws.

use std::mem::offset_of;
use std::sync::atomic::AtomicU32;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{AddressingModel, Capability, MemoryAccess, Op, StorageClass, Word};

use super::editor::Editor;

/// The contents of a uniform buffer that the host can see. All but `address` starts at zero.
#[repr(C)]
pub struct Status {
    /// Of this very struct, on the device.
    pub address: u64,
    /// Stays zero, which the driver cannot know.
    zero: u32,
    /// Set when the shader first runs.
    pub has_started: AtomicU32,
    /// Set when the driver has broken off a loop.
    pub has_cut_loop: AtomicU32,
}

#[derive(Clone, Copy)]
pub enum Field {
    Zero = 1,
    HasStarted,
    HasCutLoop,
}

/// A [`Status`] as the shader sees it.
pub struct StatusBlock {
    block: Word,
    variable: Word,
}

impl StatusBlock {
    pub fn declare(editor: &mut Editor, binding: u32) -> Self {
        let capability = vec![Capability::PhysicalStorageBufferAddresses.into()];
        editor
            .declarations
            .insert(0, Instruction::new(Op::Capability, None, None, capability));
        let model = editor.position_of(Op::MemoryModel);
        editor.declarations[model].operands[0] = AddressingModel::PhysicalStorageBuffer64.into();

        let uint = editor.uint_type();
        let members = [
            (
                editor.vector_type(uint, 2),
                offset_of!(Status, address) as u32,
            ),
            (uint, offset_of!(Status, zero) as u32),
            (uint, offset_of!(Status, has_started) as u32),
            (uint, offset_of!(Status, has_cut_loop) as u32),
        ];
        let block = editor.block_type(&members);
        let variable = editor.host_buffer(StorageClass::Uniform, block, binding);
        Self { block, variable }
    }

    /// Not read as a uniform, which lavapipe may build into the shader as a constant.
    pub fn get(&self, editor: &mut Editor, field: Field) -> Word {
        let (uint, pointer) = (editor.uint_type(), self.pointer(editor, field));
        editor.compute_with(
            Op::Load,
            uint,
            vec![
                IdRef(pointer),
                MemoryAccess::ALIGNED.into(),
                LiteralBit32(4),
            ],
        )
    }

    pub fn set(&self, editor: &mut Editor, field: Field) {
        let (one, pointer) = (editor.uint(1), self.pointer(editor, field));
        editor.emit(
            Op::Store,
            vec![
                IdRef(pointer),
                IdRef(one),
                MemoryAccess::ALIGNED.into(),
                LiteralBit32(4),
            ],
        );
    }

    fn pointer(&self, editor: &mut Editor, field: Field) -> Word {
        let uint = editor.uint_type();
        let address_type = editor.vector_type(uint, 2);
        let to_address = editor.pointer_type(StorageClass::Uniform, address_type);
        let to_block = editor.pointer_type(StorageClass::PhysicalStorageBuffer, self.block);
        let to_field = editor.pointer_type(StorageClass::PhysicalStorageBuffer, uint);
        let (first, field) = (editor.uint(0), editor.uint(field as u32));
        let address = editor.compute(Op::AccessChain, to_address, &[self.variable, first]);
        let address = editor.compute(Op::Load, address_type, &[address]);
        let block = editor.compute(Op::Bitcast, to_block, &[address]);
        editor.compute(Op::AccessChain, to_field, &[block, field])
    }
}
