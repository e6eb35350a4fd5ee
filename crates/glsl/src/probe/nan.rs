//! The probe that follows each NaN and infinity from where it arises to the output.
//!
//! Every value with floats gets a shadow of the same type. Where the value is finite the shadow is 0,
//! and elsewhere it is the number of an [`Origin`]. What only moves values is repeated on their shadows.
//! GLSL has no recursion, so the shadow of any variable, parameter or result can be a global.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralBit32, LiteralExtInstInteger};
use rspirv::spirv::{GlslStd450Op, Op, StorageClass, Word};

use super::harness::{
    Cell, DepthTest, FIRST_CELL, Harness, Instrument, Probe, Region, loads_zero_marker, outputs,
};
use super::operation::{Operation, glsl_function};
use super::outline::{Outline, WRAPPER_PREFIX};
use super::value::Layout;
use crate::spirv::{Module, id_at, ids};
use crate::{Diagnostics, Line, Scalar, Shader};

/// A larger value that is read from outside is checked only as its parts are used.
const MOST_CHECKED: u32 = 64;

pub struct NanFinder {
    shader: Arc<Shader>,
    /// Every place where one could arise.
    pub origins: Vec<Origin>,
}

#[derive(Clone, Debug)]
pub struct Origin {
    pub line: Line,
    pub function: Arc<str>,
    pub operation: Operation,
    /// A constant and an output have none.
    pub(super) instruction: Option<usize>,
}

struct Shadowing {
    origins: Vec<Origin>,
    /// The variables and parameters that may ever hold a NaN.
    shadowed: HashSet<Word>,
    /// Of values, and of pointers. A value with none is finite.
    shadows: HashMap<Word, Word>,
    /// The global for each variable, parameter and function.
    globals: HashMap<Word, Word>,
    /// A variable: the origin of what has reached an output.
    reached: Word,
    /// The instruction that is being shadowed.
    index: usize,
}

impl NanFinder {
    pub fn new(shader: &Shader) -> Result<Self, Diagnostics> {
        let outline = Outline::new(shader);
        let mut harness = Harness::new(&outline);
        let mut shadowing = Shadowing {
            origins: Vec::new(),
            shadowed: shadowed(&outline),
            shadows: HashMap::new(),
            globals: HashMap::new(),
            reached: harness.variable(harness.float),
            index: 0,
        };
        Ok(Self {
            shader: harness.weave(&mut shadowing, DepthTest::Early)?,
            origins: shadowing.origins,
        })
    }

    /// For each point of the region, the place in `origins` of what reached its output.
    pub fn readings(&self, buffer: &[Cell]) -> impl Iterator<Item = Option<usize>> {
        let numbers = buffer[FIRST_CELL as usize..]
            .iter()
            .map(|cell| cell[0] as usize);
        numbers.map(|number| number.checked_sub(1).filter(|&it| it < self.origins.len()))
    }
}

impl Probe for NanFinder {
    fn shader(&self) -> &Arc<Shader> {
        &self.shader
    }

    fn cells(&self, region: Region) -> usize {
        FIRST_CELL as usize + region.volume()
    }
}

/// A shadow of a table would take the driver as long to compile as the table once did.
fn shadowed(outline: &Outline) -> HashSet<Word> {
    let module = &outline.module;
    let mut written = HashSet::new();
    for (_, instruction) in outline.code() {
        match instruction.class.opcode {
            Op::Store if !is_finite_constant(module, id_at(instruction, 1)) => {
                written.insert(module.variable_behind(id_at(instruction, 0)));
            }
            Op::FunctionCall => written.extend(ids(instruction).skip(1)),
            Op::FunctionParameter => written.extend(instruction.result_id),
            _ => {}
        }
    }
    let tables = module.tables();
    written.retain(|&id| {
        is_own(module, id) && !tables.contains_key(&id) && has_floats(module, module.value_type(id))
    });
    written
}

/// Whether a pointer leads to memory that only this invocation writes.
fn is_own(module: &Module, pointer: Word) -> bool {
    use StorageClass::{Function, Output, Private};
    matches!(
        module.storage_class(pointer),
        Some(Function | Private | Output)
    )
}

fn has_floats(module: &Module, ty: Word) -> bool {
    match module.elements(ty) {
        Some((element, _)) => has_floats(module, element),
        None => {
            module.op(ty) == Op::TypeFloat
                || module.members(ty).any(|(_, it)| has_floats(module, it))
        }
    }
}

fn is_finite_constant(module: &Module, id: Word) -> bool {
    match module.op(id) {
        Op::ConstantComposite => {
            ids(module.definition(id)).all(|it| is_finite_constant(module, it))
        }
        Op::Constant if module.op(module.type_of(id)) == Op::TypeFloat => {
            (module.constant(id)).is_some_and(|bits| f32::from_bits(bits).is_finite())
        }
        op => op.is_constant(),
    }
}

/// The types of the parts of anything but a number or a vector.
fn parts(module: &Module, ty: Word) -> Option<Vec<Word>> {
    match (module.op(ty), module.elements(ty)) {
        (Op::TypeStruct, _) => Some(module.members(ty).map(|(_, it)| it).collect()),
        (Op::TypeVector, _) | (_, None) => None,
        (_, Some((element, length))) => Some(vec![element; length as usize]),
    }
}

fn extract(harness: &mut Harness, ty: Word, whole: Word, index: u32) -> Word {
    let operands = vec![IdRef(whole), LiteralBit32(index)];
    (harness.editor).compute_with(Op::CompositeExtract, ty, operands)
}

fn larger(harness: &mut Harness, ty: Word, a: Word, b: Word) -> Word {
    let set = IdRef(harness.editor.module.glsl_functions());
    let function = LiteralExtInstInteger(GlslStd450Op::FMax as u32);
    (harness.editor).compute_with(Op::ExtInst, ty, vec![set, function, IdRef(a), IdRef(b)])
}

/// One origin from among the first `count` numbers of a shadow, or 0.
fn any_origin(harness: &mut Harness, ty: Word, shadow: Word, count: usize) -> Word {
    let leaves = Layout::of(harness.editor.module, ty).map_or(Vec::new(), |it| it.leaves());
    let floats = leaves.iter().filter(|leaf| leaf.scalar == Scalar::Float);
    let numbers = floats.map(|leaf| leaf.extract(&mut harness.editor, shadow));
    let numbers = Vec::from_iter(numbers.take(count));
    let any = (numbers.into_iter()).reduce(|a, b| larger(harness, harness.float, a, b));
    any.unwrap_or_else(|| harness.float_constant(0.0))
}

/// The shadow of a new `value`: `inherited` where that names an origin, or else `own`.
/// `inherited` is a float, or has the type of the value.
fn mark(harness: &mut Harness, ty: Word, value: Word, inherited: (Word, Word), own: Word) -> Word {
    let module = harness.editor.module;
    if !has_floats(module, ty) || module.scalars(ty) > MOST_CHECKED {
        return harness.editor.null(ty);
    }
    if let Some(parts) = parts(module, ty) {
        let mut shadows = Vec::new();
        for (index, part) in (0..).zip(parts) {
            let value = extract(harness, part, value, index);
            shadows.push(mark(harness, part, value, inherited, own));
        }
        return harness.editor.compute(Op::CompositeConstruct, ty, &shadows);
    }
    let rows = module.scalars(ty);
    let is_bad = harness.is_not_finite(value, rows);
    let editor = &mut harness.editor;
    let bools = match rows {
        1 => harness.bool,
        _ => editor.vector_type(harness.bool, rows),
    };
    let inherited = match inherited {
        (its_type, whole) if its_type == ty => whole,
        (_, float) => editor.splat(ty, float),
    };
    let (own, zero) = (editor.splat(ty, own), editor.null(ty));
    let is_inherited = editor.compute(Op::FOrdGreaterThan, bools, &[inherited, zero]);
    let origin = editor.compute(Op::Select, ty, &[is_inherited, inherited, own]);
    editor.compute(Op::Select, ty, &[is_bad, origin, zero])
}

/// Whether a component of the result depends on the other components of an operand.
fn mixes_components(module: &Module, instruction: &Instruction) -> bool {
    use GlslStd450Op::{Cross, FaceForward, Normalize, Reflect, Refract};
    match glsl_function(module, instruction) {
        Some(function) => [Cross, FaceForward, Normalize, Reflect, Refract].contains(&function),
        None => {
            let name = instruction.class.opname;
            name.contains("Matrix") || name.starts_with("Image")
        }
    }
}

impl Shadowing {
    /// Adds an origin at the current instruction, and gives its number as a float.
    fn origin(&mut self, harness: &mut Harness, operation: Operation) -> Word {
        let outline = harness.outline;
        let name = &outline.function_at(self.index).name;
        self.origins.push(Origin {
            line: outline.line(outline.spots[self.index].line),
            function: name.trim_start_matches(WRAPPER_PREFIX).into(),
            instruction: (!matches!(operation, Operation::Constant | Operation::Output))
                .then_some(self.index),
            operation,
        });
        harness.float_constant(self.origins.len() as f32)
    }

    /// The global that shadows a variable, a parameter, or the result of a function.
    fn global(&mut self, harness: &mut Harness, id: Word) -> Word {
        let ty = harness.editor.module.value_type(id);
        let global = self.globals.entry(id);
        *global.or_insert_with(|| harness.variable(ty))
    }

    fn pointer(&mut self, harness: &mut Harness, pointer: Word) -> Option<Word> {
        match self.shadowed.contains(&pointer) {
            true => Some(self.global(harness, pointer)),
            false => self.shadows.get(&pointer).copied(),
        }
    }

    /// That of a value, or of what a pointer points to, if it may be other than 0.
    fn known(&mut self, harness: &mut Harness, id: Word) -> Option<Word> {
        let module = harness.editor.module;
        let ty = module
            .definition(id)
            .result_type
            .map(|_| module.value_type(id));
        let ty = ty.filter(|&ty| has_floats(module, ty))?;
        let pointer = match module.op(id) {
            _ if module.storage_class(id).is_some() => self.pointer(harness, id)?,
            Op::FunctionParameter => self.global(harness, id),
            _ => return self.shadows.get(&id).copied(),
        };
        Some(harness.editor.compute(Op::Load, ty, &[pointer]))
    }

    /// The same, where the value is moved as it is. A constant that is not finite arises here.
    fn shadow(&mut self, harness: &mut Harness, id: Word) -> Word {
        let module = harness.editor.module;
        let ty = module.value_type(id);
        if module.op(id).is_constant() && !is_finite_constant(module, id) {
            let own = self.origin(harness, Operation::Constant);
            let nothing = (harness.float, harness.float_constant(0.0));
            return mark(harness, ty, id, nothing, own);
        }
        let known = self.known(harness, id);
        known.unwrap_or_else(|| harness.editor.null(ty))
    }

    fn compute(&mut self, harness: &mut Harness, instruction: &Instruction, id: Word) -> Word {
        let module = harness.editor.module;
        let ty = module.type_of(id);
        let is_by_component = parts(module, ty).is_none() && !mixes_components(module, instruction);
        let common = if is_by_component { ty } else { harness.float };
        let mut inherited = None;
        for operand in ids(instruction) {
            let Some(mut shadow) = self.known(harness, operand) else {
                continue;
            };
            if module.value_type(operand) != common {
                let any = any_origin(harness, module.value_type(operand), shadow, usize::MAX);
                shadow = harness.editor.splat(common, any);
            }
            inherited = Some(inherited.map_or(shadow, |it| larger(harness, common, it, shadow)));
        }
        let inherited = inherited.unwrap_or_else(|| harness.editor.null(common));
        let own = self.origin(harness, Operation::of(module, instruction));
        mark(harness, ty, id, (common, inherited), own)
    }

    /// Repeats the instruction on the shadows of those operands that are no indices or conditions.
    fn repeat(&mut self, harness: &mut Harness, instruction: &Instruction) -> Word {
        let module = harness.editor.module;
        let mut operands = instruction.operands.clone();
        for id in operands.iter_mut().filter_map(|it| it.id_ref_any_mut()) {
            if has_floats(module, module.type_of(*id)) {
                *id = self.shadow(harness, *id);
            }
        }
        let ty = instruction.result_type.unwrap_or_default();
        (harness.editor).compute_with(instruction.class.opcode, ty, operands)
    }

    fn chain(&mut self, harness: &mut Harness, chain: &Instruction, id: Word) -> Option<Word> {
        let mut steps = Vec::from_iter(ids(chain));
        steps[0] = self.pointer(harness, steps[0])?;
        let editor = &mut harness.editor;
        let ty = editor.pointer_type(StorageClass::Private, editor.module.value_type(id));
        Some(editor.compute(Op::AccessChain, ty, &steps))
    }

    /// The first `count` floats of a value, or of what a pointer points to, are an output.
    fn put_out(&mut self, harness: &mut Harness, id: Word, count: usize) {
        let (ty, float) = (harness.editor.module.value_type(id), harness.float);
        if has_floats(harness.editor.module, ty) {
            // What has come by a way with no shadow arises here.
            let (value, zero) = (harness.value_of(id), harness.float_constant(0.0));
            let own = self.origin(harness, Operation::Output);
            for shadow in [
                self.shadow(harness, id),
                mark(harness, ty, value, (float, zero), own),
            ] {
                let origin = any_origin(harness, ty, shadow, count);
                let old = harness.editor.compute(Op::Load, float, &[self.reached]);
                let is_taken = harness.bool_op(Op::FOrdGreaterThan, &[old, zero]);
                let first = (harness.editor).compute(Op::Select, float, &[is_taken, old, origin]);
                harness.editor.store(self.reached, first);
            }
        }
    }

    fn pass_arguments(&mut self, harness: &mut Harness, call: &Instruction) {
        let (outline, module) = (harness.outline, harness.editor.module);
        for (parameter, argument) in outline
            .parameters(outline.callee(call))
            .zip(ids(call).skip(1))
        {
            let is_value = module.storage_class(parameter).is_none();
            if self.shadowed.contains(&parameter)
                || (is_value && has_floats(module, module.type_of(parameter)))
            {
                let (global, shadow) = (
                    self.global(harness, parameter),
                    self.shadow(harness, argument),
                );
                harness.editor.store(global, shadow);
            }
        }
    }

    fn take_results(&mut self, harness: &mut Harness, call: &Instruction, id: Word) {
        let (outline, module) = (harness.outline, harness.editor.module);
        let callee = outline.callee(call);
        for (parameter, argument) in outline.parameters(callee).zip(ids(call).skip(1)) {
            if self.shadowed.contains(&parameter)
                && let Some(pointer) = self.pointer(harness, argument)
            {
                let shadow = self.shadow(harness, parameter);
                harness.editor.store(pointer, shadow);
            }
        }
        let ty = module.type_of(id);
        if has_floats(module, ty) {
            let global = self.global(harness, id_at(call, 0));
            let shadow = harness.editor.compute(Op::Load, ty, &[global]);
            self.shadows.insert(id, shadow);
        }
        // A wrapper may clamp a NaN away, but the user's code has put it out all the same.
        if outline.functions[callee].is_entry {
            self.put_out(harness, id, usize::MAX);
            if let Some(color) = outline.shadertoy_color(call) {
                // Only a buffer keeps its alpha, and passes it on unchanged.
                self.put_out(harness, color, 3);
            }
        }
    }
}

impl Instrument for Shadowing {
    fn before(&mut self, harness: &mut Harness, index: usize) {
        self.index = index;
        let module = harness.editor.module;
        let instruction = &module.instructions[index];
        match instruction.class.opcode {
            Op::Store => {
                let (pointer, value) = (id_at(instruction, 0), id_at(instruction, 1));
                if module.storage_class(pointer) == Some(StorageClass::StorageBuffer) {
                    self.put_out(harness, value, usize::MAX);
                } else if let Some(pointer) = self.pointer(harness, pointer) {
                    let shadow = self.shadow(harness, value);
                    harness.editor.store(pointer, shadow);
                }
            }
            Op::ImageWrite => self.put_out(harness, id_at(instruction, 2), usize::MAX),
            Op::FunctionCall => self.pass_arguments(harness, instruction),
            Op::ReturnValue if has_floats(module, module.type_of(id_at(instruction, 0))) => {
                let global = self.global(harness, harness.outline.function_at(index).id);
                let shadow = self.shadow(harness, id_at(instruction, 0));
                harness.editor.store(global, shadow);
            }
            _ => {}
        }
    }

    fn after(&mut self, harness: &mut Harness, index: usize) {
        let module = harness.editor.module;
        let instruction = &module.instructions[index];
        let (Some(id), Some(_)) = (instruction.result_id, instruction.result_type) else {
            return;
        };
        let shadow = match instruction.class.opcode {
            Op::FunctionCall => return self.take_results(harness, instruction, id),
            _ if !has_floats(module, module.value_type(id)) => None,
            Op::Function | Op::FunctionParameter | Op::Variable | Op::Undef | Op::Phi => None,
            Op::ImageTexelPointer => None,
            Op::AccessChain => self.chain(harness, instruction, id),
            Op::Load if loads_zero_marker(module, instruction) => None,
            Op::Load if is_own(module, id_at(instruction, 0)) => {
                self.known(harness, id_at(instruction, 0))
            }
            Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::CopyLogical
            | Op::CopyObject
            | Op::Select
            | Op::Transpose
            | Op::VectorExtractDynamic
            | Op::VectorInsertDynamic
            | Op::VectorShuffle => Some(self.repeat(harness, instruction)),
            _ => Some(self.compute(harness, instruction, id)),
        };
        self.shadows.extend(shadow.map(|shadow| (id, shadow)));
    }

    fn finish(&mut self, harness: &mut Harness, is_discarded: Word) {
        for output in outputs(harness.editor.module) {
            let last_write = harness.editor.module.writes_to(output).last();
            self.index = last_write.unwrap_or(self.index);
            self.put_out(harness, output, usize::MAX);
        }
        let origin = harness
            .editor
            .compute(Op::Load, harness.float, &[self.reached]);
        let origin = harness.uint_op(Op::ConvertFToU, &[origin]);
        let mut is_wanted = harness.compare(Op::INotEqual, origin, 0);
        let is_kept = harness.bool_op(Op::LogicalNot, &[is_discarded]);
        for condition in [is_kept, harness.load_bool(harness.is_inside)] {
            is_wanted = harness.bool_op(Op::LogicalAnd, &[is_wanted, condition]);
        }
        harness.when(is_wanted, |harness| {
            let cell = harness.own_cell(FIRST_CELL);
            harness.store_cell(cell, &[origin]);
        });
    }
}
