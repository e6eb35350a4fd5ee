//! Puts a new `main` around a shader, for the faults of one driver.

use rspirv::spirv::{BuiltIn, Op, StorageClass, Word};

use super::divisors::Divisor;
use super::editor::Editor;
use super::status::{Field, StatusBlock};
use super::{DISCARDS, Module, sentinel};
use crate::{Scalar, Stage};

/// What a driver needs added to its shaders. Each takes buffer device addresses, and stores from
/// every stage.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Workarounds {
    /// A division by a constant zero gives what one by a zero at run time gives.
    pub hides_zero_divisors: bool,
    /// A shader sets `Status::has_cut_loop`.
    pub reports_cut_loops: bool,
    /// A vertex or compute shader sets `Status::has_started`.
    pub reports_start: bool,
}

impl Workarounds {
    pub const ALL: Self = Self {
        hides_zero_divisors: true,
        reports_cut_loops: true,
        reports_start: true,
    };
}

/// Gives nothing if the shader needs none of them.
pub fn add(module: &Module, stage: Stage, wanted: Workarounds, binding: u32) -> Option<Module> {
    let divisor_of =
        |instruction| Divisor::of(module, instruction).filter(|_| wanted.hides_zero_divisors);
    let has_divisor = module.code().iter().any(|it| divisor_of(it).is_some());
    let has_sentinel = wanted.reports_cut_loops && sentinel::is_needed(module);
    let reports_start = wanted.reports_start && stage != Stage::Fragment;
    if !(has_divisor || has_sentinel || reports_start) {
        return None;
    }

    let mut editor = Editor::new(module);
    let status = StatusBlock::declare(&mut editor, binding);
    let uint = editor.uint_type();
    let zero = editor.global(StorageClass::Private, uint);
    let sentinel = has_sentinel.then(|| sentinel::declare(&mut editor, &status, zero));
    if has_sentinel && stage == Stage::Fragment && !module.can_discard() {
        editor.test_depth_early();
    }

    let (main, old_main) = (module.main(), editor.new_id());
    for old in module.code() {
        let mut new = old.clone();
        if old.result_id == Some(main) {
            new.result_id = Some(old_main);
        } else if let Some(divisor) = divisor_of(old) {
            let zero = editor.compute(Op::Load, uint, &[zero]);
            divisor.hide(&mut editor, &mut new, zero);
        } else if let Some(sentinel) = sentinel.filter(|_| DISCARDS.contains(&old.class.opcode)) {
            editor.call(sentinel, &[]);
        }
        editor.push(new);
    }
    editor.function(main, &[], |editor, _| {
        if reports_start {
            report_start(editor, &status);
        }
        let value = match stage {
            Stage::Fragment => sign_of_pixel(editor),
            Stage::Vertex | Stage::Compute => status.get(editor, Field::Zero),
        };
        editor.store(zero, value);
        editor.call(old_main, &[]);
        if let Some(sentinel) = sentinel {
            editor.call(sentinel, &[]);
        }
    });
    Some(editor.finish())
}

/// A zero that the driver cannot foresee. Reading the status's would cost as much as a cheap shader,
/// since lavapipe does it one fragment at a time. As a uniform, it can crash lavapipe 22's inliner.
fn sign_of_pixel(editor: &mut Editor) -> Word {
    let (uint, float) = (editor.uint_type(), editor.scalar_type(Scalar::Float));
    let vec4 = editor.vector_type(float, 4);
    let place = editor.built_in_input(BuiltIn::FragCoord, vec4);
    let place = editor.compute(Op::Load, vec4, &[place]);
    let (first, sign) = (editor.uint(0), editor.uint(31));
    let x = editor.compute(Op::VectorExtractDynamic, float, &[place, first]);
    let bits = editor.compute(Op::Bitcast, uint, &[x]);
    editor.compute(Op::ShiftRightLogical, uint, &[bits, sign])
}

/// It looks first, so that the driver's threads do not fight over the word.
fn report_start(editor: &mut Editor, status: &StatusBlock) {
    let (bool, no) = (editor.bool_type(), editor.uint(0));
    let has_started = status.get(editor, Field::HasStarted);
    let is_first = editor.compute(Op::IEqual, bool, &[has_started, no]);
    editor.when(is_first, |editor| status.set(editor, Field::HasStarted));
}
