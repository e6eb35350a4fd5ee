//! Notices that the driver has broken off a loop.
//!
//! Older lavapipes give all the loops of an invocation 65,535 rounds between them, and after that end
//! each loop at its first round. So where an invocation ends, one more loop tries to run a few.

use rspirv::spirv::{Op, Word};

use super::Module;
use super::editor::Editor;
use super::status::{Field, StatusBlock};

/// Two would be too few, since Mesa moves the first increment ahead of the loop.
const ROUNDS: u32 = 4;

/// A quarter of the driver's allowance, since its compiler may add rounds of its own.
const SAFE_ROUNDS: u32 = 1 << 14;

/// The check costs as much as a cheap shader, so one that cannot fail it goes without.
pub fn is_needed(module: &Module) -> bool {
    !module.loops_end_within(SAFE_ROUNDS)
}

/// Adds the function to call wherever an invocation ends. `zero` is a variable that holds a zero
/// which the driver cannot know.
pub fn declare(editor: &mut Editor, status: &StatusBlock, zero: Word) -> Word {
    let sentinel = editor.new_id();
    editor.function(sentinel, &[], |editor, _| {
        let (uint, bool, wanted) = (editor.uint_type(), editor.bool_type(), editor.uint(ROUNDS));
        let zero = editor.compute(Op::Load, uint, &[zero]);
        let count = editor.compute(Op::IAdd, uint, &[zero, wanted]);
        let rounds = editor.repeat(count, |_, _| {});
        let is_short = editor.compute(Op::INotEqual, bool, &[rounds, wanted]);
        editor.when(is_short, |editor| status.set(editor, Field::HasCutLoop));
    });
    sentinel
}
