//! What every probe has: the buffer, and a new `main` around the shader's own.
//!
//! An instrument adds no branch to the shader's functions, only plain instructions and calls. So the
//! blocks stay as they are, and derivatives are as well defined as they were.

use std::sync::Arc;

use rspirv::dr::Instruction;
use rspirv::dr::Operand::{IdRef, LiteralBit32};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass, Word};

use super::outline::Outline;
use super::value::{Layout, Leaf};
use crate::spirv::{DISCARDS, Editor, Module, id_at};
use crate::{Diagnostic, Diagnostics, Scalar, Shader, Stage, StorageBuffer, backend, blame};

/// The name under which a probe wants its buffer. No shader can spell it.
pub const PROBE_BUFFER: &str = "<probe>";
/// Above any that a shader's own resources get.
const BINDING: u32 = 192;

/// The buffer is an array of these. On lavapipe, a store takes as long to compile whatever its width.
pub type Cell = [u32; 4];
/// An [`Aim`] takes the cells before this one.
pub const FIRST_CELL: u32 = 3;

/// A box of pixels, or of a compute shader's invocations.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Region {
    pub min: [u32; 3],
    pub size: [u32; 3],
}

/// What the host tells a probe before a run.
#[derive(Clone, Copy, Default)]
pub struct Aim {
    /// Invocations outside it report nothing.
    pub region: Region,
    /// For a tracer the key of a fragment, and for a watcher the number of an assignment. 0 takes
    /// every fragment, or the last assignment.
    pub choice: u32,
    /// A tracer also reports the invocations that store to this texel.
    pub texel: [u32; 3],
}

/// An instrumented shader.
pub trait Probe {
    fn shader(&self) -> &Arc<Shader>;

    /// How many cells its buffer needs.
    fn cells(&self, region: Region) -> usize;
}

impl Region {
    pub fn point(min: [u32; 3]) -> Self {
        Self { min, size: [1; 3] }
    }

    pub fn volume(self) -> usize {
        self.size.iter().map(|&side| side as usize).product()
    }

    /// In the order of a probe's readings: x runs fastest.
    pub fn points(self) -> impl Iterator<Item = [u32; 3]> {
        let [xs, ys, zs] = [0, 1, 2].map(|axis| self.min[axis]..self.min[axis] + self.size[axis]);
        let rows = zs.flat_map(move |z| ys.clone().map(move |y| (y, z)));
        rows.flat_map(move |(y, z)| xs.clone().map(move |x| [x, y, z]))
    }
}

impl Aim {
    /// The start of the buffer.
    pub fn cells(&self) -> [Cell; FIRST_CELL as usize] {
        let cell = |[x, y, z]: [u32; 3], w| [x, y, z, w];
        [
            cell(self.region.min, self.choice),
            cell(self.region.size, 0),
            cell(self.texel, 0),
        ]
    }
}

/// When a fragment shader with a probe runs, which may write to memory.
#[derive(Clone, Copy, PartialEq)]
pub enum DepthTest {
    /// For every fragment, hidden or not.
    Late,
    /// Wherever it would with no probe.
    AsBefore,
    /// Only where the fragment passes the test. The draw must write no depth.
    Early,
}

/// What a probe adds to a shader.
pub trait Instrument {
    /// At the start of an invocation.
    fn begin(&mut self, _harness: &mut Harness) {}

    /// Before the instruction with this index. It is not called for what must lead a block.
    fn before(&mut self, harness: &mut Harness, index: usize);

    fn after(&mut self, _harness: &mut Harness, _index: usize) {}

    /// At the end of an invocation, in a function of its own.
    fn finish(&mut self, harness: &mut Harness, is_discarded: Word);
}

pub struct Harness<'a> {
    pub editor: Editor<'a>,
    pub outline: &'a Outline<'a>,
    pub uint: Word,
    pub bool: Word,
    pub float: Word,
    buffer: Word,
    /// Variables: the pixel or the invocation, its number in the region, and whether it is in that.
    pub point: [Word; 3],
    pub place: Word,
    pub is_inside: Word,
    /// A variable that holds [`Aim::choice`].
    pub choice: Word,
}

impl<'a> Harness<'a> {
    pub fn new(outline: &'a Outline<'a>) -> Self {
        let mut editor = Editor::new(&outline.module);
        let (uint, bool) = (editor.uint_type(), editor.bool_type());
        let cell = editor.vector_type(uint, 4);
        let array = editor.declare_another(Op::TypeRuntimeArray, None, vec![IdRef(cell)]);
        editor.decorate(array, None, Decoration::ArrayStride, Some(16));
        let block = editor.block_type(&[(array, 0)]);
        let buffer = editor.global(StorageClass::StorageBuffer, block);
        editor.decorate(buffer, None, Decoration::DescriptorSet, Some(0));
        editor.decorate(buffer, None, Decoration::Binding, Some(BINDING));
        let mut variable = |ty| editor.global(StorageClass::Private, ty);
        Self {
            point: [uint; 3].map(&mut variable),
            place: variable(uint),
            is_inside: variable(bool),
            choice: variable(uint),
            float: editor.scalar_type(Scalar::Float),
            editor,
            outline,
            uint,
            bool,
            buffer,
        }
    }

    /// Gives the shader with `instrument` in it, validated.
    pub fn weave(
        mut self,
        instrument: &mut impl Instrument,
        depth_test: DepthTest,
    ) -> Result<Arc<Shader>, Diagnostics> {
        let outline = self.outline;
        let main = outline.module.main();
        let [old_main, finish] = [(); 2].map(|()| self.editor.new_id());
        for (index, old) in outline.code() {
            let op = old.class.opcode;
            let mut new = old.clone();
            match op {
                Op::Line | Op::NoLine => continue,
                Op::Function if old.result_id == Some(main) => new.result_id = Some(old_main),
                _ if is_plain(outline, index) => instrument.before(&mut self, index),
                _ => {}
            }
            if DISCARDS.contains(&op) {
                let yes = self.truth(true);
                self.editor.call(finish, &[yes]);
            }
            self.editor.push(new);
            instrument.after(&mut self, index);
        }
        self.function(finish, &[self.bool], |harness, parameters| {
            instrument.finish(harness, parameters[0])
        });
        self.function(main, &[], |harness, _| {
            harness.locate();
            instrument.begin(harness);
            harness.editor.call(old_main, &[]);
            let no = harness.truth(false);
            harness.editor.call(finish, &[no]);
        });
        let is_early = depth_test == DepthTest::Early
            || (depth_test == DepthTest::AsBefore && !outline.module.can_discard());
        if is_early && outline.shader.stage == Stage::Fragment {
            self.editor.test_depth_early();
        }
        validated(outline.shader, self.editor.finish().for_driver())
    }

    /// Works out where the invocation is. A vertex is at the origin.
    fn locate(&mut self) {
        let zero = self.editor.uint(0);
        let point = match self.outline.shader.stage {
            Stage::Vertex => [zero; 3],
            Stage::Fragment => {
                let [x, y] = [0, 1].map(|axis| {
                    let coordinate = self.frag_coord(axis);
                    self.uint_op(Op::ConvertFToU, &[coordinate])
                });
                [x, y, zero]
            }
            Stage::Compute => {
                [0, 1, 2].map(|axis| self.built_in(BuiltIn::GlobalInvocationId, Scalar::Uint, axis))
            }
        };
        let (mut place, mut is_inside) = (zero, self.truth(true));
        for axis in (0..3).rev() {
            self.editor.store(self.point[axis], point[axis]);
            let [min, size] = [0, 1].map(|cell| self.aim(cell, axis as u32));
            let offset = self.uint_op(Op::ISub, &[point[axis], min]);
            let fits = self.bool_op(Op::ULessThan, &[offset, size]);
            is_inside = self.bool_op(Op::LogicalAnd, &[is_inside, fits]);
            place = self.uint_op(Op::IMul, &[place, size]);
            place = self.uint_op(Op::IAdd, &[place, offset]);
        }
        self.editor.store(self.place, place);
        self.editor.store(self.is_inside, is_inside);
        let choice = self.aim(0, 3);
        self.editor.store(self.choice, choice);
    }

    pub fn frag_coord(&mut self, axis: u32) -> Word {
        self.built_in(BuiltIn::FragCoord, Scalar::Float, axis)
    }

    fn built_in(&mut self, built_in: BuiltIn, scalar: Scalar, axis: u32) -> Word {
        let rows = if built_in == BuiltIn::FragCoord { 4 } else { 3 };
        let component = self.editor.scalar_type(scalar);
        let ty = self.editor.vector_type(component, rows);
        let variable = self.editor.built_in_input(built_in, ty);
        let whole = self.editor.compute(Op::Load, ty, &[variable]);
        let path = vec![axis];
        Leaf { path, scalar }.extract(&mut self.editor, whole)
    }

    /// Loads a word of the [`Aim`].
    pub fn aim(&mut self, cell: u32, word: u32) -> Word {
        let cell = self.editor.uint(cell);
        self.load_word(cell, word)
    }

    pub fn load_word(&mut self, cell: Word, word: u32) -> Word {
        let pointer = self.word_pointer(cell, word);
        self.load_uint(pointer)
    }

    /// Stores up to four words.
    pub fn store_cell(&mut self, cell: Word, words: &[Word]) {
        let zero = self.editor.uint(0);
        let words: [Word; 4] = std::array::from_fn(|index| *words.get(index).unwrap_or(&zero));
        let ty = self.editor.vector_type(self.uint, 4);
        let value = self.editor.compute(Op::CompositeConstruct, ty, &words);
        let pointer_type = self.editor.pointer_type(StorageClass::StorageBuffer, ty);
        let steps = [self.buffer, zero, cell];
        let pointer = self.editor.compute(Op::AccessChain, pointer_type, &steps);
        self.editor.store(pointer, value);
    }

    /// Gives the word's old value.
    pub fn add_atomically(&mut self, cell: Word, word: u32, amount: Word) -> Word {
        const DEVICE_SCOPE: u32 = 1;
        let pointer = self.word_pointer(cell, word);
        let (scope, relaxed) = (self.editor.uint(DEVICE_SCOPE), self.editor.uint(0));
        self.uint_op(Op::AtomicIAdd, &[pointer, scope, relaxed, amount])
    }

    fn word_pointer(&mut self, cell: Word, word: u32) -> Word {
        let editor = &mut self.editor;
        let ty = editor.pointer_type(StorageClass::StorageBuffer, self.uint);
        let steps = [self.buffer, editor.uint(0), cell, editor.uint(word)];
        editor.compute(Op::AccessChain, ty, &steps)
    }

    /// The invocation's cell, where each has one from `first` on.
    pub fn own_cell(&mut self, first: u32) -> Word {
        let place = self.load_uint(self.place);
        self.with_constant(Op::IAdd, place, first)
    }

    /// A variable of the invocation, which starts at zero.
    pub fn variable(&mut self, ty: Word) -> Word {
        self.editor.global(StorageClass::Private, ty)
    }

    pub fn load_uint(&mut self, pointer: Word) -> Word {
        self.uint_op(Op::Load, &[pointer])
    }

    pub fn load_bool(&mut self, pointer: Word) -> Word {
        self.bool_op(Op::Load, &[pointer])
    }

    /// A value of the shader's own, or what a pointer of its own points to.
    pub fn value_of(&mut self, id: Word) -> Word {
        let module = self.editor.module;
        match module.storage_class(id) {
            Some(_) => (self.editor).compute(Op::Load, module.value_type(id), &[id]),
            None => id,
        }
    }

    /// The bits of each number in such a value.
    pub fn words_of(&mut self, id: Word) -> Vec<Word> {
        let module = self.editor.module;
        let value = self.value_of(id);
        let layout = Layout::of(module, module.value_type(id));
        layout.map_or(Vec::new(), |it| it.emit_words(&mut self.editor, value))
    }

    /// The first four of `leaves` of `whole`, as the bits of floats. Missing ones are 0.
    pub fn as_floats(&mut self, whole: Word, leaves: &[Leaf]) -> [Word; 4] {
        std::array::from_fn(|index| {
            let Some(leaf) = leaves.get(index) else {
                return self.editor.uint(0);
            };
            let (value, float) = (leaf.extract(&mut self.editor, whole), self.float);
            let value = match leaf.scalar {
                Scalar::Float => value,
                Scalar::Int => self.editor.compute(Op::ConvertSToF, float, &[value]),
                Scalar::Uint => self.editor.compute(Op::ConvertUToF, float, &[value]),
                Scalar::Bool => {
                    let [one, zero] = [1.0, 0.0].map(|it| self.float_constant(it));
                    self.editor.compute(Op::Select, float, &[value, one, zero])
                }
            };
            self.uint_op(Op::Bitcast, &[value])
        })
    }

    /// Whether a float is NaN or infinite, or for a vector each of `rows`. It tests the bits, since
    /// a driver may assume that `isnan` is false.
    pub fn is_not_finite(&mut self, value: Word, rows: u32) -> Word {
        const EXPONENT: u32 = 0x7f80_0000;
        let editor = &mut self.editor;
        let (mut uint, mut bool, mut mask) = (self.uint, self.bool, editor.uint(EXPONENT));
        if rows > 1 {
            uint = editor.vector_type(uint, rows);
            bool = editor.vector_type(bool, rows);
            let masks = vec![IdRef(mask); rows as usize];
            mask = editor.declare(Op::ConstantComposite, Some(uint), masks);
        }
        let bits = editor.compute(Op::Bitcast, uint, &[value]);
        let exponent = editor.compute(Op::BitwiseAnd, uint, &[bits, mask]);
        editor.compute(Op::IEqual, bool, &[exponent, mask])
    }

    /// Adds to a `uint` variable, and gives its new value.
    pub fn increase(&mut self, pointer: Word, amount: u32) -> Word {
        let old = self.load_uint(pointer);
        let new = self.with_constant(Op::IAdd, old, amount);
        self.editor.store(pointer, new);
        new
    }

    pub fn uint_op(&mut self, op: Op, operands: &[Word]) -> Word {
        self.editor.compute(op, self.uint, operands)
    }

    pub fn bool_op(&mut self, op: Op, operands: &[Word]) -> Word {
        self.editor.compute(op, self.bool, operands)
    }

    pub fn with_constant(&mut self, op: Op, value: Word, constant: u32) -> Word {
        let constant = self.editor.uint(constant);
        self.uint_op(op, &[value, constant])
    }

    pub fn compare(&mut self, op: Op, value: Word, constant: u32) -> Word {
        let constant = self.editor.uint(constant);
        self.bool_op(op, &[value, constant])
    }

    pub fn float_constant(&mut self, value: f32) -> Word {
        let bits = vec![LiteralBit32(value.to_bits())];
        self.editor.declare(Op::Constant, Some(self.float), bits)
    }

    pub fn truth(&mut self, value: bool) -> Word {
        let op = match value {
            true => Op::ConstantTrue,
            false => Op::ConstantFalse,
        };
        self.editor.declare(op, Some(self.bool), Vec::new())
    }

    /// As [`Editor::function`].
    pub fn function(&mut self, id: Word, types: &[Word], body: impl FnOnce(&mut Self, &[Word])) {
        Editor::function_in(self, id, types, body);
    }

    /// As [`Editor::when`], and so only in a new function.
    pub fn when(&mut self, condition: Word, body: impl FnOnce(&mut Self)) {
        Editor::when_in(self, condition, body);
    }
}

impl<'a> AsMut<Editor<'a>> for Harness<'a> {
    fn as_mut(&mut self) -> &mut Editor<'a> {
        &mut self.editor
    }
}

/// Whether another instruction may stand before this one.
pub fn is_plain(outline: &Outline, index: usize) -> bool {
    let instructions = &outline.module.instructions;
    let is_code = |it: &&Instruction| !matches!(it.class.opcode, Op::Line | Op::NoLine);
    let previous = instructions[..index].iter().rfind(is_code);
    let follows_merge =
        previous.is_some_and(|it| matches!(it.class.opcode, Op::SelectionMerge | Op::LoopMerge));
    !follows_merge
        && is_code(&&instructions[index])
        && !matches!(
            instructions[index].class.opcode,
            Op::Function
                | Op::FunctionParameter
                | Op::FunctionEnd
                | Op::Label
                | Op::Variable
                | Op::Phi
        )
}

/// Whether the instruction copies the zero that stands for a declaration. `zeroing` removes it.
pub fn loads_zero_marker(module: &Module, instruction: &Instruction) -> bool {
    instruction.class.opcode == Op::Load && module.is_zero_marker(id_at(instruction, 0))
}

/// The colour outputs, by their locations.
pub fn outputs(module: &Module) -> Vec<Word> {
    let at = |location| module.varying_at(StorageClass::Output, location);
    (0..).map_while(at).collect()
}

fn validated(original: &Shader, spirv: Vec<u32>) -> Result<Arc<Shader>, Diagnostics> {
    let place = &original.interface.main_place;
    let failed = |failure: backend::Failure| Diagnostic::error(place, failure.to_string());
    if let Some(invalid) = backend::validate(&spirv).map_err(failed)? {
        return Err(blame::rewrite(&invalid, place).into());
    }
    let mut shader = original.clone();
    shader.spirv = spirv;
    shader.is_prebuilt = false;
    shader.interface.buffers.push(StorageBuffer {
        name: PROBE_BUFFER.into(),
        binding: BINDING,
        header_bytes: 0,
        stride: size_of::<Cell>() as u32,
        used: true,
        writes: true,
        reads: true,
        place: place.clone(),
    });
    Ok(Arc::new(shader))
}
