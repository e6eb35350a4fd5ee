//! Moves inputs and outputs to other locations.

use rspirv::dr::Operand::{self, IdRef, LiteralBit32};
use rspirv::spirv::{Decoration, Op, StorageClass, Word};

use super::Module;

impl Module {
    /// The variable of that class at `location`.
    pub fn varying_at(&self, class: StorageClass, location: u32) -> Option<Word> {
        let ids = self.globals().filter(|it| it.class == class);
        ids.map(|variable| variable.id)
            .find(|&id| self.number(id, None, Decoration::Location) == Some(location))
    }

    pub fn relocate(&mut self, variable: Word, location: u32) {
        let target = [IdRef(variable), Operand::Decoration(Decoration::Location)];
        for instruction in &mut self.instructions {
            if instruction.class.opcode == Op::Decorate && instruction.operands.starts_with(&target)
            {
                instruction.operands[2] = LiteralBit32(location);
            }
        }
        let key = ((variable, None), Decoration::Location);
        self.decorations.insert(key, Some(LiteralBit32(location)));
    }
}
