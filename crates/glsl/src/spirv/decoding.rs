//! Leaves out the step by which Shadertoy's wrapper turns the shader's colour into linear light.

use rspirv::dr::Instruction;
use rspirv::spirv::Op;

use super::editor::Editor;
use super::{Module, id_at};

/// How shaderc's name for that function starts.
const DECODE: &str = "vkmarble_wrapper_decoded(";

/// Gives nothing unless it is called just once, as the wrapper does for the picture.
pub fn remove(module: &Module) -> Option<Module> {
    let is_decoding = |it: &Instruction| {
        it.class.opcode == Op::FunctionCall && module.name(id_at(it, 0), None).starts_with(DECODE)
    };
    if module.code().iter().filter(|it| is_decoding(it)).count() != 1 {
        return None;
    }
    let mut editor = Editor::new(module);
    for old in module.code() {
        editor.push(match is_decoding(old) {
            // The argument is a pointer to the colour.
            true => Instruction::new(
                Op::Load,
                old.result_type,
                old.result_id,
                old.operands[1..].into(),
            ),
            false => old.clone(),
        });
    }
    Some(editor.finish())
}
