//! Makes `gl_Position` invariant.
//!
//! Only then must a vertex shader give the same position in every pipeline. The debugger tests a
//! probe's depths against those of the real draw, and a scene may draw one mesh twice.

use rspirv::spirv::{BuiltIn, Decoration};

use super::Module;
use super::editor::Editor;

pub fn add(module: Module) -> Module {
    let position = Some(BuiltIn::Position.into());
    let mut decorations = module.decorations.iter();
    let Some((((ty, _), _), _)) = decorations.find(|(_, operand)| **operand == position) else {
        return module;
    };
    let mut editor = Editor::new(&module);
    // On all of `gl_PerVertex`, since Mesa 22 warns of it on a member. A probe's shader has it already.
    for block in module.globals().filter(|it| it.ty == *ty) {
        if !module.has(block.id, None, Decoration::Invariant) {
            editor.decorate(block.id, None, Decoration::Invariant, None);
        }
    }
    (module.code().iter()).for_each(|instruction| editor.push(instruction.clone()));
    editor.finish()
}
